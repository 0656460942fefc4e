"""Colours as arrays, and the one diverging scale."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtGui import QColor

from engine.arrays import Floats
from gui.theme import Theme


@cache
def rgba(name: str, alpha: float = 1.0) -> tuple[float, float, float, float]:
    """Return a named colour's components, each 0 to 1."""
    colour = QColor(name)
    return colour.redF(), colour.greenF(), colour.blueF(), alpha


def diverging(values: ArrayLike, theme: Theme) -> Floats:
    """Return the colour of each value on the fixed scale from -1 to 1, in a last axis of four."""
    stops = np.array([rgba(name) for name in theme.scale])
    known = np.nan_to_num(np.asarray(values, float))
    return np.stack(
        [np.interp(known, np.linspace(-1, 1, len(stops)), channel) for channel in stops.T], axis=-1
    )


def ink_on(colour: QColor) -> QColor:
    """Return black or white, whichever reads better on the colour."""
    brightness = 0.299 * colour.redF() + 0.587 * colour.greenF() + 0.114 * colour.blueF()
    return QColor("#10141a" if brightness > 0.55 else "#ffffff")
