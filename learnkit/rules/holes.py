"""What a routine is handed: the unknown cells of one attribute, and its frequencies."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from learnkit.core.arithmetic import TOLERANCE, Floats, Ints, amount, median, proportions
from learnkit.core.table import Attribute, Table


@dataclass(frozen=True, eq=False)
class Frequencies:
    """Bruha's F_rj and F_j for one attribute, counted once on the training set."""

    values: NDArray[Any]  # the distinct known values, in order
    by_class: Floats  # F_rj: a row for each class r, a column for each value j
    overall: Floats  # F_j

    @classmethod
    def count(cls, table: Table, column: int, class_sensitive: bool = True) -> "Frequencies":
        attribute, cells = table.attributes[column], table.cells[:, column]
        known = ~np.isnan(cells)
        if attribute.values:
            values, j = np.fromiter(attribute.values, object), cells[known].astype(np.intp)
        else:
            values, j = np.unique(cells[known], return_inverse=True)
        R, J = len(table.classes), len(values)
        by_class = np.bincount(table.y[known] * J + j, table.weights[known], R * J).reshape(R, J)
        if attribute.ordered:  # its order may name values that no example has
            values, by_class = values[by_class.any(axis=0)], by_class[:, by_class.any(axis=0)]
        overall = by_class.sum(axis=0)
        # A class with no known value has no frequencies of its own.
        own = by_class.any(axis=1, keepdims=True) & class_sensitive
        return cls(values, np.where(own, by_class, overall), overall)

    def in_intervals(self) -> "Frequencies":
        """A number's values in ten intervals of equal width, named by their medians."""
        if self.values.dtype == object or len(self.values) == 1:
            return self  # symbols stay as they are
        position = (self.values - self.values[0]) / (self.values[-1] - self.values[0])
        interval = np.minimum(np.floor(position * 10 + TOLERANCE), 9)
        starts = np.flatnonzero(np.diff(interval, prepend=-1))
        parts = map(slice, starts, [*starts[1:], None])
        return Frequencies(
            np.array([median(self.values[part], self.overall[part]) for part in parts]),
            np.add.reduceat(self.by_class, starts, axis=1),
            np.add.reduceat(self.overall, starts),
        )


@dataclass(eq=False)
class Holes:
    """The unknown cells of one attribute. It keeps what the routine decided, for explanations."""

    attributes: tuple[Attribute, ...]
    column: int
    frequencies: Frequencies
    _cells: Floats  # of the whole table, before any hole was treated
    _rows: Ints
    _y: Ints | None  # None in classifying
    _luck: Callable[[], Floats]  # a number from [0, 1) for each cell of the table
    notes: dict[Hashable, Any]  # for the routine's own use; all attributes of a table share them

    dropped: bool = False
    filling: Floats | None = None  # a coded value for each hole
    spread: tuple[Floats, Ints] | None = None  # rows of shares of the values, and each hole's row

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def attribute(self) -> Attribute:
        """The column. To a routine, an ordered category is symbolic: nothing lies between words."""
        attribute = self.attributes[self.column]
        return replace(attribute, numeric=False) if attribute.ordered else attribute

    @property
    def rows(self) -> Ints:
        """Each hole's row of the training table. A case to classify stands alone, in row 0."""
        return np.zeros_like(self._rows) if self._y is None else self._rows

    @property
    def classes(self) -> Ints:
        """The class of each hole's example, as a row number of `frequencies.by_class`."""
        if self._y is None:
            raise ValueError("A case to classify has no class yet. Use frequencies.overall.")
        return self._y[self._rows]

    @property
    def cells(self) -> Floats:
        """Each hole's whole row, coded like `table.cells`, before any hole was treated."""
        return self._cells[self._rows]

    @property
    def X(self) -> pd.DataFrame:
        """The same rows in the user's own words."""
        X = pd.DataFrame(self.cells, columns=[a.name for a in self.attributes])
        for a in self.attributes:
            if a.values or not a.testable:
                X[a.name] = X[a.name].map(pd.Series(a.values, dtype=object))
        return X

    def drop(self) -> None:
        """Leave these examples out of learning."""
        if self._y is None:
            raise ValueError("A routine cannot drop a case to classify: each needs an answer.")
        self.dropped, self.filling, self.spread = True, None, None

    def fill(self, values: ArrayLike) -> None:
        """Fill the holes with one value, or each with its own. None leaves a hole unknown."""
        given = np.ravel(np.asarray(values, dtype=object))
        if len(given) not in (1, len(self)):
            raise ValueError(f"fill takes one value or {len(self)}, not {len(given)}.")
        coded, known = np.full(len(given), np.nan), pd.notna(given)
        coded[known] = self.code(given[known])
        self.dropped, self.filling, self.spread = False, np.full(len(self), coded), None

    def split(self, weights: ArrayLike, *, each: bool = False) -> None:
        """Share each example among the values, by a weight for each value.

        Several rows of weights are always a row for each class, unless `each` is true. Then they
        are a row for each hole.
        """
        self.dropped, self.filling, self.spread = False, None, self._shares(weights, each)

    def draw(self, weights: ArrayLike, *, each: bool = False) -> NDArray[Any]:
        """A random value for each hole, by weights as for `split`."""
        shares, row = self._shares(weights, each)
        luck, J = self._luck()[self._rows, self.column], shares.shape[1]
        steps = shares.cumsum(axis=1) + np.arange(len(shares))[:, None]  # row r runs from r to r+1
        drawn = np.searchsorted(steps.ravel(), row + luck, side="right") - row * J
        return self.frequencies.values[drawn.clip(0, J - 1)]

    def code(self, values: NDArray[Any]) -> Any:
        """Values of the attribute as coded cells."""
        if self.attribute.numeric:
            return values
        position = {value: j for j, value in enumerate(self.attribute.values)}
        try:
            return [position[value] for value in values.tolist()]
        except KeyError as strange:
            raise ValueError(
                f"{strange} is not a value of {self.attribute.name!r}. "
                "Fill with entries of holes.frequencies.values."
            ) from None

    def outcome(self, hole: int) -> str | None:
        """What became of one hole, in words, or None if it was left unknown."""
        if self.dropped:
            return "drops the example"
        if self.filling is not None and not np.isnan(self.filling[hole]):
            return f"fills in {self.attribute.text(self.filling[hole])}"
        if self.spread is None:
            return None
        shares = self.spread[0][self.spread[1][hole]]
        if self.attribute.numeric:
            return "splits it over the known values"
        if np.count_nonzero(shares) > 8:
            return f"splits it over {np.count_nonzero(shares)} known values"
        pairs = zip(self.frequencies.values, shares, strict=True)
        return "splits it into " + ", ".join(f"{amount(s)} {value}" for value, s in pairs if s)

    def _shares(self, weights: ArrayLike, each: bool) -> tuple[Floats, Ints]:
        rows = np.atleast_2d(np.asarray(weights, dtype=float))
        R, J = self.frequencies.by_class.shape
        shapes = [(len(self), J)] if each else [(1, J), (R, J)]
        if rows.shape not in shapes or (rows < 0).any() or not (rows.sum(axis=1) > 0).all():
            raise ValueError(
                f"Give {J} weights for the values of {self.attribute.name!r}, or a row of them for "
                "each class, or with each=True a row for each hole. None may be negative, and "
                "each row needs a positive one."
            )
        if each:
            return proportions(rows), np.arange(len(self))
        return proportions(rows), self.classes if len(rows) > 1 else np.zeros(len(self), np.intp)
