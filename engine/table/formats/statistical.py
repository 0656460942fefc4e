"""SPSS, Stata and SAS."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pyarrow as pa
import pyreadstat

from engine.progress import Progress
from engine.table import limits
from engine.table.formats.sheet import Sheet, category, is_numeric
from engine.table.source import ImportOptions, Source


def _read(
    reader: Callable[..., Any], source: Source, options: ImportOptions, progress: Progress
) -> Sheet:
    """Values that the file declares missing are blanks."""
    named = (
        {"encoding": options.encoding}
        if options.encoding and reader is not pyreadstat.read_por
        else {}
    )
    with source.open() as stream:
        about = reader(stream, metadataonly=True, **named)[1]
        limits.check_size(about.number_rows or 0, about.number_columns)
        stream.seek(0)
        columns, about = reader(stream, output_format="dict", **named)
    cells = []
    for name, values in columns.items():
        labels = about.variable_value_labels.get(name, {})
        cells.append(
            _declared(pa.array(values, from_pandas=True), labels, about.variable_measure.get(name))
        )
        progress(len(cells) / len(columns))
    return Sheet(list(columns), cells, options, typed=True)


def _declared(cells: pa.Array, labels: dict[Any, str], measure: str | None) -> pa.Array:
    """A column is a category if its measure says so, or if all its values have labels."""
    numeric = is_numeric(cells)
    if not (labels or (numeric and measure in ("nominal", "ordinal"))):
        return cells
    levels = sorted(set(cells.drop_null().unique().to_pylist()) - {""})
    if len(levels) > limits.MAX_LEVELS or not (
        measure in ("nominal", "ordinal") or set(levels) <= set(labels)
    ):
        return cells
    texts = [labels.get(level, f"{level:.15g}" if numeric else str(level)) for level in levels]
    return category(cells.to_pylist(), levels, texts, ordered=measure == "ordinal")


read_spss = partial(_read, pyreadstat.read_sav)
read_spss_portable = partial(_read, pyreadstat.read_por)
read_stata = partial(_read, pyreadstat.read_dta)
read_sas = partial(_read, pyreadstat.read_sas7bdat)
read_sas_transport = partial(_read, pyreadstat.read_xport)
