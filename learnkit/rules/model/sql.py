"""A list of rules as its SQL needs it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from learnkit.core.sql import Condition, Program, Voter
from learnkit.rules.classifying import decision
from learnkit.rules.rule import Rule

if TYPE_CHECKING:
    from learnkit.rules.model.fitted import RuleModel


def as_sql(model: RuleModel) -> Program:
    """The rules, each with the share that an unknown passes of its selectors on each attribute."""
    name, alike = model.treatment_.name, model.routine_.alike
    blank, holes = model._treat(np.full((1, len(model.attributes_)), np.nan))
    splits = any(of.spread is not None for of in holes.values())
    if not alike or (splits and model.ordered_):
        raise ValueError(
            f"SQL cannot say exactly what routine {name} does "
            f"{'in an ordered list' if alike else 'with an unknown'}. "
            "Fit with routine 'missing', 'common', 'anyvalue' or 'ignore'."
        )
    attributes = {attribute.name: attribute for attribute in model.attributes_}

    def conditions(rule: Rule) -> Iterator[Condition]:
        for name in dict.fromkeys(s.attribute for s in rule.selectors):
            own = [s for s in rule.selectors if s.attribute == name]
            comparisons = [(s.operator, s.value) for s in own]
            yield Condition(attributes[name], comparisons, float(blank.shares(own)[0]))

    voters = [
        Voter(list(conditions(rule)), decision(rule) if model.ordered_ else rule.tally)
        for rule in model.rules_
    ]
    return Program(voters, model.default_rule_.target, first_decides=model.ordered_)
