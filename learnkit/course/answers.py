"""Comparing an answer with the right one, and saying where the two differ."""

from collections.abc import Mapping, Set
from math import isclose, isnan
from numbers import Real
from typing import Any, NamedTuple

import pandas as pd

from learnkit.course import typed


class Comparison(NamedTuple):
    """Equality that forgives rounding, letter case, and a list given for a tuple or a set.

    >>> Comparison().agree("1/4, play = Yes", [0.25, "yes"])
    True
    >>> Comparison().difference([3, 2], [3, 1])
    'Your entries: 3 ✓, 2 ✗.'
    """

    tolerance: float = typed.CLOSE
    reads_text: bool = True  # as what is wanted in its place. A function must not return "1/4".

    def agree(self, given: Any, wanted: Any) -> bool:
        given, wanted = self._read(given, wanted)
        if isinstance(wanted, Exception):
            return type(given) is type(wanted)
        if isinstance(wanted, set):
            return isinstance(given, list | set) and self._same_values(given, wanted)
        if isinstance(wanted, list | dict):
            alike = type(given) is type(wanted) and len(given) == len(wanted)
            return alike and all(self.marks(given, wanted).values())
        if isinstance(wanted, Real) and isinstance(given, Real):
            both_nan = isnan(given) and isnan(wanted)
            return both_nan or isclose(given, wanted, abs_tol=self.tolerance)
        if self.reads_text and isinstance(given, str):
            return typed.mean_the_same(given, str(wanted))
        return not isinstance(wanted, Real) and typed.tidy(str(given)) == typed.tidy(str(wanted))

    def marks(self, given: Any, wanted: Any) -> dict[Any, bool]:
        """For each place of a list, or key of a dict: is the entry there right?"""
        given, wanted = map(entries, self._read(given, wanted))
        return {at: at in wanted and self.agree(one, wanted[at]) for at, one in given.items()}

    def difference(self, given: Any, wanted: Any) -> str:
        """Where a list, a dict or a set is wrong, in words that do not give the right one away."""
        given, wanted = self._read(given, wanted)
        if isinstance(wanted, set) and isinstance(given, list | set):
            marks = [self._is_among(one, wanted) for one in given]
        elif isinstance(wanted, list | dict) and type(given) is type(wanted):
            marks = list(self.marks(given, wanted).values())
        else:
            return ""
        marked = ", ".join(map(_marked, given, marks))
        note = ""
        if len(given) != len(wanted):
            note = f" There are too {'few' if len(given) < len(wanted) else 'many'}."
        elif isinstance(wanted, list) and self._same_values(given, wanted):
            note = " The values are right, but not their places."
        return f"Your entries: {marked or 'none'}.{note}"

    def _is_among(self, given: Any, wanted: Any) -> bool:
        return any(self.agree(given, other) for other in wanted)

    def _same_values(self, given: Any, wanted: Any) -> bool:
        none_lacks = all(any(self.agree(one, other) for one in given) for other in wanted)
        return none_lacks and all(self._is_among(one, wanted) for one in given)

    def _read(self, given: Any, wanted: Any) -> tuple[Any, Any]:
        given, wanted = plain(given), plain(wanted)
        if self.reads_text and isinstance(given, str):
            if isinstance(wanted, dict):
                keys = {typed.tidy(str(key)): key for key in wanted}
                pairs = (entry.partition(":") for entry in typed.read_entries(given))
                given = {keys.get(key.strip(), key): value for key, _, value in pairs}
            elif isinstance(wanted, list | set):
                given = typed.read_entries(given, isinstance(wanted, list) and len(wanted))
            elif isinstance(wanted, Real) and not isinstance(wanted, bool):
                given = typed.read_number(given)
        return given, wanted


def _marked(entry: Any, is_right: bool) -> str:
    return shown(entry) + (" ✓" if is_right else " ✗")


def plain(value: Any) -> Any:
    """Any collection as a dict, a list or a set, and NumPy's numbers as Python's."""
    if isinstance(value, pd.DataFrame):
        return value.to_dict("list")
    for kind, plain_kind in (Mapping, dict), (Set, set), (tuple | range, list):
        if isinstance(value, kind):
            return plain_kind(value)
    return value.tolist() if hasattr(value, "dtype") else value


def entries(value: Any) -> dict[Any, Any]:
    """The parts of a list by their place, or of a dict by their key."""
    value = plain(value)
    if isinstance(value, list):
        return dict(enumerate(value))
    return value if isinstance(value, dict) else {}


def shown(value: Any) -> str:
    """A value as a student would type it.

    >>> shown((pd.Series([2 / 3]), "no"))
    "[[0.6667], 'no']"
    """
    if isinstance(value, pd.DataFrame):
        return f"\n{value}\n"
    return repr(_rounded(value))


def _rounded(value: Any) -> Any:
    value = plain(value)
    if isinstance(value, dict):
        return {key: _rounded(entry) for key, entry in value.items()}
    if isinstance(value, set):
        value = sorted(value, key=str)
    if isinstance(value, list):
        return list(map(_rounded, value))
    return round(value, 4) if isinstance(value, float) else value
