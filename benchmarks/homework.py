"""Seconds to set and to mark homework for 120 students, as the commands run it.

python benchmarks/homework.py [options of learnkit homework]
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from learnkit.course.homework.record import Homework
from learnkit.course.homework.uploads import FORMAT, VERSION

STUDENTS = 120
SETTINGS = ["--routine missing", "--routine fraction", "--learner tree", "--learner combiner"]


def timed(*words: object) -> str:
    start, before = time.perf_counter(), os.times().children_user
    command = [sys.executable, "-m", "learnkit", *map(str, words)]
    subprocess.run(command, check=True, capture_output=True)
    return f"{time.perf_counter() - start:.0f} s ({os.times().children_user - before:.0f} s of CPU)"


def measure(options: str, folder: Path) -> None:
    roster, week, answers = folder / "roster.csv", folder / "week", folder / "answers"
    roster.write_text("name\n" + "".join(f"Student {n}\n" for n in range(STUDENTS)))
    made = timed("homework", roster, week, *options.split())
    homework, counts = Homework.open(week), []
    answers.mkdir()
    for sheet in homework.sheets:
        asked = [place for place in sheet.paper.places if place.blank.asked]
        counts.append(len(asked))
        written = {p.number: p.blank.answer if n % 3 else "1/7" for n, p in enumerate(asked)}
        record = {"format": FORMAT, "version": VERSION, "homework": homework.code}
        record |= {"sheet": sheet.code, "saved": "2030-01-01T00:00:00.000Z", "answers": written}
        (answers / sheet.file).write_text(json.dumps(record))
    marked = timed("mark", week, answers)
    print(f"{options}: made in {made}, marked in {marked}; {min(counts)} to {max(counts)} answers")


if __name__ == "__main__":
    for options in [" ".join(sys.argv[1:])] if sys.argv[1:] else SETTINGS:
        with TemporaryDirectory() as scratch:
            measure(options, Path(scratch))
