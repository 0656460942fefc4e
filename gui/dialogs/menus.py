"""Menus that several panels show."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from engine.subset import Subset
from engine.table.column import Kind, Role
from engine.table.edits import SetKind, SetRole, can_play
from gui.controller import Controller
from gui.dialogs.subsets import ExportDialog, save_subset
from gui.views.widgets import no_mnemonic


def entry(
    menu: QMenu,
    text: str,
    action: Callable[[], object],
    *,
    enabled: bool = True,
    ticked: bool | None = None,
) -> QAction:
    """Add an entry whose text may hold a column's name."""
    added = menu.addAction(no_mnemonic(text))
    added.setEnabled(enabled)
    added.setCheckable(ticked is not None)
    added.setChecked(bool(ticked))
    added.triggered.connect(lambda: action())
    return added


def pop_up(parent: QWidget, where: QPoint, fill: Callable[[QMenu], object]) -> None:
    """Show a context menu at a point on the screen."""
    menu = QMenu(parent)
    fill(menu)
    menu.aboutToHide.connect(menu.deleteLater)
    menu.popup(where)


def on_right_click(widget: QWidget, fill: Callable[[QMenu], object]) -> None:
    """Give a widget a context menu."""
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    widget.customContextMenuRequested.connect(
        lambda point: pop_up(widget, widget.mapToGlobal(point), fill)
    )


def add_column_entries(menu: QMenu, controller: Controller, names: list[str]) -> None:
    """Offer what can be done to some columns."""
    columns, chosen = [controller.state.table.by_name[name] for name in names], tuple(names)
    features = [column.name for column in columns if column.role is Role.FEATURE]
    out = len(controller.state.unticked.intersection(features))
    entry(
        menu, "Add to the working subset", lambda: controller.tick(features, True), enabled=out > 0
    )
    entry(
        menu,
        "Remove from the working subset",
        lambda: controller.tick(features, False),
        enabled=out < len(features),
    )
    roles, kinds = menu.addMenu("Role"), menu.addMenu("Kind")
    for role in Role:
        possible = all(can_play(c, role) for c in columns) and (
            len(columns) == 1 or role in (Role.FEATURE, Role.IGNORED)
        )
        edit = partial(controller.edit, "Change role", SetRole(chosen, role))
        entry(
            roles,
            role.capitalize(),
            edit,
            enabled=possible,
            ticked=all(c.role is role for c in columns),
        )
    for kind in Kind:
        edit = partial(controller.edit, "Change kind", SetKind(chosen, kind))
        entry(kinds, kind.capitalize(), edit, ticked=all(c.kind is kind for c in columns))
    for submenu in (roles, kinds):
        submenu.setEnabled(bool(columns))


def add_subset_entries(
    menu: QMenu, controller: Controller, parent: QWidget, subset: Subset
) -> None:
    """Offer what can be done with a subset."""
    entry(menu, "Use as the working subset", lambda: controller.use(subset))
    if all(saved.name != subset.name for saved in controller.state.saved):
        entry(menu, "Save…", lambda: save_subset(controller, parent, subset))
    entry(menu, "Export…", lambda: ExportDialog(controller, parent, subset).open())
