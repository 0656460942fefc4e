"""Weka's ARFF."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace

import arff
import pyarrow as pa

from engine.errors import TertileError
from engine.progress import Progress
from engine.table import limits
from engine.table.formats.dialect import guess_encoding
from engine.table.formats.sheet import Sheet, category
from engine.table.source import ImportOptions, Source

# liac-arff knows no dates, and cuts the fraction off a value in an "integer" attribute.
_RETYPED = re.compile(
    r"""(?i)^(\s*@attribute\s+(?:'.*?'|".*?"|\S+)\s+)(?:(date)\b(.*)|integer\b.*)"""
)


def read_arff(source: Source, options: ImportOptions, progress: Progress) -> Sheet:
    """Dense or sparse. Nominal attributes keep their declared levels."""
    encoding, patterns = options.encoding or guess_encoding(source), []

    number = 0

    def lines() -> Iterator[str]:
        nonlocal number
        with source.open() as stream:
            for line in io.TextIOWrapper(stream, encoding):
                number += 1
                progress(0.8 * stream.tell() / source.size)
                if found := _RETYPED.match(line):
                    patterns.append(found[3] or "")
                    line = found[1] + ("string" if found[2] else "numeric")
                yield line

    try:
        content = arff.load(lines(), return_type=arff.DENSE_GEN)
        attributes, rows = content["attributes"], []
        for row in content["data"]:
            rows.append(row)
            if len(rows) % 1000 == 1:
                limits.check_size(len(rows), len(attributes))
    except arff.ArffException as error:
        error.line = number  # the library loses count in the data
        raise TertileError(f"It cannot be read as ARFF: {error} Mend that and try again.") from None
    columns = list(zip(*rows, strict=True)) or [()] * len(attributes)
    cells = [
        category(values, kind, kind)
        if isinstance(kind, list)
        else pa.array(values, pa.string() if kind == "STRING" else pa.float64())
        for (_, kind), values in zip(attributes, columns, strict=True)
    ]
    declared = [
        bool(re.match(r"\W*d", pattern)) for pattern in patterns if re.match(r"\W*[dM]", pattern)
    ]
    day_first = declared[0] if declared and options.day_first is None else options.day_first
    return Sheet(
        [name for name, _ in attributes],
        cells,
        replace(options, encoding=encoding, day_first=day_first),
        typed=True,
    )
