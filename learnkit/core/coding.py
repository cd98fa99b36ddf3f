"""From the user's DataFrame to a coded table, with a clear word about whatever is wrong."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from decimal import Decimal
from itertools import count, filterfalse, repeat
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype
from sklearn.utils.validation import check_array, column_or_1d

from learnkit.core import limits
from learnkit.core.arithmetic import Floats, Ints
from learnkit.core.cells import (
    CODE,
    MARKS,
    is_blank,
    is_marker,
    number,
    possible_marks,
    ticked_codes,
    tidy,
    warn_of_unknown_codes,
)
from learnkit.core.messages import Option, calling_modules, is_quiet, quietly, warn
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
    if not weights.all():
        X, labels, weights = X.iloc[weights > 0], labels[weights > 0], weights[weights > 0]
    classes, class_of_row = _code_labels(labels)
    attributes, columns, reading = [], [], X.attrs.get("reading")
    for a, (name, column) in enumerate(list(X.items())):
        attribute, cells, understood = _code_column(name, column, checked=reading is not None)
        if understood is not column:
            X = X.copy(deep=False)
            X.isetitem(a, understood.array)
        attributes.append(as_written(attribute, reading, cells) if reading else attribute)
        columns.append(cells)
    target = getattr(y, "name", None)
    target = "class" if target is None else target
    return Table(tuple(attributes), classes, np.array(columns).T, class_of_row, weights, X, target)


def code_cases(X: pd.DataFrame, attributes: Sequence[Attribute]) -> Floats:
    """Code cases to classify, whose columns are in training order. An unseen value is unknown."""
    cells = np.empty((len(attributes), len(X)))
    for a, (attribute, (_, column)) in enumerate(zip(attributes, X.items(), strict=True)):
        cells[a] = code_like(column, attribute)
    return cells.T


def code_like(column: pd.Series, attribute: Attribute) -> Floats:
    """Code one column of cases."""
    if attribute.numeric and not attribute.ordered:
        cells = _numbers(column, attribute)
        codes = attribute.unknown_numbers
        return np.where(np.isin(cells, codes), np.nan, cells) if codes else cells
    if not attribute.testable:
        return np.where(column.notna(), 0, np.nan)
    symbols, found = _symbols(column)
    position = dict(zip(attribute.values, count(0.0)))
    position |= {cell: attribute.position(cell) for cell in found if cell not in position}
    return _positions(symbols, position)


def written_like(column: pd.Series, attribute: Attribute) -> pd.Series:
    """One column of cases as training had it, with NaN for unknown. An unseen value stays."""
    if attribute.numeric and not attribute.ordered:
        return pd.Series(code_like(column, attribute), column.index)
    changes = {}
    for cell in set(_symbols(column)[1]).difference(attribute.values):
        if (j := attribute.position(cell)) >= 0:
            changes[cell] = attribute.values[int(j)]
        elif attribute.means_unknown(cell):
            changes[cell] = np.nan
    if changes or column.dtype.kind == "f":
        return pd.Series([changes.get(cell, cell) for cell in column], column.index, object)
    return column


def as_written(
    attribute: Attribute, reading: Mapping[str, Any], cells: Floats | tuple[()] = ()
) -> Attribute:
    """An attribute with the options of `read`. A code that its training cells hold is a value."""
    numbers = () if attribute.values else cells
    unknown = [code for code in reading.get("unknown", ()) if number(code, *MARKS) not in numbers]
    return replace(attribute, unknown=tuple(unknown), decimal=reading.get("decimal", "."))


def as_frame(X: Any) -> pd.DataFrame:
    """X as a DataFrame with rows, columns and distinct names. An array gets x0, x1, ..."""
    if hasattr(X, "get_columns"):
        X = _from_polars(X)
    if not isinstance(X, pd.DataFrame):
        kind = object if isinstance(X, list) else None  # a list may mix numbers and text
        array = check_array(X, dtype=kind, ensure_all_finite=False)
        return pd.DataFrame(array, columns=[f"x{a}" for a in range(array.shape[1])])
    if 0 in X.shape:
        raise ValueError(f"X has no {'columns' if len(X) else 'rows'}. Give it at least one.")
    if X.columns.has_duplicates:
        name = X.columns[X.columns.duplicated()][0]
        raise ValueError(f"X has a duplicate column name, {name!r}. Rename or drop one of them.")
    return X


def has_names(X: Any) -> bool:
    """Whether X is a frame of pandas or polars, and no bare array."""
    return isinstance(X, pd.DataFrame) or hasattr(X, "get_columns")


def check_alignment(X: Any, **columns: Any) -> None:
    """Rows are paired by position. Speak up if their index says that they belong otherwise."""
    for name, column in columns.items():
        indexed = isinstance(X, pd.DataFrame) and isinstance(column, pd.Series | pd.DataFrame)
        if not indexed or len(X) != len(column) or X.index.equals(column.index):
            continue
        if X.index.isin(column.index).all():
            moved = np.mean(X.index.to_numpy() != column.index.to_numpy())
            warn(
                f"X and {name} have the same index in different orders: {moved:.0%} of the rows "
                f"do not line up. Rows are paired by position. To pair them by their index, "
                f"give {name}.loc[X.index]."
            )


def select_columns(X: Any, names: list[Hashable], by_name: bool, owner: str) -> pd.DataFrame:
    """The training columns of X: found by name if both have names, else by position."""
    cases = as_frame(X)
    if list(cases.columns) == names:
        return cases
    if by_name and has_names(X):
        if lacking := [name for name in names if name not in cases.columns]:
            raise ValueError(
                f"X lacks the training columns {', '.join(map(repr, lacking))}. "
                "Add them, filled with NaN if their values are unknown."
            )
        return cases[names]
    if cases.shape[1] != len(names):
        raise ValueError(
            f"X has {cases.shape[1]} features, but {owner} is expecting "
            f"{len(names)} features as input."
        )
    return cases.set_axis(names, axis="columns")


def as_labels(y: Any, rows: int) -> NDArray[Any]:
    """One known label for each row."""
    if y is None:
        raise ValueError("A learner requires y to be passed, but the target y is None.")
    if not isinstance(y, pd.Series):
        y = pd.Series(
            column_or_1d(np.asarray(y, object if isinstance(y, list) else None), warn=True)
        )
    if len(y) != rows:
        raise ValueError(f"X has {rows} rows but y has {len(y)} labels. Give one label a row.")
    labels = np.asarray((y.infer_objects() if y.dtype == object else y).to_numpy())
    if unknown := pd.isna(labels).sum():
        raise ValueError(
            f"y has unknown labels (NaN) in {unknown} of its {rows} rows. "
            "Drop those rows: X[y.notna()], y[y.notna()]."
        )
    return labels


def as_weights(sample_weight: Any, rows: int) -> Floats:
    """One weight for each row, 1 by default."""
    if sample_weight is None:
        return np.ones(rows)
    weights = np.array(np.asarray(sample_weight), dtype=float)
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight has shape {weights.shape}. Give one weight a row: {rows}.")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError("sample_weight must be finite and not negative.")
    if weights.max() > MAX_WEIGHT:
        raise ValueError(
            f"sample_weight holds {weights.max():g}, past the limit of {MAX_WEIGHT:g}. "
            "A weight counts as that many rows, so divide them all by one number."
        )
    if not weights.any():
        raise ValueError("sample_weight is zero in every row. Give some row a positive weight.")
    if weights.sum() < 1 + 1e-6:  # shares of a whole, as AdaBoost gives, and no counts of rows
        return weights / weights[weights > 0].mean()
    return weights


def _code_labels(labels: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    if labels.dtype.kind == "f" and not (np.isfinite(labels) & (labels == labels.round())).all():
        raise ValueError(
            "Unknown label type: y is continuous, and these learners predict classes. "
            "Cut it into bands, as pd.cut(y, 2, labels=['low', 'high']) does, or choose another "
            "target."
        )
    codes, found = pd.factorize(labels)
    if len(found) > limits.MAX_CLASSES:
        raise ValueError(
            f"y has {len(found):,} classes, past the limit of {limits.MAX_CLASSES}. "
            "If it is continuous or an identifier, choose another target."
        )
    try:
        classes, rank = np.unique(found, return_inverse=True)
    except TypeError:
        raise TypeError("y mixes labels of several types. Use y.astype(str).") from None
    if labels.dtype == object and "?" in classes.tolist():
        warn("y holds the text '?', which counts as a class. If it means unknown, drop those rows.")
    return classes, rank[codes]


def _code_column(
    name: Hashable, column: pd.Series, checked: bool
) -> tuple[Attribute, Floats, pd.Series]:
    """An attribute, its cells, and the column as it was understood. `read` has `checked` a file."""
    kind = "floating" if column.dtype.kind in "fiu" else infer_dtype(column)
    if kind in TIMES:
        raise TypeError(
            f"Column {name!r} holds dates or times. Drop it, or turn it into a number or a "
            "symbol, such as the year or the weekday."
        )
    untestable = Attribute(name, numeric=False, testable=False)
    if kind in NUMBERS:
        cells = _numbers(column, attribute := Attribute(name, numeric=True))
        if _counts_rows(cells):
            warn(
                f"Column {name!r} looks like row numbers or identifiers. In a sorted table they "
                "give the class away, but they say nothing about a new row. ",
                *_leave_out(name),
            )
        if not (checked or is_quiet()):
            warn_of_unknown_codes(name, cells)
        return untestable if np.isnan(cells).all() else attribute, cells, column

    symbols, found = _symbols(column)
    if kind != "categorical" and (meanings := _meanings(found)):  # a category declares its values
        understood = pd.Series([meanings.get(cell, cell) for cell in symbols])
        return _code_column(name, understood, checked)
    ordered = bool(found) and getattr(column.dtype, "ordered", False)
    values = column.cat.categories.tolist() if ordered else sorted(found, key=_sort_key)
    if all(isinstance(value, float) and value.is_integer() for value in values):
        values = list(map(int, values))  # pandas makes floats of whole numbers beside an unknown
    cells = _positions(symbols, dict(zip(values, count(0.0))))
    nearly_all_differ = len(values) >= 10 and len(values) > 0.9 * np.count_nonzero(cells >= 0)
    if not ordered and (nearly_all_differ or untestable in getattr(_WHOLE.get(), "attributes", ())):
        warn(
            f"Column {name!r} looks like names or identifiers: nearly all its values differ, so "
            "it says nothing about a new row and is never tested. ",
            *_leave_out(name),
        )
        return untestable, np.where(cells >= 0, 0, np.nan), column
    return Attribute(name, ordered, tuple(values), testable=bool(values)), cells, column


def _meanings(found: list[Any]) -> dict[Any, float | None]:
    """What `read` would make of the cells of a column in which some text marks an unknown.

    Text with no such marker stays text, even if it is all digits.

    >>> _meanings(["1.5", "?", "NA"]), _meanings(["EU", "?", "NA"])
    ({'1.5': 1.5, '?': nan, 'NA': nan}, {'?': nan})
    """
    markers = [cell for cell in found if isinstance(cell, str) and is_marker(tidy(cell))]
    if not markers:
        return {}
    texts = {cell: tidy(str(cell)) for cell in found if cell not in markers}
    solid = texts.values()
    marks = possible_marks(solid)
    if solid and marks and not (any(map(CODE.fullmatch, solid)) or ticked_codes(solid)):
        numbers = {cell: number(text, *marks) for cell, text in texts.items()}
        return numbers | dict.fromkeys(markers, np.nan)
    return {cell: np.nan for cell in markers if is_blank(tidy(cell))}


def _leave_out(name: Hashable) -> tuple[str | Option, ...]:
    return "Drop it, or read the file with ", Option("ignore", name), "."


def _sort_key(value: Any) -> tuple[bool, Any]:
    """Numbers by size, then everything else by its text."""
    if isinstance(value, pd.Interval):
        return False, value.left
    return (False, value) if isinstance(value, int | float) else (True, str(value))


def _symbols(column: pd.Series) -> tuple[list[Any], list[Any]]:
    """The cells of a symbolic column, and its distinct known values."""
    symbols = np.asarray(column.values.astype(object)).tolist()
    try:
        distinct = dict.fromkeys(symbols)  # not a set, whose order differs from run to run
    except TypeError as error:
        raise TypeError(
            f"Column {column.name!r}: each cell of the argument must be a string, a boolean or "
            f"a number ({error})."
        ) from None
    return symbols, list(filterfalse(pd.isna, distinct))


def _positions(symbols: list[Any], position: dict[Any, float]) -> Floats:
    return np.fromiter(map(position.get, symbols, repeat(np.nan)), float, len(symbols))


def _numbers(column: pd.Series, attribute: Attribute) -> Floats:
    if column.dtype.kind in "fiub":
        cells = np.asarray(column.values, dtype=float)
    else:
        symbols, found = _symbols(column)
        cells = _positions(symbols, {cell: _number(cell, attribute) for cell in found})
    if np.isinf(cells).any():
        raise ValueError(
            f"Column {column.name!r} holds inf. Replace it by a number, or by NaN if it is unknown."
        )
    return cells


def _number(cell: object, attribute: Attribute) -> float:
    if isinstance(cell, Real | Decimal):
        return float(cell)
    if (amount := number(tidy(str(cell)), attribute.decimal, *MARKS)) is not None:
        return amount
    if attribute.means_unknown(cell):
        return np.nan
    raise ValueError(
        f"Column {attribute.name!r} was numeric in training, but holds {cell!r}. "
        "Give it numbers, with NaN for an unknown."
    )


def _counts_rows(cells: Floats) -> bool:
    """Whether the cells are 1 to n in some order, or a large sample of such numbers."""
    rows, span = len(cells), np.ptp(cells) + 1  # NaN if any is unknown
    dense = span == rows >= 10 or (rows >= 50 and span <= 2 * rows)
    return bool(dense and (cells % 1 == 0).all() and len(np.unique(cells)) == rows)


def _from_polars(X: Any) -> pd.DataFrame:
    """Its own to_pandas needs pyarrow."""
    return pd.DataFrame(
        {
            column.name: column.to_numpy() if column.dtype.is_numeric() else column.to_list()
            for column in X.get_columns()
        }
    )
