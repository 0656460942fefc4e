"""Dim a view whose result is out of date."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gui import theme

# A result that is replaced sooner than this would only flicker.
_DELAY_MS = 150


class Veil(QWidget):
    """Lies over its parent and lets the mouse through."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._draw)
        parent.installEventFilter(self)

    def set_outdated(self, outdated: bool) -> None:
        """Draw or lift the veil."""
        if not outdated:
            self._timer.stop()
            self.hide()
        elif not self._timer.isActive():
            self._timer.start()

    def _draw(self) -> None:
        self.raise_()
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.resize(watched.size())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = QColor(theme.current().base)
        colour.setAlphaF(0.65)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour)
