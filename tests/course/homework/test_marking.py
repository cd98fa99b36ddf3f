"""Marking adds to a folder, and takes nothing away."""

import csv
import io
import os
import random
import shutil
import zipfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from homework_folders import (
    answers_to,
    copy_of,
    gradebook,
    run,
    save_as_a_spreadsheet,
    stopped_after,
)

import learnkit as lk
from learnkit.course.homework.record import Homework
from learnkit.course.homework.scoring import score
from learnkit.course.homework.worksheets import set_out

pytestmark = pytest.mark.usefixtures("seeded_homework")
ROSTER = "Name,ID,status\nAnn Lee,007,new\nJiří 李,12,\n=Bo,13,=1+1\n"


@pytest.fixture
def week(tmp_path, monkeypatch):
    """Format 2, as it was set from ROSTER, and not yet marked."""
    monkeypatch.chdir(tmp_path)
    Path("week").mkdir()
    Path("in").mkdir()
    shutil.copy(Path(__file__).parent / "fixtures/homework-2/homework.json", "week")
    return Path("week")


def hand_in(week, n, wrong=0, name="late.json", **more):
    Path(name).write_text(answers_to(week, n, wrong, **more))
    assert run("mark", week, name) == 0


def column(week, name):
    return [row[name] for row in gradebook(week)]


def wrong_answers(row):
    return int(row["out of"]) - int(row["right"])


def test_marks_and_the_first_wrong_step(week, capsys):
    spare = [p.number for p in Homework.open(week).sheets[1].paper.places if not p.blank.answer]
    changes = {"2.3": "<i>7</i>", "2.6": "", spare[0]: "a = x", spare[1]: "no"}
    Path("in/b.json").write_text(answers_to(week, 1, changes=changes))
    Path("in/c.json").write_text(answers_to(week, 2, answers={}))
    assert run("mark", week, "in") == 0

    absent, flawed, empty = gradebook(week)
    assert wrong_answers(flawed) == 3
    assert flawed["first wrong step"] == "The first selector, the empty complex, score"
    assert (empty["status"], empty["right"]) == ("marked", "0")
    assert (absent["status"], absent["percent"]) == ("missing", "")
    card = BeautifulSoup(min((week / "feedback").iterdir()).read_text("utf-8"), "html.parser")
    assert "You wrote: <i>7</i>" in card.main.div.text and "+ 1) / (6 + 2)" in card.main.div.text
    report = BeautifulSoup((week / "report.html").read_text("utf-8"), "html.parser")
    lines = report.select("table")[-1].select("tbody tr")
    missed = [list(map(int, line.select("td")[1].text.split(" of "))) for line in lines]
    assert sum(wrong for wrong, _ in missed) == 3 + int(empty["out of"])
    assert missed == sorted(missed, key=lambda counts: -counts[0] / counts[1])
    assert "Marked 2 of 3 sheets" in capsys.readouterr().out


def test_the_gradebook_opens_with_the_rosters_own_columns(week):
    hand_in(week, 0)
    assert [list(row.values())[:3] for row in gradebook(week)] == [
        ["Ann Lee", "007", "new"],
        ["Jiří 李", "12", ""],
        ["'=Bo", "13", "'=1+1"],
    ]
    assert list(gradebook(week)[0])[:5] == ["Name", "ID", "status (roster)", "name", "id"]


@pytest.mark.parametrize(
    ("learner", "line", "moves"),
    [(lk.CN4(), "rule", True), (lk.CN4(ordered=True), "rule", False)]
    + [(lk.DecisionTree(), "node", True)],
)
def test_right_lines_count_wherever_they_stand_unless_order_matters(learner, line, moves):
    paper = set_out(lk.trace(learner, *lk.load("weather-nominal")))
    lines = [[p for p in paper.places if p.line == f"{line} {n}"] for n in range(1, 9)]
    answers = {place.number: place.blank.answer for place in paper.places}
    for here, below in zip(lines, lines[1:], strict=False):  # the first line is left out
        answers |= {a.number: b.blank.answer for a, b in zip(here, below, strict=True)}
    assert (score(paper, answers).wrong == lines[0]) == moves
    if moves:  # writing a line twice earns nothing
        answers |= {a.number: b.blank.answer for a, b in zip(lines[7], lines[1], strict=True)}
        assert lines[0][0] in score(paper, answers).wrong


