"""Printing users' text so that a terminal shows it and never obeys it."""

import re
import sys

CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def visible(text: object) -> str:
    """Text with each control character but the line break written as its escape."""
    return CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), str(text))


def say(*lines: object) -> None:
    """Print results."""
    print(*map(visible, lines), sep="\n", flush=True)


def tell(message: str) -> None:
    """Print a warning or an error, as one line."""
    print("learnkit:", visible(message).replace("\n", " "), file=sys.stderr)
