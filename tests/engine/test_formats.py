import datetime as dt
import gzip
import io
import zipfile
from decimal import Decimal
from types import SimpleNamespace

import numpy as np
import openpyxl
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest
import scipy.io
import scipy.sparse

from engine.association import association_matrix
from engine.errors import TertileError
from engine.export import export_subset
from engine.table import limits
from engine.table.column import Kind, Role
from engine.table.reading import read_start, read_table
from engine.table.source import ImportOptions, Source
from engine.table.variables import Variables
from tests.tables import cells, codes, factor_table, read

FRAME = pd.DataFrame(
    {
        "day": pd.date_range("2024-01-30", periods=6, freq="12h"),
        "x": [1.5, -2.25, np.nan, 4, 1e-7, 123456.789],
        "n": [3, 1, 4, 1, 5, 9],
        "city": ["Zürich", "Paris", "Zürich", "Oslo", "Paris", "Oslo"],
    }
)
WRITERS = {
    "t.csv.gz": lambda path: FRAME.to_csv(path, index=False),
    "t.zip": lambda path: FRAME.to_csv(path, index=False, sep=";", decimal=","),
    "t.xlsx": lambda path: FRAME.to_excel(path, index=False),
    "offset.xlsx": lambda path: FRAME.to_excel(path, index=False, startrow=3, startcol=2),
    "t.ods": lambda path: FRAME.to_excel(path, index=False),
    "t.parquet": FRAME.to_parquet,
    "t.feather": FRAME.to_feather,
    "t.sav": lambda path: pyreadstat.write_sav(FRAME, path),
    "t.dta": lambda path: pyreadstat.write_dta(FRAME, path),
    "t.sas7bdat": lambda path: pyreadstat.write_sas7bdat(FRAME, path),
    "t.xpt": lambda path: pyreadstat.write_xport(FRAME, path),
    "parquet-named.csv": FRAME.to_parquet,
    "text-named.xls": lambda path: FRAME.to_csv(path, index=False, sep="\t"),
}
SHAPES = {
    "ALLAML.mat": (72, 7130),
    "AirQualityUCI.csv": (9357, 15),
    "AirQualityUCI.xlsx": (9357, 15),
    "AmesHousing.csv": (2930, 82),
    "TOX_171.mat": (171, 5749),
    "appliances.csv": (19735, 29),
    "colon.mat": (62, 2001),
    "credit-g.arff": (1000, 21),
    "glass.csv": (214, 10),
    "horse-colic.csv": (300, 28),
    "iris_uci.csv": (150, 5),
    "labor.arff": (57, 17),
    "lung_small.mat": (73, 326),
    "lymphoma.mat": (96, 4027),
    "madelon.mat": (2600, 501),
    "orlraws10P.mat": (100, 10305),
    "pima.csv": (768, 9),
    "warpPIE10P.mat": (210, 2421),
    "winequality-red.csv": (1599, 12),
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_reads_and_exports_as_the_csv(tmp_path, name):
    WRITERS[name](tmp_path / name)
    table, expected = read_table(tmp_path / name), cells(read(FRAME.to_csv(index=False)))
    assert cells(table) == expected
    assert [column.role for column in table.columns] == [Role.TIME, *[Role.FEATURE] * 3]
    for out in ("out.csv", "out.xlsx", "out.parquet"):
        export_subset(table, table.features, tmp_path / out, identifiers=True)
        assert cells(read_table(tmp_path / out)) == expected


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "text-named.xls"])
def test_a_file_cut_short_gets_a_message(tmp_path, name):
    WRITERS[name](tmp_path / name)
    content = (tmp_path / name).read_bytes()
    with pytest.raises(TertileError, match="damaged"):
        read(content[: len(content) // 3], name)


@pytest.mark.parametrize("name", SHAPES)
def test_the_public_files_open_with_no_options(data, name):
    table = read_table(data / name)
    assert (table.rows, len(table.columns)) == SHAPES[name]
    assert ("missing-code" in codes(table)) == name.startswith("Air")
    assert table.target_name == ("Y" if name.endswith(".mat") else None)
    ignored = [column.name for column in table.columns if column.role is Role.IGNORED]
    assert ignored == {"Air": ["Time"], "Ame": ["Order", "PID"]}.get(name[:3], [])


def test_air_quality_is_the_same_from_text_and_workbook(data):
    text, book = (read_table(data / f"AirQualityUCI.{suffix}") for suffix in ("csv", "xlsx"))
    frame = pd.read_csv(data / "AirQualityUCI.csv", sep=";", decimal=",").iloc[:9357, 2:15]
    first, second = (association_matrix(Variables.of(t.analysed)).values for t in (text, book))
    np.testing.assert_allclose(first, frame.mask(frame == -200).corr(), atol=1e-12)
    np.testing.assert_allclose(first, second, atol=1e-3)
    np.testing.assert_array_equal(text.in_role(Role.TIME).values, book.in_role(Role.TIME).values)
    assert set(np.diff(text.in_role(Role.TIME).values)) == {3600}


def test_a_workbook_with_notes_a_title_and_mixed_cells(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active.append(["Read me first"])
    rows = [
        ["Survey"],
        [],
        ["x", "ok"],
        [1.5, True],
        ["2.5", False],
        ["n/a", True],
        ["#DIV/0!", False],
        [4, True],
        ["Total", 3],
    ]
    for name in ("Data", "More"):
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    table = read_table(tmp_path / "t.xlsx")
    assert cells(table)["x"] == ["1.5", "2.5", "", "", "4"]
    assert (table.options.sheet, table.sheets) == ("Data", ("Notes", "Data", "More"))
    assert codes(table) == {"other-sheets", "title-rows", "footer-rows"}
    assert [
        read_table(tmp_path / "t.xlsx", ImportOptions(sheet=s)).options.sheet for s in ("more", "3")
    ] == ["More"] * 2
    with pytest.raises(TertileError, match="Notes, Data, More"):
        read_table(tmp_path / "t.xlsx", ImportOptions(sheet="Other"))


def test_a_zip_offers_its_tables():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in {
            "README.txt": "words " * 99,
            "__MACOSX/._a.csv": "\0",
            "d/a.csv": "a,b\n1,2\n3,4\n",
            "b.csv": "c,d\n1,2\n",
        }.items():
            archive.writestr(name, text)
    assert list(read(packed.getvalue()).by_name) == ["a", "b"]
    assert list(read(packed.getvalue(), sheet="b.csv").by_name) == ["c", "d"]


@pytest.mark.parametrize("suffix", ["parquet", "feather"])
def test_arrow_files_keep_their_declared_kinds(tmp_path, suffix):
    frame = pd.DataFrame(
        {
            "size": pd.Categorical(["big", "small", None, "big"], ["small", "big"], ordered=True),
            "code": pd.Categorical([7, 3, 7, 3]),
            "zip": ["02134", "10001"] * 2,
            "price": [Decimal("1.50"), Decimal("2.25")] * 2,
            "tags": [[1], [2, 3]] * 2,
            "at": [dt.time(9), dt.time(10)] * 2,
        }
    )
    getattr(frame, f"to_{suffix}")(tmp_path / f"t.{suffix}")
    table = read_table(tmp_path / f"t.{suffix}")
    assert [column.kind for column in table.columns] == [
        "ordered",
        "category",
        "category",
        "number",
        "category",
        "time",
    ]
    assert (table.by_name["size"].levels, cells(table)["zip"][0], cells(table)["size"][2]) == (
        ("small", "big"),
        "02134",
        "",
    )


def test_spss_labels_measures_and_missing_values(tmp_path):
    frame = pd.DataFrame(
        {"agree": [1.0, 3, 2, 9], "sex": [2.0, 1, 1, 2], "age": [30.0, 41, 98, 52]}
    )
    pyreadstat.write_sav(
        frame,
        tmp_path / "t.sav",
        variable_value_labels={
            "agree": {1: "no", 2: "maybe", 3: "yes"},
            "sex": {1: "male", 2: "female"},
            "age": {98: "98 or more"},
        },
        variable_measure={"agree": "ordinal", "age": "scale"},
        missing_ranges={"agree": [9]},
    )
    table = read_table(tmp_path / "t.sav")
    assert [(c.kind, c.levels) for c in table.columns] == [
        (Kind.ORDERED, ("no", "maybe", "yes")),
        (Kind.CATEGORY, ("male", "female")),
        (Kind.NUMBER, ()),
    ]
    assert cells(table)["agree"] == ["no", "yes", "maybe", ""]


def test_arff_dense_and_sparse():
    head = "% note\n@RELATION r\n@attribute 'a b' integer\n@attribute grade {3,1,'é, x'}\n"
    dense = read(
        head + "@attribute day date \"dd/MM/yyyy\"\n@data\n1.5,1,01/02/2024\n?,'é, x',01/03/2024\n",
        "t.arff",
    )
    assert cells(dense) == {
        "a b": ["1.5", ""],
        "grade": ["1", "é, x"],
        "day": ["2024-02-01 00:00:00", "2024-03-01 00:00:00"],
    }
    assert dense.by_name["grade"].levels == ("3", "1", "é, x")
    assert cells(read(head + "@data\n{0 2}\n{1 1}\n", "t.arff")) == {
        "a b": ["2", "0"],
        "grade": ["3", "1"],
    }
    with pytest.raises(TertileError, match="line 6"):
        read(head + "@data\n1,7\n", "t.arff")


@pytest.mark.parametrize("form", [np.asarray, np.transpose, scipy.sparse.csc_array])
def test_matlab(tmp_path, form):
    X = factor_table(6, 3).to_numpy()
    scipy.io.savemat(tmp_path / "t.mat", {"X": form(X), "Y": [-1, 1] * 3})
    table = read_table(tmp_path / "t.mat")
    np.testing.assert_array_equal([column.values for column in table.columns[:3]], X.T)
    assert (table.target.kind, table.target.levels) == (Kind.CATEGORY, ("-1", "1"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [({"a": 1, "b": 2}, "only: a, b"), ({"X": np.eye(3), "Y": [1, 2]}, "3 rows, but Y has 2")],
)
def test_matlab_without_a_fitting_x_and_y(tmp_path, content, cause):
    scipy.io.savemat(tmp_path / "t.mat", content)
    with pytest.raises(TertileError, match=cause):
        read_table(tmp_path / "t.mat")


@pytest.fixture
def little_memory(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10**8))


@pytest.mark.usefixtures("little_memory")
def test_what_would_not_fit_is_refused_before_it_is_read(tmp_path):
    text = b"a,b\n" + b"0,0\n" * 20_000_000
    with zipfile.ZipFile(tmp_path / "t.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("t.csv", text)
    (tmp_path / "t.gz").write_bytes(gzip.compress(text, 1))
    (tmp_path / "t.csv").write_bytes(text)
    pyarrow.parquet.write_table(pa.table({"a": pa.nulls(10**7, pa.int8())}), tmp_path / "t.parquet")
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "t.xlsx")
    for path in tmp_path.iterdir():
        with pytest.raises(TertileError, match=r"needs about [\d,.]+ GB of memory"):
            read_table(path)


def test_too_many_columns_are_refused():
    with pytest.raises(TertileError, match=f"limit is {limits.MAX_COLUMNS:,}"):
        read("1," * limits.MAX_COLUMNS + "1\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_preview_reads_only_the_start(encoding):
    table, whole = read_start(
        Source("t.csv", ("a,é\n" + "1.25,2.5\n" * 1_200_000).encode(encoding)), ImportOptions()
    )
    assert (whole, list(table.by_name), table.columns[1].missing) == (False, ["a", "é"], 0)
    assert 400_000 < table.rows < 1_200_000
