"""Marking adds to the folder: no run takes away a file, a mark or what the lecturer typed."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import median

from learnkit.core.arithmetic import plural
from learnkit.core.writing import write_whole
from learnkit.course.homework import pages
from learnkit.course.homework.gradebook import FILES, KEY, Gradebook
from learnkit.course.homework.record import Assignment, Cells, Homework, Marks, Submission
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
        handed_in = defaultdict(list)
        codes = {(homework.code, sheet.code) for sheet in homework.sheets}
        for name, upload in found:
            if not isinstance(upload, Submission):
                self.problems.append((upload[0], name, upload[1]))
            elif (upload.homework, upload.sheet) in codes:
                handed_in[upload.sheet].append(replace(upload, file=name))
            else:
                self.problems.append(("foreign", name, "It answers a sheet of another homework."))
        for sheet in homework.sheets:
            self._mark(sheet, handed_in[sheet.code])

    def _mark(self, sheet: Assignment, handed_in: list[Submission]) -> None:
        path = self.folder / "feedback" / f"{sheet.file}.html"
        page = path.read_text("utf-8", "replace") if path.exists() else ""
        # A folder may have been marked with no marks.json. Its pages still have the answers.
        if sheet.code not in self.marks.rows and (shown := pages.read_marked(sheet.paper, page)):
            file = self.book.cells_of(sheet.file).get("file", "")
            self.marks.rows[sheet.code] = [_row(sheet, [(shown, file)])]
            handed_in.insert(
                0, Submission(self.homework.code, sheet.code, shown.written, file=file)
            )
        # The highest mark counts, so nobody can lower a mark with a copy of another's sheet.
        tries = [
            (score(sheet.paper, one.answers), one.file) for one in self._keep(sheet, handed_in)
        ]
        tries.sort(key=lambda pair: -pair[0].right / len(pair[0].verdicts))
        row, before = _row(sheet, tries), self.book.cells_of(sheet.file).get("percent")
        typed = self.book.enter(row, self.marks.rows.setdefault(sheet.code, [_row(sheet, []), row]))
        if tries[1:]:
            self.problems.append(("differing", str(sheet), row["differing"]))
        if not (tries or typed.get("percent")):
            self.problems.append(("missing", str(sheet), f"No file answers {sheet.file}."))
        for best, _ in tries[:1]:
            self.scores.append(best)
            if own := typed.get("percent", typed.get("right")):
                why = f"Your {own!r} stays. The answers earn {row['percent']}%."
                self.problems.append(("edited", str(sheet), why))
            elif before and before != row["percent"]:
                why = f"{before}% is now {row['percent']}%. To undo that, type the percent alone."
                self.problems.append(("changed", str(sheet), why))
            if str(best) not in page:
                self.new_pages[path] = pages.marked_page(best, str(sheet))

    def _keep(self, sheet: Assignment, handed_in: list[Submission]) -> list[Submission]:
        """Add the files with new answers to the record. Give all that it has for the sheet."""
        kept = [upload for upload in self.marks.uploads if upload.sheet == sheet.code]
        for new in handed_in:
            new.answers = {number: text for number, text in new.answers.items() if text}
            first = next((old for old in kept if old.answers == new.answers), new)
            if first is new:
                kept.append(new)
                self.marks.uploads.append(new)
            elif first.file != new.file:
                self.problems.append(("repeated", new.file, f"{first.file} has the same answers."))
        return kept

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

    def most_missed(self) -> list[tuple[str, str]]:
        """Each kind of question, and how many of its answers are wrong. The worst comes first."""
        wrong, asked = Counter[str](), Counter[str]()
        for best in self.scores:
            for place, right in best.verdicts.items():
                asked[kind := f"{place.task}: {place.column}"] += 1
                wrong[kind] += not right
        order = sorted(+wrong, key=lambda kind: -wrong[kind] / asked[kind])
        return [(kind, f"{wrong[kind]} of {asked[kind]}") for kind in order]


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
