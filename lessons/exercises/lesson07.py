"""Exercises of lesson 7: unknowns in trees. Solutions are untyped, as a student writes them."""

import pandas as pd

import learnkit as lk
from learnkit.course import Mistake, Question, Task


def reduced_scores():
    X = pd.DataFrame({"colour": 5 * ["red", "blue"] + 10 * [None]})
    root = lk.trace(lk.DecisionTree("rff"), X, 10 * ["yes", "no"])[1]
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
    traces = (lk.trace(lk.DecisionTree(f"r{letter}f"), X, y) for letter in "icfa")
    return [trace[2].to_frame()["size = medium"].sum() for trace in traces]


def rff_by_hand():
    skin = ["yellow", "green", "yellow", "yellow", "yellow", "green", "green", "yellow"]
    X = pd.DataFrame({"skin": skin, "kilos": [1, 2, 2, 4, 5, 5, None, None]})
    tree = lk.DecisionTree("rff").fit(X, 3 * ["unripe"] + 2 * ["ripe"] + 2 * ["unripe"] + ["ripe"])
    below_yellow = tree.nodes_[2].test
    new = pd.DataFrame({"skin": ["yellow", None], "kilos": [None, 2]})
    return [below_yellow.threshold, *tree.predict_proba(new)[:, 0].tolist()]


class EqualShares(lk.trees.Partitioning):
    letter, name = "e", "equal shares"
    sentence = "send equal shares to the branches that have known cases"

    def send(self, fork):
        has_cases = fork.shares > 0
        return lk.trees.Route(spread=has_cases / has_cases.sum())


def spreading(spread):
    """The same letter with another spread, given as a function of the known shares."""

    def send(self, fork):
        return lk.trees.Route(spread=spread(fork.shares))

    return type("EqualShares", (EqualShares,), {"send": send})


def spread_at_a_fork(letter, shares):
    """What a letter sends at the test on B, where the known weight has these shares."""
    known = [f"b{b}" for b, share in enumerate(shares) for _ in range(round(4 * share))]
    others = [f"b{b}" for b in range(len(shares))] * 3  # they give B all its values
    X = pd.DataFrame({"A": 5 * ["p"] + len(others) * ["q"], "B": [*known, None, *others]})
    y = [*known, known[0], *len(others) * ["other"]]
    steps = lk.trace(lk.DecisionTree(("r", letter, "f")), X, y).filter("partition")
    return steps[1].unknown_sent.tolist()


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
    Task(
        name="write-a-letter",
        solution=EqualShares,
        cases=lambda: [([0.5, 0.5],), ([0.75, 0.25],), ([0.75, 0, 0.25],), ([0.5, 0.25, 0.25],)],
        run=spread_at_a_fork,
        describe=lambda shares: f"a fork with the shares {shares}",
        working="The spread adds up to 1, so the ledger shows the case as split.",
        hints=(
            "fork.shares > 0 is an array of True and False, which count as 1 and 0.",
            "Divide that array by its sum, and return lk.trees.Route(spread=...) with it.",
        ),
        mistakes=(
            Mistake(spreading(lambda shares: shares), "That is f. Make the shares equal."),
            Mistake(
                spreading(lambda shares: shares > 0),
                "Each branch gets the whole case. Divide by the number of those branches.",
            ),
            Mistake(
                spreading(lambda shares: [1 / len(shares)] * len(shares)),
                "A branch with no known case must get nothing.",
            ),
        ),
    ),
    Question(
        name="rff-by-hand",
        right=rff_by_hand,
        form="three numbers, in a list such as [1.5, 0.25, 1 / 3]",
        working=(
            "Skin wins at the root, with a ratio of 0.364 against 0.221. The yellow melons are "
            "divided at 3 kilos, and half of the unweighed one goes each way, which gives the "
            "leaves 0.5 : 2 and 2.5 : 0. So ripe's shares are 1/2 × 0.2 + 1/2 × 1, and "
            "3/8 × 0 + 5/8 × 0.2."
        ),
        hints=(
            "At the root, the gain of kilos is reduced to 6/8 of itself, and skin wins.",
            "The leaf for light yellow melons holds 2 unripe melons and half of a ripe one.",
        ),
        mistakes=(
            Mistake([3, 0.5, 0], "A piece of the unweighed ripe melon lies in each yellow leaf."),
            Mistake([3, 0.6, 0.1], "The branches of skin count by their shares, 3/8 and 5/8."),
            Mistake(
                [3, 0.6, 0.5 / 5.5], "Combine the leaves' shares of the vote, not their counts."
            ),
        ),
    ),
    Question(
        name="yellow-melon",
        right=yellow_melon,
        form="four shares of the vote, in a list such as [0.5, 0, 1, 1 / 3]",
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
