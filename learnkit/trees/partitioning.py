"""The second problem: where a training case goes when its value for the test is unknown."""

from functools import partial

import numpy as np

from learnkit.trees.engine.cases import Cases, Subsets, Training
from learnkit.trees.letters import Fork, Route, Sending
from learnkit.trees.model.nodes import Node, NodeTest


class Partitioning(Sending):
    """A second letter. Its `send` gives the `Route` of the training cases that have no value.

    A `Fork` is a test with the cases that have no value for it. Its `shares` and its `common`
    value come from the known cases. A `Route` names one `branch`, one `value` to follow, or a
    `spread`, which is the share of the case that each branch gets.

    Examples
    --------
    >>> import learnkit as lk
    >>> class Biggest(Partitioning):
    ...     letter, name, sentence = "b", "biggest branch", "send the case to the biggest branch"
    ...
    ...     def send(self, fork):
    ...         return Route(branch=fork.shares.argmax())
    >>> lk.DecisionTree(("r", Biggest, "f")).fit(*lk.load("labor")).package_
    'rbf'
    """

    def route(
        self, training: Training, node: Node, test: NodeTest, cases: Cases
    ) -> tuple[Node, Subsets]:
        """Give a node its test, and divide its cases. A known case follows its own value."""
        outcomes, n = test.outcomes(training.columns[test.column][cases.rows]), test.n_outcomes
        node = node.with_test(test, outcomes, cases.weights)
        unknown = cases.rows[outcomes == n]  # The real outcomes are 0 to n - 1, and n is unknown.
        if not len(unknown):
            return node, Subsets(cases, outcomes, n)
        # Pruning sends new cases through a grown node, which cannot get another branch.
        unknown_branch = n if self.unknown_branch and len(node.branches) != n else None
        common = partial(training.common, node, cases)
        guess = partial(training.guess, unknown, test.column)
        seed = (training.seed, len(cases.path), *cases.path)  # Each node has its own random draws.
        fork = Fork(test, len(unknown), node.shares, common, unknown_branch, guess, seed)
        return node, Subsets(cases, outcomes, n, fork.ask(self), fork.odds)  # `ask` calls `send`.


class DropCase(Partitioning):
    letter, name = "i", "ignore"
    sentence = "ignore the case from here on"

    def send(self, fork: Fork) -> Route:
        return Route(spread=np.zeros(fork.test.n_outcomes))


class SendByShapiro(Partitioning):
    letter, name = "s", "Shapiro's tree"
    sentence = "send the case with the value that Shapiro's tree guesses"
    asks_shapiro = True

    def send(self, fork: Fork) -> Route:
        return Route(value=fork.guess())


class SendWithCommon(Partitioning):
    letter, name = "c", "most common value"
    sentence = "send the case with the most common value at the node"

    def send(self, fork: Fork) -> Route:
        return Route(value=fork.common)


class DrawBranch(Partitioning):
    letter, name = "p", "random branch"
    sentence = "draw one branch, with its share of the known weight as its probability"

    def send(self, fork: Fork) -> Route:
        return Route(branch=fork.draw(fork.shares))


class SendFractions(Partitioning):
    letter, name = "f", "fractions"
    sentence = "send a fraction to each branch, by its share of the known weight"

    def send(self, fork: Fork) -> Route:
        return Route(spread=fork.shares)


class SendToAll(Partitioning):
    letter, name = "a", "all branches"
    sentence = "send the whole case to all branches"

    def send(self, fork: Fork) -> Route:
        return Route(spread=np.ones(fork.test.n_outcomes))


class GiveOwnBranch(Partitioning):
    letter, name = "u", "unknown branch"
    sentence = "give unknowns a branch of their own"
    unknown_branch = True

    def send(self, fork: Fork) -> Route:
        if fork.unknown_branch is None:  # only in pruning
            return Route(spread=fork.shares)
        return Route(branch=fork.unknown_branch)