def test_the_highest_mark_counts_and_the_row_is_flagged(week, capsys):
    hand_in(week, 0, name="ann.json")
    page = min((week / "feedback").iterdir()).read_bytes()
    hand_in(week, 0, 99, "copy.json", saved="2031-01-01T00:00:00.000Z")
    assert column(week, "percent")[0] == "100"
    assert column(week, "differing") == ["ann.json: 100%; copy.json: 0%", "", ""]
    assert "differing: Ann Lee (007)" in capsys.readouterr().out
    assert min((week / "feedback").iterdir()).read_bytes() == page


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_no_file_stops_the_marking(week, capsys):
    good, spare = answers_to(week, 0), answers_to(week, 2)
    many = zipped(dict.fromkeys(map(str, range(300)), "{"))
    files = {
        "Ann_17_assignsubmission_file_/my work (1).txt": "\ufeff" + good,
        "own.zip": zipped({"week 1/answers.json": answers_to(week, 1).encode("utf-16")}),
        ".DS_Store": "",
    }
    listed = {
        "repeated": {"copy.json": good},
        "damaged": {
            "cut.json": spare[:300],
            "empty.json": "",
            "odd.json": answers_to(week, 2, answers={"1.1": [1]}),
            "broken.zip": "PK\x03\x04 and no more",
        },
        "foreign": {
            "sheet.html": "<!doctype html>" + " " * 300 + spare,
            "other.json": answers_to(week, 2, homework="another"),
            "future.json": answers_to(week, 2, version=2),
            "list.json": "[" * 90_000,
            "solution.py": "open('ran', 'w')",
            "essay.docx": many,
        },
        "too large": {
            "marks.json": answers_to(week, 2, changes={"1.1": "\u0301" * 200_000}),
            "project.zip": zipped(dict.fromkeys(map(str, range(501)), "")),
            "bzip2.zip": zipped({"a.json": spare}, zipfile.ZIP_BZIP2),
            "tries.zip": zipped({str(n): answers_to(week, 2, n) for n in range(21)}),
            "long.zip": zipped(dict.fromkeys(map(str, range(51)), " " * 1_000_000)),
        },
    }
    for name, content in (files | {k: v for of in listed.values() for k, v in of.items()}).items():
        Path("in", name).parent.mkdir(exist_ok=True)
        Path("in", name).write_bytes(content if isinstance(content, bytes) else content.encode())
    for n, answers in enumerate(["in", shutil.make_archive("all", "zip", "in")]):
        folder = shutil.copytree(week, Path(f"week{n}"))
        assert run("mark", folder, answers) == 0
        lines = [line.split(": ") for line in capsys.readouterr().out.splitlines()]
        for kind, wanted in listed.items():
            names = [line[1].removeprefix("all.zip/") for line in lines if line[0] == kind]
            assert sorted(names) == sorted(wanted) or (n, kind, len(names)) == (1, "repeated", 1)
        assert column(folder, "percent") == ["100", "100", ""]
    assert not Path("ran").exists()


def test_a_zip_with_no_answer_file_gets_one_line(week, capsys):
    project = {f"{n}.py": "pass" if n % 2 else "" for n in range(400)}
    Path("in/project.zip").write_bytes(zipped(project))
    Path("large.zip").write_bytes(zipped(dict.fromkeys(map(str, range(30)), "{" * 200_000)))
    for answers in "in", "large.zip":
        assert run("mark", week, answers) == 0
        assert capsys.readouterr().out.count(".zip") == 1


def test_empty_blanks_make_no_file_differ(week):
    spare = [p.number for p in Homework.open(week).sheets[0].paper.places if not p.blank.answer]
    hand_in(week, 0)
    hand_in(week, 0, changes=dict.fromkeys(spare, ""))
    assert (column(week, "files")[0], column(week, "differing")[0]) == ("1", "")


