"""The first problem: comparing tests on attributes that have different numbers of unknowns."""

from typing import NamedTuple

import numpy as np

from learnkit.arithmetic import Floats, midpoint
from learnkit.table import Table
from learnkit.trees.counting import Batch, Counter, Tally, plogp
from learnkit.trees.nodes import Question
from learnkit.trees.values import most_common

GAIN_SLACK = 0.001  # how far below the mean gain a test may still compete
BETTER = 1e-6  # by how much a ratio must beat that of an earlier column, or 0


class Scores(NamedTuple):
    """The best test on each attribute at one node. Each list is in column order."""

    gain: list[float]
    split: list[float]
    admissible: list[bool]
    low: list[float]
    high: list[float]

    @property
    def mean_gain(self) -> float:
        gains = [gain for gain, ok in zip(self.gain, self.admissible, strict=True) if ok]
        return sum(gains) / len(gains) if gains else 0.0

    def winner(self) -> int | None:
        """The column with the highest gain ratio, among those with at least the mean gain."""
        winner, best, needed = None, 0.0, self.mean_gain - GAIN_SLACK
        for a, gain in enumerate(self.gain):
            if gain >= needed and self.admissible[a] and gain > (best + BETTER) * self.split[a]:
                winner, best = a, self.ratio(a)
        return winner

    def ratio(self, a: int) -> float:
        """The gain ratio of an admissible test."""
        return self.gain[a] / self.split[a]

    def verdict(self, a: int, winner: int | None) -> str:
        """In a word or two, why the test on column a won or lost."""
        if not self.admissible[a]:
            return "not admissible"
        if a == winner:
            return "wins"
        if winner is None or self.ratio(a) <= BETTER:
            return "no gain"
        if self.gain[a] < self.mean_gain - GAIN_SLACK:
            return "gain below mean"
        return "tie" if self.ratio(a) >= self.ratio(winner) - BETTER else "lower ratio"

    def test(self, a: int, table: Table) -> Question:
        """The test on column a."""
        attribute = table.attributes[a]
        threshold = midpoint(self.low[a], self.high[a]) if attribute.numeric else np.nan
        return Question(a, attribute, threshold)


class Evaluating:
    """Scores the tests at a batch of nodes, by the first letter of the package."""

    def __init__(self, letter: str, table: Table, guessed: Floats, min_weight: float) -> None:
        self.table, self.guessed, self.counter = table, guessed, Counter(table, min_weight)
        letters = {"i": self.ignore, "r": self.reduce, "s": self.shapiro, "c": self.common}
        self.method = letters[letter]

    def __call__(self, batch: Batch) -> list[Scores]:
        by_node = [measure.T.tolist() for measure in self.method(batch)[1:]]
        return [Scores(*measures) for measures in zip(*by_node, strict=True)]

    def ignore(self, batch: Batch) -> Tally:
        """i: ignore the cases with A unknown."""
        return self.counter.tally(batch)

    def reduce(self, batch: Batch) -> Tally:
        """r: reduce the gain by the share of unknowns, and count them as one more outcome."""
        known = self.counter.tally(batch)
        known_or_not = -plogp(known.share) - plogp(1 - known.share)
        return known._replace(
            gain=known.share * known.gain, split=known.share * known.split + known_or_not
        )

    def shapiro(self, batch: Batch) -> Tally:
        """s: first fill in A as the tree for A predicts it from the other attributes."""
        return self.counter.tally(batch, self._filled(batch, self.guessed))

    def common(self, batch: Batch) -> Tally:
        """c: first fill in A with its most common value at the node."""
        return self.counter.tally(batch, self._filled(batch, None))

    def _filled(self, batch: Batch, guessed: Floats | None) -> Floats:
        """A copy of the cells, attributes × cases, filled with guesses or most common values."""
        cells = self.table.cells.T.take(batch.rows, axis=1)
        holes = np.add.reduceat(np.isnan(cells), batch.starts, axis=1)
        for a, node in np.argwhere((holes > 0) & (holes < batch.sizes)).tolist():
            attribute, (rows, weights) = self.table.attributes[a], batch.nodes[node]
            column = cells[a, batch.starts[node] : batch.ends[node]]
            unknown = np.isnan(column)
            known = column[~unknown]
            if guessed is None:
                filling = np.array([most_common(attribute, known, weights[~unknown])])
            else:
                filling = guessed[rows[unknown], a]
            column[unknown] = _nearest(known, filling) if attribute.numeric else filling
        return cells


def _nearest(known: Floats, filling: Floats) -> Floats:
    """Move each filling to the nearest known number, so that it adds no threshold of its own."""
    known, moved = np.sort(known), filling.copy()
    for value in np.unique(filling):
        at = known.searchsorted(value)
        low, high = known.take([at - 1, at], mode="clip")
        moved[filling == value] = low if value <= midpoint(low, high) else high
    return moved
