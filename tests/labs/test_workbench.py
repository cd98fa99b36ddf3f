"""The workbench, driven through its controls and its clicks, without a browser."""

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
from learnkit.cli import main
from learnkit.labs.workbench_lab.comparison import beaten
from learnkit.labs.workbench_lab.desk import PAGES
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


def upload(bench, name, data):
    bench.controls.upload.value = name, data.encode() if isinstance(data, str) else data


def give_cases(bench, name, data):
    click(bench, "page:Predict")
    upload(bench, name, data)


def click(lab, *values):
    for value in values:
        lab.run(lambda value=value: lab.click(value))


def go_back(bench):
    """Choose the file before this one in the list Data."""
    bench.controls.source.index = 1


def press(bench, text):
    """Click what the picture offers under these words."""
    click(bench, re.search(f'data-click="([^"]*)">{text}', bench.frame.html)[1])


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", str(markup))).split())


def shown(bench):
    return words(bench.frame.html)


def downloads(bench, *things):
    files = {}
    bench.controls.upload.download = files.__setitem__
    click(bench, *(f"download:{thing}" for thing in things))
    return files


def run_python(bench):
    model, names = bench.model, {}
    code = bench.python()
    assert re.findall("import.*", code) == ["import learnkit as lk"]
    assert set(re.findall(r"\blk\.(\w+)", code)) <= set(lk.__all__)
    exec(code, names)
    assert_frame_equal(names["X"], bench.X)
    assert str(names["model"]) == str(model)
    return names


@pytest.mark.parametrize("family", FAMILIES)
def test_hostile_names_stay_text_and_the_python_gives_the_same_model(bench, family):
    upload(bench, "../<b>mine.csv", separated(HOSTILE, ";"))
    bench.controls.target.value = "</script>$x_1$"
    bench.controls.unknown.value = "-9; none"
    click(bench, "kind:0:symbolic", "kind:4:ignore")
    bench.controls.family.value = family
    assert bench.X.dtypes.map(lambda kind: kind.kind).tolist() == ["O", "O", "f"]
    assert bench.X.isna().sum().tolist() == [0, 1, 2]
    give_cases(bench, "<i>new.csv", separated(HOSTILE, ";"))
    for page in PAGES:
        click(bench, f"page:{page}")
        assert bench.frame.message == ""
        assert f'data-page="{page}"' in bench.frame.html
        below = [getattr(child, "frame", child).html for child in bench.children[3:]]
        markup = "".join([bench.frame.html, *below])
        no_drawing = page in ("Compare", "Steps") or (page == "Inspect" and family != "Rules")
        assert no_drawing or markup.count("data-main") == 1, page
        assert "&lt;/script&gt;" in markup or page not in ("Columns", "Model", "Explain", "Python")
        assert not re.search("<(img|i|u|/script)[ >]|<b>mine", markup)
    run_python(bench)
    assert sorted(path.name for path in Path().rglob("*.csv")) == ["_b_mine.csv", "_i_new.csv"]


def test_the_python_follows_changes_to_a_bundled_set_and_a_path(folder):
    bench = lk.labs.workbench("breast-cancer")
    assert_frame_equal(bench.X, lk.load("breast-cancer")[0])
    bench.controls.family.value, bench.controls.target.value = "Tree", "breast"
    assert bench.model.get_params() == lk.DecisionTree(prune=True).get_params()
    run_python(bench)
    (folder / "uci.data").write_text("1 p a\n2 q b\n")
    bench.controls.path.value = "uci.data"
    assert list(bench.X) == ["x0", "x1"]
    run_python(bench)


