"""The leakage switch: a meta-database of in-sample decisions against one made out of fold."""

from collections.abc import Hashable
from typing import Self

import numpy as np
import pandas as pd
from ipywidgets import ToggleButtons
from markupsafe import Markup
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin

from learnkit import views
from learnkit.combiner import MetaCombiner
from learnkit.combiner.estimator import Named, base_learners
from learnkit.combiner.model.wording import in_words, title
from learnkit.core.arithmetic import Floats, Ints, plural
from learnkit.core.messages import quietly
from learnkit.labs.parts import TEST_SIZE, box, sampled
from learnkit.rules import CN4
from learnkit.studies.trials import make_trial
from learnkit.trees import DecisionTree
from learnkit.views import el, heading, join, panel, percent, stack
from learnkit.views.kit.strips import strips
from learnkit.views.rules.rule_tables import rule_table
from learnkit.widgets import Lab

MEMORISER = "memoriser"
MOST_ROWS = 2000


class Memoriser(ClassifierMixin, BaseEstimator):
    """Looks a case up among the training rows. For any other, it says the most common class."""

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Self:
        """Remember each row's class or, if equal rows differ, the most common of their classes."""
        self.classes_, self.usual_ = np.unique(y), _most_common(y)
        self.seen_ = y.groupby(_keys(X)).agg(_most_common).to_dict()
        return self

    def predict(self, X: pd.DataFrame) -> list[Hashable]:
        """The class that was remembered."""
        return [self.seen_.get(key, self.usual_) for key in _keys(X)]


def _keys(X: pd.DataFrame) -> Ints:
    return pd.util.hash_pandas_object(X, index=False).to_numpy()


def _most_common(labels: pd.Series) -> Hashable:
    return labels.mode()[0]


class Leakage(Lab):
    """The base learners are trained once for each split. The switches only choose among them."""

    title = "Leakage switch"

    def __init__(self, X: ArrayLike, y: ArrayLike, base: Named, folds: int) -> None:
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


def leakage(X: ArrayLike, y: ArrayLike, *, base: Named | None = None, folds: int = 4) -> Leakage:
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


def leakage_view(lab: Leakage, source: str) -> Markup:
    """The mistakes in a meta-database, above its rules and their scores."""
    objects, truth = lab.objects(source), lab.trial.y_train
    meta, scores = lab.outcome(source)
    heard = dict.fromkeys(s.attribute for rule in meta.rules_ for s in rule.selectors)
    sentence = views.narration(
        f"Learned from {source} decisions, the meta-rules listen to ",
        el("b", ", ".join(map(title, heard)) or "nobody"),
        f". They score {percent(scores[0, 0])} on the meta-database and "
        f"{percent(scores[0, 1])} on the test set.",
    )
    wrong = objects.astype(object).ne(truth.to_numpy(), axis=0)
    database = panel(
        f"Wrong decisions, {source}",
        strips(wrong.rename(columns=title), truth, 860, "wrong"),
        aside=f"{plural(len(truth), 'meta-object')} from left to right, by true class",
        main=True,
    )
    rules = panel(
        "Meta-rules",
        rule_table(in_words(meta), scores=False),
        aside="the first that fires decides",
        height=24 * len(scores),
    )
    names = ["meta-classifier", "plain vote", *map(title, objects)]
    about = f"Split {lab.split + 1}: {plural(len(lab.trial.y_test), 'test row')}"
    accuracy = panel("Accuracy", score_table(names, scores), aside=about)
    lower = views.columns(rules, accuracy, least=340)
    return el("div", views.stack(sentence, database, lower, lab.sample), data_source=source)


def score_table(names: list[str], scores: Floats) -> Markup:
    """The two judges, and then the base classifiers, of which each column marks the best."""
    best = np.isclose(scores, scores[2:].max(axis=0))
    best[:2] = False
    tags = views.badge("looks best"), views.badge("best base", "good")

    def row(at: int, name: str) -> Markup:
        cells = (
            join(views.meter(share, width=36), f" {percent(share, 1)} ", top and tag)
            for share, top, tag in zip(scores[at], best[at], tags, strict=True)
        )
        return views.table_row([name, *cells], cls=at == 0 and "lk-lit")

    header = ["", "on the meta-database", "on the test set"]
    rows = (row(at, name) for at, name in enumerate(names))
    return el("div.lk-ruled.lk-dense", views.data_table(header, rows))
