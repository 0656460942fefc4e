"""What every dialog has."""

from PySide6.QtWidgets import QDialog, QWidget

from gui.jobs import Computation
from gui.views.widgets import STRETCH, button, row


class Dialog(QDialog):
    """`buttons` holds Cancel and `ok`, which calls `confirm`. Closing stops the dialog's jobs."""

    def __init__(self, parent: QWidget | None, title: str, action: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.ok = button(action, f"{title}.", self.confirm, "primary")
        self.ok.setDefault(True)
        self.buttons = row(STRETCH, button("Cancel", "Change nothing.", self.reject), self.ok)
        self.finished.connect(self._clean_up)

    def confirm(self) -> None:
        """Do what the dialog is for, and accept it."""
        raise NotImplementedError

    def _clean_up(self) -> None:
        for computation in self.findChildren(Computation):
            computation.cancel()
        self.deleteLater()
