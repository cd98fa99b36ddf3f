"""The workbench's state: the files that were opened, the learner, the page and the results."""

from bisect import bisect_left
from dataclasses import replace
from typing import Any

from learnkit.assessing import Classified
from learnkit.core.messages import refusal
from learnkit.keeping import load_model
from learnkit.labs.workbench_lab.experiments import Experiment, Predictor, Recipe, variants
from learnkit.labs.workbench_lab.files import File, TrainingSet

MOST_FILES = 8  # that one can go back to
OF_MODEL = ("Model", "Report", "Inspect", "Steps", "Explain", "Predict")  # these need a fit
PAGES = ("Columns", "Unknowns", "Compare", *OF_MODEL, "Python")
OF_SAVED = ("Model", "Explain", "Predict", "Python")  # the pages of a saved model


class Desk:
    """Choices and new cases belong to their file, and edits to their table and learner.

    A file that cannot be read is opened all the same, so that its choices can be changed.
    """

    def __init__(self, file: File) -> None:
        self.files: dict[str, File] = {}  # by label, with the open one first
        self.cases_of: dict[str, File | None] = {}
        self.experiments: list[Experiment] = []
        self.downloaded: set[str] = set()
        self.recipe, self.pick = Recipe(), ""
        self.open(file)

    @property
    def cases(self) -> File | None:
        """The file of new cases."""
        return self.cases_of.get(self.file.label)

    @property
    def pages(self) -> tuple[str, ...]:
        """The pages that the open file has."""
        return OF_SAVED if self.saved else PAGES

    @property
    def ready(self) -> bool:
        """Whether there is a model to show."""
        return not self.data.problem and self.current.model is not None

    @property
    def current(self) -> Any:
        """The saved model's predictor, or the chosen learner's experiment on this table."""
        if self.data.problem:
            raise refusal(self.data.problem)
        if self.saved:
            return self.saved
        for experiment in self.experiments:
            if experiment.recipe == self.recipe and experiment.data.equals(self.data):
                return experiment
        self.experiments.append(Experiment(self.data, self.recipe))
        return self.experiments[-1]

    @property
    def classified(self) -> Classified | None:
        """The predictions, if there are new cases and they can be read."""
        return self.current.classify(self.cases)[0] if self.cases and self.ready else None

    @property
    def lines(self) -> list[int]:
        """The file's numbers of the rows to explain: the new cases, or else the examples."""
        if found := self.classified:
            return found.sheet.lines
        return [] if self.cases or self.saved or not self.ready else self.data.lines

    def open(self, file: File) -> None:
        """Open a file with the choices that were last made for it, or for the same table."""
        if old := self.files.get(file.label):
            file = replace(old, data=file.data, stamp=file.stamp)
        elif not (file.is_model or file.is_bundled):
            file = file.inheriting(of for of in self.files.values() if not of.is_bundled)
        if file.is_model and self.files:  # the cases may have been given before their model
            self.cases_of.setdefault(file.label, self.cases)
        self.read(file)
        self.page = "Predict" if self.saved else "Columns"

    def read(self, file: File) -> None:
        """Read under new choices. Of what was worked out before, only edited rules are kept."""
        self.saved = Predictor(load_model(file.data)) if file.is_model else None
        self.file, self.data, self.row = file, TrainingSet(file), 0
        others = [other for other in self.files.values() if other.label != file.label]
        self.files = {each.label: each for each in [file, *others][:MOST_FILES]}
        self.experiments = [experiment for experiment in self.experiments if experiment.edited]
        self.compared: dict[Recipe, Experiment] = {}

    def give_cases(self, file: File | None) -> None:
        """Take a file to classify, the same one with other choices, or none."""
        self.cases_of[self.file.label], self.row = file, 0

    def refresh(self) -> None:
        """Read again whatever has changed since it was opened by its path."""
        if file := self.file.refreshed():
            self.read(file)
        if cases := self.cases and self.cases.refreshed():
            self.give_cases(cases)

    def choose(self, name: str, value: Any) -> None:
        """Follow a control. On the page of new cases, the options of `read` are theirs."""
        if name == "row":
            lines = self.lines
            # A row with no class is passed, in the direction in which the number moved.
            downwards = value < lines[self.row] and value not in lines
            self.row = min(max(bisect_left(lines, value) - downwards, 0), len(lines) - 1)
        elif name in Recipe._fields:
            self.recipe = self.recipe._replace(**{name: value})
            if name == "family":
                self.choose("variant", variants(value)[0])
            if name in ("balanced", "held"):  # all the rivals share these
                self.compared = {}
        elif name == "target":
            file = self.file.but(target=value)
            if file.kinds.get(value) not in (None, "literal"):
                file = file.with_kind(value, "symbolic")  # a class is not ignored or ordered
            self.read(file)
        elif self.page == "Predict" and self.cases:
            self.give_cases(self.cases.but(**{name: value}))
        else:
            self.read(self.file.but(**{name: value}))

    def click(self, value: str) -> None:
        """Answer a click that needs no slow work."""
        verb, _, what = value.partition(":")
        pick, self.pick = self.pick, ""
        if verb == "page":
            self.page = what
        elif verb in ("kind", "last"):
            self._change_column(verb, *what.split(":"))
        elif verb == "rival":
            self.recipe = [*self.compared][int(what)]
        elif verb == "edits":
            experiment = self.experiments[int(what)]
            self.read(experiment.data.file)
            self.recipe, self.page = experiment.recipe, "Inspect"
        elif verb in ("Predict", "Explain"):
            self.page, self.row = verb, int(what)
        elif verb == "forget":
            self.read(replace(self.file, options={}, kinds={}, heir_of=""))
        elif verb == "remove":
            self.give_cases(None)
        elif value != pick:
            self.pick = value

    def _change_column(self, verb: str, a: str, what: str) -> None:
        """Give a column a kind, or move one of its values to the end of its order."""
        data, name = self.data, self.data.names[int(a)]
        order = [*data.options.get("order", {}).get(name, [])]
        if verb == "last":
            order.append(order.pop(int(what)))
        kind = order if verb == "last" or what == "order" else what
        # The class is named, since a change of kind must not move it.
        self.read(self.file.but(target=data.y.name or "").with_kind(name, kind))
        if len(data.X) and not len(self.data.X):  # nor may it take the table away
            problem = self.data.problem
            self.read(data.file)
            raise refusal(problem)
