"""Score subsets against each other, on the same folds."""

import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cache
from threading import Lock

import numpy as np

from engine.arrays import Floats, Mask
from engine.cache import Cache
from engine.evaluation.folds import make_folds
from engine.evaluation.inputs import Inputs, model_inputs
from engine.evaluation.metrics import classification_metrics, regression_metrics
from engine.evaluation.plan import Plan, Protocol
from engine.evaluation.problem import pose
from engine.evaluation.results import ALL, BASELINE, Comparison, Fit, Result
from engine.notices import Notice, listed
from engine.parallel import in_parallel
from engine.progress import Progress, between, silent
from engine.selectors import Training, make_selector
from engine.subset import Subset
from engine.table.column import Role
from engine.table.table import Table
from engine.table.variables import Variables
from engine.warmup import warm_svr


def compare(
    table: Table,
    subsets: Sequence[Subset],
    plan: Plan,
    progress: Progress = silent,
    report: Callable[[Comparison], None] = lambda _: None,
    fits: Cache | None = None,
) -> Comparison:
    """Score the subsets, all columns and a baseline. `report` is called after each fit."""
    run = _Run(table, subsets, plan, report, fits or Cache())
    report(run.comparison)
    count = run.comparison.folds
    for fold in range(count):
        run.score_fold(fold, between(progress, fold / count, (fold + 1) / count))
    return replace(run.comparison, notices=run.comparison.notices + _empty_choices(run.comparison))


class _Run:
    def __init__(
        self,
        table: Table,
        subsets: Sequence[Subset],
        plan: Plan,
        report: Callable[[Comparison], None],
        fits: Cache,
    ) -> None:
        self._plan, self._report, self._fits, self._lock = plan, report, fits, Lock()
        self._problem = problem = pose(table, plan)
        self._folds = make_folds(table, problem.rows, problem.y if problem.classes else None, plan)
        self._features = table.features
        columns = [*(table.by_name[name] for name in table.features), problem.target]
        self._variables = Variables.of(columns, problem.rows)
        self._tokens = np.array([column.token for column in columns[:-1]])
        deciding = (table.in_role(role) for role in (Role.TARGET, Role.TIME, Role.GROUP))
        self._setting = plan, *(column and column.token for column in deciding)
        results = (
            Result(Subset(ALL, table.features), "every feature"),
            *(Result(subset.within(table), self._how(subset)) for subset in subsets),
            Result(
                Subset(BASELINE, ()),
                "always the commonest class" if problem.classes else "always the mean",
            ),
        )
        self.comparison = Comparison(
            problem.target.name,
            problem.classes,
            self._folds.scheme,
            self._folds.reason,
            len(problem.rows),
            len(self._folds.splits),
            results,
            problem.notices,
        )
        if plan.model == "svm" and not problem.classes:
            warm_svr()  # or the first fit's time would include loading the kernels

    def _how(self, subset: Subset) -> str:
        if subset.selector is None:
            return "picked by hand, scored as it stands"
        return (
            "chosen once, on all rows"
            if self._plan.protocol is Protocol.PAPER
            else "chosen anew in each fold"
        )

    def score_fold(self, fold: int, progress: Progress) -> None:
        train, test = self._folds.splits[fold]
        training = Training(
            self._variables.rows(train), len(self._features), between(progress, 0, 0.1)
        )
        # Candidates that come to the same columns share one fit.
        sharing: dict[bytes, list[int]] = {}
        for index, result in enumerate(self.comparison.results):
            if result.error is None:
                sharing.setdefault(
                    self._columns_of(result.subset, fold, training).tobytes(), []
                ).append(index)
        shares = dict.fromkeys(sharing, 0.0)

        @cache
        def inputs() -> Inputs:
            return model_inputs(training.variables, self._variables.rows(test), len(self._features))

        def advance(choice: bytes, share: float) -> None:
            shares[choice] = share
            progress(0.1 + 0.9 * sum(shares.values()) / len(shares))

        def score(choice: bytes) -> None:
            columns = np.frombuffer(choice, bool)

            def fit() -> Fit:
                with self._lock:
                    prepared = inputs().of(columns)
                return self._fit(
                    *prepared, int(columns.sum()), fold, lambda share: advance(choice, share)
                )

            try:
                outcome: Fit | str = self._fits.get(
                    self._key("fit", fold, self._tokens[columns].tobytes()), fit
                )
            except (ValueError, ArithmeticError) as error:
                outcome = str(error).partition("\n")[0]
            self._record(sharing[choice], outcome)
            advance(choice, 1)

        in_parallel(score, list(sharing))

    def _key(self, *parts: Hashable) -> Hashable:
        return *parts, self._setting

    def _columns_of(self, subset: Subset, fold: int, training: Training) -> Mask:
        if subset.selector is None or self._plan.protocol is Protocol.PAPER:
            wanted = set(subset.columns)
            return np.array([name in wanted for name in self._features])
        selector = make_selector(subset.selector, dict(subset.settings))
        key = self._key("choice", fold, subset.selector, subset.settings, self._tokens.tobytes())
        return self._fits.get(key, lambda: selector.choose(training).kept)

    def _fit(self, train: Floats, test: Floats, columns: int, fold: int, progress: Progress) -> Fit:
        y, actual = (self._problem.y[rows] for rows in self._folds.splits[fold])
        is_class = bool(self._problem.classes)
        started = time.perf_counter()
        if not (train != train[0]).any() or not np.ptp(y):
            guess = np.bincount(y.astype(np.int64)).argmax() if is_class else y.mean()
            predicted = np.full(len(actual), float(guess))
        else:
            scaled = not is_class and self._plan.protocol is not Protocol.PAPER
            centre, scale = (y.mean(), y.std()) if scaled else (0, 1)
            predicted = self._problem.estimator.predict(
                train, (y - centre) / scale, test, self._plan.seed, progress
            )
            predicted = centre + scale * predicted
        seconds = time.perf_counter() - started
        metrics = (classification_metrics if is_class else regression_metrics)(actual, predicted)
        return Fit(columns, actual, predicted, metrics, seconds)

    def _record(self, indexes: list[int], outcome: Fit | str) -> None:
        with self._lock:
            results = list(self.comparison.results)
            for index in indexes:
                old = results[index]
                if isinstance(outcome, str):
                    results[index] = replace(old, fits=(), error=outcome)
                else:
                    results[index] = replace(old, fits=(*old.fits, outcome))
            self.comparison = replace(self.comparison, results=tuple(results))
            self._report(self.comparison)


def _empty_choices(comparison: Comparison) -> tuple[Notice, ...]:
    names = [
        r.subset.name for r in comparison.results[1:-1] if any(not fit.columns for fit in r.fits)
    ]
    text = f"No column was kept in some folds, which were scored as the baseline: {listed(names)}."
    return (Notice("empty-subset", text),) if names else ()
