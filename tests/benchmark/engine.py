"""Matrices and the SVR solver beside their peers, with the answers compared."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVR

from engine.association import association_matrix
from engine.models import KernelSVR
from engine.warmup import warm_kernels
from tests.benchmark.measuring import APPLIANCES, against, timed
from tests.tables import factor_table

PEERS = {
    "NumPy": lambda table, _: np.corrcoef(table.to_numpy(), rowvar=False),
    "SciPy": lambda table, _: spearmanr(table.to_numpy()).statistic,
    "pandas": lambda table, method: table.corr(method).to_numpy(),
}
MATRICES = [
    ("pearson", 5000, 300, {}, "NumPy", {"within": 1.5}),
    ("pearson", 5000, 300, {"blanks": 0.05}, "pandas", {"faster": 10}),
    ("spearman", 5000, 300, {}, "SciPy", {"faster": 4}),
    ("spearman", 5000, 300, {"blanks": 0.05}, "pandas", {"faster": 40}),
    ("kendall", 20_000, 28, {}, "pandas", {"faster": 12}),
    ("kendall", 20_000, 28, {"blanks": 0.05, "decimals": 0}, "pandas", {"faster": 12}),
    ("kendall", 100, 2000, {}, "pandas", {"faster": 30}),
]


def rows():
    warm_kernels()
    for method, length, width, flaws, peer, goal in MATRICES:
        table = factor_table(length, width, **flaws)
        ours, matrix = timed(partial(association_matrix, table, method))
        theirs, expected = timed(partial(PEERS[peer], table, method))
        np.testing.assert_allclose(matrix.values, expected, atol=1e-10)
        notes = ", 5% blanks" * ("blanks" in flaws) + ", ties" * ("decimals" in flaws)
        yield against(
            f"{method.capitalize()}, {length:,} x {width:,}{notes}", ours, peer, theirs, **goal
        )
    if APPLIANCES.exists():
        table = pd.read_csv(APPLIANCES).drop(columns="date")
        (ours, errors), (theirs, expected) = (
            timed(partial(paper_errors, m, table)) for m in (KernelSVR, SVR)
        )
        np.testing.assert_allclose(errors, expected, rtol=1e-4)
        yield against("SVR, appliances.csv, three targets", ours, "scikit-learn", theirs, faster=8)


def paper_errors(model, table):
    errors = []
    for target in ("T_out", "RH_8", "Appliances"):
        train, test, y, actual = train_test_split(
            table.drop(columns=target), table[target], test_size=0.2, random_state=42
        )
        scaler = StandardScaler().fit(train)
        predicted = model().fit(scaler.transform(train), y).predict(scaler.transform(test))
        errors.append(np.sqrt(np.mean((predicted - actual) ** 2)))
    return errors
