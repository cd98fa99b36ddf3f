"""Printing so that a terminal shows users' text and never obeys it, and a pipe may close early."""

import codecs
import errno
import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, TextIO

CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
PLAIN_SIGNS = {"−": "-", "–": "-", "×": "x", "±": "+/-", "…": "...", "≤": "<=", "≥": ">="}


def visible(text: object) -> str:
    """Text with each control character but the line break written as its escape."""
    return CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), str(text))


def say(*lines: object) -> None:
    """Print results."""
    print(*map(visible, lines), sep="\n", flush=True)


def tell(message: str) -> None:
    """Print a warning or an error, as one line, above any progress bar."""
    from tqdm import tqdm

    tqdm.write("learnkit: " + visible(message).replace("\n", " "), file=sys.stderr)


@contextmanager
def forgiving_streams() -> Iterator[None]:
    """Let no failure to print keep a command from writing its files."""
    codecs.register_error("learnkit", _in_plain_signs)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="learnkit")
    out: Any = _Forgiving(sys.stdout)
    err: Any = _Forgiving(sys.stderr)
    with redirect_stdout(out), redirect_stderr(err):
        yield
        out.flush()


def _in_plain_signs(error: Any) -> tuple[str, int]:
    """What to print for the characters that a terminal lacks."""
    lacking = error.object[error.start : error.end].translate(str.maketrans(PLAIN_SIGNS))
    return lacking.encode("ascii", "backslashreplace").decode(), error.end


class _Forgiving:
    """A stream that goes silent when its reader leaves, as `head` does."""

    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)

    def write(self, text: str) -> int:
        with self._forgiven():
            self.stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._forgiven():
            self.stream.flush()

    @contextmanager
    def _forgiven(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.stream.fileno())
