"""Orange's declarations: a row of types and a row of flags, or prefixes such as cD#name."""

import re

from learnkit.core.cells import Cell
from learnkit.readers.layout import extent, grid, ragged
from learnkit.readers.sheet import Row, Sheet, as_text, numbered

TYPES = dict.fromkeys(["continuous", "c", "numeric", "n"], "numeric")
TYPES |= dict.fromkeys(["discrete", "d", "categorical", "string", "s", "text"], "symbolic")
TYPES |= {"time": "date", "t": "date", "basket": "meta"}
FLAGS = {"class", "meta", "ignore", "weight"}
FLAGS |= {word[0] for word in FLAGS}
UNKNOWN = ("~", ".", "NA", "nan")
PREFIX = re.compile(r"(?=\w)([cmiw]{0,2})([CNDST]?)([cmiw]{0,2})#(\S.*)")


def parse(rows: list[Row], separator: str | None) -> Sheet | None:
    """The table under the declarations, if the rows open with any."""
    names = _texts(rows[0][1])
    if found := _three_lines(rows, separator):
        types, flags, body = found
    elif any(map(PREFIX.fullmatch, names)):
        flags, types, names = (list(part) for part in zip(*map(_prefixed, names), strict=True))
        body = rows[1:]
    else:
        return None
    for line, row in body:
        if extent(row) > len(names):
            raise ragged(line, row, len(names))

    names = numbered(names)
    cells, lines = grid(body, len(names)), [line for line, _ in body]
    sheet = Sheet(names, cells, lines, also_unknown=UNKNOWN, separator=separator)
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


def _prefixed(name: str) -> tuple[str, str, str]:
    """The flags, the type and the name in a cell such as cD#name."""
    match = PREFIX.fullmatch(name)
    return (" ".join(match[1] + match[3]), match[2], match[4]) if match else ("", "", name)


def _texts(row: list[Cell]) -> list[str]:
    return [as_text(cell) for cell in row[: extent(row)]]


def _three_lines(
    rows: list[Row], separator: str | None
) -> tuple[list[str], list[str], list[Row]] | None:
    """The types, the flags and the rows below them.

    Either line may be empty, and so absent from the rows. Empty lines may also stand between.
    """
    (first, names), below = rows[0], dict(rows[1:3])
    end = first + sum(name.count("\n") for name in _texts(names))  # a name may hold line breaks
    for lines in ([*below], [end + 1, end + 2]):
        if len(lines) == 2:
            types, flags = (_texts(below.get(line, [])) for line in lines)
            # Single letters might be data, but data would not leave the next row so empty.
            letters = separator == "\t" and lines == [end + 1, end + 2]
            if _declare(types, flags, len(_texts(names)) if letters else 0):
                return types, flags, [row for row in rows if row[0] > lines[1]]
    return None


def _declare(types: list[str], flags: list[str], most_flags: int) -> bool:
    """Whether two rows are types and flags. Single letters need fewer than `most_flags` flags."""
    words = [word for cell in flags for word in re.split(r"(?<!\\) +", cell) if word]
    if not all(word in FLAGS or "=" in word[1:] for word in words):
        return False
    if not all(kind in TYPES or not kind or " " in kind for kind in types):
        return False
    if any(len(word) > 1 and (word in TYPES or word in FLAGS) for word in types + words):
        return True
    return len(words) < most_flags and any(kind in TYPES for kind in types)
