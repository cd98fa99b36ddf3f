"""The leakage switch agrees with the real combiner out of fold, and is fooled in-sample."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from picture_reading import soup, words
from sklearn.dummy import DummyClassifier

import learnkit as lk
from learnkit.labs.leakage_lab.lab import Memoriser
from learnkit.labs.leakage_lab.picture import leakage_view

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def lab():
    return lk.labs.leakage(*lk.load("horse-colic"))


def test_the_memoriser_knows_its_rows_and_nothing_else():
    X = pd.DataFrame({"a": ["x", "x", "y", None], "n": [1, 2, 3, np.nan]})
    memoriser = Memoriser().fit(X, ["p", "p", "q", "r"])
    assert memoriser.predict(X).tolist() == ["p", "p", "q", "r"]
    assert memoriser.predict(X.assign(n=9)).tolist() == ["p"] * 4


def test_in_sample_the_meta_rules_trust_the_memoriser_and_fail(lab):
    leaky, honest = lab.outcome("in-sample"), lab.outcome("out-of-fold")
    assert {s.attribute for rule in leaky.meta.rules_ for s in rule.selectors} == {"memoriser"}
    assert leaky.scores[0].tolist() == leaky.scores[-1].tolist() and leaky.scores[0, 0] == 1
    assert honest.scores[0, 1] > leaky.scores[0, 1] + 0.15
    assert honest.scores[1:, 1].tolist() == leaky.scores[1:, 1].tolist()


@pytest.mark.parametrize(("meta", "row"), [(lk.CN4(prune=True), 0), ("vote", 1)])
def test_out_of_fold_it_is_the_real_combiner(lab, meta, row):
    trial, scores = lab.trial, lab.outcome("out-of-fold").scores
    real = lk.MetaCombiner(lab.base, meta, progress=False).fit(trial.X_train, trial.y_train)
    assert scores[row, 1] == pytest.approx(real.score(trial.X_test, trial.y_test))
    assert scores[2:, 0] == pytest.approx(real.accuracy_.to_numpy())


def test_the_controls_on_a_small_table():
    lab = lk.labs.leakage(*lk.load("contact-lenses"), base=[("rules", lk.CN4())], folds=2)
    assert "✗" not in lab.frame.html.partition("<table")[2]
    lab.switch.value = "out-of-fold"
    assert "✗" in lab.frame.html.partition("<table")[2]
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


def test_among_many_classes_a_wrong_decision_has_the_shape_of_its_class():
    X, y = lk.load("penguins")
    lab = lk.labs.leakage(X[::3], y[::3], base=[("dummy", DummyClassifier())], folds=2)
    strips = soup(lab.frame.html).select_one('svg[aria-label="The base decisions"]')
    circles = [path for path in strips.select("path[fill]") if "a" in path["d"]]
    assert len(circles) == sum(lab.trial.y_train != "Adelie") > 0
    assert strips.select_one(".lk-stamps")["d"].count("M") == 3


def test_the_best_base_classifiers_are_ranked_among_themselves_and_ties_are_ties(lab):
    scores = np.array([[0.9, 0.86], [0.9, 0.86], [0.8, 0.85], [0.8, 0.7], [0.6, 0.85], [0.5, 0.5]])
    page = soup(leakage_view(replace(lab.outcome("out-of-fold"), scores=scores)))
    rows = page.select(".lk-promises tbody tr")
    assert "ranked among themselves" in words(rows[2])
    marks = [[words(badge) for badge in row.select(".lk-badge")] for row in rows]
    assert marks == [[], [], [], ["looks best", "is best"], ["looks best"], ["is best"], []]
