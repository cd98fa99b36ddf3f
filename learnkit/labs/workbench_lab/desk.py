"""The workbench's state: the files that were opened, the learner, the page and the results."""

from dataclasses import replace
from typing import Any

from learnkit.assessing import Classified
from learnkit.core.messages import refusal
from learnkit.keeping import load_model
from learnkit.labs.workbench_lab.experiments import Experiment, Predictor, Recipe
from learnkit.labs.workbench_lab.files import File, TrainingSet

QUICK_CELLS = 30_000  # a larger table is fitted only on request
MOST_FILES = 8  # that one can go back to
OF_MODEL = (
    "Model",
    "Report",
    "Inspect",
    "Steps",
    "Explain",
    "Predict",
)  # the pages that need a fit
PAGES = ("Columns", "Unknowns", "Compare", *OF_MODEL, "Python")
OF_SAVED = ("Model", "Explain", "Predict", "Python")  # the pages of a saved model


class Desk:
    """Choices and new cases belong to their file, and edits to their table and learner.

    A file that cannot be read is opened all the same, so that its choices can be changed.
    """

    data: TrainingSet  # the last table that was read
    saved: Predictor | None = None  # while the open file is a model

    def __init__(self, file: File) -> None:
        self.files: dict[str, File] = {}  # by label, with the open one last
        self.cases_of: dict[str, File] = {}
        self.experiments: list[Experiment] = []
        self.downloaded: set[str] = set()
        self.recipe, self.page, self.pick = Recipe(), "Columns", ""
        self.open(file)

    @property
    def file(self) -> File:
        """The training file or the saved model that is open."""
        return [*self.files.values()][-1]

    @property
    def cases(self) -> File | None:
        """The file of new cases."""
        return self.cases_of.get(self.file.label)

    @property
    def pages(self) -> tuple[str, ...]:
        """The pages that the open file has."""
        return OF_SAVED if self.saved else PAGES

    @property
    def problem(self) -> str:
        """Why there can be no model, if that is so."""
        return "" if self.saved else self.data.problem

    @property
    def quick(self) -> bool:
        """Whether there is a table that can be fitted without being asked."""
        return not (self.saved or self.problem) and self.data.X.size <= QUICK_CELLS

    @property
    def ready(self) -> bool:
        """Whether there is a model to show."""
        return not self.problem and self.current.measured

    @property
    def current(self) -> Any:
        """The saved model's predictor, or the chosen learner's experiment on this table."""
        if self.problem:
            raise refusal(self.problem)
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

    def open(self, file: File) -> None:
        """Open a file with the choices that were last made for it, or for the same table."""
        if old := self.files.get(file.label):
            file = replace(old, data=file.data, stamp=file.stamp)
        elif not (file.is_model or file.is_bundled):
            file = file.inheriting(of for of in reversed(self.files.values()) if not of.is_bundled)
        cases = self.files and self.cases
        self.read(file)
        self.page = "Predict" if self.saved else "Columns"
        if self.saved and cases:  # they may have been given before their model
            self.cases_of.setdefault(file.label, cases)

    def read(self, file: File) -> None:
        """Read under new choices. Of what was worked out before, only edited rules are kept."""
        self.saved = Predictor(load_model(file.data)) if file.is_model else None
        if not self.saved:
            self.data = TrainingSet(file)
        self.files.pop(file.label, None)
        self.files = dict([*self.files.items(), (file.label, file)][-MOST_FILES:])
        self.experiments = [experiment for experiment in self.experiments if experiment.edited]
        self.compared: dict[Recipe, Experiment] = {}
        self.row = 0

    def give_cases(self, file: File) -> None:
        """Take a file to classify, or the same one with other choices."""
        self.cases_of[self.file.label], self.row = file, 0

    def refresh(self) -> None:
        """Read again whatever has changed since it was opened by its path."""
        if (file := self.file.refreshed()) is not self.file:
            self.read(file)
        if self.cases and (cases := self.cases.refreshed()) is not self.cases:
            self.give_cases(cases)

    def choose(self, option: str, value: Any) -> None:
        """Change how a file is read: on their own page the new cases, and else the table."""
        if self.page == "Predict" and self.cases and option != "target":
            self.give_cases(self.cases.but(**{option: value}))
            return
        file = self.file.but(**{option: value})
        if option == "target" and file.kinds.get(value) not in (None, "symbolic", "literal"):
            file = file.with_kind(value, "symbolic")  # a class is not left out, and has no order
        self.read(file)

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
        elif verb in ("row", "explain"):
            self.row, self.page = int(what), "Explain" if verb == "explain" else self.page
        elif verb == "back":
            self.open([*self.files.values()][-2])
        elif verb == "forget":
            self.read(replace(self.file, options={}, kinds={}, heir_of=""))
        elif verb == "remove":
            self.cases_of.pop(self.file.label, None)
            self.row = 0
        elif verb == "rules":
            self.recipe = self.recipe._replace(family="Rules", variant="missing")
        elif value != pick:
            self.pick = value

    def _change_column(self, verb: str, a: str, what: str) -> None:
        """Give a column a kind, or move one of its values to the end of its order."""
        data, file = self.data, self.file
        name = data.sheet.names[int(a)]
        kind: Any = what
        if verb == "last" or what == "order":
            kind = [*data.options.get("order", {}).get(name, [])]
        if verb == "last":
            kind.append(kind.pop(int(what)))
        if data.y is not None:  # a change of kind must not move the class
            file = file.but(target=data.y.name)
        self.read(file.with_kind(name, kind))
        if data.X is not None and self.data.X is None:  # a click must not take the table away
            problem = self.problem
            self.read(data.file)
            raise refusal(problem)
