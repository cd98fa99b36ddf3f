"""A meta-database, the meta-rules learned from it, and what they promise and deliver."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup
from numpy.typing import NDArray

from learnkit.core.arithmetic import TOLERANCE, Floats, Ints, plural
from learnkit.rules import CN4
from learnkit.studies.words import cut
from learnkit.views.kit.examples import TABLE_ROWS, sample, sample_note
from learnkit.views.kit.markup import el, join, percent, short, svg
from learnkit.views.kit.palette import chip, colour, legend, mark, outline
from learnkit.views.kit.pieces import (
    badge,
    columns,
    data_table,
    meter,
    muted,
    narration,
    panel,
    stack,
    table_row,
)
from learnkit.views.rules.rule_tables import rule_table

STRIP, PITCH = 700, 22  # pixels for all the meta-objects, and for one base learner
SHAPE = 7  # pixels for a meta-object whose wrong decisions show their class's shape


@dataclass(frozen=True, eq=False)
class Outcome:
    """What follows from one meta-database."""

    source: str  # in-sample or out-of-fold
    decisions: dict[str, Ints]  # by base learner
    truth: Ints
    index: pd.Index
    classes: NDArray[Any]
    meta: CN4
    scores: Floats  # the meta-classifier, the vote, each base learner × the meta-database, the test
    tested: int


def leakage_view(outcome: Outcome, about: str = "") -> Markup:
    """The meta-database above its rules and scores."""
    promised, delivered = map(percent, outcome.scores[0])
    heard = dict.fromkeys(s.attribute for rule in outcome.meta.rules_ for s in rule.selectors)
    whom = join([el("b", str(name)) for name in heard], between=", ") or "nobody"
    sentence = (
        f"Learned from {outcome.source} decisions, the meta-rules listen to ",
        whom,
        f". They score {promised} on the meta-database and {delivered} on the test set.",
    )
    rows = len(outcome.truth)
    small, shaped = rows <= TABLE_ROWS, len(outcome.classes) > 2
    sign = "✗" if small else f"one in each column; a {'shape' if shaped else 'tick'}"
    database = panel(
        f"Meta-database, {outcome.source}",
        _table(outcome) if small else _strips(outcome, shaped),
        aside=f"{plural(rows, 'meta-object')} · {sign} marks a wrong decision",
        height=150 if small else None,
    )
    rules = panel(
        "Meta-rules",
        rule_table(outcome.meta, scores=False),
        aside="the first that fires decides",
        height=46 + 24 * len(outcome.scores),
    )
    scores = panel("Accuracy", _scores(outcome), aside=about, focus=True)
    lower = columns(rules, scores, widths=(44, 56), least=340)
    return el("div", stack(narration(sentence), database, lower), data_source=outcome.source)


def _table(outcome: Outcome) -> Markup:
    def decision(r: int, truth: int) -> Markup:
        said = chip(r, outcome.classes)
        return said if r == truth else el("span.lk-mistaken", said, " ✗")

    rows = (
        [
            muted(str(outcome.index[i])),
            *(decision(of[i], truth) for of in outcome.decisions.values()),
            chip(truth, outcome.classes),
        ]
        for i, truth in enumerate(outcome.truth)
    )
    return el("div.lk-dense", data_table(["", *outcome.decisions, "true class"], rows))


def _strips(outcome: Outcome, shaped: bool) -> Markup:
    """A strip of decisions for each base learner, over the strip of true classes.

    Between two classes a tick says what was decided. Among more, it takes the class's shape.
    """
    most = STRIP // SHAPE if shaped else STRIP
    shown = sample(len(outcome.truth), most)
    shown = shown[np.argsort(outcome.truth[shown], kind="stable")]
    lines = [*outcome.decisions.items(), ("true class", outcome.truth)]
    names = [cut(name, 16) for name, _ in lines]
    left, step = 14 + 7 * max(map(len, names)), STRIP / len(shown)

    def boxes(chosen: NDArray[np.bool_], top: int, height: int) -> str:
        edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2) * step
        return "".join(
            f"M{short(left + a)} {top}H{short(left + b)}v{height}H{short(left + a)}z"
            for a, b in edges
        )

    centres, truth = left + (np.arange(len(shown)) + 0.5) * step, outcome.truth[shown]

    def signs(decided: Ints, top: int) -> Markup:
        wrong = decided != truth
        if shaped:
            return join(
                mark(decided[at], centres[at], top + 3.4, 3) for at in np.flatnonzero(wrong)
            )
        return el("path", d=boxes(wrong, top + 2, 4))

    parts = []
    for j, (name, (_, decided)) in enumerate(zip(names, lines, strict=True)):
        top, wrong = j * PITCH, decided != outcome.truth
        errors = f"{wrong.sum()} wrong" if j < len(outcome.decisions) else ""
        parts += [
            el("text", name, x=left - 8, y=top + 17, text_anchor="end"),
            *(
                el("path", d=boxes(decided[shown] == r, top + 7, 13), fill=colour(r))
                for r in np.unique(decided[shown])
            ),
            signs(decided[shown], top),
            el("text.lk-tick", errors, x=left + STRIP + 68, y=top + 17, text_anchor="end"),
        ]
    middle = PITCH * len(outcome.decisions) + 13.5
    stamps = (outline(r, centres[truth == r].mean(), middle, 3.2) for r in np.unique(truth))
    parts.append(el("path.lk-stamps", d="".join(stamps), style="fill:var(--lk-paper)"))
    reading = [
        f"{name}: {(d != outcome.truth).sum()} wrong" for name, d in outcome.decisions.items()
    ]
    size = left + STRIP + 70, PITCH * len(lines)
    picture = svg(*size, parts, label="The base decisions", reading=reading)
    return join(picture, legend(outcome.classes), sample_note(len(outcome.truth), most))


def _scores(outcome: Outcome) -> Markup:
    """The two judges, and then the base classifiers, of which each column marks the best."""
    shown = (1000 * outcome.scores + TOLERANCE).round()  # equal figures are marked alike
    best = shown == shown[2:].max(axis=0)

    def row(at: int, name: Any) -> Markup:
        tags = badge("looks best"), badge("is best", "good")
        cells = (
            join(
                meter(share, width=36),
                el("span.lk-figure", percent(share, 1)),
                at >= 2 and top and tag,
            )
            for share, top, tag in zip(outcome.scores[at], best[at], tags, strict=True)
        )
        return table_row([name, *cells], cls=at == 0 and "lk-lit")

    between = el("tr", el("td", muted("The base classifiers, ranked among themselves"), colspan=3))
    rows = [row(0, el("b", "meta-classifier")), row(1, "plain vote"), between]
    rows += [row(at, name) for at, name in enumerate(outcome.decisions, 2)]
    header = ["", "on the meta-database", f"on {plural(outcome.tested, 'test row')}"]
    return el("div.lk-ruled.lk-promises", data_table(header, rows))
