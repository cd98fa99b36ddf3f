"""Which picture belongs to which object. Each view registers itself from its own file."""

from collections.abc import Callable, Sequence
from functools import singledispatch
from numbers import Integral
from typing import Any, ClassVar, TypeVar

from markupsafe import Markup

from learnkit.core.tracing import Trace
from learnkit.views.kit.asking import StepQuestion
from learnkit.views.kit.markup import el
from learnkit.views.kit.pieces import narration, stack


@singledispatch
def view(thing: Any, pick: str = "") -> Markup:
    """The picture of a model, an explanation, a table or a result.

    `pick` is the `data-click` value of the element that was last clicked, or "".
    """
    raise TypeError(
        f"There is no picture of the type {type(thing).__name__}. Give a trace, a fitted learnkit "
        "model, an explanation, a DataFrame or a study."
    )


@view.register
def _markup(thing: Markup, pick: str = "") -> Markup:
    return thing


class Storyboard:
    """The frames of one trace. The stepper, its still and the offline player all read these."""

    title: ClassVar[str] = "Trace"
    unit: ClassVar[str] = "stage"  # what lies between two stops: a rule, a fold, a node
    big: ClassVar[bool] = False  # whether it opens on whole units, if it opens at a stop

    def __init__(self, trace: Trace) -> None:
        self.trace = trace

    def __len__(self) -> int:
        return len(self.trace)

    def draw(self, at: int, pick: str) -> Markup:
        """What stands below the narration of step `at`."""
        raise NotImplementedError

    def narrate(self, at: int) -> Any:
        """One sentence on step `at`."""
        return str(self.trace[at])

    def stops(self) -> Sequence[int]:
        """The steps that a big stride lands on, besides the first and the last."""
        return ()

    def poster(self) -> int:
        """The step that stands for the whole trace in a saved notebook."""
        return len(self) - 1

    def keep(self, pick: str) -> str:
        """What is left of a pick when the step changes."""
        return ""

    def priority(self, at: int, pick: str) -> int:
        """Where the offline player lacks room for every click, it keeps the highest."""
        return 0

    def asks(self) -> Sequence[int]:
        """The steps whose decision a student can be asked to make first."""
        return ()

    def question(self, at: int) -> StepQuestion:
        """What is asked before one of those steps is shown."""
        raise NotImplementedError

    def frame(self, at: int, pick: str = "") -> Markup:
        """The whole picture of one step."""
        whole = stack(narration(self.narrate(at)), self.draw(at, pick))
        return el("div", whole, data_step=at, data_pick=pick)

    def asking(self, at: int) -> Markup:
        """The whole picture of the question before one step."""
        return el("div", self.question(at).draw(), data_step=at, data_question="")

    def all_stops(self) -> list[int]:
        """The stops in order, with the first step and the last."""
        return sorted({0, *map(int, self.stops()), len(self) - 1})

    def opening(self, step: Any, ask: bool = False) -> int:
        """The step that the options `step` and `ask` open at. It counts as in a list."""
        if ask and not len(self.asks()):
            raise ValueError("This trace has no decision to ask about. Leave out ask=True.")
        if step is None:
            return 0
        if not isinstance(step, Integral) or not -len(self) <= int(step) < len(self):
            last = len(self) - 1
            raise ValueError(f"step must be a whole number from 0 to {last}, not {step!r}.")
        return int(step) % len(self)

    def cover(self, at: int | None, ask: bool, pick: str = "") -> Markup:
        """What stands in for the stepper where it cannot run. It gives no answer away."""
        if ask and (ahead := [step for step in self.asks() if step > (at or 0)]):
            return self.asking(ahead[0])
        return self.frame(self.poster() if at is None else at, pick)


Board = TypeVar("Board", bound=type[Storyboard])


@singledispatch
def _board_of(learner: object) -> type[Storyboard]:
    raise TypeError(f"There is no picture of a trace of {type(learner).__name__}.")


def storyboard_of(learner: type) -> Callable[[Board], Board]:
    """Decorate the Storyboard that draws the traces of this learner and its subclasses."""

    def register(board: Board) -> Board:
        _board_of.register(learner, lambda _: board)
        return board

    return register


def storyboard(trace: Trace, **options: Any) -> Storyboard:
    """The storyboard of a trace, with any options that it takes."""
    return _board_of(trace.model)(trace, **options)


@view.register
def _trace(thing: Trace, pick: str = "") -> Markup:
    board = storyboard(thing)
    return board.frame(board.poster(), pick)
