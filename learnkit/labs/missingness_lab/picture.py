"""The missingness lab's two pictures: the question with its blanks, and the measured answer."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from markupsafe import Markup

from learnkit import views
from learnkit.core.arithmetic import Ints, plural
from learnkit.core.missingizer import missingize
from learnkit.labs.pattern_lab.strips import strips
from learnkit.views import chip, colour, el, join, muted, narration, panel, percent, short

if TYPE_CHECKING:
    from learnkit.labs.missingness_lab.lab import Missingness

MOST_COLUMNS = 8
MOST_GROUPS = 25  # a cause with more values than this is only sorted by
STRIP = 130  # pixels for the splits of one routine


def question_view(lab: Missingness) -> Markup:
    """The routines as cards, numbered in the order in which they were clicked, and the blanks."""
    names, place = list(lab.routines), {name: n for n, name in enumerate(lab.guess, 1)}
    cards = (
        el(
            "div.lk-guess",
            el("div.lk-title", place.get(name, "–")),
            chip(r, names),
            data_click=f"guess:{r}",
            cls=name in place and "lk-picked",
        )
        for r, name in enumerate(names)
    )
    question = narration(
        f"With {percent(lab.rate.value)} of the known cells blanked in this way, which routine "
        "will do best?"
    )
    how = "click them from best to worst, then press Reveal"
    ranking = panel("Your ranking", el("div.lk-offers", cards), aside=how, main=True)
    return join(question, ranking, _blanks(lab))


def _blanks(lab: Missingness) -> Markup:
    """The cells that vanished, lined up so that the reason shows."""
    X, groups = lab.X, None
    lost = (missingize(X, lab.rate.value, **lab.blanking).isna() & X.notna()).iloc[:, :MOST_COLUMNS]
    if lab.why.value == "column":
        cause = X.iloc[:, lab.by.index - 1] if lab.by.index else lab.y
        rank, values = pd.factorize(cause, sort=True, use_na_sentinel=False)
        order = rank.argsort(kind="stable")
        lost, aside = lost.iloc[order], f"rows are sorted by {lab.by.value}"
        groups = cause.iloc[order] if len(values) <= MOST_GROUPS else None
    else:
        lost = pd.DataFrame({name: lost[name].to_numpy()[_low_to_high(X[name])] for name in lost})
        aside = "from low true values to high"
    more = X.shape[1] > MOST_COLUMNS and views.note(f"The first {MOST_COLUMNS} columns are shown.")
    return panel(f"Blanked {lab.why.label}", strips(lost, groups, 860), more, aside=aside)


def _low_to_high(column: pd.Series) -> Ints:
    """The rows in order. Old unknowns would look like spared values, so known ones replace them."""
    rank = pd.factorize(column, sort=True)[0]
    known = rank.argsort(kind="stable")[min(sum(rank < 0), len(rank) - 1) :]
    return known[np.arange(len(rank)) * len(known) // len(rank)]


def results_view(lab: Missingness) -> Markup:
    """Accuracy against rate, beside the ranking at one rate."""
    here, rate = pd.DataFrame(lab.scores), percent(lab.rate.value)
    ranked = here.mean().round(9).sort_values(ascending=False, kind="stable")
    first, second, last = ranked.index[[0, 1, -1]]
    sentence = f"At {rate}, {first} leads with {percent(ranked[first])}"
    if ranked[first] == ranked[second]:
        sentence += f", level with {second}"
    elif len(here) > 1:
        wins, losses = (here[first] > here[second]).sum(), (here[first] < here[second]).sum()
        sentence += f": of {len(here)} splits it wins {wins} and loses {losses} against {second}"
    sentence += f". Last is {last}, with {percent(ranked[last])}."
    if ranked[first] == ranked[last]:
        sentence = f"At {rate}, every routine scores {percent(ranked[first])}."
    if len(here) == 1:
        sentence += " One split can mislead: add more."

    # The axis reaches down to the worst score of any setting, so that it stays where it is.
    majority = lab.y.value_counts(normalize=True).max()
    worst = min(min(split.values()) for scores in lab.measured.values() for split in scores)
    low = max(int(10 * min(worst, majority - 0.1) + 1e-9) / 10, 0)
    accuracy = panel("Test accuracy", _curves(lab, majority, low), aside="the mean of the splits")
    ranking = panel(
        f"Ranking at {rate}",
        _ranking(here, ranked, lab.guess, low),
        aside=f"{plural(len(here), 'split')}, the same for all",
        main=True,
    )
    return join(narration(sentence), views.columns(accuracy, ranking, least=380))


def _curves(lab: Missingness, majority: float, low: float) -> Markup:
    means = pd.DataFrame({rate: scores.mean() for rate, scores in lab.results().items()})
    x_ticks = {rate: text for text, rate in lab.rate.options}
    y_ticks = {n / 10: f"{10 * n}%" for n in range(round(low * 10), 11)}
    ranges = (-0.04, max(x_ticks) + 0.04), (low - 0.02, 1.02)
    axes = views.Axes(*ranges, "known cells blanked", "accuracy", 436, 345, x_ticks, y_ticks)
    floor = axes.y(majority)
    parts = [
        el("path.lk-baseline", d=f"M{axes.x(-1)} {short(floor)}H{axes.x(2)}"),
        el("text.lk-tick", "most common class", x=axes.x(-1) + 5, y=floor + 14),
    ]
    reading = []
    for r, (name, curve) in enumerate(means.iterrows()):
        aside = 3 * (r - len(means) / 2)  # so that equal scores do not hide each other
        points = [(axes.x(rate) + aside, axes.y(mean)) for rate, mean in curve.items()]
        line = " ".join(f"{short(x)},{short(y)}" for x, y in points)
        parts.append(el("polyline", points=line, fill="none", stroke=colour(r), stroke_width=2))
        parts += [views.mark(r, x, y, title=name) for x, y in points]
        reading += [name, [f"{percent(mean)} at {x_ticks[rate]}" for rate, mean in curve.items()]]
    return axes.draw(parts, reading=reading)


def _ranking(here: pd.DataFrame, ranked: pd.Series, guess: list[str], low: float) -> Markup:
    names = list(here)

    def row(name: str) -> list[Markup | str]:
        r, mine = names.index(name), ranked[name]
        across = 5 + (STRIP - 10) * (here[name] - low) / (1 - low)
        dots = (el("circle", cx=x, cy=9, r=4, fill=colour(r), opacity=0.55) for x in across)
        track = el("rect.lk-track", y=2, width=STRIP, height=14, rx=7)
        strip = views.svg(STRIP, 18, track, dots, label=", ".join(map(percent, here[name])))
        better, verdict = sum(ranked > mine), Markup()
        if name in guess:
            said = guess.index(name) + 1
            right = better < said <= sum(ranked >= mine)  # any place within a tie is right
            verdict = views.badge(f"✓ {said}", "good") if right else views.badge(said)
        return [muted(better + 1), chip(r, names), el("b", percent(mine, 1)), strip, verdict]

    header = ["", "routine", "mean", f"splits, {percent(low)} to 100%", "you" if guess else ""]
    return el("div.lk-ruled", views.data_table(header, map(row, ranked.index), [0, 2]))
