"""`learnkit site`: the course as static web pages."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from learnkit.cli.terminal import say

EXAMPLES = """examples:
  learnkit site public --lessons my-course --title "Data mining, week 5"
"""


def add_parser(subparsers: Any) -> None:
    """Add the command."""
    parser = subparsers.add_parser(
        "site",
        help="write the course as web pages that need no Python",
        description="Run the lessons, which takes a few minutes, and write a page for each.",
        epilog=EXAMPLES,
    )
    add = parser.add_argument
    add("folder", metavar="FOLDER", help="where the pages go")
    add("--lessons", metavar="FOLDER", help="your own notebooks (default: the bundled lessons)")
    add("--title", metavar="TEXT", default="learnkit", help="the name at the top of each page")
    text = "the most steps, questions and clicks that a player holds (default: %(default)s)"
    add("--frames", metavar="N", type=int, default=1_200, help=text)
    parser.set_defaults(run=run)


def run(arguments: Namespace) -> None:
    """Build the site."""
    from learnkit.course.site.building import build_site

    lessons = arguments.lessons and Path(arguments.lessons).expanduser()
    folder = Path(arguments.folder).expanduser()
    front = build_site(folder, lessons, arguments.title, arguments.frames, say)
    say(f"Open {front} in a browser, or upload the whole folder to any web host.")
