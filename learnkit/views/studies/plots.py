"""A study's summary as a matplotlib figure that reads on a light page and on a dark one."""

from base64 import b64encode
from io import BytesIO
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rc_context
from matplotlib.figure import Figure

from learnkit.studies.words import cut
from learnkit.views import colour
from learnkit.views.studies.intervals import BARS, Chart

INK = "#767d87"  # about as far from white as from the dark theme's black
MARKERS = "os^DvP*"  # the shapes of the palette
DPI = 96


class Plot(Figure):
    """A Figure that shows itself in a notebook, whether or not pyplot is in use."""

    def __repr__(self) -> str:
        return "<Plot of a study>"

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, str], dict[str, object]]:
        self.savefig(png := BytesIO(), format="png", dpi=2 * DPI)
        data = {"text/plain": repr(self), "image/png": b64encode(png.getvalue()).decode()}
        return data, {"image/png": {"width": round(self.get_figwidth() * DPI)}}


@rc_context({"text.parse_math": False})  # or a name such as $x_1$ would be set as a formula
def plot_summary(
    summary: pd.DataFrame, unit: str, percent: bool, against: str | None, ax: Any
) -> Figure:
    """Each learner's means and intervals: along the rates, set by set, or overall."""
    chart, learners, keys = Chart(summary), summary.index.unique("learner"), []
    ax = ax or _inked_axes(max(4.2, 0.24 * len(learners) + 0.6))
    for r, rows in enumerate(chart.series()):
        means, style = rows["mean"], MARKERS[r % len(MARKERS)] + ("-" if chart.by == "rate" else "")
        keys += ax.plot(means, style, color=colour(r), linewidth=1.3)
        for margin, (width, opacity) in BARS.items():
            ends = means - rows[margin], means + rows[margin]
            ax.vlines(rows.index, *ends, colour(r), linewidth=width * 72 / DPI, alpha=opacity)

    crowded = max(map(len, chart.names)) * len(chart.names) > 72
    ax.set_xticks(chart.places, chart.names, **{"rotation": 30, "ha": "right"} if crowded else {})
    ax.set(xlim=chart.extent, xlabel="cells blanked" if chart.by == "rate" else "")
    minus = "" if against is None else f", minus that of {cut(against)}"
    ink = ax.set_ylabel(unit + minus, parse_math=False).get_color()
    if against is not None:
        ax.axhline(0, color=ink, linewidth=0.8, zorder=0)
    elif percent:
        ax.set_ylim(np.clip(ax.get_ylim(), -2, 102))  # with few splits, intervals pass 100%
    if chart.by != "learner":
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
