"""A list of rules as its report needs it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from learnkit.core.arithmetic import TOLERANCE, Floats, Ints, first_max, proportions
from learnkit.core.finding import Luck, Test
from learnkit.core.reporting import Decider
from learnkit.rules.classifying import decision
from learnkit.rules.engine.language import Language
from learnkit.rules.routines import Random

if TYPE_CHECKING:
    from learnkit.rules.model.fitted import RuleModel


def deciders(model: RuleModel, cells: Floats) -> Iterator[Decider]:
    """Each rule with the cases on which it fires, and the default last."""
    column = {attribute.name: a for a, attribute in enumerate(model.attributes_)}
    for number, (rule, shares, _) in enumerate(model._fire(model._treat(cells)[0]), 1):
        name = "default" if rule is model.default_rule_ else number
        rows, columns = shares.nonzero()[0], [column[s.attribute] for s in rule.selectors]
        yield Decider(name, rule.text, rule.target, rule.tally, columns, rows, shares[rows])


def tests(model: RuleModel, cells: Floats) -> Iterator[Test]:
    """Each selector, with the cases on which no known cell keeps its rule from firing."""
    selectors = dict.fromkeys(s for rule in model.rules_ for s in rule.selectors)
    language = Language(model.attributes_, selectors, lenient={s.operator for s in selectors})
    slots, undecided = language.slots(cells), np.arange(len(cells))
    in_doubt = np.zeros(len(cells), bool)
    for rule in model.rules_:
        rows, columns = undecided, [language.column[s.attribute] for s in rule.selectors]
        for s, a in zip(rule.selectors, columns, strict=True):
            rows = rows[language.admits(language.number[s])[slots[rows, a]]]
        for s in rule.selectors:
            yield Test(s.attribute, [] if s.value is None else [s.value], rows)
        unknown = np.isnan(cells[rows[:, None], columns]).any(axis=1)
        in_doubt[rows[unknown]] = True
        if model.ordered_:
            undecided = np.setdiff1d(undecided, rows[~unknown], assume_unique=True)
    if not model.routine_.alike:  # It treats an unknown by the row's other cells.
        rows = np.flatnonzero(in_doubt)
        kind = Luck if isinstance(model.routine_, Random) else Test
        yield from (kind(a.name, None, rows) for a in model.attributes_ if a.testable)


def votes_of(model: RuleModel) -> list[Floats]:
    """What each rule, and last the default, adds to the classes of a whole case that it decides."""
    rules = [*model.rules_, model.default_rule_]
    return [decision(r) if model.ordered_ or not r.selectors else r.tally for r in rules]


def accuracy_without(model: RuleModel, cells: Floats, y: Ints, fired: list[Decider]) -> Floats:
    """The accuracy if one rule were left out and the others kept their counts, for each rule."""
    votes, totals = votes_of(model), np.zeros((len(cells), len(model.classes_)))
    for vote, d in zip(votes, fired, strict=True):
        totals[d.rows] += d.shares[:, None] * vote
    right = first_max(proportions(totals)) == y

    # Only the rows on which a rule fires can change.
    without = _passed_on(model, cells, fired) if model.ordered_ else _outvoted(totals, votes, fired)
    rule = np.repeat(np.arange(len(fired) - 1), [len(d.rows) for d in fired[:-1]])
    rows = np.concatenate([d.rows for d in fired])[: len(rule)]
    now_right = first_max(proportions(np.concatenate([totals[:0], *without]))) == y[rows]
    changes = np.bincount(rule, now_right.astype(int) - right[rows], len(fired) - 1)
    return (right.sum() + np.append(changes, np.nan)) / len(y)


def _outvoted(totals: Floats, votes: list[Floats], fired: list[Decider]) -> Iterator[Floats]:
    """For each unordered rule, the votes on its rows without its own."""
    voters = np.zeros(len(totals), np.intp)
    for vote, d in zip(votes, fired, strict=True):
        voters[d.rows] += vote.any()
    for vote, d in zip(votes[:-1], fired, strict=False):
        others = totals[d.rows] - d.shares[:, None] * vote
        others[voters[d.rows] == vote.any()] = votes[-1]
        yield others


def _passed_on(model: RuleModel, cells: Floats, fired: list[Decider]) -> list[Floats]:
    """For each ordered rule, the votes on its rows if they passed it by.

    Each rule gets a copy of its rows, and all the copies go down the list together.
    """
    if not (sizes := [len(d.rows) for d in fired[:-1]]):
        return []
    owner = np.repeat(np.arange(len(sizes)), sizes)
    cases, _ = model._treat(cells[np.concatenate([d.rows for d in fired[:-1]])])
    totals, undecided = np.zeros((len(owner), len(model.classes_))), np.ones(len(owner))
    for number, rule in enumerate(model.rules_):
        shares = cases.shares(rule.selectors) * (owner != number)
        if len(rows := shares.nonzero()[0]):
            totals[rows] += shares[rows, None] * decision(rule)
            undecided -= shares
            # Covering can remove one class only, so the rule's own copies pose as another.
            own = (owner[cases.origin] == number).astype(np.intp)
            cases = replace(cases, y=own).without(rule.selectors, target=0)
    totals += np.outer(undecided * (undecided > TOLERANCE), decision(model.default_rule_))
    return np.split(totals, np.cumsum(sizes)[:-1])
