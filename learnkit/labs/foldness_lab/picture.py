"""The foldness explorer's picture: accuracy, paired differences and cost against S."""

import math
import re
from dataclasses import dataclass
from functools import cached_property

import pandas as pd
from markupsafe import Markup

from learnkit.core.arithmetic import amount, plural
from learnkit.studies.papers import FOLDNESS, published_table
from learnkit.studies.study import Study
from learnkit.studies.words import UNITS, cut, figure, significance
from learnkit.views.kit.axes import BOTTOM, TOP, Axes
from learnkit.views.kit.markup import el, join
from learnkit.views.kit.palette import colour, glyph
from learnkit.views.kit.pieces import columns, narration, panel, stack
from learnkit.views.studies.charts import pen_on, summary_lines
from learnkit.views.studies.intervals import Point, draw_series, span

WIDTH, HEIGHT = 284, 260


def foldness_of(study: Study) -> dict[str, int]:
    """The learners that are named like "S=4", with their S, from the lowest."""
    found = {name: int(name[2:]) for name in study.learners if re.fullmatch(r"S=[1-9]\d*", name)}
    return dict(sorted(found.items(), key=lambda item: item[1]))


@dataclass(frozen=True)
class Exploring:
    """One state of the explorer. A set or a rate of None stands for all of them."""

    study: Study
    set: str | None
    rate: float | None
    picked: str
    rival: str
    cost: str

    def picture(self) -> Markup:
        charts = columns(
            panel("Accuracy", self._accuracy(), main=True),
            panel(f"Gain over {cut(self.rival, 20)}", self._gain(), aside="split by split"),
            panel("Cost", self._cost(), aside="of one fit"),
            least=250,
        )
        whole = stack(narration(self._sentence()), charts, self._key())
        state = {"data_set": self.set or "", "data_rate": str(self.rate), "data_rival": self.rival}
        return el("div", whole, data_picked=self.picked, **state)

    @cached_property
    def _folds(self) -> dict[str, int]:
        return foldness_of(self.study)

    @cached_property
    def _of_set(self) -> Study:
        return self.study.select(sets=self.set, learners=[*self._folds, self.rival])

    @cached_property
    def _chosen(self) -> Study:
        return self._of_set.select(rates=self.rate)

    def _sentence(self) -> Markup:
        accuracy, fits = (self._chosen.table([], m).iloc[0] for m in ("accuracy", "fits"))
        if accuracy.isna().any():
            return join("No split is complete yet for this set and rate.")
        picked, rival = el("b", self.picked), el("b", self.rival)
        trains = f" trains {plural(fits[self.picked], 'classifier')}"
        scores = join(picked, trains, f" and scores {figure(accuracy[self.picked])}%")
        if self.picked == self.rival:
            return join(scores, ". Choose another S to test it against this one.")
        test = self._chosen.tests(against=self.rival).loc[self.picked, self.rival]
        gain = test["difference"]
        points = figure(abs(gain), 2) if abs(gain) >= 0.005 else "less than 0.01"
        gap = f", {points} points {'below' if gain < 0 else 'above'} " if gain else ", the same as "
        cost = f", which trains {amount(fits[self.rival])}. "
        return join(scores, gap, rival, cost, significance(test))

    def _accuracy(self) -> Markup:
        published = self._published
        known = published_table().to_numpy().flat if len(published) else ()
        y_range = span(self._of_set.summary("rate"), *known, percent=True)
        return self._chart(self._chosen.summary([]), y_range, UNITS["accuracy"], published)

    def _gain(self) -> Markup:
        published = pd.Series(dtype=float)
        if self.rival in self._published:
            published = self._published - self._published[self.rival]
        summary = self._chosen.summary([], against=self.rival)
        every_rate = pd.concat([self._of_set.summary("rate", against=self.rival), summary])
        return self._chart(summary, span(every_rate, *published), "points of accuracy", published)

    def _cost(self) -> Markup:
        summary = self._chosen.summary([], self.cost).assign(margin=0.0, corrected_margin=0.0)
        top = span(self._of_set.summary("rate", self.cost).assign(corrected_margin=0.0), 0)[1]
        return self._chart(summary, (0, top), UNITS[self.cost], pd.Series(dtype=float))

    @cached_property
    def _published(self) -> pd.Series:
        """His accuracy by S, at this rate or over all four, if he has it."""
        table = published_table()[[name for name in FOLDNESS if name in self._folds]]
        rates = self.study.rates if self.rate is None else [self.rate]
        # His figures are means over four sets, so they stand only beside ours over all sets.
        fits = self.set is None and set(rates) <= set(table.index)
        return table.loc[rates].mean() if fits else pd.Series(dtype=float)

    def _chart(self, summary: pd.DataFrame, y_range: Point, label: str, paper: pd.Series) -> Markup:
        """A summary against S, which doubles at each step, with the rival as a level line."""
        places = {name: math.log2(S) for name, S in self._folds.items()}
        xs = list(places.values())
        ticks = dict.fromkeys(xs, "")  # each S is written within its column, to be clicked
        axes = Axes((xs[0] - 0.5, xs[-1] + 0.5), y_range, "folds S", label, WIDTH, HEIGHT, ticks)
        pen, level = pen_on(axes), summary.loc[self.rival, "mean"]
        pen.line([(end, level) for end in axes.x_range], stroke=colour(1), cls="lk-curve")
        pen.line([(places[name], value) for name, value in paper.items()], cls="lk-published")
        draw_series(pen, 0, xs, summary.loc[list(places)], joined=True)
        half = axes.x(xs[0] + 0.45) - axes.x(xs[0])

        def column(name: str, x: float) -> Markup:
            look = "lk-column-picked" if name == self.picked else "lk-column"
            size = {"width": 2 * half, "height": HEIGHT - TOP - BOTTOM + 21}
            return el(
                "g",
                el("title", f"{name}: {figure(summary.loc[name, 'mean'], 2)} ({label})"),
                el("rect", cls=look, x=x - half, y=TOP, rx=4, **size),
                el("text", self._folds[name], x=x, y=HEIGHT - BOTTOM + 16, text_anchor="middle"),
                data_click=name,
            )

        reading = summary_lines(summary, 2)
        if len(paper):
            reading += ["as published", [f"{name}: {figure(v, 2)}" for name, v in paper.items()]]
        bands = (column(name, axes.x(x)) for name, x in places.items())
        return axes.draw(pen.parts, bands, reading=reading)

    def _key(self) -> Markup:
        intervals = ", with 95% intervals: thick is plain, thin is corrected"
        return el(
            "div.lk-legend.lk-line-key",
            el("span", glyph(0), " here", len(self._chosen.splits) > 1 and intervals),
            el("span", el("b", "━━", style=f"color:{colour(1)}"), " ", self.rival),
            len(self._published) > 0 and el("span", el("b.lk-muted", "╍╍"), " as published"),
            el("span.lk-muted.lk-live", "Click an S to test it."),
        )
