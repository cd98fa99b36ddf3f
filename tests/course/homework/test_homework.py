"""Setting homework and marking it, through the commands."""

import csv
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup
from file_writers import workbook
from sheet_solver import handwriting, solve

import learnkit as lk
from learnkit.cli import main
from learnkit.course.homework.answers import is_right
from learnkit.course.homework.dealing import Dealer
from learnkit.course.homework.folder import Homework, open_homework
from learnkit.course.homework.roster import Student, read_roster
from learnkit.course.homework.sheets.paper import Blank

pytestmark = pytest.mark.usefixtures("seeded_homework")
FIXTURES = Path(__file__).parent / "fixtures"
NAMES = ["Wei Zhang", "Wei Zhang", "=SUM(A1)", "../<b>O'Neil</b>", "李雷", "NA"]


def run(*words):
    return main(list(map(str, words)))


def gradebook(folder):
    with (folder / "gradebook.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def answer_file(page, changes=(), **stamp):
    """What the sheet's button saves for a student who solves the sheet from the page alone."""
    html = page.read_text("utf-8")
    soup = BeautifulSoup(html, "html.parser")
    numbers = [field["name"] for field in soup.select("textarea")]
    answers = dict(zip(numbers, map(handwriting, solve(html)), strict=True)) | dict(changes)
    record = json.loads(soup.main["data-stamp"]) | {"saved": "2030-01-01T10:00:00.000Z"}
    return json.dumps(record | {"answers": answers} | stamp)


@pytest.fixture(scope="module")
def week_as_set(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework")
    (folder / "roster.csv").write_text("\n".join(["name", *NAMES]), "utf-8")
    options = "--routine", "fraction", "--rows", 10
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("secrets.randbits", lambda _: 0)
        assert run("homework", folder / "roster.csv", folder / "week", *options) == 0
    return folder


@pytest.fixture
def week(week_as_set, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(week_as_set, tmp_path / "copy"))
    Path("in").mkdir()
    return Path("week")


def sheets(week):
    return sorted((week / "sheets").iterdir())


@pytest.mark.parametrize(
    ("kind", "key", "right", "wrong"),
    [
        (
            "number",
            "0.375",
            ["3/8", "0,375", " .375 ", "0.38", "37,5 %", "1,5 / 4", "3/8 = 0.375", "⅜"],
            [
                "",
                "0.37.5",
                "0.385",
                "375",
                "3/0",
                "nan",
                "-0.375",
                "1e99999999",
                "__import__('os')",
            ],
        ),
        ("number", "2.25", ["2 1/4", "2¼", "9/4"], ["21/4", "2"]),
        ("number", "-0.811", ["−0,81"], ["0.811"]),
        ("number", "–", ["-", "none"], ["", "0"]),
        ("number", "", ["", " ", "-"], ["0"]),
        ("word", "none", ["None."], ["-", ""]),
        (
            "shares",
            "1, 4, 7 (0.25)",
            ["7(1/4) 4 1", "1,4,7 (0,25)", "1; 4 (1) and 7 (.25), 9 (0)"],
            ["1, 4, 7", "1, 4", "1, 1, 4, 7 (0.25)", "14, 7 (0.25)"],
        ),
        (
            "complex",
            "a = x and 1 < b <= 2.5",
            ["b≤2,5, B>1.0 & a==x", "IF a = x AND b > 1 and b <= 2.50"],
            ["a = x", "a != x and 1 < b <= 2.5", "a = x and 1 < b <= 2.6", "a = x; 1 < b <= 2.5"],
        ),
        (
            "complex",
            "a = salt and pepper and b is unknown",
            ["b is unknown and a = salt and pepper"],
            ["a = salt and b is unknown"],
        ),
        ("star", "a = x; b = y and c = z", ["c = z and b = y\na = x;"], ["a = x and b = y; c = z"]),
        (
            "rules",
            "IF a = x THEN p\nOTHERWISE q",
            ["otherwise: q; a = x -> p"],
            ["IF a = x THEN q\nOTHERWISE p", "IF a = x THEN p"],
        ),
    ],
)
def test_one_answer_in_many_writings(kind, key, right, wrong):
    assert [text for text in right + wrong if is_right(text, Blank(key, kind))] == right


ADA = [Student("Ada King Lovelace"), Student("Zoë Ng")]
WITH_IDS = [Student("Ada King Lovelace", "007"), Student("Zoë Ng", "12")]


@pytest.mark.parametrize(
    ("data", "students"),
    [
        ("Full name\r\nAda King Lovelace\r\n\r\nZoë  Ng\r\n".encode("utf-8-sig"), ADA),
        ("name\nAda King Lovelace\nZoë Ng".encode("utf-16"), ADA),
        (b"Student\nLovelace, Ada\nNA\n?", [Student("Lovelace, Ada"), Student("NA"), Student("?")]),
        (
            "Nr;Vorname;Nachname;Matrikelnummer\n1;Ada King;Lovelace;007\n2;Zoë;Ng;12".encode(),
            WITH_IDS,
        ),
        (
            'Course,,\n"First name",Surname,ID\nAda King,Lovelace,007\nZoë,Ng,12'.encode(),
            WITH_IDS,
        ),
        ("Group no,Name\n1,Ada King Lovelace\n1,Zoë Ng".encode(), ADA),
        (
            b'Student,ID,Section\n"    Points Possible",,\n"Ng, Zoe",12,A',
            [Student("Ng, Zoe", "12")],
        ),
        (
            workbook(class_list=[["id", "name"], ["007", "Ada King Lovelace"], [12, "Zoë Ng"]]),
            WITH_IDS,
        ),
    ],
)
def test_rosters_as_people_save_them(data, students):
    assert read_roster(data) == students


def test_a_roster_whose_headings_say_nothing():
    with pytest.warns(lk.DataWarning, match="'Ada King Lovelace', is a student"):
        assert read_roster("Ada King Lovelace\nZoë Ng".encode()) == ADA
    data = "kdo,co,uco\nAda King Lovelace,a,007\nZoë Ng,b,12".encode()
    assert read_roster(data, ["kdo"], "uco") == WITH_IDS
    with pytest.raises(ValueError, match="--name"):
        read_roster(data)
    assert read_roster("name\nЖанна".encode("cp1251"), encoding="cp1251") == [Student("Жанна")]
    with pytest.raises(ValueError, match="0 names"):
        read_roster(b"name\n")


@pytest.mark.slow
def test_a_sheet_holds_no_answer_and_no_seed(week):
    homework = open_homework(week)
    assert [sheet.name for sheet in homework.sheets] == NAMES
    for sheet, page in zip(homework.sheets, sheets(week), strict=True):
        soup = BeautifulSoup(page.read_text("utf-8"), "html.parser")
        assert sheet.name in soup.select_one(".lk-sheet-head").text
        assert {blank.text for blank in soup.select(".lk-sheet-blank")} == {""}
        assert set(json.loads(soup.main["data-stamp"])) == {
            *("format", "version", "homework", "sheet", "name", "file")
        }
        long = [p.blank.working for p in sheet.paper.places() if len(p.blank.working) > 30]
        assert long and not any(working in soup.text for working in long)
    assert run("homework", "roster.csv", "again", "--routine", "fraction", "--rows", 10) == 0
    tables = [s.paper.examples.rows for s in homework.sheets + open_homework(Path("again")).sheets]
    assert len(set(map(str, tables))) == 2 * len(NAMES)


def test_a_longer_roster_keeps_every_sheet(week, capsys):
    before = {page: page.read_bytes() for page in sheets(week)}
    sheets(week)[1].unlink()
    Path("more.csv").write_text("\n".join(["name", "Ada", "wei zhang", *NAMES[:-1]]), "utf-8")
    assert run("homework", "more.csv", week) == 0
    assert "2 new sheets, and kept 6" in capsys.readouterr().out
    assert {page: page.read_bytes() for page in before} == before
    assert [page.stem for page in sheets(week)[6:]] == ["007-Ada", "008-wei-zhang"]
    assert "routine Fraction" in sheets(week)[-1].read_text("utf-8")

    record = (week / "homework.json").read_bytes()
    assert run("homework", "more.csv", week, "--routine", "fraction", "--rows", 10) == 0
    assert run("homework", "more.csv", week, "--routine", "common") == 1
    assert "another --routine" in capsys.readouterr().err
    assert (week / "homework.json").read_bytes() == record


def test_an_id_keeps_a_sheet_with_its_student():
    homework, dealer = Homework({}), Dealer(lk.CN4(), rows=6, random=np.random.default_rng(0))
    dealer.deal(homework, [Student("Wei", "2"), Student("Ann Old", "3"), Student("Bo")])
    later = [Student("Wei", "1"), Student("Wei", "2"), Student("Ann New", "3"), Student("Bo", "4")]
    dealer.deal(homework, later)
    assert [sheet.who for sheet in homework.sheets] == ["Wei (2)", "Ann Old (3)", "Bo", "Wei (1)"]

    numbered = Homework({}, standard=homework.standard)
    for names in ["B", "C"], ["A", "B", "C"]:
        dealer.deal(numbered, [Student(name, str(n)) for n, name in enumerate(names)])
    assert [sheet.name for sheet in numbered.sheets] == ["B", "C", "A"]


def working_of(paper, title):
    return " ".join(p.blank.working for p in paper.places() if p.part.title == title)


def answers_of(paper, column):
    return " ".join(place.blank.answer for place in paper.places() if place.column == column)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("learner", "data", "uses_it"),
    [
        (lk.CN4("fraction", star_size=2), None, lambda p: "(0." in answers_of(p, "rows removed")),
        (lk.CN4("missing", star_size=2), None, lambda p: "is unknown" in answers_of(p, "IF")),
        (
            lk.DecisionTree("ruu"),
            "house-votes",
            lambda p: "is unknown" in answers_of(p, "The leaves"),
        ),
        (lk.DecisionTree("rfh"), None, lambda p: "halts" in working_of(p, "A new case")),
    ],
    ids=["fraction", "missing", "ruu", "rfh"],
)
def test_sheets_differ_take_like_work_and_use_their_routine(learner, data, uses_it):
    homework = Homework({})
    dealer = Dealer(learner, *(lk.load(data) if data else ()), rows=10)
    dealer.random = np.random.default_rng(1)
    dealer.deal(homework, [Student("A")] * 10)
    papers = [sheet.paper for sheet in homework.sheets]
    answers = [sum(place.blank.asked for place in paper.places()) for paper in papers]
    assert max(answers) / min(answers) < 1.13
    assert len({str(sorted(row[1:] for row in paper.examples.rows)) for paper in papers}) == 10
    assert all(map(uses_it, papers))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--prune"], "prune=False"),
        (["--routine", "nothing"], "is not valid"),
        (["--rows", 40], "from 4 to 18"),
        (["--table", "labor", "--columns", 7], "at most 6"),
    ],
)
def test_a_refusal_leaves_no_folder(week, options, message, capsys):
    assert run("homework", "roster.csv", "other", *options) == 1
    assert message in capsys.readouterr().err
    assert not Path("other").exists()


