"""From the user's DataFrame to a coded table, with a clear word about whatever is wrong."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from decimal import Decimal
from itertools import count, filterfalse, repeat
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from sklearn.utils.validation import check_array, column_or_1d

from learnkit.core import cells, limits
from learnkit.core.arithmetic import Floats, Ints
from learnkit.core.cells import MARKS, number, tidy
from learnkit.core.messages import Option, calling_modules, is_quiet, listed, quietly, warn
from learnkit.core.table import Attribute, Table

NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal"}
TIMES = {"date", "datetime", "datetime64", "time", "timedelta", "timedelta64", "period"}
MAX_WEIGHT = 1e50  # far above any count of rows, and far below what overflows

_WHOLE: ContextVar[Table | None] = ContextVar("whole", default=None)


@contextmanager
def part_of(table: Table) -> Iterator[None]:
    """Fit quietly to a fold of this table. It may lack a class, or be too short to tell names."""
    token = _WHOLE.set(table)
    try:
        with quietly():
            yield
    finally:
        _WHOLE.reset(token)


def in_fold() -> bool:
    """Whether the rows at hand are a part of the user's table, cut by us or by scikit-learn."""
    return _WHOLE.get() is not None or "sklearn.model_selection._validation" in calling_modules()


def code_table(X: Any, y: Any, sample_weight: Any = None) -> Table:
    """Code a training set. A row of weight 0 is no row."""
    check_alignment(X, y=y, sample_weight=sample_weight)
    X = as_frame(X)
    limits.check_size(*X.shape)
    labels, weights = as_labels(y, len(X)), as_weights(sample_weight, len(X))
    if not (kept := weights > 0).all():
        X, labels, weights = X.iloc[kept], labels[kept], weights[kept]
    classes, class_of_row = _code_labels(labels)
    attributes, columns, understood, reading = [], [], X, X.attrs.get("reading")
    for a, (name, column) in enumerate(X.items()):
        attribute, coded, meant = code_column(name, column, X)
        if meant is not column:
            understood = understood.copy(deep=False)
            understood.isetitem(a, meant.array)
        attributes.append(as_written(attribute, reading, coded) if reading else attribute)
        columns.append(coded)
    target = getattr(y, "name", None)
    about = class_of_row, weights, understood, "class" if target is None else target
    return Table(tuple(attributes), classes, np.array(columns).T, *about)


def code_cases(X: pd.DataFrame, attributes: Sequence[Attribute]) -> Floats:
    """Code cases to classify, whose columns are in training order. An unseen value is unknown."""
    columns = (column for _, column in X.items())
    return np.array(list(map(code_like, columns, attributes))).reshape(len(attributes), len(X)).T


def code_like(column: pd.Series, attribute: Attribute) -> Floats:
    """Code one column of cases."""
    if attribute.is_number:
        return _numbers(column, attribute)
    if not attribute.testable:
        return np.where(column.notna(), 0, np.nan)
    symbols, found = _symbols(column)
    position = dict(zip(attribute.values, count(0.0)))
    position |= {cell: attribute.position(cell) for cell in found if cell not in position}
    return _look_up(symbols, position)


def written_like(column: pd.Series, attribute: Attribute) -> pd.Series:
    """One column of cases as training had it, with NaN for unknown. An unseen value stays."""
    if attribute.is_number:
        return pd.Series(_numbers(column, attribute), column.index)
    changes = {}
    for cell in set(_symbols(column)[1]).difference(attribute.values):
        if (j := attribute.position(cell)) >= 0:
            changes[cell] = attribute.values[int(j)]
        elif attribute.means_unknown(cell):
            changes[cell] = np.nan
    if changes or column.dtype.kind == "f":
        return pd.Series([changes.get(cell, cell) for cell in column], column.index, object)
    return column


def as_written(attribute: Attribute, reading: dict[str, Any], coded: Any = ()) -> Attribute:
    """An attribute with the options of `read`. A code that its training cells hold is a value."""
    numbers = () if attribute.values else coded
    unknown = [code for code in reading.get("unknown", ()) if number(code, *MARKS) not in numbers]
    return replace(attribute, unknown=tuple(unknown), decimal=reading.get("decimal", "."))


def as_frame(X: Any) -> pd.DataFrame:
    """X as a DataFrame with rows, columns and distinct names. An array gets x0, x1, ..."""
    if hasattr(X, "get_columns"):  # polars, whose own to_pandas needs pyarrow
        X = pd.DataFrame({c.name: c.to_numpy() if c.dtype.is_numeric() else list(c) for c in X})
    if not isinstance(X, pd.DataFrame):
        kind = object if isinstance(X, list) else None  # a list may mix numbers and text
        return pd.DataFrame(check_array(X, dtype=kind, ensure_all_finite=False)).add_prefix("x")
    if 0 in X.shape:
        raise ValueError(f"X has no {'columns' if len(X) else 'rows'}.")
    if X.columns.has_duplicates:
        name = X.columns[X.columns.duplicated()][0]
        raise ValueError(f"X has a duplicate column name, {name!r}. Rename one.")
    return X


