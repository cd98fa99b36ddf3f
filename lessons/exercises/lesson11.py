"""Exercises of lesson 11: pruning. Solutions are untyped, as a student would write them."""

import numpy as np
import pandas as pd

import learnkit as lk
from learnkit.course import Mistake, Question, Task
from learnkit.plain.trees import entropy


def profit():
    """Three rare examples among 24, which only `a = w and b = w` covers without a negative."""
    common = ["wxww", "xwww", "wyxx", "ywyy", "zzzz", "wzww", "zwww"]
    X = pd.DataFrame(map(list, 3 * ["wwww", *common]), columns=list("abcd"))
    trace = lk.trace(lk.CN4(prune=True), X, 3 * ["rare", *7 * ["common"]])
    first = trace.filter("rule")[0]
    return first.score


def saving(p, n, q):
    e = q * (p + n)
    if p <= e:
        return 0
    return p * np.log2(p / e) + (n * np.log2(n / (p + n - e)) if n else 0)


def both_terms(p, n, q):
    """The formula with none of its special cases."""
    e = q * (p + n)
    return p * np.log2(p / e) + n * np.log2(n / (p + n - e))


def keep_or_leaf():
    X = pd.DataFrame({"a": list("xxxxxxyzz")})
    trace = lk.trace(lk.DecisionTree(prune=True), X, 6 * ["yes"] + ["no"] + 2 * ["yes"])
    step = trace.filter("prune")[0]
    return [step.expected["keep"], step.expected["leaf"], step.verdict]


EXERCISES = [
    Question(
        name="profit-in-bits",
        right=profit,
        form="a number of bits",
        tolerance=0.025,
        working=(
            "Each example saves log₂ 8 = 3 bits, and each selector costs 0.6 × log₂ 16 = 2.4. "
            "So the profit is 3 × 3 − 2 × 2.4 = 4.2 bits."
        ),
        hints=(
            "Work out what one covered example saves, and what one selector costs.",
            "An example saves log₂ 8 bits. A selector costs 0.6 × log₂(4 × 4).",
        ),
        mistakes=(
            Mistake(9, "That is the saving. The selectors must still be paid for."),
            Mistake(6.6, "The rule has two selectors, and pays for each."),
            Mistake(1, "A selector is charged only 0.6 of its bits."),
            Mistake(-1.8, "Each of the three covered examples saves its bits."),
        ),
    ),
    Task(
        name="write-the-saving",
        solution=saving,
        cases=lambda: [(3, 5, 0.25), (6, 2, 0.5), (3, 0, 0.25), (2, 6, 0.25), (1, 7, 0.25)],
        describe=lambda p, n, q: f"p = {p}, n = {n}, q = {q}",
        working="A complex that is poorer in its class than chance is no rule for that class.",
        hints=(
            "Work out e first. There are two special cases: p is not above e, and n is 0.",
            "Return 0 if p <= e. Add the second term only if n > 0, as log₂ 0 has no value.",
        ),
        mistakes=(
            Mistake(both_terms, "Two cases need an if: no negatives, and p not above e."),
            Mistake(
                lambda p, n, q: both_terms(p, n, q) if p > q * (p + n) else 0,
                "With no negatives, log₂ 0 has no value. Leave the second term out then.",
            ),
            Mistake(
                lambda p, n, q: both_terms(p, n, q) if n else saving(p, n, q),
                "If p is not above e, the complex saves nothing.",
            ),
            Mistake(
                lambda p, n, q: saving(p, n, q) * np.log(2),
                "Bits need the logarithm to base 2, np.log2.",
            ),
        ),
    ),
    Question(
        name="review-the-list",
        right=lambda: [20 * entropy([1, 19]) + 5 * 2, 20 * entropy([2, 18]) + 3 * 2],
        form="a list of two lengths in bits, the one with the rule first",
        tolerance=0.1,
        working=(
            "With the rule: 20 × 0.2864 + 10 = 15.73 bits. Without it: 20 × 0.469 + 6 = 15.38. "
            "The rule goes, although it corrects an error."
        ),
        hints=(
            "A length is the price of all the selectors, plus 20 times an entropy.",
            "The mix 1 : 19 has the entropy 1/20 × log₂ 20 + 19/20 × log₂(20/19) = 0.286.",
        ),
        mistakes=(
            Mistake([5.73, 9.38], "Those are the bits for the errors. Add the selectors' price."),
            Mistake([10.29, 6.47], "The entropy is for one example. Multiply it by all 20."),
            Mistake([11, 8], "An error takes more than one bit. Use 20 times the entropy."),
            Mistake([15.73, 19.38], "Without the rule, its two selectors are not paid for."),
        ),
    ),
    Question(
        name="keep-or-leaf",
        right=keep_or_leaf,
        form="a list of two numbers and a word, such as [1.5, 2.25, 'keep']",
        tolerance=0.025,
        working=(
            "The three pure leaves have 1.24 + 0.75 + 1.00 = 2.99. One leaf has 9 cases and 1 "
            "error, so 2.39. The largest branch is a leaf, so raising it is no other choice."
        ),
        hints=(
            "Look up each of the three leaves in the row for 0 errors, and add.",
            "As one leaf, the node has the counts 8:1. That is 9 cases and 1 error.",
        ),
        mistakes=(
            Mistake([0, 1, "keep"], "Those are the training errors. Use the estimates."),
            Mistake([2.99, 1.28, "leaf"], "As one leaf, the node makes 1 error, not 0."),
            Mistake([2.99, 2.37, "keep"], "The choice with fewer expected errors wins."),
        ),
    ),
]
