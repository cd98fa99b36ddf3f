"""Dealing sheets that differ, take like work, and really use their routine or letters."""

import secrets
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from statistics import median
from typing import Any

import numpy as np

from learnkit.combiner import MetaCombiner
from learnkit.core import progress
from learnkit.core.arithmetic import TOLERANCE
from learnkit.core.messages import quietly
from learnkit.core.tracing import Trace, trace
from learnkit.course.homework.folder import Homework
from learnkit.course.homework.roster import Student
from learnkit.course.homework.seeded_tables import seeded_table
from learnkit.course.homework.sheets.paper import Paper
from learnkit.course.homework.sheets.parts import hidden_column, new_case
from learnkit.course.homework.worksheets import checked_trace, set_out
from learnkit.rules import CN4
from learnkit.trees import DecisionTree

# Our guess at the minutes that a student needs. It has not been measured in a class.
MINUTES = {"answer": 0.25, "candidate": 0.08, "gain": 2.0}
HALF_AN_HOUR = 30
LIKE = {"answers": 0.06, "minutes": 0.1}  # by what share a sheet may differ from the standard
ROWS = (10, 8, 12, 14, 6)  # the lengths to choose from
SAMPLE = 8  # sheets of each length, to see what is usual
PATIENCE = 400  # tables in a row that do not serve


@dataclass
class Draft:
    """A sheet that may be dealt."""

    steps: Trace

    @cached_property
    def paper(self) -> Paper:
        return set_out(self.steps)

    @property
    def searches(self) -> int:
        """The number of its rules, or of its nodes to test."""
        return sum(step.kind in ("rule", "evaluate") for step in self.steps)

    @cached_property
    def work(self) -> dict[str, float]:
        answers = sum(place.blank.asked for place in self.paper.places())
        minutes = round(answers * MINUTES["answer"] + _minutes_of_sums(self.steps), 1)
        sizes = {"rows": len(self.steps.table), "searches": self.searches}
        return sizes | {"answers": answers, "minutes": minutes}

    def is_like(self, standard: dict[str, float]) -> bool:
        return self.searches == standard["searches"] and all(
            abs(self.work[measure] / standard[measure] - 1) <= share
            for measure, share in LIKE.items()
        )


@dataclass
class Dealer:
    """Draws small tables from X and y, or invents them. No seed is kept or shown."""

    learner: Any
    X: Any = None
    y: Any = None
    rows: int | None = None
    columns: int = 3
    unknowns: int = 2
    random: Any = None  # a Generator, for tests that must repeat

    def deal(self, homework: Homework, students: list[Student]) -> None:
        """Add a sheet for each of these students who has none yet."""
        waiting = _without_sheet(students, [Student(s.name, s.id) for s in homework.sheets])
        dealt = {_contents(sheet.paper) for sheet in homework.sheets}
        self.random = self.random or np.random.default_rng(secrets.randbits(128))
        with quietly(), progress.watch("Sheets", len(waiting)) as bar:
            standard = homework.standard = homework.standard or self._standard()

            def wanted(draft: Draft) -> bool:
                return draft.is_like(standard) and _contents(draft.paper) not in dealt

            drafts = self._drafts(int(standard["rows"]), wanted)
            for student, draft in zip(waiting, drafts, strict=False):
                homework.add(*student, draft.paper)
                dealt.add(_contents(draft.paper))
                bar.update()

    def _standard(self) -> dict[str, float]:
        """Work that is both usual, so that like sheets are soon found, and near half an hour."""
        samples, longest = [], max(ROWS) if self.X is None else len(self.X)
        for rows in [self.rows] if self.rows else [r for r in ROWS if r <= longest] or [longest]:
            try:
                samples.append(list(islice(self._drafts(rows), SAMPLE)))
            except ValueError:
                if not samples:  # the first length is the likeliest to serve
                    raise
        sample = min(samples, key=lambda drafts: median(map(_minutes_off, drafts)))
        sample += islice(self._drafts(len(sample[0].steps.table)), 2 * SAMPLE)

        def merit(draft: Draft) -> float:
            return sum(other.is_like(draft.work) for other in sample) / (3 + _minutes_off(draft))

        return max(sample, key=merit).work

    def _drafts(self, rows: int, wanted: Any = bool) -> Iterator[Draft]:
        failures: list[str] = []
        while len(failures) < PATIENCE:
            X = self.X
            if X is not None:
                X = X.iloc[:, np.sort(self.random.permutation(X.shape[1])[: self.columns])]
            table = seeded_table(X, self.y, self.random.bytes(16).hex(), rows, self.unknowns)
            try:
                draft = Draft(checked_trace(self.learner, *table))
            except ValueError as error:
                failures += [str(error)] * 8  # most likely the options are at fault
                continue
            if self.unknowns and not _uses_unknowns(draft.steps):
                failures.append("The unknown values played no part. Give more --unknowns.")
            elif not wanted(draft):
                failures.append("The table gives too few sheets that differ. Give a larger one.")
            else:
                failures.clear()
                yield draft
        raise ValueError(Counter(failures).most_common(1)[0][0])


