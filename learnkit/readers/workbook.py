"""Rows of an Excel workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from learnkit.core import limits
from learnkit.core.cells import Cell, tidy
from learnkit.core.messages import Option, listed, refusal, warn
from learnkit.readers.delimited import HEADROOM
from learnkit.readers.sheet import Row, check_cells, check_size, find

SIGNATURE = b"PK\x03\x04"
# A workbook is zipped XML, which spends some 40 bytes on a cell.
MAX_UNPACKED_BYTES = 5 * limits.MAX_FILE_BYTES
MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):[A-Z]+(\d+)"')
HIDDEN = re.compile(rb'<(?:\w+:)?(col|row) ([^<>]*hidden="[1t][^<>]*)>')


def rows(
    data: bytes, sheet: str | int | None, usual: str | int | None = None
) -> tuple[list[Row], set[int]]:
    """A sheet's rows that are not empty, with each formula's saved result; its hidden columns."""
    pages = _pages(data, results=True)
    if sheet is None and usual is not None:  # the training file's, if this workbook has it
        with suppress(ValueError):
            sheet = find(usual, list(pages), "sheet")
    visible = [name for name, page in pages.items() if page.sheet_state == "visible"] or [*pages]
    name = visible[0] if sheet is None else find(sheet, list(pages), "sheet", "sheet")
    if sheet is None and (others := [other for other in pages if other != name]):
        warn(
            f"Read the first visible sheet, {name!r}. The workbook also has {listed(others, 20)}: "
            "choose one with ",
            Option("sheet"),
            ".",
        )
    stored_rows, merged, hidden = _survey(pages[name])
    check_size(stored_rows - HEADROOM, 0)

    found: list[Row] = []
    blanks, visited = set(), 0
    for line, row in enumerate(_cells(pages[name]), start=1):
        check_cells(visited := visited + len(row))
        cells = [_cell(cell.value) for cell in row]
        blanks |= {c.coordinate for c in row if c.value is None and _may_be_formula(c)}
        while cells and cells[-1] == "":
            cells.pop()
        if cells:
            check_size(len(found) - HEADROOM, len(cells))
            found.append((line, cells))
    if blanks:
        _check_formulas(_pages(data, results=False)[name], blanks)
    if not found and len(pages) > 1:
        raise refusal(
            f"The sheet {name!r} is empty. Choose one of {listed(pages)} with ",
            Option("sheet"),
            ".",
        )
    _fill_down(dict(found), merged)
    if lines := [line for line, _ in found if line in hidden[b"row"]]:
        warn(f"Hidden rows are read too ({listed(lines)}). If they are no examples, delete them.")
    return found, {a - 1 for a in hidden[b"col"]}


def sheet_names(data: bytes) -> list[str]:
    """The sheets of a workbook. Any other file has none."""
    return list(_pages(data, results=True)) if data.startswith(SIGNATURE) else []


@contextmanager
def _openpyxl() -> Iterator[None]:
    """A damaged workbook raises whatever its zip or XML parser does. Make that one error."""
    try:
        yield
    except Exception as error:
        raise ValueError(
            "The file is a zip archive, another program's document such as .ods, or a damaged "
            f"workbook ({error}). Unpack it, or save its table as .xlsx or CSV."
        ) from None


def _pages(data: bytes, results: bool) -> dict[str, Any]:
    import openpyxl

    with _openpyxl():
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise ValueError(
            f"The workbook unpacks past the limit of {MAX_UNPACKED_BYTES / 1e6:g} MB. "
            "Save the one sheet as CSV, or use a sample of its rows."
        )
    with _openpyxl(), warnings.catch_warnings(action="ignore"):  # of styles, which we never read
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=results)
    if not book.worksheets:
        raise ValueError(
            "The workbook is in the format Strict Open XML, or has no sheet of cells. "
            "Save it as an ordinary Excel workbook (.xlsx), or as CSV."
        )
    return {page.title: page for page in book.worksheets}


def _cells(page: Any) -> Iterator[Any]:
    page.reset_dimensions()  # the size that a sheet declares is often wrong
    with _openpyxl():
        yield from page.iter_rows()


def _survey(page: Any) -> tuple[int, list[tuple[int, int, int]], dict[bytes, set[int]]]:
    """A sheet's count of rows, its merged ranges (column, first and last line), and what it hides.

    The XML is not parsed, so that a sheet with too many rows is refused at once.
    """
    from openpyxl.utils import column_index_from_string as column

    count, merged, tail = 0, set(), b""
    hidden: dict[bytes, set[int]] = {b"row": set(), b"col": set()}
    with _openpyxl(), page._get_source() as xml:
        while chunk := xml.read(1 << 20):
            count += chunk.count(b"</row>")
            merged |= set(MERGED.findall(tail + chunk))
            for tag, about in HIDDEN.findall(tail + chunk):
                ends = list(map(int, re.findall(rb'\b(?:r|min|max)="(\d+)', about))) or [0]
                hidden[tag].update(range(min(ends), max(ends) + 1)[: limits.MAX_COLUMNS])
            tail = chunk[-200:]
        ranges = sorted((column(a.decode()) - 1, int(b), int(c)) for a, b, c in merged)
    return count, ranges, hidden


def _fill_down(found: dict[int, list[Cell]], merged: list[tuple[int, int, int]]) -> None:
    """A cell that is merged down several rows is stored once, but belongs to each of them."""
    check_cells(sum(last - first for _, first, last in merged))
    for a, first, last in merged:
        for cell in found.get(first, [])[a : a + 1]:
            for row in filter(None, map(found.get, range(first + 1, last + 1))):
                row += [""] * (a + 1 - len(row))
                row[a] = cell


def _cell(value: Any) -> Cell:
    if isinstance(value, bool):
        return str(value).upper()  # as the spreadsheet shows it, and saves it in a CSV file
    if isinstance(value, int | float):
        return float(value)
    return "" if value is None else tidy(_unescaped(str(value)))


def _unescaped(text: str) -> str:
    """Excel stores a control character by its code, and a carriage return as _x000D_."""
    if "_x00" not in text:
        return text
    text = re.sub(r"_x(00[01][0-9A-F])_", lambda code: chr(int(code[1], 16)), text)
    return re.sub(r"\r\n?", "\n", text)


def _may_be_formula(cell: Any) -> bool:
    """An empty cell that the file stores all the same holds a style, or a formula."""
    return cell.data_type == "n" and hasattr(cell, "coordinate")


def _check_formulas(page: Any, blanks: set[str]) -> None:
    for row in _cells(page):
        for cell in row:
            if cell.data_type == "f" and cell.coordinate in blanks:
                raise ValueError(
                    f"Cell {cell.coordinate} holds a formula with no saved result. "
                    "Open the workbook in a spreadsheet program and save it again."
                )
