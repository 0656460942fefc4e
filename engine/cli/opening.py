"""The arguments that every subcommand has: the file, how to read it, and its columns' roles."""

import csv
from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from engine.notices import Notice
from engine.progress import Progress
from engine.table.column import Kind, Role
from engine.table.edits import Edit, SetKind, SetRole
from engine.table.formats.dialect import SEPARATORS
from engine.table.reading import read_table
from engine.table.source import ImportOptions
from engine.table.table import Table

_ROLE_OPTIONS = {
    "feature": Role.FEATURE,
    "ignore": Role.IGNORED,
    "time": Role.TIME,
    "group": Role.GROUP,
    "target": Role.TARGET,
}
_SEPARATOR_NAMES = {name: mark for mark, name in SEPARATORS.items()} | {"\\t": "\t"}


def add_arguments(parser: ArgumentParser) -> None:
    """Declare them."""
    parser.add_argument("file", metavar="FILE", help="the table")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    roles = parser.add_argument_group("columns (COLS is a name, or several with commas)")
    roles.add_argument("--target", metavar="COL", help="the column to predict")
    roles.add_argument("--time", metavar="COL", help="the column that orders the rows")
    roles.add_argument("--group", metavar="COL", help="the column whose groups stay whole in folds")
    roles.add_argument("--ignore", metavar="COLS", help="leave these out")
    roles.add_argument("--feature", metavar="COLS", help="use these although they were left out")
    for kind in Kind:
        roles.add_argument(f"--as-{kind}", metavar="COLS", help=f"read these as {kind} columns")
    reading = parser.add_argument_group("import options (each is guessed unless given)")
    reading.add_argument("--encoding", help="such as utf-8 or cp1250")
    reading.add_argument("--separator", help=f"one character, or {', '.join(SEPARATORS.values())}")
    reading.add_argument(
        "--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,"
    )
    reading.add_argument(
        "--skip-rows", type=int, metavar="N", help="the number of rows above the table"
    )
    reading.add_argument(
        "--header", action=BooleanOptionalAction, help="whether the first row holds names"
    )
    reading.add_argument(
        "--dates", choices=["day-first", "month-first"], help="how to read 01/02/2024"
    )


def open_table(options: Namespace, progress: Progress) -> tuple[Table, list[Notice]]:
    """Read the file and apply the arguments to it."""
    reading = ImportOptions(
        encoding=options.encoding,
        separator=_SEPARATOR_NAMES.get(options.separator, options.separator),
        decimal=options.decimal,
        skip_rows=options.skip_rows,
        header=options.header,
        day_first=options.dates and options.dates == "day-first",
    )
    table = read_table(options.file, reading, progress)
    given = {name: value for name, value in vars(options).items() if value is not None}
    edits: list[Edit] = [
        SetKind(named(table, given[f"as_{kind}"]), kind) for kind in Kind if f"as_{kind}" in given
    ]
    edits += [
        SetRole(named(table, given[name]), role)
        for name, role in _ROLE_OPTIONS.items()
        if name in given
    ]
    for edit in edits:
        table = edit.apply(table)
    return table, table.all_notices


def named(table: Table, text: str) -> tuple[str, ...]:
    """Resolve one name, or a list with commas in which a name with a comma is quoted."""
    typed = [text] if text in table.by_name else next(csv.reader([text], skipinitialspace=True), [])
    return tuple(dict.fromkeys(table.find(name).name for name in typed or [text]))