def test_marks_and_the_first_wrong_step(week, capsys):
    pages = sheets(week)
    Path("in/a.json").write_text(answer_file(pages[0]))
    spare = [p for p in open_homework(week).sheets[1].paper.places() if p.line == "rule 8"]
    changes = {"2.3": "<i>7</i>", "2.6": "", spare[0].number: "a = x", spare[1].number: "no"}
    Path("in/b.json").write_text(answer_file(pages[1], changes))
    Path("in/c.json").write_text(answer_file(pages[2], answers={}))
    assert run("mark", week, "in") == 0

    perfect, flawed, empty, *absent = rows = gradebook(week)
    assert [row["name"] for row in rows] == [*NAMES[:2], "'=SUM(A1)", *NAMES[3:]]
    assert (perfect["percent"], perfect["first wrong step"]) == ("100", "")
    assert int(flawed["out of"]) - int(flawed["right"]) == 3
    assert flawed["first wrong step"] == "The first selector, the empty complex, score"
    assert (empty["status"], empty["right"]) == ("marked", "0")
    assert {(row["status"], row["percent"]) for row in absent} == {("missing", "")}

    card = BeautifulSoup((week / "feedback" / pages[1].name).read_text("utf-8"), "html.parser")
    assert "You wrote: <i>7</i>" in card.main.div.text
    assert "+ 1) / (10 + 2)" in card.main.div.text
    assert len(list((week / "feedback").iterdir())) == 3
    report = BeautifulSoup((week / "report.html").read_text("utf-8"), "html.parser")
    lines = report.table.select("tbody tr")
    missed = [list(map(int, line.select("td")[2].text.split(" of "))) for line in lines]
    assert sum(wrong for wrong, _ in missed) == 3 + int(empty["out of"])
    assert missed == sorted(missed, key=lambda counts: -counts[0] / counts[1])
    assert "Marked 3 of 6 sheets" in capsys.readouterr().out


