"""The roles that columns get when a table opens."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.notices import Notice, listed
from engine.table.column import Column, Flag, Kind, Role

LEFT_OUT = {
    Flag.EMPTY: "it has no values",
    Flag.CONSTANT: "every row has the same value",
    Flag.IDENTIFIER: "it identifies rows",
    Flag.FREE_TEXT: "it is free text",
}
_IDENTIFIER_NAME = re.compile(
    r"(?i:(^|[\W_])([pu]?id|uuid|key|no|nr|number|row|record|serial|order|idx|index)\.?$"
    r"|^id[\W_]|^unnamed|^#$)|[a-z]I[dD]$"
)
_MIN_ROWS_FOR_COUNTER = 50


def screened(column: Column) -> Column:
    """Flag and leave out a column that cannot be a feature."""
    flag = _unusable(column)
    if flag is None:
        return replace(column, role=Role.IGNORED) if column.kind is Kind.TIME else column
    kind = Kind.TEXT if column.levels and flag in (Flag.IDENTIFIER, Flag.FREE_TEXT) else column.kind
    return replace(column, kind=kind, role=Role.IGNORED, flags=(*column.flags, flag))


def screened_again(column: Column) -> Column:
    """Leave out a feature that has lost rows or cells and no longer varies."""
    fresh = column.role is Role.FEATURE and not column.flags
    return (
        screened(column) if fresh and _unusable(column) in (Flag.EMPTY, Flag.CONSTANT) else column
    )


def with_time_column(columns: Sequence[Column]) -> tuple[Column, ...]:
    """Give the time role to the first date column that is in order, or else the first."""
    dates = [column for column in columns if column.kind is Kind.TIME and not column.flags]
    chosen = max(dates, key=lambda column: in_order(column.values), default=None)
    return tuple(replace(c, role=Role.TIME) if c is chosen else c for c in columns)


def left_out_notices(columns: Sequence[Column], joined: set[str]) -> list[Notice]:
    """Say which columns are still left out for the reason that Tertile found."""
    ignored = [column for column in columns if column.role is Role.IGNORED]
    groups = {
        flag.value: (reason, [c.name for c in ignored if flag in c.flags])
        for flag, reason in LEFT_OUT.items()
    }
    dates = [column.name for column in ignored if column.kind is Kind.TIME and not column.flags]
    clocks = [c.name for c in ignored if c.flags == (Flag.TIME_OF_DAY,) and c.name not in joined]
    groups["time-of-day"] = "it holds times of day with no date", clocks
    groups["other-dates"] = "it holds dates and is not the time column", dates
    return [
        Notice(code, f"Left out because {reason}: {listed(names)}.", tuple(names))
        for code, (reason, names) in groups.items()
        if names
    ]


def in_order(times: Floats) -> bool:
    """Tell whether times run one way, but for a few steps, as at a clock change or a new site."""
    steps = np.diff(times[~np.isnan(times)])
    forward, back = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    return bool(forward + back and min(forward, back) <= 0.2 * max(forward, back))


def _unusable(column: Column) -> Flag | None:
    start = column.values[:64]
    if not np.fmin.reduce(start) < np.fmax.reduce(start):  # else there is no need to see the rest
        low, high = np.fmin.reduce(column.values), np.fmax.reduce(column.values)
        if not low < high:
            return Flag.EMPTY if np.isnan(low) else Flag.CONSTANT
    if column.kind is Kind.NUMBER:
        return Flag.IDENTIFIER if _numbers_identify(column) else None
    if column.kind in (Kind.TIME, Kind.ORDERED):
        return None
    levels, present = len(column.levels), len(column.values) - column.missing
    if column.kind is Kind.TEXT or levels >= max(3, 0.9 * present) or levels > max(20, present / 2):
        words = np.mean([len(level.split()) for level in column.levels[:100]])
        return Flag.FREE_TEXT if words > 3 else Flag.IDENTIFIER
    return None


def _numbers_identify(column: Column) -> bool:
    """Distinct whole numbers identify rows if their name says so, or if they count the rows."""
    values, named = column.values, _IDENTIFIER_NAME.search(column.name)
    if (
        values[0] in (0, 1)
        and len(values) >= _MIN_ROWS_FOR_COUNTER
        and column.position == 0
        and (np.diff(values) == 1).all()
    ):
        return True
    if not named:
        return False
    present = values[~np.isnan(values)]
    distinct = present.max() > 2**53 or len(np.unique(present)) >= max(3, 0.9 * len(present))
    return bool(distinct and (present % 1 == 0).all())
