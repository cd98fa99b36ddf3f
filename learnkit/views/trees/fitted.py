"""A fitted tree, whose subtrees fold."""

from collections.abc import Iterator

from markupsafe import Markup
from sklearn.utils.validation import check_is_fitted

from learnkit.trees import DecisionTree
from learnkit.trees.model import wording
from learnkit.trees.model.nodes import ROOT
from learnkit.views import el, heading, note, stack, view
from learnkit.views.trees.drawing import Drawing
from learnkit.views.trees.layout import PITCH, Atlas, Folds, TreePage

ROWS = 14
MOST_SAVED_NODES = 5_000


@view.register
def tree_view(model: DecisionTree, pick: str = "") -> Markup:
    """A fitted tree. `pick` says which subtrees are folded, or that the page is to be saved."""
    check_is_fitted(model)
    atlas, folds = Atlas(model.nodes_, model.classes_, ROWS), Folds.read(pick)
    pitch = min(max(300 // model.n_leaves_, PITCH), 42)
    page = TreePage(atlas, folds.top or ROOT, folds, pitch)
    folded = len(page.x) < model.n_nodes_ and [
        " +n stands for n folded nodes.",
        el("span.lk-live", " Click it to open them."),
        el("span.lk-still", " In a running notebook, lk.show(tree) can open them."),
    ]
    if pick == "saved":
        body = [el("div", _linked_pages(atlas, pitch))]
    else:
        body = _shown(Drawing(page, model.nodes_))
    title = heading(f"Decision tree for {model.target_}", wording.about(model))
    return stack(title, body, note("A leaf shows its class and its training weight.", folded))


def _shown(drawing: Drawing) -> list[Markup]:
    return [drawing.crumbs() or Markup(), el("div.lk-scroll", drawing.draw(), data_main="")]


def _linked_pages(atlas: Atlas, pitch: int) -> Iterator[Markup]:
    """Every page of the tree. The stylesheet shows the one that the last link led to."""
    tops, drawn = [ROOT], 0
    for top in tops:
        if drawn > MOST_SAVED_NODES:
            full = note("To stay small, this file leaves out this subtree. print() gives it all.")
            parts = [el("a.lk-crumb", "root", href=f"#node-{ROOT}"), full]
        else:
            page = TreePage(atlas, top, Folds(), pitch)
            parts = _shown(Drawing(page, atlas.tree, linked=True))
            tops += [n for n in page.x if atlas.tree[n].test and n not in page.opened]
            drawn += len(page.x)
        yield el("div.lk-tree-page", parts, id=f"node-{top}")
