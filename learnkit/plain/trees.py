"""Quinlan's decision trees (1989), with his sixteen answers to the three problems of unknowns.

A package such as "rff" has a letter for each problem: how to `evaluate` a test, how to `partition`
the training cases, and how to `descend` with a new case. What the paper leaves open follows C4.5.

>>> rows = [{"sky": "sun"}, {"sky": "sun"}, {"sky": "rain"}, {"sky": "rain"}, {"sky": None}]
>>> tree = learn(rows, ["go", "go", "stay", "stay", "go"], package="rff")
>>> tree
sky = rain  [go: 0.5, stay: 2]
sky = sun  [go: 2.5, stay: 0]
>>> classify(tree, {"sky": "rain"})
{'go': 0.2, 'stay': 0.8}
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import log2
from typing import NamedTuple

from learnkit.plain.examples import CLOSE, Counts, Example as Case, Label, Row, Training, Value
from learnkit.plain.examples import frequencies, highest, in_intervals, is_numeric, midpoint
from learnkit.plain.examples import shares, total

MIN_WEIGHT = 1  # A test needs two outcomes with this much known weight.


class Test(NamedTuple):
    attribute: str
    outcomes: list[Value]  # the values of a symbol, or "<=" and ">" for a number
    threshold: float | None = None

    def outcome(self, value: Value) -> Value:
        if self.threshold is None:
            return value
        return "<=" if value <= self.threshold else ">"

    def subsets(self, known: list[Case]) -> dict[Value, list[Case]]:
        subsets: dict[Value, list[Case]] = {outcome: [] for outcome in self.outcomes}
        for case in known:
            subsets[self.outcome(case.row[self.attribute])].append(case)
        return subsets


class Node:
    test: Test  # A leaf has no test, and nothing that depends on one.
    shares: Counts  # each outcome's share of the known weight
    common: Value  # the most common known value of the tested attribute

    def __init__(self, counts: Counts, votes: Counts) -> None:
        self.counts = counts  # the training weight of each class that came here
        self.votes = votes  # what a new case gets if it stops here
        self.branches: dict[Value, Node] = {}  # by outcome. The branch None is for unknowns.

    def lines(self) -> Iterator[str]:
        for outcome, branch in self.branches.items():
            attribute, _, threshold = self.test
            answer = f"= {outcome}" if threshold is None else f"{outcome} {threshold}"
            counts = ", ".join(f"{label}: {count:g}" for label, count in branch.counts.items())
            yield f"{attribute} {'is unknown' if outcome is None else answer}  [{counts}]"
            yield from (f"|   {line}" for line in branch.lines())


class Tree:
    def __init__(self, training: Training, package: str) -> None:
        self.training, self.package = training, package
        self.shapiro = {a: shapiro_tree(a, training) for a in training.values if "s" in package}
        self.root = grow(training.examples, self, parent_votes={})

    def __repr__(self) -> str:
        return "\n".join(self.root.lines()) or f"one leaf: {self.root.counts}"


def learn(rows: list[Row], labels: list[Label], package: str = "rff") -> Tree:
    """Grow a tree. As in the paper, it is not pruned."""
    if len(package) != 3:
        raise ValueError("A package has three letters, such as 'rff'.")
    cases = [Case(row, label) for row, label in zip(rows, labels, strict=True)]
    return Tree(Training(cases), package)


def classify(tree: Tree, row: Row) -> Counts:
    """Each class's share of the vote."""
    return descend(tree.training.new_case(row), tree.root, tree)


def grow(cases: list[Case], tree: Tree, parent_votes: Counts) -> Node:
    """Quinlan, introduction: select a test, divide the cases, and do the same to each subset."""
    counts = tree.training.counts(cases)
    node = Node(counts, votes=shares(counts) if cases else parent_votes)
    mixed = len({case.label for case in cases}) > 1
    test = select_test(cases, tree) if mixed else None
    if test is None:
        return node
    known, unknown = known_and_unknown(cases, test.attribute)
    subsets = test.subsets(known)
    node.test, node.common = test, most_common(known, test.attribute)
    node.shares = shares({outcome: total(subset) for outcome, subset in subsets.items()})
    for case in unknown:
        for outcome, part in partition(case, node, tree).items():
            subsets.setdefault(outcome, []).append(part)
    node.branches = {outcome: grow(subset, tree, node.votes) for outcome, subset in subsets.items()}
    return node


class Score(NamedTuple):
    test: Test
    gain: float  # the information that the test gives about the class
    split: float  # the information in the outcome itself. It grows with the number of outcomes.


def evaluate(test: Test, known: list[Case], unknown: list[Case], tree: Tree) -> Score:
    """Quinlan's first list of approaches: how to score a test that some cases cannot answer."""
    a = test.attribute
    match tree.package[0]:
        case "i":  # Ignore the cases whose value is unknown.
            return measure(test, known, tree)
        case "r":  # Reduce the gain by their share. In the split, they are one more outcome.
            gain = measure(test, known, tree).gain * total(known) / total(known + unknown)
            outcomes = [*test.subsets(known).values(), unknown]
            return Score(test, gain, split=entropy(map(total, outcomes)))
        case "s":  # Fill in the guess of Shapiro's tree.
            filled = [case.filled(a, guess(case, a, tree)) for case in unknown]
            return measure(test, known + filled, tree)
        case "c":  # Fill in the most common known value.
            common = most_common(known, a)
            return measure(test, known + [case.filled(a, common) for case in unknown], tree)
    raise ValueError("The first letter must be one of i, r, s and c.")


