"""Printable worksheets with their keys, made from a trace."""

from dataclasses import dataclass, replace

import pandas as pd
from markupsafe import Markup

from learnkit import views
from learnkit.combiner import MetaCombiner
from learnkit.core.learner import Learner
from learnkit.core.messages import quietly
from learnkit.core.tracing import Trace, trace
from learnkit.course.homework.sheets import combiner, parts, rules, trees
from learnkit.course.homework.sheets.paper import Paper, draw, draw_key
from learnkit.course.homework.sheets.seeded_tables import seeded_table
from learnkit.rules import CN4


@dataclass(frozen=True, repr=False)
class Worksheet:
    """A sheet to fill in, or its `key`. Either shows in a notebook, and `save_html` saves it."""

    _paper: Paper
    _variant: str = ""
    _filled: bool = False

    @property
    def key(self) -> "Worksheet":
        """The same sheet with its answers."""
        return replace(self, _filled=True)

    def __repr__(self) -> str:
        return f"<{'Key' if self._filled else 'Worksheet'}: {self._paper.title}>"

    def _repr_html_(self) -> str:
        return str(views.still(self))


@views.view.register
def _draw(sheet: Worksheet, pick: str = "") -> Markup:
    if sheet._filled:
        return draw_key(sheet._paper, sheet._variant)
    return draw(sheet._paper, lambda _: "", sheet._variant, "Name " + "_" * 26)


def worksheet(
    source: Trace | Learner,
    X: pd.DataFrame | None = None,
    y: pd.Series | None = None,
    *,
    seed: int | str | None = None,
    rows: int = 10,
    unknowns: int = 2,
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
    if seed is None and (rows, unknowns) != (10, 2):
        raise ValueError("rows and unknowns need a seed.")
    if isinstance(source, Trace):
        if X is not None or seed is not None:
            raise ValueError("A trace has its table already. Give it alone.")
        return Worksheet(set_out(checked(source)))
    if seed is not None:
        X, y = seeded_table(X, y, seed, rows, unknowns)
    if X is None or y is None:
        raise ValueError("Give a trace, or a learner with X and y or with a seed.")
    _fits(len(y), 24, "rows", " Give a seed to draw a few.")  # before any long work
    return Worksheet(set_out(checked(trace(source, X, y))), "" if seed is None else f"Sheet {seed}")


def checked(steps: Trace) -> Trace:
    """Refuse a trace that leaves too much to do by hand, or nothing."""
    table, kinds = steps.table, [step.kind for step in steps]
    if getattr(steps.model, "prune", False):
        raise ValueError("A worksheet does not cover pruning. Use prune=False.")
    _fits(len(table), 24, "rows")
    _fits(len(table.attributes), 6, "columns")
    _fits(len(table.classes), 4, "classes")
    _fits(len(getattr(steps.model, "base_", ())), 8, "learners")
    _fits(kinds.count("rule"), parts.MOST_LINES, "rules")
    _fits(kinds.count("evaluate"), parts.MOST_LINES, "nodes to test")
    if len(table.classes) < 2 or not {"level", "evaluate", "examine"} & set(kinds):
        raise ValueError("There is nothing to work out. Give complete rows of two classes or more.")
    return steps


def _fits(size: int, most: int, what: str, advice: str = "") -> None:
    if size > most:
        raise ValueError(f"Too large for paper: {size:,} {what}, of at most {most}.{advice}")


@quietly()
def set_out(steps: Trace) -> Paper:
    """The sheet of a trace, with its answers."""
    model, more = steps.model, {}
    if isinstance(model, CN4):
        order = "Ordered" if model.ordered_ else "Unordered"
        title, tasks = f"{order} rules by hand, routine {model.treatment_.name}", rules.rule_parts
    elif isinstance(model, MetaCombiner):
        title, tasks = f"The combiner by hand, S = {model.folds_}", combiner.combiner_parts
        more["fold"] = parts.steps_of(combiner.Examined, steps)[0].fold_of + 1
    else:
        title, tasks = f"A tree by hand, package {model.package_}", trees.tree_parts
    examples = parts.examples_grid(steps.table, **more)
    return Paper(title, examples, parts.legend(steps.table), list(tasks(steps)))
