"""Numbers worked by hand: the weather case, each of the sixteen letters, and pruning."""

from math import log2

import numpy as np
import pandas as pd
import pytest
from tree_tables import blanked_weather, table

import learnkit as lk
from learnkit.trees.engine.values import equal_frequency, most_common_number
from learnkit.trees.pruning import expected_errors


def H(*weights):
    return -sum(w / sum(weights) * log2(w / sum(weights)) for w in weights)


def root_step(kind, package, X, y, **parameters):
    return lk.trace(lk.DecisionTree(package, **parameters), X, y).filter(kind)[0]


def test_the_gain_ratio_of_the_blanked_outlook():
    known = root_step("evaluate", "iff", *blanked_weather()).gains.loc["outlook"]
    reduced = root_step("evaluate", "rff", *blanked_weather()).gains.loc["outlook"]
    assert known["gain"] == pytest.approx(0.214352, abs=1e-6)
    assert reduced[["gain", "split", "ratio"]].tolist() == pytest.approx(
        [0.199041, 1.809200, 0.110016], abs=1e-6
    )


def test_the_blanked_case_is_split_five_three_five():
    X, y = blanked_weather()
    sent = root_step("partition", "rff", X[["outlook"]], y).to_frame().loc[11]
    branches = [f"outlook = {value}" for value in ("sunny", "overcast", "rainy")]
    assert sent[branches].tolist() == pytest.approx([5 / 13, 3 / 13, 5 / 13])
    assert sent["fate"] == "split"


# A is mostly p. Where it is known it agrees with B, so Shapiro's tree gives the last row q.
SMALL = "A B y / p m yes / p m yes / p m yes / q n no / q n no / ? n yes"


@pytest.mark.parametrize(
    ("letter", "gain", "split"),
    [
        ("i", H(3, 2), H(3, 2)),
        ("r", 5 / 6 * H(3, 2), H(3, 2, 1)),
        ("s", H(4, 2) - 3 / 6 * H(1, 2), H(3, 3)),
        ("c", H(4, 2), H(4, 2)),
    ],
)
def test_evaluating_letters(letter, gain, split):
    line = root_step("evaluate", f"{letter}ff", *table(SMALL)).gains.loc["A"]
    assert [line["gain"], line["split"]] == pytest.approx([gain, split])


@pytest.mark.parametrize(
    ("package", "children"),  # each child as [no, yes]
    [
        ("iif", [[0, 3], [2, 0]]),
        ("isf", [[0, 3], [2, 1]]),
        ("icf", [[0, 4], [2, 0]]),
        ("iff", [[0, 3.6], [2, 0.4]]),
        ("iaf", [[0, 4], [2, 1]]),
        ("iuu", [[0, 3], [2, 0], [0, 1]]),
    ],
)
def test_partitioning_letters(package, children):
    nodes = lk.DecisionTree(package).fit(*table(SMALL)).nodes_
    assert str(nodes[0].test) == "A"
    np.testing.assert_allclose([nodes[child].counts for child in nodes[0].children], children)


def test_partitioning_by_p_draws_whole_cases_by_branch_weight():
    X, y = table(SMALL)
    rows = [0, 1, 2, 3, 4] + [5] * 2000
    X, y = X[["A"]].iloc[rows], y.iloc[rows]
    sent = root_step("partition", "ipf", X, y).sent(0)[5:]
    assert set(sent) == {0, 1}
    assert (sent + root_step("partition", "ipf", X, y).sent(1)[5:] == 1).all()
    assert sent.mean() == pytest.approx(3 / 5, abs=0.03)
    assert (root_step("partition", "ipf", X, y).sent(0)[5:] == sent).all()
    assert (root_step("partition", "ipf", X, y, random_state=1).sent(0)[5:] != sent).any()


@pytest.mark.parametrize(
    ("package", "yes"), [("iis", 0), ("iic", 1), ("iif", 3 / 5), ("iih", 4 / 6)]
)
def test_classifying_letters(package, yes):
    X, y = table(SMALL)
    assert lk.DecisionTree(package).fit(X, y).predict_proba(X.tail(1))[0, 1] == pytest.approx(yes)


