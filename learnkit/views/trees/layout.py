"""Where the nodes of a tree stand, from left to right, with whatever does not fit folded away."""

import heapq
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from learnkit.trees.model.nodes import ROOT, Node, numbers_below
from learnkit.views.trees.boxes import box_width, clip, text_width

WIDTH = 880  # of the drawing, in pixels
HANDLE = 44  # the room for a folded node's handle
GAP, WIDEST_GAP = 34, 90  # between a node and the labels of its branches
PITCH = 28  # between rows, at the least
LONGEST_LABEL = 120
MOST_BRANCHES = 60
MOST_LEAVES = 1_000  # of a tree that is drawn whole


class Folds(NamedTuple):
    """The nodes that the reader has folded and unfolded, and the page that they have turned to."""

    top: int | None = None
    shut: frozenset[int] = frozenset()
    opened: frozenset[int] = frozenset()

    @classmethod
    def read(cls, pick: str) -> "Folds":
        if not (found := re.search(r"fold:(\d*):([\d,]*):([\d,]*)", pick)):
            return cls()
        top, shut, opened = ([int(n) for n in part.split(",") if n] for part in found.groups())
        return cls(top[0] if top else None, frozenset(shut), frozenset(opened))

    def __str__(self) -> str:
        parts = [[] if self.top is None else [self.top], sorted(self.shut), sorted(self.opened)]
        return "fold:" + ":".join(",".join(map(str, part)) for part in parts) if any(parts) else ""


@dataclass
class Spot:
    x: float
    depth: int
    width: float
    y: float = 0.0


class Atlas:
    """One tree as pages. A page opens the heaviest nodes that fit, and a folded node starts one."""

    longest_label: float = LONGEST_LABEL

    def __init__(self, tree: Mapping[int, Node], classes: Any, rows: int) -> None:
        self.tree, self.classes, self.rows = tree, classes, rows
        self.parent = {child: n for n in numbers_below(tree) for child in tree[n].branches}
        self._opened: dict[int, set[int]] = {}
        self._widths: dict[int, float] = {}

    def ancestors(self, number: int) -> list[int]:
        """The nodes above one, from the root down."""
        above = []
        while number != ROOT:
            above.append(number := self.parent[number])
        return above[::-1]

    def page_of(self, number: int, folds: Folds) -> int:
        """The top of the page that shows a node with its branches, or the fold that holds it."""
        top = ROOT
        for step in [*self.ancestors(number), number]:
            if step in folds.shut:
                break
            if self.tree[step].test and step not in self.opened(top) | folds.opened:
                top = step
        return top

    def opened(self, top: int) -> set[int]:
        """The nodes whose branches the page from `top` shows."""
        if top not in self._opened:
            opened, rows, waiting = set(), 1, [(0.0, top, 0.0)]
            while waiting:
                _, number, x = heapq.heappop(waiting)
                more = len(children := self.children(number)) - 1
                if children and (
                    number == top or rows + more <= self.rows and self.fits(number, x)
                ):
                    opened.add(number)
                    rows, x = rows + more, x + self.reach(number)
                    for child in children:
                        heapq.heappush(waiting, (-round(self.tree[child].weight, 9), child, x))
            self._opened[top] = opened
        return self._opened[top]

    def children(self, number: int) -> range:
        return self.tree[number].branches[:MOST_BRANCHES]

    def width(self, number: int) -> float:
        if number not in self._widths:
            self._widths[number] = box_width(self.tree[number], self.classes)
        return self._widths[number]

    def reach(self, number: int) -> float:
        """How far to the right of a node its children start, at the least."""
        test = self.tree[number].test
        assert test
        labels = (test.label(b) for b in range(len(self.children(number))))
        widest = max(text_width(clip(label, self.longest_label)) for label in labels)
        return self.width(number) + GAP + widest + 10

    def fits(self, number: int, x: float) -> bool:
        """Whether a node at x has room for its children."""
        return x + self.reach(number) + max(map(self.extent, self.children(number))) <= WIDTH

    def extent(self, number: int) -> float:
        return self.width(number) + (HANDLE if self.tree[number].test else 8)


class WholeAtlas(Atlas):
    """One page of any size, for a figure: no node is folded, and no word is cut."""

    longest_label = math.inf

    def __init__(self, tree: Mapping[int, Node], classes: Any) -> None:
        super().__init__(tree, classes, MOST_LEAVES)
        if sum(self.tree[number].test is None for number in self.parent) > MOST_LEAVES:
            raise ValueError(
                f"A figure holds a tree of at most {MOST_LEAVES:,} leaves. "
                "Fit a smaller one with prune=True or max_depth."
            )

    def children(self, number: int) -> range:
        return self.tree[number].branches

    def width(self, number: int) -> float:
        return box_width(self.tree[number], self.classes, room=math.inf)

    def fits(self, number: int, x: float) -> bool:
        return True


class Page:
    """The spots of the nodes that one picture shows."""

    def __init__(self, atlas: Atlas, top: int, folds: Folds, pitch: float = PITCH) -> None:
        self.atlas, self.top, self.folds = atlas, top, folds
        unfolded = {n for n in folds.opened if n in atlas.tree and atlas.tree[n].test}
        self.opened = (atlas.opened(top) | unfolded) - folds.shut
        self.spots: dict[int, Spot] = {}
        waiting = [(top, 0.0, 0)]
        while waiting:
            number, x, depth = waiting.pop()
            self.spots[number] = Spot(x, depth, atlas.width(number))
            if number in self.opened:
                x += atlas.reach(number)
                waiting += [(child, x, depth + 1) for child in reversed(atlas.children(number))]

        ends = [number for number in self.spots if number not in self.opened]
        self.height = pitch * len(ends) + 6
        for row, number in enumerate(ends):
            self.spots[number].y = self.height / 2 + pitch * (row - (len(ends) - 1) / 2)
        for number in reversed(self.spots):
            if number in self.opened:
                first, *_, last = (self.spots[c].y for c in atlas.children(number))
                self.spots[number].y = (first + last) / 2
        # Spare width goes to the branches.
        spare = (
            (WIDTH - spot.x - atlas.extent(number)) / max(spot.depth, 1)
            for number, spot in self.spots.items()
        )
        self.stretch = max(0.0, min(WIDEST_GAP - GAP, *spare))

    def x(self, number: int) -> float:
        return 5 + self.spots[number].x + self.stretch * self.spots[number].depth

    def after_click(self, number: int) -> Folds:
        """Fold or unfold a node where it stands or, if there is no room, turn to its own page."""
        _, shut, opened = self.folds
        if number in self.opened:
            return Folds(self.top or self.folds.top, shut | {number}, opened - {number})
        if number in self.atlas.opened(self.top):  # it is open unless the reader has folded it
            return Folds(self.top, shut - {number}, opened)
        if number == self.top or self.atlas.fits(number, self.spots[number].x):
            return Folds(self.top, shut - {number}, opened | {number})
        return Folds(number, shut - {number}, opened)
