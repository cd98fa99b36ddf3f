"""From a file to X and y: first its cells as written (a Sheet), then what they mean."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from types import EllipsisType
from typing import Any

import pandas as pd

from learnkit.readers.meaning import interpret, options_of_training
from learnkit.readers.source import open_sheet

__all__ = ["read"]

Names = str | int | Iterable[str | int]


def read(
    source: str | PathLike[str] | bytes | memoryview,
    target: str | int | None = None,
    *,
    header: bool | EllipsisType = ...,
    unknown: str | float | Iterable[str | float] = (),
    symbolic: Names = (),
    numeric: Names = (),
    ignore: Names = (),
    literal: Names = (),
    order: Mapping[str | int, Sequence[Any]] | None = None,
    like: Any = None,
    sheet: str | int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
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
        More markers of an unknown. The usual ones are `?`, the empty cell and, in numbers, NA.
        Where a file's numbers use NA, it is unknown among its words too.
    symbolic, numeric, ignore : list of columns
        Columns to read as symbols, to read as numbers, and to leave out.
    literal : list of columns
        Columns of symbols in which NA and similar markers are values, as NA is for North America.
    order : dict, optional
        For each column of ordered values, a list of them from lowest to highest. The column
        becomes an ordered category, which the learners test by bounds.
    like : DataFrame or fitted learner, optional
        Read new cases: X has every row of the file and the columns of this training table, each
        of the kind that it had there. The training file's options hold again, unless you give
        others. y is None unless `target` is given.
    sheet : str or int, optional
        A workbook's sheet, by name or by position from 0. By default, the first visible one.
    separator : str, optional
        The character between cells. By default it is told from the first rows.
    decimal : {".", ","}, optional
        The decimal mark. By default it is told from the numbers.
    encoding : str, optional
        Such as "cp1251". By default UTF-8 or UTF-16, or else Windows-1252, with a warning.

    Returns
    -------
    X : DataFrame
        Numeric columns as floats and symbolic ones as text, with NaN for each unknown.
        `X.attrs["reading"]` holds the options, and a model that is fitted to X keeps them.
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
    >>> X, y = read(b"size,fits\\nL,no\\nS,yes\\n", order={"size": ["S", "M", "L"]})
    >>> X["size"].min()
    'S'
    """
    return interpret(
        open_sheet(source, header, sheet, separator, encoding, options_of_training(like)),
        target,
        unknown=unknown,
        symbolic=symbolic,
        numeric=numeric,
        ignore=ignore,
        literal=literal,
        order=order,
        like=like,
        decimal=decimal,
    )
