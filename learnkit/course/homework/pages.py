"""The pages of a homework: a sheet to fill in, its key, the marked sheet and the report."""

import json
import re
from html import unescape
from pathlib import Path

from markupsafe import Markup

from learnkit.core.writing import write_whole
from learnkit.course import typed
from learnkit.course.homework import uploads
from learnkit.course.homework.record import Assignment, Homework
from learnkit.course.homework.scoring import Score
from learnkit.course.homework.sheets.paper import Paper, Place, draw, draw_key
from learnkit.views import data_table, el, join
from learnkit.views.kit.player import page

HELP = (
    "Work on paper, and type your answers into the shaded cells. Then press “Save my answers”, "
    "and hand in the file that it gives you."
)
# A blank on a marked page: its sign, if it counts, and what the student wrote.
MARKED = re.compile(r'<td class="lk-sheet-blank[^>]*>(?:<[^/][^>]*>([✓✗]) )?([^<]*)')


def write_sheets(homework: Homework, folder: Path) -> None:
    """Write those sheets and keys that the folder lacks."""
    for sheet in homework.sheets:
        key = page(f"Key: {sheet}", el("main.lk", draw_key(sheet.paper, sheet)))
        form = _form_page(sheet, homework.code)
        for name, html in (f"sheets/{sheet.file}", form), (f"keys/{sheet.file}-KEY", key):
            if not (path := folder / f"{name}.html").exists():
                path.parent.mkdir(exist_ok=True)
                write_whole(path, html)


def _form_page(sheet: Assignment, homework: str) -> Markup:
    def field(place: Place) -> Markup:
        return el(
            "textarea",
            name=place.number,
            rows=4 if place.blank.kind in ("rules", "notes") else 1,
            data_kind=place.blank.kind,
            aria_label=str(place),
            maxlength=typed.LONGEST,
            autocomplete="off",
            spellcheck="false",
        )

    bar = el(
        "div.lk-sheet-card.lk-sheet-bar.lk-heading",
        el("button.lk-button.lk-primary", "Save my answers"),
        el("button.lk-button", "Open saved answers"),
        el("input", type="file", hidden=""),
        el("span", "To save, open this file in a web browser.", role="status"),
    )
    stamp = {  # which is copied into the file of answers
        "format": uploads.FORMAT,
        "version": uploads.VERSION,
        "homework": homework,
        "sheet": sheet.code,
        "name": str(sheet),
        "file": f"{sheet.file}-answers.json",
    }
    body = el("div.lk-sheet-card", HELP), draw(sheet.paper, field, sheet), bar
    script = typed.script() + Path(__file__).with_name("form.js").read_text("utf-8")
    return page(
        f"Homework: {sheet}",
        el("main.lk", body, data_stamp=json.dumps(stamp)),
        el("script", Markup(script), type="module"),
    )


def marked_page(score: Score, who: str) -> Markup:
    """The first wrong step with its working, and then the whole sheet with its corrections."""

    def cell(place: Place) -> str:
        text = score.written[place.number]
        if place not in score.verdicts:
            return text
        if score.verdicts[place]:
            return el("span", f"✓ {text}")
        return join(el("del", f"✗ {text}", id=place.number), el("b", place.blank.answer))

    news = [el("h2", score)]
    for first in score.wrong[:1]:
        news += [
            el("p", "The first wrong step: ", el("a", str(first), href=f"#{first.number}")),
            el("p", "You wrote: ", el("b", score.written[first.number] or "nothing")),
            el("p", "The answer is: ", el("b", first.blank.answer or "nothing, in a spare line")),
            el("p", first.blank.working),
            el("p", "Later answers may be wrong only because they build on this one."),
        ]
    body = el("div.lk-sheet-card", news), draw(score.paper, cell, who, el("b", "MARKED"))
    return page(f"Marked: {who}", el("main.lk", body))


def read_marked(paper: Paper, html: str) -> Score | None:
    """What a marked page shows, if it is whole."""
    if len(cells := MARKED.findall(html)) != len(paper.places):
        return None
    shown = Score(paper, {}, {})
    for place, (sign, text) in zip(paper.places, cells, strict=True):
        shown.written[place.number] = unescape(text)
        if sign:
            shown.verdicts[place] = sign == "✓"
    return shown


def report_page(summary: str, missed: list[tuple], problems: list[tuple]) -> Markup:
    """What the class missed most, and the files that need a look."""
    body = (
        el("h2", summary),
        data_table(["problem", "file or student", "why"], problems),
        el("h2", "What the class missed most"),
        data_table(["question", "wrong answers"], missed),
    )
    return page("Homework report", el("main.lk", body))
