import csv
from functools import partial

import file_writers as write
import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal, assert_series_equal

import learnkit as lk
from learnkit.core.datasets import bundled

AWKWARD = [
    *["<=50K", '<b>&"x"', "</script>", "$x_1$", "größe", "=1+1", "a b", "a-b", "None", "NA"],
    *["a,b", "a;b", "a|b", "a\tb", "two\nlines", "it's", '"', "back\\slash", "50%", "{x}", "#1"],
    *["@data", "é", "€5 or so", "TRUE", "null", "??", "c", "d", "class", "1 2 x", "naïve café"],
]
BEYOND_1252 = ["草访", "Пама", "👩‍💻"]
FORMATS = {
    "csv": write.as_csv,
    "csv, all quoted": partial(write.as_csv, quoting=csv.QUOTE_ALL, unknown=""),
    "csv with a byte-order mark": partial(write.as_csv, encoding="utf-8-sig"),
    "semicolons": partial(write.as_csv, separator=";", decimal=",", unknown=""),
    "semicolons in cp1252": partial(write.as_csv, separator=";", decimal=",", encoding="cp1252"),
    "tsv": partial(write.as_csv, separator="\t", lineterminator="\n"),
    "tsv in utf-16": partial(write.as_csv, separator="\t", encoding="utf-16", unknown=""),
    "uci": write.as_uci,
    "workbook": write.as_workbook,
    "orange": write.as_orange,
    "arff": write.as_arff,
    "sparse arff": partial(write.as_arff, sparse=True),
}


def random_table(seed, words):
    rng = np.random.default_rng(seed)
    rows, names = rng.integers(3, 25), rng.choice(words, rng.integers(2, 7), replace=False).tolist()
    table = {}
    for name in names:
        is_class = name == names[-1]
        if is_class or rng.random() < 0.5:
            cells = rng.choice(rng.choice(words, 4), rows).astype(object)
            cells[0] = "word"  # without one, a column of NA and null has no kind
            column = pd.Series(cells, dtype="str")
        else:
            cells = rng.normal(size=rows) * 10.0 ** rng.integers(-9, 12) * (rng.random(rows) < 0.8)
            column = pd.Series([float(f"{cell:.9g}") for cell in cells])
        table[name] = column.mask((rng.random(rows) < 0.25) & (column.index > 0) & (not is_class))
    return pd.DataFrame(table)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::learnkit.DataWarning")
@pytest.mark.parametrize("form", FORMATS)
def test_random_tables_come_back_equal(form):
    for seed in range(30):
        table = random_table(seed, AWKWARD + BEYOND_1252 * ("1252" not in form))
        words = list(table.select_dtypes(exclude=float)) if form == "orange" else []  # NA is its ?
        X, y = lk.read(FORMATS[form](table), header=form != "uci", literal=words)
        if form == "uci":
            table.columns = [f"x{a}" for a in range(table.shape[1])]
        assert_frame_equal(X.join(y), table, check_exact=True, obj=f"table {seed}")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", lk.catalog().index)
def test_a_bundled_file_reads_as_it_loads(name):
    digits = ["deg_malig"] if name == "breast-cancer" else []  # only the catalog knows
    X, y = lk.read(bundled("data") / f"{name}.csv", symbolic=digits)
    assert_frame_equal(X, lk.load(name)[0])
    assert_series_equal(y, lk.load(name)[1])
