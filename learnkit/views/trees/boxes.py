"""A node as a box, and text that fits in one."""

from collections.abc import Iterator
from typing import Any
from unicodedata import east_asian_width

from markupsafe import Markup
from numpy.typing import NDArray

from learnkit.core.arithmetic import amount
from learnkit.trees.model.nodes import Node
from learnkit.views import colour, el, mark

HEIGHT, NARROWEST, LONGEST_TEXT = 24, 68, 160  # in pixels
Classes = NDArray[Any]


def text_width(text: str) -> float:
    """About how wide text is at 13 pixels. SVG cannot size a box to what it holds."""

    def width(letter: str) -> float:
        if letter in "mwMW@%…" or east_asian_width(letter) in "WF":
            return 12.5
        return 4.2 if letter in "fijlrtI .,:;'-()" else 9.3 if letter.isupper() else 7.5

    return sum(map(width, text))


def clip(text: str, room: float = LONGEST_TEXT) -> str:
    """The text, or as much of it as fits."""
    if text_width(text[:80]) <= room:
        return text
    text = text[:80]
    while len(text) > 1 and text_width(f"{text}…") > room:
        text = text[:-1]
    return f"{text}…"


def box_width(node: Node, classes: Classes, room: float = LONGEST_TEXT) -> float:
    """The width that a node needs."""
    if node.test:
        return max(NARROWEST, text_width(clip(str(node.test.attribute.name), room)) + 20)
    return text_width(clip(str(classes[node.majority]), room) + _weight(node)) + 40


def box(node: Node, classes: Classes, width: float, waiting: str = "") -> Iterator[Markup]:
    """A test, a leaf, or the name of a node that is `waiting`. It starts at x = 0."""
    if waiting or node.test:
        name = clip(str(node.test.attribute.name), width - 10) if node.test else ""
        yield frame("lk-undecided" if waiting else "lk-test", width)
        yield el("text.lk-name", waiting or name, x=width / 2, y=3)
    else:
        r, weight = node.majority, _weight(node)
        yield frame("lk-leaf", width, fill=colour(r), stroke=colour(r))
        yield mark(r, 12, -1.5, 4.5)
        yield el("text", clip(str(classes[r]), width - 28 - text_width(weight)), x=22, y=3)
        yield el("text.lk-tick", weight, x=width - 6, y=3, text_anchor="end")
    x = 5.0
    for r in node.counts.nonzero()[0].tolist():
        length = node.proba[r] * (width - 10)
        yield el("rect", x=x, y=6.5, width=length, height=3.5, fill=colour(r))
        x += length


def frame(look: str, width: float, margin: int = 0, **paint: str) -> Markup:
    """The outline of a box or, with a margin, a ring around it."""
    size = {"width": width + 2 * margin, "height": HEIGHT + 2 * margin}
    return el("rect", cls=look, x=-margin, y=-HEIGHT / 2 - margin, rx=6 + margin, **size, **paint)


def _weight(node: Node) -> str:
    return amount(round(node.weight, 2))
