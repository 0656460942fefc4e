"""A list of sentences, each with perhaps one button."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtWidgets import QPushButton, QScrollArea

from gui.views.widgets import STRETCH, OrMessage, button, column, holding, label, row

_MAX_NOTES = 40


class Note(NamedTuple):
    """`about` is the button's tooltip."""

    text: str
    action: str = ""
    about: str = ""
    run: Callable[[], object] | None = None
    muted: bool = False


class Notes(OrMessage):
    """`buttons` finds each note's button by the note's text."""

    def __init__(self) -> None:
        self._scroll = QScrollArea(widgetResizable=True)
        super().__init__(self._scroll)
        self.buttons: dict[str, QPushButton] = {}

    def show_notes(self, notes: Sequence[Note], if_none: str) -> None:
        """Replace the list."""
        self.say(None if notes else if_none)
        self.buttons, rows = {}, []
        for note in notes[:_MAX_NOTES]:
            line = row(label(note.text, "muted" * note.muted, wrap=True))
            line.setStretch(0, 1)
            if note.run:
                self.buttons[note.text] = button(note.action, note.about, note.run)
                line.addWidget(self.buttons[note.text])
            rows.append(line)
        more = [label(f"and {len(notes) - _MAX_NOTES:,} more", "muted")] * (len(notes) > _MAX_NOTES)
        self._scroll.setWidget(holding(column(*rows, *more, STRETCH, margin=6, spacing=5)))
