import html
import io
import re
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from file_writers import separated, workbook
from pandas.testing import assert_frame_equal

import learnkit as lk
from learnkit.labs.workbench_lab.pages import PAGES
from learnkit.labs.workbench_lab.pictures import beaten
from learnkit.labs.workbench_lab.transfer import File
from learnkit.rules import ROUTINES

FAMILIES = ["Rules", "Tree", pytest.param("Combiner", marks=pytest.mark.slow)]
HOSTILE = [
    ['it\'s "x"\\', "<img src=x>", "'); 1/0 #", "</script>$x_1$", "id"],
    *([n % 3, f"<i>{n % 2}", "-9" if n == 4 else n / 2, f"<u>{n > 4}", n] for n in range(10)),
    [1, "?", "", "<u>True", 10],
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def bench():
    return lk.labs.workbench("weather-numeric")


def upload(bench, name, data, button="upload"):
    data = data.encode() if isinstance(data, str) else data
    getattr(bench.controls, button).value = File(name, data)


def click(bench, value):
    bench.run(lambda: bench.click(value))


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", str(markup))).split())


def run_python(bench):
    names = {}
    exec(bench.python(), names)
    assert_frame_equal(names["X"], bench.X)
    assert str(names["model"]) == str(bench.model)
    return names


@pytest.mark.parametrize("family", FAMILIES)
def test_hostile_names_stay_text_and_the_python_gives_the_same_model(bench, family):
    upload(bench, "../<b>mine.csv", separated(HOSTILE, ";"))
    bench.controls.target.value = "</script>$x_1$"
    bench.controls.unknown.value = "-9; none"
    click(bench, "kind:0:symbolic")
    click(bench, "kind:4:ignore")
    bench.controls.family.value = family
    assert bench.X.dtypes.map(lambda kind: kind.kind).tolist() == ["O", "O", "f"]
    assert bench.X.isna().sum().tolist() == [0, 1, 2]
    upload(bench, "<i>new.csv", separated(HOSTILE, ";"), "cases_upload")
    for page in PAGES:
        click(bench, f"page:{page}")
        assert bench.frame.message == ""
        assert f'data-page="{page}"' in bench.frame.html
        shown = "".join(getattr(child, "html", "") for child in bench.children)
        assert "&lt;/script&gt;" in shown or page not in ("Columns", "Model", "Explain", "Python")
        assert not re.search("<(img|i|u|/script)[ >]|<b>mine", shown)
    run_python(bench)
    assert sorted(path.name for path in Path().rglob("*.csv")) == ["__b_mine.csv", "_i_new.csv"]


def test_the_python_follows_changes_to_a_bundled_set_and_a_path(folder):
    bench = lk.labs.workbench("breast-cancer")
    assert_frame_equal(bench.X, lk.load("breast-cancer")[0])
    bench.controls.family.value, bench.controls.prune.value = "Tree", True
    bench.controls.target.value = "breast"
    assert bench.model.get_params() == lk.DecisionTree(prune=True).get_params()
    run_python(bench)
    (folder / "uci.data").write_text("1 p a\n2 q b\n")
    bench.controls.path.value = "uci.data"
    assert list(bench.X) == ["x0", "x1"]
    run_python(bench)


def test_the_comparison_agrees_with_its_python(capsys):
    bench = lk.labs.workbench("weather-nominal")
    click(bench, "page:Compare")
    click(bench, "do:compare")
    run_python(bench)
    printed = re.findall(r"^(\d+\.\d%) ", capsys.readouterr().out, re.MULTILINE)
    rows = dict(re.findall(r'data-click="rival:(\d+)".*?(\d+\.\d%)', bench.frame.html))
    assert [rows[str(n)] for n in range(len(ROUTINES) + 3)] == printed
    assert "Always the most common class 64.3% 50.0%" in words(bench.frame.html)
    assert f"Rules: missing {len(bench.model.rules_)} rules" in words(bench.frame.html)
    assert "Tree: rff 8 nodes" in words(bench.frame.html)
    click(bench, f"rival:{len(ROUTINES) + 2}")
    assert (bench.controls.family.value, bench.controls.prune.value) == ("Tree", True)


def test_a_learner_is_worse_only_past_a_sign_test():
    best = np.ones(50, bool)
    # Losing 5 of 5 has the chance 2/32, and 6 of 6 has 2/64.
    assert [beaten(np.arange(50) >= n, best) for n in (0, 5, 6)] == [0, 0, 1]


def test_a_second_upload_replaces_the_first_and_overwrites_no_file(bench):
    codes = []
    for text in ("x,y\n1,a\n2,b", "z,y\np,c\nq,d\nr,d"):
        upload(bench, "mine.csv", text)
        codes.append(bench.python())
    assert "mine.csv 3 rows" in words(bench.frame.html) and list(bench.X) == ["z"]
    for code, rows in zip(codes, (2, 3), strict=True):
        exec(code, names := {})
        assert len(names["X"]) == rows


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda b: upload(b, "bad.csv", "x,y\n1,a\n2"), "bad.csv: Line 3 has 1 cell"),
        (lambda b: upload(b, "none.csv", ""), "none.csv: The file is empty"),
        (lambda b: setattr(b.controls.path, "value", "gone.csv"), "No such file"),
        (lambda b: setattr(b.controls.unknown, "value", "TRUE; FALSE"), "'windy' is empty"),
    ],
)
def test_an_error_is_shown_and_leaves_the_choices(bench, act, cause):
    bench.controls.target.value, bench.controls.variant.value = "windy", "fraction"
    click(bench, "page:Model")
    before = bench.frame.html, bench.python()
    act(bench)
    assert cause in words(bench.frame.message)
    assert (bench.frame.html, bench.python()) == before
    controls = bench.controls
    assert (controls.target.value, controls.variant.value) == ("windy", "fraction")
    assert (controls.source.label, controls.unknown.value) == ("weather-numeric", "")


