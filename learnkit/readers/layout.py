"""Where the table stands among a file's rows: its header, its columns and its examples."""

import re
from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from learnkit.core.arithmetic import plural
from learnkit.core.cells import Cell, is_marker, is_number
from learnkit.core.messages import listed, warn
from learnkit.readers.columns import DATE
from learnkit.readers.delimited import HEADROOM
from learnkit.readers.sheet import NO_HEADER, Row, Sheet, as_text, check_size, numbered

TOTAL = re.compile(r"((grand|sub) ?)?(totals?|sum|summe|gesamt|average|mean):?", re.IGNORECASE)
QUALTRICS = re.compile(r"\{.ImportId")  # the last of its rows above the answers
SURVEYMONKEY = re.compile(r"(Open-Ended )?Response")  # its second row of names


def find_table(
    rows: list[Row], header: bool, separator: str | None, hidden: Collection[int] = ()
) -> Sheet:
    """The table in some rows of separated text or, with no separator, of a workbook."""
    if header:
        rows = _without_captions(rows)
    if separator:
        _check_widths(rows, header)
    cells = grid(rows, max(extent(row) for _, row in rows))
    used = np.flatnonzero((cells != "").any(axis=0))
    if header:
        written = [as_text(cell) for cell in cells[0, used]]
    else:
        used = np.arange(0 if separator else used[0], cells.shape[1])
        written = [f"x{a}" for a in range(len(used))]

    names, cells = numbered(written), cells[header:, used]
    lines = [line for line, _ in rows[header:]]
    kinds = {name: "hidden" for name, a in zip(names, used, strict=True) if a in hidden}
    if not written[0] and len(set(cells[:, 0])) == len(cells):
        kinds[names[0]] = "row labels"  # as pandas and R write them
    sheet = Sheet(names, cells, lines, kinds, separator=separator, headerless=not header)
    sheet.typed = not separator
    nameless = [n for n, text in zip(names, written, strict=True) if not (text or n in kinds)]
    if nameless:
        warn(f"Line {rows[0][0]} gives some columns no name, so they are {listed(nameless)}.")
        # A note in the margin is no class.
        sheet.target = next((n for n in reversed(names) if n not in (*nameless, *kinds)), None)
    if header:
        _check_header(rows)
    _check_total(rows)
    return sheet


def grid(rows: list[Row], width: int) -> NDArray[np.object_]:
    """Rows as an array, cut or padded with empty cells to one width."""
    check_size(len(rows) - 1, width)
    cells = np.full((len(rows), width), "", dtype=object)
    for i, (_, row) in enumerate(rows):
        cells[i, : len(row)] = row[:width]
    return cells


def extent(row: list[Cell]) -> int:
    """The length of a row without the empty cells at its end."""
    length = len(row)
    while length and row[length - 1] == "":
        length -= 1
    return length


def ragged(line: int, row: list[Cell], width: int) -> ValueError:
    """The error for a row with too many cells or too few."""
    found = len(row) if len(row) < width else extent(row)
    return ValueError(
        f"Line {line} has {plural(found, 'cell')} ({listed(row, 4)}) where the table has "
        f"{width} columns. Give it a cell for each column, with ? for an unknown, and put quotes "
        "around a cell that holds the separator."
    )


def _filled(row: list[Cell]) -> int:
    return len(row) - row.count("")


def below_titles(rows: list[Row], separator: str | None = None) -> list[Row]:
    """The rows from the header on. A column of row names gets an empty name."""
    top = [row for _, row in rows[:HEADROOM]]
    start = next((i for i, row in enumerate(top) if _filled(row) > 1 or _spares_first(row, top)), 0)
    first = top[start]
    if _spares_first(first, top):
        return rows[start:]
    if separator and _has_row_names([row for _, row in rows[start:]], separator):
        return [(rows[start][0], ["", *first]), *rows[start + 1 :]]
    # Export details or group names are narrower than the table, and the real names follow them.
    widest = max(range(start, len(top)), key=lambda i: _filled(top[i]))
    below = top[widest + 1 :]
    wider = sum(_filled(row) > _filled(first) for row in below)
    if widest > start and 2 * wider >= len(below) > 0 and not _data_cells(top[widest], below):
        warn(
            f"Took line {rows[widest][0]} for the column names, and skipped what stands above it: "
            f"{listed(cell for row in top[:widest] for cell in row if cell != '')}."
        )
        return rows[widest:]
    return rows[start:]


