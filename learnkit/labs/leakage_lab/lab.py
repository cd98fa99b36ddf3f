"""The leakage switch: a meta-database of in-sample decisions against one made out of fold."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from ipywidgets import ToggleButtons
from markupsafe import Markup

from learnkit.combiner import MetaCombiner
from learnkit.combiner.estimator import Named, base_learners
from learnkit.core.arithmetic import Floats, proportions
from learnkit.core.explanation import Reason
from learnkit.core.learner import Learner
from learnkit.core.messages import quietly
from learnkit.core.table import Table
from learnkit.core.tracing import Recorder
from learnkit.labs.leakage_lab.picture import leakage_view
from learnkit.labs.parts import TEST_SIZE, box, sampled
from learnkit.rules import CN4
from learnkit.studies.trials import make_trial
from learnkit.trees import DecisionTree
from learnkit.views import heading, stack
from learnkit.widgets import Lab

MEMORISER = "memoriser"
MOST_ROWS = 2000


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

    def __init__(self, X: Any, y: Any, base: Named, folds: int) -> None:
        self.table, self.sample = sampled(X, y, MOST_ROWS)
        self.combiner = MetaCombiner(base, "vote", folds, progress=False)
        self._train(0)
        self.switch = ToggleButtons(options=["in-sample", "out-of-fold"])
        self.switch.style.button_width = "110px"
        self.memoriser = box("with the memoriser", True)
        another = self.button("Another split", lambda: self._train(self.split + 1), "Training…")
        super().__init__([self.switch, self.memoriser, another])

    def _train(self, split: int) -> None:
        """Fit the real combiner, and ask its final base classifiers about both sets of rows."""
        trial = make_trial((self.table.X, self.table.labels), 0, split, TEST_SIZE, 0)
        with quietly():
            final = self.combiner.fit(trial.X_train, trial.y_train).base_
            self.decisions = {
                source: pd.DataFrame({name: base.predict(X) for name, base in final.items()})
                for source, X in [("in-sample", trial.X_train), ("test", trial.X_test)]
            }
        self.decisions["out-of-fold"] = self.combiner.meta_table_[list(final)]
        self.split, self.trial = split, trial

    def objects(self, source: str) -> pd.DataFrame:
        """The meta-objects that some decisions make."""
        objects = self.decisions[source].astype(pd.CategoricalDtype(self.table.classes))
        return objects if self.memoriser.value else objects.drop(columns=MEMORISER)

    def outcome(self, source: str) -> tuple[CN4, Floats]:
        """The meta-rules that some decisions teach, and accuracies on those and on the test set.

        The accuracies have a row for the meta-rules, for a plain vote and for each base learner.
        """

        def accuracies(objects: pd.DataFrame, truth: pd.Series) -> Floats:
            votes = [(objects == label).sum(axis=1) for label in self.table.classes]
            vote = self.table.classes[np.argmax(votes, axis=0)]
            answers = np.array([meta.predict(objects), vote, *objects.to_numpy().T])
            return np.mean(answers == truth.to_numpy(), axis=1)

        with quietly():
            meta = CN4(prune=True).fit(self.objects(source), self.trial.y_train.to_numpy())
            promised = accuracies(self.objects(source), self.trial.y_train)
            delivered = accuracies(self.objects("test"), self.trial.y_test)
        return meta, np.column_stack([promised, delivered])

    def draw(self) -> Markup:
        return leakage_view(self, self.switch.value)

    def poster(self) -> Markup:
        title = heading(self.title, "both positions; run the cell to use the controls")
        return stack(title, [leakage_view(self, source) for source in self.switch.options])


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
    if base is None:
        base = [(name, CN4(name, prune=True)) for name in ("missing", "anyvalue")]
        base.append(("tree", DecisionTree(prune=True)))
    named = base_learners(base)
    if MEMORISER in named:
        raise ValueError(f"The lab adds a learner named {MEMORISER!r}. Give yours another name.")
    return Leakage(X, y, [*named.items(), (MEMORISER, Memoriser())], folds)
