"""The numbers behind a decision: each test's gain ratio, and each choice's errors in pruning."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from learnkit.core.arithmetic import Floats, amount, fixed
from learnkit.core.table import counts_text
from learnkit.trees.model.nodes import Node
from learnkit.trees.pruning import SMALLER_WINS
from learnkit.trees.steps import Evaluated, Pruned
from learnkit.trees.working import bits
from learnkit.views import (
    UNKNOWN,
    badge,
    data_table,
    el,
    glyph,
    join,
    meter,
    muted,
    note,
    percent,
    table_row,
)
from learnkit.views.trees.boxes import Classes
from learnkit.views.trees.layout import MOST_BRANCHES, Folds

RULED_OUT = {
    "not admissible": "too few",
    "gain below mean": "low gain",
    "charged away": "drops out",
}
MOST_TESTS = 100


class Picking(NamedTuple):
    """The line of a table that the reader has clicked, if any, and the one that `won`."""

    picked: int | None
    won: int | None
    folds: Folds  # a click must keep them

    @property
    def shown(self) -> int:
        return self.won or 0 if self.picked is None else self.picked

    def line(self, at: int, cells: Sequence[object], numeric: Collection[int]) -> Markup:
        again = at == self.picked and str(self.folds)
        return table_row(
            cells,
            numeric,
            cls="lk-picked" if at == self.picked else at == self.won and "lk-lit",
            data_click=again or f"test:{at}{self.folds}",
            data_reveal=at == self.shown and "",
            title=cells[0],
        )


def gain_table(step: Evaluated, picking: Picking) -> Markup:
    """A line for each attribute."""
    gains = step.gains
    names = [name for name in ("unknown", "charge") if name in gains and gains[name].any()]
    names += ["gain", "split", "ratio"]
    numeric, best = range(1, len(names) + 1), gains["ratio"].max() or 1.0

    def cell(name: str, number: float) -> object:
        if np.isnan(number) or (name in ("unknown", "charge") and not number):
            return muted("–")
        return percent(number) if name == "unknown" else fixed(number)

    def line(a: int) -> Markup:
        test, out = records[a], RULED_OUT.get(records[a]["verdict"])
        numbers = (cell(name, test[name]) for name in names)
        last = badge(out) if out else meter(test["ratio"] / best, width=50)
        return picking.line(a, [test["test"], *numbers, last], numeric)

    records = gains.to_dict("records")
    # In a long table, the tests that are not admissible would push the others from view.
    order = sorted(range(len(gains)), key=lambda a: len(gains) > 6 and a not in step.scores.gain)
    lines = [line(a) for at, a in enumerate(order) if at < MOST_TESTS or a == picking.won]
    header = ["net gain" if name == "gain" and "charge" in names else name for name in names]
    more = len(gains) > MOST_TESTS and note(f"{MOST_TESTS} of the attributes are shown.")
    return el("div.lk-dense.lk-gains", data_table(["test", *header, ""], lines, numeric), more)


def arithmetic(step: Evaluated, a: int) -> Markup:
    """From the class counts of a test's outcomes to its gain ratio, as one works it by hand."""
    verdict = step.verdict_on(a)
    why = el("div", badge(verdict, "good" if verdict == "wins" else "plain"), " ", step.why(a))
    if a not in step.scores.gain:
        return el("div.lk-arithmetic", why)
    test, (*known, unknown), classes = step.scores.test(a), step.counts(a), step.table.classes

    def line(name: object, counts: Floats, entropy: str, **look: str) -> Markup:
        cells = [name, mix(counts, classes), amount(counts.sum()), entropy]
        return table_row(cells, [2, 3], **look)

    lines = [line(test.label(b), n, bits(n)) for b, n in enumerate(known) if n.any()]
    together = np.sum(known, axis=0)
    lines[MOST_BRANCHES:] = [line("together", together, bits(together), cls="lk-total")]
    if unknown.any():
        lines.append(line(UNKNOWN, unknown, ""))
    listing = data_table(["outcome", "classes", "weight", "entropy"], lines, [2, 3])
    sums = [el("div", el("b", name), " = ", text) for name, text in step.sums(a).items()]
    parts = el("div.lk-sums", muted(step.filling(a)), sums, why), el("div.lk-dense", listing)
    return el("div.lk-arithmetic", parts, cls=len(classes) > 3 and "lk-many")


def mix(counts: Floats, classes: Classes) -> Markup:
    """Class counts as shapes and numbers. Among many classes, the absent ones are left out."""
    parts = (
        el("span.lk-chip", glyph(r), "\xa0", amount(n))
        for r, n in enumerate(counts)
        if n or len(classes) <= 3
    )
    words = counts_text(counts, classes)
    return el("span.lk-mix", join(parts, between=" "), title=words, role="img", aria_label=words)


def rival_table(step: Pruned, picking: Picking) -> Markup:
    """The three choices in pruning."""
    worst = max(step.expected.values()) or 1.0
    lines = (
        picking.line(at, [step.words(choice), fixed(errors, 2), meter(errors / worst)], [1])
        for at, (choice, errors) in enumerate(step.expected.items())
    )
    listing = data_table(["choice", "errors", ""], lines, [1])
    return el("div.lk-dense.lk-gains", listing, note(SMALLER_WINS))


def errors_of(step: Pruned, choice: str, confidence: float) -> Markup:
    """How the expected errors of one choice add up, branch by branch, and those of one leaf."""
    rival, leaf, numeric = step.rivals[choice], step.rivals["leaf"], range(1, 5)

    def line(name: str, node: Node, errors: float) -> list[object]:
        limit = fixed(errors / (node.weight or 1))
        middle = [muted("subtree"), ""] if node.test else [amount(node.errors), limit]
        return [name, amount(node.weight), *middle, fixed(errors, 2)]

    def total(name: str, weight: float, errors: float) -> Markup:
        return table_row([name, amount(weight), "", "", fixed(errors, 2)], numeric, cls="lk-total")

    lines: list[list[object] | Markup] = []
    if test := rival.node.test:
        lines += [line(test.condition(b), *each) for b, each in rival.branches.items()]
        weight, errors = np.sum([(n.weight, e) for n, e in rival.branches.values()], axis=0)
        lines[MOST_BRANCHES:] = [total("together", weight, errors)]
        if amount(weight) != amount(rival.node.weight):  # Cases were dropped or copied.
            lines.append(total("scaled to the node", rival.node.weight, rival.errors))
    lines.append(line("all in one leaf", leaf.node, leaf.errors))
    header = ["branch", "weight N", "wrong E", "limit U", "N × U"]
    key = note(f"U is the upper limit of the error rate E/N, at confidence {confidence}.")
    return el("div.lk-dense", data_table(header, lines, numeric), key)
