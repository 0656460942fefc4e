"""Parquet and Feather."""

import pandas as pd
import pyarrow as pa
import pyarrow.feather
import pyarrow.ipc
import pyarrow.parquet

from engine.parallel import slices
from engine.progress import Progress
from engine.table import limits
from engine.table.formats.sheet import Sheet, category, is_text
from engine.table.source import ImportOptions, Source


def read_parquet(source: Source, options: ImportOptions, progress: Progress) -> Sheet:
    """Read a few columns at a time, so that it can be cancelled."""
    with source.open() as stream:
        file = pyarrow.parquet.ParquetFile(stream, pre_buffer=False)
        schema, rows = file.schema_arrow, file.metadata.num_rows
        limits.check_size(rows, len(schema))
        # Columns are asked for by name, where a repeat or a dot would fetch others too.
        plain = len(set(schema.names)) == len(schema) and not any(
            "." in name for name in schema.names
        )
        cells = []
        for some in slices(len(schema), max(2, 2**23 // max(rows, 1)) if plain else len(schema)):
            cells += file.read(schema.names[some] if plain else None).columns
            progress(some.stop / len(schema))
    return _sheet(schema, cells, options)


def read_feather(source: Source, options: ImportOptions, progress: Progress) -> Sheet:
    """Version 2 may be compressed, so its size is checked before its cells are read."""
    with source.open() as stream:
        if stream.read_at(6, 0) == b"ARROW1":
            file = pyarrow.ipc.open_file(
                stream, options=pyarrow.ipc.IpcReadOptions(included_fields=[0])
            )
            batches = file.num_record_batches
            rows = (
                len(file.get_batch(0)) * (batches - 1) + len(file.get_batch(batches - 1))
                if batches
                else 0
            )
            limits.check_size(rows, len(pyarrow.ipc.open_file(stream).schema), estimated=True)
        table = pyarrow.feather.read_table(stream)
    return _sheet(table.schema, table.columns, options)


def _sheet(schema: pa.Schema, cells: list[pa.ChunkedArray], options: ImportOptions) -> Sheet:
    """Parquet stores a pandas category of numbers as plain numbers, and says so only in a note."""
    noted = {c.get("field_name"): c for c in (schema.pandas_metadata or {}).get("columns", [])}
    for at, name in enumerate(schema.names):
        note, kind = noted.get(name, {}), cells[at].type
        if note.get("pandas_type") == "categorical" and not pa.types.is_dictionary(kind):
            levels = sorted(cells[at].drop_null().unique().to_pylist())
            ordered = bool((note.get("metadata") or {}).get("ordered"))
            cells[at] = category(
                cells[at].to_pylist(), levels, list(map(str, levels)), ordered=ordered
            )
        elif str(note.get("numpy_type")).startswith("period"):
            periods = pd.api.types.pandas_dtype(note["numpy_type"]).__from_arrow__(cells[at])
            cells[at] = pa.array(periods.to_timestamp(), from_pandas=True)
        elif pa.types.is_binary(kind):
            cells[at] = pa.array(
                [cell and cell.decode(errors="backslashreplace") for cell in cells[at].to_pylist()],
                pa.string(),
            )
        elif pa.types.is_string_view(kind):
            cells[at] = cells[at].cast(pa.large_string())
        elif not (
            is_text(cells[at])
            or pa.types.is_primitive(kind)
            or pa.types.is_dictionary(kind)
            or pa.types.is_decimal(kind)
        ):
            cells[at] = pa.array(
                [None if v is None else str(v) for v in cells[at].to_pylist()], pa.large_string()
            )
    names = ["index" if name == "__index_level_0__" else name for name in schema.names]
    return Sheet(names, cells, options, typed=True)
