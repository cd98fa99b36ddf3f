"""Lesson 3: beam search."""

from itertools import pairwise

import numpy as np
import pandas as pd

from learnkit import CN4
from learnkit.course import Mistake, Question, Task


def margin(counts: np.ndarray) -> float:
    return counts[0] - counts[1:].sum()


def _thresholds() -> list[float]:
    bills = [46, 39, 41, 50, 41]
    return [(low + high) / 2 for low, high in pairwise(sorted(set(bills)))]


def _first_mushroom_rule() -> set[int]:
    mushrooms = pd.DataFrame(
        {
            "cap": ["white", "red", "red", "brown", "red", "white", "brown", "white"],
            "ring": ["no", "yes", "no", "no", "no", "yes", "yes", "yes"],
            "size": [4, 2, 4, 4, 6, 2, 2, 6],
        }
    )
    classes = np.where(mushrooms.index.isin([1, 2, 6, 7]), "edible", "poisonous")
    rule = CN4(star_size=2).fit(mushrooms, classes).rules_[0]
    return set(np.flatnonzero(rule.covers(mushrooms)).tolist())


EXERCISES = [
    Question(
        name="best-possible-score",
        right=lambda: (6 + 1) / (6 + 2),
        form="a number between 0 and 1",
        working="At best it loses its 3 negatives and keeps its 6 positives: (6 + 1) / (6 + 2) = "
        "7/8. It is worth a place in the star only while the best complex scores less than that.",
        hints=(
            "A further selector can take examples away, and can never add any.",
            "Score a complex that covers the same positives and no negative.",
        ),
        mistakes=(
            Mistake(7 / 11, "That is its score now. What if it lost its negatives?"),
            Mistake(1, "Its precision could reach 1, but a Laplace score never does."),
            Mistake(10 / 11, "The negatives can be excluded, but they do not become positives."),
        ),
    ),
    Task(
        name="own-evaluation",
        solution=margin,
        cases=lambda: [(np.array(c, float),) for c in ([4, 0], [6, 1], [2, 3], [5, 1, 2])],
        working="It values one more positive as much as one negative fewer, so it likes large "
        "rules better than Laplace does.",
        hints=(
            "counts[0] holds the positives. Every other entry holds negatives.",
            "counts[1:].sum() adds up the negatives, however many classes there are.",
        ),
        mistakes=(
            Mistake(lambda c: c[0] - c[1], "With three classes, two entries hold negatives."),
            Mistake(lambda c: c[0] - c.sum(), "The sum of all counts includes the positives."),
            Mistake(lambda c: c[1:].sum() - c[0], "The sign is reversed. Higher must be better."),
            Mistake(
                lambda c: 2 * c.max() - c.sum(),
                "The rule's own class comes first, also when it is not the largest.",
            ),
        ),
    ),
    Question(
        name="g-by-hand",
        right=lambda: float(2 * 3 * np.log(3 / (3 * 5 / 14))),
        form="a number, to two decimals",
        tolerance=0.025,
        working="Chance expects 3 × 5/14 = 15/14 days with no, so G = 2 × 3 × ln(14/5) = 6.18. "
        "That passes 3.84: three days of the rarer class surprise more than four of the other.",
        hints=(
            "Of 3 days picked blindly, how many would you expect to be no? That is e.",
            "f = 3 and e = 3 × 5/14. The class yes adds nothing, as its f is 0.",
        ),
        mistakes=(
            Mistake(3.089, "Do not forget the factor 2 in front of the sum."),
            Mistake(4.159, "Chance does not expect half and half: 5 of the 14 days are no."),
            Mistake(2.651, "You expected 9/14 of the days, which is the share of yes."),
            Mistake(8.913, "G uses the natural logarithm, np.log, not the one to base 2."),
            Mistake(2.683, "G uses the natural logarithm, np.log, not the one to base 10."),
        ),
    ),
    Question(
        name="list-the-thresholds",
        right=_thresholds,
        form="a list of numbers, from low to high",
        working="The distinct values are 39, 41, 46 and 50, with a midpoint in each of the three "
        "gaps. Each gives two selectors, one with <= and one with >.",
        hints=(
            "Sort the values first, and drop the repeated one.",
            "Four distinct values leave three gaps. Take the middle of each.",
        ),
        mistakes=(
            Mistake([39, 41, 46, 50], "A threshold lies between two values, not on one."),
            Mistake([40, 41, 43.5, 48], "No threshold can separate two equal values."),
            Mistake([42.5, 40, 45.5, 45.5], "Sort the values before you take midpoints."),
        ),
    ),
    Question(
        name="whole-search",
        right=_first_mushroom_rule,
        form="a list of row numbers, such as [0, 3, 4]",
        working="At level 1, ring = yes is the best, with 2/3. Next, cap = red and size <= 3 tie "
        "at 3/5 with equal covers, so the earlier column gets the second place in the star. At "
        "level 2, cap = red and size <= 5 covers two edible mushrooms and no other, for 3/4. "
        "Nothing can still hope for more, so that is the rule.",
        hints=(
            "There are nine selectors: three on cap, two on ring, and four from the thresholds "
            "3 and 5. Score them all, and keep the top two.",
            "The star after level 1 is ring = yes and cap = red. Specialise both of them.",
        ),
        mistakes=(
            Mistake(
                {1, 5, 6, 7},
                "That is ring = yes, the best of level 1. The second complex of the star grows "
                "into a better rule. Two selectors tie for that place: which column is earlier?",
            ),
            Mistake({1, 2, 4}, "cap = red is in the star. One more selector makes it pure."),
            Mistake({6}, "That rule scores 2/3, which only equals the best of level 1."),
            Mistake({1}, "That rule scores 2/3. Have you tried the threshold 5 as well as 3?"),
        ),
    ),
]