def test_the_downloads_are_the_files_of_the_command_line(folder):
    X, y = lk.load("labor")
    X.assign(verdict=y)[:45].to_csv("mine.csv", index=False)
    X[45:].to_csv("new.csv", index_label="id")
    command = "fit mine.csv --save model.json --html report.html --predict new.csv -o out.csv"
    main(command.split())
    bench = lk.labs.workbench("mine.csv")
    give_cases(bench, "new.csv", Path("new.csv").read_bytes())
    assert downloads(bench, "predictions", "model", "report") == {
        "new-predictions.csv": Path("out.csv").read_bytes(),
        "mine-model.json": Path("model.json").read_bytes(),
        "mine-report.html": Path("report.html").read_bytes(),
    }
    first = pd.read_csv("out.csv").iloc[0]
    assert (
        f"2 · 45 ● {first['prediction']} {first['probability']:.0%} {first['votes']:.0%}"
        in shown(bench)
    )
    run_python(bench)
    assert Path("mine-report.html").read_bytes() == Path("report.html").read_bytes()


def test_the_comparison_agrees_with_its_python(capsys):
    bench = lk.labs.workbench("weather-nominal")
    click(bench, "page:Compare", "compare")
    rows = dict(re.findall(r'data-click="rival:(\d+)".*?(\d+\.\d%)', bench.frame.html))
    run_python(bench)
    printed = re.findall(r"\) Accuracy on unseen rows: (\S+%)", capsys.readouterr().out)
    assert [rows[str(n)] for n in range(len(ROUTINES) + 3)] == printed
    assert "Always predicting one class gives 64.3%" in shown(bench)
    assert "Tree: rff, unpruned 8 nodes" in shown(bench)
    click(bench, f"rival:{len(ROUTINES) + 2}")
    assert (bench.controls.family.value, bench.controls.prune.value) == ("Tree", False)


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("noise", [False, True])
def test_there_is_a_winner_only_clearly_above_the_baseline(bench, noise, balanced):
    rng = np.random.default_rng(0)
    rows = [[a, b, c if noise else a] for a, b, c in rng.choice(["p", "q"], (40, 3))]
    upload(bench, "mine.csv", separated([["a", "b", "y"], *rows], ","))
    bench.controls.balanced.value = balanced
    click(bench, "page:Compare", "compare")
    assert (">best<" not in bench.frame.html) == ("none is the best" in shown(bench)) == noise


def test_a_learner_is_worse_only_past_a_sign_test():
    best = np.ones(50)
    # Losing 5 of 5 has the chance 2/32, and 6 of 6 has 2/64.
    assert [beaten(np.arange(50) >= n, best) for n in (0, 5, 6)] == [0, 0, 1]


def test_a_second_upload_replaces_the_first_and_overwrites_no_file(bench):
    codes = []
    for text in ("x,y\n1,a\n2,b", "z,y\np,c\nq,d\nr,d"):
        upload(bench, "mine.csv", text)
        codes.append(bench.python())
    assert "mine.csv 3 × 1 cells" in words(bench.frame.html) and list(bench.X) == ["z"]
    for code, rows in zip(codes, (2, 3), strict=True):
        exec(code, names := {})
        assert len(names["X"]) == rows


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda b: setattr(b.controls.path, "value", "gone.csv"), "No such file"),
        (lambda b: upload(b, "notes.json", "{}"), "not a learnkit model"),
        (lambda b: click(b, "kind:4:ignore"), "has no attribute"),
    ],
)
def test_an_error_is_shown_and_leaves_the_choices(bench, act, cause):
    bench.controls.target.value, bench.controls.variant.value = "windy", "fraction"
    click(bench, "kind:0:ignore", "kind:1:ignore", "kind:2:ignore")
    before = bench.frame.html, bench.python()
    act(bench)
    assert cause in words(bench.frame.message)
    assert (bench.frame.html, bench.python()) == before
    controls = bench.controls
    assert (controls.target.value, controls.variant.value) == ("windy", "fraction")
    assert controls.source.value == "weather-numeric"


@pytest.mark.parametrize(
    ("data", "control", "value", "columns"),
    [
        (lambda: "1,1,a\n", "header", False, ["x0", "x1"]),
        (lambda: workbook(Cover=[], Data=[["x", "y"], [1, "a"]]), "sheet", "Data", ["x"]),
        (lambda: "x,y,notes\n1,a,\n2,b,\n", "target", "y", ["x", "notes"]),
    ],
)
def test_a_refused_file_is_mended_by_the_usual_controls(bench, data, control, value, columns):
    upload(bench, "mine", data())
    for page in reversed(PAGES):
        click(bench, f"page:{page}")
        assert "lk-doubts" in bench.frame.html and not bench.frame.message
    assert getattr(bench.controls, control).layout.display is None
    getattr(bench.controls, control).value = value
    assert list(bench.X) == columns
    run_python(bench)


