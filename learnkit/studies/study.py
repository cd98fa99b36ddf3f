"""The runs of a study, and what can be read from them."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations, permutations, product
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from learnkit.core import display
from learnkit.core.arithmetic import plural
from learnkit.core.parameters import check_choice, check_number
from learnkit.studies.statistics import t_test
from learnkit.studies.words import PERCENTAGES, unit_of

COLUMNS = ["set", "rate", "split", "learner", "accuracy", "error", "size", "fits", "seconds"]
COLUMNS += ["train", "test", "right", "fresh"]
MEASURES = ("accuracy", "error", "size", "fits", "seconds", "score")

Names = str | Iterable[str] | None
Rates = float | Iterable[float] | None
Splits = int | Iterable[int] | None


class Study:
    """What `compare` returns: its runs, with their tables, t-tests, ranking and plots.

    Accuracies and errors are percentages. Where a result spans several sets or rates, each
    split's score is its mean over them, and the splits are the observations. Of an unfinished
    study, a result uses the splits that have all their runs.

    Methods take `by`, which is "set", "rate", a list of both, or `[]` for one overall result.

    Attributes
    ----------
    runs : DataFrame
        A row for each set, rate, split and learner.
    sets, rates, splits, learners : list
    scoring : str or None
        The name of the `scoring` given to `compare`. Its values are the measure "score", which the
        tables, tests and ranking then use in place of accuracy.

    Examples
    --------
    >>> import learnkit as lk
    >>> study = lk.studies.packages().select(learners=["rff", "rif"], sets="chess")
    >>> study
    <Quinlan's packages: 2 learners, 1 set, 10 splits>
    >>> study.tests().index.tolist()
    [('rff', 'rif')]
    """

    title: ClassVar[str] = "Study"
    measure = "accuracy"  # what its tables and plots show unless told

    def __init__(self, runs: pd.DataFrame) -> None:
        accuracy = 100 * runs["right"] / runs["test"]
        runs = runs.assign(accuracy=accuracy, error=100 - accuracy).astype({"size": "Int64"})
        self.scoring = runs["scoring"].iloc[0] if "scoring" in runs else None
        self.criterion = "score" if self.scoring else "accuracy"  # what its tests compare
        self.measure = "score" if self.scoring else self.measure
        columns = [*COLUMNS, "scoring", "score"] if self.scoring else COLUMNS
        self.runs = runs[columns].reset_index(drop=True)
        self.sets, self.learners = (as_list(runs[name].tolist()) for name in ("set", "learner"))
        self.rates, self.splits = (sorted(set(runs[name].tolist())) for name in ("rate", "split"))

    def select(
        self,
        *,
        sets: Names = None,
        rates: Rates = None,
        splits: Splits = None,
        learners: Names = None,
    ) -> Self:
        """The part of the study with these sets, rates, split numbers and learners."""
        runs = self.runs
        wanted = {"learner": learners, "rate": rates, "set": sets, "split": splits}
        for column, given in wanted.items():
            if given is not None:
                values = [round(v, 9) if isinstance(v, float) else v for v in as_list(given)]
                for value in values:
                    check_choice(f"{column}s", value, getattr(self, f"{column}s"))
                position = runs[column].map({value: at for at, value in enumerate(values)})
                runs = runs.loc[position.dropna().sort_values(kind="stable").index]
        if runs.empty:
            raise ValueError("No run is left. Select at least one set, rate, split and learner.")
        return type(self)(runs)

    def scores(self, measure: str | None = None) -> pd.DataFrame:
        """A row for each split and a column for each learner: what the t-tests compare."""
        return self._scores(self.runs, measure)

    def table(self, by: Names = None, measure: str | None = None) -> pd.DataFrame:
        """The mean of a measure, with a column for each learner.

        The measure is "accuracy", "error", "size", "fits", "seconds" or "score". By default the
        rows are the rates, or the sets if there is one rate.
        """
        by = self._by(by)
        means = {at: self._scores(runs, measure).mean() for at, runs in self._groups(by)}
        rows = [dict(zip(by, at, strict=True)) for at in means]
        index = pd.DataFrame(rows).set_index(by).index if by else pd.Index(["all"])
        return pd.DataFrame(list(means.values()), index)

    def summary(
        self, by: Names = None, measure: str | None = None, against: str | None = None
    ) -> pd.DataFrame:
        """Each learner's mean, its standard error, and half the width of its 95% intervals.

        With `against`, the same for each learner's paired difference from that one.
        """
        by, rows = self._by(by), []
        for at, runs in self._groups(by):
            scores, overlap = self._scores(runs, measure), _overlap(runs)
            if against is not None:
                check_choice("against", against, self.learners)
                scores = scores.sub(scores[against], axis="index")
            for learner, values in scores.items():
                plain, wide = t_test(values), t_test(values, overlap)
                row = learner, plain.difference, plain.se, plain.margin, wide.margin, len(values)
                rows.append((*at, *row))
        names = ["learner", "mean", "se", "margin", "corrected_margin", "splits"]
        return pd.DataFrame(rows, columns=[*by, *names]).set_index([*by, "learner"])

    def tests(self, by: Names = (), *, against: str | None = None, tails: int = 2) -> pd.DataFrame:
        """Paired t-tests of accuracy, plain and corrected, of each learner and each rival.

        `difference` is the learner's accuracy, or score, minus the rival's. With `against` there
        is one rival. With `tails=1`, p is that of the claim that the learner is the better one.
        """
        by, rows = self._by(by), []
        pairs = list((permutations if tails == 1 else combinations)(self.learners, 2))
        if against is not None:
            check_choice("against", against, self.learners)
            pairs = [(learner, against) for learner in self.learners if learner != against]
        for at, runs in self._groups(by):
            scores, overlap = self._scores(runs, self.criterion), _overlap(runs)
            of = {learner: values.to_numpy() for learner, values in scores.items()}
            for learner, rival in pairs:
                plain, wide = (t_test(of[learner] - of[rival], o, tails) for o in (0, overlap))
                row = plain.difference, plain.t, plain.p, wide.t, wide.p
                rows.append((*at, learner, rival, *row))
        names = ["learner", "rival", "difference", "t", "p", "corrected_t", "corrected_p"]
        return pd.DataFrame(rows, columns=[*by, *names]).set_index([*by, "learner", "rival"])

    def ranking(
        self, by: Names = (), *, corrected: bool = False, alpha: float = 0.05
    ) -> pd.DataFrame:
        """Quinlan's ranking: how many rivals are significantly worse, and how many better.

        Each set and rate has one-tailed tests of its own, whose counts add up. `merit` is
        `worse` minus `better`, and the highest comes first.
        """
        check_number("alpha", alpha, 0, 0.5)
        by, tests = self._by(by), self._duels
        won = tests[tests["corrected_p" if corrected else "p"] < alpha]
        rows = []
        for at, _ in self._groups(by):
            here = won[(won[by] == list(at)).all(axis="columns")] if by else won
            worse, better = here["learner"].tolist(), here["rival"].tolist()
            counts = [(name, worse.count(name), better.count(name)) for name in self.learners]
            counts.sort(key=lambda row: row[2] - row[1])
            rows += [(*at, name, w, b, w - b) for name, w, b in counts]
        names = ["learner", "worse", "better", "merit"]
        return pd.DataFrame(rows, columns=[*by, *names]).set_index([*by, "learner"])

    def plot(
        self,
        by: str | None = None,
        measure: str | None = None,
        against: str | None = None,
        ax: Any = None,
    ) -> Any:
        """Draw the `summary` by "rate", by "set" or overall, as a matplotlib Figure.

        Thick bars are plain 95% intervals, and thin ones corrected. Give `ax` to draw on axes
        of your own.
        """
        summary = self.summary(by, measure, against)
        percent = (measure or self.measure) in PERCENTAGES
        return display.views().studies.plot(summary, unit_of(self, measure), percent, against, ax)

    @cached_property
    def _duels(self) -> pd.DataFrame:
        return self.tests(["set", "rate"], tails=1).reset_index()

    def _by(self, by: Names) -> list[str]:
        names = as_list(("rate" if len(self.rates) > 1 else "set") if by is None else by)
        for name in names:
            check_choice("by", name, ("set", "rate"), also="a list of none or both")
        return names

    def _groups(self, by: list[str]) -> Iterator[tuple[tuple[Any, ...], pd.DataFrame]]:
        groups = dict(iter(self.runs.groupby(by))) if by else {(): self.runs}
        order = product(*(self.sets if name == "set" else self.rates for name in by))
        return ((at, groups[at]) for at in order if at in groups)

    def _scores(self, runs: pd.DataFrame, measure: str | None) -> pd.DataFrame:
        measures = [name for name in MEASURES if name in runs]
        check_choice("measure", measure := measure or self.measure, measures)
        trials = len(set(zip(runs["set"].tolist(), runs["rate"].tolist(), strict=True)))
        splits, row = np.unique(runs["split"], return_inverse=True)
        learners = pd.Index(self.learners, name="learner")
        cells = row, learners.get_indexer(runs["learner"])
        total, count = np.zeros((2, len(splits), len(learners)))
        np.add.at(total, cells, runs[measure].to_numpy(dtype=float, na_value=np.nan))
        np.add.at(count, cells, 1)
        whole = (count == trials).all(axis=1)
        return pd.DataFrame(total[whole] / trials, pd.Index(splits[whole], name="split"), learners)

    def __repr__(self) -> str:
        return f"<{self.title}: {extent(self)}>"

    def __str__(self) -> str:
        from learnkit.studies.tables import as_text  # the tables know the papers' kinds of study

        return as_text(self)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": display.still(self)}


def extent(study: Study) -> str:
    """How large a study is, in words."""
    counts = {"learner": study.learners, "set": study.sets}
    counts |= {"rate": study.rates} if any(study.rates) else {}
    counts |= {"split": study.splits}
    return ", ".join(plural(len(values), noun) for noun, values in counts.items())


def _overlap(runs: pd.DataFrame) -> float:
    """Test rows / training rows, or 0 for fresh samples. Of several sets, the largest."""
    return float((runs["test"] / runs["train"] * ~runs["fresh"]).max())


def as_list(values: Any) -> list[Any]:
    """One value or several, as a list without repeats."""
    if isinstance(values, set | frozenset):
        return sorted(values)
    return list(dict.fromkeys(values)) if is_list_like(values) else [values]
