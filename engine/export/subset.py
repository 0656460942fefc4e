"""Write a subset's columns with the values that the source has, or just their names."""

from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name

import pyarrow as pa

from engine.errors import TertileError
from engine.export.delimited import write_delimited
from engine.export.files import refuse_sources, replacing
from engine.export.original import Original
from engine.notices import Notice
from engine.progress import Progress, between, silent
from engine.table.column import Column, Flag, Kind, Role
from engine.table.formats.sheet import is_text
from engine.table.originals import original_cells
from engine.table.table import Table

FORMATS = {
    ".csv": "CSV",
    ".tsv": "Tab-separated text",
    ".xlsx": "Excel",
    ".parquet": "Parquet",
    ".txt": "List of names",
}
_WRITERS = {
    ".xlsx": "engine.export.workbook:write_workbook",
    ".parquet": "engine.export.parquet:write_parquet",
}


def identifying(table: Table) -> list[str]:
    """Name the columns that tell rows apart: identifiers, and the time and group columns."""
    return [
        column.name
        for column in table.columns
        if column.role in (Role.TIME, Role.GROUP)
        or {Flag.IDENTIFIER, Flag.TIME_OF_DAY} & set(column.flags)
    ]


def export_subset(
    table: Table,
    names: Sequence[str],
    path: Path,
    *,
    target: bool = False,
    identifiers: bool = False,
    replace_source: bool = False,
    progress: Progress = silent,
) -> list[Notice]:
    """Write `names` in the extension's format. In a table, identifiers lead and the target ends."""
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
    wanted = [
        *identifying(table) * identifiers,
        *names,
        *filter(None, [table.target_name] * target),
    ]
    columns = _originals(
        [table.by_name[name] for name in dict.fromkeys(wanted)], between(progress, 0, 0.4)
    )
    with replacing(path) as stream:
        if suffix in _WRITERS:
            return resolve_name(_WRITERS[suffix])(columns, stream, between(progress, 0.4, 1))
        if table.options.encoding not in (None, "utf-8"):
            stream.write("\ufeff".encode())  # such files come from Excel, which needs the mark
        # Decimal commas keep their company of semicolons, as spreadsheets expect.
        decimal = "," if table.options.decimal == "," and table.options.separator else "."
        separator = "\t" if suffix == ".tsv" else ";" if decimal == "," else ","
        cells = pa.table({column.name: column.with_decimal(decimal) for column in columns})
        return write_delimited(cells, stream, separator, between(progress, 0.4, 1))


def _originals(columns: Sequence[Column], progress: Progress) -> list[Original]:
    return [
        Original(
            column.name,
            cells,
            column.kind is Kind.NUMBER,
            column.origin.decimal if is_text(cells) else ".",
        )
        for column, cells in zip(columns, original_cells(columns, progress), strict=True)
    ]
