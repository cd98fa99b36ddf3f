"""The missingness lab's pictures: the blanks, the student's ranking, and the measured one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from learnkit.core.arithmetic import Ints, plural
from learnkit.labs.pattern_lab.picture import strips
from learnkit.views.kit.axes import TOP, Axes
from learnkit.views.kit.markup import el, join, percent, short, svg
from learnkit.views.kit.palette import chip, colour, legend, mark
from learnkit.views.kit.pieces import (
    badge,
    columns,
    data_table,
    muted,
    narration,
    note,
    panel,
    stack,
)

Results = dict[float, pd.DataFrame]  # by rate: a row for each split, a column for each routine
MOST_COLUMNS = 8
MOST_GROUPS = 25  # a cause with more values than this is only sorted by
HEIGHT = 345
STRIP = 130  # pixels for the splits of one routine


def blanks_view(
    X: pd.DataFrame, blanked: pd.DataFrame, mechanism: str, cause: pd.Series, narrow: bool = False
) -> Markup:
    """The cells that vanished, lined up so that the reason shows."""
    lost = (blanked.isna() & X.notna()).to_numpy(dtype=bool)[:, :MOST_COLUMNS]
    names, group, groups = list(map(str, X.columns)), np.zeros(len(X), int), []
    if mechanism == "column":
        rank, values = pd.factorize(cause, sort=True, use_na_sentinel=False)
        lost = lost[np.argsort(rank, kind="stable")]
        if len(values) <= MOST_GROUPS:
            group, groups = np.sort(rank), ["?" if pd.isna(v) else str(v) for v in values]
        title, aside = f"Blanked by {cause.name}", f"rows are sorted by {cause.name}"
    else:
        lost = np.transpose([holes[_low_to_high(X.iloc[:, a])] for a, holes in enumerate(lost.T)])
        title = "Blanked at random" if mechanism == "random" else "Blanked by the hidden value"
        aside = "from low true values to high"
    picture = strips(lost, names, group, groups, 430 if narrow else 880)
    key = len(groups) > 3 and legend(groups)
    if narrow and 0 < len(groups) <= 3:  # their bands may be too short for their names
        aside = join((chip(r, groups) for r in range(len(groups))), between="\u2002")
    more = X.shape[1] > MOST_COLUMNS and note(f"The first {MOST_COLUMNS} columns are shown.")
    return panel(title, picture, key, more, aside=aside, height=116 if narrow else None)


def _low_to_high(column: pd.Series) -> Ints:
    """The rows in order. Old unknowns would look like spared values, so known ones replace them."""
    order = np.argsort(pd.factorize(column, sort=True)[0], kind="stable")
    known = order[column.notna().to_numpy()[order]]
    return known[np.arange(len(order)) * len(known) // len(order)] if len(known) else order


def guess_view(names: Sequence[str], guess: Sequence[str], rate: float) -> Markup:
    """The routines as cards, numbered in the order in which they were clicked."""
    cards = (
        el(
            "div.lk-guess",
            el("div.lk-place", guess.index(name) + 1 if name in guess else muted("–")),
            chip(r, names),
            data_click=f"guess:{r}",
            cls=name in guess and "lk-picked",
            aria_label=f"{name}, place {guess.index(name) + 1}" if name in guess else name,
        )
        for r, name in enumerate(names)
    )
    ask = (
        f"With {percent(rate)} of the known cells blanked in this way, which routine will do best?"
    )
    how = "click them from best to worst, then press Reveal"
    ranking = panel("Your ranking", el("div.lk-guesses", cards), aside=how, focus=True)
    return join(narration(ask), ranking)


def results_view(
    results: Results,
    rate: float,
    guess: Sequence[str],
    majority: float,
    worst: float,
    *below: Markup,
) -> Markup:
    """Accuracy against rate, beside the ranking at one rate. The axis reaches down to `worst`.

    A routine whose accuracy is NaN is still training.
    """
    low = max(np.floor(10 * min(worst, majority - 0.1) + 1e-9) / 10, 0.0)
    here = results[rate]
    ranked = here.mean().dropna().round(9).sort_values(ascending=False, kind="stable")
    first, second, last = ranked.index[[0, 1, -1]]
    sentence = f"At {percent(rate)}, {first} leads with {percent(ranked[first])}"
    if ranked[first] == ranked[second]:
        sentence += f", level with {second}"
    elif len(here) > 1:
        wins, losses = (here[first] > here[second]).sum(), (here[first] < here[second]).sum()
        sentence += f": of {len(here)} splits it wins {wins} and loses {losses} against {second}"
    sentence += f". Last is {last}, with {percent(ranked[last])}."
    if ranked[first] == ranked[last]:
        sentence = f"At {percent(rate)}, every routine scores {percent(ranked[first])}."
    if len(here) == 1:
        sentence += " One split can mislead: add more."
    if waiting := [name for name in here if name not in ranked]:
        sentence, guess = f"At {percent(rate)}, {' and '.join(waiting)} is still training…", ()
    curve = _curves(results, rate, majority, low)
    accuracy = panel("Test accuracy", curve, aside="mean, with the lowest and highest split")
    ranking = panel(
        f"Ranking at {percent(rate)}",
        _ranking(here, ranked, guess, low),
        aside=f"{plural(len(here), 'split')}, the same for all",
        focus=True,
    )
    return stack(narration(sentence), columns(accuracy, [ranking, below], least=380))


def _curves(results: Results, rate: float, majority: float, low: float) -> Markup:
    top = max(0.6, *results)
    x_ticks = {n / 10: f"{10 * n}%" for n in range(int(top * 10 + 1e-9) + 1)}
    y_ticks = {n / 10: f"{10 * n}%" for n in range(round(low * 10), 11)}
    labels = "known cells blanked", "accuracy"
    axes = Axes((-0.04, top + 0.04), (low - 0.02, 1.02), *labels, 436, HEIGHT, x_ticks, y_ticks)
    floor, names = axes.y(majority), list(results[rate])
    parts = [
        el("rect.lk-now", x=axes.x(rate) - 16, y=TOP, width=32, height=axes.y(-1) - TOP),
        el("path.lk-baseline", d=f"M{short(axes.x(-1))} {short(floor)}H{short(axes.x(2))}"),
        el("text.lk-tick", "most common class", x=axes.x(-1) + 5, y=floor + 14),
    ]
    for r, name in enumerate(names):
        aside = 4 * (r - (len(names) - 1) / 2)  # so that the ranges do not hide each other
        points = [(axes.x(at) + aside, scores[name]) for at, scores in results.items()]
        points = [(x, scores) for x, scores in points if scores.notna().all()]
        if not points:
            continue
        line = "M" + " ".join(f"{short(x)} {short(axes.y(s.mean()))}" for x, s in points)
        ranges = "".join(
            f"M{short(x)} {short(axes.y(s.min()))}V{short(axes.y(s.max()))}" for x, s in points
        )
        parts += [
            el("path.lk-range", d=ranges, stroke=colour(r)),
            el("path.lk-rate-curve", d=line, stroke=colour(r)),
            *(
                mark(r, x, axes.y(s.mean()), 4.5, title=f"{name}: {percent(s.mean(), 1)}")
                for x, s in points
            ),
        ]
    reading: list[Any] = []
    for at, scores in results.items():
        means = [f"{name}: {percent(mean)}" for name, mean in scores.mean().dropna().items()]
        reading += [f"{percent(at)} blanked", means]
    label = "Accuracy of each routine against the share of cells blanked"
    return axes.draw(parts, label=label, reading=reading)


def _ranking(here: pd.DataFrame, ranked: pd.Series, guess: Sequence[str], low: float) -> Markup:
    names = list(here)
    places = ranked.rank(ascending=False, method="min"), ranked.rank(ascending=False, method="max")

    def row(name: str) -> list[Markup | str]:
        r, (best, worst) = names.index(name), (int(p[name]) for p in places)
        across = 5 + (STRIP - 10) * (here[name] - low) / (1 - low)
        dots = (el("circle", cx=x, cy=9, r=4, fill=colour(r), opacity=0.55) for x in across)
        track = el("rect.lk-track", x=0, y=2, width=STRIP, height=14, rx=7)
        each = ", ".join(map(percent, here[name]))
        strip = svg(STRIP, 18, track, dots, label=f"The splits of {name}: {each}")
        cells = [muted(best), chip(r, names), el("b", percent(ranked[name], 1)), strip]
        if name not in guess:
            return [*cells, *[""] * bool(guess)]
        said = guess.index(name) + 1
        return [*cells, badge(f"✓ {said}", "good") if best <= said <= worst else badge(said)]

    header = ["", "routine", "mean", f"splits, {percent(low)} to 100%", *["you"] * bool(guess)]
    table = data_table(header, map(row, ranked.index), numeric=[0, 2])
    return el("div.lk-ruled.lk-ranking", table)
