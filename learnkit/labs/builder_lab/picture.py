"""The rule builder's picture: a rule in the making, its place on the plot, and a contest."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from markupsafe import Markup

from learnkit.core.arithmetic import TOLERANCE, Floats, amount, fixed, plural, proportions
from learnkit.core.table import Table
from learnkit.rules.engine.examples import Examples
from learnkit.rules.evaluation import Evaluation
from learnkit.rules.model.fitted import Written
from learnkit.rules.rule import KNOWN, UNKNOWN, Rule, Selector, complex_text
from learnkit.views.kit.axes import Axes, ticks
from learnkit.views.kit.examples import examples
from learnkit.views.kit.markup import el, join, percent, short
from learnkit.views.kit.palette import chip, mark
from learnkit.views.kit.pieces import (
    columns,
    data_table,
    meter,
    muted,
    narration,
    note,
    panel,
    stack,
    table_row,
)
from learnkit.views.rules.rule_tables import AND, complex_html, keyword, rule_cells, widest

FEW = 8  # an attribute with more selectors than this is folded
MOST_SELECTORS, MOST_ATTRIBUTES, MOST_DOTS = 200, 100, 400


@dataclass(frozen=True, eq=False)
class Draft:
    """A rule in the making, counted on the examples that the rules before it have left."""

    table: Table
    left: Examples
    selectors: tuple[Selector, ...]  # in the order in which they were chosen
    target: int
    evaluation: Evaluation

    def counts(self, length: int | None = None) -> Floats:
        """The weight of each class that the rule covers, or that its first selectors do."""
        return self.left.counts(self.left.cover(self.selectors[:length]))

    def place(self, counts: Floats) -> tuple[Any, Any]:
        """Class counts as negatives and positives."""
        return counts.sum(axis=0) - counts[self.target], counts[self.target]

    @cached_property
    def moves(self) -> Floats:
        """For each selector, the negatives and positives that the rule would cover with it."""
        count = self.left.counter()
        counts = count([self.left.cover(self.selectors)])[:, 0]
        return np.maximum(np.transpose(self.place(counts)).round(9), 0)


class Entry(NamedTuple):
    """One classifier's result in the contest."""

    name: str
    rules: int
    seen: float  # its accuracy on the training examples
    unseen: float


def builder_view(
    draft: Draft,
    lines: Sequence[Rule | Written],
    default: Rule,
    opened: Collection[int],
    contest: Any,
) -> Markup:
    """The whole picture. A deleted line is no Rule. `opened` columns show all their selectors."""
    lit = draft.left.shares(draft.selectors) if draft.selectors else None
    shown = examples(draft.table, draft.left.shares(), lit, width=310, word="covered")
    left = f"{amount(draft.left.class_counts.sum())} left to cover"
    seen = [panel("Examples", shown, aside=left, height=230 if contest else 380), contest]
    menu = panel("Selectors", _menu(draft, opened), aside="positives : negatives", height=260)
    about = "a dot is one more selector"
    cover = panel("Cover", _plot(draft), aside=about, height=200, foot=_scores(draft), focus=True)
    building = [columns(menu, cover, least=(220, 270)), _rule_list(lines, default)]
    both = columns(seen, building, widths=(38, 62), least=(300, 500))
    whole = stack(narration(_sentence(draft)), _rule_bar(draft), both)
    rules = sum(isinstance(line, Rule) for line in lines)
    return el("div", whole, data_selectors=len(draft.selectors), data_rules=rules)


def _sentence(draft: Draft) -> str:
    (n, p), (N, P) = draft.place(draft.counts()), draft.place(draft.counts(0))
    if N + P < TOLERANCE:
        return "No example is left to cover."
    label = draft.table.classes[draft.target]
    text = complex_text(draft.left.language.simplify(draft.selectors))
    return (
        f"{text if draft.selectors else 'The empty complex'} covers {amount(p)} of the "
        f"{plural(P, 'positive')} (class {label}) and {amount(n)} of the "
        f"{plural(N, 'negative')}."
    )


def _button(text: Any, click: str, **attributes: Any) -> Markup:
    return el("span.lk-build-pill", text, data_click=click, **attributes)


