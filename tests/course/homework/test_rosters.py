"""No student is lost, doubled or taken for another."""

import warnings

import pytest
from file_writers import workbook

import learnkit as lk
from learnkit.course.homework.record import Homework
from learnkit.course.homework.roster import newcomers, read_roster
from learnkit.course.homework.sheets.paper import Blank, Grid, Paper, Part

PAPER = Paper("", Grid([], []), "", [Part("", "", [Grid([], [["?", Blank("yes")]])])])


def read(data, homework=None, names=(), id=None, encoding=None):
    data = data.replace(" / ", "\n").encode() if isinstance(data, str) else data
    return read_roster(data, homework or Homework({}, "", None, []), list(names), id, encoding)


def who(*arguments, **options):
    return list(map(str, read(*arguments, **options)))


TWO, WITH_IDS = ["Ada King", "Zoë Ng"], ["Ada King (007)", "Zoë Ng (12)"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("data", "students"),
    [
        ("Full name\r\nAda King\r\n\r\nZoë  Ng\r\n".encode("utf-8-sig"), TWO),
        ("name\nAda King\nZoë Ng".encode("utf-16"), TWO),
        ("Class list / Name / Ada King / Zoë Ng", TWO),
        ("Student / King, Ada / NA / null", ["King, Ada", "NA", "null"]),
        ("Class list / Name,ID / Pupil One,12", ["Pupil One (12)"]),
        ("Full name,First name,Last name / Ann Lee,Ann,Lee", ["Ann Lee"]),
        ('Name,Surname,Full name / Ann,Lee,"Lee, Ann" / Li,Li,Li Li', ["Lee, Ann", "Li Li"]),
        ('name,id / "Ada\nKing",007 / Zoë Ng,12', WITH_IDS),
        ('"Name","ID" / "Ada\r\nKing","007" / "Zoë Ng","12"', WITH_IDS),
        ("Name, ID / Ada King, 007 / Name, ID / Zoë Ng, 12", WITH_IDS),
        ("Nr;Vorname;Nachname;Nummer / 1;Ada;King;20417", ["Ada King (20417)"]),
        ('Course,, / "First name",Surname,ID / Ada,King,007 / Zoë,Ng,12', WITH_IDS),
        ("Last Name,Username,Student ID / Ada King,ak,007 / Zoë Ng,zn2,12", WITH_IDS),
        ("Group ID,Name,Score / 1,Ada King,87 / 1,Zoë Ng,91", TWO),
        ("Name,Group name / Ada King,Red / Zoë Ng,Blue", TWO),
        ('Student,ID,Section / "  Points Possible",, / "Ng, Zoe",12,A', ["Ng, Zoe (12)"]),
        ("Student,ID,Name game (81) / Ada King,007,9.5 / Zoë Ng,12,", WITH_IDS),
        ("first_name|last_name|student_id / Ada|King|007 / Zoë|Ng|12", WITH_IDS),
        (
            "First name,Last name,ID number,Email address,Quiz (Real),Last downloaded / "
            "Ada,King,,a@x,-,1712345678 / Zoë,Ng,,z@x,7.50,1712345678",
            ["Ada King (a@x)", "Zoë Ng (z@x)"],
        ),
        ("No,Name / 1,Wei / 2,Wei", ["Wei (1)", "Wei (2)"]),
        ("Name,ID,Mail / Wei,,a@x / Wei,,b@x / Bo,1,c@x", ["Wei (a@x)", "Wei (b@x)", "Bo (c@x)"]),
        (workbook(class_list=[["id", "name"], ["007", "Ada King"], [12, "Zoë Ng"]]), WITH_IDS),
    ],
)
def test_rosters_as_people_save_them(data, students):
    assert who(data) == students


SPANISH = "Nombre,Apellido(s),Dirección de correo / Alba,Uno,a@x.test / Alba,Dos,b@x.test"


@pytest.mark.parametrize(
    "data",
    [
        SPANISH,
        "kdo,co,uco / Ada King,a,445566",
        "Ada King,20417 / Zoë Ng,20418",
        "Ada,King / Zoë,Ng",
        "First name,Last name,Group name / Ada,King,Red",
        "Full name,Tutor name / Ada King,Bo Kim",
    ],
)
def test_a_doubt_stops_and_names_the_options(data):
    with pytest.raises(ValueError, match="--name.*--id"):
        read(data)


def test_given_columns_hold_for_later_runs():
    homework = Homework({}, "", None, [])
    students = ["Alba Uno (a@x.test)", "Alba Dos (b@x.test)"]
    assert who(SPANISH, homework, ["nombre", "Apellido(s)"]) == students == who(SPANISH, homework)
    assert who("Žák / Ada King", names=["Žák"]) == ["Ada King"]
    assert who("Name,Login / Ada,ak", id="login") == ["Ada (ak)"]
    assert who("name\nЖанна".encode("cp1251"), encoding="cp1251") == ["Жанна"]


