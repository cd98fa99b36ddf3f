"""A worksheet as plain data, and its one drawing. Only a `Blank` holds an answer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from markupsafe import Markup

from learnkit.views.kit.markup import el

NONE = "–"  # the answer where there is no score, no test or no complex
LONG_WORD = 6  # a longer word may be broken, so that the widest table still fits the paper


@dataclass(frozen=True)
class Blank:
    """A cell to write in. Its size depends on its kind, and never on its answer."""

    answer: str  # empty in a spare line
    kind: str = "word"  # word, number, shares, complex, star, rules, or notes that earn no mark
    working: str = ""

    @property
    def asked(self) -> bool:
        """Whether it earns a mark."""
        return self.answer != "" and self.kind != "notes"


@dataclass(frozen=True)
class Grid:
    """A ruled table. With no header, each of its rows is a question."""

    header: list[str]
    rows: list[list[Any]]  # of text and blanks


@dataclass(frozen=True)
class Part:
    """One numbered task: what to do, a paragraph to a line, and the room to do it in."""

    title: str
    task: str
    grids: list[Grid]


class Place(NamedTuple):
    """Where a blank stands."""

    number: str  # "2.7" is the seventh blank of task 2
    part: Part
    line: str  # the text at the start of its row
    column: str  # the text above it, or its question
    blank: Blank

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.part.title, self.line, self.column]))


@dataclass(frozen=True)
class Paper:
    """A whole worksheet, with its answers."""

    title: str
    examples: Grid
    legend: str
    parts: list[Part]

    def places(self) -> Iterator[Place]:
        """The blanks, in the order in which they are read."""
        for p, part in enumerate(self.parts, 1):
            blanks = (found for grid in part.grids for found in _blanks(grid))
            for n, found in enumerate(blanks, 1):
                yield Place(f"{p}.{n}", part, *found)


def _blanks(grid: Grid) -> Iterator[tuple[str, str, Blank]]:
    for row in grid.rows:
        pairs = zip(grid.header, row[:2], strict=False)
        given = [f"{h} {c}" if c.isdecimal() else c for h, c in pairs if c and isinstance(c, str)]
        for c, cell in enumerate(row):
            if isinstance(cell, Blank) and grid.header:
                yield ", ".join(given), grid.header[c], cell
            elif isinstance(cell, Blank):
                yield "", row[0], cell


def draw(paper: Paper, write: Callable[[Place], Any], *marks: Any, look: str = "") -> Markup:
    """The sheet, with what `write` puts in each blank. The marks head every printed page."""
    places = paper.places()

    def cell(content: Any, name: str = "td") -> Markup:
        if isinstance(content, Blank):
            return el("td.lk-sheet-blank", write(next(places)), cls=f"lk-sheet-{content.kind}")
        long = max(map(len, content.split()), default=0) > LONG_WORD
        text = el("b.lk-unknown", "?") if content == "?" else content
        return el(name, text, cls=long and "lk-sheet-long")

    def table(grid: Grid) -> Markup:
        head = bool(grid.header) and el("thead", el("tr", (cell(h, "th") for h in grid.header)))
        body = el("tbody", (el("tr", map(cell, row)) for row in grid.rows))
        ruled = el("table.lk-sheet-grid", head, body, cls=not head and "lk-sheet-questions")
        return el("div.lk-sheet-room", ruled)

    def task(n: int, part: Part) -> Markup:
        lines = (el("div.lk-sheet-task", line) for line in part.task.splitlines())
        title = el("h2.lk-sheet-title", f"{n}. {part.title}")
        return el("div.lk-sheet-part", title, lines, map(table, part.grids))

    head = el("div.lk-sheet-head", el("h1.lk-title", paper.title), (el("span", m) for m in marks))
    tasks = (task(n, part) for n, part in enumerate(paper.parts, 1))
    data = el("div.lk-sheet-data", table(paper.examples), el("div.lk-sheet-task", paper.legend))
    body = el("div.lk-sheet-body", data, el("div", tasks))
    return el("div.lk-sheet", el("div.lk-sheet-top", head), body, cls=look or None)


def draw_key(paper: Paper, *marks: Any) -> Markup:
    """The sheet with its answers."""
    return draw(
        paper, lambda place: place.blank.answer, *marks, el("b", "KEY"), look="lk-sheet-key"
    )
