"""A sheet's columns, read together: what one column shows may settle a doubt in another."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from learnkit.core.arithmetic import Bools
from learnkit.core.cells import MARKS, as_text, number, ticked_codes, warn_of_unknown_codes
from learnkit.core.messages import Option, listed, refusal, warn
from learnkit.readers.columns import Column
from learnkit.readers.sheet import Sheet

ATTRIBUTES = ("numeric", "symbolic", "literal", "order")


@dataclass
class Reading:
    """The columns of a sheet. The user's choice of kind beats the file's, which beats ours."""

    sheet: Sheet
    chosen: dict[str, str]  # for some columns, the option in which the user named them
    orders: dict[str, list[str]]
    unknown: list[str]
    given_mark: str | None
    training_mark: str | None  # it settles doubts only

    def __post_init__(self) -> None:
        self.kinds = self.sheet.kinds | self.chosen
        self.marks_used: list[str] = []  # by the columns that needed a decimal mark
        self.separators_mark = {",": ".", ";": ","}.get(self.sheet.separator or "")
        self.judge_rows(slice(None))
        figures = (c for c in self.columns.values() if c.solid and (c.marks or c.kind == "date"))
        self.markers_among_numbers = {_family(marker) for c in figures for marker in c.markers}

    def judge_rows(self, rows: Bools | slice) -> None:
        """Look at these rows alone. The others may hold units or totals."""
        sheet, self.columns = self.sheet, {}
        for name in sheet.names:
            more = () if self.kinds.get(name) == "literal" else (*sheet.also_unknown, *self.unknown)
            self.columns[name] = Column(name, sheet.column(name)[rows], {*sheet.markers, *more})
        self.files_mark = self.given_mark or self._mark_of_most()

    def kind(self, name: str) -> str:
        """One of ATTRIBUTES, or why the column is no attribute."""
        column = self.columns[name]
        return self.kinds.get(name) or ("symbolic" if self._lists(column) else column.kind)

    def column(self, name: str) -> pd.Series:
        """A column in its kind, with a warning if that kind is a doubtful guess."""
        column = self.columns[name]
        if name not in self.chosen and not column.marks:
            column.warn_of_spellings()
        if name not in self.kinds:
            self._warn_of_guess(column)
        if self.kind(name) != "numeric":
            symbols = column.symbols(self._unknown_markers(name))
            return _ordered(symbols, self.orders[name]) if name in self.orders else symbols
        numbers = self.numbers(name)
        if name not in self.chosen:
            warn_of_unknown_codes(name, numbers.to_numpy())
        return numbers

    def labels(self, name: str) -> pd.Series:
        """A column as class labels. Fractions stay numbers, which a learner refuses by name."""
        labels = self.column(name)
        self.warn_of_markers([name])
        if labels.dtype.kind != "f" or (labels % 1).any():
            return labels
        return labels.map(as_text, "ignore")

    def numbers(self, name: str) -> pd.Series:
        """A column as floats."""
        column = self.columns[name]
        mark = self.given_mark or self._mark(column)
        if column.marked:
            self.marks_used.append(mark)
        return column.numbers(mark)

    def warn_of_markers(self, names: Iterable[str]) -> None:
        """Among words NA may be a value or an unknown, so neither reading is silent."""
        found = defaultdict(list)
        for name in names:
            column = self.columns[name]
            if column.markers and self.kind(name) == "symbolic":
                unknown = self._unknown_markers(name)
                if not (column.marks and unknown):  # among digits, there is no doubt
                    for marker in column.markers:
                        found[marker, marker in unknown].append(name)
        for (marker, is_unknown), where in found.items():
            opening = (
                f"Column{'s' if where[1:] else ''} {listed(where, 12)}: {marker!r} is read as "
            )
            keep = Option("literal", where[0])
            if is_unknown:
                warn(opening, "unknown, as among this file's numbers. To keep it, use ", keep, ".")
            else:
                doubt = "a value, but it may mean unknown. If so, use "
                warn(opening, doubt, Option("unknown", marker), ", and if not, ", keep, ".")

    def _unknown_markers(self, name: str) -> list[str]:
        """Which of NA and similar markers are unknown in a column of symbols."""
        column = self.columns[name]
        if name in self.orders:
            return [marker for marker in column.markers if marker not in self.orders[name]]
        if self.kinds.get(name) == "literal" or self.sheet.kinds.get(name) == "symbolic":
            return []
        used = self.markers_among_numbers
        return [marker for marker in column.markers if column.marks or _family(marker) in used]

    def _mark_of_most(self) -> str | None:
        """The decimal mark that most columns show beyond doubt, if any of them shows one."""
        usual = self.separators_mark
        shown = [
            column.mark
            for name, column in self.columns.items()
            if column.mark
            and self.kinds.get(name, "numeric") == "numeric"
            and not ticked_codes(column.solid, usual != ",")
        ]
        if "." in shown and usual == ".":
            return "."
        return max(usual or ".", *MARKS, key=shown.count) if shown else None

    def _mark(self, column: Column) -> str:
        """The decimal mark of a column. 1,234 and 1.234 can be read under both."""
        if not (self.sheet.markers and column.marked):  # ARFF knows the point alone
            return "."
        if len(column.marks) < 2:
            return min(column.marks or MARKS, key=lambda mark: len(column.words(mark)))
        seen, usual, doubtful = self.files_mark, self.separators_mark, column.marked[0]
        if seen and usual in (seen, None):  # the other columns and the separator agree
            return seen
        if self.training_mark:
            return self.training_mark
        mark = "," if "," in doubtful and (seen or usual) == "," else "."
        if "," in doubtful or "," in (seen, usual):
            warn(
                f"Column {column.name!r}: {doubtful!r} can be read in two ways, and was taken for "
                f"{number(doubtful, mark):.12g}. Give the decimal mark in ",
                Option("decimal"),
                ".",
            )
        return mark

    def _lists(self, column: Column) -> list[str]:
        """The cells that list several answers. In a file of decimal points, 1,3 is no number."""
        if not column.marks or column.has_fractions or self.given_mark in column.marks:
            return []
        if self.files_mark and column.mark not in (None, self.files_mark):
            return column.marked
        commas_usual = "," in (self.files_mark, self.separators_mark)
        return ticked_codes(column.solid, column.mark == "," and not commas_usual)

    def _warn_of_guess(self, column: Column) -> None:
        name, typed = column.name, self.sheet.typed
        opening = f"Column {name!r} is read as symbols"
        if_amounts = ". If they are amounts, use ", Option("numeric", name), "."
        if not column.marks:
            column.warn_of_stray_words()
        elif lists := self._lists(column):
            warn(f"{opening}: in this file, {listed(lists, 3)} may list several codes", *if_amounts)
        elif column.codes:
            digits = "zeros" if column.codes[0].startswith("0") else "digits"
            if not typed:
                warn(f"{opening}, to keep the {digits} of {listed(column.codes, 3)}", *if_amounts)
        elif typed and set(map(type, column.solid)) == {str}:
            doubt = f"Column {name!r} holds numbers stored as text. If they are codes, use "
            warn(doubt, Option("symbolic", name), ".")


def _family(marker: str) -> str:
    """Stata and SAS write . and .a to .z, for unknowns of different causes."""
    return "." if marker.startswith(".") else marker


def _ordered(symbols: pd.Series, order: list[str]) -> pd.Series:
    if strange := [value for value in symbols.dropna().unique() if value not in order]:
        raise refusal(
            f"Column {symbols.name!r} holds {listed(strange)}, which its order lacks. Name it in ",
            Option("order"),
            " or in ",
            Option("unknown"),
            ".",
        )
    return symbols.astype(pd.CategoricalDtype(order, ordered=True))
