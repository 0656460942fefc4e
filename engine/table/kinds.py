"""Read columns as another kind than was guessed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats
from engine.errors import TertileError
from engine.notices import Notice, counted, listed
from engine.table.column import Column, Flag, Kind
from engine.table.dates import counted_dates, parse_dates
from engine.table.labels import levels_of
from engine.table.limits import MAX_LEVELS
from engine.table.numbers import parse_numbers
from engine.table.originals import original_cells, spelled
from engine.table.spelling import BLANK_NUMBERS


def as_kind(columns: Sequence[Column], kind: Kind) -> tuple[list[Column], list[Notice]]:
    """Convert by way of labels. Numbers and times get theirs from the source again."""
    changing = [column for column in columns if column.kind is not kind]
    parsed = [column for column in changing if column.kind in (Kind.NUMBER, Kind.TIME)]
    cells = dict(zip(parsed, original_cells(parsed), strict=True))
    converted, notices = [], []
    for column in changing:
        labelled = _labelled(column, cells[column]) if column in cells else column
        if kind in (Kind.NUMBER, Kind.TIME):
            values, unread = _meanings(labelled, kind)
            if column.kind is Kind.TIME and np.isnan(values).all():
                values, unread = column.values, []  # a time's number is its seconds
            if np.isnan(values).all() and unread:
                raise TertileError(
                    f"{column.name} holds values such as {unread[0]!r}, which is no {kind}."
                )
            lost = int(np.isnan(values).sum()) - labelled.missing
            text = (
                f"{column.name}: {counted(lost, 'cell')} not read and left blank: {listed(unread)}."
            )
            notices += [Notice("unread-cells", text, (column.name,))] * bool(unread)
            new = column.holding(values, kind)
        elif kind is not Kind.TEXT and len(labelled.levels) > MAX_LEVELS:
            raise TertileError(
                f"{column.name} has {len(labelled.levels):,} different values; "
                f"a category can have {MAX_LEVELS:,}."
            )
        else:
            new = column.holding(labelled.values, kind, labelled.levels)
        converted.append(
            replace(new, flags=tuple(f for f in new.flags if f is not Flag.TIME_OF_DAY))
        )
    return converted, notices


def _labelled(column: Column, cells: pa.ChunkedArray) -> Column:
    """Make a label of each spelling but the missing codes, in the order of the values."""
    encoded = pc.utf8_trim_whitespace(
        spelled(cells.combine_chunks()).fill_null("")
    ).dictionary_encode()
    texts, rows = encoded.dictionary, np.asarray(encoded.indices)
    coded = np.isin(parse_numbers(texts, column.origin.decimal), column.missing_codes)
    levels, codes, _ = levels_of(pc.if_else(coded, "", texts).to_pylist())
    codes = codes[rows]
    rank = np.full(len(levels), np.nan)
    rank[codes[~np.isnan(codes)].astype(np.int64)] = column.values[~np.isnan(codes)]
    order = np.argsort(rank, kind="stable")
    return column.holding(codes, Kind.TEXT, levels).relevelled(
        Kind.TEXT, [levels[at] for at in order]
    )


def _meanings(labelled: Column, kind: Kind) -> tuple[Floats, list[str]]:
    """Return each row's number or time, and the labels that spell none."""
    texts = pa.array(labelled.levels, pa.string())
    meanings = parse_numbers(texts, labelled.origin.decimal)
    if kind is Kind.TIME:
        dates = parse_dates(texts, labelled.origin.options.day_first).seconds
        counts = counted_dates(meanings) if np.isnan(dates).all() and len(meanings) else None
        meanings = dates if counts is None else counts
    unread = [
        v
        for v, meaning in zip(labelled.levels, meanings, strict=True)
        if np.isnan(meaning) and v.lower() not in BLANK_NUMBERS
    ]
    return labelled.mapped(meanings), unread
