"""No silent wait: work that passes three seconds shows how far it has come."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from tqdm import tqdm

PATIENCE = 3  # seconds before anything appears

_LINE: ContextVar[tqdm | None] = ContextVar("line", default=None)


@contextmanager
def watch(title: str, total: int | None = None, *, shown: bool = True) -> Iterator[tqdm]:
    """Show a line of progress during some work. With a total it is a bar, for you to update."""
    with line(title, total, shown=shown) as bar, heard_by(bar):
        yield bar


def tell(news: str) -> None:
    """Put a few words, such as "12 rules", on the line of the work that is being watched."""
    if (bar := _LINE.get()) is not None and not bar.disable:
        bar.set_postfix_str(news, refresh=False)
        bar.update(0)


def line(title: str, total: int | None, *, shown: bool) -> tqdm:
    """There is one line at a time: the outermost, unless an inner one is the first with a total."""
    if (outer := _LINE.get()) is not None:
        shown = shown and not outer.disable and outer.total is None and total is not None
    # In a log file, each repaint would be one more line.
    watched = "ipykernel" in type(sys.stderr).__module__ or (sys.stderr and sys.stderr.isatty())
    hidden = {} if shown and watched else {"disable": True}  # otherwise TQDM_DISABLE decides
    layout = "{desc} [{elapsed}{postfix}]" if total is None else None
    return tqdm(
        desc=title,
        total=total,
        bar_format=layout,
        delay=PATIENCE,
        leave=False,
        miniters=0,
        position=0,
        **hidden,
    )


@contextmanager
def heard_by(bar: tqdm) -> Iterator[None]:
    """Send what is told to this line, or to the outer one if this one is hidden."""
    outer = _LINE.get()
    token = _LINE.set(outer if bar.disable and outer is not None else bar)
    try:
        yield
    finally:
        _LINE.reset(token)
