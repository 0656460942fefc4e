"""Solve the support vector regression dual by SMO on working sets.

The variables are the dual coefficients, each in -C..C and summing to 0. Raising one gains its
residual less the slope of epsilon·|coefficient| there (its `rise`); lowering one costs likewise
(its `fall`). As in libsvm, the solution is reached when no rise exceeds a fall by `tol`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.compiled import kernel
from engine.models import rbf
from engine.parallel import free_cores, slices, thread_pool
from engine.progress import Progress, between

WORKING_SET = 512
# Solving a working set exactly is wasted while the points outside it are still far off.
INNER_GAP_SHARE = 0.1
MAX_INNER_STEPS = 20_000
# Multiply-adds between two looks at the progress callback: about 30 ms.
WORK_PER_STEP = 2**29
_POSITION_BITS = 1023

Adder = Callable[[Floats, Floats, Callable[[float], None]], None]


class Solution(NamedTuple):
    """`converged` is false when the limit on steps was reached first."""

    coefficients: Floats
    intercept: float
    steps: int
    converged: bool


@contextmanager
def kernel_sums(targets: Floats) -> Iterator[tuple[Floats, Adder]]:
    """Give running totals for `targets`, and a function that adds weighted sources to them."""
    tiles = rbf.tiled(targets)
    totals = np.zeros(len(tiles) * rbf.TILE)
    shares = [
        (tiles[some], totals[some.start * rbf.TILE : some.stop * rbf.TILE])
        for some in slices(len(tiles), max(4, -(-len(tiles) // free_cores())))
    ]
    with thread_pool() as pool:

        def add(sources: Floats, weights: Floats, progress: Progress) -> None:
            for some in slices(len(sources), max(4, WORK_PER_STEP // tiles.size)):
                batch = sources[some], weights[some]
                others = [pool.submit(rbf.add_weighted, *batch, *share) for share in shares[1:]]
                rbf.add_weighted(*batch, *shares[0])
                for other in others:
                    other.result()
                progress(some.stop / len(sources))

        yield totals[: len(targets)], add


def solve(
    points: Floats,
    y: Floats,
    bound: float,
    epsilon: float,
    tol: float,
    max_steps: int,
    progress: Progress,
) -> Solution:
    """Fit `y` at the given `rbf.points`, with every coefficient within ±`bound`."""
    coefficients = np.zeros(len(y))
    rise, fall = np.empty((2, len(y)))
    gram = np.empty((WORKING_SET, WORKING_SET), np.float32)
    level = float(np.median(y))
    y = y - level
    # Below this, rounding decides which way a step goes.
    tol = max(tol, 1e-11 * float(np.abs(y).max()))
    working: Ints = np.empty(0, np.int64)
    previous = working
    steps, done, widest = 0, 0.0, 0.0
    with kernel_sums(points) as (fitted, add):
        while True:
            residuals = y - fitted
            _all_slopes(residuals, coefficients, bound, epsilon, rise, fall)
            gap = rise.max() - fall.min()
            if gap < tol or steps >= max_steps:
                break
            widest = max(widest, gap)
            done = max(done, np.log(widest / gap) / np.log(2 * widest / tol))
            progress(done)
            working = _next_working_set(rise, fall, working)
            if not np.array_equal(working, previous):
                rbf.fill_gram(points[working], rbf.tiled(points[working]), gram)
                previous = working
            solved = coefficients[working]
            steps += _solve_working_set(
                gram,
                residuals[working],
                solved,
                bound,
                epsilon,
                max(tol / 2, INNER_GAP_SHARE * gap),
                min(MAX_INNER_STEPS, max_steps - steps),
            )
            change = solved - coefficients[working]
            moved = change != 0
            coefficients[working] = solved
            add(points[working[moved]], change[moved], between(progress, done, done))
    free = (coefficients != 0) & (np.abs(coefficients) < bound)
    intercept = rise[free].mean() if free.any() else (rise.max() + fall.min()) / 2
    return Solution(coefficients, level + float(intercept), steps, bool(gap < tol))


def _next_working_set(rise: Floats, fall: Floats, last: Ints) -> Ints:
    """Take the worst violators on both sides, and the newest of the last set against zigzag."""
    if len(rise) <= WORKING_SET:
        return np.arange(len(rise))
    side = WORKING_SET // (4 if len(last) else 2)
    worst = [np.flatnonzero(key <= np.partition(key, side)[side]) for key in (-rise, fall)]
    worst = [
        some[np.argsort(key[some], kind="stable")[:side]]
        for some, key in zip(worst, (-rise, fall), strict=True)
    ]
    candidates = np.concatenate([*worst, last])
    return candidates[np.sort(np.unique(candidates, return_index=True)[1])[:WORKING_SET]]


@kernel
def _slopes(coefficient: float, bound: float, epsilon: float) -> tuple[float, float]:
    """Return what to add to a residual for its rise and its fall; infinite at a bound."""
    up = -np.inf if coefficient >= bound else epsilon if coefficient < 0 else -epsilon
    down = np.inf if coefficient <= -bound else -epsilon if coefficient > 0 else epsilon
    return up, down


@kernel
def _all_slopes(
    residuals: Floats,
    coefficients: Floats,
    bound: float,
    epsilon: float,
    rise: Floats,
    fall: Floats,
) -> None:
    for t in range(len(residuals)):
        up, down = _slopes(coefficients[t], bound, epsilon)
        rise[t], fall[t] = residuals[t] + up, residuals[t] + down


@kernel
def _tagged(value: float, position: int) -> int:
    """Pack a position into a value's last bits, so that one vectorised maximum finds both."""
    return int(np.float64(value).view(np.int64) & ~_POSITION_BITS) | position


