"""Taking a picture out of the notebook."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

from markupsafe import Markup

from learnkit.core.tracing import Trace
from learnkit.core.writing import check_writable, write_whole
from learnkit.views.kit.anonymous import anonymous
from learnkit.views.kit.markup import el
from learnkit.views.kit.player import CLICK, page, player
from learnkit.views.kit.registry import storyboard, view
from learnkit.views.kit.stills import Picture

SUFFIXES = (".html", ".htm", "")  # a name with none may be a pipe


def save_html(thing: Any, path: str | PathLike[str], **options: Any) -> Path:
    """Save a trace as a player in one HTML file, which needs no kernel and no network.

    The file is at most 5 MB and holds at most 2,500 frames. Steps come first and clicks get
    the room that is left; the page says so if anything was left out.

    Parameters
    ----------
    thing : object
        A trace. Anything else that `show` takes is saved as a plain page.
    path : str or path
        The file to write. Its name ends in .html or .htm.
    step, ask, axes, about, case : optional
        As for `show`. The player opens at `step`.

    Examples
    --------
    >>> import tempfile
    >>> import learnkit as lk
    >>> steps = lk.trace(lk.CN4(), *lk.load("weather-nominal"))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     lk.save_html(steps, f"{folder}/covering.html").name
    'covering.html'
    """
    file = check_writable(path)
    if file.suffix.lower() not in SUFFIXES:
        raise ValueError(
            f"save_html writes a web page, so {file.name!r} must end in .html or .htm. "
            "For a drawing or a table to put on a slide, use lk.save_figure."
        )
    if isinstance(thing, Trace):
        step, ask = options.pop("step", None), bool(options.pop("ask", False))
        return write_whole(file, player(storyboard(anonymous(thing), **options), step, ask))
    return write_whole(file, plain_page(thing, **options))


def plain_page(thing: Any, **options: Any) -> Markup:
    """Anything but a trace as a whole page. It cannot draw again, so nothing may take clicks."""
    picture = Markup(CLICK.sub("", view_without(thing, options, pick="saved")))
    title = thing.of if isinstance(thing, Picture) else type(thing).__name__
    if headline := re.search("<h1>.*?</h1>", picture):
        title = Markup(headline[0]).striptags()
    return page(title, el("main.lk.lk-saved", picture))


def view_without(thing: Any, options: dict[str, Any], pick: str = "") -> Markup:
    """The view of something that is no trace, and so takes no options."""
    if options:
        raise TypeError(f"Only a trace takes the option {next(iter(options))!r}. Leave it out.")
    return view(thing, pick)
