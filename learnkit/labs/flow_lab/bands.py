"""One case as a band of width 1 that runs through the drawing of a tree."""

import math
from collections.abc import Sequence

from markupsafe import Markup

from learnkit.core.arithmetic import amount
from learnkit.labs.flow_lab.flow import Flow
from learnkit.trees.model.nodes import ROOT
from learnkit.views import el
from learnkit.views.trees import boxes
from learnkit.views.trees.drawing import Drawing
from learnkit.views.trees.layout import MOST_BRANCHES, Atlas, Folds, TreePage

ROWS, WIDEST = 7, 6_000


class Reached(Atlas):
    """All of a small tree, so that nothing moves. Of a large one, where most of the case goes."""

    def __init__(self, flow: Flow) -> None:
        super().__init__(flow.tree, flow.classes, ROWS)
        self.share, self.page_width = flow.share, WIDEST
        self.small = len(flow.tree) - len(flow.tree.tests) <= ROWS

    def weight(self, number: int) -> float:
        return self.share.get(number, 0.0)

    def children(self, number: int) -> Sequence[int]:
        branches = self.tree[number].branches
        return [child for child in branches if self.small or child in self.share][:MOST_BRANCHES]


class Bands(Drawing):
    """A branch is as thick as the share of the case that takes it. A figure cuts no name."""

    def __init__(self, flow: Flow, figure: bool = False) -> None:
        self.flow, atlas = flow, Reached(flow)
        if figure:
            atlas.name_width = math.inf
        # Where the first unknown sends the case must be in view, or else the leaf.
        first = next(iter(flow.routes or flow.stops))
        first = next((child for child in flow.tree[first].branches if child in flow.share), first)
        super().__init__(TreePage(atlas, ROOT, Folds()), flow.tree, lit=first)

    def words(self, number: int) -> str:
        return f"{amount(self.page.atlas.weight(number))} reaches the {super().words(number)}"

    def limb(self, parent: int, child: int) -> str:
        if child not in self.flow.share:
            return "lk-limb"
        return "lk-flow-unknown" if parent in self.flow.routes else "lk-flow"

    def ring(self, number: int, width: float) -> Markup | None:
        return boxes.frame("lk-asks-unknown", width, 2) if number in self.flow.routes else None

    def click(self, number: int) -> str | None:
        return f"value:{test.column}" if (test := self.tree[number].test) else None

    def beside(self, number: int, x: float) -> Markup | None:
        """The share that stops at a node, or that leaves the picture there."""
        if number in self.page.opened and number not in self.flow.stops:
            return None
        share = self.flow.stops.get(number) or self.flow.share.get(number)
        return el("text.lk-share", "←", amount(share), x=x, y=4) if share else None
