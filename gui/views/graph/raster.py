"""Draw a frame with QPainter: on screen without OpenGL, and for saved images."""

from PySide6.QtCore import QLineF, QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from gui.views.graph.frame import Fill, Frame


def paint_shapes(painter: QPainter, frame: Frame, area: QRect) -> None:
    """Draw the background and the shapes."""
    painter.fillRect(area, QColor(frame.background))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for shape in frame.shapes:
        if isinstance(shape, Fill):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor.fromRgbF(*shape.colour))
            painter.drawConvexPolygon([QPointF(x, y) for x, y in shape.points.tolist()])
            continue
        pen = QPen()
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        for x0, y0, x1, y1, radius, *colour in shape.rows.tolist():
            pen.setColor(QColor.fromRgbF(*colour))
            pen.setWidthF(2 * radius)
            painter.setPen(pen)
            if (x0, y0) == (x1, y1):
                painter.drawPoint(QPointF(x0, y0))
            else:
                painter.drawLine(QLineF(x0, y0, x1, y1))


def paint_texts(painter: QPainter, frame: Frame) -> None:
    """Draw all text in one pass."""
    flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip
    for box, text, font, colour in frame.texts:
        painter.setFont(font)
        painter.setPen(QColor(colour))
        painter.drawText(box, flags, text)
