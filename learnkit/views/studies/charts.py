"""Means with their 95% intervals, in SVG."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from markupsafe import Markup

from learnkit.studies.words import cut, figure
from learnkit.views import Axes, colour, el, mark, short
from learnkit.views.kit.axes import padded

# The width in pixels and the opacity of each bar: thin by the corrected test, thick by the plain.
BARS = {"corrected_margin": (1.3, 1.0), "margin": (6.0, 0.45)}

Point = tuple[float, float]
Pixel = Callable[[float, float], Point]  # where a place and a value are drawn


def span(summary: pd.DataFrame, *also: float) -> Point:
    """A range that holds every mean of a summary, its intervals and some more values."""
    margin = summary["corrected_margin"].fillna(0)
    values = np.r_[summary["mean"] - margin, summary["mean"] + margin, also]
    known = values[np.isfinite(values)].round(6)
    return padded(known.min(), known.max()) if len(known) else (0.0, 1.0)


def line(pixel: Pixel, values: pd.Series, **look: object) -> Markup:
    """A line through the known values, which are indexed by place."""
    path = "L".join(" ".join(map(short, pixel(*point))) for point in values.dropna().items())
    return el("path", d=f"M{path}", fill="none", **look) if path else Markup()


def intervals(pixel: Pixel, rows: pd.DataFrame) -> Iterator[Markup]:
    """Rows of a summary, indexed by place. Each is a mark on its two bars."""
    for at, mean in rows["mean"].dropna().items():
        for name, (width, opacity) in BARS.items():
            if (margin := rows.at[at, name]) > 0:
                bar = pd.Series([mean - margin, mean + margin], [at, at])
                yield line(pixel, bar, stroke=colour(0), stroke_width=width, opacity=opacity)
        yield mark(0, *pixel(at, mean), 4.5)


def in_words(summary: pd.DataFrame, decimals: int) -> list[str]:
    """An overall summary for a screen reader."""
    return [
        f"{name}: {figure(mean, decimals)}, corrected interval ±{figure(margin, decimals)}"
        for name, mean, margin in summary[["mean", "corrected_margin"]].itertuples()
    ]


def by_learner(summary: pd.DataFrame, label: str, decimals: int) -> Markup:
    """A line for each learner of an overall summary, and one at zero."""
    n, places = len(summary), -0.75 - np.arange(len(summary))
    axes = Axes(
        span(summary, 0), (-n, 0), label, "", 420, 50 + 28 * n, y_ticks=dict.fromkeys(places, "")
    )

    def pixel(at: float, value: float) -> Point:
        return axes.x(value), axes.y(at)

    names = (
        el("text", f"{cut(name)}: {figure(mean, decimals)}", x=60, y=axes.y(at) - 6)
        for at, (name, mean) in zip(places, summary["mean"].items(), strict=True)
    )
    zero = line(pixel, pd.Series(0, [-n, 0]), cls="lk-axis")
    bars = intervals(pixel, summary.set_axis(places))
    return axes.draw(zero, names, bars, label=label, reading=in_words(summary, decimals))
