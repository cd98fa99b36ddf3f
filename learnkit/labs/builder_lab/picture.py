"""The rule builder's picture: a rule in the making, its place on the plot, and the list."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from markupsafe import Markup

from learnkit import views
from learnkit.core.arithmetic import TOLERANCE, Floats, amount, first_max, plural, proportions
from learnkit.rules.evaluation import Evaluation
from learnkit.rules.rule import BOUNDS, Selector, complex_text
from learnkit.views import el, fixed, join, muted, note, panel, percent, short
from learnkit.views.kit.actions import action, tick
from learnkit.views.kit.axes import ticks
from learnkit.views.rules.rule_tables import AND, complex_html, keyword, rule_cells, widest

if TYPE_CHECKING:
    from learnkit.labs.builder_lab.lab import RuleBuilder

FEW = 8  # an attribute with more selectors than this is folded
MOST_SELECTORS, MOST_ATTRIBUTES, MOST_DOTS = 200, 100, 400


def builder_view(lab: RuleBuilder) -> Markup:
    """The rule above its examples, its selectors and its plot. The list comes last."""
    moves, lit = lab.moves(), lab.left.shares(lab.selectors) if lab.selectors else None
    examples = panel(
        "Examples",
        views.examples(lab.table, lab.left.shares(), lit, width=310, word="covered"),
        aside=f"{amount(lab.counts(0).sum())} left to cover",
        height=310,
    )
    menu = panel("Selectors", _menu(lab, moves), aside="positives : negatives", height=310)
    hint = "a dot is one more selector"
    cover = panel("Cover", _plot(lab, moves), aside=hint, foot=_scores(lab), main=True)
    middle = views.columns(examples, menu, cover, widths=(38, 30, 32), least=(260, 200, 274))
    whole = views.stack(views.narration(_sentence(lab)), _rule_bar(lab), middle, _rule_list(lab))
    return el("div", whole, data_selectors=len(lab.selectors), data_rules=len(lab.rules))


def _sentence(lab: RuleBuilder) -> str:
    (n, p), (N, P) = lab.place(lab.counts()), lab.place(lab.counts(0))
    if lab.looking:
        mine, rival = (
            (lab.unseen.labels == side.predict(lab.unseen.X)).sum() for side in (lab, lab.rival)
        )
        return f"Of {len(lab.unseen)} unseen examples, your list gets {mine} right and CN4 {rival}."
    if N + P < TOLERANCE:
        return "No example is left to cover."
    text = complex_text(lab.language.simplify(lab.selectors))
    return (
        f"{text if lab.selectors else 'The empty complex'} covers {amount(p)} of the "
        f"{plural(P, 'positive')} (class {lab.table.classes[lab.target]}) and {amount(n)} of the "
        f"{plural(N, 'negative')}."
    )


def _pill(click: str, *text: Any, **attributes: Any) -> Markup:
    return el("span.lk-build-pill", text, data_click=click, **attributes)


def _rule_bar(lab: RuleBuilder) -> Markup:
    chosen = (
        _pill(f"selector:{lab.language.number[s]}", f"{s} ×", cls="lk-picked")
        for s in lab.selectors
    )
    classes = lab.table.classes
    labels = (
        _pill(
            f"class:{r}", views.chip(r, classes), cls="lk-picked" if r == lab.target else "lk-live"
        )
        for r in range(len(classes))
    )
    return el(
        "div.lk-offers",
        keyword("IF"),
        join(chosen, between=AND) or muted("no selector yet"),
        keyword("THEN"),
        labels,
        lab.selectors and lab.counts().sum() > TOLERANCE and action("Add to my list", "add"),
        len(lab.unseen) > 0 and action("Meet CN4", "contest"),
    )


def _menu(lab: RuleBuilder, moves: Floats) -> Markup:
    """A row for each attribute. A selector keeps its place while its counts change."""
    language = lab.language

    def pill(s: Selector) -> Markup:
        n, p = moves[language.number[s]].round(1)
        text = str(s).removeprefix(f"{s.attribute} ").removeprefix("= ")
        odds = el("span.lk-badge.lk-plain", f"{amount(p)}\u2009:\u2009{amount(n)}")
        look = "lk-picked" if s in lab.selectors else not n + p and "lk-faded"
        return _pill(f"selector:{language.number[s]}", text, " ", odds, cls=look, title=str(s))

    def row(a: int) -> Markup:
        numbers = np.flatnonzero(language.columns == a)
        selectors = [language.selectors[number] for number in numbers[:MOST_SELECTORS]]
        folded = a not in lab.unfolded
        fold = len(selectors) > FEW and action("more…" if folded else "fewer", f"open:{a}")
        return el(
            "div.lk-build-row",
            el("b", str(language.attributes[a].name)),
            map(pill, _few(selectors) if fold and folded else selectors),
            fold,
            len(numbers) > MOST_SELECTORS and muted(f"of the first {MOST_SELECTORS} values"),
        )

    tested = np.unique(language.columns).tolist()
    more = len(tested) > MOST_ATTRIBUTES and note(f"These are the first {MOST_ATTRIBUTES} columns.")
    return join(map(row, tested[:MOST_ATTRIBUTES]), more)


def _few(selectors: list[Selector]) -> list[Selector]:
    """The first values, or the bounds at three evenly spaced thresholds, and `is unknown`."""
    values = [s.value for s in selectors if s.value is not None]
    if selectors[0].operator in BOUNDS:
        values = [values[len(values) * quarter // 4] for quarter in (1, 2, 3)]
    return [s for s in selectors if s.value in [None, *values[: FEW - 2]]]


def _plot(lab: RuleBuilder, moves: Floats) -> Markup:
    """Positives against negatives covered. An axis zooms in once under a quarter of it is left."""
    path = [lab.place(lab.counts(k)) for k in range(len(lab.selectors) + 1)]
    left, (n, p), whole = path[0], path[-1], lab.place(lab.table.class_counts)
    N, P = np.where(left < whole / 4, left, whole).clip(1)
    named = [{t: amount(t) for t in ticks(0, total, 4) if t == round(t)} for total in (N, P)]
    labels = "negatives covered", "positives covered"
    axes = views.Axes((-N / 25, N * 1.04), (-P / 25, P * 1.12), *labels, 254, 236, *named)

    def line(look: str, *points: Any) -> Markup:
        pixels = " ".join(f"{short(axes.x(n))},{short(axes.y(p))}" for n, p in points)
        return el(f"polyline.{look}", points=pixels)

    def dot(number: int) -> Markup:
        n, p = moves[number]
        tip = el("title", str(lab.language.selectors[number]))
        where = {"cx": axes.x(n), "cy": axes.y(p), "r": 3.5}
        return el("circle.lk-build-move", tip, **where, data_click=f"selector:{number}")

    # One dot for each place that narrows the rule, and first those that shift its mix the most.
    places, first = np.unique(moves, axis=0, return_index=True)
    narrower = first[places.any(axis=1) & (places.sum(axis=1) < n + p - 1e-6)]
    shift = np.abs(moves[narrower] @ [p, -n]).round(6)
    dots = narrower[np.argsort(-shift, kind="stable")[:MOST_DOTS]]
    here = views.mark(lab.target, 0, 0, 8, stroke="currentColor", title="your rule")
    return axes.draw(
        el("text.lk-tick", "perfect", x=axes.x(0), y=axes.y(left[1]) - 11),
        el("circle.lk-build-goal", cx=axes.x(0), cy=axes.y(left[1]), r=7),
        line("lk-baseline", (0, 0), left),
        line("lk-build-route", *path),
        el("g", map(dot, dots)),
        views.moving("rule", axes.x(n), axes.y(p), here),
    )


def _scores(lab: RuleBuilder) -> Markup:
    counts = lab.counts()
    if counts.sum() < TOLERANCE:
        return note("A rule that covers nothing has no score.")
    hits, wholes = counts[lab.target], [counts.sum(), lab.counts(0)[lab.target]]
    rows = [
        [name, f"{amount(hits)} / {amount(whole)} = {fixed(hits / whole)}"]
        for name, whole in zip(["precision", "recall"], wholes, strict=True)
        if whole > TOLERANCE
    ]
    laplace = Evaluation("laplace", proportions(lab.table.class_counts))
    rows.append(["Laplace", laplace.arithmetic(counts, lab.target)])
    return el("div.lk-dense", views.data_table(None, rows, [1]))


def _rule_list(lab: RuleBuilder) -> Markup:
    """A rule that is switched off keeps its line, so a second click cannot hit the next rule."""
    full, counted, rows = widest([*lab.rules, lab.default]), iter(lab.rules), []
    for at, (selectors, _) in enumerate(lab.kept):
        cells = ["", el("span.lk-gone", complex_html(selectors)), ""]
        if at not in lab.off:
            cells = rule_cells(at + 1, next(counted), full)
        rows.append([*cells, tick(at not in lab.off, f"use rule {at + 1}", f"use:{at}")])
    last = views.table_row(rule_cells(None, lab.default, full), data_reveal=not lab.off and "")
    table = el("div.lk-rules", views.data_table(None, [*rows, last]))
    mine = panel("My list", table, aside="the first rule that fires decides", height=90)
    return views.columns(mine, _contest(lab), widths=(62, 38)) if lab.looking else mine


def _contest(lab: RuleBuilder) -> Markup:
    """The student's list, CN4's and the most common class, on seen and unseen examples."""
    majority = lab.table.classes[first_max(lab.table.class_counts)]
    sides = [
        ("my list", len(lab.rules), lab.predict),
        ("CN4", len(lab.rival.rules_), lab.rival.predict),
        (f"always {majority}", 0, lambda X: majority),
    ]
    rows = [
        [name, size, *(percent((t.labels == predict(t.X)).mean()) for t in (lab.table, lab.unseen))]
        for name, size, predict in sides
    ]
    table = views.data_table(["list", "rules", "training", "unseen"], rows, [1, 2, 3])
    peeking = f"This is look {lab.looks}. A list that you tune to these examples has seen them."
    return panel(
        "The contest", el("div.lk-dense", table), foot=lab.looks > 1 and peeking, focus=True
    )
