"""From a path or bytes to a Sheet, by whichever format the content has."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

from learnkit.core import limits
from learnkit.core.cells import as_text
from learnkit.core.messages import Option, refusal
from learnkit.readers import arff, delimited, layout, orange, workbook
from learnkit.readers.decoding import decode
from learnkit.readers.sheet import Options, Row, Sheet

MAX_LINES = 4 * limits.MAX_ROWS  # leaves room for empty rows and comments


def open_sheet(
    source: Any,
    header: Any = ...,
    sheet: str | int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    usual: Options | None = None,
) -> Sheet:
    """The cells of a file, under their column names.

    The `usual` options, those of a training file, fill in for any that are not given. Each
    yields to a file that it cannot fit, such as a sheet's name to a CSV file.
    """
    if not (header is ... or isinstance(header, bool)):  # pandas' header=0 means the opposite
        raise refusal(Option("header", header), " is not valid. Give True or False.")
    usual, data = usual or {}, content(source)
    if workbook.recognises(data):
        rows, hidden = workbook.rows(data, sheet, usual.get("sheet"))
        found = _table(rows, header, usual, None, hidden)
    elif sheet is not None:
        raise refusal(Option("sheet", sheet), " is not valid: the file is no workbook.")
    else:
        found = _text_table(decode(data, encoding, usual.get("encoding")), header, separator, usual)
    given = {"sheet": sheet, "separator": separator, "encoding": encoding}
    found.options = {name: value for name, value in given.items() if value is not None}
    return found


def written_rows(
    source: Any, *, separator: str | None = None, encoding: str | None = None
) -> tuple[list[list[str]], str | None]:
    """Every row that is not empty, as text and of one width, with the separator of a text file.

    Nothing is taken for a title, a header or an unknown, and a space never separates cells.

    >>> written_rows(b"Class list\\nName;ID\\nAnn Lee;007\\n")
    ([['Class list', ''], ['Name', 'ID'], ['Ann Lee', '007']], ';')
    """
    if workbook.recognises(data := content(source)):
        rows, separator = workbook.rows(data)[0], None
    else:
        rows, separator = delimited.rows(decode(data, encoding), separator, spaces=0)
    return [list(map(as_text, row)) for row in layout.grid(rows)], separator


def content(source: Any) -> bytes:
    """A file's bytes, if they are within the limit."""
    if isinstance(source, str | PathLike):
        try:
            with Path(source).expanduser().open("rb") as file:
                source = file.read(limits.MAX_FILE_BYTES + 1)
        except OSError as error:
            raise ValueError(
                f"{str(source)!r} cannot be read: {error.strerror}. Check its name and folder."
            ) from None
    if not isinstance(source, bytes | bytearray | memoryview):
        raise TypeError(f"Give a file's path or its bytes, not a {type(source).__name__}.")
    if len(source) > limits.MAX_FILE_BYTES:
        raise ValueError(
            f"The file is past the limit of {limits.MAX_FILE_BYTES / 1e6:g} MB. Use a part of it."
        )
    return bytes(source)


def _text_table(text: str, header: Any, separator: str | None, usual: Options) -> Sheet:
    if max(map(text.count, "\r\n")) > MAX_LINES:
        raise ValueError(f"The file is past the limit of {MAX_LINES:,} lines. Use a part of it.")
    if arff.recognises(text):
        return arff.parse(text)
    has_names = usual.get("header", True) if header is ... else header
    spaces = 0.6 if has_names else 0.95
    rows, separator = delimited.rows(text, separator, spaces, usual.get("separator"))
    return _table(rows, header, usual, separator, set())


def _table(
    rows: list[Row], header: Any, usual: Options, separator: str | None, hidden: set[int]
) -> Sheet:
    if not rows:
        raise ValueError("The file is empty.")
    first = rows[0][1]
    if header is ...:  # new cases may have the names that a training file with none was given
        made = all(re.fullmatch(r"(x\d+)?", as_text(cell)) for cell in first)
        header = usual.get("header", True) or made
    if header:
        rows = layout.below_titles(rows, separator)
        if declared := orange.parse(rows, separator):
            return declared
    elif separator and usual.get("columns", 0) - len(first) in (0, 1):
        first[-1] = first[-1] or "?"  # so an empty last column is not taken for a stray separator
    return layout.find_table(rows, header, separator, hidden)
