"""A user's table, with its unknowns marked."""

import pandas as pd
from markupsafe import Markup

from learnkit.core.arithmetic import plural
from learnkit.views.kit.examples import TABLE_ROWS
from learnkit.views.kit.markup import el, percent
from learnkit.views.kit.pieces import frame_table, heading, note, panel, stack
from learnkit.views.kit.registry import view
from learnkit.views.kit.strips import strips

MOST_COLUMNS = 60
MAP_WIDTH = 760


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
        "Where the unknowns are",
        strips(shown.isna(), None, MAP_WIDTH),
        aside="rows run from left to right",
    )
    return stack(heading(size, summary), first, where, more)


@view.register
def _series(column: pd.Series, pick: str = "") -> Markup:
    return table_view(column.to_frame())
