"""The figures of the combiner."""

from typing import Any

import numpy as np
from markupsafe import Markup
from sklearn.utils.validation import check_is_fitted

from learnkit.combiner import MetaCombiner
from learnkit.core.arithmetic import plural
from learnkit.core.table import Table
from learnkit.views.combiner.database import Focus, layout
from learnkit.views.combiner.meta_objects import MetaObjects
from learnkit.views.figures.plain_svg import Figure, parse
from learnkit.views.figures.subjects import class_chips, figure


@figure.register
def _meta_objects(board: MetaObjects, at: int) -> Figure:
    return _database(board.narrate(at), *board.database(at), board.table.classes)


@figure.register
def _combiner(model: MetaCombiner) -> Figure:
    check_is_fitted(model)
    objects, rows = model.meta_table_, len(model.meta_table_)
    codes = np.column_stack([column.cat.codes for _, column in objects.items()]).astype(np.intp)
    table = Table((), model.classes_, np.empty((rows, 0)), codes[:, -1], np.ones(rows), objects)
    bands = layout(table, np.zeros(rows, np.intp), tuple(objects.columns[:-1]))
    about = f"{plural(rows, 'meta-object')}, from S = {model.folds_} folds."
    return _database(about, bands.draw(codes[:, :-1], Focus()), bands.key(Focus()), model.classes_)


def _database(caption: str, drawing: Markup, key: list[str], classes: Any) -> Figure:
    note = " · ".join(["A column is a meta-object", *key])
    return Figure("The meta-database", caption, parse(drawing), class_chips(classes), [note])
