"""One case as a band of width 1 that runs down a tree."""

import heapq
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from learnkit.core.arithmetic import TOLERANCE, amount, plural
from learnkit.trees import Classifying, DecisionTree
from learnkit.trees.model.nodes import ROOT
from learnkit.views.kit.markup import el, join, short, svg
from learnkit.views.kit.palette import colour
from learnkit.views.trees.boxes import HEIGHT, box, box_width, in_words, label_element, tooltip

WIDTH, WIDEST_COLUMN, BAND = 540, 200, 40  # in pixels. The band is a whole case.
COLUMNS, MOST_LEVELS = 6, 24


class Flow:
    """The share of a case at each node that it reaches, and at the nodes where it stops."""

    def __init__(self, model: DecisionTree, case: pd.DataFrame, letter: Classifying) -> None:
        self.model, self.tree, self.letter = model, model.nodes_, letter
        visits = list(model.descend(case, letter))
        self.share = {visit.number: float(visit.arrived.weights[0]) for visit in visits}
        self.stops = {v.number: float(v.stopped.weights[0]) for v in visits if v.stopped}
        self.paths = {visit.number: visit.arrived.path for visit in visits}
        self.routes = {visit.number: visit.route for visit in visits if visit.route}
        self.votes = {n: share * self.tree[n].proba for n, share in self.stops.items()}
        self.proba = np.sum(list(self.votes.values()), axis=0)

    def meets_unknown(self, number: int) -> bool:
        return number in self.routes


def shown_children(flow: Flow) -> dict[int, list[int]]:
    """All of a small tree, so nothing moves. Of a large one, where most of the case goes."""
    tree = flow.tree
    if flow.model.n_leaves_ <= COLUMNS + 1:
        return {number: list(node.branches) for number, node in tree.items() if node.test}
    shown, columns, waiting = {}, 1, [(0.0, 0, ROOT)]
    while waiting:
        _, depth, number = heapq.heappop(waiting)
        reached = [child for child in tree[number].branches if child in flow.share]
        if columns == 1:  # the first fork always shows, if need be with only its widest branches
            reached = sorted(sorted(reached, key=lambda c: -round(flow.share[c], 9))[:COLUMNS])
        if reached and columns + len(reached) - 1 <= COLUMNS and depth < MOST_LEVELS:
            shown[number], columns = reached, columns + len(reached) - 1
            for child in reached:
                heapq.heappush(waiting, (-round(flow.share[child], 9), depth + 1, child))
    return shown


