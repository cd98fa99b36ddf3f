"""What `learnkit fit` prints around the model."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from learnkit.arithmetic import exact, plural
from learnkit.cli.terminal import visible
from learnkit.coding import DataWarning
from learnkit.combiner.folds import partition
from learnkit.parallel import run_jobs


def columns(X: pd.DataFrame, y: pd.Series) -> str:
    """The size of a table, and each column's kind, unknowns and values."""
    rows = [("column", "kind", "unknown", "values")]
    for name, column in X.items():
        kind = "numeric" if column.dtype.kind == "f" else "symbolic"
        rows.append((str(name), kind, f"{column.isna().mean():.1%}", _values(column)))
    rows.append((str(y.name), "class", "", _values(y, counts=True)))
    names = [visible(row[0]).replace("\n", " ") for row in rows]
    width = max(map(len, names))
    lines = [
        f"{name:{width}}  {kind:8}  {share:>7}  {values}".replace("\n", " ").rstrip()
        for name, (_, kind, share, values) in zip(names, rows, strict=True)
    ]
    unknown = X.isna().to_numpy()
    head = (
        f"{plural(len(X), 'row')} and {plural(X.shape[1], 'attribute')}; "
        f"{unknown.mean():.1%} of the cells are unknown ({unknown.sum()} of {unknown.size})"
    )
    return "\n".join([head, "", *lines])


def _values(column: pd.Series, counts: bool = False, room: int = 48) -> str:
    if column.dtype.kind == "f":
        return f"{exact(column.min())} to {exact(column.max())}" if column.count() else ""
    tally = column.value_counts().sort_index()
    words = [f"{value} ({n})" if counts else str(value) for value, n in tally.items()]
    fitting = max(int((np.cumsum([len(word) + 2 for word in words]) <= room).sum()), 1)
    more = f" and {len(words) - fitting} more" if len(words) > fitting else ""
    return ", ".join(words[:fitting]) + more


def accuracy(learner: Any, X: pd.DataFrame, y: pd.Series, folds: int, seed: int) -> str:
    """The share of rows classified correctly while left out, by the learner and by the majority."""
    folds = min(folds, len(y))
    if folds < 2:
        return "One row is too few to measure accuracy."
    fold_of = partition(pd.factorize(y, sort=True)[0], folds, seed)
    jobs = ((learner, X, y, fold_of == fold) for fold in range(folds))
    try:
        with warnings.catch_warnings(action="ignore", category=DataWarning):  # the fit told them
            hits = list(run_jobs(_hits, jobs, folds, n_jobs=1, progress=True, title="Validating"))
    except ValueError as error:
        raise ValueError(f"Cross-validation failed; --cv 0 skips it. {error}") from None
    ours, majority = np.sum(hits, axis=0) / len(y)
    return (
        f"Accuracy on unseen rows, by {folds}-fold cross-validation\n"
        f"  this learner    {ours:6.1%}\n"
        f"  majority class  {majority:6.1%}"
    )


def _hits(learner: Any, X: pd.DataFrame, y: pd.Series, held: np.ndarray) -> tuple[int, int]:
    predicted = clone(learner).fit(X[~held], y[~held]).predict(X[held])
    return (y[held] == predicted).sum(), (y[held] == y[~held].mode().iloc[0]).sum()
