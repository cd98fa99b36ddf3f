"""The numbers behind a test: each attribute's gain ratio, and how one of them is worked out."""

from typing import Any

import numpy as np
from markupsafe import Markup

from learnkit.core.arithmetic import Floats, amount, fixed
from learnkit.core.table import counts_text
from learnkit.trees.steps import Evaluated
from learnkit.trees.working import bits
from learnkit.views.kit.markup import el, join, percent
from learnkit.views.kit.palette import glyph
from learnkit.views.kit.pieces import UNKNOWN, badge, data_table, meter, muted, note, table_row

ACCENT, GREY = "#3b7ddd", "#84909e"
RULED_OUT = {"not admissible": "too few", "gain below mean": "low gain", "charged away": "charged away"}
MOST_TESTS, MOST_OUTCOMES = 100, 60


def gain_table(step: Evaluated, picked: int | None, click: Any) -> Markup:
    """A row for each attribute. `click` gives what the row of a column reports."""
    lines = list(step.gains.itertuples(index=False))
    winner = step.test.column if step.test else 0
    best, holes = lines[winner].ratio if step.test else 1.0, bool(step.gains["unknown"].any())
    numeric = range(1, 4 + holes)

    def row(a: int, line: Any) -> Markup:
        cells = [line.test, *[percent(line.unknown) if line.unknown else muted("–")] * holes]
        wins, numbers = line.verdict == "wins", [line.gain, line.split, line.ratio]
        cells += [muted("–") if np.isnan(number) else fixed(number) for number in numbers]
        if line.verdict in RULED_OUT:
            cells = [*map(muted, cells), badge(RULED_OUT[line.verdict])]
        else:
            cells.append(meter(line.ratio / best, ACCENT if wins else GREY, 58))
        return table_row(
            [el("b", cell) if wins else cell for cell in cells],
            numeric,
            cls=" ".join(["lk-lit"] * wins + ["lk-picked"] * (a == picked)) or None,
            data_click=click(a),
            data_reveal=a == (winner if picked is None else picked) and "",
            title=line.test,
        )

    # In a long table, the tests that are not admissible would push the others from view.
    order = sorted(range(len(lines)), key=lambda a: len(lines) > 6 and a not in step.scores.gain)
    rows = [row(a, lines[a]) for at, a in enumerate(order) if at < MOST_TESTS or a == winner]
    listing = data_table(
        ["test", *["unknown"] * holes, "gain", "split", "ratio", ""], rows, numeric
    )
    more = len(lines) > MOST_TESTS and note(f"{MOST_TESTS} of the attributes are shown.")
    return el("div.lk-dense.lk-gains", listing, more)


def arithmetic(step: Evaluated, a: int) -> Markup:
    """From the class counts of a test's outcomes to its gain ratio, as one works it by hand."""
    verdict = step.gains["verdict"].iloc[a]
    why = el("div", badge(verdict, "good" if verdict == "wins" else "plain"), " ", step.why(a))
    if a not in step.scores.gain:
        return el("div.lk-arithmetic", why)
    test, counts, classes = step.scores.test(a), step.counts(a), step.table.classes
    known, sizes = counts[:-1], counts.sum(axis=1)
    (taken,) = sizes[:-1].nonzero()

    def row(name: Any, some: Floats, scored: bool = True, **marks: Any) -> Markup:
        numbers = [amount(some.sum()), bits(some) if scored else ""]
        return table_row([name, mix(some, classes), *numbers], [2, 3], **marks)

    rows = [row(test.label(b), known[b]) for b in taken[:MOST_OUTCOMES]]
    rows.append(row("together", known.sum(axis=0), cls="lk-total"))
    rows += [row(UNKNOWN, counts[-1], scored=False)] if sizes[-1] else []
    listing = data_table(["outcome", "classes", "weight", "entropy"], rows, [2, 3])
    sums = [el("div", el("b", name), " = ", sum_) for name, sum_ in step.sums(a).items()]
    filled = step.gains["unknown"].iloc[a] * step.node.weight - sizes[-1]
    if amount(abs(filled)) != "0":
        sums.insert(0, muted(f"Letter {step.letter.letter} has filled in {amount(filled)}."))
    parts = [el("div.lk-dense.lk-outcomes", listing), el("div.lk-sums", sums, why)]
    return el("div.lk-arithmetic", parts) if len(classes) <= 3 else el("div.lk-many", parts[::-1])


def mix(counts: Floats, classes: Any) -> Markup:
    """Class counts as shapes and numbers. Among many classes, the absent ones are left out."""
    parts = (
        el("span.lk-chip", glyph(r), "\xa0", amount(n))
        for r, n in enumerate(counts)
        if n or len(classes) <= 3
    )
    words = counts_text(counts, classes)
    return el("span.lk-mix", join(parts, between=" "), title=words, role="img", aria_label=words)