def test_no_file_stops_the_marking(week, capsys):
    pages, good = sheets(week), answer_file(sheets(week)[0])
    files = {
        "Wei Zhang_17_assignsubmission_file_/my work (1).txt": "\ufeff" + good,
        "copy.json": good,
        "late/new": answer_file(pages[1], saved="2030-01-02T09:00:00.000Z"),
        "late/old": answer_file(pages[1], {"1.1": "wrong"}),
        "cut.json": answer_file(pages[2])[:300],
        "empty.json": "",
        "odd.json": answer_file(pages[2], answers={"1.1": [1]}),
        "broken.zip": "PK\x03\x04 and no more",
        "sheet.html": pages[2].read_text("utf-8"),
        "other.json": answer_file(pages[2], homework="another"),
        "future.json": answer_file(pages[2], version=2),
        "list.json": "[" * 100_000,
        "solution.py": "open('ran', 'w')",
        ".DS_Store": "",
    }
    for name, text in files.items():
        Path("in", name).parent.mkdir(exist_ok=True)
        Path("in", name).write_text(text, "utf-8")
    with zipfile.ZipFile("in/own.zip", "w") as archive:
        archive.writestr("week 1/answers.json", answer_file(pages[3]))
    listed = {
        "repeated": {"copy.json", "late/old"},
        "damaged": {"cut.json", "empty.json", "odd.json", "broken.zip"},
        "foreign": {"sheet.html", "other.json", "future.json", "list.json", "solution.py"},
        "missing": {NAMES[2], *NAMES[4:]},
    }
    for answers in ("in", shutil.make_archive("all", "zip", "in")):
        assert run("mark", week, answers) == 0
        lines = [line.split(": ") for line in capsys.readouterr().out.splitlines()]
        names = {
            kind: {line[1].removeprefix("all.zip/") for line in lines if line[0] == kind}
            for kind in listed
        }
        assert names == listed
        assert [row["percent"] for row in gradebook(week)] == ["100", "100", "", "100", "", ""]
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("record", "message"),
    [(None, "has no homework.json"), ("{", "damaged"), ('{"version": 2}', "newer learnkit")],
)
def test_a_folder_that_cannot_be_read_is_left_alone(week, record, message, capsys):
    path = week / "homework.json"
    path.unlink() if record is None else path.write_text(record)
    assert run("mark", week, "in") == 1
    assert message in capsys.readouterr().err
    assert run("homework", "roster.csv", week) == 1
    assert (path.read_text() if path.exists() else None) == record


def test_format_1_is_still_marked_and_extended(tmp_path):
    week = shutil.copytree(FIXTURES / "homework-1", tmp_path / "week")
    assert run("mark", week, week / "answers") == 0
    columns = "name", "id", "right", "out of", "first wrong step"
    assert [tuple(map(row.get, columns)) for row in gradebook(week)] == [
        ("Zoë Ng", "12", "60", "62", "The first rule, level 1, the next star")
    ]
    (tmp_path / "roster.csv").write_text("name,id\nZoë Ng,12\nNew,13", "utf-8")
    assert run("homework", tmp_path / "roster.csv", week) == 0
    assert [page.stem for page in sheets(week)] == ["001-Zoë-Ng", "002-New"]
