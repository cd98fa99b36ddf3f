"""What the lessons need beside the learners: exercise checks, source listings and worksheets."""

from learnkit.course.checking import add_exercise, check, hint, solution
from learnkit.course.exercise import Mistake, Question, Task
from learnkit.course.feedback import source
from learnkit.course.homework.worksheets import worksheet

__all__ = [
    "Mistake",
    "Question",
    "Task",
    "add_exercise",
    "check",
    "hint",
    "solution",
    "source",
    "worksheet",
]
