"""What the sheets of all the learners share: the table, spare lines and the new case."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np
import pandas as pd

from learnkit.core.arithmetic import TOLERANCE, amount, exact, fixed
from learnkit.core.explanation import Explanation
from learnkit.core.table import Table
from learnkit.course.homework.sheets.paper import NONE, Blank, Grid, Part

MOST_LINES = 14  # of rules, or of nodes to test

Kind = TypeVar("Kind")


def steps_of(kind: type[Kind], steps: Iterable[object]) -> list[Kind]:
    """The steps of one class."""
    return [step for step in steps if isinstance(step, kind)]


def examples_grid(table: Table, **more: Sequence[object]) -> Grid:
    """The examples, with any more columns. Rows count from 1, whatever their labels were."""
    if (table.weights != 1).any():
        more = {"weight": [amount(weight) for weight in table.weights], **more}
    columns = range(len(table.attributes))
    rows = (
        [i + 1, *(table.text(i, a) for a in columns), label, *(m[i] for m in more.values())]
        for i, label in enumerate(table.labels)
    )
    return grid(["row", *(a.name for a in table.attributes), table.target, *more], rows)


def legend(table: Table) -> str:
    """The kinds of the attributes, and the orders that break ties."""
    lines = [f"The classes, in order: {', '.join(map(str, table.classes))}."]
    for attribute in table.attributes:
        name, values = attribute.name, ", ".join(map(str, attribute.values))
        if not attribute.testable:
            lines.append(f"Leave out the column {name}.")
        elif attribute.ordered:
            lines.append(
                f"Treat {name} as a number, counting 0, 1, … through {values}; write a threshold "
                "as the last of these that is not above it."
            )
        else:
            lines.append(f"Attribute {name}: {'a number' if attribute.numeric else values}.")
    lines.append(
        "A tie between values or between classes goes to the first. Write numbers as fractions "
        f"or with three decimals. Write {NONE} where there is none, and leave spare lines empty."
    )
    return " ".join(lines)


def grid(header: Iterable[object], rows: Iterable[Iterable[object]]) -> Grid:
    """A grid in which all but the blanks are text."""
    cells = [[c if isinstance(c, Blank) else str(c) for c in row] for row in rows]
    return Grid(list(map(str, header)), cells)


def ask(*questions: tuple[str, Blank]) -> Grid:
    """A line for each question."""
    return grid([], questions)


def numbered(rows: list[list[Blank]], lines: int, kinds: list[str]) -> list[list]:
    """Rows and spare lines, so that the number of lines does not give the number of rows away."""
    spare = [[Blank("", kind) for kind in kinds]] * (min(lines, MOST_LINES) - len(rows))
    return [[n, *row] for n, row in enumerate(rows + spare, 1)]


def score(number: float, working: str = "") -> Blank:
    """A blank for a score, a gain or a share."""
    return Blank(fixed(number) if np.isfinite(number) else NONE, "number", working)


def weights(counts: Iterable[float], working: str) -> list[Blank]:
    """A blank for the weight of each class."""
    return [Blank(amount(count), "number", working) for count in counts]


def shares_text(shares: Iterable[float], names: Iterable[object] | None = None) -> str:
    """Values, or else rows, each with a share other than 1 in brackets.

    >>> shares_text([1, 0, 0.25])
    '1, 3 (0.25)'
    """
    pairs = enumerate(shares, 1) if names is None else zip(names, shares, strict=True)
    texts = (f"{n} ({amount(s)})".removesuffix(" (1)") for n, s in pairs if s > TOLERANCE)
    return ", ".join(texts) or NONE


def rows_of(shares: Iterable[float], working: str = "") -> Blank:
    """A blank for some rows of the table."""
    return Blank(shares_text(shares), "shares", working)


def hidden_column(table: Table) -> int:
    """Which value the new case lacks: that of the column with the most unknowns."""
    return int(np.isnan(table.cells).sum(axis=0).argmax())


def new_case(table: Table, with_unknown: bool = True) -> pd.Series:
    """A case that mixes the values of several rows. It owes nothing to the classes."""
    case = {}
    for a, (name, column) in enumerate(table.X.items()):
        known = column.dropna().tolist()
        hidden = with_unknown and a == hidden_column(table)
        case[name] = known[3 * a % len(known)] if known and not hidden else np.nan
    return pd.Series(case, dtype=object)


def classify(why: Explanation, how: str) -> Part:
    """The last task of a single learner."""
    values = "; ".join(f"{name} = {written(value)}" for name, value in why.row.items())
    working = "\n".join(reason.text for reason in why.reasons)
    questions = ask(
        ("Notes", Blank(working, "notes")),
        *((f"Share of the vote for {c}", score(p, str(why))) for c, p in why.proba.items()),
        ("Prediction", Blank(str(why.prediction), "word", str(why))),
    )
    return Part("A new case", f"Classify this case: {values}.\n{how}", [questions])


def written(value: object) -> str:
    """A value of the user's table."""
    if pd.isna(value):
        return "?"
    return exact(value) if isinstance(value, float) else str(value)
