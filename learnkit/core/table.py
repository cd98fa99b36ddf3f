"""The coded table that every learner works on."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from typing import Any

import numpy as np
import pandas as pd

from learnkit.core.arithmetic import Bools, Floats, Ints, amount, exact
from learnkit.core.cells import MARKS, Cell, is_marker, number, spellings, tidy


@dataclass(frozen=True)
class Attribute:
    """One column. A symbolic one lists its values in sorted order, and a number has none.

    An ordered category is numeric, so it is tested by bounds: its numbers are the positions of
    its values. A column of identifiers keeps no values, so that no model holds them.
    """

    name: Hashable
    numeric: bool
    values: tuple[Any, ...] = ()
    testable: bool = True  # False for a column of identifiers, or one with no known value
    # How the training file was written, which holds for new cases too.
    unknown: tuple[str, ...] = field(default=(), compare=False, repr=False)  # such as -999
    decimal: str = field(default=".", compare=False, repr=False)
    # `positions` by fingerprint, where a saved model must tell values apart but may not name them.
    fingerprints: dict[str, int] = field(default_factory=dict, compare=False, repr=False)
    format_1: bool = field(default=False, compare=False, repr=False)  # of the model's first file

    @property
    def ordered(self) -> bool:
        """Whether it is an ordered category."""
        return self.numeric and bool(self.values)

    @property
    def is_number(self) -> bool:
        """Whether its cells are amounts, and not positions."""
        return self.numeric and not self.values

    @property
    def stirs_luck(self) -> bool:
        """Whether its cell helps to seed a case's random draws.

        Many values may be names, which a file must not need. Format 1 drew by them all the same.
        """
        return self.testable and (len(self.values) <= 25 or self.format_1)

    @cached_property
    def positions(self) -> dict[Cell, int]:
        """The position of each value, by each of its spellings. Its own text comes first."""
        found = {s: j for j, value in enumerate(self.values) for s in spellings(value)}
        # SQLite keeps 15 digits of a number that it stores as text.
        short = {float(f"{s:.15g}"): j for s, j in found.items() if isinstance(s, float)}
        return short | found | {str(value): j for j, value in enumerate(self.values)}

    @cached_property
    def unknown_numbers(self) -> list[float]:
        """The codes for an unknown that are numbers. -999 also stands for -999.0."""
        return [n for code in self.unknown if (n := number(code, self.decimal, *MARKS)) is not None]

    def position(self, cell: object) -> float:
        """Which value a cell is, if any. 1, 1.0 and "1" are one symbol, as True and TRUE are."""
        for spelling in spellings(cell):
            if spelling in self.positions:
                return self.positions[spelling]
            if self.fingerprints and self.fingerprint(spelling) in self.fingerprints:
                return self.fingerprints[self.fingerprint(spelling)]
        return np.nan

    def fingerprint(self, spelling: Cell) -> str:
        """A digest from which the spelling cannot be read back."""
        return sha256(ascii((str(self.name), spelling)).encode()).hexdigest()[:12]

    def means_unknown(self, cell: object) -> bool:
        """Whether a cell that is none of the values says that it is unknown."""
        text = tidy(str(cell))
        declared = (
            text in self.unknown or number(text, self.decimal, *MARKS) in self.unknown_numbers
        )
        return declared or is_marker(text) or pd.isna(cell)

    def text(self, cell: float) -> str:
        """A coded cell as the user wrote it, or ? if it is unknown.

        A threshold among ordered values gives the highest one that is not above it.

        >>> Attribute("grade", True, ("A", "B", "C")).text(1.5), Attribute("age", True).text(1.5)
        ('B', '1.5')
        """
        if np.isnan(cell):
            return "?"
        if self.values:
            return str(self.values[int(cell)])
        return exact(cell) if self.numeric else "…"


@dataclass(frozen=True, eq=False)
class Table:
    """Examples as arrays.

    A cell holds a number, or the position of a symbolic value among its attribute's values,
    or NaN if it is unknown.
    """

    attributes: tuple[Attribute, ...]
    classes: np.ndarray  # the labels, sorted
    cells: Floats  # examples × attributes
    y: Ints  # each example's position in classes
    weights: Floats  # all positive
    X: pd.DataFrame  # the same rows as the user gave them
    target: Hashable = "class"
    class_weight: Floats | float = 1.0  # by which the weights of each class were multiplied

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def index(self) -> pd.Index:
        """The user's row labels."""
        return self.X.index

    @property
    def labels(self) -> pd.Series:
        """The user's class labels."""
        return pd.Series(self.classes[self.y], self.index, name=self.target)

    @property
    def class_counts(self) -> Floats:
        """The weight of each class."""
        return np.bincount(self.y, self.weights, len(self.classes)).astype(float)

    def text(self, row: int, a: int) -> str:
        """A cell as the user wrote it, even an identifier, or ? if it is unknown."""
        attribute, cell = self.attributes[a], self.cells[row, a]
        if attribute.testable or np.isnan(cell):
            return attribute.text(cell)
        return str(self.X.iat[row, a])

    def take(self, rows: Ints | Bools) -> "Table":
        """Some of the examples, under the same attributes and classes."""
        return replace(
            self,
            cells=self.cells[rows],
            y=self.y[rows],
            weights=self.weights[rows],
            X=self.X.iloc[rows],
        )


def counts_text(counts: Iterable[float], classes: Collection[Any]) -> str:
    """Class counts in words. Among many classes, the absent ones are left out.

    >>> counts_text([0, 4], ["no", "yes"])
    'no: 0, yes: 4'
    """
    pairs = zip(classes, counts, strict=True)
    parts = [f"{c}: {amount(n)}" for c, n in pairs if len(classes) <= 3 or amount(n) != "0"]
    return ", ".join(parts) or "no examples"
