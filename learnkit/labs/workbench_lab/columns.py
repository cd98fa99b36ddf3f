"""The workbench's first page: each column's kind, unknowns and values."""

from collections.abc import Collection
from typing import Any

import pandas as pd
from markupsafe import Markup

from learnkit import views
from learnkit.core.arithmetic import plural
from learnkit.core.limits import MAX_CLASSES
from learnkit.readers.sheet import Sheet, as_text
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


def summary(name: str, X: pd.DataFrame, y: Any, earlier: str | None) -> Markup:
    """The line that names the file, and the way back to the one before it."""
    about = (
        f"{plural(len(X), 'row')} · {plural(X.shape[1], 'attribute')} · "
        f"{percent(X.isna().to_numpy().mean())} unknown · "
        f"{'no class yet' if y is None else f'class: {y.name}'}"
    )
    back = earlier and action(f"Back to {earlier}", "do:back")
    return el("div.lk-offers", views.heading(name, about), back)


def columns_table(
    sheet: Sheet, X: pd.DataFrame, y: Any, literal: Collection[str], doubtful: Collection[str]
) -> Markup:
    """The class first. Only a column that is `literal` or `doubtful` offers the kind as written."""

    def row(a: int, name: str) -> Markup:
        column = y if y is not None and name == y.name else X.get(name)
        kind = "literal" if name in literal else _kind(column)
        offered = ["numeric", "symbolic", *["literal"] * (name in literal or name in doubtful)]
        if column is None or column is not y:
            offered += ["order", "ignore"]
        elif kind == "symbolic":
            offered.remove("numeric")
        switch = choice("switch", {k: KINDS[k] for k in offered}, kind, f"kind:{a}")
        if column is None:
            values = set(sheet.cells[:, a]) - {None, *sheet.markers}
            cells = [muted(name), switch, "", "", muted(_few(sorted(map(as_text, values))))]
        elif column is y:
            title = join(el("b", name), " ", views.badge("class", "accent"))
            cells = [title, switch, "", "", _classes(y)]
        else:
            share = float(column.isna().mean())
            meter = views.meter(share, "var(--lk-unknown)", 56)
            cells = [name, switch, percent(share), meter, _values(a, column)]
        return views.table_row(cells, [2], data_column=a)

    names = sorted(enumerate(sheet.names), key=lambda pair: y is None or pair[1] != y.name)
    header = ["column", "kind", "unknown", "", "values"]
    hint = "Click a kind to change it. Codes written as digits should be symbolic."
    if "order" in map(_kind, dict(X.items()).values()):
        hint = "To give an order, click the values from lowest to highest. Each moves to the end."
    table = views.data_table(header, (row(*pair) for pair in names), numeric=[2])
    return join(el("div.lk-scroll.lk-kinds", table), views.note(hint, live=True))


def _kind(column: Any) -> str:
    if column is None:
        return "ignore"
    if getattr(column.dtype, "ordered", False):
        return "order"
    return "numeric" if column.dtype.kind == "f" else "symbolic"


def _classes(y: pd.Series) -> Markup:
    if y.dtype.kind == "f" or y.nunique() > MAX_CLASSES:
        return _values(0, y)
    counts = y.value_counts().sort_index()
    chips = [join(views.chip(r, counts.index), "\xa0", muted(n)) for r, n in enumerate(counts[:5])]
    return join(chips, len(counts) > 5 and muted(f"and {len(counts) - 5} more"), between="\u2002 ")


def _values(a: int, column: pd.Series) -> Markup:
    if _kind(column) == "order":
        values = enumerate(column.cat.categories)
        marks = (el("span.lk-action", _cut(v), data_click=f"last:{a}:{n}") for n, v in values)
        return join(marks, between=" < ")
    if _kind(column) == "numeric" and column.count():
        return join(views.value_text(column.min()), muted(" to "), views.value_text(column.max()))
    return _few(sorted(column.dropna().unique()))


def _few(values: list[str], most: int = 4) -> Markup:
    rest = len(values) > most and muted(f" and {len(values) - most:,} more")
    return join(join(map(_cut, values[:most]), between=muted(" · ")), rest)


def _cut(value: str) -> str:
    return value if len(value) <= 40 else f"{value[:39]}…"
