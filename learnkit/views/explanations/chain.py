"""One prediction as a chain that opens level by level."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from learnkit.core.arithmetic import amount
from learnkit.core.explanation import Explanation, Reason
from learnkit.rules.classifying import decision
from learnkit.rules.model.fitted import Fired
from learnkit.views import (
    UNKNOWN,
    chip,
    class_counts,
    data_table,
    disclosure,
    el,
    glyph,
    join,
    muted,
)
from learnkit.views.rules.rule_tables import outweighed, rule_html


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
        return [label, " + ".join(terms) or "0", f"= {amount(sums[r])} of {amount(sums.sum())}"]

    how = "The rules vote by adding up their counts, whatever class they name."
    if not voting:
        how = "Each rule gives its class proportions, times its share of the case."
    leading = np.argsort(-sums.round(9), kind="stable")[:3]
    return el("div.lk-votes", how, data_table(None, map(row, sorted(leading))))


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
