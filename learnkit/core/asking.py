"""Three questions for a fitted model: what to find out, what would change its class, how sure."""

# Its methods run only as part of a Learner, which mypy cannot be told.
# mypy: disable-error-code="misc"
from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.special import softmax

from learnkit.core import finding
from learnkit.core.arithmetic import Floats, first_max
from learnkit.core.table import Table

if TYPE_CHECKING:
    from learnkit.core.learner import Learner

RARELY = 10  # with fewer unknowns in a column, training has not shown what an unknown there means
DRAWS = 32  # values that such an unknown is averaged over
SLOPES = 3  # the first numbers of a calibration, one for each kind of `evidence`


class Asking:
    """The part of every learner that a person questions."""

    calibration_: list[float] | None = None  # from votes to chances; `assess` measures it
    _training: Floats | None = None

    def to_find_out(self: Learner, X: Any) -> pd.Series:
        """For each row, the unknown attributes on which its class depends, the most useful first.

        An attribute is named if its value can change the class, either alone or after some other
        unknown cells have been found out. The most useful one changes it for the most training
        values.

        Examples
        --------
        >>> import learnkit as lk
        >>> X, y = lk.load("weather-nominal")
        >>> lk.DecisionTree().fit(X, y).to_find_out(X[:3].assign(humidity=None)).tolist()
        [['humidity'], ['humidity'], []]
        """
        cases = self._checked_cases(X)
        return pd.Series(finding.to_find_out(self, cases), cases.index, object, "to_find_out")

    def what_if(self: Learner, row: Any) -> pd.DataFrame:
        """The single changes that give a row another class: `attribute`, `value`, `prediction`.

        It has each such symbol, and for each class the nearest such number. Values for unknown
        cells come first, and then the smallest relative changes. A symbol's counts as 100%.

        Examples
        --------
        >>> import learnkit as lk
        >>> X, y = lk.load("weather-numeric")
        >>> lk.DecisionTree().fit(X, y).what_if(X.iloc[0])
          attribute     value prediction
        0  humidity      77.0        yes
        1   outlook  overcast        yes
        2   outlook     rainy        yes
        """
        changes = finding.nearest(finding.single_changes(self, self._case(row)))
        return changes[["attribute", "value", "prediction"]].reset_index(drop=True)

    def chances(self: Learner, X: Any) -> pd.DataFrame:
        """Each class's probability for each row, as `assess` measured it on unseen rows."""
        if self.calibration_ is None:
            raise ValueError("This model has only votes. lk.assess measures chances.")
        cases = self._cases(X)
        chances = calibrated(self.predict_proba(cases), self.calibration_)

        # An unknown that training rarely met is averaged over the values that it may have.
        columns = [pieces.column for pieces in self.pieces_]
        rare = np.array(self.profile_["unknown"])[columns] < RARELY
        holes = np.isnan(self._cells(cases))[:, columns] & rare
        rows, rng = np.flatnonzero(holes.any(axis=1)), np.random.default_rng(0)
        steps = (np.arange(DRAWS) + 0.5) / DRAWS
        totals = (np.cumsum(pieces.rows) for pieces in self.pieces_)
        draws = np.transpose([rng.permutation(n.searchsorted(steps * n[-1])) for n in totals])
        for start in range(0, len(rows), size := finding.BATCH // DRAWS):
            part = rows[start : start + size]
            chosen = np.concatenate(np.where(holes[part, None], draws, finding.KEEP))
            votes = finding.votes_of_trials(self, cases, part.repeat(DRAWS), chosen)
            drawn = calibrated(votes, self.calibration_).reshape(len(part), DRAWS, -1)
            chances[part] = drawn.mean(axis=1)
        return pd.DataFrame(chances, cases.index, self.classes_)

    @cached_property
    def pieces_(self: Learner) -> list[finding.Pieces]:
        """How the model cuts each attribute that it tests, with the training rows in each piece."""
        return list(finding.cut(self, luck=self._training is not None))

    def _pieces_to_keep(self: Learner) -> list[finding.Pieces]:
        """The pieces for a file, which holds no value only because it seeds Random's draws."""
        return self.pieces_ if self._training is None else list(finding.cut(self, luck=False))

    def _know_pieces(self, table: Table) -> None:
        """Keep what `pieces_` will count. Each column is sorted by itself, so no row is kept."""
        self._training = np.sort(table.cells, axis=0)
        self.calibration_ = None
        vars(self).pop("pieces_", None)

    def _tests(self: Learner, cases: pd.DataFrame) -> Iterator[finding.Test]:
        """The tests that each case may meet. Unless a model says more, any value may count."""
        for attribute in self.attributes_:
            yield finding.Test(attribute.name, None, np.arange(len(cases)))

    def _case(self: Learner, row: Any) -> pd.DataFrame:
        """A Series such as `X.iloc[0]`, a dict or a list, as a table of one case."""
        if isinstance(row, dict | pd.Series):
            row = pd.Series(row, dtype=object).to_frame().T.infer_objects()
        elif np.ndim(row) == 1:
            row = [list(row)]
        case = self._cases(row)
        if len(case) != 1:
            raise ValueError(f"Give one row, such as X.iloc[0], and not {len(case)}.")
        return case


def evidence(votes: Floats) -> Floats:
    """What speaks for each class: its share of the vote, the log of that, and whether it wins."""
    wins = first_max(votes)[:, None] == np.arange(votes.shape[1])
    return np.stack([votes, np.log(votes + 0.02), wins], axis=-1)


def calibrated(votes: Floats, calibration: Any) -> Floats:
    """From votes to chances, by a logistic regression: its slopes, then a bias for each class."""
    return softmax(evidence(votes) @ calibration[:SLOPES] + calibration[SLOPES:], axis=1)
