"""Large files, each opened in a process of its own."""

import json
import sys
import time

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from engine.table.reading import read_table
from tests.benchmark.measuring import against, in_fresh_process, under, verdict
from tests.benchmark.window import screen
from tests.tables import factor_table

ROWS, COLUMNS = 1_000_000, 100


def rows():
    with screen() as (folder, env):
        size, table = f"{ROWS:,} x {COLUMNS}", pa.table(factor_table(ROWS, COLUMNS, decimals=6))
        pyarrow.csv.write_csv(table, folder / "tall.csv")
        pyarrow.parquet.write_table(table, folder / "tall.parquet")
        ours, theirs = (
            min(in_fresh_process("scale", reader, folder / "tall.csv")["seconds"] for _ in range(3))
            for reader in ("tertile", "arrow")
        )
        yield against(f"Reading a CSV, {size}", ours, "pyarrow", theirs, within=1.5)
        for kind in ("CSV", "Parquet"):
            took = in_fresh_process("tour", folder / f"tall.{kind.lower()}", "x0", "open", env=env)
            yield under(f"Open to the drawn graph, {kind}, {size}", took["open"], 15)
            yield under("Longest stall meanwhile", took["stall"], 0.1)
            share, peak = took["peak"] / (8 * ROWS * COLUMNS), f"{took['peak'] / 1e9:.1f} GB"
            yield (
                "Peak memory meanwhile",
                peak,
                "",
                f"{share:.1f}x the table",
                "3x",
                verdict(share <= 3),
            )
        yield under(f"Longest stall in the Data tab, {size}", took["browse"], 0.1)
        pyarrow.csv.write_csv(pa.table(factor_table(200, 50_000, decimals=4)), folder / "wide.csv")
        took = in_fresh_process("tour", folder / "wide.csv", "x0", "open", env=env)
        yield under("Longest stall in the Data tab, 200 x 50,000", took["browse"], 0.1)


if __name__ == "__main__":
    started = time.perf_counter()
    table = {"tertile": read_table, "arrow": pyarrow.csv.read_csv}[sys.argv[1]](sys.argv[2])
    print(json.dumps({"seconds": time.perf_counter() - started}))
