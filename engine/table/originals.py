"""Read columns' cells again, exactly as the source has them."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from engine.progress import Progress, silent
from engine.table.column import Column
from engine.table.formats.choosing import read_sheet


def original_cells(columns: Sequence[Column], progress: Progress = silent) -> list[pa.ChunkedArray]:
    """Return a cell for each of the table's rows. Each source is read once."""
    found = {}
    for origin in dict.fromkeys(column.origin for column in columns):
        own = [column for column in columns if column.origin is origin]
        sheet = read_sheet(origin.source, origin.options, progress, [c.position for c in own])
        rows = pa.chunked_array([pa.array(origin.rows, mask=origin.rows < 0)])
        for column, cells in zip(own, sheet.cells, strict=True):
            found[column] = pc.take(cells, rows)
    return [found[column] for column in columns]


def spelled(cells: pa.Array) -> pa.Array:
    """Write typed cells as text, with all the digits of a whole number and no idle zeros."""
    kind = cells.type
    if pa.types.is_floating(kind):
        cells = pc.if_else(pc.is_nan(cells), None, cells)
        large = pc.and_(pc.greater_equal(pc.abs(cells), 1e9), pc.less(pc.abs(cells), 1e16))
        if pc.any(large).as_py():  # Arrow would give these an exponent
            whole = pc.and_(large, pc.equal(pc.floor(cells), cells))
            digits = pc.if_else(whole, cells, 0).cast(pa.int64(), safe=False)
            return pc.if_else(whole, digits.cast(pa.string()), cells.cast(pa.string()))
    if pa.types.is_duration(kind):
        spans = (
            span and span.total_seconds()
            for span in cells.cast(pa.duration("us"), safe=False).to_pylist()
        )
        return pa.array(
            [None if span is None else _hours(span or 0) for span in spans], pa.string()
        )
    texts = cells.cast(pa.string())
    return (
        pc.replace_substring_regex(texts, r"\.0+($|[-+Z])", r"\1")
        if pa.types.is_temporal(kind)
        else texts
    )


def _hours(seconds: float) -> str:
    minutes, rest = divmod(abs(seconds), 60)
    return f"{'-' * (seconds < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{rest:09.6f}".rstrip(
        "0"
    ).removesuffix(".")
