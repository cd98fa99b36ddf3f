"""A recipe gives a learner, and an experiment holds all that came of it on one table."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import pandas as pd

from learnkit.assessing import Assessment, Classified, classify, learner_of, measure
from learnkit.combiner.judges import WEIGHINGS
from learnkit.core.cells import as_text
from learnkit.core.learner import Learner
from learnkit.core.messages import Message, listed, message_of, quietly
from learnkit.labs.inspector_lab.editing import Editor
from learnkit.labs.parts import TEST_SIZE
from learnkit.labs.workbench_lab.files import File, TrainingSet, heard
from learnkit.readers.sheet import Sheet
from learnkit.readers.source import open_sheet
from learnkit.rules import ROUTINES

PACKAGES = ["rff", "rif", "rsf", "rcf", "rpf", "raf", "ruu", "rss", "rsh", "rcc", "rch"]
META_RULES = "meta-rules"
FAMILIES = {"Rules": "routine", "Tree": "package", "Combiner": "meta"}  # and what picks a variant


def variants(family: str) -> list[str]:
    """A family's variants, the default first. A student may add a routine at any time."""
    routines = list(dict.fromkeys(["missing", *ROUTINES]))
    return {"Rules": routines, "Tree": PACKAGES, "Combiner": [META_RULES, *WEIGHINGS]}[family]


class Recipe(NamedTuple):
    """A choice of learner, and whether some rows are kept from it."""

    family: str = "Rules"
    variant: str = "missing"
    prune: bool = True
    balanced: bool = False
    held: bool = False

    def learner(self) -> Learner:
        """The learner that `learnkit fit` would take."""
        options: Any = {FAMILIES[self.family]: None if self.variant == META_RULES else self.variant}
        weights = "balanced" if self.balanced else None
        return learner_of(self.family.lower(), prune=self.prune, class_weight=weights, **options)

    def rivals(self) -> list["Recipe"]:
        """The learners to compare: every routine, rules and a tree pruned or not, and this one."""
        usual = [("Rules", routine, True) for routine in variants("Rules")]
        usual += [("Rules", "missing", False), ("Tree", "rff", True), ("Tree", "rff", False)]
        return [*(Recipe(*rival, self.balanced, self.held) for rival in usual), self]

    def __str__(self) -> str:
        switches = {
            "unpruned": not self.prune,
            "balanced": self.balanced,
            "rows held out": self.held,
        }
        return ", ".join([f"{self.family}: {self.variant}", *filter(switches.get, switches)])


class Predictor:
    """A model, which may come from a file, and the new cases that it last classified."""

    assessment: Assessment | None = None
    editor: Editor | None = None
    doubts: Sequence[Message] = ()
    _classified: tuple[Any, ...] = ()

    def __init__(self, model: Any = None) -> None:
        self.model = model

    @property
    def in_force(self) -> Any:
        """The model with any edits."""
        return self.editor.audit.model if self.editor else self.model

    @property
    def edited(self) -> bool:
        """Whether its rules have been changed in the inspector."""
        return self.in_force is not self.model

    @property
    def report(self) -> Assessment | None:
        """The assessment, if it speaks of the model in force. No fold could repeat an edit."""
        return None if self.edited else self.assessment

    def classify(self, cases: File) -> tuple[Classified | None, list[Message]]:
        """The cases' predictions and the warnings about them, or else only what went wrong."""
        if self._classified[:2] != (self.in_force, cases):
            opening, meaning = cases.reading
            try:
                if cases.sheets[1:] and "sheet" not in opening:
                    raise ValueError(f"Choose one of {listed(cases.sheets)} in the list “Sheet”.")
                with heard() as doubts:
                    sheet = open_sheet(cases.data, **opening, usual=self.model.reading_)
                    found = classify(self.in_force, sheet, **meaning)
            except ValueError as error:
                found, doubts = None, [message_of(error)]
            self._classified = self.in_force, cases, found, doubts
        return self._classified[2], self._classified[3]

    def row_labels(self, sheet: Sheet) -> pd.Series:
        """Each row's number in the file, with its cell in the unused column that varies most."""
        used = [self.model.target_, *(a.name for a in self.model.attributes_ if a.testable)]
        unused = [sheet.column(name) for name in sheet.names if name not in used]
        cells = max(unused, key=lambda cells: len(set(cells)), default=[None] * len(sheet.lines))
        labels = {
            line: f"{line} · {as_text(cell)[:30]}" if cell else str(line)
            for line, cell in zip(sheet.lines, cells, strict=True)
        }
        return pd.Series(labels)


class Experiment(Predictor):
    """One recipe on one table. Its model is None until it has been asked for."""

    _inspected: File | None = None  # the new cases that the editor shows

    def __init__(self, data: TrainingSet, recipe: Recipe) -> None:
        super().__init__()
        self.data, self.recipe = data, recipe
        share = TEST_SIZE if recipe.held else 0
        self.held = data.y.groupby(data.y).sample(frac=share, random_state=0).index
        self.X, self.y = data.X.drop(self.held), data.y.drop(self.held)

    def measure(self, progress: Callable[[int, int], None], repeats: int | None = None) -> None:
        """Fit and assess. The model stands, though a fold may be too small for it."""
        with heard() as doubts:
            model = self.recipe.learner().fit(self.X, self.y)
        try:
            self.assessment = measure(model, self.X, self.y, repeats=repeats, progress=progress)
            doubts += self.assessment.doubts
        except ValueError as error:
            doubts.append(message_of(error))
        self.model, self.doubts = model, doubts

    def inspect(self, cases: File | None) -> Editor:
        """An editor on the new cases that have a class, or the held-out or the training rows."""
        if self.editor and cases == self._inspected:
            return self.editor
        found, data = cases and self.classify(cases)[0], self.data
        if cases and found and found.y is not None:
            X, y, labels = found.cases, found.y, self.row_labels(found.sheet)
            shown, source = y.notna(), f"the new cases of {cases.name}"
        else:
            X, y, labels = data.X, data.y, self.row_labels(data.sheet)[data.lines]
            shown, source = y.index.isin(self.held), "held out from learning"
        if not shown.any():
            shown, source = ~shown, "those of training. To see the rules on others, tick “Hold out”"
        X, y = (of.set_axis(labels)[list(shown)] for of in (X, y))
        with quietly():  # the page of new cases has the warnings
            editor = Editor(self.assessment or self.model, X, y, (self.X, self.y))
        if self.editor:
            editor.adopt(self.editor.audit.rules)
        self.editor, self._inspected, self.source = editor, cases, source
        return editor
