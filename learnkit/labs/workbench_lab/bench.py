"""The workbench: from a user's own file to a model, predictions and the same in Python."""

import os
from collections.abc import Callable
from typing import Any

from ipywidgets import Widget
from markupsafe import Markup

from learnkit.core import progress
from learnkit.core.datasets import catalog
from learnkit.core.messages import warn, worded
from learnkit.core.tracing import trace
from learnkit.keeping import model_text
from learnkit.labs.inspector_lab.lab import Handles
from learnkit.labs.workbench_lab import pages
from learnkit.labs.workbench_lab.choices import Choices, Source, heard
from learnkit.labs.workbench_lab.controls import Controls, spell
from learnkit.labs.workbench_lab.desk import Desk
from learnkit.labs.workbench_lab.learners import Trial
from learnkit.labs.workbench_lab.pages import PAGES
from learnkit.labs.workbench_lab.script import safe_name
from learnkit.readers.predictions import predictions_csv
from learnkit.widgets import Lab, Stepper

QUICK_CELLS = 30_000  # a larger table is fitted only on request


def workbench(source: str | os.PathLike[str] = "horse-colic") -> "Workbench":
    """Open the workbench, to try the learners on a file of your own with no Python.

    Upload or pick a file, choose its class, check its columns and its pattern of unknowns, and
    compare learners. Read the model, inspect and edit its rules, step through its learning and
    explain a row. Classify a second file, download the predictions and the model, and copy the
    Python that does the same.

    Parameters
    ----------
    source : str or path
        The bundled set or the file to open with.

    Returns
    -------
    widget
        Its `X`, `y` and `model` follow the choices, and `python()` gives their code.

    Examples
    --------
    >>> bench = workbench("weather-nominal")
    >>> print(bench.python())
    import learnkit as lk
    <BLANKLINE>
    X, y = lk.load('weather-nominal')
    model = lk.CN4(routine='missing').fit(X, y)
    print(model)
    print(model.explain(X.iloc[0]))
    """
    name = os.fspath(source)
    bundled = name in catalog().index
    return Workbench(Choices.of_set(name) if bundled else Choices.of_file(Source.of_path(name)))


