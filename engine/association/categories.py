"""Associations in which one side is a category, held as level numbers with NaN for a blank."""

import numpy as np

from engine.arrays import Floats
from engine.association.pearson import CELLS_PER_PRODUCT, deviations
from engine.parallel import slices


def correlation_ratios(category: Floats, numbers: Floats) -> Floats:
    """Return eta (not squared) of each row of `numbers` against the category."""
    order = np.argsort(category, kind="stable")[: np.count_nonzero(~np.isnan(category))]
    starts = np.flatnonzero(np.diff(category[order], prepend=-1))
    ratios = np.full(len(numbers), np.nan)
    if len(starts) < 2:
        return ratios
    for some in slices(len(numbers), CELLS_PER_PRODUCT // len(category)):
        grouped = numbers[some].take(order, axis=1)
        sizes = np.add.reduceat(~np.isnan(grouped), starts, axis=1, dtype=np.int64)
        spread = deviations(grouped)
        explained = (np.add.reduceat(spread, starts, axis=1) ** 2 / np.maximum(sizes, 1)).sum(
            axis=1
        )
        with np.errstate(invalid="ignore"):
            ratio = np.sqrt(explained / np.vecdot(spread, spread))
        ratios[some] = np.where(np.count_nonzero(sizes, axis=1) > 1, ratio, np.nan)
    return ratios


def cramers_v(category: Floats, others: Floats) -> Floats:
    """Return Cramér's V, uncorrected, of each row of `others` against the category."""
    # Level 0 collects the blanks, and is cut off after counting.
    own = np.fmax(category + 1, 0).astype(np.int64)
    height = int(own.max()) + 1
    width = int(np.fmax.reduce(others, axis=None, initial=0)) + 2
    strengths = np.empty(len(others))
    for some in slices(len(others), CELLS_PER_PRODUCT // max(len(own), height * width)):
        cells = np.fmax(others[some] + 1, 0).astype(np.int64)
        cells += own * width
        cells += np.arange(len(cells))[:, None] * (height * width)
        counts = np.bincount(cells.ravel(), minlength=len(cells) * height * width)
        tables = counts.reshape(-1, height, width)[:, 1:, 1:]
        down, across = tables.sum(axis=2), tables.sum(axis=1)
        total = np.maximum(down.sum(axis=1), 1)[:, None, None]
        expected = down[:, :, None] * (across[:, None, :] / total)
        phi = ((tables - expected) ** 2 / np.maximum(expected * total, 1e-300)).sum(axis=(1, 2))
        freedom = np.minimum(np.count_nonzero(down, axis=1), np.count_nonzero(across, axis=1)) - 1
        strengths[some] = np.sqrt(phi / np.where(freedom > 0, freedom, np.nan))
    return strengths
