"""New cases are checked against the training table, and ordinary test splits stay quiet."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.model_selection import cross_val_score, train_test_split

import learnkit as lk
from learnkit.assessing.validation import Verdict
from learnkit.core import new_cases
from learnkit.core.coding import code_table
from learnkit.core.messages import Option, options_of

pytestmark = pytest.mark.filterwarnings("error")

LEARNERS = {"rules": lk.CN4(), "tree": lk.DecisionTree(), "combiner": lk.MetaCombiner(folds=2)}
X = pd.DataFrame({"job": ["partime", "fulltime", "none", "none"] * 15, "pet": ["cat"] * 60})
y = pd.Series(["high", "low", "low", "low"] * 15, name="risk")


@pytest.fixture(params=LEARNERS)
def learner(request):
    return clone(LEARNERS[request.param])


def the_warning(action, *arguments):
    with pytest.warns(lk.DataWarning) as caught:
        action(*arguments)
    assert [warning.filename for warning in caught] == [__file__]
    return str(caught[0].message)


def test_a_respelt_value_gets_one_warning_with_its_share(learner):
    respelt = X[:8].replace("partime", "part-time")
    said = the_warning(learner.fit(X, y).predict, respelt)
    assert "'job' holds 'part-time' where training had 'partime', in 25% of the rows" in said
    assert "'half', in 25%" in the_warning(learner.predict, X.replace("partime", "half"))


def test_a_column_gone_blank_gets_one_warning_with_its_share(learner):
    blank = X.assign(job=X["job"].where(X.index < 6))
    assert "'job' is unknown in 90% of the rows" in the_warning(learner.fit(X, y).predict, blank)
    learner.predict(blank[-1:])
    learner.fit(blank, y).predict(blank)


def test_a_column_that_the_model_does_not_test_may_change(learner):
    learner.fit(X, y)
    assert learner.score(X.assign(pet="dog"), y) == learner.score(X.assign(pet=None), y) == 1


def test_labels_that_training_never_saw_are_named(learner):
    said = the_warning(learner.fit(X, y).score, X, y.replace("high", "high."))
    assert "'high.' where training had 'high', in 25% of the rows" in said
    assert "100% of the rows" in the_warning(learner.score, X, y == "high")


def test_tables_that_do_not_line_up_get_a_warning(learner):
    swapped = y.iloc[[*range(29, -1, -1), *range(30, 60)]]
    assert "50% of the rows do not line up" in the_warning(learner.fit, X, swapped)
    assert "y.loc[X.index]" in the_warning(learner.score, X, swapped)
    learner.fit(X.loc[swapped.index], swapped).fit(X.set_axis(X.index + 1), y)


def test_a_column_that_counts_the_rows_is_named(learner):
    counted = X.assign(row=range(1, 61))
    assert "'row' looks like row numbers" in the_warning(learner.fit, counted, sorted(y))
    learner.fit(X.assign(price=np.arange(60) ** 2), y)


def test_a_polars_frame_keeps_its_names_and_kinds(learner):
    columns = {"n": [1, 2, None, 8, 9, 7] * 2, "c": [*"uvu", None, *"vv"] * 2}
    columns |= {"wet": [True, None, False] * 4, "code": ["1", "2"] * 6}
    theirs, ours, labels = pl.DataFrame(columns), pd.DataFrame(columns), list("aaabbb") * 2
    theirs = theirs.with_columns(pl.col("code").cast(pl.Categorical))
    expected = clone(learner).fit(ours, pd.Series(labels, name="k"))
    learner.fit(theirs, pl.Series("k", labels))
    assert (learner.attributes_, str(learner)) == (expected.attributes_, str(expected))
    reordered = theirs.select("code", "wet", "c", "n")
    np.testing.assert_array_equal(learner.predict_proba(reordered), expected.predict_proba(ours))


def test_labels_from_cut_can_be_scored(learner):
    bands = pd.cut(pd.Series([9.5, 1.2, 2.5, 0.5] * 15), 2)
    assert learner.fit(X, bands).score(X, bands) == 1
    assert cross_val_score(learner, X, bands, cv=2, error_score="raise").tolist() == [1, 1]


def test_huge_weights_give_a_model_or_a_clear_error(learner):
    with pytest.raises(ValueError, match="sample_weight holds 1e.300, past the limit"):
        learner.fit(X, y, np.full(60, 1e300))
    assert learner.fit(X, y, np.full(60, 1e50)).score(X, y) == 1


@pytest.mark.slow
@pytest.mark.parametrize("name", lk.catalog().index)
def test_ordinary_splits_of_the_bundled_sets_stay_quiet_whatever_is_tested(name):
    X, y = lk.load(name)
    for seed in range(10):
        train, test, known, labels = train_test_split(X, y, test_size=0.3, random_state=seed)
        table = code_table(train, known)
        profile = new_cases.profile(table)
        new_cases.check_cases(test, table.attributes, X.columns, profile)
        if len(X) > 50:  # a split of a toy table may leave a common class out of training
            new_cases.check_labels(labels.tolist(), table.classes.tolist(), profile)


def test_cross_validation_of_a_sorted_table_stays_quiet():
    by_make = pd.DataFrame({"make": np.repeat(list("abcd"), 20)})
    assert len(cross_val_score(lk.CN4(), by_make, np.repeat(list("pqpq"), 20), cv=2)) == 2


def test_a_verdict_counts_each_kind_of_error():
    verdict = Verdict.of([*"aaaaaaaabb"], [*"aaaaaabbba"])
    assert verdict.confusion.to_numpy().tolist() == [[6, 2], [1, 1]]
    assert verdict.by_class.loc["b"].tolist() == [2, 1, 0.5, 1 / 3]
    assert (verdict.accuracy, verdict.baseline, verdict.balanced_accuracy) == (0.7, 0.8, 0.625)
    assert ["does not beat the baseline" in doubt for doubt in verdict.doubts()] == [True]
    assert verdict.doubts(weighted=True) == []


def test_a_verdict_offers_class_weights_when_a_rare_class_is_missed():
    (doubt,) = Verdict.of(["ok"] * 90 + ["bad"] * 10, ["ok"] * 99 + ["bad"]).doubts()
    assert "finds only 1 of the 10 rows of 'bad'" in doubt
    assert options_of(doubt) == [Option("class_weight", "balanced")]
