"""C4.5's error-based pruning (Quinlan, 1993), which is no part of the 1989 experiments."""

from collections.abc import Callable, Iterator
from math import sqrt
from statistics import NormalDist

from learnkit.core import progress
from learnkit.core.arithmetic import TOLERANCE, Floats
from learnkit.core.tracing import Recorder
from learnkit.trees.engine.cases import Cases, Training
from learnkit.trees.model.nodes import ROOT, Node, Tree
from learnkit.trees.partitioning import Partitioning
from learnkit.trees.steps import Collapsed, Pruned, Rival

SLACK = 0.1  # in expected errors
SMALLER_WINS = f"The smaller tree wins unless it is worse by more than {SLACK}."
FEWER = 0.001  # the training errors that a subtree must save, or it collapses

Nodes = dict[int, Node]  # by number, without the empty leaves
Errors = Callable[[Node], float]  # of a leaf


def prune(
    grown: Tree, training: Training, partitioning: Partitioning, confidence: float, record: Recorder
) -> Tree:
    """From the leaves up, keep each subtree, or replace it by a leaf or by its largest branch."""

    def expected(leaf: Node) -> float:
        return expected_errors(leaf.counts, confidence)

    nodes = collapse(grown, training, record)
    kept: dict[int, Rival] = {}  # the subtrees that are settled
    waiting = [(ROOT, training.at_root, False)] if nodes[ROOT].test else []
    while waiting:
        number, cases, branches_pruned = waiting.pop()
        node = nodes[number]
        below = _below(nodes, node)
        if not branches_pruned:
            waiting.append((number, cases, True))
            if deeper := [b for b in reversed(below) if below[b].test]:
                _, subsets = partitioning.route(training, node, node.question, cases)
                waiting += [(node.branches[b], subsets[b], False) for b in deeper]
            continue

        most = max(child.weight for child in below.values()) - TOLERANCE
        largest = max(b for b in below if below[b].weight >= most)  # J48 takes the last in a tie.
        raised = raise_branch(nodes, number, largest, cases, training, partitioning)
        rivals = {
            "keep": _rival(nodes, number, kept, expected),
            "leaf": Rival(node.as_leaf(), expected(node), {}),
            "raise": _rivals_below(raised, number, expected)[number],
        }
        as_it_is, as_leaf, as_raised = (rival.errors for rival in rivals.values())

        if as_leaf <= min(as_it_is, as_raised) + SLACK:
            verdict, changes = "leaf", {number: node.as_leaf()}
        elif as_raised <= as_it_is + SLACK:
            verdict, changes = "raise", raised
            waiting.append((number, cases, False))  # it has new cases, so prune it again
        else:
            verdict, kept[number] = "keep", rivals["keep"]
            changes = {number: node._replace(common=training.common(node, cases))}
        if record:
            changed = {} if verdict == "keep" else Tree(changes, number)
            record(Pruned(training.table, number, node, largest, rivals, verdict, changed))
        nodes.update(changes)
        progress.tell("pruning")
    return Tree({number: nodes[number] for number in _downwards(nodes, ROOT)})


def collapse(grown: Tree, training: Training, record: Recorder) -> Nodes:
    """From the root down, make a leaf of each subtree that corrects no training error."""
    nodes = dict(grown.stored)
    subtrees = _rivals_below(nodes, ROOT, lambda leaf: leaf.errors)
    for number in _downwards(nodes, ROOT):
        node = nodes[number]
        if node.test and subtrees[number].errors >= node.errors - FEWER:
            nodes[number] = node.as_leaf()
            record(Collapsed(training.table, number, node, subtrees[number].errors))
    return nodes


def expected_errors(counts: Floats, confidence: float) -> float:
    """A leaf's weight times a pessimistic error rate: the top of its confidence interval.

    >>> import numpy as np
    >>> [round(expected_errors(np.array(leaf), 0.25), 3) for leaf in ([6, 0], [9, 0], [1, 0])]
    [1.238, 1.285, 0.75]
    """
    weights = counts.tolist()
    N = sum(weights)
    E = N - max(weights)
    if N < 1e-6:
        return 0.0
    if E >= 1:
        return _upper_limit(N, E, confidence)
    flawless = N * (1 - confidence ** (1 / N))  # exact for no error; from there, a straight line
    return flawless + E * (max(_upper_limit(N, 1, confidence), 1) - flawless)


def _upper_limit(N: float, E: float, confidence: float) -> float:
    """N times the upper Wilson limit of the rate E/N, with a continuity correction."""
    rate, z = (E + 0.5) / N, NormalDist().inv_cdf(1 - confidence)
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
            filled, votes = set(counts.nonzero()[0].tolist()), node.votes
            for b, child in enumerate(node.branches):
                if child in nodes or b in filled:
                    own = counts[b].copy() if b in filled else 0 * votes
                    was = nodes[child] if child in nodes else node.as_leaf()
                    raised[child] = was._replace(counts=own, parent_counts=votes)
                    if was.test:
                        waiting.append((child, subsets[b]))
    return raised


def _below(nodes: Nodes, node: Node) -> Nodes:
    """A node's children by outcome, without the empty leaves."""
    return {b: nodes[child] for b, child in enumerate(node.branches) if child in nodes}


def _downwards(nodes: Nodes, top: int) -> Iterator[int]:
    """Parents before their children. A node that is made a leaf meanwhile ends its branch."""
    numbers = [top]
    for number in numbers:
        yield number
        numbers += [child for child in nodes[number].branches if child in nodes]


def _rivals_below(nodes: Nodes, top: int, errors: Errors) -> dict[int, Rival]:
    """The errors of a subtree, and of each subtree in it."""
    rivals: dict[int, Rival] = {}
    for number in reversed(list(_downwards(nodes, top))):
        if nodes[number].test or number == top:
            rivals[number] = _rival(nodes, number, rivals, errors)
    return rivals


def _rival(nodes: Nodes, top: int, subtrees: dict[int, Rival], errors: Errors) -> Rival:
    """A subtree with its errors, given the `subtrees` on its branches."""
    if not (node := nodes[top]).test:
        return Rival(node, errors(node), {})
    branches = {
        b: (child, subtrees[node.branches[b]].errors if child.test else errors(child))
        for b, child in _below(nodes, node).items()
    }
    together = sum(each for _, each in branches.values())
    passed_on = sum(child.weight for child, _ in branches.values())
    # Scaled to the node's weight, or dropped cases (i) would flatter it and copies (a) harm it.
    return Rival(node, together * node.weight / (passed_on or 1.0), branches)
