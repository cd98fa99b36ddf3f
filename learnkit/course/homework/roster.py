"""The students in a table, as a lecturer types it or a learning platform exports it."""

import re
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path

from learnkit.core.messages import listed, quietly, warn
from learnkit.course.homework.record import Assignment, Homework, Student
from learnkit.readers.layout import TOTAL, below_titles
from learnkit.readers.sheet import find, folded, numbered
from learnkit.readers.source import written_rows

MOST_STUDENTS = 2_000
NAME = re.compile(r"(?i)names?\b|^students?$")  # in a heading
TITLE = re.compile(r"(?i)\bnames?\b|^students?$")  # above a plain list, where Kaname may stand
CODE = re.compile(r"\S+@\S+|\w*(\d{4}|[^\W\d]\d)\w*")  # an address, 20417 or s1, but no score
WORDS = re.compile(r" |^[^a-z\d][^\d@]*$")  # as a name is written, and a login is not
CELLS = re.compile(r"[;|@]|,(?! \D)|(?i:\bname).*,")  # what one name, even "Lee, Ann", lacks

Columns = dict[str, list[str]]  # the cells under each heading


def read_roster(
    path: Path, homework: Homework, names: list[str], id: str | None, encoding: str | None
) -> list[Student]:
    """A student for each row. The columns are those given, or the last run's, or a guess."""
    columns = _columns(path, encoding, names)
    if names:
        homework.name_columns = [find(heading, list(columns), "name") for heading in names]
    elif not homework.name_columns or set(homework.name_columns) - set(columns):
        homework.name_columns = _name_columns(columns)
    people = _joined(columns, homework.name_columns)
    if id:
        homework.id_column = find(id, list(columns), "id")
    elif homework.id_column not in columns:
        homework.id_column = _id_column(columns, homework.name_columns, people)
    if not 0 < len(people) <= MOST_STUDENTS:
        raise ValueError(f"It has {len(people):,} students. Give 1 to {MOST_STUDENTS:,}.")

    students: list[Student] = []
    for name, *cells in zip(people, *columns.values(), strict=True):
        row = dict(zip(columns, cells, strict=True))
        student = Student(name, row.get(homework.id_column, ""), row=row)
        if not (name or student.id):
            warn(f"A row with no name and no id gets no sheet: {listed(cells)}.")
            continue
        if student in students:
            if student.id:
                warn(f"{student} stands in several rows, and gets one sheet.")
                continue
            warn(f"Each of the rows of {student} gets a sheet. An --id would tell them apart.")
        if TOTAL.fullmatch(name) or not any(map(str.isalpha, name)):
            warn(f"{student} gets a sheet, but the row may be no student.")
        students.append(student)
    return students


