"""Pruned trees are C4.5 Release 8: against J48's own output, and by hand."""

import re
from pathlib import Path

import pytest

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