def test_warnings_stay_and_a_continuous_class_asks_for_another(bench):
    upload(bench, "mine.csv", "x,y\nYes,0.5\nyes,1.5")
    click(bench, "page:Model")
    assert "y holds amounts" in words(bench.frame.html) and "1 warning" in bench.frame.html
    click(bench, "page:Columns")
    assert "holds 'Yes', 'yes'" in words(bench.frame.html)


def test_a_large_table_is_fitted_only_on_request():
    X, y = lk.load("chess")
    X.assign(y=y)[::3].to_csv("mine.csv", index=False)
    bench = lk.labs.workbench("mine.csv")
    bench.controls.family.value = "Tree"
    click(bench, "page:Explain")
    assert "not fitted yet" in bench.frame.html
    press(bench, "Fit")
    assert "Row 2 of mine.csv has the class won" in shown(bench)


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
    bench.controls.prune.value = False
    assert "size <= S" in str(bench.model)
    assert "order={'size': ['S', 'M', 'L']}" in bench.python()
    run_python(bench)


def test_choices_pass_on_to_a_mended_file_by_name_and_can_be_dropped(bench):
    choose_all(bench)
    upload(bench, "pupils (1).csv", separated([*PUPILS, ["p", "XL", 1, "no", 1]], ";"))
    assert_choices(bench)
    assert "new values, 'XL'. They stand last" in shown(bench)
    assert "passed on: target passed, unknown -9, name ignore, room symbolic, size" in shown(bench)
    press(bench, "Drop all choices")
    assert bench.y.name == "room" and "passed on" not in shown(bench)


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
    bench.controls.sheet.value = "June"
    upload(bench, "pupils.xlsx", workbook(May=PUPILS, June=PUPILS[:10]))
    assert len(bench.X) == 9


def test_choices_wait_while_the_header_is_switched_off(bench):
    choose_all(bench)
    bench.controls.header.value = False
    assert bench.y.name == "x4"
    bench.controls.header.value = True
    assert_choices(bench)


@pytest.mark.parametrize("name", ["pupils.csv", "shopping.csv"])
def test_one_can_go_back_from_a_wrong_file_that_parses(bench, name):
    choose_all(bench)
    upload(bench, name, "item,shop\n-9,a\n2,b")
    assert bench.X["item"].tolist() == [-9, 2]  # the marker belongs to the other table
    go_back(bench)
    assert_choices(bench)
    bench.controls.source.label = f"{name} (upload 2)"
    upload(bench, "mended.csv", separated(PUPILS, ","))
    assert_choices(bench)


@pytest.mark.parametrize("legacy", ["cp1251", "shift_jis"])
def test_an_encoding_lasts_only_while_the_file_needs_it(bench, legacy):
    text = "город,y\nТверь,a\nОмск,b\n"
    upload(bench, "towns.csv", text.encode(legacy))
    assert "in the list “Encoding”" in shown(bench)
    bench.controls.encoding.value = legacy
    for encoding in (legacy, "utf-8"):
        upload(bench, "towns.csv", text.encode(encoding))
        assert bench.X["город"].tolist() == ["Тверь", "Омск"]
        run_python(bench)


