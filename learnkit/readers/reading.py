"""A sheet's columns, read together: what one column shows may settle a doubt in another."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from learnkit.core.cells import MARKS, number, ticked_codes, warn_of_unknown_codes
from learnkit.core.messages import Option, listed, refusal, warn
from learnkit.readers.columns import Column
from learnkit.readers.sheet import Sheet, as_text

ATTRIBUTES = ("numeric", "symbolic", "literal", "order")


@dataclass(frozen=True)
class Stated:
    """What the user said of the cells."""

    unknown: Collection[str] = ()
    kinds: dict[str, str] = field(default_factory=dict)  # each is the name of an option
    orders: dict[str, list[str]] = field(default_factory=dict)
    decimal: str | None = None
    usual_decimal: str | None = None  # the training file's, which settles doubts only


class Reading:
    """The columns of a sheet. The user's choice of kind beats the file's, which beats ours."""

    def __init__(self, sheet: Sheet, stated: Stated, rows: Any = slice(None)) -> None:
        self.sheet, self.stated = sheet, stated
        self.kinds = sheet.kinds | stated.kinds
        self.marks_used: Counter[str] = Counter()  # by the columns that needed a decimal mark
        markers = {*sheet.markers, *sheet.also_unknown, *stated.unknown}
        self.columns = {
            name: Column(
                name,
                sheet.cells[rows, a],
                sheet.markers if self.kinds.get(name) == "literal" else markers,
            )
            for a, name in enumerate(sheet.names)
        }

    def of_rows(self, rows: Any) -> "Reading":
        """The columns judged again without the other rows, which may hold units or totals."""
        again = Reading(self.sheet, self.stated, rows)
        again._markers_among_numbers = self._markers_among_numbers
        again.marks_used = self.marks_used
        return again

    def kind(self, name: str) -> str:
        """One of ATTRIBUTES, or why the column is no attribute."""
        column = self.columns[name]
        return self.kinds.get(name) or ("symbolic" if self._lists(column) else column.kind)

    def column(self, name: str) -> pd.Series:
        """A column in its kind, with a warning if that kind is a doubtful guess."""
        if name not in self.stated.kinds and not self.columns[name].marks:
            self.columns[name].warn_of_spellings()
        if name not in self.kinds:
            self._warn_of_guess(self.columns[name])
        if self.kind(name) == "numeric":
            numbers = self.numbers(name)
            if name not in self.stated.kinds:
                warn_of_unknown_codes(name, numbers.to_numpy())
            return numbers
        symbols = self.symbols(name, self._unknown_markers(name))
        return _ordered(symbols, order) if (order := self.stated.orders.get(name)) else symbols

    def labels(self, name: str) -> pd.Series:
        """A column as class labels. Fractions stay numbers, which a learner refuses by name."""
        labels = self.column(name)
        if labels.dtype.kind != "f" or (labels.dropna() % 1 != 0).any():
            return labels
        whole = {amount: as_text(amount) for amount in labels.dropna().unique()}
        return pd.Series(labels.map(whole).to_numpy(object), dtype="str", name=name)

    def numbers(self, name: str) -> pd.Series:
        """A column as floats."""
        column = self._checked(name)
        mark = self.stated.decimal or self._mark(column)
        if any(_marked(column)):
            self.marks_used[mark] += 1
        return column.numbers(mark)

    def symbols(self, name: str, unknown: Collection[str]) -> pd.Series:
        """A column as text."""
        return self._checked(name).symbols(unknown)

    def warn_of_markers(self, names: Sequence[str]) -> None:
        """Among words NA may be a value or an unknown, so neither reading is silent."""
        found = defaultdict(list)
        for name in names:
            column = self.columns[name]
            if self.kind(name) == "symbolic" and not self._is_of_digits(name):
                for marker in column.markers:
                    found[marker, marker in self._unknown_markers(name)].append(name)
        for (marker, unknown), where in found.items():
            columns = "Columns" if where[1:] else "Column"
            opening = f"{columns} {listed(where, 12)}: {marker!r} is read as "
            keep = Option("literal", where[0])
            if unknown:
                reason = "unknown, as it is among this file's numbers. To keep it as a value, use "
                warn(opening, reason, keep, ".")
            else:
                doubt = "a value, but it may mean unknown. If so, use "
                warn(opening, doubt, Option("unknown", marker), ", and if not, ", keep, ".")

    @cached_property
    def decimal(self) -> str | None:
        """The file's decimal mark: that of most of its columns, if any of them shows one."""
        if self.stated.decimal:
            return self.stated.decimal
        shown = Counter(c.mark for name, c in self.columns.items() if self._may_be_numeric(name))
        points, commas, separator = shown["."], shown[","], self.sheet.separator
        if not (points and commas):
            return "." if points else "," if commas else None
        tie_for_commas = commas == points and separator == ";"
        return "," if separator != "," and (commas > points or tie_for_commas) else "."

    @cached_property
    def _markers_among_numbers(self) -> set[str]:
        figures = (c for c in self.columns.values() if c.solid and (c.marks or c.kind == "date"))
        return {_family(marker) for column in figures for marker in column.markers}

    def _unknown_markers(self, name: str) -> Collection[str]:
        """Which of NA and similar markers are unknown in a column of symbols."""
        column, kind = self.columns[name], self.kind(name)
        if kind == "order":
            return set(column.markers) - set(self.stated.orders[name])
        if kind == "literal" or self.sheet.kinds.get(name) == "symbolic":
            return ()
        used = self._markers_among_numbers
        return [marker for marker in column.markers if column.marks or _family(marker) in used]

    def _is_of_digits(self, name: str) -> bool:
        return bool(self.columns[name].marks) and self.sheet.kinds.get(name) != "symbolic"

    def _may_be_numeric(self, name: str) -> bool:
        return self.kinds.get(name, "numeric") == "numeric"

    def _lists(self, column: Column) -> list[str]:
        """The cells that list several answers. In a file of decimal points, 1,3 is no number."""
        if not column.marks or column.has_fractions or self.stated.decimal in column.marks:
            return []
        if column.mark not in (None, self.decimal):
            return list(_marked(column))
        return ticked_codes(column.solid, self._commas_unusual and column.mark == ",")

    @cached_property
    def _commas_unusual(self) -> bool:
        """Whether neither the separator nor any column speaks for decimal commas beyond doubt."""
        shown = (c.mark == "," and not ticked_codes(c.solid, True) for c in self.columns.values())
        return self.sheet.separator != ";" and not any(shown)

    def _checked(self, name: str) -> Column:
        column = self.columns[name]
        if column.failures:
            warn(f"Column {name!r} holds failed formulas ({listed(column.failures)}): unknown.")
        return column

    def _mark(self, column: Column) -> str:
        """The decimal mark of a column. 1,234 and 1.234 can be read under both."""
        if not self.sheet.markers:  # ARFF knows the point alone
            return "."
        if len(column.marks) < 2:
            fits = {mark: sum(number(v, mark) is not None for v in column.solid) for mark in MARKS}
            return column.marks[0] if column.marks else max(MARKS, key=fits.__getitem__)
        if (doubtful := next(_marked(column), None)) is None:
            return "."
        seen, usual = self.decimal, {",": ".", ";": ","}.get(self.sheet.separator or "")
        if seen and usual in (seen, None):  # the other columns and the separator agree
            return seen
        if self.stated.usual_decimal:
            return self.stated.usual_decimal
        mark = "," if "," in doubtful and (seen or usual) == "," else "."
        if "," in doubtful or "," in (seen, usual):
            warn(
                f"Column {column.name!r}: {doubtful!r} can be read in two ways, and was taken for "
                f"{number(doubtful, mark):.12g}. Give the decimal mark in ",
                Option("decimal"),
                ".",
            )
        return mark

    def _warn_of_guess(self, column: Column) -> None:
        if not column.marks:
            column.warn_of_stray_words()
        if not (column.marks and column.solid):
            return
        name, typed = column.name, self.sheet.typed
        if_amounts = ". If they are amounts, use ", Option("numeric", name), "."
        if lists := self._lists(column):
            warn(
                f"Column {name!r} is read as symbols: in this file, {listed(lists, 3)} may list "
                "several codes",
                *if_amounts,
            )
        elif column.codes and not typed:
            digits = "zeros" if as_text(column.codes[0]).startswith("0") else "digits"
            kept = f"to keep the {digits} of {listed(column.codes, 3)}"
            warn(f"Column {name!r} is read as symbols, {kept}", *if_amounts)
        elif typed and not column.codes and all(isinstance(v, str) for v in column.solid):
            warn(
                f"Column {name!r} holds numbers stored as text, and is read as numbers. "
                "If they are codes, use ",
                Option("symbolic", name),
                ".",
            )


def _family(marker: str) -> str:
    """Stata and SAS write . and .a to .z, for unknowns of different causes."""
    return "." if marker.startswith(".") else marker


def _marked(column: Column) -> Iterator[str]:
    return (v for v in column.solid if isinstance(v, str) and ("." in v or "," in v))


def _ordered(symbols: pd.Series, order: list[str]) -> pd.Series:
    if strange := symbols[symbols.notna() & ~symbols.isin(order)].unique().tolist():
        raise refusal(
            f"Column {symbols.name!r} holds {listed(strange)}, which its order lacks "
            f"({listed(order, 12)}). Name every value in ",
            Option("order"),
            ", or in ",
            Option("unknown"),
            " if it means unknown.",
        )
    return symbols.astype(pd.CategoricalDtype(order, ordered=True))
