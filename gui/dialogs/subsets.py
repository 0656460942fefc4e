"""Name a subset to save it; choose a subset to export it."""

from typing import cast

from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QInputDialog, QPlainTextEdit, QWidget

from engine.export import FORMATS, export_subset
from engine.notices import counted
from engine.subset import Subset
from engine.table.column import Role
from gui.controller import Controller
from gui.dialogs.files import ask_destination
from gui.jobs import Job
from gui.views.widgets import STRETCH, Choice, button, described, no_mnemonic, row


def ask_name(parent: QWidget, title: str, suggestion: str) -> str | None:
    """Return a name that is not blank, or `None`."""
    name, accepted = QInputDialog.getText(parent, title, "Name of the subset:", text=suggestion)
    return name.strip() if accepted and name.strip() else None


def save_subset(controller: Controller, parent: QWidget, subset: Subset) -> None:
    """Add a subset to the saved ones, under a name that the analyst confirms."""
    alpha = dict(subset.settings).get("alpha")
    suggestion = "My subset" if alpha is None else f"{subset.name} at {alpha:.2f}"
    if name := ask_name(parent, "Save subset", controller.state.free_name(suggestion)):
        controller.save(subset, name)


class ExportDialog(QDialog):
    """Shows what will be written, then asks where."""

    def __init__(
        self, controller: Controller, parent: QWidget, chosen: Subset | None = None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export a subset")
        self._controller, self._table = controller, controller.state.table
        subsets = list(dict.fromkeys([*controller.subsets, *filter(None, [chosen])]))
        options = [
            (subset, f"{subset.name} ({counted(len(subset.columns), 'column')})")
            for subset in subsets
        ]
        self.subset = Choice("Subset", "The subset to export.", self._preview, options)
        self.subset.select(chosen)
        self.format = Choice(
            "Format",
            "The values exactly as the source has them, or only the columns' names.",
            self._preview,
            FORMATS.items(),
        )
        self._names = described(
            QPlainTextEdit(readOnly=True), "Columns", "The columns in the subset."
        )
        self.write = button("Export…", "Choose where to write the file.", self._write, "primary")
        self.write.setDefault(True)
        form = QFormLayout(self)
        form.addRow("&Subset", self.subset)
        form.addRow("Columns", self._names)
        form.addRow("&Format", self.format)
        self._extras: dict[QCheckBox, list[str]] = {}
        for role in (Role.TARGET, Role.TIME, Role.GROUP):
            if column := self._table.in_role(role):
                self._offer(
                    form,
                    f"Add the {role} column, {column.name[:40]}",
                    [column.name],
                    ticked=role is Role.TARGET,
                )
        form.addRow(row(STRETCH, button("Cancel", "Export nothing.", self.reject), self.write))
        self.finished.connect(self.deleteLater)
        self.resize(460, 340)
        self._preview()

    def _offer(self, form: QFormLayout, text: str, names: list[str], *, ticked: bool) -> None:
        box = described(QCheckBox(no_mnemonic(text)), text, "Write it after the subset's columns.")
        box.setChecked(ticked)
        self._extras[box] = names
        form.addRow("", box)

    def _preview(self, _: object = None) -> None:
        columns = cast(Subset, self.subset.value).columns
        self._names.setPlainText(
            ", ".join(columns[:2000]) + " …" * (len(columns) > 2000)
            or "None. Tick some columns, or choose another subset."
        )
        self.write.setEnabled(bool(columns))
        for box in self._extras:
            box.setEnabled(self.format.value != ".txt")

    def _write(self) -> None:
        subset, suffix, table = cast(Subset, self.subset.value), str(self.format.value), self._table
        path = ask_destination(
            self._controller, self, "Export", subset.name, {suffix: FORMATS[suffix]} | FORMATS
        )
        if path is None:
            return
        also = [name for box, names in self._extras.items() if box.isChecked() for name in names]

        def work(job: Job) -> str:
            notices = export_subset(
                table, subset.columns, path, also=also, replace_source=True, progress=job.progress
            )
            done = f"Exported {subset.name} ({counted(len(subset.columns), 'column')}) to {path}."
            return " ".join([done, *(notice.text for notice in notices)])

        self._controller.write(work)
        self.accept()
