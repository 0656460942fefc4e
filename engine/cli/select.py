"""`tertile select`."""

from argparse import ArgumentParser, Namespace

from engine.cli.choosing import add_selector_settings, selected
from engine.cli.output import Report, aligned, figure
from engine.notices import Notice
from engine.progress import Progress
from engine.selectors import SELECTORS
from engine.table.table import Table


def add_arguments(parser: ArgumentParser) -> None:
    """Declare the selector."""
    parser.add_argument("--selector", default="graph", help=f"one of {', '.join(SELECTORS)}")
    add_selector_settings(parser)


def run(table: Table, options: Namespace, progress: Progress) -> Report:
    """Show the chosen columns."""
    [(subset, scores)] = selected(table, [options.selector], options, progress)

    def lines() -> list[str]:
        rows = [[name, figure(scores[name]) if scores else ""] for name in subset.columns]
        return [
            f"{len(rows):,} of {len(table.features):,} features kept ({subset.origin})",
            "",
            *aligned([["column", "score"], *rows]),
        ]

    empty = (
        []
        if subset.columns
        else [Notice("empty-subset", f"The {subset.name} selector kept no column.")]
    )
    return Report(
        {"selector": subset.name, "columns": subset.columns, "scores": scores}, lines, empty
    )
