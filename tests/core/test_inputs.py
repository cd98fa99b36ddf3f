"""Tables that people really bring, for rules, trees and the combiner alike."""

import os
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import learnkit as lk
from learnkit.core import limits

LEARNERS = {
    "rules": lk.CN4(),
    "fraction": lk.CN4("fraction", ordered=True),
    "pruned": lk.CN4("common", prune=True),
    "tree": lk.DecisionTree(),
    "shapiro": lk.DecisionTree("sss"),
    "combiner": lk.MetaCombiner(folds=2),
}


@pytest.fixture(params=LEARNERS)
def learner(request):
    return clone(LEARNERS[request.param])


def table(**columns):
    return pd.DataFrame(columns)


def first_model(learner):
    """The model that tests the user's columns."""
    return learner.base_["missing"] if isinstance(learner, lk.MetaCombiner) else learner


def assert_answers(model, X):
    proba = model.predict_proba(X)
    assert np.isfinite(proba).all()
    np.testing.assert_allclose(proba.sum(axis=1), 1)
    assert set(model.predict(X)) <= set(model.classes_)
    np.testing.assert_allclose(model.explain(X.iloc[0]).proba, proba[0])


def test_text_is_symbolic_whatever_its_dtype(learner):
    column, y = pd.Series(["2", "10", None, "7"] * 4), list("abba") * 4
    columns = [column.astype(kind) for kind in (object, "string", "category")]
    columns += [column, column.astype(pd.CategoricalDtype(["7", "unused", "2", "10"]))]
    assert len({str(first_model(learner.fit(table(c=c), y))) for c in columns}) == 1
    numbers = table(c=pd.Categorical([2, 10, 2, 7] * 4))
    assert first_model(learner.fit(numbers, list("abaa") * 4)).attributes_[0].values == (2, 7, 10)
    assert re.search(r"c = (2|10)\b", str(first_model(learner)))


def test_every_spelling_of_unknown_is_the_same_unknown(learner):
    gaps = [None, np.nan, float("nan"), np.float32("nan"), pd.NA, pd.NaT]
    mixed = table(c=pd.Series(["p", "q"] * 4 + gaps, dtype=object))
    plain, y = table(c=["p", "q"] * 4 + [None] * 6), list("ab") * 4 + list("aaaaab")
    expected = learner.fit(plain, y).predict_proba(plain)
    assert first_model(learner.fit(mixed, y)).attributes_[0].values == ("p", "q")
    np.testing.assert_array_equal(learner.predict_proba(mixed), expected)


@pytest.mark.parametrize("dtype", [object, "boolean"])
def test_booleans_are_one_attribute_with_two_values(learner, dtype):
    learner.fit(table(wet=[True, True, False, False] * 2), list("aabb") * 2)
    assert re.search("wet = (True|False)", str(first_model(learner)))
    cases = table(wet=pd.Series([True, None], dtype=dtype))
    assert learner.predict(cases)[0] == "a"
    assert_answers(learner, cases)


