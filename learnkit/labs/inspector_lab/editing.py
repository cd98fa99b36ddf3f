"""The state of a rule inspector: the edits, the rule that is open, and the refit that follows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from learnkit.assessing import Assessment
from learnkit.core.arithmetic import exact
from learnkit.core.messages import quietly
from learnkit.core.table import Table
from learnkit.core.tracing import Trace, trace
from learnkit.labs.inspector_lab.inspection import Audit, EditedRule
from learnkit.rules import RuleList, RuleModel
from learnkit.rules.rule import BOUNDS
from learnkit.rules.steps import RuleAdded
from learnkit.views.kit.examples import sample

MOST_BOUNDS = 100
COUNTING = ("class_sensitive", "min_piece", "class_weight", "random_state")


class Editor:
    """Rules on some rows. Each edit fits a RuleList to the training rows, or else to these."""

    def __init__(
        self, model: RuleModel | Assessment, X: ArrayLike, y: ArrayLike, training: Any
    ) -> None:
        self.returns = {}  # by the number of a rule
        if isinstance(model, Assessment):
            self.returns = model.rules["returns"].to_dict()
            model, training = model.model, (model.table.X, model.table.labels)
        if not isinstance(model, RuleModel):
            raise TypeError(
                f"The inspector takes a fitted CN4 or RuleList, not a {type(model).__name__}. "
                "For a tree, use tree.report(X, y)."
            )
        self.given, self.rows, self.held_out = model, _coded(model, X, y), training is not None
        if self.held_out and not (isinstance(training, tuple | list) and len(training) == 2):
            raise TypeError("training takes a pair, such as (X_train, y_train).")
        self.training = training or (X, y)
        self._cells = _coded(model, *self.training).cells
        numbered: Any = [*enumerate(model.rules_, 1), ("default", model.default_rule_)]
        rules = [EditedRule(number, rule, rule.selectors) for number, rule in numbered]
        self.audit = self.unedited = Audit(model, rules, self.rows)
        self.at, self.stage = 0, 1
        self.tab, self.line, self.sort = "rows", 0, "number"

    @property
    def edited(self) -> bool:
        """Whether any edit is in force."""
        return self.audit is not self.unedited

    @property
    def rule(self) -> EditedRule:
        """The rule that is open."""
        return self.audit.rules[self.at]

    @property
    def order(self) -> list[int]:
        """The places of the rules as they are listed. No edit moves a line."""
        lines = self.unedited.report.values()
        gained = [line["precision"] - line["training_precision"] for line in lines]
        if self.sort == "number":
            return list(range(len(lines)))
        return np.round(gained, 9).argsort(kind="stable").tolist()  # one with no rows comes last

    def click(self, value: str) -> None:
        """Answer a click on the picture or on a button."""
        verb, _, what = value.partition(":")
        self.line = int(what) if verb == "line" else 0
        if verb == "rule":
            self.choose(what)
        elif verb == "listed":
            self.at, self.stage = self.order[int(what)], 1
        elif verb == "sort":
            self.sort = what
            self.click("listed:0")
        elif verb == "stage":
            self.stage = min(int(what), self.rule.last_stage)
        elif verb == "turn":
            self._turn(int(what))
        elif verb == "tab":
            self.tab = what
        elif verb == "use":
            self.choose(what)
            self._edit(on=not self.rule.on)
        elif verb == "selector":
            off = self.rule.off ^ {int(what)}
            if len(off) >= len(self.rule.selectors):
                raise ValueError("A rule needs one selector. Switch off the whole rule instead.")
            self._edit(off=off)
        elif verb == "undo":
            self.audit = self.unedited
        if verb in ("use", "selector"):  # show what the edit does to the rule's decision
            self.stage = self.rule.last_stage

    def choose(self, number: int | str) -> None:
        """Open a rule at its first selector."""
        numbers = list(map(str, self.unedited.report))
        if str(number) not in numbers:
            raise ValueError(
                f"There is no rule {number!r}. Give 1 to {len(numbers) - 1}, or 'default'."
            )
        self.at, self.stage = numbers.index(str(number)), 1

    def _turn(self, by: int) -> None:
        """Go to the next stage or the last one, which may belong to another rule."""
        if 0 <= self.stage + by <= self.rule.last_stage:
            self.stage += by
        elif 0 <= (line := self.order.index(self.at) + by) < len(self.order):
            self.at = self.order[line]
            self.stage = 0 if by > 0 else self.rule.last_stage

    @property
    def bound_at(self) -> int | None:
        """The place of the bound that can be moved: the last one opened, or else the first."""
        selectors = enumerate(self.rule.selectors)
        bounds = [at for at, s in selectors if s.operator in BOUNDS and at not in self.rule.off]
        return max((at for at in bounds if at < self.stage), default=min(bounds, default=None))

    def bounds(self) -> list[tuple[str, Any]]:
        """Where that bound can go, as text and value: to its column's values, and where it is."""
        first, now = (of.selectors[self.bound_at or 0] for of in (self.rule.original, self.rule))
        a = self.rows.X.columns.tolist().index(first.attribute)
        if values := self.rows.attributes[a].values:
            return [(str(value), value) for value in values]
        numbers = np.unique(self._cells[np.isfinite(self._cells[:, a]), a])
        numbers = np.union1d(numbers[sample(len(numbers), MOST_BOUNDS)], [first.value, now.value])
        return [(exact(number), number) for number in numbers.tolist()]

    def move_bound(self, value: Any) -> None:
        """Give the bound another value."""
        selectors, at = list(self.rule.selectors), self.bound_at or 0
        selectors[at] = replace(selectors[at], value=value)
        self._edit(selectors=tuple(selectors))

    def _edit(self, **change: Any) -> None:
        self.adopt([replace(r, **change) if r is self.rule else r for r in self.audit.rules])

    def adopt(self, rules: Sequence[EditedRule]) -> None:
        """Put these edits of the given rules in force."""
        self.audit = self._refit(rules) if any(rule.edited for rule in rules) else self.unedited

    def _refit(self, rules: Sequence[EditedRule]) -> Audit:
        given, on = self.given, [rule for rule in rules if rule.on]
        options = {name: getattr(given, name) for name in COUNTING}
        model = RuleList([rule.written for rule in on], given.routine_, given.ordered_, **options)
        with quietly():
            audit = Audit(model.fit(*self.training), rules, self.rows)
        if not self.held_out:  # this refit knows nothing of training
            for rule in on:
                learned = self.unedited.report[rule.number]["training_precision"]
                audit.report[rule.number]["training_precision"] = np.nan if rule.edited else learned
        return audit

    @cached_property
    def recounted(self) -> Audit:
        """The same refit with no edit, so that a comparison shows what the edits alone do."""
        return self._refit(self.unedited.rules)

    @cached_property
    def _steps(self) -> Trace:
        with quietly():
            return trace(self.given, *self.training)

    def learned_at(self) -> tuple[Trace, int]:
        """The steps, and the one that added the open rule, which pruning may have cut since."""
        steps, rule = self._steps, self.rule.original
        if [r.text for r in steps.model.rules_] != [r.text for r in self.given.rules_]:
            raise ValueError(
                "These rules were learned from other rows, and a model holds none of its own. "
                "To see the steps, give the inspector training=(X_train, y_train)."
            )
        added = [
            (len(step.rule.selectors), at)
            for at, step in enumerate(steps)
            if isinstance(step, RuleAdded)
            and step.rule.label == rule.label
            and set(rule.selectors) <= set(step.rule.selectors)
        ]
        return steps, min(added)[1] if rule.selectors and added else len(steps) - 1


def _coded(model: RuleModel, X: ArrayLike, y: ArrayLike) -> Table:
    """Rows in the model's own codes. A class that it does not know comes last."""
    with quietly():  # the report gives the warnings
        frame = model._cases(X)
        labels = model._checked_labels(X, y, len(frame)).tolist()
    place = {label: r for r, label in enumerate(dict.fromkeys([*model.classes_.tolist(), *labels]))}
    codes = np.array([place[label] for label in labels])
    cells, classes = model._cells(frame), np.array(list(place), object)
    return Table(
        model.attributes_, classes, cells, codes, np.ones(len(frame)), frame, model.target_
    )
