"""Every exercise passes its solution, and meets each usual mistake with a hint of its own."""

import json
import re
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import learnkit as lk
from learnkit.core.datasets import bundled
from learnkit.course.checking import all_exercises
from learnkit.course.exercise import Task

RELEASED = json.loads(Path(__file__).with_name("released_solutions.json").read_text("utf-8"))
each_exercise = pytest.mark.parametrize("exercise", all_exercises().values(), ids=lambda e: e.name)


def defined_by(code):
    """The answer, function or class that a solution defines."""
    names = {"np": np, "pd": pd, "lk": lk}
    exec(code, names)
    return list(names.values())[-1]


@each_exercise
def test_the_solution_passes_as_it_is_printed(exercise):
    feedback = lk.check(exercise.name, defined_by(lk.solution(exercise.name).code))
    assert feedback, feedback


@pytest.mark.slow
@each_exercise
def test_each_usual_mistake_gets_its_own_hint(exercise):
    assert len({mistake.hint for mistake in exercise.mistakes}) >= 2
    for mistake in exercise.mistakes:
        feedback = lk.check(exercise.name, mistake.answer)
        assert feedback.status == "wrong"
        assert mistake.hint in feedback.message


@each_exercise
def test_no_answer_and_nonsense_are_no_errors(exercise):
    assert lk.check(exercise.name, ...).status == "unanswered"
    assert lk.check(exercise.name, object()).status == "wrong"
    assert exercise.hints[0] in lk.hint(exercise.name).message


@pytest.mark.parametrize(
    "task", [e for e in all_exercises().values() if isinstance(e, Task)], ids=lambda e: e.name
)
def test_a_function_with_no_return_is_wrong_and_not_unanswered(task):
    def forgetful(*arguments):
        task.solution(*arguments)

    feedback = lk.check(task.name, forgetful)
    assert feedback.status == "wrong"
    assert isinstance(task.solution, type) or "returns nothing" in feedback.message


def test_no_two_exercises_share_a_name():
    files = (bundled("lessons") / "exercises").glob("*.py")
    assert sum(len(runpy.run_path(file)["EXERCISES"]) for file in files) == len(all_exercises())


def test_the_lessons_set_each_exercise():
    """An exercise that a lesson no longer sets stays, because students' copies still do."""
    asked = set()
    for path in bundled("lessons").glob("*.ipynb"):
        for cell in json.loads(path.read_text(encoding="utf-8"))["cells"]:
            if cell["cell_type"] == "code":
                asked.update(re.findall(r'lk\.check\(\s*"([^"]+)"', "".join(cell["source"])))
    assert asked | set(RELEASED) == set(all_exercises())
    assert len(asked) >= 50


@pytest.mark.parametrize("name", RELEASED)
def test_a_solution_of_the_first_release_is_still_right(name):
    assert lk.check(name, defined_by(RELEASED[name]))
