"""What `learnkit fit` prints around the model."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from learnkit.assessing.validation import Verdict, fold_predictions, splitter
from learnkit.cli.flags import in_flags
from learnkit.cli.terminal import visible
from learnkit.core.arithmetic import exact, plural
from learnkit.core.new_cases import check_labels
from learnkit.core.progress import watch

WIDTH = 100  # characters
MISTAKES_LISTED = 10


def columns(X: pd.DataFrame, y: pd.Series) -> str:
    """The size of a table, and each column's kind, unknowns and values."""
    rows = [("column", "kind", "unknown", "values")]
    for name, column in X.items():
        kind = "numeric" if column.dtype.kind == "f" else "symbolic"
        kind = "ordered" if getattr(column.dtype, "ordered", False) else kind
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


def validation(learner: Any, X: pd.DataFrame, y: pd.Series, arguments: Namespace) -> str:
    """How the learner does on each row while that row is left out."""
    predicted = np.empty(len(y), dtype=object)
    try:
        folds = splitter(y, arguments.cv, arguments.seed)
        with watch("Validating", folds.n_splits) as bar:
            for rows, labels in fold_predictions(learner, X, y, folds):
                predicted[rows] = labels
                bar.update()
    except ValueError as error:  # the model stands, though a fold may be too small for it
        return f"Accuracy was not measured. {in_flags(error, arguments)}"
    title = f"Accuracy on unseen rows, by {folds.n_splits}-fold cross-validation"
    return _results(title, Verdict.of(y, predicted), learner, arguments)


def predicted(labels: pd.Series, y: pd.Series | None, model: Any, arguments: Namespace) -> str:
    """How many rows got each class and, where their true class is known, how well the model did."""
    counts = f"Predicted {model.target_}: {_values(labels.astype(str), counts=True)}"
    if y is None or not y.count():
        return counts
    known = y.notna()
    truth, classes = y[known].astype(str), list(map(str, model.classes_))
    check_labels(truth.tolist(), classes, model.profile_)
    title = f"Accuracy on the {plural(len(truth), 'row')} whose class is given"
    verdict = Verdict.of(truth, labels[known].astype(str))
    return f"{counts}\n\n{_results(title, verdict, model, arguments)}"


def written(rows: int, output: Path) -> str:
    """The last line of a command that has written predictions."""
    return f"Wrote {plural(rows, 'row')} with their predictions to {output}."


def _results(title: str, verdict: Verdict, learner: Any, arguments: Namespace) -> str:
    """Accuracy beside the baseline, the results for each class, and any doubts."""
    scores = [
        ["", "accuracy", "balanced accuracy"],
        ["this learner", _percent(verdict.accuracy), _percent(verdict.balanced_accuracy)],
        ["majority class", _percent(verdict.baseline), _percent(verdict.balanced_baseline)],
    ]
    doubts = verdict.doubts(weighted=getattr(learner, "class_weight", None) is not None)
    parts = [[title, *_table(scores)], _classes(verdict), [in_flags(d, arguments) for d in doubts]]
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _classes(verdict: Verdict) -> list[str]:
    """The confusion matrix with recall and precision. If it is too wide, its largest mistakes."""
    confusion = verdict.confusion.rename(index=str, columns=str)
    measures = [["true class", "rows", "recall", "precision"]] + [
        [str(label), f"{row.rows:,.0f}", _percent(row.recall), _percent(row.precision)]
        for label, row in verdict.by_class.iterrows()
    ]
    counts = [list(confusion.columns), *([f"{n:,}" for n in row] for row in confusion.to_numpy())]
    key = [
        "Recall is the share of a class's rows that are found.",
        "Precision is the share of its predictions that are right.",
        "Balanced accuracy is the mean of the recalls.",
    ]
    whole = _table([[*a, "|", *b] for a, b in zip(measures, counts, strict=True)])
    if len(whole[0]) <= WIDTH:
        return [" " * len(_table(measures)[0]) + "  |  predicted as", *whole, *key]
    cells = np.argwhere((confusion.to_numpy() > 0) & ~np.eye(len(confusion), dtype=bool))
    largest = sorted(cells.tolist(), key=lambda cell: -confusion.iat[*cell])[:MISTAKES_LISTED]
    mistakes = [
        [f"{confusion.index[i]} predicted as {confusion.index[j]}", f"{confusion.iat[i, j]:,}"]
        for i, j in largest
    ]
    listing = ["", "The most common mistakes", *_table(mistakes)] if mistakes else []
    return [*_table(measures), *key, *listing]


def _percent(share: float) -> str:
    return "-" if np.isnan(share) else f"{share:.1%}"


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    """Indented lines, with the first column set to the left and the others to the right."""
    rows = [[visible(cell).replace("\n", " ") for cell in row] for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join(["", row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows]
