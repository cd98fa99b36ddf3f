"""A page of a tree as SVG. A branch is as thick as the training weight that took it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from markupsafe import Markup

from learnkit.core.arithmetic import plural
from learnkit.core.table import counts_text
from learnkit.trees.model.nodes import ROOT, Node
from learnkit.views import el, join, muted, note, short, svg
from learnkit.views.trees import boxes
from learnkit.views.trees.layout import Atlas, Folds, TreePage

THICKEST = 18
MOST_CRUMBS = 4


@dataclass
class Drawing:
    """A page of the tree as it now stands, down to nodes that are leaves, folded or waiting."""

    page: TreePage
    tree: Mapping[int, Node]
    waiting: Collection[int] = ()  # not yet a test or a leaf
    lit: int | None = None  # the current node, or the fold that holds it
    doomed: Collection[int] = ()  # pruning is removing them
    steps: Mapping[int, int] | None = None  # where a click on a node leads
    linked: bool = False  # in a saved page, a fold is a link to the page that it starts

    def draw(self) -> Markup:
        page, reading = self.page, list[object]()
        branches, nodes, waiting = [], [], [(page.top, "", reading)]
        while waiting:
            number, condition, lines = waiting.pop()
            nodes.append(self._node(number))
            lines += [condition + self.words(number), below := list[object]()]
            if self._divided(number) and number in page.opened:
                node = self.tree[number]
                for child in reversed(page.atlas.children(number)):
                    b = node.branches.index(child)
                    waiting.append((child, f"{node.question.condition(b)}: ", below))
                    branches.append(self._branch(number, b))
        spoken = () if page.atlas.whole else reading
        picture = svg(
            page.width, page.height, branches, nodes, label="a decision tree", reading=spoken
        )
        return join(picture, self.left_out())

    def left_out(self) -> Markup | None:
        opened = filter(self._divided, self.page.opened)
        if cut := sum(
            len(self.tree[n].branches) - len(self.page.atlas.children(n)) for n in opened
        ):
            return note(f"The picture leaves out {cut:,} branches. print() gives them all.")
        return None

    def crumbs(self) -> Markup | None:
        """The way from the root to the top of the page. Each condition leads back to its test."""
        atlas, links = self.page.atlas, [self._crumb("root", ROOT)]
        for child in atlas.way_to(self.page.top)[1:]:
            node = atlas.tree[parent := atlas.parent[child]]
            text = boxes.clip(node.question.condition(node.branches.index(child)))
            links.append(self._crumb(text, atlas.page_of(parent, self.page.folds)))
        if len(links) > MOST_CRUMBS + 1:
            links[1 : 1 - MOST_CRUMBS] = [muted("…")]
        return el("span.lk-crumbs", join(links, between=muted(" › "))) if links[1:] else None

    def _crumb(self, text: str, top: int) -> Markup:
        if self.linked:
            return el("a.lk-crumb", text, href=f"#node-{top}")
        return el("span.lk-crumb", text, data_click=str(self.page.folds._replace(top=top)))

    def _divided(self, number: int) -> bool:
        return bool(self.tree[number].test) and number not in self.waiting

    def _hidden(self, number: int) -> int:
        """How many of the nodes that have appeared so far a fold hides."""
        below = [] if number in self.page.opened else [number]
        for each in below:
            below += self.tree[each].branches if self._divided(each) else ()
        return max(len(below) - 1, 0)

    def words(self, number: int) -> str:
        """A node as a tooltip or a screen reader says it."""
        node, classes = self.tree[number], self.page.atlas.classes
        what = f"test {node.test.attribute.name}" if node.test else f"leaf {classes[node.majority]}"
        if number in self.waiting:
            what = f"node {number}, waiting"
        state = ", being pruned away" if number in self.doomed else ""
        return f"{what} ({counts_text(node.counts, classes)}){state}"

    def limb(self, parent: int, child: int) -> str:
        """The look of a branch."""
        return "lk-limb-lit" if child == self.lit else "lk-limb"

    def _branch(self, parent: int, b: int) -> Markup:
        page, atlas, test = self.page, self.page.atlas, self.tree[parent].question
        child, bend = self.tree[parent].branches[b], atlas.gap / 2 - 4
        x, end = page.x[parent] + atlas.width(parent) + 4, page.x[child] - 8
        y0, y1, label_starts = page.y[parent], page.y[child], end - atlas.label_width(test.label(b))
        path = x, y0, x + bend, y0, x + bend, y1, x + 2 * bend, y1, label_starts - 3
        share = atlas.weight(child) / (atlas.weight(page.top) or 1.0)
        line = el(
            "path",
            d="M{} {}C{} {} {} {} {} {}H{}".format(*map(short, path)),
            cls=self.limb(parent, child),
            stroke_width=max(1.3, THICKEST * min(share, 1)),
            stroke_dasharray=None if share else "3 3",
        )
        # The branch for unknowns looks different from a value that is named "unknown".
        look = b == test.n_outcomes and "lk-for-unknowns"
        words = el("title", test.condition(b)), boxes.clip(test.label(b), atlas.name_width)
        label = el("text", words, x=end, y=y1 + 4, text_anchor="end", cls=look)
        return el("g", line, label, cls=child in self.doomed and "lk-doomed")

    def _node(self, number: int) -> Markup:
        page, node = self.page, self.tree[number]
        waiting = f"node {number}" if number in self.waiting else ""
        width = boxes.box_width(node, page.atlas.classes, page.atlas.name_width)
        if waiting:  # Its final width would tell what it becomes.
            width = boxes.text_width(waiting) + 24
        body = el(
            "g.lk-node",
            el("title", f"Node {number}: {self.words(number)}"),
            self.ring(number, width),
            boxes.box(node, page.atlas.classes, width, waiting),
            data_node=number,
            data_click=f"step:{self.steps[number]}" if self.steps else self.click(number),
            data_reveal=number == self.lit and "",
        )
        place = f"translate({short(page.x[number])} {short(page.y[number])})"
        look = number in self.doomed and "lk-doomed"
        return el("g", body, self.beside(number, width + 3), transform=place, cls=look)

    def ring(self, number: int, width: float) -> Markup | None:
        return boxes.frame("lk-current-node", width, margin=3) if number == self.lit else None

    def click(self, number: int) -> str | None:
        folding = self._divided(number) and not self.linked
        return str(self.page.after_click(number)) if folding else None

    def beside(self, number: int, x: float) -> Markup | None:
        """A test's handle: a minus if it is open, or else how many nodes it hides."""
        if not (hidden := self._hidden(number)) and not self.click(number):
            return None
        text = f"+{hidden}" if hidden else "−"
        width = boxes.text_width(text) + 8
        what = f"Unfold {plural(hidden, 'node')}" if hidden else "Fold the branches"
        return el(
            "a.lk-handle" if self.linked else "g.lk-handle",
            el("title", f"{what} of node {number}"),
            el("rect.lk-reach", x=x, y=-12, width=max(width, 24), height=24),
            el("rect.lk-fold", x=x, y=-8, width=width, height=16, rx=8),
            el("text.lk-name", text, x=x + width / 2, y=4),
            data_click=self.click(number),
            cls=not hidden and "lk-live",
            data_fold=number,
            href=self.linked and f"#node-{number}",
        )


def whole(tree: Mapping[int, Node], classes: boxes.Classes) -> Markup:
    """A tree with no folds, for a figure."""
    return Drawing(TreePage(Atlas(tree, classes), ROOT, Folds(), 32), tree).draw()
