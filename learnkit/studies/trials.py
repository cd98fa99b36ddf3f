"""One trial is one set, at one unknown rate, split one way. One run is one learner on it."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.model_selection import train_test_split

from learnkit.combiner import MetaCombiner
from learnkit.combiner.foldness import OUTER_FOLDS, choices_for
from learnkit.core.coding import as_frame, as_labels
from learnkit.core.messages import quietly
from learnkit.core.missingizer import missingize

# How scikit-learn and similar libraries refuse text and NaN.
NUMBERS_ONLY = re.compile(r"could not convert string|Cannot cast \w+ dtype to|contains NaN|NAType")

Pair = tuple[pd.DataFrame, pd.Series, pd.DataFrame, pd.Series]
Source = tuple[pd.DataFrame, pd.Series] | Callable[[int], Pair]


@dataclass(frozen=True, eq=False)
class Trial:
    """The blanks and the split that every learner meets."""

    X_train: pd.DataFrame
    y_train: pd.Series
    X_test: pd.DataFrame
    y_test: pd.Series
    seed: int  # for learners that were given no random_state


def make_trial(
    source: Source, rate: float, split: int, test_size: float, seed: int, **blanking: Any
) -> Trial:
    """Blank first, then split. A higher rate has the same split, and the same blanks and more."""
    for_split, for_blanks, for_learners = (
        int(state) for state in np.random.SeedSequence([seed, split]).generate_state(3)
    )
    if callable(source):
        X, y, size = _joined(source(for_split))
        train, test = np.arange(size), np.arange(size, len(X))
    else:
        X, y = source
        rows = np.arange(len(X))
        train, test = train_test_split(rows, test_size=test_size, random_state=for_split)
    if rate:
        X = missingize(X, rate, random_state=for_blanks, **blanking)
    return Trial(X.iloc[train], y.iloc[train], X.iloc[test], y.iloc[test], for_learners)


def as_examples(X: ArrayLike, y: ArrayLike) -> tuple[pd.DataFrame, pd.Series]:
    """X as a DataFrame, and y as a Series on the same rows."""
    rows = as_frame(X)
    return rows, pd.Series(as_labels(y, len(rows)), rows.index, name=getattr(y, "name", None))


def _joined(pair: Pair) -> tuple[pd.DataFrame, pd.Series, int]:
    if not (isinstance(pair, tuple | list) and len(pair) == 4):
        raise ValueError("A function in tables must return X_train, y_train, X_test, y_test.")
    (X_train, y_train), (X_test, y_test) = as_examples(*pair[:2]), as_examples(*pair[2:])
    return pd.concat([X_train, X_test]), pd.concat([y_train, y_test]), len(X_train)


def run(about: dict[str, Any], learner: Any, trial: Trial, scorer: Any = None) -> dict[str, Any]:
    """Train a copy of the learner and test it. The result is `about` with what was measured."""
    model = _prepared(learner, trial)
    try:
        with quietly():
            started = time.process_time()
            model.fit(trial.X_train.copy(), trial.y_train.copy())
            seconds = time.process_time() - started
            predicted = np.ravel(model.predict(trial.X_test.copy())).tolist()
            if scorer is not None:
                about = about | {"score": float(scorer(model, trial.X_test.copy(), trial.y_test))}
    except Exception as error:
        where = "learner {learner!r} on set {set!r}, at rate {rate}, split {split}".format(**about)
        error.add_note(f"This came from {where}.")
        if NUMBERS_ONLY.search(str(error)):
            raise ValueError(
                f"The {where} failed, because it takes no text or no unknown values. "
                "lk.baselines() has scikit-learn's usual classifiers, ready for both. "
                "Or put yours in a Pipeline that encodes text and imputes unknowns."
            ) from error
        raise
    right = sum(p == true for p, true in zip(predicted, trial.y_test.tolist(), strict=True))
    train, test = len(trial.X_train), len(trial.X_test)
    cost = {"size": _size(model), "fits": _fits(model, train), "seconds": round(seconds, 3)}
    return about | {"train": train, "test": test, "right": int(right)} | cost


def _prepared(learner: Any, trial: Trial) -> Any:
    """A copy that leaves nothing to chance, and shows no progress bar of its own."""
    model = clone(learner, safe=False)
    if isinstance(model, MetaCombiner):
        model.set_params(progress=False)
    parameters = model.get_params() if hasattr(model, "get_params") else {}
    for name, value in parameters.items():
        if name.split("__")[-1] == "random_state" and value is None:
            model.set_params(**{name: trial.seed})
        if name.endswith("class_weight") and isinstance(value, dict):
            lacking = set(trial.y_test) - set(trial.y_train)  # A split may miss a rare class.
            model.set_params(**{name: {c: value[c] for c in value if c not in lacking}})
    return model


def _size(model: Any) -> int | None:
    """Rules, leaves or meta-rules, if the model has any such thing."""
    if isinstance(model, MetaCombiner):
        return _size(model.meta_)
    return len(model.rules_) if hasattr(model, "rules_") else getattr(model, "n_leaves_", None)


def _fits(model: Any, examples: int) -> int:
    """How many classifiers were trained: a cost that is the same on every machine."""
    if not isinstance(model, MetaCombiner):
        return 1
    foldness = [model.folds_]
    if model.folds == "auto":
        foldness += choices_for(examples) * OUTER_FOLDS
    return sum(len(model.base_) * (S + 1) + (model.meta_ is not None) for S in foldness)
