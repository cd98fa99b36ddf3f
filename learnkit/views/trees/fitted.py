"""A fitted tree, whose subtrees fold."""

from markupsafe import Markup
from sklearn.utils.validation import check_is_fitted

from learnkit.trees import DecisionTree
from learnkit.trees.model.nodes import ROOT
from learnkit.trees.steps import size_text
from learnkit.views.kit.markup import el, join
from learnkit.views.kit.pieces import heading, note, stack
from learnkit.views.kit.registry import view
from learnkit.views.trees.drawing import Drawing
from learnkit.views.trees.layout import PITCH, Atlas, Folds, Page

ROWS = 14
MOST_SAVED_NODES = 5_000


@view.register
def tree_view(model: DecisionTree, pick: str = "") -> Markup:
    """A fitted tree. `pick` says which subtrees are folded, or that the page is to be saved."""
    check_is_fitted(model)
    atlas, folds = Atlas(model.nodes_, model.classes_, ROWS), Folds.read(pick)
    pitch = min(max(300 // model.n_leaves_, PITCH), 42)
    about = f"package {model.package_} · {size_text(model.n_nodes_, model.n_leaves_)}"
    if model.n_grown_ > model.n_nodes_:
        about += f" · pruned from {model.n_grown_} nodes"
    title = heading(f"Decision tree for {model.target_}", about)
    drawing = Drawing(Page(atlas, folds.top or ROOT, folds, pitch), model.nodes_)
    key = [join("A leaf shows its class and its training weight.")]
    if len(drawing.page.spots) < model.n_nodes_:
        key += [
            join(" +n stands for n folded nodes."),
            el("span.lk-live", " Click it to open them."),
            el("span.lk-still", " In a running notebook, lk.show(tree) can open them."),
        ]
    if pick == "saved":
        return stack(title, _linked_pages(atlas, pitch), note(key))
    return stack(title, drawing.crumbs(), el("div.lk-scroll", drawing.draw()), note(key))


def _linked_pages(atlas: Atlas, pitch: int) -> Markup:
    """Every page of the tree. The stylesheet shows the one that the last link led to."""
    tops, pages, drawn = [ROOT], [], 0
    for top in tops:
        if drawn > MOST_SAVED_NODES:
            full = note("To stay small, this file leaves out this subtree. print() gives it all.")
            parts: list[Markup | None] = [el("a.lk-crumb", "root", href=f"#node-{ROOT}"), full]
        else:
            page = Page(atlas, top, Folds(), pitch)
            drawing = Drawing(page, atlas.tree, linked=True)
            parts = [drawing.crumbs(), el("div.lk-scroll", drawing.draw())]
            tops += [n for n in page.spots if atlas.tree[n].test and n not in page.opened]
            drawn += len(page.spots)
        pages.append(el("div.lk-tree-page", parts, id=f"node-{top}"))
    return el("div.lk-tree-pages", pages)
