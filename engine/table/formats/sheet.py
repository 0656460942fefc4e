"""What every format hands over."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

from engine.notices import Notice
from engine.table.source import ImportOptions


@dataclass(frozen=True)
class Sheet:
    """Columns of cells under their names, which may be blank or repeated.

    A format that is `typed` declares its kinds: its strings are labels, and a dictionary
    array is a category with its levels in order. `choices` are the source's sheets.
    """

    names: list[str]
    cells: list[pa.Array | pa.ChunkedArray]
    options: ImportOptions
    notices: tuple[Notice, ...] = ()
    typed: bool = False
    choices: tuple[str, ...] = ()
    target: str | None = None

    def only(self, positions: Sequence[int]) -> "Sheet":
        """Keep some columns."""
        names, cells = [self.names[at] for at in positions], [self.cells[at] for at in positions]
        return replace(self, names=names, cells=cells)


def is_text(cells: pa.Array | pa.ChunkedArray) -> bool:
    """Tell whether the cells are strings."""
    return bool(pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type))


def is_numeric(cells: pa.Array | pa.ChunkedArray) -> bool:
    """Tell whether the cells are floats or whole numbers."""
    return bool(pa.types.is_floating(cells.type) or pa.types.is_integer(cells.type))


def chunked(cells: pa.Array | pa.ChunkedArray) -> pa.ChunkedArray:
    """Return the cells in the one form that readers of a sheet need to handle."""
    return cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])


def cell_text(cells: pa.Array | pa.ChunkedArray, row: int) -> str:
    """Return one cell as trimmed text."""
    value = cells[row].as_py()
    return "" if value is None else str(value).strip()


def category(
    values: Sequence[object],
    levels: Sequence[object],
    labels: Sequence[str],
    *,
    ordered: bool = False,
) -> pa.Array:
    """Make a declared category, in which each of the `levels` is shown by its label."""
    positions = {level: at for at, level in enumerate(levels)}
    codes = pa.array([positions.get(value) for value in values], pa.int32())
    return pa.DictionaryArray.from_arrays(codes, pa.array(labels, pa.string()), ordered=ordered)
