"""CSV and other delimited text. Arrow reads the body; uneven rows are evened out for it first."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from engine.errors import TertileError
from engine.notices import Notice, counted, listed
from engine.progress import Progress
from engine.table import limits, spelling
from engine.table.formats import dialect
from engine.table.formats.layout import HEAD_ROWS, Layout, find_layout, guess_decimal
from engine.table.formats.sheet import Sheet, is_text
from engine.table.source import ImportOptions, Source

_HEAD_CHARACTERS = 2**22
_WIDE = 1000
_SHORT_NUMBER = re.compile(r"-?[0-9]{1,15}([.,][0-9]+)?")
_NULLS = sorted(
    {"NaN", "NaT"}.union(*({m, m.upper(), m.title()} for m in spelling.BLANK_NUMBERS))
    - {"None", "Nil", "Missing", "Unknown"}
)


def read_delimited(
    source: Source,
    options: ImportOptions,
    progress: Progress,
    *,
    verbatim: bool = False,
    positions: Sequence[int] | None = None,
) -> Sheet:
    """Read the columns at `positions`, or all; if `verbatim`, as the very text they are."""
    encoding = options.encoding or dialect.guess_encoding(source)
    try:
        sheet = _Text(source, replace(options, encoding=encoding), progress).read(
            verbatim, positions
        )
    except (UnicodeError, LookupError) as error:
        if isinstance(error, IndexError | KeyError):
            raise
        raise TertileError(
            f"The text cannot be read as {encoding}. "
            "Name its encoding in the import options (--encoding)."
        ) from None
    except csv.Error as error:
        raise TertileError(
            f"A quote is opened and never closed ({error}). Close it, "
            "or set quotes to plain characters in the import options (--no-quotes)."
        ) from None
    if options.encoding or encoding.startswith("utf"):
        return sheet
    text = (
        f"The text is not Unicode and was read as {encoding}. "
        "If letters look wrong, set the encoding in the import options."
    )
    return replace(sheet, notices=(*sheet.notices, Notice("encoding", text, option="--encoding")))


class _Text:
    """One reading of one file."""

    def __init__(self, source: Source, options: ImportOptions, progress: Progress) -> None:
        self._source, self._progress = source, progress
        self._encoding = options.encoding or "utf-8"
        self._quotes = options.quotes is not False
        lines = self._head_lines(options.skip_rows or 0)
        self._head = "".join(lines)
        self._separator = options.separator or dialect.guess_separator(self._head)
        rows, ends, unread = [], [0], iter(lines)
        for row in dialect.records(unread, self._separator, quotes=self._quotes):
            rows.append(row)
            ends.append(len(lines) - unread.__length_hint__())  # type: ignore[attr-defined]
        if dialect.SEPARATOR_LINE.match(self._head):
            rows[0] = []
        self._layout: Layout = find_layout(rows, replace(options, separator=self._separator))
        self._lines_above = ends[self._layout.body]
        self._first_row = next(iter(rows[self._layout.body :]), [])
        self._notices = self._layout.notices
        self._decimal = options.decimal
        if self._decimal is None:
            self._decimal, said = guess_decimal(
                chain.from_iterable(rows[self._layout.body :]), self._separator
            )
            self._notices += said
        row_bytes = len(self._head) / len(lines)
        limits.check_size(int(source.size / row_bytes), self._layout.width, estimated=True)
        self._block = max(2**22, min(int(2000 * row_bytes), 2**26), 4 * max(map(len, lines)))

    def read(self, verbatim: bool, positions: Sequence[int] | None) -> Sheet:
        """Read the body, and again if it shows that a guess from the first rows was wrong."""
        width = self._layout.width
        positions = range(width) if positions is None else positions
        table = self._body(verbatim, positions)
        if self._decimal is None and not verbatim:
            table = self._settle_decimal(table, positions)
        if self._layout.options.quotes is None and not verbatim:
            table = self._settle_quotes(table, positions)
        if any(pa.types.is_binary(column.type) for column in table.columns):
            raise UnicodeError
        names = self._layout.names + [""] * (width - len(self._layout.names))
        options = replace(self._layout.options, decimal=self._decimal or ".", quotes=self._quotes)
        return Sheet([names[at] for at in positions], table.columns, options, self._notices)

    def _body(self, verbatim: bool, positions: Sequence[int]) -> pa.Table:
        """Try the quick reader on the file itself, then on an evened copy."""
        if self._separator != " " and f'{self._separator} "' not in self._head:
            with suppress(pa.ArrowInvalid):
                table = self._parse(
                    self._source, self._encoding, self._lines_above, verbatim, positions
                )
                if not _ends_in_open_quote(table):
                    return table
        return self._parse(Source("", self._evened()), "utf-8", 0, verbatim, positions)

    def _settle_decimal(self, table: pa.Table, positions: Sequence[int]) -> pa.Table:
        """The first rows held only whole numbers. Any later commas have made their columns text."""
        commas = [
            cell for cells in _holding(table, "[0-9],[0-9]") for cell in cells[:200].to_pylist()
        ]
        self._decimal, said = guess_decimal(commas, self._separator)
        self._notices += said
        return self._body(False, positions) if self._decimal == "," else table

    def _settle_quotes(self, table: pa.Table, positions: Sequence[int]) -> pa.Table:
        """A ditto or inch mark opens a cell that swallows whole rows, up to the next such mark."""
        width = self._layout.width
        for cells in _holding(table, "\n"):
            marks, breaks = (
                np.asarray(pc.count_substring(cells, c)) for c in (self._separator, "\n")
            )
            if width > 1 and (marks == (width - 1) * breaks).any():
                self._quotes = False
                with suppress(pa.ArrowInvalid):
                    plain = self._parse(
                        self._source, self._encoding, self._lines_above, False, positions
                    )
                    text = (
                        "Quotes were read as plain characters, since they would swallow whole rows."
                    )
                    self._notices += (Notice("plain-quotes", text, option="--quotes"),)
                    return plain
                self._quotes = True
                text = (
                    "A quoted cell runs over several lines that look like rows. "
                    "If they are, close the stray quote in the file."
                )
                self._notices += (Notice("swallowed-rows", text),)
                break
        return table

    def _lines(self) -> Iterator[str]:
        with io.TextIOWrapper(self._source.open(), self._encoding, newline="") as text:
            yield text.readline(limits.MAX_LINE).removeprefix("\ufeff")
            yield from iter(lambda: text.readline(limits.MAX_LINE), "")

    def _head_lines(self, skipped: int) -> list[str]:
        lines: list[str] = []
        size = 0
        for line in islice(self._lines(), HEAD_ROWS + skipped):
            if len(line) >= limits.MAX_LINE or line.count("\0") > len(line) / 3:
                raise TertileError(
                    "This is not a table of text. Save the table as CSV and open that."
                )
            lines.append(line)
            size += len(line)
            if size > _HEAD_CHARACTERS and len(lines) > 20 + skipped:
                break
        return lines

    def _parse(
        self, source: Source, encoding: str, skip: int, verbatim: bool, positions: Sequence[int]
    ) -> pa.Table:
        names = [str(position) for position in range(self._layout.width)]
        wanted = [names[position] for position in positions]
        reading = arrow_csv.ReadOptions(
            block_size=self._block,
            skip_rows=skip,
            column_names=names,
            encoding="utf8" if encoding == "utf-8-sig" else encoding,
        )
        parsing = arrow_csv.ParseOptions(
            delimiter=self._separator, quote_char=self._quotes and '"', newlines_in_values=True
        )

        def converting(types: dict[str, pa.DataType]) -> arrow_csv.ConvertOptions:
            return arrow_csv.ConvertOptions(
                column_types=types,
                include_columns=wanted,
                null_values=_NULLS,
                true_values=[],
                false_values=[],
                decimal_point=self._decimal or ".",
            )

        def read(types: dict[str, pa.DataType]) -> pa.Table:
            with source.open() as stream:
                watched = (
                    _Watched(stream, self._progress) if source.size > 4 * self._block else stream
                )
                return arrow_csv.read_csv(watched, reading, parsing, converting(types))

        if verbatim:
            return read(dict.fromkeys(wanted, pa.string()))
        types: dict[str, pa.DataType] = {}
        if (
            len(names) > _WIDE
        ):  # Arrow tries eight types on each column, which costs more than its cells
            types = {
                name: pa.float64()
                for name, cell in zip(names, self._first_row, strict=False)
                if _SHORT_NUMBER.fullmatch(cell)
            }
        elif source.size > 4 * self._block:
            # Left to infer types, Arrow keeps all the text in memory in case it must start over.
            with (
                source.open() as stream,
                arrow_csv.open_csv(stream, reading, parsing, converting({})) as first,
            ):
                types = dict(
                    zip(wanted, map(_widened, first.read_next_batch().columns), strict=True)
                )
        try:
            return read(types)
        except pa.ArrowInvalid as error:
            if "conversion error" not in str(error):
                raise
        return read({})

    def _evened(self) -> bytes:
        """Write the body again with every row as wide as the header."""
        width, short = self._layout.width, []
        out = io.StringIO()
        writer = csv.writer(out, delimiter=self._separator, **dialect.quoting(self._quotes))
        line = self._lines_above

        def counted_lines() -> Iterator[str]:
            nonlocal line
            for line, text in enumerate(
                islice(self._lines(), self._lines_above, None), self._lines_above + 1
            ):
                if line % 1000 == 0:
                    self._progress(min(1, out.tell() / self._source.size))
                yield text

        for row in dialect.records(counted_lines(), self._separator, quotes=self._quotes):
            if any(cell.strip() for cell in row[width:]):
                raise TertileError(
                    f"Line {line:,} has {len(row)} cells, "
                    f"but the table has {counted(width, 'column')}. "
                    "Put quotes around a cell that holds the separator, "
                    "or set the separator in the import options."
                )
            if row and row[-1].endswith(("\n", "\r")) and row[-1].count("\n") > 1:
                raise csv.Error(f"near line {line - row[-1].count(chr(10)) + 1:,}")
            if 1 < len(row) < (len(self._layout.names) or width) and any(row):
                short.append(line)
            writer.writerow((row + [""] * width)[:width])
        if short:
            text = (
                f"{counted(len(short), 'row')} ended early and got blanks at the end (line "
                f"{listed(short)})."
            )
            self._notices += (Notice("short-rows", text),)
        return out.getvalue().encode() or b'""' + self._separator.encode() * (width - 1) + b"\n"


class _Watched(io.RawIOBase):
    """Lets Arrow's reading report progress, and so be cancelled."""

    def __init__(self, stream: pa.NativeFile, progress: Progress) -> None:
        self._stream, self._progress = stream, progress

    def readable(self) -> bool:
        return True

    def read_buffer(self, size: int = -1) -> pa.Buffer:
        self._progress(self._stream.tell() / max(1, self._stream.size()))
        return self._stream.read_buffer(None if size < 0 else size)

    def read(self, size: int = -1) -> bytes:
        return bytes(self.read_buffer(size))


def _holding(table: pa.Table, pattern: str) -> Iterator[pa.ChunkedArray]:
    """Give, for each column of text that has any, the cells in which the pattern is found."""
    found = (
        cells.filter(pc.match_substring_regex(cells, pattern))
        for cells in table.columns
        if is_text(cells)
    )
    return filter(len, found)


def _widened(start: pa.Array) -> pa.DataType:
    """A column that starts with blanks or small whole numbers may go on with fractions."""
    fits = pa.types.is_integer(start.type) and abs(start[0].as_py() or 0) < 2**53
    return pa.float64() if fits or pa.types.is_null(start.type) else start.type


def _ends_in_open_quote(table: pa.Table) -> bool:
    last = table.columns[-1][-1].as_py() if table.num_rows else None
    return isinstance(last, str) and last.endswith("\n")
