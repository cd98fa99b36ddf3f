"""How rules classify a case. A rule fires on a case if it covers some of it.

A rule's share of a case is 0 or 1, unless the routine has split the case, as Fraction does.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from learnkit.core.arithmetic import TOLERANCE, Floats, first_max, proportions
from learnkit.rules.engine.examples import Examples
from learnkit.rules.rule import Rule

Firing = tuple[Rule, Floats, Floats]  # a rule, its share of each case, and its vote


def fire_ordered(rules: Sequence[Rule], default: Rule, cases: Examples) -> Iterator[Firing]:
    """The first rule that fires decides. What it does not cover of a case goes on to the next."""
    undecided = np.ones(len(cases.whole))  # `whole` has one entry for each case before any split.
    for rule in rules:
        share = cases.shares(rule.selectors)
        yield rule, share, decision(rule)
        if share.any():
            cases, undecided = cases.without(rule.selectors), undecided - share
    yield default, np.where(undecided > TOLERANCE, undecided, 0), decision(default)


def fire_unordered(rules: Sequence[Rule], default: Rule, cases: Examples) -> Iterator[Firing]:
    """Every rule that fires votes with its counts. The default decides only if none has a vote."""
    no_vote = np.ones(len(cases.whole), bool)
    for rule in rules:
        share = cases.shares(rule.selectors)
        yield rule, share, rule.tally
        no_vote &= share * rule.tally.sum() == 0
    yield default, no_vote.astype(float), decision(default)


def decision(rule: Rule) -> Floats:
    """A rule's class proportions. If they do not favour its own class, that class gets all."""
    if rule.tally.any() and first_max(rule.tally) == rule.target:
        return proportions(rule.tally)
    return np.eye(len(rule.tally))[rule.target]


def add_votes(firing: Iterable[Firing]) -> Floats:
    """Each class's share of the vote, for each case."""
    return proportions(np.asarray(sum(share[:, None] * vote for _, share, vote in firing)))
