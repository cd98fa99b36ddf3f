"""Turn a live picture into one that survives in a saved, untrusted notebook.

Such a notebook loses stylesheets, classes, var() and inline SVG. So each rule of the
stylesheet is written onto the elements that it matches, and each drawing becomes an image.
"""

import re
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from typing import Any

from markupsafe import Markup

from learnkit.views.kit.markup import VOID, el, stylesheet
from learnkit.views.kit.registry import view

Node = tuple[str, frozenset[str]]  # an element's name and classes
Path = tuple[Node, ...]  # from the outermost element down to one

TAG = re.compile(r"""(</?[a-zA-Z](?:"[^"]*"|'[^']*'|[^>"'])*>)""")
ATTRIBUTE = re.compile(r"""([\w:-]+)(?:=("[^"]*"|'[^']*'))?""")
LIVE_ONLY = re.compile(r"data-|aria-|tabindex$|role$|type$")
VARIABLES = dict(re.findall(r"(?m)^  (--[\w-]+): (.*);$", stylesheet().replace('"', "'")))
STRESSED = {"lk-lit", "lk-picked", "lk-marked", "lk-title", "lk-panel-title"}
# An image inherits nothing, so it takes its paper and ink from the page's colour scheme.
IMAGE_STYLE = (
    "color-scheme:light dark;background:Canvas;color:CanvasText;"
    "font-family:'Segoe UI','Helvetica Neue',Arial,sans-serif;"
)


def still(thing: Any) -> Markup:
    """The still of anything that has a view, or of Markup that you drew yourself."""
    return Markup(_content(iter(TAG.split(str(el("div.lk", view(thing))))), (), drawing=False))


def _content(parts: Iterator[str], path: Path, drawing: bool) -> str:
    """The texts and elements up to the tag that closes the last element of the path."""
    content = ""
    for part in takewhile(lambda part: not part.startswith("</"), parts):
        if part.startswith("<"):
            content += _element(part, parts, path, drawing)
        else:
            content += part if drawing else _words(part, path)
    return content


def _element(tag: str, parts: Iterator[str], above: Path, drawing: bool) -> str:
    (name, _), *pairs = ATTRIBUTE.findall(tag)
    kept = {key: value[1:-1].replace('"', "&#34;") for key, value in pairs}
    label, classes = kept.get("aria-label", ""), frozenset(kept.pop("class", "").split())
    path, image = (*above, (name, classes)), name == "svg" and not drawing
    inside = "" if name in VOID or tag.endswith("/>") else _content(parts, path, drawing or image)
    if "lk-live" in classes:
        return ""
    kept["style"] = style_of(path, kept.get("style", "")).rstrip(";")
    if image:
        kept |= {"xmlns": "http://www.w3.org/2000/svg", "style": IMAGE_STYLE + kept["style"]}
    shown = (
        f' {key}="{value}"' for key, value in kept.items() if value and not LIVE_ONLY.match(key)
    )
    html = f"<{name}{''.join(shown)}>" + ("" if name in VOID else f"{inside}</{name}>")
    gap = " " if "display:flex" in _style(above) else ""  # which needs no style
    return (_image(html, label) if image else html) + gap


def _words(text: str, path: Path) -> str:
    """Text that still reads where a code host removes every style attribute."""
    if not text.strip():
        return text
    # MathJax finds no formula whose delimiters lie in elements of their own.
    text = re.sub(r"[$\\]", r"<span>\g<0></span>", text)
    looks = {look for _, classes in path for look in classes}
    if looks & STRESSED:
        text = f'<b style="font-weight:inherit">{text}</b>'
    return f"<s>{text}</s>" if "lk-gone" in looks else text


def _image(drawing: str, label: str) -> str:
    drawing = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "\ufffd", drawing)  # XML forbids these
    if "<text" not in drawing:  # only words need paper that is sure to suit their ink
        drawing = drawing.replace("background:Canvas;", "", 1)
    source = "data:image/svg+xml;base64," + b64encode(drawing.encode()).decode()
    return f'<img alt="{label}" style="display:block;max-width:none;margin:0" src="{source}">'


def style_of(path: Path, own: str) -> str:
    """The style of the last element of a path: the stylesheet's and then its own, with no var()."""
    return _literal(_style(path) + re.sub(r";--[^;]*", "", own))


@cache
def _style(path: Path) -> str:
    """The declarations that reach the last element of a path, the strongest last."""
    merged: dict[str, str] = {}
    for selector, declarations in _rules():
        for key, value in declarations if _matches(selector, path) else ():
            merged.pop(key, None)
            merged[key] = value
    return "".join(f"{key}:{value};" for key, value in merged.items() if not key.startswith("--"))


def _matches(selector: list[str], path: Path) -> bool:
    """Whether a selector, such as [".lk-table", ">", "tr.lk-lit"], names the end of a path."""
    *above, last = selector
    name, *classes = last.split(".")
    if not (path and name in ("", path[-1][0]) and path[-1][1].issuperset(classes)):
        return False
    if above[-1:] == [">"]:
        return _matches(above[:-1], path[:-1])
    return not above or any(_matches(above, path[:end]) for end in range(1, len(path)))


@cache
def _rules() -> list[tuple[list[str], list[tuple[str, str]]]]:
    """The rules made of names, classes, spaces and ">" alone, the most specific last."""
    css = re.sub(r"(?s)/\*.*?\*/", "", stylesheet().replace('"', "'"))
    css = re.sub(r"(?m)^@(.*\{\n(.*\n)*?\}|.*)", "", css)  # an @-rule is a line, or ends at "}"
    rules = [
        (selector, re.findall(r"([\w-]+): ([^;]+);", body))
        for selectors, body in re.findall(r"([^{}]+)\{([^{}]*)\}", css)
        for selector in re.sub(r"\([^)]*\)", "", selectors).split(",")
        if re.fullmatch(r"[\w\s.>-]+", selector)
    ]
    rules.sort(key=lambda rule: (rule[0].count("."), len(re.findall(r"(^|\s)\w", rule[0]))))
    return [(selector.split(), declarations) for selector, declarations in rules]


def _literal(style: str) -> str:
    """Replace each var() by its value in the stylesheet, or else by its fallback."""
    while found := re.search(r"var\((--[\w-]+)(?:, ([^()]*))?\)", style):
        style = style.replace(found[0], VARIABLES.get(found[1]) or found[2] or "inherit")
    return style


@dataclass(frozen=True, repr=False)
class Picture:
    """A picture that needs no kernel."""

    html: Markup
    of: str

    def __repr__(self) -> str:
        return f"<Picture of {self.of}>"

    def _repr_html_(self) -> str:
        return str(still(self.html))


@view.register
def _picture(thing: Picture, pick: str = "") -> Markup:
    return thing.html
