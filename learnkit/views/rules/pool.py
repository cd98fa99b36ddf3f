"""The examples of the covering picture: in the pool, and in the heaps beside the rules."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from learnkit.core.arithmetic import TOLERANCE, Bools, Floats, amount, first_max, plural
from learnkit.core.table import Table, counts_text
from learnkit.rules.engine.examples import Examples
from learnkit.rules.holes import Holes
from learnkit.rules.rule import Selector
from learnkit.rules.steps import Prepared
from learnkit.views import data_table, el, join, svg
from learnkit.views.kit.examples import (
    TABLE_COLUMNS,
    TABLE_ROWS,
    Crowd,
    example_row,
    row_label,
    sample,
    slice_of,
)

MOST_PIECES = 5  # a cell with more values is cut only when a rule takes a share of it
SLIVER = 0.1  # among many examples, a smaller piece is counted but not drawn
# The sign on an example with an unknown says what the routine made of it.
SIGNS = {
    "×": "has an unknown, and is dropped",
    "?": "has an unknown, which matches no known value",
    "*": "has an unknown, which matches any value",
    "=": "had an unknown, filled in alike for its whole class",
    "~": "had an unknown, filled in for this example alone",
    "/": "has an unknown: a rule takes only the piece that it covers",
}


class Lot(NamedTuple):
    """Some of the examples."""

    shares: Floats  # of each unit of the pool, how much of its example
    counts: Floats  # the weight of each class, also of examples that are not drawn


class Pool(Crowd):
    """What is drawn of the examples. A unit is an example or, in a small table, a piece of one."""

    def __init__(self, prepared: Prepared, table: Table) -> None:
        self.prepared, self.small = prepared, len(table) <= TABLE_ROWS
        self.least = TOLERANCE if self.small else SLIVER
        self.columns = [a for a, each in enumerate(table.attributes) if each.testable]
        self.holes = {
            (row, column): (holes, hole)
            for column, holes in prepared.holes.items()
            for hole, row in enumerate(holes.rows.tolist())
        }
        self.units = [(i, cut) for i in sample(len(table)).tolist() for cut in self._cuts(i)]
        super().__init__(table, np.array([i for i, _ in self.units]), 342)
        uncut = {i for i, cut in self.units if not cut}  # pieces have words of their own
        self.signs = {
            i: self._sign(holes) for (i, _), (holes, _) in self.holes.items() if i in uncut
        }
        self.nothing = Lot(np.zeros(len(self.units)), np.zeros(len(table.classes)))
        self.whole = self.lot(prepared.examples)
        out = np.where(prepared.examples.shares() < TOLERANCE, 1.0, 0)
        self.dropped = Lot(out[self.rows], np.bincount(table.y, table.weights * out).astype(float))

    def _sign(self, holes: Holes) -> str:
        if holes.dropped:
            return "×"
        if holes.spread:
            return "/"
        if holes.filling is not None:
            return "=" if self.prepared.routine.alike else "~"
        return "*" if self.prepared.routine.satisfies("=") else "?"

    def _cuts(self, i: int) -> list[tuple[Selector, ...]]:
        """The pieces of example i, each named by the value that it takes for an unknown."""
        for a in self.columns if self.small else ():
            holes, hole = self.holes.get((i, a), (None, 0))
            if holes and holes.spread and not holes.attributes[a].numeric:
                values = holes.frequencies.values[holes.spread[0][holes.spread[1][hole]] > 0]
                if len(values) <= MOST_PIECES:
                    return [(Selector(holes.attribute.name, "=", value),) for value in values]
        return [()]

    def lot(self, examples: Examples, selectors: Sequence[Selector] = ()) -> Lot:
        """What a complex covers of these examples."""
        found = {cut: examples.shares([*selectors, *cut]) for cut in {c for _, c in self.units}}
        shares = np.array([found[cut][i] for i, cut in self.units])
        return Lot(shares, examples.counts(examples.cover(selectors)))

    def only(self, classes: Bools, lot: Lot, others: Lot | None = None) -> Lot:
        """A lot's examples of some classes, with another lot's examples of the other classes."""
        others = others or self.nothing
        shares = np.where(classes[self.y], lot.shares, others.shares)
        return Lot(shares, np.where(classes, lot.counts, others.counts))

    def draw(
        self,
        left: Lot,
        playing: Lot,
        lit: Lot,
        word: str,
        target: int | None,
        bare: bool,
        later: Lot,
    ) -> Markup:
        """The pool, class by class. Examples that are `playing` still count, wherever they lie.

        `word` says what being lit means. A `bare` pool of many examples leaves its marks to a plot.
        Those that have left the pool `later` are ready to fly.
        """
        leaving = left.shares != later.shares
        first_lit = first_max(lit.counts) if lit.counts.any() else target

        def band(r: int) -> Markup:
            task = "to cover" if target in (None, r) else "to avoid"
            head = self.head(r, f"{amount(playing.counts[r])} {task}", lit.counts[r], word)
            units = np.flatnonzero(self.y == r)
            if self.small:
                return join(
                    self._title(head), (self._row(u, left, playing, lit) for u in units.tolist())
                )
            marks = not bare and self.strips(units, left.shares, lit.shares > SLIVER, leaving)
            return el("div", head, marks, data_reveal=r == first_lit and not bare and "")

        bands = map(band, range(len(left.counts)))
        names = [str(self.table.attributes[a].name) for a in self.columns[:TABLE_COLUMNS]]
        if self.small:
            return data_table(["", *names], bands)
        return el("div", bands, cls=bare and "lk-legend")

    def heap(self, lot: Lot, target: int | None, keyed: bool = True) -> Markup:
        """Examples beside a rule. Those of another class than its `target` stand out, and last."""
        wrong = (self.y != target) & (target is not None)
        units = np.flatnonzero(lot.shares > self.least)
        units = units[np.argsort(wrong[units], kind="stable")]
        if self.small:
            return join(self._token(u, lot, wrong[u], keyed) for u in units.tolist())
        return self.strips(units, lot.shares, wrong, keyed)

    # A small table: each unit is a row of the pool, with a token that can leave it.

    def _title(self, words: Markup) -> Markup:
        return el("tr", el("td", words, colspan=len(self.columns) + 1))

    def _row(self, u: int, left: Lot, playing: Lot, lit: Lot) -> Markup:
        i, cut = self.units[u]
        slot = el("span.lk-slot", self._part(u, self.whole.shares[u]))
        token = self._token(u, left) if left.shares[u] > TOLERANCE else slot
        cells = [token, *(self.cell(u, a) for a in self.columns[:TABLE_COLUMNS])]
        row = example_row(i, cells, playing.shares[u], lit.shares[u])
        return join(cut and i not in self.rows[:u] and self._title(self._why_cut(u)), row)

    def _why_cut(self, u: int) -> Markup:
        """What stands above the pieces of an example: why it is cut, and why into these sizes."""
        i, (cut,) = self.units[u]
        holes, _ = self.holes[i, self.prepared.examples.language.column[cut.attribute]]
        known, mine = holes.frequencies.by_class[self.y[u]], self.rows == i
        pieces = plural(mine.sum(), "piece")
        words = f"{self.name(u)} has an unknown {cut.attribute}, so it is cut into {pieces}."
        sizes, counts = self.whole.shares[mine], known[known > 0]
        if len(sizes) == len(counts) and np.allclose(sizes * known.sum(), counts):
            where = "the table" if np.all(known == holes.frequencies.overall) else "its class"
            words += f" They follow the {amount(known.sum())} known values in {where}"
            words += f" ({counts_text(known, holes.frequencies.values)})."
        return el("div.lk-unknown.lk-why", words)

    def cell(self, u: int, a: int) -> Markup | str:
        """A unit's value of attribute a, or what the routine made of its unknown."""
        (i, cut), attribute = self.units[u], self.table.attributes[a]
        if (i, a) not in self.holes:
            return attribute.text(self.table.cells[i, a])
        holes, hole = self.holes[i, a]
        became = " any" if self._sign(holes) == "*" else ""
        if cut and cut[0].attribute == attribute.name:
            became = f" → {cut[0].value}"
        elif holes.filling is not None and holes.outcome(hole):
            became = f" {self._sign(holes)} {attribute.text(holes.filling[hole])}"
        return el("span.lk-unknown", "?", became, title=holes.outcome(hole))

    def name(self, u: int) -> str:
        return f"#{row_label(self.table, self.rows[u])}"

    def _part(self, u: int, share: float) -> str:
        """Such as "3/8 of #11"."""
        if not TOLERANCE < share < 1 - TOLERANCE:
            return self.name(u)
        simple = Fraction(share).limit_denominator(TABLE_ROWS)
        return f"{simple if abs(simple - share) < TOLERANCE else amount(share)} of {self.name(u)}"

    def _token(self, u: int, lot: Lot, wrong: bool = False, keyed: bool = True) -> Markup:
        i, share = self.rows[u], lot.shares[u]
        words = self._part(u, share)
        if (weight := self.table.weights[i]) != 1:
            words += f" × {amount(weight)}"
        shape = svg(16, 16, slice_of(self.y[u], (8, 8), 7, round(share, 2)), label="")
        sign = i in self.signs and el("span.lk-unknown", self.signs[i])
        parts = shape, words, sign, wrong and " ✗"
        return el("span.lk-token", parts, cls=wrong and "lk-bad", data_key=keyed and u)
