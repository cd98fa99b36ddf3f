"""Where every example lies after each step: in the pool, or beside the rule that took it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from learnkit.core.arithmetic import TOLERANCE, amount
from learnkit.rules import steps
from learnkit.rules.rule import Rule
from learnkit.views.kit.markup import el, join
from learnkit.views.kit.pieces import badge, class_counts, muted
from learnkit.views.rules.pool import Lot, Pool
from learnkit.views.rules.rule_tables import outweighed, rule_html


@dataclass(frozen=True, eq=False)
class Catch:
    """A rule with the examples that it took."""

    rule: Rule
    found_at: int  # the step that added it
    taken: Lot
    spared: Lot  # covered, but of another class, so an unordered rule leaves them in the pool


class Standing(NamedTuple):
    """How things stand once a step is done."""

    catches: tuple[Catch, ...]
    left: Lot


def standings(trace: Sequence[steps.RuleStep], pool: Pool) -> Iterator[Standing]:
    """Follow the examples through the recorded steps."""
    catches: tuple[Catch, ...] = ()
    left, added = pool.lot(trace[0].examples), []
    for at, step in enumerate(trace):
        if isinstance(step, steps.RuleAdded):
            mine = np.array([step.target in (None, r) for r in range(len(left.counts))])
            covered = pool.lot(step.before, step.rule.selectors)
            catches += (Catch(step.rule, at, pool.only(mine, covered), pool.only(~mine, covered)),)
            left = pool.only(mine, pool.lot(step.examples), left)
            added.append(at)
        elif isinstance(step, steps.Pruned):  # the examples go down the shorter list again
            catches, rest = (), step.examples
            for rule, origin in zip(step.rules, step.origins, strict=True):
                taken = pool.lot(rest, rule.selectors)
                catches += (Catch(rule, added[origin - 1], taken, pool.nothing),)
                rest = rest.without(rule.selectors)
            left = pool.lot(rest)
            if isinstance(step, steps.RuleCut) and not step.chosen:  # it is struck out in its place
                gone, place = Catch(step.rule, at, pool.nothing, pool.nothing), step.number - 1
                catches = (*catches[:place], gone, *catches[place:])
        elif isinstance(step, steps.Finished):
            catches, left = (*catches, Catch(step.default, at, left, pool.nothing)), pool.nothing
        yield Standing(catches, left)


def holdings(catch: Catch, pool: Pool, voting: bool) -> Markup:
    """What lies beside a rule: its examples, and then how many they are."""
    rule, taken, spared = catch.rule, catch.taken.counts, catch.spared.counts.sum()
    facts = [muted(f"takes {amount(taken.sum())}")]
    if (errors := taken.sum() - taken[rule.target]) > TOLERANCE:
        facts.append(badge(f"✗ {amount(errors)} of another class", "bad"))
    if spared > TOLERANCE:
        facts.append(badge(f"✗ covers {amount(spared)} of another class too", "bad"))
    if voting and not np.allclose(rule.tally, taken):
        facts.append(muted("· its votes: ", class_counts(rule.tally, pool.table.classes)))
    heaps = pool.heap(catch.taken, rule.target), pool.heap(catch.spared, rule.target, keyed=False)
    return join(heaps, el("div.lk-facts", join(facts, between=" "), outweighed(rule, voting)))


def line(number: int | None, words: Markup, beside: Markup | None, **marks: object) -> Markup:
    """One line of the list: a rule, and what lies beside it."""
    body = el("div.lk-catch-body", el("div", words), el("div.lk-heap", beside))
    return el("div.lk-catch", el("b.lk-number", number), body, **marks)


def struck(step: steps.RuleCut) -> Markup:
    """The rule that is being pruned, as it was, with what goes struck out."""
    if not step.chosen:
        return join(el("s", step.rule.text), " ", badge("pruned", "bad"))
    [gone] = set(step.rule.selectors) - set(step.chosen)
    return join(rule_html(step.rules[step.number - 1]), " ", el("s.lk-bad", f"and {gone}"))
