"""The missingness lab: choose why values vanish, predict the routines' ranking, and measure it."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import product
from typing import Any

import pandas as pd
from ipywidgets import SelectionSlider, Widget
from markupsafe import Markup
from numpy.typing import ArrayLike

from learnkit.core.messages import quietly
from learnkit.core.missingizer import MECHANISMS
from learnkit.core.parameters import check_choice, check_number
from learnkit.labs.missingness_lab.picture import question_view, results_view
from learnkit.labs.parts import TEST_SIZE, box, look, menu, routines_with, sampled
from learnkit.rules import CN4, Routine
from learnkit.studies.trials import make_trial
from learnkit.views import percent, stack
from learnkit.widgets import Lab

RATES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6)
REASONS = ("at random", "by another column", "by the hidden value")  # of the MECHANISMS
MOST_ROWS = 1000
SMALL = 3000  # cells: up to here, five splits take no longer than one of horse-colic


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
