"""Exercises of lesson 8: meta-objects. Solutions are untyped, as a student would write them."""

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier

import learnkit as lk
from learnkit.course import Mistake, Question, Task


def trace_of_guessers(rows, learners, folds):
    """A combiner on two equal classes. Out of fold, a memoriser can only guess as these do."""
    X, y = pd.DataFrame({"number": range(rows)}), ["flu", "cold"] * (rows // 2)
    base = [(f"guesser {n}", DummyClassifier()) for n in range(learners)]
    return lk.trace(lk.MetaCombiner(base, "vote", folds, progress=False), X, y)


def one_left_out():
    return round(10 * trace_of_guessers(10, 1, folds=10).model.accuracy_.iloc[0])


def combiner_counts():
    trace = trace_of_guessers(200, 6, folds=5)
    examined = [step for step in trace if step.kind == "examine"]
    trained = len(examined) + len(trace.model.base_)
    return [len(examined[0].genuine), len(trace.model.meta_table_), trained]


def vote_and_meta_rules():
    counts = {"fff f": 4, "ccc c": 3, "ccc f": 1, "ffc c": 3, "ffc f": 1, "ccf c": 2}
    rows = [list(row.replace(" ", "")) for row, n in counts.items() for _ in range(n)]
    table = pd.DataFrame(rows, columns=["A", "B", "C", "truth"])
    decisions, truth = table[["A", "B", "C"]], table["truth"]
    learned = lk.CN4(ordered=True).fit(decisions, truth).predict(decisions)
    return [int((decisions.mode(axis=1)[0] == truth).sum()), int((learned == truth).sum())]


def out_of_fold(learner, X, y, fold_of):
    decisions = y.copy()
    for fold in np.unique(fold_of):
        examining = fold_of == fold
        learner.fit(X[~examining], y[~examining])
        decisions[examining] = learner.predict(X[examining])
    return decisions


def in_sample(learner, X, y, fold_of):
    return learner.fit(X, y).predict(X)


def trains_on_the_fold(learner, X, y, fold_of):
    decisions = y.copy()
    for fold in np.unique(fold_of):
        examining = fold_of == fold
        decisions[~examining] = learner.fit(X[examining], y[examining]).predict(X[~examining])
    return decisions


def in_fold_order(learner, X, y, fold_of):
    return out_of_fold(learner, X, y, fold_of).iloc[np.argsort(fold_of, kind="stable")]


def first_fold_only(learner, X, y, fold_of):
    return out_of_fold(learner, X, y, fold_of).where(fold_of == 0, y)


def folded_tables():
    X, y = lk.load("weather-nominal")
    backwards = X.iloc[::-1], y.iloc[::-1]  # so that a row's label is not its position
    for X_part, y_part, S in [(X[:6], y[:6], 2), (X, y, 3), (*backwards, 4)]:
        yield lk.CN4(), X_part.copy(), y_part.copy(), np.arange(len(X_part)) % S


EXERCISES = [
    Question(
        name="memoriser-left-out",
        right=one_left_out,
        form="a whole number from 0 to 10",
        working=(
            "Hold out a flu, and the other nine are 4 flu and 5 cold, so it says cold. Hold out a "
            "cold, and it says flu. Folds can make a learner look worse than it is, too."
        ),
        hints=(
            "The patient who is held out is new to the memoriser. What does it say for a new one?",
            "Hold out one patient with flu. Which class is most common among the other nine?",
        ),
        mistakes=(
            Mistake(10, "That is its in-sample score. Here it has never seen the patient."),
            Mistake(5, "It would get 5 if it always said the same. Count the other nine patients."),
            Mistake(6, "That was with six flu and four cold. Now there are five of each."),
        ),
    ),
    Question(
        name="beat-the-vote",
        right=vote_and_meta_rules,
        form="two whole numbers, the vote's first, in a list such as [7, 7]",
        working=(
            "The vote gets 4 + 3 + 1 + 2 = 10. Meta-rules may give each line its most common true "
            "class, and get 4 + 3 + 3 + 2 = 12: say flu only if all three do."
        ),
        hints=(
            "All the patients in one line look alike to the second level, so they get one answer.",
            "The vote answers as two of the three do. Meta-rules can take a line's larger count.",
        ),
        mistakes=(
            Mistake([10, 14], "Patients in one line must get the same answer, so some stay wrong."),
            Mistake([10, 10], "Meta-rules may overrule the majority. Look at the third line."),
            Mistake([12, 12], "In the third line two of the three say flu, so the vote does too."),
        ),
    ),
    Question(
        name="combiner-counts",
        right=combiner_counts,
        form="three whole numbers, in a list such as [100, 100, 10]",
        working=(
            "Four folds of 40 train each classifier. Each example is examined once, and gives one "
            "meta-object. There are 6 × 5 classifiers for the folds, and 6 final ones."
        ),
        hints=(
            "Follow one example: how often is it examined, and how often does it train?",
            "A meta-object holds all six decisions. Do not forget the final training.",
        ),
        mistakes=(
            Mistake([160, 200, 30], "After the folds, each base learner is trained once more."),
            Mistake([160, 200, 37], "The meta-classifier is not a base classifier."),
            Mistake([40, 200, 36], "40 examples are examined. The others do the training."),
            Mistake([160, 1200, 36], "The six decisions on one example make one meta-object."),
            Mistake([160, 40, 36], "Every fold takes its turn, and adds its meta-objects."),
        ),
    ),
    Task(
        name="out-of-fold-loop",
        solution=out_of_fold,
        cases=folded_tables,
        describe=lambda _, X, y, fold_of: f"weather days {list(X.index)} in folds {fold_of}",
        working="Each row is decided once, by a classifier that never saw it.",
        hints=(
            "For each fold, examining = fold_of == fold marks its rows, and ~examining the rest.",
            "Start from decisions = y.copy(). Fit on X[~examining] and y[~examining], and store "
            "the predictions for X[examining] in decisions[examining].",
        ),
        mistakes=(
            Mistake(in_sample, "Those are in-sample decisions. Leave the fold out of training."),
            Mistake(trains_on_the_fold, "You train on the fold and classify the rest. Swap them."),
            Mistake(in_fold_order, "The decisions are right, but they must be in the order of X."),
            Mistake(first_fold_only, "Only the first fold is decided. Is return inside the loop?"),
        ),
    ),
]
