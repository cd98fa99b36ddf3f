"""Where the table stands among a file's rows: its header, its columns and its examples."""

import re

import numpy as np

from learnkit.core.arithmetic import plural
from learnkit.core.cells import Cell, as_text, is_marker, is_number
from learnkit.core.messages import listed, warn
from learnkit.readers.columns import DATE
from learnkit.readers.sheet import HEADROOM, NO_HEADER, Row, Sheet, check_size, numbered

Cells = list[Cell]

TOTAL = re.compile(r"((grand|sub) ?)?(totals?|sum|summe|gesamt|average|mean):?", re.IGNORECASE)
SURVEYMONKEY = {"Response", "Open-Ended Response"}  # its second row of names


def below_titles(rows: list[Row], separator: str | None = None) -> list[Row]:
    """The rows from the header on. In separated text, a column of row names gets an empty name."""
    top = _cells(rows[:HEADROOM])
    width = max(map(extent, top))
    # A header over row labels fills every column but the first.
    over_labels = [row[0] == "" and _filled(row) + 1 == width for row in top]
    start = next((i for i, row in enumerate(top) if _filled(row) > 1 or over_labels[i]), 0)
    (line, first), *body = rows[start:]
    if over_labels[start]:
        return rows[start:]
    if separator and _has_row_names(first, _cells(body), separator):
        return [(line, ["", *first]), *body]
    # Export details or group names are narrower than the table, and the real names follow them.
    widest = top.index(max(top[start:], key=_filled))
    below = top[widest + 1 :]
    wider = sum(_filled(row) > _filled(first) for row in below)
    if widest > start and 2 * wider >= len(below) > 0 and not _data_cells(top[widest], below):
        warn(
            f"Took line {rows[widest][0]} for the column names, and skipped what stands above it: "
            f"{listed(cell for row in top[:widest] for cell in row if cell)}."
        )
        start = widest
    return rows[start:]


def find_table(rows: list[Row], header: bool, separator: str | None, hidden: set[int]) -> Sheet:
    """The table in some rows of separated text or, with no separator, of a workbook."""
    if header:
        rows = _without_captions(rows)
    (line, first), cells = rows[0], grid(rows)
    if separator:  # Empty cells at a row's end are harmless, but the first row may end in one.
        check_widths(rows, extent(first) if header else min(len(first), cells.shape[1]))
    used = np.flatnonzero((cells != "").any(axis=0))
    if not header:
        used = np.arange(0 if separator else used[0], cells.shape[1])
    written = [as_text(cells[0, a]) if header else f"x{a - used[0]}" for a in used]
    names, cells = numbered(written), cells[header:, used]
    kinds = {name: "hidden" for name, a in zip(names, used, strict=True) if a in hidden}
    if not written[0] and len(set(cells[:, 0])) == len(cells):
        kinds[names[0]] = "row labels"  # as pandas and R write them
    sheet = Sheet(names, cells, list(dict(rows[header:])), kinds, separator=separator)
    sheet.typed, sheet.headerless = not separator, not header
    if nameless := [n for n, w in zip(names, written, strict=True) if not (w or n in kinds)]:
        warn(f"Line {line} gives some columns no name, so they are {listed(nameless)}.")
        # A note in the margin is no class.
        sheet.target = next((n for n in reversed(names) if n not in (*nameless, *kinds)), None)
    if header and 2 * _data_cells(first, _cells(rows[1:HEADROOM])) > _filled(first):
        doubt = f"Took line {line} for the column names, but it looks like data: {listed(first)}. "
        warn(doubt, NO_HEADER)
    _check_total(rows)
    return sheet


def grid(rows: list[Row], width: int = 0) -> np.ndarray:
    """Rows as an array, cut or padded with empty cells to one width: by default, the greatest."""
    width = width or max(map(extent, _cells(rows)), default=0)
    check_size(len(rows) - 1, width)
    cells = np.full((len(rows), width), "", dtype=object)
    for i, (_, row) in enumerate(rows):
        cells[i, : len(row)] = row[:width]
    return cells


def extent(row: Cells) -> int:
    """The length of a row without the empty cells at its end."""
    length = len(row)
    while length and row[length - 1] == "":
        length -= 1
    return length


def check_widths(rows: list[Row], width: int) -> None:
    """Refuse a row with too many cells or too few."""
    for line, row in rows:
        if len(row) < width or extent(row) > width:
            raise ValueError(
                f"Line {line} has {plural(extent(row), 'cell')} ({listed(row, 4)}) where the table "
                f"has {width} columns. Write ? for an unknown, and put quotes around a cell that "
                "holds the separator."
            )


def _cells(rows: list[Row]) -> list[Cells]:
    return [row for _, row in rows]


def _column(rows: list[Cells], a: int) -> Cells:
    """The cells that are not empty."""
    return [row[a] for row in rows if a < len(row) and row[a] != ""]


def _filled(row: Cells) -> int:
    return len(row) - row.count("")


def _data_cells(row: Cells, below: list[Cells]) -> int:
    """How many cells of a row look like data: numbers, unknowns, or values that recur below."""
    return sum(c == "?" or is_number(c) or c in _column(below, a) for a, c in enumerate(row))


def _is_figure(cell: Cell) -> bool:
    """Whether a cell is a number, a date or an unknown."""
    text = as_text(cell)
    return bool(text and (is_number(cell) or is_marker(text) or DATE.fullmatch(text)))


def _has_row_names(names: Cells, body: list[Cells], separator: str) -> bool:
    """Whether the header is one short because each row opens with its own name, as R writes."""
    if any(len(row) != len(names) + 1 for row in body) or not _column(body, len(names)):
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
    names, *body = _cells(rows)
    depths = (n for n in (2, 1) if body[n + 1 :] and all(_describes(r, body[n:]) for r in body[:n]))
    captions = dict(rows[1 : 1 + next(depths, 0)])
    captions |= {line: row for line, row in rows[1:] if row == names and names[1:]}
    if captions:
        said = (f"line {line}: {', '.join(map(as_text, row))}" for line, row in captions.items())
        warn(f"Skipped what describes the columns and is no example: {listed(said, 3)}.")
    return [row for row in rows if row[0] not in captions]


def _describes(row: Cells, below: list[Cells]) -> bool:
    """Whether a row is unlike all those below it, with questions, or with words above numbers."""
    if any(map(_is_figure, row)):
        return False
    words = {a: as_text(cell) for a, cell in enumerate(row) if cell}
    if any(word in SURVEYMONKEY and word not in _column(below, a) for a, word in words.items()):
        return True
    columns = (_column(below[:HEADROOM], a) for a in words)
    above_figures = any(cells[2:] and all(map(_is_figure, cells)) for cells in columns)
    asks = any(word.endswith(("?", "}")) for word in words.values())  # Qualtrics adds a row of JSON
    return len(words) > 1 and (above_figures or asks) and not _data_cells(row, below)


def _check_total(rows: list[Row]) -> None:
    line, row = rows[-1]
    a, word = next((a, as_text(cell)) for a, cell in enumerate(row) if cell != "")
    if TOTAL.fullmatch(word) and _column(_cells(rows), a).count(word) == 1:
        warn(f"Line {line} starts with {word!r}. If it is a summary and no example, delete it.")
