"""Setting homework, through the command."""

import json
import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from homework_folders import copy_of, gradebook, run, stopped_after
from sheet_solver import handwriting, solve

import learnkit as lk
from learnkit.course.homework import dealing
from learnkit.course.homework.record import Homework, Student, Work, held

pytestmark = pytest.mark.usefixtures("seeded_homework")
NAMES = ["Wei Zhang", "Wei Zhang", "=SUM(A1)", "../<b>O'Neil</b>", "李雷", "NA"]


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
    return Path("week")


def sheets(week):
    return sorted((week / "sheets").iterdir())


def test_a_student_who_has_only_the_page_gets_full_marks(week):
    html = sheets(week)[2].read_text("utf-8")
    soup = BeautifulSoup(html, "html.parser")
    numbers = [field["name"] for field in soup.select("textarea")]
    answers = dict(zip(numbers, map(handwriting, solve(html)), strict=True))
    record = json.loads(soup.main["data-stamp"]) | {"saved": "", "answers": answers}
    Path("answers.json").write_text(json.dumps(record))
    assert run("mark", week, "answers.json") == 0
    assert [row["name"] for row in gradebook(week)] == [*NAMES[:2], "'=SUM(A1)", *NAMES[3:]]
    assert [row["percent"] for row in gradebook(week)] == ["", "", "100", "", "", ""]


def test_a_sheet_holds_no_answer_and_no_seed(week):
    homework = Homework.open(week)
    assert [sheet.name for sheet in homework.sheets] == NAMES
    for sheet, page in zip(homework.sheets, sheets(week), strict=True):
        soup = BeautifulSoup(page.read_text("utf-8"), "html.parser")
        assert sheet.name in soup.select_one(".lk-sheet-head").text
        assert {blank.text for blank in soup.select(".lk-sheet-blank")} == {""}
        assert set(json.loads(soup.main["data-stamp"])) == {
            *("format", "version", "homework", "sheet", "name", "file")
        }
        long = [p.blank.working for p in sheet.paper.places if len(p.blank.working) > 30]
        assert long and not any(working in soup.text for working in long)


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


def test_the_columns_are_named_and_namesakes_get_their_ids(tmp_path, capsys):
    week = copy_of("marked-1", tmp_path)
    roster = "Full name,Mail\nLee Ann,a@x\nJiří 李,j@x\nWei,w1@x\nBo Kim,b@x\nWei,w2@x"
    (tmp_path / "roster.csv").write_text(roster, "utf-8")
    assert run("homework", tmp_path / "roster.csv", week) == 0
    assert "names from 'Full name', and the ids from 'Mail'" in capsys.readouterr().out
    assert [page.stem for page in sheets(week)[3:]] == ["004-Wei-w1-x", "005-Wei-w2-x"]


def dealt(learner, data, students, rows):
    dealer = dealing.Dealer(learner, *(lk.load(data) if data else (None, None)), 3, 2)
    homework = Homework({}, "", dealer.standard(rows), [])
    dealer.deal(homework, [Student("A", "")] * students)
    return [sheet.paper for sheet in homework.sheets]


def working_of(paper, task):
    return " ".join(place.blank.working for place in paper.places if place.task == task)


def answers_of(paper, column):
    return " ".join(place.blank.answer for place in paper.places if place.column == column)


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
    papers = dealt(learner, data, 6, rows=10)
    answers = [sum(place.blank.asked for place in paper.places) for paper in papers]
    assert max(answers) / min(answers) < 1.13
    assert len({str(sorted(row[1:] for row in paper.examples.rows)) for paper in papers}) == 6
    assert all(map(uses_it, papers))


def test_dealing_ends_even_if_like_sheets_are_rare(monkeypatch):
    monkeypatch.setattr(dealing, "PATIENCE", 6)
    homework = Homework({}, "", Work(rows=8, searches=6, answers=90, minutes=300), [])
    dealer = dealing.Dealer(lk.DecisionTree(), *lk.load("credit-approval"), 3, 2)
    with pytest.warns(lk.DataWarning, match="differ more"):
        dealer.deal(homework, [Student("A", "")] * 2)
    assert len(homework.sheets) == 2


@pytest.mark.slow
def test_tree_homework_finishes_on_a_table_with_few_unknowns(week, monkeypatch):
    monkeypatch.setattr(dealing, "PATIENCE", 12)  # so that like sheets are rarer still
    Path("twelve.csv").write_text("name" + "".join(f"\nPupil {n}" for n in range(12)))
    options = "--learner", "tree", "--table", "credit-approval", "--rows", 6
    assert run("homework", "twelve.csv", "trees", *options) == 0
    pages = [page.read_text("utf-8") for page in sheets(Path("trees"))]
    assert len(pages) == 12 and all("known weight of at least 1." in page for page in pages)


