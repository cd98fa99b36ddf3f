"""The six routines lab shows the hand-worked numbers, and those of the real learner."""

import numpy as np
import pandas as pd
import pytest

import learnkit as lk
from learnkit.rules.routines import Neighbours

HOSTILE = "<img src=x onerror=alert(1)>"


def smudged(**options):
    return lk.labs.six_routines(*lk.load("weather-nominal"), blank=[(11, "outlook")], **options)


@pytest.mark.parametrize(
    ("rule", "no", "yes"),
    [("outlook = sunny", 3, [2, 2, 2, 2.25, 3]), ("outlook = overcast", 0, [3, 3, 4, 3.375, 4])],
)
def test_the_counts_are_those_worked_by_hand(rule, no, yes):
    fates = smudged(rule=rule).scene().fates
    names = ["ignore", "missing", "common", "fraction", "anyvalue"]
    assert [fates[name].counts.tolist() for name in names] == [[no, n] for n in yes]


def test_learning_goes_by_class_and_classifying_does_not():
    lab = smudged(rule="outlook = sunny", label="no")
    fates = lab.scene().fates
    assert fates["common"].learning == {0: "fills in overcast"}
    assert fates["common"].classifying == {0: "fills in rainy"}
    assert (fates["fraction"].covered, fates["fraction"].fires) == pytest.approx((2 / 8, 5 / 13))
    assert "(3 + 1) / (5.25 + 2)" in lab.frame.html and "from 0.500 to 0.571" in lab.frame.html
    lab.sensitive.value = False
    assert lab.scene().fates["fraction"].covered == pytest.approx(5 / 13)


def test_a_click_blanks_and_restores_and_leaves_the_table_alone():
    X, y = lk.load("weather-nominal")
    lab = lk.labs.six_routines(X, y, rule="outlook = overcast")
    lab.click("cell:2:1")
    covered = {name: fate.counts[1] for name, fate in lab.scene().fates.items()}
    assert covered.pop("ignore") == 3 and set(covered.values()) == {4}
    lab.click("cell:2:1")
    assert "scores 0.833 under every routine" in lab.draw()
    assert X.notna().all(axis=None)


@pytest.mark.parametrize("routine", ["common", "fraction", "random", "anyvalue"])
def test_a_learned_rule_has_the_counts_and_shares_of_the_real_learner(routine):
    X, y = lk.load("labor")
    rule = max(lk.CN4(routine, max_length=2).fit(X, y).rules_, key=lambda r: len(r.selectors))
    lab = lk.labs.six_routines(X, y, rule=[str(s) for s in rule.selectors], label=rule.label)
    scene = lab.scene()
    assert scene.fates[routine].counts == pytest.approx(rule.tally)
    assert scene.fates[routine].fires == pytest.approx(rule.covers(X).iloc[scene.row])


def test_a_bound_stays_where_it_is_when_its_neighbour_is_blanked():
    X, y = pd.DataFrame({"a": [1, 2, 3, 10]}), list("xxyy")
    fates = lk.labs.six_routines(X, y, rule="a <= 2.5", blank=[(2, "a")]).scene().fates
    assert fates["missing"].counts.tolist() == [2, 0]
    assert fates["anyvalue"].counts.tolist() == [2, 1]


def test_categories_of_numbers_stay_symbols_and_a_lost_value_is_named():
    X = pd.DataFrame({"a": pd.Categorical([1, 1, 2]), "b": [True, False, True]})
    lab = lk.labs.six_routines(X, list("xxy"), rule="a = 2", blank=[(0, "a"), (1, "b")])
    assert lab.scene().fates["anyvalue"].counts.tolist() == [1, 1]
    lab.click("cell:2:0")
    assert "cannot test a = 2" in lab.draw()


def test_an_own_routine_gets_a_panel_and_its_bug_stays_there():
    class Last(lk.Routine):
        def learn(self, holes):
            holes.fill(holes.frequencies.values[-1])

    class Common(lk.Routine):
        def learn(self, holes):
            raise KeyError("oops")

    assert smudged(rule="outlook = sunny", own=Last).scene().fates["Last"].counts.tolist() == [3, 3]
    html = smudged(own=Common).frame.html
    assert html.count("data-routine") == 6 and "your Common" in html and "KeyError" in html


@pytest.mark.parametrize("rows", [20, 300])
def test_many_classes_and_hostile_names(rows):
    X = pd.DataFrame({HOSTILE: np.resize([HOSTILE, "b", None], rows), "n": np.arange(rows) % 7})
    y = pd.Series([f"{HOSTILE}{i % 20}" for i in range(rows)], name=HOSTILE)
    html = lk.labs.six_routines(X, y, rule=f"{HOSTILE} = {HOSTILE}").frame.html
    assert html.count("data-routine") == 6 and "&lt;img" in html and "<img" not in html


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rule": "outlook == sunny"}, "such as 'outlook = overcast'"),
        ({"label": "maybe"}, "'no', 'yes'"),
        ({"blank": (11, "outlook")}, "pairs"),
        ({"blank": [(99, "outlook")]}, "row 99"),
        ({"own": len}, "subclass of lk.Routine"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        lk.labs.six_routines(*lk.load("weather-nominal"), **options)


def test_neighbours_can_join_the_six():
    X, y = lk.load("weather-nominal")
    lab = lk.labs.six_routines(
        X, y, rule="outlook = sunny", blank=[(11, "outlook")], own=Neighbours(k=1)
    )
    # Day 11 is mild, high and windy. Only day 13 is the same, and it is rainy.
    assert lab.scene().fates["neighbours"].classifying == {0: "fills in rainy"}
    assert lab.frame.html.count("data-routine") == 7
