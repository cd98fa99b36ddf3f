"""New cases, read as the training table was."""

from collections.abc import Hashable
from contextlib import suppress
from typing import Any

import pandas as pd

from learnkit.core.coding import as_frame, code_column, has_names, written_like
from learnkit.core.messages import listed, quietly
from learnkit.core.table import Attribute
from learnkit.readers.reading import Reading
from learnkit.readers.sheet import Options, Sheet, find


def options_of_training(like: object) -> Options:
    """The options with which a training table, or a model's, was read."""
    if isinstance(like, pd.DataFrame):
        return like.attrs.get("reading", {})
    return getattr(like, "reading_", {})


def cases_like(like: Any, reading: Reading) -> pd.DataFrame:
    """The training columns of a file of new cases, each in its training kind."""
    if has_names(like):
        X = as_frame(like)
        with quietly():  # a fit says what there is to say of the training table
            attributes = [
                Attribute(name, True) if cells.dtype.kind == "f" else code_column(name, cells, X)[0]
                for name, cells in X.items()
            ]
    elif not (attributes := getattr(like, "attributes_", [])):
        raise TypeError("like takes the training table X, or a fitted learnkit learner.")
    names = _places([a.name for a in attributes], reading.sheet, options_of_training(like))
    return pd.DataFrame({a.name: _column(reading, names[a.name], a) for a in attributes})


def _places(trained: list[Hashable], sheet: Sheet, usual: Options) -> dict[Hashable, str]:
    """The new file's name for each training column."""
    if sheet.headerless:  # its columns can only be in their training order
        every = (f"x{a}" for a in range(usual.get("columns", 0)))
        for layout in (trained, [name for name in every if name != usual["target"]]):
            if len(layout) == len(sheet.names) and set(trained) <= set(layout):
                return dict(zip(layout, sheet.names, strict=True))
    places = {}
    for name in trained:
        with suppress(ValueError):
            places[name] = find(str(name), sheet.names, "like")
    if lacking := [name for name in trained if name not in places]:
        raise ValueError(
            f"The file of new cases lacks the training column{'s' if lacking[1:] else ''} "
            f"{listed(lacking)}. It has {listed(sheet.names)}. Add what is missing, even if empty."
        )
    return places


def _column(reading: Reading, name: str, attribute: Attribute) -> pd.Series:
    if attribute.is_number:
        return reading.numbers(name)
    cells = written_like(reading.columns[name].symbols(), attribute)
    # An unseen value has no place in the order. It stays text, so that the model can name it.
    if attribute.ordered and cells.dropna().isin(attribute.values).all():
        return cells.astype(pd.CategoricalDtype(list(attribute.values), ordered=True))
    return cells