def test_a_path_is_read_as_it_is_now_and_a_renamed_file_stays_in_memory(folder):
    (folder / "mine.csv").write_text("x,y,z\n1,a,p\n2,b,p\n")
    bench = lk.labs.workbench("mine.csv")
    bench.controls.target.value, bench.controls.prune.value = "y", False
    (folder / "mine.csv").write_text("x,y,z\n1,a,p\n2,b,p\n9,c,p\n")
    click(bench, "page:Model")
    assert "mine.csv has changed" in words(bench.frame.message)
    assert "x > 5.5" in str(bench.model) and list(bench.model.classes_) == ["a", "b", "c"]
    assert "lk.read('mine.csv'" in bench.python()
    (folder / "mine.csv").rename("other.csv")
    for page in PAGES:
        click(bench, f"page:{page}")
        assert f'data-page="{page}"' in bench.frame.html and not bench.frame.message
    assert list(downloads(bench, "model")) == ["mine-model.json"]
    run_python(bench)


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
    assert "Row 3 · Ada of mine.csv has the class a" in words(bench.frame.html)
    bench.controls.row.value = 4  # which has no class
    assert bench.controls.row.value == 7 and "X.iloc[[1]]" in bench.python()
    assert "Row 7 · Di of mine.csv has the class b" in words(bench.frame.html)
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
    assert "name it in the list “Class”" in shown(bench)
    upload(bench, "twins.csv", "1,1,a\n2,3,b")
    assert "“no” in the list “Names”" in shown(bench)


def test_an_ignored_column_counts_all_its_values(bench):
    upload(
        bench, "mine.csv", separated([["id", "x", "y"], *([n, 1, n % 2] for n in range(80))], ",")
    )
    click(bench, "kind:0:ignore")
    assert "77 more" in words(bench.frame.html)


@pytest.mark.slow
def test_the_offered_comparison_warns_of_nothing_new(bench):
    rows = [[f"name {n}", n % 3, n % 2] for n in range(40)]
    upload(bench, "mine.csv", separated([["id", "x", "y"], *rows], ","))
    click(bench, "compare")
    with warnings.catch_warnings(record=True, action="always") as caught:
        run_python(bench)
    assert {str(warning.message)[:11] for warning in caught} == {"Column 'id'"}


@pytest.mark.slow
def test_a_routine_of_the_registry_is_offered(bench, monkeypatch):
    class Mine(ROUTINES["common"]): ...

    monkeypatch.setitem(ROUTINES, "mine", Mine)
    click(bench, "page:Compare")
    bench.controls.variant.value = "mine"
    assert isinstance(bench.model.routine_, Mine)
    click(bench, "compare")
    assert "Rules: mine" in bench.frame.html


@pytest.mark.slow
def test_a_model_that_misses_a_rare_class_says_so_and_class_weights_find_it(bench):
    # Of the 100 rows at risk 20 go bad, and none of the other 200.
    rows = [["risk" if n < 100 else "safe", "bad" if n < 20 else "good"] for n in range(300)]
    upload(bench, "loans.csv", separated([["kind", "loan"], *rows], ","))
    click(bench, "page:Model")
    said = shown(bench)
    assert "never predicts 'bad'. To make rare classes count as much, use the box “Balance" in said
    bench.controls.balanced.value = True
    assert "never predicts" not in shown(bench)
    run_python(bench)
    click(bench, "page:Compare", "compare")
    assert "The highest balanced accuracy on unseen rows is 85.7%" in shown(bench)


NEW = "room,hours,size,name\n1,-9,S,Al\n2,4,L,=Bo\n"


def predicted(bench):
    [data] = downloads(bench, "predictions").values()
    return pd.read_csv(io.BytesIO(data), sep=None, engine="python", encoding="utf-8-sig")


@pytest.mark.parametrize("family", FAMILIES)
def test_a_downloaded_model_predicts_alike_in_another_workbench(bench, family):
    choose_all(bench)
    bench.controls.family.value, bench.controls.prune.value = family, False
    give_cases(bench, "new.csv", NEW)
    table = predicted(bench)
    assert table[["name", "prediction"]].to_numpy().tolist() == [["Al", "no"], ["'=Bo", "yes"]]
    [(name, model)] = downloads(bench, "model").items()
    names = run_python(bench)
    assert names["cases"]["hours"].isna().tolist() == [True, False]
    assert names["predicted"]["reason"].tolist() == table["reason"].tolist()
    assert Path(name).read_bytes() == model

    uploaded = lk.labs.workbench("weather-nominal")
    upload(uploaded, name, model)
    for later in (uploaded, lk.labs.workbench(name)):
        give_cases(later, "new.csv", NEW)
        assert_frame_equal(predicted(later), table)
        for page in later.desk.pages:
            click(later, f"page:{page}")
            assert "data-main" in later.frame.html and not later.frame.message
        exec(later.python(), names := {})
        assert names["predicted"]["probability"].round(4).tolist() == list(table["probability"])


