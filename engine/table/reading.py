"""Open a source as a table."""

import os
from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa

from engine.errors import TertileError
from engine.notices import Notice, listed
from engine.parallel import in_parallel, slices
from engine.progress import Progress, between, silent
from engine.table import limits
from engine.table.cells import Reading, read_cells
from engine.table.column import Column, Flag, Kind, Origin
from engine.table.dates import DAY
from engine.table.formats.delimited import read_delimited
from engine.table.roles import screened, with_time_column
from engine.table.rows import data_rows
from engine.table.source import ImportOptions, Source
from engine.table.table import Table

GUESS = ImportOptions()


def read_table(
    source: Source | str | os.PathLike[str],
    options: ImportOptions = GUESS,
    progress: Progress = silent,
) -> Table:
    """Read a table, guessing whatever the options leave open, and give its columns their roles."""
    source = source if isinstance(source, Source) else Source.from_path(source)
    sheet = read_delimited(source, options, between(progress, 0, 0.8))
    rows, notices = data_rows(sheet)
    if not len(rows):
        raise TertileError("There are column names but no rows. Choose a file with data in it.")
    limits.check_size(len(rows), 1)
    names, renamed = _distinct_names(sheet.names)
    origin = Origin(source, replace(options, encoding=sheet.options.encoding), rows)

    def read(position: int) -> Reading:
        cells = sheet.cells[position]
        sheet.cells[position] = None  # frees Arrow's copy as ours is made
        return read_cells(
            names[position], cells if len(cells) == len(rows) else cells.take(rows), sheet.options
        )

    batches = slices(len(names), min(200, 2**20 // len(rows)))
    done = in_parallel(
        lambda some: [read(at) for at in range(some.start, some.stop)],
        batches,
        between(progress, 0.8, 1),
    )
    pa.default_memory_pool().release_unused()
    readings = [reading for batch in done for reading in batch]
    columns = [
        Column(
            names[at],
            reading.kind,
            reading.values,
            origin,
            at,
            reading.levels,
            flags=(Flag.TIME_OF_DAY,) * reading.time_of_day,
        )
        for at, reading in enumerate(readings)
        if sheet.names[at] or not np.isnan(reading.values).all()
    ]
    if not columns:
        raise TertileError("Every cell is blank. Choose a file with data in it.")
    notices += _join_date_and_time(columns)
    notices += [notice for reading in readings for notice in reading.notices]
    day_first = next((r.day_first for r in readings if r.day_first is not None), None)
    return Table(
        source,
        replace(sheet.options, day_first=day_first),
        with_time_column([screened(column) for column in columns]),
        (*sheet.notices, *renamed, *notices),
    )


def _distinct_names(names: list[str]) -> tuple[list[str], list[Notice]]:
    wanted = [" ".join(name.splitlines()) or f"column_{at + 1}" for at, name in enumerate(names)]
    taken, uses = set(wanted), Counter[str]()
    distinct, renamed = [], []
    for name in wanted:
        uses[name] += 1
        new = name
        if uses[name] > 1:
            while (new := f"{name}_{uses[name]}") in taken:
                uses[name] += 1
            taken.add(new)
            renamed.append(new)
        distinct.append(new)
    text = f"Repeated column names were numbered: {listed(renamed)}."
    return distinct, [Notice("repeated-names", text, tuple(renamed))] if renamed else []


def _join_date_and_time(columns: list[Column]) -> list[Notice]:
    """Add a time of day to the plain date beside it, in place."""
    for at, clock in enumerate(columns):
        if Flag.TIME_OF_DAY not in clock.flags:
            continue
        for near in (at - 1, at + 1):
            date = columns[near] if 0 <= near < len(columns) else clock
            if date.kind is Kind.TIME and not date.flags and not np.nansum(date.values % DAY):
                columns[near] = replace(date, values=date.values + np.nan_to_num(clock.values))
                text = f"{date.name} and {clock.name} were joined into one time, under {date.name}."
                return [Notice("date-and-time", text, (date.name, clock.name))]
    return []
