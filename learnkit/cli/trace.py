"""`learnkit trace`: a fit as a player in one HTML file."""

import re
from argparse import Namespace
from typing import Any

import learnkit as lk
from learnkit.cli import options
from learnkit.cli.terminal import say

EXAMPLES = """examples:
  learnkit trace weather-nominal
  learnkit trace labor --learner tree --package rsf -o results/
"""


def add_parser(subparsers: Any) -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "trace",
        help="save a learner's steps as a web page",
        usage="learnkit trace FILE [options]",
        description="Record each step of a fit, and save a player that needs only a browser.",
        epilog=EXAMPLES,
    )
    options.add_options(parser)
    parser.add_argument("-o", "--output", metavar="HTML", help="a file or a folder (default: here)")
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    """Trace and save."""
    from learnkit.assessing.choosing import OPTIONS

    # The name tells the learner, as in labor-tree-package-rsf-trace, so no player replaces another.
    given = [(name, value) for name in [*OPTIONS, "seed"] if (value := vars(arguments)[name])]
    words = f"{arguments.learner} {given} trace".removeprefix("rules").replace("True", "")
    learner, file = options.learner(arguments), options.data_file(arguments)
    name = "-".join([file.stem, *re.findall(r"\w+", words)])
    output = options.output_file(arguments.output, f"{name}.html", file)
    steps = lk.trace(learner, *options.examples(arguments))
    lk.save_html(steps, output)
    say(f"Wrote a trace of {len(steps):,} steps to {output}. Open it in a browser.")
