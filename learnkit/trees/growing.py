"""Growing a tree. `evaluating` and `partitioning` are the first two letters of the package."""

from collections.abc import Iterator
from typing import NamedTuple

from learnkit.core.arithmetic import TOLERANCE
from learnkit.trees.engine.cases import Cases, Picker, Subsets, Training, children
from learnkit.trees.evaluating import Evaluating
from learnkit.trees.model.nodes import Node
from learnkit.trees.partitioning import Partitioning
from learnkit.trees.selecting import Scores, select_tests


class Decision(NamedTuple):
    """What became of one node: a leaf, for the reason `why`, or a test with its `subsets`."""

    node: Node
    cases: Cases
    why: str | None = None
    scores: Scores | None = None
    subsets: Subsets | None = None


def grow(
    training: Training, evaluating: Evaluating, partitioning: Partitioning
) -> Iterator[Decision]:
    """Make a node a leaf, or select a test, divide its cases and do the same to each subset."""
    root = Node(training.table.class_counts, training.table.class_counts)
    waiting: list[tuple[Node, Picker]] = [(root, lambda: training.at_root)]
    while waiting:  # A recursion would limit the depth.
        node, pick_cases = waiting.pop()
        cases = pick_cases()
        if why := why_leaf(node, cases, training):
            yield Decision(node, cases, why)
            continue
        scores = evaluating.evaluate(training, cases)
        best = select_tests(scores)  # the columns that tie for the best test
        if not best:
            yield Decision(node, cases, "no test", scores)
            continue
        test = scores.test(best[0])
        node, subsets = partitioning.route(training, node, test, cases)
        if test.attribute.numeric and not training.release8:  # Pruning does it for what it keeps.
            node = node._replace(common=training.common(node, cases))
        yield Decision(node, cases, None, scores, subsets)
        waiting += children(node, subsets, training.table)  # They come before the others.


def why_leaf(node: Node, cases: Cases, training: Training) -> str | None:
    """The reason why a node must be a leaf, or None if it may get a test."""
    counts = node.counts.tolist()
    weight = sum(counts)
    if weight - max(counts) <= TOLERANCE * weight:
        return "pure"
    if weight < 2 * training.min_weight - TOLERANCE:  # A test needs min_weight in two outcomes.
        return "light"
    return "deep" if len(cases.path) == training.max_depth else None
