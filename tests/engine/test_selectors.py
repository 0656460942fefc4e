import pytest
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from engine.selectors import SELECTORS
from tests.tables import linked_table


@pytest.mark.filterwarnings("ignore:No features were selected")
@parametrize_with_checks([selector() for selector in SELECTORS.values()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("graph", "a b c p q"),
        ("without-t1", "a b c loner"),
        ("without-t2", "a b c p q loner"),
        ("without-t3", "p q loner"),
    ],
)
def test_what_each_keeps(name, kept):
    frame = linked_table()
    assert (
        SELECTORS[name]().fit(frame.drop(columns="y"), frame.y).get_feature_names_out().tolist()
        == kept.split()
    )


def test_k_keeps_the_highest_eta():
    frame = linked_table()
    assert SELECTORS["graph"](k=3).fit(
        frame.drop(columns="y"), frame.y
    ).get_feature_names_out().tolist() == ["a", "b", "c"]


def test_the_target_takes_part_and_a_category_is_kept_whole():
    frame = linked_table().sample(frac=1, random_state=0)
    X = frame[["p", "loner"]].assign(sign=frame.a.gt(0).map({True: "up", False: "down"}))
    assert SELECTORS["graph"]().fit(X, frame.y).get_feature_names_out().tolist() == ["sign"]


def test_in_a_pipeline():
    frame = linked_table()
    X = frame.drop(columns="y")
    assert (
        make_pipeline(SELECTORS["graph"](), LinearRegression()).fit(X, frame.y).score(X, frame.y)
        > 0.95
    )
