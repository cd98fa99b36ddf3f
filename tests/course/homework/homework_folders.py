"""What the tests of homework share: the commands, answer files and the gradebook."""

import csv
import errno
import io
import json
import os
import shutil
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

from learnkit.cli import main
from learnkit.course.homework.record import Homework

FIXTURES = Path(__file__).parent / "fixtures"


def run(*words):
    return main(list(map(str, words)))


@contextmanager
def stopped_after(writes, kill=False):
    """Let so many more files be written. Then the disk is full, or the run is interrupted."""
    stop = KeyboardInterrupt() if kill else OSError(errno.ENOSPC, "No space left on device")
    with mock.patch.object(os, "fsync", side_effect=[None] * writes + [stop]):
        yield


def copy_of(fixture, place):
    week = Path(shutil.copytree(FIXTURES / fixture, place / "week"))
    for page in week.glob("feedback/002.html"):  # file systems spell accents in several ways
        page.rename(page.with_stem(Homework.open(week).sheets[1].file))
    return week


def answers_to(week, n, wrong=0, changes=(), **stamp):
    """The answer file of sheet n, with its first so many answers wrong."""
    homework = Homework.open(week)
    sheet = homework.sheets[n]
    asked = [place for place in sheet.paper.places if place.blank.asked]
    answers = {p.number: p.blank.answer if i >= wrong else "999" for i, p in enumerate(asked)}
    record = {"format": "learnkit answers", "version": 1, "homework": homework.code}
    record |= {"sheet": sheet.code, "saved": "2030-01-01T10:00:00.000Z"}
    return json.dumps(record | {"answers": answers | dict(changes)} | stamp)


def gradebook(week):
    text = (week / "gradebook.csv").read_bytes().decode("utf-8-sig")
    separator = ";" if '";"' in text.partition("\n")[0] else ","
    return list(csv.DictReader(io.StringIO(text, newline=""), delimiter=separator))


def save_as_a_spreadsheet(week, rows, separator=",", encoding="utf-8"):
    """With few quotes, no zeros before a number, and ? for the letters that the encoding lacks."""
    header, text = list(dict.fromkeys(name for row in rows for name in row)), io.StringIO()
    writer = csv.DictWriter(text, header, delimiter=separator)
    writer.writeheader()
    writer.writerows({h: str(int(c)) if c.isdecimal() else c for h, c in r.items()} for r in rows)
    (week / "gradebook.csv").write_bytes(text.getvalue().encode(encoding, "replace"))
