"""The stepper, for any trace that has a storyboard."""

from functools import lru_cache
from typing import Any

from markupsafe import Markup
from traitlets import Bool, Dict, Int, List, Unicode, validate

from learnkit import views
from learnkit.core.tracing import Trace
from learnkit.widgets.frame import Frame


class Stepper(Frame):
    """Steps through a trace. Set `step`, `pick` or `asking` to steer it from Python.

    It opens at `step`, or at the start. Its still shows `step`, or the storyboard's poster.
    """

    step = Int().tag(sync=True)
    pick = Unicode()
    playing = Bool().tag(sync=True)
    big = Bool().tag(sync=True)  # whether a stride is a whole rule, fold or node
    interval = Int(1500).tag(sync=True)  # milliseconds for which Play shows a frame
    stops = List(Int()).tag(sync=True)
    unit = Unicode().tag(sync=True)
    ahead = Dict().tag(sync=True)  # the next stride's frame by its step, to be shown at once

    asking = Bool().tag(sync=True)  # whether it stops before each decision
    asks = List(Int()).tag(sync=True)  # the steps that have a question
    posed = Int(-1).tag(sync=True)  # if this is `step`, the frame shows the step's question
    answers = Dict().tag(sync=True)  # written by asking.js

    def __init__(
        self, trace: Trace, step: int | None = None, *, ask: bool = False, **options: Any
    ) -> None:
        self.board = board = views.storyboard(trace, **options)
        self._frame = lru_cache(2)(board.frame)  # A frame that was sent ahead is not drawn again.
        start = board.opening(step, ask)
        self._steered, self._drawn = step is not None, (start, "", False)
        super().__init__(
            self._click,
            step=start,
            html=str(board.frame(start)),
            stops=board.all_stops(),
            unit=board.unit,
            big=board.big and start in board.all_stops(),
            asking=bool(ask),
            asks=sorted(map(int, board.asks())),
        )
        self.observe(self._redraw, ["step", "pick", "posed"])

    @property
    def score(self) -> tuple[int, int]:
        """How many questions were answered rightly, and how many were answered."""
        verdicts = [answer["verdict"] for answer in self.answers.values() if answer["verdict"]]
        return sum(verdict in ("right", "tied") for verdict in verdicts), len(verdicts)

    @validate("step")
    def _check_step(self, proposal: Any) -> int:
        return self.board.opening(proposal.value)

    def _click(self, value: str) -> None:
        self.playing = False
        self.pick = "" if value == self.pick else value

    def _redraw(self, change: Any) -> None:
        self._steered, board = True, self.board
        if change.name == "step" and (kept := board.keep(self.pick)) != self.pick:
            self.pick = kept
        wanted = at, pick, posed = self.step, self.pick, self.posed == self.step
        if wanted != self._drawn:  # one move may change all three, and is drawn once
            with self.guard():
                self.html = str(board.asking(at) if posed else self._frame(at, pick))
                self._drawn = wanted
                landings = self.stops if self.big else range(len(board))
                to = next((step for step in landings if step > at), at)
                self.ahead = {str(to): str(self._frame(to, board.keep(pick)))} if to > at else {}

    def poster(self) -> Markup:
        """The picture for a saved notebook."""
        board, at = self.board, self.step if self._steered else None
        where = f"step {board.poster() if at is None else at} of {len(board) - 1}"
        line = f"{where} · run the cells up to here to step through it"
        title = views.heading(
            board.title, "run the cells up to here to answer" if self.asking else line
        )
        return views.stack(title, board.cover(at, self.asking, self.pick))

    def __repr__(self) -> str:
        return f"<{self.board.title}: steps 0 to {len(self.board) - 1}>"