def _spares_first(row: list[Cell], top: list[list[Cell]]) -> bool:
    """Whether a row fills every column but the first, as a header over row labels does."""
    return row[0] == "" and _filled(row) + 1 == max(map(extent, top))


def _data_cells(row: list[Cell], below: list[list[Cell]]) -> int:
    """How many cells of a row look like data: numbers, unknowns, or values that recur below."""
    return sum(
        cell == "?" or is_number(cell) or any(other[a : a + 1] == [cell] for other in below)
        for a, cell in enumerate(row)
        if cell != ""
    )


def _has_row_names(rows: list[list[Cell]], separator: str) -> bool:
    """Whether the header is one short because each row opens with its own name, as R writes."""
    names, *body = rows
    if any(len(row) != len(names) + 1 for row in body) or all(row[-1] == "" for row in body):
        return False
    # Words above numbers are the real names, under a line about the export.
    columns = list(zip(*body[:HEADROOM], strict=True))
    above_numbers = any(all(map(is_number, column[1:])) for column in columns)
    if body[1:] and above_numbers and not any(map(_is_figure, body[0])):
        return False
    # Between commas, a row may also be one too long because 1,5 has a decimal comma.
    if separator == "," and all(as_text(cell).isdigit() for cell in columns[0] + columns[1]):
        return False
    return len({row[0] for row in body}) == len(body)


def _without_captions(rows: list[Row]) -> list[Row]:
    """The rows without those that describe the columns: questions, units, or the names again."""
    names, body = rows[0][1], [row for _, row in rows[1:]]
    depths = (n for n in (2, 1) if body[n:] and all(_is_caption(r, body[n:]) for r in body[:n]))
    coded = (n for n, row in enumerate(body[:2], 1) if QUALTRICS.match(as_text(row[0])))
    captions = dict(rows[1 : 1 + next(coded, next(depths, 0))])
    captions |= {line: row for line, row in rows[1:] if row == names and len(names) > 1}
    if captions:
        said = [f"line {line} ({listed(filter(None, row), 3)})" for line, row in captions.items()]
        more = f" and {len(said) - 3:,} more" if said[3:] else ""
        warn(f"Skipped what describes the columns and is no example: {', '.join(said[:3])}{more}.")
    return [row for row in rows if row[0] not in captions]


def _is_caption(row: list[Cell], below: list[list[Cell]]) -> bool:
    """Whether a row is unlike all those below it, with questions, or with words above numbers."""
    words = {a: cell for a, cell in enumerate(row) if cell != ""}
    if any(map(_is_figure, words.values())):
        return False

    def recurs(a: int) -> bool:
        return any(other[a : a + 1] == [words[a]] for other in below)

    def above_figures(a: int) -> bool:
        cells = [cell for other in below[:HEADROOM] for cell in other[a : a + 1] if cell != ""]
        return len(cells) > 2 and all(map(_is_figure, cells))

    if any(SURVEYMONKEY.fullmatch(as_text(cell)) and not recurs(a) for a, cell in words.items()):
        return len(below) > 1
    signs = sum(above_figures(a) or as_text(cell).endswith("?") for a, cell in words.items())
    return signs > 0 and len(words) > 1 and len(below) > 1 and not any(map(recurs, words))


def _is_figure(cell: Cell) -> bool:
    """Whether a cell is a number, a date or an unknown."""
    text = as_text(cell)
    return is_number(cell) or bool(text and is_marker(text) or DATE.fullmatch(text))


def _check_widths(rows: list[Row], header: bool) -> None:
    """Refuse a ragged row. Empty cells at a row's end are harmless."""
    width = extent(rows[0][1])
    if not header:  # the first row may end in an unknown
        width = min(len(rows[0][1]), max(extent(row) for _, row in rows))
    for line, row in rows:
        if len(row) < width or extent(row) > width:
            raise ragged(line, row, width)


def _check_header(rows: list[Row]) -> None:
    line, names = rows[0]
    if 2 * _data_cells(names, [row for _, row in rows[1:HEADROOM]]) > _filled(names):
        warn(
            f"Took line {line} for the column names, but it looks like data: {listed(names)}. ",
            NO_HEADER,
        )


def _check_total(rows: list[Row]) -> None:
    line, row = rows[-1]
    a, word = next((a, cell) for a, cell in enumerate(row) if cell != "")
    if TOTAL.fullmatch(as_text(word)) and not any(r[a : a + 1] == [word] for _, r in rows[:-1]):
        warn(f"Line {line} starts with {word!r}. If it is a summary and no example, delete it.")
