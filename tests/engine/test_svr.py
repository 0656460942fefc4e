import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVR
from sklearn.utils.estimator_checks import parametrize_with_checks

from engine import parallel
from engine.errors import Cancelled
from engine.models import KernelSVR


def problem(rows, features=5, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(size=(rows, features))
    return X, np.sin(2 * X[:, 0]) + X[:, -1] ** 2 + 0.2 * random.normal(size=rows)


@parametrize_with_checks([KernelSVR()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_defaults_are_scikit_learns():
    assert KernelSVR().get_params().items() <= SVR().get_params().items()


@given(
    rows=st.sampled_from([2, 7, 100, 513, 900]),
    features=st.integers(1, 9),
    seed=st.integers(0, 99),
    C=st.sampled_from([0.05, 1, 20]),
    epsilon=st.sampled_from([0, 0.1, 1]),
    gamma=st.sampled_from(["scale", "auto", 2.0]),
)
def test_predictions_agree_with_libsvm(rows, features, seed, C, epsilon, gamma):
    X, y = problem(rows, features, seed)
    settings = {"C": C, "epsilon": epsilon, "gamma": gamma, "tol": 1e-5}
    ours, theirs = KernelSVR(**settings).fit(X, y), SVR(**settings).fit(X, y)
    np.testing.assert_allclose(ours.predict(X), theirs.predict(X), atol=1e-3)
    assert np.abs(ours.dual_coef_).max(initial=0) <= C
    assert ours.dual_coef_.sum() == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize(
    "trouble", ["offset", "outlier", "copies", "large target", "constant target", "constant inputs"]
)
def test_awkward_inputs(trouble):
    X, y = problem(700)
    if trouble == "outlier":
        X[0] = 1e5
    X = {"copies": X.round(0), "constant inputs": 0 * X}.get(trouble, X)
    y = {"large target": 1e9 + 1e4 * y, "constant target": 0 * y + 4}.get(trouble, y)
    shifted = X + 1e7 * (trouble == "offset")
    ours = KernelSVR(gamma=0.2).fit(shifted, y).predict(shifted)
    np.testing.assert_allclose(ours, SVR(gamma=0.2).fit(X, y).predict(X), atol=5e-3, rtol=0)


def test_thread_count_changes_nothing(monkeypatch):
    X, y = problem(4000)
    results = []
    for cores in (1, 3):
        monkeypatch.setattr(parallel, "CORES", cores)
        results.append(KernelSVR().fit(X, y).predict(X))
    np.testing.assert_array_equal(*results)


def test_progress_rises_to_one_and_can_cancel():
    X, y = problem(3000)
    shares = []
    KernelSVR().fit(X, y, progress=shares.append)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert len(set(shares)) > 5

    def cancel(share):
        if share > 0.2:
            raise Cancelled

    with pytest.raises(Cancelled):
        KernelSVR().fit(X, y, progress=cancel)


def test_memory_grows_with_the_rows_not_their_square():
    X, y = problem(20_000)
    KernelSVR().fit(X[:9], y[:9])
    tracemalloc.start()
    KernelSVR().fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000_000  # the kernel matrix would take 1.6 GB


def test_stopping_early_warns():
    with pytest.warns(ConvergenceWarning):
        KernelSVR(max_iter=3).fit(*problem(100))
