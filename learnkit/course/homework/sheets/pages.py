"""The pages of a homework: a sheet to fill in, its key, the marked sheet and the report."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from markupsafe import Markup

from learnkit.course.homework.sheets.paper import NONE, Paper, Place, draw, draw_key
from learnkit.views.kit.markup import el, join, percent
from learnkit.views.kit.player import page

HELP = (
    "Work on paper, and type your answers into the shaded cells. 3/8, 0.375 and 0,375 are all "
    "the same answer, and selectors may come in any order. When you have finished, press "
    "“Save my answers”, and hand in the file that it gives you. You can also print this page."
)


def form_page(paper: Paper, stamp: dict[str, Any]) -> Markup:
    """A student's sheet. The stamp is copied into the file of answers."""

    def field(place: Place) -> Markup:
        rows = 4 if place.blank.kind in ("rules", "notes") else 1
        typing = {"autocapitalize": "off", "autocomplete": "off", "spellcheck": "false"}
        return el("textarea", name=place.number, rows=rows, aria_label=str(place), **typing)

    bar = el(
        "div.lk-sheet-card.lk-sheet-bar",
        el("button", "Save my answers"),
        el("button", "Open saved answers"),
        el("input", type="file", hidden=""),
        el("span", "To save your answers, open this file in a web browser.", role="status"),
    )
    body = el("div.lk-sheet-card.lk-sheet-help", HELP), draw(paper, field, stamp["name"]), bar
    script = Path(__file__).with_name("form.js").read_text(encoding="utf-8")
    return page(
        f"Homework: {stamp['name']}",
        el("main.lk", body, data_stamp=json.dumps(stamp)),
        el("script", Markup(script), type="module"),
    )


def key_page(paper: Paper, who: str) -> Markup:
    """The key of a student's sheet, for marking on paper."""
    return page(f"Key: {who}", el("main.lk", draw_key(paper, who)))


def marked_page(
    paper: Paper, who: str, written: dict[str, str], verdicts: Sequence[tuple[Place, bool]]
) -> Markup:
    """The first wrong step with its working, and then the whole sheet with its corrections."""
    right = {place.number: verdict for place, verdict in verdicts}
    first = next((place for place, verdict in verdicts if not verdict), None)

    def cell(place: Place) -> Any:
        text = written.get(place.number, "")
        if place.number not in right:
            return text
        if right[place.number]:
            return el("span.lk-sheet-right", f"✓ {text}")
        here = first and first.number == place.number and "first"
        return join(el("del", f"✗ {text}", id=here), el("ins", place.blank.answer))

    news = [el("h2", f"{sum(right.values())} of {len(right)} answers are right")]
    if first:
        special = {"": "nothing, as this line is spare", NONE: f"{NONE} (there is none)"}
        answer = special.get(first.blank.answer, first.blank.answer)
        news += [
            el("p", "The first wrong step: ", el("a", str(first), href="#first"), "."),
            el("p", "You wrote: ", el("b", written.get(first.number) or "nothing")),
            el("p", "The answer is: ", el("b", answer)),
            el("p.lk-message.lk-accent", first.blank.working or first.part.task),
            el("p", "Later answers may be wrong only because they build on this one."),
        ]
    body = el("div.lk-sheet-card", news), draw(paper, cell, who, el("b", "MARKED"))
    return page(f"Marked: {who}", el("main.lk", body))


def report_page(
    summary: str, missed: Iterable[tuple[str, int, int, int]], problems: Iterable[Sequence[str]]
) -> Markup:
    """What the class missed most, and the files that need a look."""

    def card(title: str, header: list[str], rows: Iterable[Sequence[Any]]) -> Markup:
        lines = [el("tr", (el("td", cell) for cell in row)) for row in rows]
        head = el("thead", el("tr", (el("th", name) for name in header)))
        table = el("table.lk-table.lk-ruled", head, el("tbody", lines), style="width:100%")
        return el("div.lk-sheet-card", el("h2", title), table if lines else el("p", "None."))

    rows = ((kind, percent(bad / n), f"{bad} of {n}", first) for kind, bad, n, first in missed)
    header = ["question", "wrong", "answers", "students who first went wrong here"]
    body = (
        el("div.lk-sheet-card", el("h1.lk-title", summary)),
        card("The questions that the class missed most", header, rows),
        card("Files that need a look", ["problem", "file or student", "why"], problems),
    )
    return page("Homework report", el("main.lk", body))
