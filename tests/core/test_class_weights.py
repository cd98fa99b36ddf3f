"""Class weights change the classes' proportions, and add no evidence."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import KFold, cross_val_score

import learnkit as lk
from learnkit.core.class_weights import reweigh
from learnkit.core.coding import code_table, part_of


def counts(sizes, class_weight, sample_weight=None):
    y = np.repeat(list(sizes), list(sizes.values()))
    table = code_table(pd.DataFrame({"x": np.zeros(len(y))}), y, sample_weight)
    return reweigh(table, class_weight).class_counts.tolist()


@pytest.mark.parametrize(
    ("sizes", "class_weight", "expected"),
    [
        ({"a": 950, "b": 50}, None, [950, 50]),
        ({"a": 950, "b": 50}, "balanced", [50, 50]),
        ({"a": 950, "b": 50}, {"b": 10}, [95, 50]),
        ({"a": 950, "b": 50}, {"a": 0.1, "b": 1}, [95, 50]),
        ({"a": 950, "b": 50}, {"a": 7, "b": 7}, [950, 50]),
        ({"a": 950, "b": 50}, {"a": 1, "b": 10, "lost in this fold": 99}, [95, 50]),
        ({"a": 500, "b": 500, "c": 2}, "balanced", [30, 30, 30]),
        ({"a": 9, "b": 5}, "balanced", [7, 7]),
    ],
)
def test_the_weight_of_each_class(sizes, class_weight, expected):
    assert counts(sizes, class_weight) == pytest.approx(expected)


def test_balancing_counts_sample_weights():
    assert counts({"a": 1, "b": 1}, "balanced", [400, 40]) == pytest.approx([40, 40])


@pytest.mark.parametrize(
    ("class_weight", "message"),
    [
        ("balance", "'balanced', or a dict"),
        ({"B": 2}, "names 'B'.*classes are 'a', 'b'"),
        ({"b": -1}, r"class_weight\['b'\]=-1"),
        ({"b": "2"}, r"class_weight\['b'\]='2'"),
    ],
)
def test_a_mistake_is_named(class_weight, message):
    with pytest.raises(ValueError, match=message):
        counts({"a": 3, "b": 2}, class_weight)


def test_a_class_that_a_fold_lacks_is_no_error():
    X, y = pd.DataFrame({"x": [0, 1] * 6}), ["p", "r"] * 5 + ["p", "q"]
    rules = lk.CN4(class_weight={"q": 5})
    assert cross_val_score(rules, X, y, cv=KFold(3), error_score="raise")[-1] == 0.75
    with part_of(code_table(X, y)):
        assert rules.fit(X[:-1], y[:-1]).classes_.tolist() == ["p", "r"]
    with pytest.raises(ValueError, match="names 'q'"):
        rules.fit(X[:-1], y[:-1])


@pytest.mark.parametrize(
    ("weights", "expected"),
    [
        ([0.25, 0.25, 0.5, 0], [1.5, 1.5]),
        ([0.1, 0.1, 0.1, 0.1], [2, 2]),
        ([2, 1, 0.5, 0], [3, 0.5]),
    ],
)
def test_shares_of_a_whole_get_a_mean_of_1_and_other_weights_count_as_rows(weights, expected):
    assert counts({"a": 2, "b": 2}, None, weights) == pytest.approx(expected)


@pytest.mark.parametrize("learner", [lk.DecisionTree(max_depth=1), lk.CN4(prune=True)])
def test_adaboost_learns_over_our_learners(learner):
    X = np.random.default_rng(0).normal(size=(150, 2))
    y = X.sum(axis=1) > 0
    assert AdaBoostClassifier(learner, n_estimators=8).fit(X, y).score(X, y) > 0.9
