"""What a fitted list of rules does, whether a search found it or a person wrote it."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
from sklearn.utils.validation import check_is_fitted

from learnkit.core.arithmetic import TOLERANCE, Floats, Ints, amount, plural, proportions
from learnkit.core.explanation import Reason
from learnkit.core.finding import Test
from learnkit.core.parameters import as_seed, check_choice, check_number
from learnkit.core.reporting import Decider, Readable
from learnkit.core.sql import Program
from learnkit.core.table import Table
from learnkit.rules.classifying import Firing, add_votes, fire_ordered, fire_unordered
from learnkit.rules.covering import Learned, default_rule, make_rule
from learnkit.rules.engine.examples import Examples
from learnkit.rules.engine.treatment import Treated, Treatment
from learnkit.rules.evaluation import Evaluation
from learnkit.rules.model import heading, inspecting, sql
from learnkit.rules.routines import Routine
from learnkit.rules.rule import UNKNOWN, Selector

Written = tuple[Sequence[Selector], int]  # a rule's selectors, and the position of its class


@dataclass(frozen=True, eq=False, repr=False)
class Fired(Reason):
    """A rule that fired. The rule itself is the `detail`."""

    headline: str = ""  # the text without the rule


class RuleModel(Readable):
    """Rules that predict, explain and print. A subclass's `_learn` finds them and calls `_keep`."""

    _part = "rule"

    def _options(self) -> dict[str, Any]:
        """The parameters by which rules are counted."""
        names = "class_weight", "class_sensitive", "min_piece", "random_state"
        return {name: getattr(self, name) for name in names}

    def _fit_routine(self, table: Table, routine: str | Routine) -> Treatment:
        options = self._options()
        check_choice("class_sensitive", options["class_sensitive"], (False, True))
        check_number("min_piece", options["min_piece"], 0, 1)
        seed = as_seed(options["random_state"])
        return Treatment.fit(table, routine, options["class_sensitive"], options["min_piece"], seed)

    def _keep(self, learned: Learned, ordered: bool) -> None:
        self.rules_, self.default_rule_ = learned.rules, learned.default
        self.ordered_, self.dropped_weight_ = ordered, float(learned.dropped)

    @property
    def treatment_(self) -> Treatment:
        """The fitted routine with its frequencies, which all the rules share."""
        return self.default_rule_.treatment

    @property
    def routine_(self) -> Routine:
        return self.treatment_.routine

    def to_frame(self) -> pd.DataFrame:
        """A row per rule, numbered from 1: its text, class, cover, precision and score."""
        check_is_fitted(self)
        rows = [
            (r.text, r.label, r.tally.sum(), proportions(r.tally)[r.target], r.score)
            for r in self.rules_
        ]
        index = pd.RangeIndex(1, len(rows) + 1, name="rule")
        return pd.DataFrame(rows, index, ["text", "class", "cover", "precision", "score"])

    def _tested(self) -> set[Hashable]:
        return {selector.attribute for rule in self.rules_ for selector in rule.selectors}

    def _treat(self, cells: Floats) -> Treated:
        selectors = dict.fromkeys(s for rule in self.rules_ for s in rule.selectors)
        return self.treatment_.for_classifying(cells, selectors)

    def _fire(self, cases: Examples) -> Iterator[Firing]:
        fire = fire_ordered if self.ordered_ else fire_unordered
        return fire(self.rules_, self.default_rule_, cases)

    def _classify(self, cases: pd.DataFrame) -> Floats:
        return add_votes(self._fire(self._treat(self._cells(cases))[0]))

    def _reasons(self, case: pd.DataFrame) -> Iterator[Reason]:
        """The rules that fired, each with the unknown cells that it tested."""
        treatment, (examples, holes) = self.treatment_, self._treat(self._cells(case))
        unknown = {of.attribute.name: of for of in holes.values()}

        def cell(name: Hashable, s: Selector | None = None) -> Reason:
            satisfied = s is not None and s.operator != UNKNOWN
            left_unknown = f"lets it satisfy {s}" if satisfied else treatment.left_unknown
            did = unknown[name].outcome(0) or left_unknown
            why = self._why_unknown(case, unknown[name].column)
            return Reason("unknown", f"{why}: routine {treatment.name} {did}.", attribute=name)

        untested, other = dict(unknown), ""
        for number, (rule, shares, _) in enumerate(self._fire(examples), 1):
            if not (share := float(shares[0])):
                continue
            tested = {s.attribute: s for s in rule.selectors if s.attribute in unknown}
            untested = {name: of for name, of in untested.items() if name not in tested}
            part = "" if share > 1 - TOLERANCE else f" on {amount(share)} of the case"
            kind, head = "rule", f"Rule {number} fires{part}"
            if not rule.selectors:
                kind, head = "default", f"No {other}rule fires{part}"
            because, other = tuple(cell(name, s) for name, s in tested.items()), "other "
            yield Fired(kind, f"{head}: {rule}", because, rule.label, share, None, rule, head)
        if untested:
            cells = plural(len(untested), "unknown cell") + (" are" if len(untested) > 1 else " is")
            yield Reason("note", f"{cells} tested by no rule that fired.", (*map(cell, untested),))

    def _tests(self, cases: pd.DataFrame) -> Iterator[Test]:
        return inspecting.tests(self, self._cells(cases))

    def _deciders(self, cells: Floats) -> Iterator[Decider]:
        return inspecting.deciders(self, cells)

    def _more_to_report(self, cells: Floats, y: Ints, deciders: list[Decider]) -> dict[str, Any]:
        return {"accuracy_without": inspecting.accuracy_without(self, cells, y, deciders)}

    def _as_sql(self) -> Program:
        return sql.as_sql(self)

    def _text(self) -> str:
        width = len(str(len(self.rules_)))
        lines = [f"{n:>{width}}. {rule}" for n, rule in enumerate(self.rules_, 1)]
        return "\n".join([heading.write(self), *lines, f"{'':{width}}  {self.default_rule_}"])


def count_rules(
    written: Sequence[Written], examples: Examples, ordered: bool, default: int | None = None
) -> Learned:
    """Give written rules the counts that covering would. `default` overrides the majority."""
    laplace = Evaluation("laplace", proportions(examples.class_counts))
    rules, left = [], examples
    for selectors, target in written:
        rules.append(make_rule(selectors, target, left, laplace))
        left = left.without(selectors) if ordered else left
    otherwise = default_rule(left, examples, laplace)
    if default is not None:
        otherwise = replace(otherwise, target=default, score=laplace.of(otherwise.tally, default))
    return Learned(rules, otherwise, left.dropped)
