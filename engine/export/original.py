"""A column's cells as the source has them, and the numbers that they spell without loss."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats
from engine.table import spelling
from engine.table.cells import among
from engine.table.formats.sheet import is_text
from engine.table.numbers import matches, parse_numbers
from engine.table.originals import spelled

# As a number, one of these would lose its leading zeros or its last digits.
_CODE = r"^[-+]?(0[0-9]|[0-9]{16,}$)"


@dataclass(frozen=True, eq=False)
class Original:
    """`decimal` is the mark that the cells have, or get when they are spelled."""

    name: str
    cells: pa.ChunkedArray
    holds_numbers: bool
    decimal: str

    @property
    def spells_numbers(self) -> bool:
        """Whether the cells are text that is read as numbers."""
        return self.holds_numbers and is_text(self.cells)

    def with_decimal(self, decimal: str) -> pa.ChunkedArray:
        """Swap points and commas in numbers from a joined file, so that one file has one mark."""
        if not self.holds_numbers or decimal == self.decimal:
            return self.cells
        swap = str.maketrans(".,", ",.")
        texts = spelled(self.cells.combine_chunks()).to_pylist()
        return pa.chunked_array(
            [
                [
                    t.translate(swap)
                    if t and self.decimal in spelling.decimals_of(t.strip())
                    else t
                    for t in texts
                ]
            ],
            pa.string(),
        )

    def numbers_and_others(self) -> tuple[Floats, pa.Array]:
        """Return the plain numbers, and as text whatever else there is but blanks."""
        whole = self.cells.fill_null("").combine_chunks()
        texts = pc.utf8_trim_whitespace(whole)
        numbers = None
        if self.decimal == ".":
            with suppress(pa.ArrowInvalid):
                numbers = np.array(pc.if_else(pc.equal(texts, ""), None, texts).cast(pa.float64()))
        if numbers is None:
            plain = matches(texts, "|".join(spelling.NUMBER.values()))
            numbers = np.where(plain, parse_numbers(texts, self.decimal), np.nan)
        numbers[matches(texts, _CODE) | np.isinf(numbers)] = np.nan
        other = np.isnan(numbers) & ~among(texts, spelling.BLANK_NUMBERS)
        return numbers, pc.if_else(other, whole, None)
