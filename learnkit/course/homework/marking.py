"""Marking adds to the folder: no run takes away a file, a mark or what the lecturer typed."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import median

from learnkit.core.arithmetic import plural
from learnkit.core.writing import write_whole
from learnkit.course.homework import pages
from learnkit.course.homework.gradebook import FILES, KEY, Gradebook
from learnkit.course.homework.record import Assignment, Cells, Homework, Marks, Upload
from learnkit.course.homework.scoring import Score, score
from learnkit.course.homework.uploads import Found


class Marking:
    """One run. It works out everything first, and `save` then writes it."""

    def __init__(self, folder: Path, homework: Homework, found: Found, book: Gradebook) -> None:
        self.folder, self.homework, self.book = folder, homework, book
        self.marks = Marks.open(folder) if Marks.path(folder).exists() else Marks([], {})
        self.problems: list[tuple[str, str, str]] = []  # a kind, a file or student, and a reason
        self.scores: list[Score] = []  # the best of each student who handed in
        self.new_pages: dict[Path, str] = {}
        for sheet in homework.sheets:
            if sheet.code not in self.marks.rows:
                self._recall(sheet)
        self._keep(found)
        for sheet in homework.sheets:
            self._mark(sheet)

    def _page(self, sheet: Assignment) -> tuple[Path, str]:
        path = self.folder / "feedback" / f"{sheet.file}.html"
        return path, path.read_text("utf-8", "replace") if path.exists() else ""

    def _recall(self, sheet: Assignment) -> None:
        """A folder may have been marked with no marks.json. Its pages still have the answers."""
        if shown := pages.read_marked_page(sheet.paper, self._page(sheet)[1]):
            file = self.book.cells_of(sheet.file).get("file", "")
            upload = Upload(self.homework.code, sheet.code, shown.written, "", file)
            self.marks.uploads.append(upload)
            self.marks.rows[sheet.code] = [_row(sheet, [(shown, file)])]

    def _keep(self, found: Found) -> None:
        """Add each file that is new."""
        codes = {(self.homework.code, sheet.code) for sheet in self.homework.sheets}
        kept = self.marks.uploads
        for name, upload in found:
            if not isinstance(upload, Upload):
                self.problems.append((upload[0], name, upload[1]))
            elif (upload.homework, upload.sheet) not in codes:
                self.problems.append(("foreign", name, "It answers a sheet of another homework."))
            elif upload not in kept:
                kept.append(replace(upload, file=name))
            elif (first := kept[kept.index(upload)].file) != name:
                self.problems.append(("repeated", name, f"{first} has the same answers."))

    def _mark(self, sheet: Assignment) -> None:
        """The highest mark counts, so nobody can lower a mark with a copy of another's sheet."""
        own = (upload for upload in self.marks.uploads if upload.sheet == sheet.code)
        tries = [(score(sheet.paper, upload.answers), upload.file) for upload in own]
        tries.sort(key=lambda pair: -pair[0].right / len(pair[0].verdicts))
        row = _row(sheet, tries)
        typed = self.book.enter(row, self.marks.rows.setdefault(sheet.code, [_row(sheet, []), row]))
        if differing := row["differing"]:
            self.problems.append(("differing", str(sheet), f"The highest counts: {differing}."))
        if not tries:
            if not typed.get("percent"):
                self.problems.append(("missing", str(sheet), f"No file answers {sheet.file}."))
            return
        if "percent" in typed:
            why = f"Your {typed['percent']!r} stays. The answers earn {row['percent']}%."
            self.problems.append(("edited", str(sheet), why))
        self.scores.append(best := tries[0][0])
        path, page = self._page(sheet)
        if str(best) not in page:
            self.new_pages[path] = pages.marked_page(best, str(sheet))

    def save(self) -> None:
        """The record goes first. From it, the next run finishes whatever this one could not."""
        self.marks.save(self.folder)
        self.book.save()
        (self.folder / "feedback").mkdir(exist_ok=True)
        report = pages.report_page(self.summary(), self.most_missed(), self.problems)
        for path, page in (self.new_pages | {self.folder / "report.html": report}).items():
            write_whole(path, page)

    def summary(self) -> str:
        """How many were marked, and how well they did."""
        marks = [best.percent() for best in self.scores]
        middle = f" The median is {median(marks):.0f}%." if marks else ""
        return f"Marked {len(marks)} of {plural(len(self.homework.sheets), 'sheet')}.{middle}"

    def most_missed(self) -> list[tuple[str, str, int]]:
        """Each kind of question, how many of its answers are wrong, and who first erred there."""
        wrong, asked, first = Counter[str](), Counter[str](), Counter[str]()
        for best in self.scores:
            asked.update(f"{place.task}: {place.column}" for place in best.verdicts)
            wrong.update(missed := [f"{place.task}: {place.column}" for place in best.wrong])
            first.update(missed[:1])
        order = sorted(wrong, key=lambda kind: -wrong[kind] / asked[kind])
        return [(kind, f"{wrong[kind]} of {asked[kind]}", first[kind]) for kind in order]


def _row(sheet: Assignment, tries: list[tuple[Score, str]]) -> Cells:
    """The roster's own cells, and the marks of the first try. Whole numbers read alike anywhere."""
    best, file = tries[0] if tries else (score(sheet.paper, {}), "")
    tasks = dict.fromkeys(place.task for place in best.verdicts)
    marks = {
        "right": best.right,
        "out of": len(best.verdicts),
        "percent": best.percent(),
        **{f"{task} (%)": best.percent(task) for task in tasks},
        "first wrong step": best.wrong[0] if best.wrong else "",
        "file": file,
        FILES: len(tries),
        "differing": "; ".join(f"{name}: {s.percent()}%" for s, name in tries if tries[1:]),
    }
    ours = {KEY: sheet.file, "status": "marked" if tries else "missing"}
    ours |= {name: str(mark) if tries else "" for name, mark in marks.items()}
    theirs = {f"{h} (roster)" if h in ours else h: cell for h, cell in sheet.row.items()}
    # The roster's columns stand first, and keep their cells even if they are called name or id.
    return theirs | {"name": sheet.name, "id": sheet.id} | theirs | ours
