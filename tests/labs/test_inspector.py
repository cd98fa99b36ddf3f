import re

import numpy as np
import pandas as pd
import pytest
from picture_reading import panel, soup, words
from scipy.stats import binomtest

import learnkit as lk
from learnkit.rules import ROUTINES


def click(lab, *values):
    for value in values:
        lab.run(lambda value=value: lab.click(value))
    return soup(lab.frame.html)


def numbers(element):
    return [float(n) for n in re.findall(r"\d+\.?\d*(?:e-\d+)?", words(element))]


def listed(page):
    return [words(cell) for cell in page.select("[data-tab] tbody td:first-child")]


def matrix(page):
    return {cell["data-cell"]: int(words(cell).split()[-1]) for cell in page.select("[data-cell]")}


@pytest.fixture
def weather():
    """Two ordered rules on the 14 days. Three are sunny and humid, and one of those is windy."""
    X, y = lk.load("weather-numeric")
    text = "IF outlook = sunny and humidity > 77.5 THEN no\nIF windy = TRUE THEN no\nOTHERWISE yes"
    rules = lk.RuleList(text, ordered=True)
    with pytest.warns(lk.DataWarning, match="covers more examples of yes"):
        return lk.labs.inspector(rules.fit(X, y), X, y)


def test_rows_fall_away_one_selector_at_a_time(weather):
    said = [
        words(click(weather, v).select_one(".lk-narration")) for v in ["turn:-1", *["turn:1"] * 4]
    ]
    assert said[0] == "Rule 1 starts from all 14 rows, 5 of them of class no."
    assert "outlook = sunny keeps 5 of 14 rows, 3 of them of class no" in said[1]
    assert "humidity > 77.5 keeps 3 of 5 rows, 3 of them" in said[2]
    assert said[3].startswith(
        "Rule 1 decides 3 rows and is right on 3. So its precision is probably between 44%"
    )
    assert said[4].startswith("Rule 2 starts")
    page = click(weather, "rule:1")
    assert listed(page) == ["0", "1", "7", "8", "10"]
    assert "of" not in words(page.select_one('[data-at="2"]'))  # not yet reached


def test_an_earlier_rule_takes_rows_and_gives_them_back(weather):
    page = click(weather, "rule:2", "stage:2", "tab:rivals")
    assert numbers(page.select_one('[data-at="1"] td:nth-child(3)')) == [3, 6]
    assert numbers(page.select_one('[data-at="2"] td:nth-child(3)')) == [2, 5]
    assert words(page.select_one(".lk-rivals tbody")).startswith("1. outlook = sunny")
    assert listed(click(weather, "tab:wrong")) == ["6", "10", "11"]
    page = click(weather, "use:1")
    assert "3 of 6" in words(page.select_one('[data-line="2"]'))
    assert "(was 78.6%)" in words(page) and "counted on these same rows" in words(page)
    assert weather.text.splitlines()[1] == "1. IF windy = TRUE THEN play = no  [no: 3, yes: 3]"


def test_a_bound_moves_and_every_edit_can_be_undone(weather):
    given = weather.model
    weather.bound.value = 85.0
    assert "humidity > 85 THEN play = no  [no: 2, yes: 0]" in weather.text
    click(weather, "selector:0", "selector:1")
    assert "A rule needs one selector" in weather.frame.message
    assert "1. IF humidity > 85 THEN" in weather.text
    click(weather, "undo")
    assert weather.model is given and weather.bound.value == 77.5


@pytest.mark.parametrize("options", [{}, {"ordered": True}, {"prune": True}])
def test_one_click_goes_to_the_step_that_learned_the_rule(options):
    X, y = lk.load("labor")
    rules = lk.CN4(**options).fit(X[:40], y[:40])
    lab = lk.labs.inspector(rules, X[40:], y[40:], training=(X[:40], y[:40]))
    for number, rule in enumerate(rules.rules_, 1):
        click(lab, f"rule:{number}", "learned")
        stepper = lab.children[-1]
        assert stepper.board.trace[stepper.step].rule.text == rule.text
        [back] = lab.children[0].children
        back.click()
        assert soup(lab.frame.html).select_one("[data-rule]")["data-rule"] == str(number)
    lab = lk.labs.inspector(rules, X[40:], y[40:])
    click(lab, "learned")
    assert "training=(X_train, y_train)" in lab.frame.message


