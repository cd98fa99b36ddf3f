"""What `learnkit fit` and `predict` print around the model."""

from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from textwrap import shorten

import pandas as pd

from learnkit.assessing import SELDOM, Assessment, classify
from learnkit.assessing.validation import Verdict
from learnkit.cli.flags import in_flags
from learnkit.cli.terminal import say
from learnkit.core.arithmetic import exact, plural
from learnkit.core.learner import Learner
from learnkit.core.messages import Message
from learnkit.core.writing import write_whole
from learnkit.readers.sheet import Sheet

MOST_LINES = 10  # of mistakes, or of rules
MOST_WIDTH = 100  # of a confusion matrix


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
    ) + _table([*rows, [str(y.name), "class", "", tally(y)]])


def tally(labels: pd.Series) -> str:
    """The classes with their counts."""
    return _few(f"{label} ({n})" for label, n in labels.value_counts().sort_index().items())


def assessed(assessment: Assessment, arguments: Namespace) -> str:
    """How the learner does on unseen rows, and how often its first rules return."""
    parts = [str(assessment), results(assessment.verdict, assessment.doubts, arguments)]
    for rule in assessment.rules[:MOST_LINES].itertuples():
        held = f"It is right on {rule.right:.0f} of {rule.rows:.0f} unseen rows."
        remark = "That is seldom: do not rely on it." if rule.returns < SELDOM else held
        parts.append(f"{rule.text}\n  returns in {rule.returns:.0%} of the folds. {remark}")
    return "\n\n".join(parts)


def write_predictions(model: Learner, sheet: Sheet, output: Path, arguments: Namespace) -> None:
    """Write the file of predictions, and say how the model did if the sheet has the classes."""
    new = classify(model, sheet, unknown=arguments.unknown, decimal=arguments.decimal)
    write_whole(output, new.csv())
    say(f"Predicted {model.target_}: {tally(new.table['prediction'])}", "")
    if new.verdict:
        rows = new.verdict.by_class["rows"].sum()
        say(f"Accuracy on the {plural(rows, 'row')} whose class is given")
        say(results(new.verdict, new.verdict.doubts(model.class_weight), arguments), "")
    say(f"Wrote {plural(len(new.table), 'row')} with their predictions to {output}.")
    if new.remark:
        say(new.remark)


def results(verdict: Verdict, doubts: list[Message], arguments: Namespace) -> str:
    """Accuracy beside the baseline, the results for each class, the mistakes, and any doubts."""
    scores = {
        "accuracy": [verdict.accuracy, verdict.baseline],
        "balanced accuracy": [verdict.balanced_accuracy, verdict.balanced_baseline],
    }
    classes = verdict.by_class.drop(columns="right").round({"rows": 0}).astype({"rows": int})
    tables = pd.DataFrame(scores, ["this learner", "majority class"]), classes
    parts = [table.to_string(float_format="{:.1%}".format, na_rep="-") for table in tables]
    matrix = verdict.confusion.rename_axis(columns="true \\ predicted").to_string(
        float_format="%.0f"
    )
    if matrix.index("\n") > MOST_WIDTH:
        matrix = "\n".join(verdict.mistakes[:MOST_LINES])
    return "\n\n".join([*parts, verdict.KEY, matrix, *(in_flags(d, arguments) for d in doubts)])


def _few(words: Iterable[str]) -> str:
    return shorten(", ".join(words), 50, placeholder=" ...")


def _table(rows: list[list[str]]) -> str:
    """Lines whose cells are set to the left, which pandas cannot do."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
