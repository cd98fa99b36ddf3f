"""The tree against Weka's J48 and against a literal reference."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from literal_tree import LiteralRelease8, LiteralTree
from plain_tables import rows_of
from tree_tables import random_table, shape

import learnkit as lk
from learnkit.plain.trees import classify
from learnkit.trees.engine import counting
from learnkit.trees.packages import PACKAGES

pytestmark = pytest.mark.filterwarnings("ignore::learnkit.DataWarning")

ORACLES = Path(__file__).parents[1] / "oracles"
J48 = json.loads((ORACLES / "j48.json").read_text())["sets"]
J48_PRUNED = json.loads((ORACLES / "j48_pruned.json").read_text())["runs"]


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


def assert_same_tree(model, number, literal):
    node = model.nodes_[number]
    assert node.counts == pytest.approx(list(literal.counts.values()))
    assert len(node.children) == len(literal.branches)
    if node.test:
        threshold = node.test.threshold if node.test.attribute.numeric else None
        assert node.test.attribute.name == literal.test.attribute
        assert threshold == literal.test.threshold
    for child, branch in zip(node.children, literal.branches.values(), strict=True):
        assert_same_tree(model, child, branch)


def assert_same_votes(model, new, literal, rows):
    expected = [list(classify(literal, row).values()) for row in rows]
    np.testing.assert_allclose(model.predict_proba(new), expected, atol=1e-9)


def compare(package, seed, prune, rows=None, min_weight=None):
    X, y = random_table(seed, unknown=0.15, rows=rows)
    weights = np.random.default_rng(seed).choice([0.5, 1, 2.5], len(X))
    model = lk.DecisionTree(package, min_weight=min_weight, prune=prune, random_state=seed)
    steps = lk.trace(model, X, y, weights)
    kind, cases = (
        LiteralRelease8 if prune else LiteralTree,
        zip(rows_of(X), y, weights, strict=True),
    )
    literal = kind(package, cases, min_weight or 1 + prune, seed)
    assert_same_tree(steps.model, 0, literal.root)
    new = random_table(seed + 1000, unknown=0.4, rows=12)[0]
    assert_same_votes(steps.model, new, literal, rows_of(new))
    return steps


# Each first letter with each second one, and every third letter.
PAIRS = [
    first + second + ("u" if second == "u" else "fchs"[(i + j) % 4])
    for i, first in enumerate("irsc")
    for j, second in enumerate("iscpfau")
]


@pytest.mark.slow
@pytest.mark.parametrize("package", PAIRS)
def test_weights_and_draws_are_as_in_the_literal_tree(package):
    seed = PAIRS.index(package)
    compare(package, seed, prune=False, min_weight=1 + seed % 2)


@pytest.mark.slow
@pytest.mark.parametrize("second", "iscpfau")
def test_every_package_is_pruned_as_the_literal_release_8(second):
    verdicts = set()
    for package in (each for each in PAIRS if each[1] == second):
        seed = PAIRS.index(package)
        steps = compare(package, seed, prune=True, rows=60, min_weight=1 if seed % 3 else None)
        verdicts |= {*steps.kinds, *(step.verdict for step in steps.filter("prune"))}
    assert {"keep", "raise", "collapse"} <= verdicts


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
        cases = [
            (row, c, 0.75 if depth and c == "x" else 1)
            for row, c in zip(rows_of(positions), y, strict=True)
        ]
        literal = LiteralTree(package, cases, max_depth=depth, ordered=("few", "many"))
        model = lk.DecisionTree(package, max_depth=depth, class_weight=depth and {"x": 0.75})
        assert_same_tree(model.fit(X, y), 0, literal.root)
        assert_same_votes(model, new, literal, rows_of(new_positions))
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
