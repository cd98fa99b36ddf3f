"""Rows of an Excel workbook."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import Any
from zipfile import ZipFile, is_zipfile

from learnkit.core import limits
from learnkit.core.cells import Cell, tidy
from learnkit.core.messages import Option, listed, warn
from learnkit.readers.sheet import HEADROOM, Row, check_size, find

# A workbook is zipped XML, which spends some 40 bytes on a cell.
MAX_UNPACKED_BYTES = 5 * limits.MAX_FILE_BYTES


def recognises(data: bytes) -> bool:
    return is_zipfile(BytesIO(data))


def sheet_names(data: bytes) -> list[str]:
    """The sheets of a workbook. Any other file has none."""
    return list(_pages(data)) if recognises(data) else []


def rows(data: bytes, sheet: object = None, usual: object = None) -> tuple[list[Row], set[int]]:
    """A sheet's rows that are not empty, with each formula's saved result; its hidden columns."""
    pages = _pages(data)
    page = pages[_choose(pages, sheet, usual)]
    with _openpyxl(), page._get_source() as xml:  # unparsed, so that the refusal is quick
        count = sum(chunk.count(b"</row>") for chunk in iter(lambda: xml.read(1 << 20), b""))
    check_size(count - HEADROOM)

    found: dict[int, list[Cell]] = {}
    for count, stored in enumerate(_cells(parser := _parser(page))):
        if stored["unsaved"]:
            raise ValueError(
                f"Cell {stored['unsaved']} holds a formula with no saved result. "
                "Save the workbook again from a spreadsheet program."
            )
        if (cell := _cell(stored["value"])) != "":
            _put(found.setdefault(stored["row"], []), stored["column"], cell)
            check_size(len(found) - HEADROOM, stored["column"])
        check_size(0, cells=count)
    if not found:
        raise ValueError(f"The sheet {page.title!r} is empty. The workbook has {listed(pages)}.")
    if parser.merged_cells:
        _fill_down(found, parser.merged_cells.mergeCell)
    if lines := [row["r"] for row in _hidden(parser.row_dimensions) if int(row["r"]) in found]:
        warn(f"Hidden rows are read too ({listed(lines)}). If they are no examples, delete them.")
    spans = (range(int(c["min"]) - 1, int(c["max"])) for c in _hidden(parser.column_dimensions))
    return list(found.items()), {a for span in spans for a in span[: limits.MAX_COLUMNS]}


@contextmanager
def _openpyxl() -> Iterator[None]:
    """A damaged workbook raises whatever its zip or XML parser does. Make that one error."""
    try:
        yield
    except Exception as error:
        raise ValueError(
            f"The file cannot be read as a workbook: {error}. It may be damaged, a zip archive "
            "or an .ods document. Save its table as CSV."
        ) from None


def _pages(data: bytes) -> dict[str, Any]:
    from openpyxl import load_workbook

    with _openpyxl(), warnings.catch_warnings(action="ignore"):  # of styles, which we never read
        if sum(part.file_size for part in ZipFile(BytesIO(data)).filelist) > MAX_UNPACKED_BYTES:
            raise ValueError(f"it unpacks past the limit of {MAX_UNPACKED_BYTES / 1e6:g} MB")
        pages = load_workbook(BytesIO(data), read_only=True).worksheets
        if not pages:
            raise ValueError("it is Strict Open XML, or has no sheet of cells")
    return {page.title: page for page in pages}


def _choose(pages: dict[str, Any], sheet: object, usual: object) -> str:
    """The given sheet; else the training file's, if it is here; else the first visible one."""
    if sheet is not None:
        return find(sheet, list(pages), "sheet", "sheet")
    with suppress(ValueError):
        return find(usual, list(pages), "sheet")
    name, *others = sorted(pages, key=lambda name: pages[name].sheet_state != "visible")
    if others:
        warn(
            f"Read the first visible sheet, {name!r}. The workbook also has {listed(others, 20)}: "
            "choose one with ",
            Option("sheet"),
            ".",
        )
    return name


def _parser(page: Any) -> Any:
    """openpyxl's streaming parser. Its public reader drops what is merged and what is hidden."""
    from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

    class Parser(WorkSheetParser):
        def parse_cell(self, element: Any) -> dict[str, Any]:
            cell = super().parse_cell(element)
            blank = cell["value"] is None and cell["data_type"] == "n"
            cell["unsaved"] = blank and element.findall(FORMULA_TAG) and element.get("r", "?")
            return cell

    book = page.parent
    dates = book.epoch, book._date_formats, book._timedelta_formats
    return Parser(page._get_source(), page._shared_strings, True, *dates)


def _cells(parser: Any) -> Iterator[dict[str, Any]]:
    with _openpyxl():
        for _, row in parser.parse():
            yield from row


def _hidden(dimensions: dict[str, dict[str, str]]) -> list[dict[str, str]]:
    return [each for each in dimensions.values() if each.get("hidden") in ("1", "true")]


def _put(row: list[Cell], column: int, cell: Cell) -> None:
    row += [""] * (column - len(row))
    row[column - 1] = cell


def _fill_down(found: dict[int, list[Cell]], merged: list[Any]) -> None:
    """A cell that is merged down several rows is stored once, but belongs to each of them."""
    check_size(0, cells=sum(span.max_row - span.min_row for span in merged))
    for span in merged:
        column, first, _, last = span.bounds
        for cell in found.get(first, [])[column - 1 : column]:
            for row in filter(None, map(found.get, range(first, last + 1))):
                _put(row, column, cell)


def _cell(value: object) -> Cell:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()  # as the spreadsheet shows it, and saves it in a CSV file
        case int() | float():
            return float(value)
        case str() if "_x00" in value:  # Excel stores a control character by its code
            text = re.sub(r"_x(00[01][0-9A-F])_", lambda code: chr(int(code[1], 16)), value)
            return tidy(re.sub(r"\r\n?", "\n", text))
    return tidy(str(value))
