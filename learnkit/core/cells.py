"""What a cell means: an unknown, a number or a symbol. Files, DataFrames and the SQL agree."""

import re
import unicodedata
from collections.abc import Collection, Hashable, Iterable, Iterator
from math import isfinite
from typing import Any

import numpy as np

from learnkit.core.arithmetic import Floats, exact
from learnkit.core.messages import Option, listed, warn

Cell = str | float  # a float is a workbook's true number

PADDING = " \t\r\n\0\x1a\xa0\u2007\u200b\u202f\u3000\ufeff"
UNKNOWN = ("", "?")
FAILED_FORMULA = re.compile(r"#(N/A|NV|NAME\?|DIV/0!|[A-Z]{3,}!)")
# How R, pandas, databases, Stata, SAS and SPSS write an unknown. Among words it may be a value.
MARKER = re.compile(r"n/?a|<na>|[+-]?nan|null|\$null\$|\\n|\.[a-z_]?|,|(?-i:NaT)", re.IGNORECASE)
# Numbers that often stand for an unknown: -1, 9, -99, -1000, 998, 8888, 999.9 and their like.
UNKNOWN_CODE = re.compile(r"-10*|-?(9+(\.9+)?|9+[78]|77+|88+)")
CODE = re.compile(r"0\d+|-?\d{16,}|(0|\d{2,})[eE]\d+")  # as a number, it would lose digits

MARKS = (".", ",")
PLAIN = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d?\d?([{other} '’])\d\d\d(\1\d\d\d)*([{mark}]\d*)?")
    for mark, other in (MARKS, MARKS[::-1])
}
TRUTH = {"true": "1", "false": "0"}


def tidy(cell: str) -> str:
    """A cell without padding, and with each accent written in one way."""
    return unicodedata.normalize("NFC", cell.strip(PADDING))


def as_text(cell: Cell) -> str:
    """A cell as a symbol."""
    return cell if isinstance(cell, str) else exact(cell)


def is_blank(text: str) -> bool:
    """Whether a tidy cell is unknown in any column."""
    return text in UNKNOWN or bool(FAILED_FORMULA.fullmatch(text))


def is_marker(text: str) -> bool:
    """Whether a tidy cell is unknown among numbers."""
    return is_blank(text) or bool(MARKER.fullmatch(text))


def number(cell: Cell, *marks: str) -> float | None:
    """The number in a cell under the first of these decimal marks that fits, or None.

    >>> number("1.234,5", ","), number("1.234,5", "."), number("1,234", ".", ",")
    (1234.5, None, 1234.0)
    """
    if not isinstance(cell, str):
        return cell
    if not cell.isascii():  # typographic minus signs and spaces, full-width digits
        cell = "".join(map(_plain_character, cell))
    for mark in marks:
        grouped = GROUPED[mark].fullmatch(cell)
        text = cell.replace(grouped[1], "") if grouped else cell
        if mark == ",":
            text = "" if "." in text else text.replace(",", ".")
        if PLAIN.fullmatch(text) and isfinite(amount := float(text)):  # 47E590 overflows
            return amount
    return None


def is_number(cell: Cell) -> bool:
    """Whether a cell is a number under either mark."""
    return number(cell, *MARKS) is not None


def possible_marks(cells: Collection[Cell]) -> list[str]:
    """The decimal marks under which every one of the cells is a number."""
    return [mark for mark in MARKS if None not in (number(c, mark) for c in _not_digits(cells))]


def spellings(symbol: object) -> list[Cell]:
    """What tells a symbol, however it is stored: its text, its tidy text, and any number in it.

    >>> spellings(True), spellings("1.0 ")
    (['True', 'True', 1.0], ['1.0 ', '1.0', 1.0])
    """
    text = tidy(str(symbol))
    digits = TRUTH.get(text.lower(), text)
    if PLAIN.fullmatch(digits) and abs(amount := float(digits)) < 1e15:  # no digit is lost
        return [str(symbol), text, amount + 0.0]  # one zero
    return [str(symbol), text]


def meanings(found: list[Any], surely_numbers: bool = False) -> dict[Any, float | None]:
    """What `read` would make of a DataFrame's values, if some text among them marks an unknown.

    Text with no such marker stays text, even if it is all digits.

    >>> meanings(["1.5", "?", "NA"]), meanings(["EU", "?", "NA"])
    ({'1.5': 1.5, '?': nan, 'NA': nan}, {'?': nan})
    """
    markers = [cell for cell in found if isinstance(cell, str) and is_marker(tidy(cell))]
    if markers or surely_numbers:
        texts = {cell: tidy(str(cell)) for cell in found if cell not in markers}
        marks = possible_marks(solid := texts.values())
        if solid and marks and not (any(map(CODE.fullmatch, solid)) or ticked_codes(solid)):
            return {c: number(texts[c], *marks) if c in texts else np.nan for c in found}
    return {cell: np.nan for cell in markers if is_blank(tidy(cell))}


def ticked_codes(cells: Collection[Cell], commas_unusual: bool = False) -> list[str]:
    """The cells that seem to list several codes, though each could be one number.

    >>> ticked_codes(["101", "101 102"]), ticked_codes(["950", "1 200"])
    (['101 102'], [])
    """
    lists, inside = [], set()
    for cell in _not_digits(cells):
        codes = re.split("[, ]", cell)
        if len(set(codes)) < max(len(codes), 2) or any(code[:1] == "0" for code in codes):
            return []
        lists.append(cell)
        inside.update(codes)
    if not lists:
        return []
    alone = set(map(as_text, set(cells).difference(lists)))
    # Codes are about equally long, and the parts of an amount are not.
    spread = np.ptp(list(map(len, inside | alone)))
    likely = (commas_unusual and alone and spread < 2) if "," in lists[0] else not spread
    return lists if likely or inside <= alone else []


def warn_of_unknown_codes(name: Hashable, numbers: Floats) -> None:
    """Speak up where a number such as -999 stands far from all the others."""
    if not (_may_be_code(np.fmin.reduce(numbers)) or _may_be_code(np.fmax.reduce(numbers))):
        return
    values, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    suspect = np.vectorize(_may_be_code)(values)
    if len(others := values[~suspect]) < 2:
        return
    low, high = others[0], others[-1]
    far = np.maximum(low - values, values - high) >= max(high - low, 3)
    only_negative = (values < 0) & (low >= 0) & (low - values > 2)
    believable = (counts > 1) | (abs(values) >= 99)
    if codes := list(map(exact, values[suspect & believable & (far | only_negative)])):
        warn(
            f"Column {name!r} holds {listed(codes)}, far from its other numbers ({exact(low)} to "
            f"{exact(high)}). If that means unknown, read the file with ",
            Option("unknown", codes),
            ".",
        )


def _may_be_code(amount: float) -> bool:
    return bool(UNKNOWN_CODE.fullmatch(exact(amount)))


def _not_digits(cells: Iterable[Cell]) -> Iterator[str]:
    return (c for c in cells if isinstance(c, str) and not (c.isascii() and c.isdigit()))


def _plain_character(character: str) -> str:
    if character in "−–":
        return "-"
    if unicodedata.category(character) == "No":  # 10² is not 102
        return character
    return unicodedata.normalize("NFKC", character)