def test_new_cases_have_their_own_sheet_encoding_and_unknowns(bench):
    book = workbook(May=PUPILS, June=[["size", "hours", "room"], ["S", "n/k", 1]])
    choose_all(bench, "pupils.xlsx", book)
    give_cases(bench, "pupils.xlsx", book)
    assert "Choose one of 'May', 'June' in the list “Sheet”" in shown(bench)
    bench.controls.sheet.value, bench.controls.unknown.value = "June", "n/k"
    assert "pupils.xlsx: 1 row" in shown(bench) and "lk-doubts" not in bench.frame.html
    assert len(run_python(bench)["cases"]) == 1
    upload(bench, "new.csv", NEW.replace("Al", "Тверь").encode("cp1251"))
    bench.controls.encoding.value = "cp1251"
    assert predicted(bench)["name"][0] == "Тверь" and "2 · Тверь" in shown(bench)
    assert_choices(bench)
    click(bench, "page:Columns")
    assert bench.controls.unknown.value == "-9" and len(bench.X) == 12


def test_new_cases_belong_to_their_training_file_and_can_be_removed(bench):
    choose_all(bench)
    give_cases(bench, "wrong.csv", "a,b\n1,2\n")
    assert "The file of new cases lacks" in shown(bench)
    upload(bench, "new.csv", NEW)
    bench.controls.source.value = "weather-nominal"
    for page in PAGES:
        click(bench, f"page:{page}")
        assert "new.csv" not in bench.frame.html
    go_back(bench)
    click(bench, "page:Predict")
    press(bench, "Remove new.csv")
    assert "new.csv" not in bench.frame.html + bench.python()


def test_a_class_of_the_new_cases_that_is_spelled_otherwise_is_named(bench):
    upload(bench, "mine.csv", "x,y\n" + "p,ja\nq,nein\n" * 5)
    give_cases(bench, "new.csv", "x,y\np,Ja\nq,Nein\n")
    assert re.search("lk-doubts.*Ja", bench.frame.html)


def test_every_new_case_can_be_reached_and_says_what_to_find_out(bench):
    upload(bench, "mine.csv", "x,y\n" + "".join(f"{n % 20},{n % 20 > 6}\n" for n in range(60)))
    give_cases(bench, "new.csv", "who,x\n" + "".join(f"w{n},?\n" for n in range(90)))
    press(bench, "Last")
    assert re.search(r"91 · w89 \S+ \w+ \d+% \d+% x ", shown(bench))
    click(bench, "Explain:89")
    assert "Row 91 · w89 of new.csv" in shown(bench) and "x is unknown" in shown(bench)
    before = shown(bench)
    click(bench, html.unescape(re.search('data-click="(cell:[^"]*)"', bench.frame.html)[1]))
    assert shown(bench) != before and not bench.frame.message


def edit(bench):
    """Move the bound of the first rule, and give the rules as edited."""
    bench.controls.prune.value = False
    click(bench, "page:Inspect")
    bench.children[-1].bound.value = "M"
    assert "size <= M THEN passed = no  [no: 4, yes: 4]" in str(bench.model)
    return str(bench.model)


def test_an_edit_reaches_the_predictions_the_downloads_and_the_python(bench):
    choose_all(bench)
    edit(bench)
    assert "These rows are those of training" in shown(bench)
    click(bench.children[-1], "use:2")
    give_cases(bench, "new.csv", "size,hours,room,passed\nM,1,1,yes\nL,1,1,\nS,1,1,no\n")
    table = predicted(bench)
    assert table["prediction"][0] == "no" and table["probability"].isna().all()
    click(bench, "page:Inspect")
    assert "new cases of new.csv" in shown(bench)
    assert "(was 100.0%)" in bench.children[-1].frame.html
    click(bench, "page:Report")  # the folds cannot measure an edit
    assert "edited rules" in shown(bench) and "unseen" not in shown(bench)
    assert list(downloads(bench, "model", "report")) == ["pupils-model.json"]
    run_python(bench)
    assert str(lk.load_model("pupils-model.json")) == str(bench.model)


