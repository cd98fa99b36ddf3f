"""Warnings and errors that name an option as data, so that each front end can use its own words.

>>> error = refusal("The file has no names. Use ", Option("header", False), ".")
>>> str(error)
'The file has no names. Use header=False.'
>>> worded(error, lambda option: "--no-header")
'The file has no names. Use --no-header.'
>>> options_of(error)
[Option(name='header', value=False)]
"""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from inspect import currentframe
from itertools import takewhile
from traceback import walk_stack
from typing import Any, Self

from learnkit.core.arithmetic import exact


class DataWarning(UserWarning):
    """Something in the data that learnkit can go on with, but that you should know."""


@dataclass(frozen=True)
class Option:
    """An option of `read` or of a learner, with a value if the message speaks of one."""

    name: str
    value: Any = ...

    def __str__(self) -> str:
        return f"the option {self.name!r}" if self.value is ... else f"{self.name}={self.value!r}"


class Message(str):
    """Text for Python's users, which remembers the options among its parts."""

    parts: tuple[str | Option, ...]

    def __new__(cls, *parts: str | Option) -> Self:
        """Join the parts. A part may be a message itself."""
        message = super().__new__(cls, "".join(map(str, parts)))
        message.parts = tuple(inner for part in parts for inner in getattr(part, "parts", [part]))
        return message


def message_of(problem: BaseException | str) -> Message:
    """The message of any error or warning."""
    if isinstance(problem, str):
        return Message(problem)
    first = problem.args[0] if problem.args else None
    return first if isinstance(first, Message) else Message(str(problem))


def worded(problem: BaseException | str, spell: Callable[[Option], str]) -> str:
    """The text of an error, a warning or a message, with each option as `spell` names it."""
    parts = message_of(problem).parts
    return "".join(spell(part) if isinstance(part, Option) else part for part in parts)


def options_of(problem: BaseException | str) -> list[Option]:
    """The options that an error, a warning or a message names."""
    return [part for part in message_of(problem).parts if isinstance(part, Option)]


def refusal(*parts: str | Option) -> ValueError:
    """An error to raise."""
    return ValueError(Message(*parts))


_QUIET = ContextVar("quiet", default=False)  # unlike a warnings filter, safe among threads


def warn(*parts: str | Option, always: bool = False) -> None:
    """Tell the user something about their data, at the line of theirs that led here."""
    if always or not is_quiet():
        ours = takewhile(lambda module: module.startswith("learnkit."), calling_modules())
        warnings.warn(DataWarning(Message(*parts)), stacklevel=len(list(ours)))


def calling_modules() -> list[str]:
    """The module of each call that led here, from this one outwards."""
    return [frame.f_globals.get("__name__", "") for frame, _ in walk_stack(currentframe())]


def is_quiet() -> bool:
    """Whether `warn` is being held back."""
    return _QUIET.get()


@contextmanager
def quietly() -> Iterator[None]:
    """Hold back `warn`, for inner fits that would only repeat what the outer one said."""
    token = _QUIET.set(True)
    try:
        yield
    finally:
        _QUIET.reset(token)


def listed(values: Iterable[object], most: int = 6) -> str:
    """The first few values, quoted and short, for a message of one line."""
    texts = [exact(value) if isinstance(value, float) else str(value) for value in values]
    shown = [repr(text if len(text) <= 60 else text[:57] + "...") for text in texts[:most]]
    return ", ".join(shown) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")
