"""One page on a model, for a reader who knows the cases and not the method."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

import numpy as np
import pandas as pd
from markupsafe import Markup

from learnkit.assessing import SELDOM, Assessment
from learnkit.assessing.validation import KEY
from learnkit.core.arithmetic import plural
from learnkit.core.finding import to_find_out
from learnkit.core.learner import Learner
from learnkit.core.messages import worded
from learnkit.core.reporting import COLUMNS
from learnkit.views import badge, data_table, el, meter, note, percent, view
from learnkit.views.assessing.confusion import confusion_table, share_text
from learnkit.views.kit.actions import doubts
from learnkit.views.kit.user_table import table_view

MOST_RULES = 150
WORDS = {
    r"(IF|and) ((?:(?! and ).)+?) < (.+?) <= ": r"\1 \3 is above \2 and at most ",
    " <= ": " is at most ",
    " > ": " is above ",
    " != ": " is not ",
    " = ": " is ",
    "^IF true THEN": "Always,",
    "^IF": "If",
    "^OTHERWISE": "Otherwise,",
    " THEN": ", then",
}


def in_plain_words(rule: str) -> str:
    """A rule as a sentence.

    >>> in_plain_words("IF job = none and 20 < age <= 30 THEN loan = bad")
    'If job is none and age is above 20 and at most 30, then loan is bad.'
    """
    for sign, words in WORDS.items():
        rule = re.sub(sign, words, rule)
    return f"{rule}."


@view.register
def assessment_view(assessment: Assessment, pick: str = "") -> Markup:
    """How often the model is right, its rules, its mistakes, and what unknowns did."""
    table, verdict = assessment.table, assessment.verdict
    right, low, high = map(percent, [assessment.accuracy, *assessment.interval])
    summary = (
        f"On rows that it had not seen, the model was right {right} of the time. "
        f"The true figure is likely to lie between {low} and {high}. Always saying "
        f"'{table.labels.mode()[0]}' would be right {percent(assessment.baseline)} of the time."
    )
    order = "All the rules that fit a row vote on it."
    if getattr(assessment.model, "ordered_", False):
        order = "The first rule that fits a row decides it."
    return el(
        "div.lk-report",
        el("h1", f"A model that predicts {table.target}"),
        el("p.lk-narration", summary),
        doubts(worded(doubt, lambda _: "class weights") for doubt in assessment.doubts),
        note(f"It was learned from {len(table):,} rows, and measured by {assessment.method}."),
        len(assessment.report) > 0
        and [el("h2", "Its rules"), order, report_table(assessment.report)],
        el("h2", "Its mistakes on unseen rows"),
        el("ul", (el("li", mistake) for mistake in verdict.mistakes[:3])),
        el("div.lk-scroll", confusion_table(verdict, table.classes.tolist())),
        note(KEY.rpartition("\n")[0]),
        el("h2", "What unknown values did"),
        el("ul", (el("li", sentence) for sentence in unknowns(assessment))),
    )


def unknowns(assessment: Assessment) -> Iterator[str]:
    """The accuracy with and without unknowns, and the columns that are most worth filling in."""
    X, model = assessment.table.X, assessment.model
    kinds = np.where(X.isna().any(axis=1), "with an unknown", "with no unknown")
    for kind, hits in assessment.hits.groupby(kinds):
        rows = plural(len(hits), "row")
        yield f"On the {rows} {kind}, it was right {percent(hits.mean())} of the time."
    names = to_find_out(model, X) if isinstance(model, Learner) else []
    for name, n in Counter(chain(*names)).most_common(5):
        unknown = plural(X[name].isna().sum(), "row")
        yield f"{name} is unknown in {unknown}. The answer depends on it in {n:,} of them."


def report_table(report: pd.DataFrame) -> Markup:
    """A line for each rule: its words, how often it was right, and whether it returns."""

    def row(name: object, rule: pd.Series) -> Iterator[object]:
        yield name != "default" and name
        yield in_plain_words(rule.text)
        yield rule.rows > 0.5 and [
            meter(rule.precision),
            el("b", f" {percent(rule.precision)}"),
            note(f"{rule.right:,.0f} of {rule.rows:,.0f}"),
            note(f"likely {percent(rule.low)} to {percent(rule.high)}"),
        ]
        yield share_text(rule.training_precision)
        yield f"{rule.through_unknown:,.0f}"
        if "returns" in rule:
            yield rule.returns < SELDOM and badge("seldom", "bad"), f" {percent(rule.returns)}"

    header = ["No.", "Rule", "Right", "Right in training", "Rows with an unknown"]
    key = "A rule that does much worse than in training has learned noise."
    if "returns" in report:
        header.append("Returns")
        key += (
            " A rule returns if nearly the same one is learned from a part of the rows. It is then "
            "counted on the unseen rest. Do not rely on a rule that seldom returns."
        )
    if len(report) > MOST_RULES:
        key += f" The first {MOST_RULES} of {len(report):,} rules are shown."
    rows = ([*row(*line)] for line in report[:MOST_RULES].iterrows())
    return el("div.lk-ruled", data_table(header, rows, range(2, 6)), note(key))


@view.register
def _frame(frame: pd.DataFrame, pick: str = "") -> Markup:
    """A report is a DataFrame, and is known by its columns."""
    if not set(COLUMNS).issubset(frame):
        return table_view(frame)
    return el("div.lk-report", el("h1", "How well each rule holds"), report_table(frame))
