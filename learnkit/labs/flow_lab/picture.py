"""The picture of the weight flow: a case, the letters, the band, and the sum that predicts."""

import numpy as np
import pandas as pd
from markupsafe import Markup

from learnkit import views
from learnkit.core.arithmetic import Floats, fixed, plural
from learnkit.labs.flow_lab.bands import Bands
from learnkit.labs.flow_lab.flow import Flow
from learnkit.trees import Classifying
from learnkit.views import chip, el, muted, panel, percent

MOST_STOPS, MOST_CLASSES, MOST_VALUES = 6, 2, 60


def picture(flow: Flow, cards: list[Markup], values: Markup) -> Markup:
    """The band, between the letters and the case with its sum."""
    band = panel(
        "The way down", Bands(flow).draw(), aside="the case is a band of width 1", main=True
    )
    hint = el("span.lk-live", "click a value to hide or show it")
    case = panel("The case", values, aside=hint, height=104)
    total = panel("The sum", _sum(flow), aside="share × the classes there", height=104)
    below = views.columns(case, total, widths=(2, 3))
    return views.stack(views.narration(flow), el("div.lk-cards", cards), band, below)


def card(letter: Classifying, outcome: Flow | str, chosen: bool) -> Markup:
    """A letter with what the tree predicts under it, or with why it cannot be used."""
    name = el("div", el("span.lk-letter", letter.letter), " ", letter.name)
    if isinstance(outcome, str):
        return el("div.lk-letter-card.lk-faded", name, outcome)
    best = el("b", percent(outcome.total[outcome.best])), " ", chip(outcome.best, outcome.classes)
    click = f"letter:{letter.letter}"
    return el("div.lk-letter-card", name, best, cls=chosen and "lk-picked", data_click=click)


def values(flow: Flow, case: pd.DataFrame, hidden: set[int]) -> Markup:
    """The case's values, the tested ones first. Those that are asked for on this way are bold."""
    tested = {node.question.column for node in flow.tree.tests}
    unknown = hidden | {flow.tree[n].question.column for n in flow.routes}  # or new to the tree

    def value(a: int) -> Markup:
        cell, name = case.iloc[0, a], str(case.columns[a])
        text, known = views.value_text(cell), not pd.isna(cell)
        if known and a in unknown:
            text = el("s.lk-muted", text) + " " + views.UNKNOWN
        label = el("b", name) if a in flow.asked else muted(name)
        return el("span.lk-value", label, " ", text, data_click=known and f"value:{a}")

    order = sorted(range(case.shape[1]), key=lambda a: a not in tested)
    shown = (a for at, a in enumerate(order) if at < MOST_VALUES or a in flow.asked)
    return el("div.lk-cards", map(value, shown))


def _sum(flow: Flow) -> Markup:
    """A line for each place where some of the case stops, and their total."""
    named = sorted(np.argsort(-flow.total.round(9), kind="stable")[:MOST_CLASSES])
    numeric = range(2, 3 + len(named))

    def line(where: object, counts: object, votes: Floats, **look: str) -> Markup:
        numbers = map(fixed, [votes.sum(), *votes[named]])
        return views.table_row([where, counts, *numbers], numeric, **look)

    heaviest = sorted(flow.stops, key=lambda number: -round(flow.stops[number], 9))
    lines = [
        line(flow.way(n), views.class_counts(flow.tree[n].votes, flow.classes), flow.votes[n])
        for n in flow.stops
        if n in heaviest[:MOST_STOPS]
    ]
    if rest := [flow.votes[number] for number in heaviest[MOST_STOPS:]]:
        lines.append(line(plural(len(rest), "lighter path"), "", np.sum(rest, axis=0)))
    lines.append(line("together", "", flow.total, cls="lk-total", data_reveal=""))
    header = ["stops at", "classes", "share", *(chip(r, flow.classes) for r in named)]
    return el("div.lk-dense", views.data_table(header, lines, numeric))
