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
KEY = (
    "Recall is the share of a class's rows that are found.\n"
    "Precision is the share of its predictions that are right.\n"
    "Balanced accuracy is the mean of the recalls."
)


def copies(table: Table) -> Ints:
    """A number for each row, which it shares with its copies.

    A table of a few symbols repeats its rows by chance, as new cases will too. So equal rows are
    copies only if less than half as many are equal once each column is shuffled within each class.
    """
    rows, rng = pd.DataFrame(table.cells), np.random.default_rng(0)
    by_chance = sum(
        pd.DataFrame(rng.permuted(of_class, axis=0)).duplicated().sum()
        for _, of_class in rows.groupby(table.y)
    )
    if 2 * by_chance >= rows.assign(y=table.y).duplicated().sum():
        return np.arange(len(rows))
    return rows.groupby(list(rows), dropna=False).ngroup().to_numpy()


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
        return float(np.trace(self.confusion) / self.confusion.to_numpy().sum())

    @property
    def baseline(self) -> float:
        """The share of the most common class."""
        return float(self.confusion.sum(axis=1).max() / self.confusion.to_numpy().sum())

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
        classes, found = self.by_class.query("rows > 0"), []
        never = classes[classes["precision"].isna()]
        rare = classes[classes["rows"] < classes["rows"].max() / 2]
        missed = rare[rare["recall"] < LOW_RECALL]
        if len(never):
            found.append(f"The model never predicts {listed(never.index)}.")
        if len(seldom := missed.drop(never.index, errors="ignore")):
            found.append(
                f"The model finds only {seldom['right'].sum():,.0f} of the "
                f"{seldom['rows'].sum():,.0f} rows of {listed(seldom.index)}."
            )
        doubts = [Message(text) for text in found]
        if len(missed) and not weighted:
            remedy = " To make rare classes count as much, use ", Option("class_weight", "balanced")
            doubts[-1] = Message(doubts[-1], *remedy, ".")

        measure, ours, theirs = "accuracy", self.accuracy, self.baseline
        if weighted:
            measure, ours = "balanced accuracy", self.balanced_accuracy
            theirs = self.balanced_baseline
        if round(ours, 3) <= round(theirs, 3):  # as the figures are printed
            doubts.append(
                Message(
                    f"The model does not beat the baseline: its {measure} is {ours:.1%}, and "
                    f"always predicting {listed([classes['rows'].idxmax()])} gives {theirs:.1%}."
                )
            )
        return doubts
