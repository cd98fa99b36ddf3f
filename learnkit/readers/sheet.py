"""A file's cells as they were written, before anything is decided about them."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from numpy.typing import NDArray

from learnkit.core import limits
from learnkit.core.cells import UNKNOWN, Cell
from learnkit.core.messages import Message, Option, listed, refusal, warn

Row = tuple[int, list[Cell]]  # with the line on which it starts
Options = dict[str, Any]  # of `read`, by name

HEADROOM = 50  # rows that may stand above the examples
# As many as the largest text file holds, at one character and one separator each.
MAX_CELLS = limits.MAX_FILE_BYTES // 2
NO_HEADER = Message("If the file has no row of names, read it with ", Option("header", False), ".")


@dataclass
class Sheet:
    """Named columns of cells, with whatever the file declares about them."""

    names: list[str]
    cells: NDArray[Any]  # rows × columns; None is an unknown in every format
    lines: list[int]  # the line of the file, or the row of the workbook, on which each row starts
    kinds: dict[str, str] = field(default_factory=dict)  # numeric, symbolic, or why it is left out
    target: str | None = None
    markers: tuple[str, ...] = UNKNOWN  # how this format writes an unknown
    also_unknown: tuple[str, ...] = ()  # more markers, which a column may keep as values
    separator: str | None = None  # None where the cells are not separated text
    typed: bool = False  # a workbook, which tells a number from text that looks like one
    headerless: bool = False
    options: Options = field(default_factory=dict)  # those with which it was opened

    def __post_init__(self) -> None:
        check_size(*self.cells.shape)
        if not self.lines:
            raise ValueError(f"The file has column names ({listed(self.names)}) but no rows.")

    def column(self, name: str) -> NDArray[Any]:
        """The cells of one column."""
        return self.cells[:, self.names.index(name)]


def numbered(names: list[str]) -> list[str]:
    """Column names that all differ. An empty one is x0, x1, ... by its position."""
    names = [name or f"x{a}" for a, name in enumerate(names)]
    counts, seen = Counter(names), Counter[str]()
    for a, name in enumerate(names):
        while counts[name] > 1 and names[a] in counts:  # the file may have "Age (1)" too
            seen[name] += 1
            names[a] = f"{name} ({seen[name]})"
    if seen:
        new = listed(name for name in names if name not in counts)
        warn(f"The file repeats the column name {listed(seen)}, so it has {new}. ", NO_HEADER)
    return names


def find(wanted: Any, names: list[str], option: str, noun: str = "column") -> str:
    """The name that the user means: as typed, in another letter case, or by position."""
    if wanted in names:
        return wanted
    if isinstance(wanted, Integral) and not isinstance(wanted, bool):
        if wanted in range(-len(names), len(names)):
            return names[int(wanted)]
        advice = f"Give 0 to {len(names) - 1}."
    elif len(alike := [name for name in names if folded(name) == folded(str(wanted))]) == 1:
        return alike[0]
    else:
        advice = f"Choose from: {listed(alike or names, 40)}."
    raise refusal(Option(option, wanted), f": the file has no {noun} {wanted!r}. {advice}")


def check_size(rows: int, columns: int = 0, cells: int = 0) -> None:
    """Refuse a table past a limit, however small its file."""
    limits.check_size(rows, columns)
    if max(rows * columns, cells) > MAX_CELLS:
        raise ValueError(f"The table is past the limit of {MAX_CELLS:,} cells. Use a part of it.")


def folded(name: str) -> str:
    """Text as a reader would hear it: without its letter case, spacing or full stop."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")
