"""From a Sheet to X and y: which column is the class, and which of the others are attributes."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd
from pandas.api.types import is_list_like

from learnkit.core.cells import MARKS, tidy
from learnkit.core.messages import Message, Option, listed, refusal, warn
from learnkit.core.parameters import check_choice
from learnkit.readers.alike import cases_like, options_of_training
from learnkit.readers.reading import ATTRIBUTES, Reading, Stated
from learnkit.readers.sheet import Sheet, find

KINDS = ("symbolic", "numeric", "ignore", "literal", "order")  # the options that name columns
OTHER_CLASS = Message("If another column is the class, name it in ", Option("target"), ".")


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
    stated = Stated(
        unknown=list(dict.fromkeys([*usual.get("unknown", ()), *_texts(unknown)])),
        kinds={name: kind for kind in KINDS for name in usual.get(kind, ()) if kind != "order"}
        | _chosen_kinds(sheet, kinds),
        orders=_orders(sheet, kinds.get("order")),
        decimal=decimal,
        usual_decimal=usual.get("decimal"),
    )
    reading = Reading(sheet, stated)
    if target is not None and target is not False:
        target = find(target, sheet.names, "target")

    if like is not None:
        X, y = cases_like(like, reading), reading.labels(target) if target else None
        reading.warn_of_markers([target] if target else [])
        X.attrs["reading"] = dict(usual)
        return X, y
    if target is False:
        X, y = _attributes(reading), None
        reading.warn_of_markers(list(X.columns))
    else:
        X, y = _examples(reading, target or _default_target(reading))
    X.attrs["reading"] = _options(reading, y)
    return X, y


def _default_target(reading: Reading) -> str:
    """The declared class, else the last column that is not left out."""
    declared = [reading.sheet.target] if reading.sheet.target else []
    names = [*declared, *reversed(reading.columns)]
    return next((n for n in names if reading.kind(n) in ATTRIBUTES), reading.sheet.names[-1])


def _examples(reading: Reading, target: str) -> tuple[pd.DataFrame, pd.Series]:
    """The rows that have a class."""
    y = reading.labels(target)
    reading.warn_of_markers([target])
    if y.isna().all():
        raise refusal(
            f"The class column {target!r} is empty. ",
            OTHER_CLASS,
            " Read new cases with ",
            Option("like"),
            ".",
        )
    labelled = reading
    if lost := int(y.isna().sum()):
        dropped = f"Dropped {lost:,} of the {len(y):,} rows, which have no class in {target!r}."
        warn(dropped, *([" ", OTHER_CLASS] if 2 * lost >= len(y) else []))
        labelled = reading.of_rows(y.notna().to_numpy())
    X, y = _attributes(labelled, but=target), y.dropna().reset_index(drop=True)
    labelled.warn_of_markers(list(X.columns))
    if len(y) > 1 and y.nunique() == 1:
        warn(f"The class {target!r} has only one value, {listed(y[:1])}. ", OTHER_CLASS)
    return X, y


def _attributes(reading: Reading, but: str | None = None) -> pd.DataFrame:
    """Every column that can be an attribute."""
    kinds = {name: reading.kind(name) for name in reading.columns if name != but}
    kept = [name for name, kind in kinds.items() if kind in ATTRIBUTES]
    if out := [f"{n!r} ({k})" for n, k in kinds.items() if k not in (*ATTRIBUTES, "ignore")]:
        warn(
            f"Left out what is no attribute: {', '.join(out)}. To keep a column, name it in ",
            Option("symbolic"),
            ".",
        )
    if not kept:
        raise refusal(
            f"The file has no attribute: its only columns are {listed(reading.columns)}. "
            "Give it a column for each attribute, or check ",
            Option("sheet" if reading.sheet.typed else "separator"),
            ".",
        )
    return pd.DataFrame({name: reading.column(name) for name in kept})


def _many(option: Any) -> list[Any]:
    return [] if option is None else list(option) if is_list_like(option) else [option]


def _texts(option: Any) -> list[str]:
    return [tidy(str(value)) for value in _many(option)]


def _columns(sheet: Sheet, wanted: Any, option: str) -> Iterator[str]:
    """The columns that an option names. A name that the file repeats means all of them."""
    for name in _many(wanted):
        repeated = re.compile(rf"{re.escape(str(name))} \(\d+\)", re.IGNORECASE)
        every = list(filter(repeated.fullmatch, sheet.names)) if name not in sheet.names else []
        yield from every or [find(name, sheet.names, option)]


def _chosen_kinds(sheet: Sheet, options: dict[str, Any]) -> dict[str, str]:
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


def _orders(sheet: Sheet, order: Any) -> dict[str, list[str]]:
    if order is not None and not isinstance(order, Mapping):
        raise TypeError("order takes a dict, such as {'size': ['small', 'medium', 'large']}.")
    orders = {find(name, sheet.names, "order"): _texts(v) for name, v in (order or {}).items()}
    for name, values in orders.items():
        if len(set(values)) < max(len(values), 2):
            raise refusal(
                f"The order of {name!r} is {listed(values, 12)}. List two or more values in ",
                Option("order"),
                ", each once, from lowest to highest.",
            )
    return orders


def _options(reading: Reading, y: pd.Series | None) -> dict[str, Any]:
    """The options that were given, and the decimal mark that was found, as JSON can hold them."""
    sheet, stated = reading.sheet, reading.stated
    kinds = {kind: [name for name, k in stated.kinds.items() if k == kind] for kind in KINDS}
    decimal = max(reading.marks_used, key=reading.marks_used.__getitem__, default=stated.decimal)
    options = kinds | {"order": stated.orders, "unknown": stated.unknown, "decimal": decimal}
    given: dict[str, Any] = {name: value for name, value in options.items() if value}
    if sheet.headerless:  # new cases may lack the class, which moves the columns after it
        given |= {"header": False, "columns": len(sheet.names), "target": getattr(y, "name", None)}
    return given | sheet.options