PLATFORMS = {
    "Ann Lee_{}_assignsubmission_file/answers.json": [
        ["Identifier", "Full name", "Email address", "Status", "Grade", "Last modified"],
        ["Participant 71", "Ann Lee", "a@x.test", "No submission -  - ", "", "-"],
        ["Participant 72", "Ann Lee", "b@x.test", "No submission -  - ", "", "-"],
    ],
    "leeann_LATE_{}_5521_answers-1.json": [
        ["Student", "ID", "SIS User ID", "Section", "Week 1 (81)"],
        ["    Points Possible", "", "", "", "100.00"],
        ["Lee, Ann", "71", "000123456789012", "A, B", "7.50"],
        ["Lee, Ann", "72", "000123456789013", "A", ""],
    ],
}


@pytest.mark.parametrize("name", PLATFORMS, ids=["Moodle", "Canvas"])
def test_marks_go_back_to_the_platform_beside_its_own_cells(week, name):
    header, *_, first, second = PLATFORMS[name]
    with Path("roster.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(PLATFORMS[name])
    assert run("homework", "roster.csv", week) == 0
    Path("all.zip").write_bytes(zipped({name.format(72): answers_to(week, 4)}))
    assert run("mark", week, "all.zip") == 0
    rows = gradebook(week)[3:]
    assert [[row[heading] for heading in header] for row in rows] == [
        [cell.strip() for cell in cells] for cells in (first, second)
    ]
    assert [row["percent"] for row in rows] == ["", "100"]


def test_rows_and_columns_may_be_moved_added_and_deleted(week):
    hand_in(week, 0, 9)
    hand_in(week, 1)
    ann, _, bo = gradebook(week)
    order = ["comment", "percent", "sheet", "ID", "Name"]
    ann |= {"comment": "=B2*2", "percent": "90"}
    rows = [{name: row.get(name, "") for name in order} for row in (bo, ann)]
    save_as_a_spreadsheet(week, rows, ";", "utf-8-sig")
    saved = (week / "gradebook.csv").read_bytes()
    hand_in(week, 2)
    assert list(gradebook(week)[0])[:5] == order
    assert [list(row.values())[:5] for row in gradebook(week)] == [
        ["", "100", "003-Bo-13", "13", "'=Bo"],
        ["=B2*2", "90", "001-Ann-Lee-007", "007", "Ann Lee"],
        ["", "100", "002-Jiří-李-12", "12", "Jiří 李"],
    ]
    assert list(map(wrong_answers, gradebook(week))) == [0, 9, 0]
    assert saved in [file.read_bytes() for file in week.glob("earlier/*")]


def test_a_typed_mark_stays_and_a_better_file_is_announced(week, capsys):
    hand_in(week, 0, 30)
    rows = gradebook(week)
    rows[0]["percent"] = "60"
    save_as_a_spreadsheet(week, rows)
    hand_in(week, 0)
    assert "Your '60' stays. The answers earn 100%." in capsys.readouterr().out
    save_as_a_spreadsheet(week, gradebook(week)[1:])  # deleting the row gives it back to marking
    assert run("mark", week, "in") == 0
    assert column(week, "percent") == ["", "", "100"]


def test_odd_names_links_and_pipes(week):
    Path("in", os.fsdecode(b"=caf\xe9\n.json")).write_text(answers_to(week, 0))
    Path("in/a").symlink_to(".")
    Path("in/b").symlink_to(".")
    os.mkfifo("in/pipe")
    assert run("mark", week, "in") == 0
    assert column(week, "file") == ["'=caf??.json", "", ""]


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8"), (",", "cp1252"), (";", "cp1252"), ("\t", "utf-16")]
)
def test_what_was_typed_stays_however_it_is_saved(week, separator, encoding):
    hand_in(week, 0, 9)
    rows = gradebook(week)
    rows[0] |= {"percent": "87,5", "comment": '-5, "late";\nsee Zoë'}
    rows[2] |= {"status": "excused"}
    save_as_a_spreadsheet(
        week, [*rows[::-1], {"Name": "Mean", "percent": "80"}], separator, encoding
    )
    hand_in(week, 1)
    hand_in(week, 0, 1)
    bo, jiri, ann, mean = gradebook(week)
    assert (ann["percent"], ann["comment"]) == ("87,5", '-5, "late";\nsee Zoë')
    assert (wrong_answers(ann), ann["ID"]) == (1, "007")
    assert (jiri["Name"], jiri["percent"], bo["status"]) == ("Jiří 李", "100", "excused")
    assert mean["percent"] == "80"


