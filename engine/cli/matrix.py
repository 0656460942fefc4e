"""`tertile matrix`."""

from argparse import ArgumentParser, Namespace

from engine.association import association_matrix
from engine.cli.choosing import add_method
from engine.cli.output import Report, aligned, figure
from engine.progress import Progress
from engine.table.column import Flag, Kind, Role
from engine.table.table import Table
from engine.table.variables import Variables


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the measure."""
    add_method(parser)


def run(table: Table, options: Namespace, progress: Progress) -> Report:
    """Show every pair. Constant columns are listed too, as undefined."""
    columns = [
        column
        for column in table.columns
        if column.role in (Role.FEATURE, Role.TARGET)
        or (Flag.CONSTANT in column.flags and column.kind is not Kind.TIME)
    ]
    if len(columns) < 2:
        table.require_pairs()
    matrix = association_matrix(Variables.of(columns), options.method, progress)

    def lines() -> list[str]:
        rows = [
            [name, *(figure(r, ".3f") for r in row)]
            for name, row in zip(matrix.columns, matrix.values, strict=True)
        ]
        return aligned([["", *matrix.columns], *rows])

    return Report(
        {
            "method": options.method,
            "columns": matrix.columns,
            "values": matrix.values,
            "n": matrix.n,
        },
        lines,
    )
