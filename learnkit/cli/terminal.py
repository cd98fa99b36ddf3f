"""Printing so that a terminal shows users' text and never obeys it, and a pipe may close early."""

import errno
import os
import re
import sys
from typing import TextIO

CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
PLAIN_SIGNS = {"−": "-", "–": "-", "×": "x", "±": "+/-", "…": "...", "≤": "<=", "≥": ">="}


def visible(text: object) -> str:
    """Text with each control character but the line break written as its escape."""
    return CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), str(text))


def say(*lines: object) -> None:
    """Print results."""
    _write("\n".join(map(visible, lines)), sys.stdout)


def tell(message: str) -> None:
    """Print a warning or an error, as one line."""
    _write("learnkit: " + visible(message).replace("\n", " "), sys.stderr)


def _write(text: str, stream: TextIO) -> None:
    """Print above any progress bar. No failure to print keeps a command from writing its files."""
    from tqdm import tqdm

    encoding = stream.encoding or "utf-8"
    for sign, plain in PLAIN_SIGNS.items():
        if not sign.encode(encoding, "ignore"):
            text = text.replace(sign, plain)
    try:
        tqdm.write(text.encode(encoding, "backslashreplace").decode(encoding), stream)
        stream.flush()
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # the reader has left
