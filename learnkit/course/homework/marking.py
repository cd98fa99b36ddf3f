"""Marking: find the answer files, compare them with the keys, and write the gradebook."""

import json
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import median
from typing import Any

from learnkit.core.arithmetic import plural
from learnkit.core.writing import write_whole
from learnkit.course.homework.answers import is_right
from learnkit.course.homework.folder import ANSWERS_FORMAT, VERSION, Assignment, Homework
from learnkit.course.homework.sheets.pages import marked_page, report_page
from learnkit.course.homework.sheets.paper import Place
from learnkit.readers.spreadsheet import csv_bytes

Problem = tuple[str, str, str]  # its kind, its file or student, and the reason

MOST_BYTES = 1_000_000  # an answer file has a few thousand
MOST_ARCHIVES = 2  # a platform's zip file may hold a student's own


@dataclass
class Result:
    """What one student handed in, and what is right in it."""

    sheet: Assignment
    file: str = ""  # empty if nothing was found
    saved: str = ""
    written: dict[str, str] = field(default_factory=dict)  # by the number of the blank

    @cached_property
    def verdicts(self) -> list[tuple[Place, bool]]:
        """Each blank that counts. A spare line counts once, as wrong, if it was filled in."""
        verdicts, spare = [], set()
        for place in self.sheet.paper.places():
            right = is_right(self.written.get(place.number, ""), place.blank)
            if place.blank.asked:
                verdicts.append((place, right))
            elif not (
                right or place.blank.kind == "notes" or (place.part.title, place.line) in spare
            ):
                verdicts.append((place, False))
                spare.add((place.part.title, place.line))
        return verdicts

    def percent(self, task: str | None = None) -> int | None:
        """The share of right answers, in one task or in all."""
        marks = [right for place, right in self.verdicts if task in (None, place.part.title)]
        return int(100 * sum(marks) / len(marks) + 0.5) if marks and self.file else None


def mark(homework: Homework, answers: Path) -> tuple[list[Result], list[Problem]]:
    """A result for each student, and the problems that were met."""
    if not answers.exists():
        raise ValueError(f"There is no folder {str(answers)!r}. Give the one with the answers.")
    results = {sheet.code: Result(sheet) for sheet in homework.sheets}
    problems, found = [], []
    for name, data in _files(answers, answers.name if answers.is_file() else ""):
        try:
            found.append((_read(data, homework.code, results), name))
        except ValueError as error:
            problems.append((error.args[0], name, error.args[1]))
    for record, name in sorted(found, key=lambda pair: pair[0]["saved"], reverse=True):
        result = results[record["sheet"]]
        if result.file:
            alike = "has the same answers" if record["answers"] == result.written else "is later"
            problems.append(("repeated", name, f"{result.file} {alike}, and was marked."))
        else:
            result.file, result.saved, result.written = name, record["saved"], record["answers"]
    absent = (r.sheet for r in results.values() if not r.file)
    problems += [
        ("missing", sheet.name, f"No file answers sheet {sheet.file}.") for sheet in absent
    ]
    return list(results.values()), problems


def _files(place: Any, name: str, archives: int = 0) -> Iterator[tuple[str, bytes]]:
    """The start of each file in a folder or a zip file, whatever its name. Unreadable is empty."""
    try:
        if place.is_dir():
            for inner in sorted(place.iterdir(), key=lambda inner: inner.name):
                if not inner.name.startswith(("._", ".DS_Store", "__MACOSX")):
                    yield from _files(inner, f"{name}/{inner.name}".lstrip("/"), archives)
            return
        with place.open("rb") as file:
            data = file.read(MOST_BYTES)
            # Word's files are zip files too, and are not opened.
            if data[:2] == b"PK" and b"[Content_Types]" not in data and archives < MOST_ARCHIVES:
                yield from _files(zipfile.Path(file), name, archives + 1)
            else:
                yield name, data
    except Exception:  # each kind of broken archive has its own error, and none may stop the run
        yield name, b""


def _read(data: bytes, homework: str, sheets: dict[str, Any]) -> dict[str, Any]:
    """An answer file's record, or an error with the kind of problem and its reason."""
    if data.startswith(b"<!doctype html>"):
        raise ValueError("foreign", "It is a page, and not the file that 'Save my answers' makes.")
    try:
        record = json.loads(data)
        if record["format"] != ANSWERS_FORMAT:
            raise KeyError("format")
        newer = record["version"] > VERSION
        if not newer:
            texts = [record["homework"], record["sheet"], record["saved"]]
            "".join([*texts, *record["answers"].values()]).encode()  # fails unless all are text
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        if not data or ANSWERS_FORMAT.encode() in data:
            raise ValueError("damaged", "It cannot be read. Ask for it again.") from None
        raise ValueError("foreign", "It is not an answer file.") from None
    if newer:
        raise ValueError("foreign", "It needs a newer learnkit.")
    if record["homework"] != homework or record["sheet"] not in sheets:
        raise ValueError("foreign", "It answers a sheet of another homework.")
    return record


def write_results(folder: Path, results: list[Result], problems: list[Problem]) -> None:
    """The gradebook, the report, and a page for each student who handed something in."""
    write_whole(folder / "gradebook.csv", csv_bytes(_gradebook(results)))
    write_whole(
        folder / "report.html", report_page(summary(results), most_missed(results), problems)
    )
    (folder / "feedback").mkdir(exist_ok=True)
    for r in results:
        page = folder / "feedback" / f"{r.sheet.file}.html"
        if r.file:
            write_whole(page, marked_page(r.sheet.paper, r.sheet.who, r.written, r.verdicts))
        else:
            page.unlink(missing_ok=True)  # an earlier run's page would contradict the gradebook


def summary(results: list[Result]) -> str:
    """How many were marked, and how well they did."""
    marks = [mark for result in results if (mark := result.percent()) is not None]
    middle = f" The median is {median(marks):.0f}%." if marks else ""
    return f"Marked {len(marks)} of {plural(len(results), 'sheet')}.{middle}"


def _gradebook(results: list[Result]) -> Iterator[list[str]]:
    """A header, and a row for each student. Whole numbers read alike in every country."""
    tasks = list(dict.fromkeys(place.part.title for r in results for place, _ in r.verdicts))
    yield ["name", "id", "sheet", "status", "right", "out of", "percent"] + [
        *(f"{task} (%)" for task in tasks),
        *("first wrong step", "file"),
    ]
    for r in results:
        wrong = [str(place) for place, right in r.verdicts if not right]
        marks = [len(r.verdicts) - len(wrong), len(r.verdicts), *map(r.percent, [None, *tasks])]
        cells = [*marks, next(iter(wrong), None), r.file]
        row = [r.sheet.name, r.sheet.id, r.sheet.file, "marked" if r.file else "missing"]
        yield row + [str(cell) if r.file and cell is not None else "" for cell in cells]


def most_missed(results: list[Result]) -> list[tuple[str, int, int, int]]:
    """Each kind of question: its wrong answers, all its answers, and who first went wrong there."""
    wrong, asked, first = Counter[str](), Counter[str](), Counter[str]()
    for result in (r for r in results if r.file):
        kinds = [(f"{place.part.title}: {place.column}", right) for place, right in result.verdicts]
        asked.update(kind for kind, _ in kinds)
        wrong.update(missed := [kind for kind, right in kinds if not right])
        first.update(missed[:1])
    order = sorted(wrong, key=lambda kind: -wrong[kind] / asked[kind])
    return [(kind, wrong[kind], asked[kind], first[kind]) for kind in order]
