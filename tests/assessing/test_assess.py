"""An assessment against scikit-learn's cross-validation, and against rows that it never saw."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import learnkit as lk
from learnkit.core.reporting import wilson

pytestmark = pytest.mark.filterwarnings("ignore::learnkit.DataWarning")


def loans(rows, seed):
    """A noisy table: 44% of those in debt are bad, and 10% of the others."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"debt": rng.choice(["no", "yes"], rows), "age": rng.integers(20, 70, rows)})
    X["zone"] = rng.choice(list("abcd"), rows)
    bad = rng.random(rows) < np.where(X["debt"] == "yes", 0.44, 0.1)
    return X, pd.Series(np.where(bad, "bad", "good"), name="loan")


def test_with_a_fold_for_each_row_it_equals_leave_one_out():
    X, y = lk.load("contact-lenses")
    assessment = lk.assess(learner := lk.DecisionTree(), X, y, folds=99, repeats=1)
    expected = cross_val_predict(learner, X, y, cv=LeaveOneOut())
    assert assessment.hits.tolist() == (expected == y).tolist()
    assert assessment.accuracy == pytest.approx((expected == y).mean())
    assert assessment.baseline == 15 / 24 and not hasattr(learner, "classes_")
    assert str(assessment.model) == str(learner.fit(X, y))


def test_repeats_do_not_narrow_the_interval():
    X, y = loans(200, 0)
    assessment = lk.assess(lk.CN4(prune=True), X.assign(age=np.arange(200) / 7), y, repeats=4)
    assert assessment.interval == pytest.approx(wilson(assessment.accuracy, 100), abs=0.005)


def test_a_learner_whose_models_differ_much_gets_a_wider_interval():
    X, y = loans(200, 0)
    X["age"] = np.arange(200) / 7

    class Fickle(DummyClassifier):
        """It always says one class, which is chosen by the first row that it sees."""

        def fit(self, X, y):
            self.strategy, self.constant = "constant", "bad" if X["age"].iloc[0] else "good"
            return super().fit(X, y)

    low, high = lk.assess(Fickle(), X, y, repeats=1).interval
    assert high - low > 0.5 and low < (y == "good").mean() < high


def test_a_rule_of_a_list_is_counted_only_on_rows_like_those_that_reach_it():
    X, y = lk.load("horse-colic")
    assessment = lk.assess(lk.CN4(prune=True), X[:300], y[:300], repeats=2)
    decided = assessment.model.report(X[:300], y[:300])["rows"]
    assert len(decided) > 2 and (assessment.report["rows"] < 2 * decided).all()


@pytest.mark.parametrize(
    "learner",
    [
        lk.CN4(star_size=1, max_thresholds=8),
        lk.DecisionTree(),
        lk.CN4(prune=True, class_weight={"bad": 5}),
        lk.baselines()["logistic"],
    ],
)
def test_the_stated_chance_is_the_share_of_new_rows_that_are_right(learner):
    assessment, (X, y) = lk.assess(learner, *loans(1000, 1), repeats=1), loans(4000, 2)
    chances, predicted = assessment.chances(X), assessment.model.predict(X)
    stated = np.where(predicted == "bad", chances["bad"], chances["good"])
    assert stated.mean() == pytest.approx((predicted == y).mean(), abs=0.04)
    assert chances.sum(axis=1).to_numpy() == pytest.approx(1)


def test_class_weights_are_undone_and_a_rare_unknown_is_averaged_over_its_values():
    assessment = lk.assess(lk.CN4(prune=True, class_weight={"bad": 5}), *loans(2000, 3))
    cases = pd.DataFrame({"debt": ["yes", "no", None], "age": 40, "zone": "a"})
    table, bad = lk.predictions(assessment, cases), assessment.chances(cases)["bad"]
    assert table["prediction"][0] == "bad" and table["votes"][0] > 0.75
    assert bad.tolist() == pytest.approx([0.44, 0.1, 0.27], abs=0.04)
    assert table["probability"][0] == bad[0]
    assert f"probability is {bad[0]:.2f}" in str(assessment.model.explain(cases.iloc[0]))


def test_an_unknown_that_training_often_met_stays_evidence():
    X, y = loans(600, 4)
    X["age"] = X["age"].mask(y == "bad")
    chances = lk.assess(lk.CN4(prune=True), X, y, repeats=1).chances(X)
    assert chances["bad"][y == "bad"].min() > 0.95


def test_the_interval_holds_the_accuracy_of_the_final_model():
    new, held, widths = loans(5000, 99), 0, []
    for seed in range(20):
        assessment = lk.assess(lk.DecisionTree(), *loans(80, seed), repeats=1)
        low, high = assessment.interval
        held += low < assessment.model.score(*new) < high
        widths.append(high - low)
    assert held >= 19 and np.mean(widths) < 1 / 3


def test_a_refit_forgets_the_chances():
    X, y = loans(60, 0)
    model = lk.assess(lk.CN4(prune=True), X, y, repeats=1).model.fit(X[:30], y[:30])
    with pytest.raises(ValueError, match="lk.assess"):
        model.chances(X)
    assert lk.predictions(model, X)["probability"].isna().all()


