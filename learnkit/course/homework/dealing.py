"""Dealing sheets that differ, take like work, and really use their routine or letters."""

import secrets
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from learnkit.combiner import MetaCombiner
from learnkit.core import progress
from learnkit.core.arithmetic import TOLERANCE
from learnkit.core.learner import Learner
from learnkit.core.messages import quietly, warn
from learnkit.core.tracing import Trace, trace
from learnkit.course.homework.record import Homework, Student, Work
from learnkit.course.homework.sheets.paper import Paper
from learnkit.course.homework.sheets.parts import hidden_column, new_case
from learnkit.course.homework.sheets.seeded_tables import seeded_table
from learnkit.course.homework.worksheets import checked, set_out
from learnkit.rules import CN4
from learnkit.trees import DecisionTree

# Our guess at the minutes that a student needs. It has not been measured in a class.
PER_ANSWER, PER_CANDIDATE, PER_GAIN = 0.25, 0.08, 2
HALF_AN_HOUR = 30
ROWS = (10, 8, 12, 14, 6)  # the lengths to choose from
SAMPLE = 12  # sheets of each length, to see what is usual
PATIENCE = 200  # tables in a row that do not serve


@dataclass
class Drawn:
    """A sheet that may be dealt."""

    steps: Trace

    @cached_property
    def paper(self) -> Paper:
        return set_out(self.steps)

    @cached_property
    def work(self) -> Work:
        answers = sum(place.blank.asked for place in self.paper.places)
        minutes = round(answers * PER_ANSWER + _minutes_of_sums(self.steps), 1)
        return Work(len(self.steps.table), _searches(self.steps), answers, minutes)

    def is_like(self, standard: Work, slack: float = 1) -> bool:
        return (
            abs(_searches(self.steps) - standard.searches) <= slack - 1  # the quickest test first
            and abs(self.work.answers - standard.answers) <= 0.06 * slack * standard.answers
            and abs(self.work.minutes - standard.minutes) <= 0.1 * slack * standard.minutes
        )


@dataclass
class Dealer:
    """Draws small tables from X and y, or invents them. No seed is kept or shown."""

    learner: Learner
    X: pd.DataFrame | None = None
    y: pd.Series | None = None
    columns: int = 3
    unknowns: int = 2

    def standard(self, rows: int | None) -> Work:
        """Work that is both usual, so that like sheets are soon found, and near half an hour."""
        sample: list[Drawn] = []
        longest = max(ROWS) if self.X is None else len(self.X)
        for length in [rows] if rows else dict.fromkeys(min(n, longest) for n in ROWS):
            try:
                sample += islice(self._draws(length), 2 * SAMPLE if rows else SAMPLE)
            except ValueError:
                if not sample:  # the first length is the likeliest to serve
                    raise

        def merit(work: Work) -> float:
            like = sum(other.work.rows == work.rows and other.is_like(work) for other in sample)
            return like / (3 + abs(work.minutes - HALF_AN_HOUR))

        return max((drawn.work for drawn in sample), key=merit)

    def deal(self, homework: Homework, students: list[Student]) -> None:
        """Add a sheet for each of these students."""
        dealt = {_contents(sheet.paper) for sheet in homework.sheets}
        draws = self._draws(homework.standard.rows)
        with progress.watch("Sheets", len(students)) as bar:
            for student in students:
                paper = _next_like(homework.standard, draws, dealt)
                homework.add(student, paper)
                dealt.add(_contents(paper))
                bar.update()

    def _draws(self, rows: int) -> Iterator[Drawn]:
        """Sheets on which the unknowns matter. Once one is found, there is no end of them."""
        random = np.random.default_rng(secrets.randbits(128))
        failures, found = Counter[str](), False
        while found or failures.total() < 2 * PATIENCE:
            X = self.X
            if X is not None:
                X = X.iloc[:, np.sort(random.permutation(X.shape[1])[: self.columns])]
            table = seeded_table(X, self.y, random.bytes(16).hex(), rows, self.unknowns)
            try:
                with quietly():
                    steps = checked(trace(self.learner, *table))
                    serves = not self.unknowns or _uses_unknowns(steps)
            except ValueError as error:
                failures[str(error)] += 8  # most likely the options are at fault
                continue
            if serves:
                found = True
                yield Drawn(steps)
            failures["The unknown values played no part. Give more --unknowns."] += 1
        raise ValueError(max(failures, key=failures.__getitem__))


def _next_like(standard: Work, draws: Iterator[Drawn], dealt: set[str]) -> Paper:
    """A new sheet with like work. A long search asks for less and less, so that it ends."""
    for tries, drawn in enumerate(islice(draws, 10 * PATIENCE)):
        slack = max(1, tries / PATIENCE) ** 2
        if drawn.is_like(standard, slack) and _contents(drawn.paper) not in dealt:
            if slack > 1:
                warn("Like sheets are rare in this table, so some differ more in their work.")
            return drawn.paper
    raise ValueError("The table gives too few sheets that differ. Give a larger one.")


def _searches(steps: Trace) -> int:
    return sum(step.kind in ("rule", "evaluate") for step in steps)


def _contents(paper: Paper) -> str:
    """A sheet's table, in whatever order its rows are."""
    return str(sorted(row[1:] for row in paper.examples.rows))


def _minutes_of_sums(steps: Trace) -> float:
    """The time for what is worked out and not written down: every candidate and every gain."""
    model, table = steps.model, steps.table
    if isinstance(model, MetaCombiner) and isinstance(model.meta_, CN4 | DecisionTree):
        objects = model.meta_table_.iloc[:, :-1]
        distinct = objects.loc[:, ~objects.T.duplicated()]  # equal columns are worked out once
        with quietly():
            return _minutes_of_sums(trace(model.meta_, distinct, table.labels))
    minutes = PER_CANDIDATE * sum(step.tried for step in steps if step.kind == "level")
    for step in (step for step in steps if step.kind == "evaluate"):
        for attribute, cells in zip(table.attributes, table.cells[step.cases.rows].T, strict=True):
            cuts = max(pd.Series(cells).nunique() - 1, 0)
            minutes += PER_GAIN * (cuts if attribute.numeric else cuts > 0)
    return minutes


def _uses_unknowns(steps: Trace) -> bool:
    """Does an unknown reach the model itself, and then a rule or test of the new case?"""
    model, unknown = steps.model, np.isnan(steps.table.cells)
    if isinstance(model, MetaCombiner):
        decisions = model.meta_table_.iloc[:, :-1].to_numpy()
        return bool((decisions != decisions[:, :1])[unknown.any(axis=1)].any())
    if isinstance(model, DecisionTree):
        met = any(step.subsets.unknown.any() for step in steps.filter("partition"))
        reasons = model.explain(new_case(steps.table)).reasons if met else ()
        return any(reason.kind == "path" and reason.because for reason in reasons)
    names, holes = [a.name for a in steps.table.attributes], steps[0].holes.values()
    dropped, split = any(h.dropped for h in holes), any(h.spread for h in holes)
    for step in steps.filter("rule"):
        tested = [names.index(selector.attribute) for selector in step.rule.selectors]
        shares = (step.before.shares() - step.examples.shares())[unknown[:, tested].any(axis=1)]
        taken = (shares > TOLERANCE) & (shares < (1 - TOLERANCE if split else 2))
        if (dropped or taken.any()) and hidden_column(steps.table) in tested:
            return True
    return False
