"""C4.5's error-based pruning (Quinlan, 1993), which is no part of the 1989 experiments."""

from math import sqrt

import numpy as np
from scipy.special import ndtri

from learnkit.core import progress
from learnkit.core.arithmetic import Floats, first_max
from learnkit.core.tracing import Recorder
from learnkit.trees.engine.cases import Cases, Training
from learnkit.trees.model.nodes import ROOT, Node, Tree
from learnkit.trees.partitioning import Partitioning
from learnkit.trees.steps import Pruned, Rival

SLACK = 0.1  # the smaller tree wins unless it is expected to make this many more errors

Nodes = dict[int, Node]  # by number, without the empty leaves


def prune(
    grown: Tree, training: Training, partitioning: Partitioning, confidence: float, record: Recorder
) -> Tree:
    """From the leaves up, keep each subtree, or replace it by a leaf or by its largest branch."""
    table, nodes = training.table, dict(grown.stored)
    errors: dict[int, float] = {}  # expected of each subtree that is settled
    waiting = [(ROOT, Cases(np.arange(len(table)), table.weights), False)] * (len(nodes) > 1)
    while waiting:
        number, cases, branches_pruned = waiting.pop()
        node = nodes[number]
        assert node.test
        below = {b: nodes[child] for b, child in enumerate(node.branches) if child in nodes}
        if not branches_pruned:
            _, subsets = partitioning.route(training, node, node.test, cases)
            waiting.append((number, cases, True))
            waiting += [
                (node.branches[b], subsets[b], False) for b in reversed(below) if below[b].test
            ]
            continue

        largest = list(below)[first_max(np.array([child.weight for child in below.values()]))]
        raised = raise_branch(nodes, number, largest, cases, training, partitioning)
        rivals = {
            "keep": _rival(nodes, number, errors, confidence),
            "leaf": Rival(node.as_leaf(), expected_errors(node.counts, confidence), {}),
        }
        if_raised: dict[int, float] = {}
        for each in reversed(raised):  # children before their parents, and the top last
            if raised[each].test or each == number:
                rivals["raise"] = _rival(raised, each, if_raised, confidence)
                if_raised[each] = rivals["raise"].errors
        as_it_is, as_leaf, as_raised = (rival.errors for rival in rivals.values())

        if as_leaf <= min(as_it_is, as_raised) + SLACK:
            verdict, changes = "leaf", {number: node.as_leaf()}
        elif as_raised <= as_it_is + SLACK:
            verdict, changes = "raise", raised
            waiting.append((number, cases, False))  # it has new cases, so prune it again
        else:
            verdict, changes, errors[number] = "keep", {}, as_it_is
        if record:
            changed = Tree(changes, number) if changes else {}
            record(Pruned(table, number, node, largest, rivals, verdict, changed))
        nodes.update(changes)
        progress.tell("pruning")

    kept = [ROOT]
    for number in kept:
        kept += [child for child in nodes[number].branches if child in nodes]
    return Tree({number: nodes[number] for number in kept})


def expected_errors(counts: Floats, confidence: float) -> float:
    """A leaf's weight times a pessimistic error rate: the top of its confidence interval.

    >>> [round(expected_errors(np.array(leaf), 0.25), 3) for leaf in ([6, 0], [9, 0], [1, 0])]
    [1.238, 1.285, 0.75]
    """
    N = float(counts.sum())
    E = N - float(counts.max())
    if N < 1e-6:
        return 0.0
    if E >= 1:
        return _upper_limit(N, E, confidence)
    flawless = N * (1 - confidence ** (1 / N))  # exact for no error; from there, a straight line
    return flawless + E * (max(_upper_limit(N, 1, confidence), 1) - flawless)


def _upper_limit(N: float, E: float, confidence: float) -> float:
    """N times the upper Wilson limit of the rate E/N, with a continuity correction."""
    rate, z = (E + 0.5) / N, float(ndtri(1 - confidence))
    if rate >= 1:
        return N
    margin = z * sqrt(rate * (1 - rate) / N + z**2 / (4 * N**2))
    return N * (rate + z**2 / (2 * N) + margin) / (1 + z**2 / N)


def raise_branch(
    nodes: Nodes, top: int, b: int, cases: Cases, training: Training, partitioning: Partitioning
) -> Nodes:
    """The subtree of branch b in the place of its parent, with all the parent's cases."""
    old, table = nodes[top], training.table
    raised = {
        top: nodes[old.branches[b]]._replace(counts=old.counts, parent_counts=old.parent_counts)
    }
    waiting = [(top, cases)]
    while waiting:
        number, cases = waiting.pop()
        if test := (node := raised[number]).test:
            raised[number], subsets = partitioning.route(training, node, test, cases)
            counts = subsets.tally(table.y[cases.rows], len(table.classes))
            filled = set(counts.sum(axis=1).nonzero()[0].tolist())
            for b, child in enumerate(node.branches):
                if child in nodes or b in filled:
                    was = nodes.get(child) or node.empty_child()
                    own = counts[b].copy() if b in filled else np.zeros_like(node.counts)
                    raised[child] = was._replace(counts=own, parent_counts=node.votes)
                    if was.test:
                        waiting.append((child, subsets[b]))
    return raised


def _rival(nodes: Nodes, top: int, errors: dict[int, float], confidence: float) -> Rival:
    """A subtree with its expected errors, given the `errors` of the subtrees on its branches."""
    if not (node := nodes[top]).test:
        return Rival(node, expected_errors(node.counts, confidence), {})
    branches = {
        b: (child, errors[number] if child.test else expected_errors(child.counts, confidence))
        for b, number in enumerate(node.branches)
        if (child := nodes.get(number))
    }
    expected = sum(each for _, each in branches.values())
    passed_on = sum(child.weight for child, _ in branches.values())
    # Scaled to the node's weight, or dropped cases (i) would flatter it and copies (a) harm it.
    return Rival(node, expected * node.weight / (passed_on or 1.0), branches)
