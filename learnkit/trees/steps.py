"""What the tree learner writes down as it goes, each step with its sentence of narration."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from learnkit.core.arithmetic import TOLERANCE, Floats, amount, fixed, plural
from learnkit.core.reporting import Readable
from learnkit.core.table import Table, counts_text
from learnkit.core.tracing import Step
from learnkit.trees.engine.cases import Cases, Subsets, Training
from learnkit.trees.evaluating import Evaluating
from learnkit.trees.model.nodes import ROOT, Node, NodeTest
from learnkit.trees.partitioning import Partitioning
from learnkit.trees.selecting import BETTER, GAIN_SLACK, Scores, select_tests
from learnkit.trees.working import bits, sums

VERDICTS = {
    "wins": "It wins: no test with at least the mean gain has a higher ratio.",
    "lower ratio": "Another test has a higher ratio.",
    "tie": "A tie goes to the earlier column.",
    "no gain": "It tells nothing about the class.",
    "gain below mean": "To compete it needs the mean gain, {}.",
    "charged away": "The charge for choosing its threshold takes all its gain, so it drops out.",
    "many values": "It has too many values to count in the mean gain, and no other test is left.",
    "not admissible": "Fewer than two of its outcomes have enough known weight.",
}


class Started(Step):
    """All the cases are at the root."""

    kind = "start"
    table: Table
    package: str

    def __str__(self) -> str:
        table, unknown = self.table, int(np.isnan(self.table.cells).sum())
        R = len(table.classes)
        classes = f"{R} classes" if R > 4 else counts_text(table.class_counts, table.classes)
        return (
            f"Package {self.package} starts with {plural(table.weights.sum(), 'case')} at the root "
            f"({classes}) and {plural(unknown, 'unknown value')}."
        )


class AttributeTreesGrown(Step):
    """Shapiro's trees, by the name of the attribute that each predicts."""

    kind = "shapiro"
    trees: Mapping[Hashable, Readable]

    def __str__(self) -> str:
        return (
            f"Shapiro's method first grows {plural(len(self.trees), 'tree')}: each predicts one "
            "attribute from the others, never from the class."
        )


class NodeStep(Step):
    """A step about one node, as that node then stood."""

    table: Table
    number: int
    node: Node

    @property
    def where(self) -> str:
        return "the root" if self.number == ROOT else f"node {self.number}"

    @property
    def label(self) -> object:
        return self.table.classes[self.node.majority]

    def facts(self) -> dict[str, object]:
        return {"node": self.number, "weight": self.node.weight}


class Evaluated(NodeStep):
    """Every attribute's test was scored."""

    kind = "evaluate"
    cases: Cases
    test: NodeTest | None  # the winner
    scores: Scores
    letter: Evaluating
    training: Training

    def counts(self, a: int) -> Floats:
        """The class counts that the letter scored for column a: each outcome, then the unknown."""
        test, R = self.scores.test(a), len(self.table.classes)
        outcomes = test.outcomes(self.letter.filled(self.training, self.cases)[a])
        place = outcomes * R + self.table.y[self.cases.rows]
        counts = np.bincount(place, self.cases.weights, (test.n_outcomes + 1) * R)
        return counts.astype(float).reshape(-1, R)

    def groups(self, a: int) -> dict[str, Floats]:
        """The class counts of each outcome that has cases, and last of all of them."""
        test, known = self.scores.test(a), self.counts(a)[:-1]
        outcomes = {test.label(b): counts for b, counts in enumerate(known) if counts.any()}
        return outcomes | {"all together": known.sum(axis=0)}

    def unknowns(self, a: int) -> str:
        """What the letter does about the cases that have no value in column a, if there are any."""
        weight = self.gains["unknown"].iloc[a] * self.node.weight
        return f"A weight of {amount(weight)} is unknown ({self.letter.name})." if weight else ""

    def sums(self, a: int) -> dict[str, str]:
        """The arithmetic of column a: each number by its name, as `sum = result`."""
        return sums(self.scores, a, self.counts(a))

    def why(self, a: int) -> str:
        """Why the test on column a wins or loses."""
        return VERDICTS[self.verdict_on(a)].format(fixed(self.scores.mean_gain))

    def working(self, a: int) -> str:
        """From the class counts of column a to its gain ratio, as lines of plain text."""
        if a not in self.scores.gain:
            return self.why(a)
        lines = [
            f"{name} ({counts_text(counts, self.table.classes)}) has entropy {bits(counts)}."
            for name, counts in self.groups(a).items()
        ]
        lines += [self.unknowns(a), *(f"{name} = {text}" for name, text in self.sums(a).items())]
        return "\n".join(filter(None, lines))

    @cached_property
    def gains(self) -> pd.DataFrame:
        """A row per attribute: its test, unknown share, gain, split information, ratio, verdict.

        A pruned tree also has the `charge`, which has been taken from the gain.
        """
        scores, (rows, weights, _) = self.scores, self.cases
        unknown = np.isnan(self.training.columns[:, rows]) @ weights / weights.sum()
        lines = []
        for a, attribute in enumerate(self.table.attributes):
            test, numbers = str(attribute.name), [np.nan] * 4
            if a in scores.gain:
                ratio = scores.ratio(a) if scores.admissible(a) else np.nan
                test = str(scores.test(a))
                numbers = [scores.charge(a), scores.gain[a], scores.split[a], ratio]
            lines.append([test, unknown[a], *numbers, self.verdict_on(a)])
        columns = ["test", "unknown", "charge", "gain", "split", "ratio", "verdict"]
        gains = pd.DataFrame(lines, self.table.X.columns, columns)
        return gains if self.training.release8 else gains.drop(columns="charge")

    @cached_property
    def best(self) -> list[int]:
        """The columns that tie for the best test."""
        return select_tests(self.scores)

    def verdict_on(self, a: int) -> str:
        """What became of the test on column a."""
        scores = self.scores
        if a in self.best:
            return "wins" if a == self.best[0] else "tie"
        if not scores.admissible(a):
            return "charged away" if a in scores.gain else "not admissible"
        if scores.ratio(a) <= BETTER:
            return "no gain"
        if not scores.averaged:
            return "many values"
        low = scores.gain[a] < scores.mean_gain - GAIN_SLACK
        return "gain below mean" if low else "lower ratio"

    def facts(self) -> dict[str, object]:
        if self.test is None:
            return super().facts()
        gain, ratio = self.scores.gain[self.test.column], self.scores.ratio(self.test.column)
        return super().facts() | {"test": str(self.test), "gain": gain, "ratio": ratio}

    def __str__(self) -> str:
        head, scores = f"At {self.where} ({plural(self.node.weight, 'case')})", self.scores
        if not scores.gain:
            return f"{head}, no test is admissible: none has enough known cases in two outcomes."
        if self.test is None:
            best = max(scores.gain, key=scores.gain.__getitem__)
            return f"{head}, no test wins, not even {scores.test(best)}. {self.why(best)}"
        gain = fixed(scores.gain[a := self.test.column])
        if scores.charge(a):
            gain += f", after a charge of {fixed(scores.charge(a))} for its threshold,"
        return (
            f"{head}, the test {self.test} wins: gain {gain} over "
            f"split information {fixed(scores.split[a])} is a ratio of {fixed(scores.ratio(a))}."
        )