def test_a_loaded_model_is_edited_on_rows_that_lack_its_values_and_classes(tmp_path):
    X, y = lk.load("weather-nominal")
    lk.save_model(lk.CN4().fit(X, y), tmp_path / "rules.json")
    rows, labels = X.iloc[[2, 6]].assign(windy=None), ["yes", "<i>maybe"]
    with pytest.warns(lk.DataWarning, match="maybe"):
        lab = lk.labs.inspector(lk.load_model(tmp_path / "rules.json"), rows, labels)
    for value in ["selector:0", "use:2", *["turn:1"] * 8, "use:1", "stage:1", "tab:wrong"]:
        page = click(lab, value)
        assert lab.frame.message == "" and not page.select("i") and sum(matrix(page).values()) == 2


def test_what_cannot_be_inspected_is_refused():
    X, y = lk.load("weather-nominal")
    with pytest.raises(TypeError, match=r"tree\.report"):
        lk.labs.inspector(lk.DecisionTree().fit(X, y), X, y)
    with pytest.raises(TypeError, match="a pair"):
        lk.labs.inspector(lk.CN4().fit(X, y), X, y, training=X)
    with pytest.raises(ValueError, match="There is no rule 99"):
        lk.labs.inspector(lk.CN4().fit(X, y), X, y, rule=99)


def test_rules_are_sorted_by_the_precision_that_they_lose_and_all_can_be_reached():
    X, y = lk.load("breast-cancer")
    rules = lk.CN4().fit(X[::2], y[::2])
    lab = lk.labs.inspector(rules, X[1::2], y[1::2], training=(X[::2], y[::2]))
    report = rules.report(X[1::2], y[1::2])
    lost = (report["training_precision"] - report["precision"]).round(9)
    expected = [str(n) for n in lost.sort_values(ascending=False, kind="stable").index]
    pages = click(lab, "sort:loss"), click(lab, "listed:40")
    assert [line["data-line"] for page in pages for line in page.select("[data-line]")] == expected
    page = click(lab, f"use:{expected[0]}", "turn:1")  # an edit moves no line
    assert page.select_one("[data-rule]")["data-rule"] == expected[1]


def test_an_assessment_marks_the_rules_that_seldom_return():
    X, y = lk.load("labor")
    assessment = lk.assess(lk.CN4(), X[:40], y[:40], repeats=1)
    page = soup(lk.labs.inspector(assessment, X[40:], y[40:]).frame.html)
    marked = [int(line["data-line"]) for line in page.select("[data-line]:has(.lk-badge)")]
    returns = assessment.rules["returns"]
    assert marked == returns.index[returns < 0.5].tolist() and 0 < len(marked) < len(returns)
    assert f"returns: {returns[1]:.1%}" in words(page)


def test_a_list_of_rows_has_the_labels_and_the_identifier_and_goes_to_the_end():
    X = pd.DataFrame({"name": [f"Ann {n}" for n in range(90)], "a": ["p"] * 89 + ["q"]})
    X, y = X.set_axis([f"case {n}" for n in range(90)]), ["x"] * 89 + ["y"]
    with pytest.warns(lk.DataWarning, match="identifiers"):
        lab = lk.labs.inspector(lk.RuleList("IF a = p THEN x").fit(X, y), X, y)
    found = listed(soup(lab.frame.html))
    while later := soup(lab.frame.html).find(string="Later"):
        found += listed(click(lab, later.parent["data-click"]))
    assert found == X.index[:89].tolist() and "Ann 88" in lab.frame.html


