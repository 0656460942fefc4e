"""Find numbers that stand for "missing", such as -200 or 999."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from engine.parallel import slices
from engine.table.column import Column, Kind

_ROWS_LOOKED_AT = 20_000
_NINES = re.compile(r"-9|-?9{2,}(\.9+)?|-?(8{3,}|7{3,})")
_NEVER_MEASURED = re.compile(r"-9{3,}(\.9+)?")


class Suspect(NamedTuple):
    """A value that is repeated at one end of a column, `gap` away from all the others."""

    column: str
    code: float
    gap: float
    span: float
    deviation: float
    wrong_sign: bool
    others: int

    @property
    def far_out(self) -> bool:
        """The gap dwarfs the rest, which is varied enough to tell."""
        typical = _NINES.fullmatch(f"{self.code:g}")
        return self.code != 0 and self.gap > 2 * self.span and self.others >= (2 if typical else 5)

    @property
    def likely(self) -> bool:
        """Worth a question, as a blood pressure of 0 or an age of -1 is."""
        if self.far_out or self.others < 10:
            return self.far_out
        if self.code == 0:
            return self.gap > self.deviation
        return (self.wrong_sign and self.code == -1) or (
            bool(_NINES.fullmatch(f"{self.code:g}")) and self.gap > self.deviation
        )


def suspects(columns: Sequence[Column]) -> Iterator[Suspect]:
    """Look at both ends of each number column, in an even sample of the rows."""
    numbers = [column for column in columns if column.kind is Kind.NUMBER]
    step = len(numbers[0].values) // _ROWS_LOOKED_AT + 1 if numbers else 1
    for some in slices(len(numbers), 200):
        block = np.sort([column.values[::step] for column in numbers[some]], axis=1)
        last = np.maximum(np.count_nonzero(~np.isnan(block), axis=1) - 1, 1)
        if block.shape[1] < 4:
            return
        at = np.arange(len(block))
        repeated = np.column_stack(
            [block[:, 0] == block[:, 1], block[at, last] == block[at, last - 1]]
        )
        for row, end in np.argwhere(repeated):
            values = block[row, : last[row] + 1]
            code = float(values[-end])
            rest = values[values != code]
            if len(rest) > 1:
                gap, others = abs(rest[-end] - code), int(np.count_nonzero(np.diff(rest))) + 1
                wrong_sign = bool(code < 0 <= rest[0])
                yield Suspect(
                    numbers[some][row].name,
                    code,
                    gap,
                    rest[-1] - rest[0],
                    rest.std(),
                    wrong_sign,
                    others,
                )


def glaring_codes(columns: Sequence[Column]) -> dict[float, tuple[str, ...]]:
    """Return the codes that leave no doubt, each with the columns in which it is one.

    A code is glaring if it is far out in many columns, or in two if it is a run of nines, or in
    one if it is -999 or the like. It then also counts where it is merely well clear of the rest.
    """
    by_code = defaultdict(list)
    for suspect in suspects(columns):
        by_code[suspect.code].append(suspect)
    many = max(3, 0.2 * sum(column.kind is Kind.NUMBER for column in columns))
    glaring = {}
    for code, found in by_code.items():
        needed = (
            1
            if _NEVER_MEASURED.fullmatch(f"{code:g}")
            else 2
            if _NINES.fullmatch(f"{code:g}")
            else many
        )
        if sum(suspect.far_out for suspect in found) >= needed:
            # -1 is as much a class as a code, so a small one counts only where it is far out.
            names = {
                s.column for s in found if s.far_out or (abs(code) >= 9 and s.gap > s.span / 2)
            }
            names |= {
                c.name
                for c in columns
                if code <= -9 and c.name not in names and _stands_alone(c, code)
            }
            glaring[code] = tuple(column.name for column in columns if column.name in names)
    return glaring


def _stands_alone(column: Column, code: float) -> bool:
    """Catch a negative code where it is too rare to repeat in the sample, or is all there is."""
    coded = column.values == code
    return (
        column.kind is Kind.NUMBER
        and bool(coded.any())
        and not (column.values[~coded] < code / 2).any()
    )
