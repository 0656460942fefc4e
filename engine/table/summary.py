"""What one column, or one pair, looks like."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.notices import counted
from engine.table.column import Column, Kind

_MAX_BARS = 40
_MAX_POINTS = 2000


@dataclass(frozen=True, eq=False)
class Distribution:
    """Bars between `edges`. For labels, bar i is `labels[i]` and stands at i."""

    facts: list[str]
    edges: Floats
    counts: Ints
    labels: list[str]


def distribution(column: Column) -> Distribution:
    """Count a column's values in bins, or its commonest labels."""
    present = column.values[~np.isnan(column.values)]
    facts = [f"n = {len(present):,}, {column.missing:,} blank"]
    if not len(present):
        return Distribution(facts, np.zeros(1), np.zeros(0, np.int64), [])
    if column.levels:
        counts = np.bincount(present.astype(np.int64))
        facts.append(
            f"{counted(int(np.count_nonzero(counts)), 'label')}, "
            f"commonest {column.levels[counts.argmax()][:40]}"
        )
        shown = np.sort(np.argsort(-counts, kind="stable")[:_MAX_BARS])
        return Distribution(
            facts,
            np.arange(len(shown) + 1) - 0.5,
            counts[shown],
            [column.levels[at] for at in shown],
        )
    low, high = float(present.min()), float(present.max())
    if column.kind is Kind.TIME:
        facts += [f"from {column.text(low)}", f"to {column.text(high)}"]
    else:
        facts += [
            f"mean {present.mean():,.5g}, sd {present.std(ddof=min(1, len(present) - 1)):,.4g}",
            f"from {low:,.6g} to {high:,.6g}",
        ]
    if high - low < _MAX_BARS and (low == high or not (present % 1).any()):
        edges = low - 0.5 + np.arange(high - low + 2)
    else:
        edges = np.linspace(low, high, min(_MAX_BARS, 4 + int(np.sqrt(len(present)))))
    return Distribution(facts, edges, np.histogram(present, edges)[0], [])


def paired_points(x: Floats, y: Floats) -> tuple[Floats, Floats, int]:
    """Return a seeded sample of the rows where both are present, and the number of such rows."""
    rows = np.flatnonzero(~np.isnan(x) & ~np.isnan(y))
    shown = np.random.default_rng(0).choice(rows, min(len(rows), _MAX_POINTS), replace=False)
    return x[shown], y[shown], len(rows)
