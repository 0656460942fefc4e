import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.tables import linked_table

ROOT = Path(__file__).parents[1]


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    copy, site = tmp_path / "copy", tmp_path / "site"
    shutil.copytree(
        ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build")
    )
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-deps",
        "--no-index",
        "--target",
        site,
    ]
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation"],
        cwd=copy,
        check=True,
        capture_output=True,
    )
    subprocess.run([*pip, *copy.glob("dist/*.whl")], check=True)
    wanted = {
        path.relative_to(ROOT)
        for folder in ("engine", "gui", "resources")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".svg")
    }
    assert [path for path in wanted if not (site / path).exists()] == []
    linked_table().to_csv(tmp_path / "table.csv", index=False)
    command = [site / "bin" / "tertile", "graph", "table.csv", "--json"]
    done = subprocess.run(
        command,
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(site)},
        check=True,
        capture_output=True,
    )
    assert json.loads(done.stdout)["pruned"] == ["loner"]
