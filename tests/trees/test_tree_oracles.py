"""The tree against Weka's J48 and against a literal reference."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from literal_tree import LiteralTree
from tree_tables import random_table, shape

import learnkit as lk
from learnkit.trees.engine import counting
from learnkit.trees.packages import PACKAGES

HERE = Path(__file__).parent
J48 = json.loads((HERE.parent / "oracles" / "j48.json").read_text())["sets"]
J48_PRUNED = json.loads((HERE / "j48_pruned.json").read_text())["runs"]


def fit_two_thirds(name, **parameters):
    X, y = lk.load(name)
    test = np.arange(len(X)) % 3 == 2
    model = lk.DecisionTree("rff", **parameters).fit(X[~test], y[~test])
    return model, model.predict_proba(X[test])


@pytest.mark.parametrize("name", J48)
def test_rff_is_j48(name):
    model, proba = fit_two_thirds(name)
    assert model.n_nodes_ == J48[name]["nodes"]
    assert model.classes_.tolist() == J48[name]["classes"]
    np.testing.assert_allclose(proba, J48[name]["probabilities"], rtol=0, atol=1e-6)


@pytest.mark.parametrize("run", J48_PRUNED, ids=lambda run: f"{run['set']}-{run['min_weight']}")
def test_pruned_rff_is_pruned_j48(run):
    settings = {name: run[name] for name in ("min_weight", "confidence")}
    model, proba = fit_two_thirds(run["set"], prune=True, **settings)
    assert model.n_nodes_ == run["nodes"]
    np.testing.assert_allclose(proba.max(axis=1), run["highest"], rtol=0, atol=1e-6)


def rows_of(X):
    return X.astype(object).where(X.notna(), None).to_dict("records")


def assert_same_tree(model, number, literal):
    node = model.nodes_[number]
    assert node.counts == pytest.approx([literal.counts[c] for c in model.classes_])
    assert len(node.children) == len(literal.children)
    if node.test:
        threshold = node.test.threshold if node.test.attribute.numeric else None
        assert (node.test.attribute.name, threshold) == literal.test
    for child, literal_child in zip(node.children, literal.children.values(), strict=True):
        assert_same_tree(model, child, literal_child)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::learnkit.DataWarning")
@pytest.mark.parametrize("package", PACKAGES)
def test_every_package_is_the_literal_tree(package):
    for trial in range(2):
        seed = 2 * PACKAGES.index(package) + trial
        X, y = random_table(seed)
        weights = np.random.default_rng(seed).choice([0.5, 1, 2.5] if trial else [1.0], len(X))
        min_weight = 2 if seed % 3 == 2 else 1
        values = {a: sorted(X[a].dropna().unique()) if a in ("two", "four") else None for a in X}
        cases = list(zip(rows_of(X), y, weights, strict=True))
        literal = LiteralTree(package, cases, values, min_weight, seed)
        model = lk.DecisionTree(package, min_weight=min_weight, random_state=seed)
        assert_same_tree(model.fit(X, y, weights), 0, literal.root)

        new = random_table(seed + 1000, unknown=0.4, rows=12)[0]
        new["four"] = new["four"].where(new["four"].isin(values["four"]))
        expected = [list(literal.proba(row).values()) for row in rows_of(new)]
        np.testing.assert_allclose(model.predict_proba(new), expected, atol=1e-9)


GRADES = list("QWERTYUIOPASDF")  # more than ten, and not in the order of the alphabet


def graded(X):
    """The table with two ordered categories, and the same with their positions."""
    positions = X.assign(many=(X["many"] + 50) // 7.2)
    ordered = positions.copy()
    for a in ("few", "many"):
        codes = positions[a].fillna(-1).astype(int)
        ordered[a] = pd.Categorical.from_codes(codes, GRADES, ordered=True)
    return ordered, positions


@pytest.mark.parametrize("package", ["rif", "sss", "ccc", "rps", "iff", "cah", "suu", "rsc"])
def test_order_depth_and_class_weights_are_as_in_the_literal_tree(package):
    for seed, depth in enumerate([None, 2]):
        X, y = random_table(seed + PACKAGES.index(package), rows=120 if depth else 40)
        (X, positions), (new, new_positions) = graded(X), graded(random_table(9, 0.5, 12)[0])
        values = {a: sorted(X[a].dropna().unique()) if a in ("two", "four") else None for a in X}
        cases = [
            (row, c, 0.75 if depth and c == "x" else 1)
            for row, c in zip(rows_of(positions), y, strict=True)
        ]
        literal = LiteralTree(package, cases, values, max_depth=depth, ordered=("few", "many"))
        model = lk.DecisionTree(package, max_depth=depth, class_weight=depth and {"x": 0.75})
        assert_same_tree(model.fit(X, y), 0, literal.root)
        expected = [list(literal.proba(row).values()) for row in rows_of(new_positions)]
        np.testing.assert_allclose(model.predict_proba(new), expected, atol=1e-9)
        for node in model.nodes_.values():
            if node.test and node.test.attribute.ordered:
                assert node.test.label(0) == f"<= {GRADES[int(node.test.threshold)]}"
                assert node.common in positions[node.test.attribute.name].dropna().tolist()


@pytest.mark.parametrize("package", ["rpf", "cac", "suu"])
def test_the_room_for_counting_changes_nothing(package, monkeypatch):
    X, y = random_table(5, rows=50)
    together = lk.DecisionTree(package).fit(X, y)
    monkeypatch.setattr(counting, "ROOM", 1)
    assert shape(lk.DecisionTree(package).fit(X, y)) == shape(together)
