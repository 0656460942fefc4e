import gc
import logging

import pytest
from PySide6.QtCore import QEvent, QSettings

from gui import jobs, theme
from gui.application import create_application
from tests.gui.analyst import Analyst
from tests.tables import linked_table


@pytest.fixture(scope="session")
def qapp():
    return create_application()


@pytest.fixture
def analyst(qapp, qtbot, tmp_path, caplog, capfd):
    """A real window. A logged fault, a printed paint error or a leaked thread fails the test."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings")
    )
    analyst = Analyst(qtbot, tmp_path)
    yield analyst
    analyst.window.hide()
    analyst.controller.cancel()
    assert jobs.stop_all(60)
    qtbot.waitUntil(lambda: not jobs.any_alive())
    analyst.window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    theme.choose(None)
    gc.collect()
    assert [
        record for record in caplog.get_records("call") if record.levelno >= logging.ERROR
    ] == []
    assert "Traceback" not in capfd.readouterr().err


@pytest.fixture
def linked(analyst):
    """The window on a small table: a, b, c and the target y in T3; p and q in T1; loner pruned."""
    analyst.open_text(linked_table().to_csv(index=False), "y")
    return analyst
