"""Write a subset's columns with the values that the source has, or just their names."""

from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa

from engine.errors import TertileError
from engine.export.delimited import write_delimited
from engine.export.files import refuse_sources, replacing
from engine.notices import Notice
from engine.progress import Progress, between, silent
from engine.table.column import Column
from engine.table.formats.delimited import read_delimited
from engine.table.table import Table

FORMATS = {".csv": "CSV", ".tsv": "Tab-separated text", ".txt": "List of names"}


def export_subset(
    table: Table,
    names: Sequence[str],
    path: Path,
    *,
    also: Sequence[str] = (),
    replace_source: bool = False,
    progress: Progress = silent,
) -> list[Notice]:
    """Write `names` in the extension's format. A table of values `also` gets those columns."""
    suffix = path.suffix.lower()
    if suffix not in FORMATS:
        raise TertileError(
            f"The name {path.name} must end in one of {', '.join(FORMATS)}, to pick the format."
        )
    if not names:
        raise TertileError(
            "The subset has no columns, so there is nothing to export. "
            "Choose other columns, or a lower strictness."
        )
    if not replace_source:
        refuse_sources(path, table.files)
    if suffix == ".txt":
        with replacing(path) as stream:
            stream.write("".join(f"{name}\n" for name in names).encode())
        return []
    columns = [table.by_name[name] for name in dict.fromkeys([*names, *also])]
    cells = _original_cells(columns, between(progress, 0, 0.4))
    # Decimal commas keep their company of semicolons, as spreadsheets expect.
    separator = "\t" if suffix == ".tsv" else ";" if table.options.decimal == "," else ","
    with replacing(path) as stream:
        if table.options.encoding != "utf-8":
            stream.write("\ufeff".encode())  # such files come from Excel, which needs the mark
        return write_delimited(cells, stream, separator, between(progress, 0.4, 1))


def _original_cells(columns: Sequence[Column], progress: Progress) -> pa.Table:
    cells: dict[str, pa.ChunkedArray] = {}
    for origin in dict.fromkeys(column.origin for column in columns):
        own = [column for column in columns if column.origin is origin]
        sheet = read_delimited(
            origin.source, origin.options, progress, [column.position for column in own]
        )
        rows = pa.array(origin.rows, mask=origin.rows < 0)
        cells |= {
            column.name: read.take(rows) for column, read in zip(own, sheet.cells, strict=True)
        }
    return pa.table({column.name: cells[column.name] for column in columns})
