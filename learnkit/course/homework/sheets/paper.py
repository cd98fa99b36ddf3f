"""A worksheet as plain data, and its one drawing. Only a `Blank` holds an answer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import count, starmap, zip_longest
from typing import NamedTuple

from markupsafe import Markup

from learnkit.views import UNKNOWN, el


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
    rows: list[list[Blank | str]]


@dataclass(frozen=True)
class Part:
    """One numbered task: what to do, a paragraph to a line, and the room to do it in."""

    title: str
    task: str
    grids: list[Grid]


class Place(NamedTuple):
    """Where a blank stands."""

    number: str  # "2.7" is the seventh blank of task 2
    task: str  # its title
    line: str  # the text at the start of its row
    column: str  # the text above it, or its question
    blank: Blank

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.task, self.line, self.column]))


@dataclass(frozen=True)
class Paper:
    """A whole worksheet, with its answers."""

    title: str
    examples: Grid
    legend: str
    parts: list[Part]

    @cached_property
    def places(self) -> list[Place]:
        """The blanks, in the order in which they are read."""
        places = []
        for p, part in enumerate(self.parts, 1):
            blanks = (
                (_line(grid.header, row), grid.header[c] if grid.header else str(row[0]), cell)
                for grid in part.grids
                for row in grid.rows
                for c, cell in enumerate(row)
                if isinstance(cell, Blank)
            )
            places += [Place(f"{p}.{n}", part.title, *found) for n, found in enumerate(blanks, 1)]
        return places


def _line(header: list[str], row: list[Blank | str]) -> str:
    pairs = zip(header, row[:2], strict=False)
    return ", ".join(
        f"{h} {c}" if c.isdecimal() else c for h, c in pairs if c and isinstance(c, str)
    )


def draw(paper: Paper, write: Callable[[Place], str], *marks: object) -> Markup:
    """The sheet, with what `write` puts in each blank. The marks head every printed page."""
    places = iter(paper.places)

    def cell(content: Blank | str, heading: str | None) -> Markup:
        if isinstance(content, Blank):
            kind = f"lk-sheet-{content.kind}"
            return el("td.lk-sheet-blank", write(next(places)), cls=kind, data_label=heading)
        return el("td", UNKNOWN if content == "?" else content, data_label=heading)

    def table(grid: Grid) -> Markup:
        head = grid.header and el("thead", el("tr", (el("th", text) for text in grid.header)))
        rows = (el("tr", starmap(cell, zip_longest(row, grid.header))) for row in grid.rows)
        return el("table" if head else "table.lk-questions", head, el("tbody", rows))

    def text(lines: str) -> list[Markup]:
        return [el("p", line) for line in lines.splitlines()]

    def task(n: int, part: Part) -> Markup:
        return el("div", el("h2", f"{n}. {part.title}"), text(part.task), map(table, part.grids))

    head = el(
        "div.lk-sheet-head.lk-heading",
        el("h1.lk-title", paper.title),
        (el("span", m) for m in marks),
    )
    data = el("div.lk-sheet-data", table(paper.examples), text(paper.legend))
    body = el("div.lk-sheet-body", data, el("div", map(task, count(1), paper.parts)))
    return el("div.lk-sheet", el("div", head), body)


def draw_key(paper: Paper, *marks: object) -> Markup:
    """The sheet with its answers."""
    return draw(paper, lambda place: el("b", place.blank.answer), *marks, el("b", "KEY"))
