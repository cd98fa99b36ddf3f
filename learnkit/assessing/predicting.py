"""New cases, written again with each row's prediction, how sure it is and why."""

from copy import copy
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from learnkit.assessing.validation import Verdict
from learnkit.core.arithmetic import first_max
from learnkit.core.learner import Learner
from learnkit.core.messages import quietly
from learnkit.readers.meaning import interpret
from learnkit.readers.sheet import Sheet
from learnkit.readers.spreadsheet import csv_bytes, style_of

MOST_DECIDERS = 7  # in one reason; a case with many unknowns may reach hundreds of leaves


def predictions(model: Any, cases: Any) -> pd.DataFrame:
    """Each case's `prediction`, `probability`, `votes`, `to_find_out` and `reason`.

    `model` is an assessment, or a fitted learnkit model. `votes` is the predicted class's share of
    the vote. `probability` is its chance as `assess` measured it, or NaN if that was never done.

    Examples
    --------
    >>> import learnkit as lk
    >>> X, y = lk.load("weather-nominal")
    >>> lk.predictions(lk.DecisionTree().fit(X, y), X[3:4].assign(windy=None)).iloc[:, :4]
      prediction  probability  votes to_find_out
    3        yes          NaN    0.6       windy
    """
    model = getattr(model, "model", model)
    if not isinstance(model, Learner):
        raise TypeError("Only learnkit's own models give reasons. Use assessment.chances(cases).")
    votes = model.predict_proba(cases)
    best = first_max(votes)
    with quietly():  # the warnings about the cases have been given
        chances = model.chances(cases).to_numpy() if model.calibration_ else votes * np.nan
        unknowns = model.to_find_out(cases)
    columns = {
        "prediction": model.classes_[best],
        "probability": chances[np.arange(len(best)), best],
        "votes": votes.max(axis=1),
        "to_find_out": [", ".join(map(str, names)) for names in unknowns],
        "reason": _reasons(model.deciders(cases), model.classes_[best]),
    }
    return pd.DataFrame(columns, unknowns.index)


def _reasons(deciders: pd.DataFrame, labels: np.ndarray) -> list[str]:
    """For each case its weightiest deciders, and first those that speak for its prediction."""
    against = deciders["class"] != labels[deciders["position"]]
    reasons: list[list[str]] = [[] for _ in labels]
    for line in deciders.iloc[np.lexsort((-deciders["share"], against))].itertuples():
        remarks = [f"share {line.share:.0%}"] if line.share < 0.995 else []
        if getattr(line, "through_unknown", False):
            remarks.append("through an unknown")
        reasons[line.position].append(f"{line.text} ({', '.join(remarks)})".removesuffix(" ()"))
    for texts in reasons:
        if hidden := texts[MOST_DECIDERS:]:
            texts[MOST_DECIDERS:] = [f"and {len(hidden)} more"]
    return [" | ".join(texts) for texts in reasons]


class Classified(NamedTuple):
    """New cases with their predictions. `y` and `verdict` are None if no row has a class."""

    sheet: Sheet
    cases: pd.DataFrame
    table: pd.DataFrame
    y: pd.Series | None = None
    verdict: Verdict | None = None

    @property
    def remark(self) -> str:
        """Why there are no probabilities, if there are none."""
        if self.table["probability"].count():
            return ""
        return "The column probability is empty: no cross-validation has measured this model."

    def csv(self) -> bytes:
        """The file of predictions: the sheet's own cells and the new ones, in the sheet's style."""
        names, (separator, mark) = list(self.sheet.names), style_of(self.sheet)
        for name in self.table:
            while name in names:
                name += "_new"
            names.append(name)
        added = self.table.astype(str)
        for name in ("probability", "votes"):
            added[name] = [
                f"{x:.4f}".replace(".", mark).replace("nan", "") for x in self.table[name]
            ]
        return csv_bytes([names, *np.hstack([self.sheet.cells, added]).tolist()], separator)


def classify(model: Learner, sheet: Sheet, **reading: Any) -> Classified:
    """Read a sheet as the model's training file was read, and classify its rows."""
    model = copy(model)
    model.pieces_ = model._pieces_to_keep()  # so that it answers as it will from its file
    # In a file with no header and no class column, the class's name belongs to another column.
    whole = not sheet.headerless or len(sheet.names) == model.reading_.get("columns")
    target = model.target_ if whole and model.target_ in sheet.names else None
    cases, y = interpret(sheet, target, like=model, **reading)
    table = predictions(model, cases)
    if y is None or not y.count():
        return Classified(sheet, cases, table)
    truth = model._checked_labels(cases[y.notna()], y.dropna(), y.count())
    predicted = table["prediction"][y.notna()]
    return Classified(sheet, cases, table, y, Verdict.of(truth.astype(str), predicted.astype(str)))
