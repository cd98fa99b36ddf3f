"""The workbench: from a user's own file to a model, its report and its predictions."""

import os
from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
from ipywidgets import Widget
from markupsafe import Markup

from learnkit.core import progress
from learnkit.core.learner import Learner
from learnkit.core.messages import quietly, warn, worded
from learnkit.core.tracing import trace
from learnkit.keeping import model_text
from learnkit.labs.inspector_lab.lab import Inspector
from learnkit.labs.workbench_lab import pages
from learnkit.labs.workbench_lab.controls import Controls, spell
from learnkit.labs.workbench_lab.desk import OF_MODEL, Desk
from learnkit.labs.workbench_lab.experiments import Experiment
from learnkit.labs.workbench_lab.files import File, heard
from learnkit.labs.workbench_lab.script import download_name, script
from learnkit.labs.workbench_lab.transfer import MAX_UPLOAD_BYTES
from learnkit.views.kit.export import plain_page
from learnkit.widgets import Lab, Stepper

QUICK_CELLS = 30_000  # a larger table is fitted only on request


def workbench(source: str | os.PathLike[str] = "horse-colic") -> "Workbench":
    """Open the workbench, to try the learners on a file of your own with no Python.

    Upload or pick a file, choose its class, check its columns and its pattern of unknowns, and
    compare learners. Read how far the model can be trusted, inspect and edit its rules, step
    through its learning and explain a row. Classify a second file, download the report, the
    predictions and the model, and copy the Python that does the same.

    Parameters
    ----------
    source : str or path
        The bundled set, the file or the saved model to open with.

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
    model = lk.CN4(prune=True).fit(X, y)
    print(model)
    print(model.explain(X.iloc[[0]]))
    """
    return Workbench(File.named(os.fspath(source)))


class Workbench(Lab):
    """The state is on the desk. The controls only mirror it."""

    title = "Workbench"
    children: tuple[Widget, ...]
    _below: object = None  # the experiment or the editor whose widget stands below the page
    _uploads = 0

    def __init__(self, file: File) -> None:
        self.desk, self.controls = Desk(file), Controls()
        self._mirror()
        super().__init__(self.controls.first, self.controls.second)

    @property
    def X(self) -> pd.DataFrame:
        """The attributes, as read."""
        return self.desk.data.X

    @property
    def y(self) -> pd.Series:
        """The labels, as read."""
        return self.desk.data.y

    @property
    def model(self) -> Learner:
        """The chosen learner, fitted and assessed, with any edits of its rules."""
        self.desk.refresh()
        self._fit()
        return self.desk.current.in_force

    def python(self) -> str:
        """Code that does the same. It saves an upload, so that the code can read it."""
        return script(self.desk)

    def draw(self) -> Markup:
        return pages.draw(self.desk)

    def changed(self, control: Widget) -> None:
        if not self._mirroring:
            self._act(partial(self._follow, self.controls.name_of(control), control.value))

    def click(self, value: str) -> None:
        verb, _, what = value.partition(":")
        slow = {
            "fit": self._fit,
            "compare": self._compare,
            "download": lambda: self._download(what),
        }
        self._act(slow.get(verb, partial(self.desk.click, value)))

    def turn(self, by: int) -> None:
        names = self.desk.pages
        if 0 <= (at := names.index(self.desk.page) + by) < len(names):
            self.click(f"page:{names[at]}")

    def _act(self, action: Callable[[], None]) -> None:
        """Act, and do the slow work that the page needs. Messages name controls, not options."""
        desk = self.desk
        before = desk.page, desk.recipe
        try:
            with heard() as doubts, progress.watch("", shown=False):  # it has a sign of its own
                desk.refresh()
                action()
                if desk.page in OF_MODEL and not desk.data.problem and self.X.size <= QUICK_CELLS:
                    self._fit()
                self._place_below()
        except BaseException as error:
            if before[0] in desk.pages:
                desk.page, desk.recipe = before
            self._place_below()
            self.frame.html = str(self.draw())
            if isinstance(error, ValueError):
                raise ValueError(worded(error, spell)) from None
            raise
        finally:
            self._mirror()
        for doubt in doubts:
            warn(worded(doubt, spell))

    def _mirror(self) -> None:
        self._mirroring = True
        self.controls.show(self.desk)
        self._mirroring = False

    def _follow(self, name: str, value: Any) -> None:
        desk = self.desk
        desk.pick = ""
        if name == "source":
            desk.open(desk.files.get(value) or File.named(value))
        elif name == "upload":
            self._upload(*value)
        elif name != "path":
            desk.choose(name, value)
        elif path := value.strip().strip('"'):  # Windows copies a path in quotes
            self._take(File.named(path))
            self.controls.path.value = ""  # a path that fails stays, to be corrected

    def _upload(self, name: str, data: bytes | None) -> None:
        if data is None:
            raise ValueError(
                f"{name} is past the upload limit of {MAX_UPLOAD_BYTES / 1e6:g} MB. Drag it into "
                "JupyterLab's list of files, and give its path."
            )
        self._uploads += 1
        self._take(File(name, f"{name} (upload {self._uploads})", data))

    def _take(self, file: File) -> None:
        self.frame.busy = "Reading…"
        if self.desk.page == "Predict" and not file.is_model:
            self.desk.give_cases(file)
        else:
            self.desk.open(file)

    def _fit(self) -> None:
        if not self.desk.ready:
            self.frame.busy = "Fitting…"
            self.desk.current.measure(partial(self.progress, text="Validating…"))

    def _compare(self) -> None:
        desk = self.desk
        for recipe in desk.recipe.rivals():
            if recipe not in desk.compared:
                experiment = Experiment(desk.data, recipe)
                experiment.measure(partial(self.progress, text=f"{recipe}…"), repeats=1)
                desk.compared[recipe] = experiment

    def _place_below(self) -> None:
        """Put the stepper or the inspector below the page that is theirs."""
        desk, subject = self.desk, None
        if desk.ready:
            if desk.page == "Steps":
                subject = desk.current
            elif desk.page == "Inspect" and desk.recipe.family == "Rules":
                subject = desk.current.inspect(desk.cases)
        if subject is self._below:
            return
        new: list[Widget] = []
        if isinstance(subject, Experiment):
            self.frame.busy = "Recording the steps…"
            with quietly():
                new = [Stepper(trace(subject.model, subject.X, subject.y))]
        elif subject:
            new = [Inspector(subject)]
        old, self.children, self._below = self.children[3:], (*self.children[:3], *new), subject
        for widget in old:
            _close(widget)

    def _download(self, thing: str) -> None:
        """Download a thing, unless a file has changed since it was offered, and it is gone."""
        desk, model, file = self.desk, self.model, self.desk.file
        if thing == "model":
            data = model_text(model).encode()
        elif thing == "report" and desk.current.report:
            data = plain_page(desk.current.report).encode()
        elif thing == "predictions" and desk.cases and desk.classified:
            data, file = desk.classified.csv(), desk.cases
        else:
            return
        desk.downloaded.add(thing)
        self.controls.upload.download(download_name(file, thing), data)


def _close(widget: Widget) -> None:
    """An open widget would keep all that it shows in memory."""
    for child in getattr(widget, "children", ()):
        _close(child)
    widget.close()
