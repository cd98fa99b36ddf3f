"""Files as R, Stata, Weka and survey tools write them, and new cases read as training was."""

import gzip
import io
import json
import zipfile

import pandas as pd
import pytest
from test_read_text import read, warns

import learnkit as lk
from learnkit.core.messages import Option, options_of, worded

pytestmark = pytest.mark.filterwarnings("error")

MARKERS = ["NA", "N/A", "NaN", "nan", "<NA>", "NULL", ".", ".a", ".Z", "._", "\\N"]


@pytest.mark.parametrize("marker", MARKERS)
def test_a_marker_that_the_numbers_use_is_unknown_among_words_too(marker):
    text = f"sex,mass,k / male,3.1,p / {marker},{marker},q / female,2.5,p"
    with warns("'sex'.* is read as unknown.*literal='sex'"):
        assert read(text)["sex"] == ["male", "?", "female"]
    assert read(text, literal="sex") == {
        "sex": ["male", marker, "female"],
        "mass": [3.1, "?", 2.5],
        "k": ["p", "q", "p"],
    }


@pytest.mark.parametrize("marker", MARKERS)
def test_no_marker_passes_silently_as_a_value_or_a_class(marker):
    with warns("'sex'.* may mean unknown"), warns("'k'.* may mean unknown"):
        assert read(f"sex,k / male,{marker} / {marker},q")["k"] == [marker, "q"]
    with warns("'k'.* is read as unknown"), warns("Dropped 1 of the 3 rows"):
        assert read(f"x,k / {marker},{marker} / 1,p / 2,q") == {"x": [1, 2], "k": ["p", "q"]}
    assert read(f"sex,k / male,p / {marker},q", unknown=marker)["sex"] == ["male", "?"]


def test_statas_markers_are_one_family():
    with warns("'sex': '.b' is read as unknown"):
        assert read("x,sex,k / .,.b,p / 1,male,q")["sex"] == ["?", "male"]


def test_dots_are_unknown_however_many():
    assert read("dose,k / .,p / .,q / 1.5,p / .,q / 2.5,q")["dose"] == ["?", "?", 1.5, "?", 2.5]


@pytest.mark.parametrize("separator", ",\t")
def test_a_file_has_one_decimal_mark(separator):
    text = 'age|pets|k / 20.5|1|p / 30|"1,3"|q / 25|"2,4"|q'.replace("|", separator)
    with warns("'pets' is read as symbols.*'1,3', '2,4' may list several codes"):
        assert read(text) == {"age": [20.5, 30, 25], "pets": ["1", "1,3", "2,4"], "k": [*"pqq"]}
    assert read(text, numeric="pets")["pets"] == [1, 1.3, 2.4]


def test_a_comment_of_several_lines_stays_one_cell():
    text = 'n,note,k / 1,"Dear Jo, hello / and thanks, Al",p / 2,none,q'
    assert read(text)["note"] == ["Dear Jo, hello\nand thanks, Al", "none"]


@pytest.mark.parametrize(
    "captions",
    [
        'How old are you?,Q2,Would you buy it? / "{""ImportId"":""QID1""}",{},{}',
        "Age,Pet,Verdict / {'ImportId': 'QID1'},{},{}",
        "Age,Your pet,Your verdict",
        "Open-Ended Response,Response,Response",
        "years,,label",
    ],
)
def test_rows_that_describe_the_columns_are_no_examples(captions):
    body = "20,cat,yes / 30,dog,no / 40,cat,yes"
    with warns("Skipped what describes the columns.*line 2"):
        assert read(f"Q1,Q2,Q3 / {captions} / {body}") == read(f"Q1,Q2,Q3 / {body}")


def test_questions_above_words_and_the_names_again_are_no_examples():
    with warns("line 2: Which pet.*line 5: Q1"):
        table = read("Q1,Q2 / Which pet?,Happy? / cat,yes / dog,no / Q1,Q2 / cat,no")
    assert table == {"Q1": ["cat", "dog", "cat"], "Q2": ["yes", "no", "no"]}


