"""The examples of the covering picture: in the pool, and in the heaps beside the rules."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from learnkit.core.arithmetic import TOLERANCE, Bools, Floats, Ints, amount, first_max, plural
from learnkit.core.table import Table
from learnkit.rules.engine.examples import Examples
from learnkit.rules.holes import Holes
from learnkit.rules.rule import Selector
from learnkit.rules.steps import Prepared
from learnkit.views.kit.examples import TABLE_COLUMNS, TABLE_ROWS, row_label, sample
from learnkit.views.kit.markup import el, join, svg
from learnkit.views.kit.palette import chip, colour, outline
from learnkit.views.kit.pieces import data_table, muted, table_row

Point = tuple[float, float]
MOST_PIECES = 5  # a cell with more values is cut only when a rule takes a share of it
SLIVER = 0.1  # among many examples, a smaller piece is counted but not drawn
# The sign on an example with an unknown says what the routine made of it.
SIGNS = {
    "?": "has an unknown",
    "*": "has an unknown, which matches any value",
    "=": "had an unknown, filled in",
    "~": "had an unknown, filled in for this example alone",
    "/": "has an unknown: a rule takes only the piece that it covers",
}


class Lot(NamedTuple):
    """Some of the examples."""

    shares: Floats  # of each unit of the pool, how much of its example
    counts: Floats  # the weight of each class, also of examples that are not drawn


class Pool:
    """What is drawn of the examples. A unit is an example or, in a small table, a piece of one."""

    def __init__(self, prepared: Prepared, table: Table) -> None:
        self.table, self.prepared, self.small = table, prepared, len(table) <= TABLE_ROWS
        self.columns = [a for a, each in enumerate(table.attributes) if each.testable]
        self.holes = {
            (row, column): (holes, hole)
            for column, holes in prepared.holes.items()
            for hole, row in enumerate(holes.rows.tolist())
        }
        self.signs = {row: self._sign(holes) for (row, _), (holes, _) in self.holes.items()}
        self.units = [(i, cut) for i in sample(len(table)).tolist() for cut in self._cuts(i)]
        for i, cut in self.units:
            if cut:  # its pieces have labels of their own
                self.signs.pop(i, None)
        self.rows = np.array([i for i, _ in self.units])
        self.y = table.y[self.rows]
        self.pitch = 17 if len(table) <= 400 else 12
        self.nothing = Lot(np.zeros(len(self.units)), np.zeros(len(table.classes)))
        out = prepared.examples.shares() < TOLERANCE
        self.dropped = Lot(1.0 * out[self.rows], np.bincount(table.y, table.weights * out))

    def _sign(self, holes: Holes) -> str:
        if holes.spread is not None:
            return "/"
        if holes.filling is not None:
            return "=" if self.prepared.routine.alike else "~"
        return "*" if self.prepared.routine.satisfies("=") else "?"

    def _cuts(self, i: int) -> list[tuple[Selector, ...]]:
        """The pieces of example i, each named by the value that it takes for an unknown."""
        for a in self.columns if self.small else ():
            holes, hole = self.holes.get((i, a), (None, 0))
            if holes and holes.spread and not self.table.attributes[a].numeric:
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

    def draw(self, left: Lot, playing: Lot, lit: Lot, target: int | None, bare: bool) -> Markup:
        """The pool, class by class. Examples that are `playing` still count, wherever they lie.

        A `bare` pool of many examples leaves their marks to a plot.
        """
        first_lit = first_max(lit.counts) if lit.counts.any() else target
        taken = (lit.shares > playing.shares + TOLERANCE).any()

        def head(r: int) -> Markup:
            task = "to cover" if target in (None, r) else "to avoid"
            found = f"{amount(lit.counts[r])} {'taken' if taken else 'covered'}"
            marked = lit.counts[r] > TOLERANCE and el("span.lk-marked", found)
            count = muted(f"{amount(playing.counts[r])} {task}")
            parts = el("b", chip(r, self.table.classes)), count, marked
            return join(parts, between="\u2002")

        def band(r: int, units: Ints) -> Markup:
            if not self.small:
                marks = not bare and self._strips(units, left, lit)
                return el("div", head(r), marks, data_reveal=r == first_lit and not bare and "")
            title = el("tr", el("td", head(r), colspan=len(self.columns) + 1))
            return join(title, (self._row(u, left, playing, lit) for u in units))

        bands = [band(r, np.flatnonzero(self.y == r)) for r in range(len(left.counts))]
        names = [str(self.table.attributes[a].name) for a in self.columns[:TABLE_COLUMNS]]
        if self.small:
            return data_table(["", *names], bands)
        return el("div", bands, cls=bare and "lk-legend")

    def heap(self, lot: Lot, wrong: Bools, copies: bool = False) -> Markup:
        """Examples beside a rule, with the `wrong` classes marked. `copies` stay in the pool."""
        units = np.flatnonzero(lot.shares > (TOLERANCE if self.small else SLIVER))
        units = units[np.argsort(wrong[self.y[units]], kind="stable")]
        if self.small:
            return join(self._token(u, lot, wrong[self.y[u]], copies) for u in units)
        ringed = self.only(wrong, lot)
        return self._strips(units, lot, ringed, copies) if len(units) else Markup()

    # A small table: each unit is a row of the pool, with a token that can leave it.

    def _row(self, u: int, left: Lot, playing: Lot, lit: Lot) -> Markup:
        i, cut = self.units[u]
        there, gone = left.shares[u] > TOLERANCE, playing.shares[u] < TOLERANCE
        token = (
            self._token(u, left) if there else el("span.lk-slot", cut and "piece of ", self.name(u))
        )
        cells = [token, *(self.cell(u, a) for a in self.columns[:TABLE_COLUMNS])]
        shines = lit.shares[u] > TOLERANCE
        looks = " ".join(compress(["lk-lit", "lk-faded lk-gone"], [shines, gone]))
        row = table_row(cells, cls=looks, data_example=i, data_reveal=shines and "")
        if not cut or i in self.rows[:u]:
            return row
        pieces = plural(np.count_nonzero(self.rows == i), "piece")
        words = f"{self.name(u)}: {cut[0].attribute} is unknown, so it is cut into {pieces}"
        title = el("td", el("span.lk-unknown", words), colspan=len(cells))
        return join(el("tr", title), row)

    def cell(self, u: int, a: int) -> Markup | str:
        """A unit's value of attribute a, or what the routine made of its unknown."""
        (i, cut), attribute = self.units[u], self.table.attributes[a]
        if (i, a) not in self.holes:
            return attribute.text(self.table.cells[i, a])
        holes, hole = self.holes[i, a]
        became = " any" if self._sign(holes) == "*" else ""
        if cut and cut[0].attribute == attribute.name:
            became = f" → {cut[0].value}"
        elif holes.filling is not None:
            became = f" {self._sign(holes)} {attribute.text(holes.filling[hole])}"
        return el("span.lk-unknown", "?", became, title=holes.outcome(hole))

    def name(self, u: int) -> str:
        return f"#{row_label(self.table, self.rows[u])}"

    def _token(self, u: int, lot: Lot, wrong: bool = False, copy: bool = False) -> Markup:
        i, share = self.rows[u], lot.shares[u]
        words = f"{amount(share)} of {self.name(u)}" if share < 1 - TOLERANCE else self.name(u)
        if (weight := self.table.weights[i]) != 1:
            words += f" × {amount(weight)}"
        shape = svg(16, 16, _mark(self.y[u], (8, 8), 7, round(share, 2), "", None), label="")
        sign = i in self.signs and el("span.lk-unknown", self.signs[i])
        look = {"cls": wrong and "lk-bad", "data_key": not copy and u}
        return el("span.lk-token", shape, words, sign, wrong and " ✗", **look)

    # A large table: each example is a mark.

    def _strips(self, units: Ints, lot: Lot, lit: Lot, copies: bool = False) -> Markup:
        """Marks in strips of ten, which wrap to any width."""

        def strip(ten: Ints) -> Markup:
            places = [(self.pitch * (n + 0.5), self.pitch / 2) for n in range(len(ten))]
            drawn = self.marks(ten, places, self.pitch * 0.42, lot, lit, copies)
            return svg(self.pitch * len(ten), self.pitch, drawn, label="")

        strips = (strip(units[start : start + 10]) for start in range(0, len(units), 10))
        return el("div.lk-strips", strips, aria_hidden="true")

    def marks(
        self,
        units: Ints,
        places: Sequence[Point],
        radius: float,
        lot: Lot,
        lit: Lot,
        copies: bool = False,
    ) -> Markup:
        """A mark for each unit, over a ring if it is lit. Where it has gone, it leaves a shadow."""
        shadows: dict[int, str] = {}
        rings, marks = "", []
        for u, place in zip(units.tolist(), places, strict=True):
            r, share = int(self.y[u]), round(float(lot.shares[u]), 2)
            if lit.shares[u] > (TOLERANCE if self.small else SLIVER):
                rings += outline(0, *place, radius + 2)
            if share < 1:
                shadows[r] = shadows.get(r, "") + outline(r, *place, radius)
            if share > 0:
                sign = self.signs.get(self.rows[u], "") if radius > 4 else ""
                marks.append(_mark(r, place, radius, share, sign, None if copies else u))
        faint = (el("path.lk-shadow", d=d, fill=colour(r)) for r, d in sorted(shadows.items()))
        return join(rings and el("path.lk-halo", d=rings), faint, marks)


@lru_cache(maxsize=20_000)  # most marks keep their place from frame to frame
def _mark(r: int, place: Point, radius: float, share: float, sign: str, key: int | None) -> Markup:
    """The shape of class r, of which a piece is a slice."""
    whole = outline(r, *place, radius)
    cut = share < 1 and f"clip-path:inset(0 {100 - 100 * share:.0f}% 0 0)"
    return el(
        "g.lk-token",
        cut and el("path", d=whole, fill="none", stroke=colour(r)),
        el("path", d=whole, fill=colour(r), style=cut),
        sign and not cut and el("text.lk-sign", sign, x=place[0], y=place[1] + 4),
        data_key=key,
    )
