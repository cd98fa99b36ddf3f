"""Counting the classes under each outcome of each test at one node, many attributes at once."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from learnkit.core.arithmetic import TOLERANCE, Bools, Floats, Ints
from learnkit.core.table import Table
from learnkit.trees.information import TINY
from learnkit.trees.release8 import least_side

if TYPE_CHECKING:
    from learnkit.trees.engine.cases import Cases, Training

ROOM = 2**15  # the numbers to work on at a time; more only spills out of the processor's cache


class Group:
    """Attributes whose tests are counted side by side in one array, the numeric ones first."""

    def __init__(self, table: Table, columns: list[int], n_outcomes: int) -> None:
        self.numeric = [a for a in columns if table.attributes[a].numeric]
        self.symbolic = [a for a in columns if not table.attributes[a].numeric]
        self.columns, self.n_outcomes = np.array(self.numeric + self.symbolic), n_outcomes
        self.numbers, self.slots = self.coded(table.cells)

    def coded(self, cells: Floats) -> tuple[Floats, Ints]:
        """Some cases' numbers, and the slot of each of their symbols among outcomes × attributes.

        An unknown number becomes infinity, which sorts last as NaN does, but several times faster.
        An unknown symbol takes the last outcome. `fmin` does both, since it passes over NaN.
        """
        numbers = np.fmin(cells.take(self.numeric, axis=1), np.inf)
        outcomes = np.fmin(cells.take(self.symbolic, axis=1), self.n_outcomes).astype(np.intp)
        A = len(self.columns)
        return numbers, outcomes * A + np.arange(len(self.numeric), A)


def group_tests(table: Table) -> list[Group]:
    """Every test of a group takes as much room as its widest, so very wide ones go apart."""
    widths: dict[int, dict[int, int]] = {}
    for a, attribute in enumerate(table.attributes):
        if attribute.testable:
            n = 2 if attribute.numeric else len(attribute.values)
            widths.setdefault(n.bit_length() // 7, {})[a] = n
    return [Group(table, list(each), max(each.values())) for each in widths.values()]


class Counter:
    """The cases at one node. Among many classes, the absent ones are left out of the counts.

    `filled` has their cells after a letter has filled in some unknowns. Filled cases are counted,
    but only those that really have a value make a test admissible.
    """

    def __init__(self, training: Training, cases: Cases, filled: Floats | None) -> None:
        self.training, self.rows, self.weights = training, cases.rows, cases.weights
        self.filled = filled
        self.y, self.R = training.table.y[cases.rows], len(training.table.classes)
        if self.R > 3:
            present = np.bincount(self.y).nonzero()[0]
            self.y, self.R = present.searchsorted(self.y), len(present)
        self.between: dict[int, tuple[float, float]] = {}  # the values on either side of each cut
        self.thresholds: dict[int, int] = {}  # how many cuts were admissible

    def admissible_tests(self) -> Iterator[tuple[list[int], Floats]]:
        """Their columns, and their counts as outcomes × classes × tests. Unknown comes last."""
        at_a_time = max(1, ROOM // (len(self.y) * self.R))
        for group in self.training.groups:
            real = numbers = group.numbers.take(self.rows, axis=0)
            counts = self._count(group.slots.take(self.rows, axis=0), group)
            enough = counts[:-1].sum(axis=1) >= self.training.min_weight - TOLERANCE
            admissible = enough.sum(axis=0) >= 2
            if self.filled is not None:
                numbers, slots = group.coded(self.filled.T)
                counts = self._count(slots, group)
            for first in range(0, len(group.numeric), at_a_time):
                columns = group.numeric[first : first + at_a_time]
                some = slice(first, first + len(columns))
                cuts = self._best_cuts(columns, real.T[some], numbers.T[some].copy())
                admissible[some], counts[0, :, some], counts[1, :, some], counts[-1, :, some] = cuts
            yield group.columns[admissible].tolist(), counts.compress(admissible, axis=2)

    def _count(self, slots: Ints, group: Group) -> Floats:
        """The weight in each slot: outcomes × classes × attributes."""
        A = len(group.columns)
        size = A * (group.n_outcomes + 1)
        slots += size * self.y[:, None]
        counts = np.bincount(slots.ravel(), self.weights.repeat(slots.shape[1]), self.R * size)
        return counts.astype(float, copy=False).reshape(self.R, -1, A).swapaxes(0, 1)

    def _best_cuts(
        self, columns: list[int], real: Floats, counted: Floats
    ) -> tuple[Bools, Floats, Floats, Floats]:
        """For some numbers: whether each can be cut, and its classes below, above and unknown."""
        training, n = self.training, len(self.y)
        starts = np.arange(0, counted.size, n)  # of each attribute, in a flat array
        order = counted.argsort(axis=1)
        values = counted.take(order + starts[:, None])
        by_class = np.zeros((self.R, n))
        by_class[self.y, np.arange(n)] = self.weights
        # The classes up to each case, as classes × attributes × cases, and flat.
        running = by_class.take(order, axis=1).cumsum(axis=2)
        flat = running.reshape(self.R, -1)
        known = flat.take(starts + (values < np.inf).sum(axis=1) - 1, axis=1)

        if self.filled is None:
            below, K = running.sum(axis=0), known.sum(axis=0)[:, None]
        else:
            below = ((real < np.inf) * self.weights).take(order + starts[:, None]).cumsum(axis=1)
            K = below[:, -1:]
        least: Floats | float = training.min_weight
        if training.release8:
            least = least_side(K, len(training.table.classes), training.min_weight)
        possible = np.minimum(below, K - below) >= least - TOLERANCE
        possible[:, :-1] &= values[:, :-1] < values[:, 1:]
        n_possible, (cuts,) = possible.sum(axis=1), possible.ravel().nonzero()

        # The highest gain leaves the least entropy. A tie goes to the lowest threshold.
        before = flat.take(cuts, axis=1)
        left = np.full(possible.shape, np.inf)
        left.put(cuts, _bits(before) + _bits(known.repeat(n_possible, axis=1) - before))
        best = (left <= left.min(axis=1, keepdims=True) + K * TOLERANCE).argmax(axis=1) + starts

        neighbours = zip(values.take(best).tolist(), values.take(best + 1).tolist(), strict=True)
        self.between.update(zip(columns, neighbours, strict=True))
        self.thresholds.update(zip(columns, n_possible.tolist(), strict=True))
        low = flat.take(best, axis=1)
        return n_possible > 0, low, known - low, running[:, :, -1] - known


def _bits(counts: Floats) -> Floats:
    """A group's entropy times its weight. Written so, it needs no division."""
    weight = counts.sum(axis=0)
    return weight * np.log2(weight + TINY) - (counts * np.log2(counts + TINY)).sum(axis=0)
