"""The workbench's learners: a recipe gives a learner and its Python, and a trial its results."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from learnkit.assessing.validation import fold_predictions, splitter
from learnkit.combiner import MetaCombiner
from learnkit.combiner.judges import WEIGHINGS
from learnkit.core.messages import Message, message_of, quietly
from learnkit.labs.inspector_lab.editing import Editor
from learnkit.labs.workbench_lab.choices import heard
from learnkit.labs.workbench_lab.data import Cases, Data
from learnkit.readers.predictions import predictions
from learnkit.rules import CN4, ROUTINES
from learnkit.trees import DecisionTree

FOLDS = 5
PACKAGES = ["rff", "rif", "rsf", "rcf", "rpf", "raf", "ruu", "rss", "rsh", "rcc", "rch"]
META_RULES = "meta-rules"
# Each family's class, and the parameter that picks a variant.
FAMILIES: dict[str, tuple[type, str]] = {
    "Rules": (CN4, "routine"),
    "Tree": (DecisionTree, "package"),
    "Combiner": (MetaCombiner, "meta"),
}


def variants(family: str) -> list[str]:
    """A family's variants, the default first. A student may add a routine at any time."""
    routines = list(dict.fromkeys(["missing", *ROUTINES]))
    return {"Rules": routines, "Tree": PACKAGES, "Combiner": [META_RULES, *WEIGHINGS]}[family]


class Recipe(NamedTuple):
    """A choice of learner."""

    family: str = "Rules"
    variant: str = "missing"
    prune: bool = False
    balanced: bool = False

    def parameters(self) -> dict[str, Any]:
        """What its constructor takes."""
        chosen = {FAMILIES[self.family][1]: None if self.variant == META_RULES else self.variant}
        switches = {"prune": self.prune, "class_weight": self.balanced and "balanced"}
        return chosen | {name: value for name, value in switches.items() if value}

    def learner(self) -> Any:
        """The learner, unfitted."""
        return FAMILIES[self.family][0](**self.parameters())

    def code(self) -> str:
        """The Python that makes it."""
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.parameters().items())
        return f"lk.{FAMILIES[self.family][0].__name__}({arguments})"

    def rivals(self) -> list["Recipe"]:
        """The learners to compare, with this one last if it is none of the usual ones."""
        usual = [Recipe("Rules", routine) for routine in variants("Rules")]
        usual += [Recipe(prune=True), Recipe("Tree", "rff"), Recipe("Tree", "rff", prune=True)]
        return list(dict.fromkeys([*(r._replace(balanced=self.balanced) for r in usual), self]))

    def __str__(self) -> str:
        switches = ", pruned" * self.prune + ", balanced" * self.balanced
        return f"{self.family}: {self.variant}{switches}"


class Trial:
    """One recipe on one table. Each result is None until it has been asked for."""

    def __init__(self, recipe: Recipe, data: Data) -> None:
        self.recipe, self.data, self.X, self.y = recipe, data, data.X, data.y
        self.model: Any = None
        self.doubts: list[Message] = []  # the warnings of its fit
        self.predicted: Any = None  # for each row, by a model that did not see it
        self.unmeasured: Message | None = None  # why there are no such predictions
        self.editor: Editor | None = None
        self._inspected: Cases | None = None
        self._classified: tuple[Any, ...] = ()

    @property
    def edited(self) -> bool:
        """Whether its rules have been changed in the inspector."""
        return self.editor is not None and self.editor.edited

    @property
    def in_force(self) -> Any:
        """The model with any edits."""
        return self.editor.model if self.editor else self.fit()

    @cached_property
    def folds(self) -> Any:
        """The folds of `learnkit fit`."""
        return splitter(self.y, FOLDS)

    def fit(self) -> Any:
        """The model of all the rows."""
        if self.model is None:
            with heard() as self.doubts:
                self.model = self.recipe.learner().fit(self.X, self.y)
        return self.model

    def validate(self) -> Iterator[tuple[int, int]]:
        """Cross-validate, and say after each fold how many are done, and of how many."""
        if self.predicted is not None:
            return
        predicted = np.empty(len(self.y), object)
        try:
            runs = fold_predictions(self.recipe.learner(), self.X, self.y, self.folds)
            for done, (rows, labels) in enumerate(runs, 1):
                predicted[rows] = labels
                yield done, self.folds.n_splits
        except ValueError as error:  # the model stands, though a fold may be too small for it
            self.unmeasured = Message("Accuracy was not measured. ", message_of(error))
        else:
            self.predicted = predicted

    def inspect(self, cases: Cases | None) -> Editor:
        """An editor on the new cases that have a class, or else on the training rows."""
        cases = cases if cases and cases.y is not None else None
        if self.editor is None or cases is not self._inspected:
            X, y, lines = self.X, self.y, self.data.lines
            if cases:
                known = cases.y.notna().to_numpy()
                X, y, lines = cases.X[known], cases.y[known], np.array(cases.sheet.lines)[known]
            with quietly():  # the page of new cases has the warnings
                editor = Editor(self.fit(), X.set_axis(lines), y.set_axis(lines), (self.X, self.y))
            if self.editor:
                editor.adopt(self.editor.audit.drafts)
            self.editor, self._inspected = editor, cases
        return self.editor

    def classify(self, cases: Cases) -> tuple[pd.DataFrame, list[Message]]:
        """Each new case's prediction, by its row in the file, and the warnings about the cases."""
        if self._classified[:2] != (self.in_force, cases):
            with heard() as doubts:
                table = predictions(self.in_force, cases.X).set_axis(cases.sheet.lines)
            self._classified = self.in_force, cases, table, cases.doubts + doubts
        return self._classified[2], self._classified[3]