def partition(case: Case, node: Node, tree: Tree) -> dict[Value, Case]:
    """His second list: what each outcome gets of a training case whose value is unknown."""
    test = node.test
    match tree.package[1]:
        case "i":  # Ignore the case.
            return {}
        case "s":  # Send it where the guess of Shapiro's tree goes.
            return {test.outcome(guess(case, test.attribute, tree)): case}
        case "c":  # Send it where the most common value goes.
            return {test.outcome(node.common): case}
        case "p":  # Send it to one subset, drawn by the subsets' shares.
            [outcome] = tree.training.chance.choices(test.outcomes, list(node.shares.values()))
            return {outcome: case}
        case "f":  # Send a fraction of it to each subset, by the same shares.
            return {
                outcome: Case(case.row, case.label, case.weight * share)
                for outcome, share in node.shares.items()
                if share > 0
            }
        case "a":  # Send the whole case to all subsets.
            return dict.fromkeys(test.outcomes, case)
        case "u":  # Send it to a separate branch for unknowns.
            return {None: case}
    raise ValueError("The second letter must be one of i, s, c, p, f, a and u.")


def descend(case: Case, node: Node, tree: Tree) -> Counts:
    """Follow the tests down to a leaf. His third list says what to do if a value is unknown."""
    if not node.branches:
        return node.votes
    test, value = node.test, case.row[node.test.attribute]
    if value is not None:
        return descend(case, node.branches[test.outcome(value)], tree)
    match tree.package[2]:
        case "u" if None in node.branches:  # Take the branch for unknowns, if there is one.
            return descend(case, node.branches[None], tree)
        case "s":  # Take the branch of the guess of Shapiro's tree.
            value = guess(case, test.attribute, tree)
            return descend(case, node.branches[test.outcome(value)], tree)
        case "c":  # Take the branch of the most common value.
            return descend(case, node.branches[test.outcome(node.common)], tree)
        case "f" | "u":  # Explore all branches. Each gets its share of the case, and of the vote.
            votes = dict.fromkeys(node.votes, 0.0)
            for outcome, share in node.shares.items():
                for label, vote in descend(case, node.branches[outcome], tree).items():
                    votes[label] += share * vote
            return votes
        case "h":  # Halt, with the classes of this node.
            return node.votes
    raise ValueError("The third letter must be one of u, s, c, f and h.")


def select_test(cases: list[Case], tree: Tree) -> Test | None:
    """C4.5: the highest gain ratio, among the tests whose gain is about average or better."""
    found = [best_on(attribute, cases, tree) for attribute in tree.training.values]
    scores = [score for score in found if score is not None]
    best, best_ratio = None, 0.0
    for test, gain, split in scores:
        average = sum(score.gain for score in scores) / len(scores)
        if gain >= average - 0.001 and gain / split > best_ratio + 1e-6:
            best, best_ratio = test, gain / split
    return best


def best_on(attribute: str, cases: list[Case], tree: Tree) -> Score | None:
    """C4.5: the test on one attribute. A number is cut at the midpoint with the highest gain."""
    known, unknown = known_and_unknown(cases, attribute)
    tests = [Test(attribute, tree.training.values[attribute])]
    if is_numeric(tree.training.values[attribute]):
        neighbours = pairwise(frequencies(known, attribute))
        tests = [Test(attribute, ["<=", ">"], midpoint(low, high)) for low, high in neighbours]
    best = None
    for test in tests:
        large = [s for s in test.subsets(known).values() if total(s) > MIN_WEIGHT - CLOSE]
        if len(large) >= 2:
            score = evaluate(test, known, unknown, tree)
            if best is None or score.gain > best.gain + CLOSE:
                best = score
    return best


def measure(test: Test, known: list[Case], tree: Tree) -> Score:
    """The gain and the split information of a test, on cases that all have a value for it."""
    subsets, counts = test.subsets(known).values(), tree.training.counts
    before = entropy(counts(known).values())
    after = sum(total(s) / total(known) * entropy(counts(s).values()) for s in subsets)
    return Score(test, gain=before - after, split=entropy(map(total, subsets)))


def entropy(weights: Iterable[float]) -> float:
    """The bits needed to name one of several things, which occur with these weights."""
    weights = [weight for weight in weights if weight > 0]
    return sum(weight / sum(weights) * log2(sum(weights) / weight) for weight in weights)


def known_and_unknown(cases: list[Case], attribute: str) -> tuple[list[Case], list[Case]]:
    known = [case for case in cases if case.row[attribute] is not None]
    return known, [case for case in cases if case.row[attribute] is None]


def most_common(known: list[Case], attribute: str) -> Value:
    return highest(frequencies(in_intervals(known, attribute), attribute))


def shapiro_tree(attribute: str, training: Training) -> Tree:
    """Shapiro's method: a tree that predicts one attribute from the others, without the class."""
    known, _ = known_and_unknown(training.examples, attribute)
    known = in_intervals(known, attribute, equal="weight")
    task = Training([Case(case.row, case.row[attribute], case.weight) for case in known])
    task.values = {other: values for other, values in training.values.items() if other != attribute}
    return Tree(task, "rff")


def guess(case: Case, attribute: str, tree: Tree) -> Value:
    return highest(classify(tree.shapiro[attribute], case.row))
