"""The picture of a table's pattern of unknowns."""

from typing import Any

import pandas as pd

from learnkit.core.coding import as_frame, as_labels
from learnkit.core.limits import MAX_CLASSES
from learnkit.labs.pattern_lab.picture import pattern_view
from learnkit.views.kit.stills import Picture


def pattern(X: Any, y: Any = None) -> Picture:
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
    X = as_frame(X)
    labels = None if y is None else pd.Series(as_labels(y, len(X)))
    if labels is not None and labels.nunique() > MAX_CLASSES:
        raise ValueError(f"y is past the limit of {MAX_CLASSES} classes. Leave it out.")
    return Picture(pattern_view(X, labels), "the pattern of unknowns")
