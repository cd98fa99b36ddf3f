"""What the sheets of all the learners share: the table, spare lines and the new case."""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np
import pandas as pd

from learnkit.core.arithmetic import amount, exact, fixed
from learnkit.core.explanation import Explanation
from learnkit.core.table import Table
from learnkit.course.homework.sheets.paper import Blank, Grid, Part

NONE = "–"  # the answer where there is no score, no test or no complex
MOST_LINES = 14  # of rules, or of nodes to test
ROW_NUMBERS = range(1, 100)
Kind = TypeVar("Kind")


def steps_of(kind: type[Kind], steps: Iterable) -> list[Kind]:
    """The steps of one class."""
    return [step for step in steps if isinstance(step, kind)]


def examples_grid(table: Table, **more: Iterable) -> Grid:
    """The examples, with any more columns. Rows count from 1, whatever their labels were."""
    if (table.weights != 1).any():
        more["weight"] = map(amount, table.weights)
    cells = [map(a.text, column) for a, column in zip(table.attributes, table.cells.T, strict=True)]
    rows = zip(ROW_NUMBERS, *cells, table.labels, *more.values(), strict=False)
    return grid(["row", *table.X, table.target, *more], rows)


def legend(table: Table) -> str:
    """The kinds of the attributes, the orders that break ties, and how to write answers."""
    text = f"The classes, in order: {', '.join(map(str, table.classes))}. "
    for attribute in table.attributes:
        name, values = attribute.name, ", ".join(map(str, attribute.values))
        if not attribute.testable:
            text += f"Leave out the column {name}. "
        elif attribute.ordered:
            text += (
                f"Treat {name} as a number, counting 0, 1, … through {values}; write a threshold "
                "as the last of these that is not above it. "
            )
        else:
            text += f"Attribute {name}: {values or 'a number'}. "
    return text + (
        "A tie between values or between classes goes to the first.\n"
        "Write numbers as fractions or with three decimals, and conditions as a = x and b > 2.\n"
        "List rows or values as 1, 4, 7 (0.25), with any weight other than 1 in brackets.\n"
        "Write – where there is none, and leave spare lines empty."
    )


def grid(header: Iterable, rows: Iterable[Iterable]) -> Grid:
    """A grid in which all but the blanks are text."""
    cells = [[c if isinstance(c, Blank) else str(c) for c in row] for row in rows]
    return Grid(list(map(str, header)), cells)


def ask(title: str, task: str, questions: dict[str, Blank]) -> Part:
    """A task with a line for each question."""
    return Part(title, task, [grid([], questions.items())])


def tabulate(title: str, task: str, header: Iterable, rows: Iterable[Iterable]) -> Part:
    """A task with one grid."""
    return Part(title, task, [grid(header, rows)])


def numbered(rows: list[list[Blank]], lines: int, kinds: list[str]) -> list[list]:
    """Rows and spare lines, so that the number of lines does not give the number of rows away."""
    spare = [[Blank("", kind) for kind in kinds]] * (min(lines, MOST_LINES) - len(rows))
    return [[n, *row] for n, row in enumerate(rows + spare, 1)]


def word(answer: object, working: str = "") -> Blank:
    """A blank for a class, a value or a test."""
    return Blank(str(answer), "word", working)


def number(value: float, working: str = "") -> Blank:
    """A blank for a score, a gain or a share."""
    return Blank(fixed(value) if np.isfinite(value) else NONE, "number", working)


def weights(counts: Iterable[float], working: str = "") -> list[Blank]:
    """A blank for the weight of each class."""
    return [Blank(amount(count), "number", working) for count in counts]


def shares(of: Iterable[float], working: str = "", names: Iterable = ROW_NUMBERS) -> Blank:
    """A blank for some rows or values, each with a share other than 1 in brackets.

    >>> shares([1, 0, 0.25]).answer
    '1, 3 (0.25)'
    """
    pairs = zip(map(written, names), map(amount, of), strict=False)
    texts = (f"{name} ({share})".removesuffix(" (1)") for name, share in pairs if share != "0")
    return Blank(", ".join(texts) or NONE, "shares", working)


def hidden_column(table: Table) -> int:
    """Which value the new case lacks: that of the column with the most unknowns."""
    return np.isnan(table.cells).sum(axis=0).argmax()


def new_case(table: Table, with_unknown: bool = True) -> pd.Series:
    """A case that mixes the values of several rows. It owes nothing to the classes."""
    case = pd.Series(np.nan, table.X.columns, object)
    for a, (_, column) in enumerate(table.X.items()):
        if (known := column.dropna().tolist()) and not (with_unknown and a == hidden_column(table)):
            case.iloc[a] = known[3 * a % len(known)]
    return case


def classify(why: Explanation, how: str) -> Part:
    """The last task of a single learner."""
    values = "; ".join(f"{name} = {written(value)}" for name, value in why.row.fillna("?").items())
    working = "\n".join(map(str, why.reasons))
    questions = {
        "Notes": Blank(working, "notes"),
        **{f"Share of the vote for {c}": number(share, working) for c, share in why.proba.items()},
        "Prediction": word(why.prediction, working),
    }
    return ask("A new case", f"Classify this case: {values}.\n{how}", questions)


def written(value: object) -> str:
    """A value of the user's table."""
    return exact(value) if isinstance(value, float) else str(value)
