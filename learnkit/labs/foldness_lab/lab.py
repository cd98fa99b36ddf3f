"""The foldness explorer: is there a best S, and what does it cost?"""

from typing import Any

from ipywidgets import Dropdown, Label, Layout, ToggleButtons
from markupsafe import Markup

from learnkit.labs.foldness_lab.picture import Exploring, foldness_of
from learnkit.studies import Study, foldness
from learnkit.studies.words import UNITS, rate_name
from learnkit.widgets import Lab

ALL = object()  # to ipywidgets, None would mean that nothing is selected
GAP = "2px 10px 2px 2px"


class FoldnessExplorer(Lab):
    """Controls for the set, the rate, the rival and the cost. A click picks an S."""

    title = "Foldness explorer"

    def __init__(self, study: Study) -> None:
        self.study, folds = study, list(foldness_of(study))
        self.picked = folds[-1]
        self.set = _menu("set", _with_all({name: name for name in study.sets}))
        self.rival = _menu("against", [(name, name) for name in study.learners])
        self.rival.value = "S=4" if "S=4" in folds[:-1] else folds[0]
        self.cost = _menu("cost", [(UNITS[name], name) for name in ("fits", "seconds")])
        self.rate = ToggleButtons(
            options=_with_all({rate_name(rate): rate for rate in study.rates}),
            style={"button_width": "auto"},
            layout=Layout(margin=GAP),
        )
        blanked = Label("blanked", layout=Layout(margin="2px"))
        super().__init__([self.set, blanked, self.rate, self.rival, self.cost])

    def click(self, value: str) -> None:
        if value in foldness_of(self.study):
            self.picked = value

    def turn(self, by: int) -> None:
        """A clicker goes from one S to the next."""
        folds = list(foldness_of(self.study))
        self.picked = folds[min(max(folds.index(self.picked) + by, 0), len(folds) - 1)]

    def draw(self) -> Markup:
        name, rate = (None if c.value is ALL else c.value for c in (self.set, self.rate))
        state = name, rate, self.picked, self.rival.value, self.cost.value
        return Exploring(self.study, *state).picture()


def foldness_explorer(study: Study | None = None) -> FoldnessExplorer:
    """Accuracy and cost against the number of folds S, by set and rate, beside Bruha's table.

    Parameters
    ----------
    study : Study, optional
        By default the shipped foldness study. Any comparison will do in which two or more
        learners are named like "S=2" and "S=4".

    Examples
    --------
    >>> foldness_explorer()
    <Foldness explorer>
    """
    study = foldness() if study is None else study
    if not isinstance(study, Study):
        raise TypeError(
            f"The explorer takes a study, not a {type(study).__name__}. "
            "Make one with lk.studies.foldness('quick') or lk.compare."
        )
    if len(foldness_of(study)) < 2:
        raise ValueError(
            "The explorer needs at least two learners named like 'S=2' and 'S=4'. "
            f"This study has {', '.join(map(repr, study.learners))}."
        )
    return FoldnessExplorer(study)


def _with_all(options: dict[str, Any]) -> list[tuple[str, Any]]:
    return [("all", ALL)] * (len(options) > 1) + list(options.items())


def _menu(description: str, options: list[tuple[str, Any]]) -> Dropdown:
    look = {
        "layout": Layout(width="auto", margin=GAP),
        "style": {"description_width": "auto"},
    }
    return Dropdown(options=options, description=description, **look)
