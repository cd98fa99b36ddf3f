"""A tree as its report and its SQL need it: a rule for each place where a case can stop."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from learnkit.core.arithmetic import TOLERANCE, Floats
from learnkit.core.finding import Test
from learnkit.core.reporting import Decider
from learnkit.core.sql import Condition, Program, Voter
from learnkit.trees.engine.cases import NO_CASES
from learnkit.trees.letters import Fork
from learnkit.trees.model.nodes import ROOT, Node, NodeTest, numbers_below, path_text, walk

if TYPE_CHECKING:
    from learnkit.trees.tree import DecisionTree


def deciders(model: DecisionTree, cells: Floats) -> Iterator[Decider]:
    """Each leaf with the cases that reach it, and each test at which some cases halt."""
    stopped = {visit.number: visit.stopped for visit in model._descend(cells) if visit.stopped}
    for number, path in walk(model.nodes_):
        node = model.nodes_[number]
        if node.test and number not in stopped:
            continue
        if node.test:
            path = (*path, (node.test, node.test.n_outcomes))
        target, columns = node.majority, list({test.column for test, _ in path})
        text = f"IF {path_text(path) or 'true'} THEN {model.target_} = {model.classes_[target]}"
        cases = stopped.get(number, NO_CASES)
        yield Decider(number, text, target, node.counts, columns, cases.rows, cases.weights)


def tests(model: DecisionTree, cases: pd.DataFrame) -> Iterator[Test]:
    """Each test, with the cases that may reach it. An unknown may turn out to take any branch."""
    cells, waiting = model._cells(cases), [(ROOT, np.arange(len(cases)))]
    guessed = np.zeros(cells.shape, bool)
    while waiting:
        number, rows = waiting.pop()
        node = model.nodes_[number]
        if len(rows) and (test := node.test):
            attribute, outcomes = test.attribute, test.outcomes(cells[rows, test.column])
            yield Test(
                attribute.name, [test.bound] if attribute.numeric else attribute.values, rows
            )
            unknown = outcomes == test.n_outcomes
            guessed[rows[unknown], test.column] = model.letters_.classifying.asks_shapiro
            for b, child in enumerate(node.branches):
                waiting.append((child, rows[unknown | (outcomes == b)]))
    for a in np.flatnonzero(guessed.any(axis=0)):  # Shapiro's tree asks for the other cells.
        name, rows = model.attributes_[a].name, np.flatnonzero(guessed[:, a])
        others = cases.iloc[rows].drop(columns=[name])
        for asked, values, met in tests(model.attribute_trees_[name], others):
            yield Test(asked, values, rows[met])


def as_sql(model: DecisionTree) -> Program:
    """The leaves, each with the share of an unknown that every test on its path lets through."""
    letter, voters = model.letters_.classifying, []
    if letter.asks_shapiro:
        raise ValueError(
            f"SQL cannot say what letter {letter.letter} does with an unknown, since it asks "
            "other trees. Fit with the third letter 'f', 'c' or 'h', such as package 'rff'."
        )
    ways: dict[int, list[Condition]] = {ROOT: []}
    for number in numbers_below(model.nodes_):
        node, way = model.nodes_[number], ways.pop(number)
        if (test := node.test) is None:
            voters.append(Voter(way, node.proba))
            continue
        shares = _shares_of_unknown(model, node, test)
        for b, child in enumerate(node.branches):
            ways[child] = [*way, _condition(test, b, shares[b])]
        if (halts := 1 - shares.sum()) > TOLERANCE:
            voters.append(Voter([*way, _condition(test, test.n_outcomes, halts)], node.proba))
    whole = all(c.if_unknown in (0, 1) for voter in voters for c in voter.conditions)
    return Program(voters, model.nodes_[ROOT].majority, first_decides=whole)


def _shares_of_unknown(model: DecisionTree, node: Node, test: NodeTest) -> Floats:
    """What the third letter sends down each branch. It sees no row, so all rows go alike."""
    n = test.n_outcomes
    fork = Fork.at(node, 1, lambda: np.full(1, np.nan))
    route, shares = fork.ask(model.letters_.classifying), np.zeros(n + 1)
    if route.spread is None:
        shares[route.branch] = 1
    else:
        shares[:n] = route.spread
    return shares


def _condition(test: NodeTest, outcome: int, if_unknown: float) -> Condition:
    attribute = test.attribute
    if outcome == test.n_outcomes:
        return Condition(attribute, [("is unknown", None)], if_unknown)
    if not attribute.numeric:
        return Condition(attribute, [("=", attribute.values[outcome])], if_unknown)
    return Condition(attribute, [(">" if outcome else "<=", test.bound)], if_unknown)
