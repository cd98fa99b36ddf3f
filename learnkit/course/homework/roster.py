"""The students in a table, as a lecturer types it or a learning platform exports it."""

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path

from learnkit.core.messages import listed, warn
from learnkit.course.homework.record import Assignment, Homework, Student
from learnkit.readers.layout import below_titles
from learnkit.readers.sheet import find, folded
from learnkit.readers.source import written_rows

MOST_STUDENTS = 2_000
CODE = re.compile(r"\S+@\S+|\w*(\d{4}|[^\W\d]\d)\w*")  # an address, 20417 or s1, but no score
WORDS = re.compile(r" |^[^a-z\d][^\d@]*$")  # as a name is written, and a login is not
FIGURE = re.compile(r"[\d@]")
CELLS = re.compile(r"[;|@]|,(?! \D)|(?i:\bname).*,")  # what one name, even "Lee, Ann", lacks

Columns = dict[str, list[str]]  # the cells under each heading


def read_roster(
    path: Path, homework: Homework, names: list[str], id: str | None, encoding: str | None
) -> list[Student]:
    """A student for each row. The columns are those given, or the last run's, or a guess."""
    columns = _columns(path, encoding, names)
    names = [find(heading, list(columns), "name") for heading in names]
    if not names and set(homework.name_columns) <= set(columns):
        names = homework.name_columns
    names = homework.name_columns = names or _name_columns(columns)
    id = id and find(id, list(columns), "id")
    if not id and homework.id_column in columns:
        id = homework.id_column
    id = homework.id_column = id or _id_column(columns, names)

    students: list[Student] = []
    seen = Counter[str]()
    for name, *cells in zip(_joined(columns, names), *columns.values(), strict=True):
        row = dict(zip(columns, cells, strict=True))
        student = Student(name, row.get(id, ""), row=row)
        seen[who := str(student)] += 1
        if not who:
            warn(f"A row with no name and no id gets no sheet: {listed(cells)}.")
        elif seen[who] > 1 and student.id:
            warn(f"{who} stands in several rows, and gets one sheet.")
        else:
            students.append(student)
            if seen[who] > 1:
                warn(f"Each of the rows of {who} gets a sheet. An --id would tell them apart.")
    if not 0 < len(students) <= MOST_STUDENTS:
        raise ValueError(f"It has {len(students):,} students. Give 1 to {MOST_STUDENTS:,}.")
    return students


def newcomers(students: list[Student], sheets: list[Assignment]) -> list[Student]:
    """Those with no sheet yet. The others' names, ids and rows are brought up to date."""
    new_ids, old_ids = ({s.id for s in group if s.id} for group in (students, sheets))

    def same_id(new: Student, old: Student) -> bool:
        return old.id in new.row.values() if old.id else not new.id

    def same_name(new: Student, old: Student) -> bool:
        return _words(new.name) == _words(old.name) or (
            not old.row and old.name in new.row.values()
        )

    def namesake(new: Student, old: Student) -> bool:
        """The same name under an unheard-of id is another person, unless ids were dealt anew."""
        unrelated = new.id not in old_ids and old.id not in new_ids
        return bool(new.id and old.id and unrelated and new_ids & old_ids)

    def renamed(new: Student, old: Student) -> bool:
        """An id alone is not enough, since a number may pass to another student."""
        akin = _words(new.name) & _words(old.name) or not (new.name and old.name) or "@" in new.id
        return bool(new.id and new.id == old.id and akin)

    waiting, free = dict(enumerate(students)), dict(enumerate(sheets))
    for same in (  # the surest sign first
        lambda new, old: new.row == old.row or str(new) == str(old) and new.id,
        lambda new, old: same_name(new, old) and same_id(new, old),
        lambda new, old: same_name(new, old) and not namesake(new, old),
        renamed,
    ):
        for n, new in list(waiting.items()):
            if (o := next((o for o in free if same(new, free[o])), None)) is not None:
                old = free.pop(o)
                if not same_name(new, old):
                    warn(f"{waiting[n]} keeps the sheet of {old}.")
                vars(old).update(vars(waiting.pop(n)))
    if waiting and free:
        warn(f"These are not on the roster, and keep their sheets: {listed(free.values())}.")
    return list(waiting.values())


