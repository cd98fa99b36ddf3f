"""What the combiner writes down as it goes, each step with its sentence of narration."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from learnkit.combiner.classifiers import Classifier, Classifiers
from learnkit.combiner.judges import Judge
from learnkit.combiner.model.wording import title
from learnkit.core.arithmetic import TOLERANCE, Bools, Ints, plural
from learnkit.core.coding import code_table, part_of
from learnkit.core.parameters import check_choice
from learnkit.core.table import Table
from learnkit.core.tracing import Step, Trace, trace


def _trace_of(learners: Classifiers, name: str, table: Table) -> Trace:
    """A base learner's own steps. They are recorded on demand, by fitting it again."""
    check_choice("name", name, learners)
    with part_of(table):
        return trace(learners[name], table.X, table.labels, table.weights)


class FoldsChosen(Step):
    kind = "choose"
    accuracy: pd.Series  # by S, from the outer cross-validation
    folds: int

    def __str__(self) -> str:
        scores = ", ".join(f"{a:.1%} with S = {S}" for S, a in self.accuracy.items())
        return f"An outer cross-validation scores {scores}, so S = {self.folds}."


class Partitioned(Step):
    kind = "partition"
    fold_of: Ints  # each example's fold, from 0

    def __str__(self) -> str:
        sizes = np.bincount(self.fold_of)
        each = " or ".join(map(str, np.unique(sizes)))
        return (
            f"The {len(self.fold_of)} examples are dealt into {len(sizes)} folds of {each}, "
            "each with about the same mix of classes."
        )


class FoldStep(Step):
    """Any step within one fold."""

    fold: int  # from 0; the narration counts from 1
    fold_of: Ints
    table: Table
    learners: Classifiers

    @property
    def examining(self) -> Ints:
        """The rows of the examining subset."""
        return np.flatnonzero(self.fold_of == self.fold)

    @property
    def genuine(self) -> Ints:
        """The rows of the genuine-training subset."""
        return np.flatnonzero(self.fold_of != self.fold)

    def trace(self, name: str) -> Trace:
        """The trace of one base learner on this fold's genuine-training subset."""
        return _trace_of(self.learners, name, self.table.take(self.genuine))

    def facts(self) -> dict[str, Any]:
        return {"fold": self.fold + 1}


class FoldStarted(FoldStep):
    kind = "fold"

    def __str__(self) -> str:
        return (
            f"Fold {self.fold + 1}, a group of {plural(len(self.examining), 'example')}, is held "
            "out of training. A classifier that had seen them could repeat their classes from "
            "memory, and level 2 would trust it for nothing but its memory."
        )


class Examined(FoldStep):
    kind = "examine"
    name: str
    classifier: Classifier  # trained on the genuine-training subset
    decisions: Ints  # for each examining example, a position among the classes

    @property
    def right(self) -> Bools:
        return self.decisions == self.table.y[self.examining]

    @cached_property
    def dropped(self) -> Ints:
        """The rows of the genuine-training subset that a rule learner's routine left out."""
        if not getattr(self.classifier, "dropped_weight_", 0):
            return self.genuine[:0]
        given = self.table.take(self.genuine)
        with part_of(given):
            own = code_table(given.X, given.labels)  # A fold may lack symbols and classes.
        examples, _ = self.classifier.treatment_.for_learning(own, ())
        return self.genuine[examples.shares() < TOLERANCE]

    def trace(self, name: str | None = None) -> Trace:
        return super().trace(name or self.name)

    def __str__(self) -> str:
        examples = plural(len(self.genuine), "example")
        if dropped := len(self.dropped):
            examples = f"{len(self.genuine) - dropped} of {examples} (it drops {dropped})"
        return (
            f"{title(self.name)}, trained on {examples}, classifies fold {self.fold + 1}: "
            f"{self.right.sum()} of {len(self.right)} right."
        )

    def facts(self) -> dict[str, Any]:
        return {"fold": self.fold + 1, "learner": self.name, "accuracy": self.right.mean()}


class ObjectsAdded(FoldStep):
    kind = "meta-objects"

    def __str__(self) -> str:
        return (
            f"Every example of fold {self.fold + 1} goes this way, which gives "
            f"{plural(len(self.examining), 'meta-object')}."
        )


class MetaLearned(Step):
    kind = "meta"
    judge: Judge
    meta_table: pd.DataFrame
    accuracy: pd.Series  # out of fold, by base learner

    def __str__(self) -> str:
        return (
            f"From the {len(self.meta_table)} meta-objects, level 2 learns whom to trust, and "
            f"when. Its method is {self.judge.name}."
        )


class Refitted(Step):
    kind = "refit"
    table: Table
    classifiers: Classifiers

    def trace(self, name: str) -> Trace:
        """The trace of one base learner on the whole training set."""
        return _trace_of(self.classifiers, name, self.table)

    def __str__(self) -> str:
        return (
            f"For new cases, each base learner is trained again on all {len(self.table)} examples."
        )


STEPS = (FoldsChosen, Partitioned, FoldStarted, Examined, ObjectsAdded, MetaLearned, Refitted)
