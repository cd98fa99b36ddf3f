"""Warnings and errors in the words of the command line: --no-header for header=False."""

import shlex
import warnings
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

RENAMED = {"header": "no_header", "like": "predict", "random_state": "seed"}


def in_flags(problem: BaseException | str, arguments: Namespace) -> str:
    """A message with each option as this command's flag, if it has one."""
    from learnkit.core.messages import Option, worded

    def spell(option: Option) -> str:
        name, value = RENAMED.get(option.name, option.name), option.value
        if name not in arguments:
            return f"{option} (in Python)"
        flag = "--" + name.replace("_", "-")
        if value is ... or isinstance(value, bool):
            return flag
        texts = map(str, value if isinstance(value, list) else [value])
        return " ".join(flag + ("=" if t.startswith("-") else " ") + shlex.quote(t) for t in texts)

    return worded(problem, spell)


@contextmanager
def about(file: Path, **renamed: str) -> Iterator[None]:
    """Open each message with a file's name, for a command that reads two."""
    from learnkit.core.messages import Message, Option, message_of, warn

    def reworded(problem: Any) -> Message:
        parts = [
            replace(part, name=renamed.get(part.name, part.name))
            if isinstance(part, Option)
            else part
            for part in message_of(problem).parts
        ]
        return Message(f"{file}: ", *parts)

    try:
        with warnings.catch_warnings(record=True) as caught:
            yield
    except ValueError as error:
        raise ValueError(reworded(error)) from None
    finally:
        for warning in caught:
            warn(reworded(warning.message))
