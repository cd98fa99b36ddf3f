"""How C4.5 Release 8 (Quinlan, 1996) chooses tests. Only a tree that will be pruned grows so.

A number offers many thresholds, and the best of many looks good by luck alone. The program of
1989 therefore prefers numbers to symbols, and cuts them until it has learned the noise.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import log2
from typing import TYPE_CHECKING

import numpy as np

from learnkit.core.arithmetic import Floats, amount, fixed, plural
from learnkit.core.table import Table
from learnkit.trees.model.nodes import NodeTest
from learnkit.trees.selecting import BETTER, Scores

if TYPE_CHECKING:
    from learnkit.trees.engine.cases import Training


def least_side(known: Floats, n_classes: int, min_weight: float) -> Floats:
    """The known weight that each side of a threshold needs: a tenth of an average class."""
    return np.maximum(min_weight, np.minimum(0.1 * known / n_classes, 25))


def many_valued(table: Table) -> set[int]:
    """The symbolic columns with so many values that their gain would distort the mean gain."""
    many = 0.3 * table.weights.sum() - BETTER
    tested = {a: each for a, each in enumerate(table.attributes) if each.testable}
    columns = {a for a, each in tested.items() if not each.numeric and len(each.values) >= many}
    return columns if len(columns) < len(tested) else set()


@dataclass
class ChargedScores(Scores):
    """The scores after each numeric test has paid for the choice of its threshold."""

    thresholds: dict[int, int]  # how many were admissible
    weight: float  # of the node
    training: Training

    def __post_init__(self) -> None:
        for a in self.gain:
            self.gain[a] -= self.charge(a)

    def charge(self, a: int) -> float:
        """The bits that it takes to name one of the thresholds, shared among the cases."""
        return log2(self.thresholds.get(a, 1)) / self.weight

    def charge_text(self, a: int) -> str:
        if not self.charge(a):
            return ""
        thresholds = plural(self.thresholds[a], "threshold")
        return f"log₂({thresholds}) / {amount(self.weight)} = {fixed(self.charge(a))}"

    def mean_text(self) -> str:
        many = self.training.many_valued & set(self.gain)
        return super().mean_text() + (" A mean leaves out tests of many values." if many else "")

    def admissible(self, a: int) -> bool:
        """A numeric test drops out if the charge takes all its gain."""
        return a in self.gain and (a not in self.between or self.gain[a] > BETTER)

    @property
    def averaged(self) -> list[int]:
        return [a for a in self.gain if self.admissible(a) and a not in self.training.many_valued]

    def test(self, a: int) -> NodeTest:
        """A threshold is lowered from the midpoint to a value that occurs in the training set."""
        test = super().test(a)
        if a not in self.between:
            return test
        seen = self.training.sorted_columns[a]
        lowered = seen.item(seen.searchsorted(test.threshold, "right") - 1)
        return test._replace(threshold=lowered + 0.0)  # Adding 0 turns a rounded -0 into 0.
