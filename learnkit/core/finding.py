"""Which cells a class depends on, found by trying them.

A model's tests cut each attribute into a few *pieces*, and treat all the values of a piece alike.
So one value of each piece is enough to try, and the model itself classifies every trial.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from learnkit.core.arithmetic import Floats, Ints, first_max, proportions
from learnkit.core.table import Attribute

if TYPE_CHECKING:
    from learnkit.core.learner import Learner

MOST_TRIALS = 20_000  # combinations of one row's unknown cells
BATCH = 50_000  # trials that are classified at once
KEEP = -1  # in place of a piece: the cell stays as it is


class Test(NamedTuple):
    """A test that some cases may meet, whatever their unknown cells turn out to be."""

    attribute: Hashable
    values: Sequence[Any] | None  # the symbols or thresholds that it names; None if any may count
    rows: Ints


class Luck(Test):
    """No test, but a cell whose value seeds the draws of routine Random for the other cells."""


class Pieces(NamedTuple):
    """One attribute as a model sees it: each symbol, or each interval between two `cuts`."""

    column: int
    cuts: list[float]
    rows: list[int]  # of the training table, in each piece
    decimals: int  # with which its numbers are written

    def values(self, attribute: Attribute, near: float = np.nan) -> NDArray[Any]:
        """A value of each piece. Of an interval, it is the one nearest to `near`.

        >>> Pieces(0, [30.5, 40], [], 0).values(Attribute("age", True), near=50).tolist()
        [30.0, 40.0, 50.0]
        """
        if attribute.values:
            return np.fromiter(attribute.values, object)
        edges, step = np.array([-np.inf, *self.cuts, np.inf]), 10.0**-self.decimals
        below = edges.round(self.decimals)
        below = np.where(below > edges, below - step, below)
        near = max(self.cuts, default=0) if np.isnan(near) else near
        values = np.clip(near, below[:-1] + step, below[1:]).round(self.decimals)
        beyond = (values + np.where(values > near, step, -step)).round(self.decimals)
        values = np.where(np.isin(values, attribute.unknown_numbers), beyond, values)
        return values.clip(np.nextafter(edges[:-1], np.inf), edges[1:])

    def ends(self, attribute: Attribute, values: Sequence[Any] | None) -> Sequence[int]:
        """The pieces that a test on these values may tell from the next piece."""
        if values is None:
            return range(len(self.rows))
        if not attribute.values:
            return np.searchsorted(self.cuts, values).tolist()
        return [j for at in map(attribute.values.index, values) for j in (max(at - 1, 0), at)]


def cut(model: Learner, luck: bool) -> Iterator[Pieces]:
    """The pieces of each attribute that a model tests. A blank row may meet every test."""
    names = [attribute.name for attribute in model.attributes_]
    tests = defaultdict(list)
    for test in model._tests(model._case([np.nan] * len(names))):
        a = names.index(test.attribute)
        if model.attributes_[a].testable and (luck or not isinstance(test, Luck)):
            tests[a].append(test.values)
    for a, named in sorted(tests.items()):
        # A model file of format 1 has no counts.
        known = np.empty(0) if model._training is None else model._training[:, a]
        known = known[~np.isnan(known)]
        if symbols := model.attributes_[a].values:
            yield Pieces(a, [], np.bincount(known.astype(int), minlength=len(symbols)).tolist(), 0)
            continue
        # Where any number may count, up to 32 of the training values stand for them all.
        seen = np.unique(known)
        seen = seen[:: len(seen) // 33 + 1]
        cuts = np.unique(np.concatenate([seen if each is None else each for each in named]))
        written = known if len(known) else cuts
        decimals = next((d for d in range(9) if (written.round(d) == written).all()), 9)
        rows = np.bincount(cuts.searchsorted(known), minlength=len(cuts) + 1)
        yield Pieces(a, cuts.tolist(), rows.tolist(), decimals)


def votes_of_trials(model: Learner, cases: pd.DataFrame, rows: Ints, chosen: Ints) -> Floats:
    """Classify copies of some rows. `chosen` has a piece, or KEEP, for each of `model.pieces_`."""
    trials = cases.iloc[rows].copy()
    for pieces, piece in zip(model.pieces_, chosen.T, strict=True):
        if (piece != KEEP).any():
            values = pieces.values(model.attributes_[pieces.column])[piece]
            own = trials.iloc[:, pieces.column]
            trials.isetitem(pieces.column, np.where(piece == KEEP, own, values))
    return model._classify(trials)


Options = dict[int, list[int]]  # for some of `model.pieces_`, by position, the pieces to try


def to_find_out(model: Learner, cases: pd.DataFrame) -> list[list[Hashable]]:
    """For each case, the unknown attributes on which its class depends, the most useful first."""
    options = _options(model, cases)
    ranked, doubtful = {}, {}

    # First, each unknown cell alone: does it change the class, and for how many training rows?
    for row, classes in _search(model, cases, options, together=False):
        use, changes = {}, classes[1:] != classes[0]
        for k, ends in options[row].items():
            shares = proportions(np.diff(np.cumsum(model.pieces_[k].rows)[ends], prepend=0))
            own, changes = np.split(changes, [len(ends)])
            use[k] = own.any(), round(shares @ own, 9)
        ranked[row] = sorted(use, key=use.__getitem__, reverse=True)
        if not min(use.values())[0] and prod(_shape(options[row])) <= MOST_TRIALS:
            doubtful[row] = options[row]

    # A cell that changes nothing alone may still do so once others are known.
    for row, classes in _search(model, cases, doubtful, together=True):
        for axis, k in enumerate(options[row]):
            if not np.ptp(classes.reshape(_shape(options[row])), axis=axis).any():
                ranked[row].remove(k)

    names = [model.attributes_[pieces.column].name for pieces in model.pieces_]
    return [[names[k] for k in ranked.get(row, [])] for row in range(len(cases))]


def _options(model: Learner, cases: pd.DataFrame) -> dict[int, Options]:
    """For each row, its unknown cells that a test may meet, with a piece for each outcome."""
    unknown = np.isnan(model._cells(cases))[:, [pieces.column for pieces in model.pieces_]]
    incomplete = np.flatnonzero(unknown.any(axis=1))
    place = {model.attributes_[pieces.column].name: k for k, pieces in enumerate(model.pieces_)}
    found: dict[int, dict[int, set[int]]] = defaultdict(dict)
    for name, values, rows in model._tests(cases.iloc[incomplete]):
        rows, k = incomplete[rows], place.get(name)
        if k is not None and len(rows := rows[unknown[rows, k]]):
            pieces = model.pieces_[k]
            ends = pieces.ends(model.attributes_[pieces.column], values)
            for row in rows.tolist():
                found[row].setdefault(k, {len(pieces.rows) - 1}).update(ends)
    return {row: {k: sorted(of[k]) for k in sorted(of)} for row, of in found.items()}


def _search(
    model: Learner, cases: pd.DataFrame, options: dict[int, Options], together: bool
) -> Iterator[tuple[int, Ints]]:
    """For each row, the classes of its trials. Many rows are classified in one batch."""
    plans = ((row, _plan(of, len(model.pieces_), together)) for row, of in options.items())
    planned = 0

    def batch_of(plan: tuple[int, Ints]) -> int:
        nonlocal planned
        planned += len(plan[1])
        return planned // BATCH

    for _, batch in groupby(plans, batch_of):
        rows, chosen = zip(*batch, strict=True)
        sizes = list(map(len, chosen))
        votes = votes_of_trials(model, cases, np.repeat(rows, sizes), np.concatenate(chosen))
        yield from zip(rows, np.split(first_max(votes), np.cumsum(sizes)), strict=False)


def _shape(options: Options) -> list[int]:
    """How many states each cell has: its pieces, and staying unknown."""
    return [len(ends) + 1 for ends in options.values()]


def _plan(options: Options, width: int, together: bool) -> Ints:
    """The trials of one row: the row itself, and then each single change or every combination."""
    if together:
        grid = np.meshgrid(*([KEEP, *ends] for ends in options.values()), indexing="ij")
        chosen = np.full((grid[0].size, width), KEEP)
        chosen[:, list(options)] = np.reshape(grid, (len(grid), -1)).T
        return chosen
    columns, pieces = zip(*((k, j) for k, ends in options.items() for j in ends), strict=True)
    chosen = np.full((len(pieces) + 1, width), KEEP)
    chosen[np.arange(1, len(chosen)), columns] = pieces
    return chosen


def single_changes(model: Learner, case: pd.DataFrame) -> pd.DataFrame:
    """A line for each piece of each attribute: the class that one case would get there."""
    cells, lines = model._cells(case)[0], []
    for pieces in model.pieces_:
        attribute, now = model.attributes_[pieces.column], cells[pieces.column]
        shares = proportions(np.array(pieces.rows))
        for j, value in enumerate(pieces.values(attribute, now).tolist()):
            if np.isnan(now):
                distance = -shares[j]
            elif attribute.values:
                distance = abs(j - now) / len(shares) if attribute.ordered else 1
            else:
                distance = abs(value - now) / (abs(now) or 1)
            lines.append((attribute.name, value, pieces, j, shares[j], attribute.numeric, distance))
    names = ["attribute", "value", "pieces", "piece", "share", "numeric", "distance"]
    changes = pd.DataFrame(lines, columns=names, dtype=object)
    own, *others = first_max(model._classify(changed(case, changes)))
    return changes.assign(prediction=model.classes_[others], other=np.not_equal(others, own))


def changed(case: pd.DataFrame, changes: pd.DataFrame) -> pd.DataFrame:
    """The case itself, and then a copy of it with each change."""
    cells = case.to_numpy(object).repeat(len(changes) + 1, axis=0)
    columns = case.columns.get_indexer(changes["attribute"])
    cells[np.arange(1, len(cells)), columns] = changes["value"]
    return pd.DataFrame(cells, columns=case.columns).infer_objects()


def nearest(changes: pd.DataFrame) -> pd.DataFrame:
    """Those that give another class, in order. Of a number, only the nearest for each class."""
    changes = changes[changes["other"]].sort_values("distance", kind="stable")
    return changes[~(changes.duplicated(["attribute", "prediction"]) & changes["numeric"])]
