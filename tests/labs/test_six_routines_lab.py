"""The six routines lab shows the hand-worked numbers, and those of the real learner."""

import re

import numpy as np
import pandas as pd
import pytest
from picture_reading import soup, words

import learnkit as lk
from learnkit.rules.routines import Neighbours

HOSTILE = "<img src=x onerror=alert(1)>"


def smudged(**options):
    return lk.labs.six_routines(*lk.load("weather-nominal"), blank=[(11, "outlook")], **options)


def lines(lab):
    """For each routine, the words of its cells: in learning, the score, and as a new case."""
    rows = soup(lab.draw()).select("[data-routine]")
    return {row["data-routine"]: [words(cell) for cell in row("td")[1:]] for row in rows}


def counts(lab):
    cells = soup(lab.draw()).select("[data-routine] td:nth-child(3) .lk-chip")
    return {
        cell.find_parent("tr")["data-routine"]: list(map(float, re.findall(r"[\d.]+", words(cell))))
        for cell in cells
    }


def sentence(lab):
    return words(soup(lab.draw()).select_one(".lk-narration"))


@pytest.mark.parametrize(
    ("rule", "no", "yes"),
    [("outlook = sunny", 3, [2, 2, 2, 2.25, 3]), ("outlook = overcast", 0, [3, 3, 4, 3.375, 4])],
)
def test_the_counts_are_those_worked_by_hand(rule, no, yes):
    found = counts(smudged(rule=rule))
    names = ["ignore", "missing", "common", "fraction", "anyvalue"]
    assert [found[name] for name in names] == [[no, n] for n in yes]


def test_learning_goes_by_class_and_classifying_does_not():
    lab = smudged(rule="outlook = sunny", label="no")
    learning, _, classifying = lines(lab)["common"]
    assert "fills in overcast" in learning and "fills in rainy" in classifying
    learning, score, classifying = lines(lab)["fraction"]
    assert learning.endswith("0.25 covered") and classifying.endswith("0.385 matched")
    assert "(3 + 1) / (5.25 + 2)" in score and "from 0.500 to 0.571" in sentence(lab)
    lab.sensitive.value = False
    assert lines(lab)["fraction"][0].endswith("0.385 covered")


def test_a_click_blanks_and_restores_and_leaves_the_table_alone():
    X, y = lk.load("weather-nominal")
    lab = lk.labs.six_routines(X, y, rule="outlook = overcast")
    lab.click("cell:2:1")
    covered = {name: yes for name, (_, yes) in counts(lab).items()}
    assert covered.pop("ignore") == 3 and set(covered.values()) == {4}
    lab.click("cell:2:1")
    assert "scores 0.833 under every routine" in lab.draw()
    assert X.notna().all(axis=None)


@pytest.mark.parametrize("routine", ["common", "fraction", "random", "anyvalue"])
def test_a_learned_rule_has_the_counts_and_shares_of_the_real_learner(routine):
    X, y = lk.load("labor")
    rule = max(lk.CN4(routine, max_length=2).fit(X, y).rules_, key=lambda r: len(r.selectors))
    lab = lk.labs.six_routines(X, y, rule=[str(s) for s in rule.selectors], label=rule.label)
    assert counts(lab)[routine] == pytest.approx(rule.tally, abs=0.006)
    share = lines(lab)[routine][2].split()[-2]
    share = float({"none": 0, "all": 1}.get(share, share))
    assert share == pytest.approx(rule.covers(X).iloc[lab.row], abs=0.001)


def test_a_bound_stays_where_it_is_when_its_neighbour_is_blanked():
    X, y = pd.DataFrame({"a": [1, 2, 3, 10]}), list("xxyy")
    found = counts(lk.labs.six_routines(X, y, rule="a <= 2.5", blank=[(2, "a")]))
    assert (found["missing"], found["anyvalue"]) == ([2, 0], [2, 1])


def test_categories_of_numbers_stay_symbols():
    X = pd.DataFrame({"a": pd.Categorical([1, 1, 2]), "b": [True, False, True]})
    lab = lk.labs.six_routines(X, list("xxy"), rule="a = 2", blank=[(0, "a"), (1, "b")])
    assert counts(lab)["anyvalue"] == [1, 1]


@pytest.mark.parametrize(
    ("rule", "rows", "said"),
    [
        ("outlook = overcast", [2, 6, 11, 12], "because no example has outlook = overcast"),
        ("outlook = sunny", range(14), "because outlook has too few known values"),
        (["outlook = sunny", "outlook = rainy"], [11], "no value of outlook satisfies both"),
        (["humidity <= 72.5", "humidity > 85.5"], [11], "no value of humidity satisfies both"),
    ],
)
def test_a_rule_that_no_learner_would_try_has_no_score_and_says_why(rule, rows, said):
    blank = [(row, "outlook") for row in rows]
    lab = lk.labs.six_routines(*lk.load("weather-numeric"), rule=rule, blank=blank)
    assert sentence(lab).startswith(f"Row {rows[-1]} lacks outlook.") and said in sentence(lab)
    assert [score for _, score, _ in lines(lab).values()] == ["none"] * 6
    assert ("drops the example" in lines(lab)["ignore"][0]) == (len(rows) < 14)


def test_two_bounds_that_leave_room_are_scored():
    rule = ["humidity > 72.5", "humidity <= 85.5"]
    assert counts(lk.labs.six_routines(*lk.load("weather-numeric"), rule=rule))["missing"] == [1, 3]


def test_a_routine_under_which_the_rule_covers_nothing_is_named():
    X = pd.DataFrame({"a": list("ppqq"), "b": [None, None, "u", "v"]})
    said = sentence(lk.labs.six_routines(X, list("xxyy"), rule="a = p"))
    assert said.endswith("scores 0.750, but covers no example under 'ignore'.")


def test_every_row_of_a_long_table_can_be_reached():
    lab = lk.labs.six_routines(*lk.load("house-votes"))
    lab.click(soup(lab.draw()).find(string="Last").parent["data-click"])
    assert 'data-click="cell:434:15"' in lab.draw() and sentence(lab).startswith("Row 434 ")


def test_an_own_routine_gets_a_line_and_its_bug_stays_there():
    class Last(lk.Routine):
        def learn(self, holes):
            holes.fill(holes.frequencies.values[-1])

    class Common(lk.Routine):
        def learn(self, holes):
            raise KeyError("oops")

    assert counts(smudged(rule="outlook = sunny", own=Last))["Last"] == [3, 3]
    lab = smudged(own=Common)
    assert len(counts(lab)) == 6 and lines(lab)["your Common"] == ["KeyError: 'oops'"]


@pytest.mark.parametrize("rows", [20, 300])
def test_many_classes_and_hostile_names(rows):
    X = pd.DataFrame({HOSTILE: np.resize([HOSTILE, "b", None], rows), "n": np.arange(rows) % 7})
    y = pd.Series([f"{HOSTILE}{i % 20}" for i in range(rows)], name=HOSTILE)
    html = lk.labs.six_routines(X, y, rule=f"{HOSTILE} = {HOSTILE}").frame.html
    assert html.count("data-routine") == 6 and "&lt;img" in html and "<img" not in html


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rule": "outlook == sunny"}, "nearest are 'outlook = sunny'"),
        ({"label": "maybe"}, "'no', 'yes'"),
        ({"blank": (11, "outlook")}, "pairs"),
        ({"blank": [(99, "outlook")]}, "and not .99"),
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
    assert lines(lab)["neighbours"][2].startswith("fills in rainy")
    assert lab.frame.html.count("data-routine") == 7
