"""Decide what a column of cells holds, and read it."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats, Ints, Mask
from engine.notices import Notice, counted, listed
from engine.parallel import slices
from engine.table import spelling
from engine.table.column import Kind
from engine.table.dates import DATE_NAME, counted_dates, parse_clock, parse_dates
from engine.table.formats.sheet import is_text
from engine.table.labels import levels_of
from engine.table.limits import MAX_LEVELS
from engine.table.numbers import parse_numbers
from engine.table.source import ImportOptions

_PADDING = spelling.SPACES + "\t\r\n\0\u3000"
_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}


@dataclass(frozen=True)
class Reading:
    """One column's cells as a `Column` holds them, and what there is to say about them."""

    kind: Kind
    values: Floats
    levels: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
    time_of_day: bool = False
    day_first: bool | None = None
    # The times with day and month swapped, while their order is only a guess.
    otherwise: Floats | None = None
    blank_na: bool = False


def read_cells(
    name: str, cells: pa.ChunkedArray, options: ImportOptions, *, typed: bool
) -> Reading:
    """Read cells as their type says. Texts are read as what they spell, unless they are `typed`."""
    kind = cells.type
    if pa.types.is_dictionary(kind):
        return _declared_category(cells)
    if pa.types.is_date(kind):
        cells = cells.cast(pa.timestamp("s"), safe=False)
    if pa.types.is_temporal(kind):
        ticks = cells.cast(pa.int32() if cells.type.bit_width == 32 else pa.int64())
        seconds = _floats(ticks) / _PER_SECOND[cells.type.unit]
        held = Kind.NUMBER if pa.types.is_duration(kind) else Kind.TIME
        return Reading(held, seconds, time_of_day=pa.types.is_time(kind))
    if is_text(cells) and not typed and options.decimal != ",":
        with suppress(pa.ArrowInvalid):
            return _numbers(name, _floats(cells))
    if is_text(cells) or pa.types.is_boolean(kind):
        return _read_texts(name, cells.cast(pa.large_string()), options, numbers=not typed)
    reading = _numbers(name, _floats(cells))
    if (
        pa.types.is_integer(kind)
        and reading.kind is Kind.NUMBER
        and np.fmax.reduce(np.abs(reading.values)) > 2**53
    ):
        # Such whole numbers are codes, and as floats neighbours would become equal.
        return _read_texts(name, cells.cast(pa.large_string()), options, numbers=False)
    return reading


def _declared_category(cells: pa.ChunkedArray) -> Reading:
    whole = cells.unify_dictionaries().combine_chunks()
    labels = [label or "" for label in whole.dictionary.cast(pa.large_string()).to_pylist()]
    levels = tuple(dict.fromkeys(filter(None, labels)))
    position = {level: float(at) for at, level in enumerate(levels)}
    values = _floats(
        pa.array([position.get(label) for label in labels], pa.float64()).take(whole.indices)
    )
    kind = Kind.ORDERED if cells.type.ordered else Kind.CATEGORY
    return Reading(Kind.TEXT if len(levels) > MAX_LEVELS else kind, values, levels)


def among(texts: pa.Array, markers: frozenset[str]) -> Mask:
    """Return which texts are one of the markers, in any letter case."""
    return np.asarray(pc.is_in(pc.utf8_lower(texts), pa.array(markers, texts.type)), bool)


def _floats(cells: pa.ChunkedArray) -> Floats:
    return np.asarray(cells if cells.type == pa.float64() else cells.cast(pa.float64(), safe=False))


def _may_be_dates(name: str, values: Floats) -> bool:
    """The name says so, or there are many like 20240131, which are hardly all valid by chance."""
    return bool(
        DATE_NAME.search(name) or (19e6 < values[0] < 21e6 and len(np.unique(values[:999])) > 12)
    )


def _numbers(name: str, values: Floats, notices: tuple[Notice, ...] = ()) -> Reading:
    infinite = np.isinf(values)
    if infinite.any():
        text = f"{name}: {counted(int(infinite.sum()), 'infinite value')} read as blank."
        values, notices = (
            np.where(infinite, np.nan, values),
            (*notices, Notice("infinite", text, (name,))),
        )
    if _may_be_dates(name, values) and (seconds := counted_dates(values)) is not None:
        text = f"{name}: its numbers were read as dates, as spreadsheets and computers count them."
        return Reading(
            Kind.TIME, seconds, notices=(*notices, Notice("counted-dates", text, (name,)))
        )
    return Reading(Kind.NUMBER, values, notices=notices)


