"""What rules and trees can both be asked: which rule or leaf decides a row, and how well."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri
from sklearn.utils.validation import check_is_fitted

from learnkit.core import sql
from learnkit.core.arithmetic import Floats, Ints, proportions
from learnkit.core.learner import Learner

COLUMNS = ["text", "class", "rows", "right", "precision", "low", "high"]
COLUMNS += ["training_precision", "through_unknown"]


class Decider(NamedTuple):
    """One rule or leaf, with the cases that it decides."""

    name: Hashable  # its number, or "default"
    text: str
    target: int  # the position of its class
    counts: Floats  # the training weight of each class
    columns: list[int]  # those that it tests
    rows: Ints
    shares: Floats  # of each of those rows


class Readable(Learner):
    """A model made of rules, or of leaves that can be read as rules."""

    _part: ClassVar[str]  # what the index of its report counts

    def _deciders(self, cells: Floats) -> Iterator[Decider]:
        """Every rule or leaf, in the order in which the model prints them."""
        raise NotImplementedError

    def _more_to_report(self, cells: Floats, y: Ints, deciders: list[Decider]) -> dict[str, Any]:
        """Any further columns of the report."""
        return {}

    def _as_sql(self) -> sql.Program:
        raise NotImplementedError

    def report(self, X: Any, y: Any) -> pd.DataFrame:
        """How each rule or leaf does on some rows, which should be new to the model.

        A piece of a row counts by its share. The columns are:

        - `text` and `class`: the rule.
        - `rows`: the rows that it decides. An unordered rule counts all on which it fires.
        - `right` and `precision`: the number and the share of those that have its class.
        - `low` and `high`: the 95% Wilson interval of that precision.
        - `training_precision`: the same share in training, with any class weights undone.
        - `through_unknown`: those of its rows that are unknown in a column that it tests.
        - `accuracy_without`, for rules: the model's accuracy on all the rows without this rule.

        Examples
        --------
        >>> import learnkit as lk
        >>> X, y = lk.load("credit-approval")
        >>> rules = lk.CN4(prune=True).fit(X[::2], y[::2])
        >>> float(rules.report(X[1::2], y[1::2])["rows"].sum())
        345.0
        """
        return inspect(self, X, y)[0]

    def deciders(self, X: Any) -> pd.DataFrame:
        """The rules or leaves that decide each row of X, with a line for each that takes part.

        The columns are the row's `position` in X, the `rule` (as in the index of `report`), its
        `text` and `class`, the `share` of the row that it takes, and `through_unknown`.

        Examples
        --------
        >>> import learnkit as lk
        >>> X, y = lk.load("weather-nominal")
        >>> lk.DecisionTree().fit(X, y).deciders(X)["text"][2]
        'IF outlook = overcast THEN play = yes'
        """
        cells = self._cells(self._cases(X))
        return _lines(self, list(self._deciders(cells)), np.isnan(cells))

    def to_sql(self, table: str | Sequence[str], column: str = "prediction") -> str:
        """A SELECT that gives a table's columns, and the prediction as one more.

        NULL, and a value that training never saw, is treated exactly as the routine or the letter
        treats an unknown. Where SQL cannot say that, an error names one for which it can.

        Parameters
        ----------
        table : str or tuple of str
            The table's name, or its schema and its name.
        column : str, default "prediction"
            The name of the new column.

        Examples
        --------
        >>> import sqlite3
        >>> import learnkit as lk
        >>> X, y = lk.load("weather-nominal")
        >>> database = sqlite3.connect(":memory:")
        >>> _ = X.to_sql("cases", database, index=False)
        >>> database.execute(lk.CN4().fit(X, y).to_sql("cases")).fetchone()
        ('sunny', 'hot', 'high', 'FALSE', 'no')
        >>> database.close()
        """
        check_is_fitted(self)
        if column in [attribute.name for attribute in self.attributes_]:
            raise ValueError(f"The table has a column {column!r}. Choose another with column=.")
        return sql.select(self._as_sql(), self.classes_.tolist(), table, column)


def inspect(model: Readable, X: Any, y: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Send the rows through a model once, for what `report` and `deciders` give."""
    cells = model._cells(model._checked_cases(X))
    position = {label: r for r, label in enumerate(model.classes_.tolist())}
    truth = np.array([position.get(c, -1) for c in model._checked_labels(X, y, len(cells))])
    deciders, unknown = list(model._deciders(cells)), np.isnan(cells)

    rows = np.array([d.shares.sum() for d in deciders])
    right = np.array([d.shares @ (truth[d.rows] == d.target) for d in deciders])
    targets = [d.target for d in deciders]
    training = np.array([d.counts for d in deciders]) / model.class_weight_
    own = proportions(training)[np.arange(len(deciders)), targets]
    columns = {
        "text": [d.text for d in deciders],
        "class": model.classes_[targets],
        "training_precision": np.where(training.any(axis=1), own, np.nan),
    }
    rules = pd.DataFrame(columns, pd.Index([d.name for d in deciders], name=model._part))
    through_unknown = np.array([d.shares @ _through_unknown(d, unknown) for d in deciders])
    more = model._more_to_report(cells, truth, deciders)
    report = tabulate(rules, rows, right, through_unknown).assign(**more)
    return report, _lines(model, deciders, unknown)


def tabulate(rules: pd.DataFrame, rows: Floats, right: Floats, unknown: Floats) -> pd.DataFrame:
    """A report of some rules, from their counts."""
    precision = right / np.where(rows > 0, rows, np.nan)
    low, high = wilson(precision, rows)
    report = rules.assign(rows=rows, right=right, precision=precision, low=low, high=high)
    return report.assign(through_unknown=unknown).reindex(columns=COLUMNS)


def _lines(model: Readable, deciders: list[Decider], unknown: Any) -> pd.DataFrame:
    of_line = np.repeat(np.arange(len(deciders)), [len(d.rows) for d in deciders])
    lines = {
        "position": np.concatenate([d.rows for d in deciders]),
        "rule": np.array([d.name for d in deciders], object)[of_line],
        "text": np.array([d.text for d in deciders], object)[of_line],
        "class": model.classes_[[d.target for d in deciders]][of_line],
        "share": np.concatenate([d.shares for d in deciders]),
        "through_unknown": np.concatenate([_through_unknown(d, unknown) for d in deciders]),
    }
    return pd.DataFrame(lines).sort_values("position", kind="stable", ignore_index=True)


def wilson(share: Floats | float, n: Floats | float) -> tuple[Floats, Floats]:
    """The 95% interval of a share that was measured on n rows (Wilson, 1927).

    >>> np.round(wilson(2 / 8, 8), 3).tolist()
    [0.071, 0.591]
    """
    z = ndtri(0.975)
    middle = (share * n + z**2 / 2) / (n + z**2)
    margin = z * np.sqrt(share * (1 - share) * n + z**2 / 4) / (n + z**2)
    return (middle - margin).clip(0, 1), (middle + margin).clip(0, 1)


def _through_unknown(decider: Decider, unknown: Any) -> Any:
    return unknown[decider.rows[:, None], decider.columns].any(axis=1)
