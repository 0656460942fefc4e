"""Read numbers as people spell them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats, Mask
from engine.table import spelling


def matches(texts: pa.Array, pattern: str) -> Mask:
    """Return which texts hold the pattern."""
    return np.asarray(pc.match_substring_regex(texts, pattern), bool)


def parse_numbers(texts: pa.Array, decimal: str) -> Floats:
    """Return each trimmed text's number, or NaN.

    A text such as 1,234 reads either way. It follows its neighbours that read only one way,
    and `decimal` if there are none.
    """
    numbers = np.full(len(texts), np.nan)
    texts = pc.if_else(matches(texts, "[０-９]"), pc.utf8_normalize(texts, "NFKC"), texts)
    units = pc.struct_field(pc.extract_regex(texts, spelling.MEASURED), "unit")
    if pc.count_distinct(units).as_py() == 1:
        texts = pc.replace_substring_regex(texts, spelling.MEASURED, r"\1")
    if (
        pc.count_distinct(pc.struct_field(pc.extract_regex(texts, spelling.SIGN), "unit")).as_py()
        > 1
    ):
        texts = pc.if_else(matches(texts, spelling.SIGN), "", texts)  # dollars are not euros
    percent = matches(texts, "%")
    for pattern, replacement in spelling.NUMBER_DRESSING:
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    other = "," if decimal == "." else "."
    fits = {mark: matches(texts, spelling.NUMBER[mark]) for mark in (decimal, other)}
    for mark in (decimal, other) if fits[other].sum() <= fits[decimal].sum() else (other, decimal):
        unread = fits[mark] & np.isnan(numbers)
        plain = pc.replace_substring_regex(texts.filter(unread), spelling.grouping_marks(mark), "")
        numbers[unread] = pc.replace_substring(plain, ",", ".").cast(pa.float64())
    bare = np.abs(numbers[~percent & ~np.isnan(numbers)])
    if percent.any() and bare.any() and bare.max() <= 1:  # 7% among shares such as 0.05
        numbers[percent] /= 100
    return numbers
