"""gradebook.csv has two authors. Marking changes a cell only if marking wrote what stands there."""

import csv
import io
import re
from contextlib import suppress
from math import isclose
from pathlib import Path
from zlib import crc32

from learnkit.core.writing import check_writable, write_whole
from learnkit.course.homework.record import Cells
from learnkit.readers.source import written_rows
from learnkit.readers.spreadsheet import inert

KEY = "sheet"  # the column by which a row is found, wherever it has been moved
FILES = "files"  # their number only grows, so it tells the rows of two runs apart
TYPED = "(typed)"  # stands in the record for a cell that has become the lecturer's


class Gradebook:
    """The file as the lecturer left it, with any rows, columns and order of their own."""

    def __init__(self, folder: Path, encoding: str | None) -> None:
        self.path = check_writable(folder / "gradebook.csv")
        self.data = self.path.read_bytes() if self.path.exists() else b""
        self.rows, separator = written_rows(self.data, encoding=encoding)
        self.separator = ";" if separator == ";" else ","
        self.header = next((row for row in self.rows if KEY in row), [])
        if self.rows and not self.header:
            raise ValueError(f"It has no column {KEY!r}. Put that back, or move the file away.")
        self.found = list(self.header)  # without the columns that this run adds
        self.row_of = {_number(row[self.found.index(KEY)]): row for row in reversed(self.rows)}
        self.rows = self.rows or [self.header]

    def cells_of(self, sheet: str) -> Cells:
        """What stood in a sheet's row, if there was one."""
        row = self.row_of.get(_number(sheet), [])
        # A later column of the same heading is the lecturer's copy.
        cells = {name: row[self.found.index(name)] for name in self.found if row}
        if any(letter not in sheet and not letter.isascii() for letter in cells.get(KEY, "")):
            raise ValueError(f"{sheet} reads as {cells[KEY]}. Save it as UTF-8, or use --encoding.")
        return cells

    def enter(self, new: Cells, earlier: list[Cells]) -> Cells:
        """Bring a row up to date, and add it to its earlier ones. Give the typed cells."""
        old = self.cells_of(new[KEY])

        def unchanged(ours: Cells) -> set[str]:
            return {name for name in old.keys() & new if _same(ours.get(name, ""), old[name])}

        # It comes from an older row if a spreadsheet was left open during a run, and then saved.
        sources = earlier[::-1] if FILES in old else [earlier[-1], earlier[0]]
        ours = max(map(unchanged, sources), key=lambda same: (FILES in same, len(same)))
        typed = {name: old[name] for name in (old.keys() & new) - ours}
        if (entry := new | dict.fromkeys(typed, TYPED)) != earlier[-1]:
            earlier.append(entry)

        self.header += [name for name in new if name not in self.header]
        row = self.row_of.get(_number(new[KEY]), [])
        if not row:
            self.rows.append(row)
        for each in self.rows:  # a platform refuses rows of different lengths
            each += [""] * (len(self.header) - len(each))
        for name in new.keys() - typed:
            row[self.header.index(name)] = inert(new[name])
        return typed

    def save(self) -> None:
        """Write the file as UTF-8. The one that it replaces is kept."""
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, quoting=csv.QUOTE_ALL).writerows(self.rows)
        if self.data:
            (kept := self.path.with_name("earlier")).mkdir(exist_ok=True)
            write_whole(kept / f"gradebook-{crc32(self.data):08x}.csv", self.data)
        write_whole(self.path, text.getvalue().encode("utf-8-sig"))


def _number(sheet: str) -> str:
    """Only a sheet's number finds its row, since a spreadsheet may have lost its letters."""
    return sheet.partition("-")[0].lstrip("0")


def _same(ours: str, cell: str) -> bool:
    """Is this our cell, if only as a spreadsheet has saved it?

    >>> _same("007", "7"), _same("12345678901234", "1,23457E+13"), _same("李 Li", "? Li")
    (True, True, True)
    >>> _same("", "0"), _same("Zoë", "Zoe"), _same("7", "007"), _same("AnnLee", "Ann Lee")
    (False, False, False, False)
    >>> _same("1234567", "1234570")
    False
    """
    ours, cell = ours.removeprefix("'"), cell.removeprefix("'")
    if "?" in cell:  # which stands for each letter that the encoding lacks
        return ours.encode("ascii", "replace") == cell.encode("ascii", "replace")
    with suppress(ValueError):
        rounding = 1e-5 if "E+" in cell else 1e-14
        if isclose(float(ours), float(cell.replace(",", ".")), rel_tol=rounding):
            return ours == cell or not re.match(r"0\d", cell)  # it adds no zeros in front
    return ours.split() == cell.split()
