"""`learnkit fit`: from a file to a model, its accuracy and its predictions."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from learnkit.cli import options
from learnkit.cli.terminal import say, tell

LONG_TABLE = 10_000  # rows
EXAMPLES = """examples:
  learnkit fit horse-colic
  learnkit fit mine.xlsx --target outcome --prune
  learnkit fit mine.csv --unknown=-999 --symbolic zone --routine fraction
  learnkit fit horse-colic.data --no-header --target 23 --learner tree --prune
  learnkit fit mine.csv --learner combiner --meta weighted --predict new.csv
"""


def add_parser(subparsers: Any) -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "fit",
        help="learn rules or a tree from a file",
        usage="learnkit fit FILE [options]",
        description="Print a file's columns, the model learned from it, and that model's\n"
        "cross-validated accuracy beside the majority class's.",
        epilog=EXAMPLES,
    )
    options.add_options(parser)
    add = parser.add_argument_group("results").add_argument
    add("--cv", metavar="N", type=int, default=5, help="validation folds, 0 for none (default: 5)")
    add("--predict", metavar="NEW", type=Path, help="classify the rows of another file")
    add("-o", "--output", metavar="CSV", help="their file (default: NEW-predictions.csv, here)")
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    """Read, fit and report. Whatever can be refused is refused before the fit."""
    from learnkit.cli import predictions, report

    if arguments.cv < 0 or arguments.cv == 1:
        raise ValueError(f"--cv {arguments.cv} is not valid. Give 2 or more folds, or 0 for none.")
    if arguments.output and not arguments.predict:
        raise ValueError("--output names the file of predictions, so it needs --predict.")
    learner = options.learner(arguments)
    X, y = options.examples(arguments)
    if new := arguments.predict and arguments.predict.expanduser():
        inputs = options.data_file(arguments), new
        output = options.output_file(arguments.output, f"{new.stem}-predictions.csv", *inputs)
        sheet, cases = predictions.read_cases(new, X, arguments)

    say(report.columns(X, y), "")
    if len(X) > LONG_TABLE and arguments.learner != "tree" and not arguments.prune:
        tell("unpruned rules may take many minutes on so many rows; --prune is far quicker")
    model = learner.fit(X, y)
    say(model)
    if new:
        predictions.write(output, sheet, cases, model)
    if arguments.cv:
        say("", report.accuracy(learner, X, y, arguments.cv, arguments.seed))
    if new:
        say("", f"Wrote {len(cases):,} rows with their predictions to {output}.")