@pytest.mark.parametrize(
    "labels",
    [
        [True, False],
        pd.array([7, 3], "Int64"),
        [1, 0],
        ["x", "y"],
        pd.Categorical(["y", "x"]),
        pd.array([True, False]),
    ],
)
def test_predictions_are_the_labels_given(learner, labels):
    y = pd.Series(labels).repeat(4).reset_index(drop=True)
    X = table(c=list("uuuuvvvv"))
    predicted = learner.fit(X, y).predict(X).tolist()
    assert predicted == y.tolist()
    assert type(predicted[0]) is type(y.tolist()[0])


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        (table(c=[1, 2]), ["a", None], "unknown labels"),
        (table(c=[1, 2]), [0.5, 1.7], "continuous"),
        (table(c=[1, 2]), ["a", 1], "several types"),
        (table(c=[1, 2]), ["a"], "2 rows but y has 1"),
        (table(c=[]), [], "no rows"),
        (
            pd.DataFrame([[1, 2], [3, 4]], columns=["c", "c"]),
            ["a", "b"],
            "duplicate column name, 'c'",
        ),
        (table(speed=[1, np.inf]), ["a", "b"], "'speed' holds inf"),
        (table(day=pd.to_datetime(["2020-01-01", None])), ["a", "b"], "'day' holds dates"),
        (table(day=pd.date_range("2020", periods=2).date), ["a", "b"], "'day' holds dates"),
    ],
)
def test_a_bad_table_gets_an_error_that_names_the_cause(learner, X, y, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        learner.fit(X, y)


def test_a_value_written_differently_from_training_gets_a_warning(learner):
    X, y = lk.load("weather-nominal")
    with pytest.warns(lk.DataWarning, match="holds 'Sunny' where training had 'sunny'") as caught:
        learner.fit(X, y).predict(X.assign(outlook="Sunny"))
    assert [warning.filename for warning in caught] == [__file__]


def test_names_and_values_print_as_given(learner):
    odd = ["<=50K", '<b>&"x"', "</script>", "$x_1$", "größe", "=1+1"]
    X = pd.DataFrame({"a b": odd[:2] * 12, "a-b": [odd[2], odd[2], odd[3], odd[3]] * 6})
    text = str(first_model(learner.fit(X, [odd[4], odd[5], odd[5], odd[5]] * 6)))
    for name, values in [("a b", odd[:2]), ("a-b", odd[2:4])]:
        assert any(f"{name} = {value}" in text for value in values)
    assert all(label in text for label in odd[4:])


def test_columns_are_found_by_name_and_input_is_left_alone(learner):
    X, y = lk.load("labor")
    before = X.copy(deep=True)
    expected = learner.fit(X, y).predict_proba(X)
    np.testing.assert_array_equal(learner.predict_proba(X.iloc[:, ::-1].assign(more=1)), expected)
    np.testing.assert_allclose(learner.predict_proba(X[::-2]), expected[::-2])
    pd.testing.assert_frame_equal(X, before)
    with pytest.raises(ValueError, match="lacks the training columns 'pension'"):
        learner.predict(X.drop(columns="pension"))
    with pytest.raises(ValueError, match="'duration' was numeric in training"):
        learner.predict(X.assign(duration="long"))


@pytest.mark.parametrize(
    ("X", "y"),
    [
        (table(c=list("uuvv"), empty=np.nan, void=None), "aabb"),
        (table(c=["u", "v", None, None], n=[1, 2, np.nan, np.nan]), "aabb"),
        (table(c=list("uvw")), "aaa"),
        (table(c=["u"] * 4, n=1.5), "abab"),
        (table(c=list("uuvv"), n=[1, 1, 2, 2]), "abab"),
        (table(c=[None, None]), "ab"),
    ],
    ids=["empty column", "class with no value", "one class", "constant", "clashing", "all unknown"],
)
def test_degenerate_tables_fit(learner, X, y):
    assert_answers(learner.fit(X, list(y)), X)


def test_one_row(learner):
    X = table(c=["u"], n=[1.0])
    if isinstance(learner, lk.MetaCombiner):
        with pytest.raises(ValueError, match="cannot make folds of 1 sample"):
            learner.fit(X, ["a"])
    else:
        assert learner.fit(X, ["a"]).predict_proba(X).tolist() == [[1]]


def test_strange_cases_get_a_real_class(learner):
    learner.fit(*lk.load("weather-numeric"))
    cases = table(
        outlook=["foggy", None, "sunny"],
        temperature=[70, None, -1e300],
        humidity=[70, pd.NA, 1e300],
        windy=None,
    )
    assert_answers(learner, cases)
    assert "outlook = foggy was never seen in training" in str(learner.explain(cases.iloc[0]))


@pytest.mark.parametrize("x", [[1e-6, 2e-6, 8e-6, 9e-6], [1, 1 + 1e-14, 1 + 2e-14, 1 + 3e-14]])
@pytest.mark.parametrize("name", ["rules", "tree"])
def test_a_printed_threshold_is_the_one_used(name, x):
    model = clone(LEARNERS[name]).fit(table(x=x), list("aabb"))
    threshold = float(re.search(r"x <= ([\d.e-]+)", str(model))[1])
    probes = [*x, threshold, np.nextafter(threshold, 2)]
    assert model.predict(table(x=probes)).tolist() == ["ab"[int(p > threshold)] for p in probes]


@pytest.mark.slow
def test_equally_good_columns_give_one_model_under_any_hash_seed():
    script = (
        "import pandas as pd, learnkit as lk; c = ['u', 'v', None, 'w'] * 3;"
        "X, y = pd.DataFrame({'q': c, 'p': c}), list('abab') * 3;"
        "[print(m.fit(X, y), m.predict_proba(X))"
        " for m in (lk.CN4('random'), lk.DecisionTree('rpf'), lk.MetaCombiner(folds=2))]"
    )
    printed = {
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in ("1", "2")
    }
    assert len(printed) == 1


def test_a_column_of_identifiers_is_named_and_never_tested(learner):
    X = table(who=[f"person {i}" for i in range(40)], c=list("uv") * 20)
    with pytest.warns(lk.DataWarning, match="'who' looks like names or identifiers"):
        learner.fit(X, list("ab") * 19 + ["b", "a"])
    assert "who" not in str(first_model(learner))


@pytest.mark.parametrize("name", ["rules", "tree"])
def test_three_thousand_rows_of_noise_finish(name):
    rng = np.random.default_rng(0)
    X, y = pd.DataFrame(rng.random((3000, 5))), rng.choice(list("ab"), 3000)
    assert clone(LEARNERS[name]).fit(X, y).score(X, y) > 0.9


@pytest.mark.parametrize(
    ("base", "change"),
    [
        ({}, {"routine": "anyvalue"}),
        ({}, {"ordered": True}),
        ({}, {"evaluation": "m-estimate"}),
        ({"ordered": True}, {"evaluation": "entropy"}),
        ({"evaluation": "m-estimate"}, {"m": 30}),
        ({}, {"star_size": 1}),
        ({}, {"significance": 0.01}),
        ({}, {"negation": True}),
        ({}, {"min_cover": 8}),
        ({}, {"max_length": 1}),
        ({}, {"max_thresholds": 2}),
        ({}, {"prune": True}),
        ({"routine": "common"}, {"class_sensitive": False}),
        ({"routine": "fraction"}, {"min_piece": 0.3}),
        ({"routine": "random"}, {"random_state": 1}),
    ],
    ids=str,
)
def test_each_parameter_shapes_the_rules(base, change):
    X, y = (part[:100] for part in lk.load("horse-colic"))
    rules = lk.CN4(**base | change).fit(X, y).rules_
    assert str(rules) != str(lk.CN4(**base).fit(X, y).rules_)
    assert max(len(rule.selectors) for rule in rules) <= change.get("max_length", 99)
    assert min(rule.counts[rule.label] for rule in rules) >= change.get("min_cover", 0)
    bounds = {
        (s.attribute, s.value) for r in rules for s in r.selectors if s.operator in ("<=", ">")
    }
    assert all(sum(a == name for a, _ in bounds) <= change.get("max_thresholds", 32) for name in X)


@pytest.mark.parametrize(
    ("learner", "message"),
    [
        (lk.CN4("fractoin"), "'ignore', 'missing', 'common', 'fraction', 'random', 'anyvalue'"),
        (lk.CN4(evaluation="gini"), "'laplace', 'm-estimate', 'entropy'"),
        (lk.CN4(evaluation="entropy"), "needs ordered=True"),
        (lk.CN4(star_size=0), "star_size=0 .* at least 1"),
        (lk.CN4(significance=5), "from 0 to 1"),
        (lk.CN4(ordered="no"), "False, True"),
        (lk.DecisionTree("rfu"), "rfu"),
        (lk.MetaCombiner(meta="votes"), "'vote', 'select', 'weighted'"),
        (lk.MetaCombiner(folds=2.5), "whole number from 2 to 14"),
        (lk.MetaCombiner([lk.CN4()]), "list of \\(name, classifier\\) pairs"),
        (lk.MetaCombiner([("a", lk.CN4())] * 2), "'a' twice"),
    ],
)
def test_a_bad_parameter_lists_the_valid_choices(learner, message):
    with pytest.raises(ValueError, match=message):
        learner.fit(*lk.load("weather-nominal"))


def test_past_a_limit_the_refusal_names_it(learner, monkeypatch):
    rows = limits.MAX_ROWS + 1
    with pytest.raises(ValueError, match="limit of 500,000 rows"):
        learner.fit(table(c=np.zeros(rows)), np.zeros(rows))
    with pytest.raises(ValueError, match="limit of 200"):
        learner.fit(table(c=np.zeros(201)), np.arange(201))
    monkeypatch.setattr(limits, "MAX_TRACE_STEPS", 3)
    with pytest.raises(ValueError, match="limit of 3 steps"):
        lk.trace(learner, *lk.load("labor"))
