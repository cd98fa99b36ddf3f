"""Exercises of lesson 10: your own data. Solutions are untyped, as a student would write them."""

from typing import Any

import pandas as pd
from sklearn.dummy import DummyClassifier

import learnkit as lk
from learnkit.course import Mistake, Question, Task

PATIENTS = b"""region,pain,pulse,outcome
EU,None,66,lived
NA,mild,NA,died
EU,?,-1,lived
NA,None,,lived
,severe,0,died
"""
MARKED = [
    b"region,pulse,outcome\nEU,66,lived\nNA,NA,died\nNA,70,lived\n",
    b"region,pulse,outcome\nEU,66,lived\nNA,,died\nNA,70,lived\n",
    b"pain,pulse,outcome\nmild,66,lived\nNone,NA,died\nNA,70,lived\n",
]
BANK = """IF debts = yes THEN refuse
IF income <= 20 and age <= 30 THEN refuse
OTHERWISE grant"""
BIRDS = b"""row,species,island,bill_length_mm,sex
0,Adelie,3,39.1,male
3,Adelie,3,-1,-1
152,Gentoo,1,46.1,female
"""


def baseline():
    X, y = lk.load("hypothyroid")
    right = DummyClassifier().fit(X, y).predict(X) == y
    return [100 * right.mean(), int(right[y == "hypothyroid"].sum())]


def incomes_to_find_out():
    loans = pd.DataFrame(
        {"debts": ["yes", "no", "no"], "income": [30, 10, 30], "age": [40, 25, 40]}
    )
    bank = lk.RuleList(BANK, ordered=True).fit(loans, ["refuse", "refuse", "grant"])
    applicants = loans.assign(income=float("nan"), age=[25, 25, 40])
    return sum("income" in names for names in bank.to_find_out(applicants))


def read_birds(file):
    return lk.read(file, target="species", unknown=-1, symbolic="island", ignore="row")


def forgetting(option):
    options: Any = {"target": "species", "unknown": -1, "symbolic": "island", "ignore": "row"}
    del options[option]
    return lambda file: lk.read(file, **options)


def what_was_read(reader, file):
    if (result := reader(file)) is None or result is ...:
        return None
    X, y = result
    numeric = X.select_dtypes("number").columns
    return {
        "class": y.name,
        "numeric": set(numeric),
        "symbolic": set(X.columns.drop(numeric)),
        "unknown cells": int(X.isna().to_numpy().sum()),
    }


EXERCISES = [
    Question(
        name="count-the-unknowns",
        right=lambda: int(lk.read(PATIENTS, literal="region")[0].isna().to_numpy().sum()),
        form="a whole number",
        working=(
            "The ?, the two empty cells, and the NA among the pulses. The region NA is kept by "
            "the option, and the pain None is a value. So are the pulses −1 and 0."
        ),
        hints=(
            "Go column by column, and first decide whether it holds numbers or words.",
            "The option keeps NA in one column, and the reader knows nothing about pulses.",
        ),
        mistakes=(
            Mistake(3, "One more: what is NA in a column of numbers?"),
            Mistake(5, "You know that −1 is no pulse. Does the reader?"),
            Mistake(6, "That is the count with no options. With literal='region', NA there stays."),
            Mistake(8, "pandas would say so. Here the region NA and the pain None are values."),
        ),
    ),
    Question(
        name="na-among-words",
        right=lambda: [int(lk.read(file)[0].iloc[:, 0].isna().sum()) for file in MARKED],
        form="a list of three whole numbers",
        working=(
            "In files A and C the pulses use NA, so it is unknown among the words too. In file B "
            "an unknown pulse is an empty cell, so NA stays a value. None is always a value. The "
            "reader warns about NA in all three, because only you can be sure."
        ),
        hints=(
            "Look at the pulses first: how does each file write an unknown number?",
            "NA among words is unknown only if the numbers of the same file use NA.",
        ),
        mistakes=(
            Mistake(
                [0, 0, 0], "Where the pulses use NA, the reader takes it for the file's marker."
            ),
            Mistake([2, 2, 1], "In file B no number is written NA, so NA may be North America."),
            Mistake([2, 0, 2], "None is an amount of pain. The reader never takes it for unknown."),
        ),
    ),
    Task(
        name="read-the-birds",
        solution=read_birds,
        cases=lambda: [(BIRDS,), (BIRDS + b"276,Chinstrap,2,46.5,-1\n",)],
        run=what_was_read,
        describe=lambda file: f"the file\n{file.decode()}",
        working="A reader cannot be sure of any of these four things. Your colleague was.",
        hints=(
            "Return lk.read(file, ...) with four options, one for each thing that you were told.",
            "The options are target, unknown, symbolic and ignore.",
        ),
        mistakes=(
            Mistake(lk.read, "With no options, the reader knows nothing that you were told."),
            Mistake(forgetting("target"), "The class is not the last column. Name the target."),
            Mistake(forgetting("unknown"), "A bill of −1 mm is still read as a length."),
            Mistake(forgetting("symbolic"), "The islands' numbers are names, not amounts."),
            Mistake(forgetting("ignore"), "The file is sorted by species, so row leaks the class."),
        ),
    ),
    Question(
        name="worth-finding-out",
        right=incomes_to_find_out,
        form="a whole number",
        working=(
            "Only Bo's: up to 20 he is refused, and above 20 he gets the loan. Rule 1 refuses Ann "
            "at any income, and Cy is too old for rule 2 at any income."
        ),
        hints=(
            "The rules cut income into two pieces: up to 20, and above 20.",
            "Classify each applicant twice, with an income of 10 and of 30. Whose class changes?",
        ),
        mistakes=(
            Mistake(3, "All three lack an income. But can its value change each one's class?"),
            Mistake(2, "The first rule that fires decides, and rule 2 needs both its selectors."),
            Mistake(0, "Give Bo an income of 10, and then of 30."),
        ),
    ),
    Question(
        name="the-yardstick",
        right=baseline,
        form="a percentage and a whole number, in a list such as [62.5, 10]",
        tolerance=0.5,
        working=(
            "Calling everyone healthy is right for 3,012 of 3,163, or 95.2%, and finds nobody. "
            "The 94% classifier may still be the useful one: with a rare class, count the kinds "
            "of error apart."
        ),
        hints=(
            "The baseline gives every patient the same answer. Which?",
            "It is right for each of the 3,163 − 151 healthy patients, and for no other.",
        ),
        mistakes=(
            Mistake([4.8, 151], "That learner calls everyone ill. Which class is most common?"),
            Mistake([0.952, 0], "Right as a share. Give the percentage as a number, with no %."),
            Mistake([95.2, 151], "It calls everyone healthy. How many of the ill does that find?"),
            Mistake([95.2, 144], "It is not 95% right in each class. What does it say to the ill?"),
        ),
    ),
]