def test_no_sheet_shows_the_people_in_a_table(week):
    X, y = lk.load("house-votes")
    table = X.iloc[:, :2].assign(person=[f"Secret{n}x" for n in X.index]).join(y)
    table.to_csv("people.csv", index=False)
    Path("one.csv").write_text("name\nAda")
    assert run("homework", "one.csv", "votes", "--table", "people.csv", "--rows", 6) == 0
    [sheet] = Homework.open(Path("votes")).sheets
    assert sheet.paper.examples.header[1:] == [*X.columns[:2], y.name]


@pytest.mark.parametrize("kill", [False, True])
def test_a_run_that_stops_between_writes_is_finished_by_the_next(week, kill):
    Path("more.csv").write_text("\n".join(["name", *NAMES, "Ada"]), "utf-8")
    for writes in range(3):  # the record, then the new sheet, then its key
        with stopped_after(writes, kill):
            assert run("homework", "more.csv", week) != 0
        assert len(Homework.open(week).sheets) == len(NAMES) + bool(writes)
    code = Homework.open(week).sheets[-1].code
    assert run("homework", "more.csv", week) == 0
    assert code in sheets(week)[-1].read_text("utf-8")
    assert len(sheets(week)) == len(list(week.glob("keys/*"))) == len(NAMES) + 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--prune"], "pruning"),
        (["--routine", "nothing"], "is not valid"),
        (["--rows", 40], "from 4 to 18"),
        (["--table", "labor", "--columns", 7], "at most 6"),
        (["--name", "nom"], "no column 'nom'"),
    ],
)
def test_a_refusal_leaves_no_folder(week, options, message, capsys):
    assert run("homework", "roster.csv", "other", *options) == 1
    assert message in capsys.readouterr().err
    assert not Path("other").exists()


def test_one_run_holds_the_folder(week, capsys):
    for folder in week, Path("new"):
        with held(folder):
            assert run("homework", "roster.csv", folder) == 1
            assert "Another run is using" in capsys.readouterr().err
            assert folder.exists()
    with held(week):
        assert run("mark", week, "roster.csv") == 1
    assert run("mark", week, "roster.csv") == 0


def first_sheet(**changes):
    return lambda record: json.dumps(record | {"sheets": [record["sheets"][0] | changes]})


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (None, "has no homework.json"),
        (lambda _: "{", "damaged"),
        (lambda _: "[" * 100_000, "damaged"),
        (lambda _: '{"version": 1}', "damaged"),
        (lambda _: '{"version": 3}', "newer learnkit"),
        (lambda record: json.dumps(record | {"standard": {}}), "damaged"),
        (first_sheet(name=None), "damaged"),
        (first_sheet(name="\ud800"), "damaged"),
        (first_sheet(file="../../outside"), "damaged"),
        (first_sheet(file="/outside"), "damaged"),
        (first_sheet(paper={"title": "", "examples": [], "legend": "", "parts": []}), "damaged"),
    ],
)
def test_a_folder_that_cannot_be_read_is_left_alone(week, damage, message, capsys):
    path = week / "homework.json"
    path.write_text(damage(json.loads(path.read_bytes()))) if damage else path.unlink()
    before = {file: file.read_bytes() for file in Path().rglob("*.*") if file.is_file()}
    for command in ("mark", week, "roster.csv"), ("homework", "roster.csv", week):
        assert run(*command) == 1
        assert message in capsys.readouterr().err
    assert {file: file.read_bytes() for file in Path().rglob("*.*") if file.is_file()} == before


def test_format_1_is_still_marked_and_extended(tmp_path):
    week = copy_of("homework-1", tmp_path)
    assert run("mark", week, week / "answers") == 0
    columns = "name", "id", "right", "out of", "first wrong step"
    assert [tuple(map(row.get, columns)) for row in gradebook(week)] == [
        ("Zoë Ng", "12", "60", "62", "The first rule, level 1, the next star")
    ]
    (tmp_path / "roster.csv").write_text("name,id\nZoë Ng,12\nNew,13", "utf-8")
    assert run("homework", tmp_path / "roster.csv", week) == 0
    assert [page.stem for page in sheets(week)] == ["001-Zoë-Ng", "002-New-13"]
