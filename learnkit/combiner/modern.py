"""Today's learners from scikit-learn, ready for text and unknowns, alone or in a combiner."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import (
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
)
from sklearn.impute import SimpleImputer
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.multiclass import type_of_target

from learnkit.combiner.classifiers import Classes, Classifier, Classifiers
from learnkit.core.arithmetic import Floats
from learnkit.core.coding import as_labels, code_cases, code_table, has_names, select_columns
from learnkit.core.explanation import Reason
from learnkit.core.messages import is_quiet
from learnkit.core.new_cases import check_cases, profile
from learnkit.rules import CN4

MOST_VALUES = 100  # of one attribute; the rarer ones share a column


def baselines(random_state: int = 0) -> Classifiers:
    """scikit-learn's usual classifiers by name, each taking text and unknowns as they are.

    "forest" and "logistic" (regression) get the median for an unknown number, beside a column that
    marks it. "boosting" routes an unknown number by itself. For all three, an unknown symbol is
    one more value. "majority" always says the most common class.

    Examples
    --------
    >>> import learnkit as lk
    >>> list(lk.baselines())
    ['forest', 'boosting', 'logistic', 'majority']
    >>> X, y = lk.load("labor")
    >>> lk.baselines()["logistic"].fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.8
    True
    """
    boosting = HistGradientBoostingClassifier(random_state=random_state)
    return {
        "forest": prepared(RandomForestClassifier(random_state=random_state)),
        "boosting": prepared(boosting, impute=False),
        "logistic": prepared(LogisticRegression(max_iter=300)),
        "majority": Baseline([("read", NumbersAndSymbols()), ("classify", DummyClassifier())]),
    }


def modern_learners(seed: int) -> Classifiers:
    """The base learners of `MetaCombiner(base="modern")`.

    A combiner gains from learners that are good and make different mistakes, so each is of another
    kind. The two routines are those that fill nothing in, since most others here impute.
    """
    # scikit-learn's default of 20 rows to a leaf suits only long tables.
    boosting = HistGradientBoostingClassifier(
        max_iter=50,
        learning_rate=0.2,
        max_depth=4,
        min_samples_leaf=5,
        max_features=0.3,
        l2_regularization=1.0,
        early_stopping=False,
        random_state=seed,
    )
    kernel = make_pipeline(Similarities(random_state=seed), LogisticRegression(C=10, max_iter=1000))
    return {
        "missing": CN4("missing", prune=True, random_state=seed),
        "anyvalue": CN4("anyvalue", random_state=seed),
        "forest": baselines(seed)["forest"],
        "extra": prepared(ExtraTreesClassifier(random_state=seed)),
        "boosting": prepared(boosting, impute=False),
        "logistic": baselines(seed)["logistic"],
        "kernel": prepared(kernel),
    }


def prepared(classifier: Classifier, impute: bool = True) -> Pipeline:
    """A classifier of numbers, after the steps that turn any table into numbers."""
    filling = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler())
    one_hot = OneHotEncoder(
        handle_unknown="ignore", sparse_output=False, max_categories=MOST_VALUES
    )
    numbers, symbols = (make_column_selector(dtype_include=kind) for kind in (float, object))
    encoding = ColumnTransformer(
        [("numbers", filling if impute else "passthrough", numbers), ("symbols", one_hot, symbols)]
    )
    return Baseline([("read", NumbersAndSymbols()), ("encode", encoding), ("classify", classifier)])


class Baseline(Pipeline):
    """A pipeline that also takes the labels that scikit-learn refuses, such as those of pd.cut."""

    labels_: Classes | None = None  # if the last step got their positions instead

    def fit(self, X: Any, y: Any = None, **params: Any) -> Self:
        self.labels_, labels = None, as_labels(y, len(X))
        if type_of_target(labels) == "unknown":
            self.labels_, y = np.unique(labels, return_inverse=True)
        return super().fit(X, y, **params)

    @property
    def classes_(self) -> Classes:
        return self[-1].classes_ if self.labels_ is None else self.labels_

    def predict(self, X: Any, **params: Any) -> Classes:
        said = super().predict(X, **params)
        return said if self.labels_ is None else self.labels_[said]

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        return float(np.average(self.predict(X) == as_labels(y, len(X)), weights=sample_weight))


class NumbersAndSymbols(TransformerMixin, BaseEstimator):
    """Reads a table as learnkit's own learners do, and leaves out its identifiers."""

    def fit(self, X: Any, y: Any) -> Self:
        table = code_table(X, y)
        self.attributes_, self.profile_ = table.attributes, profile(table)
        self.by_name_ = has_names(X)
        return self

    def transform(self, X: Any) -> pd.DataFrame:
        """Numbers as floats with NaN, and symbols as text with "?"."""
        cases = select_columns(X, [a.name for a in self.attributes_], self.by_name_, "A baseline")
        if not is_quiet():
            tested = [a.name for a in self.attributes_ if a.testable]
            check_cases(cases, self.attributes_, tested, self.profile_)
        columns = {}
        for a, cells in zip(self.attributes_, code_cases(cases, self.attributes_).T, strict=True):
            if a.testable:
                column = cells if a.numeric else pd.Series(map(a.text, cells), dtype=object)
                columns[str(a.name)] = column
        return pd.DataFrame(columns)

    def get_feature_names_out(self, input_features: object = None) -> Classes:
        return np.array([str(a.name) for a in self.attributes_ if a.testable], object)


class Similarities(Nystroem):
    """Describes a row by how near it is to each of up to 300 training rows: a Gaussian kernel."""

    def fit(self, X: Floats, y: object = None) -> Self:
        self.gamma, self.n_components = 1 / (X.var(axis=0).sum() or 1), min(300, len(X))
        return super().fit(X)


def preparation_reasons(classifier: Classifier, case: pd.DataFrame) -> Iterator[Reason]:
    """What a `prepared` classifier did with each unknown cell. Of others, nothing is known."""
    steps = [type(step) for _, step in getattr(classifier, "steps", [])]
    if steps[:2] != [NumbersAndSymbols, ColumnTransformer]:
        return
    attributes = classifier[0].attributes_
    numbers = [a for a in attributes if a.testable and a.numeric]
    filling = classifier[1].named_transformers_["numbers"]
    for attribute, cell in zip(attributes, code_cases(case, attributes)[0], strict=True):
        if not (attribute.testable and np.isnan(cell)):
            continue
        if not attribute.numeric:
            done = "which counts as one more value"
        elif isinstance(filling, Pipeline):
            median = filling[0].statistics_[numbers.index(attribute)]
            done = f"so it is filled with the training median, {attribute.text(round(median, 12))}"
        else:
            done = "so each tree sends it the way that it learned for unknowns"
        yield Reason("unknown", f"{attribute.name} is unknown, {done}.", attribute=attribute.name)
