"""What to evaluate with."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from engine.table.column import Column, Kind

_MAX_CLASSES_AS_NUMBERS = 20


class Protocol(StrEnum):
    """`PAPER` reproduces the published figures, flattery included."""

    HONEST = "honest"
    PAPER = "paper"


class Task(StrEnum):
    """How to treat the target."""

    AUTO = "auto"
    REGRESSION = "regression"
    CLASSIFICATION = "classification"


@dataclass(frozen=True)
class Plan:
    """The settings of one comparison."""

    model: str = "svm"
    protocol: Protocol = Protocol.HONEST
    task: Task = Task.AUTO
    seed: int = 0

    def predicts_classes(self, target: Column | None) -> bool:
        """Labels are classes, and so are a few whole numbers that repeat."""
        if target is None:
            return False
        if self.task is not Task.AUTO:
            return self.task is Task.CLASSIFICATION
        if target.kind is not Kind.NUMBER:
            return True
        present = target.values[~np.isnan(target.values)]
        most = min(_MAX_CLASSES_AS_NUMBERS, len(present) / 2)
        return bool((present % 1 == 0).all() and len(np.unique(present)) <= most)
