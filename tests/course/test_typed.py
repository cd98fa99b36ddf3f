"""Homework, `lk.check` and the site read a typed answer in one way."""

import pytest
from course.typed_forms import FORMS, LISTS, SCRIBBLES, as_exercise, question

from learnkit.course.homework.scoring import is_right
from learnkit.course.homework.sheets.paper import Blank

each_form = pytest.mark.parametrize(("kind", "key", "right", "wrong", "unreadable"), FORMS)


@each_form
def test_homework(kind, key, right, wrong, unreadable):
    texts = [key, *right, *wrong, *unreadable]
    assert [text for text in ["", *texts] if is_right(text, Blank(key, kind))] == [key, *right]


@each_form
def test_check(kind, key, right, wrong, unreadable):
    if (answer := as_exercise(kind, key)) is not None:
        assert list(filter(question(answer).judge, right + wrong + unreadable)) == right


@pytest.mark.parametrize(("answer", "texts"), LISTS)
def test_a_list_needs_no_python_syntax(answer, texts):
    assert list(filter(question(answer).judge, texts)) == texts


def test_text_among_the_entries_is_read_too():
    assert question([2 / 3, "no"]).judge(["2/3", "sprouts = no"])
    assert question({"a": 2 / 3}).judge({"a": "2/3"})


@pytest.mark.parametrize(
    ("kind", "key", "right", "wrong"),
    [
        ("number", "–", ["-", "none"], ["", "0", "true"]),
        ("complex", "–", ["true", "the empty complex", "[]"], ["", "a = x"]),
        ("number", "", ["", " ", "-"], ["0", "x" * 5000]),
    ],
)
def test_no_answer(kind, key, right, wrong):
    assert [text for text in right + wrong if is_right(text, Blank(key, kind))] == right


def test_no_text_raises():
    asked = [question(answer) for answer, _ in LISTS]
    for text in SCRIBBLES[:300] + ["[" * 3999, "\u0301" * 3999, "\ud800", "\0", "0-99," * 799]:
        assert not any(is_right(text, Blank("54321", kind)) for kind, *_ in FORMS)
        assert {q.judge(text).status for q in asked} <= {"right", "wrong"}
