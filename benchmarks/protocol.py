"""The ten data sets and the splits on which learnkit and its peers are compared."""

from collections.abc import Iterator

import pandas as pd
from sklearn.model_selection import StratifiedShuffleSplit

import learnkit as lk

THE_TEN = [
    "soybean",
    "breast-cancer",
    "primary-tumor",
    "autos",
    "horse-colic",
    "house-votes",
    "credit-approval",
    "labor",
    "new-thyroid",
    "penguins",
]

Split = tuple[pd.DataFrame, pd.Series, pd.DataFrame, pd.Series]


def splits(name: str) -> Iterator[Split]:
    """Ten stratified 70/30 splits of a bundled set, as X_train, y_train, X_test, y_test."""
    return splits_of(*lk.load(name))


def splits_of(X: pd.DataFrame, y: pd.Series) -> Iterator[Split]:
    """The same for any table. A class with a single row cannot be stratified and is left out."""
    several = y.map(y.value_counts()) > 1
    X, y = X[several], y[several]
    splitter = StratifiedShuffleSplit(n_splits=10, test_size=0.3, random_state=0)
    for train, test in splitter.split(X, y.astype(str)):
        yield X.iloc[train], y.iloc[train], X.iloc[test], y.iloc[test]
