"""The foldness explorer: is there a best S, and what does it cost?"""

import re

import numpy as np
import pandas as pd
from markupsafe import Markup

from learnkit import views
from learnkit.core.arithmetic import amount, plural
from learnkit.labs.parts import menu
from learnkit.studies import Study, foldness
from learnkit.studies.papers import published_table
from learnkit.studies.words import UNITS, cut, figure, rate_name, significance
from learnkit.views import colour, el, panel
from learnkit.views.studies.charts import Point, in_words, intervals, line, span
from learnkit.widgets import Lab


class FoldnessExplorer(Lab):
    """Controls for the set, the rate, the rival and the cost. A click picks an S."""

    title = "Foldness explorer"

    def __init__(self, study: Study) -> None:
        named = (name for name in study.learners if re.fullmatch(r"S=[1-9]\d*", name))
        self.study, self.folds = study, sorted(named, key=_foldness)
        if len(self.folds) < 2:
            raise ValueError(
                "The explorer needs at least two learners named like 'S=2' and 'S=4'. "
                f"This study has {study.learners}."
            )
        self.picked, rival = self.folds[-1], "S=4" if "S=4" in self.folds[:-1] else self.folds[0]
        self.set = menu("set", [("all", study.sets), *((name, name) for name in study.sets)])
        rates = ((rate_name(rate), rate) for rate in study.rates)
        self.rate = menu("blanked", [("all", study.rates), *rates])
        self.rival = menu("against", study.learners, value=rival)
        self.cost = menu("cost", [(UNITS[name], name) for name in ("fits", "seconds")])
        super().__init__([self.set, self.rate, self.rival, self.cost])

    def click(self, value: str) -> None:
        self.picked = value

    def turn(self, by: int) -> None:
        """A clicker goes from one S to the next."""
        at = self.folds.index(self.picked) + by
        self.picked = self.folds[np.clip(at, 0, len(self.folds) - 1)]

    def draw(self) -> Markup:
        rival = self.rival.value
        self.of_set = self.study.select(sets=self.set.value, learners=[*self.folds, rival])
        self.chosen = self.of_set.select(rates=self.rate.value)
        # Bruha's figures are means over four sets, so they stand only beside ours over all sets.
        comparable = self.set.index == 0 and set(self.chosen.rates) <= set(published_table().index)
        his = published_table().filter(self.folds if comparable else [])
        his_gain = his.sub(his.get(rival, np.nan), axis="index")
        gain = self._chart("accuracy", "points of accuracy", his_gain, rival)
        charts = views.columns(
            panel("Accuracy", self._chart("accuracy", UNITS["accuracy"], his), main=True),
            panel(f"Gain over {cut(rival, 20)}", gain, aside="split by split"),
            panel("Cost of one fit", self._chart(self.cost.value, self.cost.label, his[[]])),
            least=250,
        )
        key = el(
            "div.lk-legend",
            el("span", views.glyph(0), " here; 95% intervals: thick plain, thin corrected"),
            el("span", el("b", "━━ ", style=f"color:{colour(1)}"), rival),
            not his.empty and el("span", "╍╍ as published"),
            el("span.lk-muted.lk-live", "Click an S to test it."),
        )
        return views.stack(views.narration(self._sentence(self.picked, rival)), charts, key)

    def _sentence(self, picked: str, rival: str) -> str:
        accuracy, fits = (self.chosen.table([], m).iloc[0] for m in ("accuracy", "fits"))
        if accuracy.hasnans:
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

    def _chart(
        self, measure: str, label: str, his: pd.DataFrame, rival: str | None = None
    ) -> Markup:
        """A measure against S, which doubles at each step. `his` is Bruha's, by rate and S."""
        summary = self.chosen.summary([], measure, rival)
        paper = his.reindex(self.chosen.rates).mean().dropna()
        places = pd.Series({name: np.log2(_foldness(name)) for name in self.folds})
        ours, across = (
            summary.loc[self.folds].rename(places),
            (places.min() - 0.5, places.max() + 0.5),
        )
        # The range suits every rate, so that the axes stay put when the rate changes.
        up = span(self.of_set.summary("rate", measure, rival), *his.stack())
        axes = views.Axes(across, up, "folds S", label, 284, 260, dict.fromkeys(places, ""))

        def pixel(at: float, value: float) -> Point:
            return axes.x(at), axes.y(value)

        def column(name: str, at: float) -> Markup:
            """Each S is written within its column, to be clicked."""
            fill = "var(--lk-accent-wash)" if name == self.picked else "transparent"
            left, right = axes.x(at - 0.5), axes.x(at + 0.5)
            return el(
                "g",
                el("rect", x=left, y=10, width=right - left, height=231, style=f"fill:{fill}"),
                el("text.lk-mid", _foldness(name), x=axes.x(at), y=236),
                data_click=name,
            )

        return axes.draw(
            line(pixel, pd.Series(summary.at[self.rival.value, "mean"], across), stroke=colour(1)),
            line(pixel, paper.rename(places), stroke="currentColor", stroke_dasharray="5 3"),
            line(pixel, ours["mean"], stroke=colour(0)),
            intervals(pixel, ours),
            map(column, self.folds, places),
            reading=[
                *in_words(summary, 2),
                *(f"{n} as published: {v:.2f}" for n, v in paper.items()),
            ],
        )


def _foldness(name: str) -> int:
    return int(name.removeprefix("S="))


def foldness_explorer(study: Study | None = None) -> FoldnessExplorer:
    """Accuracy and cost against the number of folds S, by set and rate, beside Bruha's table.

    Parameters
    ----------
    study : Study, optional
        By default the shipped foldness study. Any comparison will do in which two or more
        learners are named like "S=2" and "S=4".

    Examples
    --------
    >>> foldness_explorer()
    <Foldness explorer>
    """
    study = foldness() if study is None else study
    if not isinstance(study, Study):
        raise TypeError(
            f"The explorer takes a study, not a {type(study).__name__}. "
            "Make one with lk.studies.foldness('quick') or lk.compare."
        )
    return FoldnessExplorer(study)
