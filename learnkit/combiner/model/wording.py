"""Meta-rules as they are read: IF Missing says no. `missing = no` would read as "not missing"."""

from copy import copy
from dataclasses import replace

from learnkit.combiner.classifiers import Classifier
from learnkit.rules import ROUTINES, RuleModel
from learnkit.rules.rule import Selector

VERBS = {"=": "says", "!=": "does not say"}


def title(name: object) -> str:
    """A base learner's name within a sentence. That of a routine has a capital."""
    return str(name).capitalize() if name in ROUTINES else str(name)


class Says(Selector):
    """A condition on one base classifier's decision."""

    def __str__(self) -> str:
        return f"{title(self.attribute)} {VERBS[self.operator]} {self.value}"


def in_words(meta_classifier: Classifier) -> Classifier:
    """A copy that decides alike, and whose rules read so. Any other classifier stays as it is."""
    if not isinstance(meta_classifier, RuleModel):
        return meta_classifier

    def worded(s: Selector) -> Selector:
        return Says(s.attribute, s.operator, s.value) if s.operator in VERBS else s

    model = copy(meta_classifier)
    model.rules_ = [
        replace(rule, selectors=tuple(map(worded, rule.selectors))) for rule in model.rules_
    ]
    return model
