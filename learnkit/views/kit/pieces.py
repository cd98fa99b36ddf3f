"""The parts that every picture is made of."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import starmap
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from learnkit.core.arithmetic import Floats, amount
from learnkit.core.table import counts_text
from learnkit.views.kit.markup import el, join, short
from learnkit.views.kit.palette import chip, colour, glyph

UNKNOWN = el("span.lk-unknown", "?", title="unknown")


def heading(title: Any, subtitle: Any = None) -> Markup:
    """The first line of a picture."""
    return el("div.lk-heading", el("span.lk-title", title), subtitle and muted(subtitle))


def narration(*sentence: Any) -> Markup:
    """The one sentence that says what is happening."""
    return el("div.lk-narration", el("div", sentence), aria_live="polite")


def panel(
    title: Any,
    *body: Any,
    aside: Any = None,
    height: int | None = None,
    foot: Any = None,
    focus: bool = False,
    main: bool = False,
) -> Markup:
    """A titled box whose body scrolls. A `foot`, such as a click's answer, stays in view below it.

    `height` is what the body asks for, in pixels; without it, the body asks for its content's.
    Live panels share the screen in proportion to what they ask for. `focus` marks the one panel
    that the step or the last click is about, and a small screen scrolls to it. `main` marks the
    one that holds the drawing, which never leaves the view.
    """
    head = el("div.lk-panel-head", el("span.lk-panel-title", title), aside and muted(aside))
    style = None if height is None else f"height:{height}px"
    parts = head, el("div.lk-scroll", body, style=style, data_main=main and "")
    answer = foot and el("div.lk-panel-foot.lk-scroll", foot, aria_live="polite")
    look = "div.lk-panel.lk-main" if main else "div.lk-panel"
    return el(look, parts, answer, cls=focus and "lk-focus")


def scene(*drawing: Any, foot: Any = None, details: Mapping[str, Any] | None = None) -> Markup:
    """One drawing, which takes all the room and pans to its `data_reveal` elements.

    A `foot`, such as a click's answer, stands under it. Each of the `details` has a button with
    its name, and opens under the drawing. Stills leave the details out.
    """
    offered = {name: body for name, body in (details or {}).items() if body}
    buttons = (el("button.lk-button", name, data_opens=name) for name in offered)
    bodies = (
        el("div.lk-detail.lk-scroll.lk-live", body, data_detail=name, data_key=name)
        for name, body in offered.items()
    )
    answer = el("div.lk-scene-note.lk-scroll", foot, aria_live="polite")
    bar = el("div.lk-scene-foot", answer, el("div.lk-buttons.lk-live", buttons), data_key="foot")
    return el("div.lk-scene.lk-main", el("div.lk-scroll", drawing, data_main=""), bodies, bar)


def columns(
    *cells: Any, widths: Sequence[float] | None = None, least: int | Sequence[int] = 280
) -> Markup:
    """Cells side by side, wrapping where one would get less than `least` pixels."""
    floors = [least] * len(cells) if isinstance(least, int) else least
    sized = zip(cells, widths or [1] * len(cells), floors, strict=True)
    style = "flex:{0} 1 0px;min-width:{1}px".format
    stacks = (el("div.lk-stack", cell, style=style(short(w), floor)) for cell, w, floor in sized)
    return el("div.lk-columns", stacks)


def stack(*parts: Any) -> Markup:
    """Parts one above the other, evenly spaced."""
    return el("div.lk-stack", parts)


def muted(*text: Any) -> Markup:
    """Quieter words within a line."""
    return el("span.lk-muted", text)


def note(*text: Any, live: bool = False) -> Markup:
    """A quiet line. A live one, such as an invitation to click, is left out of stills."""
    return el("div.lk-note.lk-muted", text, cls=live and "lk-live")


def badge(text: Any, tone: str = "plain") -> Markup:
    """A word in a pill. The tone is plain, good, bad or accent."""
    return el("span.lk-badge", text, cls=f"lk-{tone}")


def disclosure(summary: Any, *body: Any, opened: bool = False) -> Markup:
    """A line that opens, with or without a kernel."""
    inside = el("div.lk-inside", body)
    return el("details.lk-details", el("summary", summary), inside, open=opened and "open")


def pseudocode(lines: Sequence[str], lit: int | Collection[int] | None = None) -> Markup:
    """An algorithm's lines, indented by their leading spaces, with the current ones lit."""
    current = [lit] if lit is None or isinstance(lit, int) else lit

    def line(at: int, text: str) -> Markup:
        marks = {"cls": "lk-lit", "data_reveal": ""} if at in current else {}
        return el("div.lk-line", text.replace("  ", "\xa0" * 4), **marks)

    return el("div", starmap(line, enumerate(lines)))