class Bands:
    """The drawing, from the top down. A `roomy` one is as wide as long names need."""

    def __init__(self, flow: Flow, roomy: bool = False) -> None:
        self.flow, self.children = flow, shown_children(flow)
        depth, waiting = {}, [(ROOT, 0)]
        while waiting:
            number, depth[number] = waiting.pop()
            waiting += [(c, depth[number] + 1) for c in reversed(self.children.get(number, []))]
        ends = [number for number in depth if number not in self.children]
        self.width = max(WIDTH, WIDEST_COLUMN * len(ends) if roomy else 0)
        self.room = min(self.width / len(ends), WIDEST_COLUMN)
        margin = (self.width - self.room * len(ends)) / 2
        self.x = {n: margin + self.room * (i + 0.5) for i, n in enumerate(ends)}
        for number in reversed(depth):
            if below := self.children.get(number):
                self.x[number] = (self.x[below[0]] + self.x[below[-1]]) / 2
        # The first test that meets an unknown must be in view, or else the leaf.
        self.main = next(iter(flow.routes or flow.stops))
        self.y = {ROOT: 36.0}
        for number in depth:
            below = self.children.get(number, [])
            drop = 48 if len(below) == 1 else min(max(280 // max(*depth.values(), 1), 62), 110)
            self.y |= dict.fromkeys(below, self.y[number] + drop)

    def draw(self) -> Markup:
        inlet = self._band(self.x[ROOT], 0, self.x[ROOT], self.y[ROOT], 1.0, turned=False)
        whole = el("text.lk-share", "1", x=self.x[ROOT], y=16)
        links = (self._links(number) for number in self.children)
        height = max(self.y.values()) + 46
        parts = [inlet, whole, links, self._labels(), map(self._node, self.y)]
        label, reading = "a case flowing down the tree", self._reading(ROOT, "The case")
        return svg(self.width, height, parts, label=label, reading=reading)

    def _reading(self, number: int, way: str) -> list[Any]:
        """The nodes that the case reaches, branch by branch."""
        flow, node = self.flow, self.flow.tree[number]
        line = (
            f"{way}: {amount(flow.share[number])} reaches the {in_words(node, flow.model.classes_)}"
        )
        line += ", whose value is unknown" * flow.meets_unknown(number)
        below = []
        for child in self.children.get(number, []):
            if node.test and child in flow.share:
                below += self._reading(child, node.test.condition(node.branches.index(child)))
        return [line, below]

    def _links(self, number: int) -> Iterator[Markup]:
        flow, y0 = self.flow, self.y[number] + HEIGHT / 2
        left = self.x[number] - BAND * flow.share.get(number, 0) / 2
        for child in self.children[number]:
            x1, y1 = self.x[child], self.y[child] - HEIGHT / 2
            if share := flow.share.get(child):
                x0, left = left + BAND * share / 2, left + BAND * share
                yield self._band(x0, y0, x1, y1, share, flow.meets_unknown(number))
            else:
                x0 = self.x[number]
                d = f"M{short(x0)} {short(y0)}{_curve(x0, y0, x1, y1 - 20)}"  # down to its label
                yield el("path.lk-limb", d=d, stroke_width=1.3)

    def _band(
        self, x0: float, y0: float, x1: float, y1: float, share: float, turned: bool
    ) -> Markup:
        half = max(BAND * share, 1.5) / 2
        # Where it runs sideways, one edge bends early and one late, so that it keeps its width.
        late = float(np.clip((x1 - x0) / 100, -1, 1)) * min(1.3 * half, (y1 - y0) / 2)
        down = _curve(x0 - half, y0, x1 - half, y1, late)
        up = _curve(x1 + half, y1, x0 + half, y0, -late)
        d = f"M{short(x0 - half)} {short(y0)}{down}H{short(x1 + half)}{up}z"
        return el(
            "path", d=d, cls="lk-flow-unknown" if turned else "lk-flow", data_share=amount(share)
        )

    def _labels(self) -> Iterator[Markup]:
        for number, below in self.children.items():
            node = self.flow.tree[number]
            assert node.test
            for child in below:
                place = {"x": self.x[child], "y": self.y[child] - 19, "text_anchor": "middle"}
                label = label_element(node.test, node.children.index(child), self.room - 8, **place)
                yield el("g.lk-outlined", label, cls=child not in self.flow.share and "lk-faded")

    def _node(self, number: int) -> Markup:
        flow, classes = self.flow, self.flow.model.classes_
        node, share = flow.tree[number], flow.share.get(number)
        room = self.room * (2 if len(self.children.get(number, [])) > 1 else 1)
        width = min(box_width(node, classes, weighed=False), room - 6)
        ring = {"x": -2, "y": -HEIGHT / 2 - 2, "width": width + 4, "height": HEIGHT + 4, "rx": 8}
        return el(
            "g.lk-node",
            tooltip(number, node, classes),
            box(node, classes, width, weighed=False),
            flow.meets_unknown(number) and el("rect.lk-asks-unknown", **ring),
            self._outlet(number, share, width / 2) if share else None,
            transform=f"translate({short(self.x[number] - width / 2)} {short(self.y[number])})",
            cls=not share and "lk-faded",
            data_node=number,
            data_reveal=number == self.main and "",
            data_click=node.test and f"value:{node.test.column}",
        )

    def _outlet(self, number: int, share: float, x: float) -> Markup | None:
        """Under a node, the share that stops there, by class, or that leaves the picture."""
        flow, top = self.flow, HEIGHT / 2 + 3
        if number in flow.stops:
            widths = flow.tree[number].proba * max(BAND * flow.stops[number], 2)
            lefts = x - widths.sum() / 2 + widths.cumsum() - widths
            bars = (
                el("rect", x=float(lefts[r]), y=top, width=float(w), height=12, fill=colour(r))
                for r, w in enumerate(widths)
                if w > TOLERANCE
            )
            text = "halts" if flow.tree[number].test else amount(share)
            return join(bars, el("text.lk-share", text, x=x, y=top + 27))
        drawn = self.children.get(number, [])
        hidden = [c for c in flow.tree[number].children if c in flow.share and c not in drawn]
        if not hidden:
            return None
        if drawn:
            more = f"and {plural(len(hidden), 'thinner band')}"
            return el("text.lk-tick", more, x=2 * x + 8, y=4)
        stub = self._band(x, top - 3, x, top + 12, share, flow.meets_unknown(number))
        return join(
            stub, el("text.lk-share.lk-unsettled", f"{amount(share)} goes on", x=x, y=top + 27)
        )


def _curve(x0: float, y0: float, x1: float, y1: float, late: float = 0.0) -> str:
    middle = (y0 + y1) / 2 + late
    return "C" + " ".join(map(short, [x0, middle, x1, middle, x1, y1]))
