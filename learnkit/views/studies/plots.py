"""A study's summary as a matplotlib figure that reads on a light page and on a dark one."""

from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.figure import Figure

from learnkit.studies.words import cut, group_name
from learnkit.views import colour
from learnkit.views.studies.charts import BARS

INK = "#767d87"  # about as far from white as from the dark theme's black
MARKERS = "os^DvP*"  # the shapes of the palette
DPI = 96


class Plot(Figure):
    """A Figure that shows itself in a notebook, whether or not pyplot is in use."""

    def __repr__(self) -> str:
        return "<Plot of a study>"

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        self.savefig(png := BytesIO(), dpi=2 * DPI, format="png")
        return png.getvalue(), {"width": round(self.get_figwidth() * DPI)}


@rc_context({"text.parse_math": False})  # or a name such as $x_1$ would be set as a formula
def plot_summary(
    summary: pd.DataFrame, unit: str, percent: bool, against: str | None, ax: Any
) -> Figure:
    """Each learner's means and intervals: along the rates, set by set, or overall."""
    if summary.index.nlevels > 2:
        raise ValueError("A plot goes by 'rate' or by 'set', not both. Use select for the other.")
    if summary.index.names[0] == "set" and len(summary.index.unique("set")) == 1:
        summary = summary.droplevel("set")
    by, learners, keys = summary.index.names[0], summary.index.unique("learner"), []
    groups = summary.index.unique(by)
    places = np.array(groups if by == "rate" else range(len(groups)), float)
    room = min(np.diff(places), default=1.0)

    ax = ax or _inked_axes(max(4.2, 0.24 * len(learners) + 0.6))
    series = [summary] if by == "learner" else [summary.xs(n, level="learner") for n in learners]
    for r, rows in enumerate(series):
        aside = 0.6 * room * ((r + 0.5) / len(series) - 0.5)  # The learners stand side by side.
        means, style = rows["mean"], MARKERS[r % len(MARKERS)] + ("-" if by == "rate" else "")
        keys += ax.plot(places + aside, means, style, color=colour(r), linewidth=1.3)
        for margin, (width, opacity) in BARS.items():
            ends = means - rows[margin], means + rows[margin]
            ax.vlines(places + aside, *ends, colour(r), linewidth=width * 72 / DPI, alpha=opacity)

    tilt = {} if by == "rate" else {"rotation": 20, "ha": "right"}
    ax.set_xticks(places, [cut(group_name(by, group)) for group in groups], **tilt)
    ax.set_xlim(places[0] - room / 2, places[-1] + room / 2)
    ax.set_xlabel("cells blanked" if by == "rate" else "")
    minus = "" if against is None else f", minus that of {cut(against)}"
    ink = ax.set_ylabel(unit + minus, parse_math=False).get_color()
    if against is not None:
        ax.axhline(0, color=ink, linewidth=0.8, zorder=0)
    elif percent:
        ax.set_ylim(np.clip(ax.get_ylim(), -2, 102))  # with few splits, intervals pass 100%
    if by != "learner":
        legend = ax.legend(keys, [" "] * len(keys), loc=(1, 0), frameon=False, labelcolor=ink)
        for text, learner in zip(legend.get_texts(), learners, strict=True):
            text.set_text(cut(learner, 32))  # As a label, a name like _this would be left out.
    return ax.figure


def _inked_axes(height: float) -> Any:
    ax = Plot((8.4, height), facecolor="none", layout="constrained").add_subplot(facecolor="none")
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[:].set_color(INK)
    ax.tick_params(colors=INK, labelsize=11)
    ax.grid(axis="y", color=INK, alpha=0.2)
    for axis in (ax.xaxis, ax.yaxis):
        axis.label.set(color=INK, fontsize=12)
    return ax
