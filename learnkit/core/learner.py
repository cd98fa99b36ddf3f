"""What rules, trees and the combiner share: the scikit-learn protocol around a coded table."""

from collections.abc import Hashable, Iterator
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from learnkit.core import new_cases
from learnkit.core.arithmetic import Floats, first_max
from learnkit.core.asking import Asking
from learnkit.core.class_weights import reweigh
from learnkit.core.coding import (
    as_labels,
    as_weights,
    check_alignment,
    code_cases,
    code_table,
    has_names,
    select_columns,
)
from learnkit.core.display import still
from learnkit.core.explanation import Explanation, Reason
from learnkit.core.messages import is_quiet, quietly
from learnkit.core.progress import watch
from learnkit.core.table import Attribute, Table
from learnkit.core.tracing import SILENT, Recorder, Step


class Learner(Asking, ClassifierMixin, BaseEstimator):
    """A classifier that takes a DataFrame as it is, records its steps and explains itself."""

    _steps: ClassVar[tuple[type[Step], ...]]  # the kinds of step that it can record

    def _learn(self, table: Table, record: Recorder) -> None:
        """Check the parameters, run the algorithm and keep the model."""
        raise NotImplementedError

    def _classify(self, cases: pd.DataFrame) -> Floats:
        """Each class's share of the vote, for cases whose columns are in training order."""
        raise NotImplementedError

    def _reasons(self, case: pd.DataFrame) -> Iterator[Reason]:
        """The reasons behind the classification of one case."""
        raise NotImplementedError

    def _text(self) -> str:
        """The fitted model as readable text."""
        raise NotImplementedError

    def _tested(self) -> set[Hashable]:
        """The names of the columns that the fitted model tests."""
        return {attribute.name for attribute in self.attributes_ if attribute.testable}

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from the examples X, with labels y. Weight 2 counts as the row twice."""
        return self._fit(X, self._table(X, y, sample_weight), SILENT)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each class's share of the vote for each case, in the order of `classes_`."""
        cases = self._checked_cases(X)
        with quietly():  # the learners within a combiner would say it all again
            return self._classify(cases)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class with the most votes for each case. A tie goes to the first class."""
        best = first_max(self.predict_proba(X))
        return self.classes_[best]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of the cases that are classified correctly."""
        predicted = self.predict(X).astype(object)
        labels = self._checked_labels(X, y, len(predicted), sample_weight)
        weights = as_weights(sample_weight, len(labels))
        return float(np.average(predicted == labels, weights=weights))

    def explain(self, row: pd.Series | dict | pd.DataFrame) -> Explanation:
        """Explain one case: a Series such as `X.iloc[0]`, a dict, or a table of one row."""
        case = self._case(row)
        proba = self._classify(case)[0]
        return Explanation(
            prediction=self.classes_[first_max(proba)],
            proba=pd.Series(proba, self.classes_, name=self.target_),
            reasons=tuple(self._reasons(case)),
            row=case.astype(object).iloc[0],
            model=self,
        )

    def _table(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None) -> Table:
        """The training set, coded and weighted."""
        return reweigh(code_table(X, y, sample_weight), getattr(self, "class_weight", None))

    def _fit(self, X: ArrayLike, table: Table, record: Recorder) -> Self:
        with watch(f"Fitting {type(self).__name__}", shown=getattr(self, "progress", True)):
            self._learn(table, record)
        self._know_columns(table.attributes, has_names(X))
        self.target_, self.classes_ = table.target, table.classes
        self.class_weight_ = table.class_weight * np.ones(len(table.classes))
        self.reading_ = dict(table.X.attrs.get("reading", {}))  # the options of `read`
        self.profile_ = new_cases.profile(table)
        self._know_pieces(table)
        return self

    def _know_columns(self, attributes: tuple[Attribute, ...], by_name: bool) -> None:
        self.attributes_, self.n_features_in_, self._by_name = attributes, len(attributes), by_name
        if by_name and all(isinstance(a.name, str) for a in attributes):
            self.feature_names_in_ = np.array([a.name for a in attributes], dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_

    def _cases(self, X: ArrayLike) -> pd.DataFrame:
        check_is_fitted(self)
        names = [attribute.name for attribute in self.attributes_]
        return select_columns(X, names, self._by_name, type(self).__name__)

    def _checked_cases(self, X: ArrayLike) -> pd.DataFrame:
        """The cases, with a warning if they are unlike the training table where that matters."""
        cases = self._cases(X)
        if not is_quiet():
            new_cases.check_cases(cases, self.attributes_, self._tested(), self.profile_)
        return cases

    def _checked_labels(
        self, X: ArrayLike, y: ArrayLike, rows: int, sample_weight: ArrayLike | None = None
    ) -> NDArray[Any]:
        """The true classes of some cases, with a warning if they are not those of training."""
        check_alignment(X, y=y, sample_weight=sample_weight)
        labels = as_labels(y, rows).astype(object)
        classes = Attribute(self.target_, False, tuple(self.classes_.tolist()))
        for label in set(labels):  # 1, 1.0 and "1" are one class, as they are one symbol.
            if not np.isnan(r := classes.position(label)):
                labels[labels == label] = classes.values[int(r)]
        new_cases.check_labels(labels.tolist(), self.classes_.tolist(), self.profile_)
        return labels

    def _cells(self, cases: pd.DataFrame) -> Floats:
        return code_cases(cases, self.attributes_)

    def _why_unknown(self, case: pd.DataFrame, a: int) -> str:
        """How an explanation opens its word on an unknown cell."""
        attribute, value = self.attributes_[a], case.iloc[0, a]
        if attribute.means_unknown(value):
            return f"{attribute.name} is unknown"
        return f"{attribute.name} = {value} was never seen in training, so it is unknown"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def __str__(self) -> str:
        return self._text() if self.__sklearn_is_fitted__() else repr(self)

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        if not self.__sklearn_is_fitted__():
            return {"text/plain": repr(self)}
        return {"text/plain": str(self), "text/html": still(self)}
