"""Dealing sheets that differ, take like work, and really use their routine or letters."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from learnkit.combiner import MetaCombiner
from learnkit.core import progress
from learnkit.core.coding import code_table
from learnkit.core.learner import Learner
from learnkit.core.messages import quietly, warn
from learnkit.core.tracing import Trace, trace
from learnkit.course.homework.record import Homework, Student, Work
from learnkit.course.homework.sheets.paper import Paper
from learnkit.course.homework.sheets.parts import hidden_column, new_case, steps_of
from learnkit.course.homework.sheets.seeded_tables import seeded_table
from learnkit.course.homework.worksheets import checked, set_out
from learnkit.rules.steps import BeamLevel, Prepared, RuleAdded
from learnkit.trees import DecisionTree
from learnkit.trees.steps import Evaluated, Partitioned

# Our guess at the minutes that a student needs. It has not been measured in a class.
PER_ANSWER, PER_CANDIDATE, PER_GAIN = 0.25, 0.08, 2
HALF_AN_HOUR = 30
ROWS = (10, 8, 12, 14, 6)  # the lengths to choose from
SAMPLE = 14  # sheets of each length, to see what is usual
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
    X: pd.DataFrame | None
    y: pd.Series | None
    columns: int
    unknowns: int

    def __post_init__(self) -> None:
        if self.X is not None:  # People's names must not reach a sheet.
            self.X = self.X.loc[:, [a.testable for a in code_table(self.X, self.y).attributes]]

    @quietly()
    def standard(self, rows: int | None) -> Work:
        """Work that is both usual, so that like sheets are soon found, and near half an hour."""
        sample: list[Drawn] = []
        for length in [rows] if rows else ROWS:
            try:
                sample += islice(self._draws(length), SAMPLE)
            except ValueError:
                if not sample:  # the first length is the likeliest to serve
                    raise

        def merit(work: Work) -> float:
            like = sum(other.work.rows == work.rows and other.is_like(work) for other in sample)
            return like / (3 + abs(work.minutes - HALF_AN_HOUR))

        return max((drawn.work for drawn in sample), key=merit)

    @quietly()
    def deal(self, homework: Homework, students: list[Student]) -> None:
        """Add a sheet for each of these students."""
        draws = self._draws(homework.standard.rows)
        with progress.watch("Sheets", len(students)) as bar:
            for student in students:
                homework.add(student, _next_like(homework, draws))
                bar.update()

    def _draws(self, rows: int) -> Iterator[Drawn]:
        """Sheets on which the unknowns matter. Once one is found, there is no end of them."""
        random, patience = np.random.default_rng(secrets.randbits(128)), 2.0 * PATIENCE
        problem = ValueError("The unknown values played no part. Give more --unknowns.")
        while (patience := patience - 1) > 0:
            X = self.X
            if X is not None:
                X = X.iloc[:, np.sort(random.permutation(X.shape[1])[: self.columns])]
            table = seeded_table(X, self.y, random.bytes(16).hex(), rows, self.unknowns)
            try:
                steps = checked(trace(self.learner, *table))
            except ValueError as error:  # most likely the options are at fault
                problem, patience = error, patience - 8
                continue
            if not self.unknowns or _uses_unknowns(steps):
                patience = np.inf
                yield Drawn(steps)
        raise problem


def _next_like(homework: Homework, draws: Iterator[Drawn]) -> Paper:
    """A new sheet with like work. A long search asks for less and less, so that it ends."""
    dealt = {_contents(sheet.paper) for sheet in homework.sheets}
    for tries, drawn in enumerate(islice(draws, 10 * PATIENCE)):
        slack = max(1, tries / PATIENCE) ** 2
        if drawn.is_like(homework.standard, slack) and _contents(drawn.paper) not in dealt:
            if slack > 1:
                warn("Like sheets are rare in this table, so some differ more.", always=True)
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
    if isinstance(getattr(model, "meta_", None), Learner):
        objects = model.meta_table_.iloc[:, :-1]
        distinct = objects.loc[:, ~objects.T.duplicated()]  # equal columns are worked out once
        return _minutes_of_sums(trace(model.meta_, distinct, table.labels))
    minutes = PER_CANDIDATE * sum(step.tried for step in steps_of(BeamLevel, steps))
    for step in steps_of(Evaluated, steps):
        values = table.X.iloc[step.cases.rows].nunique()
        for attribute, cuts in zip(table.attributes, (values - 1).clip(0), strict=True):
            minutes += PER_GAIN * (cuts if attribute.numeric else cuts > 0)
    return minutes


def _uses_unknowns(steps: Trace) -> bool:
    """Does an unknown reach the model itself, and then a rule or test of the new case?"""
    model = steps.model
    if isinstance(model, MetaCombiner):
        divided = model.meta_table_.iloc[:, :-1].nunique(axis=1) > 1
        return (divided & steps.table.X.isna().any(axis=1)).any()
    if isinstance(model, DecisionTree):
        met = any(step.subsets.unknown.any() for step in steps_of(Partitioned, steps))
        return met and model.deciders(new_case(steps.table).to_frame().T)["through_unknown"].any()
    if not (holes := steps_of(Prepared, steps)[0].holes.get(hidden_column(steps.table))):
        return False
    most = 0.99 if holes.spread else 1  # of a row that is split, only a part must go
    return any(
        holes.dropped or any(0.01 < share <= most for share in step.shares[holes.rows])
        for step in steps_of(RuleAdded, steps)
        if holes.attribute.name in [selector.attribute for selector in step.rule.selectors]
    )
