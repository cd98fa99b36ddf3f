"""Comparing an answer with the right one, and saying where the two differ."""

import dis
import inspect
import re
from collections.abc import Collection, Mapping, Set
from itertools import chain, cycle
from math import isclose, isnan
from numbers import Real

import pandas as pd

from learnkit.course import typed


def is_blank(answer: object) -> bool:
    """Is the answer, or a part of it, still the `...` of an untouched notebook?"""
    return answer is None or any(part is ... for part in (answer, *_entries(answer).values()))


def is_unwritten(code: object) -> bool:
    """Is this a function whose body does nothing, or a class that has only such methods?"""
    if inspect.isclass(code):
        members = inspect.getmembers(code, inspect.isfunction)
        methods = [method for _, method in members if method.__module__ == code.__module__]
        return bool(methods) and all(map(is_unwritten, methods))
    # A cell's source is not always at hand, but its instructions are.
    return inspect.isfunction(code) and all(
        step.argval is None or step.opname == "RESUME" for step in dis.get_instructions(code)
    )


def read(given: object, wanted: object) -> object:
    """An answer with each text in it read as that kind of thing which is wanted in its place.

    >>> read("1/4, play = Yes", [0.5, "no"]), read(["2/5"], [0.5])
    ([0.25, 'yes'], [0.4])
    """
    given, wanted = _plain(given), _plain(wanted)
    if isinstance(wanted, dict):
        if isinstance(given, str):
            given = dict(entry.partition(":")[::2] for entry in typed.read_entries(given))
        if not isinstance(given, dict):
            return given
        keys = {_word(key): key for key in wanted}
        pairs = ((keys.get(_word(key), key), entry) for key, entry in given.items())
        return {key: read(entry, wanted.get(key)) for key, entry in pairs}
    if isinstance(wanted, list | set):
        kinds = wanted if isinstance(wanted, list) else sorted(wanted, key=str)[:1]
        if isinstance(given, str | Real):
            given = typed.read_entries(str(given), len(wanted) if kinds is wanted else None)
        if not isinstance(given, list | set):
            return given
        # The last kind holds for all further entries.
        return type(given)(map(read, given, chain(kinds, cycle(kinds[-1:] or [0]))))
    if not isinstance(given, str):
        return given
    if _is_number(wanted) and not isnan(number := typed.read_number(given)):
        return number
    if re.search(typed.PATTERNS["complex"], str(wanted)):
        return typed.read_rules(given)
    return typed.tidy(given, "word")


def agree(given: object, wanted: object, tolerance: float) -> bool:
    """Equality that forgives rounding, letter case, and a list given for a tuple or a set."""
    given, wanted = _plain(given), _plain(wanted)
    if isinstance(wanted, Exception):
        return type(given) is type(wanted)
    if isinstance(wanted, set):
        return isinstance(given, list | set) and not (
            _extra(given, wanted, tolerance) or _extra(wanted, given, tolerance)
        )
    if isinstance(wanted, list | dict):
        alike = type(given) is type(wanted) and _entries(given).keys() == _entries(wanted).keys()
        return alike and not wrong_entries(given, wanted, tolerance)
    if isinstance(wanted, Real) and isinstance(given, Real):
        both_nan = isnan(given) and isnan(wanted)
        return both_nan or isclose(given, wanted, rel_tol=0, abs_tol=tolerance)
    return not _is_number(wanted) and _word(given) == _word(wanted)


def wrong_entries(given: object, wanted: object, tolerance: float) -> list[object]:
    """The keys at which two dicts differ, or the places, from 1, at which two lists do."""
    given, wanted = _entries(given), _entries(wanted)
    if given.keys() != wanted.keys():
        return []
    return [key for key in wanted if not agree(given[key], wanted[key], tolerance)]


def difference(given: object, wanted: object, tolerance: float) -> str:
    """Where an answer is wrong, in words that do not give the right one away."""
    given, wanted = _plain(given), _plain(wanted)
    if _is_number(wanted) and isinstance(given, str):
        return f"{shown(given)} is not a number."
    if isinstance(wanted, set) and isinstance(given, list | set):
        extra = sorted(map(shown, _extra(given, wanted, tolerance)))
        return f"Leave out {', '.join(extra)}." if extra else "It lacks at least one entry."
    if isinstance(wanted, list) and isinstance(given, list):
        if len(given) < len(wanted):
            return "It has too few entries."
        if agree(given[: len(wanted)], wanted, tolerance):
            return f"Leave out {shown(given[len(wanted) :])[1:-1]} at the end. The rest is right."
        if len(given) > len(wanted):
            return "It has too many entries."
        if _only_the_order_differs(given, wanted, tolerance):
            return "These are the right entries, but in another order."
    wrong = list(map(shown, wrong_entries(given, wanted, tolerance)))
    if len(wrong) == len(_entries(wanted)):
        return "No entry is right." if len(wrong) > 1 else ""
    if len(wrong) > 1:
        return f"Entries {', '.join(wrong[:-1])} and {wrong[-1]} are wrong."
    return f"Only entry {wrong[0]} is wrong." if wrong else ""


def shown(value: object) -> str:
    """A value as a student would type it."""
    if isinstance(value, Exception):
        return f"{type(value).__name__}: {value}"
    if isinstance(value, pd.DataFrame):
        return f"\n{value.to_string()}\n"
    value = _plain(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{shown(k)}: {shown(v)}" for k, v in value.items()) + "}"
    if isinstance(value, set):
        return "{" + ", ".join(sorted(map(shown, value))) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(shown, value)) + "]"
    return repr(round(value, 4)).removesuffix(".0") if isinstance(value, float) else repr(value)


def _plain(value: object) -> object:
    """Any collection as a dict, a list or a set, and NumPy's numbers as Python's."""
    if isinstance(value, pd.DataFrame):
        return value.to_dict("list")
    for kind, plain in (Mapping, dict), (Set, set), (tuple | range, list):
        if isinstance(value, kind):
            return plain(value)
    return value.tolist() if hasattr(value, "dtype") else value


def _entries(value: object) -> dict[object, object]:
    value = _plain(value)
    if isinstance(value, list):
        return dict(enumerate(value, 1))
    return value if isinstance(value, dict) else {}


def _extra(given: Collection[object], wanted: Collection[object], tolerance: float) -> list[object]:
    return [one for one in given if not any(agree(one, other, tolerance) for other in wanted)]


def _only_the_order_differs(given: list[object], wanted: list[object], tolerance: float) -> bool:
    return all(
        len(_extra(given, [entry], tolerance)) == len(_extra(wanted, [entry], tolerance))
        for entry in wanted
    )


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _word(value: object) -> str:
    return " ".join(str(value).casefold().split())
