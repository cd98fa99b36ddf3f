"""One page on a model, for a reader who knows the cases and not the method."""

import re
from collections.abc import Iterator

import pandas as pd
from markupsafe import Markup

from learnkit.assessing import SELDOM, Assessment
from learnkit.core.finding import to_find_out
from learnkit.core.learner import Learner
from learnkit.core.messages import worded
from learnkit.core.reporting import COLUMNS
from learnkit.views import badge, data_table, el, meter, note, percent, view
from learnkit.views.assessing.confusion import confusion_table, share_text
from learnkit.views.kit.actions import doubts
from learnkit.views.kit.user_table import table_view

MOST_RULES = 150
OPENINGS = {"IF true THEN": "Always,", "IF": "If", "OTHERWISE": "Otherwise,", "THEN": "then"}
SIGNS = {"<=": "is at most", ">": "is above", "!=": "is not", "=": "is"}


def in_plain_words(rule: str) -> Iterator[str]:
    """A rule as lines of a sentence. A line has one sign; any later one is part of a value.

    >>> list(in_plain_words("IF savings = < 100 and 20 < age <= 30 THEN loan = bad"))
    ['If savings is < 100', 'and age is above 20 and at most 30', 'then loan is bad']
    """
    _, *parts = re.split("(?:^| )(IF true THEN|IF|OTHERWISE|THEN|and) ", rule)
    for opening, test in zip(parts[::2], parts[1::2], strict=True):
        words, bands = re.subn("^([^=]+?) < (.+) <= ", r"\2 is above \1 and at most ", test)
        if not bands:
            words = re.sub("(?<= )(<=|>|!=|=)(?= )", lambda sign: SIGNS[sign[0]], test, count=1)
        yield f"{OPENINGS.get(opening, opening)} {words}"


@view.register
def assessment_view(assessment: Assessment, pick: str = "") -> Markup:
    """How often the model is right, its rules, its mistakes, and what unknowns did."""
    table, verdict = assessment.table, assessment.verdict
    order = "All the rules that fit a row vote on it."
    if getattr(assessment.model, "ordered_", False):
        order = "The first rule that fits a row decides it."
    rules = el("h2", "Its rules"), order, report_table(assessment.report, "Right on unseen rows")
    return el(
        "div.lk-report",
        el("h1", f"A model that predicts {table.target}"),
        el("p.lk-narration", assessment),
        doubts(worded(doubt, lambda _: "class weights") for doubt in assessment.doubts),
        None if assessment.report.empty else rules,
        el("h2", "Its mistakes on unseen rows"),
        (el("p", mistake) for mistake in verdict.mistakes[:3]),
        confusion_table(verdict, table.classes.tolist()),
        note(verdict.KEY),
        el("h2", "What unknown values did"),
        (el("p", sentence) for sentence in unknowns(assessment)),
    )


def unknowns(assessment: Assessment) -> Iterator[str]:
    """The columns that are most worth filling in, and how well the model does without them."""
    X, model = assessment.table.X, assessment.model
    yield f"A value is unknown in {X.isna().any(axis=1).sum():,} of the {len(X):,} rows."
    if isinstance(model, Learner):
        names = pd.Series(to_find_out(model, X)).explode().dropna()
        yield f"Finding one out could change the answer in {names.index.nunique():,} of them."
        for name, rows in names.value_counts().head(5).items():
            right = percent(assessment.hits.iloc[names.index[names == name]].mean())
            yield f"In {rows:,} the answer depends on {name}, and was right {right} of the time."


def report_table(report: pd.DataFrame, counted: str) -> Markup:
    """A line for each rule: its words, how often it was right, and whether it returns."""

    def cells(name: object, rule: pd.Series) -> Iterator[object]:
        yield str(name).removeprefix("default")
        unknown = note(f"In {rule.through_unknown:,.0f} of its rows, it met an unknown value.")
        lines = (el("div", line) for line in in_plain_words(rule.text))
        yield lines, rule.through_unknown > 0.5 and unknown
        if rule.rows > 0.5:
            right = f" {percent(rule.precision)} of {rule.rows:,.0f}"
            span = note(f"likely {percent(rule.low)} to {percent(rule.high)}")
            yield meter(rule.precision), right, span
        else:
            yield note("not measured")
        yield share_text(rule.training_precision)
        if "returns" in rule:
            yield f"{percent(rule.returns)} ", rule.returns < SELDOM and badge("seldom", "bad")

    header = ["No.", "Rule", counted, "Right in training"]
    key = "A rule that does much worse than in training has learned noise."
    if "returns" in report:
        header.append("Returns")
        key += (
            " A rule returns if nearly the same one is learned from a part of the rows. The "
            "closest one is counted on the unseen rest. Do not rely on a rule that seldom "
            "returns."
        )
    if len(report) > MOST_RULES:
        key += f" The first {MOST_RULES} of {len(report):,} rules are shown."
    rows = (list(cells(*line)) for line in report[:MOST_RULES].iterrows())
    return el("div.lk-ruled", data_table(header, rows), note(key))


@view.register
def _frame(frame: pd.DataFrame, pick: str = "") -> Markup:
    """A report is a DataFrame, and is known by its columns."""
    if not set(COLUMNS).issubset(frame):
        return table_view(frame)
    return el("div.lk-report", el("h1", "How well each rule holds"), report_table(frame, "Right"))
