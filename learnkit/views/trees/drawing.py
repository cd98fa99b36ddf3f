"""A page of a tree as SVG. A branch is as thick as the training weight that took it."""

from collections.abc import Callable
from typing import NamedTuple

from markupsafe import Markup

from learnkit.arithmetic import plural
from learnkit.trees.nodes import Node
from learnkit.views.markup import el, join, short, svg
from learnkit.views.pieces import muted, note
from learnkit.views.trees.boxes import (
    HEIGHT,
    box,
    box_width,
    branch_label,
    clip,
    label_element,
    text_width,
    tooltip,
)
from learnkit.views.trees.layout import GAP, LONGEST_LABEL, WIDTH, Folds, Page

THICKEST = 15
MOST_CRUMBS = 8


class Look(NamedTuple):
    """How one node appears in one picture."""

    node: Node
    waiting: bool = False  # it is not yet a test or a leaf
    lit: bool = False
    doomed: bool = False  # pruning is removing it
    click: str | None = None  # what its box reports, if not a fold


def draw(page: Page, look: Callable[[int], Look]) -> Markup:
    """The nodes of a page, down to those that are leaves, folded or waiting."""
    branches, nodes, cut, waiting = [], [], 0, [page.folds.top]
    full = look(page.folds.top).node.weight or 1.0
    while waiting:
        shown = look(number := waiting.pop())
        nodes.append(_node(page, number, shown))
        if shown.node.test and not shown.waiting and number in page.opened:
            children = page.atlas.children(number)
            waiting += reversed(children)
            branches += [_branch(page, number, b, look(c), full) for b, c in enumerate(children)]
            cut += len(shown.node.children) - len(children)
    picture = svg(WIDTH + 10, page.height, branches, nodes, label="a decision tree")
    more = cut and note(f"The picture leaves out {cut:,} branches. print() gives them all.")
    return join(picture, more or None)


def _branch(page: Page, parent: int, b: int, child: Look, full: float) -> Markup:
    node = page.atlas.tree[parent]
    assert node.test
    number, start = node.children[b], page.x(parent) + page.spots[parent].width + 8
    y0, y1, end = page.spots[parent].y, page.spots[number].y, page.x(number) - 6
    label_starts = end - text_width(clip(branch_label(node.test, b), LONGEST_LABEL)) - 3
    bend = GAP + page.stretch - 8
    path = [start, y0, start + bend / 2, y0, start + bend / 2, y1, start + bend, y1, label_starts]
    line = el(
        "path.lk-limb",
        d="M{} {}C{} {} {} {} {} {}H{}".format(*map(short, path)),
        stroke_width=max(1.3, THICKEST * child.node.weight / full),
        stroke_dasharray=None if child.node.weight else "3 3",
        cls=child.lit and "lk-limb-lit",
    )
    label = label_element(node.test, b, LONGEST_LABEL, x=end, y=y1 + 4, text_anchor="end")
    return el("g", line, label, cls=child.doomed and "lk-doomed")


def _node(page: Page, number: int, look: Look) -> Markup:
    node, classes, width = look.node, page.atlas.classes, page.spots[number].width
    if node.test is None and page.atlas.tree[number].test:  # a test that pruning made a leaf
        width = box_width(node, classes)
    fold = node.test and not look.waiting and str(page.after_click(number)) or None
    ring = {"x": -4, "y": -HEIGHT / 2 - 4, "width": width + 8, "height": HEIGHT + 8, "rx": 9}
    body = el(
        "g.lk-node",
        tooltip(number, node.as_leaf() if look.waiting else node, classes),
        look.lit and el("rect.lk-current-node", **ring),
        box(node, classes, width, text=f"node {number}" if look.waiting else ""),
        data_node=number,
        data_click=look.click or fold,
        data_reveal=look.lit and "",
    )
    return el(
        "g",
        body,
        fold and _handle(page, number, width, fold),
        transform=f"translate({short(page.x(number))} {short(page.spots[number].y)})",
        cls=look.doomed and "lk-doomed",
    )


def _handle(page: Page, number: int, x: float, click: str) -> Markup:
    """A minus on an open node. On a folded one, how many nodes it hides."""
    below = page.atlas.size[number] - 1
    opened = number in page.opened
    text = "−" if opened else f"+{below}" if below < 1000 else f"+{below // 1000}k"
    width = 15 if opened else text_width(text) + 8
    frame = {"x": x + 2, "y": -7.5, "width": width, "height": 15, "rx": 7.5}
    return el(
        "g.lk-handle",
        el("title", f"{'Fold' if opened else 'Unfold'} {plural(below, 'node')}"),
        el("rect.lk-paper", **frame),
        el("rect", **frame, cls="lk-test" if opened else "lk-folded"),
        el("text.lk-handle-text", text, x=x + 2 + width / 2, y=4),
        data_click=click,
        data_fold=number,
    )


def crumbs(page: Page) -> Markup | None:
    """The way from the root to the top of a page. Each condition leads back to its test."""
    atlas = page.atlas
    way = [*atlas.ancestors(page.folds.top), page.folds.top]
    links = []
    for number, child in list(zip(way, way[1:], strict=False))[-MOST_CRUMBS:]:
        node = atlas.tree[number]
        assert node.test
        text = node.test.condition(node.children.index(child))
        links.append(el("span.lk-crumb", text, data_click=str(Folds(atlas.page_of(number)))))
    if not links:
        return None
    root = el("span.lk-crumb", "root", data_click=str(Folds()))
    skipped = len(way) - 1 > MOST_CRUMBS and "…"
    return el("span.lk-crumbs", join(root, skipped, links, between=muted(" › ")))