class Ledger(NamedTuple):
    """What became of the weight at one test. The first five add up to the weight that arrived."""

    kept: float = 0.0  # known, so it went down its own branch
    placed: float = 0.0  # unknown, and sent whole down one branch
    split: float = 0.0
    copied: float = 0.0
    dropped: float = 0.0
    extra: float = 0.0  # the weight that copying made

    @property
    def passed_on(self) -> float:
        return sum(self) - self.dropped

    def __str__(self) -> str:
        fates = list(self._asdict().items())[:5]
        words = " + ".join(f"{amount(weight)} {fate}" for fate, weight in fates if weight)
        changed = self.extra or self.dropped
        return f"{words} → {amount(self.passed_on)} passed on" if changed else words


class Partitioned(NodeStep):
    """The cases were divided among the branches of the winning test."""

    kind = "partition"
    subsets: Subsets
    letter: Partitioning

    @property
    def test(self) -> NodeTest:
        return self.node.question

    @property
    def share_sent(self) -> float:
        """How much of an unknown case the letter sent on: 0 drops it, and more than 1 copies it."""
        spread = self.subsets.route.spread
        return 1.0 if spread is None or abs(spread.sum() - 1) < TOLERANCE else float(spread.sum())

    @property
    def fate(self) -> str:
        """The ledger's word for what the letter did with an unknown."""
        spread = self.subsets.route.spread
        if spread is None or self.share_sent == spread.max() == 1:
            return "placed"
        return "copied" if self.share_sent > 1 else "split" if self.share_sent else "dropped"

    @cached_property
    def ledger(self) -> Ledger:
        weights, unknown = self.subsets.cases.weights, self.subsets.unknown
        weight, sent = float(weights[unknown].sum()), self.share_sent
        entries = {self.fate: weight * min(sent, 1)} | {"dropped": weight * max(1 - sent, 0)}
        return Ledger(float(weights[~unknown].sum()), **entries, extra=weight * max(sent - 1, 0))

    @property
    def unknown_sent(self) -> Floats:
        """The weight that the cases with no value gave to each branch."""
        return self.subsets.tally(self.subsets.unknown.astype(int), 2)[:, 1]

    def sent(self, b: int) -> Floats:
        """The weight that each case gave to branch b."""
        rows, subset = self.subsets.cases.rows, self.subsets[b]
        sent = np.zeros(len(rows))
        sent[rows.searchsorted(subset.rows)] = subset.weights
        return sent

    def to_frame(self) -> pd.DataFrame:
        """A row per case: the weight that arrived, its fate, and its weight in each branch."""
        rows, weights, _ = self.subsets.cases
        columns = {"weight": weights, "fate": np.where(self.subsets.unknown, self.fate, "kept")}
        columns |= {self.test.condition(b): self.sent(b) for b in range(len(self.node.branches))}
        return pd.DataFrame(columns, self.table.index[rows])

    def facts(self) -> dict[str, object]:
        return super().facts() | {"test": str(self.test), **self.ledger._asdict()}

    def __str__(self) -> str:
        test, letter, unknown = self.test, self.letter, self.subsets.unknown
        head = f"The test {test} divides {self.where} into {len(self.node.branches)} branches"
        if not unknown.any():
            return f"{head}; its value is known for every case."
        parts = [f"{amount(w)} to {test.label(b)}" for b, w in enumerate(self.unknown_sent) if w]
        if len(parts) > 4:
            parts[3:] = [f"more to {len(parts) - 3} other branches"]
        parts[-2:] = [" and ".join(parts[-2:])] if parts else []
        did = [f"sends {', '.join(parts)}"] if parts else []
        did += [f"drops {amount(self.ledger.dropped)}"] if self.ledger.dropped else []
        adds = f", which adds {amount(self.ledger.extra)}" if self.ledger.extra else ""
        return (
            f"{head}; a weight of {amount(self.subsets.cases.weights[unknown].sum())} has "
            f"{test.attribute.name} unknown, and letter {letter.letter} ({letter.name}) "
            f"{', and '.join(did)}{adds}."
        )