def newcomers(students: list[Student], sheets: list[Assignment]) -> list[Student]:
    """Those with no sheet yet. The others' names, ids and rows are brought up to date."""
    new_ids, old_ids = ({_words(s.id) for s in group} for group in (students, sheets))
    new_names, old_names = (Counter(_words(s.name) for s in group) for group in (students, sheets))
    # A roster with most of the old names and none of the old ids has another kind of id.
    other_kind = not any(new_ids & old_ids) and len(new_names & old_names) > len(old_names) / 2
    uses = Counter(word for sheet in sheets for word in _words(sheet.name))

    def likeness(new: Student, old: Student) -> int:
        """How surely they are one student: 4 and 3 are sure, 2 has a new id, and 1 a new name."""
        if new.row == old.row or str(new) == str(old):
            return 4
        cells, id = list(map(_words, new.row.values())), _words(new.id)
        # With no row, as in format 1, the old name may be only one of the cells.
        if _words(old.name) in [_words(new.name), *([] if old.row else cells)]:
            pairs = [(new.row[heading], old.row[heading]) for heading in new.row.keys() & old.row]
            moved = any("@" in a and "@" in b and _words(a) != _words(b) for a, b in pairs)
            if moved and not (id and old.id):
                return 0  # Without two ids, the addresses tell.
            if not old.id or _words(old.id) in cells:
                return 3
            # The same name under an id that nobody had is another person, unless that id stands in
            # a new column and nobody else has the name.
            new_column = old.row and new.id not in dict(pairs) and new_names[_words(new.name)] == 1
            renumbered = other_kind or id in old_ids or _words(old.id) in new_ids
            return 2 if new_column or renumbered or not id else 0
        # A short id may pass to another student, so they must share a name that no other has.
        akin = any(uses[word] == 1 for word in _words(new.name) & _words(old.name))
        sure = akin or re.search(r"@|\d{5}", new.id) or not (new.name and old.name)
        return 1 if id and id == _words(old.id) and sure else 0

    waiting, free = dict(enumerate(students)), {sheet.code: sheet for sheet in sheets}
    for wanted in 4, 3, 2, 1:
        for n, new in list(waiting.items()):
            if old := next((old for old in free.values() if likeness(new, old) == wanted), None):
                del waiting[n], free[old.code]
                if wanted < 3:
                    warn(f"{new} keeps the sheet of {old}.")
                old.name, old.id, old.row = new.name, new.id or old.id, old.row | new.row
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
        rows = rows[-len(below_titles([(n, [*row]) for n, row in enumerate(rows, 1)])) :]
    elif top := [r for r, [text] in enumerate(rows[:5]) if TITLE.search(text) or text in given]:
        rows = rows[top[-1] :]
    else:
        warn(f"With no heading 'name', and no --name, {listed(rows[0])} is a student.")
        rows.insert(0, ["name"])
    # Canvas writes the second of these below its headings.
    body = [row for row in rows if row != rows[0] and row[0] != "Points Possible"]
    with quietly():
        return {name: [row[a] for row in body] for a, name in enumerate(numbered(rows[0]))}


def _name_columns(columns: Columns) -> list[str]:
    """The one with whole names, or the two with their parts."""
    named = list(filter(NAME.search, columns))
    named = [heading for heading in named if any(map(WORDS.search, columns[heading]))] or named
    all_words = list(map(_words, _joined(columns, named)))
    for heading in named:
        if list(map(_words, columns[heading])) == all_words:  # the others add nothing
            return [heading]
    # A whole name beside another may be that of a group or a tutor.
    whole = [h for h in named if 2 * len({c for c in columns[h] if " " in c}) > len(all_words)]
    if len(named) == 2 and not whole:
        return named
    if whole and NAME.fullmatch(whole[0]):
        return whole[:1]
    raise ValueError(
        "Say with --name which columns hold the names, and with --id which holds the id. "
        f"The first row must have headings, and it has {listed(columns, 20)}."
    )


def _id_column(columns: Columns, names: list[str], people: list[str]) -> str:
    """One with `id` in its heading, or with codes; else any that tells namesakes apart."""
    merits = {}
    for heading, cells in columns.items():
        pairs = set(zip(people, cells, strict=True))
        ids = [cell for _, cell in pairs if cell]
        called_id = bool(re.search(r"(?i)(\b|_)id|id\b", heading))
        is_id = called_id or all(map(CODE.fullmatch, ids))
        told_apart = len(pairs) - len(set(people))
        # A group's number, which many share, is no id.
        if heading not in names and len(set(ids)) > 0.8 * len(ids) and (is_id or told_apart):
            merits[heading] = is_id, told_apart, called_id, len(ids)
    return max(merits, key=merits.__getitem__, default="")


def _joined(columns: Columns, headings: list[str]) -> list[str]:
    parts = zip(*(columns[heading] for heading in headings), strict=True)
    return [" ".join(" ".join(cells).split()) for cells in parts]


@cache
def _words(text: str) -> frozenset[str]:
    """What is left of a name or an id without order, letter case and leading zeros."""
    return frozenset(re.findall(r"0*([^\s,_]+)", folded(text)))
