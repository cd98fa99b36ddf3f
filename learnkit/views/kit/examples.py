"""The examples: a table while they are few, and a crowd of marks when they are many."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from markupsafe import Markup

from learnkit.core.arithmetic import TOLERANCE, Bools, Floats, Ints, amount
from learnkit.core.table import Table
from learnkit.views.kit.markup import el, join, short, svg
from learnkit.views.kit.palette import chip, colour, outline
from learnkit.views.kit.pieces import UNKNOWN, data_table, muted, note, table_row

Point = tuple[float, float]
TABLE_ROWS = 40  # more than this, and the table gives way to marks
TABLE_COLUMNS = 30
GRID_MARKS = 1200
ROW_NUMBERS = 100_000  # a larger label is taken for a personal number


def examples(
    table: Table,
    left: Floats | None = None,
    lit: Floats | None = None,
    width: int = 340,
    word: str = "lit",
) -> Markup:
    """The examples, with the share of each that is `left` and `lit`. `word` says what lit means."""
    left = np.ones(len(table)) if left is None else left
    lit = np.zeros(len(table)) if lit is None else lit
    if len(table) > TABLE_ROWS:
        return example_grid(table, left, lit, width, word)
    attributes, weights = table.attributes[:TABLE_COLUMNS], table.weights * left

    def row(i: int) -> Markup:
        cells = zip(attributes, table.cells[i], strict=False)
        values = (UNKNOWN if np.isnan(cell) else a.text(cell) for a, cell in cells)
        weight = amount(weights[i]) not in ("0", "1") and f" × {amount(weights[i])}"
        name = muted(row_label(table, i), weight)
        return example_row(i, [name, chip(table.y[i], table.classes), *values], left[i], lit[i])

    header = ["", str(table.target), *(str(a.name) for a in attributes)]
    return el("div.lk-dense", data_table(header, map(row, range(len(table)))))


def example_row(i: int, cells: Sequence[object], left: float, lit: float) -> Markup:
    """A row of a table, struck out if none of its example is left."""
    looks = ["lk-lit"] if lit > TOLERANCE else []
    looks += ["lk-faded", "lk-gone"] if left < TOLERANCE else []
    return table_row(cells, cls=" ".join(looks), data_example=i, data_reveal=lit > TOLERANCE and "")


def example_grid(
    table: Table, left: Floats, lit: Floats, width: int = 340, word: str = "lit"
) -> Markup:
    """A mark for each example, in a band for each class."""
    rows = sample(len(table))
    crowd = Crowd(table, rows, width)

    def band(r: int) -> Markup:
        weights = table.weights * (table.y == r)
        count = f"{amount(weights @ left)} of {amount(weights.sum())}"
        marks = crowd.strips(np.flatnonzero(crowd.y == r), left[rows], lit[rows] > TOLERANCE)
        return el("div", crowd.head(r, count, weights @ lit, word), marks)

    return join(map(band, range(len(table.classes))), sample_note(len(table)))


class Crowd:
    """A mark for each of some `rows`, as large as lets them fill a square of this `width`.

    A unit is a position among the rows. `signs` holds a character to write on a row's mark.
    """

    def __init__(self, table: Table, rows: Ints, width: int) -> None:
        self.table, self.rows, self.y = table, rows, table.y[rows]
        self.signs: dict[int, str] = {}
        across = math.sqrt(len(rows) + 15 * len(table.classes))  # a class also has a heading
        self.in_strip = min(max(math.ceil(across / 3), 4), 10)
        self.pitch = width / 3 / self.in_strip

    def head(self, r: int, count: str, lit: float, word: str) -> Markup:
        """The heading of class r."""
        found = lit > TOLERANCE and el("span.lk-marked", f"{amount(lit)} {word}")
        return join(el("b", chip(r, self.table.classes)), muted(count), found, between="\u2002")

    def strips(
        self, units: Ints, shares: Floats, ringed: Bools, keyed: Bools | bool = False
    ) -> Markup:
        """Marks in strips of a third of the width, which wrap on a narrow screen."""

        def strip(start: int) -> Markup:
            few = units[start : start + self.in_strip]
            places = [(self.pitch * (n + 0.5), self.pitch / 2) for n in range(len(few))]
            drawn = self.marks(few, places, self.pitch * 0.4, shares, ringed, keyed)
            return svg(self.pitch * len(few), self.pitch, drawn, label="")

        strips = map(strip, range(0, len(units), self.in_strip))
        return el("div.lk-strips", strips, aria_hidden="true")

    def marks(
        self,
        units: Ints,
        places: Sequence[Point],
        radius: float,
        shares: Floats,
        ringed: Bools,
        keyed: Bools | bool,
    ) -> Markup:
        """A share of each unit's mark, over its shadow. A `keyed` mark flies where it goes.

        Whole marks that stay are one path, since each element makes a step slower.
        """
        shadows: defaultdict[int, str] = defaultdict(str)
        resting: defaultdict[int, str] = defaultdict(str)
        rings, marks, signs, flies = "", [], {}, np.broadcast_to(keyed, len(self.rows))
        for u, place in zip(units.tolist(), places, strict=True):
            r, share = int(self.y[u]), round(float(shares[u]), 2)
            if ringed[u]:
                rings += outline(r, *place, radius + 1)
            if share < 1:
                shadows[r] += outline(r, *place, radius)
            sign = self.signs.get(self.rows[u], "") if radius > 4 else ""
            if share == 1 and not flies[u]:
                resting[r] += outline(r, *place, radius)
                if sign:
                    signs[place] = sign
            elif share > 0:
                marks.append(slice_of(r, place, radius, share, sign, u if flies[u] else None))
        faint = (el("path.lk-shadow", d=d, fill=colour(r)) for r, d in sorted(shadows.items()))
        still = (el("path.lk-resting", d=d, fill=colour(r)) for r, d in sorted(resting.items()))
        under = el("g", faint, still, signs and _signs(signs))
        return join(under, el("g", marks), rings and el("path.lk-ring", d=rings))


def _signs(signs: dict[Point, str]) -> Markup:
    """One text, with a place for each of its characters."""
    x, y = (" ".join(map(short, numbers)) for numbers in zip(*signs, strict=True))
    return el("text.lk-sign", list(signs.values()), x=x, y=y)


@lru_cache(maxsize=20_000)  # most marks keep their place from frame to frame
def slice_of(
    r: int, place: Point, radius: float, share: float, sign: str = "", key: int | None = None
) -> Markup:
    """The shape of class r, filled from the left by a share. A whole one shows its sign."""
    whole = outline(r, *place, radius)
    cut = share < 1 and f"clip-path:inset(0 {100 - 100 * share:.0f}% 0 0)"
    return el(
        "g.lk-token",
        cut and el("path", d=whole, fill="none", stroke=colour(r)),
        el("path", d=whole, fill=colour(r), style=cut),
        sign and not cut and _signs({place: sign}),
        data_key=key,
    )


def row_label(table: Table, i: int) -> str:
    """What a picture calls example i: its label if the labels are row numbers, else its position.

    Other labels may be names or personal numbers, which a saved page must not give away.
    """
    index = table.index
    numbered = index.dtype.kind in "iu" and not index.hasnans and index.max() < ROW_NUMBERS
    return str(index[i] if numbered else i)


def sample(rows: int, most: int = GRID_MARKS) -> Ints:
    """The positions of all the rows or, if they are too many to draw, of evenly spaced ones."""
    return np.arange(rows) if rows <= most else np.arange(most) * rows // most


def sample_note(rows: int, most: int = GRID_MARKS) -> Markup | None:
    """Say so if only a sample is drawn."""
    if rows <= most:
        return None
    return note(f"{most:,} of the {rows:,} examples are drawn. The numbers count them all.")
