"""Exercises of lesson 5: why values go missing. Solutions are untyped, as a student's would be."""

import pandas as pd

import learnkit as lk
from learnkit.course import Mistake, Question, Task


def pension_score():
    X, y = lk.load("labor")
    rules = lk.CN4("missing").fit(X[["pension"]], y).rules_
    return next(r.score for r in rules if r.text == "IF pension is unknown THEN class = good")


def leaked_score():
    tosses = ["heads", "heads", "tails", *[None] * 7, "heads", "tails", "tails", *[None] * 7]
    rules = lk.CN4("common").fit(pd.DataFrame({"coin": tosses}), ["sick"] * 10 + ["well"] * 10)
    return next(r.score for r in rules.rules_ if r.text == "IF coin = heads THEN class = sick")


def fill(train, test):
    return test.fillna(train.mode()[0])


def columns():
    """Pairs of a training column and a test column."""
    pairs = [("aab", "b?"), ("abb?", "aaa??"), ("??ccb?a", "?b?")]
    return [tuple(pd.Series([None if v == "?" else v for v in c]) for c in pair) for pair in pairs]


EXERCISES = [
    Question(
        name="name-the-mechanism",
        right=lambda: ["value", "random", "column"],
        form="a list of three words, each 'random', 'column' or 'value'",
        working=(
            "The scale fails because of the very weight that is lost. The coffee knows nothing "
            "about the patients. The age that decides is there in the table for all to see."
        ),
        hints=(
            "For each story, ask what you would need to know to guess that the cell is blank.",
            "Would you need nothing, a value in another column, or the lost value itself?",
        ),
        mistakes=(
            Mistake(
                ["value", "random", "random"],
                "Statisticians call story 3 'missing at random', but its blanks do have a reason. "
                "Our word 'random' is only for blanks that have none. Where is the reason?",
            ),
            Mistake(
                ["value", "column", "random"],
                "'Missing at random' is not our 'random': its reason is in another column. Which "
                "story has a reason in the table, and which has no reason at all?",
            ),
            Mistake(
                ["MNAR", "MCAR", "MAR"],
                "Those are the right statistical names. Now give our word for each.",
            ),
            Mistake(
                ["column", "random", "column"],
                "No other column decides whether the scale fails. Which value does?",
            ),
            Mistake(
                ["column", "random", "value"],
                "The scale's reason is the lost weight itself. The age is in a column of its own.",
            ),
            Mistake(
                ["random", "random", "column"],
                "The scale does not fail by accident. Whose weights does it lose?",
            ),
            Mistake(
                ["value", "random", "value"],
                "It is not the blood pressure that decides whether it is taken. What does?",
            ),
        ),
    ),
    Question(
        name="blank-as-evidence",
        right=pension_score,
        form="a number between 0 and 1",
        working="The rule covers 28 good and 2 bad contracts: (28 + 1) / (30 + 2) = 29/32.",
        hints=(
            "The rule covers the contracts in the row True of the table.",
            "Laplace is (covered of the rule's class + 1) / (all covered + number of classes).",
        ),
        mistakes=(
            Mistake(
                28 / 30, "That is the plain precision. Laplace adds one example of each class."
            ),
            Mistake(29 / 39, "Divide by what the rule covers, not by all the good contracts."),
            Mistake(10 / 29, "Those are the contracts whose pension is known."),
        ),
    ),
    Question(
        name="choose-a-routine",
        right=["fraction", "ignore", "missing"],
        form="a list of the words 'ignore', 'missing' and 'fraction', in some order",
        working=(
            "In table 1 the reason for the blanks will change, so no rule should rest on them, and "
            "too few rows are complete to drop the others. In table 2, dropping 20 rows costs "
            "nothing. In table 3 a blank is evidence, and will stay so."
        ),
        hints=(
            "Ask of each table: how many rows are complete, and what will a blank mean tomorrow?",
            "Missing needs a reason that stays the same. Ignore needs many complete rows.",
        ),
        mistakes=(
            Mistake(
                ["missing", "ignore", "missing"],
                "In table 1, Missing would learn that a blank means well. Will it still mean that?",
            ),
            Mistake(
                ["ignore", "ignore", "missing"],
                "In table 1 nearly every row has a blank. What would Ignore learn from?",
            ),
            Mistake(
                ["fraction", "ignore", "fraction"],
                "In table 3 the known debts are the small ones, so Fraction would guess too low.",
            ),
            Mistake(
                ["fraction", "ignore", "ignore"],
                "In table 3, Ignore would drop the very people whom the bank must recognise.",
            ),
            Mistake(
                ["fraction", "missing", "missing"],
                "In table 2 a blank means nothing, so Missing could only learn accidents from it.",
            ),
        ),
    ),
    Question(
        name="leaked-score",
        right=leaked_score,
        form="a number between 0 and 1",
        working=(
            "All 7 blanks of the sick become heads, and all 7 of the well become tails. So heads "
            "covers 9 sick and 1 well: (9 + 1) / (10 + 2) = 5/6, from a coin."
        ),
        hints=(
            "The known tosses are as before, so each class gets the same filling as before.",
            "Fill in the 14 blanks, count the heads in each class, and use Laplace.",
        ),
        mistakes=(
            Mistake(3 / 5, "That counts the known tosses only. The learner counts the filled too."),
            Mistake(9 / 10, "That is the plain precision. Laplace adds one example of each class."),
            Mistake(10 / 19, "The blanks of the well are filled by their own class: with tails."),
            Mistake(5 / 7, "That was with two blanks in each class. Now there are seven."),
        ),
    ),
    Task(
        name="honest-filling",
        solution=fill,
        cases=columns,
        describe=lambda *pair: "train {}, test {}".format(*(" ".join(c.fillna("?")) for c in pair)),
        working="The filling comes from the training rows alone, and from nobody's class.",
        hints=(
            "A column's mode() lists its most common values, and fillna(value) fills its blanks.",
            "Take the first entry of train.mode(), and hand it to test.fillna.",
        ),
        mistakes=(
            Mistake(
                lambda train, test: test.fillna(test.mode()[0]),
                "That is the test set's most common value. A new case comes with no test set.",
            ),
            Mistake(
                lambda train, test: test.fillna(pd.concat([train, test]).mode()[0]),
                "The test rows have a say in your filling. Count the training rows alone.",
            ),
            Mistake(
                lambda train, test: test.fillna(train.mode()),
                "mode() gives a Series, which fillna matches row by row. Take its first entry.",
            ),
            Mistake(
                lambda train, test: train.fillna(train.mode()[0]),
                "That is the training column, filled. Return the test column.",
            ),
        ),
    ),
]
