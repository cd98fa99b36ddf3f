"""A figure as SVG that any program draws: attributes only, and dark ink on white."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

from markupsafe import Markup

from learnkit.views.kit.markup import VOID, el, join, short
from learnkit.views.kit.stills import Node, style_of
from learnkit.views.trees.boxes import text_width

INK, QUIET = "#1b1f24", "#555b64"
MARGIN, LINE, NARROWEST = 14, 21, 480  # in pixels
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
DRAWN = re.compile(  # the attributes that say where a shape is, and how it looks
    r"[xy][12]?|c[xy]|r[xy]?|d|points|width|height|transform|opacity"
    r"|(fill|stroke)(-\w+)?|font-(size|style|weight)|text-(anchor|decoration)"
)


class Figure(NamedTuple):
    """From the top down: a title, a caption, drawings or tables, a legend, and notes."""

    title: str
    caption: str
    body: Element  # as `parse` gives it
    legend: Sequence[Element] = ()
    notes: Sequence[str] = ()


def parse(html: Markup) -> Element:
    """What a picture shows, with the look of each element written into its attributes."""
    closed = re.sub(rf"<({'|'.join(VOID)})\b([^>]*?)/?>", r"<\1\2/>", el("div.lk", html))
    root = fromstring(NOT_XML.sub("\ufffd", closed))
    _settle(root, ())
    return root


def _settle(element: Element, above: tuple[Node, ...]) -> None:
    look, classes = element.attrib, frozenset(element.get("class", "").split())
    if element.tag == "title" or classes & {"lk-live", "lk-unseen"}:
        element.tag, element.text, element[:] = "unseen", None, []
    path = (*above, (element.tag, classes))
    style = style_of(path, look.get("style", "")).replace("currentColor", INK).replace("px", "")
    look |= re.findall(r"([\w-]+):\s*([^;]+)", style)
    for paint in {"fill", "stroke"} & look.keys():
        look[paint] = {"Canvas": "white", "transparent": "none"}.get(look[paint], look[paint])
        if look[paint].startswith("rgba"):
            *channels, look[f"{paint}-opacity"] = re.findall(r"[\d.]+", look[paint])
            look[paint] = "#" + bytes(map(int, channels)).hex()
    if element.tag in ("b", "th") or look.get("font-weight") in ("600", "700"):
        look["font-weight"] = "bold"
    for child in element:
        _settle(child, path)


def size_of(drawing: Element) -> tuple[float, float]:
    return float(drawing.attrib["width"]), float(drawing.attrib["height"])


def having(element: Element, name: str) -> list[Element]:
    """All within an element that have this CSS class."""
    return [each for each in element.iter() if name in each.get("class", "").split()]


def as_svg(figure: Figure) -> str:
    """The whole file."""
    body = list(_blocks(figure.body))
    room = max(NARROWEST, *(width for width, _, _ in body))
    blocks = [
        *_paragraph(figure.title, room, 17, font_weight="bold"),
        *_paragraph(figure.caption, room, 14),
        (0, 8, Markup()),
        *body,
        *_legend(figure.legend, room),
        *(line for note in figure.notes for line in _paragraph(note, room, 13, fill=QUIET)),
    ]
    parts, y = [], float(MARGIN)
    for _, height, content in blocks:
        parts.append(el("g", content, transform=f"translate({MARGIN} {short(y)})"))
        y += height
    width, height = round(max(w for w, _, _ in blocks) + 2 * MARGIN), round(y + MARGIN)
    page = el(
        "svg",
        el("title", figure.title),
        el("rect", width=width, height=height, fill="white"),
        el("g", parts, fill=INK, font_family="Arial, Helvetica, sans-serif", font_size=13),
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
    )
    return NOT_XML.sub("\ufffd", page)


Block = tuple[float, float, Markup]  # a width, a height, and what is drawn within them


def _blocks(element: Element) -> Iterator[Block]:
    if element.tag == "svg":
        yield *size_of(element), _shapes(element)
    elif element.tag == "table":
        yield _table(element)
    elif "lk-note" in element.get("class", "").split():
        yield from _paragraph(words(element), NARROWEST, 13, fill=QUIET)
    else:
        for child in element:
            yield from _blocks(child)


def _shapes(parent: Element) -> Markup:
    """A drawing's content, without what only a browser needs."""
    return join(
        el(
            shape.tag,
            "".join(shape.itertext()) if shape.tag == "text" else _shapes(shape),
            **{key: value for key, value in shape.items() if DRAWN.fullmatch(key)},
        )
        for shape in parent
        if shape.tag != "unseen"
    )


def words(element: Element) -> str:
    """The text within an element."""
    return " ".join("".join(element.itertext()).split())


def _paragraph(text: str, room: float, size: int, **look: str) -> Iterator[Block]:
    """Wide letters may overrun the room. The page then grows."""
    for line in textwrap.wrap(text, int(2 * room / size)):
        yield (
            text_width(line) * size / 13,
            size + 6,
            el("text", line, y=size, font_size=size, **look),
        )


def _legend(keys: Sequence[Element], room: float) -> Iterator[Block]:
    pitch = 22 + max(map(text_width, map(words, keys)), default=0)
    abreast = int(room / pitch) or 1
    for at in range(0, len(keys), abreast):
        line = enumerate(keys[at : at + abreast])
        yield (
            max(room, pitch),
            LINE,
            join(el("text", _runs(key), x=pitch * n, y=13) for n, key in line),
        )


def _runs(element: Element) -> Markup:
    """Marked-up words as the content of a text element."""
    look = {"font_weight": element.get("font-weight"), "fill": element.get("color")}
    inside = join(
        element.tag == "div" and " ",
        element.text,
        ([_runs(child), child.tail] for child in element),
    )
    return el("tspan", inside, **look) if inside and any(look.values()) else inside


def _table(table: Element) -> Block:
    """An HTML table, with a rule under its head. No cell wraps."""
    rows, x, parts = list(table.iter("tr")), 0.0, list[Markup]()
    for column in zip(*rows, strict=True):
        parts += (el("text", _runs(cell), x=x, y=LINE * n) for n, cell in enumerate(column, 1))
        x += 14 + max(text_width(words(cell)) for cell in column)
    return x, LINE * len(rows) + 12, join(parts, el("path", d=f"M0 {LINE + 5}H{x}", stroke=QUIET))
