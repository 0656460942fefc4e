"""Write cells as delimited text that a spreadsheet will not run."""

from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.notices import Notice, counted
from engine.progress import Progress
from engine.table.numbers import matches, parse_numbers
from engine.table.originals import spelled

_CELLS_PER_BATCH = 2**19
_FORMULA = r"^\s*(=|@|[-+]+\s*[^-+\s])|^[\t\r]"


def write_delimited(
    cells: pa.Table, stream: BinaryIO, separator: str, progress: Progress
) -> list[Notice]:
    """Write a header and the rows."""
    guarded = _write_rows([pa.array([name]) for name in cells.column_names], stream, separator)
    written = 0
    for batch in cells.to_batches(max(1, _CELLS_PER_BATCH // cells.num_columns)):
        guarded += _write_rows(batch.columns, stream, separator)
        written += len(batch)
        progress(written / cells.num_rows)
    text = (
        f"{counted(guarded, 'cell')} that a spreadsheet would run as a formula got a leading "
        "apostrophe."
    )
    return [Notice("formula-text", text)] if guarded else []


def _write_rows(columns: list[pa.Array], stream: BinaryIO, separator: str) -> int:
    """Arrow's own writer quotes every string, numbers as they were typed included."""
    length = len(columns[0])
    texts, guarded = _as_text(pa.concat_arrays([spelled(column) for column in columns]))
    # A lone blank needs quotes too, or its row would be an empty line.
    needy = matches(texts, f'["\r\n{separator}]' + "|^$" * (len(columns) == 1))
    if needy.any():
        doubled = pc.replace_substring(texts, '"', '""')
        texts = pc.if_else(needy, pc.binary_join_element_wise('"', doubled, '"', ""), texts)
    lines = pc.binary_join_element_wise(
        *(texts.slice(at * length, length) for at in range(len(columns))), separator
    )
    stream.write("".join(f"{line}\n" for line in lines.to_pylist()).encode())
    return guarded


def _as_text(cells: pa.Array) -> tuple[pa.Array, int]:
    """Put an apostrophe before each would-be formula, and count them. Numbers stay numbers."""
    cells = cells.fill_null("")
    risky = matches(cells, _FORMULA)
    if risky.any():
        risky[risky] = ~matches(
            cells.filter(risky), r"(?i)^ *[-+]([0-9.,]+(e[-+]?[0-9]+)?|inf|infinity) *$"
        )
    if risky.any():
        suspects = pc.utf8_trim_whitespace(cells.filter(risky))
        risky[risky] = np.isnan(parse_numbers(suspects, ".")) | matches(suspects, "^=")
        cells = pc.if_else(risky, pc.binary_join_element_wise("'", cells, ""), cells)
    return cells, int(risky.sum())
