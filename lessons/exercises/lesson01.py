"""Lesson 1: rules by hand."""

from collections.abc import Iterator
from itertools import count

import pandas as pd

import learnkit as lk
from learnkit import plain
from learnkit.course import Mistake, Question, Task


def laplace(*counts: int) -> float:
    """The score of a rule that covers so many examples of each class, its own class first."""
    return plain.rules.laplace(plain.rules.Rule((), 0, dict(enumerate(counts))))


def covered(X: pd.DataFrame, selectors: dict) -> pd.Series:
    passes = pd.Series(True, X.index)
    for attribute, value in selectors.items():
        passes &= X[attribute] == value
    return passes


def _mild_and_calm() -> tuple[int, int]:
    X, y = lk.load("weather-nominal")
    classes = y[covered(X, {"temperature": "mild", "windy": "FALSE"})]
    return int((classes == "yes").sum()), int((classes == "no").sum())


def _complexes() -> Iterator[tuple[pd.DataFrame, dict]]:
    X = lk.load("weather-nominal")[0].loc[[0, 1, 3, 5], ["outlook", "humidity", "windy"]]
    yield X, {"outlook": "sunny"}
    yield X, {"outlook": "sunny", "windy": "TRUE"}
    yield X, {"outlook": "rainy", "humidity": "high", "windy": "FALSE"}
    yield X, {}


def _any_selector(X: pd.DataFrame, selectors: dict) -> pd.Series:
    return (X[list(selectors)] == list(selectors.values())).any(axis=1)


EXERCISES = [
    Question(
        name="count-the-cover",
        right=_mild_and_calm,
        form="a pair of counts, such as (5, 0)",
        working="Days 3, 7 and 9 are mild and calm. Days 3 and 9 are yes, and day 7 is no.",
        hints=(
            "First find the days that pass both selectors. Only then look at play.",
            "Six days are mild. Cross out those of them on which windy is TRUE.",
        ),
        mistakes=(
            Mistake((1, 2), "The positives come first: the days of the rule's own class, yes."),
            Mistake((2, 3), "The second number counts the negatives only, not the whole cover."),
            Mistake((8, 3), "Those days pass one selector or the other. A complex needs both."),
            Mistake((4, 2), "Those are all the mild days. The complex also asks for no wind."),
        ),
    ),
    Question(
        name="laplace-by-hand",
        right=lambda: laplace(5, 1, 0),
        form="a number between 0 and 1",
        working="(5 + 1) / (6 + 3) = 2/3. Each of the three classes gets an imaginary example.",
        hints=(
            "Add one imaginary example of each class, and then take the precision.",
            "The table has three classes, whether or not the rule covers them all.",
        ),
        mistakes=(
            Mistake(5 / 6, "That is the precision. Laplace first adds imaginary examples."),
            Mistake(6 / 8, "You added two imaginary examples, but there are three classes."),
            Mistake(6 / 7, "Every class gets an imaginary example, not only the rule's own."),
        ),
    ),
    Question(
        name="pure-against-large",
        right=lambda: next(n for n in count(1) if laplace(n, 0) > laplace(90, 10)),
        form="a whole number of examples",
        working="The large rule scores 91/102 = 0.892. A pure rule of 7 scores 8/9 = 0.889, and "
        "one of 8 scores 9/10. So eight clean examples outrank ninety with a few errors: Laplace "
        "strongly prefers pure rules.",
        hints=(
            "Work out the Laplace score of the large rule first.",
            "A pure rule of n examples scores (n + 1) / (n + 2). Try n = 5, 6, 7 and so on.",
        ),
        mistakes=(
            Mistake(1, "By precision one would do, but by Laplace it scores only 2/3."),
            Mistake(7, "Close: 8/9 = 0.889 is still a little less than the large rule's score."),
            Mistake(9, "The score to beat is the large rule's Laplace score, not its 0.9."),
        ),
    ),
    Task(
        name="write-the-cover",
        solution=covered,
        cases=_complexes,
        describe=lambda X, selectors: f"{selectors}, with X\n{X}",
        working="Each selector can only take rows away, so the empty complex covers them all.",
        hints=(
            "X[attribute] == value is True or False for each row, and & joins two of those.",
            "Start from pd.Series(True, X.index), and loop over selectors.items().",
        ),
        mistakes=(
            Mistake(_any_selector, "A row must pass every selector. Join them with &, not |."),
            Mistake(
                lambda X, selectors: [X[a] == v for a, v in selectors.items()][-1],
                "Only the last selector counts. Join each with those before it.",
            ),
            Mistake(
                lambda X, selectors: X[covered(X, selectors)],
                "Those are the right rows. Return True or False for every row instead.",
            ),
        ),
    ),
]
