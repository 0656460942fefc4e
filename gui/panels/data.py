"""The Data tab: the cells as Tertile read them, and the ways to change the table."""

from PySide6.QtWidgets import QMenu

from gui.controller import Controller
from gui.dialogs.filtering import FilterDialog
from gui.dialogs.importing import ImportDialog
from gui.dialogs.joining import ask_join
from gui.dialogs.labels import ask_missing_codes
from gui.dialogs.menus import add_column_entries
from gui.views.cells import CellsView
from gui.views.menus import entry, on_right_click
from gui.views.panel import Panel
from gui.views.widgets import Line, button, column, row


class DataPanel(Panel):
    """Clicking a cell focuses its column."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller.state_changed, controller.focus_changed)
        self._controller = controller
        self.view = CellsView("Data")
        self.view.selectionModel().currentColumnChanged.connect(self._focus_current)
        for part in (self.view, self.view.horizontalHeader()):
            on_right_click(part, self._fill_menu)
        self.options = button(
            "Import options…",
            "Change how the file is read, or transpose it.",
            lambda: ImportDialog(controller, self).open(),
        )
        self.filter = button(
            "Filter rows…",
            "Keep only the rows that meet a condition.",
            lambda: FilterDialog(controller, self).open(),
        )
        self.join = button(
            "Join labels…",
            "Add columns from a second file, by a key.",
            lambda: ask_join(controller, self),
        )
        self.missing = button(
            "Missing codes…",
            "Treat values such as -99 as blanks, in every column.",
            self._ask_missing_codes,
        )
        hint = Line("Right-click columns to change their kind or role.", "muted")
        self.setLayout(
            column(
                row(self.options, self.filter, self.join, self.missing, hint), self.view, margin=5
            )
        )

    def refresh(self) -> None:
        table, focus = self._controller.state.table, self._controller.focus
        self.view.show_table(table)
        if (
            len(focus) == 1
            and (at := table.columns.index(table.by_name[focus[0]]))
            != self.view.currentIndex().column()
        ):
            self.view.setCurrentIndex(self.view.model().index(max(0, self.view.rowAt(0)), at))

    def _ask_missing_codes(self) -> None:
        ask_missing_codes(self, tuple(self._controller.state.table.by_name), self._controller.edit)

    def _focus_current(self) -> None:
        if (
            self.view.table
            and self.view.hasFocus()
            and (at := self.view.currentIndex().column()) >= 0
        ):
            self._controller.set_focus(self.view.table.columns[at].name)

    def _fill_menu(self, menu: QMenu) -> None:
        add_column_entries(menu, self._controller, self.view.names_for_menu())
        entry(menu, "Copy", self.view.copy)
