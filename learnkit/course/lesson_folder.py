"""A student's folder of lessons: filling it, and bringing it up to date without touching any work.

A record in the folder holds a digest of each file as it was last handed out. A file that still has
that digest holds no work.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

from learnkit.core.writing import write_whole

RECORD = ".learnkit-lessons.json"
# A folder with no record was filled with the lessons that this one describes.
FIRST_RECORD = Path(__file__).with_name("first_lessons.json")
MOST_MISSING = 2  # A folder that lacks more lessons is someone's own choice of them.


def fill(folder: Path, lessons: Path) -> Iterator[str]:
    """Copy what the folder lacks, and update what is unchanged. Give a line for each update."""
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Give a folder for the lessons.")
    handed_out = _read_record(folder)
    missing = [name for name in handed_out if not any(folder.glob(Path(name).stem + "*"))]
    if not notebooks(folder):
        folder.mkdir(parents=True, exist_ok=True)
        handed_out = {name: old for name, old in handed_out.items() if name not in missing}
        _write_record(folder, handed_out)  # so that a copy that is cut short is no choice
    elif len(missing) > MOST_MISSING:
        yield "This folder opens as it is. For all the course's lessons, give a new folder."
        return
    current = {file.name: digest(file) for file in sorted(lessons.glob("[!.]*.*"))}
    for name, new in current.items():
        own, old, content = folder / name, handed_out.get(name), (lessons / name).read_bytes()
        if not own.exists():
            write_whole(own, content)
        elif new not in (old, digest(own)):
            # The new version goes to the first place that holds no work: its own, or one beside it.
            places = (own.with_stem(own.stem + n * "_new") for n in count())
            place = next(p for p in places if not p.exists() or digest(p) in (old, new))
            write_whole(place, content)
            if place == own:
                yield f"{name} was updated."
            else:
                yield f"You have changed {name}, so its new version is beside it: {place.name}."
    if current != handed_out:
        _write_record(folder, current)


def notebooks(folder: Path) -> list[Path]:
    """The notebooks of a folder, or else those of its subfolders."""
    return sorted(folder.glob("[!.]*.ipynb")) or sorted(folder.glob("[!.]*/*.ipynb"))


def digest(file: Path) -> str:
    """Of a notebook, only what a person writes counts. Running it adds outputs and empty cells."""
    content = file.read_bytes().replace(b"\r\n", b"\n")
    with suppress(ValueError, LookupError, TypeError):  # It is no notebook.
        cells = [
            (cell["cell_type"], source, cell["metadata"].get("tags", []))
            for cell in json.loads(content)["cells"]
            if (source := "".join(cell["source"]).strip())
        ]
        content = json.dumps(cells).encode()
    return sha256(content).hexdigest()


def _read_record(folder: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, LookupError, TypeError):  # Without it, no work is at risk.
        return dict(json.loads((folder / RECORD).read_bytes())["files"])
    return json.loads(FIRST_RECORD.read_bytes())["files"]


def _write_record(folder: Path, files: dict[str, str]) -> None:
    record = {"format": "learnkit lessons", "version": 1, "files": files}
    write_whole(folder / RECORD, json.dumps(record))
