"""Cases on their way down a tree. Each has a weight, and may be a fraction of its row."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from learnkit.core.arithmetic import Floats, Ints
from learnkit.core.table import Table
from learnkit.trees.engine.counting import group_tests
from learnkit.trees.engine.values import most_common
from learnkit.trees.letters import Route
from learnkit.trees.model.nodes import Node
from learnkit.trees.release8 import many_valued

NO_ROUTE = Route()  # no value is unknown


class Cases(NamedTuple):
    """The rows that are at one node, and how much of each."""

    rows: Ints
    weights: Floats
    path: tuple[int, ...] = ()  # the branches that they took from the root


NO_CASES = Cases(np.empty(0, np.intp), np.empty(0))
Picker = Callable[[], Cases]  # Cases are picked out only in their turn, so that few are in memory.


@dataclass
class Training:
    """What stays the same at every node of one tree."""

    table: Table
    guessed: Floats | None  # the cells with Shapiro's guesses filled in, if a letter asks
    min_weight: float
    max_depth: int | None
    seed: int
    release8: bool

    def __post_init__(self) -> None:
        self.columns = np.ascontiguousarray(self.table.cells.T)  # attributes × cases
        self.groups = group_tests(self.table)
        self.at_root = Cases(np.arange(len(self.table)), self.table.weights)
        if self.release8:
            self.many_valued = many_valued(self.table)
            self.sorted_columns = np.sort(self.columns)

    def common(self, node: Node, cases: Cases) -> float:
        """The most common known value, among some cases, of the attribute that a node tests."""
        if node.test and node.test.attribute.numeric:
            values = self.columns[node.test.column][cases.rows]
            if not np.isnan(values).all():  # Pruning can bring a test no known case.
                return most_common(node.test.attribute, values, cases.weights)
        return node.common

    def guess(self, rows: Ints, a: int) -> Floats:
        """Shapiro's value of the attribute in column a, for some rows."""
        if self.guessed is None:
            raise ValueError("A letter that calls guess() must set asks_shapiro = True.")
        return self.guessed[rows, a]


class Subsets:
    """Cases divided among the branches of a test. `subsets[b]` holds those of branch b."""

    def __init__(
        self,
        cases: Cases,
        outcomes: Ints,
        n: int,
        route: Route = NO_ROUTE,
        odds: Floats | None = None,
    ) -> None:
        self.cases, self.route, self.odds = cases, route, odds  # the odds, if branches were drawn
        self.unknown, self.branch, self.n_branches = outcomes == n, outcomes, n
        if route.branch is not None:
            self.branch = outcomes.copy()
            self.branch[self.unknown] = route.branch
            self.n_branches = max(n, int(route.branch.max()) + 1)

    def __getitem__(self, b: int) -> Cases:
        (rows, weights, path), spread = self.cases, self.route.spread
        if spread is None or b == self.n_branches or not spread[b]:
            (places,) = (self.branch == b).nonzero()  # Positions pick faster than a mask.
            return Cases(rows[places], weights[places], (*path, b))
        (places,) = ((self.branch == b) | self.unknown).nonzero()
        weights = weights[places]
        weights[self.unknown[places]] *= spread[b]  # Here a case becomes a fraction.
        return Cases(rows[places], weights, (*path, b))

    def tally(self, y: Ints | int, R: int) -> Floats:
        """The weight in each subset of each of R classes: branches × classes."""
        B, spread = self.n_branches, self.route.spread
        counts = np.bincount(self.branch * R + y, self.cases.weights, (B + 1) * R).reshape(-1, R)
        if spread is None:
            return counts[:B].astype(float, copy=False)
        return counts[:B] + spread[:, None] * counts[B]  # the unknowns were counted in row B


def children(parent: Node, subsets: Subsets, table: Table) -> Iterator[tuple[Node, Picker]]:
    """A new node for each branch that has cases, the last first."""
    counts = subsets.tally(table.y[subsets.cases.rows], len(table.classes))
    for b in reversed(dict.fromkeys(counts.nonzero()[0].tolist())):
        yield Node(counts[b].copy(), parent.counts), partial(subsets.__getitem__, b)