def random_table(rng, rows):
    size = pd.Categorical.from_codes(rng.integers(3, size=rows), ["S", "M", "<L>"], ordered=True)
    X = pd.DataFrame(
        {"<b>": rng.choice(["p", "q", "r"], rows), "x": rng.integers(9, size=rows) / 2}
    )
    score = (X["<b>"] == "p") + (X["x"] > 2) * 1.0 + (size.codes > 0) + rng.random(rows)
    y = pd.Series(np.array(["a", "a", "b", "c"])[score.astype(int)], name="y")
    return X.assign(size=size).mask(rng.random((rows, 3)) < 0.15), y


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::learnkit.DataWarning")
@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("seed", range(len(ROUTINES)))
def test_every_number_is_that_of_a_refit_counted_row_by_row(seed, ordered):
    rng, routine = np.random.default_rng(seed), list(ROUTINES)[seed]
    training, (X, y) = random_table(rng, 50), random_table(rng, 16)
    weights = "balanced" if seed % 2 else None
    given = lk.CN4(routine, ordered, class_weight=weights, random_state=seed).fit(*training)
    lab = lk.labs.inspector(given, X, y, training=training)
    assert str(lab.editor.recounted.model).splitlines()[1:] == str(given).splitlines()[1:]
    off = int(rng.integers(len(given.rules_))) + 1
    numbers_on = [n for n in range(1, len(given.rules_) + 1) if n != off]
    click(lab, f"use:{off}")
    for number in rng.choice(numbers_on, 3):
        click(lab, f"rule:{number}", "selector:0")
        if lab.editor.bound_at is not None:
            lab.bound.index = int(rng.integers(len(lab.bound.options)))
    refit = lk.RuleList(lab.text, class_weight=weights, random_state=seed).fit(*training)
    assert str(refit) == lab.text and len(refit.rules_) == len(numbers_on)

    whys = [refit.explain(X.iloc[[i]]) for i in range(len(X))]
    predicted, page = np.array([why.prediction for why in whys]), soup(lab.frame.html)
    assert matrix(page) == {
        f"{r},{c}": ((y == true) & (predicted == said)).sum()
        for r, true in enumerate(given.classes_)
        for c, said in enumerate(given.classes_)
    }
    summary = numbers(panel(page, "All the rules").select_one(".lk-panel-foot"))[:3]
    truth = [np.mean(predicted == y), given.score(X, y), y.value_counts().max() / len(y)]
    assert summary == pytest.approx(np.multiply(truth, 100), abs=0.051)

    fired = {
        number: np.array([sum(r.share for r in why.reasons if r.detail is rule) for why in whys])
        for number, rule in zip(numbers_on, refit.rules_, strict=True)
    }
    for (number, shares), rule in list(zip(fired.items(), refit.rules_, strict=True))[:6]:
        page = click(lab, f"rule:{number}", "stage:9", "tab:rivals")
        rows, right = shares.sum(), shares[y == rule.label].sum()
        stages = [numbers(cell) for cell in page.select("[data-at] td:nth-child(3)")]
        assert stages[0] == [(y == rule.label).sum(), len(y)]
        assert stages[-1] == pytest.approx([right, rows], abs=0.006)
        matched = rule.covers(X).to_numpy()
        assert stages[-2][1] == pytest.approx(matched.sum(), abs=0.006)
        listed = page.select_one(f'[data-line="{number}"] td:nth-child(3)')
        assert numbers(listed) == pytest.approx([right, rows], abs=0.051)

        unknown = X[[s.attribute for s in rule.selectors]].isna().any(axis=1)
        tabs = numbers(page.select_one(".lk-tabs"))[:2]
        assert tabs == pytest.approx([rows - right, shares[unknown].sum()], abs=0.051)
        if rows and not (shares % 1).any():
            interval = binomtest(int(right), int(rows)).proportion_ci(method="wilson")
            precision = numbers(panel(page, f"Rule {number}").select_one(".lk-note"))[0]
            shown = [precision, *numbers(page.select_one(".lk-narration"))[-2:]]
            truth = np.multiply([right / rows, *interval], 100)
            assert shown == pytest.approx(truth, abs=0.51)

        rivals = {
            int(numbers(line)[0]): numbers(line.select("td")[1])[0]
            for line in page.select(".lk-rivals tbody tr")
        }
        mine = matched > (shares + 1e-9 if ordered else 0)
        others = [n for n in fired if (n < number if ordered else n != number)]
        assert rivals == {n: count for n in others if (count := (fired[n][mine] > 0).sum())}
