"""Find a text file's encoding and separator."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import chardet

from engine.errors import TertileError
from engine.table.formats.layout import HEAD_ROWS
from engine.table.source import Source
from engine.table.spelling import is_value

# In order of trust: a comma or a space also turns up inside numbers and sentences.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}
_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ENCODINGS = [*_UNICODE, "cp1252", "cp1250", "cp1251", "cp932", "gb18030"]
# A few accents in a sea of digits tell the code pages apart by less than this.
_HEAD_START = {"Windows-1252": 0.03}
SEPARATOR_LINE = re.compile('"?sep=(.)"?[\r\n]', re.IGNORECASE)
_BLOCK = 2**16

csv.field_size_limit(2**24)


def guess_encoding(source: Source) -> str:
    """Name the encoding, from the first stretch of the file that is more than plain ASCII."""
    with source.open() as stream:
        blocks = islice(iter(lambda: stream.read(_BLOCK), b""), 2**11)
        telling = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
    found = chardet.detect_all(telling, ignore_threshold=True, include_encodings=_ENCODINGS)
    encoding = max(found, key=lambda f: f["confidence"] + _HEAD_START.get(f["encoding"] or "", 0))[
        "encoding"
    ]
    if encoding is None:
        raise TertileError(
            "This is a binary file, not a table of text. Save the table as CSV and open that."
        )
    return codecs.lookup(encoding).name


def quoting(quotes: bool) -> dict[str, Any]:
    """Return the csv module's settings for quotes that enclose cells, or that are just text."""
    return {} if quotes else {"quoting": csv.QUOTE_NONE, "quotechar": None}


def records(lines: Iterable[str], separator: str, *, quotes: bool = True) -> Iterator[list[str]]:
    """Split lines into cells. Spaces may precede a quote, and a run of them is one separator."""
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, **quoting(quotes))


def guess_separator(head: str) -> str:
    """Return the separator that splits most lines into equally many cells."""
    if declared := SEPARATOR_LINE.match(head):
        return declared[1]
    if (
        re.fullmatch(
            r"[^,;\t\r\n]*[^\W\d][^,;\t\r\n]*(\s+-?\d+(,\d+)?)+\s*", head[:2000].rpartition("\n")[0]
        )
        and "," in head
    ):
        return ";"  # one name above numbers with decimal commas
    splits = {separator: _split(head, separator) for separator in SEPARATORS}
    shares = {separator: _evenness(rows) for separator, rows in splits.items()}
    spaced = shares.pop(" ")
    best = max(shares.values())
    if best < 0.5 and spaced > 0.8 and _holds_values(splits[" "]):
        return " "
    close = [separator for separator, share in shares.items() if share >= 0.8 * best]
    if best <= 0.3 or len(close) == 1:
        return close[0] if best > 0.3 else ","
    # The wrong one leaves numbers glued to words or to each other.
    return max(close, key=lambda mark: (round(_share_of_values(splits[mark]), 1), shares[mark]))


def _split(head: str, separator: str) -> list[list[str]]:
    rows = records(io.StringIO(head, ""), separator) if separator in head else ()
    return [row for row in islice(rows, HEAD_ROWS) if row]


def _evenness(rows: list[list[str]]) -> float:
    widths = Counter(len(row) for row in rows if len(row) > 1)
    # Rows cut short still count for something.
    return (widths.most_common(1)[0][1] + widths.total()) / (2 * len(rows)) if widths else 0


def _share_of_values(rows: list[list[str]]) -> float:
    cells = [cell.strip() for row in rows[-20:] for cell in row[:20] if cell]
    return sum(map(is_value, cells)) / max(len(cells), 1)


def _holds_values(rows: list[list[str]]) -> bool:
    return any(map(is_value, rows[-1][:20])) and not is_value(" ".join(rows[-1]))
