import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import TertileError
from engine.export import export_subset
from engine.table.column import Kind, Role
from engine.table.edits import OrderLevels, SetKind, SetMissing, SetRole, UseAnyway
from engine.table.filters import KeepRows
from engine.table.joining import Join
from engine.table.reading import read_again, read_table
from engine.table.source import ImportOptions
from tests.tables import cells, codes, factor_table, read

PEOPLE = """id,age,mood,pain,seen
007,30,Good,Bad,2024-01-01 09:00
008,,Bad,Bad,2024-01-02 10:00
009,52,OK,OK,2024-01-02 11:00
010,99,Good,OK,2024-01-03 12:00
"""
GENES = (
    "gene,about,s1,s2,s3,s4\nTP53,tumour protein,1.50,2,3.5,NA\nMYC,growth,4,05,6,7\n"
    "EGFR,receptor,8,9,1,2\n"
)


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("age>=52", "9 10"),
        ("AGE != 30", "9 10"),
        ("age is blank", "8"),
        ("age is not blank", "7 9 10"),
        ("mood == good", "7 10"),
        ("mood contains o", "7 9 10"),
        ("seen = 2024-01-02", "8 9"),
        ("seen <= 2024-01-02", "7 8 9"),
        ("seen > 2024-01-02 10:30", "9 10"),
    ],
)
def test_filters(condition, kept):
    assert cells(read(PEOPLE).edited(KeepRows.parse(condition)))["id"] == kept.split()


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("age", "no condition"),
        ("age>old", "like 99"),
        ("age>200", "No row"),
        ("mood<OK", "no order"),
        ("mood=Fine", "Bad, Good, OK"),
        ("seen>01/02/2024", "like 2024"),
    ],
)
def test_bad_filters_say_why(condition, cause):
    with pytest.raises(TertileError, match=cause):
        read(PEOPLE).edited(KeepRows.parse(condition))


def test_one_order_serves_many_columns():
    table = read(PEOPLE).edited(OrderLevels(("mood", "pain"), ("bad", "OK", "Good")))
    assert [(c.kind, c.levels) for c in table.columns[2:4]] == [
        (Kind.ORDERED, ("Bad", "OK", "Good")),
        (Kind.ORDERED, ("Bad", "OK")),
    ]
    assert cells(table) == cells(read(PEOPLE))
    assert table.edited(KeepRows.parse("mood>=OK")).rows == 3
    with pytest.raises(TertileError, match="leaves out labels of mood: Good"):
        table.edited(OrderLevels(("mood",), ("Bad", "OK")))


def test_missing_codes_in_numbers_and_labels():
    table = read(PEOPLE).edited(SetMissing(("age", "mood"), ("99", "ok")))
    assert (cells(table)["age"], cells(table)["mood"]) == (
        ["30", "", "52", ""],
        ["Good", "Bad", "", "Good"],
    )
    assert "in 2 cells" in table.notices[-1].text


def test_any_step_can_be_removed_and_all_are_replayed_from_the_source():
    steps = [
        SetMissing(("age",), ("99",)),
        KeepRows.parse("age is not blank"),
        SetKind(("age",), Kind.CATEGORY),
        SetRole(("mood",), Role.TARGET),
    ]
    table = read(PEOPLE).replayed(steps)
    assert (table.rows, table.replayed(steps[1:]).rows, table.replayed([]).rows) == (2, 3, 4)
    again = read_again(table, ImportOptions(separator=","))
    assert (cells(again), again.target_name, again.edits) == (cells(table), "mood", tuple(steps))
    assert "dropped-step" in codes(read_again(table, ImportOptions(header=False)))


def test_what_was_left_out_can_be_used_anyway():
    table = read("name,x\nann,1\nbo,2\ncy,4\n")
    assert (table.features, table.edited(UseAnyway(("name",))).features) == (("x",), ("name", "x"))


def test_transposing_genes_in_rows(tmp_path):
    table = read(GENES, transpose=True)
    assert cells(table) == {
        "sample": ["s1", "s2", "s3", "s4"],
        "TP53": ["1.5", "2", "3.5", ""],
        "MYC": ["4", "5", "6", "7"],
        "EGFR": ["8", "9", "1", "2"],
    }
    assert codes(table) == {"descriptions", "identifier"}
    export_subset(table, ["MYC", "TP53"], tmp_path / "out.csv", identifiers=True)
    assert (
        tmp_path / "out.csv"
    ).read_text() == "sample,MYC,TP53\ns1,4,1.50\ns2,05,2\ns3,6,3.5\ns4,7,NA\n"


