"""The workbench's first page: each column's kind, unknowns and values."""

from itertools import starmap

import pandas as pd
from markupsafe import Markup

from learnkit.core.messages import options_of
from learnkit.labs.workbench_lab.files import File, TrainingSet
from learnkit.views import (
    badge,
    data_table,
    el,
    join,
    meter,
    muted,
    panel,
    percent,
    table_row,
    value_text,
)
from learnkit.views.kit.actions import action, choice

# Each kind is an option of `read`, with its word on the switch.
KINDS = {
    "numeric": "numeric",
    "symbolic": "symbolic",
    "literal": "as written",
    "order": "ordered",
    "ignore": "ignore",
}


def inherited(file: File) -> Markup | None:
    """The choices that came from another file, and the button that drops them."""
    choices = [f"{name} {value}" for name, value in file.options.items()]
    choices += [f"{name} {KINDS.get(str(kind), 'ordered')}" for name, kind in file.kinds.items()]
    if not (file.heir_of and choices):
        return None
    words = f"The choices for {file.heir_of} were passed on: {', '.join(choices)}. "
    return el("div", words, action("Drop all choices", "forget"))


def columns_table(data: TrainingSet) -> Markup:
    """The class first. A column offers the kind as written only where a warning speaks of it."""
    X, y, cells = data.X, data.y, data.sheet.cells
    doubtful = [o.value for doubt in data.doubts for o in options_of(doubt) if o.name == "literal"]

    def row(a: int, name: str) -> Markup:
        column, offered = y if name == y.name else X.get(name), dict(KINDS)
        kind = data.file.kinds.get(name, "" if X.empty else _found(column))
        if name not in doubtful and kind != "literal":
            del offered["literal"]
        title, unknown = join(name), Markup()
        if column is y:
            del offered["order"], offered["ignore"]
            title = el("b", name, " ", badge("class", "accent"))
        elif column is not None:
            share = column.isna().mean()
            unknown = join(percent(share), " ", meter(share, "var(--lk-unknown)", 56))
        switch = choice("switch", offered, kind if isinstance(kind, str) else "order", f"kind:{a}")
        values = _values(a, pd.Series(cells[:, a]) if column is None else column)
        return table_row([title, switch, unknown, values], [2], data_column=a)

    names = sorted(enumerate(data.names), key=lambda pair: pair[1] != y.name)
    hint = "Click a kind to change it. Codes written as digits should be symbolic."
    if "order" in data.options:
        hint = "To give an order, click the values from lowest to highest. Each moves to the end."
    table = data_table(["column", "kind", "unknown", "values"], starmap(row, names), [2])
    aside = not X.empty and (
        f"{len(X):,} × {X.shape[1]:,} cells, {percent(X.isna().mean(axis=None))} unknown"
    )
    return panel(data.file.name, el("div.lk-dense", table), aside=aside, foot=hint, main=True)


def _found(column: pd.Series | None) -> str:
    if column is None:
        return "ignore"
    return "numeric" if column.dtype == float else "symbolic"


def _values(a: int, column: pd.Series) -> Markup:
    if getattr(column.dtype, "ordered", False):
        values = enumerate(column.cat.categories)
        return join((action(value[:40], f"last:{a}:{n}") for n, value in values), between=" < ")
    if column.dtype == float:
        return join(value_text(column.min()), muted(" to "), value_text(column.max()))
    counts = column.value_counts()
    shown = (join(str(value)[:40], muted(f" ×{n:,}")) for value, n in counts.iloc[:3].items())
    return join(shown, len(counts) > 3 and muted(f"{len(counts) - 3:,} more"), between=" · ")
