"""Repeated cross-validation, and all that it tells of a model."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from sklearn.base import clone

from learnkit.assessing.returning import Fold, held_out_report
from learnkit.assessing.validation import Verdict, copies, deal
from learnkit.combiner import MetaCombiner
from learnkit.combiner.classifiers import for_fold, vote_shares
from learnkit.core.arithmetic import Floats, Ints, first_max, plural, proportions
from learnkit.core.asking import SLOPES, calibrated, evidence
from learnkit.core.coding import as_frame, code_table, part_of
from learnkit.core.display import still
from learnkit.core.learner import Learner
from learnkit.core.messages import Message, message_of, quietly, refusal
from learnkit.core.parameters import as_seed, check_number
from learnkit.core.progress import watch
from learnkit.core.reporting import wilson
from learnkit.core.table import Table
from learnkit.rules import RuleList

MOST_REPEATS = 5
ENOUGH_ROWS = 4_000  # the default repeats classify about so many
# The folds share their training rows, and the final model is not theirs. So an accuracy varies
# more than a share of independent rows would: up to about twice as much. benchmarks/chances.py
# measures how often the interval holds.
SPREAD = 2


def assess(
    learner: Any, X: Any, y: Any, folds: int = 5, repeats: int | None = None, random_state: Any = 0
) -> "Assessment":
    """Measure a learner by repeated cross-validation, and fit it on all the rows.

    Parameters
    ----------
    learner : classifier
        It is left as it is. The fitted clone is the assessment's `model`.
    X, y
        As for `fit`.
    folds : int, default 5
        They are stratified, and rows that are copies of one another stay in one fold.
    repeats : int, optional
        By default 5 for a small table, and down to 1 for a long one or a combiner.
    random_state : int, default 0
        The seed of the folds.

    Examples
    --------
    >>> import learnkit as lk
    >>> X, y = lk.load("house-votes")
    >>> assessment = lk.assess(lk.CN4(prune=True), X, y, repeats=1)
    >>> low, high = assessment.interval
    >>> assessment.baseline < low < assessment.accuracy < high
    True
    >>> assessment.chances(X).shape
    (435, 2)
    """
    return measure(clone(learner).fit(X, y), X, y, folds, repeats, random_state)


def measure(
    model: Any,
    X: Any,
    y: Any,
    folds: int = 5,
    repeats: int | None = None,
    random_state: Any = 0,
    progress: Callable[[int, int], Any] = lambda done, total: None,
) -> "Assessment":
    """Assess a model that was fitted on X and y, and give it its chances."""
    with quietly():  # its own fit has given the warnings
        table = code_table(X, y)
    if repeats is None:
        most = 1 if isinstance(model, MetaCombiner) else MOST_REPEATS
        repeats = min(ENOUGH_ROWS // len(table), most) or 1
    check_number("folds", folds, 2, whole=True)
    check_number("repeats", repeats, 1, whole=True)
    rng, group = np.random.default_rng(as_seed(random_state)), copies(table)
    if (folds := min(folds, group.max() + 1)) < 2:
        raise ValueError("Accuracy was not measured. One row is too few.")

    learner = model
    if isinstance(model, RuleList):  # as text, a rule could name a value that a fold lacks
        rules = [*model.rules_, model.default_rule_]
        learner = clone(model).set_params(rules=rules, ordered=model.ordered_)
    votes, fitted = np.empty((repeats, len(table), len(table.classes))), []
    fold_of_row = [deal(table.y, group, folds, rng) for _ in range(repeats)]
    with watch("Validating", repeats * folds) as bar, part_of(table):
        for repeat, fold in product(range(repeats), range(folds)):
            unseen = fold_of_row[repeat] == fold
            seen = table.take(~unseen)
            try:
                trained = for_fold(learner, seen.labels).fit(seen.X, seen.labels)
            except ValueError as error:
                raise refusal("Accuracy was not measured. ", message_of(error)) from None
            shares = vote_shares(trained, table.X, table.classes)
            votes[repeat, unseen] = shares[unseen]
            fitted.append(Fold(trained, unseen, np.mean(first_max(shares) == table.y)))
            bar.update()
            progress(len(fitted), repeats * folds)
    model.calibration_ = calibrate(votes, table.y, 1 / np.bincount(group)[group])
    return Assessment(model, table, group, votes, fitted)


def calibrate(votes: Floats, y: Ints, weights: Floats) -> list[float]:
    """Fit `calibrated` to out-of-fold votes. Its biases undo any class weights.

    A row counts once, however often it was repeated or copied. So the penalty, which draws the
    chances towards the classes' shares, keeps a small table from making them sure.
    """
    repeats, _, classes = votes.shape
    votes, y = np.concatenate(votes), np.tile(y, repeats)
    weights = np.tile(weights, repeats) / repeats
    signs, truth = evidence(votes), y[:, None] == np.arange(classes)
    start = np.r_[np.zeros(SLOPES), np.log(proportions(np.bincount(y) + repeats))]

    def loss(numbers: Floats) -> tuple[float, Floats]:
        chances, shift = calibrated(votes, numbers), numbers - start
        errors = weights[:, None] * (chances - truth)
        gradient = np.r_[np.tensordot(errors, signs), errors.sum(axis=0)]
        return shift @ shift - weights @ np.log(chances[truth] + 1e-300), gradient + 2 * shift

    bounds = [(0, None)] * SLOPES + [(None, None)] * classes  # a vote never counts against a class
    return minimize(loss, start, jac=True, bounds=bounds).x.round(4).tolist()


@dataclass(frozen=True, eq=False, repr=False)
class Assessment:
    """A fitted `model`, and how its learner did on rows that it had not seen."""

    model: Any
    table: Table
    group: Ints  # rows that are copies of one another have one number
    votes: Floats  # out of fold: repeats × rows × classes
    fitted: list[Fold]

    @property
    def hits(self) -> pd.Series:
        """The share of the repeats in which each row was classified correctly."""
        return pd.Series((first_max(self.votes) == self.table.y).mean(axis=0), self.table.index)

    @cached_property
    def verdict(self) -> Verdict:
        """The confusion matrix and its measures. Its counts are means over the repeats."""
        repeats, predicted = len(self.votes), self.table.classes[first_max(self.votes)]
        total = Verdict.of(self.table.labels.repeat(repeats), predicted.T.ravel())
        return Verdict(total.confusion / repeats)

    @property
    def accuracy(self) -> float:
        """The share of unseen rows that were classified correctly."""
        return self.verdict.accuracy

    @property
    def baseline(self) -> float:
        """The accuracy of always predicting the most common class."""
        return self.verdict.baseline

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of the final model's accuracy.

        Repeats and copies add no rows, so they do not narrow it. It is wider where the folds'
        models differ much, because the final model may then differ from them too.
        """
        rows = len(self.table) / np.bincount(self.group)[self.group].mean()  # Kish, 1965
        of_a_row = self.accuracy * (1 - self.accuracy) or 1
        of_models = np.var([fold.accuracy for fold in self.fitted])
        low, high = wilson(self.accuracy, 1 / (SPREAD / rows + of_models / of_a_row))
        return float(low), float(high)

    @property
    def method(self) -> str:
        """How it was measured, in words."""
        repeats, copied = len(self.votes), len(self.table) - self.group.max() - 1
        words = f"{len(self.fitted) // repeats}-fold cross-validation"
        if repeats > 1:
            words += f", repeated {repeats} times"
        if copied:
            words += f", with {plural(copied, 'copied row')} kept in the fold of the original"
        return words

    @property
    def doubts(self) -> list[Message]:
        """What a reader must not overlook."""
        doubts = self.verdict.doubts(getattr(self.model, "class_weight", None))
        if not doubts and self.interval[0] <= self.baseline < self.accuracy:
            doubts.append(Message("With so few rows, its lead over the baseline may be luck."))
        if self.group.max() < len(self.table) / 2:
            doubts.append(Message("Most rows are repeats. The accuracy is for other kinds of row."))
        if isinstance(self.model, RuleList):
            doubts.append(Message("Rules that were written from these rows do worse on new ones."))
        return doubts

    @cached_property
    def report(self) -> pd.DataFrame:
        """As `model.report`, with counts of unseen rows and the column `returns`."""
        with quietly():
            return held_out_report(self.model, self.table, self.fitted, len(self.votes))

    @property
    def rules(self) -> pd.DataFrame:
        """The report without the default rule: a row for each rule or leaf that was learned."""
        return self.report.drop("default", errors="ignore")

    def chances(self, cases: Any) -> pd.DataFrame:
        """Each class's probability for each case, as it was measured on unseen rows."""
        if isinstance(self.model, Learner):
            return self.model.chances(cases)
        votes = vote_shares(self.model, cases, self.table.classes)
        chances = calibrated(votes, self.model.calibration_)
        return pd.DataFrame(chances, as_frame(cases).index, self.table.classes)

    def __repr__(self) -> str:
        low, high = self.interval
        return (
            f"Accuracy on unseen rows: {self.accuracy:.1%}, with a 95% interval of {low:.1%} to "
            f"{high:.1%}.\nAlways saying '{self.table.labels.mode()[0]}' would be right "
            f"{self.baseline:.1%} of the time.\nMeasured by {self.method}."
        )

    def _repr_html_(self) -> str:
        return still(self)
