"""Orange's declarations: a row of types and a row of flags, or prefixes such as cD#name."""

import re

from learnkit.readers.layout import extent, grid, ragged
from learnkit.readers.sheet import Row, Sheet, as_text

TYPES = {"continuous": "numeric", "discrete": "symbolic", "string": "symbolic", "time": "date"}
TYPES |= {word[0]: kind for word, kind in TYPES.items()} | {"text": "symbolic"}
FLAGS = {"class", "meta", "ignore", "weight"}
FLAGS |= {word[0] for word in FLAGS}
PREFIX = re.compile(r"(?=\w)([cmi]?)([CDST]?)#(\S.*)")


def recognises(rows: list[Row], separator: str | None) -> bool:
    """Whether the rows open with Orange's declarations."""
    return _has_three_lines(rows, separator) or (
        separator == "\t" and any(PREFIX.fullmatch(name) for name in _line(rows, 0))
    )


def parse(rows: list[Row], separator: str | None) -> Sheet:
    """The table under the declarations."""
    names = _line(rows, 0)
    if _has_three_lines(rows, separator):
        types, flags = _line(rows, 1), _line(rows, 2)
        body = [row for row in rows if row[0] > _names_end(rows) + 2]
    else:
        parts = [m.groups() if (m := PREFIX.fullmatch(name)) else ("", "", name) for name in names]
        flags, types, names = (list(part) for part in zip(*parts, strict=True))
        body = rows[1:]
    for line, row in body:
        if extent(row) > len(names):
            raise ragged(line, row, len(names))

    names = [name or f"x{a}" for a, name in enumerate(names)]
    sheet = Sheet(names, grid(body, len(names)), markers=("", "?", "~"), separator=separator)
    for name, kind in zip(names, types, strict=False):
        if kind:  # a list of values declares a discrete column
            sheet.kinds[name] = TYPES.get(kind.lower(), "symbolic")
    for name, cell in zip(names, flags, strict=False):
        roles = {word[0] for word in cell.split() if word in FLAGS}
        if "c" in roles and sheet.target is None:
            sheet.target = name
        elif roles:
            sheet.kinds[name] = "meta"
    return sheet


def _names_end(rows: list[Row]) -> int:
    """The last line of the names, which may hold quoted line breaks."""
    return rows[0][0] + sum(as_text(name).count("\n") for name in rows[0][1])


def _line(rows: list[Row], n: int) -> list[str]:
    """Row n of the three, which may be empty, and so absent from the rows."""
    row = dict(rows[:3]).get(_names_end(rows) + n, []) if n else rows[0][1]
    return [as_text(cell) for cell in row[: extent(row)]]


def _has_three_lines(rows: list[Row], separator: str | None) -> bool:
    types, flags = _line(rows, 1), _line(rows, 2)
    words = [word for cell in flags for word in re.split(r"(?<!\\) +", cell) if word]
    if not all(word in FLAGS or "=" in word[1:] for word in words):
        return False
    if not all(kind in TYPES or not kind or " " in kind for kind in types):
        return False
    if any(len(word) > 1 and (word in TYPES or word in FLAGS) for word in types + words):
        return True
    # Single letters might be data, but data would not leave the next row so empty.
    sparse = len(words) < len(_line(rows, 0))
    return separator == "\t" and sparse and any(kind in TYPES for kind in types)