def test_all_rows_grow_with_a_new_column(week):
    hand_in(week, 0)
    save_as_a_spreadsheet(week, [{"sheet": "001", "note": "a"}, {"sheet": "", "note": "total"}])
    hand_in(week, 1)
    assert column(week, "percent") == ["100", "", "100", ""]


def test_a_spreadsheet_that_was_left_open_takes_no_mark_away(week):
    hand_in(week, 0, 9)
    rows = gradebook(week)
    hand_in(week, 1)
    rows[1]["comment"] = "ill"
    save_as_a_spreadsheet(week, rows)
    assert run("mark", week, "in") == 0
    assert (column(week, "percent")[1], column(week, "comment")[1]) == ("100", "ill")


def test_a_mark_that_is_typed_back_stays_and_no_change_of_a_mark_is_silent(week, capsys):
    hand_in(week, 0, 9)
    first = column(week, "percent")[0]
    capsys.readouterr()
    hand_in(week, 0)
    assert f"{first}% is now 100%" in capsys.readouterr().out
    rows = [{name: row[name] for name in ("sheet", "percent")} for row in gradebook(week)]
    rows[0]["percent"] = first
    save_as_a_spreadsheet(week, rows)
    hand_in(week, 1)
    assert column(week, "percent")[:2] == [first, "100"]


def test_a_corrected_count_of_right_answers_is_listed(week, capsys):
    hand_in(week, 0, 9)
    rows = gradebook(week)
    rows[0]["right"] = "1"
    save_as_a_spreadsheet(week, rows)
    hand_in(week, 1)
    assert "Your '1' stays" in capsys.readouterr().out


def test_two_files_of_one_name_in_a_zip_are_both_marked(week):
    with zipfile.ZipFile("class.zip", "w") as archive, pytest.warns(UserWarning, match="Duplicate"):
        for n in 0, 1:
            archive.writestr("answers.json", answers_to(week, n))
    assert run("mark", week, "class.zip") == 0
    assert column(week, "percent")[:2] == ["100", "100"]


def test_a_gradebook_that_cannot_be_read_rightly_is_left_alone(week, capsys):
    hand_in(week, 0)
    rows = gradebook(week)
    rows[0]["comment"] = "výborně"
    for broken, advice in (rows, "--encoding"), ([{"name": "Ann"}], "no column 'sheet'"):
        save_as_a_spreadsheet(week, broken, encoding="cp1250")
        saved = (week / "gradebook.csv").read_bytes()
        assert run("mark", week, "in") == 1
        assert advice in capsys.readouterr().err.splitlines()[-1]
        assert (week / "gradebook.csv").read_bytes() == saved
    save_as_a_spreadsheet(week, rows, encoding="cp1250")
    assert run("mark", week, "in", "--encoding", "cp1250") == 0
    assert column(week, "comment")[0] == "výborně"


@pytest.mark.parametrize("with_pages", [True, False])
def test_a_folder_that_was_marked_with_no_record_keeps_marks_and_edits(tmp_path, with_pages):
    week = copy_of("marked-1", tmp_path)
    if not with_pages:
        shutil.rmtree(week / "feedback")
    pages = {page: page.read_bytes() for page in week.glob("feedback/*")}
    rows = gradebook(week)
    rows[0] |= {"percent": "95", "comment": "good"}
    save_as_a_spreadsheet(week, rows, ";")
    late = str(tmp_path / "late.json")
    hand_in(week, 2, name=late)
    hand_in(week, 1, 99, name=late)
    assert run("mark", week, week / "answers") == 0
    assert column(week, "percent") == ["95", "68", "100"]
    assert column(week, "comment") == ["good", "", ""]
    assert column(week, "differing")[0] == ""
    assert {page: page.read_bytes() for page in pages} == pages
    if with_pages:
        hand_in(week, 0, name=late)
        hand_in(week, 1, name=late)
        assert column(week, "percent") == ["95", "100", "100"]


def test_format_2_opens_with_its_marks_and_edits(tmp_path):
    week = copy_of("homework-2", tmp_path)
    before = gradebook(week)
    assert run("mark", week, week / "homework.json") == 0
    assert gradebook(week) == before and column(week, "percent")[:2] == ["50", "100"]
    assert len(list(week.glob("feedback/*"))) == 2


