"""A file of new cases, written again with each row's prediction, how sure it is and why."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from learnkit.core.arithmetic import first_max
from learnkit.core.messages import quietly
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
    >>> lk.predictions(lk.DecisionTree().fit(X, y), X.assign(windy=None)).iloc[3, :4].tolist()
    ['yes', np.float64(nan), np.float64(0.6), 'windy']
    """
    model = getattr(model, "model", model)
    votes = model.predict_proba(cases)
    best, chances = first_max(votes), np.full(votes.shape, np.nan)
    with quietly():  # the warnings about the cases have been given
        if model.calibration_:
            chances = model.chances(cases).to_numpy()
        unknowns = model.to_find_out(cases)
    columns = {
        "prediction": model.classes_[best],
        "probability": chances[np.arange(len(best)), best],
        "votes": votes.max(axis=1),
        "to_find_out": [", ".join(map(str, names)) for names in unknowns],
        "reason": _reasons(model.deciders(cases), model.classes_[best]),
    }
    return pd.DataFrame(columns, unknowns.index)


def predictions_csv(sheet: Sheet, predicted: pd.DataFrame) -> bytes:
    """The sheet's own cells beside their `predictions`, in the sheet's own style."""
    names, (separator, mark) = list(sheet.names), style_of(sheet)
    added = []
    for name, column in predicted.items():
        texts = [str(cell) for cell in column.tolist()]
        if name in ("probability", "votes"):
            texts = [f"{x:.4f}".replace(".", mark).replace("nan", "") for x in column.tolist()]
        added.append(texts)
        while name in names:
            name += "_new"
        names.append(name)
    rows = ([*cells, *more] for cells, *more in zip(sheet.cells.tolist(), *added, strict=True))
    return csv_bytes([names, *rows], separator)


def _reasons(deciders: pd.DataFrame, labels: NDArray[Any]) -> list[str]:
    """For each case its weightiest deciders, and first those that speak for its prediction."""
    position, share = deciders["position"].to_numpy(), deciders["share"].to_numpy()
    against = deciders["class"].to_numpy() != labels[position]
    ranked = deciders.iloc[np.lexsort((-share, against, position))]
    shown = ranked.groupby("position").head(MOST_DECIDERS)
    texts: list[list[str]] = [[] for _ in labels]
    holes = shown.get("through_unknown", np.zeros(len(shown), bool))
    columns = (column.tolist() for column in (shown.position, shown.text, shown.share, holes))
    for i, text, part, through_unknown in zip(*columns, strict=True):
        remarks = [f"share {part:.0%}"] if part < 0.995 else []
        if through_unknown:
            remarks.append("through an unknown")
        texts[i].append(f"{text} ({', '.join(remarks)})" if remarks else text)
    hidden = np.bincount(position, minlength=len(labels)) - MOST_DECIDERS
    return [
        " | ".join([*parts, f"and {more} more"] if more > 0 else parts)
        for parts, more in zip(texts, hidden.tolist(), strict=True)
    ]
