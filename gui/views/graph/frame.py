"""One picture as flat shapes in drawing order, and where a pointer would hit what."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont

from engine.arrays import Floats, Ints

_SLACK = 4


class Fill(NamedTuple):
    """A convex polygon."""

    points: Floats
    colour: tuple[float, ...]


class Strokes(NamedTuple):
    """Round-ended lines, a row each: x0, y0, x1, y1, radius, RGBA. One of no length is a disc."""

    rows: Floats

    @classmethod
    def of(
        cls, start: ArrayLike, end: ArrayLike, radius: ArrayLike, colour: ArrayLike
    ) -> "Strokes":
        """Build rows from parts that broadcast to the number of starts."""
        starts = np.reshape(start, (-1, 2))
        rows = np.empty((len(starts), 9), np.float32)
        rows[:, :2], rows[:, 2:4], rows[:, 4], rows[:, 5:] = starts, end, radius, colour
        return cls(rows)


class Text(NamedTuple):
    """Plain text, at the left of its box."""

    box: QRectF
    text: str
    font: QFont
    colour: str


class Hit(NamedTuple):
    """What lies under the pointer: a plane's tick box, or a node, or an edge's two nodes."""

    plane: int | None = None
    nodes: tuple[int, ...] = ()


@dataclass
class Frame:
    """Texts are drawn after all shapes."""

    background: str
    shapes: list[Fill | Strokes] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)
    centres: Floats = field(default_factory=lambda: np.empty((0, 2)))
    radii: Floats = field(default_factory=lambda: np.empty(0))
    lines: Ints = field(default_factory=lambda: np.empty((0, 2), np.int64))
    labels: dict[int, QRectF] = field(default_factory=dict)
    plane_boxes: dict[int, QRectF] = field(default_factory=dict)

    def hit(self, point: QPointF) -> Hit:
        """Pick by distance on the screen."""
        for plane, box in self.plane_boxes.items():
            if box.contains(point):
                return Hit(plane=plane)
        here = np.array([point.x(), point.y()])
        gaps = np.linalg.norm(self.centres - here, axis=1) - self.radii
        if len(gaps) and gaps.min() <= _SLACK:
            return Hit(nodes=(int(gaps.argmin()),))
        for node, box in self.labels.items():
            if box.contains(point):
                return Hit(nodes=(node,))
        start = self.centres[self.lines[:, 0]]
        along = self.centres[self.lines[:, 1]] - start
        share = (np.vecdot(here - start, along) / np.maximum(np.vecdot(along, along), 1e-9)).clip(
            0, 1
        )
        gaps = np.linalg.norm(start + share[:, None] * along - here, axis=1)
        if len(gaps) and gaps.min() <= _SLACK:
            return Hit(nodes=tuple(self.lines[gaps.argmin()].tolist()))
        return Hit()
