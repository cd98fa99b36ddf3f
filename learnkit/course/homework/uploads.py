"""The answer files among whatever was handed in. Files are only read, and never unpacked."""

import json
from collections import Counter
from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from learnkit.course.homework.record import UNREADABLE, Submission, from_json

FORMAT, VERSION = "learnkit answers", 1
MOST_BYTES = 100_000  # of an answer file; a usual one has 2,000
MOST_FILES, MOST_ZIPPED, MOST_TRIES = 500, 50_000_000, 20  # of a zip file that was handed in
MOST_IN_ALL = 10_000  # files in the zip file of a whole class
DEEPEST = 3  # a folder may hold a platform's zip file, and that a student's own

Problem = tuple[str, str]  # its kind and its reason
Found = list[tuple[str, Submission | Problem]]  # by the name of the file

DAMAGED = "damaged", "It cannot be read. Ask for it again."
FOREIGN = "foreign", "It is not the file that 'Save my answers' makes."
TOO_LARGE = (
    "too large",
    "An answer file may have 100 kB. A zip file may hold 500 files, 50 MB and 20 answer files "
    "for a sheet, with the usual compression.",
)


def find_uploads(answers: Path) -> Found:
    """What each file in a folder or a zip file turns out to be, whatever its name."""
    if answers.is_file():
        return _look(answers.name, partial(open, answers, "rb"), depth=0)
    if not answers.exists():
        raise ValueError(f"There is no folder {answers}. Give the one with the answers.")
    found = []
    for path in filter(Path.is_file, sorted(answers.rglob("*"))):  # which follows no folder's link
        found += _look(path.relative_to(answers).as_posix(), partial(open, path, "rb"), depth=1)
    return found


def _look(name: str, opened: Callable[[], IO], depth: int) -> Found:
    if Path(name).name.startswith(("._", ".DS_Store")):  # macOS adds these
        return []
    name = "".join(c if c.isprintable() else "?" for c in name[-200:])
    try:
        with opened() as file:
            data = file.read(MOST_BYTES + 1)
            if not data.startswith(b"PK") or depth == DEEPEST:
                return [(name, _read(data))]
            if not depth:
                return _look_inside(name, ZipFile(file), depth)
            # In memory, since each seek in a compressed file would unpack it again.
            data += file.read(MOST_ZIPPED)
            if len(data) > MOST_ZIPPED:
                return [(name, TOO_LARGE)]
            return _look_inside(name, ZipFile(BytesIO(data)), depth)
    except Exception:  # each kind of broken archive has its own error, and none may stop the run
        return [(name, DAMAGED)]


def _look_inside(name: str, archive: ZipFile, depth: int) -> Found:
    members = [member for member in archive.infolist() if not member.is_dir()]
    most = MOST_FILES if depth else MOST_IN_ALL
    if (
        len(members) > most
        or (depth and sum(member.file_size for member in members) > MOST_ZIPPED)
        or any(member.compress_type > ZIP_DEFLATED for member in members)  # unpacked all at once
    ):
        return [(name, TOO_LARGE)]
    found: Found = []
    for member in members:
        found += _look(f"{name}/{member.filename}", partial(archive.open, member), depth + 1)
        if depth and len(found) > most:
            return [(name, TOO_LARGE)]
    tries = Counter(what.sheet for _, what in found if isinstance(what, Submission))
    if not tries:  # A project or a Word file gets one line.
        return [line for line in found if line[1] != FOREIGN][:1] or [(name, FOREIGN)]
    return [(name, TOO_LARGE)] if depth and max(tries.values()) > MOST_TRIES else found


def _read(data: bytes) -> Submission | Problem:
    if len(data) > MOST_BYTES:
        return TOO_LARGE if data.startswith(b"{") else FOREIGN
    try:
        record = json.loads(data)
        if record["format"] != FORMAT:
            return FOREIGN
        if record["version"] > VERSION:
            return "foreign", "It needs a newer learnkit."
        return from_json(Submission, record)
    except UNREADABLE:
        return DAMAGED if not data or FORMAT.encode() in data[:200] else FOREIGN
