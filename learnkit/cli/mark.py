"""`learnkit mark`: the gradebook of a homework, and a page for each student."""

from argparse import Namespace, _SubParsersAction
from pathlib import Path

from learnkit.cli.flags import about
from learnkit.cli.terminal import say


def add_parser(subparsers: _SubParsersAction) -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "mark",
        help="mark the answers to a homework",
        description="Add to gradebook.csv and feedback/ in FOLDER. What you typed there stays.",
        epilog="examples:\n  learnkit mark week1 submissions.zip",
    )
    parser.add_argument("folder", metavar="FOLDER", help="the folder that `homework` made")
    parser.add_argument("answers", metavar="ANSWERS", help="a folder, a zip file or one file")
    parser.add_argument("--encoding", metavar="NAME", help="the gradebook's, if it is not UTF-8")
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    """Mark, and say what needs a look."""
    from learnkit.course.homework import gradebook, marking, record, uploads

    folder = Path(arguments.folder).expanduser()
    homework = record.Homework.open(folder)  # before the lock, which a wrong folder must not get
    with record.held(folder):
        found = uploads.find_uploads(Path(arguments.answers).expanduser())
        with about(folder / "gradebook.csv"):
            book = gradebook.Gradebook(folder, arguments.encoding)
        marked = marking.Marking(folder, homework, found, book)
        marked.save()
    say(*map(": ".join, marked.problems), marked.summary())
    say(f"Wrote gradebook.csv, report.html and feedback/ in {folder}.")