@pytest.mark.parametrize(
    "text",
    [
        '"a" "b" "k" / "1" 1.5 "u" "p" / "2" 2 "v w" "q"',
        '"a" "b" "k" / "1" 1,5 "u" "p" / "2" 2,0 "v w" "q"',
        '"a","b","k" / "1",1.5,"u","p" / "2",2,"v w","q"',
        "a\tb\tk / Fiat 128\t1.5\tu\tp / Valiant\t2\tv w\tq",
    ],
)
def test_the_row_names_of_r_are_left_out(text):
    with warns("row labels"):
        assert read(text) == {"a": [1.5, 2], "b": ["u", "v w"], "k": ["p", "q"]}


def test_the_single_quotes_of_weka():
    table = read(r"'blood group',c / 'B, rare',q / 'it\'s A',p / ?,q")
    assert table == {"blood group": ["B, rare", "it's A", "?"], "c": ["q", "p", "q"]}
    assert read("x,c / '90s,q / Jo's,p / the boys',q")["x"] == ["'90s", "Jo's", "the boys'"]


def test_a_comment_is_skipped_and_a_hint_is_obeyed():
    assert read("|1x3, a comment / 1, a / 2, b", header=False) == {"x0": [1, 2], "x1": ["a", "b"]}
    assert read("sep=^ / x^y / 1,5^a / 2,5^b") == {"x": [1.5, 2.5], "y": ["a", "b"]}
    with pytest.raises(ValueError, match="Line 4 has 1 cell"):
        read("sep=^ / x^y / 1^a / 2")


def test_a_class_of_one_value_is_named():
    with warns("'Remarks' has only one value, 'ok'.*'target'"):
        read("x,k,Remarks / 1,p,ok / 2,q,ok")


def zipped(name):
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr(name, "x,y")
    return out.getvalue()


def written(method):
    getattr(pd.DataFrame({"x": [1, 2], "y": ["a", "b"]}), method)(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (written("to_json"), "JSON"),
        (b'[\n  {"x": 1, "y": "a"},\n  {"x": 2, "y": "b"}\n]', "JSON"),
        (b'{\n "cells": [],\n "nbformat": 4}', "JSON"),
        (b"<!DOCTYPE html>\n<html>", "HTML"),
        (b'<table border="1">\n<tr><td>1,2</td></tr>', "HTML"),
        (written("to_stata"), "not a table"),
        (b"$FL2@(#) IBM SPSS STATISTICS\2\0\0\0", "SPSS"),
        (gzip.compress(b"x,y"), "GZIP"),
        (zipped("mine.csv"), "zip archive"),
        (zipped("content.xml"), r"\.ods"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_kind_of_file_is_refused_by_its_name(data, kind):
    with pytest.raises(ValueError, match=kind):
        lk.read(data)


def test_an_order_makes_an_ordered_category():
    X, y = lk.read(b"size,y\nL,a\nS,b\nNA,a\nM,b\nXL,a", order={"SIZE": ["S", "M", "L", "XL"]})
    assert X["size"].dtype == pd.CategoricalDtype(["S", "M", "L", "XL"], ordered=True)
    assert X["size"].cat.codes.tolist() == [2, 0, -1, 1, 3]
    for like in (X, lk.DecisionTree().fit(X, y)):
        assert lk.read(b"size\nM\n?", like=like)[0]["size"].dtype == X["size"].dtype
        assert read("size / M / XXL", like=like) == {"size": ["M", "XXL"]}


def test_new_cases_are_read_with_every_option_of_training():
    options = {"unknown": -999, "separator": ":", "decimal": ",", "header": False, "ignore": 3}
    X, y = lk.read(b"1,0:1,5:u:r1\n1,3:-999:v:r2\n1,0:2:u:r3", 0, symbolic=0, **options)
    assert json.loads(json.dumps(X.attrs)) == X.attrs
    expected = {"x1": ["?", 1234], "x2": ["u", "?"]}
    for like in (X, X.iloc[:2], lk.CN4().fit(X, y)):
        assert read("-999:u:r4 / 1.234:-999:r5", like=like) == expected
        assert read("x1,x2 / -999,u / 1234.0,", like=like) == expected
        labelled = read("1,3:-999:u:r4 / 1,0:1.234::r5", 0, like=like)
        assert labelled == expected | {"x0": ["1,3", "1,0"]}


def test_a_message_names_its_options_as_data():
    with warns("numeric='{zip}'") as caught:
        read("{zip},y / 007,a / 012,b")
    assert options_of(caught[0].message) == [Option("numeric", "{zip}")]
    assert worded(caught[0].message, lambda option: "the list").endswith("amounts, use the list.")
