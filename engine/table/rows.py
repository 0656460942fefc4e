"""Find the rows that are not data: empty ones, repeated headers, totals and footnotes."""

import numpy as np
import pyarrow.compute as pc

from engine.arrays import Ints
from engine.notices import Notice, counted, listed
from engine.table import spelling
from engine.table.footers import footer_length
from engine.table.formats.sheet import Sheet, cell_text, is_text


def data_rows(sheet: Sheet) -> tuple[Ints, list[Notice]]:
    """Return the positions of the rows to keep, and what was dropped besides empty rows."""
    length = len(sheet.cells[0])
    if sheet.options.transpose:
        return _samples(sheet)
    keep = np.ones(length, bool)
    keep[_rows_equal_to(sheet, [""] * len(sheet.names))] = False
    notices = []
    if (
        sheet.options.header
        and len(sheet.names) > 1
        and len(repeats := _rows_equal_to(sheet, sheet.names))
    ):
        repeats = repeats[keep[repeats]]
        keep[repeats] = False
        if len(repeats):
            notices.append(
                Notice(
                    "repeated-header", f"Skipped {counted(len(repeats), 'repeat')} of the header."
                )
            )
    rows = np.flatnonzero(keep)
    end = len(rows) - (0 if sheet.typed or sheet.options.all_rows else footer_length(sheet, rows))
    if end < len(rows):
        start = " ".join(filter(None, (cell_text(cells, rows[end]) for cells in sheet.cells[:4])))
        text = (
            f"Skipped {counted(len(rows) - end, 'row')} below the table, starting {start[:60]!r}."
        )
        notices.append(Notice("footer-rows", text, option="--all-rows"))
    return rows[:end], notices


def _samples(sheet: Sheet) -> tuple[Ints, list[Notice]]:
    """After transposing, drop what were empty columns, or columns that describe the variables."""
    columns = sheet.cells[1 :: len(sheet.cells) // 20 + 1]
    rows, dropped = [], []
    for row in range(len(sheet.cells[0])):
        texts = [
            text
            for cells in columns
            if (text := cell_text(cells, row)).lower() not in spelling.BLANK_NUMBERS
        ]
        if 2 * sum(map(spelling.is_value, texts)) > len(texts) or (
            not texts and not cell_text(sheet.cells[0], row).startswith("column_")
        ):
            rows.append(row)
        elif texts:
            dropped.append(row)
    if sheet.options.all_rows or len(dropped) >= len(rows):  # the latter is a table of labels
        return np.array(sorted(rows + dropped), np.int64), []
    text = (
        "Not samples, because they hold words: "
        f"{listed([cell_text(sheet.cells[0], row) for row in dropped])}."
    )
    return np.array(rows), [Notice("descriptions", text)] if dropped else []


def _rows_equal_to(sheet: Sheet, texts: list[str]) -> Ints:
    if any(not is_text(cells) and not cells.null_count for cells in sheet.cells):
        return np.empty(0, np.int64)
    rows = np.arange(len(sheet.cells[0]))
    for text, cells in zip(texts, sheet.cells, strict=True):
        some = cells if len(rows) == len(cells) else cells.take(rows)
        if is_text(cells):
            rows = rows[np.asarray(pc.equal(pc.utf8_trim(some.fill_null(""), " \t\x1a"), text))]
        else:
            rows = rows[np.asarray(some.is_null()) & (not text)]
        if not len(rows):
            break
    return rows
