"""Collect Python's cyclic garbage on the window's thread, at good moments.

Left alone, a job's thread may destroy Qt objects, and a full collection while scikit-learn loads
or numba compiles stalls the window for a quarter of a second.
"""

import gc

from PySide6.QtCore import QObject, QTimer

from gui.jobs import any_alive

_TICK_MS = 100
_YOUNG_OBJECTS = 2000
_TICKS_PER_FULL = 50


class Collector(QObject):
    """Young objects are collected often, and old ones only when no job is running."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._settled, self._ticks = False, 0
        gc.disable()
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._collect)
        self._timer.start()

    def settle(self) -> None:
        """Say that the libraries have loaded. Their objects are never walked again."""
        gc.freeze()
        self._settled = True

    def _collect(self) -> None:
        self._ticks += 1
        young, _, aged = gc.get_count()
        if young > _YOUNG_OBJECTS:
            gc.collect(1)
        elif self._settled and aged and self._ticks > _TICKS_PER_FULL and not any_alive():
            self._ticks = 0
            gc.collect()
