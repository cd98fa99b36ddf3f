"""`learnkit fit`: from a file to a model, how well it does, and its predictions."""

import threading
from argparse import Namespace
from pathlib import Path
from typing import Any

import learnkit as lk
from learnkit.cli import options
from learnkit.cli.flags import about, in_flags
from learnkit.cli.terminal import say, tell

PATIENCE = 15  # seconds, after which it says what would be quicker
SLOW = "this is slow. Quicker: --cv 0, --prune, no combiner, or fewer rows. Ctrl+C stops it."
EXAMPLES = """examples:
  learnkit fit mine.xlsx --target outcome --html report.html --save rules.json
  learnkit fit loans.csv --unknown=-999 --order grade=A,B,C --class-weight balanced
"""


def add_parser(subparsers: Any) -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "fit",
        help="learn rules or a tree from a file",
        usage="learnkit fit FILE [options]",
        description="Print a file's columns, a model, and how well it does on unseen rows.\n"
        "It prunes, unless it is given --no-prune or an option of the unpruned search.",
        epilog=EXAMPLES,
    )
    options.add_options(parser)
    add = options.group(parser, "results")
    add("--cv N", "validation folds, 0 for none (default: 5)", type=int, default=5)
    add("--html PAGE", "write a report that anyone can read and print")
    add("--save JSON", "save the model, for learnkit predict")
    add("--predict NEW", "classify the rows of another file", type=Path)
    add("--predict-sheet NAME", "their sheet, if that file is a workbook")
    add("-o --output CSV", "their file (default: NEW-predictions.csv, here)")
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    """Read, fit, assess and write. Whatever can be refused is refused before the fit."""
    from learnkit.assessing import measure
    from learnkit.cli import report
    from learnkit.keeping import check_savable
    from learnkit.readers.meaning import interpret
    from learnkit.readers.source import open_sheet

    if arguments.cv < 2 and (arguments.cv or arguments.html):
        raise ValueError(f"--cv {arguments.cv} measures nothing. Give 2 or more folds.")
    if (arguments.output or arguments.predict_sheet) and not arguments.predict:
        raise ValueError("An option about the new cases needs --predict.")
    learner = options.learner(arguments, as_published=False)
    file, new = options.data_file(arguments), arguments.predict and arguments.predict.expanduser()
    inputs = file, new or file
    saved = arguments.save and options.output_file(arguments.save, f"{file.stem}.json", *inputs)
    page = arguments.html and options.output_file(
        arguments.html, f"{file.stem}-report.html", *inputs
    )
    output = new and options.output_file(arguments.output, f"{new.stem}-predictions.csv", *inputs)
    outputs = [path.resolve() for path in (saved, page, output) if path]
    if len(set(outputs)) < len(outputs):
        raise ValueError("Two results would go to the same file. Give each its own.")
    if saved:
        check_savable(learner)
    X, y = options.examples(arguments)
    if new:
        with about(new, sheet="predict_sheet"):
            sheet = open_sheet(new, sheet=arguments.predict_sheet, usual=X.attrs.get("reading"))
            interpret(sheet, like=X)

    say(report.columns(X, y), "")
    (timer := threading.Timer(PATIENCE, tell, [SLOW])).start()
    try:
        say(model := learner.fit(X, y), "")
        if arguments.cv:
            assessment = measure(model, X, y, arguments.cv, random_state=arguments.seed)
            say(report.assessed(assessment, arguments), "")
    except ValueError as error:  # a model stands, though a fold may be too small for it
        if page or not hasattr(learner, "classes_"):
            raise
        say(in_flags(error, arguments))
    finally:
        timer.cancel()
    if saved:
        say(f"Saved the model in {lk.save_model(model, saved)}.")
    if new:
        with about(new):
            report.write_predictions(model, sheet, output, arguments)
    if page:
        say(f"Wrote the report to {lk.save_html(assessment, page)}.")