class Workbench(Lab):
    """The state is on the desk. The controls only mirror it."""

    title = "Workbench"
    children: tuple[Widget, ...]
    _stepper: Stepper | None = None
    _traced: Trial | None = None  # whose steps it shows

    def __init__(self, choices: Choices) -> None:
        self.desk, self.controls = Desk(choices), Controls()
        self.handles = Handles(lambda value: self.run(lambda: self.click(value)))

        def button(text: str, value: str) -> Widget:
            return self.button(text, lambda: self.click(value))

        fit = button("Fit", "do:model")
        fit.button_style = "primary"
        downloads = [button(f"Download the {x}", f"download:{x}") for x in ("predictions", "model")]
        rows = self.controls.rows(fit, downloads, self.handles.row)
        self._mirror()
        super().__init__(*rows)
        self._fixed = self.children

    @property
    def X(self) -> Any:
        """The attributes, as read."""
        return self.desk.data.X

    @property
    def y(self) -> Any:
        """The labels, as read."""
        return self.desk.data.y

    @property
    def model(self) -> Any:
        """The chosen learner, fitted, with any edits of its rules."""
        self.desk.refresh()
        return self.desk.trial.in_force

    def python(self) -> str:
        """Code that does the same. It saves an upload, so that the code can read it."""
        return self.desk.python()

    def draw(self) -> Markup:
        return pages.draw(self.desk, stepping=self._traced is self.desk.trial)

    def changed(self, control: Widget) -> None:
        if not self._mirroring:
            self._act(lambda: self._follow(control))

    def click(self, value: str) -> None:
        self._act(lambda: self._click(value))

    def turn(self, by: int) -> None:
        if self.desk.editor:
            self.click(f"turn:{by}")
        elif 0 <= (at := PAGES.index(self.desk.page) + by) < len(PAGES):
            self.click(f"page:{PAGES[at]}")

    def close(self) -> None:
        self._forget_steps()
        super().close()

    def _act(self, action: Callable[[], None]) -> None:
        """Act. After an error, the controls and the picture go back to the state before it."""
        desk = self.desk
        before = desk.page, desk.recipe
        try:
            with heard() as doubts, progress.watch("", shown=False):  # it has a sign of its own
                action()
                desk.refresh()
                if self.X.size <= QUICK_CELLS:
                    self._prepare()
        except BaseException as error:
            desk.page, desk.recipe = before
            self.frame.html = str(self.draw())
            if isinstance(error, ValueError):
                raise ValueError(worded(error, spell)) from None
            raise
        finally:
            self._mirror()
            shown = desk.page == "Steps" and self._traced is desk.trial
            self.children = (*self._fixed, *[self._stepper] * shown)
        for doubt in doubts:
            warn(worded(doubt, spell))

    def _mirror(self) -> None:
        desk, controls, self._mirroring = self.desk, self.controls, True
        try:
            controls.show_file(desk.data, (choices.source for choices in desk.opened.values()))
            controls.show_recipe(desk.recipe)
            controls.row.value = int(desk.data.lines[desk.row])
            controls.show_page(desk.page if desk.editor or desk.page != "Inspect" else "Model")
            if desk.editor:
                self.handles.show(desk.editor)
        finally:
            self._mirroring = False

    def _follow(self, control: Widget) -> None:
        desk, controls, value = self.desk, self.controls, control.value
        desk.pick = ""
        if control is controls.source:
            desk.reopen(value)
        elif control in (controls.upload, controls.path):
            self._open(control, desk.open)
        elif control in (controls.cases_upload, controls.cases_path):
            self._open(control, desk.open_cases)
        elif control is controls.row:
            desk.go_to_line(value)
        elif control is self.handles.bound and desk.editor:
            self.handles.follow(desk.editor)
        elif choices := controls.choices(control, desk.data.choices):
            desk.read(choices, anew=control in (controls.sheet, controls.header))
        else:
            desk.recipe = controls.recipe()

    def _open(self, control: Widget, take: Callable[[Source], None]) -> None:
        given, self.frame.busy = control.value, "Reading…"
        if not isinstance(given, str):
            take(self.desk.upload(given.name, given.content()))
        elif path := given.strip().strip('"'):  # Windows copies a path in quotes
            take(Source.of_path(path))
            self._mirroring = True  # until the end of this action
            control.value = ""  # a path that fails stays, to be corrected

    def _click(self, value: str) -> None:
        desk, (verb, _, what) = self.desk, value.partition(":")
        if verb == "download":
            self._download(what)
        elif value == "do:compare":
            self._compare()
        elif value == "do:learned" and (editor := desk.editor):
            desk.page = "Steps"
            stepper = self._trace()
            stepper.step = editor.learned_at(stepper.board.trace)
        elif value in ("do:fit", "do:model"):  # the button Fit also turns to the model
            if value == "do:model" and desk.page not in ("Steps", "Explain"):
                desk.page = "Model"
            desk.refresh()
            self._prepare()
        else:
            desk.click(value)

    def _prepare(self) -> None:
        """Do the slow work that the page needs."""
        desk = self.desk
        if desk.data.obstacle:
            return
        if desk.page == "Steps":
            self._trace()
        elif desk.page in pages.OF_MODEL:
            self.frame.busy = "Fitting…"
            desk.trial.fit()
        if desk.page == "Model" and desk.trial.predicted is None:
            self.frame.html = str(self.draw())  # the model can be read meanwhile
            self._validate([desk.trial])

    def _trace(self) -> Stepper:
        if self._stepper is None or self._traced is not self.desk.trial:
            self.frame.busy = "Recording the steps…"
            stepper = Stepper(trace(self.desk.recipe.learner(), self.X, self.y))
            self._forget_steps()
            self._stepper, self._traced = stepper, self.desk.trial
        return self._stepper

    def _forget_steps(self) -> None:
        if self._stepper:
            self._stepper.close()  # an open widget would keep its trace in memory
        self._stepper = self._traced = None

    def _compare(self) -> None:
        self.desk.refresh()
        recipes = self.desk.recipe.rivals()
        self._validate([self.desk.trial_of(recipe) for recipe in recipes])
        self.desk.compared = list(dict.fromkeys([*self.desk.compared, *recipes]))

    def _validate(self, trials: list[Trial]) -> None:
        for n, trial in enumerate(trials):
            self.progress(n, len(trials), f"{trial.recipe}…")
            trial.fit()
            for done, folds in trial.validate():
                self.progress(n * folds + done, len(trials) * folds, f"{trial.recipe}…")

    def _download(self, what: str) -> None:
        desk = self.desk
        desk.refresh()
        if desk.data.obstacle:
            raise ValueError(desk.data.obstacle)
        if what == "model":
            data, name = model_text(desk.trial.in_force).encode(), desk.model_name
            desk.saved = True
        elif cases := desk.cases():
            data = predictions_csv(cases.sheet, desk.trial.classify(cases)[0])
            name = f"{safe_name(cases.source).stem}-predictions.csv"
        else:
            raise ValueError("There are no predictions yet. Press “Upload new cases” first.")
        self.controls.upload.download(name, data)
