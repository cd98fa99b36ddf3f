"""Changing the proportions of the classes, without adding evidence."""

from collections.abc import Hashable, Mapping
from dataclasses import replace

import numpy as np

from learnkit.core.coding import in_fold
from learnkit.core.parameters import check_choice, check_number
from learnkit.core.table import Table

ClassWeight = str | Mapping[Hashable, float] | None
ROWS_A_CLASS = 30  # weighting down stops at this mean weight of a class


def reweigh(table: Table, class_weight: object) -> Table:
    """The table with each class weighted as asked. Only the ratios between classes matter."""
    if class_weight is None:
        return table
    _check(class_weight, table)
    factors = 1 / table.class_counts
    if isinstance(class_weight, Mapping):
        factors = np.array([class_weight.get(c, 1) for c in table.classes.tolist()], float)
    # Weights count as rows, so a row that weighed more would pass for several, and pruning would
    # keep noise. The class that matters most keeps its weight, and the others are weighted down.
    factors /= factors.max()
    # One class of two rows must not shrink all the others to two rows, which teach nothing.
    least = min(ROWS_A_CLASS * len(table.classes), table.weights.sum())
    factors *= max(1, least / (factors @ table.class_counts))
    return replace(table, weights=table.weights * factors[table.y], class_weight=factors)


def _check(class_weight: object, table: Table) -> None:
    """Refuse a mistake, such as a mistyped class. A fold may lack a rare class."""
    if not isinstance(class_weight, Mapping):
        check_choice("class_weight", class_weight, [None, "balanced"], also="a dict by class")
        return
    for label, factor in class_weight.items():
        check_number(f"class_weight[{label!r}]", factor, 1e-9)
    classes = table.classes.tolist()
    strange = [label for label in class_weight if label not in classes]
    # If every class has its entry, a further one cannot be a misspelling.
    if strange and set(classes) - set(class_weight) and not in_fold():
        raise ValueError(
            f"class_weight names {strange[0]!r}, which is not a class of these rows. "
            f"The classes are {', '.join(map(repr, classes))}."
        )
