import csv

import openpyxl
import pyarrow.parquet
import pytest

from engine.errors import Cancelled, TertileError
from engine.export import SourceInTheWayError, export_subset
from engine.table import source
from engine.table.column import Role
from engine.table.edits import SetRole
from engine.table.reading import read_table
from tests.tables import cells, read

TEXT = '''zip,long,x,label
02134,123456789012345678901,1.50,"a, ""b"""
00501,123456789012345678902,NA,
'''


def rows_of(path):
    with path.open(newline="", encoding="utf-8-sig") as stream:
        return list(csv.reader(stream))


@pytest.fixture
def original(tmp_path):
    path = tmp_path / "original.csv"
    path.write_text(TEXT)
    return path


def test_values_come_out_as_they_came_in(original, tmp_path):
    table = read_table(original)
    export_subset(table, list(table.by_name), tmp_path / "out.csv")
    assert rows_of(tmp_path / "out.csv") == rows_of(original)


def test_order_extra_columns_and_a_list_of_names(original, tmp_path):
    table = read_table(original).edited(SetRole(("label",), Role.TARGET))
    for name in ("out.CSV", "out.txt"):
        export_subset(table, ["x", "zip"], tmp_path / name, target=True)
    assert rows_of(tmp_path / "out.CSV")[0] == ["x", "zip", "label"]
    assert (tmp_path / "out.txt").read_text() == "x\nzip\n"


def test_a_messy_source_reads_back_equal_without_its_mess(tmp_path):
    table = read("Titel\n\ngröße;b\n1,5;2\n;\n-2,25;\nSumme;2\n".encode("cp1252"))
    export_subset(table, ["größe", "b"], tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8-sig") == "größe;b\n1,5;2\n-2,25;\n"
    assert cells(read_table(tmp_path / "out.csv")) == cells(table)


def test_a_lone_column_keeps_its_blank_rows(original, tmp_path):
    export_subset(read_table(original), ["label"], tmp_path / "out.csv")
    assert rows_of(tmp_path / "out.csv") == [["label"], ['a, "b"'], [""]]


def test_formulas_stay_text_and_numbers_stay_numbers(tmp_path):
    texts = ["=1+1", "@SUM(A1)", "-2+3", "+cmd", "-5", "+1e3", "-", "-$4"]
    table = read("k,=name\n" + "".join(f"1,{text}\n" for text in texts))
    [notice] = export_subset(table, ["=name"], tmp_path / "out.csv")
    assert [row[0] for row in rows_of(tmp_path / "out.csv")] == [
        f"'{text}" for text in ["=name", *texts[:4]]
    ] + texts[4:]
    assert notice.text.startswith("5 cells")


def test_the_source_is_replaced_only_on_request(original, tmp_path):
    table = read_table(original)
    (tmp_path / "link.csv").symlink_to(original)
    for path in (original, tmp_path / "link.csv"):
        with pytest.raises(SourceInTheWayError):
            export_subset(table, ["x"], path)
    assert original.read_text() == TEXT
    export_subset(table, ["x"], original, replace_source=True)
    export_subset(table, ["zip"], tmp_path / "later.csv")
    assert (original.read_text(), rows_of(tmp_path / "later.csv")[1]) == (
        "x\n1.50\nNA\n",
        ["02134"],
    )


def test_a_stopped_export_leaves_the_old_file_and_no_litter(original, tmp_path):
    def cancel(share):
        if share > 0.5:
            raise Cancelled

    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(Cancelled):
        export_subset(read_table(original), ["x"], tmp_path / "out.csv", progress=cancel)
    assert (tmp_path / "out.csv").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["original.csv", "out.csv"]


def test_a_large_source_that_changed_is_not_exported(original, tmp_path, monkeypatch):
    monkeypatch.setattr(source, "SNAPSHOT_BYTES", 0)
    table = read_table(original)
    original.write_text("zip\n1\n")
    with pytest.raises(TertileError, match="has changed"):
        export_subset(table, ["zip"], tmp_path / "out.csv")


@pytest.mark.parametrize(
    ("names", "name", "cause"),
    [
        (["x"], "out.doc", "must end in"),
        ([], "out.csv", "no columns"),
        (["x"], "no/out.csv", "could not be written"),
    ],
)
def test_failures_name_their_cause(original, tmp_path, names, name, cause):
    with pytest.raises(TertileError, match=cause):
        export_subset(read_table(original), names, tmp_path / name)


AWKWARD = (
    "zip,long,x,stray,=name\n02134,123456789012345678901,1.50,3,=1+1\n"
    "00501,123456789012345678902,NA,<5,<r>x</r>\n10001,123456789012345678903,2,4,\n"
)


def test_excel_gets_text_cells_for_codes_and_formulas(tmp_path):
    table = read(AWKWARD)
    export_subset(table, list(table.by_name), tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert list(sheet.values) == [
        ("zip", "long", "x", "stray", "=name"),
        ("02134", "123456789012345678901", 1.5, 3, "=1+1"),
        ("00501", "123456789012345678902", None, "<5", "<r>x</r>"),
        (10001, "123456789012345678903", 2, 4, None),
    ]
    assert {cell.data_type for row in sheet for cell in row} == {"s", "n"}


def test_parquet_gets_numbers_only_where_nothing_is_lost(tmp_path):
    table = read(AWKWARD)
    export_subset(table, list(table.by_name), tmp_path / "out.parquet")
    assert pyarrow.parquet.read_table(tmp_path / "out.parquet").to_pydict() == {
        "zip": ["02134", "00501", "10001"],
        "long": [f"12345678901234567890{digit}" for digit in "123"],
        "x": [1.5, None, 2],
        "stray": ["3", "<5", "4"],
        "=name": ["=1+1", "<r>x</r>", None],
    }


def test_a_subset_too_wide_for_excel_is_refused(tmp_path):
    table = read("1.5," * 16_384 + "2\n")
    with pytest.raises(TertileError, match="CSV or Parquet"):
        export_subset(table, list(table.by_name), tmp_path / "out.xlsx")
    assert list(tmp_path.iterdir()) == []
