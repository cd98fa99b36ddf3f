"""The missingness lab: choose why values vanish, predict the routines' ranking, and measure it."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from ipywidgets import Checkbox, Dropdown, Layout, SelectionSlider, Widget
from markupsafe import Markup

from learnkit import views
from learnkit.core.coding import code_table
from learnkit.core.messages import quietly
from learnkit.core.missingizer import MECHANISMS, missingize
from learnkit.core.parameters import check_choice, check_number
from learnkit.core.table import Table
from learnkit.labs.missingness_lab.picture import Results, blanks_view, guess_view, results_view
from learnkit.labs.routines_lab.lab import routines_with
from learnkit.rules import CN4, Routine
from learnkit.studies.trials import make_trial
from learnkit.widgets import Lab

RATES = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6)
REASONS = ("at random", "by another column", "by the hidden value")  # of the MECHANISMS
MOST_ROWS = 1000
SMALL = 3000  # cells: up to here, five splits take no longer than one of horse-colic
TEST_SIZE = 0.3
SLOWEST = "fraction"  # on a large table it takes longer than the other five together


class Missingness(Lab):
    """Each setting is a question, which keeps its own guess and its own accuracies."""

    title = "Missingness lab"

    def __init__(
        self,
        table: Table,
        mechanism: str,
        by: int,
        rate: float,
        splits: int,
        own: Any,
        sensitive: bool,
    ) -> None:
        self.rows, self.batch, self.routines = len(table), splits, routines_with(own)
        if len(table) > MOST_ROWS:
            table = table.take(np.random.default_rng(0).permutation(len(table))[:MOST_ROWS])
        self.X, self.y, self.large = table.X, table.labels, table.cells.size > SMALL
        self.measured: dict[tuple[Any, ...], list[list[float]]] = {}  # a row for each split
        self.guesses: dict[tuple[Any, ...], list[str]] = {}
        self.answered: set[tuple[Any, ...]] = set()

        def look() -> dict[str, Any]:
            layout = Layout(width="auto", margin="2px 10px 2px 2px")
            return {"layout": layout, "style": {"description_width": "auto"}}

        reasons = list(zip(REASONS, MECHANISMS, strict=True))
        causes = [("the class", -1), *((str(name), a) for a, name in enumerate(self.X.columns))]
        self.why = Dropdown(options=reasons, value=mechanism, description="values vanish", **look())
        self.by = Dropdown(options=causes, value=by, description="column", **look())
        self.by.disabled, self.by.layout.max_width = mechanism != "column", "220px"
        rates = [(views.percent(r), r) for r in sorted({*RATES, rate})]
        self.rate = SelectionSlider(options=rates, value=rate, description="rate", **look())
        self.rate.continuous_update, self.rate.layout.width = False, "230px"
        self.sensitive = Checkbox(sensitive, description="class-sensitive", indent=False, **look())
        buttons = [
            self.button("Reveal", lambda: self.measure([self.rate.value, 0.0])),
            self.button("More splits" if splits > 1 else "One more split", self._more),
            self.button("Whole curve", lambda: self.measure([self.rate.value, *RATES])),
        ]
        super().__init__([self.why, self.by, self.rate, self.sensitive], buttons)

    @property
    def guess(self) -> list[str]:
        """The student's ranking for the present setting."""
        return self.guesses.setdefault(self._setting(self.rate.value), [])

    @property
    def revealed(self) -> bool:
        return self._setting(self.rate.value) in self.answered

    def changed(self, control: Widget) -> None:
        self.by.disabled = self.why.value != "column"

    def turn(self, by: int) -> None:
        """A clicker reveals the answer, and then goes on to the next rate."""
        if by > 0 and not self.revealed:
            self.measure([self.rate.value, 0.0])
        else:
            self.rate.index = min(max(self.rate.index + by, 0), len(self.rate.options) - 1)

    def click(self, value: str) -> None:
        name = list(self.routines)[int(value.partition(":")[2])]
        if name in self.guess:
            self.guess.remove(name)
        else:
            self.guess.append(name)

    def measure(self, rates: Sequence[float], splits: int | None = None) -> None:
        """Bring each rate up to so many splits, and show the results."""
        jobs = [
            (rate, split)
            for rate in dict.fromkeys(rates)
            for split in range(len(self._at(rate)), splits or self.batch)
        ]
        order = sorted(self.routines, key=lambda name: name == SLOWEST)
        for done, (rate, split) in enumerate(jobs):
            trial = make_trial((self.X, self.y), rate, split, TEST_SIZE, 0, **self._blanking())
            scores = dict.fromkeys(self.routines, np.nan)
            for at, name in enumerate(order, done * len(order)):
                self.progress(at, len(jobs) * len(order), "Training…")
                if name == SLOWEST and (rate, split) == (self.rate.value, 0):
                    self._preview(scores)
                with quietly():
                    rules = CN4(self.routines[name], class_sensitive=self.sensitive.value)
                    predicted = rules.fit(trial.X_train, trial.y_train).predict(trial.X_test)
                scores[name] = float((trial.y_test == predicted).mean())
            self._at(rate).append(list(scores.values()))
        self.answered.update(map(self._setting, rates))

    def _preview(self, scores: dict[str, float]) -> None:
        """Show the quick routines at once, so that a gesture is answered while the last trains."""
        if self._running and self.large:
            results = self.results() | {self.rate.value: pd.DataFrame([scores])}
            self.frame.html = str(self._picture(dict(sorted(results.items()))))

    def _more(self) -> None:
        self.measure([self.rate.value], len(self._at(self.rate.value)) + self.batch)

    def _setting(self, rate: float) -> tuple[Any, ...]:
        why = (self.why.value, self.why.value == "column" and self.by.value) if rate else None
        return rate, why, self.sensitive.value

    def _at(self, rate: float) -> list[list[float]]:
        """The accuracies so far at one rate, under the present settings."""
        return self.measured.setdefault(self._setting(rate), [])

    def _blanking(self) -> dict[str, Any]:
        if self.why.value != "column":
            return {"mechanism": self.why.value}
        by = self.y if self.by.value < 0 else self.X.columns[self.by.value]
        return {"mechanism": "column", "by": by}

    def results(self) -> Results:
        """By rate: a row of accuracies for each split, and a column for each routine."""
        rates = (rate for _, rate in self.rate.options if self._at(rate))
        return {rate: pd.DataFrame(self._at(rate), columns=list(self.routines)) for rate in rates}

    def _picture(self, results: Results | None) -> Markup:
        """The results or, with none, the question."""
        rate, blanking = self.rate.value, self._blanking()
        cause = self.y if self.by.value < 0 else self.X.iloc[:, self.by.value]
        blanked = missingize(self.X, rate, **blanking)
        blanks = blanks_view(self.X, blanked, self.why.value, cause, narrow=bool(results))
        if results:
            majority = float(self.y.value_counts(normalize=True).max())
            earlier = (min(scores) for at in self.measured.values() for scores in at)
            worst = min([*earlier, results[rate].min().min()])
            main = results_view(results, rate, self.guess, majority, worst, blanks)
        else:
            main = views.stack(guess_view(list(self.routines), self.guess, rate), blanks)
        sampled = self.rows > MOST_ROWS and views.note(
            f"The lab uses a random {MOST_ROWS:,} of the {self.rows:,} rows. lk.compare uses all."
        )
        return views.stack(main, sampled)

    def draw(self) -> Markup:
        return self._picture(self.results() if self.revealed else None)


def missingness(
    X: Any,
    y: Any,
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
    table = code_table(X, y)
    check_choice("mechanism", mechanism, MECHANISMS)
    check_choice("class_sensitive", class_sensitive, (False, True))
    check_number("rate", rate, 0, 1)
    if splits is None:
        splits = 5 if table.cells.size <= SMALL else 1
    check_number("splits", splits, 1, 100, whole=True)
    if len(table) < 4:
        raise ValueError("The lab needs at least 4 rows, to train on some and test on others.")
    names = table.X.columns.tolist()
    if isinstance(by, pd.Series):
        raise TypeError("by takes the name of a column. Leave it out to blank by the class.")
    if by is not None:
        check_choice("by", by, names)
    column = -1 if by is None else names.index(by)
    return Missingness(table, mechanism, column, float(rate), splits, own, bool(class_sensitive))
