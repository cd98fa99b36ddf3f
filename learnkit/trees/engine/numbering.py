"""From the decisions of growing to a numbered tree, within the limit on its size."""

from collections import defaultdict
from collections.abc import Iterable

from learnkit.core import limits, progress
from learnkit.trees.growing import Decision
from learnkit.trees.model.nodes import ROOT, Node, Tree


def number_nodes(decisions: Iterable[Decision], n_rows: int) -> Tree:
    """The nodes are grown branch by branch, and numbered level by level."""
    limit = limits.max_tree_nodes(n_rows)
    # By depth: a node, how many branches it has, its parent's place and its own branch.
    levels: dict[int, list[tuple[Node, int, int, int]]] = defaultdict(list)
    for grown, (node, cases, _, _, subsets) in enumerate(decisions, 1):
        depth = len(cases.path)
        parent, b = (len(levels[depth - 1]) - 1, cases.path[-1]) if depth else (0, 0)
        levels[depth].append((node, subsets.n_branches if subsets else 0, parent, b))
        if grown > limit:
            raise ValueError(
                f"The tree is past the limit of {limit:,} nodes. Raise min_weight, set max_depth, "
                "or partition by a letter that does not copy cases, as a does."
            )
        if grown % 200 == 0:
            progress.tell(f"{grown:,} nodes")

    stored, above, size = {}, [range(ROOT, 1)], 1
    for level in levels.values():
        numbers = []
        for node, n_branches, parent, b in level:
            numbers.append(range(size, size + n_branches))
            size += n_branches
            stored[above[parent][b]] = node._replace(branches=numbers[-1]) if n_branches else node
        above = numbers
    return Tree(stored)
