"""What `DecisionTree` has beyond the paper of 1989, in plain loops on top of `plain.trees`.

That is: weights, `min_weight`, `max_depth`, ordered categories, the engine's own draws for `p`,
and C4.5 Release 8 with its pruning. It shares no code with the engine.
"""

from copy import copy
from itertools import pairwise
from math import log2, sqrt
from unittest.mock import patch

import numpy as np
from scipy.stats import norm

from learnkit.plain import examples, trees
from learnkit.plain.examples import CLOSE, frequencies, is_numeric, midpoint, shares, total

Z = norm.ppf(0.75)


class LiteralTree:
    """A tree for `plain.trees.classify`. An `ordered` category is given by its positions."""

    def __init__(self, package, cases, min_weight=1, seed=0, max_depth=None, ordered=()):
        self.package, self.m, self.seed, self.max_depth = package, min_weight, seed, max_depth
        self.training = training = examples.Training([examples.Example(*case) for case in cases])
        self.place = {id(case.row): i for i, case in enumerate(training.examples)}

        def in_intervals(known, a, **how):
            return known if a in ordered else examples.in_intervals(known, a, **how)

        with patch.multiple(trees, MIN_WEIGHT=min_weight, in_intervals=in_intervals):
            guessed = training.values if "s" in package else ()
            self.shapiro = {a: trees.shapiro_tree(a, training) for a in guessed}
            self.root = self.finish(self.grow(training.examples, (), {}))

    def select_test(self, cases):
        return trees.select_test(cases, self)

    def finish(self, root):
        return root

    def leaf(self, cases, parent_votes):
        counts = self.training.counts(cases)
        return trees.Node(counts, shares(counts) if cases else parent_votes)

    def grow(self, cases, path, parent_votes):
        node = self.leaf(cases, parent_votes)
        may_split = len({case.label for case in cases}) > 1 and len(path) != self.max_depth
        if may_split and (test := self.select_test(cases)):
            node.test = test
            for b, (outcome, subset) in enumerate(self.divide(node, cases, path).items()):
                node.branches[outcome] = self.grow(subset, (*path, b), node.votes)
        return node

    def divide(self, node, cases, path):
        known, unknown = trees.known_and_unknown(cases, node.test.attribute)
        subsets = node.test.subsets(known)
        if known:
            node.common = trees.most_common(known, node.test.attribute)
            node.shares = shares({outcome: total(subset) for outcome, subset in subsets.items()})
        random, tree = np.random.default_rng([self.seed, len(path), *path]), copy(self)
        if self.package[1] == "u" and node.branches and None not in node.branches:
            tree.package = "rff"  # A grown node cannot get another branch.
        for case in sorted(unknown, key=lambda case: self.place[id(case.row)]):
            if self.package[1] == "p":
                drawn = random.choice(len(node.shares), p=list(node.shares.values()))
                parts = {node.test.outcomes[drawn]: case}
            else:
                parts = trees.partition(case, node, tree)
            for outcome, part in parts.items():
                subsets.setdefault(outcome, []).append(part)
        return subsets


class LiteralRelease8(LiteralTree):
    def select_test(self, cases):
        values, rows = self.training.values, total(self.training.examples)
        scores = [score for a in values if (score := self.best_on(a, cases))]
        few = [a for a in values if is_numeric(values[a]) or len(values[a]) < 0.3 * rows - 1e-6]
        averaged = [score.gain for score in scores if score.test.attribute in (few or values)]
        best, best_ratio = None, 0
        for test, gain, split in scores if averaged else ():
            if gain >= np.mean(averaged) - 0.001 and gain / split > best_ratio + 1e-6:
                best, best_ratio = test, gain / split
        if best and best.threshold is not None:
            seen = [value for value in values[best.attribute] if value <= best.threshold]
            return best._replace(threshold=max(seen))
        return best

    def best_on(self, a, cases):
        if not is_numeric(self.training.values[a]):
            return trees.best_on(a, cases, self)
        known, unknown = trees.known_and_unknown(cases, a)
        least = max(self.m, min(25, 0.1 * total(known) / len(self.training.classes)))
        scores = []
        for low, high in pairwise(frequencies(known, a)):
            test = trees.Test(a, ["<=", ">"], midpoint(low, high))
            if all(total(side) > least - CLOSE for side in test.subsets(known).values()):
                scores.append(trees.evaluate(test, known, unknown, self))
        if not scores:
            return None
        best = next(s for s in scores if s.gain > max(other.gain for other in scores) - CLOSE)
        gain = best.gain - log2(len(scores)) / total(cases)
        return best._replace(gain=gain) if gain > 1e-6 else None

    def finish(self, root):
        return self.prune(self.collapse(root), self.training.examples, ())

    def collapse(self, node):
        if errors(node, wrong) >= wrong(node) - 0.001:
            return trees.Node(node.counts, node.votes)
        node.branches = {outcome: self.collapse(below) for outcome, below in node.branches.items()}
        return node

    def prune(self, node, cases, path):
        if not node.branches:
            return node
        subsets = self.divide(node, cases, path)
        for b, (outcome, below) in enumerate(node.branches.items()):
            node.branches[outcome] = self.prune(below, subsets.get(outcome, []), (*path, b))
        most = max(map(weight, node.branches.values()))
        *_, largest = (below for below in node.branches.values() if weight(below) > most - CLOSE)
        raised = self.refill(largest, cases, path, node.votes)
        keep, if_raised = errors(node, pessimistic), errors(raised, pessimistic)
        if pessimistic(node) <= min(keep, if_raised) + 0.1:
            return trees.Node(node.counts, node.votes)
        return self.prune(raised, cases, path) if if_raised <= keep + 0.1 else node

    def refill(self, old, cases, path, parent_votes):
        """A copy of a subtree, with other cases."""
        node = copy(old)
        vars(node).update(vars(self.leaf(cases, parent_votes)), branches=dict(old.branches))
        if old.branches:
            subsets = self.divide(node, cases, path)
            for b, (outcome, below) in enumerate(old.branches.items()):
                subset = subsets.get(outcome, [])
                node.branches[outcome] = self.refill(below, subset, (*path, b), node.votes)
        return node


def weight(node):
    return sum(node.counts.values())


def wrong(leaf):
    return weight(leaf) - max(leaf.counts.values())


def errors(node, of_leaf):
    """The sum over a subtree's branches, scaled to its weight."""
    if not node.branches:
        return of_leaf(node)
    together = sum(errors(below, of_leaf) for below in node.branches.values())
    return together * weight(node) / (sum(map(weight, node.branches.values())) or 1)


def pessimistic(leaf):
    N, E, z = weight(leaf), wrong(leaf), Z

    def upper(E):
        f = (E + 0.5) / N
        if f >= 1:
            return N
        return (
            N
            * (f + z * z / 2 / N + z * sqrt(f * (1 - f) / N + z * z / 4 / N / N))
            / (1 + z * z / N)
        )

    if N < 1e-6:
        return 0
    return upper(E) if E >= 1 else (1 - E) * N * (1 - 0.25 ** (1 / N)) + E * max(upper(1), 1)
