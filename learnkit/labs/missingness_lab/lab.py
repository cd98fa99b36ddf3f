"""The missingness lab: choose why values vanish, predict the routines' ranking, and measure it."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from ipywidgets import SelectionSlider, Widget
from markupsafe import Markup
from numpy.typing import ArrayLike

from learnkit import views
from learnkit.core.arithmetic import Ints, plural
from learnkit.core.messages import quietly
from learnkit.core.missingizer import MECHANISMS, missingize
from learnkit.core.parameters import check_choice, check_number
from learnkit.labs.parts import TEST_SIZE, box, look, menu, routines_with, sampled
from learnkit.rules import CN4, Routine
from learnkit.studies.trials import make_trial
from learnkit.views import chip, colour, el, join, muted, narration, panel, percent, short, stack
from learnkit.views.kit.strips import strips
from learnkit.widgets import Lab

RATES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6)
REASONS = ("at random", "by another column", "by the hidden value")  # of the MECHANISMS
MOST_ROWS = 1000
SMALL = 3000  # cells: up to here, five splits take no longer than one of horse-colic
MOST_COLUMNS = 8
MOST_GROUPS = 25  # a cause with more values than this is only sorted by
STRIP = 130  # pixels for the splits of one routine


class Missingness(Lab):
    """Each setting is a question, which keeps its own guess and its own accuracies."""

    title = "Missingness lab"

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        mechanism: str,
        by: Hashable,
        rate: float,
        splits: int | None,
        own: Any,
        sensitive: bool,
    ) -> None:
        table, self.sample = sampled(X, y, MOST_ROWS)
        self.X, self.y, self.routines = table.X, table.labels, routines_with(own)
        self.batch = splits or (5 if table.cells.size <= SMALL else 1)
        self.measured: dict[Hashable, list[dict[str, float]]] = defaultdict(list)  # by split
        self.guesses: dict[Hashable, list[str]] = defaultdict(list)

        causes = [None, *self.X]
        check_choice("by", by, causes)
        self.why = menu("values vanish", zip(REASONS, MECHANISMS, strict=True), value=mechanism)
        self.by = menu("column", ["the class", *map(str, self.X)], index=causes.index(by))
        rates = [(percent(r), r) for r in sorted({*RATES, rate})]
        self.rate = SelectionSlider(options=rates, value=rate, **look("rate", "230px"))
        self.sensitive = box("class-sensitive", sensitive)
        self.changed(self.why)
        buttons = [
            self.button("Reveal", lambda: self.measure([0.0])),
            self.button("More splits", lambda: self.measure([], len(self.scores) + self.batch)),
            self.button("Whole curve", lambda: self.measure(RATES)),
        ]
        super().__init__([self.why, self.by, self.rate, self.sensitive], buttons)

    @property
    def guess(self) -> list[str]:
        """The student's ranking for the present setting."""
        return self.guesses[self._setting(self.rate.value)]

    @property
    def scores(self) -> list[dict[str, float]]:
        """The accuracies so far for the present setting."""
        return self.measured[self._setting(self.rate.value)]

    @property
    def blanking(self) -> dict[str, Any]:
        """The options of `missingize`."""
        if self.why.value != "column":
            return {"mechanism": self.why.value}
        return {"mechanism": "column", "by": [self.y, *self.X][self.by.index]}

    def changed(self, control: Widget) -> None:
        self.by.disabled = self.why.value != "column"

    def turn(self, by: int) -> None:
        """A clicker reveals the answer, and then goes on to the next rate."""
        if by > 0 and not self.scores:
            self.measure([0.0])
        else:
            self.rate.index = min(max(self.rate.index + by, 0), len(self.rate.options) - 1)

    def click(self, value: str) -> None:
        name = list(self.routines)[int(value.removeprefix("guess:"))]
        if name in self.guess:
            self.guess.remove(name)
        else:
            self.guess.append(name)

    def measure(self, others: Sequence[float], splits: int = 0) -> None:
        """Bring the present rate and some others up to so many splits."""
        jobs = list(product([self.rate.value, *others], range(splits or self.batch)))
        for done, (rate, split) in enumerate(jobs):
            measured, scores = self.measured[self._setting(rate)], {}
            if split < len(measured):
                continue
            trial = make_trial((self.X, self.y), rate, split, TEST_SIZE, 0, **self.blanking)
            for name, routine in self.routines.items():
                self.progress(done, len(jobs), f"Training {name}…")
                with quietly():
                    rules = CN4(routine, class_sensitive=self.sensitive.value)
                    rules.fit(trial.X_train, trial.y_train)
                    scores[name] = rules.score(trial.X_test, trial.y_test)
            measured.append(scores)

    def results(self) -> dict[float, pd.DataFrame]:
        """By rate: a row of accuracies for each split, and a column for each routine."""
        found = ((rate, self.measured[self._setting(rate)]) for _, rate in self.rate.options)
        return {rate: pd.DataFrame(scores) for rate, scores in found if scores}

    def draw(self) -> Markup:
        return stack(results_view(self) if self.scores else question_view(self), self.sample)

    def _setting(self, rate: float) -> Hashable:
        """With nothing blanked, the reason makes no difference."""
        why = self.why.value, self.why.value == "column" and self.by.index
        return rate, rate and why, self.sensitive.value


def missingness(
    X: ArrayLike,
    y: ArrayLike,
    *,
    mechanism: str = "random",
    by: Hashable = None,
    rate: float = 0.4,
    splits: int | None = None,
    own: Routine | type[Routine] | None = None,
    class_sensitive: bool = True,
) -> Missingness:
    """Blank values for a reason of your choice, rank the routines, and see how they really do.

    Each accuracy is that of `CN4` on a random 70/30 split, with the blanks and splits of
    `lk.compare`. Of a table with more than 1,000 rows, the lab uses a random 1,000.

    Parameters
    ----------
    X : DataFrame
    y : labels
    mechanism : {"random", "column", "value"}
        Why values vanish at first, as in `missingize`.
    by : column name, optional
        The column that decides under "column". By default, the class.
    rate : float from 0 to 1, default 0.4
        The share of the known cells to blank at first.
    splits : int, optional
        How many splits one gesture adds. By default 5, or 1 past 3,000 cells.
    own : Routine, optional
        A routine of your own, to compete with the six.
    class_sensitive : bool, default True
        As in `CN4`.

    Examples
    --------
    >>> import learnkit as lk
    >>> missingness(*lk.load("weather-nominal"), mechanism="value", splits=1)
    <Missingness lab>
    """
    check_choice("mechanism", mechanism, MECHANISMS)
    check_choice("class_sensitive", class_sensitive, (False, True))
    check_number("rate", rate, 0, 1)
    if splits is not None:
        check_number("splits", splits, 1, 100, whole=True)
    if isinstance(by, pd.Series):
        raise TypeError("by takes the name of a column. Leave it out to blank by the class.")
    return Missingness(X, y, mechanism, by, float(rate), splits, own, bool(class_sensitive))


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
