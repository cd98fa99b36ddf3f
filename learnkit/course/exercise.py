"""The two kinds of exercise: a question with a value as its answer, and a piece of code."""

import dis
import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from learnkit.core.messages import quietly
from learnkit.course.answers import Comparison, entries, shown
from learnkit.course.feedback import Feedback, Listing, source
from learnkit.course.typed import CLOSE

NO_RESULT = "Your function returns nothing here. It must end in a return, and not in a print."


class Mistake(NamedTuple):
    """A usual wrong answer, and the hint that it earns."""

    answer: Any
    hint: str


@dataclass(frozen=True, kw_only=True)
class Exercise:
    """What both kinds of exercise have."""

    name: str  # promised: a student's notebook refers to it
    working: str  # why the solution is right; shown with it, and for a right answer
    hints: Sequence[str]  # from a small one to nearly the answer
    mistakes: Sequence[Mistake] = ()

    def __post_init__(self) -> None:
        if isinstance(self.hints, str) or not self.hints:
            raise ValueError('Give hints as a list of texts, such as ["Count first."].')

    @property
    def offer(self) -> str:
        return f'For a hint, run lk.hint("{self.name}").'

    def unanswered(self) -> Feedback:
        return Feedback("unanswered", f"No answer yet. {self.offer}", exercise=self)

    def passed(self, opening: str) -> Feedback:
        return Feedback("right", f"{opening} {self.working}", exercise=self)

    def wrong(self, hint: str, evidence: str = "") -> Feedback:
        return Feedback("wrong", f"Not yet. {hint}", evidence, self)


@dataclass(frozen=True, kw_only=True)
class Question(Exercise):
    """Work out a number, or predict an outcome.

    Examples
    --------
    >>> pair = Question(name="pair", right=[3, 1], form="a list", working="", hints=("Count.",))
    >>> pair.judge([3, 2]).evidence
    'Your entries: 3 ✓, 2 ✗.'
    """

    right: Any  # the answer or, better, a function that has the real learner compute it
    form: str  # what an answer looks like: "a number", "one of 'yes' and 'no'"
    tolerance: float = CLOSE

    def right_answer(self) -> Any:
        with quietly():
            return self.right() if callable(self.right) else self.right

    def judge(self, answer: Any) -> Feedback:
        if _is_blank(answer):
            return self.unanswered()
        right, compare = self.right_answer(), Comparison(self.tolerance)
        if compare.agree(answer, right):
            return self.passed("Right.")
        # The hint of the usual mistake that the answer is, or else of one that it has in it.
        hints = [hint for usual, hint in self.mistakes if compare.agree(answer, usual)]
        for usual, hint in self.mistakes:
            shared, marks = compare.marks(answer, usual), compare.marks(usual, right)
            if entries(right) and {shared.get(at) for at in marks if not marks[at]} == {True}:
                hints.append(hint)
        hints.append(f"We are looking for {self.form}. {self.offer}")
        return self.wrong(hints[0], compare.difference(answer, right))

    def listing(self) -> Listing:
        return Listing(self.working, f"answer = {shown(self.right_answer())}")


@dataclass(frozen=True, kw_only=True)
class Task(Exercise):
    """Write or mend a function or a class, which is then run beside the solution.

    Examples
    --------
    >>> size = Task(name="size", solution=abs, cases=lambda: [(-2,)], working="", hints=("Sign.",))
    >>> print(size.judge(lambda number: number).evidence)
    On     -2
    yours  -2
    right  2
    """

    solution: Any
    cases: Callable[[], Iterable[tuple[Any, ...]]]  # smallest first
    run: Callable[..., Any] = lambda answer, *case: answer(*case)
    describe: Callable[..., str] = lambda *case: ", ".join(map(shown, case))
    tolerance: float = 1e-6

    def judge(self, answer: Any) -> Feedback:
        if _is_blank(answer) or _is_unwritten(answer):
            return self.unanswered()
        yours, right = self._results(answer), self._results(self.solution)
        if all(result is not None and _is_blank(result) for result in yours):
            return self.unanswered()
        compare = Comparison(self.tolerance, reads_text=False)
        for case, got, wanted in zip(self.cases(), yours, right, strict=True):
            if not compare.agree(got, wanted):
                alike = (
                    h for usual, h in self.mistakes if compare.agree(yours, self._results(usual))
                )
                hint = next(alike, NO_RESULT if got is None else self.offer)
                evidence = (
                    f"On     {self.describe(*case)}\nyours  {shown(got)}\nright  {shown(wanted)}"
                )
                return self.wrong(hint, evidence)
        return self.passed(f"Right, on all {len(right)} cases.")

    def listing(self) -> Listing:
        return Listing(self.working, source(self.solution).code)

    def _results(self, answer: Any) -> list[Any]:
        results = []
        for case in self.cases():  # made afresh, in case the answer changes its arguments
            try:
                with quietly(), np.errstate(all="ignore"):
                    results.append(self.run(answer, *case))
            except Exception as error:  # a student's bug is a result to show, not a crash
                results.append(error)
        return results


def _is_blank(answer: Any) -> bool:
    """Is the answer, or a part of it, still the `...` of an untouched notebook?"""
    has_dots = any(part is ... for part in (answer, *entries(answer).values()))
    return has_dots or isinstance(answer, NotImplementedError | None)


def _is_unwritten(code: Any) -> bool:
    """Is this a function whose body does nothing, or a class that has only such methods?"""
    if inspect.isclass(code):
        methods = list(filter(inspect.isfunction, vars(code).values()))
        return bool(methods) and all(map(_is_unwritten, methods))
    # A cell's source is not always at hand, but its instructions are.
    return inspect.isfunction(code) and all(
        step.argval is None or step.opname == "RESUME" for step in dis.get_instructions(code)
    )
