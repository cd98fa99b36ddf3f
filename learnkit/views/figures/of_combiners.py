"""The figure of a fitted combiner. That of a step of its trace is the step's own drawing."""

import numpy as np
from sklearn.utils.validation import check_is_fitted

from learnkit.combiner import MetaCombiner
from learnkit.views.combiner.levels import objects_table
from learnkit.views.figures.plain_svg import Figure, parse
from learnkit.views.figures.subjects import figure


@figure.register
def _combiner(model: MetaCombiner) -> Figure:
    check_is_fitted(model)
    table = objects_table(model, np.arange(len(model.meta_table_)))
    return Figure("The meta-database", "✗ marks a wrong decision.", parse(table))
