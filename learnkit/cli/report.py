"""What `learnkit fit` and `predict` print around the model."""

from argparse import Namespace
from collections.abc import Iterable, Sequence
from textwrap import shorten

import pandas as pd

from learnkit.assessing import SELDOM, Assessment
from learnkit.assessing.validation import KEY, Verdict
from learnkit.cli.flags import in_flags
from learnkit.cli.terminal import visible
from learnkit.core.arithmetic import exact, plural
from learnkit.core.messages import Message

MOST_LINES = 10  # of mistakes, or of rules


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
    """How the learner does on unseen rows, and how often its first rules return."""
    parts = [str(assessment), results(assessment.verdict, assessment.doubts, arguments)]
    rows = [["right", "returns", "", "the first rules, on unseen rows"]]
    for rule in assessment.rules[:MOST_LINES].itertuples():
        mark = "seldom" if rule.returns < SELDOM else ""
        rows.append(
            [f"{rule.right:.0f} of {rule.rows:.0f}", f"{rule.returns:.0%}", mark, rule.text]
        )
    return "\n\n".join([*parts, _table(rows, left=[3])] if rows[1:] else parts)


def results(verdict: Verdict, doubts: list[Message], arguments: Namespace) -> str:
    """Accuracy beside the baseline, the results for each class, the mistakes, and any doubts."""
    scores = [
        ["", "accuracy", "balanced accuracy"],
        ["this learner", f"{verdict.accuracy:.1%}", f"{verdict.balanced_accuracy:.1%}"],
        ["majority class", f"{verdict.baseline:.1%}", f"{verdict.balanced_baseline:.1%}"],
    ]
    classes = [["true class", "rows", "recall", "precision"]]
    for label, n, _, *shares in verdict.by_class.itertuples():
        classes.append([label, f"{n:.0f}", *(f"{x:.1%}".replace("nan%", "-") for x in shares)])
    parts = [_table(scores), _table(classes), KEY, "\n".join(verdict.mistakes[:MOST_LINES])]
    return "\n\n".join(filter(None, parts + [in_flags(doubt, arguments) for doubt in doubts]))


def _few(words: Iterable[str]) -> str:
    return shorten(", ".join(words), 50, placeholder=" ...")


def _table(rows: Sequence[Sequence[object]], left: Sequence[int] = (0,)) -> str:
    """Indented lines. The columns in `left` are set to the left, and the others to the right."""
    rows = [[visible(cell).replace("\n", " ") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    line = "".join(f"  {{:{'<' if j in left else '>'}{width}}}" for j, width in enumerate(widths))
    return "\n".join(line.format(*row).rstrip() for row in rows)
