"""A list of rules as its SQL needs it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from learnkit.core.sql import Condition, Program, Voter
from learnkit.rules.classifying import decision

if TYPE_CHECKING:
    from learnkit.rules.model.fitted import RuleModel


def as_sql(model: RuleModel) -> Program:
    """The rules, each with the share that an unknown passes of its selectors on each attribute."""
    blank, holes = model._treat(np.full((1, model.n_features_in_), np.nan))
    splits_a_list = model.ordered_ and any(of.spread for of in holes.values())
    if splits_a_list or not model.routine_.alike:
        raise ValueError(
            f"SQL cannot say what routine {model.treatment_.name} does with an unknown in these "
            "rules. Fit with routine 'missing', 'common', 'anyvalue' or 'ignore'."
        )
    attributes = {attribute.name: attribute for attribute in model.attributes_}
    voters = []
    for rule in model.rules_:
        conditions = []
        for name in dict.fromkeys(s.attribute for s in rule.selectors):
            own = [s for s in rule.selectors if s.attribute == name]
            comparisons = [(s.operator, s.value) for s in own]
            conditions.append(Condition(attributes[name], comparisons, blank.shares(own)[0]))
        voters.append(Voter(conditions, decision(rule) if model.ordered_ else rule.tally))
    return Program(voters, model.default_rule_.target, first_decides=model.ordered_)
