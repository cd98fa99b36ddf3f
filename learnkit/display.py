"""Showing things in a notebook, and saving them as a page."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from markupsafe import Markup

from learnkit import views
from learnkit.tracing import Trace
from learnkit.views.player import page, player


@dataclass(frozen=True, repr=False)
class Picture:
    """A picture that needs no kernel."""

    html: Markup
    of: str

    def __repr__(self) -> str:
        return f"<Picture of {self.of}>"

    def _repr_html_(self) -> str:
        return str(views.still(self.html))


def show(thing: Any, **options: Any) -> Any:
    """Show a trace, a fitted model, an explanation, a table or a study in a notebook.

    Make it the last line of a cell, or hand it to `display`.

    Parameters
    ----------
    thing : object
        A trace gives a stepper. A DataFrame is shown with its unknowns marked.
    step : int, optional
        For a trace: the step to open at, which a saved notebook also shows. -1 is the last.
    axes : pair of column names, optional
        For a trace of CN4: the two numeric attributes of the scatter plot.
    case : Series or dict, optional
        For a trace of MetaCombiner: the unseen object that passes through both levels.

    Examples
    --------
    >>> import learnkit as lk
    >>> X, y = lk.load("weather-nominal")
    >>> lk.show(X)
    <Picture of DataFrame>
    >>> lk.show(lk.trace(lk.CN4(), X, y), step=3).step
    3
    """
    from learnkit.widgets import Stepper, Viewer  # saving a page needs no ipywidgets

    if isinstance(thing, Trace):
        return Stepper(thing, **options)
    html = _view(thing, options)
    return Viewer(thing) if ' data-click="' in html else Picture(html, type(thing).__name__)


def save_html(thing: Any, path: str | PathLike[str], **options: Any) -> Path:
    """Save a trace as a player in one HTML file, which needs no kernel and no network.

    The file is at most 5 MB and holds at most 2,500 frames. Steps come first and clicks get
    the room that is left; the page says so if anything was left out.

    Parameters
    ----------
    thing : object
        A trace. Anything else that `show` takes is saved as a plain page.
    path : str or path
        The file to write.
    axes, case : optional
        As for `show`.

    Examples
    --------
    >>> import tempfile
    >>> import learnkit as lk
    >>> steps = lk.trace(lk.CN4(), *lk.load("weather-nominal"))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     lk.save_html(steps, f"{folder}/covering.html").name
    'covering.html'
    """
    file = Path(path)
    if not file.parent.is_dir():
        raise ValueError(f"There is no folder {str(file.parent)!r} to save into. Make it first.")
    if isinstance(thing, Trace):
        html = player(views.storyboard(thing, **options))
    else:
        html = page(type(thing).__name__, views.el("main.lk", _view(thing, options)))
    file.write_text(html, encoding="utf-8")
    return file


def _view(thing: Any, options: dict[str, Any]) -> Markup:
    if options:
        raise TypeError(f"Only a trace takes the option {next(iter(options))!r}. Leave it out.")
    return views.view(thing)
