"""A saved model loads whole, and any other file is refused clearly."""

import json
import random
from pathlib import Path

import pandas as pd
import pytest
from awkward_models import RULES, TREES, awkward_table, short
from sklearn.base import clone
from sklearn.dummy import DummyClassifier

import learnkit as lk
from learnkit import views
from learnkit.keeping import check_savable, model_file, model_text
from learnkit.trees.classifying import Halt

pytestmark = pytest.mark.filterwarnings("ignore::learnkit.DataWarning")
FIXTURES = Path(__file__).parent / "format_1"
PAIR = [("rules", lk.CN4("fraction")), ("tree", lk.DecisionTree("rcc"))]
COMBINERS = [
    lk.MetaCombiner(folds=2),
    lk.MetaCombiner(PAIR, lk.DecisionTree(), folds=2),
    *(lk.MetaCombiner(PAIR, judge, folds=2) for judge in ("vote", "select", "weighted")),
]


def decisive(explanation):
    """What a routine did with an untested cell, or which number it drew, is not in the file."""
    return [reason.text for reason in explanation.reasons if reason.kind != "note"]


def assert_loads_whole(model, cases, folder):
    again = lk.load_model(lk.save_model(model, folder / "model.json"))
    assert (type(again), str(again)) == (type(model), str(model))
    assert again.predict_proba(cases) == pytest.approx(model.predict_proba(cases), abs=1e-12)
    assert list(map(repr, again.predict(cases))) == list(map(repr, model.predict(cases)))
    for i in range(2):
        ours, theirs = again.explain(cases.iloc[[i]]), model.explain(cases.iloc[[i]])
        assert decisive(ours) == decisive(theirs)
    assert views.view(again) == views.view(model)
    assert model_text(again) == model_text(model)
    return again


@pytest.mark.parametrize(("seed", "learner"), list(enumerate(RULES + TREES + COMBINERS)), ids=short)
@pytest.mark.slow
def test_a_saved_model_loads_whole(seed, learner, tmp_path):
    X, y, new, _ = awkward_table(seed, rows=40)
    again = assert_loads_whole(clone(learner).fit(X, y), lk.missingize(new, 0.2), tmp_path)
    assert repr(again) == repr(learner)


def test_written_rules_bands_arrays_and_weights(tmp_path):
    X, y = lk.load("weather-numeric")
    rules = lk.CN4("common").fit(X, y)
    for written in (str(rules), rules.rules_):
        again = assert_loads_whole(lk.RuleList(written).fit(X, y), X, tmp_path)
        assert str(clone(again).fit(X, y)) == str(again)
    bands = X.assign(humidity=pd.cut(X["humidity"], 3)), pd.cut(X["temperature"], 2)
    assert_loads_whole(lk.CN4().fit(*bands), bands[0], tmp_path)
    tree = lk.DecisionTree(class_weight={"no": 3}).fit(X.to_numpy(), y.to_numpy(str))
    again = assert_loads_whole(tree, X, tmp_path)
    assert again.report(X, y).equals(tree.report(X, y))


def test_the_options_of_reading_are_kept(tmp_path):
    (file := tmp_path / "mine.csv").write_text("dose,k\n1,a\n2,a\n-999,a\n8,b\n9,b\n")
    lk.save_model(lk.CN4().fit(*lk.read(file, unknown=-999)), tmp_path / "model.json")
    new, _ = lk.read(file, like=lk.load_model(tmp_path / "model.json"))
    assert new["dose"].isna().tolist() == [False, False, True, False, False]


@pytest.mark.parametrize(
    "file",
    sorted(FIXTURES.parent.glob("format_*/*.json")),
    ids=lambda f: f"{f.parent.name}-{f.stem}",
)
def test_files_of_each_format_open_and_can_be_saved_again(file):
    X, _ = lk.load("labor")
    model, expected = lk.load_model(file), pd.read_csv(file.with_name("probabilities.csv"))
    assert model.predict_proba(X)[:, 0] == pytest.approx(expected[file.stem].to_numpy(), abs=1e-9)
    again = lk.load_model(model_text(model).encode())
    assert str(again) == str(model)
    # Fraction's weights between two thresholds are now added up beforehand.
    assert again.predict_proba(X) == pytest.approx(model.predict_proba(X), abs=1e-12)


def test_an_assessment_keeps_its_chances_and_its_counts():
    X, y = lk.load("labor")
    assessment = lk.assess(lk.CN4(prune=True), X, y, repeats=1)
    again = lk.load_model(model_text(assessment).encode())
    assert again.chances(X).equals(assessment.chances(X))
    assert again.to_find_out(X).equals(assessment.model.to_find_out(X))
    assert again.pieces_ == assessment.model.pieces_
    stored = lk.load_model(FIXTURES.with_name("format_2") / "assessed.json")
    assert stored.chances(X).sum(axis=1).tolist() == pytest.approx([1] * len(X))
    assert all(sum(p.rows) == X.iloc[:, p.column].count() for p in stored.pieces_)


