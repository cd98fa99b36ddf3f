"""A saved model holds no value of a column that it does not test."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from awkward_models import RULES, TREES, short
from sklearn.base import clone

import learnkit as lk
from learnkit.keeping import model_text

pytestmark = pytest.mark.filterwarnings("ignore::learnkit.DataWarning")
MEMBERS = [("random", lk.CN4("random")), ("tree", lk.DecisionTree("rss"))]
PACKAGES = ["rsf", "rcs", "sic", "cfc"]  # with TREES, every letter in its place
LEARNERS = [
    *(m for m in RULES + TREES if getattr(m, "routine", None) != "neighbours"),
    *map(lk.DecisionTree, PACKAGES),
    lk.MetaCombiner(folds=2),
    *(lk.MetaCombiner(MEMBERS, judge, folds=2) for judge in ("vote", "select", "weighted")),
    lk.MetaCombiner(MEMBERS, lk.DecisionTree(), folds=2),
]
LEAKING = Path(__file__).parent / "format_1" / "leaking"


def planted(seed, rows=60):
    """The class follows `dose` and `sign`. Every other value has the word Secret or 777 in it."""
    rng = np.random.default_rng(seed)
    dose = rng.integers(1, 5, rows)
    grades = [f"Secret grade {i}" for i in range(3)]
    X = pd.DataFrame(
        {
            "dose": dose * 10.0,
            "sign": np.where(dose > 2, "high", "low"),
            "name": [f"Secret name {i % (rows * 4 // 5)}" for i in range(rows)],
            "ward": [f"Secret ward {i}" for i in rng.integers(4, size=rows)],
            "grade": pd.Categorical(rng.choice(grades, rows), grades, ordered=True),
            "number": 777_000_000 + 1000 * rng.choice(1000, rows, replace=False) + 123,
        },
        index=[f"Secret row {i}" for i in range(rows)],
    )
    X.attrs["reading"] = {"order": {"grade": grades}}
    X.loc[X.index[:4], "dose"] = np.nan
    return X, np.where(dose > 2, "ill", "well")


def members(model):
    of_folds = getattr(getattr(model, "judge_", None), "of_folds", {})
    return [model, *getattr(model, "base_", {}).values(), *sum(of_folds.values(), [])]


def assert_keeps_its_secrets(model, X):
    """What the model tests is told from its printed text, and not by the code that saves it."""
    text, printed = model_text(model), " ".join(map(str, members(model)))
    untested = [name for name in ("name", "ward", "grade", "row") if f"{name} " not in printed]
    assert len(untested) > 1
    assert not [name for name in untested if f"Secret {name}" in text]

    guessing = [
        tree for m in members(model) for tree in getattr(m, "attribute_trees_", {}).values()
    ]
    thresholds = " ".join([printed, *map(str, guessing)])
    if "number " not in printed:
        assert not [n for n in map(str, X["number"]) if n in text and n not in thresholds]
    if "number " not in thresholds:
        assert not re.search(r"(?<![\d.])777\d{6}", text)
    return lk.load_model(text.encode())


@pytest.mark.parametrize(("seed", "learner"), list(enumerate(LEARNERS)), ids=short)
def test_no_value_of_an_untested_column_is_saved_and_predictions_stay(seed, learner):
    X, y = planted(seed)
    model, cases = clone(learner).fit(X, y), lk.missingize(planted(seed + 100, rows=90)[0], 0.4)
    again = assert_keeps_its_secrets(model, X)
    assert again.predict_proba(cases) == pytest.approx(model.predict_proba(cases), abs=1e-12)


@pytest.mark.parametrize("routine", ["missing", "common", "fraction", "random"])
def test_written_rules_keep_no_other_column(routine):
    X, y = planted(0)
    assert_keeps_its_secrets(lk.RuleList("IF dose > 25 THEN ill", routine=routine).fit(X, y), X)


@pytest.mark.parametrize("learner", [lk.CN4("random"), lk.DecisionTree("rcc")], ids=short)
def test_an_assessment_keeps_its_chances_and_no_row(learner):
    X, y = planted(0)
    assessment, cases = lk.assess(learner, X, y, repeats=1), lk.missingize(X, 0.3)
    assert model_text(assessment) == model_text(assessment.model)
    again = assert_keeps_its_secrets(assessment.model, X)
    assert again.chances(X).to_numpy() == pytest.approx(assessment.chances(X).to_numpy())
    assert (again.predict(cases) == assessment.model.predict(cases)).all()


@pytest.mark.parametrize("learner", [*LEARNERS[:18:3], *LEARNERS[18:-3]], ids=short)
def test_of_a_tested_number_only_thresholds_and_fill_values_are_saved(learner):
    rng = np.random.default_rng(0)
    numbers = 777_000_000 + 1000 * np.sort(rng.choice(1000, 100, replace=False))
    X = pd.DataFrame({"number": numbers, "noise": np.arange(100) // 50})
    model = clone(learner).fit(X, ["a"] * 30 + ["b"] * 70)
    # One cut has a number on each side. Shapiro's method fills in the median of any interval.
    shapiro = sum(getattr(m, "package_", "").endswith("s") for m in members(model))
    text = model_text(model)
    assert sum(str(number) in text for number in numbers) <= 3 + 11 * shapiro


def test_the_folds_of_a_combiner_do_not_take_names_for_values():
    X = pd.DataFrame({"who": [f"Secret {i}" for i in range(12)], "x": [0, 1] * 6})
    assert "Secret" not in model_text(lk.MetaCombiner(meta="weighted").fit(X, [*"aabbbb"] * 2))


def test_a_column_of_names_leaves_not_even_fingerprints():
    X, y = planted(0)
    again = lk.load_model(model_text(lk.CN4("random").fit(X, y)).encode())
    name, ward = again.attributes_[2:4]
    assert (name.values, name.fingerprints, len(ward.fingerprints)) == ((), {}, 4)


def test_neighbours_is_the_exception_and_says_so():
    for learner in (lk.CN4("neighbours"), lk.MetaCombiner([("n", lk.CN4("neighbours"))], folds=2)):
        with pytest.warns(lk.DataWarning, match="Neighbours.* holds 60 whole rows"):
            assert "Secret row" not in model_text(learner.fit(*planted(0)))


def test_a_file_of_format_1_opens_whole_and_leaks_nothing_when_it_is_saved_again():
    model = lk.load_model(LEAKING / "combiner.json")
    assert model.attributes_[3].values == tuple(f"Secret ward {i}" for i in range(4))
    assert not re.search(r"Secret|(?<![\d.])777\d{6}", model_text(model))


def test_a_combiner_of_format_1_that_tests_names_predicts_but_is_not_saved_again():
    model = lk.load_model(LEAKING / "weighted.json")
    cases = pd.DataFrame({"who": ["Secret 1", None], "x": [0, None]})
    assert lk.predictions(model, cases)["prediction"].tolist() == model.predict(cases).tolist()
    with pytest.raises(ValueError, match="identifiers in 'who'. Fit it again"):
        model_text(model)


def test_random_of_format_1_still_draws_by_a_column_of_many_values():
    cases = pd.DataFrame({"town": [f"Secret town {i}" for i in range(30)], "x": np.nan})
    model = lk.load_model(LEAKING / "random.json")
    assert "Secret" not in (text := model_text(model))
    for each in (model, lk.load_model(text.encode())):
        assert "".join(each.predict(cases)) == "bbbaaaaabbbabaaabbbabababaabaa"
