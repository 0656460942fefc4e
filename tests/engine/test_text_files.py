import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import TertileError
from engine.table.reading import read_table
from tests.tables import cells, codes, factor_table, read

CLEAN = "city,temp,count\nZürich,12.5,1200\nParis,-3.25,7\nZürich,0.5,\nParis,8,41\n"
EXPECTED = {
    "city": ["Zürich", "Paris"] * 2,
    "temp": ["12.5", "-3.25", "0.5", "8"],
    "count": ["1200", "7", "", "41"],
}
HEADER, BODY = CLEAN.split("\n", 1)
AS_SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": CLEAN.replace(",\n", ",NA\n").replace(",", "   "),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "title": f"Weather report\n\n{CLEAN}",
    "title with a comma": f"Weather, 2024\n{CLEAN}",
    "padded title": f"Weather report,,\n,,\n{CLEAN}",
    "export details": f"Exported:,2024-01-31\nRows:,4\n\n{CLEAN}",
    "comments": f"# made by logger 3\n# v2\n{CLEAN}",
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "units row": f"{HEADER}\n,°C,n\n{BODY}",
    "group names above": f",Measured,\n{CLEAN}",
    "empty rows": "\n" + CLEAN.replace("7\n", "7\n\n,,\n   \n") + ",,\n\n",
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "separator after each row": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "row that ends early": CLEAN.replace("0.5,", "0.5"),
    "spaces": CLEAN.replace(",", " , "),
    "space before a quote": CLEAN.replace(",12.5", ', "12.5"'),
    "total": CLEAN + "Total,17.75,1248\n",
    "footnote": CLEAN + "\nSource: the weather office\n",
    "repeated header": CLEAN.replace("7\n", f"7\n{HEADER}\n"),
    "letter case": CLEAN.replace("Paris,8", "PARIS,8"),
}


@pytest.mark.parametrize("text", AS_SAVED.values(), ids=AS_SAVED)
def test_a_file_as_saved_reads_as_the_clean_one(text):
    assert cells(read(text)) == EXPECTED


def test_only_what_was_skipped_gets_a_notice():
    assert codes(read(CLEAN)) == set()
    assert codes(read(AS_SAVED["title"] + "Total,1,2\n")) == {"title-rows", "footer-rows"}


@given(
    seed=st.integers(0, 999),
    rows=st.integers(4, 30),
    separator=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    blank=st.sampled_from(["", "NA", "?", "n/a", "#N/A", "NULL"]),
    title=st.sampled_from(["", "Survey\n", "Survey of 2024\n\n"]),
    dates=st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %b %Y"]),
)
def test_any_dialect_reads_back_equal(
    seed, rows, separator, decimal, encoding, ending, quoting, blank, title, dates
):
    frame = factor_table(rows, 3, blanks=0.1, decimals=2, seed=seed)
    frame["größe"] = np.resize(["a;b, c", 'say "hi"', "two\nlines"], rows)
    frame["day"] = pd.date_range("2023-12-29", periods=rows)
    text = frame.to_csv(
        index=False,
        sep=separator,
        decimal=decimal,
        quoting=quoting,
        na_rep=blank,
        lineterminator=ending,
        date_format=dates,
    )
    table = read((title + text).encode(encoding))
    assert list(table.by_name) == list(frame)
    np.testing.assert_array_equal(
        [column.values for column in table.columns[:3]], frame.iloc[:, :3].T
    )
    assert cells(table)["größe"] == frame["größe"].tolist()
    assert cells(table)["day"] == [f"{day} 00:00:00" for day in frame.day.dt.date]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;b\n12,5;3,0\n", {"a": ["12.5"], "b": ["3"]}),
        ("x\n1,5\n2,25\n3\n", {"x": ["1.5", "2.25", "3"]}),
        ("body mass\n1.5\n2\n", {"body mass": ["1.5", "2"]}),
        ("1,2.5\n3,?\n", {"column_1": ["1", "3"], "column_2": ["2.5", ""]}),
        (",a,a\n5,1,2\n", {"column_1": ["5"], "a": ["1"], "a_2": ["2"]}),
        (
            "land,2019,2020\nA,4,9\nB,7,1\n",
            {"land": ["A", "B"], "2019": ["4", "7"], "2020": ["9", "1"]},
        ),
        ("x,y\na,a\nb,b\n", {"x": ["a", "b"], "y": ["a", "b"]}),
        (
            "a,b,c\n1,,\n2,3,4\n5,6,7\n",
            {"a": ["1", "2", "5"], "b": ["", "3", "6"], "c": ["", "4", "7"]},
        ),
        (
            "1,,\n2,3,9\n5,6,8\n",
            {"column_1": ["1", "2", "5"], "column_2": ["", "3", "6"], "column_3": ["", "9", "8"]},
        ),
    ],
)
def test_small_files(text, expected):
    assert cells(read(text)) == expected


def test_every_guess_can_be_overruled():
    text = "7!8\n1!2,500\n3!4,250\n".encode("cp1250")
    table = read(text, separator="!", decimal=".", header=True, skip_rows=0, encoding="cp1250")
    assert cells(table) == {"7": ["1", "3"], "8": ["2500", "4250"]}


def test_a_large_file_may_change_late(tmp_path):
    out = io.StringIO()
    csv.writer(out).writerows(
        [
            ("whole", "stray", "city"),
            *[(100000, 2.125, "Paris")] * 1_000_000,
            (0.5, "error", "Zürich"),
        ]
    )
    (tmp_path / "late.csv").write_bytes(out.getvalue().encode("cp1252"))
    table = read_table(tmp_path / "late.csv")
    assert [column.text(column.values[-1]) for column in table.columns] == ["0.5", "", "Zürich"]
    assert "'error' in row 1,000,001" in table.notices[-1].text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\n \n", "empty"),
        (b"a,b\n", "no rows"),
        (bytes(range(256)) * 9, "binary"),
        (b"a,b\n1,2\n3,4,5\n6,7\n8,9\n", "Line 3 has 3 cells"),
        (b'a,b\n1,"x\n2,y\n3,z\n', "never closed"),
        (b'a,b\n"1,x\n2,y\n3,z\n', "never closed"),
    ],
)
def test_bad_input_names_its_cause(content, cause):
    with pytest.raises(TertileError, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"encoding": "klingon"}, "klingon"),
        ({"encoding": "ascii"}, "ascii"),
        ({"separator": "ab"}, "one character"),
        ({"skip_rows": -1}, "negative"),
        ({"skip_rows": 99}, "99"),
    ],
)
def test_bad_options_name_their_cause(options, cause):
    with pytest.raises(TertileError, match=cause):
        read(CLEAN, **options)


@given(st.text(alphabet='ab1.,;"\n\r\t -é\0', max_size=40))
def test_any_text_gives_a_table_or_a_message(text):
    try:
        outcome = read(text).rows
    except TertileError as error:
        outcome = len(str(error))
    assert outcome > 0
