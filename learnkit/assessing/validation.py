"""Folds for any table, however small or rare its classes, and a verdict on predictions."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from learnkit.core.arithmetic import Ints
from learnkit.core.messages import Message, Option, listed
from learnkit.core.table import Table

LOW_RECALL = 0.25
MOST_MIXED = 0.1


def copies(table: Table) -> Ints:
    """A number for each row, which it shares with its copies.

    A table of a few symbols repeats its rows by chance, as new cases will too. So the equal rows
    of a class are copies only if less than half as many are equal once each column is shuffled.
    """
    cells, y = pd.DataFrame(table.cells), pd.Series(table.y)
    record_numbers = (cells.nunique() == len(cells)) & (cells % 1 == 0).all()
    cells.loc[:, record_numbers] = 0  # A copy may have been given its own.
    rng, copied = np.random.default_rng(0), np.zeros(len(table), bool)
    for _, rows in cells.groupby(y):
        by_chance = pd.DataFrame(rng.permuted(rows, axis=0)).duplicated().sum()
        copied[rows.index] = rows.duplicated().sum() > 2 * by_chance
    alike = cells.groupby(list(cells), dropna=False).ngroup()
    # A copy keeps its class. Equal rows that often differ in class are separate events.
    if (y[copied].groupby(alike).transform("nunique") > 1).mean() > MOST_MIXED:
        copied[:] = False
    return pd.factorize(np.where(copied, alike * len(table.classes) + y, -1 - y.index))[0]


def deal(y: Ints, group: Ints, folds: int, rng: np.random.Generator) -> Ints:
    """Each row's fold. Shuffle the groups, sort them by class, and deal them out like cards."""
    _, first = np.unique(group, return_index=True)
    order = np.lexsort((rng.random(len(first)), y[first]))
    return order.argsort()[group] % folds


@dataclass(frozen=True, eq=False)
class Verdict:
    """How some predictions fared, beside the baseline of always saying the most common class.

    >>> verdict = Verdict.of(["good"] * 9 + ["bad"], ["good"] * 10)
    >>> verdict.accuracy, verdict.baseline, verdict.by_class["recall"].to_dict()
    (0.9, 0.9, {'bad': 0.0, 'good': 1.0})
    >>> print(verdict.doubts()[0])
    The model never predicts 'bad'. To make rare classes count as much, use class_weight='balanced'.
    """

    KEY = (
        "Recall is the share of a class's rows that are found.\n"
        "Precision is the share of its predictions that are right."
    )

    confusion: pd.DataFrame  # a row for each true class, and a column for each predicted one

    @classmethod
    def of(cls, labels: Any, predicted: Any) -> "Verdict":
        """Count the true labels against the predicted ones."""
        both = np.concatenate([np.asarray(labels, object), np.asarray(predicted, object)])
        codes, classes = pd.factorize(both, sort=True)
        counts = np.zeros((len(classes), len(classes)), dtype=int)
        np.add.at(counts, tuple(codes.reshape(2, -1)), 1)
        return cls(pd.DataFrame(counts, classes, classes))

    @cached_property
    def by_class(self) -> pd.DataFrame:
        """Each class's rows, how many are right, its recall and its precision (NaN if unsaid)."""
        rows, said = self.confusion.sum(axis=1), self.confusion.sum(axis=0)
        right = pd.Series(np.diag(self.confusion), rows.index)
        columns = {"rows": rows, "right": right, "recall": right / rows, "precision": right / said}
        return pd.DataFrame(columns)

    @property
    def mistakes(self) -> list[str]:
        """A sentence on each kind of mistake, the most common first."""
        counts = self.confusion.stack().sort_values(ascending=False, kind="stable")
        rows = self.by_class["rows"]
        return [
            f"{n:,.0f} of the {rows[true]:,.0f} rows of '{true}' were taken for '{said}'."
            for (true, said), n in counts.items()
            if true != said and n > 0.5
        ]

    @property
    def accuracy(self) -> float:
        """The share of the rows that are right."""
        return float(self.by_class.right.sum() / self.by_class.rows.sum())

    @property
    def baseline(self) -> float:
        """The share of the most common class."""
        return float(self.by_class.rows.max() / self.by_class.rows.sum())

    @property
    def balanced_accuracy(self) -> float:
        """The mean of the classes' recalls."""
        return float(self.by_class["recall"].mean())

    @property
    def balanced_baseline(self) -> float:
        """The balanced accuracy of always saying one class."""
        return 1 / int(self.by_class["recall"].count())

    def doubts(self, weighted: object = False) -> list[Message]:
        """What a reader must not overlook. A model with class weights is judged by its recalls."""
        classes, doubts = self.by_class.query("rows > 0"), []
        never = classes[classes.precision.isna()]
        missed = classes[(classes.rows < classes.rows.max() / 2) & (classes.recall < LOW_RECALL)]
        if len(never):
            doubts.append(Message(f"The model never predicts {listed(never.index)}."))
        if len(seldom := missed.dropna()):
            found = f"{seldom.right.sum():,.0f} of the {seldom.rows.sum():,.0f} rows"
            doubts.append(Message(f"The model finds only {found} of {listed(seldom.index)}."))
        if len(missed) and not weighted:
            remedy = " To make rare classes count as much, use ", Option("class_weight", "balanced")
            doubts[-1] = Message(doubts[-1], *remedy, ".")

        measure, ours, theirs = "accuracy", self.accuracy, self.baseline
        if weighted:
            measure, ours = "balanced accuracy", self.balanced_accuracy
            theirs = self.balanced_baseline
        if round(ours, 3) <= round(theirs, 3):  # as the figures are printed
            figures = f"its {measure} is {ours:.1%}, and the most common class gives {theirs:.1%}."
            doubts.append(Message("The model does not beat the baseline: ", figures))
        return doubts
