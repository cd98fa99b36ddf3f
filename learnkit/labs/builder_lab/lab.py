"""The rule builder: click selectors into rules, and rules into a list that meets CN4's."""

from collections.abc import Sequence
from difflib import get_close_matches
from math import ceil
from typing import Any

import numpy as np
from markupsafe import Markup
from sklearn.base import clone
from sklearn.model_selection import train_test_split

from learnkit.core.arithmetic import first_max, proportions
from learnkit.core.coding import code_cases, code_table
from learnkit.core.messages import quietly
from learnkit.core.parameters import as_seed, check_choice, check_number
from learnkit.core.table import Table
from learnkit.labs.builder_lab.picture import Draft, Entry, builder_view, contest_view
from learnkit.rules import CN4
from learnkit.rules.classifying import add_votes, fire_ordered
from learnkit.rules.evaluation import Evaluation
from learnkit.rules.model.fitted import Written, count_rules
from learnkit.rules.rule import Selector
from learnkit.widgets import Lab


class RuleBuilder(Lab):
    """The state is the complexes kept so far, and the selectors and class of the next."""

    title = "Rule builder"

    def __init__(
        self, table: Table, unseen: Table, rival: CN4, start: Sequence[str], label: Any
    ) -> None:
        self.table, self.unseen, self.rival = table, unseen, rival
        self.treatment = rival.treatment_  # both sides get the same routine and selectors
        offered = self.treatment.selectors(table, rival.negation, rival.max_thresholds)
        self.examples, _ = self.treatment.for_learning(table, offered)
        self.laplace = Evaluation("laplace", proportions(table.class_counts))
        classes = table.classes.tolist()
        if label is not None:
            check_choice("label", label, classes)
        self.target = 0 if label is None else classes.index(label)
        self.selectors = tuple(map(self._selector, start))
        self.kept: list[Written] = []
        self.deleted: set[int] = set()  # they keep their place until the next rule is added
        self.opened: set[int] = set()
        self.looks, self.looking = 0, False
        self._recount()
        super().__init__()

    def click(self, value: str) -> None:
        kind, _, which = value.partition(":")
        if kind == "selector":
            selector = self.examples.language.selectors[int(which)]
            others = tuple(s for s in self.selectors if s != selector)
            self.selectors = others if selector in self.selectors else (*others, selector)
        elif kind == "class":
            self.target = int(which)
        elif kind == "open":
            self.opened ^= {int(which)}
        elif kind == "contest" and not self.looking:
            self.looks, self.looking = self.looks + 1, True
        elif kind == "add" and self.selectors:  # a double click adds one rule
            self.kept = [
                *self._written(),
                (self.examples.language.simplify(self.selectors), self.target),
            ]
            self.selectors, self.deleted = (), set()
            self._recount()
        elif kind == "drop":
            self.deleted.add(int(which))
            self._recount()
        elif kind == "restore":
            self.deleted.discard(int(which))
            self._recount()

    def draw(self) -> Markup:
        draft = Draft(self.table, self.left, self.selectors, self.target, self.laplace)
        entries = self.contest() if self.looking else []
        contest = len(self.unseen) > 0 and contest_view(len(self.unseen), entries, self.looks)
        rules = iter(self.rules)
        lines = [kept if at in self.deleted else next(rules) for at, kept in enumerate(self.kept)]
        return builder_view(draft, lines, self.default, self.opened, contest)

    def contest(self) -> list[Entry]:
        """The student's list, CN4's rules and the majority class, on seen and unseen examples."""
        majority = self.table.classes[first_max(self.table.class_counts)]
        sides = [
            ("my list", len(self.rules), self._predict),
            ("CN4", len(self.rival.rules_), self.rival.predict),
            (f"always {majority}", 0, lambda X: majority),
        ]
        tables = self.table, self.unseen
        return [
            Entry(name, size, *(float(np.mean(t.labels == predict(t.X))) for t in tables))
            for name, size, predict in sides
        ]

    def _predict(self, X: Any) -> Any:
        cells = code_cases(X, self.table.attributes)
        cases, _ = self.treatment.for_classifying(cells, self.examples.language)
        votes = add_votes(fire_ordered(self.rules, self.default, cases))
        return self.table.classes[first_max(votes)]

    def _written(self) -> list[Written]:
        return [rule for at, rule in enumerate(self.kept) if at not in self.deleted]

    def _recount(self) -> None:
        """Count each rule on what the rules above it leave, as in an ordered list."""
        self.rules, self.default, _ = count_rules(self._written(), self.examples, ordered=True)
        self.left, self.looking = self.examples, False
        for rule in self.rules:
            self.left = self.left.without(rule.selectors)

    def _selector(self, text: str) -> Selector:
        known = {str(selector): selector for selector in self.examples.language}
        if text not in known:
            near = ", ".join(map(repr, get_close_matches(str(text), known, cutoff=0)))
            raise ValueError(f"This table has no selector {text!r}. The nearest are {near}.")
        return known[text]


def rule_builder(
    X: Any,
    y: Any,
    test_size: float = 0.3,
    *,
    start: str | Sequence[str] = (),
    label: Any = None,
    rival: CN4 | None = None,
    random_state: Any = 0,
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
        seen, unseen = _split(whole, test_size, as_seed(random_state))
        table = code_table(seen.X, seen.labels)  # nothing is learned from the unseen values
    start = [start] if isinstance(start, str) else start
    return RuleBuilder(table, unseen, clone(rival).fit(table.X, table.labels), start, label)


def _split(table: Table, test_size: float, seed: int) -> tuple[Table, Table]:
    """Training and test examples, with the same mix of classes if each class is large enough."""
    rows = np.arange(len(table))
    size = min(ceil(test_size * len(rows)), len(rows) - 1)
    if not size:
        return table, table.take(rows[:0])
    enough = table.class_counts.min() > 1 and min(size, len(rows) - size) >= len(table.classes)
    strata = table.y if enough else None
    seen, unseen = train_test_split(rows, test_size=size, stratify=strata, random_state=seed)
    return table.take(np.sort(seen)), table.take(np.sort(unseen))