@pytest.mark.parametrize(
    "detour",
    [
        lambda b: click(b, "kind:2:numeric", "kind:4:symbolic", "kind:1:order"),
        lambda b: click(b, "kind:2:ignore", "kind:2:numeric"),
        lambda b: (upload(b, "wrong.csv", "a,b\n1,2\n"), click(b, "page:Model"), go_back(b)),
        lambda b: (upload(b, "bad.csv", "x,y\n1,a\n2"), go_back(b)),
        lambda b: upload(b, "pupils.csv", separated(PUPILS, ",")),
        lambda b: [setattr(b.controls.family, "value", family) for family in ("Tree", "Rules")],
    ],
)
def test_edits_are_there_after_any_detour(bench, detour):
    choose_all(bench)
    edited = edit(bench)
    detour(bench)
    assert str(bench.model) == edited and "Back to your edited" not in shown(bench)


def test_one_click_brings_back_edits_that_were_made_under_other_choices(bench):
    choose_all(bench)
    edited = edit(bench)
    click(bench, "kind:1:ignore")
    bench.controls.family.value = "Tree"
    for n in range(9):  # more files than the list keeps
        upload(bench, f"{n}.csv", f"a{n},b{n}\n1,2\n")
    press(bench, "Back to your edited rules of pupils.csv")
    assert_choices(bench)
    assert str(bench.model) == edited == bench.children[-1].text


def test_edited_rules_with_class_weights_are_the_same_in_python():
    bench = lk.labs.workbench("labor")
    bench.controls.balanced.value = True
    click(bench, "page:Inspect")
    click(bench.children[-1], "use:1")
    assert "RuleList" in bench.python()
    votes = run_python(bench)["model"].predict_proba(bench.X)
    assert votes == pytest.approx(bench.model.predict_proba(bench.X))


def test_cases_that_cannot_be_read_are_not_replaced_by_training_rows(bench):
    give_cases(bench, "wrong.csv", "a,b\n1,2\n")
    click(bench, "page:Explain")
    assert "There is no row to explain" in shown(bench) and "explain" not in bench.python()


def test_a_code_for_unknown_is_named_as_it_must_be_typed(bench):
    rows = [[-999 if n % 9 == 0 else 20 + n, "pq"[n % 2]] for n in range(50)]
    upload(bench, "mine.csv", separated([["age", "y"], *rows], ","))
    assert " '-999' in the box “Also unknown”" in shown(bench)


def test_with_one_file_rules_are_inspected_on_held_out_rows():
    bench = lk.labs.workbench("labor")
    click(bench, "page:Inspect")
    bench.controls.held.value = True
    editor, names = bench.children[-1].editor, run_python(bench)
    lines = sorted(names["held"] + 2)
    assert editor.rows.index.tolist() == list(map(str, lines)) and len(lines) == 17
    assert bench.y[names["held"]].value_counts().to_dict() == {"good": 11, "bad": 6}
    assert "False" not in bench.children[-1].frame.html
    assert "held out" in shown(bench) and bench.model.treatment_.class_counts.sum() == 40
    assert editor.returns == names["assessment"].rules["returns"].to_dict()


def test_a_mistyped_path_stays_to_be_corrected(bench, folder):
    (folder / "mine.csv").write_text("x,y\n1,a\n2,b\n")
    bench.controls.path.value = "mien.csv"
    assert bench.controls.path.value == "mien.csv"
    bench.controls.path.value = "mine.csv"
    assert (bench.controls.path.value, bench.controls.source.label) == ("", "mine.csv")


def test_a_clicker_turns_the_pages(bench):
    for page in (*PAGES[1:], "Python"):
        bench.run(lambda: bench.turn(1))
        assert f'data-page="{page}"' in bench.frame.html
