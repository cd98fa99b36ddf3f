"""One prediction: a chain of reasons that opens, beside a case whose cells can be changed."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from learnkit import views
from learnkit.core.arithmetic import amount
from learnkit.core.explanation import Explanation, Reason
from learnkit.core.finding import nearest
from learnkit.rules.classifying import decision
from learnkit.rules.model.fitted import Fired
from learnkit.views import chip, data_table, disclosure, el, glyph, join, panel, value_text
from learnkit.views.kit.actions import action, doubts
from learnkit.views.rules.rule_tables import outweighed, rule_html

MOST_OFFERS = 50  # values for one cell


@views.view.register
def explanation_view(why: Explanation, pick: str = "") -> Markup:
    """The prediction, what it depends on, its reasons, and the case with other values to try.

    A pick is "cell:" and all the edits so far, each as a position and a value.
    """
    edits = dict(json.loads(pick.removeprefix("cell:"))) if pick.startswith("cell:") else {}
    if edits:
        why = why.model.explain([edits.get(a, value) for a, value in enumerate(why.row)])
    classes = why.proba.index.tolist()

    def offer(a: int, value: object, mark: object = None) -> Markup:
        click = json.dumps([*edits.items(), (a, value)], default=str)
        return action([value_text(value), mark], f"cell:{click}")

    def offers(a: int) -> Iterator[Markup]:
        """The blank, the two nearest values that give another class, and all values on request."""
        changes = why.changes[why.changes["attribute"] == why.row.index[a]]
        if len(changes):
            if why.row.notna().iloc[a]:
                yield offer(a, None)
            for change in nearest(changes)[:2].itertuples():
                yield offer(a, change.value, glyph(classes.index(change.prediction)))
            values = (offer(a, value) for value in changes["value"][:MOST_OFFERS])
            yield el("span.lk-live", disclosure("more", values))

    rows = (
        views.table_row([name, el("b", value_text(now)), offers(a)], cls=a in edits and "lk-lit")
        for a, (name, now) in enumerate(why.row.items())
    )
    hint = action("Reset", "cell:[]") if edits else el("span.lk-live", "click a value to try it")
    case = el("div.lk-case", data_table(None, rows))
    answer = f"{why.proba.name} = ", chip(classes.index(why.prediction), classes)
    return views.stack(
        views.narration(el("b.lk-outcome", answer), f", {why.sureness}"),
        doubts(why.unknowns),
        views.columns(
            panel("Because", because(why), foot=why.near_miss),
            panel("The case", case, aside=hint, height=26 * min(len(why.row), 12), main=True),
        ),
    )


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
        counts = el("span.lk-tally", views.class_counts(tally, classes))
        caveat = outweighed(rule, voting and bool(rule.selectors), classes)
        return join(el("b", reason.headline), rule_html(rule, classes), counts, caveat, between=" ")
    if reason.kind == "unknown":
        return join(views.UNKNOWN, " ", reason.text)
    if reason.label is None:
        return views.muted(reason.text)
    return join(glyph(classes.tolist().index(reason.label)), " ", reason.text)
