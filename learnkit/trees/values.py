"""The values of an attribute. A number has at most ten: the medians of its intervals."""

import numpy as np

from learnkit.arithmetic import TOLERANCE, Floats, Ints, first_max, median
from learnkit.table import Attribute

INTERVALS = 10


def most_common(attribute: Attribute, known: Floats, weights: Floats) -> float:
    """The value with the most weight. For a number, intervals are of equal width."""
    if not attribute.numeric:
        return float(first_max(np.bincount(known.astype(np.intp), weights).astype(float)))
    order = known.argsort()
    known, weights = known[order], weights[order]
    low, high = known[0] / 2, known[-1] / 2  # halved, so that their difference cannot overflow
    interval = _interval((known / 2 - low) / (high - low or 1.0))
    fullest = interval == first_max(np.bincount(interval, weights).astype(float))
    return median(known[fullest], weights[fullest])


def equal_frequency(known: Floats, weights: Floats) -> tuple[Floats, Ints]:
    """Cut numbers into intervals of about equal weight: their medians, and each number's one."""
    numbers, place = np.unique(known, return_inverse=True)
    weight = np.bincount(place, weights).astype(float)
    interval = _interval((weight.cumsum() - weight / 2) / weight.sum())
    used, interval = np.unique(interval, return_inverse=True)
    medians = [median(numbers[interval == j], weight[interval == j]) for j in range(len(used))]
    return np.array(medians), interval[place]


def _interval(position: Floats) -> Ints:
    """Which tenth of the way from 0 to 1 a position lies in."""
    return np.minimum(position * INTERVALS + TOLERANCE, INTERVALS - 1).astype(np.intp)
