"""A column's cells as the source has them, and the numbers that they spell without loss."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats
from engine.table import spelling
from engine.table.cells import among
from engine.table.numbers import matches, parse_numbers

# As a number, one of these would lose its leading zeros or its last digits.
_CODE = r"^[-+]?(0[0-9]|[0-9]{16,}$)"


@dataclass(frozen=True, eq=False)
class Original:
    """`spells_numbers` means that the cells are text, and the column is read as numbers."""

    name: str
    cells: pa.ChunkedArray
    spells_numbers: bool
    decimal: str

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
