"""What `learnkit fit` and `predict` print around the model."""

from argparse import Namespace
from collections.abc import Iterable, Sequence
from textwrap import shorten

import pandas as pd

from learnkit.assessing import SELDOM, Assessment
from learnkit.assessing.validation import Verdict
from learnkit.cli.flags import in_flags
from learnkit.cli.terminal import visible
from learnkit.core.arithmetic import exact, plural
from learnkit.core.messages import Message

WIDTH = 100  # characters
MOST_MISTAKES, MOST_RULES = 10, 20


def columns(X: pd.DataFrame, y: pd.Series) -> str:
    """The size of a table, and each column's kind, unknowns and values."""
    rows = [["column", "kind", "unknown", "values"]]
    for name, column in X.items():
        kind = "ordered" if getattr(column.dtype, "ordered", False) else "symbolic"
        values = _few(map(str, column.dropna().sort_values().unique()))
        if column.dtype.kind == "f":
            kind, values = "numeric", f"{exact(column.min())} to {exact(column.max())}"
        rows.append([str(name), kind, f"{column.isna().mean():.1%}", values])
    unknown = X.isna().to_numpy()
    return (
        f"{plural(len(X), 'row')} and {plural(X.shape[1], 'attribute')}; "
        f"{unknown.mean():.1%} of the cells are unknown ({unknown.sum()} of {unknown.size})\n\n"
    ) + _table([*rows, [str(y.name), "class", "", tally(y)]], left=(0, 1, 3))


def tally(labels: pd.Series) -> str:
    """The classes with their counts."""
    return _few(f"{label} ({n})" for label, n in labels.value_counts().sort_index().items())


def assessed(assessment: Assessment, arguments: Namespace) -> str:
    """How the learner and each of its rules do on unseen rows."""
    title = "Accuracy on unseen rows: {:.1%}, with a 95% interval of {:.1%} to {:.1%}\nBy {}"
    title = title.format(assessment.accuracy, *assessment.interval, assessment.method)
    text = results(title, assessment.verdict, assessment.doubts, arguments)
    if assessment.rules.empty:
        return text
    rows = [["right", "returns", "", "rule"]]
    for rule in assessment.rules[:MOST_RULES].itertuples():
        mark = "seldom" if rule.returns < SELDOM else ""
        rows.append(
            [f"{rule.right:.0f} of {rule.rows:.0f}", f"{rule.returns:.0%}", mark, rule.text]
        )
    return (
        f"{text}\n\nHow {len(rows) - 1} of the {len(assessment.rules)} rules hold on unseen rows, "
        f"and in how many folds they return\n{_table(rows, left=(3,))}"
    )


def results(title: str, verdict: Verdict, doubts: list[Message], arguments: Namespace) -> str:
    """Accuracy beside the baseline, the results for each class, and any doubts."""
    scores = [
        ["", "accuracy", "balanced accuracy"],
        ["this learner", f"{verdict.accuracy:.1%}", f"{verdict.balanced_accuracy:.1%}"],
        ["majority class", f"{verdict.baseline:.1%}", f"{verdict.balanced_baseline:.1%}"],
    ]
    rows = [
        [
            "true class",
            "rows",
            "recall",
            "precision",
            "| predicted as",
            *map(str, verdict.confusion),
        ]
    ]
    for label, (n, _, *shares) in verdict.by_class.iterrows():
        counts = (f"{count:,.0f}" for count in verdict.confusion.loc[label])
        rows.append(
            [
                str(label),
                f"{n:,.0f}",
                *(f"{x:.1%}".replace("nan%", "-") for x in shares),
                "|",
                *counts,
            ]
        )
    classes = _table(rows, left=(0, 4))
    if classes.index("\n") > WIDTH:
        mistakes = verdict.mistakes[:MOST_MISTAKES].items()
        listing = [[f"{true} predicted as {said}", f"{n:,.0f}"] for (true, said), n in mistakes]
        classes = (
            f"{_table([row[:4] for row in rows])}\n\nThe most common mistakes\n{_table(listing)}"
        )
    key = (
        "Recall is the share of a class's rows that are found.\n"
        "Precision is the share of its predictions that are right.\n"
        "Balanced accuracy is the mean of the recalls."
    )
    return "\n\n".join(
        [title, _table(scores), classes, key, *(in_flags(d, arguments) for d in doubts)]
    )


def _few(words: Iterable[str]) -> str:
    return shorten(", ".join(words), WIDTH // 2, placeholder=" ...")


def _table(rows: Sequence[Sequence[str]], left: Sequence[int] = (0,)) -> str:
    """Indented lines. The columns in `left` are set to the left, and the others to the right."""
    rows = [[visible(cell).replace("\n", " ") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    line = "".join(f"  {{:{'<' if j in left else '>'}{width}}}" for j, width in enumerate(widths))
    return "\n".join(line.format(*row).rstrip() for row in rows)
