import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from made_up_studies import measured
from pandas.testing import assert_frame_equal
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import make_scorer, recall_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder

import learnkit as lk
from learnkit.studies import read_study
from learnkit.studies.keys import learner_key

X = pd.DataFrame({"a": np.arange(40.0), "b": list("pqrs") * 10}, index=range(100, 140))
y = pd.Series(["no"] * 15 + ["yes"] * 25, X.index)
TREES = {"rff": lk.DecisionTree(), "rpf": lk.DecisionTree("rpf")}


class Spy(ClassifierMixin, BaseEstimator):
    """Says "yes", notes what it is given, and is interrupted when `fits_left` runs out."""

    trained, tested, fits_left = [], [], float("inf")

    def fit(self, X, y):
        if len(Spy.trained) >= Spy.fits_left:
            raise KeyboardInterrupt
        Spy.trained.append(X)
        return self

    def predict(self, X):
        Spy.tested.append(X)
        return ["yes"] * len(X)


Spy.__module__ = "numpy"  # counts as a library's class, so that its notes are no settings


@pytest.fixture(autouse=True)
def new_spy():
    Spy.trained, Spy.tested, Spy.fits_left = [], [], float("inf")


def test_every_learner_meets_the_same_blanks_and_splits():
    study = lk.compare({"one": Spy(), "two": Spy()}, (X, y), rates=[0.1, 0.5], splits=2)
    seen = [pd.concat(pair) for pair in zip(Spy.trained, Spy.tested, strict=True)]
    for one, two in zip(seen[::2], seen[1::2], strict=True):
        assert_frame_equal(one, two)
        assert sorted(one.index) == list(X.index)
    low, high, other = seen[0], seen[2], seen[4]
    assert (low.isna().sum().sum(), high.isna().sum().sum()) == (8, 40)
    assert low.index.equals(high.index) and not (low.isna() & high.notna()).any().any()
    assert set(low.index[:28]) != set(other.index[:28])
    assert not low.sort_index().isna().equals(other.sort_index().isna())
    right = [(y[test.index] == "yes").sum() for test in Spy.tested]
    assert study.runs["accuracy"].tolist() == pytest.approx([100 * n / 12 for n in right])
    assert X["a"].min() == 0 and X.notna().all().all()


def test_a_careless_learner_does_not_spoil_the_next_ones_table():
    class Careless(DummyClassifier):
        def fit(self, X, y):
            X["a"] = -1
            return super().fit(X, y)

    lk.compare({"first": Careless(), "next": Spy()}, (X, y), splits=1)
    assert Spy.trained[0]["a"].min() >= 0


def test_split_0_of_everything_comes_first():
    runs = lk.compare([Spy()], {"p": (X, y), "q": (X, y)}, [0, 0.1], 2).runs
    assert runs["split"].tolist() == [0] * 4 + [1] * 4


def test_a_split_does_not_depend_on_the_others():
    whole = lk.compare(TREES, (X, y), [0.2, 0.4], 3)
    part = lk.compare({"rpf": TREES["rpf"]}, (X, y), 0.4, [2])
    assert_frame_equal(measured(part), measured(whole.select(rates=0.4, splits=2, learners="rpf")))


def test_mechanism_and_test_size_are_passed_on():
    lk.compare([Spy()], (X, y), 0.5, 1, mechanism="column", by="a", test_size=0.5)
    seen = pd.concat(Spy.trained + Spy.tested)
    assert len(Spy.tested[0]) == 20 and seen["a"].notna().all()
    assert seen["a"][seen["b"].isna()].mean() > 24


def test_a_function_draws_its_own_pairs():
    def pair(seed):
        rows = np.random.default_rng(seed).permutation(40)
        return X.iloc[rows[:30]], y.iloc[rows[:30]], X.iloc[rows[30:]], y.iloc[rows[30:]]

    runs = lk.compare([Spy()], {"new": pair, "old": pair}, splits=2, fresh="new").runs
    assert (set(runs["train"]), set(runs["test"])) == ({30}, {10})
    assert runs["fresh"].tolist() == [True, False] * 2
    assert not Spy.tested[0].index.equals(Spy.tested[2].index)


@pytest.mark.slow
def test_parallel_gives_the_serial_results_also_for_unseeded_learners():
    forest = make_pipeline(SimpleImputer(), ExtraTreesClassifier(2))
    learners = {"forest": forest, "dice": DummyClassifier(strategy="uniform"), **TREES}
    table = X[["a"]].to_numpy(), (y == "yes").tolist()
    serial = lk.compare(learners, table, 0.4, 3)
    parallel = lk.compare(learners, table, 0.4, 3, n_jobs=2)
    assert_frame_equal(measured(serial), measured(parallel))
    assert learners["dice"].random_state is None


