"""The one way in which Tertile compiles a numba kernel."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile without the GIL, so that the window and sibling threads keep running.

    Sums may be reordered so that loops vectorise; NaN and infinity keep their meaning.
    """
    options = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}
    try:
        compiled = numba.njit(cache=True, **options)(function)
    except RuntimeError:  # numba found no writable folder for its cache
        compiled = numba.njit(**options)(function)
    return cast(Function, compiled)
