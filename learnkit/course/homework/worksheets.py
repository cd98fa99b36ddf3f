"""Printable worksheets with their keys, made from a trace."""

from dataclasses import dataclass, replace

from markupsafe import Markup
from numpy.typing import ArrayLike

from learnkit import views
from learnkit.combiner import MetaCombiner
from learnkit.combiner.steps import Partitioned
from learnkit.core.coding import as_frame
from learnkit.core.learner import Learner
from learnkit.core.messages import quietly
from learnkit.core.tracing import Trace, trace
from learnkit.course.homework.sheets.combiner import combiner_parts
from learnkit.course.homework.sheets.paper import Paper, draw, draw_key
from learnkit.course.homework.sheets.parts import MOST_LINES, examples_grid, legend, steps_of
from learnkit.course.homework.sheets.rules import rule_parts
from learnkit.course.homework.sheets.seeded_tables import seeded_table
from learnkit.course.homework.sheets.trees import tree_parts
from learnkit.rules import CN4

# What fits on paper, and into a class.
PAPER = {"rows": 24, "columns": 6, "classes": 4, "learners": 8}
PAPER |= {"rules": MOST_LINES, "nodes to test": MOST_LINES}


@dataclass(frozen=True, repr=False)
class Worksheet:
    """A sheet to fill in, or its `key`. Either shows in a notebook, and `save_html` saves it."""

    _trace: Trace
    _variant: str = ""
    _filled: bool = False

    @property
    def key(self) -> "Worksheet":
        """The same sheet with its answers."""
        return replace(self, _filled=True)

    def __repr__(self) -> str:
        return f"<{'Key' if self._filled else 'Worksheet'}: {_title(self._trace.model)}>"

    def _repr_html_(self) -> str:
        return str(views.still(self))


def worksheet(
    source: Trace | Learner,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    seed: int | str | None = None,
    rows: int | None = None,
    unknowns: int | None = None,
) -> Worksheet:
    """Make a worksheet: a small table, and a learner's steps on it as blanks to fill in.

    Its `key` has the answers. `save_html` writes either as a page for A4 or Letter.

    Parameters
    ----------
    source : trace, CN4, DecisionTree or MetaCombiner
        A trace, or the learner to trace.
    X, y : optional
        The learner's table: at most 24 rows, 6 columns and 4 classes.
    seed : int or str, optional
        A number or a name. Each gives its own rows of X and y, which may then be long, or its
        own invented table if there are none.
    rows : int, default 10
        With a seed, how many rows to draw.
    unknowns : int, default 2
        With a seed, in how many rows to hide a value.

    Examples
    --------
    >>> import learnkit as lk
    >>> sheet = worksheet(lk.DecisionTree("rff"), seed=7)
    >>> sheet, sheet.key
    (<Worksheet: A tree by hand, package rff>, <Key: A tree by hand, package rff>)
    """
    if isinstance(source, Trace):
        if any(option is not None for option in (X, y, seed, rows, unknowns)):
            raise ValueError("A trace has its table already. Give the trace alone, or a learner.")
        _check_size(rows=len(source.table), columns=len(source.table.attributes))
        return Worksheet(_checked(source))
    if (X is None) != (y is None) or (X is None and seed is None):
        raise ValueError("A worksheet needs a trace, or a learner with X and y or with a seed.")
    if seed is not None:
        rows = 10 if rows is None else rows
        X, y = seeded_table(X, y, seed, rows, 2 if unknowns is None else unknowns)
    elif rows is not None or unknowns is not None:
        raise ValueError("rows and unknowns are drawn at random, so they need a seed.")
    return Worksheet(checked_trace(source, X, y), "" if seed is None else f"Sheet {seed}")


def checked_trace(learner: Learner, X: ArrayLike, y: ArrayLike) -> Trace:
    """A learner's steps, if they suit a worksheet."""
    _check_size(rows=len(X := as_frame(X)), columns=X.shape[1])
    return _checked(trace(learner, X, y))


def _checked(steps: Trace) -> Trace:
    """Refuse a trace that leaves too much to do by hand, or nothing."""
    model, kinds = steps.model, [step.kind for step in steps]
    if getattr(model, "prune", False):
        raise ValueError("A worksheet does not cover pruning. Use prune=False.")
    _check_size(
        classes=len(steps.table.classes),
        rules=kinds.count("rule"),
        learners=len(getattr(model, "base_", ())),
        **{"nodes to test": kinds.count("evaluate")},
    )
    if len(steps.table.classes) < 2 or not {"level", "evaluate", "examine"} & set(kinds):
        raise ValueError(
            "The learner had nothing to decide on this table, so there is nothing to work out. "
            "Give it two classes or more, and under routine Ignore some complete rows."
        )
    return steps


def _check_size(**sizes: int) -> None:
    for what, size in sizes.items():
        if size > PAPER[what]:
            fewer = "Give a seed to draw a few rows" if what == "rows" else "Use a smaller table"
            raise ValueError(
                f"This is too large for paper: {size:,} {what}, and a worksheet takes at most "
                f"{PAPER[what]}. {fewer}."
            )


def _title(model: Learner) -> str:
    if isinstance(model, CN4):
        order = "Ordered" if model.ordered_ else "Unordered"
        return f"{order} rules by hand, routine {model.treatment_.name}"
    if isinstance(model, MetaCombiner):
        return f"The combiner by hand, S = {model.folds_}"
    return f"A tree by hand, package {model.package_}"


def set_out(steps: Trace) -> Paper:
    """The sheet of a trace, with its answers."""
    model, table = steps.model, steps.table
    parts, examples = rule_parts if isinstance(model, CN4) else tree_parts, examples_grid(table)
    if isinstance(model, MetaCombiner):
        parts = combiner_parts
        examples = examples_grid(table, fold=steps_of(Partitioned, steps)[0].fold_of + 1)
    with quietly():
        return Paper(_title(model), examples, legend(table), list(parts(steps)))


@views.view.register
def _draw(sheet: Worksheet, pick: str = "") -> Markup:
    paper, marks = set_out(sheet._trace), filter(None, [sheet._variant])
    if sheet._filled:
        return draw_key(paper, *marks)
    return draw(paper, lambda _: "", *marks, "Name " + "_" * 26)
