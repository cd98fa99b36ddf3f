"""An explained row whose cells can be changed, so that a person sees the answer move."""

import json
from typing import Any

import pandas as pd
from markupsafe import Markup

from learnkit.core.explanation import Explanation
from learnkit.views.explanations.chain import because, case_table, verdict
from learnkit.views.kit.actions import action
from learnkit.views.kit.markup import el
from learnkit.views.kit.palette import glyph
from learnkit.views.kit.pieces import UNKNOWN, columns, panel, stack, value_text
from learnkit.views.kit.registry import view

MOST_OFFERS = 6  # values for one cell


@view.register
def explanation_view(why: Explanation, pick: str = "") -> Markup:
    """The prediction, what it depends on, its reasons, and the case with other values to try.

    A pick is "cell:" and all the edits so far: for each position, a piece or null for a blank.
    """
    edits = dict(json.loads(pick.removeprefix("cell:"))) if pick.startswith("cell:") else {}
    if edits:
        row, values = why.row.copy(), why.changes["value"]
        row.iloc[list(edits)] = [values.get(line) for line in edits.values()]
        why, first = why.model.explain(row), why
    else:
        first = why
    classes = why.proba.index.tolist()

    def offer(text: Any, a: int, line: int | None) -> Markup:
        return action(text, "cell:" + json.dumps([*(edits | {a: line}).items()]))

    def offers(changes: pd.DataFrame) -> list[Markup]:
        """The nearest values, and first those that give another class. Then the blank."""
        a = changes["pieces"].iloc[0].column
        changes = changes.assign(value=first.changes["value"])  # as a click will set them
        changes = changes.sort_values(["other", "distance"], ascending=[False, True])
        return [
            offer(
                [value_text(c.value), " ", c.other and glyph(classes.index(c.prediction))],
                a,
                c.Index,
            )
            for c in changes[changes["value"] != why.row.iloc[a]][:MOST_OFFERS]
            .sort_index()
            .itertuples()
        ] + [pd.notna(why.row.iloc[a]) and offer(UNKNOWN, a, None)]

    offered = {name: offers(of) for name, of in why.changes.groupby("attribute", sort=False)}
    hint = (
        action("Undo the changes", "cell:[]")
        if edits
        else el("span.lk-live", "click a value to try it")
    )
    case = panel(
        "The case",
        case_table(why.row, offered),
        aside=hint,
        height=26 * min(len(why.row), 13),
        main=True,
    )
    reasons = panel(
        "Because", because(why), foot=why.near_miss, aside="open a line to go down a level"
    )
    unknowns = (el("div.lk-message.lk-lit", sentence) for sentence in why.unknowns)
    return stack(verdict(why), unknowns, columns(reasons, case, least=250))
