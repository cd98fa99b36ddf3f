"""`learnkit predict`: classify a file with a saved model."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import learnkit as lk
from learnkit.cli import options
from learnkit.cli.terminal import say

EXAMPLES = """examples:
  learnkit predict rules.json cases.xlsx --sheet May -o may.csv
"""


def add_parser(subparsers: Any) -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "predict",
        help="classify a file with a saved model",
        usage="learnkit predict MODEL NEW [options]",
        description="Write each row of NEW with its prediction, how sure it is, and why.\n"
        "If NEW has the class column, also print how well the model does.",
        epilog=EXAMPLES,
    )
    add = parser.add_argument
    add("model", metavar="MODEL", type=Path, help="a file from learnkit fit --save")
    add("new", metavar="NEW", type=Path, help="the cases to classify")
    add("-o", "--output", metavar="CSV", help="default: NEW-predictions.csv, here")
    options.add_cells(parser, "reading NEW, where it differs from the training file")
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    """Load, read, classify and write."""
    from learnkit.readers.source import open_sheet

    saved, new = arguments.model.expanduser(), arguments.new.expanduser()
    output = options.output_file(arguments.output, f"{new.stem}-predictions.csv", saved, new)
    model = lk.load_model(saved)
    sheet = open_sheet(new, **options.opening(arguments), usual=model.reading_)
    write(model, sheet, output, arguments)


def write(model: Any, sheet: Any, output: Path, arguments: Namespace) -> None:
    """Write the file of predictions, and say how the model did if the sheet has the classes."""
    from learnkit.assessing import classify
    from learnkit.cli import report
    from learnkit.core.arithmetic import plural
    from learnkit.core.writing import write_whole

    new = classify(model, sheet, unknown=arguments.unknown, decimal=arguments.decimal)
    write_whole(output, new.csv())
    say(f"Predicted {model.target_}: {report.tally(new.table['prediction'])}", "")
    if new.verdict:
        rows = new.verdict.by_class["rows"].sum()
        say(f"Accuracy on the {plural(rows, 'row')} whose class is given")
        say(report.results(new.verdict, new.verdict.doubts(model.class_weight), arguments), "")
    say(f"Wrote {plural(len(new.table), 'row')} with their predictions to {output}.")
    if new.remark:
        say(new.remark)
