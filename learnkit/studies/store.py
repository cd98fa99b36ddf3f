"""The stored form of a study: a CSV file with a line for each run."""

import csv
import hashlib
import io
import os
import re
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from filelock import FileLock

from learnkit.core.writing import check_writable, write_whole

MEASURED = ["set", "rate", "split", "learner", "fresh", "train", "test", "right", "size", "fits"]
# The columns of each format. A study is stored in format 2 only if it has a scoring.
FORMATS = {
    1: ("format", *MEASURED, "seconds", "data_key", "learner_key"),
    2: ("format", *MEASURED, "seconds", "scoring", "score", "data_key", "learner_key"),
}
HEADERS = {",".join(columns): version for version, columns in FORMATS.items()}
WHOLE_LINE = re.compile(rb",l[0-9a-f]{10}\s*$")
# A spreadsheet would run such a name as a formula, so it is stored behind an apostrophe.
FORMULA = re.compile(r"\s*[=+\-@']")

Run = dict[str, Any]


def place_of(run: Run) -> tuple[Any, ...]:
    """Which run it is. The first three say which trial."""
    return run["set"], run["rate"], run["split"], run["learner"]


class Store:
    """A file that gets more runs, perhaps from several studies at once."""

    _size: int  # as this study last saw it
    _ends_well: bool  # whether its last line is whole

    def __init__(self, path: str | os.PathLike[str], scoring: str | None) -> None:
        self.path, self.scoring = check_writable(path), scoring
        self.format = 2 if scoring else 1
        name = hashlib.sha256(bytes(self.path.resolve())).hexdigest()[:16]
        self._lock = FileLock(Path(gettempdir(), f"learnkit-{name}.lock"))
        with self._lock:
            self.path.open("ab").close()
            self._read()

    def add(self, run: Run) -> None:
        """Add one finished run, unless another study has meanwhile stored other settings."""
        with self._lock:
            if self.path.stat().st_size != self._size:
                self._read()
            if not self.runs:
                write_whole(self.path, ",".join(FORMATS[self.format]) + "\n")
                self._read()
            self.settings.check(run)
            if not self._ends_well:
                os.truncate(self.path, len(_finished(self.path.read_bytes()).rstrip(b"\r\n")))
            with self.path.open("ab") as file:
                file.write((("" if self._ends_well else "\n") + self._line(run)).encode())
            self.runs.append(run)
            self._size, self._ends_well = self.path.stat().st_size, True

    def _read(self) -> None:
        self.runs, content = read_runs(self.path), self.path.read_bytes()
        self.settings = Settings(self.path, self.runs)
        self._size, self._ends_well = len(content), content.endswith(b"\n")
        if other := {run.get("scoring") for run in self.runs} - {self.scoring}:
            raise ValueError(
                f"{self.path} holds runs scored by {other.pop() or 'accuracy'}, not by "
                f"{self.scoring or 'accuracy'}. Use another file, or delete this one."
            )

    def _line(self, run: Run) -> str:
        risky = [name for name, v in run.items() if isinstance(v, str) and FORMULA.match(v)]
        row = run | {name: "'" + run[name] for name in risky}
        writer = csv.DictWriter(text := io.StringIO(), FORMATS[self.format], lineterminator="\n")
        writer.writerow(row | {"format": self.format, "fresh": int(run["fresh"])})
        return text.getvalue()


class Settings:
    """In one file, a name stands for one learner, and a trial for one split of one table."""

    def __init__(self, path: Path, runs: list[Run]) -> None:
        self.path = path
        self.learners: dict[str, str] = {}
        self.trials: dict[tuple[Any, ...], str] = {}
        for run in runs:
            self.check(run)

    def check(self, run: Run) -> None:
        self.check_learner(run["learner"], run["learner_key"])
        self.check_trial(place_of(run)[:3], run["data_key"])

    def check_learner(self, name: str, key: str) -> None:
        if self.learners.setdefault(name, key) != key:
            self._refuse(f"{name!r} with other parameters, code or library version")

    def check_trial(self, trial: tuple[Any, ...], key: str) -> None:
        if self.trials.setdefault(trial, key) != key:
            self._refuse(f"{trial[0]!r} with other data, blanks or splits")

    def _refuse(self, what: str) -> None:
        raise ValueError(f"{self.path} holds runs of {what}. Use another file, or delete this one.")


def read_runs(path: Path) -> list[Run]:
    """The runs in a file, without a last line that an interrupt cut short."""
    text = _finished(path.read_bytes()).decode("utf-8-sig", errors="replace")
    if (first := re.match(r"format,.*\n(\d+),", text)) and int(first[1]) > max(FORMATS):
        raise ValueError(
            f"{path} has format {first[1]}, and this learnkit reads up to format {max(FORMATS)}. "
            "Upgrade learnkit."
        )
    version = HEADERS.get(text.partition("\n")[0].rstrip("\r"))
    if text and not version:
        raise ValueError(
            f"{path} is not a study's file, whose first line is {next(iter(HEADERS))}. "
            "Choose another file."
        )
    reader = csv.DictReader(io.StringIO(text, newline=""))
    try:
        return [_parsed(row, version, path, reader.line_num) for row in reader if any(row.values())]
    except csv.Error as error:
        raise ValueError(f"Line {reader.line_num} of {path} is damaged: {error}.") from None


def holds_runs(path: Path) -> bool:
    """Whether a file starts as a study's does, in any format."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b"format,set,rate,split," in file.read(30)


def _finished(content: bytes) -> bytes:
    head, newline, last = content.rpartition(b"\n")
    return head + newline if newline and not WHOLE_LINE.search(last) else content


def _parsed(row: dict[str, str], version: int | None, path: Path, line: int) -> Run:
    try:
        run: Run = {name: int(row[name]) for name in ("split", "train", "test", "right", "fits")}
        run |= {name: float(row[name]) for name in ("rate", "seconds", "score") if name in row}
        run |= {n: row[n].removeprefix("'") for n in ("set", "learner", "scoring") if n in row}
        run |= {name: row[name].strip() for name in ("data_key", "learner_key")}
        run |= {"fresh": bool(int(row["fresh"])), "size": int(row["size"]) if row["size"] else None}
        sound = int(row["format"]) == version and 0 <= run["right"] <= run["test"]
        if sound and run["test"] > 0 and run["train"] > 0 and 0 <= run["rate"] <= 1:
            return run
    except (KeyError, TypeError, ValueError, AttributeError):
        pass
    raise ValueError(f"Line {line} of {path} is damaged. Delete it, and that run is made again.")
