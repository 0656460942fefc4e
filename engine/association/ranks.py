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
CELLS_PER_SORT = 2**16
_LARGEST = float(np.finfo(np.float64).max)


class Ranking(NamedTuple):
    """Per column. Equal values form a tie group; the blanks form one more, after the last."""

    order: Ints  # rows, from the smallest value to the blanks
    group: Ints  # each row's tie group
    starts: Ints  # where each group begins in `order`, the blanks' included
    groups: Ints  # how many groups there are, not counting the blanks'


def rank(values: Floats, progress: Progress) -> Ranking:
    """Rank each row of `values`."""
    width, length = values.shape
    mask = 2 ** length.bit_length() - 1
    # Unsigned, so that numba indexes by them without a test for negatives.
    order, group = np.empty((2, width, length), np.uint32)
    ranking = Ranking(
        order, group, np.empty((width, length + 1), np.uint32), np.empty(width, np.int64)
    )

    def work(some: slice) -> None:
        block, parts = values[some], [part[some] for part in ranking]
        # Sorting values that carry their row in their last bits is far faster than argsort.
        keys = _with_rows(block, mask)
        keys.sort()
        if not _group_ties(block, keys.view(np.int64), mask, *parts):  # those bits mattered
            _group_ties(block, np.argsort(np.fmin(block, np.inf)), mask, *parts)

    in_parallel(work, slices(width, CELLS_PER_SORT // length), progress)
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
def _with_rows(values: Floats, mask: int) -> Floats:
    """Blanks become the largest number, since NumPy's vectorised sort gives up at a NaN."""
    keys = np.empty(values.shape, np.int64)
    for column in range(len(values)):
        for row in range(values.shape[1]):
            value = values[column, row]
            keys[column, row] = (
                np.float64(value if value == value else _LARGEST).view(np.int64) & ~mask | row
            )
    return keys.view(np.float64)


@kernel
def _group_ties(
    values: Floats, sorting: Ints, mask: int, order: Ints, group: Ints, starts: Ints, groups: Ints
) -> bool:
    """Rank by the rows in `sorting`'s last bits, and tell whether they were in order."""
    length, in_order = values.shape[1], True
    for column in range(len(values)):
        current, previous = -1, -np.inf
        for place in range(length):
            row = np.uint32(sorting[column, place] & mask)
            value = values[column, row]
            value = value if value == value else np.inf
            starts[column, current + 1] = place
            current += value != previous
            in_order &= value >= previous
            previous = value
            order[column, place] = row
            group[column, row] = current
        starts[column, current + 1] = length
        groups[column] = current + (previous != np.inf)
    return in_order
