"""Menu entries as data."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu


@dataclass(frozen=True)
class Command:
    """`name` is how code finds the action."""

    name: str
    text: str
    run: Callable[[], object]
    shortcut: str | QKeySequence.StandardKey | None = None


def fill(
    menu: QMenu, commands: Iterable[Command | None], before: QAction | None = None
) -> dict[str, QAction]:
    """Add commands to a menu, with `None` for a separator, and return the actions by name."""
    actions = {}
    for command in commands:
        action = QAction(menu)
        action.setSeparator(command is None)
        if command is not None:
            action.setText(command.text)
            action.triggered.connect(lambda _=False, run=command.run: run())
            if command.shortcut is not None:
                action.setShortcut(command.shortcut)
            actions[command.name] = action
        menu.insertAction(before, action) if before else menu.addAction(action)
    return actions
