"""What lesson 13 works by hand or says in prose, beside what the imputers and learners do."""

import re

import numpy as np
import pandas as pd
import pytest
from lesson_cells import run, saved_output
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

import learnkit as lk
from learnkit.rules.routines import Neighbours


def figures(mark):
    """The numbers at the end of each line of a saved output, by the words before them."""
    rows = re.findall(r"^(\D+?)((?: +\d+)+)$", saved_output("13", mark), re.MULTILINE)
    return pd.DataFrame({name: map(int, numbers.split()) for name, numbers in rows}).T


def test_the_puppy_is_filled_as_by_hand(capsys):
    names = run("13", "puppies =", "numbers =", "LinearRegression()")
    assert re.findall(r"([\d.]+) kg", capsys.readouterr().out) == ["7.0", "11.5", "12.6"]
    puppies = names["puppies"]
    prepared = lk.trace(lk.CN4(Neighbours(k=3)), puppies, names["trained"])[0]
    assert prepared.holes[2].outcome(0) == "fills in 8"
    assert run("13", "puppies =", "gaps =")["gaps"].mean(axis=1).nsmallest(3).index.tolist() == [
        4,
        3,
        1,
    ]
    beagle = (
        lk.CN4(Neighbours(k=3))
        .fit(puppies, names["trained"])
        .explain({"age": 4, "breed": "beagle", "kg": None})
    )
    assert "fills in 5." in str(beagle)
    age, kg = puppies["age"][:5], puppies["kg"][:5]
    misses = kg - np.polyval(np.polyfit(age, kg, 1), age)
    assert list(misses) == pytest.approx([-0.8, -0.2, 0.4, 1, -0.4])


@pytest.mark.parametrize(
    "learner",
    [
        DecisionTreeClassifier(max_depth=1),
        RandomForestClassifier(1, max_depth=1, bootstrap=False),
        HistGradientBoostingClassifier(max_iter=1, max_depth=1, min_samples_leaf=1),
    ],
    ids=lambda learner: type(learner).__name__,
)
@pytest.mark.parametrize(
    ("values", "classes", "like", "unlike"),
    [
        ([1, 2, 3, 4, np.nan, np.nan], "wwssss", 4, 1),  # the side that they resemble
        ([1, 2, 3, 4, np.nan, np.nan], "wwssww", 1, 4),
        ([1, 2, 3, 4, 5], "wwwss", 1, 5),  # with no blank in training, the larger side
        ([1, 2, 3, 4, 5], "wwsss", 5, 1),
    ],
)
def test_todays_trees_route_an_unknown_as_the_lesson_says(learner, values, classes, like, unlike):
    learner.fit(np.c_[values], list(classes))
    unknown, same, other = learner.predict_proba([[np.nan], [like], [unlike]])[:, 0]
    assert unknown == same != other


def test_the_contest_bears_out_the_prose():
    table = figures("contests = ").set_axis(["random", "column", "value"], axis=1)
    assert len(table) == 9 and np.ptp(table[["random", "column"]], axis=0).max() <= 6
    clever = (
        table.loc[["logistic, neighbours", "logistic, iterative"]] - table.loc["logistic, mean"]
    )
    assert clever.abs().max().max() <= 2 and clever["value"].max() <= 0
    value = table["value"]
    assert value["logistic, mean and indicator"] - value["logistic, mean"] == 4
    best = {"logistic, mean and indicator", "forest, mean", "boosting, learned side"}
    assert set(value.index[value == value.max()]) == best


def test_the_trial_of_diminishing_returns_bears_out_the_prose():
    errors = np.reshape(re.findall(r"\d\.\d\d", saved_output("13", "truth =")), (3, 2)).astype(
        float
    )
    assert (errors[:, 1] < errors[:, 0]).all() and errors[:, 1].argmax() == 1
    found = re.findall(r"([+-][\d.]+) ± ([\d.]+)", saved_output("13", "benefit ="))
    *real, (logistic, forest, difference) = np.reshape(found, (3, 3, 2)).astype(float)
    assert 2.5 < logistic[0] < 3 and round(forest[0]) == 1 and difference[0] > difference[1]
    assert all(0 < gap < margin / 2 for *_, (gap, margin) in real)
    assert figures("real = ")[2].idxmax() == "logistic, iterative"


def test_the_forest_leads_by_about_two_points():
    rules, tree, forest, *_ = figures("credit-approval").iloc[0]
    assert {forest - rules, forest - tree} == {2}
