import io

import matplotlib.image
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import learnkit as lk

pytestmark = pytest.mark.filterwarnings("error")  # a warning must be asked for

CLEAN = "größe,zone,Outcome\n1.5,EU,a\n?,Süd,b\n1234.25,,a\n"
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def read(text, *target, **options):
    """The table as lists, with ? for an unknown and the class last."""
    X, y = lk.read(text.replace(" / ", "\n").encode(), *target, **options)
    table = X if y is None else X.join(y)
    return {name: ["?" if pd.isna(v) else v for v in column] for name, column in table.items()}


def warns(message):
    return pytest.warns(lk.DataWarning, match=message)


def test_none_and_na_are_values_among_words():
    with warns("'zone': 'NA' is read as a value, but it may mean unknown"):
        X, y = lk.read(b"pain,zone,y\nNone,NA,a\nmild,EU,b\n?,,a")
    assert X[:2].to_numpy().tolist() == [["None", "NA"], ["mild", "EU"]]
    assert X.iloc[2].isna().all()
    assert y.tolist() == ["a", "b", "a"]


@pytest.mark.parametrize("marker", ["NA", "N/A", "n/a", "NaN", "null", "NULL", " ?", "? ", ""])
def test_markers_among_numbers_are_unknown(marker):
    assert read(f"x,y / 1,a / {marker},b / 2.5,a")["x"] == [1, "?", 2.5]


@pytest.mark.parametrize("text", ["x,y / 1,a, / 2,b,", "x,y, / 1,a, / 2,b,", "x,y, / 1,a / 2,b"])
def test_trailing_separators_shift_nothing(text):
    assert read(text) == {"x": [1, 2], "y": ["a", "b"]}


SAVED_OTHERWISE = {
    "decimal commas": SEMICOLONS.encode(),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("1234.25", '"1234,25"').encode(),
    "thousands commas": CLEAN.replace("1234.25", '"1,234.25"').encode(),
    "thousands points": SEMICOLONS.replace("1234", "1.234").encode(),
    "thousands spaces": SEMICOLONS.replace("1234", "1\u202f234").encode(),
    "tabs": CLEAN.replace(",", "\t").encode(),
    "bars": CLEAN.replace(",", "|").encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "separate accents": CLEAN.replace("ü", "u\u0308").encode(),
    "empty rows": ("\n" + CLEAN.replace("\n", "\n\n,,\n  \n")).encode(),
    "title": ("My horses\n\n" + CLEAN).encode(),
    "padded title": ("Horses, 2024;;\n;;\n" + SEMICOLONS).encode(),
    "separator line": ("sep=;\n" + SEMICOLONS).encode(),
    "spaces": CLEAN.replace(",", " , ").replace("EU", '"EU"').encode(),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.split()).encode(),
}


@pytest.mark.parametrize("way", SAVED_OTHERWISE)
def test_other_ways_of_saving_give_the_clean_table(way, tmp_path):
    (tmp_path / "mine.TXT").write_bytes(SAVED_OTHERWISE[way])
    expected = pd.DataFrame({"größe": [1.5, np.nan, 1234.25], "zone": ["EU", "Süd", np.nan]})
    for source in (tmp_path / "mine.TXT", memoryview(SAVED_OTHERWISE[way])):
        X, y = lk.read(source, target="outcome")
        assert_frame_equal(X, expected)
        assert (y.name, y.tolist()) == ("Outcome", ["a", "b", "a"])


def test_text_that_is_not_utf_8_is_never_read_silently():
    with warns("Windows-1252.*'größe'.*'encoding'"):
        X, _ = lk.read(SEMICOLONS.encode("cp1252"))
    assert_frame_equal(X, lk.read(CLEAN.encode())[0])

    russian = "город,y\nОмск,да\nТверь,нет\n"
    with warns("Windows-1252.*'encoding'"):
        lk.read(russian.encode("cp1251"))
    X, _ = lk.read(russian.encode("cp1251"), encoding="cp1251")
    for saved_as in ("cp1251", "utf-8"):
        assert lk.read(russian.encode(saved_as), like=X)[0]["город"].tolist() == ["Омск", "Тверь"]
    assert read("x,y / encoding: cp1252,a / größe,b")["x"] == ["encoding: cp1252", "größe"]


@pytest.mark.parametrize("above", ["Exported by:,Jo\nOn:,Monday\n\n", "Body,,Result\n"])
def test_details_above_the_header_are_skipped_aloud(above):
    with warns("for the column names, and skipped"):
        assert read(above + CLEAN) == read(CLEAN)


def test_headerless_files():
    table = {"x0": ["A", "B"], "x2": [0.5, "?"], "x1": ["1", "2"]}
    assert read("A   1  0.5  / B  2 ?", 1, header=False) == table
    assert read("A,1,0.5 / B,2,", "x1", header=False) == table
    with warns("looks like data.*header=False"):
        read("1,2,a / 3,4,b")
    with warns("looks like data"), pytest.raises(ValueError, match="no attribute"):
        read("1 / 2")


