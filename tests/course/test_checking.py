import re
from fractions import Fraction
from importlib import import_module
from pathlib import Path

import pytest

import learnkit as lk
from learnkit.core.datasets import bundled
from learnkit.course import add_exercise
from learnkit.course.exercise import Mistake, Question, Task

WORDS = {"name": "trial", "working": "Because.", "hints": ("Think.",)}


def double(n):
    return 2 * n


DOUBLING = Task(
    **WORDS,
    solution=double,
    cases=lambda: [(0,), (2,), (3,), (4,)],
    mistakes=(Mistake(lambda n: n**2, "That squares."),),
)


def test_a_wrong_function_is_shown_on_the_first_case_that_differs():
    feedback = DOUBLING.judge(lambda x: x * x)
    assert feedback.message == "Not yet. That squares."
    assert feedback.evidence.split() == ["On", "3", "yours", "9", "right", "6"]


def test_an_error_in_the_answer_is_shown_and_not_raised():
    assert "ZeroDivisionError" in DOUBLING.judge(lambda n: 2 * n * n / n).evidence


def only_a_docstring(n):
    """Twice n."""
    ...


def not_implemented(n):
    raise NotImplementedError


def no_return(n):
    n = 2 * n


def return_in_one_branch(n):
    if n < 3:
        return 2 * n
    return None


@pytest.mark.parametrize("answer", [lambda n: ..., only_a_docstring, not_implemented])
def test_an_empty_function_is_unanswered(answer):
    assert DOUBLING.judge(answer).status == "unanswered"


@pytest.mark.parametrize("answer", [no_return, return_in_one_branch, lambda n: print(2 * n)])
def test_a_function_that_returns_nothing_is_told_so(answer):
    feedback = DOUBLING.judge(answer)
    assert feedback.status == "wrong"
    assert "returns nothing here" in feedback.message and "not in a print" in feedback.message


def test_a_function_must_return_a_number_and_not_its_text():
    assert not DOUBLING.judge(lambda n: str(2 * n))


@pytest.mark.parametrize(
    ("right", "answer", "words"),
    [
        ([1, 2, 3], [1, 5, 3], "1 ✓, 5 ✗, 3 ✓."),
        ([1, 2, 3, 4], (0, 0, 3.001, 0), "0 ✗, 0 ✗, 3.001 ✓, 0 ✗."),
        ([1, 2], [2, 1], "2 ✗, 1 ✗. The values are right, but not their places."),
        ([1, 2], "2, 1", "'2' ✗, '1' ✗. The values are right, but not their places."),
        ([15.728, 15.38], [15.73, 15.38, "no"], "15.73 ✓, 15.38 ✓, 'no' ✗. There are too many."),
        ([1, 2, 3], [1, 2], "1 ✓, 2 ✓. There are too few."),
        ([1, 2], [], "none. There are too few."),
        ({"a": 1, "b": 2}, {"b": 3, "a": 1}, "'b' ✗, 'a' ✓."),
        ({1, 4}, [1, 4, 5], "1 ✓, 4 ✓, 5 ✗. There are too many."),
        ({1, 4}, [4], "4 ✓. There are too few."),
    ],
)
def test_a_wrong_entry_is_marked(right, answer, words):
    evidence = Question(**WORDS, right=right, form="a thing").judge(answer).evidence
    assert evidence == f"Your entries: {words}"


@pytest.mark.parametrize("right", [2 / 3, "no", [1, 2], {1, 2}, {"a": 1}, [[1], [2]]])
@pytest.mark.parametrize("answer", [3, "two thirds", [7], {7, 8}, {7: 8}, [[7, 8], {9}], print])
def test_an_answer_of_any_other_shape_is_told_what_is_wanted(right, answer):
    usual = [Mistake(wrong, "Usual.") for wrong in (5, [5, 2], {5}, {"a": 5})]
    feedback = Question(**WORDS, right=right, form="a thing", mistakes=usual).judge(answer)
    assert feedback.status == "wrong" and "We are looking for a thing." in feedback.message