@pytest.mark.parametrize(
    ("data", "students", "warning"),
    [
        ("Kaname Sato / King, Ada", ["Kaname Sato", "King, Ada"], "'Kaname Sato' is a student"),
        ("Name,ID / Ada King,007 / Zoë Ng,12 / Ada King,007", WITH_IDS, "gets one sheet"),
        ("No,Name,ID / 1,Ada King,007 / 2,Zoë Ng,12 / 3,Ada King,007", WITH_IDS, "gets one sheet"),
        ("Name / Wei / Wei", ["Wei", "Wei"], "--id"),
        ("identifier,name / s1,Pupil One / s2,", ["Pupil One (s1)", "(s2)"], "may be no student"),
        ("Name,Score / Ada King,3 / Total,3", ["Ada King", "Total"], "Total gets a sheet"),
        ("Name / Ada King / ```", ["Ada King", "```"], "may be no student"),
        ("Name,ID,Points / Ada King,007,1 / Zoë Ng,12,2 / ,,3", WITH_IDS, "no name and no id"),
    ],
)
def test_what_may_surprise_is_said(data, students, warning):
    with pytest.warns(lk.DataWarning, match=warning):
        assert who(data) == students


def test_the_roster_keeps_all_its_cells():
    [student] = read("Name,,Note,Note / Ada King,007,?,NA")
    assert list(student.row.values()) == ["Ada King", "007", "?", "NA"]
    with pytest.raises(ValueError, match="0 students"):
        read("name,id")


@pytest.mark.parametrize(
    ("first", "second", "sheets"),
    [
        (
            "Name,ID number,Email address / Pupil One,1,a@x.test / Pupil Two,2,b@x.test",
            "Pupil One,1,a@x.test / Pupil Two,2,b@x.test / Pupil Three,,c@x.test",
            ["Pupil One (1)", "Pupil Two (2)", "Pupil Three"],
        ),
        ("No,Name / 1,Ann / 2,Boris", "1,Ann / 2,Cleo", ["Ann", "Boris", "Cleo"]),
        ("No,Name / 1,Bo Lee / 2,Al Lee", "1,Bo Lee / 2,Cy Lee", ["Bo Lee", "Al Lee", "Cy Lee"]),
        ("ID,Name / 1,Ann / 2,Boris", "1,Ann / 2,Cleo", ["Ann (1)", "Boris (2)", "Cleo (2)"]),
        ("ID,Name / 1,B / 2,C", "1,A / 2,B / 3,C", ["B (2)", "C (3)", "A (1)"]),
        ("ID,Name / 1,A / 2,B / 3,C", "1,A / 2,C", ["A (1)", "B (2)", "C (2)"]),
        ("ID,Name / 7,Ann Old / 8,Bo", "8,BO / 7,Ann New", ["Ann New (7)", "BO (8)"]),
        ("Mail,Name / a@x,李雷", "a@x,Lei Li", ["Lei Li (a@x)"]),
        ("ID,Name / s1,Wei / s2,Bo", "s3,Wei / s2,Bo", ["Wei (s1)", "Bo (s2)", "Wei (s3)"]),
        ("ID,Name / s2,Wei", "s1,Wei / s2,Wei", ["Wei (s2)", "Wei (s1)"]),
        ("ID,Name / s1,Al / s2, / ,Cy", "s1,Al / s2,Bo / s3,Cy", ["Al (s1)", "Bo (s2)", "Cy (s3)"]),
        ("ID,Name / 007,Ann / 12,Bo", "7,Ann / 12,Bo", ["Ann (7)", "Bo (12)"]),
        ("Mail,Name / a@x,Ann / b@x,Bo", "A@X,Ann / b@x,Bo", ["Ann (A@X)", "Bo (b@x)"]),
        ("ID,Name / s1,Wei / s2,Bo", "s3,Wei", ["Wei (s1)", "Bo (s2)", "Wei (s3)"]),
        ("ID,Name / s1,Wei / s2,Bo", "w@x,Wei / b@x,Bo", ["Wei (w@x)", "Bo (b@x)"]),
        ("ID,Name / s1,Wei / s2,Bo", ",Wei / s2,Bo", ["Wei (s1)", "Bo (s2)"]),
        ("ID,Name / 20417,Zoe", "20417,Zoë", ["Zoë (20417)"]),
        ("ID,Name / 1,A Li / 2,B Li", "1,A Li / 2,C Li", ["A Li (1)", "B Li (2)", "C Li (2)"]),
        (
            "ID,Name / s1,Wei / s2,Bo",
            "s3,Wei / s4,Di",
            ["Wei (s1)", "Bo (s2)", "Wei (s3)", "Di (s4)"],
        ),
        ("ID,Name,Mail / s1,Wei,a@x / s2,Bo,b@x", ",Wei,c@x", ["Wei (s1)", "Bo (s2)", "Wei"]),
        ("Name / Wei / Wei", "Wei / Bo / Wei / Wei", ["Wei", "Wei", "Bo", "Wei"]),
    ],
)
def test_a_second_roster(first, second, sheets):
    homework = Homework({}, "", None, [])
    for data in first, f"{first.partition(' / ')[0]} / {second}":
        with warnings.catch_warnings(action="ignore"):
            for student in newcomers(read(data, homework), homework.sheets):
                homework.add(student, PAPER)
    assert list(map(str, homework.sheets)) == sheets


def test_a_second_roster_with_another_column_of_ids_doubles_nobody():
    homework = Homework({}, "", None, [])
    for student in read("Name,Mail / Ann,a@x / Bo,b@x / Cy,c@x", homework):
        homework.add(student, PAPER)
    with pytest.warns(lk.DataWarning) as said:
        new = newcomers(read("Name,ID / Ann,20417 / Di,20419", homework), homework.sheets)
    assert list(map(str, new)) == ["Di (20419)"]
    assert "Ann (20417) keeps the sheet of Ann (a@x)." in [str(w.message) for w in said]
