"""Put levels in order; declare codes missing."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QInputDialog, QListWidget, QWidget

from engine.notices import counted, listed
from engine.table.column import Column
from engine.table.edits import OrderLevels, SetMissing
from engine.table.table import Edit
from gui.dialogs.base import Dialog
from gui.views.widgets import STRETCH, button, column, described, label, row


def ask_missing_codes(
    parent: QWidget | None, names: tuple[str, ...], make: Callable[[Edit], object]
) -> None:
    """Ask which values stand for missing in some columns."""
    question = (
        f"Values that mean missing in {counted(len(names), 'column')}, with commas between, "
        "such as -99, 999:"
    )
    text, accepted = QInputDialog.getText(parent, "Missing codes", question)
    if accepted and (codes := tuple(filter(None, map(str.strip, text.split(","))))):
        make(SetMissing(names, codes))


class LevelsDialog(Dialog):
    """Several columns, such as the answers to one scale, share one order."""

    def __init__(
        self, parent: QWidget | None, columns: Sequence[Column], make: Callable[[Edit], object]
    ) -> None:
        super().__init__(parent, "Order the levels", "Set order")
        self._names, self._make = tuple(c.name for c in columns), make
        self.levels = described(QListWidget(), "Levels", "Drag the levels into order.")
        self.levels.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.levels.addItems(list(dict.fromkeys(level for c in columns for level in c.levels)))
        self.levels.setCurrentRow(0)
        self.up = button("Up", "Move the level up.", lambda: self._move(-1))
        self.down = button("Down", "Move the level down.", lambda: self._move(1))
        about = label(
            f"Put the lowest level of {listed(self._names, 3)} at the top. "
            "Ordered columns are compared by rank.",
            wrap=True,
        )
        self.setLayout(
            column(
                about,
                row(self.levels, column(self.up, self.down, STRETCH)),
                self.buttons,
                margin=10,
                spacing=8,
            )
        )

    def confirm(self) -> None:
        order = tuple(self.levels.item(at).text() for at in range(self.levels.count()))
        self._make(OrderLevels(self._names, order))
        self.accept()

    def _move(self, by: int) -> None:
        at = self.levels.currentRow()
        if 0 <= at + by < self.levels.count():
            self.levels.insertItem(at + by, self.levels.takeItem(at))
            self.levels.setCurrentRow(at + by)
