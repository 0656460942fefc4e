"""Each model, declared once for the window and the command line."""

from dataclasses import dataclass
from inspect import signature
from pkgutil import resolve_name
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.errors import TertileError
from engine.parallel import slices
from engine.progress import Progress, between

_ROWS_PER_PREDICTION = 2048
_GROWTH_STEP = 5


@dataclass(frozen=True)
class Estimator:
    """A scikit-learn class by import path. `grows` names the count that a warm start can raise."""

    path: str
    max_rows: int = 1_000_000
    settings: tuple[tuple[str, object], ...] = ()
    grows: str | None = None

    def build(self, rows: int, seed: int) -> Any:
        """Make an unfitted estimator for this many training rows."""
        estimator = resolve_name(self.path)(**dict(self.settings))
        fitting = {"random_state": seed, "n_neighbors": min(5, rows)}
        return estimator.set_params(
            **{key: fitting[key] for key in estimator.get_params() if key in fitting}
        )

    def predict(
        self, train: Floats, y: Floats, test: Floats, seed: int, progress: Progress
    ) -> Floats:
        """Fit, then predict in batches, calling `progress` as often as the estimator allows."""
        estimator, fitting = self.build(len(y), seed), between(progress, 0, 0.9)
        if self.grows:
            size = estimator.get_params()[self.grows]
            for grown in range(_GROWTH_STEP, size + 1, _GROWTH_STEP):
                estimator.set_params(warm_start=True, **{self.grows: grown}).fit(train, y)
                fitting(grown / size)
        elif "progress" in signature(estimator.fit).parameters:
            estimator.fit(train, y, progress=fitting)
        else:
            estimator.fit(train, y)
        batches = []
        for rows in slices(len(test), _ROWS_PER_PREDICTION):
            batches.append(estimator.predict(test[rows]))
            progress(0.9 + 0.1 * rows.stop / len(test))
        return np.concatenate(batches)


@dataclass(frozen=True)
class Model:
    """A regressor and a classifier of one family."""

    name: str
    label: str
    regressor: Estimator | None
    classifier: Estimator

    def estimator(self, *, classes: bool) -> Estimator:
        """Return the one that the target demands."""
        if classes:
            return self.classifier
        if self.regressor is None:
            raise TertileError(
                f"{self.label} predicts classes, and the target is a number. Choose another model."
            )
        return self.regressor


MODELS = {
    model.name: model
    for model in (
        Model(
            "svm",
            "Support vector machine",
            Estimator("engine.models.svr:KernelSVR", 25_000),
            Estimator("sklearn.svm:SVC", 10_000),
        ),
        Model(
            "linear",
            "Linear",
            Estimator("sklearn.linear_model:Ridge"),
            Estimator("sklearn.linear_model:LogisticRegression", 200_000, (("max_iter", 1000),)),
        ),
        Model(
            "forest",
            "Random forest",
            Estimator(
                "sklearn.ensemble:RandomForestRegressor",
                50_000,
                (("max_features", 1 / 3),),
                "n_estimators",
            ),
            Estimator("sklearn.ensemble:RandomForestClassifier", 50_000, grows="n_estimators"),
        ),
        Model(
            "boosting",
            "Gradient boosting",
            Estimator("sklearn.ensemble:HistGradientBoostingRegressor", 200_000),
            Estimator("sklearn.ensemble:HistGradientBoostingClassifier", 200_000),
        ),
        Model(
            "knn",
            "Nearest neighbours",
            Estimator("sklearn.neighbors:KNeighborsRegressor", 50_000),
            Estimator("sklearn.neighbors:KNeighborsClassifier", 50_000),
        ),
        Model(
            "tree",
            "Decision tree",
            Estimator("sklearn.tree:DecisionTreeRegressor", 100_000),
            Estimator("sklearn.tree:DecisionTreeClassifier", 100_000),
        ),
        Model("naive-bayes", "Naive Bayes", None, Estimator("sklearn.naive_bayes:GaussianNB")),
    )
}
