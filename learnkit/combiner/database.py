"""What the second level sees: the base classifiers' decisions, and none of the attributes."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from learnkit.combiner.classifiers import Classes, Classifier, Classifiers, decide, vote_shares
from learnkit.core.arithmetic import Bools, Floats, Ints
from learnkit.core.table import Table

FOLDS_KEPT = 8  # Only the "weighted" judge uses the classifiers of the first folds again.


class MetaDatabase:
    """A meta-object for each example: the base decisions on it, and its true class."""

    def __init__(self, table: Table, names: list[str], with_shares: bool = False) -> None:
        self.table, self.labels, self.weights = table, table.labels, table.weights
        self.classifiers: dict[str, list[Classifier]] = {name: [] for name in names}
        self._decided = {name: np.empty(len(table), np.intp) for name in names}
        shape = len(table), len(table.classes)
        self._shares = {name: np.empty(shape) for name in names if with_shares}

    def add(self, name: str, examining: Bools, decisions: Ints, classifier: Classifier) -> None:
        """Enter one base classifier's decisions on one fold."""
        self._decided[name][examining] = decisions
        if self._shares:
            held_out = self.table.X[examining]
            self._shares[name][examining] = vote_shares(classifier, held_out, self.table.classes)
        if len(self.classifiers[name]) < FOLDS_KEPT:
            self.classifiers[name].append(classifier)

    @property
    def decisions(self) -> pd.DataFrame:
        """A column of out-of-fold decisions for each base learner."""
        return meta_objects(self._decided, self.table.classes, self.table.index)

    @property
    def shares(self) -> pd.DataFrame:
        """Each base learner's out-of-fold `predict_proba`."""
        return _side_by_side(self._shares, self.table.classes, self.table.index)

    @property
    def accuracy(self) -> pd.Series:
        """The share of the examples' weight that each base learner decided rightly."""
        right = pd.DataFrame(self._decided).eq(self.table.y, axis="index")
        return pd.Series(np.average(right, 0, self.weights), right.columns, name="accuracy")

    def to_frame(self) -> pd.DataFrame:
        """The decisions, and then the true class."""
        table = self.table
        truth = f"true {table.target}" if table.target in self._decided else table.target
        return meta_objects({**self._decided, truth: table.y}, table.classes, table.index)


class MetaCases(NamedTuple):
    """The meta-objects of new cases. A base classifier is asked only when a judge looks."""

    base: Classifiers
    X: pd.DataFrame
    classes: Classes

    @property
    def decisions(self) -> pd.DataFrame:
        decided = {name: decide(c, self.X, self.classes) for name, c in self.base.items()}
        return meta_objects(decided, self.classes, self.X.index)

    @property
    def shares(self) -> pd.DataFrame:
        shares = {name: vote_shares(c, self.X, self.classes) for name, c in self.base.items()}
        return _side_by_side(shares, self.classes, self.X.index)


def meta_objects(
    decisions: dict[Any, Ints], classes: Classes, index: pd.Index | None
) -> pd.DataFrame:
    """A row of base decisions for each example. They are symbols, even if they look numeric."""
    kind = pd.CategoricalDtype(classes)
    columns = {name: pd.Categorical.from_codes(d, dtype=kind) for name, d in decisions.items()}
    return pd.DataFrame(columns, index=index)


def codes(objects: pd.DataFrame) -> Ints:
    """The reverse of `meta_objects`: a row of positions among the classes for each example."""
    return np.column_stack([objects[name].cat.codes for name in objects])


def _side_by_side(shares: dict[str, Floats], classes: Classes, index: pd.Index) -> pd.DataFrame:
    return pd.concat({name: pd.DataFrame(s, index, classes) for name, s in shares.items()}, axis=1)