def test_row_labels_and_nameless_columns():
    with warns(r"'x0' \(row labels\)"):
        assert read(",x,y / r,p,a / s,q,b") == {"x": ["p", "q"], "y": ["a", "b"]}
    with warns("no name.*'x1'"):
        assert read("x,,y / 1,5,a / 2,6,b")["x1"] == [5, 6]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["Yes", "yes", "YES", "no"], "'x' holds 'Yes', 'yes', 'YES', which"),
        (["mild", "mild.", "severe"], "'x' holds 'mild', 'mild.'"),
        (["1", "2.5", "about 3"], "'x' looks like numbers.*because of 'about 3'"),
        (["1", "inf", "3"], "because of 'inf'"),
        (["1", "10²", "3"], "because of '10²'"),
        (["12%", "15%"], "'x' looks like numbers.*'12%'"),
        (["1.5", "2,5", "3.5"], "because of '2,5'"),
        (["1", "2", "3", *["none"] * 9], "because of 'none'"),
        (["47E590", "12", "13"], "because of '47E590'"),
        (["47E5", "470E4"], "to keep the digits of '47E5'"),
        (["12345678901234567", "12345678901234568"], "'x' is read as symbols, to keep the digits"),
        (["007", "12"], "'x' is read as symbols, to keep the zeros of '007'"),
    ],
)
def test_a_doubtful_column_is_kept_as_written_with_a_warning(cells, message):
    text = "x;y / " + " / ".join(f"{cell};{'ab'[i % 2]}" for i, cell in enumerate(cells))
    with warns(message):
        assert read(text)["x"] == cells
    assert read(text, symbolic="x")["x"] == cells


def test_the_class_column_gets_the_same_care():
    with warns("'y' holds 'Yes', 'yes'"):
        read("x,y / 1,Yes / 2,yes")
    assert read("x,y / 1,1 / 2,1.0 / 3,0")["y"] == ["1", "1", "0"]
    with pytest.raises(ValueError, match="continuous"):
        lk.CN4().fit(*lk.read(b"x,y\n1,0.5\n2,1.5"))


@pytest.mark.parametrize(
    ("text", "guess"),
    [("x;y / 1.234;a", 1.234), ("x;y / 1,234;a", 1.234), ('x,y / "1,234",a', 1234)],
)
def test_a_number_with_two_readings_is_never_guessed_silently(text, guess):
    with warns("two ways.*'decimal'"):
        assert read(text)["x"] == [guess]
    assert {read(text, decimal=mark)["x"][0] for mark in ".,"} == {1.234, 1234}


def test_other_columns_settle_the_decimal_mark():
    assert read("x;z;y / 1.234;0,5;a")["x"] == [1234]
    assert read('x,z,y / "1,234",0.5,a')["x"] == [1234]
    with warns("two ways"):  # semicolons speak for the comma, and z for the point
        assert read("x;z;y / 1.200;0.5;a")["x"] == [1.2]
    assert read("x,y / 1.234,a / −２,b")["x"] == [1.234, -2]


def test_options_for_markers_and_kinds():
    text = "id,x,code,y / 1,-999.0,01,a / 2,-,02,b / 3,4,?,a"
    table = read(text, unknown=[-999, "-"], numeric="CODE", ignore=[0])
    assert table == {"x": ["?", "?", 4], "code": [1, 2, "?"], "y": ["a", "b", "a"]}
    with warns("'x' is read as numbers, so '-'"):
        assert read(text, numeric=["x", "code"])["x"] == [-999, "?", 4]
    assert read("x:y / a,b:c", separator=":") == {"x": ["a,b"], "y": ["c"]}
    assert list(lk.read(b"x,y\n1,a", False)[0]) == ["x", "y"]


def test_failed_formulas_are_unknown():
    with warns("'x' holds failed formulas.*#DIV/0!"):
        assert read("x,y / 1,a / #DIV/0!,b")["x"] == [1, "?"]


@pytest.mark.parametrize(
    "date",
    [
        "2024-01-31",
        "31.01.2024",
        "1/31/24 9:30 PM",
        "31 Jan 2024",
        "31JAN2024:09:30:00",
        "2024/01/31 9:30:00 AM GMT+1",
    ],
)
def test_dates_are_left_out(date):
    with warns(r"'seen' \(date\)"):
        assert read(f"x,y,seen / 1,a,{date} / 2,b,") == {"x": [1, 2], "y": ["a", "b"]}


def test_rows_with_no_class_are_dropped_before_kinds_are_judged():
    with warns("Dropped 2 of the 4 rows.*'y'"):
        assert read("x,y / kg, / 1,a / 2,? / 3,b") == {"x": [1, 3], "y": ["a", "b"]}


def test_a_row_of_totals_is_named():
    with warns("Line 4 starts with 'Total'"):
        read("z,x,y / p,1,0 / q,2,1 / Total,3,1")


