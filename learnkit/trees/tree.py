"""The decision tree as a scikit-learn classifier."""

from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.utils.validation import check_is_fitted

from learnkit.core.arithmetic import TOLERANCE, Floats, amount
from learnkit.core.class_weights import ClassWeight
from learnkit.core.explanation import Reason
from learnkit.core.finding import Test
from learnkit.core.messages import warn
from learnkit.core.parameters import Seed, as_seed, check_choice, check_number
from learnkit.core.reporting import Decider, Readable
from learnkit.core.sql import Program
from learnkit.core.table import Table
from learnkit.core.tracing import Recorder
from learnkit.trees import steps
from learnkit.trees.classifying import Classifying, Visit
from learnkit.trees.engine.cases import Training
from learnkit.trees.engine.numbering import number_nodes
from learnkit.trees.growing import Decision, grow
from learnkit.trees.model import inspecting, wording
from learnkit.trees.model.nodes import ROOT
from learnkit.trees.packages import as_package
from learnkit.trees.pruning import prune
from learnkit.trees.recording import record_growth
from learnkit.trees.shapiro import fill_in, grow_attribute_trees, guess


class DecisionTree(Readable):
    """Quinlan's gain-ratio tree, with any of his 100 packages for unknown values.

    Parameters
    ----------
    package : str or tuple, default "rff"
        Three letters, for what to do with an unknown value when

        1. evaluating a test: `i` ignore the case, `r` reduce the gain, or fill it in by
           `s` Shapiro's tree or with `c` the most common value;
        2. partitioning: `i` ignore the case, follow `s` Shapiro's tree or `c` the most common
           value, `p` draw a branch, send `f` a fraction or `a` all of it to every branch, or
           `u` give unknowns a branch;
        3. classifying: take the `u` branch, follow `s` or `c`, combine all branches `f`, or
           `h` halt.

        The second and third letters are `u` together or not at all. A letter of your own is a
        subclass of `Evaluating`, `Partitioning` or `Classifying` from `learnkit.trees`. Give it
        at its place in a tuple, such as `("r", Mine, "f")`.
    min_weight : float, optional
        A test needs at least this much known weight in each of two outcomes. By default it is 1,
        or 2 if the tree is pruned.
    max_depth : int, optional
        No path has more tests than this.
    prune : bool, default False
        Be C4.5 Release 8, as Weka's J48 is by default: charge each numeric test for the choice of
        its threshold, and cut the grown tree back by error-based pruning.
    confidence : float, default 0.25
        Pruning's confidence level, at most 0.5. A lower one prunes more.
    class_weight : "balanced" or dict, optional
        Make the classes equally important, or as important as the dict says. The other classes
        are weighted down to the most important one, and the tree's counts are these weights.
    random_state : int, default 0
        Seeds the draws of the letter `p`.

    Attributes
    ----------
    n_nodes_, n_leaves_ : int
        The size of the tree, empty leaves included.
    n_grown_ : int
        The number of nodes before pruning.
    min_weight_ : float
        The `min_weight` that was used.
    package_, letters_
        The package as three characters, and as its three letters.
    nodes_ : mapping
        The nodes by number; the root is 0. Each has `counts`, `proba`, `test` and `children`.
    attribute_trees_ : dict
        Shapiro's tree for each attribute, by name, if the package has an `s`.

    Examples
    --------
    >>> import learnkit as lk
    >>> print(DecisionTree("rff").fit(*lk.load("weather-nominal")))
    Decision tree for play, package rff: 8 nodes, 5 of them leaves
    outlook = overcast: yes  [no: 0, yes: 4]
    outlook = rainy
    |   windy = FALSE: yes  [no: 0, yes: 3]
    |   windy = TRUE: no  [no: 2, yes: 0]
    outlook = sunny
    |   humidity = high: no  [no: 3, yes: 0]
    |   humidity = normal: yes  [no: 0, yes: 2]
    """

    _part = "node"
    _steps = (
        steps.Started,
        steps.AttributeTreesGrown,
        steps.Evaluated,
        steps.Partitioned,
        steps.LeafMade,
        steps.Collapsed,
        steps.Pruned,
        steps.Finished,
    )

    def __init__(
        self,
        package: str | tuple = "rff",
        *,
        min_weight: float | None = None,
        max_depth: int | None = None,
        prune: bool = False,
        confidence: float = 0.25,
        class_weight: ClassWeight = None,
        random_state: Seed = 0,
    ) -> None:
        self.package = package
        self.min_weight = min_weight
        self.max_depth = max_depth
        self.prune = prune
        self.confidence = confidence
        self.class_weight = class_weight
        self.random_state = random_state

    def to_frame(self) -> pd.DataFrame:
        """The tree as a table of rules, one for each leaf: text, class, cover and precision.

        Examples
        --------
        >>> import learnkit as lk
        >>> DecisionTree().fit(*lk.load("weather-nominal")).to_frame()["text"].iloc[1]
        'IF outlook = rainy and windy = FALSE THEN play = yes'
        """
        check_is_fitted(self)
        return wording.as_rules(self)

    def descend(self, X: Any, letter: Classifying | None = None) -> Iterator[Visit]:
        """Send all the rows of X down the tree at once, and tell of each node that they reach.

        A visit has the node's `number`, the cases that `arrived` and those that `stopped` there
        (or None), and the `route` of those with an unknown value. Cases are `rows`, as positions
        in X, and `weights`, the share of each. Another classifying `letter` may be tried.

        Examples
        --------
        >>> import learnkit as lk
        >>> X, y = lk.load("weather-nominal")
        >>> visits = DecisionTree().fit(X, y).descend(X)
        >>> [(visit.number, len(visit.stopped.rows)) for visit in visits if visit.stopped]
        [(1, 4), (4, 3), (5, 2), (6, 3), (7, 2)]
        """
        return self._descend(self._cells(self._cases(X)), letter)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow the tree from the cases X, with labels y. Weight 2 counts as the row twice."""
        root = super().fit(X, y, sample_weight).nodes_[ROOT]
        light = root.weight < 2 * self.min_weight_ - TOLERANCE and np.count_nonzero(root.counts) > 1
        if sample_weight is not None and light:
            warn(
                f"The weights add up to {amount(root.weight)}, too little for any test under "
                f"min_weight={self.min_weight_}. Weights count as rows: scale them up."
            )
        return self

    @property
    def package_(self) -> str:
        return str(self.letters_)

    @property
    def min_weight_(self) -> float:
        if self.min_weight is not None:
            return self.min_weight
        return 2 if self.prune else 1

    @property
    def n_nodes_(self) -> int:
        return len(self.nodes_)

    @property
    def n_leaves_(self) -> int:
        return len(self.nodes_) - len(self.nodes_.tests)

    def _learn(self, table: Table, record: Recorder) -> None:
        package, seed = as_package(self.package), as_seed(self.random_state)
        check_number("min_weight", self.min_weight_, 0.001)
        if self.max_depth is not None:
            check_number("max_depth", self.max_depth, 1, whole=True)
        check_choice("prune", self.prune, (False, True))
        check_number("confidence", self.confidence, 0.0001, 0.5)
        record(steps.Started(table, str(package)))
        attribute_trees, guessed = {}, None
        if any(letter.asks_shapiro for letter in package):
            attribute_trees = grow_attribute_trees(table, DecisionTree(min_weight=self.min_weight_))
            guessed = fill_in(table, attribute_trees)
            record(steps.AttributeTreesGrown(attribute_trees))
        training = Training(table, guessed, self.min_weight_, self.max_depth, seed, self.prune)
        decisions: Iterable[Decision] = grow(training, package.evaluating, package.partitioning)
        if record:  # One past the limit is enough for the recorder to refuse the trace.
            decisions = list(islice(decisions, record.limit + 1))
        tree = grown = number_nodes(decisions, len(table))
        if record:
            record_growth(grown, decisions, training, package, record)
        if self.prune:
            tree = prune(grown, training, package.partitioning, self.confidence, record)
        self.nodes_, self.n_grown_ = tree, len(grown)
        self.letters_, self.attribute_trees_ = package, attribute_trees
        record(steps.Finished(self.n_nodes_, self.n_leaves_, self.n_grown_))

    def _tested(self) -> set[Hashable]:
        trees = [self, *self.attribute_trees_.values()] if self.letters_[2].asks_shapiro else [self]
        return {node.test.attribute.name for t in trees for node in t.nodes_.tests if node.test}

    def _descend(self, cells: Floats, letter: Classifying | None = None) -> Iterator[Visit]:
        letter = letter or self.letters_.classifying
        return letter.descend(self.nodes_, cells, partial(guess, self.attribute_trees_))

    def _proba(self, cells: Floats) -> Floats:
        """Add up the votes of the nodes where each case stops, each by its share."""
        proba = np.zeros((len(cells), len(self.classes_)))
        for number, _, stopped, _ in self._descend(cells):
            if stopped:
                proba[stopped.rows] += stopped.weights[:, None] * self.nodes_[number].proba
        return proba

    def _classify(self, cases: pd.DataFrame) -> Floats:
        return self._proba(self._cells(cases))

    def _reasons(self, case: pd.DataFrame) -> Iterator[Reason]:
        return wording.reasons(self, case)

    def _deciders(self, cells: Floats) -> Iterator[Decider]:
        return inspecting.deciders(self, cells)

    def _tests(self, cases: pd.DataFrame) -> Iterator[Test]:
        return inspecting.tests(self, cases)

    def _as_sql(self) -> Program:
        return inspecting.as_sql(self)

    def _text(self) -> str:
        return wording.as_text(self)
