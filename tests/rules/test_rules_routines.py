"""Routines that look around, and what a fitted list of rules holds."""

import pickle
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from random_tables import random_table

import learnkit as lk
from learnkit.rules import BRUHAS_SIX, ROUTINES
from learnkit.rules.routines import Fraction, Neighbours
from learnkit.rules.rule import Selector

pytestmark = pytest.mark.filterwarnings("ignore::learnkit.DataWarning")


class ByHumidity(lk.Routine):
    """The recipe of the manual."""

    def fit(self, table):
        self.usual = table.X.groupby("humidity")["outlook"].agg(lambda days: days.mode()[0])

    def learn(self, holes):
        if holes.attribute.name == "outlook":
            holes.fill(holes.X["humidity"].map(self.usual))

    classify = learn


class ByRowNumber(lk.Routine):
    def learn(self, holes):
        holes.fill(holes.frequencies.values[holes.rows % len(holes.frequencies.values)])

    classify = learn


class DrawsByKnownCells(lk.Routine):
    def learn(self, holes):
        known = (~np.isnan(holes.cells)).sum(axis=1, keepdims=True)
        holes.fill(holes.draw(holes.frequencies.overall**known, each=True))

    classify = learn


def test_a_routine_reads_the_training_table_and_the_rest_of_the_row():
    X, y = lk.load("weather-nominal")
    X.loc[[0, 4, 13], "outlook"] = None
    X.loc[13, "humidity"] = None
    trace = lk.trace(lk.CN4(ByHumidity()), X, y)
    holes = trace[0].holes[0]
    assert list(map(holes.outcome, range(3))) == ["fills in overcast", "fills in overcast", None]
    assert "in several ways" in str(trace[0])
    assert "routine ByHumidity fills in overcast" in str(trace.model.explain(X.loc[0]))


@pytest.mark.parametrize("routine", ["neighbours", "random", ByRowNumber, DrawsByKnownCells])
def test_a_row_gets_the_same_prediction_alone_as_in_any_batch(routine):
    X, y = random_table(3, unknown=0.3, rows=40)
    model = lk.CN4(routine).fit(X[:25], y[:25])
    alone = np.vstack([model.predict_proba(X.iloc[[i]]) for i in range(len(X))])
    assert len(np.unique(alone, axis=0)) > 3
    np.testing.assert_array_equal(model.predict_proba(X), alone)
    np.testing.assert_array_equal(model.predict_proba(X[::-3]), alone[::-3])


@pytest.mark.parametrize(("each", "first"), [(False, "1 v"), (True, "1 u")])
def test_rows_of_weights_mean_the_same_with_as_many_holes_as_classes(each, first):
    class Diagonal(lk.Routine):
        def learn(self, holes):
            holes.split(np.eye(2), each=each)

    X, y = pd.DataFrame({"a": [None, None, "u", "v"]}), list("qppq")
    assert lk.trace(lk.CN4(Diagonal), X, y)[0].holes[0].outcome(0) == f"splits it into {first}"


def test_a_row_for_each_hole_must_be_announced():
    class Unannounced(lk.Routine):
        def learn(self, holes):
            holes.split(np.ones((len(holes), 2)))

    with pytest.raises(ValueError, match="with each=True a row for each hole"):
        lk.CN4(Unannounced).fit(pd.DataFrame({"a": [None] * 3 + ["u", "v"]}), list("qpppq"))


def test_a_copy_of_the_routine_is_fitted():
    class Counting(lk.Routine):
        def __init__(self):
            self.seen = []

        def learn(self, holes):
            self.seen.append(holes.attribute.name)

    model = lk.CN4(Counting()).fit(pd.DataFrame({"a": [None, "u", "v"]}), list("ppq"))
    assert (model.routine.seen, model.routine_.seen) == ([], ["a"])


def test_the_registry_has_more_than_bruhas_six():
    assert list(ROUTINES) == [*BRUHAS_SIX, "neighbours"] and len(BRUHAS_SIX) == 6


@pytest.mark.parametrize("routine", ROUTINES)
def test_a_model_holds_no_identifier(routine):
    X, y = random_table(1, rows=30)
    X["patient"] = [f"Smith {n}" for n in range(30)]
    X.index = [f"Jones {n}" for n in range(30)]
    model = lk.CN4(routine).fit(X, y.to_numpy())
    renamed = model.predict_proba(X.assign(patient="Brown"))
    np.testing.assert_array_equal(model.predict_proba(X), renamed)
    assert not any(name in pickle.dumps(model) for name in (b"Smith", b"Jones", b"Brown"))


def test_neighbours_by_hand():
    X = pd.DataFrame({"size": [0, 1, 2, 9, 10], "colour": list("rrbbb"), "cost": [5, 7, 30, 1, 2]})
    model = lk.CN4(Neighbours(k=2)).fit(X, list("ppqqq"))
    # From size 1 and red, the first three rows are 0.1, 0 and 1.1 away.
    assert "fills in 6." in str(model.explain({"size": 1, "colour": "r", "cost": None}))
    # Sizes 0 and 2 tie for the second place, so both count: red, red, blue and 5, 7, 30.
    why = str(model.explain({"size": 1, "colour": None, "cost": None}))
    assert "fills in r." in why and "fills in 7." in why


