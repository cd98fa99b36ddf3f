"""New cases, read as the training table was."""

from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd
from pandas.api.types import infer_dtype

from learnkit.core.coding import NUMBERS, as_frame, has_names, written_like
from learnkit.core.messages import listed
from learnkit.core.table import Attribute
from learnkit.readers.reading import Reading
from learnkit.readers.sheet import Sheet, find


def options_of_training(like: Any) -> Mapping[str, Any]:
    """The options with which a training table, or a model's, was read."""
    if isinstance(like, pd.DataFrame):
        return like.attrs.get("reading", {})
    return getattr(like, "reading_", {})


def cases_like(like: Any, reading: Reading) -> pd.DataFrame:
    """The training columns of a file of new cases, each in its training kind."""
    attributes = _attributes(like)
    names = _places([a.name for a in attributes], reading.sheet, options_of_training(like))
    return pd.DataFrame({a.name: _column(reading, names[a.name], a) for a in attributes})


def _attributes(like: Any) -> list[Attribute]:
    if hasattr(like, "attributes_"):
        return list(like.attributes_)
    if not has_names(like):
        raise TypeError("like takes the training table X, or a fitted learnkit learner.")
    return [_attribute(name, column) for name, column in as_frame(like).items()]


def _attribute(name: Hashable, column: pd.Series) -> Attribute:
    if getattr(column.dtype, "ordered", False):
        return Attribute(name, True, tuple(column.cat.categories.tolist()))
    if infer_dtype(column) in NUMBERS:
        return Attribute(name, numeric=True)
    return Attribute(name, False, tuple(column.dropna().unique().tolist()))


def _places(trained: list[Hashable], sheet: Sheet, usual: Mapping[str, Any]) -> dict[Hashable, str]:
    """The new file's name for each training column."""
    if sheet.headerless:  # its columns can only be in their training order
        all_but_class = [f"x{a}" for a in range(usual.get("columns", 0))]
        all_but_class = [name for name in all_but_class if name != usual.get("target")]
        for layout in (trained, all_but_class):
            if len(layout) == len(sheet.names) and set(trained) <= set(layout):
                return dict(zip(layout, sheet.names, strict=True))
    places, lacking = {}, []
    for name in trained:
        try:
            places[name] = find(str(name), sheet.names, "like")
        except ValueError:
            lacking.append(name)
    if lacking:
        raise ValueError(
            f"The file of new cases lacks the training column{'s' if lacking[1:] else ''} "
            f"{listed(lacking)}. It has {listed(sheet.names)}. Add what is missing, with empty "
            "cells if the values are unknown."
        )
    return places


def _column(reading: Reading, name: str, attribute: Attribute) -> pd.Series:
    values = attribute.values
    if attribute.numeric and not attribute.ordered:
        return reading.numbers(name)
    cells = written_like(reading.symbols(name, ()), attribute)
    # An unseen value has no place in the order. It stays text, so that the model can name it.
    if attribute.ordered and cells.dropna().isin(values).all():
        return cells.astype(pd.CategoricalDtype(list(values), ordered=True))
    return cells