def test_a_header_without_a_name_above_the_row_names():
    assert cells(read("s1\ts2\nTP53\t1\t2\nMYC\t3\t4\nEGFR\t5\t7\n"))["s2"] == ["2", "4", "7"]


def test_a_join_reports_unmatched_and_repeated_keys(tmp_path):
    labels = read(
        "class,patient,age\nill,9,1\nwell,7,2\nwell,7,2\nill,10,3\nwell,10,3\nill,44,4\n",
        "labels.csv",
    )
    join = Join.guess(read(PEOPLE), labels)
    table = read(PEOPLE).edited(join)
    assert (join.key, join.other_key) == ("id", "patient")
    assert (cells(table)["class"], cells(table)["age_2"]) == (
        ["well", "", "ill", ""],
        ["2", "", "1", ""],
    )
    keys = {notice.code: notice.text.rpartition(": ")[2] for notice in table.notices}
    assert keys == {
        "unmatched-rows": "8.",
        "unused-keys": "44.",
        "conflicting-keys": "10.",
        "repeated-keys": "7.",
        "repeated-names": "age_2.",
    }
    export_subset(table.edited(KeepRows.parse("id<10")), ["id", "class"], tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "id,class\n007,well\n008,\n009,ill\n"
    with pytest.raises(TertileError, match="No value of mood"):
        table.edited(Join(labels, "mood", "class"))


@given(seed=st.integers(0, 999))
def test_a_join_equals_pandas_left_merge(seed):
    random = np.random.default_rng(seed)
    left = pd.DataFrame({"k": [f"s{n}" for n in random.integers(30, size=25)], "x": range(25)})
    right = pd.DataFrame(
        {"k": [f"S{n}" for n in random.permutation(30)[:20]], "v": random.integers(99, size=20)}
    )
    table = read(left.to_csv(index=False)).edited(Join(read(right.to_csv(index=False)), "k", "k"))
    expected = left.merge(right.assign(k=right.k.str.lower()), how="left")
    np.testing.assert_array_equal(table.by_name["v"].values, expected.v)


def test_genes_in_rows_with_a_label_file_equal_the_matrix(tertile, data, tmp_path):
    table = read_table(data / "lung_small.mat")
    samples = [f"s{row}" for row in range(table.rows)]
    pd.DataFrame({c.name: c.values for c in table.columns[:-1]}, samples).T.to_csv(
        tmp_path / "genes.csv"
    )
    pd.DataFrame({"name": samples, "Y": cells(table)["Y"]})[::-1].to_excel(
        tmp_path / "labels.xlsx", index=False
    )
    joined = tertile(
        "graph",
        tmp_path / "genes.csv",
        "--transpose",
        "--join",
        tmp_path / "labels.xlsx",
        "--as-category",
        "Y",
        "--target",
        "Y",
        "--json",
    )
    assert joined.data["eta"] == pytest.approx(
        tertile("graph", data / "lung_small.mat", "--json").data["eta"]
    )


def test_the_edits_on_the_command_line(tertile, tmp_path):
    (tmp_path / "t.csv").write_text(PEOPLE)
    done = tertile(
        "inspect",
        tmp_path / "t.csv",
        "--missing",
        "age=99",
        "--levels",
        "mood,pain=Bad,OK,Good",
        "--where",
        "mood>Bad",
        "--feature",
        "id",
        "--json",
    )
    columns = {column["name"]: column for column in done.data["columns"]}
    assert (done.data["rows"], columns["age"]["missing"], columns["id"]["role"]) == (
        3,
        1,
        "feature",
    )
    assert (columns["mood"]["kind"], columns["mood"]["levels"]) == (
        "ordered",
        ["Bad", "OK", "Good"],
    )


def test_a_refused_missing_code_stays_refused_when_the_file_is_read_again():
    frame = factor_table(50, 4)
    frame.iloc[::5] = -200
    table = read(frame.to_csv(index=False))
    missing = [
        read_again(t, ImportOptions()).columns[0].missing for t in (table, table.replayed([]))
    ]
    assert missing == [10, 0]
