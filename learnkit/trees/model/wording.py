"""A tree in words: as indented text, as a table of rules, and as the reasons for one case."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from learnkit.core.arithmetic import TOLERANCE, amount, plural
from learnkit.core.explanation import Reason
from learnkit.core.table import counts_text
from learnkit.trees.letters import Letter, Route
from learnkit.trees.model.nodes import ROOT, Node, Path, path_text, walk
from learnkit.trees.steps import size_text

if TYPE_CHECKING:
    from learnkit.trees.tree import DecisionTree

MAIN_PATHS = 6  # an explanation gathers any more under one heading


def about(model: DecisionTree) -> str:
    """The package and size of a tree."""
    pruned = f", pruned from {model.n_grown_} nodes" if model.n_grown_ > model.n_nodes_ else ""
    size = size_text(model.n_nodes_, model.n_leaves_)
    return f"package {model.package_}: {size}{pruned}"


def answer(model: DecisionTree, node: Node) -> str:
    """What a node says of a case that stops there, and on what evidence."""
    counts = counts_text(node.votes, model.classes_)
    empty = "" if node.counts.any() else "empty; its parent has "
    return f"{model.classes_[node.majority]}  [{empty}{counts}]"


def as_text(model: DecisionTree) -> str:
    """A line for each branch, indented by its depth."""
    lines = [f"Decision tree for {model.target_}, {about(model)}"]
    for number, path in walk(model.nodes_):
        node = model.nodes_[number]
        branch = path[-1][0].condition(path[-1][1]) if path else "always"
        if path or not node.test:
            leaf = "" if node.test else f": {answer(model, node)}"
            lines.append("|   " * (len(path) - 1) + branch + leaf)
    return "\n".join(lines)


def as_rules(model: DecisionTree) -> pd.DataFrame:
    """A row for each leaf."""
    rules = {}
    for number, path in walk(model.nodes_):
        if not (node := model.nodes_[number]).test:
            label = model.classes_[node.majority]
            text = f"IF {path_text(path) or 'true'} THEN {model.target_} = {label}"
            precision = node.proba.max() if node.weight else np.nan
            rules[number] = [text, label, node.weight, precision]
    columns = ["text", "class", "cover", "precision"]
    return pd.DataFrame(rules.values(), pd.Index(rules, name="node"), columns)


def reasons(model: DecisionTree, case: pd.DataFrame) -> Iterator[Reason]:
    """Each path that the case took, heaviest first, with what became of its unknowns on the way."""
    cells = model._cells(case)
    visits = {visit.number: visit for visit in model._descend(cells)}
    ways: dict[int, tuple[Path, tuple[Reason, ...]]] = {ROOT: ((), ())}
    paths, untested = [], set(np.flatnonzero(np.isnan(cells[0])).tolist())
    for number, visit in visits.items():
        node, (path, because) = model.nodes_[number], ways.pop(number)
        if test := node.test:
            untested.discard(test.column)
            for b, child in enumerate(node.branches):
                if child in visits:
                    here = (_unknown(model, case, node, visit.route, b),) if visit.route else ()
                    ways[child] = (*path, (test, b)), because + here
            if visit.stopped and visit.route:
                because += (_unknown(model, case, node, visit.route, None),)
        if visit.stopped:
            paths.append(_path(model, node, path, float(visit.stopped.weights[0]), because))

    paths.sort(key=lambda reason: -round(reason.share or 0, 9))
    yield from paths[:MAIN_PATHS]
    if rest := tuple(paths[MAIN_PATHS:]):
        share = sum(reason.share or 0 for reason in rest)
        text = f"The other {amount(share)} of the case takes {plural(len(rest), 'lighter path')}."
        yield Reason("note", text, rest, share=share)
    if untested:
        others = tuple(
            Reason("unknown", f"{model._why_unknown(case, a)}.", attribute=case.columns[a])
            for a in sorted(untested)
        )
        yield Reason("note", f"No test asked for {plural(len(others), 'unknown cell')}.", others)


def _path(
    model: DecisionTree, node: Node, path: Path, share: float, because: tuple[Reason, ...]
) -> Reason:
    who = "The case" if share > 1 - TOLERANCE else f"{amount(share)} of the case"
    where = f"by {path_text(path)}" if path else "at the root"
    text = f"{who} {'halts' if node.test else 'reaches a leaf'} {where}: {answer(model, node)}"
    return Reason("path", text, because, model.classes_[node.majority], share, detail=path)


def _unknown(
    model: DecisionTree, case: pd.DataFrame, node: Node, route: Route, b: int | None
) -> Reason:
    """What the third letter did with an unknown at one test: it sent it down b, or halted."""
    letter, name = model.letters_.classifying, node.question.attribute.name
    because: tuple[Reason, ...] = ()
    if letter.asks_shapiro and route.value is not None:
        guessing = reasons(model.attribute_trees_[name], case.drop(columns=[name]))
        because = tuple(map(_without_label, guessing))
    did = what_it_did(letter, node, route, b)
    text = f"{model._why_unknown(case, node.question.column)}: letter {letter.letter} {did}."
    return Reason("unknown", text, because, attribute=name)


def what_it_did(letter: Letter, node: Node, route: Route, b: int | None) -> str:
    """The route of one case in words, as far as it concerns branch b, or halting if b is None."""
    test = node.question
    if b is None:
        part = f" with {amount(1 - route.spread.sum())} of the case" if route.spread.any() else ""
        return f"halts here{part} and takes this node's classes"
    if b == test.n_outcomes:
        return "takes the branch for unknowns"
    if route.spread is not None:
        did = f"sends {amount(route.spread[b])} of what came here to {test.condition(b)}"
        if np.allclose(route.spread, node.shares):
            did += ", as the known training cases went"
        return f"finds no branch for unknowns, so it {did}" if letter.unknown_branch else did
    if route.value is None:
        return f"({letter.name}) follows {test.condition(b)}"
    did = f"takes the {letter.name} here,"
    if letter.asks_shapiro:
        did = f"asks the tree for {test.attribute.name}, gets"
    return f"{did} {test.attribute.text(route.value[0])}, and follows {test.condition(b)}"


def _without_label(reason: Reason) -> Reason:
    """An attribute tree speaks for a value, which no view should take for a class."""
    return replace(reason, label=None, because=tuple(map(_without_label, reason.because)))
