"""Write cells as delimited text that a spreadsheet will not run."""

import csv
import io
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from engine.notices import Notice, counted
from engine.progress import Progress
from engine.table.numbers import matches, parse_numbers

_CELLS_PER_BATCH = 2**19
_FORMULA = r"^\s*(=|@|[-+]+\s*[^-+\s])|^[\t\r]"


def write_delimited(
    cells: pa.Table, stream: BinaryIO, separator: str, progress: Progress
) -> list[Notice]:
    """Write a header and the rows. Only batches that need quotes get them."""
    names, guarded = _as_text(pa.array(cells.column_names))
    header = io.StringIO()
    # With this line ending the writer quotes both kinds of line break.
    csv.writer(header, delimiter=separator, lineterminator="\r\n").writerow(names.to_pylist())
    stream.write(header.getvalue().removesuffix("\r\n").encode() + b"\n")
    written = 0
    for batch in cells.to_batches(max(1, _CELLS_PER_BATCH // cells.num_columns)):
        texts, count = _as_text(pa.concat_arrays([_spelled(column) for column in batch.columns]))
        guarded += count
        columns = [texts.slice(at * len(batch), len(batch)) for at in range(batch.num_columns)]
        # A lone blank needs quotes, or its row would be an empty line.
        quoted = matches(texts, f'["\r\n{separator}]' + "|^$" * (batch.num_columns == 1)).any()
        options = arrow_csv.WriteOptions(
            include_header=False, delimiter=separator, quoting_style="needed" if quoted else "none"
        )
        sink = pa.BufferOutputStream()
        arrow_csv.write_csv(pa.table(columns, cells.column_names), sink, options)
        stream.write(sink.getvalue())
        written += len(batch)
        progress(written / cells.num_rows)
    text = (
        f"{counted(guarded, 'cell')} that a spreadsheet would run as a formula got a leading "
        "apostrophe."
    )
    return [Notice("formula-text", text)] if guarded else []


def _spelled(cells: pa.Array) -> pa.Array:
    if pa.types.is_floating(cells.type):
        cells = pc.if_else(pc.is_nan(cells), None, cells)
    texts = cells.cast(pa.string())
    return (
        pc.replace_substring_regex(texts, r"\.0+($|[-+Z])", r"\1")
        if pa.types.is_temporal(cells.type)
        else texts
    )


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
