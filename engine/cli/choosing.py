"""The arguments that say how columns are measured and chosen."""

from argparse import ArgumentParser, Namespace

from engine.association import MEASURES
from engine.cli.opening import named
from engine.errors import TertileError
from engine.graph import MAX_ALPHA
from engine.progress import Progress
from engine.subset import Subset
from engine.table.column import Role
from engine.table.table import Table


def add_method(parser: ArgumentParser) -> None:
    """Declare the measure."""
    parser.add_argument(
        "--method",
        type=str.lower,
        choices=MEASURES,
        default="pearson",
        help="the measure for pairs of numbers",
    )


def add_graph_settings(parser: ArgumentParser) -> None:
    """Declare the measure and the strictness."""
    add_method(parser)
    parser.add_argument(
        "--alpha", type=float, default=0.0, help=f"the strictness, 0 to {MAX_ALPHA}"
    )


def add_selector_settings(parser: ArgumentParser) -> None:
    """Declare what selectors can be told."""
    add_graph_settings(parser)
    parser.add_argument("--k", type=int, help="keep at most this many columns")


def selected(
    table: Table, names: list[str], options: Namespace, progress: Progress
) -> list[tuple[Subset, dict[str, float]]]:
    """Run selectors on all rows."""
    from engine.selectors import (
        make_selector,
        select,
        training_of,
    )  # scikit-learn is slow to import

    selectors = [make_selector(name.lower(), vars(options)) for name in dict.fromkeys(names)]
    if selectors:
        table.require_pairs()
    training = training_of(table, progress)
    return [select(selector, training) for selector in selectors]


def hand_picked(table: Table, text: str) -> Subset:
    """Resolve `--columns` to features."""
    names = named(table, text)
    for name in names:
        if (role := table.by_name[name].role) is not Role.FEATURE:
            way_out = "" if role is Role.TARGET else ", or make it one with --feature"
            raise TertileError(
                f"{name} has the role {role}, not feature. Leave it out of --columns{way_out}."
            )
    return Subset("hand-picked", names)
