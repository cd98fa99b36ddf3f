"""The stored form of a study: a CSV file with a line for each run, which only ever grows."""

import csv
import io
import os
import re
from pathlib import Path
from typing import Any

FORMAT = 1
COLUMNS = (
    *("format", "set", "rate", "split", "learner", "fresh", "train", "test", "right"),
    *("size", "fits", "seconds", "data_key", "learner_key"),
)
HEADER = ",".join(COLUMNS)
WHOLE_LINE = re.compile(rb",l[0-9a-f]{10}\s*$")
# A spreadsheet would run such a name as a formula, so it is stored behind an apostrophe.
FORMULA = re.compile(r"\s*[=+\-@']")

Run = dict[str, Any]


def read_runs(path: Path) -> list[Run]:
    """The runs in a file, less a last line that an interrupt cut short."""
    text = _finished(path.read_bytes()).decode("utf-8-sig", errors="replace")
    if first := re.match(r"format,.*\n(\d+),", text):
        _check_format(int(first[1]), path)
    if text and text.partition("\n")[0].rstrip("\r") != HEADER:
        raise ValueError(
            f"{path} is not a study's file, whose first line is {HEADER}. Choose another file."
        )
    reader = csv.DictReader(io.StringIO(text, newline=""))
    try:
        return [_parsed(row, path, reader.line_num) for row in reader if any(row.values())]
    except csv.Error as error:
        raise ValueError(f"Line {reader.line_num} of {path} is damaged: {error}.") from None


def open_store(path: Path) -> list[Run]:
    """Make a file ready for more runs, and return those that it has."""
    if not path.parent.is_dir():
        raise ValueError(f"There is no folder {str(path.parent)!r} to save into. Make it first.")
    if not (path.exists() and path.stat().st_size):
        path.write_text(HEADER + "\n", encoding="utf-8", newline="")
    return read_runs(path)


def append_run(path: Path, run: Run) -> None:
    """Add one finished run."""
    row: Run = run | {"format": FORMAT, "fresh": int(run["fresh"])}
    row |= {name: "'" + row[name] for name in ("set", "learner") if FORMULA.match(row[name])}
    with path.open("rb") as file:
        file.seek(-1, os.SEEK_END)
        ends_well = file.read() == b"\n"
    if not ends_well:
        os.truncate(path, len(_finished(path.read_bytes()).rstrip(b"\r\n")))
    with path.open("a", encoding="utf-8", newline="") as file:
        file.write("" if ends_well else "\n")
        csv.DictWriter(file, COLUMNS, lineterminator="\n").writerow(row)


def _finished(content: bytes) -> bytes:
    head, newline, last = content.rpartition(b"\n")
    return head + newline if newline and not WHOLE_LINE.search(last) else content


def _check_format(version: int, path: Path) -> None:
    if version > FORMAT:
        raise ValueError(
            f"{path} has format {version}, and this learnkit reads up to format {FORMAT}. "
            "Upgrade learnkit."
        )


def _parsed(row: dict[str, str], path: Path, line: int) -> Run:
    try:
        run: Run = {name: int(row[name]) for name in ("split", "train", "test", "right", "fits")}
        run |= {name: float(row[name]) for name in ("rate", "seconds")}
        run |= {name: row[name].removeprefix("'") for name in ("set", "learner")}
        run |= {name: row[name].strip() for name in ("data_key", "learner_key")}
        run |= {"fresh": bool(int(row["fresh"])), "size": int(row["size"]) if row["size"] else None}
        sound = int(row["format"]) == FORMAT and 0 <= run["right"] <= run["test"]
        if sound and run["test"] > 0 and run["train"] > 0 and 0 <= run["rate"] <= 1:
            return run
    except (KeyError, TypeError, ValueError, AttributeError):
        pass
    raise ValueError(f"Line {line} of {path} is damaged. Delete it, and that run is made again.")
