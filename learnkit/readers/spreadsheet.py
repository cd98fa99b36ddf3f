"""CSV that a spreadsheet opens with its accents and its numbers, and without running any of it."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from io import StringIO

from learnkit.core.cells import PADDING, Cell, as_text, is_number
from learnkit.readers.sheet import Sheet

FRACTION = re.compile(r"[+-]?[\d., ]*([.,])\d+")


def csv_bytes(rows: Iterable[Iterable[Cell | None]], separator: str = ",") -> bytes:
    """Rows as UTF-8 with a byte-order mark."""
    text, safe = StringIO(), lru_cache(100_000)(inert)
    # In quotes, a cell stays whole even where a spreadsheet also splits at other characters.
    writer = csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL)
    writer.writerows(map(safe, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")


def inert(cell: Cell | None) -> str:
    """A cell that no spreadsheet takes for a formula.

    >>> inert("=1+1"), inert("-1.5"), inert("-"), inert(None)
    ("'=1+1", '-1.5', '-', '?')
    """
    text = "?" if cell is None else as_text(cell)
    start = unicodedata.normalize("NFKC", text).lstrip(PADDING)
    risky = text.startswith(("\t", "\r")) or start.startswith(tuple("=+-@"))
    return f"'{text}" if risky and text != "-" and not is_number(text) else text


def style_of(sheet: Sheet) -> tuple[str, str]:
    """The separator and the decimal mark that the program which saved a sheet expects."""
    fractions = (FRACTION.fullmatch(as_text(cell or "")) for cell in sheet.cells[:200].flat)
    marks = Counter(match[1] for match in fractions if match)
    if sheet.separator == ";":
        return ";", max(",.", key=marks.__getitem__)
    if sheet.separator not in (",", None) and marks[","] > marks["."]:
        return ";", ","
    return ",", "."
