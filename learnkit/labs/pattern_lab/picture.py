"""A table's pattern of unknowns: where they lie, which go together, and what they give away."""

from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup
from scipy.stats import chi2

from learnkit.core.arithmetic import Bools, Floats, Ints, first_max, plural
from learnkit.studies.words import cut
from learnkit.views.kit.markup import el, join, percent, short, svg
from learnkit.views.kit.palette import chip, colour, legend, mark
from learnkit.views.kit.pieces import (
    columns,
    count_bar,
    data_table,
    heading,
    meter,
    muted,
    narration,
    note,
    panel,
    stack,
)

MOST_COLUMNS = 40
MOST_LINES = 6
WIDTH, HEIGHT = 540, 396  # of the strips with their labels
GAP, PITCH = 5, 17  # between classes, and of one attribute


def pattern_view(X: pd.DataFrame, y: pd.Series | None = None) -> Markup:
    """The picture. Without labels, all rows form one group."""
    unknown = X.isna().to_numpy(dtype=bool)
    size = f"{plural(len(X), 'row')} × {plural(X.shape[1], 'column')}"
    if not unknown.any():
        return stack(heading("Pattern of unknowns", size), narration("Every cell is known."))
    order = np.argsort(-unknown.sum(axis=0), kind="stable")[: unknown.any(axis=0).sum()]
    holes, names = unknown[:, order], [str(X.columns[a]) for a in order]
    group, classes = (np.zeros(len(X), int), []) if y is None else pd.factorize(y, sort=True)

    # Rows of bits sort so that equal patterns stand together, the most unknown column first.
    bits = np.ascontiguousarray(np.packbits(holes, axis=1))
    pattern_of = np.unique(bits.view(f"V{bits.shape[1]}").ravel(), return_inverse=True)[1]
    rows = np.lexsort((-pattern_of, group))
    complete = int((~holes.any(axis=1)).sum())
    sentence = (
        f"{percent(unknown.mean())} of the cells are unknown, in {len(names)} of "
        f"{plural(X.shape[1], 'column')}. {plural(complete, 'row')} of {len(X)} "
        f"{'is' if complete == 1 else 'are'} complete."
    )
    by = "class, then by pattern" if len(classes) else "pattern"
    where = panel(
        "Where the unknowns are",
        strips(holes[rows, :MOST_COLUMNS], names, group[rows], classes, WIDTH),
        len(names) > MOST_COLUMNS and note(f"The {MOST_COLUMNS} most unknown columns are shown."),
        len(classes) > 2 and legend(classes),
        aside=f"rows are sorted by {by}",
        height=HEIGHT if PITCH * (len(names) + 1) > HEIGHT else None,
    )
    beside = [_most_common(holes, names, pattern_of, group, classes)]
    if len(classes) > 1:
        beside.append(_by_class(holes, names, group, classes))
    both = columns(where, beside, widths=(61, 39), least=(WIDTH + 18, 300))
    return stack(heading("Pattern of unknowns", size), narration(sentence), both)


def strips(holes: Bools, names: list[str], group: Ints, classes: Any, whole: int) -> Markup:
    """A strip for each column, inked where it is unknown, in one block for each class."""
    labels = [cut(name, 22) for name in names[: holes.shape[1]]]
    left, top = 14 + 7 * max(map(len, labels)), 22 if len(classes) else 0
    sizes, across = np.bincount(group), whole - left - 44
    gap = min(GAP, across / 5 / len(sizes))
    widths = sizes / len(group) * (across - gap * (len(sizes) - 1))
    starts = left + np.cumsum(widths + gap) - widths - gap
    parts = []
    for r, (x, width) in enumerate(zip(starts, widths, strict=True)):
        if len(classes):
            parts.append(_class_band(r, str(classes[r]), x, width))
        lines = list(enumerate(holes[group == r].T))
        tracks = "".join(_box(x, top + PITCH * (j + 1), width, PITCH - 3) for j, _ in lines)
        ink = "".join(_ink(line, x, top + PITCH * (j + 1), width) for j, line in lines)
        parts += [el("path.lk-track", d=tracks), el("path.lk-unknown-ink", d=ink)]
    for j, (label, share) in enumerate(zip(labels, holes.mean(axis=0), strict=True)):
        line = {"y": top + PITCH * (j + 1) - 3, "text_anchor": "end"}
        parts.append(el("text", label, x=left - 8, **line))
        parts.append(el("text.lk-tick", percent(share), x=whole - 2, **line))
    height = top + PITCH * len(labels) + 4
    reading: list[Any] = []
    for name, column in zip(names, holes.T, strict=False):
        within = [f"{c}: {percent(column[group == r].mean())}" for r, c in enumerate(classes)]
        reading += [f"{name}: {percent(column.mean())} unknown", within]
    return svg(whole, height, parts, label="Unknown cells by column and row", reading=reading)