def _columns(path: Path, encoding: str | None, given: list[str]) -> Columns:
    """The roster's cells. A plain list of names gets the heading `name`."""
    rows = written_rows(path, encoding=encoding)[0]
    with suppress(ValueError):
        lines = written_rows(path, separator="\t", encoding=encoding)[0]
        if not any(line[1:] or CELLS.search(line[0]) for line in lines):
            rows = lines
    if not rows:
        raise ValueError("The file is empty.")
    if rows[0][1:]:
        rows = [row for _, row in below_titles(list(enumerate(rows, 1)))]
    else:
        headings = [{"name"}, {"names"}, *map(_words, given)]
        top = [r for r, [text] in enumerate(rows[:5]) if any(h <= _words(text) for h in headings)]
        if not top:
            warn(f"With no heading 'name', and no --name, {listed(rows[0])} is a student.")
        rows = rows[top[-1] :] if top else [["name"], *rows]
    header = rows[0]
    # Canvas writes the second of these below its headings.
    body = [row for row in rows if row != header and row[0] != "Points Possible"]
    return {
        heading if heading and heading not in header[:a] else f"{heading}({a + 1})": [
            row[a] for row in body
        ]
        for a, heading in enumerate(header)
    }


def _name_columns(columns: Columns) -> list[str]:
    """Those with `name` in their heading; else one that holds whole names."""
    wordy = [heading for heading, cells in columns.items() if any(map(WORDS.search, cells))]
    named = [heading for heading in columns if "name" in heading.lower()]
    named = [heading for heading in named if heading in wordy] or named
    for heading in named[::-1]:  # of a whole name and its parts, one is enough
        others = _joined(columns, [other for other in named if other != heading])
        if others and all(
            _words(a) <= _words(b) for a, b in zip(columns[heading], others, strict=True)
        ):
            named.remove(heading)
    # Names in two parts are joined. A whole name beside another may be that of a group or a tutor.
    whole = [h for h in wordy if 2 * len({c for c in columns[h] if " " in c}) > len(columns[h])]
    if len(named) == 1 or (len(named) == 2 and not {*named} & {*whole}):
        return named
    if exact := [heading for heading in named if heading.lower() == "name" and heading in whole]:
        return exact
    # Words above figures show that the first row is no student.
    headed = any(
        not FIGURE.search(heading) and all(map(FIGURE.search, cells))
        for heading, cells in columns.items()
    )
    if headed and not named and wordy and (wordy[0] in whole or not wordy[1:]):
        return wordy[:1]
    raise ValueError(
        f"Say with --name which columns hold the names, and with --id which holds the id. "
        f"The first row must have headings, and it has {listed(columns, 20)}."
    )


def _id_column(columns: Columns, names: list[str]) -> str:
    """One with `id` in its heading, or with codes; else any that tells namesakes apart."""
    people = _joined(columns, names)
    merits = {}
    for heading, cells in columns.items():
        filled = {(name, cell) for name, cell in zip(people, cells, strict=True) if cell}
        ids = {cell for _, cell in filled}
        called_id = bool(re.search(r"(?i)(\b|_)id|id\b", heading))
        is_id = called_id or all(map(CODE.fullmatch, ids))
        told_apart = len(set(zip(people, cells, strict=True))) - len(set(people))
        # A group's number, which many share, is no id.
        if heading not in names and len(ids) > 0.8 * len(filled) and (is_id or told_apart):
            merits[heading] = is_id, told_apart, called_id, len(ids)
    return max(merits, key=merits.__getitem__, default="")


def _joined(columns: Columns, headings: list[str]) -> list[str]:
    parts = zip(*(columns[heading] for heading in headings), strict=True)
    return [" ".join(" ".join(cells).split()) for cells in parts]


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\s,_]+", folded(text)))
