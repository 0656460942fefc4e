"""Build a row filter, and see how many rows it keeps."""

from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from engine.table.filters import TESTS, KeepRows
from gui.controller import Controller
from gui.dialogs.base import Dialog
from gui.jobs import Computation
from gui.views.widgets import Choice, column, described, label, row


class FilterDialog(Dialog):
    """Filters add up: each keeps some of the rows that the last one left."""

    def __init__(self, controller: Controller, parent: QWidget) -> None:
        super().__init__(parent, "Filter rows", "Filter")
        self._controller, self._table = controller, controller.state.table
        self._kept: Computation[int] = Computation("Counting", self)
        self._kept.changed.connect(self._show_count)
        self.column = Choice("Column", "The column to test.", self._take_column, long=True)
        self.column.offer((name, name) for name in self._table.by_name)
        self.column.select(next(iter(controller.focus), None))
        self.test = Choice("Test", "How to test it.", self._count, [(test, test) for test in TESTS])
        self.value = described(
            QLineEdit(), "Value", "A number, a label, or a date such as 2024-01-31."
        )
        self.value.textChanged.connect(self._count)
        self.outcome = label(wrap=True)
        condition = row(label("Keep rows where"), self.column, self.test, self.value)
        self.setLayout(column(condition, self.outcome, self.buttons, margin=12, spacing=10))
        self.resize(600, 140)
        self.value.setFocus()
        self._take_column()

    def confirm(self) -> None:
        self._controller.edit(self._filter())
        self.accept()

    def _filter(self) -> KeepRows:
        value = self.value.text().strip() if self.value.isEnabled() else ""
        return KeepRows(str(self.column.value), str(self.test.value), value)

    def _take_column(self, _: object = None) -> None:
        self.value.setCompleter(
            QCompleter(list(self._table.by_name[str(self.column.value)].levels[:1000]), self)
        )
        self._count()

    def _count(self, _: object = None) -> None:
        self.value.setEnabled(not str(self.test.value).startswith("is"))
        wanted, table = self._filter(), self._table
        if wanted.value or not self.value.isEnabled():
            self._kept.request(wanted, lambda _: int(wanted.passes(table).sum()))
        else:
            self._kept.outdate(forget=True)

    def _show_count(self) -> None:
        kept = self._kept.ready
        self.ok.setEnabled(bool(kept))
        if not self._kept.running:
            counted = (
                "Type a value."
                if kept is None
                else f"{kept:,} of {self._table.rows:,} rows would be kept."
            )
            self.outcome.setText(self._kept.error or counted)
