"""Sort each column once, for the measures that depend on order alone."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.compiled import kernel
from engine.parallel import in_parallel, slices
from engine.progress import Progress

# About 20 ms of work: small enough to cancel, large enough to hide the cost of a call.
STEPS_PER_TASK = 2**22


class Ranking(NamedTuple):
    """Per column. Equal values form a tie group; the blanks form one more, after the last."""

    order: Ints  # rows, from the smallest value to the blanks
    group: Ints  # each row's tie group
    starts: Ints  # where each group begins in `order`, the blanks' included
    groups: Ints  # how many groups there are, not counting the blanks'


def rank(values: Floats, progress: Progress) -> Ranking:
    """Rank each row of `values`."""
    width, length = values.shape
    # Unsigned, so that numba indexes by them without a test for negatives.
    order, group = np.empty((2, width, length), np.uint32)
    ranking = Ranking(
        order, group, np.empty((width, length + 1), np.uint32), np.empty(width, np.int64)
    )

    def work(some: slice) -> None:
        block = values[some]
        # NumPy's vectorised sort gives up at a NaN.
        sortable = np.fmin(block, np.inf)
        _group_ties(sortable, np.argsort(sortable), *(part[some] for part in ranking))

    in_parallel(work, slices(width, 2**17 // length), progress)
    return ranking


def each_pair(
    fill: Callable[[int, int, int, int, Floats], None], width: int, cost: int, progress: Progress
) -> Floats:
    """Run `fill(first, last, first_partner, last_partner, out)` over the upper triangle's tiles."""
    out = np.empty((width, width))
    blocks = slices(width, min(int((STEPS_PER_TASK / cost) ** 0.5), -(-width // 4)))
    tiles = [(a.start, a.stop, b.start, b.stop) for i, a in enumerate(blocks) for b in blocks[i:]]
    in_parallel(lambda tile: fill(*tile, out), tiles, progress)
    return out


@kernel
def _group_ties(
    values: Floats, sorting: Ints, order: Ints, group: Ints, starts: Ints, groups: Ints
) -> None:
    length = values.shape[1]
    for column in range(len(values)):
        current, previous = -1, -np.inf
        for place in range(length):
            row = np.uint32(sorting[column, place])
            value = values[column, row]
            starts[column, current + 1] = place
            current += value != previous
            previous = value
            order[column, place] = row
            group[column, row] = current
        starts[column, current + 1] = length
        groups[column] = current + (previous != np.inf)
