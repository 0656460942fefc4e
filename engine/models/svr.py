"""Support vector regression that reports progress and can be cancelled."""

import sys
import warnings
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from engine.arrays import Floats
from engine.models import rbf, smo
from engine.progress import Progress, silent


class KernelSVR(RegressorMixin, BaseEstimator):
    """Epsilon-SVR with an RBF kernel. Parameters and fitted attributes are `sklearn.svm.SVR`'s.

    >>> x = np.linspace(0, 3, 50)[:, None]
    >>> model = KernelSVR(epsilon=0.01).fit(x, np.sin(x[:, 0]))
    >>> round(float(model.predict([[1.0]])[0]), 1)
    0.8
    """

    def __init__(
        self,
        *,
        gamma: float | Literal["scale", "auto"] = "scale",
        tol: float = 1e-3,
        C: float = 1.0,
        epsilon: float = 0.1,
        max_iter: int = -1,
    ) -> None:
        self.gamma = gamma
        self.tol = tol
        self.C = C
        self.epsilon = epsilon
        self.max_iter = max_iter

    def fit(self, X: ArrayLike, y: ArrayLike, *, progress: Progress = silent) -> Self:
        """Fit the model; `progress` is called every few milliseconds and may raise to cancel."""
        if not (0 < self.C < np.inf and self.tol > 0 and self.epsilon >= 0):
            raise ValueError("C and tol must be above 0, C finite, and epsilon at least 0.")
        rows, target = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        self.gamma_ = self._resolved_gamma(rows)
        self.centre_ = np.median(rows[:: len(rows) // 256 + 1], axis=0)
        solution = smo.solve(
            rbf.points(rows, self.centre_, self.gamma_),
            target.astype(np.float64),
            float(self.C),
            float(self.epsilon),
            float(self.tol),
            sys.maxsize if self.max_iter < 0 else self.max_iter,
            progress,
        )
        if not solution.converged:
            message = f"The solver stopped early (max_iter={self.max_iter})."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        self.support_ = np.flatnonzero(solution.coefficients)
        self.support_vectors_ = rows[self.support_]
        self.dual_coef_ = solution.coefficients[None, self.support_]
        self.intercept_ = np.array([solution.intercept])
        self.n_iter_ = solution.steps
        progress(1)
        return self

    def predict(self, X: ArrayLike, *, progress: Progress = silent) -> Floats:
        """Predict the target for each row."""
        check_is_fitted(self)
        rows = validate_data(self, X, dtype=np.float64, reset=False)
        support = rbf.points(self.support_vectors_, self.centre_, self.gamma_)
        with smo.kernel_sums(rbf.points(rows, self.centre_, self.gamma_)) as (totals, add):
            add(support, self.dual_coef_[0], progress)
        return totals + float(self.intercept_[0])

    def _resolved_gamma(self, rows: Floats) -> float:
        if self.gamma == "scale":
            variance = float(rows.var())
            return 1 / (rows.shape[1] * variance) if variance else 1.0
        if self.gamma == "auto":
            return 1 / int(rows.shape[1])
        if isinstance(self.gamma, str) or not 0 <= self.gamma < np.inf:
            raise ValueError(f"gamma must be 'scale', 'auto' or at least 0, not {self.gamma!r}.")
        return float(self.gamma)