def data_table(
    header: Sequence[Any] | None,
    rows: Iterable[Sequence[Any] | Markup],
    numeric: Collection[int] = (),
) -> Markup:
    """A plain table. A row is its cells, or a `table_row`. Numeric columns align right."""
    head = header and el("thead", el("tr", _cells("th", header, numeric)))
    body = (row if isinstance(row, Markup) else table_row(row, numeric) for row in rows)
    return el("table.lk-table", head, el("tbody", body))


def table_row(cells: Sequence[Any], numeric: Collection[int] = (), **attributes: Any) -> Markup:
    """A row with attributes of its own, such as cls="lk-lit" or data_click="3"."""
    return el("tr", _cells("td", cells, numeric), **attributes)


def _cells(tag: str, cells: Sequence[Any], numeric: Collection[int]) -> Markup:
    shown = (str(cell) if isinstance(cell, bool | np.bool_) else cell for cell in cells)
    return join(el(f"{tag}.lk-num" if j in numeric else tag, c) for j, c in enumerate(shown))


def value_text(value: Any) -> Markup:
    """A user's cell as they would write it, or the mark of an unknown."""
    if pd.isna(value) is True:
        return UNKNOWN
    return join(f"{value:.12g}" if isinstance(value, float) else str(value))


def frame_table(frame: pd.DataFrame) -> Markup:
    """A whole DataFrame as a plain table, with its unknowns marked."""
    numeric = [j for j, dtype in enumerate(frame.dtypes, 1) if dtype.kind in "iuf"]
    header = map(str, [frame.index.name or "", *frame.columns])
    rows = ([muted(str(label)), *map(value_text, values)] for label, *values in frame.itertuples())
    return data_table(list(header), rows, numeric)


def count_bar(counts: Floats, classes: Any, full: float | None = None, width: int = 72) -> Markup:
    """Class counts as one stacked bar, which a weight of `full` would fill."""
    scale = width / (max(full or 0, float(np.sum(counts))) or 1)
    parts = (_bar_part(n * scale, colour(r)) for r, n in enumerate(counts) if n * scale > 0.05)
    return el("span.lk-bar", parts, style=f"width:{width}px", title=counts_text(counts, classes))


def meter(share: float, fill: str = "#84909e", width: int = 72) -> Markup:
    """A share between 0 and 1 as a bar."""
    return el("span.lk-bar", _bar_part(width * share, fill), style=f"width:{width}px")


def _bar_part(width: float, fill: str) -> Markup:
    return el("span", style=f"width:{short(width)}px;background-color:{fill}")


def class_counts(counts: Floats, classes: Any, most: int = 3) -> Markup:
    """Class counts as shapes and numbers. Among many classes, the largest, by their labels."""
    words = counts_text(counts, classes)
    if len(classes) <= most:
        parts = (join(glyph(r), "\xa0", amount(n)) for r, n in enumerate(counts))
        return el("span.lk-chip", join(parts, between="\u2002"), title=words, role="img")
    present = [r for r in np.argsort(-np.round(counts, 9), kind="stable") if counts[r] > 1e-9]
    named = [join(chip(r, classes), "\xa0", el("b", amount(counts[r]))) for r in present[:2]]
    rest = present[2:] and muted(f"others\xa0{amount(sum(counts[r] for r in present[2:]))}")
    return el("span", join(named, rest, between=" ") or "none", title=words)
