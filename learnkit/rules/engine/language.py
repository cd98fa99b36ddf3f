"""The selectors that a search may use, and how to count them all at once.

Each attribute has a run of *slots*: one for each of its values or for each interval between
thresholds, and a last one for unknown. A cell falls in one slot, and a selector admits some.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain
from math import isfinite
from typing import Any

import numpy as np

from learnkit.core.arithmetic import TOLERANCE, Bools, Floats, Ints, midpoint
from learnkit.core.table import Attribute
from learnkit.rules.holes import Frequencies
from learnkit.rules.rule import BOUNDS, KNOWN, UNKNOWN, Selector

NUMBER = (float, int, np.number)


def choose_thresholds(attribute: Attribute, F: Frequencies, most: int | None) -> list[Any]:
    """Midpoints between adjacent known values, thinned to at most `most` of them."""
    gaps = np.arange(len(F.values) - 1)
    if most is not None and len(gaps) > most:
        # Equal steps of weight. A heavy value, such as the 0 of a skewed column, is capped at
        # about one step, so that it cannot swallow the thresholds meant for the others.
        weights = F.overall
        for _ in range(4):
            weights = np.minimum(weights, weights.sum() / (most + 1))
        steps = np.arange(1, most + 1) / (most + 1) - TOLERANCE
        reached = np.searchsorted(weights.cumsum() / weights.sum(), steps)
        gaps = np.unique(np.minimum(reached, gaps[-1]))
    below, above = F.values[gaps].tolist(), F.values[gaps + 1].tolist()
    if not attribute.ordered:
        return list(map(midpoint, below, above))
    words, place = attribute.values, attribute.values.index
    return [words[(place(a) + place(b)) // 2] for a, b in zip(below, above, strict=True)]


class Language:
    """Some selectors over the attributes of one table. Their order breaks ties in the search."""

    def __init__(
        self, attributes: Sequence[Attribute], selectors: Iterable[Selector], lenient: set[str]
    ) -> None:
        """An unknown satisfies the `lenient` operators."""
        self.attributes, self.lenient = attributes, lenient
        self.selectors = list(selectors)
        self.number = {selector: number for number, selector in enumerate(self.selectors)}
        self.column = {attribute.name: column for column, attribute in enumerate(attributes)}
        bounds: dict[Hashable, set[Any]] = {a.name: set() for a in attributes if _is_number(a)}
        for s in self.selectors:
            if s.operator in BOUNDS and s.attribute in bounds:
                bounds[s.attribute].add(s.value)
        self.thresholds: dict[int, list[Any]] = {
            self.column[name]: sorted(t for t in found if isinstance(t, NUMBER) and isfinite(t))
            for name, found in bounds.items()
        }

        self.known: list[slice] = []  # each attribute's slots for known values
        self._slot: list[dict[Hashable, int]] = []  # of each value, or just below each threshold
        self.size = 0  # the number of slots
        for column, attribute in enumerate(attributes):
            values = self.thresholds.get(column, attribute.values)
            self._slot.append({value: slot for slot, value in enumerate(values, self.size)})
            self.known.append(slice(self.size, self.size + len(values) + _is_number(attribute)))
            self.size = self.known[-1].stop + 1
        self._first = np.array([slots.start for slots in self.known])
        self._unknown = np.array([slots.stop for slots in self.known])

        self._spans = list(map(self._span, self.selectors))
        spans = np.fromiter(chain.from_iterable(self._spans), np.intp)
        self.columns, self._low, self._high = spans.reshape(-1, 3).T.copy()
        self._negated, self._lenient = (
            np.array([n for n, s in enumerate(self.selectors) if s.operator in operators], np.intp)
            for operators in ({"!="}, lenient)
        )
        self._admitted: dict[int, Bools] = {}
        self._implying: dict[int, Ints] = {}
        self._everything = np.ones(self.size, bool)

    def _span(self, s: Selector) -> tuple[int, int, int]:
        """A selector's column, and the run of slots that it admits or, with !=, rules out."""
        if (column := self.column.get(s.attribute)) is not None:
            attribute, known = self.attributes[column], self.known[column]
            if (slot := self._slot[column].get(s.value)) is not None:
                if s.operator == "<=" and attribute.numeric:
                    return column, known.start, slot + 1
                if s.operator == ">" and attribute.numeric:
                    return column, slot + 1, known.stop
                if s.operator in ("=", "!=") and attribute.values:
                    return column, slot, slot + 1
            if s.operator == UNKNOWN and attribute.testable:
                return column, known.stop, known.stop + 1
            if s.operator == KNOWN and attribute.testable:
                return column, known.start, known.stop
        raise ValueError(f"The learner cannot test {s} on this table.")

    def __len__(self) -> int:
        return len(self.selectors)

    def __iter__(self) -> Iterator[Selector]:
        return iter(self.selectors)

    def admits(self, number: int) -> Bools:
        """The slots that a selector admits. It rules out none of another attribute."""
        if number not in self._admitted:
            if len(self._admitted) * self.size > 20_000_000:  # never keep values × values of them
                self._admitted.clear()
            (column, low, high), operator = self._spans[number], self.selectors[number].operator
            admits, known = self._everything.copy(), self.known[column]
            admits[known], admits[known.stop] = operator == "!=", operator in self.lenient
            admits[low:high] = operator != "!="
            self._admitted[number] = admits
        return self._admitted[number]

    def simplify(self, selectors: Sequence[Selector]) -> tuple[Selector, ...]:
        """Put selectors in order, without any that a later one implies: a looser bound."""
        needed: list[int] = []
        for new in map(self.number.__getitem__, selectors):
            rivals = [old for old in needed if self.columns[old] == self.columns[new]]
            needed = [old for old in needed if old not in rivals or new not in self.implying(old)]
            needed.append(new)
        return tuple(self.selectors[number] for number in sorted(needed))

    def implying(self, old: int) -> Ints:
        """The numbers of the selectors that make this one needless, as a tighter bound does."""
        if old not in self._implying:
            beyond = self.gather(np.where(self.admits(old), 0.0, 1.0))  # slots that it rules out
            same = self.columns == self.columns[old]
            self._implying[old] = np.flatnonzero(same & (beyond == 0))
        return self._implying[old]

    def slots(self, cells: Floats) -> Ints:
        """The slot of each coded cell."""
        within = cells.copy()
        for column, thresholds in self.thresholds.items():
            within[:, column] = np.searchsorted(thresholds, cells[:, column])
        return np.where(np.isnan(cells), self._unknown, within + self._first).astype(np.intp, "C")

    def gather(self, by_slot: Floats) -> Floats:
        """Turn weights by slot into the weight that each selector admits, along the last axis."""
        before = np.zeros((*by_slot.shape[:-1], self.size + 1))
        by_slot.cumsum(axis=-1, out=before[..., 1:])
        admitted = before.take(self._high, axis=-1) - before.take(self._low, axis=-1)
        if len(self._negated):
            column = self.columns[self._negated]
            known = before[..., self._unknown[column]] - before[..., self._first[column]]
            admitted[..., self._negated] = known - admitted[..., self._negated]
        if len(self._lenient):
            admitted[..., self._lenient] += by_slot[..., self._unknown[self.columns[self._lenient]]]
        return admitted


def _is_number(attribute: Attribute) -> bool:
    return attribute.numeric and not attribute.ordered
