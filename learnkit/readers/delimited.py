"""Rows of separated text."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any

from learnkit.core import limits
from learnkit.core.cells import Cell, tidy
from learnkit.core.messages import Option, refusal
from learnkit.readers.sheet import Row, check_size

SEPARATORS = "\t;|, "  # the first wins a tie: a comma may be a decimal mark
HEADROOM = 50  # rows that may stand above the examples

PREAMBLE = re.compile(r'(?:"?sep=(.)"?[,;\t]*(?=[\r\n])|\|[^|\r\n]*(?=[\r\n])|[\r\n])*')
QUOTED_NAMES = re.compile(r'("[^"\r\n]*" )+"[^"\r\n]*"[\r\n]')  # as R's write.table has them


def without_preamble(text: str) -> tuple[str, str | None]:
    """The text with UCI's |comments and Excel's hint sep=; blanked, and the separator hinted at."""
    found: Any = PREAMBLE.match(text)
    return re.sub(r"[^\r\n]", "", found[0]) + text[found.end() :], found[1]


def find_separator(text: str, spaces: float) -> str:
    """The separator that splits the first rows most evenly.

    csv.Sniffer gives up at a title, a ragged row or decimal commas. Spaces are common within names
    and titles, so their score is multiplied by `spaces`.
    """
    if spaces and QUOTED_NAMES.match(text):
        return " "

    def evenness(separator: str) -> float:
        widths: list[int] = []
        with suppress(csv.Error):
            start = io.StringIO(text[:200_000], newline="")
            reader = csv.reader(start, delimiter=separator, skipinitialspace=True)
            widths.extend(len(row) for row in islice(reader, 200) if "".join(row).strip())
        split = Counter(width for width in widths if width > 1)
        score = (split.total() + max(split.values(), default=0)) / (2 * len(widths) or 1)
        return score * spaces if separator == " " else score

    best = max(SEPARATORS, key=evenness)
    return best if evenness(best) > 0.25 else ","


def rows(text: str, separator: str) -> list[Row]:
    """The rows that are not empty."""
    if not isinstance(separator, str) or len(separator) != 1 or separator in '"\r\n':
        raise refusal(
            Option("separator", separator), " is not valid. Give one character, such as ;"
        )
    lines = io.StringIO(text, newline="").readlines()
    if len(lines) > limits.MAX_ROWS:  # counting is much quicker than keeping
        with suppress(csv.Error):
            filled = (1 for row in csv.reader(lines, delimiter=separator) if "".join(row).strip())
            check_size(sum(islice(filled, limits.MAX_ROWS + HEADROOM + 1)) - HEADROOM, 0)
    dialect = {"delimiter": separator, "skipinitialspace": True, **_quoting(text, separator)}
    reader = csv.reader(lines, **dialect)
    shared = lru_cache(100_000)(tidy)  # equal cells become one string
    found: list[Row] = []
    start = 0
    try:
        for row in reader:
            if reader.line_num > start + 1:  # a stray quote must not swallow the lines below it
                list(csv.reader(lines[start : reader.line_num], strict=True, **dialect))
                if any(_holds_rows(cell, separator, len(row)) for cell in row):
                    raise ValueError(
                        f"Line {start + 1} opens a quote that closes on line {reader.line_num}, "
                        "which would make one row of several. Remove those two quotes."
                    )
            check_size(len(found) - HEADROOM, len(row) - 1)
            cells: list[Cell] = list(map(shared, row))
            if any(cells):
                found.append((start + 1, cells))
            start = reader.line_num
    except csv.Error as error:
        raise ValueError(
            f"Line {start + 1} has a quote that is never closed, or a huge cell ({error}). "
            "Close or remove the quote."
        ) from None
    return found


def _quoting(text: str, separator: str) -> dict[str, Any]:
    """Weka writes single quotes and backslashes, where other programs write double quotes."""
    edge = rf"[^{re.escape(separator)}\r\n]"  # what cannot stand beside a whole cell
    single = re.search(rf"'(?<!{edge}')(\\.|[^'\\\r\n])+'(?!{edge})", text)
    if single and not re.search(rf'"(?<!{edge}")', text):
        return {"quotechar": "'", "escapechar": "\\"}
    return {}


def _holds_rows(cell: str, separator: str, width: int) -> bool:
    """Whether a cell has a whole row's separators for each line between its first and last."""
    breaks, separators = len(re.findall(r"[\r\n]+", cell)), cell.count(separator)
    prose = cell.count(f"{separator} ") if separator in ",;" else 0
    return separators - prose >= (breaks - 1 or 1) * (width - 1) > 0
