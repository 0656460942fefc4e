"""The two ways in which engine work ends early."""


class TertileError(ValueError):
    """Bad input. The message names the cause and the way out, in an analyst's words."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that calls it."""
