"""What every format hands over."""

from dataclasses import dataclass

import pyarrow as pa

from engine.notices import Notice
from engine.table.source import ImportOptions


@dataclass(frozen=True)
class Sheet:
    """Columns of cells under their names, which may be blank or repeated."""

    names: list[str]
    cells: list[pa.ChunkedArray]
    options: ImportOptions
    notices: tuple[Notice, ...] = ()
