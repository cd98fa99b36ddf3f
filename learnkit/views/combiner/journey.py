"""A combiner's trace as a journey: a few examples go singly, then whole folds, then a new case."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from learnkit.combiner.classifiers import Classifiers
from learnkit.combiner.database import codes
from learnkit.combiner.model.wording import in_words
from learnkit.combiner.steps import Examined
from learnkit.core.arithmetic import Ints, amount
from learnkit.core.learner import Learner
from learnkit.core.tracing import Trace
from learnkit.rules import RuleModel
from learnkit.views.kit.examples import row_label

NEW = -1  # The new case is the last row, after the training examples.
MOST_ATTRIBUTES, MOST_LINES, MOST_FOLDS = 4, 15, 5


class Moment(NamedTuple):
    """What one frame is about.

    Its kind is that of a recorded step, or "decide" and then "land" for an example that goes
    singly, or "decide" and then "classify" for the new case.
    """

    kind: str
    fold: int | None = None  # the one that is held out
    example: int | None = None


class Finding(NamedTuple):
    """One thing that level 2 has learned."""

    lines: list[str]
    target: int | None = None  # the class of a meta-rule
    fires: bool = False  # on the new case


class Journey:
    """All that the frames of one trace share."""

    def __init__(self, trace: Trace, case: object) -> None:
        table, model = self.table, self.model = trace.table, trace.model
        self.steps = {(step.kind, getattr(step, "fold", None)): step for step in trace}
        self.examined = {(s.fold, s.name): s for s in trace if isinstance(s, Examined)}
        self.names = list(model.base_)
        self.fold_of = self.examined[0, self.names[0]].fold_of
        self.treated = cache(self._treated)

        # The attributes that are drawn: one that is often unknown, and the first tested ones.
        unknown, untested = np.isnan(table.cells), ~table.X.columns.isin(model._tested())
        hole = np.lexsort((abs(unknown.mean(axis=0) - 0.25), untested))[0]
        self.columns = sorted(
            pd.unique(np.r_[hole, untested.argsort(kind="stable")])[:MOST_ATTRIBUTES]
        )

        self.why = model.explain(self._made_up(hole) if case is None else case)
        self.case = model._meta_cases(self.why._case)
        self.cells = np.vstack([table.cells, model._cells(self.case.X)])
        self.decisions = np.vstack([codes(model.meta_table_)[:, :-1], codes(self.case.decisions)])
        self.right = self.decisions[:NEW] == table.y[:, None]
        self.findings = list(self._findings())

        # In each fold, the examples whose unknown can be seen come first, and best disputed ones.
        complete = np.isfinite(table.cells[:, self.columns].sum(axis=1))
        agreed = np.ptp(self.decisions[:NEW], axis=1) == 0
        kinds = pd.DataFrame(np.c_[self.fold_of, table.y, complete, agreed])
        repeated = kinds.duplicated() & (len(table) > MOST_LINES)  # Few are drawn, so they differ.
        self.order = np.lexsort((agreed, complete, repeated, self.fold_of))
        first_with_unknown = complete[self.order].argmin()
        self.moments = list(self._plan(self.order[sorted({0, 1, first_with_unknown})]))

        self.lands_at = np.full(len(self.cells), np.inf)  # the frame of each example's meta-object
        for at, (kind, fold, i) in reversed(list(enumerate(self.moments))):
            if kind in ("land", "meta-objects"):
                self.lands_at[np.flatnonzero(self.fold_of == fold) if i is None else i] = at

    def _plan(self, singly: Ints) -> Iterator[Moment]:
        for kind, fold in self.steps:
            if kind == "meta-objects":
                for i in singly[self.fold_of[singly] == fold]:
                    yield Moment("decide", fold, i)
                    yield Moment("land", fold, i)
                if fold not in np.delete(self.fold_of, singly):
                    continue
            if kind != "examine":
                yield Moment(kind, fold)
        yield Moment("decide", None, NEW)
        yield Moment("classify", None, NEW)

    def name(self, i: int) -> str:
        return "the new case" if i == NEW else f"example {row_label(self.table, i)}"

    def classifiers(self, fold: int | None) -> Classifiers:
        """Those that were trained without a fold or, with no fold, the final ones."""
        if fold is None:
            return self.model.base_
        return {name: self.examined[fold, name].classifier for name in self.names}

    def row(self, i: int) -> pd.DataFrame:
        return self.case.X if i == NEW else self.table.X.iloc[[i]]

    def _treated(self, fold: int | None, i: int, column: int) -> dict[str, str]:
        """In a word, what each routine makes of one unknown cell."""
        return {
            name: _outcome(rules, self.row(i), column)
            for name, rules in self.classifiers(fold).items()
            if isinstance(rules, RuleModel)
        }

    def _findings(self) -> Iterator[Finding]:
        model, fired = self.model, [str(reason.detail) for reason in self.why.reasons]
        if not isinstance(rules := in_words(model.meta_), RuleModel):
            text = model.judge_.name if model.weights_ is None else str(model.judge_)
            yield Finding(text.replace(":", ",").split(", "))
            return
        for rule in *rules.rules_, rules.default_rule_:
            lines = [f"{'and' if n else 'IF'} {s}" for n, s in enumerate(rule.selectors)]
            cover = f"{amount(rule.tally[rule.target])}\xa0of\xa0{amount(rule.tally.sum())}"
            lines.append(f"THEN {rule.label} ({cover})" if lines else f"OTHERWISE {rule.label}")
            yield Finding(lines, list(model.classes_).index(rule.label), str(rule) in fired)

    def _made_up(self, hole: int) -> pd.Series:
        """A case with a value from each of several examples, and an unknown."""
        X, base = self.table.X, self.model.base_.values()
        case = pd.Series([X.iat[5 * a % len(X), a] for a in range(X.shape[1])], X.columns, object)
        # A foreign learner that met no unknown in a column may refuse one there.
        if X.iloc[:, hole].hasnans or all(isinstance(each, Learner) for each in base):
            case.iloc[hole] = np.nan
        return case

    def bands(self, fold: int) -> dict[range, list[Ints]]:
        """The folds in lines. A line is one example, or a pile of those that have no room.

        Of many folds, those near `fold` are open, and the others lie in a pile before and after.
        """
        S = self.model.folds_
        page = S if S <= MOST_FOLDS else MOST_FOLDS - 2
        first = fold // page * page
        edges = sorted({0, *range(first, min(first + page + 1, S)), S})
        bands = {}
        for folds in map(range, edges, edges[1:]):
            rows = self.order[np.isin(self.fold_of[self.order], folds)]
            room = MOST_LINES // (len(edges) - 1) if len(self.table) > MOST_LINES else len(rows)
            bands[folds] = np.split(rows, range(1, min(len(rows), room) if len(folds) == 1 else 0))
        return bands


def _outcome(rules: RuleModel, case: pd.DataFrame, column: int) -> str:
    holes, routine = rules._treat(rules._cells(case))[1].get(column), rules.treatment_.routine
    if holes and holes.spread:
        return "pieces"
    if holes and holes.filling is not None:
        return holes.attribute.text(holes.filling[0])
    if routine.tests_unknown:
        return "own value"
    return "any value" if routine.satisfies("=") else "no value"
