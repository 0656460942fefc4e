"""Keep track of the free room on the screen, so that no label covers another or a node."""

import math

import numpy as np
from PySide6.QtCore import QRectF

_CELL = 2


class Space:
    """A grid of taken cells. Whatever lies outside the screen counts as taken."""

    def __init__(self, width: float, height: float) -> None:
        self._bounds = QRectF(0, 0, width, height)
        self._taken = np.zeros((math.ceil(height / _CELL), math.ceil(width / _CELL)), bool)

    def take(self, box: QRectF) -> None:
        """Mark a box as used."""
        self._cells(box)[...] = True

    def claim(self, *boxes: QRectF) -> QRectF | None:
        """Take and return the first box that is free."""
        for box in boxes:
            if self._bounds.contains(box) and not self._cells(box).any():
                self.take(box)
                return box
        return None

    def claim_beside(
        self,
        x: float,
        y: float,
        reach: float,
        width: float,
        height: float,
        away: tuple[float, float],
    ) -> QRectF | None:
        """Find room for a box just outside a circle, as nearly as possible in the direction `away`."""
        heading = round(math.atan2(away[1], away[0]) * 4 / math.pi)
        for turn in (0, 1, -1, 2, -2, 3, -3, 4):
            angle = (heading + turn) * math.pi / 4
            across, down = math.cos(angle), math.sin(angle)
            left = x + across * reach + (round(across) - 1) * width / 2
            top = y + down * reach + (round(down) - 1) * height / 2
            if box := self.claim(QRectF(left, top, width, height)):
                return box
        return None

    def _cells(self, box: QRectF) -> np.ndarray:
        down = slice(max(0, int(box.top() // _CELL)), max(0, math.ceil(box.bottom() / _CELL)))
        return self._taken[
            down, max(0, int(box.left() // _CELL)) : max(0, math.ceil(box.right() / _CELL))
        ]
