"""The bundled data sets."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import pandas as pd

from learnkit.core.parameters import check_choice


def bundled(folder: str) -> Path:
    """Where `data` or `lessons` lies: inside an installed package, beside it in a checkout."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder


def _entries() -> dict[str, dict[str, Any]]:
    return json.loads((bundled("data") / "catalog.json").read_bytes())


def catalog() -> pd.DataFrame:
    """List the bundled data sets, with their size, credit and licence.

    Examples
    --------
    >>> int(catalog().loc["horse-colic", "unknown_cells"])
    1927
    """
    sets = pd.DataFrame.from_dict(_entries(), orient="index").rename_axis("name")
    kinds = ["numeric", "symbolic"]
    sets[kinds] = sets[kinds].map(len)
    size = ["rows", *kinds, "classes", "unknown_cells"]
    return sets[["title", *size, "target", "credit", "doi", "licence", "note"]]


def load(name: str) -> tuple[pd.DataFrame, pd.Series]:
    """Load a bundled data set as attributes X and labels y, with NaN for each unknown.

    Parameters
    ----------
    name : str
        One of the names in `catalog()`.

    Examples
    --------
    >>> X, y = load("weather-nominal")
    >>> X.shape, y.name
    ((14, 4), 'play')
    """
    check_choice("name", name, entries := _entries())
    entry = entries[name]
    kinds = defaultdict(lambda: "str", dict.fromkeys(entry["numeric"], "float64"))
    path = bundled("data") / f"{name}.csv"
    X = pd.read_csv(path, dtype=kinds, na_values="?", keep_default_na=False)
    return X, X.pop(entry["target"])
