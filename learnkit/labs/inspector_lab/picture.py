"""The rule inspector: the rules beside some rows, and one of them opened selector by selector."""

from typing import Any

import numpy as np
from markupsafe import Markup

from learnkit import views
from learnkit.core.arithmetic import TOLERANCE, Floats, amount, plural
from learnkit.labs.inspector_lab.editing import Editor
from learnkit.labs.inspector_lab.rule_lines import rule_list, short_rule
from learnkit.labs.parts import paged
from learnkit.rules import CN4
from learnkit.views import chip, data_table, el, join, muted, percent
from learnkit.views.assessing.confusion import accuracies, confusion_table
from learnkit.views.kit.actions import action, choice, copyable, tick
from learnkit.views.kit.examples import example_grid
from learnkit.views.rules.rule_tables import keyword

CAUTION = "Edited rules are counted on these same rows, so they may look too good."


def inspector_view(editor: Editor) -> Markup:
    """The list and its errors, beside one stage of one rule and its rows."""
    verdict, classes = editor.audit.verdict, editor.rows.classes.tolist()
    before = editor.recounted.verdict if editor.edited else None
    errors = views.panel(
        "All the rules together",
        confusion_table(verdict, classes, before),
        aside=plural(len(editor.rows), "row"),
        height=21 * min(len(classes) + 2, 5) + 2,
        foot=[accuracies(verdict, before), before and not editor.held_out and el("div", CAUTION)],
    )
    both = views.columns([rule_list(editor), errors], [_opened(editor), _details(editor)])
    whole = views.stack(views.narration(_sentence(editor)), both)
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
            cells[2] = views.glyph(target), f" {amount(counts[target])} of {amount(counts.sum())}"
            cells[3] = views.count_bar(counts, classes, len(audit.rows))
        marks: Any = {"cls": "lk-lit", "data_reveal": ""} if at == stage else {}
        return views.table_row(cells, [2], data_at=at, **marks)

    return views.panel(
        rule.name,
        el("div.lk-rule-list", data_table(None, map(row, range(len(stages))))),
        aside=isinstance(editor.given, CN4) and action("Show the step that learned it", "learned"),
        height=24 * min(len(stages), 6) + 3,
        foot=_standing(editor),
        main=True,
    )


def _standing(editor: Editor) -> str:
    """The rule's line of the report, in words. A figure that is not known is left out."""
    rule = editor.rule
    line = editor.audit.report.get(rule.number, {})
    line = line | {"returns": np.nan if rule.edited else editor.returns.get(rule.number, np.nan)}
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
        lines = [[short_rule(other, audit.rows.classes), *counts] for other, *counts in rivals]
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


def _cell(value: Any, coded: float) -> Markup:
    """A value that training never saw counts as unknown, and shows both."""
    text = views.value_text(value)
    return join(views.UNKNOWN, " ", text) if np.isnan(coded) and text != views.UNKNOWN else text
