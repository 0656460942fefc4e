"""Excel and ODS workbooks."""

import datetime as dt
import re
import zipfile
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import pyarrow as pa
from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotLoaded,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from engine.errors import TertileError
from engine.progress import Progress
from engine.table import limits
from engine.table.formats.layout import HEAD_ROWS, find_layout, guess_decimal
from engine.table.formats.sheet import Sheet
from engine.table.source import ImportOptions, Source, pick_sheet

_ROWS_PER_STEP = 500
# calamine holds a sheet as a full grid of cells of this size, however few are filled.
_BYTES_PER_CELL = 32


def read_workbook(source: Source, options: ImportOptions, progress: Progress) -> Sheet:
    """Read the sheet that is asked for, or else the first visible one that holds a table."""
    _check_grids(source)
    try:
        with source.open() as stream:
            book = CalamineWorkbook.from_filelike(stream)
    except PasswordError:
        raise TertileError(
            "The workbook is protected by a password. Save a copy without one."
        ) from None
    worksheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    choices = tuple(
        s.name for s in sorted(worksheets, key=lambda s: s.visible != SheetVisibleEnum.Visible)
    )
    sheet = (
        _first_table(book, choices)
        if options.sheet is None
        else _load(book, pick_sheet(options.sheet, choices))
    )
    if not sheet.height:
        raise TertileError(f"The sheet {sheet.name!r} is empty. Choose another sheet or file.")
    limits.check_size(sheet.height, sheet.width)
    head = [
        list(map(_text, row))
        for row in islice(sheet.iter_rows(), HEAD_ROWS + (options.skip_rows or 0))
    ]
    layout = find_layout(head, options)
    columns: list[list[Any]] = [[] for _ in head[0]]
    rows = islice(sheet.iter_rows(), layout.body, None)
    while block := list(islice(rows, _ROWS_PER_STEP)):
        for column, more in zip(columns, zip(*block, strict=True), strict=True):
            column += more
        progress(0.7 * len(columns[0]) / sheet.total_height if sheet.total_height else 0)
    _fill_merged(sheet, columns)
    decimal, said = options.decimal, layout.notices
    if decimal is None:  # for numbers that were typed as text
        texts = (cell for column in columns for cell in column[:HEAD_ROWS] if isinstance(cell, str))
        decimal, doubt = guess_decimal(texts, "")
        said += doubt
    cells = []
    for column in columns:
        cells.append(_typed(column, commas=decimal == ","))
        progress(0.7 + 0.3 * len(cells) / len(columns))
    resolved = replace(layout.options, sheet=sheet.name, decimal=decimal or ".")
    return Sheet(layout.names or [""] * len(cells), cells, resolved, said, choices=choices)


def _check_grids(source: Source) -> None:
    """A grid that does not fit would end the process, so go by the size that each sheet states."""
    with source.open() as stream, suppress(zipfile.BadZipFile), zipfile.ZipFile(stream) as archive:
        for part in filter(re.compile(r"xl/worksheets/[^/]+\.xml").match, archive.namelist()):
            with archive.open(part) as xml:
                stated = re.search(rb'dimension ref="\w+:([A-Z]+)([0-9]+)"', xml.read(4096))
            if stated:
                width = sum((letter - 64) * 26**at for at, letter in enumerate(stated[1][::-1]))
                corner = (stated[1] + stated[2]).decode()
                limits.check_memory(
                    width * int(stated[2]) * _BYTES_PER_CELL,
                    f"A sheet that reaches to cell {corner}",
                )


def _load(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _fill_merged(sheet: CalamineSheet, columns: list[list[Any]]) -> None:
    """A cell that is merged down a column holds its value for all its rows."""
    with suppress(MergedCellsNotLoaded, MergedCellsNotSupported):
        last_row, last_column = sheet.end or (0, 0)
        for (top, left), (bottom, right) in sheet.merged_cell_ranges:
            at, first = left - last_column - 1, top - last_row - 1  # both counted from the end
            if left == right and -len(columns) <= at < 0 and -len(columns[at]) <= first < 0:
                for row in range(first, min(bottom - last_row, 0)):
                    columns[at][row] = columns[at][first]


def _first_table(book: CalamineWorkbook, names: tuple[str, ...]) -> CalamineSheet:
    seen = []
    for name in names:
        seen.append(sheet := _load(book, name))
        if sheet.width > 1 and sheet.height > 3:
            return sheet
    return max(seen, key=lambda sheet: sheet.width * sheet.height)


def _typed(column: list[Any], *, commas: bool) -> pa.Array:
    """A column of one type keeps it. A mixed one becomes text, to be read as a CSV file's is."""
    cells = [None if cell == "" else cell for cell in column]
    kinds = set(map(type, cells)) - {type(None)}
    if kinds <= {int, float}:
        numbers = pa.array(cells, pa.float64())
        with suppress(pa.ArrowInvalid):  # whole numbers stay whole in exports
            return numbers.cast(pa.int64())
        return numbers
    if kinds == {dt.date, dt.datetime}:
        return pa.array(
            [dt.datetime.combine(c, dt.time()) if type(c) is dt.date else c for c in cells]
        )
    if len(kinds) == 1:
        return pa.array(cells)
    if commas or any(isinstance(cell, str) and "," in cell for cell in cells):
        # Beside a text such as 2,5, the number 1.125 must not look like a thousand and more.
        cells = [
            f"{c}0" if isinstance(c, float) and re.search(r"\.\d{3}$", repr(c)) else c
            for c in cells
        ]
    return pa.array([None if cell is None else _text(cell) for cell in cells])


def _text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
