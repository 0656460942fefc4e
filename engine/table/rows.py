"""Find the rows that are not data: empty ones, repeated headers, totals and footnotes."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Ints
from engine.notices import Notice, counted, listed
from engine.table import spelling
from engine.table.formats.sheet import Sheet, is_text

_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|summe|gesamt|average|mean):?", re.IGNORECASE)
_FOOTNOTE = re.compile(r"[#*`]|\S+\s+\S|\w+:")
_MAX_FOOTER = 10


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
    footer = [] if sheet.typed else _footer(sheet, rows)
    if footer:
        text = (
            f"Skipped {counted(len(footer), 'row')} below the table, starting {footer[-1][:60]!r}."
        )
        notices.append(Notice("footer-rows", text))
    return rows[: len(rows) - len(footer)], notices


def _samples(sheet: Sheet) -> tuple[Ints, list[Notice]]:
    """After transposing, drop what were empty columns, or columns that describe the variables."""
    columns = sheet.cells[1 :: len(sheet.cells) // 20 + 1]
    rows, dropped = [], []
    for row in range(len(sheet.cells[0])):
        texts = [
            text
            for cells in columns
            if (text := _text(cells, row)).lower() not in spelling.BLANK_NUMBERS
        ]
        if 2 * sum(map(spelling.is_value, texts)) > len(texts) or (
            not texts and not _text(sheet.cells[0], row).startswith("column_")
        ):
            rows.append(row)
        elif texts:
            dropped.append(row)
    if len(dropped) >= len(rows):  # a table of labels
        return np.array(sorted(rows + dropped), np.int64), []
    text = (
        "Not samples, because they hold words: "
        f"{listed([_text(sheet.cells[0], row) for row in dropped])}."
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


def _footer(sheet: Sheet, rows: Ints) -> list[str]:
    """Return the first cells of the closing rows that are totals or notes, from the last one up."""
    leading = next((cells for cells in sheet.cells if cells.null_count < len(cells)), None)
    if leading is None or not is_text(leading) or len(sheet.cells) < 2:
        return []
    others = [cells for cells in sheet.cells[:50] if cells is not leading]
    usual = [_text(leading, row) for row in rows[:-1][:100]]
    wordy = (
        sum(not spelling.is_value(text) and bool(_FOOTNOTE.match(text)) for text in usual)
        > len(usual) / 2
    )
    footer = []
    for row in rows[:1:-1][:_MAX_FOOTER]:
        first = _text(leading, row)
        alone = not any(_text(cells, row) for cells in others)
        apart = row > 0 and row - 1 not in rows[-_MAX_FOOTER - 1 :]
        note = (
            alone
            and bool(_FOOTNOTE.match(first))
            and not spelling.is_value(first)
            and (apart or not wordy)
        )
        if not (note or _TOTAL.fullmatch(first)) or usual.count(first) > 1:
            break
        footer.append(first)
    return footer


def _text(cells: pa.ChunkedArray, row: int) -> str:
    value = cells[row].as_py()
    return "" if value is None else str(value).strip()
