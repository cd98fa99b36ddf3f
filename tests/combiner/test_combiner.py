import warnings

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from random_tables import random_table
from sklearn import clone, config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import StackingClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.model_selection import PredefinedSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import learnkit as lk
from learnkit.combiner import Judge
from learnkit.combiner.folds import partition
from learnkit.rules import ROUTINES

PAIR = [("missing", lk.CN4()), ("common", lk.CN4("common"))]
METAS = [None, "vote", "select", "weighted"]


class Spy(ClassifierMixin, BaseEstimator):
    """Keeps what it was trained on, and refuses to classify any of it."""

    def fit(self, X, y):
        self.X_, self.y_, self.classes_ = X, y, np.unique(y)
        return self

    def predict(self, X):
        assert not X.index.isin(self.X_.index).any()
        return np.full(len(X), self.y_.iloc[0])


class Parrot(ClassifierMixin, BaseEstimator):
    """Answers with one of the columns."""

    def __init__(self, column):
        self.column = column

    def fit(self, X, y, sample_weight=None):
        return self

    def predict(self, X):
        return X[self.column].to_numpy()


class Stacking(Judge):
    """The recipe of the manual."""

    def learn(self, database):
        self.model = LogisticRegression().fit(database.shares, database.labels, database.weights)

    def combine(self, cases):
        return self.model.predict_proba(cases.shares)


@pytest.mark.parametrize("seed", range(10))
def test_no_examining_example_trains_its_own_classifier(seed):
    X, y = random_table(seed)
    X.index = y.index = [f"row {i}" for i in range(len(X))]
    folds = [2, 3, len(X)][seed % 3]
    trace = lk.trace(lk.MetaCombiner([("spy", Spy())], folds=folds), X, y)
    examined = [step.examining for step in trace.filter("examine")]
    assert sorted(np.concatenate(examined)) == list(range(len(X)))
    for step in trace.filter("examine"):
        pd.testing.assert_frame_equal(step.classifier.X_, X.drop(X.index[step.examining]))
        assert step.classifier.y_.to_dict() == y.drop(X.index[step.examining]).to_dict()
    pd.testing.assert_frame_equal(trace.model.base_["spy"].X_, X)


@pytest.mark.parametrize("folds", [2, 3, 7, 20])
def test_folds_are_as_equal_as_can_be_in_every_class(folds):
    y = np.random.default_rng(folds).permutation(np.repeat([0, 1, 2], [11, 2, 7]))
    sizes = pd.crosstab(partition(y, folds, seed=0), y, margins=True).iloc[:-1]
    assert len(sizes) == folds
    assert (sizes.max() - sizes.min() <= 1).all()


def test_the_two_phases_written_out():
    X, y = lk.load("labor")
    trace = lk.trace(lk.MetaCombiner(PAIR, folds=3), X, y)
    fold_of, objects, unseen = trace[0].fold_of, pd.DataFrame(index=X.index), pd.DataFrame()
    for name, learner in PAIR:
        for s in range(3):
            classifier = lk.CN4(learner.routine).fit(X[fold_of != s], y[fold_of != s])
            objects.loc[fold_of == s, name] = classifier.predict(X[fold_of == s])
        unseen[name] = lk.CN4(learner.routine).fit(X, y).predict(X)
    assert trace.model.meta_table_.to_dict() == objects.join(y).to_dict()
    expected = lk.CN4().fit(objects, y).predict_proba(unseen)
    np.testing.assert_allclose(trace.model.predict_proba(X), expected)


def test_the_meta_learner_learns_to_invert_a_liar():
    y = pd.Series([0, 1] * 10)
    X = pd.DataFrame({"lie": 1 - y})
    model = lk.MetaCombiner([("liar", Parrot("lie"))]).fit(X, y)
    assert model.meta_.rules_[0].text == "IF liar = 1 THEN class = 0"  # symbolic, though numbers
    assert model.score(X, y) == 1


@pytest.mark.parametrize(
    ("meta", "of_b"),
    [("vote", 2 / 3), ("select", 0), ("weighted", 2 / (np.exp(10 * (1 - 0.8)) + 2))],
)
def test_weighings_by_hand(meta, of_b):
    y = pd.Series(list("aaaaabbbbb"))
    X = pd.DataFrame({"weak": list("baaaabbbba"), "sharp": y})
    base = [("w1", Parrot("weak")), ("sharp", Parrot("sharp")), ("w2", Parrot("weak"))]
    model = lk.MetaCombiner(base, meta).fit(X, y)
    assert model.accuracy_.tolist() == [0.8, 1, 0.8]
    assert model.predict_proba(X)[0] == pytest.approx([1 - of_b, of_b])


