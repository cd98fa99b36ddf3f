"""The values of an attribute. A number has at most ten: the medians of its intervals."""

import numpy as np

from learnkit.core.arithmetic import TOLERANCE, Floats, Ints, median, midpoint
from learnkit.core.table import Attribute

INTERVALS = 10


def heaviest(weights: list[float]) -> int:
    """The position of the most weight. A tie goes to the first."""
    most = max(weights) - TOLERANCE
    return [weight >= most for weight in weights].index(True)


def most_common(attribute: Attribute, values: Floats, weights: Floats) -> float:
    """The known value with the most weight."""
    if not attribute.values:
        return most_common_number(values, weights)
    known = ~np.isnan(values)  # symbols, in order or not
    return heaviest(np.bincount(values[known].astype(np.intp), weights[known]).tolist())


def most_common_number(values: Floats, weights: Floats) -> float:
    """The median of the fullest of ten intervals of equal width. Unknowns are passed over."""
    order = values.argsort()[: np.count_nonzero(~np.isnan(values))]  # NaN sorts last
    known, weights = values[order], weights[order]
    low, high = known.item(0) / 2, known.item(-1) / 2  # halved, so the width cannot overflow
    interval = _interval((known / 2 - low) / (high - low or 1.0))
    fullest = interval == heaviest(np.bincount(interval, weights).tolist())
    return median(known[fullest], weights[fullest])


def equal_frequency(known: Floats, weights: Floats) -> tuple[Floats, Ints]:
    """Cut numbers into intervals of about equal weight: their medians, and each number's one."""
    numbers, place = np.unique(known, return_inverse=True)
    weight = np.bincount(place, weights).astype(float)
    interval = _interval((weight.cumsum() - weight / 2) / weight.sum())
    used, interval = np.unique(interval, return_inverse=True)
    medians = [median(numbers[interval == j], weight[interval == j]) for j in range(len(used))]
    return np.array(medians), interval[place]


def nearest(known: Floats, filling: Floats | float) -> Floats:
    """Move each filling to the nearest known number, so that it adds no threshold of its own."""
    known, moved = np.sort(known), np.array(filling, float, ndmin=1)
    for value in np.unique(filling):
        at = known.searchsorted(value)
        low, high = known.take([at - 1, at], mode="clip")
        moved[np.equal(filling, value)] = low if value <= midpoint(low, high) else high
    return moved


def _interval(position: Floats) -> Ints:
    """Which tenth of the way from 0 to 1 a position lies in."""
    return np.minimum(position * INTERVALS + TOLERANCE, INTERVALS - 1).astype(np.intp)
