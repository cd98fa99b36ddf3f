"""Orange's declarations: a row of types and a row of flags, or prefixes such as cD#name."""

import re
from itertools import zip_longest

from learnkit.core.cells import Cell, as_text
from learnkit.readers.layout import check_widths, extent, grid
from learnkit.readers.sheet import Row, Sheet, numbered

TYPES = dict.fromkeys(["continuous", "c", "numeric", "n"], "numeric")
TYPES |= dict.fromkeys(["discrete", "d", "categorical", "string", "s", "text"], "symbolic")
TYPES |= {"time": "date", "t": "date", "basket": "meta"}
FLAGS = {"class", "meta", "ignore", "weight", *"cmiw"}
UNKNOWN = ("~", ".", "NA", "nan")
PREFIX = re.compile(r"(?=\w)([cmiw]{0,2})([CNDST]?)([cmiw]{0,2})#(\S.*)")


def parse(rows: list[Row], separator: str | None) -> Sheet | None:
    """The table under the declarations, if the rows open with any."""
    (line, header), *body = rows
    names, below = _texts(header), dict(body[:2])
    end = line + "".join(names).count("\n")  # a name may hold line breaks
    # Either line may be empty, and so absent from the rows. Empty lines may also stand between.
    next_two = [end + 1, end + 2]
    for lines in ([*below, *next_two][:2], next_two):
        types, flags = (_texts(below.get(line, [])) for line in lines)
        # Single letters might be data, but data would not leave the next row so empty.
        if _declare(types, flags, len(names) if separator == "\t" and lines == next_two else 0):
            body = [row for row in body if row[0] > max(lines)]
            break
    else:
        if not any(map(PREFIX.fullmatch, names)):
            return None
        flags, types, names = map(list, zip(*map(_prefixed, names), strict=True))
    check_widths([row for row in body if len(row[1]) > len(names)], len(names))

    sheet = Sheet(numbered(names), grid(body, len(names)), list(dict(body)), separator=separator)
    sheet.also_unknown = UNKNOWN
    for name, kind, cell in zip_longest(sheet.names, types, flags, fillvalue=""):
        roles = {word[0] for word in cell.split() if word in FLAGS}
        if kind:  # a list of values declares a discrete column
            sheet.kinds[name] = TYPES.get(kind.lower(), "symbolic")
        if "c" in roles and not sheet.target:
            sheet.target = name
        elif roles:
            sheet.kinds[name] = "meta"
    return sheet


def _prefixed(name: str) -> tuple[str, str, str]:
    """The flags, the type and the name in a cell such as cD#name."""
    match = PREFIX.fullmatch(name)
    return (" ".join(match[1] + match[3]), match[2], match[4]) if match else ("", "", name)


def _texts(row: list[Cell]) -> list[str]:
    return list(map(as_text, row[: extent(row)]))


def _declare(types: list[str], flags: list[str], most_flags: int) -> bool:
    """Whether two rows are types and flags. Single letters need fewer than `most_flags` flags."""
    words = re.findall(r"(?:\\ |[^ ])+", " ".join(flags))
    if not all(word in FLAGS or "=" in word[1:] for word in words):
        return False
    if not all(kind in TYPES or not kind or " " in kind for kind in types):
        return False
    spelt_out = any(word[1:] for word in {*TYPES, *FLAGS} & {*types, *words})
    return spelt_out or (len(words) < most_flags and any(kind in TYPES for kind in types))
