"""A cell means the same in a file and in a DataFrame, in training and in new cases."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from file_writers import workbook
from test_read_text import read, warns

import learnkit as lk
from learnkit.assessing.predicting import classify
from learnkit.core.coding import code_table
from learnkit.core.datasets import bundled
from learnkit.readers.source import open_sheet

pytestmark = pytest.mark.filterwarnings("error")


def coded(cells, **options):
    table = code_table(pd.DataFrame({"c": pd.Series(cells, **options)}), [0] * len(cells))
    texts = [table.text(row, 0) for row in range(len(cells))]
    return "numeric" if table.attributes[0].numeric else "symbolic", texts


@pytest.mark.parametrize("name", ["hypothyroid", "credit-approval"])
def test_a_frame_with_question_marks_gives_the_model_of_its_file(name):
    path = bundled("data") / f"{name}.csv"
    (X, y), frame = lk.read(path), pd.read_csv(path)
    frame = frame.drop(columns=y.name)
    before = frame.copy()
    of_file, of_frame = lk.CN4(prune=True).fit(X, y), lk.CN4(prune=True).fit(frame, y)
    assert str(of_frame) == str(of_file)
    assert (of_file.predict_proba(frame) == of_file.predict_proba(X)).all()
    assert frame.equals(before)


@pytest.mark.parametrize(
    ("cells", "options", "expected"),
    [
        (["1.5", " ?", "", "NA", " 2"], {}, ("numeric", ["1.5", "?", "?", "?", "2"])),
        ([1.5, "?", 2, "#DIV/0!"], {}, ("numeric", ["1.5", "?", "2", "?"])),
        (["1.200,5", "?", "0,5"], {"dtype": "string"}, ("numeric", ["1200.5", "?", "0.5"])),
        (["EU", "NA", " ?", ""], {}, ("symbolic", ["EU", "NA", "?", "?"])),
        (["007", "?", "12"], {}, ("symbolic", ["007", "?", "12"])),
        (["101", "?", "101 102"], {}, ("symbolic", ["101", "?", "101 102"])),
        ([True, "?", False], {}, ("symbolic", ["True", "?", "False"])),
        ([1, 1, 2, None], {"dtype": "category"}, ("symbolic", ["1", "1", "2", "?"])),
        ([1.0, 2.0, np.nan], {"dtype": "category"}, ("symbolic", ["1", "2", "?"])),
        ([1.0, 2.5], {"dtype": "category"}, ("symbolic", ["1.0", "2.5"])),
    ],
)
def test_the_cells_of_a_frame(cells, options, expected):
    assert coded(cells, **options) == expected


def test_numbers_stay_numbers_in_rows_that_lack_the_question_mark():
    path = bundled("data") / "hypothyroid.csv"
    X, y = lk.read(path)
    frame, rows = pd.read_csv(path)[X.columns], X["age"].notna()
    assert frame["age"].dtype.kind != "f"
    assert code_table(frame[rows], y[rows]).attributes == code_table(X[rows], y[rows]).attributes
    with warns("'age' holds numbers as text.*category"):  # nothing tells amounts from codes
        assert not code_table(frame[rows][["age"]], y[rows]).attributes[0].numeric
    assert read("age / 41 / ?", like=frame[["age"]]) == {"age": [41, "?"]}


def test_a_declared_question_mark_stays_a_value():
    arff = b"@relation r\n@attribute c {'?', 1}\n@attribute k {p, q}\n@data\n'?',p\n1,q\n?,q\n"
    declared = pd.DataFrame({"c": pd.Categorical(["?", "1", None])})
    for X in (declared, lk.read(arff)[0]):
        assert code_table(X, [*"pqq"]).attributes[0].values == ("1", "?")
    X, y = lk.read(b"c,k\n1,p\nNA,q", literal="c")
    assert lk.CN4().fit(X, y).attributes_[0].values == ("1", "NA")


@pytest.mark.parametrize("learner", [lk.CN4(), lk.DecisionTree(), lk.MetaCombiner(folds=2)])
def test_what_training_took_for_unknown_is_unknown_in_a_frame(learner):
    text = "age,job,k\n" + "20,u,p\n60,v,p\n-999,-999,q\nn.d.,n.d.,q\n40,u,p\n" * 4
    X, y = lk.read(text.encode(), unknown=[-999, "n.d."])
    model = learner.fit(X, y)
    as_text = pd.read_csv(io.StringIO(text))
    as_numbers = as_text.replace("n.d.", "-999.0").astype({"age": float})
    for frame in (as_text, as_numbers):
        assert (model.predict_proba(frame) == model.predict_proba(X)).all()
        assert "never seen" not in str(model.explain(frame.iloc[2]))


def test_a_code_is_a_value_in_a_column_that_was_added_after_reading():
    X, y = lk.read(b"dose,k\n0,p\n1,q\n2,p\n1,q", unknown=0)
    X = X.assign(dose=1.0, flag=[0, 1, 0, 1])
    assert lk.DecisionTree("rcc").fit(X, y).predict(X[::-1]).tolist() == [*"qpqp"]
    assert lk.CN4().fit(X, y).attributes_[1].unknown == ()


def test_a_symbol_is_the_same_however_it_is_stored():
    X, y = lk.read(b"code,wet,k\n01,TRUE,p\n2,TRUE,q\n01,FALSE,q\n2,FALSE,r", symbolic="code")
    model = lk.CN4().fit(X, y)
    for frame in (
        pd.DataFrame({"code": [1, 2, 1, 2], "wet": [True, True, False, False]}),
        pd.DataFrame({"code": [1.0, 2.0, 1.0, 2.0], "wet": [1, 1, 0, 0]}),
        pd.DataFrame({"code": [" 01", "2.0", "1", "2"], "wet": ["true", "True", "false", "False"]}),
    ):
        assert model.predict(frame).tolist() == y.tolist()


@pytest.mark.parametrize(
    ("usual", "code"),
    [
        ((20, 70), -999),
        ((20, 70), 999),
        ((20, 70), -1),
        ((20, 70), -1000),
        ((1, 5), 9),
        ((500, 90_000), -99),
    ],
)
def test_a_code_far_from_the_other_numbers_is_named(usual, code):
    cells = [*np.linspace(*usual, 18).round(), code, code]
    message = rf"holds '{code}', far from.*unknown=\['{code}'\]"
    with warns(message):
        coded(cells)
    text = "age,k / " + " / ".join(f"{cell},{'pq'[i % 2]}" for i, cell in enumerate(cells))
    with warns(message):
        read(text)
    assert read(text, unknown=code)["age"][-1] == "?"
    assert read(text, numeric="age")["age"][-1] == code


@pytest.mark.parametrize("cells", [[-1, -1, 0, 1, 2], [20, 60, 99, 99], [-999, -50, 2000], [0, 9]])
def test_a_number_among_its_like_is_no_code(cells):
    assert coded(cells)[0] == "numeric"


@pytest.mark.parametrize("name", lk.catalog().index)
def test_no_bundled_set_seems_to_hold_a_code(name):
    assert len(code_table(*lk.load(name)))


@pytest.mark.parametrize(
    ("training", "cell", "amount"),
    [
        ("pay;k\n1.200,50;p\n900,25;q", "1.200", 1200),
        ("pay\tk\n1.200,50\tp\n900,25\tq", "1,200", 1.2),
        ("pay;k\n1,200.50;p\n900.25;q", "1,200", 1200),
        ("pay;k\n1,200.50;p\n900.25;q", "1.200", 1.2),
        ("pay;k\n1.200,50;p\n900,25;q", "1200.5", 1200.5),
    ],
)
def test_the_decimal_mark_of_training_holds_for_new_cases(training, cell, amount):
    X, y = lk.read(training.encode())
    model = lk.CN4().fit(X, y)
    for like in (X, model):
        assert read(f'pay / "{cell}"', like=like) == read(f"pay;n / {cell};1", like=like)
        assert read(f"pay;n / {cell};1", like=like)["pay"] == [amount]
    assert model._cells(pd.DataFrame({"pay": [cell]})).tolist() == [[amount]]


@pytest.mark.parametrize(
    "text",
    [
        "c,k / 101,p / 101 102,q",
        "c;k / 103;p / 102 101;q",
        'age,c,k / 31,1,p / 40,"1,3",q',
        'c,d,k / 2,4,p / "3,1","4,12",q',
        "c;k / 1;p / 3;p / 1,3;q",
    ],
)
def test_ticked_codes_are_symbols(text):
    with warns("may list several codes.*numeric="):
        assert all(isinstance(cell, str) for cell in read(text)["c"])


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("c,k / 950,p / 1 200,q", [950, 1200]),
        ("c;k / 1;p / 1,5;q", [1, 1.5]),
        ('c,k / 2500,p / "1200,5",q', [2500, 1200.5]),
        ('c,d,k / 1,"0,5",p / "1,3",2,q', [1, 1.3]),
    ],
)
def test_amounts_are_no_ticked_codes(text, amounts):
    assert read(text)["c"] == amounts


def hiding(columns=(), rows=()):
    cells = [["x", "z", "k", "helper"], [1, 5, "p", "u"], [2, 6, "q", "v"], [3, 7, "q", "u"]]
    book = openpyxl.load_workbook(io.BytesIO(workbook(data=cells)))
    for first, last in columns:
        book.active.column_dimensions.group(first, last, hidden=True)
    for row in rows:
        book.active.row_dimensions[row].hidden = True
    book.save(out := io.BytesIO())
    return out.getvalue()


def test_what_a_workbook_hides_is_named():
    with warns(r"'z' \(hidden\), 'helper' \(hidden\)"):
        X, y = lk.read(hiding(["BB", ("D", "XFD")]))
    assert (list(X), y.name) == (["x"], "k")
    assert lk.read(hiding(["DD"]), "helper")[1].tolist() == [*"uvu"]
    with warns(r"Hidden rows are read too \('3'\)"):
        assert len(lk.read(hiding(rows=[3]))[0]) == 3


@pytest.mark.parametrize(
    "dates",
    [
        ["2020-03-01", "unknown", "2020-03-02"],
        ["1. 3. 2020", "12. 11. 2020", "?"],
        ["2020. 03. 01.", "2020. 03. 02.", "-"],
        ["1st March 2020", "2nd March 2020", "?"],
        ["1 de marzo de 2020", "2 de septiembre de 2020", "?"],
        ['"Monday, March 2, 2020"', '"Wednesday, September 2, 2020 9:00 AM"', "?"],
        ["2020年3月1日", "2020年3月2日", "?"],
        ["01-03-20", "12-11-20", "?"],
        ["2020-03-01T09:30:00.25Z", "2020-03-01 09:30:00+01:00", "?"],
        ["1. März 2020", "2 juillet 2020", "3-Oct-20"],
    ],
)
def test_a_column_that_is_mostly_dates_is_left_out(dates):
    with warns(r"'when' \(date\)"):
        table = read("when,x,k / {},1,p / {},2,q / {},3,q".format(*dates))
    assert list(table) == ["x", "k"]


def test_bands_and_versions_are_no_dates():
    assert list(read("age,v,k / 18 bis 24,1.2.3,p / 25 bis 34,1.10.2,q")) == ["age", "v", "k"]


def test_repeated_names_are_numbered():
    text = "Age,Complete?,Outcome,Complete? / 31,yes,p,no / 40,no,q,yes"
    with warns("repeats the column name 'Complete.'"):
        assert list(read(text, "Outcome")) == ["Age", "Complete? (1)", "Complete? (2)", "Outcome"]
        for both in ("Complete?", [1, 3]):
            assert read(text, ignore=both) == {"Age": [31, 40], "Outcome": ["p", "q"]}
        X, _ = lk.read(text.replace(" / ", "\n").encode(), "Outcome")
        assert read(text, like=X)["Complete? (2)"] == ["no", "yes"]
    with warns("repeats"):
        assert list(read("a,a (1),a / 1,2,p / 3,4,q")) == ["a (2)", "a (1)", "a (3)"]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("title", ["", "Animals / "])
def test_a_header_that_is_one_name_short_stands_over_row_names(separator, title):
    text = title + "coat,k / ant,bare,p / bear,fur,q / cod,scales,r"
    with warns("row labels"):
        table = read(text.replace(",", separator))
    assert table == {"coat": ["bare", "fur", "scales"], "k": [*"pqr"]}


def test_a_line_about_the_export_is_no_short_header():
    with warns("Took line 2 for the column names"):
        assert list(read("By:,Jo / who,age,k / Al,31,p / Bo,40,q")) == ["who", "age", "k"]


@pytest.mark.parametrize("first", ["BMI", "MZ", "ID3", "<=50K", "[id]"])
def test_a_first_name_that_looks_like_a_signature_is_a_name(first):
    assert list(read(f"{first},k / 1,p / 2,q")) == [first, "k"]


@pytest.mark.parametrize("word", ["°C ±", "≥65 ½", "ÉÉ €", "№ 7", "“a” –", "✅", "凰干"])
def test_short_text_in_utf_8_is_never_taken_for_windows_1252(word):
    assert read(f"x,k / {word},p / {word},q")["x"] == [word, word]


def test_a_column_that_was_empty_in_training_keeps_its_kind():
    X = pd.DataFrame({"x": [np.nan, np.nan]})
    assert read("x / 1.5", like=X) == {"x": [1.5]}


def test_a_declared_code_is_read_under_the_columns_own_decimal_mark():
    X, _ = lk.read(b"pay;k\n1200,50;p\n9,999;q\n3,5;q\n9999;p\n", unknown=[9999])
    assert X["pay"].fillna(-1).tolist() == [1200.5, 9.999, 3.5, -1]
    rows = b"pay;k\n1.200,50;p\n1.300,50;p\n900,25;q\n9.999;u\n9.999;u\n"
    model = lk.CN4().fit(*lk.read(rows, unknown=["9.999"]))
    for cell in "9.999", 9999:
        assert model.predict(pd.DataFrame({"pay": [cell]})).tolist() == ["u"]


def test_what_if_never_tries_a_declared_code():
    rows = "a,k 90,p 94,p 96,p 100,q 104,q 110,q 99,p 91,p 92,p".replace(" ", "\n").encode()
    model = lk.DecisionTree().fit(*lk.read(rows, unknown=[99]))
    assert model.what_if({"a": 96}).values.tolist() == [["a", 100, "q"]]
    assert model.to_find_out(pd.DataFrame({"a": [None]})).tolist() == [["a"]]


@pytest.mark.parametrize(
    ("labels", "written"), [([0.0, 1.0], "0.0 1.0"), ([0, 1], "0 1"), ([False, True], "FALSE TRUE")]
)
def test_a_class_is_the_same_however_it_is_stored(labels, written):
    model = lk.CN4().fit(pd.DataFrame({"a": ["u", "v"] * 3}), pd.Series(labels * 3, name="k"))
    no, yes = written.split()
    file = f"a,k\nu,{no}\nv,{yes}\nv,{no}\nu,{no}\n".encode()
    assert model.score(*lk.read(file, target="k", like=model)) == 0.75
    assert classify(model, open_sheet(file)).verdict.accuracy == 0.75
