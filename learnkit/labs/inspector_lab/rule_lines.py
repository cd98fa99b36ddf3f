"""The inspector's list: a line for each rule, with its precision here and in training."""

from functools import lru_cache
from math import isnan
from typing import Any

from markupsafe import Markup

from learnkit import views
from learnkit.core.arithmetic import amount, plural
from learnkit.labs.inspector_lab.inspection import Audit, Draft
from learnkit.rules.rule import complex_text
from learnkit.views import el, join, muted
from learnkit.views.assessing.confusion import share_text
from learnkit.views.kit.actions import action, tick

PAGE = 40  # rules in the list at one time. Each one makes an edit a little slower.
SCALE = 72  # pixels from 0% to 100%
FIGURES = ("right", "rows", "precision", "low", "high", "training_precision")


def rule_list(audit: Audit, chosen: Draft) -> Markup:
    """The rules around the chosen one, and the default rule."""
    *rules, default = audit.drafts
    start = min(audit.drafts.index(chosen), max(len(rules) - 1, 0)) // PAGE * PAGE
    classes = tuple(audit.rows.classes)

    def row(draft: Draft) -> Markup:
        line = audit.report.get(draft.number)
        figures = tuple(line[name] for name in FIGURES) if line else ()
        return _line(draft, classes, figures, draft is chosen)

    more = [
        action(f"rules {n + 1} to {min(n + PAGE, len(rules))}", f"rule:{n + 1}")
        for n in (start - PAGE, start + PAGE)
        if 0 <= n < len(rules)
    ]
    table = views.data_table(None, map(row, [*rules[start : start + PAGE], default]))
    return views.panel(
        plural(len(audit.model.rules_), "ordered rule" if audit.model.ordered_ else "rule"),
        el("div.lk-rule-list", table),
        aside="rows right · precision: ● here, ◇ in training",
        height=240,
        foot=more and el("div.lk-offers", more),
    )


@lru_cache(maxsize=2 * PAGE)  # an edit leaves most lines as they were
def _line(
    draft: Draft, classes: tuple[Any, ...], figures: tuple[float, ...], chosen: bool
) -> Markup:
    box = tick(draft.on, f"use rule {draft.number}", f"use:{draft.number}")
    cells = [box if draft.selectors else "", short_rule(draft, classes), "", ""]
    if figures:
        counts = " of ".join(amount(round(count, 1)) for count in figures[:2])
        cells[2:] = counts, _precision_mark(*figures[2:])
    marks: dict[str, Any] = {"cls": "lk-picked", "data_reveal": ""} if chosen else {}
    return views.table_row(cells, data_line=draft.number, **marks)


def short_rule(draft: Draft, classes: tuple[Any, ...]) -> Markup:
    """A rule on one line, which a click opens."""
    name = f"{draft.name}: {draft.rule.text}"
    text = complex_text(draft.first()) if draft.selectors else "otherwise"
    target = draft.original.target  # among few classes, the matrix below names its shape
    return el(
        "div.lk-short-rule",
        muted(draft.number if draft.selectors else ""),
        el("span.lk-cut", text, cls="lk-gone" if not draft.on else draft.edited and "lk-lit"),
        views.chip(target, classes) if len(classes) > 3 else views.glyph(target),
        aria_label=name,
        title=name,
        data_click=f"rule:{draft.number}",
    )


def _precision_mark(here: float, low: float, high: float, trained: float) -> Markup:
    def x(share: float) -> str:
        return views.short(5 + SCALE * share)

    interval = el("path.lk-span", d=f"M{x(low)} 7H{x(high)}")
    return views.svg(
        SCALE + 10,
        14,
        el("path.lk-gridline", d=f"M5 7h{SCALE}M5 3v8M{x(1)} 3v8"),
        not isnan(here) and join(interval, el("circle", cx=x(here), cy=7, r=3)),
        not isnan(trained) and el("path.lk-trained", d=f"M{x(trained)} 2l4.5 5-4.5 5-4.5-5z"),
        label=f"precision {share_text(here)} here, {share_text(trained)} in training",
    )
