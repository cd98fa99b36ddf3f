"""The first problem: comparing tests on attributes that have different numbers of unknowns."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from learnkit.core.arithmetic import Floats
from learnkit.core.table import Attribute
from learnkit.trees.engine.cases import Cases, Training
from learnkit.trees.engine.counting import Counter
from learnkit.trees.engine.values import most_common, nearest
from learnkit.trees.information import gain, split_information
from learnkit.trees.letters import Letter
from learnkit.trees.release8 import ChargedScores
from learnkit.trees.selecting import Scores


class Gaps(NamedTuple):
    """An attribute that is unknown for some of the cases at a node."""

    attribute: Attribute
    values: Floats  # of the cases that have one
    weights: Floats  # of the same cases
    guess: Callable[[], Floats]  # gives Shapiro's value for each of the other cases


class Evaluating(Letter):
    """A first letter. It may `fill` in the unknown values, and may `score` tests in its own way.

    Examples
    --------
    >>> import learnkit as lk
    >>> class GainAlone(Evaluating):
    ...     letter, name, sentence = "g", "gain alone", "do not divide by the split information"
    ...
    ...     def score(self, known, unknown):
    ...         return gain(known), np.ones(known.shape[-1])
    >>> lk.DecisionTree((GainAlone, "f", "f")).fit(*lk.load("labor")).package_
    'gff'
    """

    fill: Callable[[Gaps], Floats | float] | None = None  # A letter that fills defines this method.

    def score(self, known: Floats, unknown: Floats) -> tuple[Floats, Floats]:
        """Gain and split information. The counts in `known` are outcomes × classes × tests."""
        return gain(known), split_information(known)  # `unknown`, classes × tests, is not used.

    def evaluate(self, training: Training, cases: Cases) -> Scores:
        """Score the best admissible test on each attribute."""
        filled = self.filled(training, cases) if self.fill else None
        counter = Counter(training, cases, filled)  # It also chooses where to cut each number.
        gains: dict[int, float] = {}
        splits: dict[int, float] = {}
        for columns, counts in counter.admissible_tests():
            gained, split = self.score(counts[:-1], counts[-1])
            gains.update(zip(columns, np.maximum(gained, 0.0).tolist(), strict=True))
            splits.update(zip(columns, split.tolist(), strict=True))
        scores = training.table.attributes, gains, splits, counter.between
        if training.release8:
            return ChargedScores(*scores, counter.thresholds, float(cases.weights.sum()), training)
        return Scores(*scores)

    def filled(self, training: Training, cases: Cases) -> Floats:
        """The cells of a node, attributes × cases, with what `fill` gives for the unknown ones."""
        cells = training.columns.take(cases.rows, axis=1)
        holes = np.isnan(cells)
        partly_known = holes.any(axis=1) & ~holes.all(axis=1)
        for a in np.flatnonzero(partly_known).tolist():
            attribute, known = training.table.attributes[a], ~holes[a]
            if self.fill and attribute.testable:
                values, guess = cells[a, known], partial(training.guess, cases.rows[~known], a)
                filling = self.fill(Gaps(attribute, values, cases.weights[known], guess))
                # A number moves to the nearest known one, so that it adds no new threshold.
                cells[a, ~known] = nearest(values, filling) if attribute.numeric else filling
        return cells


class IgnoreUnknowns(Evaluating):
    letter, name = "i", "known cases only"
    sentence = "ignore the cases whose value is unknown, in gain and in split information"


class ReduceGain(Evaluating):
    letter, name = "r", "reduced gain"
    sentence = (
        "reduce the gain to the known cases' share of the weight, and count the unknown cases "
        "as one more outcome in the split information"
    )

    def score(self, known: Floats, unknown: Floats) -> tuple[Floats, Floats]:
        K = known.sum(axis=(0, 1))  # the weight of the known cases
        W = K + unknown.sum(axis=0)  # the weight of all the cases
        with_unknown_outcome = np.concatenate([known, unknown[None]])
        return K / W * gain(known), split_information(with_unknown_outcome)


class FillByShapiro(Evaluating):
    letter, name = "s", "Shapiro's tree"
    sentence = "fill in each unknown value as Shapiro's tree guesses it"
    asks_shapiro = True

    def fill(self, gaps: Gaps) -> Floats:
        return gaps.guess()


class FillCommon(Evaluating):
    letter, name = "c", "most common value"
    sentence = "fill in each unknown value with the most common one at the node"

    def fill(self, gaps: Gaps) -> float:
        return most_common(gaps.attribute, gaps.values, gaps.weights)
