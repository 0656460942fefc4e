"""Spearman's rho. With blanks, each pair is ranked anew in linear time from the one sort."""

from functools import partial

import numpy as np

from engine.arrays import Floats, Ints
from engine.association.pearson import pearson
from engine.association.ranks import CELLS_PER_SORT, each_pair, rank
from engine.compiled import kernel
from engine.parallel import in_parallel, slices
from engine.progress import Progress, between, silent


def spearman(values: Floats, progress: Progress) -> Floats:
    """Correlate the ranks of each pair of rows of `values`, taken after dropping their blanks."""
    width, length = values.shape
    ranking, pairing = between(progress, 0, 0.4), between(progress, 0.4, 1)
    if np.isnan(values).any():
        fill = partial(_fill_pairs, *rank(values, ranking))
        return each_pair(fill, width, length // 4 + 20, pairing)
    ranks = np.empty(values.shape)

    def work(some: slice) -> None:  # a few columns at a time, while they are in the cache
        ranked = rank(values[some], silent)
        _doubled_ranks(ranked.group, ranked.starts, ranks[some])

    in_parallel(work, slices(width, CELLS_PER_SORT // length), ranking)
    return pearson(ranks, pairing)


@kernel
def _doubled_ranks(group: Ints, starts: Ints, ranks: Floats) -> None:
    for column in range(len(group)):
        for row in range(group.shape[1]):
            own = group[column, row]
            ranks[column, row] = starts[column, own] + starts[column, own + 1]


@kernel
def _rerank(
    group: Ints, starts: Ints, groups: int, dropped: Ints, sizes: Ints, ranks: Ints
) -> float:
    """Write each tie group's doubled, centred rank without the dropped rows; return Σ rank²."""
    for index in range(groups):
        sizes[index] = starts[index + 1] - starts[index]
    sizes[groups] = 0
    for row in dropped:
        sizes[group[row]] -= 1
    below = -(np.int64(starts[groups]) - len(dropped) - sizes[groups])
    for index in range(groups):
        ranks[index] = below + sizes[index]
        below += 2 * sizes[index]
    ranks[groups] = 0  # so that a row with a blank adds nothing to the cross product
    squares = 0.0
    for index in range(groups):
        squares += sizes[index] * float(ranks[index]) ** 2
    return squares


@kernel
def _fill_pairs(
    order: Ints,
    group: Ints,
    starts: Ints,
    groups: Ints,
    first: int,
    last: int,
    first_partner: int,
    last_partner: int,
    out: Floats,
) -> None:
    length = order.shape[1]
    sizes = np.empty(length + 1, np.int32)
    x_ranks = np.empty(length + 1, np.int32)
    y_ranks = np.empty(length + 1, np.int32)
    for a in range(first, last):
        x, x_blanks = group[a], order[a, starts[a, groups[a]] :]
        for b in range(max(a, first_partner), last_partner):
            y, y_blanks = group[b], order[b, starts[b, groups[b]] :]
            xx = _rerank(x, starts[a], groups[a], y_blanks, sizes, x_ranks)
            yy = _rerank(y, starts[b], groups[b], x_blanks, sizes, y_ranks)
            xy = 0.0
            for row in range(length):
                xy += float(x_ranks[x[row]]) * float(y_ranks[y[row]])
            out[a, b] = out[b, a] = xy / np.sqrt(xx * yy)
