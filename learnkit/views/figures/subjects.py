"""What the figure of each thing holds."""

from collections.abc import Sized
from copy import copy
from functools import singledispatch
from xml.etree.ElementTree import Element

import numpy as np
from markupsafe import Markup

from learnkit.combiner import MetaCombiner
from learnkit.rules import RuleModel
from learnkit.trees import DecisionTree
from learnkit.trees.model.wording import about
from learnkit.views import Storyboard, chip, view
from learnkit.views.combiner.levels import objects_table
from learnkit.views.figures.plain_svg import Figure, having, parse, size_of, words
from learnkit.views.rules.covering_board import Covering
from learnkit.views.rules.scatter import MOST_NUMBERS, Scatter
from learnkit.views.trees.drawing import whole
from learnkit.views.trees.growth import Growth

SMALLEST = 150 * 30  # in pixels: a smaller drawing is a part of a table
TREE_KEY = (
    "A leaf shows its class and its training weight. A bar shows the classes at a node, and a "
    "branch is as thick as the weight that took it."
)


@singledispatch
def figure(thing: object) -> Figure:
    """By default, a figure is the main drawing of the thing's picture."""
    live = getattr(getattr(thing, "frame", None), "html", None)  # that of a lab
    return main_drawing(Markup(live) if isinstance(live, str) else view(thing))


def main_drawing(html: Markup) -> Figure:
    """The panel whose drawing is the largest, with its words and its legend."""
    root = parse(html)
    panel = max(having(root, "lk-panel") or [root], key=_largest)
    body = Element("div")
    body.extend(each for each in panel.iter("svg") if _largest(each) >= SMALLEST)
    if not len(body):
        raise ValueError(
            "This picture has only words and tables, and no drawing to save as SVG. "
            "A lab may draw once you have used it. lk.save_html saves a picture as a page."
        )
    keys = [key for legend in having(root, "lk-legend") for key in legend]
    head = [words(part) for each in having(panel, "lk-panel-head") for part in each]
    notes = [*head[1:], *map(words, having(panel, "lk-note"))]
    caption = " ".join(map(words, having(root, "lk-narration")))
    return Figure("".join(head[:1]), caption, body, keys, notes)


def _largest(element: Element) -> float:
    return max((w * h for w, h in map(size_of, element.iter("svg"))), default=0)


def class_chips(classes: Sized) -> list[Element]:
    return [parse(chip(r, classes)) for r in range(len(classes))]


@figure.register
def _rules(model: RuleModel) -> Figure:
    body = parse(view(model))
    title, caption = map(words, having(body, "lk-heading")[0])
    return Figure(title, caption, body, class_chips(model.classes_))


@figure.register
def _tree(model: DecisionTree) -> Figure:
    drawing, title = parse(whole(model.nodes_, model.classes_)), f"Tree for {model.target_}"
    return Figure(title, f"By {about(model)}.", drawing, class_chips(model.classes_), [TREE_KEY])


@figure.register
def _combiner(model: MetaCombiner) -> Figure:
    table = objects_table(model, np.arange(len(model.meta_table_)))
    return Figure("The meta-database", "✗ marks a wrong decision.", parse(table))


def _main_at(board: Storyboard, at: int) -> Figure:
    drawing = main_drawing(board.frame(at))
    return drawing._replace(title=board.title, legend=class_chips(board.trace.table.classes))


of_step = singledispatch(_main_at)  # the figure of one step of a trace


@of_step.register
def _growth(board: Growth, at: int) -> Figure:
    now = "The step is at the yellow node. Dashed nodes wait. Pruned ones are struck out."
    drawing, chips = parse(board.whole_tree(at)), class_chips(board.table.classes)
    return Figure(board.title, board.narrate(at), drawing, chips, [TREE_KEY, now])


@of_step.register
def _boxes(board: Covering, at: int) -> Figure:
    if not board.scatter:
        raise ValueError(
            "Rules are drawn as boxes on two numeric attributes. Name them with axes=, or save "
            "the list of rules: lk.save_figure(trace.model, ...)."
        )
    board = copy(board)  # with a plot that fills a slide
    board.scatter = Scatter(board.pool, board.plotted, 620, 400)
    rules = [catch.rule for catch in board.standings[at].catches if catch.rule.selectors]
    listed = [f"{n}. {rule.text}" for n, rule in enumerate(rules, 1) if len(rules) <= MOST_NUMBERS]
    key = (
        "A faded point has been covered. A bold box is the step's complex, and rings its points. "
        "A dashed box also tests other attributes."
    )
    return _main_at(board, at)._replace(title="Rules as boxes", notes=[key, *listed])
