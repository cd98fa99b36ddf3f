"""A saved player shows the table, but must not give away the people in it."""

import pandas as pd

from learnkit.core.messages import quietly
from learnkit.core.tracing import Trace, trace

PERSONAL_NUMBER = 1_000_000


def anonymous(steps: Trace) -> Trace:
    """The same fit, with ranks in place of names and personal numbers that the model never tests.

    Ranks keep the order of the values, and so the choices of the learner.
    """
    table, model = steps.table, steps.model
    X, tested = table.X.copy(), model._tested()
    for a, attribute in enumerate(table.attributes):
        cells = pd.Series(table.cells[:, a])
        if attribute.name in tested or cells.nunique() < max(10, cells.count() / 2):
            continue
        ranks = cells.rank(method="dense")
        if not attribute.numeric:
            X.isetitem(a, ranks.map("#{:04.0f}".format, na_action="ignore").array)
        elif cells.min() >= PERSONAL_NUMBER:
            X.isetitem(a, ranks.array)
    if X.equals(table.X):
        return steps
    with quietly():
        return trace(model, X, table.labels, table.weights / model.class_weight_[table.y])
