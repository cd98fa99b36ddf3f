"""The two kinds of exercise: a question with a value as its answer, and a piece of code."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from learnkit.core.messages import quietly
from learnkit.course import answers
from learnkit.course.answers import agree, shown
from learnkit.course.feedback import Feedback, Listing, source
from learnkit.course.typed import CLOSE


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
    'Only entry 2 is wrong.'
    """

    right: Any  # the answer or, better, a function that has the real learner compute it
    form: str  # what an answer looks like: "a number", "one of 'yes' and 'no'"
    tolerance: float = CLOSE

    def right_answer(self) -> Any:
        with quietly():
            return self.right() if callable(self.right) else self.right

    def key(self) -> tuple[object, list[Mistake]]:
        """The right answer and the usual mistakes, read as a student's answer is."""
        right = self.right_answer()
        mistakes = [Mistake(answers.read(wrong, right), hint) for wrong, hint in self.mistakes]
        return answers.read(right, right), mistakes

    def judge(self, answer: object) -> Feedback:
        if answers.is_blank(answer):
            return self.unanswered()
        right, mistakes = self.key()
        answer = answers.read(answer, right)
        if agree(answer, right, self.tolerance):
            return self.passed("Right.")

        def differing(one: object, other: object) -> set[object]:
            return set(answers.wrong_entries(one, other, self.tolerance))

        # The hint of the usual mistake that the answer is, or else of one that it has in it.
        hints = [hint for usual, hint in mistakes if agree(answer, usual, self.tolerance)]
        for usual, hint in mistakes:
            shared = differing(answer, right) - differing(answer, usual)
            if set() < differing(usual, right) <= shared:
                hints.append(hint)
        hints.append(f"We are looking for {self.form}. {self.offer}")
        return self.wrong(hints[0], answers.difference(answer, right, self.tolerance))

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

    def right_answer(self) -> Any:
        return self.solution

    def judge(self, answer: Any) -> Feedback:
        if answers.is_blank(answer) or answers.is_unwritten(answer):
            return self.unanswered()
        yours, right = self._results(answer), self._results(self.solution)
        if all(map(_is_placeholder, yours)):
            return self.unanswered()
        for case, got, wanted in zip(self.cases(), yours, right, strict=True):
            if not agree(got, wanted, self.tolerance):
                alike = (m for m in self.mistakes if agree(yours, self._results(m.answer), 1e-6))
                general = _no_result(answer) if got is None else self.offer
                hint = next((mistake.hint for mistake in alike), general)
                evidence = (
                    f"On     {self.describe(*case)}\nyours  {shown(got)}\nright  {shown(wanted)}\n"
                    + answers.difference(got, wanted, self.tolerance)
                )
                return self.wrong(hint, evidence.rstrip())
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


def _is_placeholder(result: Any) -> bool:
    return isinstance(result, NotImplementedError) or (
        result is not None and answers.is_blank(result)
    )


def _no_result(function: Any) -> str:
    """Why a function that was written may still give None."""
    names = function.__code__.co_names if hasattr(function, "__code__") else ()
    if {"print", "display"} & set(names):
        return "Your function prints, but returns nothing. Give the result back with return."
    return "Your function returns nothing here. Every way through it must end in a return."
