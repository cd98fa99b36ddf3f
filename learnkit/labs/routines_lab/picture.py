"""What each routine makes of one row and one rule."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from learnkit.core.arithmetic import TOLERANCE, Floats, amount, fixed, plural
from learnkit.core.table import Table
from learnkit.rules.engine.treatment import Treatment
from learnkit.rules.holes import Frequencies
from learnkit.rules.rule import Selector, complex_text
from learnkit.views.kit.examples import TABLE_ROWS, sample, sample_note
from learnkit.views.kit.markup import el, join, svg
from learnkit.views.kit.palette import chip, legend, mark
from learnkit.views.kit.pieces import (
    UNKNOWN,
    class_counts,
    columns,
    count_bar,
    data_table,
    meter,
    muted,
    narration,
    note,
    panel,
    stack,
)

MOST_VALUES = 10  # in the table of frequencies
MOST_COLUMNS = 100
MOST_MARKS = 700
Outcomes = dict[int, str | None]  # by column: what became of an unknown cell, None if nothing


@dataclass(frozen=True, eq=False)
class Fate:
    """What one routine did with the row and the rule."""

    treatment: Treatment
    learning: Outcomes
    covered: float  # the share of the row that the rule covers in learning
    counts: Floats  # all that it covers, by class
    working: str  # of the score
    score: float | None
    classifying: Outcomes
    fires: float  # the share of the row, as a case, on which the rule fires


@dataclass(frozen=True, eq=False)
class Scene:
    """A table with blanks, a cell in focus, a rule, and each routine's fate or error."""

    table: Table
    blanked: Collection[tuple[int, int]]
    row: int
    column: int
    selectors: Sequence[Selector]
    target: int
    fates: dict[str, Fate | str]

    @property
    def tested(self) -> list[int]:
        """The columns that the rule tests."""
        return [self.table.X.columns.tolist().index(s.attribute) for s in self.selectors]

    @property
    def holes(self) -> list[int]:
        """The row's unknown columns that are worth a word: those tested, or else one other."""
        unknown = np.flatnonzero(np.isnan(self.table.cells[self.row])).tolist()
        unknown = [a for a in unknown if self.table.attributes[a].testable]
        tested = [a for a in unknown if a in self.tested]
        return tested or ([self.column] if self.column in unknown else unknown[:1])


def routines_view(scene: Scene) -> Markup:
    """The table to click on, beside a panel for each routine."""
    full = max((f.counts.sum() for f in scene.fates.values() if isinstance(f, Fate)), default=0)
    rows = (_routine(name, fate, scene, full) for name, fate in scene.fates.items())
    header = ["routine", "the row in learning", "the rule's score", "as a new case"]
    fates = el("div.lk-fates", data_table(header, rows))
    table = _small(scene) if len(scene.table) <= TABLE_ROWS else _large(scene)
    right = panel(
        "What each routine does", fates, aside="covered and matched: by the rule", focus=True
    )
    both = columns([table, _frequencies(scene)], right, widths=(38, 62), least=(300, 380))
    return stack(narration(_sentence(scene)), both)


def _sentence(scene: Scene) -> Markup:
    table = scene.table
    rule = el("b", f"IF {complex_text(scene.selectors)} THEN {table.classes[scene.target]}")
    names = " and ".join(str(table.attributes[a].name) for a in scene.holes)
    row = f"Row {table.index[scene.row]} " + (f"lacks {names}" if names else "is complete")
    fates = [fate for fate in scene.fates.values() if isinstance(fate, Fate)]
    scores = sorted({fixed(f.score) for f in fates if f.score})
    if not scores:
        return join(row, ". ", rule, " covers no example.")
    if len(scores) == 1 and all(fate.score for fate in fates):
        return join(row, ". ", rule, f" scores {scores[0]} under every routine.")
    span = scores[0] if len(scores) == 1 else f"from {scores[0]} to {scores[-1]}"
    return join(row, ". ", rule, f" scores {span}, depending on the routine.")


def _cell(scene: Scene, i: int, a: int) -> Markup:
    table, unknown = scene.table, np.isnan(scene.table.cells[i, a])
    name = f"row {table.index[i]}, {table.attributes[a].name}: {table.text(i, a)}"
    tip = unknown and (i, a) not in scene.blanked and "unknown in the table itself"
    text = UNKNOWN if unknown else table.text(i, a)
    return el("td", text, data_click=f"cell:{i}:{a}", title=tip, aria_label=name)


def _small(scene: Scene) -> Markup:
    table = scene.table
    shown = range(min(len(table.attributes), MOST_COLUMNS))
    rows = (
        el(
            "tr",
            el(
                "td",
                muted(str(table.index[i])),
                data_click=f"row:{i}",
                aria_label=f"row {table.index[i]}",
            ),
            (_cell(scene, i, a) for a in shown),
            el("td", chip(table.y[i], table.classes)),
            cls=i == scene.row and "lk-lit",
            data_reveal=i == scene.row and "",
        )
        for i in range(len(table))
    )
    header = ["row", *(str(table.attributes[a].name) for a in shown), str(table.target)]
    hint = el("span.lk-live", "click a cell to blank or restore it")
    body = el("div.lk-dense.lk-tight", data_table(header, rows))
    return panel("Examples", body, aside=hint, height=min(20 * (len(table) + 1), 300))


