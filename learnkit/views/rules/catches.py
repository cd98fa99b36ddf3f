"""Where every example lies after each step: in the pool, or beside the rule that took it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from learnkit.rules import steps
from learnkit.rules.rule import Rule
from learnkit.views.rules.pool import Lot, Pool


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
    left, added = pool.whole, []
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
