"""The second level: Bruha's meta-classifier, three ways to weigh, or a judge of your own."""

from copy import deepcopy
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.pipeline import Pipeline

from learnkit.combiner.classifiers import Classifier, decide, is_classifier, train, vote_shares
from learnkit.combiner.database import MetaCases, MetaDatabase
from learnkit.combiner.model.wording import in_words, title
from learnkit.core.arithmetic import Floats, first_max, proportions
from learnkit.core.parameters import check_choice
from learnkit.rules import CN4

WEIGHINGS = ("vote", "select", "weighted")
SHARPNESS = 10  # under "weighted", 7 more points of accuracy double a classifier's weight


class Judge:
    """A combiner's second level. Subclass it, and pass an instance as `MetaCombiner(meta=...)`.

    The combiner works on a copy. `database` and `cases` both have `decisions`, a DataFrame with a
    column for each base learner, and `shares`, with a column of `predict_proba` for each base
    learner and class. `database` also has the examples' `labels` and `weights`, and each base
    learner's `accuracy`. All of it is out of fold.

    Examples
    --------
    >>> import learnkit as lk
    >>> from sklearn.linear_model import LogisticRegression
    >>> class Stacking(Judge):
    ...     def learn(self, database):
    ...         self.model = LogisticRegression().fit(database.shares, database.labels)
    ...
    ...     def combine(self, cases):
    ...         return self.model.predict_proba(cases.shares)
    >>> lk.MetaCombiner(meta=Stacking(), folds=2).fit(*lk.load("labor")).judge_.model.coef_.shape
    (1, 12)
    """

    reads_shares = True  # False spares each fold's classifiers a second prediction

    def learn(self, database: MetaDatabase) -> None:
        """Step 3: keep what `combine` will need of the meta-database."""

    def combine(self, cases: MetaCases) -> ArrayLike:
        """Step 5: a row of votes for each case, with a column for each of `cases.classes`."""
        raise NotImplementedError(f"{self.name} needs a method combine(self, cases).")

    @property
    def name(self) -> str:
        return type(self).__name__

    def __repr__(self) -> str:
        return f"{self.name}()"


@dataclass(eq=False)
class MetaClassifier(Judge):
    """Bruha's judge: a classifier whose attributes are the base decisions."""

    model: Classifier
    reads_shares = False

    def learn(self, database: MetaDatabase) -> None:
        objects = replace(database.table, X=self._as_input(database.decisions))
        self.model = train("meta", self.model, objects)

    def combine(self, cases: MetaCases) -> Floats:
        return vote_shares(self.model, self._as_input(cases.decisions), cases.classes)

    def _as_input(self, objects: pd.DataFrame) -> pd.DataFrame:
        """scikit-learn's own classifiers take no symbols, so each symbol becomes a 0/1 column."""
        from_sklearn = type(self.model).__module__.startswith("sklearn.")
        if from_sklearn and not isinstance(self.model, Pipeline):
            return pd.get_dummies(objects, prefix_sep=" = ", dtype=float)
        return objects

    @property
    def name(self) -> str:
        return type(self.model).__name__

    def __str__(self) -> str:
        return str(in_words(self.model))


@dataclass(eq=False)
class Weighing(Judge):
    """Averages the base classifiers' decisions ("vote") or their shares of the vote.

    "weighted" also hears the classifiers that were trained for the folds. They cost nothing more,
    and each saw other examples, so their mean is steadier than any one of them.
    """

    method: str
    accuracy: pd.Series = None  # out of fold, by base learner
    of_folds: dict[str, list[Classifier]] = field(default_factory=dict)
    reads_shares = False

    def learn(self, database: MetaDatabase) -> None:
        """All that it learns from the meta-database is how often each base learner is right."""
        self.accuracy = database.accuracy
        if self.method == "weighted":
            self.of_folds = database.classifiers

    @property
    def name(self) -> str:
        return repr(self.method)

    @property
    def weights(self) -> pd.Series:
        accuracy = self.accuracy.to_numpy()
        weights = {
            "vote": np.ones(len(accuracy)),
            "select": np.eye(len(accuracy))[first_max(accuracy)],
            "weighted": np.exp(SHARPNESS * accuracy),
        }
        return pd.Series(proportions(weights[self.method]), self.accuracy.index, name="weight")

    def combine(self, cases: MetaCases) -> Floats:
        return np.sum([w * self.say(name, cases) for name, w in self.weights.items() if w], axis=0)

    def say(self, name: str, cases: MetaCases) -> Floats:
        """What one base learner adds for each class, before its weight."""
        if self.method == "vote":
            return np.eye(len(cases.classes))[decide(cases.base[name], cases.X, cases.classes)]
        members = [cases.base[name], *self.of_folds.get(name, [])]
        return np.mean([vote_shares(c, cases.X, cases.classes) for c in members], axis=0)

    def __str__(self) -> str:
        shares = ", ".join(f"{title(name)} {weight:.2f}" for name, weight in self.weights.items())
        return f"Weights by {self.name}: {shares}"


def as_judge(meta: object) -> Judge:
    """A new judge, made from what the parameter `meta` may be."""
    if isinstance(meta, type) and issubclass(meta, Judge):
        return meta()
    if isinstance(meta, Judge):
        return deepcopy(meta)
    if meta is None or is_classifier(meta):
        return MetaClassifier(CN4() if meta is None else meta)
    check_choice("meta", meta, WEIGHINGS, also="a classifier, or your own subclass of lk.Judge")
    return Weighing(str(meta))


def votes_of(judge: Judge, cases: MetaCases) -> Floats:
    """Each class's share of a judge's votes."""
    votes = np.asarray(judge.combine(cases))
    shape = len(cases.X), len(cases.classes)
    numbers = votes.dtype.kind in "biuf" and (np.isfinite(votes) & (votes >= 0)).all()
    if votes.shape != shape or not numbers:
        raise ValueError(
            f"{judge.name}.combine must return votes of 0 or more, in the shape {shape}: a row for "
            "each case and a column for each class."
        )
    return proportions(votes.astype(float))
