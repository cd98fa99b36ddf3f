"""A report equals a count made row by row from explanations."""

from collections import Counter
from copy import copy

import numpy as np
import pandas as pd
import pytest
from awkward_models import RULES, TREES, awkward_table, short
from scipy.stats import binomtest
from sklearn.base import clone

import learnkit as lk

pytestmark = pytest.mark.filterwarnings("ignore::learnkit.DataWarning")


def explained(model, row):
    """The rule or leaf, the share and the use of an unknown, for each part of one explanation."""
    reasons = [r for top in model.explain(row).reasons for r in (top, *top.because)]
    for reason in (r for r in reasons if r.kind in ("rule", "default", "path")):
        if reason.kind == "path":
            name = 0
            for _, outcome in reason.detail:
                name = model.nodes_[name].children[outcome]
        else:
            name = model.rules_.index(reason.detail) + 1 if reason.kind == "rule" else "default"
        yield name, reason.share, reason.label, any(r.kind == "unknown" for r in reason.because)


@pytest.mark.parametrize(("seed", "learner"), list(enumerate(RULES + TREES)), ids=short)
@pytest.mark.slow
def test_a_report_and_the_deciders_equal_the_explanations(seed, learner):
    X, y, new, truth = awkward_table(seed, rows=40)
    model = clone(learner).fit(X, y)
    report, deciders = model.report(new, truth), model.deciders(new)
    counts = {"rows": Counter(), "right": Counter(), "through_unknown": Counter()}
    for i in range(len(new)):
        parts = list(explained(model, new.iloc[[i]]))
        lines = deciders[deciders["position"] == i]
        assert dict(zip(lines["rule"], lines["share"], strict=True)) == pytest.approx(
            {name: share for name, share, *_ in parts}
        )
        for name, share, label, through_unknown in parts:
            counts["rows"][name] += share
            counts["right"][name] += share * (label == truth.iloc[i])
            counts["through_unknown"][name] += share * through_unknown
    assert set(counts["rows"]) <= set(report.index)
    for column, count in counts.items():
        assert report[column].tolist() == pytest.approx([count[name] for name in report.index])


@pytest.mark.parametrize(("seed", "learner"), list(enumerate(RULES, 50)), ids=short)
def test_accuracy_without_a_rule_is_that_of_the_shorter_list(seed, learner):
    X, y, new, truth = awkward_table(seed, rows=40)
    model, expected = clone(learner).fit(X, y), []
    for rule in model.rules_:
        shorter = copy(model)
        shorter.rules_ = [other for other in model.rules_ if other is not rule]
        expected.append(shorter.score(new, truth))
    reported = model.report(new, truth)["accuracy_without"]
    assert reported.tolist() == pytest.approx([*expected, np.nan], nan_ok=True)


def test_a_case_worked_by_hand():
    X, y = lk.load("weather-nominal")
    text = "IF outlook = sunny THEN no\nIF outlook = overcast and windy = TRUE THEN yes"
    model = lk.RuleList(text, "fraction", ordered=True).fit(X, y)
    new = pd.DataFrame({"outlook": ["sunny", "sunny", None, "rainy"], "windy": "FALSE"})
    report = model.report(new.reindex(columns=X.columns), ["no", "yes", "no", "maybe"])
    assert report.index.tolist() == [1, 2, "default"]
    assert report["rows"].tolist() == pytest.approx([2 + 5 / 14, 0, 1 + 9 / 14])
    assert report["right"].tolist() == pytest.approx([1 + 5 / 14, 0, 0])
    assert report["through_unknown"].tolist() == pytest.approx([5 / 14, 0, 0])
    assert report["training_precision"].tolist() == pytest.approx([3 / 5, 1, 5 / 7])
    assert report.loc[2, ["precision", "low", "high"]].isna().all()


def test_the_interval_is_scipys_wilson_interval():
    X, y = lk.load("breast-cancer")
    report = lk.CN4(ordered=True).fit(X[::2], y[::2]).report(X[1::2], y[1::2])
    for line in report[report["rows"] > 0].itertuples():
        interval = binomtest(int(line.right), int(line.rows)).proportion_ci(method="wilson")
        assert (line.low, line.high) == pytest.approx(tuple(interval))


@pytest.mark.parametrize("learner", [lk.CN4, lk.DecisionTree])
def test_precision_in_training_counts_rows_also_under_class_weights(learner):
    X, y = lk.load("new-thyroid")
    report = learner(prune=True, class_weight="balanced").fit(X, y).report(X, y)
    assert report["precision"].min() < 1
    assert report["training_precision"].tolist() == pytest.approx(report["precision"].tolist())
