"""What the lessons need beside the learners: exercise checks, source listings and worksheets."""

from learnkit.course.checking import check, hint, solution
from learnkit.course.feedback import source
from learnkit.course.worksheets import worksheet

__all__ = ["check", "hint", "solution", "source", "worksheet"]
