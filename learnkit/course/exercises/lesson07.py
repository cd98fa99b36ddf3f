# mypy: allow-untyped-defs
"""Exercises of lesson 7: unknowns in trees. Solutions are untyped, as a student writes them."""

from typing import Any

import pandas as pd

import learnkit as lk
from learnkit.course.exercise import Mistake, Question, Task


def reduced_scores():
    X = pd.DataFrame({"colour": 5 * ["red", "blue"] + 10 * [None]})
    root: Any = lk.trace(lk.DecisionTree("rff"), X, 10 * ["yes", "no"])[1]
    return root.gains.loc["colour", ["gain", "split"]].tolist()


def yellow_melon():
    sound = 6 * ["dull"] + 2 * ["sharp"] + [None]
    X = pd.DataFrame({"sound": sound, "skin": 5 * ["yellow"] + 4 * ["green"]})
    y, melon = 6 * ["ripe"] + 3 * ["unripe"], X.tail(1).assign(skin="yellow")
    trees = (lk.DecisionTree("rf" + letter).fit(X, y) for letter in "scfh")
    return [tree.predict_proba(melon)[0, 0] for tree in trees]


def weights_in_the_middle_branch():
    X = pd.DataFrame({"size": 6 * ["large"] + 3 * ["medium"] + ["small"] + 2 * [None]})
    y = 6 * ["yes"] + 6 * ["no"]
    traces: Any = (lk.trace(lk.DecisionTree(f"r{letter}f"), X, y) for letter in "icfa")
    return [trace[2].to_frame()["size = medium"].sum() for trace in traces]


def fraction(values, weights, outcome):
    share = weights[values == outcome].sum() / weights[values.notna()].sum()
    return weights * (values == outcome) + weights * values.isna() * share


def sending(share, values, weights, outcome):
    return weights * (values == outcome) + weights * values.isna() * share


def share_of_all(values, weights, outcome):
    return sending(weights[values == outcome].sum() / weights.sum(), values, weights, outcome)


def share_of_rows(values, weights, outcome):
    return sending((values == outcome).sum() / values.count(), values, weights, outcome)


def equal_shares(values, weights, outcome):
    return sending(1 / values.nunique(), values, weights, outcome)


def whole_again(values, weights, outcome):
    return fraction(values, weights, outcome) / weights.where(values.isna(), 1)


def weighted_columns():
    for values, weights in [
        (["a", "b"], [1, 1]),
        (["a", "b", None], [1, 1, 1]),
        (["a", "a", "b", None], [1, 1, 1, 1]),
        (["a", "b", None], [1, 0.25, 1]),
        ([None, "a", "b", "c", None], [0.5, 0.5, 1, 1, 0.2]),
    ]:
        for outcome in "ab":
            yield pd.Series(values), pd.Series(weights, dtype=float), outcome


EXERCISES = [
    Question(
        name="reduce-the-gain",
        right=reduced_scores,
        form="two numbers, in a list such as [0.25, 1.25]",
        working=(
            "The known cases gain 1 bit, and they are half of all, so the gain is 1/2. The sizes "
            "5 : 5 : 10 give 3/2. The ratio is 1/3, where the letter i would give 1."
        ),
        hints=(
            "First find the gain on the known cases alone, then multiply by their share.",
            "The unknowns count as a third outcome. A mix of 2 : 1 : 1 has entropy 3/2.",
        ),
        mistakes=(
            Mistake([1, 1], "That is the letter i. Under r the unknown cases count, twice."),
            Mistake([0.5, 1], "The gain is right. The unknowns are one more group in the split."),
            Mistake([1, 1.5], "The split is right. Now reduce the gain to the known share."),
        ),
    ),
    Question(
        name="weigh-the-branch",
        right=weights_in_the_middle_branch,
        form="four numbers, in a list such as [1, 2.5, 3, 4]",
        working=(
            "To its own 3, i adds nothing, nor does c, which sends both to large. f adds "
            "2 × 3/10, and a adds both cases whole."
        ),
        hints=(
            "The three medium cases go there under every letter. What do the two unknown add?",
            "Under f, the shares are those of the ten known cases.",
        ),
        mistakes=(
            Mistake([3, 3, 3.5, 5], "Under f, divide by the 10 known cases, not by all 12."),
            Mistake([3, 3, 3.3, 4], "Two cases are unknown, not one."),
            Mistake([3, 3, 11 / 3, 5], "The branches do not get equal fractions."),
            Mistake([3, 5, 3.6, 5], "Under c they go with the most common value. Is it medium?"),
        ),
    ),
    Task(
        name="write-letter-f",
        solution=fraction,
        cases=weighted_columns,
        describe=lambda v, w, outcome: (
            f"values {list(v.fillna('?'))}, weights {w.tolist()} and outcome {outcome!r}"
        ),
        working="Over all the branches, each case's pieces add up to the weight that it came with.",
        hints=(
            "A known case sends all of its weight or none. values.isna() marks the others.",
            "The branch's share is weights[values == outcome].sum() over the sum of the known "
            "weights. An unknown case sends that share of its own weight.",
        ),
        mistakes=(
            Mistake(share_of_all, "Divide by the known weight only, or some weight gets lost."),
            Mistake(share_of_rows, "You count rows. A case may be a fraction, so add up weights."),
            Mistake(equal_shares, "A branch with more known weight gets a larger fraction."),
            Mistake(whole_again, "An unknown case sends a share of its own weight, not of 1."),
        ),
    ),
    Question(
        name="yellow-melon",
        right=yellow_melon,
        form="four probabilities, in a list such as [0.5, 0, 1, 1 / 3]",
        working=(
            "Every yellow melon was dull, so s and c both reach the leaf for dull and yellow: 1. "
            "f gives 3/4 × 1 + 1/4 × 0. h never looks at the skin, and says 2/3 again."
        ),
        hints=(
            "Shapiro's guess depends on the skin. How did the yellow melons sound?",
            "The leaf for dull and yellow is purely ripe, and the one for sharp purely unripe.",
        ),
        mistakes=(
            Mistake([0, 1, 3 / 4, 2 / 3], "Shapiro's tree guessed sharp for a green melon only."),
            Mistake([1, 1, 1 / 2, 2 / 3], "Under f the branches count by their shares."),
            Mistake([1, 1, 3 / 4, 1], "Under h the melon stops at the root, with its 6 : 3."),
            Mistake([1, 1, 3 / 4, 3 / 4], "The root holds all nine melons, tapped or not."),
        ),
    ),
]
