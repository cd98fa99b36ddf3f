"""`to_find_out` and `what_if` against a search that tries every value, and knows no pieces."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from random_tables import ROUTINES, random_table

import learnkit as lk
from learnkit.core import finding

pytestmark = pytest.mark.filterwarnings("ignore::learnkit.DataWarning")

LEARNERS = [
    *(lk.CN4(routine, ordered) for routine in [*ROUTINES, "neighbours"] for ordered in (0, 1)),
    lk.CN4(ordered=True, negation=True),
    *map(lk.DecisionTree, ["rff", "rcc", "rih", "ruu", "rss"]),
    lk.DecisionTree(prune=True),
    lk.MetaCombiner(folds=2),
    lk.MetaCombiner([("a", lk.CN4()), ("b", lk.DecisionTree("rss"))], "weighted", 3),
]


def problem(learner, seed):
    X, y = random_table(seed, rows=24)
    if seed % 2:
        X["a0"] = pd.Categorical(X["a0"], sorted(X["a0"].dropna().unique()), ordered=True)
    return learner.fit(X, y), X, lk.missingize(X[:6], 0.4, random_state=seed)


def values_to_try(model, X, name):
    """The training values, and one in any interval between thresholds that training left empty."""
    pieces = [p for p in model.pieces_ if model.attributes_[p.column].name == name]
    more = [value for p in pieces for value in p.values(model.attributes_[p.column])]
    return list(dict.fromkeys([*X[name].dropna(), *more]))


def classes_of(model, row, names, combinations):
    rows = [row.to_dict() | dict(zip(names, values, strict=True)) for values in combinations]
    return model.predict(pd.DataFrame(rows))


@pytest.mark.parametrize("learner", LEARNERS, ids=lambda learner: " ".join(repr(learner).split()))
def test_to_find_out_equals_a_search_of_every_combination(learner):
    named = 0
    for seed in range(4):
        model, X, cases = problem(learner, seed)
        for (_, row), found in zip(cases.iterrows(), model.to_find_out(cases), strict=True):
            names = row.index[row.isna()].tolist()
            options = [[np.nan, *values_to_try(model, X, name)] for name in names]
            classes = classes_of(model, row, names, product(*options))
            classes = classes.reshape(list(map(len, options)))
            depends = [n for a, n in enumerate(names) if (classes != classes.take([0], a)).any()]
            assert sorted(found) == depends
            named += len(found)
    assert named


@pytest.mark.parametrize("learner", LEARNERS, ids=lambda learner: " ".join(repr(learner).split()))
def test_what_if_has_every_single_change_and_the_nearest_number(learner):
    for seed in range(3):
        model, X, cases = problem(learner, seed)
        for _, row in pd.concat([cases[:1], X.dropna()[:1]]).iterrows():
            changes, own = model.what_if(row), model.explain(row).prediction
            for name, value, label in changes.itertuples(index=False):
                assert classes_of(model, row, [name], [[value]])[0] == label != own
            for attribute in model.attributes_:
                values = X[name := attribute.name].dropna().unique().tolist()
                listed = changes[changes["attribute"] == name]
                tried = zip(values, classes_of(model, row, [name], zip(values)), strict=True)
                for value, label in (pair for pair in tried if pair[1] != own):
                    offered = listed["value"][listed["prediction"] == label].tolist()
                    if not attribute.numeric:
                        assert value in offered
                        continue
                    (nearest,) = offered
                    if pd.notna(now := row[name]):
                        place = attribute.values.index if attribute.ordered else float
                        assert abs(place(nearest) - place(now)) <= abs(place(value) - place(now))


@pytest.fixture
def patients():
    X = pd.DataFrame({"glucose": np.arange(70.0, 170.0), "age": np.tile([20.0, 30, 40, 50], 25)})
    X["shoe"] = np.tile(list("abcde"), 20)
    return X, pd.Series(np.where(X["glucose"] > 154, "Yes", "No"), name="ill")


@pytest.mark.parametrize("learner", [lk.CN4(prune=True, max_thresholds=None), lk.DecisionTree()])
def test_an_explanation_leads_with_the_unknown_and_its_training_share(learner, patients):
    model = learner.fit(*patients)
    head, lead, *_ = str(model.explain({"glucose": None, "age": 30, "shoe": None})).splitlines()
    assert "probab" not in head and "of the vote" in head
    assert lead == (
        "glucose is unknown. Above 154.5 the class would be Yes; "
        "15% of the training rows are there."
    )


def test_cells_that_change_the_class_only_together_come_after_one_that_does_so_alone(patients):
    text = "IF age > 45 and shoe = a THEN Yes\nIF glucose > 154.5 THEN Yes\nOTHERWISE No"
    model = lk.RuleList(text, ordered=True).fit(*patients)
    cases = pd.DataFrame({"glucose": [None, 100, 100], "age": [None, None, 20], "shoe": None})
    assert model.to_find_out(cases).tolist() == [["glucose", "age", "shoe"], ["age", "shoe"], []]
    assert "several of these unknown cells: age, shoe" in str(model.explain(cases.iloc[1]))


def test_the_cell_that_changes_the_class_for_most_training_rows_comes_first(patients):
    text = "IF glucose > 154.5 THEN Yes\nIF age > 35 THEN Yes\nOTHERWISE No"
    model = lk.RuleList(text, ordered=True).fit(*patients)
    assert model.to_find_out(pd.DataFrame([dict.fromkeys(patients[0])]))[0] == ["age", "glucose"]


def test_a_rule_that_is_missed_by_one_year_is_named(patients):
    text = "IF shoe = e THEN Yes\nIF age > 30.5 and glucose > 99.5 THEN Yes\nOTHERWISE No"
    model = lk.RuleList(text, ordered=True).fit(*patients)
    row = {"glucose": 120, "age": 30, "shoe": "a"}
    assert model.what_if(row).to_numpy().tolist() == [["age", 31, "Yes"], ["shoe", "e", "Yes"]]
    assert str(model.explain(row)).splitlines()[-1] == (
        "If age were 31 and not 30, the class would be Yes. "
        "Rule 2 nearly fired: IF age > 30.5 and glucose > 99.5 THEN ill = Yes"
    )


def test_past_the_limit_no_cell_is_lost_and_batches_change_nothing(monkeypatch):
    X, y = lk.load("labor")
    model = lk.CN4().fit(X, y)
    exact = model.to_find_out(X)
    monkeypatch.setattr(finding, "BATCH", 50)
    assert model.to_find_out(X).tolist() == exact.tolist()
    monkeypatch.setattr(finding, "MOST_TRIALS", 1)
    assert all(set(a) <= set(b) for a, b in zip(exact, model.to_find_out(X), strict=True))


@pytest.mark.parametrize(
    "learner", [lk.CN4(prune=True), lk.DecisionTree(), lk.MetaCombiner(folds=2)]
)
def test_a_model_that_tests_nothing_has_no_answers(learner):
    model = learner.fit(np.array([[1.0], [2.0], [3.0], [4.0]]), ["a"] * 4)
    assert model.to_find_out([[np.nan]]).tolist() == [[]] and model.what_if([2.0]).empty
    assert "class = a" in str(model.explain([np.nan])) and model.explain([1.0])._repr_html_()
