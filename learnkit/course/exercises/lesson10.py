# mypy: allow-untyped-defs
"""Exercises of lesson 10: your own data. Solutions are untyped, as a student would write them."""

from typing import Any

from sklearn.dummy import DummyClassifier

import learnkit as lk
from learnkit.course.exercise import Mistake, Question, Task

PATIENTS = b"""region,pain,pulse,outcome
EU,None,66,lived
NA,mild,NA,died
EU,?,-1,lived
NA,None,,lived
,severe,0,died
"""
BIRDS = b"""row,species,island,bill_length_mm,sex
0,Adelie,3,39.1,male
3,Adelie,3,-1,-1
152,Gentoo,1,46.1,female
"""


def yardstick():
    X, y = lk.load("hypothyroid")
    right = DummyClassifier().fit(X, y).predict(X) == y
    return [100 * right.mean(), int(right[y == "hypothyroid"].sum())]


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
        right=lambda: int(lk.read(PATIENTS)[0].isna().to_numpy().sum()),
        form="a whole number",
        working=(
            "The ?, the two empty cells, and the NA among the pulses. The region NA and the pain "
            "None are values. So are the pulses −1 and 0, unless you say otherwise."
        ),
        hints=(
            "Go column by column, and first decide whether it holds numbers or words.",
            "NA is unknown in only one of the columns, and the reader knows nothing about pulses.",
        ),
        mistakes=(
            Mistake(3, "One more: what is NA in a column of numbers?"),
            Mistake(5, "You know that −1 is no pulse. Does the reader?"),
            Mistake(6, "Two too many. None and NA among words are values, and so is any number."),
            Mistake(8, "pandas would say so. Here the region NA and the pain None are values."),
        ),
    ),
    Task(
        name="read-the-birds",
        solution=read_birds,
        cases=lambda: [(BIRDS,), (BIRDS + b"276,Chinstrap,2,46.5,-1\n",)],
        run=what_was_read,
        describe=lambda file: f"the file\n{file.decode()}",
        working="None of these four faults raises a warning. Only your colleague could tell you.",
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
        name="the-yardstick",
        right=yardstick,
        form="a percentage and a whole number, in a list such as [62.5, 10]",
        tolerance=0.5,
        working=(
            "Calling everyone healthy is right for 3,012 of 3,163, or 95.2%, and finds nobody. "
            "The 94% classifier may still be the useful one: with a rare class, count the kinds "
            "of error apart."
        ),
        hints=(
            "The yardstick gives every patient the same answer. Which?",
            "It is right for each of the 3,163 − 151 healthy patients, and for no other.",
        ),
        mistakes=(
            Mistake([4.8, 151], "That learner calls everyone ill. Which class is the commonest?"),
            Mistake([0.952, 0], "Right as a share. Give it as a percentage."),
            Mistake([95.2, 151], "It calls everyone healthy. How many of the ill does that find?"),
            Mistake([95.2, 144], "It is not 95% right in each class. What does it say to the ill?"),
        ),
    ),
]
