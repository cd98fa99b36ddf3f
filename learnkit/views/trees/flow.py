"""The weight flow: a case, the classifying letters, the band, and the sum that predicts."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from learnkit.core.arithmetic import TOLERANCE, Floats, amount, first_max, fixed, plural
from learnkit.core.coding import code_cases
from learnkit.core.messages import quietly
from learnkit.trees import Classifying, DecisionTree
from learnkit.trees.model.nodes import ROOT, Path, path_text
from learnkit.trees.model.wording import what_it_did
from learnkit.trees.packages import LETTERS
from learnkit.views.kit.markup import el, join, percent
from learnkit.views.kit.palette import chip, glyph
from learnkit.views.kit.pieces import (
    UNKNOWN,
    class_counts,
    columns,
    data_table,
    muted,
    narration,
    panel,
    stack,
    table_row,
    value_text,
)
from learnkit.views.trees.bands import Bands, Flow

MOST_STOPS, MOST_CLASSES, MOST_VALUES = 6, 2, 60


def classifying_letters(model: DecisionTree) -> dict[str, Classifying]:
    """Quinlan's third letters, and the tree's own."""
    own = model.letters_.classifying
    return {name: letter() for name, letter in LETTERS["classifying"].items()} | {own.letter: own}


def why_not(model: DecisionTree, letter: Classifying) -> str | None:
    """Why a fitted tree cannot classify by a letter, if it cannot."""
    if letter.unknown_branch != model.letters_.partitioning.unknown_branch:
        return "needs a package like ruu" if letter.unknown_branch else "not in a ?uu package"
    if letter.asks_shapiro and not any(each.asks_shapiro for each in model.letters_):
        return "needs a package like rfs"
    return None


def usable_letters(model: DecisionTree) -> dict[str, Classifying]:
    """Those by which a fitted tree can classify."""
    letters = classifying_letters(model).items()
    return {name: letter for name, letter in letters if not why_not(model, letter)}


def hiding(case: pd.DataFrame, hidden: Collection[int]) -> pd.DataFrame:
    """A case with the values of some columns made unknown."""
    seen = case.astype(object)
    seen.iloc[0, list(hidden)] = np.nan
    return seen


def flow_view(
    model: DecisionTree, case: pd.DataFrame, hidden: Collection[int], letter: str
) -> Markup:
    """One case on its way down, with the columns in `hidden` made unknown."""
    seen, letters = hiding(case, hidden), classifying_letters(model)
    with quietly():  # the lab has warned of odd values once already
        given = code_cases(case, model.attributes_)
        flows = {name: Flow(model, seen, each) for name, each in usable_letters(model).items()}
    flow = flows[letter]
    cards = (_card(model, each, flows.get(name), name == letter) for name, each in letters.items())
    hint = el("span.lk-live", "click a value to hide or show it")
    left = [
        panel(
            "The case",
            _values(flow, case, given[0], hidden),
            aside=hint,
            height=min(29 * (len(given[0]) // 3 + 1), 116),
        ),
        panel("The sum", _sum(flow), aside="share × class probabilities", height=230),
    ]
    band = panel("The way down", Bands(flow).draw(), aside="the case is a band of width 1")
    whole = stack(
        narration(story(flow)),
        el("div.lk-letter-cards.lk-focus", cards),
        columns(left, band, widths=(38, 62), least=(300, 440)),
    )
    return el("div", whole, data_letter=letter, data_hidden=",".join(map(str, sorted(hidden))))


def _values(flow: Flow, case: pd.DataFrame, given: Floats, hidden: Collection[int]) -> Markup:
    """A chip for each value that the tree can ask for. Those asked on this way are bold."""
    tested = sorted({node.test.column for node in flow.tree.tests if node.test})
    asked = {test.column for number in flow.share if (test := flow.tree[number].test)}
    shown = [a for i, a in enumerate(tested) if i < MOST_VALUES or a in asked]
    if len(given) <= MOST_VALUES:  # the tested ones first, if the others would push them from view
        shown = sorted(range(len(given)), key=lambda a: len(given) > 8 and a not in tested)

    def value(a: int) -> Markup:
        cell, name = case.iloc[0, a], str(case.columns[a])
        text: Any = value_text(cell)
        if (a in hidden or np.isnan(given[a])) and not pd.isna(cell):
            text = join(el("s.lk-muted", text), " ", UNKNOWN)
        return el(
            "span.lk-value",
            el("b", name) if a in asked else muted(name),
            " ",
            text,
            data_click=not np.isnan(given[a]) and f"value:{a}",
        )

    return el("div.lk-values", map(value, shown))


def _card(model: DecisionTree, letter: Classifying, flow: Flow | None, chosen: bool) -> Markup:
    """A letter, and what the tree predicts under it."""
    result = muted(why_not(model, letter))
    if flow:
        best = int(first_max(flow.proba))
        result = join(el("b", percent(flow.proba[best])), " ", chip(best, model.classes_))
    return el(
        "div.lk-letter-card",
        el("div", el("span.lk-letter", letter.letter), " ", letter.name),
        el("div", result),
        cls="lk-picked" if chosen else flow is None and "lk-faded",
        data_click=flow and f"letter:{letter.letter}",
    )


def story(flow: Flow) -> str:
    model, best = flow.model, int(first_max(flow.proba))
    result = f"{model.classes_[best]}, with probability {fixed(flow.proba[best], 2)}"
    met = [number for number in flow.share if flow.meets_unknown(number)]
    if not met:
        return (
            f"Every value that the tree asks for is known, so the case reaches one leaf: {result}."
        )
    node = flow.tree[met[0]]
    assert node.test
    route, letter = flow.routes[met[0]], flow.letter
    taken = [b for b, child in enumerate(node.branches) if child in flow.share]
    head = f"{node.test.attribute.name} is unknown, so letter {letter.letter}"
    if not taken:
        return f"{head} {what_it_did(letter, node, route, None)}: {result}."
    if len(taken) > 1:
        shares = ", ".join(amount(route.spread[b]) for b in taken[:4]) + ", …" * (len(taken) > 4)
        did = "finds no branch for unknowns and " * letter.unknown_branch
        did += f"divides the band ({shares})"
    else:
        did = what_it_did(letter, node, route, taken[0])
    later = f". It meets an unknown at {plural(len(met) - 1, 'more test')}" if met[1:] else ""
    end = f"Its {len(flow.stops)} leaves add up to" if len(flow.stops) > 1 else "Its leaf says"
    return f"{head} {did}{later}. {end} {result}."


def _sum(flow: Flow) -> Markup:
    """A row for each place where some of the case stops, and their total."""
    tree, classes = flow.tree, flow.model.classes_
    likeliest = np.argsort(-flow.proba.round(9), kind="stable")[:MOST_CLASSES]
    named = sorted(r for r in likeliest if len(classes) <= MOST_CLASSES or flow.proba[r])
    others = 1 - flow.proba[named].sum() > TOLERANCE
    numeric = range(1, 3 + len(named))

    def row(where: Any, votes: Floats, **attributes: Any) -> Markup:
        parts = [*votes[named], *[np.delete(votes, named).sum()] * int(others)]
        numbers = [fixed(part) if part > TOLERANCE else muted("0") for part in parts]
        return table_row([where, fixed(votes.sum()), *numbers], numeric, **attributes)

    heaviest = sorted(flow.stops, key=lambda number: -round(flow.stops[number], 9))
    listed, rest, votes = set(heaviest[:MOST_STOPS]), heaviest[MOST_STOPS:], flow.votes
    rows = []
    for n in (n for n in flow.stops if n in listed):
        rows.append(el("tr.lk-way", el("td", _way(flow, n), colspan=2 + len(named) + int(others))))
        rows.append(row(el("div", class_counts(tree[n].votes, classes)), votes[n]))
    if rest:
        lighter = np.sum([votes[number] for number in rest], axis=0)
        rows.append(row(muted(plural(len(rest), "lighter path")), lighter))
    best = chip(int(first_max(flow.proba)), classes)
    rows.append(row(best, flow.proba, cls="lk-total", data_reveal=""))
    names = [
        chip(r, classes)
        if len(str(classes[r])) <= 7 and not others
        else el("span", glyph(r), title=str(classes[r]))
        for r in named
    ]
    header = ["stops at", "share", *names, *["others"] * int(others)]
    return el("div.lk-sum", data_table(header, rows, numeric))


def _way(flow: Flow, stop: int) -> str:
    """The last conditions before a stop. Those above the first unknown are the same for all."""
    path: Path = ()
    number, first = ROOT, 0
    for b in flow.paths[stop]:
        node = flow.tree[number]
        assert node.test
        first += len(flow.stops) > 1 and first == len(path) and not flow.meets_unknown(number)
        path, number = (*path, (node.test, b)), node.branches[b]
    first = max(first, len(path) - 2)  # the drawing shows the whole way
    return "… " * bool(first) + path_text(path[first:]) or "the root"
