"""`tertile inspect`."""

from argparse import ArgumentParser, Namespace

from engine.cli.output import Report, aligned
from engine.notices import counted
from engine.progress import Progress
from engine.table.table import Table


def add_arguments(parser: ArgumentParser) -> None:
    """It has only the shared ones."""


def run(table: Table, options: Namespace, progress: Progress) -> Report:
    """List the columns."""
    columns = [
        {"name": c.name, "kind": c.kind, "role": c.role, "missing": c.missing, "flags": c.flags}
        for c in table.columns
    ]

    def lines() -> list[str]:
        rows = [
            [c.name, c.kind, c.role, f"{c.missing:,}", ", ".join(c.flags)] for c in table.columns
        ]
        size = f"{counted(table.rows, 'row')}, {counted(len(columns), 'column')}"
        return [
            size,
            "",
            *aligned([["column", "kind", "role", "missing", "flags"], *rows], words=(0, 1, 2, 4)),
        ]

    return Report({"rows": table.rows, "columns": columns}, lines)
