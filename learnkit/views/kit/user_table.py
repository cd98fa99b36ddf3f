"""A user's table, with its unknowns marked."""

import numpy as np
import pandas as pd
from markupsafe import Markup

from learnkit.core.arithmetic import plural
from learnkit.views.kit.examples import TABLE_ROWS
from learnkit.views.kit.markup import el, percent, svg
from learnkit.views.kit.pieces import frame_table, heading, note, panel, stack
from learnkit.views.kit.registry import view

MOST_COLUMNS = 60
STRIP = 560  # pixels for all the rows of one column


@view.register
def table_view(frame: pd.DataFrame, pick: str = "") -> Markup:
    """A short table in full. Of a long one, the first rows and a map of all its unknowns."""
    unknown = frame.isna().to_numpy(dtype=bool)
    size = f"{plural(len(frame), 'row')} × {plural(frame.shape[1], 'column')}"
    summary = "no unknown cells"
    if unknown.any():
        summary = (
            f"{plural(unknown.sum(), 'unknown cell')} ({percent(unknown.mean())}), "
            f"{plural((~unknown.any(axis=1)).sum(), 'complete row')}"
        )
    shown = frame.iloc[:, :MOST_COLUMNS]
    more = frame.shape[1] > MOST_COLUMNS and note(f"The first {MOST_COLUMNS} columns are shown.")
    if len(frame) <= TABLE_ROWS:
        return stack(heading(size, summary), el("div.lk-scroll", frame_table(shown)), more)
    first = panel("The first 6 rows", el("div.lk-dense", frame_table(shown.head(6))))
    where = unknown.any() and panel(
        "Where the unknowns are", unknown_map(shown), aside="rows run from left to right"
    )
    return stack(heading(size, summary), first, where, more)


@view.register
def _series(column: pd.Series, pick: str = "") -> Markup:
    return table_view(column.to_frame())


def unknown_map(frame: pd.DataFrame) -> Markup:
    """A strip for each column, inked where it is unknown, with its share of unknowns."""
    names = [str(name) if len(str(name)) <= 30 else f"{str(name)[:29]}…" for name in frame.columns]
    left, pitch = 12 + 7 * max(map(len, names)), 16
    slots = min(len(frame), STRIP)
    slot_of_row = np.arange(len(frame)) * slots // len(frame)
    parts = []
    for j, unknown in enumerate(frame.isna().to_numpy(dtype=bool).T):
        top = j * pitch
        # Where rows must share a slot, its ink is as high as their share of unknowns.
        shares = np.bincount(slot_of_row, unknown) / np.bincount(slot_of_row)
        heights = np.ceil(12 * shares - 1e-9).astype(int)
        ink = "".join(f"M{at} 0h1v-{height}h-1z" for at, height in enumerate(heights) if height)
        place = f"translate({left} {top + 14}) scale({STRIP / slots:.4f} 1)"
        share = percent(unknown.mean())
        parts += [
            el("text", names[j], x=left - 8, y=top + 12, text_anchor="end"),
            el("rect.lk-track", x=left, y=top + 2, width=STRIP, height=12),
            el("path.lk-unknown-ink", d=ink, transform=place),
            el("text.lk-tick", share, x=left + STRIP + 42, y=top + 12, text_anchor="end"),
        ]
    return svg(left + STRIP + 46, pitch * len(names), parts, label="Unknown cells by column")
