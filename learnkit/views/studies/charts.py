"""A study's charts in SVG."""

from collections.abc import Callable, Iterable, Iterator

import pandas as pd
from markupsafe import Markup

from learnkit.studies.words import figure, rate_name, signed
from learnkit.views import Axes, colour, el, mark, short
from learnkit.views.studies.intervals import BARS, Chart, Point

Pixel = Callable[[float, float], Point]  # where a place and a value are drawn


def upright(axes: Axes) -> Pixel:
    """Places go across, and values upwards."""
    return lambda at, value: (axes.x(at), axes.y(value))


def line(pixel: Pixel, points: Iterable[Point], **look: object) -> Markup:
    steps = (" ".join(map(short, pixel(*point))) for point in points)
    path = "L".join(steps)
    return el("path", d=path and f"M{path}", fill="none", **look)


def series(pixel: Pixel, r: int, rows: pd.DataFrame, joined: bool = True) -> Iterator[Markup]:
    """Rows of a summary, indexed by place. Each is a mark on its two bars."""
    means = rows["mean"].dropna()
    if joined:
        yield line(pixel, means.items(), stroke=colour(r), stroke_width=1.6)
    for at, mean in means.items():
        for name, (width, opacity) in BARS.items():
            if (margin := rows.at[at, name]) > 0:
                bar = (at, mean - margin), (at, mean + margin)
                yield line(pixel, bar, stroke=colour(r), stroke_width=width, opacity=opacity)
        yield mark(r, *pixel(at, mean), 4.5, title=f"{mean:.4g}")


def in_words(summary: pd.DataFrame, decimals: int) -> list[str]:
    """A summary for a screen reader."""

    def said(at: object, mean: float, margin: float) -> str:
        name = f"{at[1]} at {rate_name(at[0])}" if isinstance(at, tuple) else at
        around = f", corrected interval ±{figure(margin, decimals)}" if margin > 0 else ""
        return f"{name}: {figure(mean, decimals)}{around}"

    return list(map(said, summary.index, summary["mean"], summary["corrected_margin"]))


def along_rates(summary: pd.DataFrame, label: str, up: Point, decimals: int) -> Markup:
    """A curve for each learner of a summary by rate."""
    chart = Chart(summary)
    named = dict(list(zip(chart.places, chart.names, strict=True))[:: len(chart.names) // 9 + 1])
    axes = Axes(chart.extent, up, "cells blanked", label, 420, 280, named)
    curves = (series(upright(axes), *each) for each in enumerate(chart.series()))
    return axes.draw(curves, reading=in_words(summary, decimals))


def by_learner(
    summary: pd.DataFrame, label: str, across: Point, decimals: int, differences: bool = False
) -> Markup:
    """A line for each learner of an overall summary. Differences get a line at zero."""
    chart, n = Chart(summary), len(summary)
    axes = Axes(
        across,
        (-n, 0),
        label,
        "",
        420,
        50 + 28 * n,
        y_ticks=dict.fromkeys(-0.75 - chart.places, ""),
    )

    def pixel(at: float, value: float) -> Point:
        return axes.x(value), axes.y(-0.75 - at)

    parts = [differences and line(pixel, [(-1, 0), (n, 0)], cls="lk-axis")]
    for at, mean in enumerate(summary["mean"]):
        text = f"{chart.names[at]}: {(signed if differences else figure)(mean, decimals)}"
        parts.append(el("text", text, x=axes.x(across[0]) + 5, y=pixel(at, 0)[1] - 7))
    marks = series(pixel, 0, *chart.series(), joined=False)
    return axes.draw(parts, marks, label=label, reading=in_words(summary, decimals))
