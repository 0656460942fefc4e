"""How far predictions are from the truth."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats


class Metric(NamedTuple):
    """How to present one figure."""

    label: str
    about: str
    higher_is_better: bool


METRICS = {
    "rmse": Metric(
        "RMSE", "Root mean squared error, in the target's units. Lower is better.", False
    ),
    "mae": Metric("MAE", "Mean absolute error, in the target's units. Lower is better.", False),
    "smape": Metric(
        "SMAPE %", "Symmetric mean absolute percentage error, 0 to 200. Lower is better.", False
    ),
    "r2": Metric("R²", "1 is perfect; below 0 is worse than the test rows' own mean.", True),
    "accuracy": Metric("Accuracy", "The share of rows given the right class.", True),
    "balanced_accuracy": Metric(
        "Balanced", "Accuracy with every true class counting equally.", True
    ),
    "precision": Metric(
        "Precision", "How often a predicted class is right, averaged over classes.", True
    ),
    "recall": Metric("Recall", "How much of a class is found, averaged over classes.", True),
    "f1": Metric("F1", "The harmonic mean of precision and recall, averaged over classes.", True),
}
FOR_NUMBERS = ("rmse", "mae", "smape", "r2")
FOR_CLASSES = ("accuracy", "balanced_accuracy", "precision", "recall", "f1")


def regression_metrics(actual: Floats, predicted: Floats) -> dict[str, float]:
    """R² is NaN where the truth is constant."""
    errors = np.abs(predicted - actual)
    sizes = (np.abs(actual) + np.abs(predicted)) / 2
    squared = float(np.mean(errors**2))
    return {
        "rmse": squared**0.5,
        "mae": float(errors.mean()),
        "smape": 100 * float(np.mean(errors / np.where(sizes > 0, sizes, 1))),
        "r2": 1 - squared / float(actual.var()) if np.ptp(actual) else np.nan,
    }


def confusion(actual: Floats, predicted: Floats, classes: int) -> np.ndarray:
    """Count rows by true class (down) and predicted class (across)."""
    return np.bincount(
        (actual * classes + predicted).astype(np.int64), minlength=classes**2
    ).reshape(classes, classes)


def classification_metrics(actual: Floats, predicted: Floats) -> dict[str, float]:
    """Averages run over the classes that occur or are predicted, as scikit-learn's "macro" does."""
    counts = confusion(actual, predicted, int(max(actual.max(), predicted.max())) + 1)
    right, true, called = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    seen = true + called > 0
    recall = right / np.maximum(true, 1)
    return {
        "accuracy": float(right.sum() / len(actual)),
        "balanced_accuracy": float(recall[true > 0].mean()),
        "precision": float((right / np.maximum(called, 1))[seen].mean()),
        "recall": float(recall[seen].mean()),
        "f1": float((2 * right[seen] / (true + called)[seen]).mean()),
    }
