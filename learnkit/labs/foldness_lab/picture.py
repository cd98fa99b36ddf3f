"""The foldness explorer's picture: accuracy, paired differences and cost against S."""

import math
import re

import pandas as pd
from markupsafe import Markup

from learnkit import views
from learnkit.core.arithmetic import amount, plural
from learnkit.studies import Study
from learnkit.studies.papers import published_table
from learnkit.studies.words import UNITS, cut, figure, significance
from learnkit.views import colour, el, panel
from learnkit.views.studies.charts import in_words, line, series, upright
from learnkit.views.studies.intervals import Point, span

NOTHING = pd.Series(dtype=float)


def foldness_of(study: Study) -> pd.Series:
    """S for each learner that is named like "S=4", from the lowest."""
    found = {name: int(name[2:]) for name in study.learners if re.fullmatch(r"S=[1-9]\d*", name)}
    return pd.Series(found, dtype=int).sort_values()


class Exploring:
    """One state of the explorer. A set or a rate of None stands for all of them."""

    def __init__(
        self, study: Study, name: str | None, rate: float | None, picked: str, rival: str
    ) -> None:
        self.picked, self.rival, self.folds = picked, rival, foldness_of(study)
        # The axes suit every rate of the set, so they stay put when the rate changes.
        self.of_set = study.select(sets=name, learners=[*self.folds.index, rival])
        self.chosen = self.of_set.select(rates=rate)
        # Bruha's figures are means over four sets, so they stand only beside ours over all sets.
        his = published_table().filter(self.folds.index).reindex(self.chosen.rates)
        self.published = his.mean(skipna=False).dropna() if name is None else NOTHING

    def draw(self, cost: str) -> Markup:
        charts = views.columns(
            panel("Accuracy", self._accuracy(), main=True),
            panel(f"Gain over {cut(self.rival, 20)}", self._gain(), aside="split by split"),
            panel("Cost", self._cost(cost), aside="of one fit"),
            least=250,
        )
        key = el(
            "div.lk-legend",
            el("span", views.glyph(0), " here, with 95% intervals: thick plain, thin corrected"),
            el("span", el("b", "━━ ", style=f"color:{colour(1)}"), self.rival),
            len(self.published) > 0 and el("span", "╍╍ as published"),
            el("span.lk-muted.lk-live", "Click an S to test it."),
        )
        return views.stack(views.narration(self._sentence()), charts, key)

    def _sentence(self) -> str:
        picked, rival = self.picked, self.rival
        accuracy, fits = (self.chosen.table([], m).iloc[0] for m in ("accuracy", "fits"))
        if accuracy.isna().any():
            return "No split is complete yet for this set and rate."
        scores = (
            f"{picked} trains {plural(fits[picked], 'classifier')} and scores "
            f"{figure(accuracy[picked])}%"
        )
        if picked == rival:
            return f"{scores}. Choose another S to test it against this one."
        test = self.chosen.tests(against=rival).loc[picked, rival]
        gain = test["difference"]
        points = figure(abs(gain), 2) if abs(gain) >= 0.005 else "less than 0.01"
        gap = f"{points} points {'below' if gain < 0 else 'above'}" if gain else "the same as"
        return f"{scores}, {gap} {rival}, which trains {amount(fits[rival])}. {significance(test)}"

    def _accuracy(self) -> Markup:
        known = published_table().stack() if len(self.published) else ()
        up = span(self.of_set.summary("rate"), *known, percent=True)
        return self._chart(self.chosen.summary([]), up, UNITS["accuracy"], self.published)

    def _gain(self) -> Markup:
        published = (self.published - self.published.get(self.rival, math.nan)).dropna()
        summary = self.chosen.summary([], against=self.rival)
        every_rate = pd.concat([self.of_set.summary("rate", against=self.rival), summary])
        return self._chart(summary, span(every_rate, *published), "points of accuracy", published)

    def _cost(self, cost: str) -> Markup:
        summary = self.chosen.summary([], cost).assign(margin=0, corrected_margin=0)
        top = 1.06 * self.of_set.table("rate", cost).max(axis=None)
        return self._chart(summary, (0, top if top > 0 else 1), UNITS[cost], NOTHING)

    def _chart(self, summary: pd.DataFrame, up: Point, label: str, paper: pd.Series) -> Markup:
        """A summary against S, which doubles at each step, with the rival as a level line."""
        places = self.folds.map(math.log2)
        across = places.min() - 0.5, places.max() + 0.5
        # Each S is written within its column, to be clicked.
        axes = views.Axes(across, up, "folds S", label, 284, 260, dict.fromkeys(places, ""))
        pixel, half = upright(axes), axes.x(places.min()) - axes.x(across[0])

        def column(name: str, x: float) -> Markup:
            fill = "var(--lk-accent-wash)" if name == self.picked else "transparent"
            return el(
                "g",
                el("rect", x=x - half, y=10, width=2 * half, height=231, style=f"fill:{fill}"),
                el("text", self.folds[name], x=x, y=236, text_anchor="middle"),
                el("title", f"{name}: {figure(summary.at[name, 'mean'], 2)}"),
                data_click=name,
            )

        level = summary["mean"].filter([self.rival]).dropna()
        his = [f"{name} as published: {figure(value, 2)}" for name, value in paper.items()]
        return axes.draw(
            line(pixel, ((end, mean) for mean in level for end in across), stroke=colour(1)),
            len(paper) > 0 and line(pixel, paper.rename(places).items(), cls="lk-published"),
            series(pixel, 0, summary.loc[places.index].rename(places)),
            map(column, places.index, map(axes.x, places)),
            reading=in_words(summary, 2) + his,
        )
