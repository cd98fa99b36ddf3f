"""The rule builder: click selectors into rules, and rules into a list that meets CN4's."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup
from numpy.typing import ArrayLike
from sklearn.base import clone

from learnkit import views
from learnkit.core.arithmetic import TOLERANCE, Floats, amount, first_max, plural, proportions
from learnkit.core.coding import code_cases, code_table
from learnkit.core.messages import quietly
from learnkit.core.parameters import as_seed, check_choice, check_number
from learnkit.core.table import Table
from learnkit.labs.parts import hold_out, selectors_named
from learnkit.rules import CN4
from learnkit.rules.classifying import add_votes, fire_ordered
from learnkit.rules.evaluation import Evaluation
from learnkit.rules.model.fitted import Written, count_rules
from learnkit.rules.rule import BOUNDS, Selector, complex_text
from learnkit.views import el, fixed, join, muted, note, panel, percent, short
from learnkit.views.kit.actions import action, tick
from learnkit.views.kit.axes import ticks
from learnkit.views.rules.rule_tables import AND, complex_html, keyword, rule_cells, widest
from learnkit.widgets import Lab

FEW = 8  # an attribute with more selectors than this is folded
MOST_SELECTORS, MOST_ATTRIBUTES, MOST_DOTS = 200, 100, 400


class RuleBuilder(Lab):
    """The state is the rules kept so far, and the selectors and the class of the next."""

    title = "Rule builder"

    def __init__(
        self, table: Table, unseen: Table, rival: CN4, start: Sequence[str], target: int
    ) -> None:
        self.table, self.unseen, self.rival, self.target = table, unseen, rival, target
        # Both sides get the same routine and the same selectors.
        offered = rival.treatment_.selectors(table, rival.negation, rival.max_thresholds)
        self.examples, _ = rival.treatment_.for_learning(table, offered)
        self.language = self.examples.language
        self.selectors = selectors_named(start, self.language)  # in the order of their choice
        self.kept: list[Written] = []
        self.off: set[int] = set()  # the places of kept rules that are switched off
        self.unfolded: set[int] = set()  # the columns that show all their selectors
        self.looks, self.looking = 0, False  # at the unseen examples
        self._recount()
        super().__init__()

    def click(self, value: str) -> None:
        verb, _, what = value.partition(":")
        if verb == "selector":
            selector = self.language.selectors[int(what)]
            if selector in self.selectors:
                self.selectors.remove(selector)
            else:
                self.selectors.append(selector)
        elif verb == "class":
            self.target = int(what)
        elif verb == "open":
            self.unfolded ^= {int(what)}
        elif verb == "contest" and not self.looking:
            self.looks += 1
            self.looking = True
        elif verb == "add" and self.selectors:  # a double click adds one rule
            self.kept.append((self.language.simplify(self.selectors), self.target))
            self.selectors = []
            self._recount()
        elif verb == "use":
            self.off ^= {int(what)}
            self._recount()

    def draw(self) -> Markup:
        return builder_view(self)

    def counts(self, length: int | None = None) -> Floats:
        """The weight of each class that the next rule covers, or that its first selectors do."""
        return self.left.counts(self.left.cover(self.selectors[:length]))

    def place(self, counts: Floats) -> Floats:
        """Class counts as negatives and positives."""
        return np.array([counts.sum(axis=0) - counts[self.target], counts[self.target]])

    def moves(self) -> Floats:
        """For each selector, the negatives and positives that the rule would cover with it."""
        counts = self.left.counter()([self.left.cover(self.selectors)])[:, 0]
        return self.place(counts).T.round(9).clip(0)

    def predict(self, X: pd.DataFrame) -> ArrayLike:
        """The classes that the student's list gives."""
        cells = code_cases(X, self.table.attributes)
        cases, _ = self.rival.treatment_.for_classifying(cells, self.language)
        votes = add_votes(fire_ordered(self.rules, self.default, cases))
        return self.table.classes[first_max(votes)]

    def _recount(self) -> None:
        """Count each rule on what the rules above it leave, as in an ordered list."""
        written = [rule for at, rule in enumerate(self.kept) if at not in self.off]
        self.rules, self.default, _ = count_rules(written, self.examples, ordered=True)
        self.left, self.looking = self.examples, False
        for rule in self.rules:
            self.left = self.left.without(rule.selectors)


def rule_builder(
    X: ArrayLike,
    y: ArrayLike,
    test_size: float = 0.3,
    *,
    start: str | Sequence[str] = (),
    label: Hashable = None,
    rival: CN4 | None = None,
    random_state: int | None = 0,
) -> RuleBuilder:
    """Build a list of rules by hand, and let it meet CN4's on unseen examples.

    Click selectors into a rule, and see its cover, its scores and its place on a plot of
    positives against negatives covered. Each rule that you keep removes what it covers.

    Parameters
    ----------
    X, y
        As for `fit`.
    test_size : float, default 0.3
        The share of the examples to set aside for the contest, at most 0.9. With 0 there is none.
    start : str or list of str, optional
        The selectors to open with, such as "outlook = sunny".
    label : optional
        The class to open with, by default the first.
    rival : CN4, default CN4(ordered=True)
        The learner to meet. Its routine for unknown values also applies to your rules.
    random_state : int, default 0
        The seed of the split.

    Examples
    --------
    >>> import learnkit as lk
    >>> rule_builder(*lk.load("weather-nominal"), test_size=0, start="outlook = sunny")
    <Rule builder>
    """
    check_number("test_size", test_size, 0, 0.9)
    rival = CN4(ordered=True) if rival is None else rival
    if not isinstance(rival, CN4):
        raise TypeError(f"rival must be a rule learner, such as lk.CN4(), not {rival!r}.")
    with quietly():  # fitting the rival gives the warnings
        whole = code_table(X, y)
        seen, unseen = map(whole.take, hold_out(whole.y, test_size, as_seed(random_state)))
        table = code_table(seen.X, seen.labels)  # nothing is learned from the unseen values
    classes = table.classes.tolist()
    label = classes[0] if label is None else label
    check_choice("label", label, classes)
    rival = clone(rival).fit(table.X, table.labels)
    return RuleBuilder(table, unseen, rival, start, classes.index(label))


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
    # The panel scrolls to where the mark will arrive, and not to where it is on its way.
    arrival = el("title", f"{amount(p)} positives, {amount(n)} negatives")
    return axes.draw(
        el("circle", arrival, cx=axes.x(n), cy=axes.y(p), r=8, fill="none", data_reveal=""),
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
