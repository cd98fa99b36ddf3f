"""The table to click on, and what each routine makes of one row and one rule."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from markupsafe import Markup

from learnkit import views
from learnkit.core.arithmetic import TOLERANCE, amount, fixed, proportions
from learnkit.core.messages import listed
from learnkit.labs.parts import paged
from learnkit.rules.engine.treatment import Treated, Treatment
from learnkit.rules.evaluation import Evaluation
from learnkit.rules.holes import Frequencies
from learnkit.rules.rule import complex_text
from learnkit.views import chip, data_table, el, join, muted, panel

if TYPE_CHECKING:
    from learnkit.labs.routines_lab.lab import SixRoutines

MOST_VALUES = 10  # in the table of frequencies
MOST_COLUMNS = 100


def routines_view(lab: SixRoutines) -> Markup:
    """The examples beside a line for each routine."""
    table, obstacle = lab.table, lab.obstacle()
    tested = [lab.language.column[s.attribute] for s in lab.selectors]
    # The row's unknown columns that are worth a word: those tested, or else one other.
    unknown = np.flatnonzero(table.X.iloc[lab.row].isna()).tolist()
    clicked = [a for a in unknown if a == lab.column]
    holes = [a for a in unknown if a in tested] or clicked or unknown[:1]

    lines, scores = [], {}
    for name in lab.routines:
        try:
            cells, scores[name] = _fate(lab, name, holes, scored=not obstacle)
        except Exception as error:  # a student's bug belongs in its own line
            cells = el("td.lk-bad", f"{type(error).__name__}: {error}", colspan=3)
        lines.append(el("tr", el("td", el("b", name)), cells, data_routine=name))
    header = ["routine", "the row in learning", "the rule's score", "as a new case"]
    fates = panel(
        "What each routine does",
        el("div.lk-fates.lk-ruled", data_table(header, lines)),
        aside="covered and matched: by the rule",
        main=True,
    )

    names = " and ".join(str(table.attributes[a].name) for a in holes)
    sentence = views.narration(
        f"Row {table.index[lab.row]} ",
        f"lacks {names}. " if holes else "is complete. ",
        el("b", f"IF {complex_text(lab.selectors)} THEN {lab.target.value}"),
        f" is never tried, because {obstacle}." if obstacle else _span(scores),
    )
    examples = [_examples(lab, tested), _frequencies(lab, [*holes, *tested][0])]
    return views.stack(sentence, views.columns(examples, fates, widths=(38, 62), least=(300, 380)))


def _span(scores: dict[str, str]) -> str:
    """How far the routines differ. A rule that covers nothing has no score."""
    found = sorted(set(scores.values()) - {""})
    if not found:
        return " covers no example."
    if len(found) > 1:
        return f" scores from {found[0]} to {found[-1]}, depending on the routine."
    if empty := [name for name, score in scores.items() if not score]:
        return f" scores {found[0]}, but covers no example under {listed(empty)}."
    return f" scores {found[0]} under every routine."


def _fate(lab: SixRoutines, name: str, holes: list[int], scored: bool) -> tuple[Markup, str]:
    """One routine's three cells, and its score of the rule."""
    table, target, selectors = lab.table, lab.target.index, lab.selectors if scored else []
    treatment = Treatment.fit(table, lab.routines[name], lab.sensitive.value)

    def phase(treated: Treated, row: int, verb: str) -> Markup:
        examples, by_column = treated
        words = [
            by_column[a].outcome(sum(by_column[a].rows < row)) or treatment.left_unknown
            for a in holes
            if a in by_column  # a column with no known value is not treated
        ]
        share = examples.shares(selectors)[row]
        part = {"0": "none", "1": "all"}.get(amount(share), amount(share))
        reach = scored and el("div", views.meter(share, width=20), f" {part} ", muted(verb))
        return el("td", "; ".join(dict.fromkeys(words)) or "has nothing to do", reach)

    learning = examples, _ = treatment.for_learning(table, selectors)
    counts, score = examples.counts(examples.cover(selectors)), ""
    working = muted("covers nothing" if scored else "none")
    if scored and counts.sum() > TOLERANCE:
        laplace = Evaluation("laplace", proportions(table.class_counts))
        score = fixed(laplace.of(counts, target))
        working = join(
            el("div", views.class_counts(counts, table.classes)),
            muted(laplace.working(counts, target)),
            " ",
            el("b.lk-whole", f"= {score}"),
        )
    case = treatment.for_classifying(table.cells[[lab.row]], selectors)
    cells = phase(learning, lab.row, "covered"), el("td", working), phase(case, 0, "matched")
    return join(cells), score


def _examples(lab: SixRoutines, tested: list[int]) -> Markup:
    """A page of the table. A wide one begins with the columns of the rule."""
    table, columns = lab.table, range(len(lab.table.attributes))
    first = tested if len(columns) > 4 else []
    shown = list(dict.fromkeys([*first, *columns]))[:MOST_COLUMNS]
    page, pager = paged(len(table), lab.row, "row")
    values = table.X.iloc[page].to_numpy(object)

    def cell(i: int, a: int) -> Markup:
        text = views.value_text(values[i - page.start, a])
        name = f"row {table.index[i]}, {table.attributes[a].name}: {table.text(i, a)}"
        return el("td", text, data_click=f"cell:{i}:{a}", aria_label=name)

    def row(i: int) -> Markup:
        label = el("td", muted(str(table.index[i])), data_click=f"row:{i}")
        cells = label, el("td", chip(table.y[i], table.classes)), (cell(i, a) for a in shown)
        return el("tr", cells, cls=i == lab.row and "lk-lit", data_reveal=i == lab.row and "")

    header = ["row", *map(str, [table.target, *table.X.columns[shown]])]
    body = el("div.lk-dense.lk-tight", data_table(header, map(row, range(len(table))[page])))
    hint = el("span.lk-live", "click a cell to blank or restore it")
    return panel("Examples", body, aside=hint, height=300, foot=pager)


def _frequencies(lab: SixRoutines, a: int) -> Markup | None:
    """The counts from which Common, Fraction and Random work."""
    table, attribute, r = lab.table, lab.table.attributes[a], lab.table.y[lab.row]
    if not attribute.testable:
        return None
    F = Frequencies.count(table, a).in_intervals()
    shown = np.sort(np.argsort(-F.overall, kind="stable")[:MOST_VALUES])
    rows = [["all", *map(amount, F.overall[shown])]]
    if not np.isnan(table.cells[table.y == r, a]).all():
        rows.insert(0, [chip(r, table.classes), *map(amount, F.by_class[r, shown])])
    body = data_table(["class", *map(views.value_text, F.values[shown])], rows)
    about = f"{len(shown)} of {len(F.values)}" if attribute.values else "by interval"
    return panel(f"Known values of {attribute.name}", el("div.lk-dense", body), aside=about)
