"""Saving a figure."""

from os import PathLike
from pathlib import Path
from typing import Any

from sklearn.utils.validation import check_is_fitted

from learnkit.core.learner import Learner
from learnkit.core.tracing import Trace
from learnkit.core.writing import check_writable, write_whole
from learnkit.views import storyboard
from learnkit.views.figures.latex import as_latex
from learnkit.views.figures.plain_svg import Figure, as_svg
from learnkit.views.figures.subjects import figure, of_step


def save_figure(thing: Any, path: str | PathLike[str], **options: Any) -> Path:
    """Save a drawing as plain SVG, or a list of rules as LaTeX, for a slide or a paper.

    Parameters
    ----------
    thing : object
        For SVG: a fitted model, a trace, a stepper or a lab as it now stands, or anything else
        whose picture has a drawing. For LaTeX: a fitted CN4, RuleList or DecisionTree.
    path : str or path
        The file to write. Its name ends in .svg or .tex.
    step, axes, case : optional
        For a trace, as for `show`. The step is the last by default.

    Examples
    --------
    >>> import tempfile
    >>> import learnkit as lk
    >>> steps = lk.trace(lk.DecisionTree(), *lk.load("weather-nominal"))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     lk.save_figure(steps, f"{folder}/root.svg", step=2).name
    'root.svg'
    """
    file = check_writable(path)
    if (suffix := file.suffix.lower()) not in (".svg", ".tex"):
        raise ValueError(
            f"{file.name!r} must end in .svg, for a drawing, or in .tex, for rules as LaTeX. "
            "For a web page, use lk.save_html."
        )
    if options and not isinstance(thing, Trace):
        raise TypeError(f"Only a trace takes the option {next(iter(options))!r}. Leave it out.")
    if hasattr(thing, "poster"):  # a widget, such as the one that `show` makes for a tree
        thing = getattr(thing, "thing", thing)
    if isinstance(thing, Learner):
        check_is_fitted(thing)
    return write_whole(file, as_latex(thing) if suffix == ".tex" else as_svg(_of(thing, **options)))


def _of(thing: Any, step: int | None = None, **options: Any) -> Figure:
    """Steppers and labs are known by their members, since no view imports a widget."""
    if isinstance(thing, Trace):
        board = storyboard(thing, **options)
        return of_step(board, board.opening(len(thing) - 1 if step is None else step))
    return of_step(thing.board, thing.step) if hasattr(thing, "board") else figure(thing)
