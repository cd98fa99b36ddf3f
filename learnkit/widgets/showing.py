"""Showing things in a notebook."""

from typing import Any

from learnkit.core.tracing import Trace
from learnkit.views.kit.export import view_without
from learnkit.views.kit.stills import Picture
from learnkit.widgets.frame import Viewer
from learnkit.widgets.stepper import Stepper


def show(thing: Any, **options: Any) -> Any:
    """Show a trace, a fitted model, an explanation, a table or a study in a notebook.

    Make it the last line of a cell, or hand it to `display`.

    Parameters
    ----------
    thing : object
        A trace gives a stepper. A DataFrame is shown with its unknowns marked.
    step : int, optional
        For a trace: the step to open at, which a saved notebook also shows. -1 is the last.
    ask : bool, default False
        For a trace: stop before each decision, and let the student make it.
    axes : pair of column names, optional
        For a trace of CN4: the two numeric attributes of the scatter plot.
    about : list of str, optional
        For a trace of CN4: what it asks about, among "winner", "star", "removal" and "pruning".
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
    if isinstance(thing, Trace):
        return Stepper(thing, **options)
    html = view_without(thing, options)
    if isinstance(thing, Picture):
        return thing
    return Viewer(thing) if ' data-click="' in html else Picture(html, type(thing).__name__)
