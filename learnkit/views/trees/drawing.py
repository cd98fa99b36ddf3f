"""A page of a tree as SVG. A branch is as thick as the training weight that took it."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from markupsafe import Markup

from learnkit.core.arithmetic import plural
from learnkit.core.table import counts_text
from learnkit.trees.model.nodes import ROOT, Node
from learnkit.views.kit.markup import el, join, short, svg
from learnkit.views.kit.pieces import muted, note
from learnkit.views.trees.boxes import (
    HEIGHT,
    box,
    box_width,
    clip,
    in_words,
    label_element,
    text_width,
    tooltip,
)
from learnkit.views.trees.layout import GAP, Page

THICKEST = 15
CRUMBS_WIDTH = 640


class Look(NamedTuple):
    """How one node appears in one picture."""

    waiting: bool = False  # it is not yet a test or a leaf
    lit: bool = False  # it is the current node, or is folded over it
    doomed: bool = False  # pruning is removing it
    click: str | None = None  # what its box reports, if not a fold


class Drawing:
    """A page of the tree as it now stands, down to nodes that are leaves, folded or waiting.

    A `linked` drawing is for a saved page, where a fold is a link to the page that it starts.
    """

    def __init__(
        self,
        page: Page,
        tree: Mapping[int, Node],
        look: Callable[[int], Look] = lambda _: Look(),
        linked: bool = False,
    ) -> None:
        self.page, self.tree, self.look, self.linked = page, tree, look, linked
        self.classes = page.atlas.classes

    def draw(self) -> Markup:
        page, reading, width = self.page, list[Any](), 0.0
        branches, nodes, cut, waiting = [], [], 0, [(page.top, "", reading)]
        while waiting:
            number, condition, lines = waiting.pop()
            nodes.append(self._node(number))
            width = max(width, page.x(number) + page.atlas.extent(number) + 5)
            lines.append(condition + self._words(number))
            if (
                (test := self.tree[number].test)
                and self._has_branches(number)
                and number in page.opened
            ):
                children, below = list(enumerate(page.atlas.children(number))), list[Any]()
                lines.append(below)
                waiting += [(c, f"{test.condition(b)}: ", below) for b, c in reversed(children)]
                branches += [self._branch(number, b) for b, _ in children]
                cut += len(self.tree[number].branches) - len(children)
        picture = svg(width, page.height, branches, nodes, label="a decision tree", reading=reading)
        more = cut and note(f"The picture leaves out {cut:,} branches. print() gives them all.")
        return join(picture, more or None)

    def crumbs(self) -> Markup | None:
        """The way from the root to the top of the page. Each condition leads back to its test."""
        atlas, child, room = self.page.atlas, self.page.top, float(CRUMBS_WIDTH)
        links: list[Markup] = []
        for number in reversed(atlas.ancestors(child)):
            node = atlas.tree[number]
            assert node.test
            text, child = clip(node.test.condition(node.branches.index(child)), 400), number
            if (room := room - text_width(text) - 24) < 0:
                links.append(muted("…"))
                break
            links.append(self._crumb(text, atlas.page_of(number, self.page.folds)))
        way = join(self._crumb("root", ROOT), links[::-1], between=muted(" › "))
        return el("span.lk-crumbs", way) if links else None

    def _crumb(self, text: str, top: int) -> Markup:
        if self.linked:
            return el("a.lk-crumb", text, href=f"#node-{top}")
        return el("span.lk-crumb", text, data_click=str(self.page.folds._replace(top=top)))

    def _has_branches(self, number: int) -> bool:
        return bool(self.tree[number].test) and not self.look(number).waiting

    def _hidden(self, number: int) -> int:
        """How many of the nodes that have appeared so far a fold hides."""
        below = [] if number in self.page.opened else [number]
        for each in below:
            below += self.tree[each].branches if self._has_branches(each) else ()
        return max(len(below) - 1, 0)

    def _words(self, number: int) -> str:
        node, look, hidden = self.tree[number], self.look(number), self._hidden(number)
        waits = f"node {number}, waiting ({counts_text(node.counts, self.classes)})"
        words = [waits if look.waiting else in_words(node, self.classes)]
        words += [f"{plural(hidden, 'node')} folded"] * bool(hidden)
        words += ["being pruned away"] * look.doomed + ["the step is here"] * look.lit
        return ", ".join(words)

    def _branch(self, parent: int, b: int) -> Markup:
        page, node = self.page, self.tree[parent]
        assert node.test
        number, start = node.branches[b], page.x(parent) + page.spots[parent].width + 8
        y0, y1, end = page.spots[parent].y, page.spots[number].y, page.x(number) - 8
        room = page.atlas.longest_label
        label_starts = end - text_width(clip(node.test.label(b), room)) - 3
        share = self.tree[number].weight / (self.tree[page.top].weight or 1.0)
        bend, look = GAP + page.stretch - 8, self.look(number)
        path = [
            start,
            y0,
            start + bend / 2,
            y0,
            start + bend / 2,
            y1,
            start + bend,
            y1,
            label_starts,
        ]
        line = el(
            "path.lk-limb",
            d="M{} {}C{} {} {} {} {} {}H{}".format(*map(short, path)),
            stroke_width=max(1.3, THICKEST * min(share, 1)),
            stroke_dasharray=None if share else "3 3",
            cls=look.lit and "lk-limb-lit",
        )
        label = label_element(node.test, b, room, x=end, y=y1 + 4, text_anchor="end")
        return el("g", line, label, cls=look.doomed and "lk-doomed")

    def _node(self, number: int) -> Markup:
        page, node, look = self.page, self.tree[number], self.look(number)
        width = page.spots[number].width
        if look.waiting:  # its final width would tell what it becomes
            width = text_width(f"node {number}") + 24
        elif node.test is None and page.atlas.tree[number].test:  # a test that pruning made a leaf
            width = box_width(node, self.classes)
        fold = self._has_branches(number) and not self.linked and str(page.after_click(number))
        ring = {"x": -3, "y": -HEIGHT / 2 - 3, "width": width + 6, "height": HEIGHT + 6, "rx": 8}
        body = el(
            "g.lk-node",
            tooltip(number, node.as_leaf() if look.waiting else node, self.classes),
            look.lit and el("rect.lk-current-node", **ring),
            box(node, self.classes, width, text=f"node {number}" if look.waiting else ""),
            data_node=number,
            data_click=look.click or fold,
            data_reveal=look.lit and "",
        )
        return el(
            "g",
            body,
            self._has_branches(number) and self._handle(number, width + 3, fold),
            transform=f"translate({short(page.x(number))} {short(page.spots[number].y)})",
            cls=look.doomed and "lk-doomed",
        )

    def _handle(self, number: int, x: float, click: str | bool) -> Markup | None:
        """A minus on an open node. On a folded one, how many nodes it hides."""
        if not (hidden := self._hidden(number)) and self.linked:
            return None
        text = "−" if not hidden else f"+{hidden}" if hidden < 1000 else f"+{hidden // 1000}k"
        width = text_width(text) + 8 if hidden else 16
        frame = {"x": x, "y": -8, "width": width, "height": 16, "rx": 8}
        what = f"Unfold {hidden:,} nodes" if hidden else "Fold the branches"
        return el(
            "a.lk-handle" if self.linked else "g.lk-handle",
            el("title", f"{what} of node {number}"),
            el("rect.lk-reach", x=x, y=-12, width=max(width, 24), height=24),
            el("rect.lk-paper", **frame),
            el("rect", **frame, cls="lk-folded" if hidden else "lk-test"),
            el("text.lk-handle-text", text, x=x + width / 2, y=4),
            data_click=click,
            cls=not hidden and "lk-live",
            data_fold=number,
            href=self.linked and f"#node-{number}",
        )
