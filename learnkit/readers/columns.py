"""One column's cells: which are unknown, and whether the rest are numbers, symbols or dates."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from learnkit.core import cells
from learnkit.core.cells import MARKS, Cell, as_text, number
from learnkit.core.messages import Option, listed, warn
from learnkit.readers.sheet import folded

DRESSING = "%$€£¥() \xa0-"  # as in 12%, $5, (3) and 3-

# A date is told by its shape: a full year, with two small numbers or with one and a word.
_YEAR, _WORD = r"(1[89]|20)\d\d", r"[^\W\d]{3}"
_DAY = (
    rf"\d{{4}}(\D ?\d\d?){{2}}\D?|(\d\d?[-/.] ?){{2}}\d{{4}}\.?"
    rf"|\D{{,12}}(\d\d?\D{{,5}}{_WORD}\D{{,11}}|{_WORD}\D{{1,8}}\d\d?\D{{1,4}}){_YEAR}"
    rf"|\d\d?/\d\d?/\d\d|(\d\d[-.]){{2}}\d\d|\d\d?-{_WORD}-\d\d|\d\d{_WORD}\d\d"
)
_TIME = r"\d\d?:\d\d(:[\d.]+)?( ?[a-z]{1,4}){,2}( ?[+-][\d:]+)?"
DATE = re.compile(rf"({_DAY})(\D\D?{_TIME})?|\d\d:\d\d:\d\d(\.\d+)?", re.IGNORECASE)


class Column:
    """A column as its distinct known values, so that each of them is judged once."""

    def __init__(self, name: str, written: NDArray[Any], unknown: Collection[str]) -> None:
        self.name, self.written = name, pd.Series(written, dtype=object, name=name)
        # None is a cell that the format itself calls unknown.
        known = [v for v in self.written.unique() if v is not None and v not in unknown]
        if any(map(cells.is_number, unknown)):  # -999 is -999.0 too, under the column's own mark
            marks = cells.possible_marks(list(filter(cells.is_number, known))) or MARKS
            amounts = {number(code, *marks, *MARKS) for code in unknown} - {None}
            known = [v for v in known if amounts.isdisjoint(number(v, mark) for mark in marks)]
        self.failures = _matching(cells.FAILED_FORMULA, known)
        self.values = [value for value in known if value not in self.failures]
        self.markers = _matching(cells.MARKER, self.values)  # NA and its like, as written here
        self.solid = [value for value in self.values if value not in self.markers]
        # The decimal marks under which it is a column of numbers.
        self.marks = cells.possible_marks(self.solid) if self.solid or not self.values else []
        self.marked = [v for v in self.solid if isinstance(v, str) and ("." in v or "," in v)]
        # Whether a workbook stores some of its cells as numbers with decimals.
        self.has_fractions = any(isinstance(value, float) and value % 1 for value in self.solid)
        # The values, such as 007 or 47E5, of which a number would lose some digits.
        self.codes = _matching(cells.CODE, self.solid)

    @property
    def mark(self) -> str | None:
        """The decimal mark that its numbers show, if they leave no doubt."""
        if self.marks and self.has_fractions:
            return "."
        return self.marks[0] if len(self.marks) == 1 else None

    @property
    def kind(self) -> str:
        """What the values themselves suggest: numeric, symbolic or date."""
        if self.marks:
            return "symbolic" if self.codes else "numeric"
        return "date" if self._are_most(_matching(DATE, self.solid)) else "symbolic"

    def numbers(self, mark: str) -> pd.Series:
        """The column as floats. A cell that is no number becomes unknown, with a warning."""
        amounts = {value: number(value, mark) for value in self.solid}
        if words := [value for value in amounts if amounts[value] is None]:
            warn(f"Column {self.name!r} is read as numbers, so {listed(words)} count as unknown.")
        return self._series(amounts, "float64")

    def symbols(self, unknown: Collection[str] = ()) -> pd.Series:
        """The column as text, in which some of its markers are unknown."""
        texts = {value: as_text(value) for value in self.values if value not in unknown}
        # In a column of text, the learners would take these values for unknowns.
        declared = any(map(cells.is_marker if self.marks else cells.is_blank, texts.values()))
        return self._series(texts, "category" if declared else "str")

    def warn_of_spellings(self) -> None:
        """Speak up where several values may be one."""
        spellings = defaultdict(list)
        for value in dict.fromkeys(map(as_text, self.values)):
            spellings[folded(value)].append(value)
        if alike := [value for group in spellings.values() if group[1:] for value in group]:
            warn(
                f"Column {self.name!r} holds {listed(alike, 12)}, which count as different values. "
                "If some mean the same, spell them alike."
            )

    def warn_of_stray_words(self) -> None:
        """Speak up where a few words keep a column of numbers from being read as one."""
        if self._are_most([v for v in self.solid if cells.is_number(as_text(v).strip(DRESSING))]):
            words = min(map(self.words, MARKS), key=len)
            warn(
                f"Column {self.name!r} looks like numbers, but is read as symbols because of "
                f"{listed(words)}. Correct them, or name them in ",
                Option("unknown"),
                ". If they are symbols, use ",
                Option("symbolic", self.name),
                ".",
            )

    def words(self, mark: str) -> list[Cell]:
        """The values that are no numbers under a decimal mark."""
        return [value for value in self.solid if number(value, mark) is None]

    def _are_most(self, some: Collection[Cell]) -> bool:
        """Whether some values are two thirds of the values, or fill half of the known cells."""
        return bool(some) and (
            3 * len(some) >= 2 * len(self.solid)
            or 2 * self.written.isin(some).sum() >= self.written.isin(self.solid).sum()
        )

    def _series(self, meaning: Mapping[Cell, object], dtype: str) -> pd.Series:
        """For each cell, what its value means, or else NaN."""
        if self.failures:
            warn(f"Column {self.name!r} holds failed formulas ({listed(self.failures)}): unknown.")
        return self.written.map(pd.Series(meaning, dtype=dtype))


def _matching(pattern: re.Pattern[str], values: list[Cell]) -> list[str]:
    return [value for value in values if isinstance(value, str) and pattern.fullmatch(value)]
