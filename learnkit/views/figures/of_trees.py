"""The figures of trees."""

from sklearn.utils.validation import check_is_fitted

from learnkit.trees import DecisionTree
from learnkit.trees.steps import size_text
from learnkit.views.figures.plain_svg import Figure, parse
from learnkit.views.figures.subjects import class_chips, figure, meanings
from learnkit.views.trees.drawing import whole
from learnkit.views.trees.growth import Growth

TREE_KEY = (
    "A leaf shows its class and its training weight. A bar shows the classes at a node, and a "
    "branch is as thick as the weight that took it."
)


@figure.register
def _tree(model: DecisionTree) -> Figure:
    check_is_fitted(model)
    about = f"Package {model.package_}: {size_text(model.n_nodes_, model.n_leaves_)}."
    drawing, title = whole(model.nodes_, model.classes_), f"Decision tree for {model.target_}"
    return Figure(title, about, parse(drawing), class_chips(model.classes_), [TREE_KEY])


@figure.register
def _growth(board: Growth, at: int) -> Figure:
    drawing = parse(board.whole_tree(at))
    marks = {
        "lk-current-node": "The step is at the yellow node.",
        "lk-undecided": "A dashed node waits for its turn.",
        "lk-doomed": "Pruning removes what is struck out.",
    }
    key = " ".join([TREE_KEY, *meanings(marks, drawing)])
    title = f"Growing a tree for {board.table.target}"
    return Figure(title, board.narrate(at), drawing, class_chips(board.table.classes), [key])
