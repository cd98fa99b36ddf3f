"""The rule inspector: the rules beside some rows, and one of them opened selector by selector."""

from dataclasses import replace
from typing import Any

import numpy as np
from markupsafe import Markup

from learnkit import views
from learnkit.assessing.validation import Verdict
from learnkit.core.arithmetic import TOLERANCE, Floats, amount, plural
from learnkit.labs.inspector_lab.inspection import Audit, Draft
from learnkit.labs.inspector_lab.rule_lines import rule_list, short_rule
from learnkit.views import el, join, muted, percent
from learnkit.views.assessing.confusion import accuracies, confusion_table, share_text
from learnkit.views.kit.actions import action, choice, copyable, tick
from learnkit.views.kit.examples import TABLE_ROWS
from learnkit.views.rules.rule_tables import keyword

MOST_ROWS = 50


def inspector_view(
    audit: Audit,
    draft: Draft,
    stage: int,
    tab: str,
    before: Verdict | None = None,
    origin: str = "",
    caution: str = "",
    traceable: bool = False,
) -> Markup:
    """One `stage` of one rule. `before` is the verdict with no edit."""
    classes = audit.rows.classes.tolist()
    errors = views.panel(
        "All the rules together",
        confusion_table(audit.verdict, classes, before),
        aside=plural(len(audit.rows), "row") + f" of {origin}" * bool(origin),
        height=21 * min(len(classes) + 2, 5) + 2,
        foot=join(accuracies(audit.verdict, before), caution and el("div.lk-marked", caution)),
    )
    left = [rule_list(audit, draft), errors]
    right = [_opened(audit, draft, stage, traceable), _details(audit, draft, stage, tab)]
    whole = views.stack(views.narration(_narrate(audit, draft, stage)), views.columns(left, right))
    return el("div", whole, data_rule=draft.number, data_stage=stage)


def _narrate(audit: Audit, draft: Draft, stage: int) -> Any:
    counts, label = audit.counts(audit.left(draft, stage)), draft.original.label
    kept, own = counts.sum(), amount(counts[draft.original.target])
    if stage == 0:
        return (
            f"{draft.name} starts from all {plural(kept, 'row')}, {own} of them of class {label}."
        )
    if stage < draft.last_stage:
        selector, rows = (
            el("b", str(draft.selectors[stage - 1])),
            audit.left(draft, stage - 1).sum(),
        )
        does = " is switched off, so it keeps" if stage - 1 in draft.off else " keeps"
        rest = f" {amount(kept)} of {plural(rows, 'row')}, {own} of them of class {label}."
        return join(f"{draft.name}: the selector ", selector, does, rest)
    if not draft.on:
        return f"{draft.name} is switched off, so the other rules decide its rows."
    verb = "decides" if audit.model.ordered_ or not draft.selectors else "fires on"
    if kept < TOLERANCE:
        return f"{draft.name} {verb} none of these rows, so they say nothing about it."
    line = audit.report[draft.number]
    said = f"{draft.name} {verb} {plural(kept, 'row')} and is right on {own}. "
    said += f"So its precision is probably between {_interval(line, 'and')}"
    if line["training_precision"] > line["high"] + TOLERANCE:
        return f"{said}, which is below the {percent(line['training_precision'])} of training."
    return f"{said}."


def _interval(line: Any, word: str = "to") -> str:
    return f"{percent(line['low'])} {word} {percent(line['high'])}"


def _opened(audit: Audit, draft: Draft, stage: int, traceable: bool) -> Markup:
    """The rule's stages, with the rows that are left at each one that has been reached."""
    classes, target = audit.rows.classes, draft.original.target
    words = [muted("all the rows")]
    for at, selector in enumerate(draft.selectors):
        text = el("span", str(selector), cls=at in draft.off and "lk-gone")
        words.append(join(keyword("AND" if at else "IF"), " ", text))
    unless = audit.model.ordered_ and draft.number != 1 and muted(" if no earlier rule fires")
    then = keyword("THEN" if draft.selectors else "OTHERWISE")
    words.append(join(then, " ", views.chip(target, classes), bool(draft.selectors) and unless))

    def row(at: int) -> Markup:
        selector = draft.selectors[at - 1] if 0 < at < draft.last_stage else None
        cells: list[Any] = [
            selector and tick(at - 1 not in draft.off, f"use {selector}", f"selector:{at - 1}"),
            el("div.lk-stage-name", words[at], data_click=f"stage:{at}"),
            "",
            "",
        ]
        if at <= stage or draft.edited:
            counts = audit.counts(audit.left(draft, at))
            own = f"{amount(counts[target])} of {amount(counts.sum())}"
            cells[2:] = (
                join(views.glyph(target), " ", own),
                views.count_bar(counts, classes, len(audit.rows)),
            )
        marks = {"cls": at == stage and "lk-lit", "data_reveal": at == stage and ""}
        return el("tr", (el("td", cell) for cell in cells), data_at=at, **marks)

    return views.panel(
        draft.name,
        el("div.lk-rule-list", views.data_table(None, map(row, range(len(words))))),
        aside=traceable and action("Show the step that learned it", "do:learned"),
        height=24 * min(len(words), 6) + 3,
        foot=_standing(audit, draft),
        focus=True,
    )


