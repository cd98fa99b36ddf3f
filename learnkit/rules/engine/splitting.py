"""Fraction's lazy splitting: an unknown cell stays one cell, spread over its possible slots.

Splitting every example at once would multiply its pieces by each unknown attribute's number of
values. So an example is only cut when a rule takes a share of it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace

import numpy as np

from learnkit.core.arithmetic import TOLERANCE, Bools, Floats, Ints
from learnkit.rules.engine.examples import Cover, Examples
from learnkit.rules.holes import Holes
from learnkit.rules.rule import Selector


def spread_cells(examples: Examples, treated: Iterable[tuple[Ints, Holes]]) -> Examples:
    """Point each split cell, given by its rows and its holes, at a distribution over slots."""
    language, slots = examples.language, examples.slots
    spreads: list[np.ndarray] = []
    for rows, holes in treated:
        assert holes.spread is not None
        slot = holes.code(holes.frequencies.values)
        if holes.column in language.thresholds:
            slot = np.searchsorted(language.thresholds[holes.column], slot)
        slot = np.add(slot, language.known[holes.column].start)
        used, follows = np.unique(holes.spread[1], return_inverse=True)
        slots[rows, holes.column] = language.size + len(spreads) + follows
        spreads += [np.bincount(slot, shares, language.size) for shares in holes.spread[0][used]]
    plain = {field.name: getattr(examples, field.name) for field in fields(examples)}
    return SplitExamples(**plain, spreads=np.array(spreads))


@dataclass(frozen=True, eq=False)
class SplitExamples(Examples):
    """Examples in which a cell may follow a *spread*, numbered on from the last ordinary slot."""

    spreads: Floats  # a row for each distribution, a column for each slot; not normalised

    def narrow(self, cover: Cover, selector: Selector) -> Cover:
        """A spread cell satisfies a selector in part, so a piece may be covered in part."""
        column = self.language.column[selector.attribute]
        admits = self.language.admits(self.language.number[selector])
        shares = _shares(self.spreads, admits, cover.admits, self.language.known[column])
        weights = cover.weights * shares[self.slots[:, column][cover.pieces]]
        kept = weights > 0
        return Cover(cover.pieces[kept], weights[kept], cover.admits & admits)

    def without(self, selectors: Sequence[Selector], target: int | None = None) -> Examples:
        """Put back what k selectors did not take of each covered piece, as at most k pieces.

        In the first, selector 1 fails. In the second, 1 holds and 2 fails. And so on.
        """
        language, untouched = self.language, super().without(selectors, target).weights
        stay, covered = untouched.nonzero()[0], (untouched != self.weights).nonzero()[0]
        parts = [(stay, untouched[stay], self.slots[stay])]
        slots, weights, spreads = self.slots[covered], self.weights[covered], self.spreads
        smallest = max(self.treatment.min_piece - TOLERANCE, 0) * self.whole[self.origin[covered]]
        dropped = self.dropped
        for s in selectors:
            a, holds = language.column[s.attribute], language.admits(language.number[s])
            share = _shares(spreads, ~holds, self.everything.admits, language.known[a])
            failing = weights * share[slots[:, a]]
            kept = failing > smallest
            dropped += failing[~kept].sum()
            remainder = slots[kept]
            remainder[:, a], spreads = _condition(spreads, remainder[:, a], ~holds)
            parts.append((covered[kept], failing[kept], remainder))
            slots[:, a], spreads = _condition(spreads, slots[:, a], holds)
            weights = weights - failing
        pieces, weights, slots = map(np.concatenate, zip(*parts, strict=True))
        slots, spreads = _tidy(spreads, slots)
        y, origin = self.y[pieces], self.origin[pieces]
        return replace(
            self, slots=slots, spreads=spreads, y=y, weights=weights, origin=origin, dropped=dropped
        )

    def _width(self) -> int:
        return self.language.size + len(self.spreads)

    def _by_slot(self, held: Floats, covers: Sequence[Cover]) -> Floats:
        """Pour the weight that spreads hold into the slots that each complex still admits."""
        size, given = self.language.size, np.array([cover.admits for cover in covers])
        whole = given @ self.spreads.T
        per_unit = held[..., size:] / np.where(whole > 0, whole, 1.0)
        poured = np.concatenate(per_unit) @ self.spreads
        return held[..., :size] + poured.reshape(-1, *given.shape) * given


def _shares(spreads: Floats, selected: Bools, given: Bools, slots: slice) -> Floats:
    """For each slot and spread: the share that is `selected`, of what is already `given`."""
    whole = spreads[:, slots] @ given[slots]
    part = spreads[:, slots] @ (selected & given)[slots]
    return np.concatenate([selected, part / np.where(whole > 0, whole, 1.0)])


def _condition(spreads: Floats, cells: Ints, selected: Bools) -> tuple[Ints, Floats]:
    """Renumber cells that are now known to lie in the selected slots."""
    size = spreads.shape[1]
    renumber = np.arange(size + len(spreads))
    new: list[Floats] = []
    for old in np.unique(cells[cells >= size]):
        row = spreads[old - size] * selected
        possible = row.nonzero()[0]
        if len(possible) == 1:  # no longer in doubt
            renumber[old] = possible[0]
        elif len(possible) < np.count_nonzero(spreads[old - size]):
            renumber[old] = size + len(spreads) + len(new)
            new.append(row)
    return renumber[cells], np.vstack([spreads, *new]) if new else spreads


def _tidy(spreads: Floats, cells: Ints) -> tuple[Ints, Floats]:
    """Keep each distribution once, and only while some cell follows it."""
    size = spreads.shape[1]
    renumber = np.arange(size + len(spreads))
    first: dict[bytes, tuple[int, int]] = {}
    for old in np.bincount(cells.ravel(), minlength=size)[size:].nonzero()[0].tolist():
        new = first.setdefault(spreads[old].tobytes(), (len(first), old))[0]
        renumber[size + old] = size + new
    return renumber[cells], spreads[[old for _, old in first.values()]]
