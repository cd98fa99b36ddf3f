"""Rules that a person wrote or edited, as a scikit-learn classifier."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from learnkit.core.arithmetic import first_max
from learnkit.core.class_weights import ClassWeight, reweigh
from learnkit.core.coding import code_cases
from learnkit.core.messages import warn
from learnkit.core.parameters import Seed, check_choice
from learnkit.core.table import Table, counts_text
from learnkit.core.tracing import Recorder
from learnkit.rules.model.fitted import RuleModel, count_rules
from learnkit.rules.model.heading import HEADING, OPTIONS, options_in
from learnkit.rules.model.parsing import WrittenRule, parse
from learnkit.rules.routines import Neighbours, Routine
from learnkit.rules.rule import Rule


class RuleList(RuleModel):
    """Classify by rules that you give. `fit` counts their examples, and searches for nothing.

    Parameters
    ----------
    rules : str, or list of Rule
        Text as `print(model)` writes it, with one rule a line. The heading, the numbers and the
        counts may be left out, and `#` starts a comment. With no OTHERWISE line, the default is
        the majority. Rule objects come from `model.rules_`, and `dataclasses.replace` edits one.
    routine : str or Routine, optional
        As for `CN4`. By default, the one that the heading or the Rule objects name, or "missing".
    ordered : bool, optional
        Whether the first rule that fires decides, as it is written. Otherwise all that fire vote
        with their counts. By default, what the heading says, or False.
    class_sensitive, min_piece, class_weight, random_state
        As for `CN4`. One that is left at its default takes the value that the heading names.

    Examples
    --------
    >>> import learnkit as lk
    >>> text = '''
    ... IF outlook = sunny and humidity > 77.5 THEN no
    ... OTHERWISE yes'''
    >>> print(RuleList(text, ordered=True).fit(*lk.load("weather-numeric")))
    RuleList with routine Missing: 1 ordered rule
    1. IF outlook = sunny and humidity > 77.5 THEN play = no  [no: 3, yes: 0]
       OTHERWISE play = yes  [no: 2, yes: 9]
    """

    _steps = ()

    def __init__(
        self,
        rules: str | Sequence[Rule] = "",
        routine: str | Routine | None = None,
        ordered: bool | None = None,
        *,
        class_sensitive: bool = True,
        min_piece: float = 0.001,
        class_weight: ClassWeight = None,
        random_state: Seed = 0,
    ) -> None:
        self.rules = rules
        self.routine = routine
        self.ordered = ordered
        self.class_sensitive = class_sensitive
        self.min_piece = min_piece
        self.class_weight = class_weight
        self.random_state = random_state

    def _options(self) -> dict[str, Any]:
        named = options_in(self.rules) if isinstance(self.rules, str) else {}
        given = super()._options()
        return {k: named.get(k, v) if v == OPTIONS[k] else v for k, v in given.items()}

    def _table(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> Table:
        table = super()._table(X, y, sample_weight)
        if isinstance(rules := self.rules, str):
            weights = self._options()["class_weight"] if self.class_weight is None else None
            if isinstance(weights, dict):
                by_text = {str(label): label for label in table.classes.tolist()}
                weights = {by_text.get(text, text): weight for text, weight in weights.items()}
            return reweigh(table, weights)
        if not (isinstance(rules, list | tuple) and all(isinstance(r, Rule) for r in rules)):
            raise TypeError("rules must be text, such as str(model), or a list of Rule objects.")
        return _with_all_words(table, rules)

    def _learn(self, table: Table, record: Recorder) -> None:
        check_choice("ordered", self.ordered, (None, False, True))
        written, routine, ordered = self._read(table)
        ordered = ordered if self.ordered is None else bool(self.ordered)
        if early := [rule for rule in written[:-1] if not rule.selectors]:
            raise ValueError(f"{early[0].place}: the OTHERWISE rule must be the last one.")

        position = {label: r for r, label in enumerate(table.classes.tolist())}
        rules = [(rule.selectors, position[rule.label]) for rule in written]
        default = rules.pop()[1] if written and not written[-1].selectors else None
        treatment = self._fit_routine(table, routine if self.routine is None else self.routine)
        # A routine has nothing to go on in a column with no known value.
        counted = {a: F for a, F in treatment.frequencies.items() if F.overall.any()}
        treatment = replace(treatment, frequencies=counted)
        selectors = dict.fromkeys(s for rule in written for s in rule.selectors)
        examples, _ = treatment.for_learning(table, selectors)
        self._keep(count_rules(rules, examples, ordered, default), ordered)
        for rule, source in zip([*self.rules_, self.default_rule_], written, strict=False):
            _check_counts(rule, source.place, ordered)

    def _read(self, table: Table) -> tuple[list[WrittenRule], str | Routine, bool]:
        """The rules, with the routine and the order that come with them."""
        if isinstance(self.rules, str):
            heading = HEADING.match(self.rules)
            name, order, _ = heading.groups() if heading else ("missing", "unordered", "")
            k = options_in(self.rules).get("k")
            routine = Neighbours(k) if k and name.lower() == "neighbours" else name.lower()
            return parse(self.rules, table), routine, order == "ordered"
        written = [
            WrittenRule(r.selectors, r.label, f"Rule {n}") for n, r in enumerate(self.rules, 1)
        ]
        return written, self.rules[0].treatment.routine if self.rules else "missing", False


def _with_all_words(table: Table, rules: Sequence[Rule]) -> Table:
    """Add any value or class that the rules know from their own training, and these rows lack."""
    attributes, cells = list(table.attributes), table.cells.copy()
    column = {attribute.name: a for a, attribute in enumerate(attributes)}
    for rule in rules:
        its_own = {attribute.name: attribute for attribute in rule.treatment.attributes}
        for s in rule.selectors:
            if (a := column.get(s.attribute)) is None or s.attribute not in its_own:
                continue
            here, there = attributes[a], its_own[s.attribute]
            if not here.testable:  # it may be blank in these rows
                attributes[a], cells[:, [a]] = there, code_cases(table.X.iloc[:, [a]], [there])
            elif not here.numeric and s.value in there.values and s.value not in here.values:
                attributes[a] = replace(here, values=(*here.values, s.value))
    labels = [rule.treatment.classes[[rule.target]] for rule in rules]
    classes = np.unique(np.concatenate([table.classes, *labels]))
    places = classes.searchsorted(table.classes)
    weights = np.ones(len(classes))
    weights[places] = table.class_weight
    return replace(
        table,
        attributes=tuple(attributes),
        cells=cells,
        classes=classes,
        y=places[table.y],
        class_weight=weights,
    )


def _check_counts(rule: Rule, place: str, ordered: bool) -> None:
    """Say so if the examples do not back a rule that decides as it is written."""
    decides = ordered or not rule.selectors
    if not rule.tally.any():
        effect = "It still decides as written" if decides else "So it has no vote"
        warn(f"{place}: {rule.text} covers no example. {effect}.")
    elif decides and rule.outweighed:
        classes = rule.treatment.classes
        warn(
            f"{place}: {rule.text} covers more examples of {classes[first_max(rule.tally)]} "
            f"({counts_text(rule.tally, classes)}). It still decides as written."
        )
