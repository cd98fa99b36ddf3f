"""Exercises of lesson 13: unknowns today. Solutions are untyped, as a student would write them."""

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.tree import DecisionTreeClassifier

from learnkit.course import Mistake, Question, Task


def fill_and_mark(train, test):
    from sklearn.impute import SimpleImputer

    return SimpleImputer(strategy="median", add_indicator=True).fit(train).transform(test)


def imputing(learn_from, **options):
    imputer = SimpleImputer(**{"strategy": "median", "add_indicator": True} | options)
    return lambda train, test: imputer.fit(learn_from(train, test)).transform(test)


def tables():
    """Pairs of training rows and test rows."""
    yield pd.DataFrame({"kg": [1, 2, 9, np.nan]}), pd.DataFrame({"kg": [np.nan, 20]})
    yield (
        pd.DataFrame({"age": [1, np.nan, 3, 8], "kg": [2, 4, np.nan, 15]}),
        pd.DataFrame({"age": [np.nan, 6, 7], "kg": [5, np.nan, 9]}),
    )


def as_rows(answer, train, test):
    result = answer(train, test)
    return result.to_numpy() if isinstance(result, pd.DataFrame) else result


def beagles_filling():
    age, kg = pd.Series([2, 3, 4, 5, 11]), pd.Series([2, 4, 6, 8, 15])
    is_collie = pd.Series([0, 1, 0, 1, 1])
    distance = ((age - 4).abs() / 9 + is_collie) / 2
    return kg[distance.nsmallest(3, keep="all").index].median()


def learned_side():
    values = 4 * [[0]] + 4 * [[1]] + 2 * [[np.nan]]
    health = 3 * ["well"] + 5 * ["sick"] + 2 * ["well"]
    tree = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(values, health).tree_
    entropy_left = tree.impurity[1:] @ tree.n_node_samples[1:] / len(values)
    return ["left" if tree.missing_go_to_left[0] else "right", tree.impurity[0] - entropy_left]


EXERCISES = [
    Task(
        name="fill-and-mark",
        solution=fill_and_mark,
        cases=tables,
        run=as_rows,
        describe=lambda train, test: f"train {train.to_dict('list')}, test {test.to_dict('list')}",
        working="The medians come from the training rows, so a new case can come alone.",
        hints=(
            "Make the imputer as in the cell above. Then use fit and transform separately.",
            "Call fit with the training rows, and return what transform makes of the test rows.",
        ),
        mistakes=(
            Mistake(
                imputing(lambda train, test: test),
                "Those are the test rows' own medians. Fit on the training rows.",
            ),
            Mistake(
                imputing(lambda train, test: pd.concat([train, test])),
                "The test rows have changed your medians. Fit on the training rows alone.",
            ),
            Mistake(
                imputing(lambda train, test: train, strategy="mean"),
                "Those are means, which is the default. Ask for strategy='median'.",
            ),
            Mistake(
                imputing(lambda train, test: train, add_indicator=False),
                "The fillings are right. Ask for the indicator columns too.",
            ),
        ),
    ),
    Question(
        name="ask-the-neighbours",
        right=beagles_filling,
        form="a number of kilograms",
        working=(
            "Puppies 2 and 0 are at the distances 0 and 2/18. Puppies 1 and 3 tie at 10/18, so "
            "both count. The median of 2, 4, 6 and 8 is 5."
        ),
        hints=(
            "Work out its distance to puppies 0 to 4: the mean of the gaps in age and in breed.",
            "Two puppies tie for the third place. Take both, and then the median of four values.",
        ),
        mistakes=(
            Mistake(4, "Two puppies tie for the third place, and both of them count."),
            Mistake(6, "Count the gap in breed too, and keep all who tie for the third place."),
            Mistake(7, "That is the mean of all the puppies. Use the nearest ones only."),
        ),
    ),
    Question(
        name="route-the-unknowns",
        right=learned_side,
        form="a list of a side and a number, such as ['right', 0.25]",
        tolerance=0.011,
        working=(
            "All ten are 5 : 5, which is 1 bit. With the unknowns on the left, the sides are 5 : 1 "
            "and 0 : 4, and the gain is 1 − 6/10 × 0.650 = 0.61. On the right it is only 0.12."
        ),
        hints=(
            "Add the two patients to each side in turn, and work out the gain on all ten.",
            "With them on the left, the sides are 5 : 1 and 0 : 4. The entropy of 5 : 1 is 0.650.",
        ),
        mistakes=(
            Mistake(["right", 0.125], "That is the gain with them on the right. Try the left too."),
            Mistake(["left", 0.549], "That is the gain on the eight known cases. Count all ten."),
            Mistake(["left", 0.39], "That is the entropy that is left. Take it from the 1 bit."),
            Mistake(["left", 0.35], "Each side's entropy counts by its share of the ten patients."),
        ),
    ),
    Question(
        name="read-the-interval",
        right=["supports", "open", "open"],
        form="a list of three words, each 'supports', 'contradicts' or 'open'",
        working=(
            "Only the first interval, from 1.8 to 4.2, leaves out 0. The other two hold both "
            "positive and negative differences, whatever the sign of their middle is."
        ),
        hints=(
            "Write each result as an interval, from its lowest to its highest value.",
            "The claim says that the difference is above 0. Which intervals hold 0?",
        ),
        mistakes=(
            Mistake(
                ["supports", "supports", "open"],
                "+2.5 ± 4.0 runs from −1.5 to 6.5, so the true difference may be 0 or below.",
            ),
            Mistake(
                ["supports", "open", "contradicts"],
                "−0.4 ± 3.5 reaches up to 3.1. That does not show that there is no effect.",
            ),
        ),
    ),
]