@pytest.mark.parametrize(
    ("data", "offer", "columns"),
    [
        (lambda: "1,1,a\n2,3,b", "with no row of names", ["x0", "x1"]),
        (lambda: workbook(Cover=[], Data=[["x", "y"], [1, "a"]]), "sheet Data", ["x"]),
        (lambda: "あ,y\n、,a\n".encode("shift_jis"), "encoding shift_jis", ["あ"]),
    ],
)
def test_a_refused_file_comes_with_ways_to_read_it(bench, data, offer, columns):
    upload(bench, "mine", data())
    click(bench, re.search(f'"(offer:\\d+)">{offer}<', bench.frame.html)[1])
    assert list(bench.X) == columns and "offer:" not in bench.frame.html
    run_python(bench)


def test_warnings_stay_and_a_continuous_class_asks_for_another(bench):
    upload(bench, "mine.csv", "x,y\nYes,0.5\nyes,1.5")
    click(bench, "page:Model")
    assert "y holds amounts" in words(bench.frame.html) and "1 warning" in bench.frame.html
    click(bench, "page:Columns")
    assert "holds 'Yes', 'yes'" in words(bench.frame.html)


def test_a_large_table_is_fitted_only_on_request():
    bench = lk.labs.workbench("chess")
    bench.controls.family.value = "Tree"
    click(bench, "page:Explain")
    assert "takes a while" in bench.frame.html
    click(bench, "do:fit")
    assert "Row 2 of the file has the class won" in words(bench.frame.html)


def test_the_decimal_mark_stays_named_when_other_choices_change(bench):
    upload(bench, "sizes.csv", "size;class\n1,5;a\n2,5;b\n-9;a\n3,5;b\n")
    bench.controls.unknown.value = "-9"
    assert bench.controls.decimal.label == "as found"
    bench.controls.decimal.label = "comma"
    bench.controls.decimal.label = "as found"
    bench.controls.unknown.value = ""
    assert bench.controls.decimal.label == "as found"


PUPILS = [
    ["name", "size", "hours", "passed", "room"],
    *(
        [f"p{n}", "SML"[n % 3], -9 if n == 5 else n, "yes" if n % 3 else "no", 1 + n % 2]
        for n in range(12)
    ),
]


