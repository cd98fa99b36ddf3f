"""`learnkit fit`: from a file to a model, how well it does, and its predictions."""

import threading
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import learnkit as lk
from learnkit.cli import options, predict
from learnkit.cli.flags import about, in_flags
from learnkit.cli.terminal import say, tell

SLOW = 10  # seconds, after which it says what would be quicker
EXAMPLES = """examples:
  learnkit fit horse-colic
  learnkit fit mine.xlsx --target outcome --html report.html --save rules.json
  learnkit fit mine.csv --unknown=-999 --symbolic zone --routine fraction
  learnkit fit loans.csv --class-weight balanced --order grade=A,B,C,D
  learnkit fit horse-colic.data --no-header --target 23 --learner tree --max-depth 3
  learnkit fit mine.csv --learner combiner --base modern --meta weighted --predict new.csv
"""


def add_parser(subparsers: Any) -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "fit",
        help="learn rules or a tree from a file",
        usage="learnkit fit FILE [options]",
        description="Print a file's columns, the model learned from it, and how well that model\n"
        "does on unseen rows. It prunes, unless it is given --no-prune, or --ordered,\n"
        "--evaluation, --star-size or --significance.",
        epilog=EXAMPLES,
    )
    options.add_options(parser)
    add = parser.add_argument_group("results").add_argument
    add("--cv", metavar="N", type=int, default=5, help="validation folds, 0 for none (default: 5)")
    add("--html", metavar="PAGE", help="write a report that anyone can read and print")
    add("--save", metavar="JSON", help="save the model, for learnkit predict")
    add("--predict", metavar="NEW", type=Path, help="classify the rows of another file")
    add("--predict-sheet", metavar="NAME", help="their sheet, if that file is a workbook")
    add("-o", "--output", metavar="CSV", help="their file (default: NEW-predictions.csv, here)")
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    """Read, fit, assess and write. Whatever can be refused is refused before the fit."""
    from learnkit.assessing import measure
    from learnkit.cli import report
    from learnkit.keeping import check_savable
    from learnkit.readers.alike import options_of_training
    from learnkit.readers.meaning import interpret
    from learnkit.readers.source import open_sheet

    _check(arguments)
    learner = options.learner(arguments, as_published=False)
    file, new = options.data_file(arguments), arguments.predict and arguments.predict.expanduser()
    inputs = file, new or file
    saved = arguments.save and options.output_file(arguments.save, f"{file.stem}.json", *inputs)
    page = arguments.html and options.page_file(arguments.html, f"{file.stem}-report.html", *inputs)
    output = new and options.output_file(arguments.output, f"{new.stem}-predictions.csv", *inputs)
    outputs = [path.resolve() for path in (saved, page, output) if path]
    if len(set(outputs)) < len(outputs):
        raise ValueError("Two results would go to the same file. Give each its own.")
    if saved:
        check_savable(learner)
    X, y = options.examples(arguments)
    if new:
        with about(new, sheet="predict_sheet"):
            sheet = open_sheet(new, sheet=arguments.predict_sheet, usual=options_of_training(X))
            interpret(sheet, like=X)

    say(report.columns(X, y), "")
    with _advice_if_slow(arguments, learner):
        model, assessment = learner.fit(X, y), None
        say(model, "")
        if arguments.cv:
            try:
                assessment = measure(model, X, y, arguments.cv, random_state=arguments.seed)
                say(report.assessed(assessment, arguments), "")
            except ValueError as error:  # the model stands, though a fold may be too small for it
                say(in_flags(error, arguments))
    model.pieces_ = model._pieces_to_keep()  # so that it answers as it will from its file
    if saved:
        say(f"Saved the model in {lk.save_model(model, saved)}.")
    if new:
        with about(new):
            predict.write(model, sheet, output, arguments)
    if page:
        if assessment is None:
            raise ValueError("There is no report for --html, because accuracy was not measured.")
        say(f"Wrote the report to {lk.save_html(assessment, page)}.")


def _check(arguments: Namespace) -> None:
    if arguments.cv < 2 and (arguments.cv or arguments.html):
        raise ValueError(f"--cv {arguments.cv} measures nothing. Give 2 or more folds.")
    if (arguments.output or arguments.predict_sheet) and not arguments.predict:
        raise ValueError("An option about the new cases needs --predict.")


@contextmanager
def _advice_if_slow(arguments: Namespace, learner: Any) -> Iterator[None]:
    """After some seconds, name the options that would save time."""
    worth_saying = {
        "--prune": arguments.learner == "rules" and not learner.prune,
        "--routine missing": arguments.routine not in (None, "missing", "ignore"),
        "--max-depth 4": arguments.learner == "tree" and not arguments.max_depth,
        "--package rff": "s" in (arguments.package or ""),  # Shapiro's method grows more trees
        "--folds 2": arguments.learner == "combiner" and arguments.folds != 2,
        "--cv 0": arguments.cv,
    }
    ways = "".join(f"{flag}, " for flag, worth in worth_saying.items() if worth)
    advice = f"this is slow. Quicker: {ways}a file with fewer rows or columns. Ctrl+C stops it."
    timer = threading.Timer(SLOW, tell, [advice])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