def test_weighted_averages_the_fold_classifiers_with_the_final_one():
    X, y = lk.load("labor")
    trace = lk.trace(lk.MetaCombiner(PAIR[:1], "weighted"), X, y)
    heard = [lk.CN4().fit(X, y), *(step.classifier for step in trace.filter("examine"))]
    expected = np.mean([classifier.predict_proba(X) for classifier in heard], axis=0)
    np.testing.assert_allclose(trace.model.predict_proba(X), expected)


@pytest.mark.parametrize("folds", [3, 7])
@pytest.mark.parametrize("meta", METAS)
def test_classes_smaller_than_the_foldness_stay_aligned(meta, folds):
    X, y = pd.DataFrame({"x": list("uuuvwww")}), list("aaabccc")
    model = lk.MetaCombiner(PAIR, meta, folds).fit(X, y)
    assert model.predict_proba(X).shape == (7, 3)
    assert list(model.predict(X)[4:]) == ["c"] * 3
    with pytest.raises(ValueError, match="folds=8 .* from 2 to 7"):
        lk.MetaCombiner(folds=8).fit(X, y)


@pytest.mark.slow
@pytest.mark.parametrize("meta", METAS)
def test_explaining_and_tracing_agree_with_the_fit(meta):
    for seed in range(2):
        X, y = random_table(seed, unknown=0.3, rows=20)
        trace = lk.trace(lk.MetaCombiner(meta=meta, folds=2), X, y)
        proba = lk.MetaCombiner(meta=meta, folds=2).fit(X, y).predict_proba(X)
        assert all(str(step).endswith(".") for step in trace)
        for row in range(5):
            explanation = trace.model.explain(X.iloc[row])
            np.testing.assert_allclose(explanation.proba, proba[row])
            named = {r.attribute for top in explanation.reasons for _, r in top.walk()}
            assert named >= set(X.columns[X.iloc[row].isna()])


def test_a_fold_opens_into_the_trace_of_its_base_learner():
    trace = lk.trace(lk.MetaCombiner(folds=2), *lk.load("labor"))
    for step in trace.filter("examine"):
        assert str(step.trace().model) == str(step.classifier)
    assert str(trace[-1].trace("random").model) == str(trace.model.base_["random"])


def test_auto_keeps_the_foldness_that_the_outer_folds_prefer():
    X, y = lk.load("labor")
    trace = lk.trace(lk.MetaCombiner(PAIR[:1], folds="auto", progress=False), X, y)
    outer, right = partition(np.unique(y, return_inverse=True)[1], 3, seed=0), 0
    for s in range(3):
        model = lk.MetaCombiner(PAIR[:1], folds=4).fit(X[outer != s], y[outer != s])
        right += (model.predict(X[outer == s]) == y[outer == s]).sum()
    assert trace[0].accuracy[4] == pytest.approx(right / len(y))
    assert trace.model.folds_ == trace[0].accuracy.idxmax() == trace[1].fold_of.max() + 1


@pytest.mark.parametrize(
    "meta",
    [LogisticRegression(), RidgeClassifier(), make_pipeline(OneHotEncoder(), LogisticRegression())],
)
def test_scikit_learn_classifiers_serve_on_both_levels(meta):
    X, y = lk.load("new-thyroid")
    model = lk.MetaCombiner([("near", KNeighborsClassifier()), PAIR[0]], meta).fit(X[::2], y[::2])
    assert model.score(X[1::2], y[1::2]) > 0.85
    assert "near says" in str(model.explain(X.iloc[0]))
    with pytest.raises(TypeError, match="'near' takes no sample_weight"):
        model.fit(X, y, np.full(len(y), 2))


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_parallel_gives_the_serial_model_and_ignore_stays_quiet(backend):
    X, y = lk.load("labor")
    with parallel_config(backend), warnings.catch_warnings(action="error", category=lk.DataWarning):
        both = [lk.MetaCombiner(n_jobs=n).fit(X, y) for n in (1, 2)]
    assert both[0].meta_table_.equals(both[1].meta_table_)
    assert str(both[0]) == str(both[1])