def has_names(X: Any) -> bool:
    """Whether X is a frame of pandas or polars, and no bare array."""
    return isinstance(X, pd.DataFrame) or hasattr(X, "get_columns")


def check_alignment(X: Any, **columns: Any) -> None:
    """Rows are paired by position. Speak up if their index says that they belong otherwise."""
    for name, column in columns.items():
        if not (isinstance(X, pd.DataFrame) and isinstance(column, pd.Series | pd.DataFrame)):
            continue
        ours, theirs = X.index, column.index
        if len(ours) == len(theirs) and not ours.equals(theirs) and ours.isin(theirs).all():
            warn(
                f"X and {name} have the same index in different orders: "
                f"{np.mean(ours.to_numpy() != theirs):.0%} of the rows do not line up. Rows are "
                f"paired by position. To pair them by their index, give {name}.loc[X.index]."
            )


def select_columns(X: Any, names: list[Hashable], by_name: bool, owner: str) -> pd.DataFrame:
    """The training columns of X: found by name if both have names, else by position."""
    cases = as_frame(X)
    if list(cases) == names:
        return cases
    if by_name and has_names(X):
        if lacking := [name for name in names if name not in cases]:
            raise ValueError(
                f"X lacks the training columns {listed(lacking, 40)}. Add them, even if all NaN."
            )
        return cases[names]
    if cases.shape[1] != len(names):
        raise ValueError(
            f"X has {cases.shape[1]} features, but {owner} is expecting "
            f"{len(names)} features as input."
        )
    return cases.set_axis(names, axis=1)


def as_labels(y: Any, rows: int) -> np.ndarray:
    """One known label for each row."""
    if y is None:
        raise ValueError("A learner requires y to be passed, but the target y is None.")
    if not isinstance(y, pd.Series):
        kind = object if isinstance(y, list) else None
        y = pd.Series(column_or_1d(np.asarray(y, kind), warn=True))
    if len(y) != rows:
        raise ValueError(f"X has {rows} rows but y has {len(y)} labels.")
    labels = (y.infer_objects() if y.dtype == object else y).to_numpy()
    if unknown := pd.isna(labels).sum():
        raise ValueError(f"y has unknown labels (NaN) in {unknown} of its {rows} rows. Drop them.")
    return labels


def as_weights(sample_weight: Any, rows: int) -> Floats:
    """One weight for each row, 1 by default."""
    if sample_weight is None:
        return np.ones(rows)
    weights = np.asarray(sample_weight).astype(float)
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight has shape {weights.shape}. Give one weight a row: {rows}.")
    if not (weights.any() and weights.min() >= 0):  # NaN fails too
        raise ValueError("sample_weight must be finite, not negative, and not zero in every row.")
    if weights.max() > MAX_WEIGHT:
        raise ValueError(
            f"sample_weight holds {weights.max():g}, past the limit of {MAX_WEIGHT:g}. Scale it."
        )
    if weights.sum() < 1 + 1e-6:  # shares of a whole, as AdaBoost gives, and no counts of rows
        return weights / weights[weights > 0].mean()
    return weights


def _code_labels(labels: np.ndarray) -> tuple[np.ndarray, Ints]:
    if labels.dtype.kind == "f" and (np.isinf(labels) | (labels != labels.round())).any():
        raise ValueError("Unknown label type: y is continuous. Cut it into classes with pd.cut.")
    codes, found = pd.factorize(labels)
    if len(found) > limits.MAX_CLASSES:
        raise ValueError(f"y has {len(found):,} classes, past the limit of {limits.MAX_CLASSES}.")
    try:
        classes, rank = np.unique(found, return_inverse=True)
    except TypeError:
        raise TypeError("y mixes labels of several types. Use y.astype(str).") from None
    if "?" in classes.tolist():
        warn("y holds the text '?', which counts as a class. If it means unknown, drop those rows.")
    return classes, rank[codes]


