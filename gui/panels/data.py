"""The Data tab: the cells as Tertile read them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import overload

from PySide6.QtWidgets import QMenu, QTableView

from engine.table.column import Column, Kind, Role
from engine.table.table import Table
from gui.controller import Controller
from gui.dialogs.menus import add_column_entries, entry, on_right_click
from gui.views.panel import Panel
from gui.views.table import Field, Rows, TableView
from gui.views.widgets import Line, column

_COLUMNS_FITTED = 100


class DataPanel(Panel):
    """Clicking a cell focuses its column."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller.state_changed, controller.focus_changed)
        self._controller = controller
        self._table: Table | None = None
        self.view = TableView("Data", stretch=None)
        self.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.view.setShowGrid(True)
        self.view.verticalHeader().show()
        self.view.selectionModel().currentColumnChanged.connect(self._focus_current)
        on_right_click(self.view, self._fill_menu)
        on_right_click(self.view.horizontalHeader(), self._fill_header_menu)
        hint = Line(
            "Click a title to sort. Right-click a column to change its kind or role.", "muted"
        )
        self.setLayout(column(hint, self.view, margin=6))

    def refresh(self) -> None:
        table, focus = self._controller.state.table, self._controller.focus
        if table is not self._table:
            fresh = self._table is None or self._table.source is not table.source
            self._table = table
            if fresh:
                self.view.clear_sorting()
            self.view.show_rows(Rows(table.rows, _Fields(table)))
            self._fit(table)
        if (
            len(focus) == 1
            and (at := table.columns.index(table.by_name[focus[0]]))
            != self.view.currentIndex().column()
        ):
            self.view.setCurrentIndex(self.view.model().index(max(0, self.view.rowAt(0)), at))

    def _fit(self, table: Table) -> None:
        metrics = self.fontMetrics()
        self.view.verticalHeader().setFixedWidth(metrics.horizontalAdvance(f"{table.rows:,}") + 14)
        for at, field in enumerate(self.view.rows.fields[:_COLUMNS_FITTED]):
            texts = [
                *field.title.split("\n"),
                *map(field.brief or field.text, range(min(table.rows, 20))),
            ]
            self.view.setColumnWidth(at, min(260, max(map(metrics.horizontalAdvance, texts)) + 22))

    def _focus_current(self) -> None:
        if self._table and self.view.hasFocus() and (at := self.view.currentIndex().column()) >= 0:
            self._controller.set_focus(self._table.columns[at].name)

    def _fill_menu(self, menu: QMenu) -> None:
        columns = self._controller.state.table.columns
        add_column_entries(
            menu, self._controller, [columns[at].name for at in self.view.selected_fields()]
        )
        entry(menu, "Copy", self.view.copy)

    def _fill_header_menu(self, menu: QMenu) -> None:
        header = self.view.horizontalHeader()
        if (at := header.logicalIndexAt(header.mapFromGlobal(self.cursor().pos()))) >= 0:
            add_column_entries(
                menu, self._controller, [self._controller.state.table.columns[at].name]
            )


class _Fields(Sequence[Field]):
    """Makes a field only for a column that comes on screen: there may be 50,000."""

    def __init__(self, table: Table) -> None:
        self._columns = table.columns
        self._field = lru_cache(256)(_field)

    def __len__(self) -> int:
        return len(self._columns)

    @overload
    def __getitem__(self, at: int) -> Field: ...
    @overload
    def __getitem__(self, at: slice) -> list[Field]: ...
    def __getitem__(self, at: int | slice) -> Field | list[Field]:
        return (
            list(map(self._field, self._columns[at]))
            if isinstance(at, slice)
            else self._field(self._columns[at])
        )


def _field(column: Column) -> Field:
    role = (
        ""
        if column.role is Role.FEATURE or column.role.value == column.kind.value
        else f", {column.role}"
    )
    return Field(
        f"{column.name}\n{column.kind}{role}",
        f"{column.name}\nKind: {column.kind}. Role: {column.role}.",
        lambda row: column.text(column.values[row]),
        lambda: column.values,
        number=column.kind is Kind.NUMBER,
        brief=lambda row: column.text(column.values[row], digits=7),
    )
