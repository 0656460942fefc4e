"""MATLAB files that hold a matrix X, with a row per sample, and perhaps its labels Y."""

import numpy as np
import pyarrow as pa
import scipy.io
import scipy.sparse

from engine.errors import TertileError
from engine.notices import listed
from engine.progress import Progress
from engine.table import limits
from engine.table.formats.sheet import Sheet, category
from engine.table.source import ImportOptions, Source

_MATRIX_NAMES = ("X", "x", "fea", "data")
_LABEL_NAMES = ("Y", "y", "gnd", "labels", "label")
_MAX_CLASSES = 100


def read_matlab(source: Source, options: ImportOptions, progress: Progress) -> Sheet:
    """The columns are X1, X2 and so on, then Y, which is the target."""
    with source.open() as stream:
        if scipy.io.matlab.matfile_version(stream)[0] > 1:
            raise TertileError(
                "It is a MATLAB 7.3 file. Save it again with: save('name.mat', 'X', 'Y', '-v7')"
            )
        shapes = {name: shape for name, shape, _ in scipy.io.whosmat(stream)}
        grids = [name for name, shape in shapes.items() if len(shape) == 2 and min(shape) > 1]
        matrix = next(
            (name for name in _MATRIX_NAMES if name in shapes),
            grids[0] if len(grids) == 1 else None,
        )
        if matrix is None or len(shapes[matrix]) != 2:
            raise TertileError(
                f"It has no two-dimensional matrix X, only: {listed(list(shapes))}. "
                "Save the samples as X, and any labels as Y."
            )
        limits.check_size(*shapes[matrix])
        labels = next((name for name in _LABEL_NAMES if name in shapes), None)
        stream.seek(0)
        content = scipy.io.loadmat(
            stream, variable_names=[matrix, labels or matrix], spmatrix=False
        )
    x = _dense(content[matrix])
    if x.dtype.kind not in "biuf":
        raise TertileError(f"{matrix} must hold real numbers. Save it as a numeric matrix.")
    y = _dense(content[labels]).ravel() if labels else None
    if y is not None and len(y) != len(x):
        if len(y) != x.shape[1]:
            raise TertileError(
                f"{matrix} has {len(x):,} rows, but {labels} has {len(y):,} values. "
                "They must be as many."
            )
        x = x.T
    progress(0.5)
    cells = [pa.array(column) for column in np.ascontiguousarray(x.T, x.dtype.newbyteorder("="))]
    names = [f"X{at + 1}" for at in range(len(cells))]
    if y is None:
        return Sheet(names, cells, options, typed=True)
    return Sheet([*names, "Y"], [*cells, _labels(y)], options, typed=True, target="Y")


def _dense(matrix: np.ndarray) -> np.ndarray:
    return scipy.sparse.csr_array(matrix).toarray() if scipy.sparse.issparse(matrix) else matrix


def _labels(y: np.ndarray) -> pa.Array:
    if y.dtype.kind in "OU":
        return pa.array(["".join(map(str, np.ravel(label))) for label in y])
    levels = np.unique(y[~np.isnan(y)])
    if (levels % 1).any() or len(levels) > min(_MAX_CLASSES, len(y) / 2):
        return pa.array(y.astype(np.float64))
    return category(y.tolist(), levels.tolist(), [str(int(level)) for level in levels])