def code_column(
    name: Hashable, column: pd.Series, X: pd.DataFrame
) -> tuple[Attribute, Floats, pd.Series]:
    """An attribute, its coded cells, and this column of X as it was understood."""
    kind = "floating" if column.dtype.kind in "fiu" else infer_dtype(column)
    if kind in TIMES:
        raise TypeError(
            f"Column {name!r} holds dates or times. Drop it, or use a part, such as the year."
        )
    untestable = Attribute(name, numeric=False, testable=False)
    unread = "reading" not in X.attrs  # `read` has judged the cells of a file
    if kind in NUMBERS:
        coded = _numbers(column, attribute := Attribute(name, numeric=True))
        if _counts_rows(coded):
            _warn_of_identifiers(name, "row numbers", "can give the class away in a sorted table")
        if unread and not is_quiet():
            cells.warn_of_unknown_codes(name, coded)
        return untestable if np.isnan(coded).all() else attribute, coded, column

    symbols, found = _symbols(column)
    if kind != "categorical":  # a category declares its values
        # Some rows of a table may lack the ? that made pandas take their numbers for text.
        doubtful = unread and len(found) > 10 and all(cells.is_number(str(c)) for c in found)
        if meanings := cells.meanings(found, doubtful and X.isin(["?"]).any(axis=None)):
            return code_column(name, pd.Series([meanings.get(c, c) for c in symbols]), X)
        if doubtful:
            warn(f"Column {name!r} holds numbers as text. Make it float, or category for codes.")
    ordered = bool(found) and getattr(column.dtype, "ordered", False)
    values = column.cat.categories.tolist() if ordered else sorted(found, key=_sort_key)
    if all(isinstance(value, float) and value.is_integer() for value in values):
        values = list(map(int, values))  # pandas makes floats of whole numbers beside an unknown
    coded = _look_up(symbols, dict(zip(values, count(0.0))))
    nearly_all_differ = len(values) >= 10 and len(values) > 0.9 * (coded >= 0).sum()
    if not ordered and (nearly_all_differ or untestable in getattr(_WHOLE.get(), "attributes", ())):
        _warn_of_identifiers(name, "names", "is never tested")
        return untestable, coded * 0, column
    return Attribute(name, ordered, tuple(values), testable=bool(values)), coded, column


def _warn_of_identifiers(name: Hashable, what: str, outcome: str) -> None:
    warn(
        f"Column {name!r} looks like {what} or identifiers, so it says nothing about a new row "
        f"and {outcome}. Drop it, or read the file with ",
        Option("ignore", name),
        ".",
    )


def _sort_key(value: Any) -> tuple[bool, Any]:
    """Numbers by size, then everything else by its text."""
    if isinstance(value, pd.Interval):
        return False, value.left
    return (False, value) if isinstance(value, int | float) else (True, str(value))


def _symbols(column: pd.Series) -> tuple[list[Any], list[Any]]:
    """The cells of a symbolic column, and its distinct known values."""
    symbols = np.asarray(column.array, object).tolist()
    try:
        distinct = dict.fromkeys(symbols)  # not a set, whose order differs from run to run
    except TypeError as error:  # scikit-learn's checks ask for these words
        raise TypeError(
            f"Column {column.name!r}: each argument must be a string or a number ({error})."
        ) from None
    return symbols, list(filterfalse(pd.isna, distinct))


def _look_up(symbols: list[Any], position: dict[Any, float]) -> Floats:
    return np.fromiter(map(position.get, symbols, repeat(np.nan)), float, len(symbols))


def _numbers(column: pd.Series, attribute: Attribute) -> Floats:
    if column.dtype.kind in "fiub":
        numbers = np.asarray(column.values, float)
    else:
        symbols, found = _symbols(column)
        numbers = _look_up(symbols, {cell: _number(cell, attribute) for cell in found})
    if np.isinf(numbers).any():
        raise ValueError(f"Column {column.name!r} holds inf. Give it a number, or NaN if unknown.")
    for code in attribute.unknown_numbers:
        numbers = np.where(numbers == code, np.nan, numbers)
    return numbers


def _number(cell: object, attribute: Attribute) -> float:
    if isinstance(cell, Real | Decimal):
        return float(cell)
    if (amount := number(tidy(str(cell)), attribute.decimal, *MARKS)) is not None:
        return amount
    if attribute.means_unknown(cell):
        return np.nan
    raise ValueError(
        f"Column {attribute.name!r} was numeric in training, but holds {cell!r}. "
        "Give it a number, or NaN if unknown."
    )


def _counts_rows(numbers: Floats) -> bool:
    """Whether the numbers are 1 to n in some order, or a large sample of such numbers."""
    rows, span = len(numbers), np.ptp(numbers) + 1  # NaN if any is unknown
    dense = span == rows >= 10 or (rows >= 50 and span <= 2 * rows)
    return bool(dense) and not (numbers % 1).any() and len(np.unique(numbers)) == rows
