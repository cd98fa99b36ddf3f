"""Shapiro's method: learn each attribute from the others, and so guess its unknown values."""

from __future__ import annotations

from collections.abc import Hashable
from copy import copy
from typing import TYPE_CHECKING

import numpy as np

from learnkit.core import limits
from learnkit.core.arithmetic import Floats, first_max
from learnkit.core.table import Table
from learnkit.core.tracing import SILENT
from learnkit.trees.engine.values import equal_frequency
from learnkit.trees.model.nodes import NodeTest

if TYPE_CHECKING:
    from learnkit.trees.tree import DecisionTree

    AttributeTrees = dict[Hashable, DecisionTree]


def grow_attribute_trees(table: Table, learner: DecisionTree) -> AttributeTrees:
    """A tree for each attribute that can be tested, by its name."""
    trees = {}
    for a, attribute in enumerate(table.attributes):
        if attribute.testable:
            task = _predicting(table, a)
            trees[attribute.name] = copy(learner)._fit(task.X, task, SILENT)
    return trees


def guess(trees: AttributeTrees, test: NodeTest, cells: Floats) -> Floats:
    """The most likely value of the attribute that a test asks for, for each of some coded cases."""
    if not trees:
        raise ValueError("A letter that calls guess() must set asks_shapiro = True.")
    tree = trees[test.attribute.name]
    best = first_max(tree._proba(np.delete(cells, test.column, axis=1)))
    # A symbol is coded as its position. A number is the median of the predicted interval.
    return best.astype(float) if test.attribute.values else tree.classes_[best]


def fill_in(table: Table, trees: AttributeTrees) -> Floats:
    """A copy of the table's cells, with each unknown guessed from the known cells of its row."""
    cells = table.cells.copy()
    for a, attribute in enumerate(table.attributes):
        if attribute.testable and (unknown := np.isnan(cells[:, a])).any():
            cells[unknown, a] = guess(trees, NodeTest(a, attribute), table.cells[unknown])
    return cells


def _predicting(table: Table, a: int) -> Table:
    """The cases with attribute a known, with a as their class. The real class is left out."""
    attribute = table.attributes[a]
    if len(attribute.values) > limits.MAX_CLASSES:
        raise ValueError(
            f"Shapiro's method predicts each column as a class, and {attribute.name!r} has "
            f"{len(attribute.values):,} values, past the limit of {limits.MAX_CLASSES} classes. "
            "Drop that column, or choose a package without s."
        )
    known = table.take(~np.isnan(table.cells[:, a]))
    if attribute.values:  # symbols, in order or not
        classes, y = np.fromiter(attribute.values, object), known.cells[:, a].astype(np.intp)
    else:  # A number is cut into intervals, and the median of each is a class.
        classes, y = equal_frequency(known.cells[:, a], known.weights)
    others = [b for b in range(len(table.attributes)) if b != a]
    attributes = tuple(table.attributes[b] for b in others)
    cells, X = known.cells[:, others], known.X.iloc[:, others]
    return Table(attributes, classes, cells, y, known.weights, X, attribute.name)
