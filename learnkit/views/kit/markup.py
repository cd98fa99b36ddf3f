"""Writing HTML and SVG so that users' text stays text."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup, escape

KIT = Path(__file__).parent
VOID = {"br", "col", "hr", "img", "input", "meta", "wbr"}


def el(spec: str, *children: Any, **attributes: Any) -> Markup:
    """An element, named as in CSS: "td.lk-num". Whatever is not Markup is escaped.

    An attribute's underscores become hyphens, `cls` adds classes, None and False leave it
    out, and a float keeps two decimals.

    >>> el("b.lk-lit", "a < b", data_click="3", title=None)
    Markup('<b class="lk-lit" data-click="3">a &lt; b</b>')
    """
    name, *classes = spec.split(".")
    if more := attributes.pop("cls", None):
        classes.append(escape(more))
    opening = f'{name} class="{" ".join(classes)}"' if classes else name
    for key, value in attributes.items():
        if _present(value):
            text = short(value) if isinstance(value, float) else escape(value)
            opening += f' {key.replace("_", "-")}="{text}"'
    return Markup(f"<{opening}>" if name in VOID else f"<{opening}>{join(*children)}</{name}>")


def join(*children: Any, between: Any = "") -> Markup:
    """Children in a row. Lists and generators are opened; None and False are left out."""
    return Markup(str(escape(between)).join(_flat(children)))


def _flat(children: Any) -> Iterator[str]:
    for child in children:
        if isinstance(child, Markup):
            yield child
        elif isinstance(child, list | tuple | Iterator):
            yield from _flat(child)
        elif _present(child):
            yield escape(str(child))


def _present(value: Any) -> bool:
    return value is not None and value is not False and value is not np.False_


def svg(
    width: float,
    height: float,
    *children: Any,
    label: str,
    reading: Sequence[Any] = (),
    **attributes: Any,
) -> Markup:
    """A drawing. It never shrinks: where it lacks room, it pans.

    A screen reader gets the `label`, and then the `reading`: the drawing's content as lines in
    order, in which a list holds the lines that belong under the line before it.
    """
    box = f"0 0 {short(width)} {short(height)}"
    size = {"width": width, "height": height, "viewBox": box}
    drawing = el("svg.lk-svg", children, **size, role="group", aria_label=label, **attributes)
    return join(drawing, el("div.lk-unseen", _nested(reading)) if reading else None)


def moving(
    key: str,
    x: float,
    y: float,
    *children: Any,
    start: tuple[float, float] | None = None,
    **attributes: Any,
) -> Markup:
    """A part of a drawing, with its origin at (x, y). It glides there from where it last stood.

    It is known by its `key` among its siblings. One that is new in a frame comes from `start`.

    >>> moving("row 3", 10, 20.5)
    Markup('<g data-key="row 3" style="transform:translate(10px,20.5px)"></g>')
    """
    style = f"transform:translate({short(x)}px,{short(y)}px)"
    if start is not None:
        style += f";--lk-start:translate({short(start[0])}px,{short(start[1])}px)"
    return el("g", children, data_key=key, style=style, **attributes)


def _nested(lines: Sequence[Any]) -> Markup:
    items: list[list[Any]] = []
    for line in lines:
        if not isinstance(line, list):
            items.append([line])
        elif line:
            items[-1].append(_nested(line))
    return el("ul", (el("li", item) for item in items))


def short(number: float) -> str:
    """A coordinate or an opacity, free of float noise.

    >>> short(0.1 + 0.2), short(-1e-12), short(12.0)
    ('0.3', '0', '12')
    """
    return f"{round(float(number) + 1e-9, 2) + 0.0:.10g}"


def percent(share: float, decimals: int = 0) -> str:
    """A share as a percentage. Only none is 0% and only all is 100%.

    >>> percent(0.625), percent(0.001), percent(1.0), percent(0.8126, 1)
    ('63%', '<1%', '100%', '81.3%')
    """
    text = f"{100 * share + 1e-9:.{decimals}f}%"
    return {"0%": "<1%", "100%": ">99%"}.get(text, text) if 1e-9 < share < 1 - 1e-9 else text


@cache
def stylesheet() -> str:
    """The kit's .css files, then those that stand beside the other pictures."""
    folders = [KIT.parents[1] / name for name in ("views", "labs", "course/homework")]
    files = [file for folder in folders for file in sorted(folder.rglob("*.css"))]
    files.sort(key=lambda file: file.parent != KIT)
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def script(*more: str) -> str:
    """The JavaScript of a live picture as one module, with any more of the kit's files."""
    names = "layout", "motion", "access", "keys", "controls", "asking", "frame", *more
    return "\n".join((KIT / f"{name}.js").read_text(encoding="utf-8") for name in names)
