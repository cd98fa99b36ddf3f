"""What a tree is made of. Nodes name their children by number, so no depth needs recursion."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from learnkit.core.arithmetic import Floats, Ints, first_max, proportions
from learnkit.core.table import Attribute
from learnkit.trees.engine.values import heaviest

ROOT = 0


class NodeTest(NamedTuple):
    """A test on one attribute: which value has it, or is it above the threshold?"""

    column: int
    attribute: Attribute
    threshold: float = np.nan  # a symbolic attribute has none

    @property
    def n_outcomes(self) -> int:
        """Outcomes are numbered from 0. This number, one past the last, stands for unknown."""
        return 2 if self.attribute.numeric else len(self.attribute.values)

    @property
    def bound(self) -> object:
        """The threshold as a value of the user's column."""
        if self.attribute.ordered:
            return self.attribute.values[int(self.threshold)]
        return self.threshold

    def outcomes(self, values: Floats) -> Ints:
        """The outcome for each value of the attribute."""
        if self.attribute.numeric:
            return np.array([self.threshold, np.inf]).searchsorted(values)  # NaN sorts last
        return np.fmin(values, self.n_outcomes).astype(np.intp)  # fmin passes over NaN

    def answer(self, outcome: int) -> str:
        """An outcome with its operator, such as `= sunny`."""
        if outcome == self.n_outcomes:
            return "is unknown"
        if self.attribute.numeric:
            return f"{'>' if outcome else '<='} {self.attribute.text(self.threshold)}"
        return f"= {self.attribute.values[outcome]}"

    def label(self, outcome: int) -> str:
        """An outcome as briefly as it can stand beside its test."""
        return "unknown" if outcome == self.n_outcomes else self.answer(outcome).removeprefix("= ")

    def condition(self, outcome: int) -> str:
        """An outcome with its attribute, such as `outlook = sunny`."""
        return f"{self.attribute.name} {self.answer(outcome)}"

    def __str__(self) -> str:
        return self.condition(0) if self.attribute.numeric else str(self.attribute.name)


class Node(NamedTuple):
    """A leaf, or a test with a branch for each outcome."""

    counts: Floats  # the weight of each class among the training cases that came here
    parent_counts: Floats  # an empty leaf answers with these
    test: NodeTest | None = None
    branches: range = range(0)  # the children's numbers, by outcome; one for unknowns comes last
    known: Mapping[int, float] = {}  # by outcome, its share of the known weight, if it has any
    common: float = np.nan  # the most common value among the known cases

    @property
    def question(self) -> NodeTest:
        """The test of a node that is known to have one."""
        assert self.test
        return self.test

    @property
    def children(self) -> tuple[int, ...]:
        return tuple(self.branches)

    @property
    def shares(self) -> Floats:
        """The share of the known weight for every outcome."""
        outcomes = range(self.test.n_outcomes if self.test else 0)
        return np.array([self.known.get(b, 0.0) for b in outcomes])

    @property
    def weight(self) -> float:
        return sum(self.counts.tolist())

    @property
    def errors(self) -> float:
        """The training weight that it gets wrong as a leaf."""
        counts = self.counts.tolist()
        return sum(counts) - max(counts)

    @property
    def votes(self) -> Floats:
        """The class counts that decide for a case that stops here."""
        return self.counts if self.counts.any() else self.parent_counts

    @property
    def proba(self) -> Floats:
        return proportions(self.votes)

    @property
    def majority(self) -> int:
        return int(first_max(self.proba))

    def as_leaf(self) -> "Node":
        return Node(self.counts, self.parent_counts)

    def with_test(self, test: NodeTest, outcomes: Ints, weights: Floats) -> "Node":
        """This node with a test, and with the shares of the cases that have a value for it."""
        sizes = np.bincount(outcomes, weights, test.n_outcomes + 1)[:-1].tolist()
        if not (total := sum(sizes)):  # only pruning can bring a test no known case
            return self
        known = {b: size / total for b, size in enumerate(sizes) if size}
        # The most common number takes long to find, so it is left until it is needed.
        common = self.common if test.attribute.numeric else heaviest(sizes)
        return Node(self.counts, self.parent_counts, test, self.branches, known, common)


class Tree(Mapping[int, Node]):
    """The nodes by number. An empty leaf is not `stored`, but made when it is asked for."""

    def __init__(self, stored: dict[int, Node], top: int = ROOT) -> None:
        self.stored, self.top = stored, top
        self.tests = sorted((node for node in stored.values() if node.test), key=_first_child)

    def __getitem__(self, number: int) -> Node:
        if number in self.stored:
            return self.stored[number]
        at = bisect_right(self.tests, number, key=_first_child) - 1
        if at < 0 or number not in self.tests[at].branches:
            raise KeyError(number)
        return Node(0 * self.tests[at].counts, self.tests[at].votes)

    def __iter__(self) -> Iterator[int]:
        yield self.top
        for node in self.tests:
            yield from node.branches

    def __len__(self) -> int:
        return 1 + sum(len(node.branches) for node in self.tests)

    def __repr__(self) -> str:
        return repr(dict(self))


def _first_child(node: Node) -> int:
    return node.branches.start


Path = tuple[tuple[NodeTest, int], ...]  # the tests from the root, each with the outcome taken


def numbers_below(tree: Mapping[int, Node], top: int = ROOT) -> Iterator[int]:
    """The nodes in reading order: a node, then each of its branches in turn."""
    waiting = [top]
    while waiting:
        yield (number := waiting.pop())
        waiting += reversed(tree[number].branches)


def walk(tree: Tree) -> Iterator[tuple[int, Path]]:
    """The same from the root, each node with its path."""
    paths: dict[int, Path] = {ROOT: ()}
    for number in numbers_below(tree):
        yield number, (path := paths.pop(number))
        if test := tree[number].test:
            paths |= {child: (*path, (test, b)) for b, child in enumerate(tree[number].branches)}


def path_text(path: Path) -> str:
    """The conditions along a path. A tighter bound replaces a looser one, and two make a range."""
    by_column: dict[int, dict[int, NodeTest]] = {}
    for test, outcome in path:
        by_column.setdefault(test.column, {})[outcome] = test
    conditions = []
    for tests in by_column.values():
        if 0 in tests and 1 in tests and tests[0].attribute.numeric:
            low = tests[1].attribute.text(tests.pop(1).threshold)
            conditions.append(f"{low} < {tests.pop(0).condition(0)}")
        conditions += [test.condition(outcome) for outcome, test in tests.items()]
    return " and ".join(conditions)
