"""From a Sheet to X and y: the class and the attributes, or else the columns of training."""

import re
from collections.abc import Hashable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import pandas as pd

from learnkit.core.cells import MARKS, tidy
from learnkit.core.coding import as_frame, code_column, has_names, written_like
from learnkit.core.messages import Message, Option, listed, quietly, refusal, warn
from learnkit.core.parameters import check_choice
from learnkit.core.table import Attribute
from learnkit.readers.reading import ATTRIBUTES, Reading
from learnkit.readers.sheet import Options, Sheet, find

KINDS = ("symbolic", "numeric", "ignore", "literal", "order")  # the options that name columns
OTHER_CLASS = Message(" If another column is the class, name it in ", Option("target"), ".")


def interpret(
    sheet: Sheet,
    target: Any = None,
    *,
    unknown: Any = (),
    like: Any = None,
    decimal: str | None = None,
    **kinds: Any,
) -> tuple[pd.DataFrame, pd.Series | None]:
    """X and y from a sheet, under the options of `read`."""
    check_choice("decimal", decimal, [*MARKS, None])
    usual = options_of_training(like)
    chosen = {name: kind for kind in KINDS[:-1] for name in usual.get(kind, ())}
    chosen |= _chosen_kinds(sheet, kinds)
    unknown = list(dict.fromkeys([*usual.get("unknown", ()), *_texts(unknown)]))
    orders = _orders(sheet, kinds.get("order") or {})
    reading, y = Reading(sheet, chosen, orders, unknown, decimal, usual.get("decimal")), None
    if target is None and like is None:
        target = _default_target(reading)
    if target is not None and target is not False:
        y = reading.labels(target := find(target, sheet.names, "target"))

    if like is not None:
        X = _cases_like(like, reading)
        X.attrs["reading"] = dict(usual)
        return X, y
    if y is not None:
        y = _drop_unlabelled(reading, y)
    X = _attributes(reading, target)
    X.attrs["reading"] = _options(reading, target or None)
    return X, y


def _default_target(reading: Reading) -> str:
    """The declared class, else the last column that is not left out."""
    names = filter(None, [reading.sheet.target, *reversed(reading.columns)])
    return next((n for n in names if reading.kind(n) in ATTRIBUTES), reading.sheet.names[-1])


def _drop_unlabelled(reading: Reading, y: pd.Series) -> pd.Series:
    """The classes that are known. The reading goes on with their rows."""
    labels = y.dropna().reset_index(drop=True)
    if labels.empty:
        empty = f"The class column {y.name!r} is empty. Read new cases with "
        raise refusal(empty, Option("like"), ".", OTHER_CLASS)
    if lost := len(y) - len(labels):
        advice = OTHER_CLASS if lost >= len(labels) else ""
        warn(f"Dropped {lost:,} of the {len(y):,} rows, which have no class in {y.name!r}.", advice)
        reading.judge_rows(y.notna().to_numpy())
    if labels.nunique() == 1 < len(labels):
        warn(f"The class {y.name!r} has only one value, {listed(labels[:1])}.", OTHER_CLASS)
    return labels


def _attributes(reading: Reading, target: object) -> pd.DataFrame:
    """Every column that can be an attribute."""
    kinds = {name: reading.kind(name) for name in reading.columns if name != target}
    if out := [f"{n!r} ({k})" for n, k in kinds.items() if k not in (*ATTRIBUTES, "ignore")]:
        opening = f"Left out what is no attribute: {', '.join(out)}. To keep a column, name it in "
        warn(opening, Option("symbolic"), ".")
    columns = {name: reading.column(name) for name in kinds if kinds[name] in ATTRIBUTES}
    if not columns:
        raise refusal(
            f"The file has no attribute: its only columns are {listed(reading.columns)}. Check ",
            Option("sheet" if reading.sheet.typed else "separator"),
            ".",
        )
    reading.warn_of_markers(columns)
    return pd.DataFrame(columns)


def options_of_training(like: object) -> Options:
    """The options with which a training table, or a model's, was read."""
    if isinstance(like, pd.DataFrame):
        return like.attrs.get("reading", {})
    return getattr(like, "reading_", {})


def _cases_like(like: Any, reading: Reading) -> pd.DataFrame:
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
    return pd.DataFrame({a.name: _column_like(reading, names[a.name], a) for a in attributes})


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


def _column_like(reading: Reading, name: str, attribute: Attribute) -> pd.Series:
    if attribute.is_number:
        return reading.numbers(name)
    cells = written_like(reading.columns[name].symbols(), attribute)
    # An unseen value has no place in the order. It stays text, so that the model can name it.
    if attribute.ordered and cells.dropna().isin(attribute.values).all():
        return cells.astype(pd.CategoricalDtype(list(attribute.values), ordered=True))
    return cells


def _many(option: Any) -> list[Any]:
    if pd.api.types.is_list_like(option):
        return list(option)
    return [] if option is None else [option]


def _texts(option: object) -> list[str]:
    return [tidy(str(value)) for value in _many(option)]


def _columns(sheet: Sheet, wanted: object, option: str) -> Iterator[str]:
    """The columns that an option names. A name that the file repeats means all of them."""
    for name in _many(wanted):
        repeated = re.compile(rf"(?i){re.escape(str(name))} \(\d+\)")
        every = name not in sheet.names and list(filter(repeated.fullmatch, sheet.names))
        yield from every or [find(name, sheet.names, option)]


def _chosen_kinds(sheet: Sheet, options: Options) -> dict[str, str]:
    """The option that names each column. Both literal and order say more than symbolic does."""
    chosen: dict[str, str] = {}
    for kind in KINDS:
        for name in _columns(sheet, options.get(kind), kind):
            before = chosen.get(name, kind)
            if before != kind and {before, kind} & {"numeric", "ignore"}:
                raise refusal(f"{name!r} is in both ", Option(before), " and ", Option(kind), ".")
            chosen[name] = kind
    return chosen


def _orders(sheet: Sheet, order: object) -> dict[str, list[str]]:
    if not isinstance(order, Mapping):
        raise TypeError("order takes a dict, such as {'size': ['S', 'M', 'L']}.")
    orders = {find(name, sheet.names, "order"): _texts(order[name]) for name in order}
    for name, values in orders.items():
        if len(set(values)) < max(len(values), 2):
            advice = f" of {name!r}, each once, from lowest to highest."
            raise refusal("List two or more values in ", Option("order"), advice)
    return orders


def _options(reading: Reading, target: str | None) -> Options:
    """The options that were given, and the decimal mark that was found, as JSON can hold them."""
    sheet, marks = reading.sheet, reading.marks_used
    options: Options = {
        **{kind: [name for name, k in reading.chosen.items() if k == kind] for kind in KINDS},
        "order": reading.orders,
        "unknown": reading.unknown,
        "decimal": max(marks, key=marks.count, default=reading.given_mark),
    }
    options = {name: value for name, value in options.items() if value}
    if sheet.headerless:  # new cases may lack the class, which moves the columns after it
        options |= {"header": False, "columns": len(sheet.names), "target": target}
    return options | sheet.options