def test_a_usual_mistake_is_found_in_a_dict_of_another_order():
    usual = [Mistake({"a": 9, "b": 2}, "Nine.")]
    question = Question(**WORDS, right={"a": 1, "b": 2}, form="a thing", mistakes=usual)
    assert "Nine." in question.judge({"b": 0, "a": 9}).message
    assert "Nine." not in question.judge({"b": 9, "a": 0}).message


@pytest.mark.parametrize("first", ["value", "column", "random"])
@pytest.mark.parametrize("second", ["value", "column", "random"])
def test_missing_at_random_taken_for_random_is_recognised_whatever_else_is_wrong(first, second):
    message = lk.check("name-the-mechanism", [first, second, "random"]).message
    assert "missing at random" in message.lower()


def test_a_lecturers_exercise_is_checked_like_the_others():
    for right in (1, 2):  # a cell may be edited and run again
        add_exercise(ours := Question(**WORDS, right=right, form="a number"))
    verdicts = [lk.check("trial", answer) for answer in (..., 1, 2)]
    assert [verdict.status for verdict in verdicts] == ["unanswered", "wrong", "right"]
    assert all(verdict.exercise is ours for verdict in verdicts)
    assert "Think." in lk.hint("trial").message and lk.solution("trial").code == "answer = 2"


def test_the_teaching_guides_recipe_works():
    guide = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(from learnkit.course .*?)```", guide, re.DOTALL)[1], {})
    assert lk.check("our-laplace", 0.8) and lk.check("our-precision", lambda a, b: a / (a + b))
    assert "the precision" in lk.check("our-laplace", 0.875).message
    assert "whole cover" in lk.check("our-precision", lambda a, b: a / b).message


@pytest.mark.parametrize(
    ("change", "words"), [({"name": "g-by-hand"}, "another name"), ({"hints": "Think."}, "a list")]
)
def test_a_faulty_exercise_is_refused(change, words):
    with pytest.raises(ValueError, match=words):
        add_exercise(Question(**WORDS | change, right=1, form="a number"))


@pytest.mark.parametrize(
    ("right", "good", "bad"),
    [
        (5 / 6, [0.83, Fraction(5, 6)], [0.8, "many", [5 / 6]]),
        ("overcast", [" Overcast"], ["sunny", 3]),
        ({"a", "b"}, [["b", "a"], ("A", "B")], [["a"], "ab"]),
        ((1, 2), [[1.0, 2]], [(2, 1), (1,), 1]),
    ],
)
def test_answers_may_be_written_in_any_reasonable_way(right, good, bad):
    question = Question(**WORDS, right=lambda: right, form="a thing", mistakes=())
    assert all(question.judge(answer) for answer in good)
    assert {question.judge(answer).status for answer in bad} == {"wrong"}


def test_a_students_text_stays_text():
    assert "<b>x" not in DOUBLING.judge(lambda n: "<b>x")._repr_html_()


@pytest.mark.parametrize("number", [1, 3, 99])
def test_a_hint_past_the_last_is_the_last_and_leads_to_the_solution(number):
    add_exercise(Question(**WORDS, right=1, form="a number"))
    message = lk.hint("trial", number).message
    assert message == 'Hint 1 of 1: Think. For more, run lk.solution("trial").'


def test_a_misspelt_name_is_an_error():
    with pytest.raises(ValueError, match="no exercise named 'nope'"):
        lk.check("nope", 1)


def test_a_copied_file_of_exercises_works_beside_a_notebook(tmp_path, monkeypatch):
    text = (bundled("lessons") / "exercises" / "lesson04.py").read_text("utf-8")
    text += "from learnkit.course import add_exercise\nadd_exercise(*EXERCISES)"
    (tmp_path / "lesson04.py").write_text(text.replace('name="', 'name="our-'), "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    ours = import_module("lesson04")
    assert lk.check("our-even-routine", ours.Even) and lk.check("our-fraction-cover", "15/4")
    assert lk.solution("our-even-routine") == lk.solution("even-routine")
