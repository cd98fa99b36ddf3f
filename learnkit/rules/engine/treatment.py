"""Applying a routine: from coded cells with unknowns to examples that rules can cover."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from hashlib import shake_128
from typing import Any

import numpy as np
from numpy.typing import NDArray

from learnkit.core.arithmetic import Floats, Ints
from learnkit.core.table import Attribute, Table
from learnkit.rules.engine.examples import Examples
from learnkit.rules.engine.language import Language, choose_thresholds
from learnkit.rules.engine.splitting import spread_cells
from learnkit.rules.holes import Frequencies, Holes
from learnkit.rules.routines import Routine, as_routine
from learnkit.rules.rule import BOUNDS, KNOWN, UNKNOWN, Selector

Treated = tuple[Examples, dict[int, Holes]]  # the examples, and the holes of each column


@dataclass(frozen=True, eq=False)
class Treatment:
    """A fitted routine, with all that a model needs to know of its training set."""

    routine: Routine
    attributes: tuple[Attribute, ...]
    target: Hashable
    classes: NDArray[Any]
    class_counts: Floats
    frequencies: dict[int, Frequencies]  # of each column that can be tested
    min_piece: float
    seed: int

    @classmethod
    def fit(
        cls,
        table: Table,
        routine: str | Routine,
        class_sensitive: bool = True,
        min_piece: float = 0.001,
        seed: int = 0,
    ) -> "Treatment":
        """Count the frequencies, and fit a copy of the routine."""
        routine = as_routine(routine)
        routine.fit(table)
        frequencies = {
            column: Frequencies.count(table, column, class_sensitive)
            for column, attribute in enumerate(table.attributes)
            if attribute.testable
        }
        about = table.attributes, table.target, table.classes, table.class_counts
        return cls(routine, *about, frequencies, min_piece, seed)

    @property
    def name(self) -> str:
        return type(self.routine).__name__

    @property
    def lenient(self) -> set[str]:
        """The operators that an unknown satisfies."""
        return {operator for operator in ("=", "!=", *BOUNDS) if self.routine.satisfies(operator)}

    @property
    def satisfied(self) -> str:
        """The selectors that an unknown satisfies, in words."""
        lenient = sorted(self.lenient)
        if len(lenient) in (0, 4):
            return "every selector" if lenient else "no selector"
        return f"selectors with {' or '.join(lenient)}"

    @property
    def left_unknown(self) -> str:
        """What the routine does with a cell that it leaves unknown, in words."""
        if self.routine.tests_unknown:
            return "takes unknown as its value"
        return f"lets it satisfy {self.satisfied}"

    def selectors(
        self, table: Table, negation: bool = False, max_thresholds: int | None = 32
    ) -> Iterator[Selector]:
        """All that a search may use, in the order that breaks ties: column, value, operator."""
        for column, F in self.frequencies.items():
            attribute = self.attributes[column]
            values, operators = attribute.values, ("=", "!=") if negation else ("=",)
            if attribute.numeric:
                values, operators = tuple(choose_thresholds(attribute, F, max_thresholds)), BOUNDS
            for value in values:
                for operator in operators:
                    yield Selector(attribute.name, operator, value)
            if self.routine.tests_unknown and np.isnan(table.cells[:, column]).any():
                yield Selector(attribute.name, UNKNOWN)
                if attribute.numeric:
                    yield Selector(attribute.name, KNOWN)

    def for_learning(self, table: Table, selectors: Iterable[Selector]) -> Treated:
        """The training examples as the routine prepares them, ready for these selectors."""
        luck = cache(lambda: np.random.default_rng(self.seed).random(table.cells.shape))
        return self._treat(table.cells, table.y, table.weights, luck, selectors)

    def for_classifying(self, cells: Floats, selectors: Iterable[Selector]) -> Treated:
        """Cases as the routine prepares them, each from its own values alone."""
        luck = cache(partial(self._luck_of_rows, cells))
        return self._treat(cells, None, np.ones(len(cells)), luck, selectors)

    def _treat(
        self,
        cells: Floats,
        y: Ints | None,
        whole: Floats,
        luck: Callable[[], Floats],
        selectors: Iterable[Selector],
    ) -> Treated:
        treat = self.routine.classify if y is None else self.routine.learn
        unknown, filled, weights = np.isnan(cells), cells.copy(), whole.copy()
        treated, split = {}, []
        notes: dict[Hashable, Any] = {}
        for column, F in self.frequencies.items():
            if len(rows := unknown[:, column].nonzero()[0]):
                holes = Holes(self.attributes, column, F, cells, rows, y, luck, notes)
                treated[column] = holes
                treat(holes)
                if holes.dropped:
                    weights[rows] = 0
                elif holes.filling is not None:
                    filled[rows, column] = holes.filling
                elif holes.spread is not None:
                    split.append((rows, holes))
        language = Language(self.attributes, selectors, self.lenient)
        examples = Examples(
            self,
            language,
            language.slots(filled),
            y=np.zeros(len(cells), np.intp) if y is None else y,
            weights=weights,
            origin=np.arange(len(cells)),
            whole=whole,
            dropped=float((whole - weights).sum()),
        )
        return spread_cells(examples, split) if split else examples, treated

    def _luck_of_rows(self, cells: Floats) -> Floats:
        """A number from [0, 1) for each cell that depends on the seed and that cell's row alone."""
        known = ~np.isnan(cells) & [attribute.stirs_luck for attribute in self.attributes]
        plain = np.where(known, cells + 0.0, np.inf).astype("<f8")  # one NaN, one zero
        salt, length = str(self.seed).encode(), 4 * cells.shape[1]
        digests = b"".join(shake_128(salt + row.tobytes()).digest(length) for row in plain)
        return np.frombuffer(digests, "<u4").reshape(cells.shape) / 2**32
