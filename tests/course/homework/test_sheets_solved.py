"""Every blank follows from what is printed: a solver that has only the sheet gets the key."""

import pandas as pd
import pytest
from sheet_solver import handwriting, solve

import learnkit as lk
from learnkit import views
from learnkit.course.homework.scoring import is_right
from learnkit.rules import ROUTINES
from learnkit.trees.packages import PACKAGES


def ordered_ages():
    X, y = lk.load("contact-lenses")
    ages = pd.CategoricalDtype(["young", "pre-presbyopic", "presbyopic"], ordered=True)
    return X.astype({"age": ages}), y


TABLES = [(), lk.load("weather-numeric"), lk.load("contact-lenses"), (), ordered_ages()]
RULES = [
    *(lk.CN4(routine, ordered, star_size=2) for routine in ROUTINES for ordered in (False, True)),
    lk.CN4("fraction", class_sensitive=False, class_weight={"yes": 2}, star_size=1),
    lk.CN4("missing", negation=True, significance=0.2, max_length=2),
    lk.CN4("anyvalue", True, "m-estimate", negation=True, min_cover=2),
    lk.CN4("ignore", True, "entropy", significance=0.3, max_thresholds=3),
]
TREES = [
    *map(lk.DecisionTree, [*PACKAGES[::9], "ruu", "cpc", "sss"]),
    lk.DecisionTree(min_weight=2, max_depth=2),
]
COMBINERS = [
    lk.MetaCombiner(meta=meta, folds=2 + n % 3)
    for n, meta in enumerate([None, "vote", "select", "weighted", lk.DecisionTree()])
]


def mistakes(sheet, html=None):
    places = sheet._paper.places
    written = map(handwriting, solve(html or views.view(sheet)))
    return [
        f"{place}: {text!r} for {place.blank.answer!r}"
        for place, text in zip(places, written, strict=True)
        if place.blank.kind != "notes" and not is_right(text, place.blank)
    ]


def check(learner, seeds):
    symbols_only = isinstance(learner, lk.MetaCombiner)
    for seed in seeds:
        table = TABLES[seed % len(TABLES)]
        table = () if symbols_only or getattr(learner, "class_weight", None) else table
        sheet = lk.worksheet(learner, *table, seed=seed, rows=9 + seed % 3, unknowns=2 + seed % 2)
        assert mistakes(sheet) == [], f"seed {seed}"


@pytest.mark.parametrize("learner", [RULES[6], TREES[5], COMBINERS[0]], ids=repr)
def test_the_solver_gets_the_key(learner):
    check(learner, [100, 101])


@pytest.mark.slow
@pytest.mark.parametrize("learner", RULES + TREES + COMBINERS, ids=repr)
def test_the_solver_gets_the_key_over_many_seeds(learner):
    start = 10 * (RULES + TREES + COMBINERS).index(learner)
    check(learner, range(start, start + (2 if learner in COMBINERS else 5)))


def test_the_solver_follows_the_sheet_and_not_the_learner():
    sheet = lk.worksheet(lk.CN4("fraction"), seed=1)
    html = str(views.view(sheet))
    assert mistakes(sheet, html.replace("(cover + 2)", "(cover + 3)"))
    with pytest.raises(AssertionError, match="does not say"):
        solve(html.replace("then the parent that ranked higher", ""))
