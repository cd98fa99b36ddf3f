"""The `learnkit` command.

Each command is a module whose `add_parser` sets `run`, a function of the parsed arguments.
It imports the learners only when it runs, so that `--help` answers at once.
"""

import argparse
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn

from learnkit import __version__
from learnkit.cli import fit, homework, lab, mark, predict, site, study, trace
from learnkit.cli.flags import in_flags
from learnkit.cli.terminal import tell

EXAMPLES = """examples:
  learnkit lab
  learnkit fit horse-colic
  learnkit fit --help
"""


class Parser(argparse.ArgumentParser):
    """A parser that keeps the layout of examples, and whose errors are one line."""

    def __init__(self, **options: Any) -> None:
        options.setdefault("formatter_class", argparse.RawDescriptionHelpFormatter)
        super().__init__(allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        tell(f"error: {message}. See {self.prog} --help.")
        self.exit(2)


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    parser = Parser(
        prog="learnkit",
        description="Watch rule and tree learners cope with unknown attribute values.",
        epilog=EXAMPLES,
    )
    parser.add_argument("--version", action="version", version=f"learnkit {__version__}")
    parser.set_defaults(run=lambda _: parser.print_help())
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND")
    for command in (lab, fit, predict, trace, study, homework, mark, site):
        command.add_parser(subparsers)

    ours, theirs = lab.split(list(sys.argv[1:] if argv is None else argv))
    arguments = parser.parse_args(ours)
    arguments.jupyter = theirs
    said = set()

    def show_once(message: Warning | str, *_: Any, **__: Any) -> None:
        if str(message) not in said:  # each fold would repeat it
            said.add(str(message))
            tell(f"warning: {in_flags(message, arguments)}")

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", UserWarning)
            warnings.showwarning = show_once
            return arguments.run(arguments) or 0
    except (ValueError, TypeError, OSError) as error:
        tell(f"error: {in_flags(error, arguments)}")
        return 1
    except KeyboardInterrupt:
        tell("interrupted")
        return 130
