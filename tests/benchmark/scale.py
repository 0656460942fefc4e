"""Large files, each opened in a process of its own."""

import json
import sys
import time

import pyarrow as pa
import pyarrow.csv

from engine.table.reading import read_table
from tests.benchmark.measuring import against, in_fresh_process, under, verdict
from tests.benchmark.window import screen
from tests.tables import factor_table

ROWS, COLUMNS = 1_000_000, 100


def rows():
    with screen() as (folder, env):
        path, size = folder / "tall.csv", f"{ROWS:,} x {COLUMNS}"
        pyarrow.csv.write_csv(pa.table(factor_table(ROWS, COLUMNS, decimals=6)), path)
        ours, theirs = (
            min(in_fresh_process("scale", reader, path)["seconds"] for _ in range(3))
            for reader in ("tertile", "arrow")
        )
        yield against(f"Reading a CSV, {size}", ours, "pyarrow", theirs, within=1.5)
        took = in_fresh_process("session", path, "x0", "open", env=env)
        yield under(f"Open to the drawn graph, CSV, {size}", took["open"], 15)
        yield under("Longest stall meanwhile", took["stall"], 0.1)
        share = took["peak"] / (8 * ROWS * COLUMNS)
        yield (
            "Peak memory meanwhile",
            f"{took['peak'] / 1e9:.1f} GB",
            "",
            f"{share:.1f}x the table",
            "3x",
            verdict(share <= 3),
        )


if __name__ == "__main__":
    started = time.perf_counter()
    table = {"tertile": read_table, "arrow": pyarrow.csv.read_csv}[sys.argv[1]](sys.argv[2])
    print(json.dumps({"seconds": time.perf_counter() - started}))
