"""The Health dock: what is wrong with the table, and a button that mends each fault."""

from functools import partial

from engine.table.roles import LEFT_OUT
from gui.controller import Controller
from gui.views.notes import Note, Notes
from gui.views.panel import Panel
from gui.views.widgets import column


class HealthPanel(Panel):
    """The faults come first, then what was noticed in reading."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller.health.changed)
        self._controller = controller
        self.notes = Notes()
        self.setLayout(column(self.notes))

    def refresh(self) -> None:
        controller, health = self._controller, self._controller.health
        self.notes.setEnabled(health.ready is not None)
        if health.ready is None:
            if health.value is None:
                self.notes.say(
                    health.error
                    or ("The check was cancelled." if health.cancelled else "Checking…")
                )
            return
        table = controller.state.table
        notes = [
            Note(
                f.text,
                f.action,
                f.remedy.label,
                partial(controller.edit, f.remedy),
                f.flag in LEFT_OUT,
            )
            for f in health.ready
        ]
        notes += [Note(notice.text, muted=True) for notice in table.notices]
        leaks = "" if table.target else " Choose a target to check for leaks too."
        self.notes.show_notes(
            notes,
            f"No constants, identifiers, copies, missing codes or mostly blank columns.{leaks}",
        )