@kernel
def _solve_working_set(
    gram: Floats,
    residuals: Floats,
    coefficients: Floats,
    bound: float,
    epsilon: float,
    tol: float,
    max_steps: int,
) -> int:
    """Improve `coefficients` in place, pair by pair, by second-order choice; return the steps."""
    size = len(residuals)
    up, down = np.empty(size), np.empty(size)
    _all_slopes(np.zeros(size), coefficients, bound, epsilon, up, down)
    i = int(np.argmax(residuals + up))
    for step in range(max_steps):
        top, row_i = residuals[i] + up[i], gram[i]
        best = widest = 0
        for t in range(size):
            gain = top - residuals[t] - down[t]
            curvature = max(2 - 2 * np.float64(row_i[t]), 1e-12)
            best = max(best, _tagged(gain * abs(gain) / curvature, t))
            widest = max(widest, int(np.float64(gain).view(np.int64)))
        gap = np.int64(widest).view(np.float64)
        if gap < tol:
            return step
        j = best & _POSITION_BITS
        old_i, old_j, row_j = coefficients[i], coefficients[j], gram[j]
        # A step ends where either coefficient meets a bound or the kink at 0.
        stop_i, stop_j = 0.0 if old_i < 0 else bound, 0.0 if old_j > 0 else -bound
        ideal = (top - residuals[j] - down[j]) / max(2 - 2 * np.float64(row_i[j]), 1e-12)
        room_i, room_j = stop_i - old_i, old_j - stop_j
        move = min(ideal, room_i, room_j)
        coefficients[i] = stop_i if move == room_i else old_i + move
        coefficients[j] = stop_j if move == room_j else old_j - move
        up[i], down[i] = _slopes(coefficients[i], bound, epsilon)
        up[j], down[j] = _slopes(coefficients[j], bound, epsilon)
        floor, best = top - gap, 0
        for t in range(size):
            residuals[t] -= move * (np.float64(row_i[t]) - np.float64(row_j[t]))
            best = max(best, _tagged(residuals[t] + up[t] - floor, t))
        if best == 0:
            return step + 1
        i = best & _POSITION_BITS
    return max_steps
