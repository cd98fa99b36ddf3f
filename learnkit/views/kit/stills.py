"""Turn a live picture into one that survives in a saved, untrusted notebook.

Such a notebook loses stylesheets, classes, var() and inline SVG. So each rule of the
stylesheet is written onto the elements that it matches, and each drawing becomes an image.
"""

import re
from base64 import b64encode
from dataclasses import dataclass
from functools import cache
from typing import Any

from markupsafe import Markup

from learnkit.views.kit.markup import VOID, el, stylesheet
from learnkit.views.kit.registry import view

Node = tuple[str, frozenset[str]]  # an element's name and classes
Selector = tuple[Node | None, ...]  # None stands for ">"

TAG = re.compile(r"""<(/?)([a-zA-Z][\w:-]*)((?:"[^"]*"|'[^']*'|[^>"'])*?)(/?)>""")
ATTRIBUTE = re.compile(r"""([\w:-]+)(?:=("[^"]*"|'[^']*'))?""")
LIVE_ONLY = re.compile(r"data-|aria-|tabindex$|role$|type$")
STRESSED = {"lk-lit", "lk-picked", "lk-marked", "lk-title", "lk-panel-title"}
# An image inherits nothing, so it takes its paper and ink from the page's colour scheme.
IMAGE_STYLE = (
    "color-scheme:light dark;background:Canvas;color:CanvasText;"
    "font-family:'Segoe UI','Helvetica Neue',Arial,sans-serif;"
)


def still(thing: Any) -> Markup:
    """The still of anything that has a view, or of Markup that you drew yourself."""
    html = str(el("div.lk", view(thing)))
    out: list[str] = []
    path: list[Node] = []
    opened: list[tuple[int, dict[str, str]]] = []  # where each open element starts in out
    done = 0
    for tag in TAG.finditer(html):
        closing, name, rest, empty = tag.groups()
        drawing = any(above == "svg" for above, _ in path)
        text, done = html[done : tag.start()], tag.end()
        out.append(text if drawing or not text else _words(text, path))
        if not closing:
            attributes = {k: v[1:-1].replace('"', "&#34;") for k, v in ATTRIBUTE.findall(rest)}
            path.append((name, frozenset(attributes.pop("class", "").split())))
            opened.append((len(out), attributes))
            out.append(_opening(tuple(path), attributes, image=name == "svg" and not drawing))
        if closing or empty or name in VOID:
            (name, classes), (start, attributes) = path.pop(), opened.pop()
            out.append("" if name in VOID else f"</{name}>")
            if "display:flex" in _style(tuple(path)):  # a gap that needs no style
                out.append(" ")
            if "lk-live" in classes:
                del out[start:]
            elif name == "svg" and not any(above == "svg" for above, _ in path):
                out[start:] = [_image("".join(out[start:]), attributes)]
    return Markup("".join(out))


def _words(text: str, path: list[Node]) -> str:
    """Text that still reads where a code host removes every style attribute."""
    # MathJax finds no formula whose delimiters lie in elements of their own.
    text = re.sub(r"[$\\]", r"<span>\g<0></span>", text)
    if text.isspace():
        return text
    if any(classes & STRESSED for _, classes in path):
        text = f'<b style="font-weight:inherit">{text}</b>'
    return f"<s>{text}</s>" if any("lk-gone" in classes for _, classes in path) else text


def _opening(path: tuple[Node, ...], attributes: dict[str, str], image: bool) -> str:
    kept = {key: value for key, value in attributes.items() if not LIVE_ONLY.match(key)}
    style = style_of(path, kept.pop("style", ""))
    if image:
        kept["xmlns"], style = "http://www.w3.org/2000/svg", IMAGE_STYLE + style
    if style:
        kept["style"] = style.rstrip(";")
    return "<" + " ".join([path[-1][0], *(f'{key}="{value}"' for key, value in kept.items())]) + ">"


def style_of(path: tuple[Node, ...], own: str) -> str:
    """The style of the last element of a path: the stylesheet's and then its own, with no var()."""
    return _literal(_style(path) + re.sub(r";--[^;]*", "", own))


def _image(drawing: str, attributes: dict[str, str]) -> str:
    drawing = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "\ufffd", drawing)  # XML forbids these
    if "<text" not in drawing:  # only words need paper that is sure to suit their ink
        drawing = drawing.replace("background:Canvas;", "", 1)
    source = "data:image/svg+xml;base64," + b64encode(drawing.encode()).decode()
    style = "display:block;max-width:none;margin:0;border-radius:4px"
    return f'<img alt="{attributes.get("aria-label", "")}" style="{style}" src="{source}">'


@cache
def _style(path: tuple[Node, ...]) -> str:
    """The declarations that reach the last element of a path, the strongest last."""
    merged: dict[str, str] = {}
    for selector, declarations in _rules():
        if _matches(selector, path):
            for key, value in declarations.items():
                merged.pop(key, None)
                merged[key] = value
    return "".join(f"{key}:{value};" for key, value in merged.items() if not key.startswith("--"))


def _matches(selector: Selector, path: tuple[Node, ...]) -> bool:
    last, above = selector[-1], selector[:-1]
    if not (path and last and last[0] in ("", path[-1][0]) and last[1] <= path[-1][1]):
        return False
    if above and above[-1] is None:
        return _matches(above[:-1], path[:-1])
    return not above or any(_matches(above, path[:end]) for end in range(1, len(path)))


@cache
def _rules() -> list[tuple[Selector, dict[str, str]]]:
    """The rules made of names, classes, spaces and ">" alone, the most specific last."""
    css = re.sub(r"/\*.*?\*/", "", stylesheet(), flags=re.DOTALL)
    css = re.sub(r"(?m)^@(.*\{\n(.*\n)*?\}|.*)", "", css)  # an @-rule is a line, or ends at "}"
    rules = []
    for selectors, body in re.findall(r"([^{}]+)\{([^{}]*)\}", css):
        pairs = re.findall(r"([\w-]+)\s*:\s*([^;]+)", " ".join(body.replace('"', "'").split()))
        declarations = {key: value.strip() for key, value in pairs}
        for selector in re.sub(r"\([^)]*\)", "", selectors).split(","):
            if re.fullmatch(r"[\w\s.>-]+", selector):
                words = re.findall(r"[\w.-]+|>", selector)
                weight = selector.count("."), sum(word[0].isalpha() for word in words)
                rules.append((weight, tuple(map(_node, words)), declarations))
    return [rule[1:] for rule in sorted(rules, key=lambda rule: rule[0])]


def _node(word: str) -> Node | None:
    name, *classes = word.split(".")
    return None if word == ">" else (name, frozenset(classes))


@cache
def _variables() -> dict[str, str]:
    return {k: v for _, rule in _rules() for k, v in rule.items() if k.startswith("--")}


def _literal(style: str) -> str:
    """Replace each var() by its value in the stylesheet, or else by its fallback."""
    variable = re.compile(r"var\((--[\w-]+)(?:,\s*((?:[^()]|\([^()]*\))*))?\)")
    while found := variable.search(style):
        style = style.replace(found[0], _variables().get(found[1], found[2] or "inherit"))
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
