"""The RBF kernel, computed in tiles that stay in the processor's cache and never stored.

Making a kernel row this way costs about as much as reading a stored one back from memory, so
the solver needs no cache and its memory grows only with the table.
"""

import numpy as np

from engine.arrays import Floats
from engine.compiled import kernel

TILE = 256
_GROUP = 4  # points and features are taken four at a time, to keep the sums in registers


def points(rows: Floats, centre: Floats, gamma: float) -> Floats:
    """Scale rows so that the kernel is 2 ** -(squared distance), and pad them with zeros."""
    scaled = np.zeros((len(rows), -(-rows.shape[1] // _GROUP) * _GROUP), np.float32)
    # The bound keeps a wild value finite; at that distance the kernel is 0 anyway.
    scaled[:, : rows.shape[1]] = ((rows - centre) * np.sqrt(gamma / np.log(2))).clip(-1e15, 1e15)
    return scaled


def tiled(scaled: Floats) -> Floats:
    """Lay points out as tiles, each holding `TILE` points feature by feature."""
    count = -(-len(scaled) // TILE)
    padded = np.zeros((count * TILE, scaled.shape[1]), np.float32)
    padded[: len(scaled)] = scaled
    return np.ascontiguousarray(padded.reshape(count, TILE, -1).swapaxes(1, 2)).reshape(count, -1)


@kernel
def _four_rows(sources: Floats, first: int, tile: Floats, out: Floats) -> None:
    """Fill `out` with the kernel of four sources, from `first` on, against one tile."""
    last = len(sources) - 1
    a, b = sources[first], sources[min(first + 1, last)]
    c, d = sources[min(first + 2, last)], sources[min(first + 3, last)]
    for t in range(_GROUP * TILE):
        out[t] = 0
    for f in range(0, sources.shape[1], _GROUP):
        block = tile[f * TILE : (f + _GROUP) * TILE]
        four = (
            (a[f], a[f + 1], a[f + 2], a[f + 3]),
            (b[f], b[f + 1], b[f + 2], b[f + 3]),
            (c[f], c[f + 1], c[f + 2], c[f + 3]),
            (d[f], d[f + 1], d[f + 2], d[f + 3]),
        )
        for t in range(TILE):
            target = block[t], block[TILE + t], block[2 * TILE + t], block[3 * TILE + t]
            out[t] += _squared_distance(four[0], target)
            out[TILE + t] += _squared_distance(four[1], target)
            out[2 * TILE + t] += _squared_distance(four[2], target)
            out[3 * TILE + t] += _squared_distance(four[3], target)
    for t in range(_GROUP * TILE):
        out[t] = _half_to_the(out[t])


@kernel
def _squared_distance(p: tuple[float, ...], q: tuple[float, ...]) -> float:
    # Differences, not |p|² + |q|² - 2pq, which cancels in single precision.
    w, x, y, z = p[0] - q[0], p[1] - q[1], p[2] - q[2], p[3] - q[3]
    return w * w + x * x + y * y + z * z


@kernel
def _half_to_the(power: np.float32) -> np.float32:
    """Return 2 ** -power to single precision. Unlike a call to exp, this vectorises."""
    bounded = power if power < np.float32(100) else np.float32(100)
    whole = np.rint(bounded)
    x = (whole - bounded) * np.float32(0.6931471805599453)
    series = np.float32(1 / 120) + x * np.float32(1 / 720)
    series = np.float32(1 / 6) + x * (np.float32(1 / 24) + x * series)
    series = np.float32(1) + x * (np.float32(1) + x * (np.float32(1 / 2) + x * series))
    return series * np.int32((127 - np.int32(whole)) << 23).view(np.float32)


@kernel
def add_weighted(sources: Floats, weights: Floats, tiles: Floats, totals: Floats) -> None:
    """Add Σ weight · kernel(source, point) to each tiled point's total."""
    rows = np.empty(_GROUP * TILE, np.float32)
    padded = np.concatenate((weights, np.zeros(_GROUP)))
    for index in range(len(tiles)):
        own = totals[index * TILE : (index + 1) * TILE]
        for first in range(0, len(sources), _GROUP):
            _four_rows(sources, first, tiles[index], rows)
            a, b, c, d = padded[first], padded[first + 1], padded[first + 2], padded[first + 3]
            for t in range(TILE):
                own[t] += (
                    a * rows[t]
                    + b * rows[TILE + t]
                    + c * rows[2 * TILE + t]
                    + d * rows[3 * TILE + t]
                )


@kernel
def fill_gram(sources: Floats, tiles: Floats, gram: Floats) -> None:
    """Write the kernel of each source against each tiled point."""
    rows = np.empty(_GROUP * TILE, np.float32)
    for index in range(len(tiles)):
        for first in range(0, len(sources), _GROUP):
            _four_rows(sources, first, tiles[index], rows)
            for offset in range(min(_GROUP, len(sources) - first)):
                row, made = gram[first + offset, index * TILE :], rows[offset * TILE :]
                for t in range(TILE):
                    row[t] = made[t]