def _large(scene: Scene) -> Markup:
    """A mark for each example, and the chosen one's cells."""
    table, across = scene.table, 28
    rows = sample(len(table), MOST_MARKS)
    rows = rows[np.argsort(table.y[rows], kind="stable")]
    doubtful = np.isnan(table.cells[:, scene.tested]).sum(axis=1)

    def example(at: int, i: int) -> Markup:
        x, y = 11 * (at % across), 11 * (at // across)
        kind = "lk-chosen" if i == scene.row else "lk-doubtful" if doubtful[i] else "lk-clear"
        box = el("rect", x=x + 0.5, y=y + 0.5, width=10, height=10, cls=kind)
        name = f"row {table.index[i]}, {table.classes[table.y[i]]}" + ", unknown" * bool(
            doubtful[i]
        )
        dot = mark(table.y[i], x + 5.5, y + 5.5, 3)
        return el("g", box, dot, data_click=f"row:{i}", aria_label=name)

    marks = (example(at, i) for at, i in enumerate(rows.tolist()))
    grid = svg(11 * across, 11 * -(-len(rows) // across), marks, label=plural(len(rows), "example"))
    key = note("Boxed: the rule tests a value that is unknown there.")
    tested = dict.fromkeys(scene.tested)
    order = list({**tested, **dict.fromkeys(range(len(table.attributes)))})[:MOST_COLUMNS]
    cells = (
        el("tr", el("td", muted(str(table.attributes[a].name))), _cell(scene, scene.row, a))
        for a in order
    )
    return join(
        panel(
            "Examples",
            grid,
            len(table.classes) <= 6 and legend(table.classes),
            key,
            sample_note(len(table), MOST_MARKS),
            aside=el("span.lk-live", "click one"),
            height=170,
        ),
        panel(
            join(f"Row {table.index[scene.row]}\u2002", chip(table.y[scene.row], table.classes)),
            el("div.lk-dense.lk-tight", data_table(None, cells)),
            aside=el("span.lk-live", "click to blank or restore"),
            height=90,
        ),
    )


def _frequencies(scene: Scene) -> Markup | None:
    """The counts from which Common, Fraction and Random work."""
    table, a = scene.table, (*scene.holes, *scene.tested)[0]
    attribute, r = table.attributes[a], table.y[scene.row]
    if not attribute.testable:
        return None
    F = Frequencies.count(table, a).in_intervals()
    own = F.by_class[r] * (~np.isnan(table.cells[table.y == r, a])).any()
    shown = np.sort(np.argsort(-F.overall, kind="stable")[:MOST_VALUES])
    words = (str(v) if attribute.values else attribute.text(v) for v in F.values[shown])
    rows = [
        [chip(r, table.classes), *map(amount, own[shown])],
        ["all", *map(amount, F.overall[shown])],
    ]
    body = data_table(["class", *words], rows, numeric=range(1, len(shown) + 1))
    about = ["by interval"] * (not attribute.values)
    about += [f"{MOST_VALUES} of {len(F.values)}"] * (len(F.values) > MOST_VALUES)
    title = f"Known values of {attribute.name}"
    return panel(title, el("div.lk-dense", body), aside=" · ".join(about))


def _routine(name: str, fate: Fate | str, scene: Scene, full: float) -> Markup:
    title = el("td", el("b", name))
    if isinstance(fate, str):
        return el("tr", title, el("td", el("div.lk-message.lk-bad", fate), colspan=3))
    classes = scene.table.classes
    counts = el(
        "div", class_counts(fate.counts, classes), " ", count_bar(fate.counts, classes, full, 36)
    )
    score = (
        join(muted(fate.working), " ", el("b.lk-whole", f"= {fixed(fate.score)}"))
        if fate.score
        else None
    )
    return el(
        "tr",
        title,
        el("td", _phase(fate.learning, "covered", fate.covered, fate, scene)),
        el("td.lk-fate-score", counts, el("div", score or muted("covers nothing"))),
        el("td", _phase(fate.classifying, "matched", fate.fires, fate, scene)),
        data_routine=name,
    )


def _phase(outcomes: Outcomes, verb: str, share: float, fate: Fate, scene: Scene) -> Markup:
    """What became of the row's unknown cells, and how much of it the rule then matches."""
    words = [outcomes[a] or _left_unknown(fate.treatment) for a in scene.holes]
    did = "; ".join(dict.fromkeys(words)) or "has nothing to do"
    part = "none" if share < TOLERANCE else "all" if share > 1 - TOLERANCE else amount(share)
    matched = meter(share, width=20), " ", part, muted(f" {verb}")
    return join(el("div", did), el("div", matched))


def _left_unknown(treatment: Treatment) -> str:
    if treatment.routine.tests_unknown:
        return "keeps ? as a value"
    return f"lets ? pass {treatment.satisfied}"
