"""Changes that an analyst makes to a table. Each is a value that names its columns."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
import pyarrow as pa

from engine.errors import TertileError
from engine.table.cells import MAX_LEVELS
from engine.table.column import Column, Kind, Role
from engine.table.dates import parse_dates
from engine.table.numbers import parse_numbers
from engine.table.table import Table

_KINDS_FOR = {
    Role.FEATURE: (Kind.NUMBER, Kind.CATEGORY, Kind.ORDERED),
    Role.TARGET: (Kind.NUMBER, Kind.CATEGORY, Kind.ORDERED),
    Role.TIME: (Kind.TIME, Kind.NUMBER, Kind.ORDERED),
    Role.GROUP: tuple(Kind),
    Role.IGNORED: tuple(Kind),
}


class Edit(Protocol):
    """Something that makes a new table from an old one."""

    def apply(self, table: Table) -> Table:
        """Return the changed table, or raise `TertileError`."""


def can_play(column: Column, role: Role) -> bool:
    """Tell whether a column's kind suits a role."""
    return column.kind in _KINDS_FOR[role]


@dataclass(frozen=True)
class SetRole:
    """Give columns a role. The last target, time or group column steps down."""

    names: tuple[str, ...]
    role: Role

    def apply(self, table: Table) -> Table:
        columns = [table.find(name) for name in self.names]
        changed = []
        if self.role not in (Role.FEATURE, Role.IGNORED):
            if len(columns) > 1:
                raise TertileError(f"Only one column can be the {self.role} column. Choose one.")
            if last := table.in_role(self.role):
                usable = can_play(last, Role.FEATURE) and not last.flags
                changed.append(replace(last, role=Role.FEATURE if usable else Role.IGNORED))
        for column in columns:
            if not can_play(column, self.role):
                raise TertileError(
                    f"{column.name} is a {column.kind} column, "
                    f"so it cannot have the role {self.role}. "
                    "Choose another column, or change its kind first."
                )
            changed.append(replace(column, role=self.role))
        return table.with_columns(changed)


@dataclass(frozen=True)
class SetKind:
    """Read columns as another kind. One that no longer suits its role is ignored."""

    names: tuple[str, ...]
    kind: Kind

    def apply(self, table: Table) -> Table:
        changed = [self._converted(table.find(name), table) for name in self.names]
        return table.with_columns(
            c if can_play(c, c.role) else replace(c, role=Role.IGNORED) for c in changed
        )

    def _converted(self, column: Column, table: Table) -> Column:
        if column.kind is self.kind:
            return column
        if (column.kind, self.kind) == (Kind.TIME, Kind.NUMBER):
            return column.holding(column.values, self.kind)
        distinct = np.unique(column.values[~np.isnan(column.values)])
        if self.kind in (Kind.CATEGORY, Kind.ORDERED) and len(distinct) > MAX_LEVELS:
            raise TertileError(
                f"{column.name} has {len(distinct):,} different values; "
                f"a category can have {MAX_LEVELS:,}."
            )
        texts = [column.text(value) for value in distinct]
        levels: tuple[str, ...] = ()
        if self.kind is Kind.NUMBER:
            meanings = parse_numbers(pa.array(texts, pa.string()), table.options.decimal or ".")
        elif self.kind is Kind.TIME:
            meanings = parse_dates(pa.array(texts, pa.string()), table.options.day_first).seconds
        else:
            meanings, levels = np.arange(len(texts), dtype=np.float64), tuple(texts)
        if len(meanings) and 2 * np.isnan(meanings).sum() > len(meanings):
            raise TertileError(
                f"{column.name} holds values such as "
                f"{texts[np.isnan(meanings).argmax()]!r}, which is no {self.kind}."
            )
        # A blank sorts past the last value, and so finds the NaN.
        values = np.append(meanings, np.nan)[np.searchsorted(distinct, column.values)]
        return column.holding(values, self.kind, levels)
