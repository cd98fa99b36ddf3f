"""An explained row whose cells can be changed, so that a person sees the answer move."""

import json
from collections.abc import Iterator

import pandas as pd
from markupsafe import Markup

from learnkit.core.explanation import Explanation
from learnkit.views import (
    chip,
    columns,
    count_bar,
    data_table,
    el,
    glyph,
    panel,
    stack,
    value_text,
    view,
)
from learnkit.views.explanations.chain import because
from learnkit.views.kit.actions import action, doubts

MOST_OFFERS = 5  # values for one cell


@view.register
def explanation_view(why: Explanation, pick: str = "") -> Markup:
    """The prediction, what it depends on, its reasons, and the case with other values to try.

    A pick is "cell:" and all the edits so far, each as a position and a value.
    """
    edits = json.loads(pick.removeprefix("cell:")) if pick.startswith("cell:") else []
    if edits:
        row = why.row.copy()
        for a, value in edits:
            row.iloc[a] = value
        why = why.model.explain(row)
    classes = why.proba.index.tolist()

    def offers(a: int, now: object) -> Iterator[Markup]:
        """The nearest values, and first those that give another class. Then the blank."""
        changes = why.changes[
            (why.changes["attribute"] == why.row.index[a]) & (why.changes["value"] != now)
        ]
        best = changes.sort_values(["other", "distance"], ascending=[False, True])[:MOST_OFFERS]
        values = [
            (c.value, c.other and glyph(classes.index(c.prediction)))
            for c in best.sort_index().itertuples()
        ]
        if values and pd.notna(now):
            values.append((None, False))
        for value, mark in values:
            yield action(
                [value_text(value), mark], "cell:" + json.dumps([*edits, (a, value)], default=str)
            )

    rows = (
        [str(name), el("b", value_text(now)), offers(a, now)]
        for a, (name, now) in enumerate(why.row.items())
    )
    hint = action("Undo", "cell:[]") if edits else el("span.lk-live", "click a value to try it")
    case = panel(
        "The case",
        el("div.lk-case", data_table(None, rows)),
        aside=hint,
        height=26 * min(len(why.row), 12),
        main=True,
    )
    reasons = panel("Because", because(why), foot=why.near_miss)
    answer = el(
        "span.lk-outcome", f"{why.proba.name} = ", chip(classes.index(why.prediction), classes)
    )
    verdict = el(
        "div.lk-verdict", answer, count_bar(why.proba.to_numpy(), classes, width=150), why.sureness
    )
    return stack(verdict, doubts(why.unknowns), columns(reasons, case))
