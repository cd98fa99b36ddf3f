"""The confusion matrix, with each class's recall and precision."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from learnkit.assessing.validation import Verdict
from learnkit.views import chip, data_table, el, glyph, join, muted, percent


def share_text(share: float) -> str:
    """A percentage, or a dash for a share of no rows."""
    return "–" if np.isnan(share) else percent(share)


def confusion_table(
    verdict: Verdict, classes: Sequence[Any], before: Verdict | None = None
) -> Markup:
    """True classes down and predicted ones across, with any changes since `before`."""
    counts, earlier = (
        v.confusion.reindex(index=classes, columns=classes, fill_value=0).to_numpy()
        for v in (verdict, before or verdict)
    )
    by_class = verdict.by_class.reindex(classes, columns=["recall", "precision"])

    def cell(r: int, c: int) -> Markup:
        count, change = counts[r, c], counts[r, c] - earlier[r, c]
        moved = change != 0 and el("b", f"({change:+,}) ".replace("-", "−"))
        tone = count > 0.5 and ("lk-good" if r == c else "lk-bad")
        return el("td.lk-num", moved, f"{count:,.0f}", cls=tone, data_cell=f"{r},{c}")

    def row(r: int) -> Markup:
        shares = (el("td.lk-num", share_text(share)) for share in by_class.iloc[r])
        return el("tr", el("td", chip(r, classes)), shares, (cell(r, c) for c in positions))

    positions = range(len(classes))
    shapes = (el("span", glyph(r), title=str(classes[r]), role="img") for r in positions)
    header = [muted("true ↓ predicted →"), "recall", "precision", *shapes]
    return el(
        "div.lk-matrix.lk-dense", data_table(header, map(row, positions), range(1, len(header)))
    )


def accuracies(verdict: Verdict, before: Verdict | None = None) -> Markup:
    """The accuracy beside its baseline, and the mean of the recalls."""
    return join(
        "Accuracy ",
        el("b", percent(verdict.accuracy, 1)),
        before and f" (was {percent(before.accuracy, 1)})",
        f" · baseline {percent(verdict.baseline, 1)}",
        f" · balanced {percent(verdict.balanced_accuracy, 1)}",
    )
