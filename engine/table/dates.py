"""Read dates and times of day as people spell them, as seconds."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats
from engine.table import spelling
from engine.table.numbers import matches

DAY = 86_400
_DATE_NAME = re.compile(r"(?i)(^|[\W_])(date|datum|fecha|date_?time|time_?stamp)($|[\W_])")
# A plausible range, the count at 1970 and the seconds per step: for serials, seconds and
# milliseconds.
_DATE_COUNTS = (
    ((20_000, 60_000), 25_569, DAY),
    ((3e8, 4e9), 0, 1),
    ((3e11, 4e12), 0, 1e-3),
    ((3e14, 4e15), 0, 1e-6),
    ((3e17, 4e18), 0, 1e-9),
)


class Dates(NamedTuple):
    """`guessed` means that no date showed whether the day or the month stands first."""

    seconds: Floats
    day_first: bool | None
    guessed: bool


def parse_dates(texts: pa.Array, day_first: bool | None) -> Dates:
    """Return seconds since 1970 for trimmed texts given in the order of their first rows."""
    parts = pc.extract_regex(texts, spelling.MOMENT)
    dates = pc.struct_field(parts, "date").fill_null("").dictionary_encode()
    distinct, rows = dates.dictionary, np.asarray(dates.indices)
    zone = 3600 * _part(parts, "zone_hour") + 60 * _part(parts, "zone_minute")
    clock = _clock(parts) - np.where(_is(parts, "sign", "-"), -zone, zone)
    days = _days(distinct, day_first=False)
    either = matches(distinct, f"^{spelling.DAY_AND_MONTH}$")
    if not either.any():
        return Dates(days[rows] + clock, None, False)
    swapped = days.copy()
    swapped[either] = _days(distinct.filter(either), day_first=True)
    guessed = False
    if day_first is None:
        day_leads = matches(distinct, "^(1[3-9]|[23][0-9])[-/.] ?[0-9]").sum()
        month_leads = matches(distinct, "^[0-9]{1,2}[-/.] ?(1[3-9]|[23][0-9])[-/.]").sum()
        day_first = bool(day_leads > month_leads)
        guessed = day_leads == month_leads and not np.array_equal(days, swapped, equal_nan=True)
        if guessed:  # tables mostly run in small steps
            day_first = bool(
                np.nansum(np.abs(np.diff(swapped))) <= np.nansum(np.abs(np.diff(days)))
            )
    return Dates((swapped if day_first else days)[rows] + clock, day_first, bool(guessed))


def parse_clock(texts: pa.Array) -> Floats:
    """Return seconds since midnight for times of day, and NaN for other texts."""
    parts = pc.extract_regex(texts, spelling.CLOCK)
    return np.where(np.asarray(parts.is_valid()), _clock(parts), np.nan)


def counted_dates(name: str, numbers: Floats) -> Floats | None:
    """Return seconds if a column named as a date holds spreadsheet serials or Unix times."""
    if _DATE_NAME.search(name):
        low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
        for (least, most), zero, unit in _DATE_COUNTS:
            if least <= low and high <= most:
                return ((numbers - zero) * unit).round(3)
    return None


def _days(dates: pa.Array, *, day_first: bool) -> Floats:
    days = pd.to_datetime(dates.to_pylist(), format="mixed", dayfirst=day_first, errors="coerce")
    return np.array((days - pd.Timestamp(0, unit="s")).total_seconds(), np.float64)


def _clock(parts: pa.StructArray) -> Floats:
    hour = _part(parts, "hour")
    hour = np.where(_is(parts, "half", "am"), hour % 12, hour)
    hour = np.where(_is(parts, "half", "pm"), hour % 12 + 12, hour)
    return 3600 * hour + 60 * _part(parts, "minute") + _part(parts, "second")


def _part(parts: pa.StructArray, name: str) -> Floats:
    digits = pc.replace_substring(pc.struct_field(parts, name).fill_null(""), ",", ".")
    return np.asarray(pc.utf8_lpad(digits, 1, "0").cast(pa.float64()))


def _is(parts: pa.StructArray, name: str, text: str) -> np.ndarray:
    return np.asarray(pc.equal(pc.utf8_lower(pc.struct_field(parts, name).fill_null("")), text))