def choose_all(bench, name="pupils.csv", data=None):
    """One choice of each kind, with the order S < M < L given by clicks."""
    upload(bench, name, data or separated(PUPILS, ","))
    bench.controls.target.value, bench.controls.unknown.value = "passed", "-9"
    for value in ("kind:0:ignore", "kind:4:symbolic", "kind:1:order", "last:1:1", "last:1:0"):
        click(bench, value)
    assert_choices(bench)


def assert_choices(bench, names=("size", "hours", "room", "passed")):
    assert bench.frame.message == ""
    size, hours, room = (bench.X[name] for name in names[:3])
    assert (*bench.X, bench.y.name) == names
    assert list(size.cat.categories)[:3] == ["S", "M", "L"] and size.cat.ordered
    assert hours.isna().sum() == 1 and room.dtype.kind != "f"


def test_an_order_given_by_clicks_is_tested_by_bounds(bench):
    choose_all(bench)
    assert "size <= S" in str(bench.model)
    assert "order={'size': ['S', 'M', 'L']}" in bench.python()
    run_python(bench)


def test_choices_last_through_a_mended_file(bench):
    choose_all(bench)
    upload(bench, "pupils (1).csv", separated([*PUPILS, ["p", "XL", 1, "no", 1]], ";"))
    assert_choices(bench)
    assert "13 rows" in words(bench.frame.html)
    assert "new values, 'XL'. They stand last in its order" in words(bench.frame.html)


def test_choices_last_through_other_sheets(bench):
    other = [["a", "b"], [1, "x"], [2, "y"]]
    choose_all(
        bench, "pupils.xlsx", workbook(May=PUPILS, June=PUPILS[:9], Other=other, One=PUPILS[:2])
    )
    bench.controls.sheet.value = "June"
    assert_choices(bench)
    bench.controls.sheet.value = "Other"
    assert list(bench.X) == ["a"]
    bench.controls.sheet.value = "One"  # it lacks two of the three sizes
    assert len(bench.X) == 1
    bench.controls.sheet.value = "May"
    assert_choices(bench)


def test_choices_keep_their_columns_when_the_header_is_toggled(bench):
    choose_all(bench)
    bench.controls.header.value = False
    assert (*bench.X, bench.y.name) == ("x1", "x2", "x4", "x3") and bench.X["x1"].cat.ordered
    bench.controls.header.value = True
    assert_choices(bench)
    assert list(bench.X["size"].cat.categories) == ["S", "M", "L"]


@pytest.mark.parametrize("name", ["pupils.csv", "shopping.csv"])
def test_one_can_go_back_from_a_wrong_file_that_parses(bench, name):
    choose_all(bench)
    upload(bench, name, "item,shop\n-9,a\n2,b")
    assert bench.X["item"].tolist() == [-9, 2]  # the marker belongs to the other table
    assert "Back to pupils.csv" in words(bench.frame.html)
    click(bench, "do:back")
    assert_choices(bench)
    bench.controls.source.label = f"{name} (upload 2)"
    upload(bench, "mended.csv", separated(PUPILS, ","))
    assert_choices(bench)


def test_an_encoding_lasts_only_while_the_file_needs_it(bench):
    text = "город,y\nТверь,a\nОмск,b\n"
    upload(bench, "towns.csv", text.encode("cp1251"))
    assert "use the list “Encoding”" in words(bench.frame.html)
    bench.controls.encoding.value = "cp1251"
    for encoding in ("cp1251", "utf-8"):
        upload(bench, "towns.csv", text.encode(encoding))
        assert bench.X["город"].tolist() == ["Тверь", "Омск"]


def test_fit_reads_a_path_as_it_is_now(folder):
    (folder / "mine.csv").write_text("x,y,z\n1,a,p\n2,b,p\n")
    bench = lk.labs.workbench("mine.csv")
    bench.controls.target.value = "y"
    (folder / "mine.csv").write_text("x,y,z\n1,a,p\n2,b,p\n9,c,p\n")
    click(bench, "do:model")
    assert "mine.csv has changed" in words(bench.frame.message)
    assert "x > 5.5" in words(bench.frame.html) and list(bench.model.classes_) == ["a", "b", "c"]
    run_python(bench)


