"""The lecturer's folder: who got which sheet, with its key, and the pages to hand out."""

import json
import re
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from learnkit.core.writing import write_whole
from learnkit.course.homework.sheets.pages import form_page, key_page
from learnkit.course.homework.sheets.paper import Blank, Grid, Paper, Part

RECORD = "homework.json"
FORMAT, ANSWERS_FORMAT = "learnkit homework", "learnkit answers"
VERSION = 1  # of both


@dataclass
class Assignment:
    """One student's sheet. It is kept whole, so that no later learner can change its key."""

    name: str
    id: str
    file: str  # its pages' name, with no suffix
    code: str  # random; an answer file names its sheet by it
    paper: Paper

    @property
    def who(self) -> str:
        return f"{self.name} ({self.id})" if self.id else self.name


@dataclass
class Homework:
    """All that is known of one homework."""

    options: dict[str, Any]  # as the lecturer gave them
    code: str = field(default_factory=lambda: secrets.token_hex(8))
    standard: dict[str, float] = field(default_factory=dict)  # the work that each sheet matches
    sheets: list[Assignment] = field(default_factory=list)

    def add(self, name: str, id: str, paper: Paper) -> None:
        """Give a student a sheet. Its number keeps like names apart on any file system."""
        words = "-".join(re.findall(r"\w+", name))[:40]
        file = f"{len(self.sheets) + 1:03}-{words}".rstrip("-")
        self.sheets.append(Assignment(name, id, file, secrets.token_hex(8), paper))

    def save(self, folder: Path) -> None:
        """Write the record, and then those pages that the folder lacks."""
        for inner in ("sheets", "keys"):
            (folder / inner).mkdir(parents=True, exist_ok=True)
        record = {"format": FORMAT, "version": VERSION, **asdict(self)}
        write_whole(folder / RECORD, json.dumps(record, ensure_ascii=False))
        for sheet in self.sheets:
            stamp = {"format": ANSWERS_FORMAT, "version": VERSION, "homework": self.code}
            stamp |= {"sheet": sheet.code, "name": sheet.who, "file": f"{sheet.file}-answers.json"}
            if not (page := folder / "sheets" / f"{sheet.file}.html").exists():
                write_whole(page, form_page(sheet.paper, stamp))
            if not (page := folder / "keys" / f"{sheet.file}-KEY.html").exists():
                write_whole(page, key_page(sheet.paper, sheet.who))


def open_homework(folder: Path) -> Homework:
    """Read a folder's record."""
    if not (path := folder / RECORD).is_file():
        raise ValueError(f"{str(folder)!r} has no {RECORD}. Give the folder that homework made.")
    try:
        record = json.loads(path.read_bytes())
        if (version := record["version"]) <= VERSION:
            sheets = [Assignment(**s | {"paper": _paper(**s["paper"])}) for s in record["sheets"]]
            return Homework(record["options"], record["code"], record["standard"], sheets)
    except (ValueError, KeyError, TypeError):
        raise ValueError(f"{str(path)!r} is damaged. Put back your copy of it.") from None
    raise ValueError(f"{str(path)!r} has format {version}, which needs a newer learnkit.")


def _paper(title: str, examples: Any, legend: str, parts: Any) -> Paper:
    tasks = [Part(p["title"], p["task"], [_grid(**grid) for grid in p["grids"]]) for p in parts]
    return Paper(title, _grid(**examples), legend, tasks)


def _grid(header: list[str], rows: Any) -> Grid:
    return Grid(header, [[c if isinstance(c, str) else Blank(**c) for c in row] for row in rows])