def test_a_combiner_whose_fold_lacked_a_weighted_class_loads(tmp_path):
    X, base = pd.DataFrame({"x": [1, 1, 2, 2, 3, 3, 4, 9]}), [("r", lk.CN4(class_weight={"q": 5}))]
    assert_loads_whole(lk.MetaCombiner(base, "weighted").fit(X, [*"pppprrrq"]), X, tmp_path)


def test_loading_a_tree_prints_none_of_its_shapiro_trees(monkeypatch):
    text = model_text(lk.DecisionTree("rss").fit(*lk.load("labor")))
    monkeypatch.delattr(lk.DecisionTree, "_text")
    assert lk.load_model(text.encode()).attribute_trees_


def test_a_shapiro_tree_of_one_column_loads(tmp_path):
    X = pd.DataFrame({"x": [1, 2, None, 8, 9, None]})
    assert_loads_whole(lk.DecisionTree("rss").fit(X, [*"aaabbb"]), X, tmp_path)


class Mine(lk.Routine):
    pass


class Stop(Halt):
    letter = "z"


def my_score(counts):
    return counts[0] / counts.sum()


@pytest.mark.parametrize(
    ("learner", "name"),
    [
        (lk.CN4(Mine()), "Mine"),
        (lk.CN4(Mine), "Mine"),
        (lk.CN4(evaluation=my_score), "my_score"),
        (lk.DecisionTree(("r", "f", Stop)), "Stop"),
        (lk.MetaCombiner([("dummy", DummyClassifier())], folds=2), "DummyClassifier"),
        (lk.MetaCombiner(PAIR, DummyClassifier(), folds=2), "DummyClassifier"),
        (lk.baselines()["logistic"], "A pipeline with LogisticRegression"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_code_is_refused_by_name_and_the_earlier_file_stays(learner, name, tmp_path):
    (file := tmp_path / "model.json").write_text("earlier")
    with pytest.raises(ValueError, match=f"^{name} cannot be saved"):
        lk.save_model(clone(learner).fit(*lk.load("weather-nominal")), file)
    assert file.read_text() == "earlier"


def test_the_modern_combiner_is_refused_before_its_fit():
    with pytest.raises(ValueError, match="(Classifier|Regression) cannot be saved"):
        check_savable(lk.MetaCombiner("modern"))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-50], "is damaged"),
        (lambda text: text.replace("good", "goof", 1), "is damaged"),
        (lambda text: text.replace('"version":1', '"version":3'), "format 3.*Upgrade"),
        (lambda text: "a,b\n1,2\n", "not a learnkit model"),
        (lambda text: "[" * 10**5, "not a learnkit model"),
        (lambda text: '{"cells": []}', "not a learnkit model"),
    ],
)
def test_another_file_is_refused(change, message, tmp_path):
    (file := tmp_path / "model.json").write_text(change((FIXTURES / "rules.json").read_text()))
    with pytest.raises(ValueError, match=message):
        lk.load_model(file)


def test_an_editor_may_save_it_in_its_own_way(tmp_path):
    text = json.dumps(json.loads((FIXTURES / "rules.json").read_text()), indent=2, sort_keys=True)
    (file := tmp_path / "model.json").write_text(text, encoding="utf-16", newline="\r\n")
    assert str(lk.load_model(file)) == str(lk.load_model(FIXTURES / "rules.json"))


def places(data):
    for key in range(len(data)) if isinstance(data, list) else data:
        yield data, key
        if isinstance(data[key], list | dict):
            yield from places(data[key])


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", ["rules", "tree"])
@pytest.mark.slow
def test_a_fuzzed_file_gives_a_model_or_a_clear_error(name, tmp_path):
    """The checksum is made again, so that the damage reaches the code behind it."""
    rng, file, outcomes = random.Random(0), tmp_path / "model.json", set()
    for _ in range(100):
        data = json.loads((FIXTURES / f"{name}.json").read_text())
        parent, key = rng.choice(list(places(data["model"])))
        parent[key] = rng.choice(
            [None, -1, 0, 10**12, "os.system", [], {}, {"learner": ["eval", 1]}]
        )
        file.write_text(json.dumps(data | {"checksum": model_file._checksum(data["model"])}))
        try:
            outcomes.add(type(lk.load_model(file)).__module__.partition(".")[0])
        except ValueError as error:
            outcomes.add(str(error).split()[2])
    assert outcomes == {"learnkit", "damaged,"}
