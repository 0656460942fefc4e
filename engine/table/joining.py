"""Add columns from a second table, such as the labels of samples, by a key that both have."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Ints
from engine.errors import TertileError
from engine.notices import Notice, counted, listed
from engine.table.column import Column, Flag, Kind, Role, taking
from engine.table.names import distinct_names
from engine.table.roles import screened
from engine.table.table import Table

_KEY_CANDIDATES = 12
_ROWS_LOOKED_AT = 5000


@dataclass(frozen=True)
class Join:
    """The table keeps its rows. One whose key finds no row, or rows that differ, gets blanks."""

    other: Table
    key: str
    other_key: str

    @classmethod
    def guess(cls, table: Table, other: Table) -> "Join":
        """Take the pair of columns that share the most distinct values."""
        ours, theirs = (
            {c.name: set(_keys(c, _ROWS_LOOKED_AT, fold=True)) - {""} for c in _candidates(t, u)}
            for t, u in ((table, other), (other, table))
        )
        pairs = [(a, b) for a in ours for b in theirs]
        return cls(
            other,
            *max(
                pairs,
                key=lambda p: (len(ours[p[0]] & theirs[p[1]]), p[0].casefold() == p[1].casefold()),
            ),
        )

    @property
    def label(self) -> str:
        return f"Join {self.other.source.name} by {self.key}"

    def apply(self, table: Table) -> Table:
        key, other_key = table.find(self.key), self.other.find(self.other_key)
        added = [column for column in self.other.columns if column is not other_key]
        if not added:
            raise TertileError(
                f"{self.other.source.name} has no column but the key. Choose another file."
            )
        rows, notices = self._match(key, other_key, added)
        names, renamed = distinct_names([column.name for column in (*table.columns, *added)])
        joined = [
            screened(
                replace(
                    column,
                    name=name,
                    role=Role.FEATURE,
                    flags=tuple({Flag.TIME_OF_DAY} & set(column.flags)),
                )
            )
            for name, column in zip(names[len(table.columns) :], taking(added, rows), strict=True)
        ]
        about_cells = [notice for notice in self.other.notices if notice.columns]
        return replace(
            table,
            columns=(*table.columns, *joined),
            notices=(*table.notices, *about_cells, *notices, *renamed),
        )

    def _match(
        self, key: Column, other_key: Column, added: list[Column]
    ) -> tuple[Ints, list[Notice]]:
        # Letter case counts only where it tells two keys of one table apart.
        fold = all(
            len({level.casefold() for level in c.levels}) == len(c.levels) for c in (key, other_key)
        )
        ours, theirs, file = _keys(key, fold=fold), defaultdict(list), self.other.source.name
        for row, text in enumerate(_keys(other_key, fold=fold)):
            if text:
                theirs[text].append(row)
        repeated = [found for found in theirs.values() if len(found) > 1]
        torn = {
            found[0]
            for found in repeated
            if any(len(np.unique(c.values[found])) > 1 for c in added)
        }
        rows = np.array([theirs[text][0] if text in theirs else -1 for text in ours])
        if (rows < 0).all():
            raise TertileError(
                f"No value of {key.name} ({listed(ours[:3])}) is in {other_key.name} of "
                f"{file} ({listed(list(theirs)[:3])}). Choose other keys."
            )
        used, uses = np.unique(rows[rows >= 0], return_counts=True)
        firsts = np.array([found[0] for found in theirs.values()])
        alike = [found[0] for found in repeated if found[0] not in torn]
        notices = [
            *_report(
                "unmatched-rows",
                key,
                np.flatnonzero(rows < 0),
                "row",
                f"not found in {file}, and left blank",
            ),
            *_report(
                "unused-keys",
                other_key,
                np.setdiff1d(firsts, used),
                "key",
                f"of {file} not found in the table",
            ),
            *_report(
                "conflicting-keys",
                other_key,
                sorted(torn),
                "key",
                f"repeated in {file} with different values, and left blank",
            ),
            *_report(
                "repeated-keys", other_key, alike, "key", f"repeated in {file} with the same values"
            ),
            *_report(
                "shared-keys",
                other_key,
                used[uses > 1],
                "key",
                "shared by several rows, which all got the same values",
            ),
        ]
        return np.where(np.isin(rows, list(torn)), -1, rows), notices


def _report(code: str, key: Column, rows: Ints | list[int], noun: str, what: str) -> list[Notice]:
    shown = listed([key.text(key.values[row]) or "(blank)" for row in rows[:5]]) + " and more" * (
        len(rows) > 5
    )
    return [Notice(code, f"{counted(len(rows), noun)} {what}: {shown}.")] if len(rows) else []


def _keys(column: Column, most: int | None = None, *, fold: bool) -> list[str]:
    """Spell the keys so that 007 as text finds 7 as a number, as which a CSV file reads it."""
    texts = (column.text(value, digits=16) for value in column.values[:most].tolist())
    plain = [text.lstrip("0") or "0" if text.isdigit() else text for text in texts]
    return [text.casefold() for text in plain] if fold else plain


def _candidates(table: Table, other: Table) -> list[Column]:
    shared = {name.casefold() for name in other.by_name}

    def promise(column: Column) -> tuple[bool, bool, bool]:
        return (
            Flag.IDENTIFIER in column.flags,
            column.name.casefold() in shared,
            column.kind is not Kind.NUMBER,
        )

    return sorted(table.columns, key=promise, reverse=True)[:_KEY_CANDIDATES]
