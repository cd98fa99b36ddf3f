"""Where the nodes of a tree stand, from left to right, with whatever does not fit folded away."""

import heapq
import math
import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from learnkit.trees.model.nodes import ROOT, Node, numbers_below
from learnkit.views.trees.boxes import LONGEST_TEXT, Classes, box_width, clip, text_width

WIDTH = 880  # of a page, in pixels
HANDLE = 50  # the room for a folded node's handle
PITCH = 28  # between rows
MOST_BRANCHES = 60
MOST_LEAVES = 1_000  # of a tree that is drawn whole


class Folds(NamedTuple):
    """The page that the reader has turned to, and the nodes that they have folded."""

    top: int | None = None
    shut: frozenset[int] = frozenset()

    @classmethod
    def read(cls, pick: str) -> "Folds":
        if not (found := re.search(r"fold:(\d*):(.*)", pick)):
            return cls()
        return cls(int(found[1]) if found[1] else None, frozenset(map(int, found[2].split())))

    def __str__(self) -> str:
        top, shut = "" if self.top is None else self.top, " ".join(map(str, sorted(self.shut)))
        return "" if self == Folds() else f"fold:{top}:{shut}"


class Atlas:
    """One tree as pages. A page opens the heaviest nodes that fit, and a folded node starts one.

    With no limit on its `rows`, it is one page of any size, on which no word is cut.
    """

    def __init__(self, tree: Mapping[int, Node], classes: Classes, rows: float = math.inf) -> None:
        self.tree, self.classes, self.rows, self.whole = tree, classes, rows, rows == math.inf
        if self.whole and sum(tree[n].test is None for n in self.parent) > MOST_LEAVES:
            raise ValueError(
                f"A figure holds a tree of at most {MOST_LEAVES:,} leaves. "
                "Fit a smaller one with prune=True or max_depth."
            )
        self.page_width = math.inf if self.whole else WIDTH
        self.name_width = math.inf if self.whole else LONGEST_TEXT
        self.gap = 70 if len(tree) < 9 else 40  # between a node and the labels of its branches
        self.width = cache(lambda number: box_width(tree[number], classes, self.name_width))
        self.opened = cache(self._opened)

    @cached_property
    def parent(self) -> dict[int, int]:
        return {child: n for n in numbers_below(self.tree) for child in self.tree[n].branches}

    def children(self, number: int) -> Sequence[int]:
        return self.tree[number].branches[: None if self.whole else MOST_BRANCHES]

    def weight(self, number: int) -> float:
        return self.tree[number].weight

    def way_to(self, number: int) -> list[int]:
        """The nodes from the root down to this one."""
        way = [number]
        while way[-1] != ROOT:
            way.append(self.parent[way[-1]])
        return way[::-1]

    def page_of(self, number: int, folds: Folds) -> int:
        """The top of the page that shows a node with its branches, or the fold that holds it."""
        top = ROOT
        for step in self.way_to(number):
            if step in folds.shut:
                break
            if self.tree[step].test and step not in self.opened(top):
                top = step
        return top

    def _opened(self, top: int) -> dict[int, float]:
        """The nodes whose branches the page from `top` shows, each with the x of its children."""
        opened, rows, waiting = {}, 1, [(0.0, top, 5.0)]
        while waiting:
            _, number, x = heapq.heappop(waiting)
            if not (children := self.children(number)):
                continue
            node, more = self.tree[number], len(children) - 1
            labels = (node.question.label(node.branches.index(child)) for child in children)
            x += self.width(number) + self.gap + max(self.label_width(t) for t in labels) + 10
            fits = x + max(map(self.width, children)) + HANDLE <= self.page_width
            if number == top or (fits and (rows == 1 or rows + more <= self.rows)):
                opened[number], rows = x, rows + more
                for child in children:
                    heapq.heappush(waiting, (-round(self.weight(child), 9), child, x))
        return opened

    def label_width(self, label: str) -> float:
        return text_width(clip(label, self.name_width))


class TreePage:
    """The nodes that one picture shows, in reading order, each with its `x` and `y`."""

    def __init__(self, atlas: Atlas, top: int, folds: Folds, pitch: float = PITCH) -> None:
        self.atlas, self.top, self.folds = atlas, top, folds
        self.opened = {n: x for n, x in atlas.opened(top).items() if n not in folds.shut}
        self.x: dict[int, float] = {}
        waiting = [(top, 5.0)]
        while waiting:
            number, self.x[number] = waiting.pop()
            if number in self.opened:
                waiting += [(c, self.opened[number]) for c in reversed(atlas.children(number))]

        ends = [number for number in self.x if number not in self.opened]
        self.width = max(self.x[number] + atlas.width(number) for number in ends) + HANDLE + 5
        self.height = pitch * len(ends) + 6
        self.y = {number: 3 + pitch * (row + 0.5) for row, number in enumerate(ends)}
        for number in reversed(self.x):
            if number in self.opened:
                below = atlas.children(number)
                self.y[number] = (self.y[below[0]] + self.y[below[-1]]) / 2

    def after_click(self, number: int) -> Folds:
        """Fold or unfold a node where it stands or, if there is no room, turn to its own page."""
        if number in self.atlas.opened(self.top):
            return Folds(self.top, self.folds.shut ^ {number})
        return Folds(number, self.folds.shut - {number})
