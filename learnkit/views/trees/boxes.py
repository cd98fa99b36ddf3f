"""A node as a box, and text that fits in one."""

from typing import Any
from unicodedata import east_asian_width

from markupsafe import Markup

from learnkit.core.arithmetic import amount
from learnkit.core.table import counts_text
from learnkit.trees.model.nodes import Node, Question
from learnkit.views.kit.markup import el, join
from learnkit.views.kit.palette import colour, mark

HEIGHT, NARROWEST, LONGEST_TEXT = 24, 68, 160  # in pixels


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


def label_element(test: Question, outcome: int, room: float, **place: Any) -> Markup:
    """The label of a branch. The branch for unknowns differs from a value named 'unknown'."""
    unknown = outcome == test.n_outcomes and "lk-for-unknowns"
    text = clip(test.label(outcome), room)
    return el("text.lk-branch", el("title", test.condition(outcome)), text, cls=unknown, **place)


def box_width(node: Node, classes: Any, weighed: bool = True, room: float = LONGEST_TEXT) -> float:
    """The width that a node needs. A `weighed` leaf shows its weight beside its class."""
    if node.test:
        return max(NARROWEST, text_width(clip(str(node.test.attribute.name), room)) + 20)
    weight = text_width(amount(round(node.weight, 2))) + 4 if weighed else 0
    return max(NARROWEST, text_width(clip(str(classes[node.majority]), room)) + 33 + weight)


def box(node: Node, classes: Any, width: float, weighed: bool = True, text: str = "") -> Markup:
    """A test or a leaf, from x = 0 and centred on y = 0. With `text` it is not yet either."""
    frame = {"y": -HEIGHT / 2, "width": width, "height": HEIGHT, "rx": 6}
    parts = [el("rect.lk-paper", **frame)]
    if text or node.test:
        parts.append(el("rect", **frame, cls="lk-waiting" if text else "lk-test"))
        words = text or node.test and clip(str(node.test.attribute.name), width - 10)
        parts.append(el("text.lk-name", words, x=width / 2, y=3, cls=text and "lk-unsettled"))
    else:
        r, weight = node.majority, amount(round(node.weight, 2)) if weighed else ""
        label = clip(str(classes[r]), width - 28 - text_width(weight))
        parts.append(el("rect.lk-leaf", **frame, fill=colour(r), stroke=colour(r)))
        parts += [mark(r, 12, -1.5, 4.5), el("text", label, x=22, y=3)]
        parts.append(el("text.lk-tick", weight, x=width - 6, y=3, text_anchor="end"))
    return join(parts, _class_bar(node, width))


def _class_bar(node: Node, width: float) -> Markup:
    bars, x, scale = [], 5.0, (width - 10) / (node.weight or 1)
    for r, count in enumerate(node.counts.tolist()):
        if count * scale > 0.2:
            bars.append(el("rect", x=x, y=6.5, width=count * scale, height=3.5, fill=colour(r)))
        x += count * scale
    return join(bars)


def in_words(node: Node, classes: Any) -> str:
    """A node as a screen reader says it."""
    what = f"test {node.test.attribute.name}" if node.test else f"leaf {classes[node.majority]}"
    return f"{what} ({counts_text(node.counts, classes)})"


def tooltip(number: int, node: Node, classes: Any) -> Markup:
    """A node's number and its training cases."""
    name = f" tests {node.test.attribute.name}" if node.test else ""
    return el("title", f"Node {number}{name}: {counts_text(node.counts, classes)}")
