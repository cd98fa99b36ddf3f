import re
from fractions import Fraction
from pathlib import Path

import pytest

import learnkit as lk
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


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (no_return, "returns nothing here"),
        (return_in_one_branch, "returns nothing here"),
        (lambda n: print(2 * n), "prints, but returns nothing"),
    ],
)
def test_a_function_that_returns_nothing_is_told_so(answer, words):
    feedback = DOUBLING.judge(answer)
    assert feedback.status == "wrong" and words in feedback.message


@pytest.mark.parametrize(
    ("right", "answer", "words"),
    [
        ([1, 2, 3], [1, 5, 3], "Only entry 2 is wrong."),
        ([1, 2, 3, 4], (0, 0, 3.001, 0), "Entries 1, 2 and 4 are wrong."),
        ([1, 2], [3, 4], "No entry is right."),
        ([1, 2], [2, 1], "These are the right entries, but in another order."),
        ([1, 1, 2], [2, 2, 1], "No entry is right."),
        ([15.728, 15.38], [15.73, 15.38, "no"], "Leave out 'no' at the end. The rest is right."),
        (2 / 3, "two thirds", "'two thirds' is not a number."),
        ([1, 2, 3], [1, 2], "It has too few entries."),
        ([1, 2], [0, 1, 2], "It has too many entries."),
        ({"a": 1, "b": 2}, {"b": 3, "a": 1}, "Only entry 'b' is wrong."),
        ({1, 4}, [1, 4, 5], "Leave out 5."),
        ({1, 4}, [4], "It lacks at least one entry."),
        ([1, 2], 3, "It has too few entries."),
        (3, 4, ""),
    ],
)
def test_a_wrong_entry_is_named(right, answer, words):
    assert Question(**WORDS, right=right, form="a thing").judge(answer).evidence == words


def test_a_wrong_entry_of_a_functions_result_is_named():
    task = Task(**WORDS, solution=lambda: [1, 2, 3], cases=lambda: [()])
    assert task.judge(lambda: [1, 2, 0]).evidence.endswith("Only entry 3 is wrong.")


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
    assert lk.hint("trial", number).message.startswith("Think. That is the last hint. For the sol")


def test_a_misspelt_name_is_an_error():
    with pytest.raises(ValueError, match="no exercise named 'nope'"):
        lk.check("nope", 1)
