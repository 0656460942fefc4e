"""Pictures of views, sharp enough for a slide or a page."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QImage, QPainter

from gui import theme

_SHARPNESS = 3


def painted(size: QSize, paint: Callable[[QPainter], object]) -> QImage:
    """Let `paint` draw at its size on screen, into an image with finer pixels."""
    image = QImage(size * _SHARPNESS, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_SHARPNESS)
    image.fill(QColor(theme.current().base))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint(painter)
    return image
