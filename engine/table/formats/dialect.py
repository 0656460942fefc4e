"""Find a text file's encoding and separator."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

import chardet

from engine.errors import TertileError
from engine.table.formats.layout import HEAD_ROWS
from engine.table.source import Source
from engine.table.spelling import is_value

# In order of trust: a comma or a space also turns up inside numbers and sentences.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}
# A few accents in a sea of digits cannot tell the one-byte code pages apart, so rare ones are by
# request.
_ENCODINGS = [
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "cp1252",
    "cp1251",
]
_BLOCK = 2**16

csv.field_size_limit(2**24)


def guess_encoding(source: Source) -> str:
    """Name the encoding, from the first stretch of the file that is more than plain ASCII."""
    with source.open() as stream:
        blocks = islice(iter(lambda: stream.read(_BLOCK), b""), 2**11)
        telling = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
    encoding = chardet.detect(telling, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise TertileError(
            "This is a binary file, not a table of text. Save the table as CSV and open that."
        )
    return codecs.lookup(encoding).name


def records(lines: Iterable[str], separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    """Split lines into cells. Spaces may precede a quote, and a run of them is one separator."""
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def guess_separator(head: str) -> str:
    """Return the separator that splits most lines into equally many cells."""
    if declared := re.match('"?sep=(.)"?[\r\n]', head, re.IGNORECASE):
        return declared[1]
    if (
        re.fullmatch(
            r"[^,;\t\r\n]*[^\W\d][^,;\t\r\n]*(\s+-?\d+(,\d+)?)+\s*", head[:2000].rpartition("\n")[0]
        )
        and "," in head
    ):
        return ";"  # one name above numbers with decimal commas
    shares = {separator: _evenness(head, separator) for separator in SEPARATORS}
    spaced = shares.pop(" ")
    if max(shares.values()) < 0.5 and spaced > 0.8:
        return " "
    best = max(shares.values())
    return (
        next(mark for mark, share in shares.items() if share >= 0.9 * best) if best > 0.3 else ","
    )


def _evenness(head: str, separator: str) -> float:
    if separator not in head:
        return 0
    rows = [row for row in islice(records(io.StringIO(head, ""), separator), HEAD_ROWS) if row]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths or (separator == " " and not _holds_values(rows)):
        return 0
    # Rows cut short still count for something.
    return (widths.most_common(1)[0][1] + widths.total()) / (2 * len(rows))


def _holds_values(rows: list[list[str]]) -> bool:
    return any(map(is_value, rows[-1][:20])) and not is_value(" ".join(rows[-1]))
