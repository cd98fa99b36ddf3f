"""The foldness explorer: is there a best S, and what does it cost?"""

from ipywidgets import Dropdown
from markupsafe import Markup

from learnkit.labs.foldness_lab.picture import Exploring, foldness_of
from learnkit.studies import Study, foldness
from learnkit.studies.words import UNITS, rate_name
from learnkit.widgets import Lab

ALL = object()  # to ipywidgets, None would mean that nothing is selected
SNUG = {"layout": {"width": "auto"}, "style": {"description_width": "auto"}}


class FoldnessExplorer(Lab):
    """Controls for the set, the rate, the rival and the cost. A click picks an S."""

    title = "Foldness explorer"

    def __init__(self, study: Study) -> None:
        self.study, self.folds = study, list(foldness_of(study).index)
        self.picked, rival = self.folds[-1], "S=4" if "S=4" in self.folds[:-1] else self.folds[0]
        sets = _with_all([(name, name) for name in study.sets])
        rates = _with_all([(rate_name(rate), rate) for rate in study.rates])
        costs = [(UNITS[name], name) for name in ("fits", "seconds")]
        self.set = Dropdown(options=sets, description="set", **SNUG)
        self.rate = Dropdown(options=rates, description="blanked", **SNUG)
        self.rival = Dropdown(options=study.learners, value=rival, description="against", **SNUG)
        self.cost = Dropdown(options=costs, description="cost", **SNUG)
        super().__init__([self.set, self.rate, self.rival, self.cost])

    def click(self, value: str) -> None:
        self.picked = value

    def turn(self, by: int) -> None:
        """A clicker goes from one S to the next."""
        at = self.folds.index(self.picked) + by
        self.picked = self.folds[min(max(at, 0), len(self.folds) - 1)]

    def draw(self) -> Markup:
        name, rate = (None if c.value is ALL else c.value for c in (self.set, self.rate))
        return Exploring(self.study, name, rate, self.picked, self.rival.value).draw(
            self.cost.value
        )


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


def _with_all(options: list[tuple[str, object]]) -> list[tuple[str, object]]:
    return [("all", ALL), *options] if len(options) > 1 else options
