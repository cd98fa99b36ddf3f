"""The workbench's first page: each column's kind, unknowns and values."""

from collections.abc import Iterable
from typing import Any

import pandas as pd
from markupsafe import Markup

from learnkit import views
from learnkit.core.messages import listed, options_of
from learnkit.labs.workbench_lab.files import File, TrainingSet
from learnkit.views import el, join, muted, percent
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
    X, y, sheet = data.X, data.y, data.sheet
    target = getattr(y, "name", None)
    doubtful = [o.value for doubt in data.doubts for o in options_of(doubt) if o.name == "literal"]

    def row(a: int, name: str) -> Markup:
        column = y if name == target else None if X is None else X.get(name)
        kind = _kind(data.file.kinds.get(name), column, X is not None)
        offered = dict(KINDS)
        if name not in doubtful and kind != "literal":
            del offered["literal"]
        cells: list[Any] = [name, "", ""]
        if column is None:
            cells[2] = muted(_few(dict.fromkeys(sheet.cells[:, a])))
        elif column is y:
            del offered["order"], offered["ignore"]
            cells = [join(el("b", name, " "), views.badge("class", "accent")), "", _values(a, y)]
        else:
            share = column.isna().mean()
            meter = views.meter(share, "var(--lk-unknown)", 56)
            cells[1:] = join(percent(share), " ", meter), _values(a, column)
        cells.insert(1, choice("switch", offered, kind, f"kind:{a}"))
        return views.table_row(cells, [2], data_column=a)

    names = sorted(enumerate(sheet.names), key=lambda pair: pair[1] != target)
    hint = "Click a kind to change it. Codes written as digits should be symbolic."
    if "order" in data.options:
        hint = "To give an order, click the values from lowest to highest. Each moves to the end."
    header = ["column", "kind", "unknown", "values"]
    table = views.data_table(header, (row(*pair) for pair in names), [2])
    about = f"{sheet.cells.shape[0]:,} rows in the file"
    if X is not None:
        about = f"{len(X):,} × {X.shape[1]:,} cells, {percent(X.isna().mean(axis=None))} unknown"
    return views.panel(data.file.name, el("div.lk-dense", table), aside=about, foot=hint, main=True)


def _kind(chosen: Any, column: pd.Series | None, was_read: bool) -> str:
    if chosen is not None:
        return chosen if isinstance(chosen, str) else "order"
    if column is None:
        return "ignore" if was_read else ""
    return "numeric" if column.dtype.kind == "f" else "symbolic"


def _values(a: int, column: pd.Series) -> Markup | str:
    if getattr(column.dtype, "ordered", False):
        values = enumerate(column.cat.categories)
        return join((action(value[:40], f"last:{a}:{n}") for n, value in values), between=" < ")
    if column.dtype.kind == "f":
        return join(views.value_text(column.min()), muted(" to "), views.value_text(column.max()))
    counts = column.value_counts()
    shown = (join(str(value)[:40], muted(f" ×{n:,}")) for value, n in counts.iloc[:4].items())
    return join(shown, len(counts) > 4 and muted(f"{len(counts) - 4:,} more"), between=" · ")


def _few(values: Iterable[Any]) -> str:
    return listed(filter(None, values), 4)
