"""Rows of separated text."""

import csv
import re
from collections import Counter
from contextlib import suppress
from functools import lru_cache
from io import StringIO
from itertools import islice
from typing import Any

from learnkit.core.cells import tidy
from learnkit.core.limits import MAX_ROWS
from learnkit.core.messages import Option, refusal
from learnkit.readers.sheet import HEADROOM, Row, check_size

SEPARATORS = "\t;|, "  # the first wins a tie: a comma may be a decimal mark

# Excel's hint sep=; and UCI's |comments.
PREAMBLE = re.compile(r'(?:(?:"?sep=(.)"?[,;\t]*|\|[^|\r\n]*)?[\r\n])*')
QUOTED_NAMES = re.compile(r'("[^"\r\n]*" )+"[^"\r\n]*"[\r\n]')  # as R's write.table has them


def rows(
    text: str, separator: str | None, spaces: float, usual: str | None = None
) -> tuple[list[Row], str]:
    """The rows that are not empty, and the separator: the given, hinted, usual or evenest one."""
    preamble: Any = PREAMBLE.match(text)
    text = re.sub(r"[^\r\n]", "", preamble[0]) + text[preamble.end() :]  # lines keep their numbers
    if usual and usual not in text[:4096]:
        usual = None
    separator = separator or preamble[1] or usual or _evenest(text, spaces)
    if not isinstance(separator, str) or len(separator) != 1 or separator in '"\r\n':
        raise refusal(Option("separator", separator), " is not valid. Give one character.")
    return _split(text, separator), separator


def _evenest(text: str, spaces: float) -> str:
    """The separator that splits the first rows most evenly.

    csv.Sniffer gives up at a title, a ragged row or decimal commas. Spaces are common within names
    and titles, so their score is multiplied by `spaces`.
    """
    if spaces and QUOTED_NAMES.match(text):
        return " "

    def evenness(separator: str) -> float:
        widths = _widths(text[:200_000], separator, 200)
        split = Counter(width for width in widths if width > 1)
        score = (split.total() + max(split.values(), default=0)) / (2 * len(widths) or 1)
        return score * spaces if separator == " " else score

    best = max(SEPARATORS, key=evenness)
    return best if evenness(best) > 0.25 else ","


def _widths(text: str, separator: str, most: int) -> list[int]:
    """Of the first rows that are not empty, as far as they can be read."""
    widths: list[int] = []
    reader = csv.reader(StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    with suppress(csv.Error):
        widths += islice((len(row) for row in reader if "".join(row).strip()), most)
    return widths


def _split(text: str, separator: str) -> list[Row]:
    lines = StringIO(text, newline="").readlines()
    if len(lines) > MAX_ROWS:  # counting is much quicker than keeping
        check_size(len(_widths(text, separator, MAX_ROWS + HEADROOM + 1)) - HEADROOM)
    dialect = {"delimiter": separator, "skipinitialspace": True, **_quoting(text, separator)}
    reader, start = csv.reader(lines, **dialect), 0
    shared = lru_cache(100_000)(tidy)  # equal cells become one string
    found: list[Row] = []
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
            if any(row := list(map(shared, row))):
                found.append((start + 1, [*row]))
            start = reader.line_num
    except csv.Error as error:
        raise ValueError(
            f"Line {start + 1} has a quote that is never closed, or a huge cell ({error})."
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
    breaks = len(re.findall(r"[\r\n]+", cell))
    prose = cell.count(f"{separator} ") if separator in ",;" else 0
    return cell.count(separator) - prose >= (breaks - 1 or 1) * (width - 1) > 0
