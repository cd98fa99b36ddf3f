"""Bruha's missingizer, with three reasons for which a value may vanish."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like, is_numeric_dtype
from sklearn.utils import check_random_state

from learnkit.core.arithmetic import Floats
from learnkit.core.coding import as_frame
from learnkit.core.parameters import Seed, check_choice, check_number

MECHANISMS = ("random", "column", "value")
STEEPNESS = 8  # the log-odds of vanishing rise by this much from the lowest rank to the highest


def missingize(
    X: pd.DataFrame,
    rate: float = 0.2,
    *,
    mechanism: str = "random",
    by: Hashable | pd.Series = None,
    columns: Iterable[Hashable] | None = None,
    random_state: Seed = 0,
) -> pd.DataFrame:
    """Return a copy of X in which a share of the known cells has become unknown.

    Parameters
    ----------
    X : DataFrame
        It is left as it is. In the copy each column keeps its kind: integers and booleans
        take pandas' nullable types.
    rate : float from 0 to 1
        The share of the known cells in `columns` to blank, to the nearest whole cell.
    mechanism : {"random", "column", "value"}
        Why a cell vanishes. "random": for no reason (missing completely at random).
        "column": the higher its row's value of `by`, the likelier (missing at random).
        "value": the higher its own, hidden value, the likelier (missing not at random).
        Symbols rank as their text sorts, and categories in their own order.
    by : column name or Series
        For mechanism="column": a column of X, which is never blanked, or a Series with a
        value for each row, such as the labels y.
    columns : list of column names, optional
        The columns that may lose cells. By default, all.
    random_state : int, RandomState or None
        Under one seed, a higher rate blanks the same cells and more.

    Examples
    --------
    >>> X = pd.DataFrame({"age": range(20, 70), "income": range(50)})
    >>> int(missingize(X, 0.2).isna().sum().sum())
    20
    >>> hidden = missingize(X, 0.2, mechanism="column", by="age")["income"].isna()
    >>> bool(X["age"][hidden].mean() > X["age"].mean())
    True
    """
    X = as_frame(X)
    check_number("rate", rate, 0, 1)
    check_choice("mechanism", mechanism, MECHANISMS)
    if (mechanism == "column") != (by is not None):
        raise ValueError(
            "mechanism='column' and by= go together: by names the column that decides which "
            "rows lose their values. Give both or neither."
        )

    # Every cell draws a lot, the mechanism tilts the lots, and the highest lots vanish.
    lots = check_random_state(random_state).logistic(size=X.shape)
    if mechanism == "column":
        lots += STEEPNESS * _ranks(_cause(X, by))[:, None]
    elif mechanism == "value":
        lots += STEEPNESS * np.column_stack([_ranks(column) for _, column in X.items()])
    exposed = _exposed(X, columns, by)
    at_risk = np.flatnonzero(X.notna().to_numpy() & exposed)
    highest_first = at_risk[np.argsort(-lots.flat[at_risk])]
    blank = np.zeros(X.shape, dtype=bool)
    blank.flat[highest_first[: round(rate * len(at_risk))]] = True

    result = X.copy()
    for a in np.flatnonzero(exposed):
        result.isetitem(a, _nullable(X.iloc[:, a]).mask(blank[:, a]).array)
    return result


def _cause(X: pd.DataFrame, by: Hashable | pd.Series) -> pd.Series:
    """The values that decide which rows lose their cells."""
    if not isinstance(by, pd.Series | np.ndarray | list):
        check_choice("by", by, X.columns, also="a Series with a value for each row")
        return X[by]
    if len(by) != len(X):
        raise ValueError(f"X has {len(X)} rows but by has {len(by)} values. Give one a row.")
    return pd.Series(by)


def _exposed(
    X: pd.DataFrame, columns: Iterable[Hashable] | None, by: Hashable | pd.Series
) -> np.ndarray:
    """Which columns may lose cells."""
    spared = [] if by is None or is_list_like(by) else [by]
    if columns is None:
        return ~X.columns.isin(spared)
    names = list(columns) if is_list_like(columns) else [columns]
    for name in names:
        check_choice("columns", name, X.columns.drop(spared))
    return X.columns.isin(names)


def _ranks(column: pd.Series) -> Floats:
    """Each value's rank between -1/2 and 1/2. An unknown stands in the middle."""
    column = column.infer_objects()
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.cat.codes.where(column.notna())
    elif not is_numeric_dtype(column):
        column = column.astype(str).where(column.notna())
    ranks = column.rank().to_numpy(dtype=float, na_value=np.nan)
    return np.nan_to_num((ranks - 0.5) / max(column.count(), 1) - 0.5)


def _nullable(column: pd.Series) -> pd.Series:
    """The column in a type that holds an unknown without turning into floats or objects."""
    return column.convert_dtypes() if column.dtype.kind in "biu" else column
