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
DATE_NAME = re.compile(r"(?i)(^|(?<!to)[\W_])(date|datum|fecha|date_?time|time_?stamp)($|[\W_])")
CLOCK_NAME = re.compile(
    r"(?i)time|hour|clock|zeit|uhr|heure|hora|\bora\b|tijd|\btid\b|czas|время|^at$|^column_"
)
# Two-digit years from this one on are in the 1900s.
_CENTURY = [("([-/. ])([4-9][0-9])$", r"\119\2"), ("([-/. ])([0-3][0-9])$", r"\120\2")]
# A plausible range, the count at 1970 and the seconds per step: serials, then Unix times.
_DATE_COUNTS = (
    ((20_000, 60_000), 25_569, DAY),
    ((3e8, 4e9), 0, 1),
    ((3e11, 4e12), 0, 1e-3),
    ((3e14, 4e15), 0, 1e-6),
    ((3e17, 4e18), 0, 1e-9),
)


class Dates(NamedTuple):
    """`guess` names the order if the dates did not settle it; `otherwise` is then day for month."""

    seconds: Floats
    day_first: bool | None = None
    guess: str = ""
    otherwise: Floats | None = None


def parse_dates(texts: pa.Array, day_first: bool | None) -> Dates:
    """Return seconds since 1970 for trimmed texts given in the order of their first rows."""
    parts = pc.extract_regex(texts, spelling.MOMENT)
    dates = pc.struct_field(parts, "date").fill_null("").dictionary_encode()
    distinct, rows = dates.dictionary, np.asarray(dates.indices)
    zone = 3600 * _part(parts, "zone_hour") + 60 * _part(parts, "zone_minute")
    clock = _clock(parts) - np.where(_is(parts, "sign", "-"), -zone, zone)
    days = {False: _days(distinct, day_first=False)}
    either = matches(distinct, f"^{spelling.DAY_AND_MONTH}$")
    if not either.any():
        return Dates(days[False][rows] + clock)
    days[True] = days[False].copy()
    days[True][either] = _days(distinct.filter(either), day_first=True)
    if day_first is not None:
        return Dates(days[day_first][rows] + clock, day_first)
    short = distinct.filter(matches(distinct, r"^\d\d\D\d\d\D\d\d$"))
    if len(short) == either.sum() > 2:
        years = days[False].copy()
        years[either] = _days(
            pc.replace_substring_regex(short, r"(..).(..).(..)", r"\2/\3/\1"), day_first=False
        )
        if not matches(short, "^...(1[3-9]|[2-9])").any() and 5 * _travel(years) < min(
            map(_travel, days.values())
        ):
            return Dates(years[rows] + clock, None, "year/month/day")
    day_leads = matches(distinct, "^(1[3-9]|[23][0-9])[-/.] ?[0-9]{1,2}[-/.]").sum()
    month_leads = matches(distinct, "^[0-9]{1,2}[-/.] ?(1[3-9]|[23][0-9])[-/.]").sum()
    if day_leads != month_leads:
        return Dates(
            days[bool(day_leads > month_leads)][rows] + clock, bool(day_leads > month_leads)
        )
    if np.array_equal(days[True], days[False], equal_nan=True):
        return Dates(days[True][rows] + clock)
    day_first = _travel(days[True]) <= _travel(days[False])
    guess = "day/month" if day_first else "month/day"
    return Dates(days[day_first][rows] + clock, day_first, guess, days[not day_first][rows] + clock)


def _travel(days: Floats) -> float:
    """Tables mostly run in small steps, so the right reading of their dates travels least."""
    return float(np.nansum(np.abs(np.diff(days))))


def parse_clock(texts: pa.Array) -> Floats:
    """Return seconds since midnight for times of day, and NaN for other texts."""
    parts = pc.extract_regex(texts, spelling.CLOCK)
    return np.where(np.asarray(parts.is_valid()), _clock(parts), np.nan)


def counted_dates(numbers: Floats) -> Floats | None:
    """Return seconds if the numbers are spreadsheet serials, Unix times, or like 20240131."""
    low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
    if low > 19_000_000 and high < 21_000_000:
        digits = pa.array(numbers, from_pandas=True).cast(pa.string()).to_pylist()
        days = pd.to_datetime(digits, format="%Y%m%d", errors="coerce")
        return _seconds(days) if (days.isna() == np.isnan(numbers)).all() else None
    for (least, most), zero, unit in _DATE_COUNTS:
        if least <= low and high <= most:
            return ((numbers - zero) * unit).round(3)
    return None


def _days(dates: pa.Array, *, day_first: bool) -> Floats:
    whole = dates
    for pattern, replacement in _CENTURY:
        whole = pc.replace_substring_regex(whole, pattern, replacement)
    dates = pc.if_else(matches(dates, "[0-9]{4}"), dates, whole)
    return _seconds(
        pd.to_datetime(dates.to_pylist(), format="mixed", dayfirst=day_first, errors="coerce")
    )


def _seconds(days: pd.DatetimeIndex) -> Floats:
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
