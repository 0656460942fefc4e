"""Turn one fold's columns into a model's inputs, learning only from its training rows."""

from dataclasses import dataclass

import numpy as np
from sklearn.preprocessing import StandardScaler

from engine.arrays import Floats, Ints, Mask
from engine.table.column import Kind
from engine.table.variables import Variables

_MAX_INDICATORS = 100


@dataclass(frozen=True, eq=False)
class Inputs:
    """`owner` gives the column from which each input was made."""

    train: Floats
    test: Floats
    owner: Ints

    def of(self, columns: Mask) -> tuple[Floats, Floats]:
        """Return the training and test inputs of some columns."""
        wanted = columns[self.owner]
        return self.train[:, wanted], self.test[:, wanted]


def model_inputs(train: Variables, test: Variables, features: int) -> Inputs:
    """Standardise numbers, with the mean for a blank; give common levels and blanks indicators."""
    numbers = train.positions(Kind.NUMBER, Kind.ORDERED)
    numbers = numbers[numbers < features]
    numbers = numbers[~np.isnan(train.values[numbers]).all(axis=1)]
    blocks = [[np.empty((side.values.shape[1], 0))] for side in (train, test)]
    owners = [numbers]
    if len(numbers):
        scaler = StandardScaler().fit(train.values[numbers].T)
        for block, side in zip(blocks, (train, test), strict=True):
            block.append(np.nan_to_num(scaler.transform(side.values[numbers].T), copy=False))
    for position in train.positions(Kind.CATEGORY):
        if position < features:
            levels, counts = np.unique(np.fmax(train.values[position], -1), return_counts=True)
            common = levels[np.argsort(-counts, kind="stable")[:_MAX_INDICATORS]]
            owners.append(np.full(len(common), position))
            for block, side in zip(blocks, (train, test), strict=True):
                block.append(np.fmax(side.values[position], -1)[:, None] == common)
    return Inputs(np.hstack(blocks[0]), np.hstack(blocks[1]), np.concatenate(owners))
