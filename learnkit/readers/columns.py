"""One column's cells: which are unknown, and whether the rest are numbers, symbols or dates."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from learnkit.core.cells import (
    CODE,
    FAILED_FORMULA,
    MARKER,
    MARKS,
    Cell,
    is_blank,
    is_marker,
    is_number,
    number,
    possible_marks,
)
from learnkit.core.messages import Option, listed, warn
from learnkit.readers.sheet import as_text, folded

DRESSING = "%$€£¥() \xa0-"  # as in 12%, $5, (3) and 3-

_WORD = r"[^\W\d]{3,9}\.?"  # a month in any language, if a day and a full year stand by it
_DAY = (
    r"\d{4}([-/.] ?\d\d?){2}\.?|(\d\d?[-/.] ?){2}\d{4}\.?|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d"
    rf"|(\d\d?\.?[- ]?{_WORD}|{_WORD} \d\d?,?)[- ]?(1[89]|20)\d\d"
    r"|\d\d?[- ]?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[- ]?\d\d"
)
_TIME = r"\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)? ?(z|utc|[a-z]{2,3}t)?([+-]\d\d?(:?\d\d)?)?"
DATE = re.compile(rf"({_DAY})(([t:]|,? ){_TIME})?|\d\d:\d\d:\d\d(\.\d+)?", re.IGNORECASE)


class Column:
    """A column as its distinct known values, so that each of them is judged once."""

    def __init__(self, name: str, cells: NDArray[Any], markers: Collection[str]) -> None:
        self.name = name
        self._codes, found = pd.factorize(cells)
        self._found: list[Cell] = found.tolist()
        # The marker -999 also stands for -999.0.
        amounts = {number(marker, *MARKS) for marker in markers} - {None}
        known = [
            value
            for value in self._found
            if value not in markers
            and not (amounts and any(number(value, mark) in amounts for mark in MARKS))
        ]
        self.failures = [v for v in known if isinstance(v, str) and FAILED_FORMULA.fullmatch(v)]
        self.values = [value for value in known if value not in self.failures]

    @cached_property
    def markers(self) -> list[str]:
        """NA and similar markers, as this column writes them."""
        return [v for v in self.values if isinstance(v, str) and MARKER.fullmatch(v)]

    @cached_property
    def solid(self) -> list[Cell]:
        """The values other than NA and similar markers."""
        return [v for v in self.values if v not in self.markers]

    @cached_property
    def marks(self) -> list[str]:
        """The decimal marks under which it is a column of numbers."""
        return possible_marks(self.solid) if self.solid or not self.values else []

    @cached_property
    def has_fractions(self) -> bool:
        """Whether a workbook stores some of its cells as numbers with decimals."""
        return any(isinstance(value, float) and value % 1 for value in self.solid)

    @property
    def mark(self) -> str | None:
        """The decimal mark that its numbers show, if they leave no doubt."""
        if self.marks and self.has_fractions:
            return "."
        return self.marks[0] if len(self.marks) == 1 else None

    @cached_property
    def codes(self) -> list[Cell]:
        """The values, such as 007 or 47E5, of which a number would lose some digits."""
        return [v for v in self.solid if isinstance(v, str) and CODE.fullmatch(v)]

    @property
    def kind(self) -> str:
        """What the values themselves suggest: numeric, symbolic or date."""
        if self.marks:
            return "symbolic" if self.codes else "numeric"
        dates = [value for value in self.solid if DATE.fullmatch(as_text(value))]
        return "date" if self._are_most(dates) else "symbolic"

    def numbers(self, mark: str) -> pd.Series:
        """The column as floats. A cell that is no number becomes unknown, with a warning."""
        amounts = {value: number(value, mark) for value in self.solid}
        if words := [value for value, amount in amounts.items() if amount is None]:
            warn(
                f"Column {self.name!r} is read as numbers, so {listed(words)} in it count as "
                "unknown. Correct those cells if they are known."
            )
        return self._series(amounts, "float64")

    def symbols(self, unknown: Collection[str]) -> pd.Series:
        """The column as text, in which some of its markers are unknown."""
        texts = {value: as_text(value) for value in self.values if value not in unknown}
        # In a column of text, the learners would take these values for unknowns.
        declared = any(map(is_marker if self.marks else is_blank, texts.values()))
        return self._series(texts, "category" if declared else "str")

    def warn_of_spellings(self) -> None:
        """Speak up where several values may be one."""
        spellings = defaultdict(list)
        for value in dict.fromkeys(map(as_text, self.values)):
            spellings[folded(value)].append(value)
        if alike := [value for group in spellings.values() if len(group) > 1 for value in group]:
            warn(
                f"Column {self.name!r} holds {listed(alike, 12)}, which count as different values. "
                "If some mean the same, spell them alike."
            )

    def warn_of_stray_words(self) -> None:
        """Speak up where a few words keep a column of numbers from being read as one."""
        numeric = [value for value in self.solid if is_number(as_text(value).strip(DRESSING))]
        if self._are_most(numeric):
            mark = max(MARKS, key=lambda mark: sum(number(v, mark) is not None for v in numeric))
            warn(
                f"Column {self.name!r} looks like numbers, but is read as symbols because of "
                f"{listed(value for value in self.solid if number(value, mark) is None)}. Write "
                "plain numbers there, or name such values in ",
                Option("unknown"),
                ". If they are symbols, use ",
                Option("symbolic", self.name),
                ".",
            )

    def _are_most(self, some: Sequence[Cell]) -> bool:
        """Whether some values fill half of the known cells, or are two thirds of the values."""
        return bool(some) and (
            3 * len(some) >= 2 * len(self.solid) or 2 * self._count(some) >= self._count(self.solid)
        )

    def _count(self, values: Sequence[Cell]) -> int:
        return int(self._series(dict.fromkeys(values, 1.0), "float64").count())

    def _series(self, meaning: dict[Cell, Any], dtype: str) -> pd.Series:
        # The last entry serves code -1: a cell that the format itself calls unknown.
        table = np.array([*(meaning.get(value, np.nan) for value in self._found), np.nan], object)
        return (
            pd.Series(table, dtype=dtype, name=self.name).take(self._codes).reset_index(drop=True)
        )
