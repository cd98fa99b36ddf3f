"""Lesson 2: covering."""

from collections.abc import Iterator
from typing import Any

from learnkit import CN4, load
from learnkit.course import Mistake, Question, Task


def decide(rules: list, default: str, day: dict) -> str:
    for selectors, label in rules:
        if all(day[attribute] == value for attribute, value in selectors.items()):
            return label
    return default


def _normal_humidity() -> float:
    X, y = load("weather-nominal")
    covered = y[(X["outlook"] != "overcast") & (X["humidity"] == "normal")]
    return (int((covered == "yes").sum()) + 1) / (len(covered) + 2)


def _right_in_reverse() -> int:
    X, y = load("weather-nominal")
    model = CN4(ordered=True).fit(X, y)
    model.rules_.reverse()
    return int((model.predict(X) == y).sum())


def _share_of_hard() -> float:
    X, y = load("contact-lenses")
    return float(CN4().fit(X, y).explain(X.loc[7]).proba["hard"])


def _lists_and_days() -> Iterator[tuple[Any, ...]]:
    stormy = ({"outlook": "rainy", "windy": "TRUE"}, "no")
    rainy = ({"outlook": "rainy"}, "yes")
    yield [rainy], "no", {"outlook": "rainy", "windy": "TRUE"}
    yield [rainy], "no", {"outlook": "sunny", "windy": "TRUE"}
    yield [stormy], "yes", {"outlook": "rainy", "windy": "FALSE"}
    yield [stormy, rainy], "yes", {"outlook": "rainy", "windy": "TRUE"}
    yield [stormy, rainy], "no", {"outlook": "rainy", "windy": "FALSE"}


def _one_selector_is_enough(rules: list, default: str, day: dict) -> str:
    return decide(
        [({a: v}, label) for tests, label in rules for a, v in tests.items()], default, day
    )


EXERCISES = [
    Question(
        name="score-on-the-rest",
        right=_normal_humidity,
        form="a number between 0 and 1",
        working="Of the ten days left, five have normal humidity and four of those are yes: "
        "(4 + 1) / (5 + 2) = 5/7. Rule 1 took two of its positives, so its score fell from 7/9.",
        hints=(
            "Use the table of the ten days that are left, not the whole one.",
            "The rule covers days 4, 5, 8, 9 and 10.",
        ),
        mistakes=(
            Mistake(7 / 9, "That is its score on all 14 days. The overcast days are gone."),
            Mistake(4 / 5, "That is its precision. Add an imaginary day of each class."),
        ),
    ),
    Question(
        name="reverse-the-list",
        right=_right_in_reverse,
        form="a number of days, from 0 to 14",
        working="The sunny rule now takes days 0, 1 and 7, which are no, and the humidity rule "
        "takes days 2, 3 and 11, which are yes. Those six go wrong, and eight stay right.",
        hints=(
            "The first rule is now IF outlook = sunny THEN yes. Which days does it get wrong?",
            "Next, IF humidity = high THEN no sees every day that is not sunny. The rest is right.",
        ),
        mistakes=(
            Mistake(14, "Each rule was pure only on the days that the rules above it left."),
            Mistake(6, "That is how many go wrong. The question asks how many are right."),
            Mistake(11, "The sunny rule is not the only one that now sees days it never saw."),
        ),
    ),
    Task(
        name="first-to-fire",
        solution=decide,
        cases=_lists_and_days,
        working="Returning from inside the loop is all that makes the list ordered.",
        hints=(
            "Loop over the rules, and return as soon as all the selectors of one hold.",
            "all(day[a] == v for a, v in selectors.items()) tells whether a rule fires.",
        ),
        mistakes=(
            Mistake(
                lambda rules, default, day: decide(rules[::-1], default, day),
                "The last rule that fires decides here. Return at the first.",
            ),
            Mistake(
                lambda rules, default, day: decide(rules[:1], default, day),
                "You give up after one rule. The default belongs after the loop, not inside it.",
            ),
            Mistake(_one_selector_is_enough, "A rule fires only if all its selectors hold."),
            Mistake(
                lambda rules, default, day: decide(rules, None, day),  # type: ignore[arg-type]
                "When no rule fires, return the default.",
            ),
        ),
    ),
    Question(
        name="add-the-votes",
        right=_share_of_hard,
        form="a share between 0 and 1",
        working="Rules 2 and 4 fire. Their counts add up to hard 2 + 1 and none 0 + 5, so hard "
        "gets 3/8. The vote says none, and is wrong: this patient needs hard lenses.",
        hints=(
            "Go through all six rules. Two of them fire.",
            "Add the counts of rules 2 and 4 class by class, then divide by their total.",
        ),
        mistakes=(
            Mistake(1, "In an unordered set the first rule does not decide. Another fires too."),
            Mistake(1 / 2, "A rule does not get one vote. It votes with its counts."),
            Mistake(7 / 12, "You averaged the rules' proportions. Add their counts instead."),
            Mistake(2 / 8, "The rule for none also covers a hard patient, and that count votes."),
        ),
    ),
]
