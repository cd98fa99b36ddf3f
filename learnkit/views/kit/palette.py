"""How a class looks: a colour, a shape and its label, and never the colour alone."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from learnkit.views.kit.markup import el, short

# Okabe and Ito's colour-blind-safe hues and four more, with a contrast of 3 to 1 in both themes.
COLOURS = (
    *("#2b86cf", "#cc7f00", "#12a07a", "#cc79a7", "#d55e00"),
    *("#2f9dc2", "#8c7ae0", "#94912a", "#a9795b", "#84909e"),
)
# Seven shapes against ten colours: no pair comes twice among seventy classes.
GLYPHS = "●■▲◆▼✚★"
# Each shape but the disc is a few corners, as complex numbers, repeated around its centre.
_SHAPES: Sequence[tuple[int, list[complex]]] = (
    (0, []),
    (4, [0.88 + 0.88j]),
    (3, [-1.25j]),
    (4, [1.15]),
    (3, [1.25j]),
    (4, [1 - 0.4j, 1 + 0.4j, 0.4 + 0.4j]),
    (5, [-1.25j, 0.35 - 0.48j]),
)


def colour(r: int) -> str:
    """The colour of the class at position r."""
    return COLOURS[r % len(COLOURS)]


def glyph(r: int) -> Markup:
    """The shape of class r in its colour, as a character."""
    return el("span.lk-glyph", GLYPHS[r % len(GLYPHS)], style=f"color:{colour(r)}")


def chip(r: int, classes: Sequence[Any] | Any) -> Markup:
    """Class r as its shape and its label."""
    return el("span.lk-chip", glyph(r), "\xa0", str(classes[r]))


def legend(classes: Sequence[Any] | Any) -> Markup:
    """A chip for each class."""
    return el("div.lk-legend", (chip(r, classes) for r in range(len(classes))))


@lru_cache(maxsize=20_000)  # marks keep their place from frame to frame
def outline(r: int, x: float, y: float, radius: float = 5) -> str:
    """The shape of class r around a point, as SVG path data."""
    turns, corners = _SHAPES[r % len(GLYPHS)]
    if points := [radius * c * 1j ** (4 * turn / turns) for turn in range(turns) for c in corners]:
        return f"M{' '.join(f'{short(x + p.real)} {short(y + p.imag)}' for p in points)}z"
    arc, across = f"a{short(radius)} {short(radius)} 0 1 0 ", short(2 * radius)
    return f"M{short(x - radius)} {short(y)}{arc}{across} 0{arc}-{across} 0z"


def mark(
    r: int, x: float, y: float, radius: float = 5, title: Any = None, **attributes: Any
) -> Markup:
    """The shape of class r in its colour, in SVG. A `title` becomes its tooltip."""
    tip = title and el("title", title)
    return el("path", tip, d=outline(r, x, y, radius), fill=colour(r), **attributes)