def test_a_sheet_whose_last_column_is_empty_opens_and_asks_for_the_class(bench):
    blank = [["x", "y", "notes"], [1, "a", None], [2, "b", None]]
    upload(bench, "mine.xlsx", workbook(Full=[["x", "notes"], [1, "a"], [2, "b"]], Blank=blank))
    bench.controls.target.value = "x"
    bench.controls.target.value = "notes"
    bench.controls.sheet.value = "Blank"
    assert (bench.controls.sheet.value, bench.frame.message, bench.y) == ("Blank", "", None)
    for page in PAGES[2:] + PAGES[:1]:
        click(bench, f"page:{page}")
        assert "Choose the class in the list “Class”" in words(bench.frame.html)
    bench.controls.target.value = "y"
    assert bench.y.tolist() == ["a", "b"]


def test_a_class_of_grades_can_be_read_as_symbols(bench):
    upload(bench, "grades.csv", "hours;grade\n9;1,0\n8;1,0\n2;1,3\n")
    assert "click its kind “symbolic”" in words(bench.frame.html)
    assert 'data-click="kind:1:symbolic"' in bench.frame.html
    click(bench, "kind:1:symbolic")
    assert list(bench.model.classes_) == ["1,0", "1,3"]
    run_python(bench)


def test_a_row_is_explained_under_its_number_in_the_file_and_its_name(bench):
    upload(bench, "mine.csv", "Title\nname,x,y\nAda,1,a\nBo,2,\n\nCy,3,\nDi,4,b\nEd,5,b\n")
    click(bench, "kind:0:ignore")
    click(bench, "page:Explain")
    assert "Row 3 of the file (name = Ada) has the class a" in words(bench.frame.html)
    bench.controls.row.value = 4  # which has no class
    assert bench.controls.row.value == 7 and "X.iloc[1]" in bench.python()
    assert "Row 7 of the file (name = Di) has the class b" in words(bench.frame.html)
    bench.controls.row.value = 6
    assert bench.controls.row.value == 3


def test_messages_name_controls_and_each_control_answers(bench):
    upload(bench, "mine.csv", "zip,region,day,y\n007,NA,2020-01-01,a\n012,EU,2020-01-02,b\n")
    said = words(bench.frame.html)
    assert "'NA' in the box “Also unknown”, and if not, the kind “as written”" in said
    assert "If they are amounts, use the kind “numeric”" in said
    assert not re.search(r"\w=|the option", said)
    for value in ("kind:0:numeric", "kind:1:literal", "kind:2:ignore"):
        assert f'data-click="{value}"' in bench.frame.html
        click(bench, value)
    assert "warning" not in bench.frame.html
    run_python(bench)
    bench.controls.unknown.value = "a; b"
    assert "name it in the list “Class”" in words(bench.frame.message)
    upload(bench, "twins.csv", "1,1,a\n2,3,b")
    assert "read it with a button below" in words(bench.frame.message)


def test_an_ignored_column_counts_all_its_values(bench):
    upload(
        bench, "mine.csv", separated([["id", "x", "y"], *([n, 1, n % 2] for n in range(80))], ",")
    )
    click(bench, "kind:0:ignore")
    assert "and 76 more" in words(bench.frame.html)


@pytest.mark.slow
def test_the_offered_comparison_warns_once(bench):
    rows = [[f"name {n}", n % 3, n % 2] for n in range(40)]
    upload(bench, "mine.csv", separated([["id", "x", "y"], *rows], ","))
    click(bench, "do:compare")
    with warnings.catch_warnings(record=True, action="always") as caught:
        run_python(bench)
    assert len(caught) == 1 and "'id'" in str(caught[0].message)


@pytest.mark.slow
def test_a_routine_of_the_registry_is_offered(bench, monkeypatch):
    class Mine(ROUTINES["common"]): ...

    monkeypatch.setitem(ROUTINES, "mine", Mine)
    click(bench, "page:Compare")
    bench.controls.variant.value = "mine"
    assert isinstance(bench.model.routine_, Mine)
    click(bench, "do:compare")
    assert "Rules: mine" in bench.frame.html


