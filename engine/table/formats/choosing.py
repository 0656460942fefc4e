"""Hand a source to the reader of its format."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from pkgutil import resolve_name

from engine.errors import Cancelled, TertileError
from engine.notices import Notice, listed
from engine.progress import Progress, between
from engine.table.formats.catalogue import FORMATS, TEXT, WORKBOOK, Format
from engine.table.formats.packing import unpacked
from engine.table.formats.sheet import Sheet
from engine.table.formats.transposing import transposed
from engine.table.source import ImportOptions, Source


def read_sheet(
    source: Source,
    options: ImportOptions,
    progress: Progress,
    verbatim: Sequence[int] | None = None,
) -> Sheet:
    """Read every column, or just those at the `verbatim` positions exactly as they are."""
    inner, member, members = unpacked(source, options.sheet, between(progress, 0, 0.2))
    format_ = format_of(inner)
    within = replace(options, sheet=None) if len(members) > 1 else options
    reader, rest = (
        resolve_name(f"engine.table.formats.{format_.reader}"),
        between(progress, 0.2 * (inner is not source), 1),
    )
    sheet: Sheet
    if format_ is TEXT and verbatim is not None and not options.transpose:
        return reader(inner, within, rest, verbatim=True, positions=verbatim)
    if format_ is TEXT:
        sheet = reader(inner, within, rest, verbatim=verbatim is not None)
    else:
        try:
            sheet = reader(inner, within, rest)
        except (TertileError, Cancelled, MemoryError):
            raise
        except Exception as error:  # each library has its own ways to say that a file is damaged
            cause = str(error).partition("\n")[0][:200] or type(error).__name__
            raise TertileError(
                f"It cannot be read as {format_.label}: {cause}. It may be damaged; "
                "save it again and retry."
            ) from None
    if len(members) > 1:
        sheet = replace(sheet, choices=members, options=replace(sheet.options, sheet=member))
    if options.sheet is not None and not sheet.choices:
        raise TertileError(
            f"It has no sheets, so there is no sheet {options.sheet!r}. Leave the sheet out."
        )
    if options.sheet is None and (
        others := [name for name in sheet.choices if name != sheet.options.sheet]
    ):
        text = (
            f"Read {sheet.options.sheet!r}. The import options offer the others: {listed(others)}."
        )
        sheet = replace(
            sheet, notices=(Notice("other-sheets", text, option="--sheet"), *sheet.notices)
        )
    sheet = transposed(sheet) if options.transpose else sheet
    return sheet if verbatim is None else sheet.only(verbatim)


def format_of(source: Source) -> Format:
    """Go by the first bytes where they tell, since names are often wrong; else by the suffix."""
    with source.open() as stream:
        start = stream.read(32)
    if not start:
        return TEXT
    suffix = PurePath(source.name).suffix.lower()
    known = [format_ for format_ in FORMATS if start.startswith(format_.starts)]
    # Text is often given a workbook's name so that Excel opens it.
    named = [
        format_ for format_ in FORMATS if suffix in format_.suffixes and format_ is not WORKBOOK
    ]
    return next(iter(known + named), TEXT)