@pytest.mark.parametrize("writes", range(5))
def test_a_full_disk_is_reported_truly_and_the_next_run_finishes(week, writes, capsys):
    hand_in(week, 0, 9)
    Path("in/a").write_text(answers_to(week, 0, 5))
    with stopped_after(writes):
        assert run("mark", week, "in") == 1
    said = capsys.readouterr()
    assert "No space" in said.err and "Nothing was changed" not in said.err
    hand_in(week, 0, 1)
    assert wrong_answers(gradebook(week)[0]) == 1
    assert min((week / "feedback").iterdir()).read_text("utf-8").count("<del") == 1


@pytest.mark.parametrize("seed", range(4))
def test_no_sequence_of_runs_and_edits_loses_a_mark_an_edit_or_a_student(week, seed):
    rng, roster = random.Random(seed), ROSTER.splitlines()
    fewest_wrong, typed = {}, {}  # by the sheet's position; and by that and the column
    if seed % 3 == 0:  # a folder that was set and marked in format 1
        shutil.rmtree(week)
        copy_of("marked-1", Path())
        roster = ["Name,ID,status", "Ann Lee,1,", "Jiří 李,2,", "Bo Kim,3,"]
        fewest_wrong = dict(enumerate(map(wrong_answers, gradebook(week)[:2])))

    def position(row):
        return int(row["sheet"][:3]) - 1

    def late_file():
        n, wrong = rng.randrange(len(roster) - 1), rng.choice([0, 1, 2, 3, 25])
        Path("late.json").write_text(answers_to(week, n, wrong))
        with stopped_after(rng.choice([1, 2, 3, 99, 99]), kill=rng.random() < 0.5):
            run("mark", week, "late.json")  # the record is its first file
        fewest_wrong[n] = min(wrong, fewest_wrong.get(n, wrong))

    def wrong_folder():
        Path("cut.zip").write_bytes(zipped({"a": answers_to(week, 0)})[:-30])
        run("mark", week, rng.choice(["in", "cut.zip", "nowhere", week]))

    def homework():
        roster.append(f"Ann Lee,{100 + len(roster)},")
        listed = [roster[0], *rng.sample(roster[1:-1], rng.randrange(3)), roster[-1]]
        Path("roster.csv").write_text("\n".join(listed), "utf-8")
        assert run("homework", "roster.csv", week) == 0

    def edit():
        rows = gradebook(week)
        rng.shuffle(rows)
        row, name = rows[0], rng.choice(["percent", "status", "comment", "name"])
        value = rng.choice(["", "0", "98", "100", "87,5", "missing", "+2 für Fleiß"])
        # Typing what stands there is no edit, and typing marking's own value gives the cell back.
        if (position(row), name) not in typed and row.get(name, "") != value:
            row[name] = typed[position(row), name] = value
        if rng.random() < 0.3 and all(n != position(rows[-1]) for n, _ in typed):
            del rows[-1]
        names = [n for n in row if n not in rng.sample(["right", "file", "id", "differing"], 1)]
        rng.shuffle(names)
        encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
        rows = [{name: row.get(name, "") for name in names} for row in rows]
        save_as_a_spreadsheet(week, rows, rng.choice(",;\t"), encoding)

    assert run("mark", week, "in") == 0
    for action in rng.choices([late_file, edit, wrong_folder, homework], [5, 5, 2, 1], k=14):
        action()
        assert run("mark", week, "in") == 0
        rows = {position(row): row for row in gradebook(week)}
        assert len(rows) == len(gradebook(week)) == len(roster) - 1
        assert [rows[n]["id"] for n in sorted(rows)] == [s.split(",")[1] for s in roster[1:]]
        assert {n: wrong_answers(row) for n, row in rows.items() if row["right"]} == fewest_wrong
        assert {(n, name): rows[n][name] for n, name in typed} == typed
        for n in fewest_wrong.keys() - {n for n, name in typed if name == "percent"}:
            share = int(rows[n]["right"]) / int(rows[n]["out of"])
            assert int(rows[n]["percent"]) == pytest.approx(100 * share, abs=0.5)
        assert len(list(week.glob("feedback/*"))) == len(fewest_wrong)
