"""Exercises of lesson 6: growing trees. Solutions are untyped, as a student would write them."""

import numpy as np
import pandas as pd

import learnkit as lk
from learnkit.course import Mistake, Question, Task


def scores_of_size():
    X = pd.DataFrame({"size": 4 * ["large"] + 2 * ["medium"] + 2 * ["small"]})
    y = ["ripe", "ripe", "ripe", "unripe", "ripe", "unripe", "unripe", "unripe"]
    root = lk.trace(lk.DecisionTree(), X, y)[1]
    return root.gains.loc["size", ["gain", "split", "ratio"]].tolist()


def winner_of_four():
    tests = {"A": (0.50, 2.5), "B": (0.12, 0.3), "C": (0.36, 1.2), "D": (0.26, 0.8)}
    mean = np.mean([gain for gain, _ in tests.values()])
    ratios = {name: gain / split for name, (gain, split) in tests.items() if gain >= mean}
    return max(ratios, key=ratios.get)


def leaves_for_the_lamp():
    X = pd.DataFrame({"upstairs": ["up", "up", "down", "down"], "downstairs": 2 * ["up", "down"]})
    return lk.DecisionTree().fit(X, ["lit", "dark", "dark", "lit"]).n_leaves_


def whole_tree():
    sound = ["dull", "sharp", "dull", "flat", "dull", "sharp", "sharp", "sharp"]
    X = pd.DataFrame({"sound": sound, "kilos": [1, 1, 2, 2, 4, 4, 4, 6]})
    tree = lk.DecisionTree().fit(X, 4 * ["unripe"] + ["ripe", "unripe", "ripe", "ripe"])
    root = tree.nodes_[0].test
    flat = tree.explain({"sound": "flat", "kilos": 5})
    sharp = tree.explain({"sound": "sharp", "kilos": 4})
    return [root.threshold, tree.n_leaves_, float(flat.proba["ripe"]), str(sharp.prediction)]


def gain_ratio(values, classes):
    def entropy(series):
        shares = series.value_counts(normalize=True)
        return (shares * np.log2(1 / shares)).sum()

    left = sum(len(group) / len(classes) * entropy(group) for _, group in classes.groupby(values))
    return (entropy(classes) - left) / entropy(values)


def bits(series):
    shares = series.value_counts(normalize=True)
    return -(shares * np.log2(shares)).sum()


def gain_alone(values, classes):
    return gain_ratio(values, classes) * bits(values)


def groups_count_equally(values, classes):
    return (bits(classes) - classes.groupby(values).apply(bits).mean()) / bits(values)


def over_the_classes(values, classes):
    return gain_alone(values, classes) / bits(classes)


def entropy_left(values, classes):
    return (bits(classes) - gain_alone(values, classes)) / bits(values)


def columns_and_classes():
    for values, classes in [("aabb", "yynn"), ("abcd", "yynn"), ("aaab", "yynn")]:
        yield pd.Series(list(values)), pd.Series(list(classes))
    X, y = lk.load("weather-nominal")
    yield from ((X[name], y) for name in X)


EXERCISES = [
    Question(
        name="gain-ratio-by-hand",
        right=scores_of_size,
        form="three numbers, to two decimals, in a list such as [0.12, 1.23, 0.45]",
        working=(
            "The entropy left is 4/8 × 0.811 + 2/8 × 1 + 2/8 × 0 = 0.656, so the gain is 0.344. "
            "The sizes 4 : 2 : 2 give 3/2, and 0.344 / 1.5 = 0.230."
        ),
        hints=(
            "Every mix that you need is in the table of entropies above.",
            "The groups have entropies 0.811, 1 and 0, and hold 4/8, 2/8 and 2/8 of the melons.",
        ),
        mistakes=(
            Mistake([0.656, 1.5, 0.437], "That is the entropy left. The gain is 1 bit minus that."),
            Mistake([0.396, 1.5, 0.264], "Count each group by its share of the melons."),
            Mistake([0.344, 1.585, 0.217], "The three groups are not equal: they are 4 : 2 : 2."),
            Mistake([0.344, 1, 0.344], "Split information is about sizes, not about classes."),
        ),
    ),
    Task(
        name="write-gain-ratio",
        solution=gain_ratio,
        cases=columns_and_classes,
        describe=lambda values, classes: f"values {list(values)} and classes {list(classes)}",
        working="One function serves twice: entropy of the classes, and entropy of the values.",
        hints=(
            "Loop with: for outcome, group in classes.groupby(values). Each group is a Series.",
            "Add up len(group) / len(classes) * entropy(group), and subtract that "
            "from entropy(classes). The split information is entropy(values).",
        ),
        mistakes=(
            Mistake(gain_alone, "That is the gain. Now divide by the split information."),
            Mistake(groups_count_equally, "A large group must count for more than a small one."),
            Mistake(over_the_classes, "Divide by the entropy of the values, not of the classes."),
            Mistake(
                entropy_left, "You divide the entropy that is left. The gain is what was removed."
            ),
        ),
    ),
    Question(
        name="which-test-wins",
        right=winner_of_four,
        form="one of 'A', 'B', 'C' and 'D'",
        working="The mean gain is 0.31, so only A and C compete. Their ratios are 0.2 and 0.3.",
        hints=(
            "There are two stages: first the guard, and then the ratio.",
            "Leave out each test whose gain is below the mean of the four gains.",
        ),
        mistakes=(
            Mistake("A", "A has the highest gain, but it pays for its many outcomes."),
            Mistake("B", "B has the highest ratio. Does it pass the guard?"),
            Mistake("D", "Work out the mean gain again, over all four tests."),
        ),
    ),
    Question(
        name="grow-a-whole-tree",
        right=whole_tree,
        form="three numbers and a class, in a list such as [1.5, 2, 0.25, 'unripe']",
        working=(
            "At the root, kilos <= 3 gains 0.549 and sound 0.110. Above 3 kilos, sound and "
            "kilos <= 5 tie, so sound wins. Its flat branch is empty, and answers with its "
            "parent's 3 : 1. The sharp melons are divided at 5 kilos. The two of 4 kilos cannot "
            "be divided, and their tie goes to ripe."
        ),
        hints=(
            "At the root, try the thresholds 1.5, 3 and 5. One side of the best is pure.",
            "Among the four heavy melons, both tests leave the groups (1 : 0) and (2 : 1). Which "
            "column comes first, and how many branches does its test have?",
        ),
        mistakes=(
            Mistake([2, 5, 0.75, "ripe"], "A threshold lies halfway between two values."),
            Mistake([3, 4, 0.75, "ripe"], "Count the empty leaf, and try the sharp melons again."),
            Mistake([3, 5, 3 / 8, "ripe"], "An empty leaf answers as its parent, not as the root."),
            Mistake([3, 5, 0.75, "unripe"], "A tie goes to the first class in the alphabet."),
        ),
    ),
    Question(
        name="staircase-lamp",
        right=leaves_for_the_lamp,
        form="a whole number",
        working=(
            "Either switch alone leaves two groups of 1 : 1, so it gains nothing, and the root "
            "becomes the only leaf. Attributes that matter only together are invisible to the "
            "learner, unless something else happens to divide the cases first."
        ),
        hints=(
            "When upstairs is up, how mixed is the lamp? And when it is down?",
            "Both gains are 0. What becomes of a node where no test gains anything?",
        ),
        mistakes=(
            Mistake(4, "That is the tree that you would draw. What does its first test gain?"),
            Mistake(2, "The learner makes a test only if it gains something."),
            Mistake(0, "A root with no test is itself a leaf."),
        ),
    ),
]
