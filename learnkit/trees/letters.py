"""What all letters have in common: what a letter is shown, and what it answers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from learnkit.core.arithmetic import Floats, Ints
from learnkit.trees.model.nodes import Node, NodeTest


class Letter:
    """One answer to one of Quinlan's three problems."""

    letter: str  # how a package writes it
    name: str  # a few words, for a heading
    sentence: str  # what to do, as an instruction
    asks_shapiro = False  # if so, Shapiro's trees are grown for it
    unknown_branch = False  # does it make or take a branch for unknowns?

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class Sending(Letter):
    """A second or a third letter."""

    def send(self, fork: Fork) -> Route:
        """Where the cases go whose value is unknown."""
        raise NotImplementedError(f"{type(self).__name__} needs a method send(self, fork).")


class Route(NamedTuple):
    """Where the cases go whose value is unknown. Give one of the three.

    Parameters
    ----------
    branch : int, or one for each case
        They go whole down this branch. The first branch is 0.
    value : float, or one for each case
        They go where this value would go. A symbol is given by its position among the values.
    spread : one share from 0 to 1 for each branch
        Each branch gets this share of each case.

    Examples
    --------
    >>> Route(spread=[0.5, 0.5]).spread
    [0.5, 0.5]
    """

    branch: Any = None
    value: Any = None
    spread: Any = None


@dataclass
class Fork:
    """A test that some cases cannot answer, as the second and third letters see it."""

    test: NodeTest
    n_cases: int  # those whose value is unknown
    shares: Floats  # each branch's share of the known training weight at the node
    find_common: Callable[[], float]
    unknown_branch: int | None  # the branch for unknowns, if there can be one
    guess: Callable[[], Floats]  # gives Shapiro's value for each case
    seed: tuple[int, ...] | None = None
    odds: Floats | None = None  # those of the draw, once there has been one

    @classmethod
    def at(cls, node: Node, n_cases: int, guess: Callable[[], Floats]) -> Fork:
        """The fork that new cases meet at a test of a fitted tree."""
        test, n = node.question, node.question.n_outcomes
        unknown_branch = n if len(node.branches) > n else None
        return cls(test, n_cases, node.shares, lambda: node.common, unknown_branch, guess)

    @property
    def common(self) -> float:
        """The most common value among the known training cases. Few letters ask for it."""
        return self.find_common()

    def draw(self, odds: ArrayLike) -> Ints:
        """A random branch for each case. It depends only on the seed and the node's path."""
        if self.seed is None:
            raise ValueError("A classifying letter cannot draw: a case has one prediction.")
        self.odds = np.asarray(odds) / np.sum(odds)
        return np.random.default_rng(self.seed).choice(len(self.odds), self.n_cases, p=self.odds)

    def ask(self, letter: Sending) -> Route:
        """A letter's route, checked, with either a branch for each case or a spread."""
        route, n = letter.send(self), self.test.n_outcomes
        match route:
            case Route(None, None, spread) if np.shape(spread) == (n,):
                spread = np.asarray(spread, float)
                if all(0 <= share <= 1 for share in spread.tolist()):
                    return Route(spread=spread)
            case Route(None, value, None) if np.size(value) in (1, self.n_cases):
                value = np.full(self.n_cases, value, float)
                branch = self.test.outcomes(value)
                if branch.min() >= 0 and branch.max() < n:
                    return Route(branch, value)
            case Route(branch, None, None) if np.size(branch) in (1, self.n_cases):
                branch, last = np.full(self.n_cases, branch), self.unknown_branch or n - 1
                if branch.dtype.kind == "i" and branch.min() >= 0 and branch.max() <= last:
                    return Route(branch)
        raise ValueError(
            f"{type(letter).__name__}.send returned {route!r} at the test {self.test}. Return a "
            f"Route with one of these: a branch from 0 to {n - 1}, a known value, or a spread of "
            f"{n} shares from 0 to 1."
        )