@pytest.mark.slow
def test_a_model_that_misses_a_rare_class_says_so_and_class_weights_find_it(bench, capsys):
    # Of the 100 rows at risk 20 go bad, and none of the other 200.
    rows = [["risk" if n < 100 else "safe", "bad" if n < 20 else "good"] for n in range(300)]
    upload(bench, "loans.csv", separated([["kind", "loan"], *rows], ","))
    bench.controls.prune.value = True
    click(bench, "do:model")
    said = words(bench.frame.html)
    assert "never predicts 'bad'. To make rare classes count as much, use the box “Balance" in said
    assert "does not beat the baseline: its accuracy is 93.3%" in said
    assert "bad 0 20 0% ■ good 0 280 100% precision – 93%" in said
    bench.controls.balanced.value = True
    said = words(bench.frame.html)
    assert "bad 20 0 100% ■ good 80 200 71% precision 20% 100%" in said and "never" not in said
    run_python(bench)
    assert re.search(r"good +80 +200", capsys.readouterr().out)
    click(bench, "page:Compare")
    click(bench, "do:compare")
    assert "The best learner finds 85.7% of the rows of a class" in words(bench.frame.html)


def downloads(bench, monkeypatch):
    files = {}
    monkeypatch.setattr(bench.controls.upload, "download", files.__setitem__)
    click(bench, "download:predictions")
    click(bench, "download:model")
    return files


@pytest.mark.parametrize("family", FAMILIES)
def test_a_second_file_is_classified_and_downloaded_with_the_model(bench, family, monkeypatch):
    choose_all(bench)
    bench.controls.family.value = family
    upload(bench, "new.csv", "room,hours,size,name\n1,-9,S,Al\n2,4,L,=Bo\n", "cases_upload")
    upload(bench, "wrong.csv", "a,b\n1,2\n", "cases_upload")
    assert "wrong.csv: The file of new cases lacks" in words(bench.frame.message)
    files = downloads(bench, monkeypatch)
    table = pd.read_csv(io.BytesIO(files["new-predictions.csv"]))
    assert table[["name", "prediction"]].to_numpy().tolist() == [["Al", "no"], ["'=Bo", "yes"]]
    names = run_python(bench)
    assert names["X_new"]["hours"].isna().tolist() == [True, False]
    assert names["predicted_new"]["reason"].tolist() == table["reason"].tolist()
    assert Path("pupils-model.json").read_bytes() == files["pupils-model.json"]


def test_an_edit_reaches_the_predictions_the_model_and_the_python(bench, monkeypatch):
    choose_all(bench)
    click(bench, "page:Inspect")
    assert "12 rows of the training file" in words(bench.frame.html)
    bench.handles.bound.value = "M"
    assert "size <= M THEN passed = no  [no: 4, yes: 4]" in str(bench.model)
    click(bench, "use:2")
    new = "size,hours,room,passed\nM,1,1,yes\nL,1,1,\nS,1,1,no\n"
    upload(bench, "new.csv", new, "cases_upload")
    assert "2 rows of new.csv" in words(bench.frame.html) and "(was 100.0%)" in bench.frame.html
    files = downloads(bench, monkeypatch)
    assert pd.read_csv(io.BytesIO(files["new-predictions.csv"]))["prediction"][0] == "no"
    run_python(bench)
    assert str(lk.load_model("pupils-model.json")) == str(bench.model)
    click(bench, "rule:2")
    click(bench, "do:learned")
    stepper = bench.children[-1]
    assert str(stepper.board.trace[stepper.step]).startswith("Rule 2, IF size > S")


def test_a_mistyped_path_stays_to_be_corrected(bench, folder):
    (folder / "mine.csv").write_text("x,y\n1,a\n2,b\n")
    bench.controls.path.value = "mien.csv"
    assert bench.controls.path.value == "mien.csv"
    bench.controls.path.value = "mine.csv"
    assert (bench.controls.path.value, bench.controls.source.label) == ("", "mine.csv")


def test_a_clicker_turns_the_pages_and_then_the_selectors(bench):
    for page in PAGES[1:5]:
        bench.run(lambda: bench.turn(1))
        assert f'data-page="{page}"' in bench.frame.html
    bench.run(lambda: bench.turn(1))
    assert 'data-rule="1" data-stage="2"' in bench.frame.html