class LeafMade(NodeStep):
    """A node became a leaf."""

    kind = "leaf"
    cases: Cases
    why: str  # pure, light, deep, empty or no test

    def facts(self) -> dict[str, object]:
        return super().facts() | {"class": self.label}

    def __str__(self) -> str:
        counts = counts_text(self.node.counts, self.table.classes)
        why = {
            "pure": f"it is pure ({counts})",
            "light": f"it has too little weight to fill two branches ({counts})",
            "deep": f"it is as deep as max_depth allows ({counts})",
            "empty": "no case came here, so it answers as its parent would",
            "no test": f"no test helps, and that is its most common class ({counts})",
        }
        return f"{self.where.capitalize()} is a leaf for {self.label}: {why[self.why]}."


class Collapsed(NodeStep):
    """A subtree was no better than a leaf on its own training cases, and became one."""

    kind = "collapse"
    verdict = "leaf"
    errors: float  # of the subtree

    @property
    def changes(self) -> Mapping[int, Node]:
        return {self.number: self.node.as_leaf()}

    def __str__(self) -> str:
        return (
            f"The subtree at {self.where} makes {plural(self.errors, 'training error')} and a leaf "
            f"would make {amount(self.node.errors)}, so it collapses to a leaf for {self.label}."
        )


class Rival(NamedTuple):
    """One choice in pruning: its top node and its expected errors, and those of each branch."""

    node: Node
    errors: float
    branches: dict[int, tuple[Node, float]]


class Pruned(NodeStep):
    """A subtree was weighed against a leaf and against its own largest branch."""

    kind = "prune"
    largest: int  # the outcome of the largest branch
    rivals: dict[str, Rival]  # by choice: keep, leaf and raise
    verdict: str
    changes: Mapping[int, Node]  # the nodes that the verdict replaces

    @property
    def expected(self) -> dict[str, float]:
        return {choice: rival.errors for choice, rival in self.rivals.items()}

    @property
    def choices(self) -> list[str]:
        """Those that differ. To raise a branch that is a leaf would only make the node a leaf."""
        return [name for name, rival in self.rivals.items() if name != "raise" or rival.node.test]

    def words(self, choice: str) -> str:
        """One of the three choices, as an instruction."""
        return {
            "keep": f"keep the test {self.node.test}",
            "leaf": f"a leaf for {self.label}",
            "raise": f"raise the branch {self.node.question.condition(self.largest)}",
        }[choice]

    def facts(self) -> dict[str, object]:
        errors = {f"errors if {choice}": errors for choice, errors in self.expected.items()}
        return super().facts() | {"test": str(self.node.test), "verdict": self.verdict, **errors}

    def __str__(self) -> str:
        keep, leaf, raised = (fixed(errors, 2) for errors in self.expected.values())
        head = f"The subtree at {self.where} is expected to make {keep} errors"
        if self.verdict == "leaf":
            return f"{head} and a leaf {leaf}, so it is pruned to a leaf for {self.label}."
        if self.verdict == "raise":
            branch = self.node.question.condition(self.largest)
            return f"{head} and its largest branch {raised}, so that branch ({branch}) replaces it."
        return f"{head}, a leaf {leaf} and its largest branch {raised}, so it stays."


class Finished(Step):
    """The tree is complete."""

    kind = "done"
    nodes: int
    leaves: int
    grown: int  # the nodes before pruning

    def __str__(self) -> str:
        pruned = f", pruned from {self.grown} nodes" if self.grown > self.nodes else ""
        return f"The tree is complete: {size_text(self.nodes, self.leaves)}{pruned}."


def size_text(nodes: int, leaves: int) -> str:
    """The size of a tree in words."""
    return "a single leaf" if nodes == 1 else f"{nodes} nodes, {leaves} of them leaves"
