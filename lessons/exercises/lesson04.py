"""Exercises of lesson 4: the six routines. Solutions are untyped, as a student would write them."""

import numpy as np
import pandas as pd

import learnkit as lk
from learnkit import plain
from learnkit.core.coding import code_table
from learnkit.course import Mistake, Question, Task
from learnkit.plain.examples import Example, Training
from learnkit.rules.engine.treatment import Treatment


def treated(routine, X, y, row, column):
    """What a routine makes of a row with one blank: in learning, and as a new case."""
    rows = X.to_dict("records")
    rows[row][column] = None
    training = Training(list(map(Example, rows, y)))
    return [routine(e, column, training) for e in (training.examples[row], Example(rows[row]))]


def common_fills():
    phases = treated(plain.rules.common, *lk.load("weather-nominal"), 13, "temperature")
    return [filled.row["temperature"] for [filled] in phases]


def fraction_cover():
    X, y = lk.load("weather-nominal")
    pieces, _ = treated(plain.rules.fraction, X, y, 5, "outlook")
    whole_days = ((X["outlook"] == "sunny") & (y == "no")).sum()
    return whole_days + sum(piece.weight for piece in pieces if piece.row["outlook"] == "sunny")


def rules_that_fire():
    rules = lk.CN4("anyvalue").fit(*lk.load("weather-nominal"))
    day = {"outlook": None, "temperature": "cool", "humidity": "high", "windy": "FALSE"}
    fired = [reason.detail for reason in rules.explain(day).reasons]
    return {number for number, rule in enumerate(rules.rules_, 1) if rule in fired}


def votes_for_yes():
    day = {"outlook": "rainy", "temperature": "mild", "humidity": "high", "windy": None}
    learners = [lk.CN4("fraction", ordered=ordered) for ordered in (False, True)]
    return [cn4.fit(*lk.load("weather-nominal")).explain(day).proba["yes"] for cn4 in learners]


def hole_in_a_number():
    blank = pd.DataFrame({"x": [10, 20, 21, 0, 11, 11, 26, 30]}), "aaaabbbb", 3, "x"
    fillings = [filled.row["x"] for [filled] in treated(plain.rules.common, *blank)]
    pieces, _ = treated(plain.rules.fraction, *blank)
    return [*fillings, sum(piece.weight for piece in pieces if piece.row["x"] <= 15.5)]


class Even(lk.Routine):
    def learn(self, holes):
        holes.split(np.ones(len(holes.frequencies.values)))

    def classify(self, holes):
        self.learn(holes)


class OnlyInLearning(Even):
    learn = Even.learn

    def classify(self, holes):
        pass


class Returning(Even):
    def learn(self, holes):
        return np.ones(len(holes.frequencies.values))


class ByFrequency(Even):
    def learn(self, holes):
        holes.split(holes.frequencies.overall)


class AlwaysThree(Even):
    def learn(self, holes):
        holes.split([1, 1, 1])


class OneAtRandom(Even):
    def learn(self, holes):
        holes.fill(holes.draw(np.ones(len(holes.frequencies.values))))


def outcomes(routine, name, row, column):
    """What a routine does with one blank in the real learner, in words."""
    X, y = lk.load(name)
    X[column] = X[column].mask(X.index == row)
    table = code_table(X, y)
    treatment = Treatment.fit(table, routine)
    phases = {
        "learn": treatment.for_learning(table, treatment.selectors(table)),
        "classify": treatment.for_classifying(table.cells[[row]], ()),
    }
    return {
        phase: holes.outcome(0) or "does nothing"
        for phase, (_, by_column) in phases.items()
        for holes in by_column.values()
    }


