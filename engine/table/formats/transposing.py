"""Turn a table whose variables are in its rows, as gene tables usually are."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from engine.errors import TertileError
from engine.table import limits
from engine.table.formats.sheet import Sheet, chunked, is_numeric


def transposed(sheet: Sheet) -> Sheet:
    """The first column gives the names, and the old names become the first column, "sample"."""
    if len(sheet.cells) < 2:
        raise TertileError("A table of one column cannot be transposed. Switch transposing off.")
    first, *others = sheet.cells
    length, width = len(first), len(others)
    limits.check_size(width, length)
    numeric = all(is_numeric(c) or pa.types.is_null(c.type) for c in others)
    kind = pa.float64() if numeric else pa.large_string()
    parts = [chunked(cells).cast(kind, safe=False) for cells in others]
    flat = pa.concat_arrays(
        [chunk for part in parts for chunk in part.chunks] or [pa.array([], kind)]
    )
    turned = flat.take(np.arange(length * width).reshape(width, length).T.ravel())
    names = [(name or "").strip() for name in first.cast(pa.large_string()).to_pylist()]
    samples = pa.array([name or f"column_{at + 2}" for at, name in enumerate(sheet.names[1:])])
    cells = [samples, *(turned.slice(row * width, width) for row in range(length))]
    return replace(sheet, names=["sample", *names], cells=cells, typed=False, target=None)
