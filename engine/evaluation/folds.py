"""Choose how to split the rows, so that no model is tested on what it could have seen."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    StratifiedKFold,
    TimeSeriesSplit,
    train_test_split,
)

from engine.arrays import Floats, Ints
from engine.errors import TertileError
from engine.evaluation.plan import Plan, Protocol
from engine.table.column import Role
from engine.table.roles import in_order
from engine.table.table import Table

FOLDS = 5


@dataclass(frozen=True, eq=False)
class Folds:
    """Each split is its training and test positions among the rows in use."""

    scheme: str
    reason: str
    splits: list[tuple[Ints, Ints]]


def make_folds(table: Table, rows: Ints, classes: Floats | None, plan: Plan) -> Folds:
    """Split `rows` by group, else by time, else by class, else at random."""
    if plan.protocol is Protocol.PAPER:
        train, test = train_test_split(np.arange(len(rows)), test_size=0.2, random_state=42)
        reason = "One random split of 80 to 20, as in the paper, with subsets chosen on all rows."
        return Folds("holdout", reason, [(train, test)])
    time, group = table.in_role(Role.TIME), table.in_role(Role.GROUP)
    aside = ""
    if time is not None and group is not None:  # the group is the analyst's own choice
        aside = f" The order of {time.name} is not used; remove the group role to validate in time."
    elif time is not None:
        splits = _forward(time.values[rows]) if in_order(time.values) else []
        if splits:
            reason = (
                f"{len(splits)} folds forward in time, each tested on later rows than it "
                f"learned from, because {time.name} is in order."
            )
            return Folds("time", reason, splits)
        aside = f" {time.name} is not in order or has too few times, so it is not used."
    if group is not None:
        groups = np.unique(group.values[rows], return_inverse=True)[1]  # blanks form a group
        count = min(FOLDS, len(np.unique(groups)))
        if count < 2:
            raise TertileError(
                f"{group.name} has only one group, so no group can be held out. "
                "Choose another group column, or none."
            )
        reason = f"{count} folds of whole groups, because {group.name} is the group column."
        return Folds("group", reason + aside, list(GroupKFold(count).split(rows, groups=groups)))
    count = min(FOLDS, len(rows) // 2)
    if classes is not None and np.unique(classes, return_counts=True)[1].max() >= count:
        with warnings.catch_warnings(
            action="ignore", category=UserWarning
        ):  # rare classes get a notice
            splits = list(
                StratifiedKFold(count, shuffle=True, random_state=plan.seed).split(rows, classes)
            )
        return Folds(
            "stratified",
            f"{count} shuffled folds, each with the same mix of classes.{aside}",
            splits,
        )
    reason = f"{count} shuffled folds.{aside or ' The table has no time or group column.'}"
    return Folds(
        "shuffled", reason, list(KFold(count, shuffle=True, random_state=plan.seed).split(rows))
    )


def _forward(times: Floats) -> list[tuple[Ints, Ints]]:
    """Split between distinct times, so that one moment is never on both sides."""
    moments, rank = np.unique(pd.Series(times).ffill().bfill().to_numpy(), return_inverse=True)
    count = min(FOLDS, len(moments) - 1, len(times) // 2 - 1)
    if count < 2:
        return []
    return [
        (np.flatnonzero(rank < test[0]), np.flatnonzero((rank >= test[0]) & (rank <= test[-1])))
        for _, test in TimeSeriesSplit(count).split(moments)
    ]
