"""Where the weight is: case by case at one node, and in total over the tree."""

from collections.abc import Iterable

import numpy as np
from markupsafe import Markup

from learnkit.core.arithmetic import TOLERANCE, Floats, amount, plural
from learnkit.core.tracing import Step
from learnkit.trees.steps import LeafMade, Ledger, Partitioned
from learnkit.views import UNKNOWN, chip, data_table, el, join, muted, note, table_row
from learnkit.views.kit.examples import TABLE_ROWS, row_label
from learnkit.views.trees.boxes import clip

MOST_COLUMNS = 12


def cases_divided(step: Partitioned) -> Markup:
    """Each branch's weight, and what each case gave to it. The unknowns come first."""
    table, test, (rows, weights, _) = step.table, step.test, step.subsets.cases
    unknown, branches = step.subsets.unknown, range(len(step.node.branches))[:MOST_COLUMNS]
    sent, numeric = np.column_stack([step.sent(b) for b in branches]), range(3, 4 + len(branches))

    def line(words: Iterable[object], weight: float, parts: Floats, look: str | bool) -> Markup:
        numbers = (amount(part) if part else "" for part in parts)
        return table_row([*words, amount(weight), *numbers], numeric, cls=look)

    def case(i: int) -> Markup:
        value = UNKNOWN if unknown[i] else test.attribute.text(table.cells[rows[i], test.column])
        words = [muted(row_label(table, rows[i])), chip(table.y[rows[i]], table.classes), value]
        return line(words, weights[i], sent[i], unknown[i] and "lk-lit")

    groups = {"known": ~unknown, "unknown": unknown} if unknown.sum() > 1 else {}
    sums = [
        line(["", name, ""], weights[some].sum(), sent[some].sum(axis=0), "lk-total")
        for name, some in {"total": slice(None), **groups}.items()
    ]
    first = np.argsort(~unknown, kind="stable")[:TABLE_ROWS]
    names = [str(table.target), str(test.attribute.name), "weight", *map(test.label, branches)]
    listing = data_table(
        ["row", *(clip(n, 80) for n in names)], [*sums, *map(case, first)], numeric
    )
    shown = f"The first {plural(len(first), 'case')} and {len(branches)} branches are shown."
    whole = len(first) == len(rows) and len(branches) == len(step.node.branches)
    return el("div.lk-dense", listing, not whole and note(shown, " The sums count all the cases."))


def account(ledger: Ledger) -> str:
    """One test's weight as a sum."""
    fates = list(ledger._asdict().items())[:5]
    words = " + ".join(f"{amount(weight)} {fate}" for fate, weight in fates if weight)
    if ledger.extra or ledger.dropped:
        return f"{words} → {amount(ledger.passed_on)} passed on"
    return words


def balance(start: float, steps: Iterable[Step]) -> Markup:
    """The whole tree's weight after some steps: what came in equals what can be found."""
    in_leaves = dropped = extra = 0.0
    for step in steps:
        if isinstance(step, Partitioned):
            dropped, extra = dropped + step.ledger.dropped, extra + step.ledger.extra
        elif isinstance(step, LeafMade):
            in_leaves += step.node.weight
    waiting = start + extra - dropped - in_leaves

    def terms(weights: dict[str, float]) -> Markup:
        some = ((name, w) for name, w in weights.items() if w > TOLERANCE * start)
        return join((join(el("b", amount(w)), " ", name) for name, w in some), between=" + ")

    found = terms({"in leaves": in_leaves, "waiting": waiting, "dropped": dropped})
    return el("span.lk-balance", terms({"at the start": start, "in copies": extra}), " = ", found)
