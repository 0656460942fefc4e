"""The base of every tab and dock."""

from PySide6.QtCore import QTimer, SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget


class Panel(QWidget):
    """Calls `refresh` after any of its signals: once per turn of the event loop, if on show."""

    def __init__(self, *signals: SignalInstance) -> None:
        super().__init__()
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._refresh_if_shown)
        self.follow(*signals)

    def follow(self, *signals: SignalInstance) -> None:
        """Refresh after these too."""
        for signal in signals:
            signal.connect(self._schedule)

    def refresh(self) -> None:
        """Bring the widgets in line with the state and the results."""
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()
