"""The rule inspector: the rules beside some rows, and one of them opened selector by selector."""

from typing import Any

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from learnkit.assessing import SELDOM
from learnkit.core.arithmetic import TOLERANCE, Floats, amount, plural
from learnkit.labs.inspector_lab.editing import Editor
from learnkit.labs.inspector_lab.inspection import EditedRule
from learnkit.labs.parts import paged
from learnkit.rules import CN4
from learnkit.rules.rule import complex_text
from learnkit.views import (
    UNKNOWN,
    badge,
    chip,
    columns,
    count_bar,
    data_table,
    el,
    glyph,
    join,
    muted,
    narration,
    note,
    panel,
    percent,
    stack,
    svg,
    table_row,
    value_text,
)
from learnkit.views.assessing.confusion import accuracies, confusion_table, share_text
from learnkit.views.kit.actions import action, choice, copyable, tick
from learnkit.views.kit.examples import example_grid
from learnkit.views.rules.rule_tables import keyword

SCALE = 72  # pixels from 0% to 100%
SORTS = {"number": "in order", "loss": "by precision lost"}
CAUTION = "Edited rules are counted on these same rows, so they may look too good."


def inspector_view(editor: Editor) -> Markup:
    """The list and its errors, beside one stage of one rule and its rows."""
    verdict, classes = editor.audit.verdict, editor.rows.classes.tolist()
    before = editor.recounted.verdict if editor.edited else None
    errors = panel(
        "All the rules together",
        confusion_table(verdict, classes, before),
        aside=plural(len(editor.rows), "row"),
        height=21 * min(len(classes) + 1, 5) + 2,
        foot=[accuracies(verdict, before), before and not editor.held_out and el("div", CAUTION)],
    )
    both = columns([_rule_list(editor), errors], [_opened(editor), _details(editor)])
    whole = stack(narration(_sentence(editor)), both)
    return el("div", whole, data_rule=editor.rule.number, data_stage=editor.stage)


def _sentence(editor: Editor) -> str:
    audit, rule, stage = editor.audit, editor.rule, editor.stage
    counts = audit.counts(audit.left(rule, stage))
    rows, own = plural(counts.sum(), "row"), amount(counts[rule.original.target])
    of_class = f"{own} of them of class {rule.original.label}."
    if stage == 0:
        return f"{rule.name} starts from all {rows}, {of_class}"
    if stage < rule.last_stage:
        does = "is switched off, so it keeps" if stage - 1 in rule.off else "keeps"
        share = f"{amount(counts.sum())} of {plural(audit.left(rule, stage - 1).sum(), 'row')}"
        return f"{rule.name}: the selector {rule.selectors[stage - 1]} {does} {share}, {of_class}"
    if not rule.on:
        return f"{rule.name} is switched off, so the other rules decide its rows."
    verb = "decides" if audit.model.ordered_ or not rule.selectors else "fires on"
    if counts.sum() < TOLERANCE:
        return f"{rule.name} {verb} none of these rows, so they say nothing about it."
    line = audit.report[rule.number]
    fell = line["training_precision"] > line["high"] + TOLERANCE
    return (
        f"{rule.name} {verb} {rows} and is right on {own}. So its precision is probably between "
        f"{percent(line['low'])} and {percent(line['high'])}"
        f"{', which is less than in training' if fell else ''}."
    )


def _rule_list(editor: Editor) -> Markup:
    """The page of rules that holds the open one."""
    audit, order = editor.audit, editor.order
    page, pager = paged(len(order), order.index(editor.at), "listed")

    def row(at: int) -> Markup:
        rule = audit.rules[at]
        box = tick(rule.on, f"use rule {rule.number}", f"use:{rule.number}")
        seldom = not rule.edited and editor.returns.get(rule.number, 1) < SELDOM
        mark = seldom and badge("seldom returns", "bad")
        cells = [box if rule.selectors else "", _short_rule(rule, audit.rows.classes, mark), "", ""]
        if line := audit.report.get(rule.number):
            counts = (amount(round(line[name], 1)) for name in ("right", "rows"))
            cells[2:] = " of ".join(counts), _precision_mark(line)
        here = at == editor.at
        return table_row(
            cells, [2], cls=here and "lk-picked", data_reveal=here and "", data_line=rule.number
        )

    return panel(
        ["Rules ", choice("switch", SORTS, editor.sort, "sort")],
        el("div.lk-rule-list", data_table(None, map(row, order[page]))),
        aside="precision: ● here, ◇ in training",
        height=240,
        foot=pager,
    )


def _short_rule(rule: EditedRule, classes: ArrayLike, *marks: object) -> Markup:
    """A rule on one line, which a click opens."""
    text = f"{rule.number}. {complex_text(rule.first())}" if rule.selectors else "otherwise"
    return el(
        "div.lk-short-rule",
        el("span.lk-cut", text, cls="lk-gone" if not rule.on else rule.edited and "lk-lit"),
        marks,
        chip(rule.original.target, classes),
        title=rule.written.text,
        data_click=f"rule:{rule.number}",
    )