@pytest.mark.parametrize(
    "cases",
    [
        "code,X,zone / 1,,NA / 2,NA,NA / ?,?,?",
        "zone,x,y,code,note / NA,,,1,hi / NA,NA,,2, / ?,?,,?,",
    ],
)
def test_new_cases_keep_every_row_and_their_training_kinds(cases):
    X, y = lk.read(b"x,code,zone,y\n1,1,NA,a\n2,b,EU,b\n3,c,EU,b", literal="zone")
    for like in (X, lk.CN4().fit(X, y)):
        assert read(cases, like=like) == {
            "x": ["?", "?", "?"],
            "code": ["1", "2", "?"],
            "zone": ["NA", "NA", "?"],
        }
        assert lk.read(cases.replace(" / ", "\n").encode(), like=like)[0].dtypes.equals(X.dtypes)


def test_new_cases_for_a_table_made_in_python():
    X = pd.DataFrame({"flag": [True, False], "size": pd.Categorical([1, 2]), "n": [1, 2]})
    table = read("flag,size,n,y / TRUE,2.0,007,a / ,3,1,", "y", like=X)
    assert table == {"flag": [True, "?"], "size": [2, "3"], "n": [7, 1], "y": ["a", "?"]}
    with pytest.raises(ValueError, match="lacks the training column 'size'"):
        read("flag,n / TRUE,1", like=X)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("x,z,y / 1,2,a /  / 1,b", {}, "Line 4 has 2 cells.*3 columns"),
        ("x,y / p,a / q,r,b / p,a", {}, "Line 3 has 3 cells.*2 columns"),
        ("x,y / 1,5,a / 2,5,b", {}, "Line 2 has 3 cells"),
        ('x,y / 1,"a / 2,b / 3,a', {}, "Line 2 has a quote"),
        ('x,y / 1,"a / 2,b / 3,"a', {}, "Line 2 has a quote"),
        (
            'x\tz\ty / "big\t1\ta / mid\t2\tb / 30"\t3\ta / low\t4\tb',
            {},
            "Line 2 opens a quote.*line 4",
        ),
        ('x,y / 1,"big / 2,mid /  / 3,30" / 4,b', {}, "Line 2 opens a quote.*line 5"),
        ("x,y / 1,a", {"encoding": "klingon"}, "encoding='klingon' is not valid"),
        ("x,y / ü,a", {"encoding": "ascii"}, "not text in ascii"),
        ("x,y / S,a / XL,b", {"order": {"x": ["S", "M"]}}, "'x' holds 'XL', which its order lacks"),
        ("x,y / S,a", {"order": {"x": "S, M"}}, "List two or more values"),
        ("x,y / S,a", {"order": {"x": ["S", "M", "S"]}}, "each once"),
        ("", {}, "empty"),
        (" / ,, / ", {}, "empty"),
        ("x,y", {}, "no rows"),
        ("y / a / b", {}, "no attribute"),
        ("x,y / 1, / 2,", {}, "'y' is empty.*'like'"),
        ("x,y / 1,a", {"target": "z"}, "no column 'z'. Choose from: 'x', 'y'"),
        ("x,y / 1,a", {"target": 2}, "no column 2. Give 0 to 1"),
        ("ab,AB,y / 1,2,a", {"target": "Ab"}, "Choose from: 'ab', 'AB'\\."),
        ("x,y / 1,a", {"symbolic": "x", "numeric": "x"}, "'x' is in both"),
        ("x,y / 1,a", {"header": 0}, "header=0.*True or False"),
        ("x,y / 1,a", {"decimal": ";"}, "decimal=';'"),
        ("x,y / 1,a", {"separator": ", "}, "one character"),
        ("x,y / 1,a", {"sheet": "data"}, "no workbook"),
    ],
)
def test_errors_name_their_cause(text, options, message):
    with pytest.raises(ValueError, match=message):
        read(text, **options)


def test_what_is_no_table_is_refused(tmp_path):
    picture = io.BytesIO()
    matplotlib.image.imsave(picture, np.eye(8))
    for source, message in [
        (picture.getvalue(), "not a table.*Portable Network Graphics"),
        (CLEAN.encode("utf-16-le"), "not text in"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99), "Microsoft Office.*xlsx"),
        (b"PK\x03\x04 cut short", "damaged"),
        (tmp_path / "gone.csv", "gone.csv.*No such file"),
        (tmp_path, "cannot be read"),
    ]:
        with pytest.raises(ValueError, match=message):
            lk.read(source)
    with pytest.raises(TypeError, match="not a DataFrame"):
        lk.read(pd.DataFrame())


def test_headerless_new_cases_with_or_without_a_class_in_the_middle():
    X, _ = lk.read(b"1 a p\n2 b q", 1, header=False)
    for cases in ("3 p", "3 ? p"):
        assert read(cases, header=False, like=X) == {"x0": [3], "x2": ["p"]}
    assert read("3,a,", header=False, like=X) == {"x0": [3], "x2": ["?"]}
