"""Exercises of lesson 9: foldness. Solutions are untyped, as a student would write them."""

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier

from learnkit.combiner.database import MetaCases
from learnkit.combiner.judges import WEIGHINGS, Weighing
from learnkit.course import Mistake, Question, Task
from learnkit.studies import t_test


def three_judges():
    classes, accuracy = np.array(["cold", "flu"]), pd.Series({"A": 0.8, "B": 0.7, "C": 0.7})
    X = pd.DataFrame({"patient": range(10)})
    flu_in_ten = {"A": 9, "B": 4, "C": 4}
    base = {
        name: DummyClassifier().fit(X, n * ["flu"] + (10 - n) * ["cold"])
        for name, n in flu_in_ten.items()
    }
    judges = (Weighing(how, accuracy) for how in WEIGHINGS)
    vote, select, weighted = (judge.combine(MetaCases(base, X, classes))[0] for judge in judges)
    return [classes[vote.argmax()], classes[select.argmax()], weighted[1]]


def corrected_t(differences, n_train, n_test):
    variance = (1 / len(differences) + n_test / n_train) * differences.var(ddof=1)
    return differences.mean() / np.sqrt(variance)


def without_the_root(differences, n_train, n_test):
    test = t_test(differences, n_test / n_train)
    return test.difference / test.se**2


def differences_and_sizes():
    yield np.array([1.0, 3.0]), 50, 50
    yield np.array([3.0, 3.0, 3.0, 7.0]), 70, 30
    yield np.array([-2.0, 0.5, -1.0, 1.0, -4.0]), 90, 10


EXERCISES = [
    Question(
        name="t-by-hand",
        right=lambda: [t_test([2, 2, 2, 6], overlap).t for overlap in (0, 20 / 80)],
        form="two numbers, to two decimals, in a list such as [1.23, 0.45]",
        working=(
            "The mean is 3 and s² is 12/3 = 4. The plain standard error is √(4/4) = 1, and the "
            "corrected one is √((1/4 + 1/4) × 4) = √2. So t falls from 3 to 2.12."
        ),
        hints=(
            "Follow the four steps of the puzzle. The distances from the mean are 1, 1, 1 and 3.",
            "The overlap is 20/80. Add it to 1/J before you multiply by s².",
        ),
        mistakes=(
            Mistake([3, 2.236], "The overlap is test rows over training rows, not over all rows."),
            Mistake([3, 1.821], "The overlap was 3/7 for a 70/30 split. This one is 80/20."),
            Mistake([3.464, 2.449], "For s², divide by J − 1, not by J."),
            Mistake([3, 1.5], "The standard error is a square root."),
        ),
    ),
    Task(
        name="write-corrected-t",
        solution=corrected_t,
        cases=differences_and_sizes,
        working="However many splits you add, the overlap keeps the standard error above zero.",
        hints=(
            "t is the mean of the differences over their standard error, and J is their number.",
            "The standard error is np.sqrt((1 / J + n_test / n_train) * differences.var(ddof=1)).",
        ),
        mistakes=(
            Mistake(lambda d, *_: t_test(d).t, "That is the plain t. Add the overlap to 1/J."),
            Mistake(
                lambda d, train, test: t_test(d, train / test).t,
                "The overlap is upside down: it is test rows over training rows.",
            ),
            Mistake(
                lambda d, train, test: t_test(d, test / (train + test)).t,
                "Divide the test rows by the training rows, not by all the rows.",
            ),
            Mistake(without_the_root, "You divide by a variance. Take its square root first."),
        ),
    ),
    Question(
        name="three-judges",
        right=three_judges,
        form="two classes and a share, in a list such as ['flu', 'flu', 0.25]",
        working=(
            "B and C outvote A, and select hears A alone. The weights are 2.72 : 1 : 1, so "
            "weighted gives (2.72 × 0.9 + 0.4 + 0.4) / 4.72 = 0.69. It also uses how sure each is."
        ),
        hints=(
            "A base classifier decides for the class with the larger share, "
            "however slightly it prefers it.",
            "Multiply the shares by 2.72, 1 and 1, and divide by the sum of those weights.",
        ),
        mistakes=(
            Mistake(["flu", "flu", 0.688], "A vote counts decisions, not shares."),
            Mistake(["cold", "flu", 0.567], "That is the plain mean. A must weigh more."),
            Mistake(["cold", "flu", 0.582], "The weights are exp(10 × accuracy), not accuracy."),
        ),
    ),
]
