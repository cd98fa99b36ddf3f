"""`learnkit predict`: classify a file with a saved model."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import learnkit as lk
from learnkit.cli import options

EXAMPLES = """examples:
  learnkit predict rules.json cases.xlsx --sheet May -o may.csv
"""


def add_parser(subparsers: Any) -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "predict",
        help="classify a file with a saved model",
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
    from learnkit.cli.report import write_predictions
    from learnkit.readers.source import open_sheet

    saved, new = arguments.model.expanduser(), arguments.new.expanduser()
    output = options.output_file(arguments.output, f"{new.stem}-predictions.csv", saved, new)
    model = lk.load_model(saved)
    sheet = open_sheet(new, **options.opening(arguments), usual=model.reading_)
    write_predictions(model, sheet, output, arguments)
