"""The leakage switch agrees with the real combiner out of fold, and is fooled in-sample."""

import numpy as np
import pandas as pd
import pytest
from picture_reading import soup, words
from sklearn.dummy import DummyClassifier

import learnkit as lk
from learnkit.labs.leakage_lab import Memoriser, score_table

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def lab():
    return lk.labs.leakage(*lk.load("horse-colic"))


def test_the_memoriser_knows_its_rows_and_nothing_else():
    X = pd.DataFrame({"a": ["x", "x", "y", None], "n": [1, 2, 3, np.nan]})
    memoriser = Memoriser().fit(X, pd.Series(["p", "p", "q", "r"]))
    assert memoriser.predict(X) == ["p", "p", "q", "r"]
    assert memoriser.predict(X.assign(n=9)) == ["p"] * 4


def test_in_sample_the_meta_rules_trust_the_memoriser_and_fail(lab):
    (meta, leaky), (_, honest) = lab.outcome("in-sample"), lab.outcome("out-of-fold")
    assert {s.attribute for rule in meta.rules_ for s in rule.selectors} == {"memoriser"}
    assert leaky[0].tolist() == leaky[-1].tolist() and leaky[0, 0] == 1
    assert honest[0, 1] > leaky[0, 1] + 0.15
    assert honest[1:, 1].tolist() == leaky[1:, 1].tolist()
    assert "IF memoriser says no" in words(soup(lab.frame.html))


@pytest.mark.parametrize(("meta", "row"), [(lk.CN4(prune=True), 0), ("vote", 1)])
def test_out_of_fold_it_is_the_real_combiner(lab, meta, row):
    trial, scores = lab.trial, lab.outcome("out-of-fold")[1]
    real = lk.MetaCombiner(lab.combiner.base, meta, progress=False)
    real.fit(trial.X_train, trial.y_train)
    assert scores[row, 1] == pytest.approx(real.score(trial.X_test, trial.y_test))
    assert scores[2:, 0] == pytest.approx(real.accuracy_.to_numpy())


def test_the_controls_on_a_small_table():
    lab = lk.labs.leakage(*lk.load("contact-lenses"), base=[("rules", lk.CN4())], folds=2)
    assert "memoriser: 0% wrong" in lab.frame.html
    lab.switch.value = "out-of-fold"
    wrong = (lab.trial.y_train != "none").mean()  # on a new row it says the most common class
    assert f"memoriser: {lk.views.percent(wrong)} wrong" in lab.frame.html
    lab.memoriser.value = False
    assert "memoriser" not in lab.frame.html
    tested = lab.trial.X_test.index.tolist()
    lab.children[0].children[2].click()
    assert lab.trial.X_test.index.tolist() != tested and "Split 2" in lab.frame.html
    assert lab.poster().count("data-source") == 2


@pytest.mark.parametrize("rows", [24, 80])
def test_rare_classes_and_hostile_names(rows):
    X = pd.DataFrame({HOSTILE: np.resize([HOSTILE, "b", None], rows), "n": np.arange(rows)})
    y = pd.Series([f"{HOSTILE}{i % 20}" for i in range(rows)], name=HOSTILE)
    html = lk.labs.leakage(X, y, base=[(HOSTILE, lk.DecisionTree())], folds=2).poster()
    assert "&lt;img" in html and "<img" not in html


def test_bad_options_are_named():
    X, y = lk.load("weather-nominal")
    with pytest.raises(ValueError, match="another name"):
        lk.labs.leakage(X, y, base=[("memoriser", lk.CN4())])
    with pytest.raises(ValueError, match="folds=50"):
        lk.labs.leakage(X, y, folds=50)
    with pytest.raises(ValueError, match="at least 4 rows"):
        lk.labs.leakage(X[:3], y[:3])


def test_a_strip_says_in_which_true_class_its_mistakes_lie():
    X, y = lk.load("penguins")
    lab = lk.labs.leakage(X[::3], y[::3], base=[("dummy", DummyClassifier())], folds=2)
    shares = [words(line) for line in soup(lab.frame.html).select("li li")[:3]]
    assert shares == ["Adelie: 0%", "Chinstrap: 100%", "Gentoo: 100%"]


def test_the_best_base_classifiers_are_ranked_among_themselves_and_ties_are_ties():
    scores = np.array([[0.9, 0.86], [0.9, 0.86], [0.8, 0.85], [0.8, 0.7], [0.6, 0.85], [0.5, 0.5]])
    rows = soup(score_table(list("abcdef"), scores)).select("tbody tr")
    marks = [[words(badge) for badge in row.select(".lk-badge")] for row in rows]
    assert marks == [[], [], ["looks best", "best base"], ["looks best"], ["best base"], []]
