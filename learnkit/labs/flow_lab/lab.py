"""The weight flow: hide a case's values, switch the third letter, and watch the band."""

import numpy as np
import pandas as pd
from markupsafe import Markup

from learnkit.labs.flow_lab import picture
from learnkit.labs.flow_lab.bands import Bands
from learnkit.labs.flow_lab.flow import Flow
from learnkit.trees import Classifying, DecisionTree
from learnkit.trees.packages import LETTERS
from learnkit.views import el, value_text
from learnkit.views.figures.plain_svg import Figure, parse
from learnkit.views.figures.subjects import class_chips, figure
from learnkit.widgets import Lab


class WeightFlow(Lab):
    """The state is the classifying letter and the positions of the hidden columns."""

    title = "Weight flow"

    def __init__(self, model: DecisionTree, row: pd.Series | dict) -> None:
        self.model, self.case = model, model.explain(row).row.to_frame().T
        own = model.letters_.classifying
        self.letters = {name: kind() for name, kind in LETTERS["classifying"].items()}
        self.letters[own.letter], self.letter = own, own.letter
        self.hidden: set[int] = set()
        super().__init__()

    def click(self, value: str) -> None:
        kind, _, which = value.partition(":")
        if kind == "letter":
            self.letter = which
        else:
            self.hidden ^= {int(which)}

    def turn(self, by: int) -> None:
        usable = [name for name, letter in self.letters.items() if not self.why_not(letter)]
        self.letter = usable[(usable.index(self.letter) + by) % len(usable)]

    def why_not(self, letter: Classifying) -> str | None:
        """Why the fitted tree cannot classify by a letter, if it cannot."""
        if letter.unknown_branch != self.model.letters_.partitioning.unknown_branch:
            return "needs a package like ruu" if letter.unknown_branch else "not in a ?uu package"
        if letter.asks_shapiro and not any(each.asks_shapiro for each in self.model.letters_):
            return "needs a package like rfs"
        return None

    def seen(self) -> pd.DataFrame:
        """The case without its hidden values."""
        seen = self.case.astype(object)
        seen.iloc[0, list(self.hidden)] = np.nan
        return seen

    def flow(self, letter: str) -> Flow:
        return Flow(self.model, self.seen(), self.letters[letter])

    def draw(self) -> Markup:
        flow = self.flow(self.letter)
        cards = [
            picture.card(letter, self.why_not(letter) or self.flow(name), name == self.letter)
            for name, letter in self.letters.items()
        ]
        whole = picture.picture(flow, cards, picture.values(flow, self.case, self.hidden))
        hidden = ",".join(map(str, sorted(self.hidden)))
        return el("div", whole, data_letter=self.letter, data_hidden=hidden)


@figure.register
def _flow_figure(lab: WeightFlow) -> Figure:
    """The band, with the values that its tests ask for."""
    flow = lab.flow(lab.letter)
    asked = lab.seen().iloc[0, sorted(flow.asked)]
    values = (f"{name}\xa0=\xa0{value_text(cell).striptags()}" for name, cell in asked.items())
    notes = [f"The case: {', '.join(values)}."] if flow.asked else []
    notes.append("The whole case is a band of width 1. A dashed test meets an unknown value.")
    title = f"A case goes down the tree, by letter {lab.letter}"
    drawing = parse(Bands(flow, figure=True).draw())
    return Figure(title, str(flow), drawing, class_chips(flow.classes), notes)


def weight_flow(model: DecisionTree, row: pd.Series | dict) -> WeightFlow:
    """Send one case down a tree as a band of width 1.

    Click a value to hide it, and a letter to change what the tree does with an unknown. The band
    divides, turns or stops, and the leaves add up to the prediction.

    Parameters
    ----------
    model : DecisionTree
        A fitted tree. The letters `f`, `c` and `h` work on any tree without unknown branches.
        The letter `s` needs a package with an `s`, such as "rfs", and `u` one such as "ruu".
    row : Series or dict
        The case, as for `explain`.

    Examples
    --------
    >>> import learnkit as lk
    >>> X, y = lk.load("weather-nominal")
    >>> weight_flow(lk.DecisionTree("rfs").fit(X, y), X.iloc[0])
    <Weight flow>
    """
    if not isinstance(model, DecisionTree):
        raise TypeError(
            f"weight_flow takes a fitted lk.DecisionTree, not a {type(model).__name__}."
        )
    return WeightFlow(model, row)
