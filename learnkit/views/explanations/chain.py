"""One prediction as a chain that opens level by level."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from learnkit.core.arithmetic import amount
from learnkit.core.explanation import Explanation, Reason
from learnkit.rules.classifying import decision
from learnkit.rules.model.fitted import Fired
from learnkit.views.kit.markup import el, join, percent
from learnkit.views.kit.palette import chip, colour, glyph
from learnkit.views.kit.pieces import (
    UNKNOWN,
    class_counts,
    data_table,
    disclosure,
    meter,
    muted,
    note,
    value_text,
)
from learnkit.views.rules.rule_tables import outweighed, rule_html

MOST_CLASSES, MOST_CELLS = 5, 200


def verdict(why: Explanation) -> Markup:
    """The predicted class, beside the leading classes' shares of the vote."""
    classes, proba = why.proba.index.to_numpy(), why.proba.to_numpy()
    likeliest = sorted(np.argsort(-proba.round(9), kind="stable")[:MOST_CLASSES])
    rows = [
        [chip(r, classes), meter(proba[r], colour(r), 150), percent(proba[r])]
        for r in likeliest
        if len(classes) <= MOST_CLASSES or proba[r] > 1e-9
    ]
    if (rest := 1 - proba[likeliest].sum()) > 1e-9:
        rows.append([muted("others"), meter(rest, width=150), percent(rest)])
    label = el("b", chip(classes.tolist().index(why.prediction), classes))
    answer = el("div", el("div.lk-outcome", muted(f"{why.proba.name} = "), label), why.sureness)
    return el("div.lk-verdict", answer, el("div.lk-dense", data_table(None, rows, [2])))


def because(why: Explanation) -> Markup:
    """The whole chain, open at a reason that speaks for the prediction."""
    classes = why.proba.index.to_numpy()
    voting = not getattr(getattr(why.model, "meta_", why.model), "ordered_", True)
    fired = [reason for reason in why.reasons if isinstance(reason, Fired)]
    total = len(fired) > 1 and _total(fired, voting, classes)
    return el("div", chain(why.reasons, classes, label=why.prediction, voting=voting), total)


def _total(fired: Sequence[Fired], voting: bool, classes: Any) -> Markup:
    """How several rules add up to the vote, for the leading classes."""
    own = fired[0].detail.treatment.classes
    votes = np.array([r.detail.tally if voting else decision(r.detail) for r in fired])
    shares = np.array([r.share for r in fired])
    sums = shares @ votes

    def row(r: int) -> list[Any]:
        terms = [
            f"{amount(share)} × {amount(vote)}".removeprefix("1 × ")
            for share, vote in zip(shares, votes[:, r], strict=True)
            if vote > 0
        ]
        label = chip(classes.tolist().index(own[r]), classes)
        result = f"{amount(sums[r])} of {amount(sums.sum())}" if voting else amount(sums[r])
        return [label, " + ".join(terms) or "0", join("= ", el("b", result))]

    how = "The rules vote by adding up their counts, whatever class they name."
    if not voting:
        how = "Each rule gives its class proportions, times its share of the case."
    likeliest = sorted(np.argsort(-sums.round(9), kind="stable")[:3].tolist())
    return el("div.lk-votes", how, data_table(None, map(row, likeliest)))


def case_table(row: pd.Series, offers: Mapping[Any, Any] = {}) -> Markup:
    """A case as a line for each attribute, with any other values that are on offer."""
    cells = row.iloc[:MOST_CELLS].items()
    rows = ([muted(str(a)), value_text(v), offers.get(a)] for a, v in cells)
    more = len(row) > MOST_CELLS and note(f"The first {MOST_CELLS} attributes are shown.")
    return el("div.lk-case", data_table(None, rows), more)


def chain(
    reasons: Sequence[Reason],
    classes: Any,
    opened: bool = True,
    label: Any = None,
    voting: bool = True,
) -> Markup:
    """Reasons that open. One way down is open at the start, to an unknown cell if it can."""
    ranked = sorted(
        reasons, key=lambda r: (r.label != label, -_interest(r), -round(r.share or 1, 6))
    )
    first = next(filter(_interest, ranked), None) if opened else None

    def link(reason: Reason) -> Markup:
        text = _line(reason, classes, voting)
        if not reason.because:
            return el("div.lk-reason", text)
        below = chain(reason.because, classes, reason is first, reason.label)
        return disclosure(text, below, opened=reason is first)

    return join(map(link, reasons))


def _interest(reason: Reason) -> int:
    """2 if it leads to an unknown cell that mattered, 0 for a mere remark, else 1."""
    if reason.kind == "note" and reason.label is None:
        return 0
    return 2 if reason.kind == "unknown" else max([1, *map(_interest, reason.because)])


def _line(reason: Reason, classes: Any, voting: bool) -> Markup:
    """One link of the chain."""
    if isinstance(reason, Fired):
        # A base classifier may know fewer classes than the combiner, whose colours count.
        rule = reason.detail
        tally = rule.counts.reindex(classes, fill_value=0).to_numpy()
        counts = el("span.lk-tally", class_counts(tally, classes))
        caveat = outweighed(rule, voting and bool(rule.selectors), classes)
        return join(el("b", reason.headline), rule_html(rule, classes), counts, caveat, between=" ")
    if reason.kind == "unknown":
        return join(UNKNOWN, " ", reason.text)
    if reason.label is None:
        return muted(reason.text)
    return join(glyph(classes.tolist().index(reason.label)), " ", reason.text)
