"""What a comparison returns, whole or while it is still running."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.evaluation.metrics import FOR_CLASSES, FOR_NUMBERS
from engine.notices import Notice
from engine.subset import Subset

ALL = "all"
BASELINE = "baseline"


@dataclass(frozen=True, eq=False)
class Fit:
    """One set of columns on one fold. Classes are positions in `Comparison.classes`."""

    columns: int
    actual: Floats
    predicted: Floats
    metrics: dict[str, float]
    seconds: float


@dataclass(frozen=True, eq=False)
class Result:
    """One candidate's finished folds, or why it failed."""

    subset: Subset
    how: str
    fits: tuple[Fit, ...] = ()
    error: str | None = None

    def by_fold(self, metric: str) -> list[float]:
        """Return the metric on each fold where it is defined."""
        return [fit.metrics[metric] for fit in self.fits if np.isfinite(fit.metrics[metric])]

    def mean(self, metric: str) -> float:
        """Return the mean over folds."""
        return float(np.mean(values)) if (values := self.by_fold(metric)) else np.nan

    def spread(self, metric: str) -> float:
        """Return the standard deviation over folds."""
        return float(np.std(values, ddof=1)) if len(values := self.by_fold(metric)) > 1 else np.nan

    def pooled(self) -> tuple[Floats, Floats]:
        """Return the actual and predicted values of all test rows so far."""
        pairs = [np.empty((2, 0)), *(np.array([fit.actual, fit.predicted]) for fit in self.fits)]
        actual, predicted = np.concatenate(pairs, axis=1)
        return actual, predicted

    @property
    def seconds(self) -> float:
        """The time to fit and predict, summed over folds."""
        return sum(fit.seconds for fit in self.fits)


@dataclass(frozen=True, eq=False)
class Comparison:
    """All columns come first and the baseline last. `classes` is empty for regression."""

    target: str
    classes: tuple[str, ...]
    scheme: str
    reason: str
    rows: int
    folds: int
    results: tuple[Result, ...]
    notices: tuple[Notice, ...]

    @property
    def metrics(self) -> tuple[str, ...]:
        """The metrics that suit the target, the main one first."""
        return FOR_CLASSES if self.classes else FOR_NUMBERS
