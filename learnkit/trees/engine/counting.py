"""Counting the classes under each outcome of each test at one node, all attributes at once."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from learnkit.core.arithmetic import TOLERANCE, Floats, Ints
from learnkit.core.table import Table
from learnkit.trees.information import entropy_left

if TYPE_CHECKING:
    from learnkit.trees.engine.cases import Cases, Training

ROOM = 2**16  # the numbers to work on at a time; more only spills out of the processor's cache


class Group:
    """Attributes whose tests are counted side by side in one array, the numeric ones first."""

    def __init__(self, table: Table, columns: list[int], n_outcomes: int) -> None:
        self.numeric = [a for a in columns if table.attributes[a].numeric]
        self.columns = np.array(sorted(columns, key=lambda a: not table.attributes[a].numeric))
        self.n_outcomes = n_outcomes
        self.slots = self.slots_of(table.cells.T)

    def slots_of(self, cells: Floats) -> Ints:
        """Where each cell is counted, among outcomes × attributes. The last outcome is unknown."""
        outcomes, A = cells[self.columns], len(self.columns)
        outcomes[: len(self.numeric)] *= 0  # a known number has outcome 0 until it is cut
        outcomes = np.fmin(outcomes, self.n_outcomes)  # fmin passes over NaN
        return outcomes.astype(np.intp) * A + np.arange(A)[:, None]


def group_tests(table: Table) -> list[Group]:
    """Every test of a group takes as much room as its widest, so very wide ones go apart."""
    widths: dict[int, dict[int, int]] = {}
    for a, attribute in enumerate(table.attributes):
        if attribute.testable:
            n = 2 if attribute.numeric else len(attribute.values)
            widths.setdefault(n.bit_length() // 7, {})[a] = n
    return [Group(table, list(each), max(each.values())) for each in widths.values()]


class Counter:
    """The cases at one node. Among many classes, the absent ones are left out of the counts."""

    def __init__(self, training: Training, cases: Cases, filled: Floats | None) -> None:
        self.training, self.rows, self.weights = training, cases.rows, cases.weights
        self.filled, self.enough = filled, training.min_weight - TOLERANCE
        self.y, self.R = training.table.y[cases.rows], len(training.table.classes)
        if self.R > 3:
            present = np.bincount(self.y).nonzero()[0]
            self.y, self.R = present.searchsorted(self.y), len(present)
        self.between: dict[int, tuple[float, float]] = {}

    def admissible_tests(self) -> Iterator[tuple[list[int], Floats, Floats]]:
        """Their columns, their counts as outcomes × classes × tests, and the unknowns' counts."""
        at_a_time = max(1, ROOM // (len(self.y) * self.R))
        for group in self.training.groups:
            slots = known = group.slots.take(self.rows, axis=1)
            if self.filled is not None:
                slots = group.slots_of(self.filled)
            for first in range(0, len(group.numeric), at_a_time):
                columns = group.numeric[first : first + at_a_time]
                numbers = self.training.columns[np.array(columns)[:, None], self.rows]
                counted = numbers if self.filled is None else self.filled[columns]
                low, some = self._cut(columns, numbers, counted), slice(first, first + len(columns))
                known[some] += (numbers > low) * len(group.columns)
                if self.filled is not None:
                    slots[some] += (counted > low) * len(group.columns)
            counts = self._count(known, group)
            (admissible,) = ((counts.sum(axis=0)[:-1] >= self.enough).sum(axis=0) >= 2).nonzero()
            if self.filled is not None:  # filled cases count, but make no test admissible
                counts = self._count(slots, group)
            counts = counts.take(admissible, axis=2).swapaxes(0, 1)
            yield group.columns[admissible].tolist(), counts[:-1], counts[-1]

    def _count(self, slots: Ints, group: Group) -> Floats:
        """The weight in each slot: classes × outcomes × attributes."""
        A, size = len(slots), len(slots) * (group.n_outcomes + 1)
        weights = self.weights[None].repeat(A, axis=0)
        counts = np.bincount((slots + self.y * size).ravel(), weights.ravel(), self.R * size)
        return counts.astype(float, copy=False).reshape(self.R, -1, A)

    def _cut(self, columns: list[int], numbers: Floats, counted: Floats) -> Floats:
        """Find where to cut some numeric attributes, and give the highest value below each cut."""
        n = len(self.y)
        line = np.arange(0, numbers.size, n)[:, None]  # where each one starts in a flat array
        order = counted.argsort(axis=1)  # NaN sorts last
        values = counted.take(order + line)
        by_class = np.zeros((self.R, n + 1))  # an unknown takes the last column, which is empty
        by_class[self.y, np.arange(n)] = self.weights
        counts = _either_side(by_class.take(np.where(np.isnan(values), n, order), axis=1))
        if self.filled is None:
            sizes = counts.sum(axis=1)
        else:  # only the cases that really have a value make a cut admissible
            sizes = _either_side(np.where(np.isnan(numbers), 0, self.weights).take(order + line))
        possible = (np.minimum(*sizes) >= self.enough) & (values[:, :-1] < values[:, 1:])

        # The highest gain leaves the least entropy. A tie goes to the lowest threshold.
        left = np.full(possible.shape, np.inf)
        left[possible] = entropy_left(counts.reshape(2, self.R, -1).compress(possible.ravel(), 2))
        cut = (left <= left.min(axis=1, keepdims=True) + TOLERANCE).argmax(axis=1) + line[:, 0]
        low, high = values.take(cut), values.take(cut + 1)
        neighbours = zip(low.tolist(), high.tolist(), strict=True)
        self.between.update(zip(columns, neighbours, strict=True))
        return low[:, None]


def _either_side(weights: Floats) -> Floats:
    """The sums before and after a cut between each two cases: sides × … × cuts."""
    running = weights.cumsum(axis=-1)
    before = running[..., :-1]
    return np.array([before, running[..., -1:] - before])
