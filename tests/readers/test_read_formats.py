import datetime
import io
import zipfile

import openpyxl
import pandas as pd
import pytest
from file_writers import separated, workbook

import learnkit as lk
from learnkit.core import limits
from learnkit.readers import sheet
from learnkit.readers import workbook as workbook_reader

pytestmark = pytest.mark.filterwarnings("error")

ROWS = [["x", "y"], [1, "a"], [2.5, "b"]]
TABLE = {"x": [1, 2.5], "y": ["a", "b"]}
ARFF = "@relation r\n@attribute x numeric\n@attribute y {a, b}\n@data\n"


def as_bytes(data):
    return data.encode() if isinstance(data, str) else data


def read(data, **options):
    X, y = lk.read(as_bytes(data), **options)
    return {name: [None if pd.isna(v) else v for v in cells] for name, cells in X.join(y).items()}


def warns(message):
    return pytest.warns(lk.DataWarning, match=message)


def edited(data, old, new):
    """A workbook with a change in its sheet's XML."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(out, "w") as copy:
        assert old in source.read("xl/worksheets/sheet1.xml")
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new), zipfile.ZIP_DEFLATED)
    return out.getvalue()


def test_the_first_sheet_is_read_and_the_others_are_named():
    data = workbook(Horses=ROWS, Notes=[["z", "y"], [9, "c"]])
    with warns("'Horses'.*also has 'Notes'.*option 'sheet'"):
        assert read(data) == TABLE
    assert read(data, sheet="notes") == read(data, sheet=1) == {"z": [9], "y": ["c"]}
    with pytest.raises(ValueError, match="no sheet 'Cows'.*'Horses', 'Notes'"):
        read(data, sheet="Cows")
    with pytest.raises(ValueError, match="'Cover' is empty.*'Horses'"):
        read(workbook(Cover=[], Horses=ROWS), sheet=0)


def test_formulas_give_their_saved_results():
    unsaved = workbook(formulas=True, data=[["x", "y"], [1, "a"], ["=A2+1.5", "b"]])
    with pytest.raises(ValueError, match="A3 holds a formula with no saved result"):
        read(unsaved)
    assert read(edited(unsaved, b"</f>", b"</f><v>2.5</v>")) == TABLE


def test_workbook_cells_keep_their_kinds():
    day = datetime.date(2024, 1, 31)
    rows = [
        ["code", 2024, "ok", "day", "y"],
        ["007", 1.234, True, day, 1],
        ["12", "2,5", 1, day, 0],
    ]
    with warns(r"'day' \(date\)"):
        table = read(workbook(data=rows), symbolic="ok")
    assert table == {
        "code": ["007", "12"],
        "2024": [1.234, 2.5],
        "ok": ["TRUE", "1"],
        "y": ["1", "0"],
    }
    with warns("'x' holds numbers stored as text"):
        assert read(workbook(data=[["x", "y"], ["12", "a"]]))["x"] == [12]


def test_a_table_is_found_under_a_title_and_beside_empty_styled_cells():
    book = openpyxl.load_workbook(
        io.BytesIO(workbook(data=[["Title"], [], *([None, *row] for row in ROWS)]))
    )
    book.active["XFD9000"].number_format = "0.00"
    book.save(out := io.BytesIO())
    assert read(out.getvalue()) == TABLE


def test_a_note_in_the_margin_is_not_taken_for_the_class():
    with warns("no name"):
        X, y = lk.read(workbook(data=[*ROWS, [3, "a", None, "ask Jo"], [4, "b"]]))
    assert (list(X), y.tolist()) == (["x", "x2"], ["a", "b", "a", "b"])


def saved(book):
    book.save(out := io.BytesIO())
    return out.getvalue()


def test_a_cell_merged_down_belongs_to_each_row_and_a_merged_title_stays_a_title():
    rows = [["Wards"], ["ward", "x", "y"], ["A", 1, "a"], [None, 2], [None, 3, "b"], [None, 4, "b"]]
    book = openpyxl.load_workbook(io.BytesIO(workbook(data=rows)))
    for merged in ("A1:C1", "A3:A5", "C3:C4"):
        book.active.merge_cells(merged)
    assert read(saved(book)) == {"ward": [*"AAA", None], "x": [1, 2, 3, 4], "y": [*"aabb"]}


def test_a_hidden_first_sheet_is_passed_over():
    book = openpyxl.load_workbook(io.BytesIO(workbook(Lists=[["z", "y"], [9, "c"]], Horses=ROWS)))
    book["Lists"].sheet_state, book.active = "hidden", 1
    with warns("'Horses'.*also has 'Lists'"):
        assert read(saved(book)) == TABLE
    assert read(saved(book), sheet="Lists") == {"z": [9], "y": ["c"]}


def test_an_escaped_carriage_return_is_a_line_break():
    rows = [["x", "y"], ["one_x000D_\ntwo", "a"], ["one_x000D_two", "b_x000D_"]]
    assert read(workbook(data=rows)) == {"x": ["one\ntwo"] * 2, "y": ["a", "b"]}


def test_strict_open_xml_is_refused_by_its_name():
    ours = b"http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    strict = edited(workbook(data=ROWS), ours, b"http://purl.oclc.org/ooxml/spreadsheetml/main")
    ours = b"http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(strict)) as source, zipfile.ZipFile(out, "w") as copy:
        for name in source.namelist():
            theirs = b"http://purl.oclc.org/ooxml/officeDocument/relationships"
            copy.writestr(name, source.read(name).replace(ours, theirs))
    with pytest.raises(ValueError, match="Strict Open XML"):
        read(out.getvalue())


def test_new_cases_come_from_the_training_sheet_if_the_file_has_it():
    X, _ = lk.read(workbook(Notes=[["z"], [1]], Horses=ROWS), sheet="Horses")
    for new in (workbook(Notes=[["x"], [0]], Horses=[["x"], [7]]), workbook(May=[["x"], [7]])):
        assert lk.read(new, like=X)[0]["x"].tolist() == [7]
    assert lk.read(b"x\n7", like=X)[0]["x"].tolist() == [7]


@pytest.mark.parametrize("save", [separated, lambda rows: workbook(data=rows)])
@pytest.mark.parametrize(
    "header",
    [
        [["cD#k", "C#dose", "D#ward", "mS#note"]],
        [["Dc#k", "N#dose", "D#ward", "w#note"]],
        [["k", "dose", "ward", "note"], ["d", "numeric", "categorical", "t"], ["c", "", "", "i"]],
    ],
)
def test_oranges_declarations_and_unknowns_hold_in_any_format(header, save):
    rows = [["p", "1.5", "1", "u"], ["q", ".", "NA", "v"], ["p", "~", "nan", "w"]]
    with warns(r"'note' \(meta\)"):
        table = read(save([*header, *rows]))
    assert table == {"dose": [1.5, None, None], "ward": ["1", None, None], "k": ["p", "q", "p"]}


def test_a_wrongly_declared_size_loses_no_cell():
    assert read(edited(workbook(data=ROWS), b'ref="A1:B3"', b'ref="A1:A1"')) == TABLE


def test_arff_is_read_as_weka_reads_it():
    text = r"""% größe, in a comment
        @RELATION 'it\'s'
        @attribute 'größe in cm' integer [1,10]
        @attribute mark {'?', 'a, b', "c\"d",
                         NA, ' e'} % goes on
        @attribute code STRING
        @attribute seen date "yyyy-MM-dd"
        @attribute class{1,2}

        @DATA
        3 , '?', 12, 2001-04-03, 2
        ?,'a, b',?,?,1 % a remark
        4	NA	5	?	1
        {1 ' e', 2 '7', 4 2}
        {0 ?, 2 8}
        1e1,"c\"d",9,?,1
    """
    with warns(r"'seen' \(date\)"), warns("'mark': 'NA' is read as a value"):
        assert read(text) == {
            "größe in cm": [3, None, 4, 0, None, 10],
            "mark": ["?", "a, b", "NA", " e", "?", 'c"d'],
            "code": ["12", None, "5", "7", "8", "9"],
            "class": ["2", "1", "1", "2", "1", "1"],
        }
    with warns("weights"):
        assert read(ARFF + "1,a,{3}\n{0 2.5, 1 b}, {2}") == TABLE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ARFF + "1,c", "Line 5: 'c' is not among the declared values of 'y'"),
        (ARFF + "one,a", "Line 5: 'x' is declared numeric"),
        (ARFF + "1,a\n1", "Line 6 has 1 cell "),
        (ARFF + "1,'a", "Line 5 has a quote"),
        (ARFF + "{2 a}", "Line 5 is not a sparse row"),
        (ARFF + "{0 1", "Line 5 is not a sparse row"),
        (ARFF, "no rows"),
        (ARFF.replace("@data\n", ""), "no @data"),
        (ARFF.replace("numeric", "relational"), "Line 2.*one of the types"),
        (ARFF.replace("}", ""), "Line 3 opens a list"),
    ],
)
def test_arff_errors_name_their_line(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


@pytest.mark.parametrize(
    "header",
    [
        "y\tname\tlegs\tx\na b\tstring\td\tcontinuous\nclass\tmeta\t\tunit=kg\n",
        "Animals\n\ny\tname\tlegs\tx\n\nd\ts\td\tc\n\nclass\tmeta\n",
        "cD#y\tmS#name\tD#legs\tx\n",
    ],
)
def test_orange_declarations(header):
    text = header + "a\tant\t6\t1.5\nb\tbee\t~\t\nb\tcow\t4\n"
    with warns(r"'name' \(meta\)"):
        assert read(text) == {
            "legs": ["6", None, "4"],
            "x": [1.5, None, None],
            "y": ["a", "b", "b"],
        }
    assert list(read(text, target="name")) == ["y", "legs", "x", "name"]


def test_orange_with_no_flags_and_data_that_only_resembles_it():
    assert read("x\ty\nd\td\n\t\n1\ta\n") == {"x": ["1"], "y": ["a"]}
    with warns("only one value"):
        assert read("x\ty\nd\tc\nc\tc\n") == {"x": ["d", "c"], "y": ["c", "c"]}


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(ValueError, match="limit of 100 MB"):
        lk.read(tmp_path / "huge.csv")


@pytest.mark.parametrize("extra", [1, 100])
def test_the_limit_on_rows_is_exact_in_each_format(monkeypatch, extra):
    monkeypatch.setattr(limits, "MAX_ROWS", 20)
    for write in (
        lambda n: "x,y\n" + "1,a\n" * n,
        lambda n: ARFF + "1,a\n" * n,
        lambda n: workbook(data=[["x", "y"]] + [[1, "a"]] * n),
    ):
        assert len(lk.read(as_bytes(write(20)), target=False)[0]) == 20
        with pytest.raises(ValueError, match="limit of 20 rows"):
            read(write(20 + extra))


def test_a_flood_of_lines_is_refused_unparsed():
    with pytest.raises(ValueError, match="limit of 2,000,000 lines"):
        read(ARFF + "\n" * 2_000_000 + "1,a")


def test_too_many_columns_are_refused():
    with pytest.raises(ValueError, match="limit of 2,000 columns"):
        read("\n".join(",".join(f"{c}{a}" for a in range(2002)) for c in "xv"))


def test_small_files_that_are_huge_inside_are_refused(monkeypatch):
    attributes = "".join(f"@attribute a{a} real\n" for a in range(2000))
    with pytest.raises(ValueError, match="limit of 50,000,000 cells"):
        read(f"@relation r\n{attributes}@data\n" + "{}\n" * 30_000)

    data = workbook(data=ROWS)
    tall = edited(data, b"</sheetData>", b"<row><c><v>1</v></c></row>" * 510_000 + b"</sheetData>")
    assert len(tall) < 100_000
    with pytest.raises(ValueError, match="limit of 500,000 rows"):
        read(tall)

    monkeypatch.setattr(sheet, "MAX_CELLS", 50_000)
    wide = b"<row>" + b"<c/>" * 1000 + b"</row>"
    styled = b"".join(b'<row r="%d"><c r="XFD%d"/></row>' % (r, r) for r in range(4, 99))
    assert read(edited(data, b"</sheetData>", styled + b"</sheetData>")) == TABLE
    for flood in (styled.replace(b"/>", b"><v>1</v></c>").replace(b"XFD", b"ALL"), wide * 51):
        with pytest.raises(ValueError, match="limit of 50,000 cells"):
            read(edited(data, b"</sheetData>", flood + b"</sheetData>"))

    monkeypatch.setattr(workbook_reader, "MAX_UNPACKED_BYTES", 10**6)
    with pytest.raises(ValueError, match="unpacks past the limit of 1 MB"):
        read(tall)
