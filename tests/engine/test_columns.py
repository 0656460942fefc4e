import numpy as np
import pandas as pd
import pytest

from engine.errors import TertileError
from engine.table.column import Kind, Role
from engine.table.edits import SetKind, SetRole
from tests.tables import cells, codes, linked_table, read, table_of


def one_column(*texts, name="x", **options):
    table = read(
        f"k\t{name}\n" + "".join(f"{at}.5\t{text}\n" for at, text in enumerate(texts)), **options
    )
    return table.by_name[name].kind, cells(table)[name], codes(table) - {"constant", "identifier"}


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1,234.5", "1234.5"),
        ("1.234,5", "1234.5"),
        ("1 234,5", "1234.5"),
        ("1'234.5", "1234.5"),
        ("12,34,567.5", "1234567.5"),
        ("$1,200.50", "1200.5"),
        ("-€3.5", "-3.5"),
        ("3,5 €", "3.5"),
        ("12.5%", "12.5"),
        ("(7.5)", "-7.5"),
        ("7.5-", "-7.5"),
        ("−2.5", "-2.5"),
        ("+2.5e3", "2500"),
        ('"  60"', "60"),
        ("2.5 kg", "2.5"),
        ("１２.５", "12.5"),
    ],
)
def test_numbers_as_people_spell_them(text, number):
    assert one_column(text, text) == (Kind.NUMBER, [number] * 2, set())


def test_an_ambiguous_mark_follows_the_file_or_is_named():
    assert cells(read("a;b\n1,234;0,5\n2,500;1\n"))["a"] == ["1.234", "2.5"]
    assert cells(read("a;b\n1.234;0,5\n2.500;1\n"))["a"] == ["1234", "2500"]
    table = read('a,b\n"1,234",5\n"2,500",1\n')
    assert (cells(table)["a"], codes(table)) == (["1234", "2500"], {"ambiguous-decimal"})


def test_mixed_units_are_not_read_as_one():
    assert one_column("5 kg", "300 g", "5 kg")[0] is Kind.CATEGORY


@pytest.mark.parametrize(
    "text",
    [
        "2024-01-31 17:05",
        "2024-01-31T17:05:00Z",
        "2024-01-31T18:05:00+01:00",
        "31/01/2024 17:05",
        "1/31/24 5:05 PM",
        "31.01.2024 17.05.00",
        "2024/1/31 17:05:00.000",
        "31-Jan-2024 17:05",
        "January 31, 2024 5:05 pm",
        "Wed, 31 JAN 2024 17:05:00 GMT",
    ],
)
def test_dates_as_people_spell_them(text):
    assert one_column(text, text) == (Kind.TIME, ["2024-01-31 17:05:00"] * 2, set())


def test_ambiguous_dates_are_named_and_can_be_set():
    days = "01/02/2024", "02/02/2024", "03/02/2024"
    _, texts, said = one_column(*days)
    assert (texts[0][:10], said) == ("2024-02-01", {"ambiguous-dates"})
    _, texts, said = one_column(*days, day_first=False)
    assert (texts[0][:10], said) == ("2024-01-02", set())


def test_serial_dates_need_a_name_that_says_so():
    assert one_column("45292", "45293", name="Order date")[1][0] == "2024-01-01 00:00:00"
    assert one_column("45292", "45293", name="update")[0] is Kind.NUMBER


@pytest.mark.parametrize("clock", ["18:30:00", "18.30.00", "6:30 PM"])
def test_a_date_and_its_time_become_the_time_column(clock):
    table = read(f"day;at;x\n2024-01-30;{clock};1\n2024-01-31;{clock};2\n")
    assert cells(table)["day"][0] == "2024-01-30 18:30:00"
    assert [column.role for column in table.columns] == [Role.TIME, Role.IGNORED, Role.FEATURE]


def test_strays_are_named_and_do_not_make_a_category():
    table = read("k,x\n" + "".join(f"1,{text}\n" for text in [1.5, "oops", 3, "inf", 4, "-"]))
    assert cells(table)["x"] == ["1.5", "", "3", "", "4", ""]
    assert "'oops' in row 2" in table.notices[0].text
    assert one_column(*["1", "2", "more"] * 5)[0] is Kind.CATEGORY


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["None", "Stone", "NA"], ["None", "Stone", ""]),
        (["EU", "NA", "?"], ["EU", "NA", ""]),
        (["YES", "NO", "NA"], ["YES", "NO", ""]),
        (["K", "Na", "N/A"], ["K", "Na", ""]),
        (["+", "-", "+"], ["+", "-", "+"]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["Yes", "no", "YES", "No"], ["Yes", "no", "Yes", "no"]),
    ],
)
def test_labels_that_look_like_something_else(texts, expected):
    assert one_column(*texts)[1] == expected


def test_what_cannot_be_a_feature_is_left_out_and_said():
    frame = pd.DataFrame(
        {
            "n": range(1, 61),
            "label": [f"s{n}" for n in range(60)],
            "customer_id": np.arange(60) * 7 + 100,
        }
    )
    frame = frame.assign(
        price=np.arange(60) * 7 + 100,
        k=0.1,
        gap=np.nan,
        note=[f"a long remark about case {n}" for n in range(60)],
    )
    table = table_of(frame)
    flags = {
        column.name: column.flags[0] for column in table.columns if column.role is Role.IGNORED
    }
    assert flags == {
        "n": "identifier",
        "label": "identifier",
        "customer_id": "identifier",
        "k": "constant",
        "gap": "empty",
        "note": "free-text",
    }
    assert {name for notice in table.all_notices for name in notice.columns} == set(flags)


def test_appliances_has_a_time_column_and_28_numbers(appliances):
    assert appliances.rows == 19_735
    assert appliances.in_role(Role.TIME).name == "date"
    assert [column.kind for column in appliances.analysed] == [Kind.NUMBER] * 28


def test_there_is_one_target_and_names_are_forgiving():
    table = SetRole(("A ",), Role.TARGET).apply(table_of(linked_table(), target="y"))
    assert (table.target.name, table.by_name["y"].role) == ("a", Role.FEATURE)
    with pytest.raises(TertileError, match="Did you mean loner"):
        table.find("lonner")


def test_kinds_change_both_ways():
    table = read("x,y\n10,a\n2,b\n,a\n10,b\n")
    labels = SetKind(("x",), Kind.CATEGORY).apply(table)
    assert labels.by_name["x"].levels == ("2", "10")
    assert cells(SetKind(("x",), Kind.NUMBER).apply(labels)) == cells(table)
    with pytest.raises(TertileError, match="'a', which is no number"):
        SetKind(("y",), Kind.NUMBER).apply(table)