def _precision_mark(line: dict[str, float]) -> Markup:
    """A dot for the precision here, in the band of its interval, and a diamond for training."""
    precision, training = line["precision"], line["training_precision"]
    here, low, high, trained = (
        round(5 + SCALE * share, 1) for share in (precision, line["low"], line["high"], training)
    )
    interval = el("path.lk-span", d=f"M{low} 7H{high}"), el("circle", cx=here, cy=7, r=3)
    return svg(
        SCALE + 10,
        14,
        el("path.lk-gridline", d=f"M5 7h{SCALE}m0-4v8M5 3v8"),
        not np.isnan(here) and interval,
        not np.isnan(trained) and el("path.lk-trained", d=f"M{trained} 2l4.5 5-4.5 5-4.5-5z"),
        label=f"{share_text(precision)} here, {share_text(training)} in training",
    )


def _opened(editor: Editor) -> Markup:
    """The rule's stages, with the rows that are left at each one that has been reached."""
    audit, rule, stage = editor.audit, editor.rule, editor.stage
    classes, target = audit.rows.classes, rule.original.target
    stages: list[Any] = [("", muted("all the rows"))]  # each with its box and its words
    for at, selector in enumerate(rule.selectors):
        box = tick(at not in rule.off, f"use {selector}", f"selector:{at}")
        text = el("span", f" {selector}", cls=at in rule.off and "lk-gone")
        stages.append((box, [keyword("AND" if at else "IF"), text]))
    unless = audit.model.ordered_ and editor.at > 0 and muted(" if no earlier rule fires")
    stages.append(("", [keyword("THEN "), chip(target, classes), unless]))

    def row(at: int) -> Markup:
        box, words = stages[at]
        cells = [box, el("div.lk-stage-name", words, data_click=f"stage:{at}"), "", ""]
        if at <= stage or rule.edited:
            counts = audit.counts(audit.left(rule, at))
            cells[2] = glyph(target), f" {amount(counts[target])} of {amount(counts.sum())}"
            cells[3] = count_bar(counts, classes, len(audit.rows))
        here = at == stage
        return table_row(cells, [2], cls=here and "lk-lit", data_reveal=here and "", data_at=at)

    return panel(
        rule.name,
        el("div.lk-rule-list", data_table(None, map(row, range(len(stages))))),
        note(_standing(editor)),
        aside=isinstance(editor.given, CN4) and action("Show the step that learned it", "learned"),
        height=26 * min(len(stages), 6) + 42,
        main=True,
    )


def _standing(editor: Editor) -> str:
    """The rule's line of the report, in words. A figure that is not known is left out."""
    rule = editor.rule
    line = dict(editor.audit.report.get(rule.number, {}))
    if rule.number in editor.returns and not rule.edited:
        line["returns"] = editor.returns[rule.number]
    words = {
        "precision": "Precision here",
        "training_precision": "in training",
        "accuracy_without": "accuracy without the rule",
        "returns": "folds in which it returns",
    }
    known = (name for name in words if not np.isnan(line.get(name, np.nan)))
    return " · ".join(f"{words[name]}: {percent(line[name], 1)}" for name in known)


def _details(editor: Editor) -> Markup:
    """One of: three lists of rows, the other rules, and all the text."""
    audit, rule, tab = editor.audit, editor.rule, editor.tab
    lists = {
        "rows": audit.left(rule, editor.stage),
        "wrong": audit.decided(rule) * (audit.rows.y != rule.original.target),
        "unknown": audit.decided(rule, through_unknown=True),
    }
    rivals = audit.rivals(rule)
    labels = {
        "rows": "Rows",
        "wrong": f"Wrong {amount(lists['wrong'].sum().round(1))}",
        "unknown": f"Through an unknown {amount(lists['unknown'].sum().round(1))}",
        "rivals": f"Other rules {len(rivals)}",
        "text": "Text",
    }
    if tab in lists:
        grid = tab == "rows" and example_grid(audit.rows, lists[tab], 0 * lists[tab], 400)
        body = join(grid, _rows_table(editor, lists[tab]))
    elif tab == "rivals":
        lines = [[_short_rule(other, audit.rows.classes), *counts] for other, *counts in rivals]
        body = el("div.lk-rivals", data_table(["rule", "shares", "takes"], lines, [1, 2]))
    else:
        body = copyable(str(audit.model))
    scroll = el("div.lk-scroll", body, style="height:150px", data_tab=tab)
    return el("div.lk-panel.lk-tabbed", choice("tabs", labels, tab, "tab"), scroll)


def _rows_table(editor: Editor, shares: Floats) -> Markup:
    """A page of the rows that have a share, with any identifier and the cells that are tested."""
    rows, found = editor.rows, np.flatnonzero(shares > TOLERANCE)
    page, pager = paged(len(found), editor.line, "line")
    tested, classes = [s.attribute for s in editor.rule.selectors], rows.classes.tolist()
    shown = [a for a, of in enumerate(rows.attributes) if of.name in tested or not of.testable]
    values = rows.X.iloc[found[page], shown].to_numpy(object)
    lines = (
        [
            [muted(str(rows.index[i])), shares[i] < 1 - TOLERANCE and f" × {amount(shares[i])}"],
            chip(rows.y[i], classes),
            chip(classes.index(editor.audit.predicted[i]), classes),
            *map(_cell, cells, rows.cells[i, shown]),
        ]
        for i, cells in zip(found[page], values, strict=True)
    )
    header = ["row", "class", "predicted", *map(str, rows.X.columns[shown])]
    return join(pager, el("div.lk-dense", data_table(header, lines)))


def _cell(value: object, coded: float) -> Markup:
    """A value that training never saw counts as unknown, and shows both."""
    text = value_text(value)
    return join(UNKNOWN, " ", text) if np.isnan(coded) and text != UNKNOWN else text
