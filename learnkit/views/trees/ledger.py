"""Where the weight is: case by case at one node, and in total over the tree."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from learnkit.core.arithmetic import TOLERANCE, Floats, amount
from learnkit.core.table import Table
from learnkit.trees.engine.cases import Cases
from learnkit.trees.model.nodes import Question
from learnkit.trees.steps import Ledger, Partitioned
from learnkit.views.kit.examples import TABLE_ROWS, marks, sample
from learnkit.views.kit.markup import el, join
from learnkit.views.kit.palette import chip
from learnkit.views.kit.pieces import UNKNOWN, badge, data_table, muted, note, table_row
from learnkit.views.trees.boxes import clip

MOST_COLUMNS, MOST_BANDS, MOST_MARKS = 5, 30, 400
FATES = Ledger._fields[:5]


def cases_at(table: Table, cases: Cases, test: Question | None) -> Markup:
    """The cases at a node that has not divided them, with their values for its test."""
    if not len(cases.rows):
        return note("No training case came here.")
    if len(cases.rows) > TABLE_ROWS:
        return join(_band(table, "all", cases, test), _key(table, cases, test))
    rows = (table_row(_cells(table, cases, i, test), [3]) for i in _order(table, cases, test))
    return el("div.lk-dense", data_table(_header(table, test), rows, [3]))


def cases_divided(step: Partitioned) -> Markup:
    """Each case's weight in each branch."""
    table, cases, test = step.table, step.subsets.cases, step.test
    branches = range(len(step.node.branches))
    if len(cases.rows) > TABLE_ROWS or len(branches) > MOST_COLUMNS:
        subsets = [(test.label(b), step.subsets[b]) for b in branches[:MOST_BANDS]]
        if step.ledger.dropped:
            lost = step.subsets.unknown
            dropped = Cases(cases.rows[lost], cases.weights[lost] * (1 - step.share_sent))
            subsets.append(("dropped", dropped))
        more = len(branches) > MOST_BANDS and note(f"The first {MOST_BANDS} branches are shown.")
        bands = (_band(table, name, subset, test) for name, subset in subsets)
        return join(bands, _key(table, cases, test), more)

    sent, numeric = step.sent, [3, *range(5, 5 + len(branches))]

    def row(i: int) -> Markup:
        fate = badge(step.fate, "accent") if step.subsets.unknown[i] else muted("kept")
        parts = [amount(weight) if weight else "" for weight in sent[i]]
        cells = [*_cells(table, cases, i, test), fate, *parts]
        return table_row(cells, numeric, cls=step.subsets.unknown[i] and "lk-has-unknown")

    sums = ["", "total", "", amount(step.node.weight), "", *map(amount, sent.sum(axis=0))]
    header = [*_header(table, test), "", *(clip(test.label(b), 64) for b in branches)]
    rows = [table_row(sums, numeric, cls="lk-total"), *map(row, _order(table, cases, test))]
    return el("div.lk-dense", data_table(header, rows, numeric))


def _header(table: Table, test: Question | None) -> list[str]:
    name = clip(str(test.attribute.name), 80) if test else ""
    return ["row", clip(str(table.target), 80), name, "weight"]


def _cells(table: Table, cases: Cases, i: int, test: Question | None) -> list[Any]:
    row, value = cases.rows[i], ""
    if test:
        cell = table.cells[row, test.column]
        value = UNKNOWN if np.isnan(cell) else test.attribute.text(cell)
    label = muted(str(table.index[row]))
    return [label, chip(table.y[row], table.classes), value, amount(cases.weights[i])]


def _unknown(table: Table, cases: Cases, test: Question | None) -> Floats:
    if test is None:
        return np.zeros(len(cases.rows))
    return np.isnan(table.cells[cases.rows, test.column]).astype(float)


def _order(table: Table, cases: Cases, test: Question | None) -> list[int]:
    """The unknowns first, since they are the ones to watch."""
    return np.argsort(-_unknown(table, cases, test), kind="stable").tolist()


def _band(table: Table, name: str, cases: Cases, test: Question | None) -> Markup:
    """A mark for each case, faded if only a part of it is here, and ringed if it is unknown."""
    rows, weights, _ = cases
    unknown = _unknown(table, cases, test)
    order = np.lexsort((table.y[rows], unknown))[sample(len(rows), MOST_MARKS)]
    part = np.maximum(weights / table.weights[rows], 2 * TOLERANCE)
    total: Any = el("b", amount(weights.sum()))
    if unknown.any():
        lost = el("span.lk-marked", f"{amount(weights[unknown > 0].sum())} unknown")
        total = join(muted(f"{amount(weights[unknown == 0].sum())} known + "), lost, " = ", total)
    head = el("div.lk-band-head", el("b", name), el("span", total))
    grid = marks(table.y[rows[order]], part[order], unknown[order], 490, 11) if len(rows) else None
    return el("div.lk-band", head, grid)


def _key(table: Table, cases: Cases, test: Question | None) -> Markup:
    present = np.unique(table.y[cases.rows])
    words = "A faded mark is a fraction of a case."
    if _unknown(table, cases, test).any():
        words += " A framed one has the value unknown."
    if len(cases.rows) > MOST_MARKS:
        words += f" A band draws at most {MOST_MARKS} cases; its numbers count them all."
    return join(note(words), el("div.lk-legend.lk-sums", (chip(r, table.classes) for r in present)))


def account(ledger: Ledger) -> Markup:
    """One test's weight as a sum."""
    parts = [f"{amount(getattr(ledger, f))} {f}" for f in FATES if getattr(ledger, f)]
    passed = f" → {amount(ledger.passed_on)} passed on" if ledger.extra or ledger.dropped else ""
    return join(" + ".join(parts), passed)


def totals(ledgers: Sequence[Ledger]) -> Markup:
    """What all the tests did with the weight that came to them."""
    whole = Ledger(*np.sum([Ledger(), *ledgers], axis=0))
    return el("div.lk-sums", account(whole) or "No test was made.")


def balance(start: float, in_leaves: float, dropped: float, extra: float) -> Markup:
    """The whole tree's weight: what came in equals what can be found."""
    waiting = max(start + extra - dropped - in_leaves, 0.0)
    waiting = waiting if waiting > TOLERANCE * start else 0.0

    def term(weight: float, name: str) -> Markup:
        return el("span.lk-chip", el("b", amount(weight)), f" {name}")

    came = [term(start, "at the start"), extra > 0 and term(extra, "in copies")]
    found = [term(in_leaves, "in leaves"), term(waiting, "waiting")]
    found += [term(dropped, "dropped")] if dropped else []
    return el("div.lk-balance", join(came, between=" + "), " = ", join(found, between=" + "))
