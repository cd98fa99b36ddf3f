"""The inspector's list: a line for each rule, with its precision here and in training."""

from math import isnan
from typing import Any

from markupsafe import Markup

from learnkit import views
from learnkit.assessing import SELDOM
from learnkit.core.arithmetic import amount
from learnkit.labs.inspector_lab.editing import Editor
from learnkit.labs.inspector_lab.inspection import EditedRule
from learnkit.labs.parts import paged
from learnkit.rules.rule import complex_text
from learnkit.views import el
from learnkit.views.assessing.confusion import share_text
from learnkit.views.kit.actions import choice, tick

SCALE = 72  # pixels from 0% to 100%
SORTS = {"number": "in order", "loss": "by precision lost"}


def rule_list(editor: Editor) -> Markup:
    """The page of rules that holds the open one."""
    audit, order = editor.audit, editor.order
    page, pager = paged(len(order), order.index(editor.at), "listed")

    def row(at: int) -> Markup:
        rule = audit.rules[at]
        box = bool(rule.selectors) and tick(
            rule.on, f"use rule {rule.number}", f"use:{rule.number}"
        )
        seldom = not rule.edited and editor.returns.get(rule.number, 1) < SELDOM
        mark = seldom and views.badge("seldom returns", "bad")
        cells = [box, short_rule(rule, audit.rows.classes, mark), "", ""]
        if line := audit.report.get(rule.number):
            counts = (amount(round(line[name], 1)) for name in ("right", "rows"))
            cells[2:] = " of ".join(counts), _precision_mark(line)
        marks: Any = {"cls": "lk-picked", "data_reveal": ""} if at == editor.at else {}
        return views.table_row(cells, [2], data_line=rule.number, **marks)

    return views.panel(
        ["Rules ", choice("switch", SORTS, editor.sort, "sort")],
        el("div.lk-rule-list", views.data_table(None, map(row, order[page]))),
        aside="precision: ● here, ◇ in training",
        height=240,
        foot=pager,
    )


def short_rule(rule: EditedRule, classes: Any, *marks: Any) -> Markup:
    """A rule on one line, which a click opens."""
    text = f"{rule.number}. {complex_text(rule.first())}" if rule.selectors else "otherwise"
    return el(
        "div.lk-short-rule",
        el("span.lk-cut", text, cls="lk-gone" if not rule.on else rule.edited and "lk-lit"),
        marks,
        views.chip(rule.original.target, classes),
        title=rule.written.text,
        data_click=f"rule:{rule.number}",
    )


def _precision_mark(line: dict[str, float]) -> Markup:
    """A dot for the precision here, in the band of its interval, and a diamond for training."""
    names = "precision", "low", "high", "training_precision"
    here, low, high, trained = (round(5 + SCALE * line[name], 1) for name in names)
    interval = el("path.lk-span", d=f"M{low} 7H{high}"), el("circle", cx=here, cy=7, r=3)
    return views.svg(
        SCALE + 10,
        14,
        el("path.lk-gridline", d=f"M5 7h{SCALE}m0-4v8M5 3v8"),
        not isnan(here) and interval,
        not isnan(trained) and el("path.lk-trained", d=f"M{trained} 2l4.5 5-4.5 5-4.5-5z"),
        label=f"{share_text(line[names[0]])} here, {share_text(line[names[3]])} in training",
    )
