"""What lessons 6 and 7 work by hand or say in prose, beside what the learner does."""

import numpy as np
import pandas as pd
import pytest
from lesson_cells import run

import learnkit as lk
from learnkit import views


def test_a_right_gain_ratio_stands_beside_the_learners():
    ratios = run("06", '"yours"', solved="write-gain-ratio")["ratios"]
    assert list(ratios["yours"]) == pytest.approx(list(ratios["ratio"]))


@pytest.mark.parametrize(
    ("package", "branches"),
    [
        ("rif", [[6, 0], [0, 2]]),
        ("rsf", [[6, 0], [0, 3]]),
        ("rcf", [[6, 1], [0, 2]]),
        ("rff", [[6, 3 / 4], [0, 9 / 4]]),
        ("raf", [[6, 1], [0, 3]]),
        ("ruu", [[6, 0], [0, 2], [0, 1]]),
    ],
)
def test_the_untapped_melon_is_partitioned_as_by_hand(package, branches):
    names = run("07", "melons =")
    nodes = lk.DecisionTree(package).fit(names["melons"], names["inside"]).nodes_
    assert [nodes[child].counts.tolist() for child in nodes[0].children] == branches


def test_the_green_melon_is_classified_as_by_hand():
    names = run("07", "melons =")
    X, y = names["melons"], names["inside"]
    for package, ripe in {"rfs": 0, "rfc": 4 / 7, "rff": 3 / 7, "rfh": 2 / 3, "ruu": 0}.items():
        proba = lk.DecisionTree(package).fit(X, y).predict_proba(X.tail(1))
        assert proba[0, 0] == pytest.approx(ripe)


def test_a_right_letter_runs_in_the_learner():
    trace = run("07", "melons =", "second =", solved="write-a-letter")["own_trace"]
    assert str(trace[2]).endswith("letter e (equal shares) sends 0.5 to dull and 0.5 to sharp.")


def test_the_weather_has_six_questions():
    steps = lk.trace(lk.DecisionTree(), *lk.load("weather-nominal"))
    assert len(views.storyboard(steps).asks()) == 6


def test_the_unweighed_melon_is_worked_as_by_hand():
    X = pd.DataFrame({"kilos": [1, 2, 3, 4, 5, np.nan]})
    steps = lk.trace(lk.DecisionTree(), X, 2 * ["unripe"] + 3 * ["ripe"] + ["unripe"])
    root = steps[1].gains.round(3).iloc[0]
    assert root[["test", "gain", "split", "ratio"]].tolist() == [
        "kilos <= 2.5",
        0.809,
        1.459,
        0.555,
    ]
    leaves = [(step.why, step.node.counts.tolist()) for step in steps.filter("leaf")]
    assert leaves == [("pure", [0, 2.4]), ("no test", [3, 0.6])]
    why = steps.model.explain({"kilos": None})
    assert (why.prediction, why.proba["ripe"]) == ("ripe", pytest.approx(1 / 2))


def test_only_shapiro_finds_the_gentoo():
    names = run("07", "penguins, species =")
    X, y = names["penguins"], names["species"]
    for hidden in ["flipper_length_mm"], ["flipper_length_mm", "island"]:
        case = X[y == "Gentoo"].iloc[0].mask(X.columns.isin(hidden))
        for letter in "fcsh":
            tree = lk.DecisionTree(f"rf{letter}", max_depth=2).fit(X, y)
            assert (tree.explain(case).prediction == "Gentoo") == (letter == "s")


def test_the_shipped_contest_bears_out_the_prose():
    study = lk.studies.packages()
    ranking = study.partitioning.ranking()
    assert ranking.loc["rff"].tolist() == [26, 0, 26]
    assert list(ranking.index[[0, -2, -1]]) == ["rff", "rif", "ruu"]
    others = study.partitioning.select(sets=["chess", "primary-tumor", "hypothyroid", "autos"])
    assert list(others.ranking().index[:2]) == ["rff", "ruu"]
    assert [others.ranking(corrected=c).loc["rff", "worse"] for c in (False, True)] == [8, 0]
    errors = study.classifying.table()
    cost = pd.concat([errors["rsh"] - errors["rsf"], errors["rch"] - errors["rcf"]]).round()
    on_led = cost.index.str.startswith("led")
    assert (cost[on_led].min(), cost[on_led].max()) == (6, 17) and cost[~on_led].max() <= 2