EXERCISES = [
    Question(
        name="common-fills",
        right=common_fills,
        form="two temperatures, the one for learning first, in a list such as ['cool', 'cool']",
        working=(
            "In learning, class no scores hot (2+1)/(4+2) = 1/2, cool (1+1)/(4+2) = 1/3 and mild "
            "(1+1)/(5+2) = 2/7. In classifying there is no class, and mild leads with 5 of 13."
        ),
        hints=(
            "Count the 13 known temperatures twice: for the days with no, and for all days.",
            "The days with no have cool 1, hot 2, mild 1. All days have cool 4, hot 4, mild 5.",
        ),
        mistakes=(
            Mistake(
                ["mild", "mild"], "In learning, Common knows that day 13 is a no, and uses it."
            ),
            Mistake(["hot", "hot"], "A case to classify has no class. Count over all the days."),
            Mistake(["mild", "hot"], "You have the two values, but learning comes first."),
        ),
    ),
    Question(
        name="fraction-cover",
        right=fraction_cover,
        form="a number",
        working=(
            "The other four days with no are 3 sunny and 1 rainy, so 3/4 of day 5 is sunny. "
            "With the three whole days that makes 15/4."
        ),
        hints=(
            "Day 5 is split by the outlooks of the other days of its own class.",
            "Four other days have no. What share of them is sunny? Add it to the whole days.",
        ),
        mistakes=(
            Mistake(3 + 5 / 13, "That splits by all the days. Learning uses the day's own class."),
            Mistake(3 / 4, "That is the sunny piece of day 5. Add the days known to be sunny."),
            Mistake(3 + 3 / 5, "Day 5 has no known outlook, so only four days with no count."),
            Mistake(4, "That counts day 5 in full, as Anyvalue would. Fraction takes a share."),
            Mistake(3, "That leaves day 5 out. A piece of it is sunny."),
        ),
    ),
    Question(
        name="anyvalue-fires",
        right=rules_that_fire,
        form="a list of rule numbers, such as [2, 5]",
        working=(
            "The unknown outlook always passes, so only humidity and windy can stop a rule. "
            "The day counts as sunny, overcast and rainy at once."
        ),
        hints=(
            "Under Anyvalue, an unknown passes every selector on its attribute.",
            "Cross out each selector on outlook, and check what is left of each rule.",
        ),
        mistakes=(
            Mistake(set(), "That is Ignore's answer. Under Anyvalue an unknown always passes."),
            Mistake(
                {1, 2, 3, 4, 5}, "The known values must still pass the rule's other selectors."
            ),
            Mistake({1, 4}, "One rule asks only for the outlook. Does anything stop it?"),
            Mistake({1}, "These rules are unordered, so do not stop at the first that fires."),
        ),
    ),
    Question(
        name="fraction-predicts",
        right=votes_for_yes,
        form="two shares of the vote in a list, the one for the unordered rules first",
        working=(
            "Unordered: rule 2 gives no 6/14 × 2 and rule 4 gives yes 8/14 × 3, so yes has "
            "24/36 = 2/3. Ordered: rule 2 takes the calm 8/14 for yes, and rule 3 takes the rest "
            "for no, so yes has 4/7."
        ),
        hints=(
            "The day has two pieces: 8/14 calm and 6/14 windy. Which rule covers each?",
            "Unordered rules vote with weight × counts. In a list, a piece's vote is its weight.",
        ),
        mistakes=(
            Mistake(
                [4 / 7, 4 / 7],
                "Unordered rules do not vote by the weights alone. Multiply each rule's counts "
                "by its piece's weight, add them, and divide only at the end.",
            ),
            Mistake([3 / 5, 4 / 7], "Those are the full counts. Multiply them by the weights."),
            Mistake([2 / 3, 1 / 2], "In a list, a piece votes with its weight, not with counts."),
            Mistake([2 / 3, 1], "Rule 2 takes only the calm piece. The other goes on."),
        ),
    ),
    Question(
        name="hole-in-a-number",
        right=hole_in_a_number,
        form="a list of three numbers",
        working=(
            "The intervals are 2 wide, and hold (10, 11, 11), (20, 21), (26) and (30). For class a "
            "they score 2/5, 3/4, 1/3 and 1/3, so learning takes the median of 20 and 21. The "
            "first is the fullest, with median 11. One of a's three known values is at most 15.5."
        ),
        hints=(
            "The range is 10 to 30, so each interval is 2 wide. Four of them are not empty.",
            "Score each interval by (a + 1)/(all + 2). For Fraction, look at class a alone.",
        ),
        mistakes=(
            Mistake([10, 11, 1 / 3], "Common scores intervals, not single values."),
            Mistake([20, 11, 1 / 3], "Take the median of the winning interval, not of the class."),
            Mistake([21, 11, 1 / 3], "An interval is named by its values' median, not its centre."),
            Mistake([20.5, 20, 1 / 3], "A new case gets the median of the fullest interval only."),
            Mistake([20.5, 11, 3 / 7], "In learning, Fraction uses the values of the own class."),
        ),
    ),
    Task(
        name="even-routine",
        solution=Even,
        cases=lambda: [
            ("weather-nominal", 11, "outlook"),
            ("weather-nominal", 0, "windy"),
            ("contact-lenses", 3, "age"),
            ("weather-numeric", 4, "humidity"),
        ],
        run=outcomes,
        describe=lambda name, row, column: f"{name}, with {column} blanked in row {row}",
        working="split scales its weights to sum to 1, so a 1 for each value gives equal pieces.",
        hints=(
            "Start from Fraction, and change the weights that it hands to holes.split.",
            "There are len(holes.frequencies.values) values, and np.ones(n) makes n equal weights.",
        ),
        mistakes=(
            Mistake(OnlyInLearning, "Learning is right. A case to classify needs splitting too."),
            Mistake(Returning, "A routine returns nothing. It acts by calling holes.split."),
            Mistake(ByFrequency, "Those are the overall frequencies. Make all the weights equal."),
            Mistake(AlwaysThree, "Not every attribute has three values. Count them."),
            Mistake(OneAtRandom, "That draws one value. Use split, to give each value a piece."),
            Mistake("fraction", "That is Fraction itself. Even takes no notice of frequencies."),
        ),
    ),
]
