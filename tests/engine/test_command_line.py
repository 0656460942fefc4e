import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from tests.tables import linked_table

ROOT = Path(__file__).parents[2]


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "table.csv"
    linked_table().assign(k=1).to_csv(path, index=False)
    return path


def test_inspect(tertile, file):
    done = tertile("inspect", file, "--target", "Y", "--ignore", "p,q", "--json")
    columns = {column["name"]: column for column in done.data["columns"]}
    assert done.data["rows"] == 120
    assert columns["k"] == {
        "name": "k",
        "kind": "number",
        "role": "ignored",
        "missing": 0,
        "flags": ["constant"],
    }
    assert (columns["y"]["role"], columns["q"]["role"]) == ("target", "ignored")
    assert done.data["notices"][0]["text"] in done.err


def test_matrix_has_null_for_a_constant(tertile, file):
    result = tertile("matrix", file, "--method", "kendall", "--json").data
    assert result["values"][0][1] == pytest.approx(pd.read_csv(file).corr("kendall").a.b)
    assert (result["columns"][-1], result["values"][-1], result["n"][0]) == (
        "k",
        [None] * 8,
        [120] * 8,
    )


def test_graph_of_appliances(tertile, data):
    result = tertile("graph", data / "appliances.csv", "--target", "T_out", "--json").data
    assert round(result["sigma"], 6) == 0.650435
    assert [len(layer) for layer in result["layers"]] == [4, 8, 10]
    assert [bridge[:2] for bridge in result["bridges"]] == [["RH_out", "RH_6"], ["RH_6", "T7"]]
    assert (len(result["eta"]), list(result["pruned_to_target"])) == (22, result["pruned"])


def test_select(tertile, file):
    result = tertile(
        "select", file, "--target", "y", "--selector", "graph", "--k", 3, "--json"
    ).data
    assert (result["columns"], result["scores"]["loner"]) == (["a", "b", "c"], 0)


def test_evaluate(tertile, file):
    result = tertile(
        "evaluate", file, "--target", "y", "--selector", "without-t3", "--columns", "a,b", "--json"
    ).data
    rows = {row["name"]: row for row in result["results"]}
    assert result["validation"] == "shuffled"
    assert {name: row["n_columns"] for name, row in rows.items()} == {
        "all": 6,
        "without-t3": 3,
        "hand-picked": 2,
        "baseline": 0,
    }
    assert list(rows["all"]["metrics"]) == ["rmse", "mae", "smape", "r2"]
    assert rows["hand-picked"]["metrics"]["r2"] > 0.9 > 0.1 > rows["without-t3"]["metrics"]["r2"]


def test_export(tertile, file, tmp_path):
    assert (
        tertile(
            "export", file, "--target", "y", "--selector", "graph", "-o", tmp_path / "out.csv"
        ).status
        == 0
    )
    pd.testing.assert_frame_equal(
        pd.read_csv(tmp_path / "out.csv"), linked_table().drop(columns="loner")
    )
    refused = tertile("export", file, "--columns", "a", "-o", file)
    assert (refused.status, "--replace-source" in refused.err) == (2, True)


@pytest.mark.parametrize(
    ("command", "word"),
    [
        ("inspect", "constant"),
        ("matrix", "1.000"),
        ("graph", "sigma"),
        ("select", "5 of 6"),
        ("evaluate", "RMSE"),
    ],
)
def test_readable_output(tertile, file, command, word):
    assert word in tertile(command, file, "--target", "y").out


def test_names_cannot_steer_the_terminal(tertile, tmp_path):
    (tmp_path / "t.csv").write_text("\x1b[31mred,b\n1,2\n")
    assert "\\x1b[31mred" in tertile("inspect", tmp_path / "t.csv").out


@pytest.mark.parametrize("command", ["graph", "select"])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" * 9, "binary"),
        (b"a\n1\n2\n4\n", "only one column"),
        (b"a,b\n1,2\n1,2\n1,2\n", "constant"),
    ],
)
def test_bad_files_exit_2_with_one_message(tertile, tmp_path, command, content, cause):
    if content is not None:
        (tmp_path / "bad.csv").write_bytes(content)
    done = tertile(command, tmp_path / "bad.csv")
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert cause in done.err.partition("bad.csv")[2]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("evaluate", "--target"),
        ("graph --target nope", "no column 'nope'"),
        ("graph --alpha 0.5", "0 to 0.3"),
        ("select --selector magic", "no selector"),
        ("select --k 0", "at least 1"),
        ("evaluate --target y --columns a,y", "role target"),
    ],
)
def test_bad_arguments_exit_2(tertile, file, arguments, cause):
    command, *rest = arguments.split()
    done = tertile(command, file, *rest)
    assert (done.status, cause in done.err) == (2, True)


def test_no_pair_above_sigma_is_an_empty_graph_with_a_notice(tertile, file):
    result = tertile("graph", file, "--ignore", "a,b,c,p", "--json").data
    assert (result["layers"], result["notices"][-1]["code"]) == ([[], [], []], "empty-graph")


def test_the_pearson_graph_loads_no_qt_compiler_or_models(file):
    code = (
        "import sys, main; main.main(); print({'PySide6', 'numba', 'sklearn'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, "graph", file],
        cwd=ROOT,
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.endswith("set()\n")
