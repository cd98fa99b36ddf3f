"""The rule builder: click selectors into rules, and rules into a list that meets CN4's."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd
from markupsafe import Markup
from numpy.typing import ArrayLike
from sklearn.base import clone

from learnkit.core.arithmetic import Floats, first_max
from learnkit.core.coding import code_cases, code_table
from learnkit.core.messages import quietly
from learnkit.core.parameters import as_seed, check_choice, check_number
from learnkit.core.table import Table
from learnkit.labs.builder_lab.picture import builder_view
from learnkit.labs.parts import hold_out, selectors_named
from learnkit.rules import CN4
from learnkit.rules.classifying import add_votes, fire_ordered
from learnkit.rules.model.fitted import Written, count_rules
from learnkit.widgets import Lab


class RuleBuilder(Lab):
    """The state is the rules kept so far, and the selectors and the class of the next."""

    title = "Rule builder"

    def __init__(
        self, table: Table, unseen: Table, rival: CN4, start: Sequence[str], target: int
    ) -> None:
        self.table, self.unseen, self.rival, self.target = table, unseen, rival, target
        # Both sides get the same routine and the same selectors.
        offered = rival.treatment_.selectors(table, rival.negation, rival.max_thresholds)
        self.examples, _ = rival.treatment_.for_learning(table, offered)
        self.language = self.examples.language
        self.selectors = selectors_named(start, self.language)  # in the order of their choice
        self.kept: list[Written] = []
        self.off: set[int] = set()  # the places of kept rules that are switched off
        self.unfolded: set[int] = set()  # the columns that show all their selectors
        self.looks, self.looking = 0, False  # at the unseen examples
        self._recount()
        super().__init__()

    def click(self, value: str) -> None:
        verb, _, what = value.partition(":")
        if verb == "selector":
            selector = self.language.selectors[int(what)]
            if selector in self.selectors:
                self.selectors.remove(selector)
            else:
                self.selectors.append(selector)
        elif verb == "class":
            self.target = int(what)
        elif verb == "open":
            self.unfolded ^= {int(what)}
        elif verb == "contest" and not self.looking:
            self.looks += 1
            self.looking = True
        elif verb == "add" and self.selectors:  # a double click adds one rule
            self.kept.append((self.language.simplify(self.selectors), self.target))
            self.selectors = []
            self._recount()
        elif verb == "use":
            self.off ^= {int(what)}
            self._recount()

    def draw(self) -> Markup:
        return builder_view(self)

    def counts(self, length: int | None = None) -> Floats:
        """The weight of each class that the next rule covers, or that its first selectors do."""
        return self.left.counts(self.left.cover(self.selectors[:length]))

    def place(self, counts: Floats) -> Floats:
        """Class counts as negatives and positives."""
        return np.array([counts.sum(axis=0) - counts[self.target], counts[self.target]])

    def moves(self) -> Floats:
        """For each selector, the negatives and positives that the rule would cover with it."""
        counts = self.left.counter()([self.left.cover(self.selectors)])[:, 0]
        return self.place(counts).T.round(9).clip(0)

    def predict(self, X: pd.DataFrame) -> ArrayLike:
        """The classes that the student's list gives."""
        cells = code_cases(X, self.table.attributes)
        cases, _ = self.rival.treatment_.for_classifying(cells, self.language)
        votes = add_votes(fire_ordered(self.rules, self.default, cases))
        return self.table.classes[first_max(votes)]

    def _recount(self) -> None:
        """Count each rule on what the rules above it leave, as in an ordered list."""
        written = [rule for at, rule in enumerate(self.kept) if at not in self.off]
        self.rules, self.default, _ = count_rules(written, self.examples, ordered=True)
        self.left, self.looking = self.examples, False
        for rule in self.rules:
            self.left = self.left.without(rule.selectors)


def rule_builder(
    X: ArrayLike,
    y: ArrayLike,
    test_size: float = 0.3,
    *,
    start: str | Sequence[str] = (),
    label: Hashable = None,
    rival: CN4 | None = None,
    random_state: int | None = 0,
) -> RuleBuilder:
    """Build a list of rules by hand, and let it meet CN4's on unseen examples.

    Click selectors into a rule, and see its cover, its scores and its place on a plot of
    positives against negatives covered. Each rule that you keep removes what it covers.

    Parameters
    ----------
    X, y
        As for `fit`.
    test_size : float, default 0.3
        The share of the examples to set aside for the contest, at most 0.9. With 0 there is none.
    start : str or list of str, optional
        The selectors to open with, such as "outlook = sunny".
    label : optional
        The class to open with, by default the first.
    rival : CN4, default CN4(ordered=True)
        The learner to meet. Its routine for unknown values also applies to your rules.
    random_state : int, default 0
        The seed of the split.

    Examples
    --------
    >>> import learnkit as lk
    >>> rule_builder(*lk.load("weather-nominal"), test_size=0, start="outlook = sunny")
    <Rule builder>
    """
    check_number("test_size", test_size, 0, 0.9)
    rival = CN4(ordered=True) if rival is None else rival
    if not isinstance(rival, CN4):
        raise TypeError(f"rival must be a rule learner, such as lk.CN4(), not {rival!r}.")
    with quietly():  # fitting the rival gives the warnings
        whole = code_table(X, y)
        seen, unseen = map(whole.take, hold_out(whole.y, test_size, as_seed(random_state)))
        table = code_table(seen.X, seen.labels)  # nothing is learned from the unseen values
    classes = table.classes.tolist()
    label = classes[0] if label is None else label
    check_choice("label", label, classes)
    rival = clone(rival).fit(table.X, table.labels)
    return RuleBuilder(table, unseen, rival, start, classes.index(label))
