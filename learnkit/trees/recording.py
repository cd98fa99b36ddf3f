"""From the decisions of growing to the steps of a trace."""

from collections.abc import Iterable

from learnkit.core.tracing import Recorder
from learnkit.trees.engine.cases import NO_CASES, Training
from learnkit.trees.growing import Decision
from learnkit.trees.model.nodes import Tree, numbers_below
from learnkit.trees.packages import Package
from learnkit.trees.steps import Evaluated, LeafMade, Partitioned


def record_growth(
    tree: Tree,
    decisions: Iterable[Decision],
    training: Training,
    package: Package,
    record: Recorder,
) -> None:
    """Record each node in the order of the recursion, with the empty leaves in their places."""
    table, decided = training.table, iter(decisions)
    for number in numbers_below(tree):
        node = tree[number]
        made = next(decided) if number in tree.stored else Decision(node, NO_CASES, "empty")
        if made.scores:
            scored = made.cases, node.test, made.scores, package.evaluating, training
            record(Evaluated(table, number, node.as_leaf(), *scored))
        if made.subsets:
            record(Partitioned(table, number, node, made.subsets, package.partitioning))
        elif made.why:
            record(LeafMade(table, number, node, made.cases, made.why))
