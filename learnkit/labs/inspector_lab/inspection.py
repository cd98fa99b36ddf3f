"""What the rule inspector shows: rules as they are being edited, and their counts on some rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from learnkit.assessing.validation import Verdict
from learnkit.core.arithmetic import TOLERANCE, Floats, first_max, proportions
from learnkit.core.coding import code_cases
from learnkit.core.reporting import inspect
from learnkit.core.table import Table
from learnkit.rules import RuleModel
from learnkit.rules.model.inspecting import votes_of
from learnkit.rules.rule import Rule, Selector


@dataclass(frozen=True, eq=False)
class EditedRule:
    """A rule under edit. It keeps its number, whichever other rules are switched off."""

    number: int | str  # from 1, or "default"
    original: Rule
    selectors: tuple[Selector, ...]  # with their bounds as they now stand
    off: frozenset[int] = frozenset()  # the places of those that are switched off
    on: bool = True

    def first(self, count: int | None = None) -> tuple[Selector, ...]:
        """Those of its first selectors that are switched on."""
        return tuple(s for at, s in enumerate(self.selectors[:count]) if at not in self.off)

    @property
    def written(self) -> Rule:
        """The rule as it now reads, to be counted again."""
        return replace(self.original, selectors=self.first())

    @property
    def edited(self) -> bool:
        """Whether it differs from the rule that was given."""
        return not self.on or self.first() != self.original.selectors

    @property
    def last_stage(self) -> int:
        """Its stages are all the rows, each selector in turn, and the decision."""
        return len(self.selectors) + 1

    @property
    def name(self) -> str:
        """How a sentence opens with it."""
        return f"Rule {self.number}" if self.selectors else "The default rule"


class Audit:
    """The model that some edited rules make, on labelled rows. Rules go by their given numbers."""

    def __init__(self, model: RuleModel, rules: Sequence[EditedRule], rows: Table) -> None:
        self.model, self.rules, self.rows = model, rules, rows
        on, labels = [at for at, rule in enumerate(rules) if rule.on], rows.labels
        report, deciders = inspect(model, rows.X, labels)
        self.report = report.set_axis([rules[at].number for at in on]).to_dict("index")
        # A line for each pair of a row and a rule that decides it: the row, and the rule's place.
        self._lines = deciders
        self._row = self._lines["position"].to_numpy()
        place = report.index.get_indexer(self._lines["rule"])
        self._rule = np.array(on)[place]
        # The lines hold all the votes, so an edit need not wait for `predict` to cast them again.
        votes = self._lines["share"].to_numpy()[:, None] * np.array(votes_of(model))[place]
        totals = np.zeros((len(rows), len(model.classes_)))
        np.add.at(totals, self._row, votes)
        self.predicted = model.classes_[first_max(proportions(totals))]
        self.verdict = Verdict.of(labels, self.predicted)
        self._stages: dict[EditedRule, list[Floats]] = {}

    def decided(self, rule: EditedRule, through_unknown: bool = False) -> Floats:
        """The share of each row that a rule decides, or that it reaches only through an unknown."""
        mine = self._rule == self.rules.index(rule)
        if through_unknown:
            mine &= self._lines["through_unknown"].to_numpy()
        shares = self._lines["share"].to_numpy() * mine
        return np.bincount(self._row, shares, len(self.rows)).astype(float)

    def left(self, rule: EditedRule, stage: int) -> Floats:
        """The share of each row that is still with a rule at one of its stages."""
        if rule not in self._stages:
            treatment = self.model.treatment_ if rule.on else rule.original.treatment
            cells = code_cases(self.rows.X, treatment.attributes)
            cases, _ = treatment.for_classifying(cells, rule.first())
            opened = [cases.shares(rule.first(count)) for count in range(rule.last_stage)]
            self._stages[rule] = [*opened, self.decided(rule)]
        return self._stages[rule][stage]

    def counts(self, shares: Floats) -> Floats:
        """The rows of each class, with a part of a row counted by its share."""
        return np.bincount(self.rows.y, shares, len(self.rows.classes)).astype(float)

    def rivals(self, rule: EditedRule) -> list[tuple[EditedRule, int, int]]:
        """Each other rule that decides rows of this one: how many, and how many it takes.

        In an ordered list an earlier rule takes them all. In a vote, it takes those on which its
        class wins against this rule's.
        """
        at, matched = self.rules.index(rule), self.left(rule, len(rule.selectors))
        if self.model.ordered_:
            lost = matched - self.decided(rule) > TOLERANCE
            shared = taken = lost[self._row] & (self._rule < at)
        else:  # the default rule has no part in a vote
            shared = (matched[self._row] > TOLERANCE) & (self._rule != at) & bool(rule.selectors)
            said = self.predicted[self._row]
            won = (said == self._lines["class"].to_numpy()) & (said != rule.original.label)
            taken = shared & won
        shares, takes = (
            np.bincount(self._rule[lines], minlength=len(self.rules)) for lines in (shared, taken)
        )
        return [
            (self.rules[n], shares[n], takes[n]) for n in np.lexsort((-shares, -takes)) if shares[n]
        ]
