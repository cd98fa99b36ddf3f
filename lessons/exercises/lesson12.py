"""Exercises of lesson 12: inspecting rules. Solutions are untyped, as a student would write."""

import numpy as np
import pandas as pd
from scipy.stats import binomtest
from sklearn.metrics import balanced_accuracy_score, precision_score, recall_score

import learnkit as lk
from learnkit.course import Mistake, Question, Task


def fraud_figures():
    payments = np.repeat(["fraud", "fraud", "honest", "honest"], [16, 4, 64, 116])
    predicted = np.repeat(["fraud", "honest", "fraud", "honest"], [16, 4, 64, 116])
    scores = recall_score, precision_score, balanced_accuracy_score
    return [float(score(payments == "fraud", predicted == "fraud")) for score in scores]


def cost(y, predicted, miss):
    ill, alarm = y == "hypothyroid", predicted == "hypothyroid"
    return miss * (ill & ~alarm).sum() + (~ill & alarm).sum()


def patients(letters):
    return np.array([{"h": "hypothyroid", "n": "negative"}[letter] for letter in letters])


def two_lists():
    X, y = pd.DataFrame({"tsh": [1.0, 2.0, 9.0]}), ["negative", "negative", "hypothyroid"]
    texts = [
        "IF tsh > 6 THEN hypothyroid\nOTHERWISE negative",
        "IF tsh <= 6 THEN negative\nOTHERWISE hypothyroid",
    ]
    models = [lk.RuleList(text, ordered=True).fit(X, y) for text in texts]
    return [model.explain({"tsh": np.nan}).prediction for model in models]


def cells_to_find_out():
    X, y = pd.DataFrame({"tsh": [1.0, 9.0], "fti": [120.0, 55.0]}), ["negative", "hypothyroid"]
    text = "IF tsh > 5.95 and fti <= 70.5 THEN hypothyroid\nOTHERWISE negative"
    three = pd.DataFrame({"tsh": np.nan, "fti": [55, 120, np.nan]})
    return lk.RuleList(text, ordered=True).fit(X, y).to_find_out(three).map(len).tolist()


EXERCISES = [
    Question(
        name="how-sure-is-it",
        right=lambda: [float(end) for end in binomtest(9, 12).proportion_ci(method="wilson")],
        form="a list of two numbers between 0 and 1, the lower first",
        tolerance=0.02,
        working=(
            "With the four added rows, p = 11/16 = 0.69 and the margin is 0.23. That gives 0.46 to "
            "0.92, and Wilson's formula gives 0.47 to 0.91. Twelve rows leave much open."
        ),
        hints=(
            "First add two rows that are right and two that are wrong.",
            "Then N = 16 and p = 11/16. The margin is 2 × √(p × (1 − p) / 16).",
        ),
        mistakes=(
            Mistake([0.5, 1.0], "Add the four imaginary rows first. They pull p towards one half."),
            Mistake([0.57, 0.8], "The margin is two times the square root."),
            Mistake([0.42, 0.96], "Divide by N = 16, which counts the four added rows too."),
            Mistake([46, 92], "Give shares between 0 and 1, not percentages."),
        ),
    ),
    Question(
        name="read-the-matrix",
        right=fraud_figures,
        form="a list of three numbers between 0 and 1",
        working=(
            "Recall is 16/20 and precision is 16/80. The recall of honest is 116/180, so the mean "
            "of the two recalls is 0.72. Four alarms in five are false."
        ),
        hints=(
            "Recall divides by all the frauds. Precision divides by all the alarms.",
            "Balanced accuracy is the mean of 16/20 and the same share for honest.",
        ),
        mistakes=(
            Mistake([0.2, 0.8, 0.722], "Recall starts from the 20 true frauds."),
            Mistake([0.8, 0.2, 0.5], "Take the mean of two recalls, not of recall and precision."),
            Mistake([0.8, 0.2, 0.66], "That is plain accuracy. Take the mean of the two recalls."),
            Mistake([0.8, 0.25, 0.722], "Precision divides by all the alarms: 16 + 64."),
        ),
    ),
    Task(
        name="price-the-errors",
        solution=cost,
        cases=lambda: [
            (patients(y), patients(predicted), miss)
            for y, predicted, miss in [
                ("h", "n", 10),
                ("n", "h", 10),
                ("hn", "hn", 10),
                ("hhhnnn", "hnnhnn", 5),
            ]
        ],
        describe=lambda y, predicted, miss: (
            f"y = {y.tolist()}, predicted = {predicted.tolist()}, miss = {miss}"
        ),
        working="Accuracy is the special case in which both kinds of error cost the same.",
        hints=(
            "Count the misses and the false alarms apart. A right answer costs nothing.",
            'The misses are ((y == "hypothyroid") & (predicted == "negative")).sum().',
        ),
        mistakes=(
            Mistake(
                lambda y, predicted, miss: cost(predicted, y, miss),
                "The two kinds are exchanged. A miss is an ill patient who is called negative.",
            ),
            Mistake(
                lambda y, predicted, miss: miss * cost(y, predicted, 1),
                "Only a miss has the high price. A false alarm costs 1.",
            ),
            Mistake(
                lambda y, predicted, miss: cost(y, predicted, miss) - cost(y, predicted, 0),
                "The false alarms cost something too: 1 each.",
            ),
            Mistake(
                lambda y, predicted, miss: cost(y, predicted, miss) / len(y),
                "Give the total cost, not the mean.",
            ),
        ),
    ),
    Question(
        name="which-to-measure",
        right=cells_to_find_out,
        form="a list of three whole numbers: for Ann, Ben and Cleo",
        working=(
            "Ann meets the other selectors, so her tsh decides. Ben's fti already stops the rule. "
            "Cleo needs a high tsh and a low fti together, so her class depends on both."
        ),
        hints=(
            "The class changes only if the rule fires. Which values would make it fire?",
            "A cell also counts if it changes the class once another cell has been found out.",
        ),
        mistakes=(
            Mistake([1, 1, 2], "Try a high tsh for Ben. Does the rule fire with his fti of 120?"),
            Mistake([1, 0, 0], "Neither of Cleo's cells is enough alone. Try them together."),
            Mistake([1, 0, 1], "With only one of Cleo's cells known, the rule cannot fire."),
        ),
    ),
    Question(
        name="two-ways-to-write-it",
        right=two_lists,
        form="a list of two classes, each 'hypothyroid' or 'negative'",
        working=(
            "Under Missing, an unknown satisfies neither bound, so the patient goes to OTHERWISE "
            "in both lists. Whoever writes the default rule decides about the unknowns."
        ),
        hints=(
            "Under Missing, unknown is one more value. Is that value above 6? Is it at most 6?",
            "No rule fires in either list.",
        ),
        mistakes=(
            Mistake(["negative", "negative"], "An unknown is not a small number. tsh <= 6 fails."),
            Mistake(["hypothyroid", "hypothyroid"], "An unknown is not a large number either."),
            Mistake(["hypothyroid", "negative"], "That is Anyvalue, where an unknown passes all."),
        ),
    ),
]
