"""The picture of a table's pattern of unknowns."""

from collections import Counter

import numpy as np
import pandas as pd
from markupsafe import Markup
from numpy.typing import ArrayLike
from scipy.stats import chi2

from learnkit.core.arithmetic import Floats, Ints, first_max, plural
from learnkit.core.coding import as_frame, as_labels
from learnkit.core.limits import MAX_CLASSES
from learnkit.core.messages import listed
from learnkit.studies.words import cut
from learnkit.views import (
    chip,
    columns,
    data_table,
    el,
    narration,
    note,
    panel,
    percent,
    stack,
)
from learnkit.views.kit.stills import Picture
from learnkit.views.kit.strips import strips

MOST_COLUMNS = 40
MOST_LINES = 6
WIDTH = 520  # of the strips with their names


def pattern(X: ArrayLike, y: ArrayLike | None = None) -> Picture:
    """Show where a table's unknowns lie, and which columns are unknown together.

    Parameters
    ----------
    X : DataFrame
    y : labels, optional
        With them, rows are grouped by class, and the picture names the columns whose being
        unknown depends on the class.

    Examples
    --------
    >>> import learnkit as lk
    >>> pattern(*lk.load("horse-colic"))
    <Picture of the pattern of unknowns>
    """
    rows = as_frame(X)
    labels = None if y is None else pd.Series(as_labels(y, len(rows)))
    if labels is not None and labels.nunique() > MAX_CLASSES:
        raise ValueError(f"y is past the limit of {MAX_CLASSES} classes. Leave it out.")
    return Picture(pattern_view(rows, labels), "the pattern of unknowns")


def pattern_view(X: pd.DataFrame, y: pd.Series | None = None) -> Markup:
    """The picture. Without labels, all rows form one group."""
    unknown = X.isna()
    counts = unknown.sum().sort_values(ascending=False, kind="stable")
    holes = unknown[counts.index[counts > 0]]
    if holes.empty:
        return narration("Every cell is known.")
    sentence = narration(
        f"{percent(unknown.mean(axis=None))} of the cells are unknown, in {holes.shape[1]} of "
        f"{plural(X.shape[1], 'column')}. Complete rows: {sum(~holes.any(axis=1))} of {len(X)}."
    )
    # Equal patterns stand together, by the most unknown column first.
    shown = holes.iloc[:, :MOST_COLUMNS]
    order = np.lexsort(~shown.to_numpy().T[::-1])
    where = panel(
        "Where the unknowns are",
        strips(shown.iloc[order], None if y is None else y.iloc[order], WIDTH),
        holes.shape[1] > MOST_COLUMNS
        and note(f"These are the {MOST_COLUMNS} most unknown columns."),
        aside="rows run from left to right, sorted by pattern",
        main=True,
    )
    beside = [y is not None and y.nunique() > 1 and _by_class(holes, y), _most_common(holes)]
    return stack(sentence, columns(where, beside, widths=(61, 39), least=(WIDTH + 18, 300)))


def _most_common(holes: pd.DataFrame) -> Markup:
    """The sets of columns that are most often unknown together."""
    patterns, lines = Counter(map(bytes, holes.to_numpy())), []
    for marks, rows in patterns.most_common(MOST_LINES):
        # The rarest first: they are what sets this pattern apart from the others.
        lines.append([rows, listed(holes.columns[np.frombuffer(marks, bool)][::-1], 2) or "none"])
    return panel("The most common patterns", data_table(["rows", "unknown columns"], lines))


def _by_class(holes: pd.DataFrame, y: pd.Series) -> Markup:
    """The columns whose being unknown depends on the class by more than chance."""
    group, classes = pd.factorize(y, sort=True)
    shares, sizes = holes.groupby(group).mean().to_numpy(), np.bincount(group)
    statistic, lines = dependence(shares, sizes), []
    telling = sum(statistic > chi2.isf(0.05 / len(statistic), len(classes) - 1))
    for a in np.argsort(-statistic.round(6), kind="stable")[: min(telling, MOST_LINES)]:
        column = holes.iloc[:, a]
        r = int(first_max(sizes * (shares[:, a] - column.mean())))  # has most to spare
        figures = map(percent, [shares[r, a], column[group != r].mean()])
        lines.append([cut(str(column.name), 18), chip(r, classes), *figures])
    table = data_table(["column", "in class", "unknown", "others"], lines, [2, 3])
    return panel(
        "Unknowns that tell the class",
        el("div.lk-dense", table if lines else "None: the classes differ only as by chance."),
        note("By a χ² test at 0.05, shared among the columns. It is rough for small classes."),
        aside=f"{telling} of {plural(len(statistic), 'column')}",
    )


def dependence(shares: Floats, sizes: Ints) -> Floats:
    """Pearson's χ² of unknown against class for each column, from each class's share of unknowns.

    >>> dependence(np.array([[0.75], [0.25]]), np.array([20, 20])).tolist()
    [10.0]
    """
    overall = sizes @ shares / sizes.sum()
    return sizes @ (shares - overall) ** 2 / np.maximum(overall * (1 - overall), 1e-12)
