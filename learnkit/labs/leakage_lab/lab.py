"""The leakage switch: a meta-database of in-sample decisions against one made out of fold."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from ipywidgets import Checkbox, Layout, ToggleButtons
from markupsafe import Markup

from learnkit import views
from learnkit.combiner import MetaCombiner
from learnkit.combiner.classifiers import decide, train
from learnkit.combiner.estimator import Named, base_learners
from learnkit.combiner.meta_combiner import meta_objects
from learnkit.core.arithmetic import Floats, Ints, first_max, proportions
from learnkit.core.coding import code_table
from learnkit.core.explanation import Reason
from learnkit.core.learner import Learner
from learnkit.core.messages import quietly
from learnkit.core.table import Table
from learnkit.core.tracing import Recorder
from learnkit.labs.leakage_lab.picture import Outcome, leakage_view
from learnkit.rules import CN4
from learnkit.studies.trials import make_trial
from learnkit.trees import DecisionTree
from learnkit.widgets import Lab

MEMORISER = "memoriser"
MOST_ROWS = 2000
TEST_SIZE = 0.3


class Memoriser(Learner):
    """Looks a case up among the training rows. For any other, it says the most common class."""

    _steps = ()

    def _learn(self, table: Table, record: Recorder) -> None:
        self.counts_ = table.class_counts
        self.seen_: dict[bytes, Floats] = {}
        for key, r, weight in zip(_keys(table.cells), table.y, table.weights, strict=True):
            self.seen_.setdefault(key, np.zeros(len(table.classes)))[r] += weight

    def _classify(self, cases: pd.DataFrame) -> Floats:
        keys = _keys(self._cells(cases))
        return proportions(np.array([self.seen_.get(key, self.counts_) for key in keys]))

    def _reasons(self, case: pd.DataFrame) -> Iterator[Reason]:
        seen = _keys(self._cells(case))[0] in self.seen_
        yield Reason("note", f"This row was {'' if seen else 'not '}among the training rows.")

    def _text(self) -> str:
        return f"Memoriser of {len(self.seen_)} distinct rows"


def _keys(cells: Floats) -> list[bytes]:
    return [row.tobytes() for row in np.where(np.isnan(cells), np.inf, cells + 0.0)]


class Leakage(Lab):
    """The base learners are trained once for each split. The switches only choose among them."""

    title = "Leakage switch"

    def __init__(self, table: Table, base: Named, folds: int) -> None:
        self.rows, self.base, self.folds = len(table), [*base, (MEMORISER, Memoriser())], folds
        if len(table) > MOST_ROWS:
            table = table.take(np.random.default_rng(0).permutation(len(table))[:MOST_ROWS])
        self.table = table
        self._train(0)
        self.switch = ToggleButtons(options=["in-sample", "out-of-fold"])
        self.switch.style.button_width = "110px"
        self.memoriser = Checkbox(True, description="with the memoriser", indent=False)
        self.memoriser.layout = Layout(width="auto", margin="0 16px")
        another = self.button("Another split", lambda: self._train(self.split + 1), "Training…")
        super().__init__([self.switch, self.memoriser, another])

    def _train(self, split: int) -> None:
        """Fit the real combiner, and ask its final base classifiers about both sets of rows."""
        trial = make_trial((self.table.X, self.table.labels), 0, split, TEST_SIZE, 0)
        classes = self.table.classes
        position = {label: r for r, label in enumerate(classes.tolist())}

        def coded(labels: pd.Series) -> Ints:
            return np.array([position[label] for label in labels.tolist()], np.intp)

        with quietly():
            combiner = MetaCombiner(self.base, "vote", self.folds, progress=False)
            final = combiner.fit(trial.X_train, trial.y_train).base_
            self.decisions = {
                "in-sample": {n: decide(c, trial.X_train, classes) for n, c in final.items()},
                "out-of-fold": {n: coded(combiner.meta_table_[n]) for n in final},
                "test": {n: decide(c, trial.X_test, classes) for n, c in final.items()},
            }
        self.split, self.trial = split, trial
        self.truth = coded(trial.y_train), coded(trial.y_test)

    def outcome(self, source: str) -> Outcome:
        """Learn a meta-classifier from the in-sample or the out-of-fold decisions, and score it."""
        classes, labels = self.table.classes, self.trial.y_train
        names = [name for name, _ in self.base if name != MEMORISER or self.memoriser.value]
        both = [{name: self.decisions[of][name] for name in names} for of in (source, "test")]
        objects = [meta_objects(decisions, classes, None) for decisions in both]
        meta = train("meta", CN4(prune=True), objects[0], labels, np.ones(len(labels)))

        def accuracies(decisions: dict[str, Ints], cases: pd.DataFrame, truth: Ints) -> list[float]:
            votes = np.eye(len(classes))[list(decisions.values())].sum(axis=0)
            with quietly():
                answers = [decide(meta, cases, classes), first_max(votes), *decisions.values()]
            return [float((answer == truth).mean()) for answer in answers]

        scores = np.transpose(list(map(accuracies, both, objects, self.truth)))
        tested = len(self.trial.y_test)
        return Outcome(source, both[0], self.truth[0], labels.index, classes, meta, scores, tested)

    def _picture(self, source: str) -> Markup:
        sampled = f" of a random {MOST_ROWS:,} of the {self.rows:,} rows" * (self.rows > MOST_ROWS)
        about = f"Split {self.split + 1}{sampled}: {len(self.trial.y_train)} training rows"
        return leakage_view(self.outcome(source), about)

    def draw(self) -> Markup:
        return self._picture(self.switch.value)

    def poster(self) -> Markup:
        title = views.heading(self.title, "both positions; run the cell to use the controls")
        return views.stack(title, map(self._picture, self.switch.options))


def leakage(X: Any, y: Any, *, base: Named | None = None, folds: int = 4) -> Leakage:
    """Switch a meta-database between in-sample and out-of-fold decisions.

    One base learner, the memoriser, only looks rows up. The lab trains on a random 70% of the
    rows, and shows the training and test scores of the meta-classifier, of a plain vote and of
    each base classifier. The meta-learner is `CN4(prune=True)`, for rules short enough to read.
    Of a table with more than 2,000 rows, the lab uses a random 2,000.

    Parameters
    ----------
    X : DataFrame
    y : labels
    base : list of (name, classifier), optional
        The base learners beside the memoriser. By default, pruned rules with the routines
        Missing and Anyvalue, and a pruned tree.
    folds : int, default 4
        The foldness S.

    Examples
    --------
    >>> import learnkit as lk
    >>> leakage(*lk.load("weather-nominal"), folds=2)
    <Leakage switch>
    """
    table = code_table(X, y)
    if len(table) < 4:
        raise ValueError("The lab needs at least 4 rows, to train on some and test on others.")
    if base is None:
        base = [(name, CN4(name, prune=True)) for name in ("missing", "anyvalue")]
        base.append(("tree", DecisionTree(prune=True)))
    base = list(base_learners(base).items())
    if MEMORISER in dict(base):
        raise ValueError(f"The lab adds a learner named {MEMORISER!r}. Give yours another name.")
    return Leakage(table, base, folds)
