"""A strip for each column of a table of True and False, with the rows running across."""

import numpy as np
import pandas as pd
from markupsafe import Markup

from learnkit.core.arithmetic import Bools
from learnkit.studies.words import cut
from learnkit.views.kit.markup import el, join, percent, svg
from learnkit.views.kit.palette import colour, legend, mark

PITCH, TALL = 17, 14  # of one strip


def strips(
    marked: pd.DataFrame, groups: pd.Series | None, whole: int, word: str = "unknown"
) -> Markup:
    """The strips, `whole` pixels wide with their names, in one block for each group of rows."""
    group, labels = np.zeros(len(marked), int), []
    if groups is not None:
        group, found = pd.factorize(groups, sort=True, use_na_sentinel=False)
        labels = ["?" if pd.isna(label) else str(label) for label in found]
    names, cells = [cut(str(name), 22) for name in marked], marked.to_numpy(bool)
    left, top = 14 + 7 * max(map(len, names)), 22 if labels else 0
    sizes = np.bincount(group)
    gap = min(5, 80 / len(sizes))
    widths = sizes / len(group) * (whole - left - 44 - gap * len(sizes))

    parts, x, crowded = [], float(left), False
    for r, width in enumerate(widths):
        if labels:
            fits = len(labels[r]) * 7 < width - 16
            crowded |= not fits
            parts += [
                el("rect", x=x, y=16, width=width, height=3, fill=colour(r)),
                mark(r, x + 5, 8, 4, title=labels[r]),
                el("text", fits and labels[r], x=x + 14, y=12),
            ]
        for j, line in enumerate(cells[group == r].T):
            y = top + PITCH * j
            parts.append(el("rect.lk-track", x=x, y=y, width=width, height=TALL))
            parts.append(_ink(line, x, y + TALL, width, word))
        x += width + gap

    reading = []
    for j, (name, line) in enumerate(zip(names, cells.T, strict=True)):
        y, share = top + PITCH * j + 11, percent(line.mean())
        parts.append(el("text", name, x=left - 8, y=y, text_anchor="end"))
        parts.append(el("text.lk-tick", share, x=whole - 2, y=y, text_anchor="end"))
        within = [f"{label}: {percent(line[group == r].mean())}" for r, label in enumerate(labels)]
        reading += [f"{name}: {share} {word}", within]
    drawing = svg(
        whole, top + PITCH * len(names) + 4, parts, label=f"What is {word}", reading=reading
    )
    return join(drawing, crowded and legend(labels))


def _ink(line: Bools, x: float, bottom: float, width: float, word: str) -> Markup:
    """One outline. Where rows must share a pixel, it is as high as their share of marks."""
    per_pixel = int(len(line) / width) + 1
    slots = np.split(line, range(per_pixel, len(line), per_pixel))
    steps = "".join(f"V{-np.ceil(TALL * slot.mean()):.0f}h{len(slot)}" for slot in slots)
    place = f"translate({x:.2f} {bottom}) scale({width / len(line):.5f} 1)"
    return el(f"path.lk-{word}-ink", d=f"M0 0{steps}V0z", transform=place)
