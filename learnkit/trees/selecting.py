"""The gain ratio criterion: which test a node gets."""

from dataclasses import dataclass

from learnkit.core.arithmetic import TOLERANCE, fixed, midpoint
from learnkit.core.table import Attribute
from learnkit.trees.model.nodes import NodeTest

GAIN_SLACK = 0.001  # how far below the mean gain a test may still compete
BETTER = 1e-6  # by how much a ratio must beat that of an earlier column, or 0


@dataclass
class Scores:
    """The admissible tests at one node, each under the column number `a` of its attribute.

    A test is admissible if two of its outcomes each get `min_weight` of known cases, or more.
    """

    attributes: tuple[Attribute, ...]
    gain: dict[int, float]
    split: dict[int, float]  # the split information
    between: dict[int, tuple[float, float]]  # a numeric test cuts between these two values

    def charge(self, a: int) -> float:
        """What has been taken from a test's gain. The program of 1989 takes nothing."""
        return 0.0

    def charge_text(self, a: int) -> str:
        return ""

    def mean_text(self) -> str:
        gain = "net gain" if any(map(self.charge, self.gain)) else "gain"
        return f"The mean {gain} is {fixed(self.mean_gain)}." if self.averaged else ""

    def admissible(self, a: int) -> bool:
        return a in self.gain

    @property
    def averaged(self) -> list[int]:
        """The columns that make the mean gain."""
        return list(self.gain)

    @property
    def mean_gain(self) -> float:
        gains = [self.gain[a] for a in self.averaged]
        return sum(gains) / max(len(gains), 1)

    def ratio(self, a: int) -> float:
        return self.gain[a] / max(self.split[a], TOLERANCE)

    def test(self, a: int) -> NodeTest:
        if a in self.between:
            return NodeTest(a, self.attributes[a], midpoint(*self.between[a]))
        return NodeTest(a, self.attributes[a])


def select_tests(scores: Scores) -> list[int]:
    """The columns with the highest gain ratio, among those with at least the mean gain.

    The first of them wins. There is none if no test gains anything.
    """
    if not scores.averaged:
        return []
    # A very uneven test can have a high ratio with little gain, so the gain is checked first.
    needed = scores.mean_gain - GAIN_SLACK
    competing = [a for a in sorted(scores.gain) if scores.gain[a] >= needed]
    best, highest = [], 0.0
    for a in competing:
        ratio = scores.ratio(a)
        if ratio > highest + BETTER:
            best, highest = [a], ratio
        elif best and ratio >= highest - BETTER:
            best.append(a)
    return best