@pytest.mark.parametrize("options", [{"folds": 3}, {"meta": "vote"}, {"folds": "auto"}])
def test_fits_counts_every_classifier_trained(options):
    combiner = lk.MetaCombiner([("a", Spy()), ("b", Spy())], **{"meta": Spy(), **options})
    runs = lk.compare([combiner], (X[:22], y[:22]), splits=1).runs
    assert runs["fits"].item() == len(Spy.trained) > 1


def test_size_is_rules_or_leaves():
    learners = {"rules": lk.CN4(), "tree": lk.DecisionTree(), "spy": Spy()}
    assert lk.compare(learners, (X, y), splits=1).runs["size"].tolist() == [2, 2, pd.NA]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"learners": {}}, "learners must be classifiers"),
        ({"learners": [lk.CN4]}, "learners must be classifiers"),
        ({"learners": "rff"}, "learners must be classifiers"),
        ({"learners": [lk.CN4(), lk.CN4()]}, "twice"),
        ({"learners": {"a\nb": lk.CN4()}}, "one line"),
        ({"tables": "labour"}, "'labor'"),
        ({"tables": X}, r"pair \(X, y\)"),
        ({"tables": (X, y[:5])}, "40 rows but y has 5"),
        ({"tables": (X[:1], y[:1])}, "one row"),
        ({"tables": lambda seed: (X, y)}, "X_train, y_train"),
        ({"tables": []}, "tables is empty"),
        ({"rates": [20]}, "rates=20"),
        ({"rates": []}, "rates is empty"),
        ({"splits": 0}, "splits=0"),
        ({"splits": 2.5}, "splits=2.5"),
        ({"splits": 600_000}, "limit of 1,000,000 runs"),
        ({"test_size": 30}, "test_size=30"),
        ({"fresh": ["table"]}, "fresh.*function"),
        ({"scoring": "balanced"}, "scoring='balanced'.*'balanced_accuracy'"),
        ({"scoring": ["f1", "recall"]}, "one scorer"),
        ({"scoring": recall_score}, r"make_scorer\(recall_score\)"),
        ({"mechanism": "mcar"}, "mechanism='mcar'"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        lk.compare(**{"learners": TREES, "tables": (X, y)} | change)


def test_a_learners_error_says_which_run_it_came_from():
    with pytest.raises(ValueError, match="learner 'forest' on set 'labor', at rate 0.0, split 0"):
        lk.compare({"forest": ExtraTreesClassifier()}, "labor")


def test_resumes_after_an_interrupt_with_the_same_results(tmp_path):
    def study(**options):
        return lk.compare({"spy": Spy(), **TREES}, (X, y), [0.2, 0.4], 3, **options)

    file, Spy.fits_left = tmp_path / "runs.csv", 4
    with pytest.raises(KeyboardInterrupt):
        study(store=file)
    assert len(read_study(file).runs) == 12
    Spy.trained, Spy.fits_left = [], 2
    resumed = study(store=file)
    assert_frame_equal(study(store=file).runs, resumed.runs)
    assert_frame_equal(read_study(file).runs, resumed.runs)
    Spy.fits_left = 100
    assert_frame_equal(measured(resumed), measured(study()))


def test_a_store_takes_more_splits_and_learners_and_gives_only_what_is_asked(tmp_path):
    file = tmp_path / "runs.csv"
    lk.compare({"spy": Spy()}, (X, y), splits=2, store=file)
    lk.compare({"spy": Spy(), **TREES}, (X, y), splits=3, store=file)
    assert len(lk.compare({"spy": Spy()}, (X, y), splits=1, store=file).runs) == 1
    assert (len(Spy.trained), len(read_study(file).runs)) == (3, 9)


@pytest.mark.parametrize(
    "change",
    [
        {"learners": {"m": lk.DecisionTree(min_weight=2)}},
        {"learners": {"m": lk.CN4()}},
        {"tables": (X.assign(b=list("qprs") * 10), y)},
        {"tables": (X.assign(a=X["a"].astype(str)), y)},
        {"tables": (X, y[::-1])},
        {"test_size": 0.5},
        {"mechanism": "value"},
        {"random_state": 1},
    ],
)
@pytest.mark.filterwarnings("ignore::learnkit.DataWarning")
def test_runs_of_other_settings_are_never_reused(tmp_path, change):
    file = tmp_path / "runs.csv"
    call = {"learners": {"m": lk.DecisionTree()}, "tables": (X, y), "rates": 0.2, "splits": 1}
    lk.compare(**call, store=file)
    before = file.read_bytes()
    with pytest.raises(ValueError, match="holds runs of .* with other"):
        lk.compare(**call | change, store=file)
    assert file.read_bytes() == before


def typed(code):
    """The learner that a notebook cell makes."""
    exec(code, names := {"__name__": "__main__"})
    return names["learner"]


OWN = """
import numpy as np
import learnkit as lk
M = 2
def helper(n): return [np.sum(n) + M for _ in "a"][0]
def score(n, power=1): return (n.max() / helper(n)) ** power
class Mine(lk.Routine):
    limit = 3
    @staticmethod
    def choose(): return {"p", "q", "r"}
    def again(self): return super().again() or Mine
learner = lk.MetaCombiner([("a", lk.CN4(evaluation=score)), ("b", lk.CN4(routine=Mine()))])
"""


@pytest.mark.parametrize(
    "edit", [("M = 2", "M = 3"), ("+ M", "- M"), ("r=1", "r=2"), ("t = 3", "t = 4"), ('"r"', '"s"')]
)
def test_a_students_edited_code_is_another_setting(edit):
    assert learner_key(typed(OWN)) == learner_key(typed("\n\n" + OWN))
    assert learner_key(typed(OWN)) != learner_key(typed(OWN.replace(*edit)))


@pytest.mark.slow
def test_a_key_is_the_same_in_another_process_and_for_any_n_jobs():
    code = f"{OWN}\nprint(lk.studies.keys.learner_key(learner))"
    other = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert other.stdout.strip() == learner_key(typed(OWN).set_params(n_jobs=2, progress=False))


def test_a_new_release_of_another_library_is_another_setting(monkeypatch):
    before = learner_key(DummyClassifier())
    monkeypatch.setattr("sklearn.__version__", "99")
    assert learner_key(DummyClassifier()) != before


@pytest.mark.parametrize("table", ["house-votes", (X[["a"]], y)])
def test_a_learner_that_fails_on_text_or_unknowns_is_pointed_to_the_baselines(table):
    with pytest.raises(ValueError, match=r"learner 'plain' .* lk.baselines\(\)"):
        lk.compare({"plain": LogisticRegression()}, table, rates=0.2, splits=1)


@pytest.mark.parametrize(
    ("scoring", "scores"),
    [
        ("balanced_accuracy", [1 / 2, (1 + 6 / 8) / 2]),
        (make_scorer(recall_score, pos_label="bad"), [0, 1]),
        (lambda model, X, y: -np.mean(model.predict(X) == "good"), [-1, -0.6]),
    ],
)
def test_a_scoring_takes_the_place_of_accuracy(scoring, scores):
    # Both learners are right on 8 of these 10 rows, but only one finds the bad ones.
    rows, truth = pd.DataFrame({"x": list("ppppqqqqqq")}), ["bad"] * 2 + ["good"] * 8
    learners = {
        "never": DummyClassifier(),
        "eager": make_pipeline(OneHotEncoder(), LogisticRegression(class_weight="balanced")),
    }
    study = lk.compare(learners, lambda _: (rows, truth, rows, truth), splits=2, scoring=scoring)
    assert study.table(measure="accuracy").iloc[0].tolist() == [80, 80]
    assert study.select(splits=0).table().iloc[0].tolist() == pytest.approx(scores)
    assert study.tests()["difference"].item() == pytest.approx(scores[0] - scores[1])
    assert study.ranking().index[0] == "eager"
    for text in (str(study), study._repr_mimebundle_()["text/html"]):
        assert f"Mean {study.scoring}" in text and f"{abs(scores[1]):.3f}" in text
    assert study.plot().axes[0].get_ylabel() == study.scoring


@pytest.mark.slow
def test_a_study_prints_without_the_views():
    code = "import sys, learnkit as lk; str(lk.studies.packages(splits=2)); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "learnkit.studies.tables" in loaded and "learnkit.views" not in loaded


def test_a_weighted_class_that_a_training_split_lacks_is_no_error():
    labels = y.mask(y.index == 100, "rare")
    study = lk.compare({"rules": lk.CN4(class_weight={"rare": 5})}, (X, labels), splits=8)
    lk.compare({"spy": Spy()}, (X, labels), splits=8)
    assert any(100 in rows.index for rows in Spy.tested[-8:])
    assert len(study.runs) == 8
    with pytest.raises(ValueError, match="'raer', which is not a class"):
        lk.compare({"rules": lk.CN4(class_weight={"raer": 5})}, (X, labels), splits=1)


def test_stored_runs_of_the_baselines_still_resume():
    for learner in lk.baselines().values():
        assert learner_key(learner) == learner_key(Pipeline(learner.steps))
