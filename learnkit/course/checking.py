"""Checking an answer, and asking for a hint or the solution."""

from difflib import get_close_matches
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from learnkit.core.datasets import bundled
from learnkit.course.exercise import Question, Task
from learnkit.course.feedback import Feedback, Listing

# The files of exercises lie beside the lessons. This lets Python import them from there.
__path__ = [str(bundled("lessons") / "exercises")]
_ADDED: dict[str, Question | Task] = {}


@cache
def all_exercises() -> dict[str, Question | Task]:
    """The exercises of every bundled lesson, by name. Each file lists its own as EXERCISES."""
    files = [import_module(f".{file.name}", __name__) for file in iter_modules(__path__)]
    return {exercise.name: exercise for file in files for exercise in file.EXERCISES}


def add_exercise(*exercises: Question | Task) -> None:
    """Let `check`, `hint` and `solution` know exercises of your own, until Python ends.

    Examples
    --------
    >>> from learnkit.course import Question
    >>> words = {"form": "a number", "working": "(3 + 1) / (4 + 2)", "hints": ("Add 1 and 2.",)}
    >>> add_exercise(Question(name="our-score", right=4 / 6, **words))
    >>> check("our-score", 0.67).status
    'right'
    """
    for exercise in exercises:
        if exercise.name in all_exercises():
            raise ValueError(f"The course has an exercise {exercise.name!r}. Take another name.")
        _ADDED[exercise.name] = exercise


def _find(name: str) -> Question | Task:
    known = all_exercises() | _ADDED
    if name not in known:
        near = ", ".join(map(repr, get_close_matches(str(name), known, cutoff=0)))
        raise ValueError(f"There is no exercise named {name!r}. The nearest names are {near}.")
    return known[name]


def check(name: str, answer: object = ...) -> Feedback:
    """Check an answer to an exercise. No answer yet, `...`, is not an error.

    Examples
    --------
    >>> check(next(iter(all_exercises())), ...).status
    'unanswered'
    """
    return _find(name).judge(answer)


def hint(name: str, number: int = 1) -> Feedback:
    """Get a hint for an exercise. A higher number gives more away."""
    hints = _find(name).hints
    number = min(max(number, 1), len(hints))
    more = f'hint("{name}", {number + 1})' if number < len(hints) else f'solution("{name}")'
    return Feedback(
        "hint", f"Hint {number} of {len(hints)}: {hints[number - 1]} For more, run lk.{more}."
    )


def solution(name: str) -> Listing:
    """Show the solution of an exercise, and why it is right."""
    return _find(name).listing()
