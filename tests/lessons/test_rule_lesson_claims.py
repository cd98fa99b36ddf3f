"""What lessons 2 to 4 and 11 work by hand or say in prose, beside what the learners do."""

import json

import numpy as np
import pandas as pd
import pytest
from lesson_cells import cells_of, prose_of, run, saved_output
from scipy.stats import chi2

import learnkit as lk
from learnkit import views

ABOUT = {"02": ["winner", "removal"], "03": ["winner", "star"]}


@pytest.mark.parametrize(
    ("name", "by_hand"),
    [
        ("whole-search", [1, 2]),
        ("fraction-predicts", [2 / 3, 4 / 7]),
        ("hole-in-a-number", [20.5, 11, 1 / 3]),
        ("count-the-unknowns", 4),
        ("na-among-words", [2, 0, 1]),
        ("profit-in-bits", 4.2),
        ("review-the-list", [15.73, 15.38]),
        ("keep-or-leaf", [2.99, 2.39, "leaf"]),
        ("ask-the-neighbours", 5),
        ("route-the-unknowns", ["left", 0.61]),
    ],
)
def test_the_learner_gives_the_answer_that_was_worked_by_hand(name, by_hand):
    assert lk.check(name, by_hand)


def test_lesson_2_asks_nothing_about_the_star_and_lesson_3_ticks_no_rows():
    covering = views.storyboard(run("02", "days =", "ask=True")["unordered"], about=ABOUT["02"])
    assert f"of the {len(covering.asks())} questions" in prose_of("02")
    search = views.storyboard(run("03", "days =", "ask=True")["quiz"], about=ABOUT["03"])
    hopes = [question.right for question in map(search.question, search.asks()) if question.none]
    assert len(search.asks()) <= 10 and 0 < hopes.count([]) < len(hopes) < len(search.asks())
    for number, kinds in ABOUT.items():
        assert any(f"about={json.dumps(kinds)}" in cell.source for cell in cells_of(number))


def test_the_learner_agrees_with_the_worked_answers_of_lesson_3():
    bills = pd.DataFrame({"bill": [46, 39, 41, 50, 41]})
    prepared = lk.trace(lk.CN4(), bills, list("BAABA"))[0]
    assert lk.check("list-the-thresholds", list(prepared.examples.language.thresholds[0]))
    best = lk.trace(lk.CN4(), *lk.load("weather-nominal")).filter("level")[1].best
    assert str(best) == "outlook = sunny and humidity = high" and lk.check("g-by-hand", best.G)
    assert lk.check("best-possible-score", best.search.evaluation.if_pure(6, 0))
    mushrooms = pd.DataFrame(run("03", "mushrooms =")["mushrooms"])
    rule = lk.CN4(star_size=2).fit(mushrooms.drop(columns="class"), mushrooms["class"]).rules_[0]
    assert lk.check("whole-search", np.flatnonzero(rule.covers(mushrooms)).tolist())


def test_the_three_equal_rules_rank_as_lesson_3_says():
    X, y = lk.load("weather-nominal")
    level = lk.trace(lk.CN4(ordered=True), X, y).filter("level")
    tied = next(s.candidates[:3] for s in level if s.best.score == pytest.approx(4 / 5))
    assert [str(c.path[-1]) for c in tied[:2]] == ["outlook = rainy", "outlook = sunny"]
    assert {(round(c.score, 9), c.cover) for c in tied} == {(0.8, 3)}


def test_the_points_of_significance_are_the_chi_square_ones():
    assert all(f"{point:.2f}" in prose_of("03") for point in chi2.ppf(0.95, [1, 2]))
    assert " 5% " in saved_output("03", "multinomial")
