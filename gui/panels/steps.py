"""The Steps dock: what was done to the table since it was read."""

from functools import partial

from engine.table.edits import SetRole
from engine.table.table import Edit, Table
from gui.controller import Controller
from gui.views.notes import Note, Notes
from gui.views.panel import Panel
from gui.views.widgets import column


class StepsPanel(Panel):
    """Any step can be removed; the others are then made again. Roles show in the Columns dock."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller.state_changed)
        self._controller = controller
        self._table: Table | None = None
        self.notes = Notes()
        self.setLayout(column(self.notes))

    def refresh(self) -> None:
        if self._table is not self._controller.state.table:
            self._table = self._controller.state.table
            steps = [edit for edit in self._table.edits if not isinstance(edit, SetRole)]
            notes = [
                Note(
                    edit.label,
                    "Remove",
                    "Take this step back, and keep the others.",
                    partial(self._remove, edit),
                )
                for edit in steps
            ]
            self.notes.show_notes(
                notes, "Filters, joins and other changes to the table are listed here."
            )

    def _remove(self, step: Edit) -> None:
        self._controller.rework(
            "Remove a step",
            lambda table, _: table.replayed(e for e in table.edits if e is not step),
        )
