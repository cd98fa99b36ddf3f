"""Steps: what a learner decides, written down as it goes. Every picture reads these."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, dataclass_transform, overload

import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone

from learnkit.core import limits
from learnkit.core.table import Table


@dataclass_transform(frozen_default=True)
class Step:
    """One decision. Its text is one sentence of narration, with the real numbers."""

    kind: ClassVar[str]

    def __init_subclass__(cls) -> None:
        """Every kind of step is a frozen dataclass."""
        dataclass(frozen=True, eq=False, repr=False)(cls)

    def facts(self) -> dict[str, Any]:
        """What this step adds to its row of Trace.to_frame()."""
        return {}

    def __repr__(self) -> str:
        return f"<{self.kind}: {self}>"


class Recorder:
    """Collects steps. It is false while off, so that `if record:` spares a fit their cost."""

    def __init__(self, limit: int = 0) -> None:
        self.limit = limit
        self.steps: list[Step] = []

    def __bool__(self) -> bool:
        return self.limit > 0

    def __call__(self, step: Step) -> None:
        if not self:
            return
        if len(self.steps) == self.limit:
            raise ValueError(
                f"The trace is past the limit of {self.limit:,} steps for a table of this length. "
                "Trace a sample of the rows, or a learner that makes a smaller model."
            )
        self.steps.append(step)


SILENT = Recorder()


@dataclass(frozen=True, eq=False, repr=False)
class Trace(Sequence[Step]):
    """The steps of one fit, with the fitted `model` and the coded `table` it learned from."""

    steps: tuple[Step, ...]
    model: Any
    table: Table

    def __len__(self) -> int:
        return len(self.steps)

    @overload
    def __getitem__(self, at: int) -> Step: ...
    @overload
    def __getitem__(self, at: slice) -> tuple[Step, ...]: ...
    def __getitem__(self, at: int | slice) -> Step | tuple[Step, ...]:
        return self.steps[at]

    @property
    def kinds(self) -> list[str]:
        """The kinds of step in this trace, in order of first appearance."""
        return list(dict.fromkeys(step.kind for step in self))

    def filter(self, *kinds: str) -> tuple[Step, ...]:
        """The steps of these kinds."""
        valid = [step.kind for step in self.model._steps]
        for kind in kinds:
            if kind not in valid:
                raise ValueError(f"No step has the kind {kind!r}. Choose from: {', '.join(valid)}.")
        return tuple(step for step in self if step.kind in kinds)

    def to_frame(self) -> pd.DataFrame:
        """A row per step: its kind, its narration and its main numbers."""
        rows = [{"kind": step.kind, "text": str(step), **step.facts()} for step in self]
        return pd.DataFrame(rows).rename_axis("step")

    def __repr__(self) -> str:
        return f"<Trace of {type(self.model).__name__}: {len(self)} steps>"


def trace(
    learner: Any, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
) -> Trace:
    """Fit a clone of a learner while recording its steps.

    Parameters
    ----------
    learner : CN4, DecisionTree or MetaCombiner
        It is left as it is; the fitted clone is the trace's `model`.
    X, y, sample_weight
        As for `fit`.

    Examples
    --------
    >>> import learnkit as lk
    >>> steps = lk.trace(lk.CN4(), *lk.load("weather-nominal"))
    >>> len(steps.filter("rule")) == len(steps.model.rules_)
    True
    """
    if isinstance(learner, type) or not hasattr(learner, "_learn"):
        raise TypeError(f"trace takes a learnkit learner, such as lk.CN4(), not {learner!r}.")
    table = learner._table(X, y, sample_weight)
    table = replace(table, X=table.X.copy())  # later edits to X must not rewrite the trace
    record = Recorder(min(limits.MAX_TRACE_STEPS, limits.MAX_TRACE_STEPS_TIMES_ROWS // len(table)))
    model = clone(learner)._fit(X, table, record)
    return Trace(tuple(record.steps), model, table)
