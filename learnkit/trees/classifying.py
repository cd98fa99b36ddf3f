"""The third problem: classifying a case whose value for a test is unknown."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from learnkit.core.arithmetic import TOLERANCE, Floats
from learnkit.trees.engine.cases import NO_ROUTE, Cases, Subsets
from learnkit.trees.letters import Fork, Route, Sending
from learnkit.trees.model.nodes import ROOT, NodeTest, Tree


class Visit(NamedTuple):
    """Some cases at one node. A weight here is the share of the case that came this way."""

    number: int  # of the node
    arrived: Cases
    stopped: Cases | None = None  # those that take this node's classes: at a leaf, or by halting
    route: Route | None = None  # of those whose value is unknown, if there are any


class Classifying(Sending):
    """A third letter. Its `send` gives the `Route` of the new cases that have no value.

    Whatever share of a case it sends nowhere halts, and takes the classes of that node.

    Examples
    --------
    >>> import learnkit as lk
    >>> class Evenly(Classifying):
    ...     letter, name, sentence = "e", "even shares", "give all branches the same share"
    ...
    ...     def send(self, fork):
    ...         return Route(spread=np.ones(fork.test.n_outcomes) / fork.test.n_outcomes)
    >>> lk.DecisionTree(("r", "f", Evenly)).fit(*lk.load("labor")).package_
    'rfe'
    """

    def descend(
        self, tree: Tree, cells: Floats, guess: Callable[[NodeTest, Floats], Floats]
    ) -> Iterator[Visit]:
        """Send coded cases down from the root, and tell of each node that they reach."""
        n_cases = len(cells)
        waiting = [(ROOT, partial(Cases, np.arange(n_cases), np.ones(n_cases)))]
        while waiting:
            number, pick_cases = waiting.pop()
            node, cases = tree[number], pick_cases()  # picked out only now, to save memory
            if (test := node.test) is None:
                yield Visit(number, cases, stopped=cases)
                continue
            outcomes, n = test.outcomes(cells[:, test.column][cases.rows]), test.n_outcomes
            unknown = outcomes == n
            rows, weights = cases.rows[unknown], cases.weights[unknown]
            route, halting = NO_ROUTE, 0.0  # `halting` is the share that no branch gets.
            if len(rows):
                route = Fork.at(node, len(rows), partial(guess, test, cells[rows])).ask(self)
                halting = 0.0 if route.spread is None else 1 - route.spread.sum()
            if halting < -TOLERANCE:
                raise ValueError(f"{type(self).__name__} sends on more than the whole case.")
            halted = Cases(rows, weights * halting, cases.path) if halting > TOLERANCE else None
            yield Visit(number, cases, halted, route if len(rows) else None)
            subsets = Subsets(cases, outcomes, n, route)
            branch_weights = subsets.tally(y=0, R=1)  # All cases are counted as one class.
            for b in reversed(branch_weights.nonzero()[0].tolist()):
                waiting.append((node.branches[b], partial(subsets.__getitem__, b)))


class ExploreAll(Classifying):
    letter, name = "f", "all branches"
    sentence = "explore all branches, and combine the results by their shares of the known weight"

    def send(self, fork: Fork) -> Route:
        return Route(spread=fork.shares)


class FollowCommon(Classifying):
    letter, name = "c", "most common value"
    sentence = "follow the most common value among the training cases at the node"

    def send(self, fork: Fork) -> Route:
        return Route(value=fork.common)


class FollowShapiro(Classifying):
    letter, name = "s", "Shapiro's tree"
    sentence = "follow the value that Shapiro's tree guesses"
    asks_shapiro = True

    def send(self, fork: Fork) -> Route:
        return Route(value=fork.guess())


class Halt(Classifying):
    letter, name = "h", "halt"
    sentence = "halt and take this node's classes"

    def send(self, fork: Fork) -> Route:
        return Route(spread=np.zeros(fork.test.n_outcomes))


class TakeUnknownBranch(Classifying):
    letter, name = "u", "unknown branch"
    sentence = (
        "take the branch for unknowns; if there is none, explore all branches by their shares"
    )
    unknown_branch = True

    def send(self, fork: Fork) -> Route:
        if fork.unknown_branch is None:
            return Route(spread=fork.shares)
        return Route(branch=fork.unknown_branch)
