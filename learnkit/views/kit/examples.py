"""The examples: a table while they are few, and a grid of marks when they are many."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from learnkit.core.arithmetic import TOLERANCE, Floats, Ints, amount, first_max, plural
from learnkit.core.table import Table
from learnkit.views.kit.markup import el, join, short, svg
from learnkit.views.kit.palette import chip, colour, outline
from learnkit.views.kit.pieces import UNKNOWN, data_table, muted, note, table_row

TABLE_ROWS = 40  # more than this, and the table gives way to the grid
TABLE_COLUMNS = 30
GRID_MARKS = 1200
ROW_NUMBERS = 100_000  # a larger label is taken for a personal number


def examples(
    table: Table,
    left: Floats | None = None,
    lit: Floats | None = None,
    width: int = 340,
    filled: Floats | None = None,
    word: str = "lit",
) -> Markup:
    """The examples, each faded to the share of it that is `left`, and `lit` by a share.

    `filled` holds the cells after a routine filled some in. `word` says what being lit means.
    """
    left = np.ones(len(table)) if left is None else left
    lit = np.zeros(len(table)) if lit is None else lit
    if len(table) <= TABLE_ROWS:
        return example_table(table, left, lit, filled)
    return example_grid(table, left, lit, width, word)


def fading(share: float) -> float:
    """The opacity of an example of which a share is left. A part never looks like all or none."""
    if share < TOLERANCE:
        return 0.2
    return 1.0 if share > 1 - TOLERANCE else round(0.36 + 0.4 * share + 1e-9, 1)


def row_label(table: Table, i: int) -> str:
    """What a picture calls example i: its label if the labels are row numbers, else its position.

    Other labels may be names or personal numbers, which a saved page must not give away.
    """
    index = table.index
    numbered = index.dtype.kind in "iu" and not index.hasnans and index.max() < ROW_NUMBERS
    return str(index[i] if numbered else i)


def example_cells(table: Table, i: int, filled: Floats | None = None) -> list[Any]:
    """Example i as table cells: its row label, its values and its class."""
    values: list[Any] = []
    for a, attribute in enumerate(table.attributes[:TABLE_COLUMNS]):
        if not np.isnan(table.cells[i, a]):
            values.append(attribute.text(table.cells[i, a]))  # an identifier reads "…"
        elif filled is None or np.isnan(filled[i, a]):
            values.append(UNKNOWN)
        else:
            values.append(join(UNKNOWN, " ", el("i", attribute.text(filled[i, a]))))
    more = ["…"] * (len(table.attributes) > TABLE_COLUMNS)
    return _in_order(muted(row_label(table, i)), values + more, chip(table.y[i], table.classes))


def example_header(table: Table) -> list[str]:
    """The names above `example_cells`."""
    names = [str(attribute.name) for attribute in table.attributes]
    more = [f"{len(names) - TABLE_COLUMNS} more"] * (len(names) > TABLE_COLUMNS)
    return _in_order("", names[:TABLE_COLUMNS] + more, str(table.target))


def _in_order(label: Any, values: list[Any], truth: Any) -> list[Any]:
    """The class comes last, unless the table is so wide that it would scroll out of sight."""
    return [label, *values, truth] if len(values) <= 4 else [label, truth, *values]


def example_table(table: Table, left: Floats, lit: Floats, filled: Floats | None = None) -> Markup:
    """A row for each example. A weight that is not 1 stands beside it."""
    weighted = np.isnan(table.cells).any() or (table.weights != 1).any()

    def weight(i: int) -> Markup:
        rest, part = (amount(table.weights[i] * share[i]) for share in (left, lit))
        partly_lit = TOLERANCE < lit[i] < 1 - TOLERANCE and part != rest
        return join(
            partly_lit and el("span.lk-marked", part, title="the weight that is lit"),
            rest not in ("0", "1") and el("span", "\xa0", rest, title="the weight that is left"),
        )

    def row(i: int) -> Markup:
        cells = example_cells(table, i, filled) + [weight(i)] * int(weighted)
        # Words must stay legible, so they fade less than marks do, and are struck out when gone.
        faded = left[i] < 1 - TOLERANCE and f"opacity:{short(0.58 + 0.4 * fading(left[i]))}"
        looks = {"lk-lit": lit[i] > TOLERANCE, "lk-faded": faded, "lk-gone": left[i] < TOLERANCE}
        names = " ".join(name for name, holds in looks.items() if holds)
        first_lit = lit[i] > TOLERANCE and not (lit[:i] > TOLERANCE).any()
        return table_row(
            cells, cls=names, style=faded, data_example=i, data_reveal=first_lit and ""
        )

    header = example_header(table) + [""] * int(weighted)
    return el("div.lk-dense", data_table(header, map(row, range(len(table)))))


def example_grid(
    table: Table, left: Floats, lit: Floats, width: int = 340, word: str = "lit"
) -> Markup:
    """A mark for each example, in a band for each class. Many classes get a line each."""
    shown, many = sample(len(table)), len(table.classes) > 4
    pitch = 20 if len(shown) <= 160 else 14 if len(shown) <= 400 else 9
    lit_weight = np.bincount(table.y, table.weights * lit, len(table.classes)).astype(float)

    def band(r: int) -> Markup:
        mine = table.y == r
        weights, rows = table.weights[mine], shown[mine[shown]]
        name, looks = chip(r, table.classes), (table.y[rows], left[rows], lit[rows])
        text = muted(f"{amount(weights @ left[mine])} of {amount(weights.sum())}")
        reveal = lit_weight[r] > 0 and r == first_max(lit_weight) and ""
        if many:
            drawn = marks(*looks, max(width - 175, 55), min(pitch, 11))
            parts = el("div.lk-band-name", name, title=str(table.classes[r])), drawn, text
            return el("div.lk-band-line", parts, data_reveal=reveal)
        found = lit_weight[r] > 0 and el("span.lk-marked", f"{amount(lit_weight[r])} {word}")
        head = el("div.lk-band-head", name, el("span", found, " ", text))
        return el("div.lk-band", head, marks(*looks, width, pitch), data_reveal=reveal)

    return join(map(band, range(len(table.classes))), sample_note(len(table)))


def marks(y: Sequence[int] | Ints, left: Floats, lit: Floats, width: int, pitch: int) -> Markup:
    """Rows of marks. Those that look alike share a path, which keeps a frame small."""
    across, radius = max(width // pitch, 1), pitch * 0.32
    paths: dict[tuple[int, float], list[str]] = {}
    halos = []
    for at, r in enumerate(y):
        x, top = pitch * (at % across), pitch * (at // across)
        shape = outline(r, x + pitch / 2, top + pitch / 2, radius)
        paths.setdefault((r, fading(left[at])), []).append(shape)
        if lit[at] > TOLERANCE:
            halos.append(f"M{x + 0.5} {top + 0.5}h{pitch - 1}v{pitch - 1}h-{pitch - 1}z")
    return svg(
        across * pitch,
        max(-(-len(y) // across), 1) * pitch,
        el("path.lk-halo", d="".join(halos)),
        (
            el("path", d="".join(d), fill=colour(r), opacity=o)
            for (r, o), d in sorted(paths.items())
        ),
        label=plural(len(y), "example"),
    )


def sample(rows: int, most: int = GRID_MARKS) -> Ints:
    """The positions of all the rows or, if they are too many to draw, of evenly spaced ones."""
    return np.arange(rows) if rows <= most else np.arange(most) * rows // most


def sample_note(rows: int, most: int = GRID_MARKS) -> Markup | None:
    """Say so if only a sample is drawn."""
    if rows <= most:
        return None
    return note(f"{most:,} of the {rows:,} examples are drawn. The numbers count them all.")