def test_classifying_by_u_takes_the_branch_or_falls_back_on_f():
    X, y = table("A y / p yes / p yes / p yes / q no / q no / ? yes / ? no / ? no / ? no")
    with_branch = lk.DecisionTree("ruu").fit(X, y)
    without = lk.DecisionTree("ruu").fit(X.head(5), y.head(5))
    assert with_branch.predict_proba(X.tail(1))[0, 1] == pytest.approx(1 / 4)
    assert without.predict_proba(X.tail(1))[0, 1] == pytest.approx(3 / 5)
    assert "finds no branch for unknowns" in str(without.explain(X.iloc[-1]))


@pytest.mark.parametrize("letter", "sc")
def test_filled_cases_do_not_make_a_test_admissible(letter):
    X, y = table("A B y / p m a / p m a / p m a / q n b / ? n b / ? n b")
    gains = root_step("evaluate", f"{letter}ff", X, y, min_weight=2).gains
    assert gains["verdict"].tolist() == ["not admissible", "wins"]


def test_a_high_ratio_with_less_than_the_mean_gain_loses():
    X, y = lk.load("weather-numeric")
    gains = root_step("evaluate", "rff", X, y).gains
    assert gains["ratio"].idxmax() == "temperature"
    assert gains.loc["temperature", "verdict"] == "gain below mean"
    assert gains.loc["outlook", "verdict"] == "wins"


def test_an_empty_branch_answers_as_its_parent():
    X, y = table("A B y / p u a / p u a / p v b / q w c / q w c / q u c / q v c")
    model = lk.DecisionTree().fit(X, y)
    assert "B = w: a  [empty; its parent has a: 2, b: 1, c: 0]" in str(model)
    proba = model.predict_proba(pd.DataFrame({"A": ["p"], "B": ["w"]}))
    assert proba[0] == pytest.approx([2 / 3, 1 / 3, 0])


def test_the_most_common_number_is_the_median_of_the_fullest_tenth():
    values = np.array([100, 0, np.nan, 52, 51, 58, 3])
    assert most_common_number(values, np.ones(7)) == 52
    assert most_common_number(values, np.array([1, 2, 9, 1, 1, 1, 2.0])) == 1.5


def test_equal_frequency_makes_at_most_ten_intervals():
    medians, interval = equal_frequency(np.arange(30.0), np.ones(30))
    assert medians.tolist() == list(range(1, 30, 3))
    assert interval.tolist() == np.repeat(range(10), 3).tolist()
    assert equal_frequency(np.array([0.0, 7]), np.array([1, 99.0]))[0].tolist() == [0, 7]


def test_shapiros_trees_are_real_trees_that_never_see_the_class():
    X, y = lk.load("labor")
    trees = lk.DecisionTree("rsf").fit(X, y).attribute_trees_
    blind = lk.DecisionTree("rsf").fit(X, y.to_numpy()[::-1]).attribute_trees_
    assert list(trees) == list(X)
    assert [str(tree) for tree in trees.values()] == [str(tree) for tree in blind.values()]
    known = X[X["pension"].notna()]
    alone = lk.DecisionTree("rff").fit(known.drop(columns="pension"), known["pension"])
    assert trees["pension"].n_nodes_ > 1
    assert (trees["pension"].predict(X) == alone.predict(X)).all()
    assert lk.DecisionTree("rff").fit(X, y).attribute_trees_ == {}


def test_pruning_replaces_three_small_leaves_by_one():
    X, y = table("A y" + " / p a" * 6 + " / q a" * 9 + " / r b")
    steps = lk.trace(lk.DecisionTree(prune=True), X, y)
    (step,) = steps.filter("prune")
    flawless = sum(n * (1 - 0.25 ** (1 / n)) for n in (6, 9, 1))
    assert step.expected["keep"] == pytest.approx(flawless)
    assert step.expected["leaf"] == pytest.approx(2.476, abs=1e-3)
    assert (step.verdict, steps.model.n_grown_, steps.model.n_nodes_) == ("leaf", 4, 1)
    assert "3.27 errors and a leaf 2.48, so it is pruned to a leaf for a" in str(step)


def test_expected_errors_exceed_the_seen_ones_but_not_the_weight():
    for counts in ([0.3, 0.2], [1, 0.4], [1, 1], [5, 0.5], [50, 20]):
        errors = expected_errors(np.array(counts), 0.25)
        assert min(counts) < errors
        assert errors <= max(sum(counts), 1)
