"""The paired t-test, plain and with Nadeau and Bengio's correction for overlapping splits."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from learnkit.core.arithmetic import TOLERANCE
from learnkit.core.parameters import check_choice, check_number


class TTest(NamedTuple):
    """A mean difference, and how surprising it would be if the true one were zero."""

    difference: float
    se: float  # its standard error
    t: float
    p: float
    margin: float  # half the width of its 95% interval


def t_test(differences: ArrayLike, overlap: float = 0.0, tails: int = 2) -> TTest:
    """Student's t-test of paired differences, one for each split.

    Random splits of one table share most of their rows, so their results vary less than those
    of fresh samples would. Nadeau and Bengio (2003) therefore take the variance of the mean of J
    differences to be (1/J + test rows / training rows) s², in place of s²/J.

    Parameters
    ----------
    differences : sequence of float
        With fewer than two, all but the mean is NaN.
    overlap : float, default 0
        Test rows / training rows for the corrected test, and 0 for the plain one.
    tails : {2, 1}
        With 1, p is that of the claim that the true difference is above zero.

    Examples
    --------
    >>> round(t_test([1, 2, 3, 6]).p, 3), round(t_test([1, 2, 3, 6], overlap=30 / 70).p, 3)
    (0.069, 0.19)
    """
    check_number("overlap", overlap, 0)
    check_choice("tails", tails, (1, 2))
    values = np.asarray(differences, dtype=float)
    if values.ndim != 1:
        raise ValueError("differences takes a flat list of numbers, one for each split.")
    J = len(values)
    mean = float(values.mean()) if J else math.nan
    mean = 0.0 if abs(mean) < TOLERANCE else mean
    if J < 2:
        return TTest(mean, math.nan, math.nan, math.nan, math.nan)
    se = math.sqrt((1 / J + overlap) * values.var(ddof=1))
    if se < TOLERANCE:  # the same difference every time
        se, t = 0.0, math.copysign(math.inf, mean) if mean else 0.0
    else:
        t = mean / se
    p = special.stdtr(J - 1, -t) if tails == 1 else 2 * special.stdtr(J - 1, -abs(t))
    return TTest(mean, se, t, float(p), float(special.stdtrit(J - 1, 0.975)) * se)