def _rule_bar(draft: Draft) -> Markup:
    classes = draft.table.classes
    chosen = (
        _button(
            [str(s), " ", muted("×")],
            f"selector:{draft.left.language.number[s]}",
            cls="lk-build-on",
            title=f"take out {s}",
        )
        for s in draft.selectors
    )
    labels = (
        _button(
            chip(r, classes), f"class:{r}", cls="lk-build-on" if r == draft.target else "lk-live"
        )
        for r in range(len(classes))
    )
    complex_ = join(chosen, between=AND) or muted("no selector yet")
    ready = bool(draft.selectors) and draft.counts().sum() > TOLERANCE
    add = ready and _button("Add to my list", "add", cls="lk-build-action lk-live")
    return el(
        "div.lk-build-pills.lk-build-draft", keyword("IF"), complex_, keyword("THEN"), labels, add
    )


def _menu(draft: Draft, opened: Collection[int]) -> Markup:
    """A row for each attribute. A selector keeps its place while its counts change."""
    language = draft.left.language

    def pill(s: Selector) -> Markup:
        n, p = draft.moves[language.number[s]]
        text = s.operator if s.operator in (UNKNOWN, KNOWN) else f"{s.operator} {s.value_text}"
        text = s.value_text if s.operator == "=" else text
        look = "lk-build-on" if s in draft.selectors else n + p < TOLERANCE and "lk-faded"
        counts = el(
            "span.lk-build-odds", f"{amount(round(p, 1))}\u2009:\u2009{amount(round(n, 1))}"
        )
        return _button(
            [text, " ", counts], f"selector:{language.number[s]}", cls=look, title=str(s)
        )

    def row(column: int) -> Markup:
        numbers = np.flatnonzero(language.columns == column)
        selectors = [language.selectors[number] for number in numbers[:MOST_SELECTORS].tolist()]
        fold = None
        if len(selectors) > FEW:
            fold = _button(
                "fewer" if column in opened else "more…", f"open:{column}", cls="lk-live"
            )
            selectors = selectors if column in opened else _few(selectors)
        cut = len(numbers) > MOST_SELECTORS and muted(f"of the first {MOST_SELECTORS} values")
        name = el("span.lk-build-name", str(draft.table.attributes[column].name))
        return el("div.lk-build-pills.lk-build-row", name, map(pill, selectors), fold, cut)

    tested = np.unique(language.columns).tolist()
    more = len(tested) > MOST_ATTRIBUTES and note(f"These are the first {MOST_ATTRIBUTES} columns.")
    return join(map(row, tested[:MOST_ATTRIBUTES]), more)


