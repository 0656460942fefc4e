import numpy as np
import pandas as pd
import pytest

from engine.evaluation.comparison import compare
from engine.evaluation.plan import Plan
from engine.health import check_health
from engine.table.column import Role
from engine.table.edits import SetRole
from engine.table.reading import read_table
from tests.tables import codes, factor_table, table_of


def findings(table):
    classes = table.target is not None and Plan().predicts_classes(table.target)
    return check_health(table, classes=classes)


def flagged(table, flag):
    return [name for finding in findings(table) if finding.flag == flag for name in finding.columns]


def test_a_clean_table_has_no_findings():
    assert findings(table_of(factor_table(200, 30), target="x0")) == []


def test_each_remedy_ends_its_finding():
    frame = factor_table(200, 4).abs().round(2)
    frame = frame.assign(
        copy=frame.x1,
        leak=np.log(frame.x0 + 1),
        sparse=frame.x2[:20],
        age=np.r_[[-1] * 5, np.arange(195) % 80],
    )
    table = table_of(frame, target="x0")
    assert [(f.flag, f.columns) for f in findings(table)] == [
        ("leak", ("leak",)),
        ("missing-code", ("age",)),
        ("duplicate", ("copy",)),
        ("mostly-missing", ("sparse",)),
    ]
    for finding in findings(table):
        assert finding not in findings(table.edited(finding.remedy))


def test_tied_and_relabelled_copies():
    bits = [0] * 90 + [1] * 10
    frame = pd.DataFrame(
        {"a": bits, "b": bits, "c": bits[::-1], "g": list("xyzz") * 25, "h": list("qprr") * 25}
    )
    assert flagged(table_of(frame), "duplicate") == ["b", "h"]


def test_leaks_of_a_class():
    frame = factor_table(300, 3)
    left = frame.x0 > 1
    frame = frame.assign(
        left=left,
        status=np.where(left, "gone", np.resize(["new", "old"], 300)),
        fee=(frame.x1 + 50).where(left),
        x0=frame.x0 + frame.x2,
    )
    table = table_of(frame, target="left")
    assert sorted(flagged(table, "leak")) == ["fee", "status"]
    assert "leak" in {notice.code for notice in compare(table, [], Plan("linear")).notices}


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("appliances.csv", "T_out"),
        ("iris_uci.csv", "class"),
        ("AmesHousing.csv", "SalePrice"),
        ("AirQualityUCI.csv", "CO(GT)"),
        ("ALLAML.mat", "Y"),
        ("credit-g.arff", "class"),
    ],
)
def test_good_predictors_are_not_leaks(data, name, target):
    assert flagged(read_table(data / name).edited(SetRole((target,), Role.TARGET)), "leak") == []


def test_pimas_zeros_are_asked_about_and_not_blanked(data):
    table = read_table(data / "pima.csv")
    assert flagged(table, "missing-code") == ["Glucose", "BloodPressure", "BMI"]
    assert table.edits == ()


@pytest.mark.parametrize(
    ("code", "columns", "blanked"),
    [
        (-200, 5, True),
        (-200, 1, False),
        (999, 2, True),
        (999, 1, False),
        (-9999, 1, True),
        (0, 10, False),
    ],
)
def test_which_codes_are_glaring(code, columns, blanked):
    frame = factor_table(100, 10, decimals=1) / 2 + 40
    frame.iloc[::10, :columns] = code
    table = table_of(frame)
    assert table.columns[0].missing == 10 * blanked
    assert ("missing-code" in codes(table)) is blanked
    assert ("x0" in flagged(table, "missing-code")) is not blanked


def test_a_class_of_minus_one_is_no_code():
    frame = factor_table(100, 5).abs() / 100
    frame.iloc[::10] = -1
    table = table_of(frame.assign(y=[-1, 1] * 50))
    assert [column.missing for column in table.columns] == [10] * 5 + [0]


def test_inspect_shows_the_flags_and_codes_can_be_kept(tertile, data):
    path = data / "AirQualityUCI.csv"
    treated, kept = (
        {c["name"]: c for c in tertile("inspect", path, *more, "--json").data["columns"]}
        for more in ([], ["--keep-codes"])
    )
    assert (treated["NMHC(GT)"]["flags"], treated["T"]["missing"]) == (
        ["mostly-missing", "missing-code"],
        366,
    )
    assert (kept["T"]["flags"], kept["T"]["missing"]) == (["missing-code"], 0)
