"""What the course says back to a student. It shows the same with or without a kernel."""

import inspect
import textwrap
from dataclasses import dataclass
from typing import Any

from learnkit.views.kit.markup import el

# The sign carries the meaning; the colour only repeats it.
_LOOKS = {
    "right": ("✓", "#009e73"),
    "wrong": ("✗", "#d55e00"),
    "unanswered": ("…", "#8a8a8a"),
    "hint": ("→", "#3a8fd0"),
}


@dataclass(frozen=True)
class Feedback:
    """The verdict on an answer, or a hint. It is true only for a right answer."""

    status: str  # right, wrong, unanswered or hint
    message: str
    evidence: str = ""  # where a wrong answer parts from the right one
    exercise: Any = None  # the Exercise that was judged

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return f"{_LOOKS[self.status][0]} {self.message}\n{self.evidence}".strip()

    def _repr_html_(self) -> str:
        sign, colour = _LOOKS[self.status]
        evidence = self.evidence and el("pre", self.evidence, style="white-space:pre-wrap")
        style = f"border-left:4px solid {colour};padding:6px 12px;max-width:52em"
        return el("div", el("b", sign), f" {self.message}", evidence, style=style)


@dataclass(frozen=True)
class Listing:
    """Python source with a line of prose, as Markdown, so that each viewer colours it itself."""

    prose: str
    code: str

    def __repr__(self) -> str:
        return f"{self.prose}\n\n{self.code}".strip()

    def _repr_markdown_(self) -> str:
        return f"{self.prose}\n\n```python\n{self.code}\n```".strip()


def source(*things: Any) -> Listing:
    """Show the real source of functions, methods or classes.

    Examples
    --------
    >>> from learnkit.rules.evaluation import laplace
    >>> source(laplace).code.splitlines()[-1]
    '    return (hits + 1) / (cover + n_classes)'
    """
    things = tuple(getattr(thing, "fget", thing) for thing in things)  # a property's function
    code = [textwrap.dedent(inspect.getsource(thing)).strip() for thing in things]
    modules = ", ".join(dict.fromkeys(f"`{thing.__module__}`" for thing in things))
    return Listing(f"From {modules}:", "\n\n\n".join(code))