def _read_texts(
    name: str, cells: pa.ChunkedArray, options: ImportOptions, *, numbers: bool
) -> Reading:
    encoded = cells.fill_null("").combine_chunks().dictionary_encode()
    texts, rows = pc.utf8_trim(encoded.dictionary, _PADDING), np.asarray(encoded.indices)
    counts = np.bincount(rows, minlength=len(texts))
    blank = among(texts, spelling.BLANK_NUMBERS)

    def strays(values: Floats) -> tuple[Notice, ...] | None:
        """Say which cells were not read; `None` if they are too many to be strays."""
        read = ~np.isnan(values)
        unread = ~read & ~blank
        if not _few(counts[unread], counts[read]):
            return None
        unread |= among(texts, spelling.MAYBE_LABELS)
        return (_unread_notice(name, texts, rows, unread),) if unread.any() else ()

    if np.asarray(pc.match_substring_regex(texts, r"\pN")).any():
        if numbers:
            parsed = parse_numbers(texts, options.decimal or ".")
            if (notices := strays(parsed)) is not None:
                return _numbers(name, parsed[rows], notices)
        dates = parse_dates(texts, options.day_first)
        if (notices := strays(dates.seconds)) is not None:
            notices += (_date_order_notice(name, dates.guess),) if dates.guess else ()
            otherwise = None if dates.otherwise is None else dates.otherwise[rows]
            return Reading(
                Kind.TIME, dates.seconds[rows], (), notices, False, dates.day_first, otherwise
            )
        clock = parse_clock(texts)
        if (notices := strays(clock)) is not None:
            return Reading(Kind.TIME, clock[rows], (), notices, time_of_day=True)
    if len(texts) > 2 * MAX_LEVELS:
        codes = np.where(among(texts, spelling.BLANK_LABELS), np.nan, np.arange(len(texts)))
        return Reading(Kind.TEXT, codes[rows], _in_python(texts))
    levels, codes, merged = levels_of(texts.to_pylist(), na_is_label=options.na_is_label)
    text = f"{name}: labels that differ only in letter case count as one ({listed(merged)})."
    notices = (Notice("letter-case", text, (name,)),) if merged else ()
    kind = Kind.TEXT if len(levels) > MAX_LEVELS else Kind.CATEGORY
    blank_na = bool(np.isnan(codes[among(texts, frozenset(["na"]))]).any())
    return Reading(kind, codes[rows], levels, notices, blank_na=blank_na)


def _in_python(texts: pa.Array) -> tuple[str, ...]:
    """Convert in parts, so that other threads get their turn."""
    return tuple(
        chain.from_iterable(texts[some].to_pylist() for some in slices(len(texts), 20_000))
    )


def _few(unread: Ints, read: Ints) -> bool:
    """Given the rows of each distinct text, tell strays from a category such as 1, 2, 3, "more"."""
    if unread.sum() >= read.sum():
        return False
    return bool(unread.sum() <= max(2, 0.05 * read.sum()) or (len(unread) <= 5 and len(read) > 7))


def _unread_notice(name: str, texts: pa.Array, rows: Ints, unread: Mask) -> Notice:
    where = np.flatnonzero(unread[rows])
    cells = [f"{texts[rows[row]].as_py()[:40]!r} in row {row + 1:,}" for row in where[:5]]
    more = f" and {len(where) - 5:,} more" if len(where) > 5 else ""
    text = (
        f"{name}: {counted(len(where), 'cell')} not read and left blank: {', '.join(cells)}{more}."
    )
    return Notice("unread-cells", text, (name,))


def _date_order_notice(name: str, order: str) -> Notice:
    text = (
        f"{name}: the dates are ambiguous and were read as {order}. "
        "If that is wrong, set the date order in the import options."
    )
    return Notice("ambiguous-dates", text, (name,), "--dates")