def _without_sheet(students: list[Student], served: list[Student]) -> list[Student]:
    """Those who are new. The others may have changed their name, or else their id."""
    waiting, names, ids = list(students), {s.name for s in students}, {s.id for s in students}
    for same in (
        lambda new, old: new == old,
        lambda new, old: new.id and new.id == old.id and old.name not in names,
        lambda new, old: (
            new.name.casefold() == old.name.casefold()
            and (not new.id or not old.id or old.id in ids)
        ),  # as when a roster is numbered again
    ):
        for student in list(waiting):
            if earlier := next((other for other in served if same(student, other)), None):
                served.remove(earlier)
                waiting.remove(student)
    return waiting


def _minutes_off(draft: Draft) -> float:
    return abs(draft.work["minutes"] - HALF_AN_HOUR)


def _contents(paper: Paper) -> tuple[str, ...]:
    """A sheet's table, in whatever order its rows are."""
    return tuple(sorted(str(row[1:]) for row in paper.examples.rows))


def _minutes_of_sums(steps: Any) -> float:
    """The time for what is worked out and not written down: every candidate and every gain."""
    if isinstance(model := steps.model, MetaCombiner):
        if not isinstance(model.meta_, CN4 | DecisionTree):
            return 0
        objects = model.meta_table_.iloc[:, :-1]
        distinct = objects.loc[:, ~objects.T.duplicated()]  # equal columns are worked out once
        return _minutes_of_sums(trace(model.meta_, distinct, steps.table.labels))
    if isinstance(model, CN4):
        return MINUTES["candidate"] * sum(step.tried for step in steps if step.kind == "level")
    gains = 0
    for step in steps.filter("evaluate"):
        for attribute, cells in zip(model.attributes_, steps.table.cells.T, strict=True):
            cuts = len({cell for cell in cells[step.cases.rows] if not np.isnan(cell)}) - 1
            gains += max(cuts, 0) if attribute.numeric else cuts > 0
    return MINUTES["gain"] * gains


def _uses_unknowns(steps: Any) -> bool:
    """Does an unknown reach the model itself, and then a rule or test of the new case?"""
    model, unknown = steps.model, np.isnan(steps.table.cells)
    if isinstance(model, MetaCombiner):
        decisions = model.meta_table_.iloc[:, :-1].to_numpy()
        return bool((decisions != decisions[:, :1])[unknown.any(axis=1)].any())
    names = [attribute.name for attribute in steps.table.attributes]
    if isinstance(model, DecisionTree):
        met = [s for s in steps.filter("partition") if s.subsets.unknown.any()]
        reasons = model.explain(new_case(steps.table)).reasons if met else ()
        return any(reason.kind == "path" and reason.because for reason in reasons)
    holes = steps[0].holes.values()
    dropped, split = any(h.dropped for h in holes), any(h.spread is not None for h in holes)
    for step in steps.filter("rule"):
        tested = [names.index(selector.attribute) for selector in step.rule.selectors]
        shares = (step.before.shares() - step.examples.shares())[unknown[:, tested].any(axis=1)]
        taken = (shares > TOLERANCE) & (shares < (1 - TOLERANCE if split else 2))
        if (dropped or taken.any()) and hidden_column(steps.table) in tested:
            return True
    return False