def test_neighbours_never_look_at_the_class():
    X, y = random_table(5, unknown=0.3, rows=40)
    one, other = (lk.trace(lk.CN4("neighbours"), X, labels)[0] for labels in (y, y[::-1].tolist()))
    assert one.holes
    for column, holes in one.holes.items():
        np.testing.assert_array_equal(holes.filling, other.holes[column].filling)


@pytest.mark.slow
def test_neighbours_never_hold_the_distances_of_all_pairs():
    X, y = random_table(2, unknown=0.3, rows=2000)
    X["amount"] = X["a0"].mask(X["a0"].notna(), 0).astype(float) + np.arange(2000) % 1999
    tracemalloc.start()
    lk.CN4("neighbours", prune=True).fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_500_000  # holes × rows × 8 bytes would be 9.6 MB for one attribute


def test_an_ordered_category_is_tested_by_bounds_in_its_own_words():
    order = ["low", "fair", "good", "high"]
    X = pd.DataFrame({"grade": pd.Categorical(order * 3 + [None], order, ordered=True)})
    for routine in ROUTINES:
        model = lk.CN4(routine).fit(X, list("baab") * 3 + ["a"])
        assert model.rules_[0].text == "IF low < grade <= good THEN class = a", routine
        assert model.predict(pd.DataFrame({"grade": order})).tolist() == list("baab")


def test_a_routine_takes_an_ordered_category_as_words():
    class Fair(lk.Routine):
        def learn(self, holes):
            assert not holes.attribute.numeric
            assert holes.frequencies.values.tolist() == ["low", "high"]
            holes.fill("fair")

    grades = pd.Categorical(["low", "high", None], ["low", "fair", "high"], ordered=True)
    trace = lk.trace(lk.CN4(Fair), pd.DataFrame({"grade": grades}), list("aba"))
    assert trace[0].holes[0].outcome(0) == "fills in fair"


def test_an_edited_selector_tests_the_bound_that_it_prints():
    X = pd.DataFrame({"x": range(9)})
    model = lk.CN4(ordered=True).fit(X, list("aaabbbbbb"))
    [rule] = model.rules_
    moved = replace(rule, selectors=(replace(rule.selectors[0], value=6.25),))
    assert moved.text == "IF x > 6.25 THEN class = b"
    assert moved.covers(X).tolist() == [0] * 7 + [1] * 2
    model.rules_ = [moved]
    assert "".join(model.predict(X)) == "aaaaaaabb"
    for mistake in ("x", "=", 3), ("x", "<=", "3"), ("x", ">", np.nan), ("z", ">", 3):
        with pytest.raises(ValueError, match=f"cannot test {Selector(*mistake)}"):
            replace(rule, selectors=(Selector(*mistake),)).covers(X)


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("routine", ROUTINES)
def test_counting_the_learned_rules_gives_the_same_model(routine, ordered):
    X, y = random_table(7, rows=40)
    model = lk.CN4(routine, ordered).fit(X, y)
    again = lk.RuleList(model.rules_, routine, ordered).fit(X, y)
    assert str(again).splitlines()[1:] == str(model).splitlines()[1:]
    np.testing.assert_allclose(again.predict_proba(X), model.predict_proba(X))


def test_a_written_rule_in_an_ordered_list_decides_as_written():
    X, y = lk.load("weather-nominal")
    model = lk.RuleList("IF outlook = overcast THEN play = no", ordered=True).fit(X, y)
    assert model.rules_[0].outweighed
    assert set(model.predict(X[X["outlook"] == "overcast"])) == {"no"}


@pytest.mark.parametrize("kind", [{}, {"ordered": True}, {"prune": True}], ids=str)
def test_a_fit_tells_how_many_rules_it_has(kind, monkeypatch):
    told = []
    monkeypatch.setattr("learnkit.core.progress.tell", told.append)
    lk.CN4(**kind).fit(*lk.load("contact-lenses"))
    assert told[0].startswith("1 rule") and told[1].startswith("2 rules")


def test_a_subclass_says_what_it_does_and_not_what_its_parent_does():
    class Same(Fraction):
        pass

    class Evenly(Fraction):
        """Split the example into equal pieces."""

        def learn(self, holes):
            holes.split(np.ones(len(holes.frequencies.values)))

    assert Same().describe() == Fraction().describe().replace("Fraction", "Same")
    assert Evenly().describe() == "Routine Evenly: Split the example into equal pieces."
    assert not Evenly.alike and not Evenly.in_classifying


def test_neighbours_measures_each_row_once(monkeypatch):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 12)))
    X = X.mask(np.random.default_rng(1).random(X.shape) < 0.5)
    model = lk.CN4("neighbours", max_length=1).fit(X, np.arange(30) % 2)
    measured, nearest = [], Neighbours.nearest
    monkeypatch.setattr(Neighbours, "nearest", lambda *given: measured.append(1) or nearest(*given))
    model.predict(X)
    assert len(measured) == X.isna().any(axis=1).sum()
