"""Write cells as Parquet."""

from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from engine.export.original import Original
from engine.notices import Notice
from engine.parallel import slices
from engine.progress import Progress
from engine.table.formats.sheet import is_text


def write_parquet(columns: list[Original], stream: BinaryIO, progress: Progress) -> list[Notice]:
    """A column has one type, so a single cell that is no plain number keeps it all text."""
    typed = {}
    for column in columns:
        typed[column.name] = _typed(column)
        progress(0.5 * len(typed) / len(columns))
    table = pa.table(typed)
    with pyarrow.parquet.ParquetWriter(stream, table.schema) as writer:
        for rows in slices(table.num_rows, max(2**16, 2**23 // len(columns))):
            writer.write_table(table[rows])
            progress(0.5 + 0.5 * rows.stop / table.num_rows)
    return []


def _typed(column: Original) -> pa.Array | pa.ChunkedArray:
    if column.spells_numbers:
        numbers, others = column.numbers_and_others()
        if others.null_count == len(others):
            array = pa.array(numbers, from_pandas=True)
            whole = not np.nansum(numbers % 1) and np.nanmax(np.abs(numbers), initial=0) < 2**53
            return array.cast(pa.int64()) if whole else array
    cells = column.cells
    return pc.if_else(pc.equal(cells, ""), None, cells) if is_text(cells) else cells