@pytest.mark.parametrize("progress", [True, False])
def test_a_long_fit_shows_progress(monkeypatch, capsys, progress):
    monkeypatch.setattr("learnkit.core.progress.PATIENCE", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    lk.MetaCombiner(PAIR, progress=progress).fit(*lk.load("weather-nominal"))
    assert ("Folds" in capsys.readouterr().err) == progress


def test_the_default_base_stays_bruhas_six(monkeypatch):
    monkeypatch.setitem(ROUTINES, "seventh", ROUTINES["missing"])
    model = lk.MetaCombiner(folds=2).fit(*lk.load("weather-nominal"))
    assert list(model.base_) == ["ignore", "missing", "common", "fraction", "random", "anyvalue"]


class Scales(DummyClassifier):
    """Notes the weight of a row of each class, at every fit."""

    seen = []

    def fit(self, X, y, sample_weight=None):
        Scales.seen.append(dict(zip(y, sample_weight, strict=True)))
        return super().fit(X, y, sample_weight)


@pytest.mark.parametrize(
    ("class_weight", "folds"),
    [("balanced", 3), ({"rare": 4}, 3), pytest.param({"rare": 4}, "auto", marks=pytest.mark.slow)],
)
def test_every_learner_sees_the_class_weights_once(class_weight, folds):
    X, y, Scales.seen = pd.DataFrame({"x": [1, 2] * 15}), ["rare"] * 6 + ["usual"] * 24, []
    base = [("bare", Scales()), ("piped", make_pipeline(make_pipeline(OneHotEncoder(), Scales())))]
    lk.MetaCombiner(base, Scales(), folds, class_weight=class_weight).fit(X, y)
    assert len(Scales.seen) >= 7
    assert all(seen["rare"] == pytest.approx(4 * seen["usual"]) for seen in Scales.seen)


def test_a_judge_weighs_the_classes_as_asked():
    y = pd.Series(["rare"] * 2 + ["usual"] * 8)
    X = pd.DataFrame({"never": "usual", "eager": ["rare"] * 5 + ["usual"] * 5})
    base = [(name, Parrot(name)) for name in X]
    assert lk.MetaCombiner(base, "select").fit(X, y).weights_.idxmax() == "never"
    model = lk.MetaCombiner(base, "select", class_weight="balanced").fit(X, y)
    assert model.accuracy_.tolist() == pytest.approx([1 / 2, (1 + 5 / 8) / 2])
    assert model.weights_.idxmax() == "eager"


@pytest.mark.parametrize("kind", [object, "str", "category"])
def test_explain_equals_predict_when_a_one_hot_learner_meets_an_unknown_text(kind):
    X = pd.DataFrame({"word": pd.Series([np.nan, *"aabb"] * 4, dtype=kind), "n": [1, 2] * 10})
    one_hot = make_pipeline(OneHotEncoder(handle_unknown="ignore"), LogisticRegression())
    model = lk.MetaCombiner([("one-hot", one_hot)], "weighted").fit(X, list("pqqrr") * 4)
    np.testing.assert_allclose(model.explain(X.iloc[0]).proba, model.predict_proba(X)[0])


def test_weights_reach_a_pipeline_under_metadata_routing():
    X, y = lk.load("new-thyroid")
    weights = np.where(y == y[0], 0.1, 1.0)
    with config_context(enable_metadata_routing=True):
        steps = StandardScaler(), LogisticRegression()
        pipeline = make_pipeline(*(step.set_fit_request(sample_weight=True) for step in steps))
        base = [("asks", pipeline), ("plain", lk.baselines()["logistic"]), PAIR[0]]
        model = lk.MetaCombiner(base, "vote", 2).fit(X, y, weights)
        alone = pipeline.fit(X, y, sample_weight=weights)
    np.testing.assert_allclose(model.base_["asks"].predict_proba(X), alone.predict_proba(X))
    assert str(model.base_["missing"]) == str(lk.CN4().fit(X, y, weights))


def test_base_learners_are_reached_by_name():
    model = lk.MetaCombiner([("rules", lk.CN4()), ("tree", lk.DecisionTree())], lk.CN4())
    model.set_params(rules__prune=True, meta__ordered=True, tree=lk.CN4(), tree__star_size=2)
    params = clone(model).get_params()
    assert (params["rules__prune"], params["meta__ordered"], params["tree__star_size"]) == (1, 1, 2)
    default = lk.MetaCombiner().set_params(common__prune=True)
    assert [name for name, learner in default.base if learner.prune] == ["common"]
    with pytest.raises(ValueError, match="Invalid parameter 'rulez'"):
        model.set_params(rulez__prune=True)


@pytest.mark.parametrize("meta", ["vote", "select", "weighted", LogisticRegression(), Stacking])
def test_deciders_are_the_first_links_of_the_explanations(meta):
    X, y = lk.load("labor")
    model = lk.MetaCombiner(PAIR, meta, 2).fit(X, y)
    lines = model.deciders(X[::-12])
    for position, (_, row) in enumerate(X[::-12].iterrows()):
        own = lines[lines["position"] == position]
        reasons = [[r.label, r.share or 1] for r in model.explain(row).reasons]
        assert own[["class", "share"]].to_numpy().tolist() == reasons


def test_a_judge_of_ones_own_stacks_as_scikit_learn_does():
    X, y = lk.load("new-thyroid")
    base, mine = [("near", KNeighborsClassifier()), ("tree", lk.DecisionTree())], Stacking()
    trace = lk.trace(lk.MetaCombiner(base, mine, folds=3), X, y)
    theirs = StackingClassifier(base, cv=PredefinedSplit(trace[0].fold_of)).fit(X, y)
    np.testing.assert_allclose(trace.model.predict_proba(X), theirs.predict_proba(X), atol=1e-6)
    assert not hasattr(mine, "model") and trace.model.meta_ is None
    assert "Stacking" in str(trace.filter("meta")[0]) and "Stacking" in str(trace.model)


@pytest.mark.parametrize("answer", [["good"], [[1.0]], [[-1, 2]], [["good", "bad"]]])
def test_a_judge_that_gives_no_votes_is_told_so(answer):
    odd = type("Odd", (Judge,), {"combine": lambda self, cases: answer})
    X, y = lk.load("labor")
    with pytest.raises(ValueError, match="Odd.combine must return votes"):
        lk.MetaCombiner(PAIR[:1], odd, 2).fit(X, y).predict(X[:1])


@pytest.mark.parametrize("others", ["p", "pr"])
@pytest.mark.parametrize("kind", [lk.CN4, lk.DecisionTree])
def test_a_weighted_class_that_a_fold_lacks_is_no_error(tmp_path, kind, others):
    X, y = pd.DataFrame({"x": [1, 2, 3] * 4 + [9]}), [*(others * 12)[:12], "q"]
    model = lk.MetaCombiner([("own", kind(class_weight={"q": 5}))], "weighted", 3).fit(X, y)
    assert all(type(classifier) is kind for classifier in model.judge_.of_folds["own"])
    lk.save_model(model, tmp_path / "model.json")
    assert list(lk.load_model(tmp_path / "model.json").predict(X)) == list(model.predict(X))
    with pytest.raises(ValueError, match="class_weight names 'z'"):
        lk.MetaCombiner([("own", kind(class_weight={"z": 5}))]).fit(X, y)


@pytest.mark.parametrize(("others", "stand_ins"), [("p", 1), ("pr", 0)])
def test_only_a_fold_of_one_class_gets_the_stand_in(others, stand_ins):
    X, y = pd.DataFrame({"x": [1, 2, 3] * 4 + [9]}), [*(others * 12)[:12], "q"]
    base = [("line", make_pipeline(LogisticRegression(class_weight={"q": 5})))]
    examined = lk.trace(lk.MetaCombiner(base, folds=3), X, y).filter("examine")
    assert sum(isinstance(step.classifier, DummyClassifier) for step in examined) == stand_ins


def test_a_meta_rule_reads_if_missing_says():
    X, y = lk.load("labor")
    model = lk.MetaCombiner(PAIR[:1], folds=2).fit(X, y)
    for text in model, model.explain(X.iloc[0]), model.deciders(X)["text"].tolist():
        assert "IF Missing says " in str(text) and "missing = " not in str(text)


@pytest.mark.filterwarnings("ignore:Column 'name'")
@pytest.mark.parametrize("folds", [2, "auto"])
def test_an_identifier_of_the_whole_table_is_tested_in_no_fold(tmp_path, folds):
    names = [f"Patient{n}" for n in range(12)]
    X = pd.DataFrame({"name": names, "x": list("uv") * 6}, names)
    base = [("rules", lk.CN4()), ("tree", lk.DecisionTree())]
    trace = lk.trace(lk.MetaCombiner(base, "weighted", folds), X, list("ppq") * 4)
    for step in trace.filter("examine"):
        assert "Patient" not in f"{step.classifier}{step.trace().model}"
    assert "Patient" not in lk.save_model(trace.model, tmp_path / "model.json").read_text()
