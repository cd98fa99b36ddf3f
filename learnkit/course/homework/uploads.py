"""The answer files among whatever was handed in. Files are only read, and never unpacked."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from learnkit.course.homework.record import UNREADABLE, Upload, from_json

FORMAT, VERSION = "learnkit answers", 1
MOST_BYTES = 100_000  # of an answer file; a usual one has 2,000
MOST_FILES, MOST_UNPACKED = 500, 50_000_000  # in a zip file that was handed in
MOST_IN_ALL = 10_000  # files in the zip file of a whole class
DEEPEST = 3  # a folder may hold a platform's zip file, and that a student's own

Problem = tuple[str, str]  # its kind and its reason
Found = list[tuple[str, Upload | Problem]]  # by the name of the file

DAMAGED = "damaged", "It cannot be read. Ask for it again."
FOREIGN = "foreign", "It is not the file that 'Save my answers' makes."
TOO_LARGE = (
    "too large",
    "An answer file may have 100 kB. A zip file may hold 500 files and 50 MB, "
    "with the usual compression.",
)


def find_uploads(answers: Path) -> Found:
    """What each file in a folder or a zip file turns out to be, whatever its name."""
    if answers.is_file():
        return _look(answers.name, partial(answers.open, "rb"), depth=0)
    if not answers.exists():
        raise ValueError(f"There is no folder {str(answers)!r}. Give the one with the answers.")
    found = []
    for path in sorted(answers.rglob("*")):  # which follows no link to a folder
        if path.is_file():
            found += _look(path.relative_to(answers).as_posix(), partial(path.open, "rb"), depth=1)
    return found


def _look(name: str, open_file: Callable[[], IO[bytes]], depth: int) -> Found:
    if Path(name).name.startswith(("._", ".DS_Store")):  # macOS adds these
        return []
    name = "".join(c if c.isprintable() else "?" for c in name[-200:])
    try:
        with open_file() as file:
            data = file.read(MOST_BYTES + 1)
            if data.startswith(b"PK") and depth < DEEPEST:
                return _look_inside(name, ZipFile(file), depth)
            return [(name, _read(data))]
    except Exception:  # each kind of broken archive has its own error, and none may stop the run
        return [(name, DAMAGED)]


def _look_inside(name: str, archive: ZipFile, depth: int) -> Found:
    members = [member for member in archive.infolist() if not member.is_dir()]
    most = MOST_FILES if depth else MOST_IN_ALL
    if (
        len(members) > most
        or (depth and sum(member.file_size for member in members) > MOST_UNPACKED)
        or any(member.compress_type > ZIP_DEFLATED for member in members)  # unpacked all at once
    ):
        return [(name, TOO_LARGE)]
    found: Found = []
    for member in members:
        inner = f"{name}/{member.filename}"
        if member.file_size > MOST_UNPACKED:
            found.append((inner, TOO_LARGE))
        else:
            found += _look(inner, partial(archive.open, member), depth + 1)
        if depth and len(found) > most:
            return [(name, TOO_LARGE)]
    # A project or a Word file gets one line.
    return found if any(what != FOREIGN for _, what in found) else [(name, FOREIGN)]


def _read(data: bytes) -> Upload | Problem:
    if len(data) > MOST_BYTES:
        return TOO_LARGE if data.startswith(b"{") else FOREIGN
    try:
        record = json.loads(data)
        if record["format"] != FORMAT:
            return FOREIGN
        if record["version"] > VERSION:
            return "foreign", "It needs a newer learnkit."
        return from_json(Upload, record)
    except UNREADABLE:
        return DAMAGED if not data or f'"{FORMAT}"'.encode() in data[:200] else FOREIGN
