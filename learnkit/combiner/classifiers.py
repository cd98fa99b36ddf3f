"""Training and asking any scikit-learn classifier, with its classes aligned by label."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn import clone, config_context, get_config
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from learnkit.core.arithmetic import Floats, Ints
from learnkit.core.learner import Learner
from learnkit.core.messages import quietly
from learnkit.core.table import Table

Classifier = Any  # whatever has `fit` and `predict`, before its training or after it
Classifiers = dict[str, Classifier]  # by name
Classes = NDArray[Any]  # the labels, in order


def train(name: str, learner: Classifier, examples: Table) -> Classifier:
    """A trained copy of a learner. It sees the user's own rows and labels, with their weights."""
    classifier, X, y = clone(learner, safe=False), examples.X, examples.labels
    try:
        with quietly():
            if (examples.weights == 1).all():
                classifier.fit(X, y)
            else:
                _fit_weighted(name, classifier, X, y, examples.weights)
    except Exception as error:
        # Some foreign learners refuse a set with one class. Ours never do.
        if isinstance(error, ValueError) and y.nunique() == 1 and not isinstance(learner, Learner):
            return DummyClassifier().fit(X, y)
        error.add_note(f"This came from training the combiner's learner {name!r}.")
        raise
    return classifier


def decide(classifier: Classifier, X: pd.DataFrame, classes: Classes) -> Ints:
    """The class that a classifier gives each case, as a position in `classes`."""
    with quietly():
        return _positions(classifier.predict(X), classes)


def vote_shares(classifier: Classifier, X: pd.DataFrame, classes: Classes) -> Floats:
    """`predict_proba`, with a column for each of `classes`, also those that it never saw."""
    if not hasattr(classifier, "predict_proba") or len(classifier.classes_) == 1:
        return np.eye(len(classes))[decide(classifier, X, classes)]
    aligned = np.zeros((len(X), len(classes)))
    with quietly():
        aligned[:, _positions(classifier.classes_, classes)] = classifier.predict_proba(X)
    return aligned


def for_fold(learner: Classifier, labels: pd.Series) -> Classifier:
    """A copy whose class weights name only a fold's classes. scikit-learn refuses any other."""
    learner, present = clone(learner, safe=False), set(labels)
    for key, weights in getattr(learner, "get_params", dict)().items():
        if key.endswith("class_weight") and isinstance(weights, dict):
            learner.set_params(**{key: {c: w for c, w in weights.items() if c in present}})
    return learner


def is_classifier(thing: object) -> bool:
    return not isinstance(thing, type) and hasattr(thing, "fit") and hasattr(thing, "predict")


def _fit_weighted(
    name: str, classifier: Classifier, X: pd.DataFrame, y: pd.Series, weights: Floats
) -> None:
    """The weights go where metadata routing asks for them, or else to a pipeline's last step."""
    routing = get_config()["enable_metadata_routing"]
    if routing and get_routing_for_object(classifier).consumes("fit", ["sample_weight"]):
        classifier.fit(X, y, sample_weight=weights)
        return
    last, path = classifier, ""
    while isinstance(last, Pipeline):
        step, last = last.steps[-1]
        path += f"{step}__"
    if not has_fit_parameter(last, "sample_weight"):
        raise TypeError(
            f"Learner {name!r} takes no sample_weight. Replace it, or fit with no sample_weight "
            "and no class_weight."
        )
    with config_context(enable_metadata_routing=False):
        classifier.fit(X, y, **{f"{path}sample_weight": weights})


def _positions(labels: ArrayLike, classes: Classes) -> Ints:
    position = {label: r for r, label in enumerate(classes.tolist())}
    try:
        return np.array([position[label] for label in np.ravel(labels).tolist()], np.intp)
    except KeyError as error:
        raise ValueError(
            f"A learner answered {error}, which is not a class. The combiner needs classifiers."
        ) from None