def _class_band(r: int, label: str, x: float, width: float) -> Markup:
    room = int((width - 16) / 7)
    text = label if len(label) <= room else f"{label[: room - 1]}…" * (room > 2)
    return join(
        el("rect", el("title", label), x=x, y=18, width=width, height=4, fill=colour(r)),
        width >= 10 and mark(r, x + 5, 9, 4, title=label),
        text and el("text", text, x=x + 14, y=13),
    )


def _ink(unknown: Bools, x: float, bottom: float, width: float) -> str:
    """Where rows must share a pixel, the ink is as high as their share of unknowns."""
    slots = np.array_split(unknown, min(len(unknown), max(int(width / 2), 1)))
    heights = [(int(np.ceil((PITCH - 3) * s.sum() / len(s))), len(s)) for s in slots]
    boxes = []
    for height, run in groupby(heights, key=lambda slot: slot[0]):
        across = sum(rows for _, rows in run) * width / len(unknown)
        boxes.append(_box(x, bottom, across, height) if height else "")
        x += across
    return "".join(boxes)


def _box(x: float, bottom: float, width: float, height: float) -> str:
    return f"M{short(x)} {short(bottom)}h{short(width)}v-{short(height)}h-{short(width)}z"


def _most_common(
    holes: Bools, names: list[str], pattern_of: Ints, group: Ints, classes: Any
) -> Markup:
    """The sets of columns that are most often unknown together."""
    sizes, lines = np.bincount(pattern_of), []
    for pattern in np.argsort(-sizes, kind="stable")[:MOST_LINES]:
        rows = pattern_of == pattern
        # The rarest first: they are what sets this pattern apart from the others.
        lost = [names[a] for a in np.flatnonzero(holes[rows.argmax()])[::-1]]
        more = len(lost) > 2 and muted(f" and {len(lost) - 2} more")
        words = el("span", ", ".join(lost[:2]), more, title=", ".join(lost[:MOST_COLUMNS]))
        bar = meter(sizes[pattern] / sizes.max(), width=48)
        if len(classes):
            counts = np.bincount(group[rows], minlength=len(classes)).astype(float)
            bar = count_bar(counts, classes, sizes.max(), 48)
        lines.append([sizes[pattern], bar, words if lost else muted("none: complete rows")])
    table = el("div.lk-patterns", data_table(["rows", "", "unknown columns"], lines, numeric=[0]))
    return panel("The most common patterns", table, aside=f"of {len(sizes)}")


def _by_class(holes: Bools, names: list[str], group: Ints, classes: Any) -> Markup:
    """The columns whose being unknown depends on the class by more than chance."""
    sizes = np.bincount(group)
    shares = np.array([holes[group == r].mean(axis=0) for r in range(len(classes))])
    statistic = dependence(shares, sizes)
    telling = statistic > chi2.isf(0.05 / len(names), len(classes) - 1)
    lines = []
    for a in np.argsort(-statistic.round(6), kind="stable")[: min(telling.sum(), MOST_LINES)]:
        r = int(first_max(sizes * (shares[:, a] - holes[:, a].mean())))  # has most to spare
        rest = holes[group != r, a].mean()
        lines.append([cut(names[a], 18), chip(r, classes), percent(shares[r, a]), percent(rest)])
    body = data_table(["column", "in class", "unknown", "others"], lines, numeric=[2, 3])
    return panel(
        "Unknowns that tell the class",
        el("div.lk-dense", body)
        if lines
        else el("div", "None: the classes differ by no more than chance might."),
        note("By a χ² test at 0.05, shared among the columns. It is rough for small classes."),
        aside=f"{telling.sum()} of {plural(len(names), 'column')}",
    )


def dependence(shares: Floats, sizes: Ints) -> Floats:
    """Pearson's χ² of unknown against class for each column, from each class's share of unknowns.

    >>> dependence(np.array([[0.75], [0.25]]), np.array([20, 20])).tolist()
    [10.0]
    """
    overall = sizes @ shares / sizes.sum()
    return sizes @ (shares - overall) ** 2 / np.maximum(overall * (1 - overall), 1e-12)
