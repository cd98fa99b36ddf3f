"""What the figure of each thing holds. The drawings are those of the live pictures."""

from collections.abc import Collection
from copy import copy
from functools import singledispatch
from typing import Any
from xml.etree.ElementTree import Element, tostring

import numpy as np
import pandas as pd
from markupsafe import Markup
from sklearn.utils.validation import check_is_fitted

from learnkit.combiner import MetaCombiner
from learnkit.core.arithmetic import plural
from learnkit.core.messages import quietly
from learnkit.core.table import Table
from learnkit.rules import RuleModel
from learnkit.studies.study import Study
from learnkit.trees import DecisionTree
from learnkit.trees.model.nodes import ROOT
from learnkit.trees.steps import size_text
from learnkit.views.combiner.database import Focus, layout
from learnkit.views.combiner.meta_objects import MetaObjects
from learnkit.views.figures.plain_svg import Figure, parse, words
from learnkit.views.kit.markup import el, join
from learnkit.views.kit.palette import GLYPHS, chip
from learnkit.views.kit.pieces import value_text
from learnkit.views.kit.registry import Storyboard, view
from learnkit.views.rules.covering_board import Covering
from learnkit.views.rules.rule_tables import rule_table
from learnkit.views.rules.scatter import Scatter
from learnkit.views.studies.charts import INTERVALS
from learnkit.views.trees.bands import Bands, Flow
from learnkit.views.trees.drawing import Drawing
from learnkit.views.trees.flow import classifying_letters, hiding, story
from learnkit.views.trees.growth import Growth
from learnkit.views.trees.layout import Folds, Page, WholeAtlas

TREE_KEY = (
    "A leaf shows its class and its training weight. A bar shows the classes at a node, and a "
    "branch is as thick as the weight that took it."
)
MOST_BOXES = 12  # that the scatter plot numbers
SMALLEST = 150 * 30  # in pixels: a smaller drawing is a part of a table


@singledispatch
def figure(thing: Any, at: int = 0) -> Figure:
    """The figure of a thing, or of a storyboard at a step. By default, its main drawing."""
    if isinstance(thing, Storyboard):
        return main_drawing(thing.frame(at))
    live = getattr(getattr(thing, "frame", None), "html", None)  # that of a lab
    return main_drawing(Markup(live) if isinstance(live, str) else view(thing))


def main_drawing(html: Markup) -> Figure:
    """The panel whose drawing is the largest, with its words and its legend."""
    root = parse(html)
    panel = max(_all(root, "lk-panel") or [root], key=_largest)
    if _largest(panel) < SMALLEST:
        raise ValueError(
            "This picture has only words and tables, and no drawing to save as SVG. "
            "A lab may draw once you have used it. lk.save_html saves a picture as a page."
        )
    body = Element("div")
    body.extend(each for each in panel.iter("svg") if _largest(each) >= SMALLEST)
    # The legend is wherever the picture names a colour that the drawing uses.
    inks = {shape.get("fill") for shape in body.iter()}
    named = {words(text) for text in body.iter("text")}
    chips = {
        (each[0].text, each[0].get("color")): words(each)[1:].strip()
        for each in _all(root, "lk-chip")[::-1] + _all(panel, "lk-chip")[::-1]
        if len(each) == 1 and each[0].get("color", "") in inks
    }
    legend = [
        el("span", el("span", shape, style=f"color:{ink}"), "\xa0", label)
        for (shape, ink), label in sorted(chips.items(), key=lambda c: GLYPHS.find(c[0][0] or ""))
        if label not in named
    ]
    for key in _all(root, "lk-line-key"):
        legend += [Markup(tostring(line, "unicode")) for line in key]
    head = [words(part) for each in _all(panel, "lk-panel-head") for part in each]
    notes = [*head[1:], *map(words, _all(panel, "lk-note"))]
    caption = " ".join(map(words, _all(root, "lk-narration")))
    return Figure("".join(head[:1]), caption, body, legend, notes)


def _all(element: Element, name: str) -> list[Element]:
    return [each for each in element.iter() if name in each.get("class", "").split()]


def _largest(element: Element) -> float:
    sizes = (
        float(svg.attrib["width"]) * float(svg.attrib["height"]) for svg in element.iter("svg")
    )
    return max(sizes, default=0)


def _chips(classes: Any) -> list[Markup]:
    return [chip(r, classes) for r in range(len(classes))]


@figure.register
def _study(study: Study) -> Figure:
    return main_drawing(view(study))._replace(notes=[INTERVALS.striptags()])


