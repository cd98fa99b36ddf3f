"""From the decisions of growing to a numbered tree, within the limit on its size."""

from collections.abc import Iterable, Iterator

from learnkit.core import limits, progress
from learnkit.core.tracing import Recorder
from learnkit.trees.engine.cases import NO_CASES, Training
from learnkit.trees.growing import Decision
from learnkit.trees.model.nodes import ROOT, Node, Tree, numbers_below
from learnkit.trees.packages import Package
from learnkit.trees.steps import Evaluated, LeafMade, Partitioned


def assemble(
    decisions: Iterable[Decision], training: Training, package: Package, record: Recorder
) -> Tree:
    """Number the nodes level by level, and record the steps in the order of growing."""
    limit = limits.max_tree_nodes(len(training.table))
    levels: list[list[tuple[Node, int, int, int]]] = []  # a node, its branches, parent and branch
    kept: list[Decision] = []
    copies = False
    for grown, decision in enumerate(decisions, 1):
        node, cases, _, _, subsets = decision
        depth = len(cases.path)
        levels += [[]] * (depth == len(levels))
        parent, b = (len(levels[depth - 1]) - 1, cases.path[-1]) if depth else (0, 0)
        levels[depth].append((node, subsets.n_branches if subsets else 0, parent, b))
        spread = subsets.route.spread if subsets else None
        copies = copies or (spread is not None and bool(spread.sum() > 1.001))
        if grown > limit:
            other = f", or partition by another letter than {package[1].letter}, which copies cases"
            raise ValueError(
                f"The tree is past the limit of {limit:,} nodes. "
                f"Raise min_weight, set max_depth{other * copies or ', or drop some columns'}."
            )
        if grown % 200 == 0:
            progress.tell(f"{grown:,} nodes")
        if record.limit:
            kept.append(decision)
            if len(kept) > record.limit:
                break  # recording them will refuse so long a trace

    stored, above, size = {}, [range(ROOT, 1)], 1
    for level in levels:
        numbers = []
        for node, n_branches, parent, b in level:
            numbers.append(range(size, size := size + n_branches))
            stored[above[parent][b]] = node._replace(branches=numbers[-1]) if n_branches else node
        above = numbers
    tree = Tree(stored)
    if record:
        _narrate(tree, iter(kept), training, package, record)
    return tree


def _narrate(
    tree: Tree,
    decisions: Iterator[Decision],
    training: Training,
    package: Package,
    record: Recorder,
) -> None:
    table = training.table
    for number in numbers_below(tree):
        node = tree[number]
        made = next(decisions) if number in tree.stored else Decision(node, NO_CASES, "empty")
        if made.scores:
            scored = made.cases, node.test, made.scores, package.evaluating, training
            record(Evaluated(table, number, node.as_leaf(), *scored))
        if made.subsets:
            record(Partitioned(table, number, node, made.subsets, package.partitioning))
        elif made.why:
            record(LeafMade(table, number, node, made.cases, made.why))