def test_a_real_rule_returns_and_holds_and_rules_from_shuffled_labels_seldom_do():
    X, y = loans(800, 5)
    real = lk.assess(lk.CN4(prune=True, class_weight="balanced"), X, y, repeats=2).rules.iloc[0]
    assert real["text"].startswith("IF debt") and real["returns"] == 1
    rows = X["debt"] == real["text"].split()[3]
    assert (real["rows"], real["right"]) == (rows.sum(), (y[rows] == real["class"]).sum())

    X, y = lk.load("breast-cancer")
    for learner in (lk.CN4(ordered=True), lk.DecisionTree()):
        rules = lk.assess(learner, X, y.sample(frac=1, random_state=0).to_numpy(), repeats=1).rules
        assert len(rules) > 50 and rules["returns"].mean() < 0.2
        assert (
            rules["right"].sum() / rules["rows"].sum() < 0.72 < rules["training_precision"].mean()
        )


def test_copied_rows_stay_in_one_fold_and_natural_repeats_do_not():
    rng = np.random.default_rng(0)
    X, y = pd.DataFrame(rng.normal(size=(135, 3))), np.repeat(["common", "rare"], [120, 15])
    rows = np.r_[:120, np.repeat(np.arange(120, 135), 8)]
    copied = lk.assess(lk.DecisionTree(), X.iloc[rows], y[rows])
    assert copied.accuracy < 0.6 and "105 copied rows" in copied.method
    assert copied.interval[0] < 0.5 and np.ptp(copied.interval) > 0.2

    symbols = pd.DataFrame(rng.choice(list("abcdef"), (135, 3)))  # which also repeat by chance
    assert lk.assess(lk.DecisionTree(), symbols.iloc[rows], y[rows]).accuracy < 0.6
    named = X.iloc[rows].assign(name=[f"person {i}" for i in range(240)])
    assert lk.assess(lk.DecisionTree(), named, y[rows], repeats=1).accuracy < 0.6

    X = pd.DataFrame(rng.choice(["p", "q"], (200, 2)))
    natural = lk.assess(lk.DecisionTree(), X, X[0] == X[1], repeats=1)
    assert natural.accuracy == 1 and natural.interval[0] > 0.95


def test_copies_are_found_under_their_own_record_numbers():
    rng = np.random.default_rng(0)
    X, y = pd.DataFrame(rng.normal(size=(135, 3))), np.repeat(["common", "rare"], [120, 15])
    rows = np.r_[:120, np.repeat(np.arange(120, 135), 8)]
    numbered = X.iloc[rows].assign(record=rng.choice(10**9, 240, replace=False))
    assert "105 copied rows" in lk.assess(lk.DecisionTree(), numbered, y[rows], repeats=1).method


def test_equal_rows_that_differ_in_class_are_separate_events():
    rng = np.random.default_rng(1)
    shops, shop = pd.DataFrame(rng.integers(10, 99, (30, 3))), rng.integers(30, size=300)
    sales = shops.iloc[shop].reset_index(drop=True)
    sold = (shop % 2 == 1) ^ (rng.random(300) < 0.1)
    assert lk.assess(lk.DecisionTree(), sales, sold, repeats=1).accuracy > 0.8  # at best 0.9
    # With no noise, they cannot be told from copies. The assessment says what it measured.
    same = lk.assess(lk.DecisionTree(), sales, shop % 2 == 1, repeats=1)
    assert any("Most rows are repeats" in doubt for doubt in same.doubts)


def test_another_librarys_learner_gives_chances_for_a_list_of_rows():
    X, y = np.arange(40.0)[:, None] ** 2, np.repeat(["p", "q"], 20)
    chances = lk.assess(lk.baselines()["logistic"], X, y, repeats=1).chances([[1], [1500]])
    assert chances.idxmax(axis=1).tolist() == ["p", "q"]


@pytest.mark.parametrize(
    "learner",
    [
        lk.CN4(class_weight={"r": 5}),
        lk.DecisionTree("rss", prune=True),
        lk.RuleList("IF s = once THEN r\nOTHERWISE p", ordered=True),
        lk.MetaCombiner([("a", lk.CN4(class_weight={"r": 5})), ("b", lk.DecisionTree())], folds=2),
        lk.MetaCombiner([("a", lk.CN4()), ("b", lk.baselines()["logistic"])], "vote", folds=2),
    ],
)
def test_a_tiny_table_with_a_class_and_a_value_of_one_row(learner, tmp_path):
    X = pd.DataFrame({"s": ["u", "u", "v", None, "once"], "n": [1, 2, None, 4, 5], "e": None})
    assessment = lk.assess(learner, X, list("ppqqr"), repeats=1)
    chances = assessment.chances(X)
    assert chances.columns.tolist() == list("pqr") and chances.max(axis=None) < 0.9
    assert assessment.rules["returns"].between(0, 1).all()
    assert "nan" not in lk.save_html(assessment, tmp_path / "a.html").read_text().split("<body")[1]


@pytest.mark.parametrize(
    ("options", "rows", "cause"),
    [({"folds": 1}, 9, "folds=1"), ({"repeats": 0}, 9, "repeats=0"), ({}, 1, "too few")],
)
def test_what_cannot_be_measured_is_refused(options, rows, cause):
    with pytest.raises(ValueError, match=cause):
        lk.assess(lk.CN4(), *loans(rows, 0), **options)


def test_a_saved_assessment_keeps_its_chances_and_its_sentences(tmp_path):
    X, y = lk.load("labor")
    assessment = lk.assess(lk.DecisionTree(), X, y, repeats=1)
    loaded = lk.load_model(lk.save_model(assessment, tmp_path / "m.json"))
    pd.testing.assert_frame_equal(lk.predictions(loaded, X), lk.predictions(assessment, X))
    blank = dict.fromkeys(X)
    assert str(loaded.explain(blank)) == str(assessment.model.explain(blank))
    assert "of the training rows" in str(loaded.explain(blank))
