"""Pruned trees are C4.5 Release 8: against J48's own output, and by hand."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy

import learnkit as lk
from learnkit.trees.model.nodes import walk

# What Weka 3.6.14 prints for whole bundled sets. `benchmarks/pruned_trees.py --oracle` writes them.
PRINTED = sorted(Path(__file__).parents[1].glob("oracles/j48_defaults/*.txt"))
LINE = re.compile(r"((?:\|   )*)(.+? (?:<=|>|=) .+?)(?:: (.+) \(([\d.]+)/?([\d.]*)\))?")


def branches_of_j48(text):
    """Each branch: its depth and condition, and for a leaf its class, weight and errors."""
    for found in filter(None, map(LINE.fullmatch, text.splitlines())):
        bars, condition, label, *numbers = found.groups()
        near = [pytest.approx(float(n or 0), abs=0.0051) for n in numbers]
        yield [bars.count("|") + 1, condition, *([label, *near] if label else [])]


def branches_of(model):
    for number, path in list(walk(model.nodes_))[1:]:
        node, (test, outcome) = model.nodes_[number], path[-1]
        leaf = [] if node.test else [str(model.classes_[node.majority]), node.weight, node.errors]
        yield [len(path), test.condition(outcome), *leaf]


@pytest.mark.parametrize("file", PRINTED, ids=lambda file: file.stem)
def test_pruned_rff_has_the_tests_thresholds_and_leaves_of_j48(file):
    model = lk.DecisionTree(prune=True).fit(*lk.load(file.stem))
    assert list(branches_of(model)) == list(branches_of_j48(file.read_text()))
    assert f"Size of the tree : \t{model.n_nodes_}\n" in file.read_text()


def test_a_numeric_test_pays_for_its_thresholds_and_takes_a_training_value():
    X, y = pd.DataFrame({"x": [-3, -2, -1, -0.0, 4, 6, 8, None]}), list("aaaabbbb")
    steps = lk.trace(lk.DecisionTree(prune=True), X, y)
    # Of the six thresholds, four leave two known cases on each side.
    root, gain = steps[1].gains.loc["x"], 7 / 8 * entropy([4, 3], base=2)
    assert (root.test, root.charge, root.gain) == ("x <= 0", 2 / 8, pytest.approx(gain - 2 / 8))
    assert str(lk.DecisionTree().fit(X, y).nodes_[0].test) == "x <= 2"


def test_each_side_of_a_threshold_needs_a_tenth_of_an_average_class_up_to_25():
    for n, least in {20: 2, 200: 10, 2000: 25}.items():
        X, y = pd.DataFrame({"x": np.arange(n) / 2}), np.arange(n) == 0
        root = lk.trace(lk.DecisionTree(prune=True), X, y)[1]
        assert root.counts(0)[0].sum() == least
        assert f"({n - 2 * least + 1} thresholds)" in root.sums(0)["charge"]


def test_a_subtree_that_corrects_no_training_error_collapses():
    steps = lk.trace(
        lk.DecisionTree(prune=True), pd.DataFrame({"x": list("ppppqqq")}), list("aaaaaab")
    )
    assert [step.kind for step in steps][-2:] == ["collapse", "done"]
    assert (steps.model.n_grown_, steps.model.n_nodes_) == (3, 1)
