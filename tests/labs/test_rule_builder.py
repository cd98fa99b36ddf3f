"""What the rule builder shows, against counts made by hand or with pandas."""

import re
from html import unescape

import numpy as np
import pandas as pd
import pytest
from picture_reading import panel, soup, words
from sklearn.model_selection import train_test_split

import learnkit as lk
from learnkit.rules import ROUTINES


def shown(lab):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", lab.frame.html)).split())


def press(lab, *values):
    """Click what the picture offers: a selector by its text, or a button by its value."""
    for value in values:
        html = unescape(lab.frame.html)
        if f'data-click="{value}"' not in html:
            value = re.search(rf'data-click="(selector:\d+)" title="{re.escape(value)}"', html)[1]
        lab.run(lambda value=value: lab.click(value))
        assert not lab.frame.message


@pytest.fixture
def weather():
    return lk.labs.rule_builder(*lk.load("weather-nominal"), test_size=0)


def test_a_rule_is_counted_and_scored(weather):
    press(weather, "class:1", "humidity = normal")
    assert "covers 6 of the 9 positives (class yes) and 1 of the 5 negatives" in shown(weather)
    scores = "precision 6 / 7 = 0.857 recall 6 / 9 = 0.667 Laplace (6 + 1) / (7 + 2) = 0.778"
    assert scores in shown(weather)
    assert "windy FALSE 4 : 0 TRUE 2 : 1" in shown(weather)
    lit = re.findall(r'<tr class="lk-lit"[^>]*data-example="(\d+)"', weather.frame.html)
    assert lit == ["4", "5", "6", "8", "9", "10", "12"]
    press(weather, "humidity = normal")
    assert "The empty complex covers 9 of the 9 positives" in shown(weather)


def test_a_dot_lies_where_its_selector_takes_the_rule(weather):
    dot = r'cx="([\d.]+)" cy="([\d.]+)" r="[\d.]+" data-click="(\S+)"><title>outlook = sunny'
    x, y, click = re.search(dot, weather.frame.html).groups()
    assert (float(x), float(y)) == pytest.approx(
        (54 + 188 * 2.36 / 9.72, 196 - 186 * 3.2 / 5.8), abs=0.01
    )
    press(weather, click)
    assert re.search(rf'<polyline class="lk-build-route" points="\S+ {x},{y}"', weather.frame.html)


def test_rules_are_counted_on_what_those_above_them_leave(weather):
    press(weather, "class:1", "outlook = overcast", "add", "class:0", "humidity = high", "add")
    assert [rule.tally.tolist() for rule in weather.rules] == [[0, 4], [4, 1]]
    assert weather.default.tally.tolist() == [1, 4]
    press(weather, "use:0")
    assert [rule.tally.tolist() for rule in weather.rules] == [[4, 3]]


def test_a_rule_that_is_switched_off_keeps_its_line_and_comes_back(weather):
    press(weather, "class:1", "outlook = overcast", "add", "class:0", "humidity = high", "add")
    before = list(map(str, weather.rules))
    press(weather, "use:0")
    first = panel(soup(weather.frame.html), "My list").tr
    assert words(first.select_one(".lk-gone")) == "outlook = overcast" and len(weather.rules) == 1
    press(weather, "use:0")
    assert list(map(str, weather.rules)) == before


def test_a_rule_that_covers_nothing_cannot_be_added(weather):
    press(weather, "outlook = sunny", "outlook = rainy")
    assert "has no score" in shown(weather) and "Add to my list" not in shown(weather)


@pytest.mark.parametrize("label", ["republican", "democrat"])
def test_the_contest_obeys_the_class_that_was_chosen(label):
    X, y = lk.load("house-votes")
    X_train, X_test, y_train, y_test = train_test_split(
        X, y, test_size=0.3, stratify=y, random_state=0
    )
    mine = np.where(X_test["physician_fee_freeze"] == "y", label, "democrat") == y_test
    rival = lk.CN4(ordered=True).fit(X_train, y_train).predict(X_test) == y_test
    lab = lk.labs.rule_builder(X, y, start="physician_fee_freeze = y", label=label)
    press(lab, "add")
    assert "your list gets" not in shown(lab)
    press(lab, "contest")
    assert f"your list gets {mine.sum()} right and CN4 {rival.sum()}." in shown(lab)
    press(lab, "use:0")
    assert "your list gets" not in shown(lab)
    press(lab, "contest")
    assert "This is look 2" in shown(lab)


def test_the_rival_lends_its_routine():
    X, y = lk.load("weather-nominal")
    X.loc[11, "outlook"] = np.nan
    options = {"start": "outlook = overcast", "label": "yes", "rival": lk.CN4("fraction")}
    assert "covers 3.375 of the 9 positives" in shown(lk.labs.rule_builder(X, y, 0, **options))


@pytest.mark.filterwarnings("ignore::learnkit.DataWarning")
@pytest.mark.parametrize(
    ("name", "routine"),
    [*(("labor", r) for r in ROUTINES), ("primary-tumor", "missing"), ("autos", "common")],
)
def test_it_works_on_any_table(name, routine):
    lab = lk.labs.rule_builder(*lk.load(name), rival=lk.CN4(routine))
    for _ in range(2):
        if dots := re.findall(r'r="[\d.]+" data-click="(\S+)"', lab.frame.html):
            press(lab, dots[0], "add")
    press(lab, "contest")
    assert "your list gets" in shown(lab) and "nan" not in shown(lab).split()
    assert "<img" in lab._repr_mimebundle_()["text/html"]


def test_a_long_row_of_selectors_unfolds():
    lab = lk.labs.rule_builder(np.c_[:20], np.arange(20) // 10, test_size=0)
    assert lab.frame.html.count("lk-badge") == 6
    press(lab, "open:0")
    assert lab.frame.html.count("lk-badge") == 38


def test_names_stay_text():
    X = pd.DataFrame({'<img "': ["<script>", "b"] * 3})
    lab = lk.labs.rule_builder(X, ["<u>", "x"] * 3, start='<img " = <script>')
    press(lab, "add", "contest")
    assert "<script>" in shown(lab) and not re.search("<script|<img|<u>", lab.frame.html)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": "outlook=sunny"}, "nearest are 'outlook = sunny'"),
        ({"label": "maybe"}, "Choose from: 'no', 'yes'"),
        ({"test_size": 30}, "from 0 to 0.9"),
        ({"rival": lk.DecisionTree()}, "must be a rule learner"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        lk.labs.rule_builder(*lk.load("weather-nominal"), **options)
