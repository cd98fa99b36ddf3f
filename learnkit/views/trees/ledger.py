"""Where the weight is: case by case at one node, and in total over the tree."""

from collections.abc import Iterable

import numpy as np
from markupsafe import Markup

from learnkit.core.arithmetic import TOLERANCE, Floats, amount
from learnkit.core.tracing import Step
from learnkit.trees.steps import LeafMade, Partitioned
from learnkit.views import UNKNOWN, chip, data_table, el, join, note, table_row
from learnkit.views.kit.examples import TABLE_ROWS, row_label
from learnkit.views.trees.boxes import clip

MOST_COLUMNS = 12


def cases_divided(step: Partitioned) -> Markup:
    """Each branch's weight, and what each case gave to it. The unknowns come first."""
    table, (rows, weights, _), unknown = step.table, step.subsets.cases, step.subsets.unknown
    branches = range(len(step.node.branches))[:MOST_COLUMNS]
    numbers = np.column_stack([weights, *map(step.sent, branches)])
    numeric = range(2, 3 + len(branches))

    def line(name: object, what: object, parts: Floats, look: str | bool) -> Markup:
        return table_row([name, what, *(amount(n) if n else "" for n in parts)], numeric, cls=look)

    lines = [line("", "total", numbers.sum(axis=0), "lk-total")]
    if unknown.sum() > 1:
        lines.append(line("", "of it unknown", numbers[unknown].sum(axis=0), "lk-total"))
    for i in np.argsort(~unknown, kind="stable")[:TABLE_ROWS]:
        case = chip(table.y[rows[i]], table.classes), " ", unknown[i] and UNKNOWN
        lines.append(line(row_label(table, rows[i]), case, numbers[i], unknown[i] and "lk-lit"))
    header = ["row", "class", "weight", *(clip(step.test.label(b), 80) for b in branches)]
    cut = len(rows) > TABLE_ROWS or len(step.node.branches) > MOST_COLUMNS
    more = note(f"At most {TABLE_ROWS} cases and {MOST_COLUMNS} branches are listed.")
    return el("div.lk-dense", data_table(header, lines, numeric), cut and more)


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
