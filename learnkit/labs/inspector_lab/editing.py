"""The state of a rule inspector: the edits, the rule that is open, and the refit that follows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from markupsafe import Markup
from sklearn.utils.validation import check_is_fitted

from learnkit.core.arithmetic import exact
from learnkit.core.coding import as_labels, check_alignment, code_cases, has_names, select_columns
from learnkit.core.messages import quietly
from learnkit.core.table import Table
from learnkit.core.tracing import Trace
from learnkit.labs.inspector_lab.inspection import Audit, Draft
from learnkit.labs.inspector_lab.picture import inspector_view
from learnkit.rules import CN4, RuleList, RuleModel
from learnkit.rules.rule import BOUNDS
from learnkit.rules.steps import RuleAdded
from learnkit.views.kit.examples import sample

MOST_BOUNDS = 100
COUNTING = ("class_sensitive", "min_piece", "class_weight", "random_state")
CAUTION = "Edited rules are counted on these same rows, so they may look too good."


class Editor:
    """Rules on some rows. Each edit fits a RuleList to the training rows, or else to these."""

    def __init__(self, model: Any, X: Any, y: Any, training: Any = None) -> None:
        if not isinstance(model, RuleModel):
            raise TypeError(
                f"The inspector takes a fitted CN4 or RuleList, not a {type(model).__name__}. "
                "For a tree, use tree.report(X, y)."
            )
        check_is_fitted(model)
        self.given, self.rows, self.held_out = model, _coded(model, X, y), training is not None
        if self.held_out and not (isinstance(training, tuple | list) and len(training) == 2):
            raise TypeError("training takes a pair, such as (X_train, y_train).")
        self._counted = _coded(model, *training) if self.held_out else self.rows
        self.counted_on = training or (X, y)
        numbered: Any = [*enumerate(model.rules_, 1), ("default", model.default_rule_)]
        drafts = [Draft(number, rule, rule.selectors) for number, rule in numbered]
        self.audit = self._unedited = Audit(model, drafts, self.rows)
        self.at, self.stage, self.tab = 0, 1, "rows"

    @property
    def model(self) -> RuleModel:
        """The rules as edited."""
        return self.audit.model

    @property
    def edited(self) -> bool:
        """Whether any edit is in force."""
        return any(draft.edited for draft in self.audit.drafts)

    @property
    def draft(self) -> Draft:
        """The rule that is open."""
        return self.audit.drafts[self.at]

    def draw(self, origin: str = "", caution: str = "") -> Markup:
        """The picture, with the `origin` of its rows and any `caution` about them."""
        with quietly():  # the first audit has said all that there is to say of these rows
            return inspector_view(
                self.audit,
                self.draft,
                self.stage,
                self.tab,
                before=self._recounted.verdict if self.edited else None,
                origin=origin,
                caution=CAUTION if self.edited and not self.held_out else caution,
                traceable=isinstance(self.given, CN4),
            )

    def click(self, value: str) -> None:
        """Answer a click on the picture or on a button."""
        verb, _, what = value.partition(":")
        if verb == "rule":
            self.choose(what)
        elif verb == "stage":
            self.stage = min(int(what), self.draft.last_stage)
        elif verb == "turn":
            self._turn(int(what))
        elif verb == "tab":
            self.tab = what
        elif verb == "use":
            self.choose(what)
            self._edit(on=not self.draft.on)
            self.stage = self.draft.last_stage
        elif verb == "selector":
            off = self.draft.off ^ {int(what)}
            if len(off) >= len(self.draft.selectors):
                raise ValueError("A rule needs one selector. Switch off the whole rule instead.")
            self._edit(off=off)
            self.stage = self.draft.last_stage
        elif value == "do:undo":
            self.audit = self._unedited

    def choose(self, number: int | str) -> None:
        """Open a rule at its first selector."""
        numbers = [str(draft.number) for draft in self.audit.drafts]
        if str(number) not in numbers:
            raise ValueError(
                f"There is no rule {number!r}. Give 1 to {len(numbers) - 1}, or 'default'."
            )
        self.at, self.stage = numbers.index(str(number)), 1

    def _turn(self, by: int) -> None:
        """Go to the next stage or the last one, which may belong to another rule."""
        if 0 <= self.stage + by <= self.draft.last_stage:
            self.stage += by
        elif 0 <= self.at + by < len(self.audit.drafts):
            self.at += by
            self.stage = 0 if by > 0 else self.draft.last_stage

    @property
    def bound_at(self) -> int | None:
        """The place of the bound that can be moved: the last one opened, or else the first."""
        draft = self.draft
        bounds = [at for at, s in enumerate(draft.selectors) if s.operator in BOUNDS]
        bounds = [at for at in bounds if at not in draft.off]
        return max((at for at in bounds if at < self.stage), default=min(bounds, default=None))

    def bounds(self) -> tuple[tuple[str, Any], ...]:
        """Where that bound can go, as text and value: to its column's values, and where it was."""
        selector = self.draft.original.selectors[self.bound_at or 0]
        a = [attribute.name for attribute in self.rows.attributes].index(selector.attribute)
        if values := self.rows.attributes[a].values:
            return tuple((str(value), value) for value in values)
        cells = np.concatenate([self.rows.cells[:, a], self._counted.cells[:, a]])
        numbers = np.unique(cells[~np.isnan(cells)])
        numbers = np.union1d(numbers[sample(len(numbers), MOST_BOUNDS)], [selector.value])
        return tuple((exact(number), number) for number in numbers.tolist())

    def move_bound(self, value: Any) -> None:
        """Give the bound another value."""
        selectors, at = list(self.draft.selectors), self.bound_at or 0
        selectors[at] = replace(selectors[at], value=value)
        self._edit(selectors=tuple(selectors))

    def _edit(self, **change: Any) -> None:
        drafts = list(self.audit.drafts)
        drafts[self.at] = replace(self.draft, **change)
        self.adopt(drafts)

    def adopt(self, drafts: Sequence[Draft]) -> None:
        """Put these edits of the given rules in force."""
        self.audit = self._refit(drafts) if any(d.edited for d in drafts) else self._unedited

    def _refit(self, drafts: Sequence[Draft]) -> Audit:
        given, rules = self.given, [draft.rule for draft in drafts if draft.on]
        options = {name: getattr(given, name) for name in COUNTING}
        with quietly():
            model = RuleList(rules, given.routine_, given.ordered_, **options)
            audit = Audit(model.fit(*self.counted_on), drafts, self.rows)
        if not self.held_out:  # this refit knows nothing of training
            for draft in (draft for draft in drafts if draft.on):
                learned = self._unedited.report[draft.number]["training_precision"]
                audit.report[draft.number]["training_precision"] = (
                    np.nan if draft.edited else learned
                )
        return audit

    @cached_property
    def _recounted(self) -> Audit:
        """The same refit with no edit, so that a comparison shows what the edits alone do."""
        return self._refit(self._unedited.drafts)

    def learned_at(self, steps: Trace) -> int:
        """The step that added the open rule. Pruning may have taken selectors from it since."""
        if [rule.text for rule in steps.model.rules_] != [rule.text for rule in self.given.rules_]:
            raise ValueError(
                "These rules were learned from other rows, and a model holds none of its own. "
                "To see the steps, give the inspector training=(X_train, y_train)."
            )
        rule = self.draft.original
        added = [
            (len(step.rule.selectors), at)
            for at, step in enumerate(steps)
            if isinstance(step, RuleAdded)
            and step.rule.label == rule.label
            and set(rule.selectors) <= set(step.rule.selectors)
        ]
        return min(added)[1] if rule.selectors and added else len(steps) - 1


def _coded(model: RuleModel, X: Any, y: Any) -> Table:
    """Rows in the model's own codes. A class that it does not know comes last."""
    check_alignment(X, y=y)
    names = [attribute.name for attribute in model.attributes_]
    frame = select_columns(X, names, has_names(X), "the inspector")
    labels = as_labels(y, len(frame)).tolist()
    place = {label: r for r, label in enumerate(dict.fromkeys([*model.classes_.tolist(), *labels]))}
    codes = np.array([place[label] for label in labels])
    cells, classes = code_cases(frame, model.attributes_), np.array(list(place), object)
    return Table(
        model.attributes_, classes, cells, codes, np.ones(len(frame)), frame, model.target_
    )
