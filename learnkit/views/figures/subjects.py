"""What a figure holds, unless its subject says otherwise: the live picture's main drawing."""

from functools import singledispatch
from typing import Any
from xml.etree.ElementTree import Element, tostring

from markupsafe import Markup

from learnkit.studies.study import Study
from learnkit.views.figures.plain_svg import Figure, parse, words
from learnkit.views.kit.markup import el
from learnkit.views.kit.palette import GLYPHS, chip
from learnkit.views.kit.registry import Storyboard, view
from learnkit.views.studies.charts import INTERVALS

SMALLEST = 150 * 30  # in pixels: a smaller drawing is a part of a table


@singledispatch
def figure(thing: Any, at: int = 0) -> Figure:
    """The figure of a thing, or of a storyboard at a step. By default, its main drawing."""
    if isinstance(thing, Storyboard):
        return main_drawing(thing.frame(at))
    live = getattr(getattr(thing, "frame", None), "html", None)  # that of a lab
    return main_drawing(Markup(live) if isinstance(live, str) else view(thing))


def main_drawing(html: Markup) -> Figure:
    """The panel whose drawing is the largest, with its words and its legend."""
    root = parse(html)
    panel = max(_all(root, "lk-panel") or [root], key=_largest)
    if _largest(panel) < SMALLEST:
        raise ValueError(
            "This picture has only words and tables, and no drawing to save as SVG. "
            "A lab may draw once you have used it. lk.save_html saves a picture as a page."
        )
    body = Element("div")
    body.extend(each for each in panel.iter("svg") if _largest(each) >= SMALLEST)
    # The legend is wherever the picture names a colour that the drawing uses.
    inks = {shape.get("fill") for shape in body.iter()}
    named = {words(text) for text in body.iter("text")}
    chips = {
        (each[0].text, each[0].get("color")): words(each)[1:].strip()
        for each in _all(root, "lk-chip")[::-1] + _all(panel, "lk-chip")[::-1]
        if len(each) == 1 and each[0].get("color", "") in inks
    }
    legend = [
        el("span", el("span", shape, style=f"color:{ink}"), "\xa0", label)
        for (shape, ink), label in sorted(chips.items(), key=lambda c: GLYPHS.find(c[0][0] or ""))
        if label not in named
    ]
    for key in _all(root, "lk-line-key"):
        legend += [Markup(tostring(line, "unicode")) for line in key]
    head = [words(part) for each in _all(panel, "lk-panel-head") for part in each]
    notes = [*head[1:], *map(words, _all(panel, "lk-note"))]
    caption = " ".join(map(words, _all(root, "lk-narration")))
    return Figure("".join(head[:1]), caption, body, legend, notes)


def _all(element: Element, name: str) -> list[Element]:
    return [each for each in element.iter() if name in each.get("class", "").split()]


def _largest(element: Element) -> float:
    sizes = (
        float(svg.attrib["width"]) * float(svg.attrib["height"]) for svg in element.iter("svg")
    )
    return max(sizes, default=0)


def class_chips(classes: Any) -> list[Markup]:
    return [chip(r, classes) for r in range(len(classes))]


@figure.register
def _study(study: Study) -> Figure:
    return main_drawing(view(study))._replace(notes=[INTERVALS.striptags()])


def meanings(marks: dict[str, str], drawing: Element) -> list[str]:
    """The meanings of those marks that a drawing has."""
    return [meaning for name, meaning in marks.items() if _all(drawing, name)]
