"""From a Sheet to X and y: which column is the class, and which of the others are attributes."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from learnkit.core.cells import MARKS, tidy
from learnkit.core.messages import Message, Option, listed, refusal, warn
from learnkit.core.parameters import check_choice
from learnkit.readers.alike import cases_like, options_of_training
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
        X = cases_like(like, reading)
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


def _many(option: Any) -> list[Any]:
    if option is None:
        return []
    return list(option) if pd.api.types.is_list_like(option) else [option]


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
                both = Option(before), " and ", Option(kind)
                raise refusal(f"Column {name!r} is in both ", *both, ". Choose one.")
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
        "decimal": max(marks, key=marks.__getitem__, default=reading.given_mark),
    }
    options = {name: value for name, value in options.items() if value}
    if sheet.headerless:  # new cases may lack the class, which moves the columns after it
        options |= {"header": False, "columns": len(sheet.names), "target": target}
    return options | sheet.options
