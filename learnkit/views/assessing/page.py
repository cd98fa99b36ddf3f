"""One page on a model, for a reader who knows the cases and not the method."""

import re
from itertools import chain
from typing import Any

import pandas as pd
from markupsafe import Markup

from learnkit.assessing import SELDOM, Assessment
from learnkit.core.messages import quietly, worded
from learnkit.core.reporting import COLUMNS
from learnkit.views.assessing.confusion import confusion_table, share_text
from learnkit.views.kit.markup import el, join, percent
from learnkit.views.kit.pieces import badge, data_table, meter, muted, note
from learnkit.views.kit.registry import view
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
    low, high = map(percent, assessment.interval)
    summary = (
        "On cases that it had not seen, the model was right ",
        el("b", percent(assessment.accuracy)),
        f" of the time. The true figure is likely to lie between {low} and {high}. Always saying "
        f"“{table.labels.mode()[0]}” would be right {percent(assessment.baseline)} of the time.",
    )
    doubts = (worded(doubt, lambda _: "class weights") for doubt in assessment.doubts)
    order = "The first rule that fits a case decides it."
    if not getattr(assessment.model, "ordered_", False):
        order = "All the rules that fit a case vote on it."
    rules = len(assessment.report) > 0 and [
        el("h2", "The rules"),
        order,
        report_table(assessment.report),
    ]
    mistakes = (
        el(
            "li",
            f"{n:,.0f} of the {verdict.by_class['rows'][true]:,.0f} cases of “{true}” were taken for “{said}”.",
        )
        for (true, said), n in verdict.mistakes[:3].items()
    )
    return el(
        "div.lk-report",
        el("h1", f"A model that predicts {table.target}"),
        el("p.lk-narration", el("span", summary)),
        (el("p.lk-message.lk-lit", doubt) for doubt in doubts),
        rules,
        el("h2", "Its mistakes on unseen cases"),
        el("ul", mistakes),
        el("div.lk-scroll", confusion_table(verdict, table.classes)),
        note(
            "Recall is the share of a class's cases that are found. Precision is the share of its predictions that are right."
        ),
        el("h2", "What unknown values did"),
        unknowns(assessment),
        note(
            f"The model was learned from {len(table):,} cases, and measured by {assessment.method}: "
            "each case was held back, and classified by a model learned from the others."
        ),
    )


def unknowns(assessment: Assessment) -> Markup:
    """The accuracy with and without unknowns, and the columns that are worth filling in."""
    X, hits = assessment.table.X, assessment.hits
    if not (incomplete := X.isna().any(axis=1)).any():
        return el("p", "No value was unknown, so the model was not measured on incomplete cases.")
    with quietly():
        names = assessment.model.to_find_out(X) if hasattr(assessment.model, "pieces_") else []
    depends = pd.Series(chain(*names)).value_counts()
    rows = [[str(name), f"{X[name].isna().sum():,}", f"{n:,}"] for name, n in depends[:8].items()]
    header = [
        "Worth finding out",
        "Cases in which it is unknown",
        "Those whose answer depends on it",
    ]
    return el(
        "div",
        f"A value is unknown in {percent(incomplete.mean())} of the cases. The model was right on "
        f"{share_text(hits[incomplete].mean())} of those, and on {share_text(hits[~incomplete].mean())} of the complete ones.",
        bool(rows) and data_table(header, rows, [1, 2]),
    )


def report_table(report: pd.DataFrame) -> Markup:
    """A line for each rule: its words, how often it was right, and whether it returns."""

    def row(name: Any, rule: pd.Series) -> list[Any]:
        held: Any = muted("no case")
        if rule["rows"] >= 0.5:
            interval = note(
                f"{rule.right:,.0f} of {rule.rows:,.0f}; likely {percent(rule.low)} to {percent(rule.high)}"
            )
            held = join(meter(rule.precision), " ", el("b", percent(rule.precision)), interval)
        cells = [name != "default" and muted(name), in_plain_words(rule.text), held]
        cells += [share_text(rule.training_precision), f"{rule.through_unknown:,.0f}"]
        if "returns" in rule:
            seldom = rule.returns < SELDOM and el("div", badge("seldom", "bad"))
            cells.append(join(percent(rule.returns), seldom))
        return cells

    header = ["", "Rule", "Right", "Right in training", "Cases with an unknown"]
    key = "A rule that does much worse than in training has learned noise."
    if "returns" in report:
        header.append("Returns")
        key += (
            " “Right” counts unseen cases, under the closest rule that was learned without them. A rule "
            "returns if nearly the same one is learned from a part of the cases. Do not rely on one that seldom does."
        )
    if len(report) > MOST_RULES:
        key += f" The first {MOST_RULES} of {len(report):,} rules are shown."
    rows = (row(*line) for line in report[:MOST_RULES].iterrows())
    return el("div.lk-ruled", data_table(header, rows, [2, 3, 4, 5]), note(key))


@view.register
def _frame(frame: pd.DataFrame, pick: str = "") -> Markup:
    """A report is a DataFrame, and is known by its columns."""
    if not set(COLUMNS).issubset(frame):
        return table_view(frame)
    return el("div.lk-report", el("h1", "How well each rule holds"), report_table(frame))
