"""From a file to X and y: first its cells as written (a Sheet), then what they mean."""

import os
from collections.abc import Iterable
from typing import Any

import pandas as pd

from learnkit.readers.meaning import interpret
from learnkit.readers.source import open_sheet

__all__ = ["read"]

Names = str | int | Iterable[str | int]


def read(
    source: str | os.PathLike[str] | bytes | memoryview,
    target: str | int | None = None,
    *,
    header: bool = True,
    unknown: str | float | Iterable[str | float] = (),
    symbolic: Names = (),
    numeric: Names = (),
    ignore: Names = (),
    like: Any = None,
    sheet: str | int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
) -> tuple[pd.DataFrame, pd.Series | None]:
    """Read a CSV, TSV, Excel, ARFF, Orange or UCI file as attributes X and labels y.

    Whatever is left out, or could be read in two ways, gets a `DataWarning`. A column is named
    in any letter case, or by its position from 0.

    Parameters
    ----------
    source : path or bytes
        The format is told from the content, so an upload's bytes need no name.
    target : column or False, optional
        The class: by default the one that the file declares, else the last column. Rows with
        no class are dropped. With False, every column is an attribute and y is None.
    header : bool
        False if the file has no row of names. Its columns are then x0, x1, ...
    unknown : list of str or numbers
        Markers of an unknown, besides `?`, the empty cell and, among numbers, NA, N/A, NaN
        and null.
    symbolic, numeric, ignore : list of columns
        Columns to read as symbols, to read as numbers, and to leave out.
    like : DataFrame or fitted learner, optional
        Read new cases: X has every row of the file and the columns of this training table, each
        of the kind that it had there. y is None unless `target` is given.
    sheet : str or int, optional
        A workbook's sheet, by name or by position from 0. By default, the first.
    separator : str, optional
        The character between cells. By default it is told from the first rows.
    decimal : {".", ","}, optional
        The decimal mark. By default it is told from the numbers.

    Returns
    -------
    X : DataFrame
        Numeric columns as floats and symbolic ones as text, with NaN for each unknown.
    y : Series or None
        The labels, as text.

    Examples
    --------
    >>> X, y = read(b"pain;pulse;outcome\\nNone;38,5;lived\\n?;NA;died\\n")
    >>> X
       pain  pulse
    0  None   38.5
    1   NaN    NaN
    >>> y.tolist()
    ['lived', 'died']
    >>> cases, _ = read(b"pulse,pain\\n40,3\\n", like=X)
    >>> cases.iloc[0].tolist()[0]
    '3'
    """
    return interpret(
        open_sheet(source, header=header, sheet=sheet, separator=separator),
        target,
        unknown=unknown,
        symbolic=symbolic,
        numeric=numeric,
        ignore=ignore,
        like=like,
        decimal=decimal,
    )
