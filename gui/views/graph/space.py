"""Find room for labels, so that none covers another or seems to name the wrong node."""

import math
from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import QRectF

from engine.arrays import Floats, Ints

_TURNS = np.array([0, 1, -1, 2, -2, 3, -3, 4])
# A label this far from every other node cannot be mistaken for theirs.
_UNMISTAKABLE = 9


class Space:
    """The boxes that are taken. Whatever lies outside the screen counts as taken."""

    def __init__(self, width: float, height: float) -> None:
        self._bounds = QRectF(0, 0, width, height)
        self._taken = np.zeros((math.ceil(height), math.ceil(width)), bool)

    def claim(self, boxes: Iterable[QRectF]) -> QRectF | None:
        """Take and return the first box that is free."""
        for box in boxes:
            if self._bounds.contains(box):
                cells = self._taken[
                    int(box.top()) : math.ceil(box.bottom()),
                    int(box.left()) : math.ceil(box.right()),
                ]
                if not cells.any():
                    cells[...] = True
                    return box
        return None


def gaps(middles: Floats, sizes: Floats, circles: Floats) -> Floats:
    """Return how far each box is from each circle (x, y, radius), along a new last axis."""
    x, y = (
        np.maximum(np.abs(middles[..., at, None] - circles[:, at]) - sizes[..., at, None] / 2, 0)
        for at in (0, 1)
    )
    return np.sqrt(x * x + y * y) - circles[:, 2]


def spots_beside(
    circles: Floats,
    own: Ints,
    solid: Ints,
    sizes: Floats,
    away: Floats,
    shunned: Floats,
    urgent: int,
) -> list[Floats]:
    """For each `own` circle, return the top left corners where its label may stand, best first.

    Only the first `urgent` labels may cover a `solid` circle. The best places keep clear of those
    and of the `shunned`, and lie `away`.
    """
    angles = (
        (np.round(np.arctan2(away[:, 1], away[:, 0]) * 4 / np.pi)[:, None] + _TURNS) * np.pi / 4
    )
    headings = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    sizes = sizes[:, None, :]
    middles = (
        circles[own, None, :2]
        + headings * (circles[own, None, 2:] + 1)
        + np.round(headings) * sizes / 2
    )
    clearance = gaps(middles, sizes, circles[solid]).min(
        axis=2, initial=np.inf, where=(own[:, None] != solid)[:, None]
    )
    crowding = np.maximum(_UNMISTAKABLE - clearance, 0) + 4 * (
        gaps(middles, sizes, shunned) < 0
    ).any(axis=2)
    orders = np.argsort(crowding, axis=1, kind="stable")
    corners = middles - sizes / 2
    return [
        corners[at, order[(clearance[at, order] > 0) | (at < urgent)]]
        for at, order in enumerate(orders)
    ]
