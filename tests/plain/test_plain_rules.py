"""The engine gives the same rules and votes as the plain learner."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from beyond_cn4 import Variant
from plain_tables import rows_of
from random_tables import ROUTINES, random_table

import learnkit as lk
from learnkit import plain
from learnkit.rules.routines import Neighbours

pytestmark = pytest.mark.filterwarnings("ignore::learnkit.DataWarning")


GRADES = ["s", "unused", "p", "r", "q", "best"]  # an order that is not the alphabet's


class NearPieces(Neighbours):
    def learn(self, holes):
        column = self.cells[:, [holes.column]]
        has = column == np.unique(column[~np.isnan(column)])
        near = [dict(self.nearest(case))[holes.column] for case in holes.cells]
        holes.split(self.weights * near @ has, each=True)

    classify = learn


def assert_same(engine, model, cases, categories=()):
    def named(attribute, operator, value):
        if value == "":
            return attribute, operator, None
        return attribute, operator, GRADES[int(value)] if attribute in categories else value

    found = [
        ({(s.attribute, s.operator, s.value) for s in rule.selectors}, rule.label)
        for rule in engine.rules_
    ]
    assert found == [({named(*s) for s in rule.selectors}, rule.label) for rule in model.rules]
    pairs = zip([*engine.rules_, engine.default_rule_], [*model.rules, model.default], strict=True)
    for fast, slow in pairs:
        assert fast.counts.to_dict() == pytest.approx(slow.counts)
    if len(cases):
        expected = [list(plain.rules.classify(model, row).values()) for row in rows_of(cases)]
        np.testing.assert_allclose(engine.predict_proba(cases), expected, atol=1e-8)
    return len(found)


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("routine", [name for name in ROUTINES if name != "random"])
def test_the_engine_is_the_plain_learner(routine, ordered):
    rules = 0
    for seed in range(20):
        X, y = random_table(seed, rows=34)
        y, train = (y.map("xyz".index) if seed % 4 == 0 else y), 8 + seed % 18
        engine = lk.CN4(routine, ordered, min_piece=0).fit(X[:train], y[:train])
        model = plain.rules.learn(rows_of(X[:train]), y[:train].tolist(), routine, ordered)
        rules += assert_same(engine, model, X)
    assert rules > 20


@pytest.mark.parametrize("routine", ["missing", "common", "anyvalue"])
def test_they_agree_on_a_real_table(routine):
    X, y = lk.load("labor")
    engine = lk.CN4(routine, max_thresholds=None).fit(X[:40], y[:40])
    assert assert_same(engine, plain.rules.learn(rows_of(X[:40]), y[:40].tolist(), routine), X)


def test_random_draws_by_the_class_in_learning_and_by_all_classes_in_classifying():
    cells = [*"pppq", *[None] * 400, *"qqqq"]
    rows, labels = [{"a": cell, "n": 0} for cell in cells], ["x"] * 404 + ["y"] * 4
    model = plain.rules.learn(rows, labels, "random")
    engine = lk.CN4("random").fit(pd.DataFrame(rows), labels)
    for counts in model.rules[0].counts, engine.rules_[0].counts:
        assert counts["x"] == pytest.approx(3 + 400 * 3 / 4, abs=30)  # if a = p
    cases = [{"a": None, "n": n} for n in range(400)]
    drawn = Counter(plain.rules.classify(model, row)["y"] > 0 for row in cases)
    assert drawn[True] == pytest.approx(400 * 5 / 8, abs=30)  # if a = q
    assert len({str(plain.rules.classify(model, cases[0])) for _ in range(20)}) == 1


def test_fraction_by_hand():
    X, y = lk.load("weather-nominal")
    X.loc[11, "outlook"] = None
    training = plain.rules.learn(rows_of(X), y.tolist()).training
    pieces = plain.rules.fraction(training.examples[11], "outlook", training)
    weights = {piece.row["outlook"]: piece.weight for piece in pieces}
    assert weights == {"overcast": 3 / 8, "rainy": 3 / 8, "sunny": 2 / 8}


def test_a_routine_of_ones_own_is_one_function():
    def rarest(example, attribute, training):
        F = plain.examples.frequencies(training.examples, attribute)
        return [example.filled(attribute, min(F, key=F.get))]

    class Rarest(lk.Routine):
        def learn(self, holes):
            holes.fill(holes.frequencies.values[holes.frequencies.overall.argmin()])

        classify = learn

    X, y = random_table(3, rows=30)
    model = plain.rules.learn(rows_of(X), y.tolist(), rarest)
    assert assert_same(lk.CN4(Rarest()).fit(X, y), model, X)


def test_refusals():
    X, y = lk.load("labor")
    with pytest.raises(ValueError, match="None, not as NaN"):
        plain.rules.learn(X.to_dict("records"), y.tolist())
    with pytest.raises(ValueError, match="20,000 pieces"):
        plain.rules.learn(rows_of(X), y.tolist(), "fraction")


@pytest.mark.parametrize(
    ("rows", "labels", "message"),
    [
        ([{"sky": "sun"}, {"sky": "?"}], ["go", "stay"], "unknown as None"),
        ([{"sky": "sun"}, {"sky": ""}], ["go", "stay"], "unknown as None"),
        ([{"sky": "sun"}, {"sky": "rain"}], ["go", float("nan")], "A class is known"),
        ([{"sky": "sun"}, {"sky": "rain", "wind": 3}], ["go", "stay"], "the same attributes"),
        ([], [], "at least one row"),
    ],
)
@pytest.mark.parametrize("learn", [plain.rules.learn, plain.trees.learn])
def test_rows_that_would_give_a_wrong_model_are_refused(learn, rows, labels, message):
    with pytest.raises(ValueError, match=message):
        learn(rows, labels)


def test_the_draw_of_random_depends_on_the_attributes_alone():
    rows = [{"sky": sky, "wind": "low"} for sky in ("sun", "rain")] * 2
    model = plain.rules.learn(rows, ["go", "stay"] * 2, "Random")
    votes = [plain.rules.classify(model, {"id": i, "wind": "low", "sky": None}) for i in range(20)]
    assert votes == 20 * [plain.rules.classify(model, {"sky": None, "wind": "low"})]


def compare(seed, weighted, graded=False, *, routine, ordered, **options):
    """The same, with options that are beyond the paper."""
    X, y = random_table(seed, rows=34)
    categories = list(X.select_dtypes(exclude="number")) if graded else []
    X = X.astype(dict.fromkeys(categories, pd.CategoricalDtype(GRADES, ordered=True)))
    train = 8 + seed % 18
    weights = np.random.default_rng(seed).integers(1, 4 if weighted else 2, train)
    own = NearPieces() if routine == "near pieces" else routine
    engine = lk.CN4(own, ordered, min_piece=0, **options).fit(X[:train], y[:train], weights)
    cases = X
    if routine == "random":  # The two draw differently for a new case.
        cases = X[X.isin(X[:train].dropna().to_dict("list")).all(axis=1)]
    with Variant(weights=weights.tolist(), categories=categories, **options):
        model = plain.rules.learn(rows_of(X[:train]), y[:train].tolist(), routine, ordered)
        return assert_same(engine, model, cases, categories)


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize(
    "routine", ["neighbours", pytest.param("near pieces", marks=pytest.mark.slow)]
)
def test_routines_that_look_around(routine, ordered):
    seeds = range(200 + 10 * ordered, 210 + 10 * ordered)
    assert sum(compare(seed, seed % 2, routine=routine, ordered=ordered) for seed in seeds) > 10


@pytest.mark.slow
@pytest.mark.parametrize("routine", [*ROUTINES, "neighbours"])
def test_ordered_categories(routine):
    options = [{"ordered": seed % 2 == 1, "negation": seed % 3 == 0} for seed in range(8)]
    assert sum(compare(10 + n, True, True, routine=routine, **o) for n, o in enumerate(options)) > 8


@pytest.mark.slow
@pytest.mark.parametrize("routine", [*ROUTINES, "neighbours"])
def test_class_weights(routine):
    rules = 0
    for seed, weight in enumerate(["balanced", "balanced", {"x": 3}, {"y": 0.25}] * 2, 28):
        rules += compare(seed, True, routine=routine, ordered=seed % 2 == 1, class_weight=weight)
    assert rules > 8


@pytest.mark.slow
@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("routine", ROUTINES)
def test_random_options_and_weights(routine, ordered):
    rules = 0
    for seed in range(100, 130):
        rng = np.random.default_rng(seed)
        choices = {
            "evaluation": ["laplace", "m-estimate", "entropy"][: 2 + ordered],
            "star_size": [1, 2, 5, 20],
            "significance": [None, None, 0.2],
            "negation": [False, True],
            "min_cover": [1, 1, 0.5, 3],
            "max_length": [None, None, 2],
            "class_sensitive": [True, False],
        }
        options = {name: values[rng.integers(len(values))] for name, values in choices.items()}
        rules += compare(seed, True, routine=routine, ordered=ordered, **options)
    assert rules > 30