@figure.register
def _tree(model: DecisionTree) -> Figure:
    check_is_fitted(model)
    page = Page(WholeAtlas(model.nodes_, model.classes_), ROOT, Folds(), 32)
    about = f"Package {model.package_}: {size_text(model.n_nodes_, model.n_leaves_)}."
    drawing, title = Drawing(page, model.nodes_).draw(), f"Decision tree for {model.target_}"
    return Figure(title, about, parse(drawing), _chips(model.classes_), [TREE_KEY])


@figure.register
def _growth(board: Growth, at: int) -> Figure:
    drawing = parse(board.whole_tree(at))
    marks = {
        "lk-current-node": "The step is at the yellow node.",
        "lk-waiting": "A dashed node waits for its turn.",
        "lk-doomed": "Pruning removes what is struck out.",
    }
    key = " ".join([TREE_KEY, *_present(marks, drawing)])
    title = f"Growing a tree for {board.table.target}"
    return Figure(title, board.narrate(at), drawing, _chips(board.table.classes), [key])


def _present(marks: dict[str, str], drawing: Element) -> list[str]:
    """The meanings of those marks that a drawing has."""
    return [meaning for name, meaning in marks.items() if _all(drawing, name)]


def flow_figure(
    model: DecisionTree, case: pd.DataFrame, hidden: Collection[int], letter: str
) -> Figure:
    """The band of one case, with the values that the tests in the drawing ask for."""
    seen = hiding(case, hidden)
    with quietly():  # the lab has warned of odd values once already
        flow = Flow(model, seen, classifying_letters(model)[letter])
    asked = sorted({test.column for number in flow.share if (test := flow.tree[number].test)})
    values = (f"{seen.columns[a]}\xa0=\xa0{value_text(seen.iloc[0, a]).striptags()}" for a in asked)
    notes = [f"The case: {', '.join(values)}."] if asked else []
    notes.append("The whole case is a band of width 1. A dashed test meets an unknown value.")
    title, caption = f"A case goes down the tree, by letter {letter}", join(story(flow)).striptags()
    drawing = parse(Bands(flow, roomy=True).draw())
    return Figure(title, caption, drawing, _chips(model.classes_), notes)


@figure.register
def _rules(model: RuleModel) -> Figure:
    check_is_fitted(model)
    title = f"{plural(len(model.rules_), 'rule')} for {model.target_}"
    order = "The first rule that fires decides" if model.ordered_ else "All rules that fire vote"
    about = f"Routine {model.treatment_.name}. {order}."
    return Figure(title, about, parse(rule_table(model)), _chips(model.classes_))


@figure.register
def _covering(board: Covering, at: int) -> Figure:
    if not board.scatter:
        raise ValueError(
            "Rules are drawn as boxes on two numeric attributes. Name them with axes=, or save "
            "the list of rules: lk.save_figure(trace.model, ...)."
        )
    names = [attribute.name for attribute in board.table.attributes]
    plotted = [names.index(name) for name in board.scatter.names]
    board = copy(board)  # with a plot that fills a slide
    board.scatter = Scatter(board.table, plotted, 620, 400)
    plot, rules = main_drawing(board.frame(at)), board.rules_after(at)
    faded = any(float(shape.get("opacity", 1)) < 1 for shape in plot.body.iter("path"))
    key = ["A faded point has been covered."] if faded else []
    key += _present(
        {"lk-current": "The bold box is the step's complex, and rings its points."}, plot.body
    )
    key += ["A dashed box also tests other attributes."] * (len(names) > 2)
    listed = [f"{n}. {rule.text}" for n, rule in enumerate(rules, 1) if len(rules) <= MOST_BOXES]
    notes = [" ".join(key), *listed]
    return plot._replace(legend=_chips(board.table.classes), notes=notes)


@figure.register
def _meta_objects(board: MetaObjects, at: int) -> Figure:
    return _database(board.narrate(at), *board.database(at), board.table.classes)


@figure.register
def _combiner(model: MetaCombiner) -> Figure:
    check_is_fitted(model)
    objects, rows = model.meta_table_, len(model.meta_table_)
    codes = np.column_stack([column.cat.codes for _, column in objects.items()]).astype(np.intp)
    table = Table((), model.classes_, np.empty((rows, 0)), codes[:, -1], np.ones(rows), objects)
    bands = layout(table, np.zeros(rows, np.intp), tuple(objects.columns[:-1]))
    about = f"{plural(rows, 'meta-object')}, from S = {model.folds_} folds."
    return _database(about, bands.draw(codes[:, :-1], Focus()), bands.key(Focus()), model.classes_)


def _database(caption: str, drawing: Markup, key: list[str], classes: Any) -> Figure:
    note = " · ".join(["A column is a meta-object", *key])
    return Figure("The meta-database", caption, parse(drawing), _chips(classes), [note])
