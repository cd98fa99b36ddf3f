"""What a homework's folder keeps. Both files only grow, and each class here is part of a format."""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields, is_dataclass
from pathlib import Path
from secrets import token_hex
from types import UnionType
from typing import Any, ClassVar, Self, get_args, get_origin

from filelock import FileLock, Timeout

from learnkit.core.writing import write_whole
from learnkit.course.homework.sheets.paper import Paper

Cells = dict[str, str]  # a row of the roster or of the gradebook, by heading


@dataclass
class Student:
    """Names may repeat. An id, if the roster has any, tells such students apart."""

    name: str
    id: str
    row: Cells = field(default_factory=dict, kw_only=True, compare=False)  # format 1 has none

    def __str__(self) -> str:
        return f"{self.name} ({self.id})".strip() if self.id else self.name


@dataclass
class Assignment(Student):
    """A student's sheet. It is kept whole, so that no later learner can change its key."""

    file: str  # its pages' name, with no suffix
    code: str  # random; an answer file names its sheet by it
    paper: Paper

    def __post_init__(self) -> None:
        # The name must not lead out of the folder, and there must be something to mark.
        if not (re.fullmatch(r"\d[\w-]*", self.file) and self.paper.places[0].blank.asked):
            raise ValueError(self.file)


@dataclass
class Work:
    """How much a sheet asks."""

    rows: int
    searches: int  # its rules, or its nodes to test
    answers: int
    minutes: float


@dataclass
class Submission:
    """The answers in a file that was handed in, by the number of the blank."""

    homework: str  # the two codes
    sheet: str
    answers: dict[str, str]
    saved: str = ""  # by the student's clock
    file: str = ""


@dataclass
class Record:
    """A file in the folder."""

    NAME: ClassVar[str]
    VERSION: ClassVar[int]

    @classmethod
    def path(cls, folder: Path) -> Path:
        return folder / f"{cls.NAME}.json"

    @classmethod
    def open(cls, folder: Path) -> Self:
        if not (path := cls.path(folder)).exists():
            raise ValueError(f"{folder} has no {path.name}. Put it back, or check the name.")
        try:
            data = json.loads(path.read_bytes())
            if data["version"] <= cls.VERSION:
                return from_json(cls, data)
        except UNREADABLE:
            raise ValueError(f"{path} is damaged. Put back your copy of it.") from None
        raise ValueError(f"{path} needs a newer learnkit.")

    def save(self, folder: Path) -> None:
        data = {"format": f"learnkit {self.NAME}", "version": self.VERSION, **asdict(self)}
        write_whole(self.path(folder), json.dumps(data, ensure_ascii=False))


@dataclass
class Homework(Record):
    """Who got which sheet. Only `learnkit homework` writes it."""

    NAME, VERSION = "homework", 2

    options: dict[str, object]  # as the lecturer gave them
    code: str  # random
    standard: Work  # what each sheet matches
    sheets: list[Assignment]
    name_columns: list[str] = field(default_factory=list)
    id_column: str = ""

    def add(self, student: Student, paper: Paper) -> None:
        """Give a student a sheet. Its number keeps like names apart on any file system."""
        words = re.findall(r"\w+", f"{len(self.sheets) + 1:03} {student.name:.30} {student.id:.30}")
        file = "-".join(words)
        self.sheets.append(Assignment(**vars(student), file=file, code=token_hex(8), paper=paper))


@dataclass
class Marks(Record):
    """All that was handed in, and each sheet's rows in the gradebook, from first to last."""

    NAME, VERSION = "marks", 1

    uploads: list[Submission]
    rows: dict[str, list[Cells]]  # by the sheet's code


UNREADABLE = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


def from_json(kind: Any, data: Any) -> Any:
    """Data as the type that an annotation names, or else one of the UNREADABLE errors."""
    origin, inner = get_origin(kind) or kind, get_args(kind)
    if origin is UnionType:  # the dataclass stands first, and the plain type second
        return from_json(inner[not isinstance(data, dict)], data)
    if is_dataclass(origin):
        return kind(
            **{f.name: from_json(f.type, data[f.name]) for f in fields(kind) if f.name in data}
        )
    if not isinstance(data, origin):
        raise TypeError(kind)
    if origin is list:
        return [from_json(inner[0], item) for item in data]
    if origin is dict:
        return {from_json(str, key): from_json(inner[1], item) for key, item in data.items()}
    if origin is str:
        data.encode()  # half of a surrogate pair could not be saved again
    return data


@contextmanager
def held(folder: Path) -> Iterator[None]:
    """Let one run at a time use a folder. The system frees it if the run is killed."""
    lock, new = FileLock(folder / ".lock"), not folder.exists()
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise ValueError(f"Another run is using {folder}. Wait until it ends.") from None
    try:
        yield
    finally:
        if new and not any(folder.glob("[!.]*")):  # a refused first run leaves nothing
            shutil.rmtree(folder, ignore_errors=True)
        lock.release()
