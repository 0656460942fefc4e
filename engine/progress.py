"""Progress callbacks. One takes the share done, 0 to 1, and raises `Cancelled` to stop the work."""

from collections.abc import Callable

Progress = Callable[[float], None]


def silent(share: float) -> None:
    """Report to nobody."""


def between(progress: Progress, start: float, stop: float) -> Progress:
    """Map one step's own 0 to 1 onto its stretch of the whole."""
    return lambda share: progress(start + share * (stop - start))