def _few(selectors: list[Selector]) -> list[Selector]:
    """The first values, or the bounds at three evenly spaced thresholds."""
    asking = [s for s in selectors if s.operator in (UNKNOWN, KNOWN)]
    thresholds = [s.value for s in selectors if s.operator == "<="]
    if not thresholds:
        return [s for s in selectors if s not in asking][: FEW - 2] + asking
    kept = {thresholds[len(thresholds) * quarter // 4] for quarter in (1, 2, 3)}
    return [s for s in selectors if s.value in kept] + asking


def _plot(draft: Draft) -> Markup:
    """Positives against negatives covered. An axis zooms in once under a quarter of it is left."""
    ends = zip(draft.place(draft.table.class_counts), draft.place(draft.counts(0)), strict=True)
    N, P = (max(float(left if left < total / 4 else total), 1.0) for total, left in ends)
    named = [{t: amount(t) for t in ticks(0, total, 4) if t == round(t)} for total in (N, P)]
    labels = "negatives covered", "positives covered"
    axes = Axes((-N / 25, N * 1.04), (-P / 25, P * 1.12), *labels, 254, 196, *named)
    path = [draft.place(draft.counts(k)) for k in range(len(draft.selectors) + 1)]

    def line(points: Any, look: str) -> Markup:
        pixels = " ".join(f"{short(axes.x(n))},{short(axes.y(p))}" for n, p in points)
        return el("polyline", points=pixels, cls=look)

    def dot(number: int) -> Markup:
        n, p = draft.moves[number]
        tip = el("title", str(draft.left.language.selectors[number]))
        where = {"cx": axes.x(n), "cy": axes.y(p), "r": 4 if len(moves) < 80 else 3}
        return el("circle.lk-build-move", tip, **where, data_click=f"selector:{number}")

    (n, p), (N_left, P_left) = path[-1], path[0]
    places, first = np.unique(draft.moves, axis=0, return_index=True)
    moves = first[(places.sum(axis=1) > TOLERANCE) & (places.sum(axis=1) < n + p - 1e-6)]
    telling = np.abs(draft.moves[moves] @ [p, -n]).round(6)  # how far it shifts the mix
    moves = moves[np.argsort(-telling, kind="stable")[:MOST_DOTS]]
    goal = {"x": axes.x(0) + 2, "y": axes.y(P_left) - 11}
    return axes.draw(
        P_left > TOLERANCE and el("text.lk-tick", "perfect", **goal),
        el("circle.lk-build-goal", cx=axes.x(0), cy=axes.y(P_left), r=7),
        map(dot, moves.tolist()),
        line([(0, 0), (N_left, P_left)], "lk-build-chance"),
        line(path, "lk-build-route"),
        [mark(draft.target, axes.x(n), axes.y(p), 4, cls="lk-build-passed") for n, p in path[:-1]],
        mark(draft.target, axes.x(n), axes.y(p), 8, cls="lk-build-here", title="your rule"),
        reading=[
            f"With {plural(k, 'selector')}: {plural(p, 'positive')}, {plural(n, 'negative')}"
            for k, (n, p) in enumerate(path)
        ],
    )


def _scores(draft: Draft) -> Markup:
    counts, target = draft.counts(), draft.target
    if counts.sum() < TOLERANCE:
        return note("A rule that covers nothing has no score.")
    hits, of_class = amount(counts[target]), draft.counts(0)[target]
    precision = f"{hits} / {amount(counts.sum())} = {fixed(proportions(counts)[target])}"
    rows = [["precision", precision], ["Laplace", draft.evaluation.arithmetic(counts, target)]]
    if of_class > TOLERANCE:
        recall = f"{hits} / {amount(of_class)} = {fixed(counts[target] / of_class)}"
        rows.insert(1, ["recall", recall])
    return el("div.lk-build-scores", data_table(None, rows, [1]))


def _rule_list(lines: Sequence[Rule | Written], default: Rule) -> Markup:
    """A deleted rule leaves a line behind, so that a second click cannot hit the next rule."""
    rules = [line for line in lines if isinstance(line, Rule)]
    full = widest([*rules, default])

    def row(at: int, line: Rule | Written) -> list[Any]:
        if isinstance(line, Rule):
            number = rules.index(line) + 1
            delete = _button("×", f"drop:{at}", cls="lk-live", aria_label=f"delete rule {number}")
            return [*rule_cells(number, line, full), delete]
        back = _button("Bring it back", f"restore:{at}", cls="lk-live")
        return ["", join(muted("Deleted: ", complex_html(line[0])), " ", back), "", ""]

    rows = [row(*pair) for pair in enumerate(lines)]
    follow = len(rules) == len(lines)  # after a deletion, nothing may scroll under the pointer
    last = table_row([*rule_cells(None, default, full), ""], data_reveal=follow and "")
    body = el("div.lk-rules", data_table(None, [*rows, last]))
    return panel("My list", body, aside="the first rule that fires decides", height=84)


def contest_view(unseen: int, entries: Sequence[Entry], looks: int) -> Markup:
    """The lists on the examples that were set aside or, with no entries, the invitation."""
    title = "The contest"
    if not entries:
        waiting = el("div", f"Neither you nor CN4 has seen the other {plural(unseen, 'example')}.")
        meet = el(
            "div.lk-build-pills.lk-live", _button("Meet CN4", "contest", cls="lk-build-action")
        )
        return panel(title, stack(waiting, meet))

    def accuracy(share: float) -> Markup:
        return join(meter(share, width=44), " ", percent(share))

    rows = [[e.name, e.rules, accuracy(e.seen), accuracy(e.unseen)] for e in entries]
    right = [round(entry.unseen * unseen) for entry in entries]
    verdict = f"Of {unseen} unseen examples, your list gets {right[0]} right and CN4 {right[1]}."
    peeking = looks > 1 and note(
        f"This is look {looks}. A list that you tune to these examples has seen them."
    )
    table = data_table(["list", "rules", "training", "unseen"], rows, [1, 2, 3])
    return panel(title, el("div.lk-dense", table, data_looks=looks), foot=join(verdict, peeking))
