from fractions import Fraction

import pytest

import learnkit as lk
from learnkit.course.exercise import Mistake, Question, Steps, Task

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


def test_an_empty_function_is_unanswered():
    assert DOUBLING.judge(lambda n: ...).status == "unanswered"


def test_runs_are_compared_up_to_the_step_at_which_they_part():
    task = Task(**WORDS, solution=lambda: Steps("abc"), cases=lambda: [()], mistakes=())
    assert "step 2\nyours  x\nright  c" in task.judge(lambda: Steps("abx")).evidence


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


def test_a_misspelt_name_is_an_error():
    with pytest.raises(ValueError, match="no exercise named 'nope'"):
        lk.check("nope", 1)