def _standing(audit: Audit, draft: Draft) -> Any:
    """The rule's line of the report, in words."""
    if not draft.on:
        return "This rule is switched off."
    line = audit.report[draft.number]
    trained, without = line["training_precision"], line["accuracy_without"]
    here = join(el("b", share_text(line["precision"])), " here")
    return join(
        "Precision ",
        join(here, f" (95% interval {_interval(line)})") if line["rows"] else "unknown here",
        not np.isnan(trained) and join(", and ", el("b", percent(trained)), " in training"),
        ". ",
        not np.isnan(without) and f"Without the rule, accuracy would be {percent(without, 1)}.",
    )


def _details(audit: Audit, draft: Draft, stage: int, tab: str) -> Markup:
    """One of: the rows as they fall away, two lists of rows, the other rules, and all the text."""
    decided = audit.decided(draft)
    listed = {
        "wrong": decided * (audit.rows.y != draft.original.target),
        "unknown": audit.decided(draft, through_unknown=True),
    }
    rivals, (wrong, unknown) = audit.rivals(draft), (round(v.sum(), 1) for v in listed.values())
    labels = {
        "rows": "Rows",
        "wrong": f"Wrong {amount(wrong)}",
        "unknown": f"Through an unknown {amount(unknown)}",
        "rivals": f"Other rules {len(rivals)}",
        "text": "Text",
    }
    names = [s.attribute for s in draft.selectors]
    tested = [a for a, attribute in enumerate(audit.rows.attributes) if attribute.name in names]
    if tab in listed:
        body = _rows_table(audit, tested, listed[tab])
    elif tab == "rivals":
        lines = [
            [short_rule(other, tuple(audit.rows.classes)), shared, taken]
            for other, shared, taken in rivals
        ]
        table = views.data_table(["rule", "shares", "takes"], lines, [1, 2])
        body = el("div.lk-rivals", table) if lines else views.note("No other rule has its rows.")
    elif tab == "text":
        body = copyable(str(audit.model))
    else:
        rows = audit.rows
        attributes = tuple(rows.attributes[a] for a in tested)
        rows = replace(
            rows, attributes=attributes, cells=rows.cells[:, tested], X=rows.X.iloc[:, tested]
        )
        left = audit.left(draft, stage)  # a table scrolls to the rows that are lit
        body = views.examples(rows, left, left * (len(rows) <= TABLE_ROWS and stage > 0), width=400)
    scroll = el("div.lk-scroll", body, style="height:150px", data_tab=tab)
    return el("div.lk-panel.lk-tabbed", choice("tabs", labels, tab, "tab"), scroll)


def _rows_table(audit: Audit, tested: list[int], shares: Floats) -> Markup:
    """The rows that have a share, with their cells in the columns that the rule tests."""
    rows, found = audit.rows, np.flatnonzero(shares > TOLERANCE)
    if not len(found):
        return views.note("There is no such row.")
    parts, classes = bool((shares[found] < 1 - TOLERANCE).any()), rows.classes.tolist()
    lines = (
        [
            muted(str(rows.index[i])),
            views.chip(rows.y[i], classes),
            views.chip(classes.index(audit.predicted[i]), classes),
            *[amount(shares[i])] * parts,
            *(_cell(rows.X.iat[i, a], rows.cells[i, a]) for a in tested),
        ]
        for i in found[:MOST_ROWS]
    )
    header = ["row", "class", "predicted", *["share"] * parts]
    header += [str(rows.attributes[a].name) for a in tested]
    more = len(found) > MOST_ROWS and views.note(f"The first {MOST_ROWS} of {len(found):,} rows.")
    return join(el("div.lk-dense", views.data_table(header, lines)), more)


def _cell(value: Any, coded: float) -> Markup:
    """A value that training never saw counts as unknown, and shows both."""
    text = views.value_text(value)
    return join(views.UNKNOWN, " ", text) if np.isnan(coded) and text != views.UNKNOWN else text
