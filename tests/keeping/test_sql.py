"""The SQL, run in SQLite and DuckDB, equals predict."""

import csv
import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pytest
from awkward_models import RULES, TREES, awkward_table, short
from sklearn.base import clone

import learnkit as lk
from learnkit.core import sql
from learnkit.core.datasets import bundled

pytestmark = pytest.mark.filterwarnings("ignore::learnkit.DataWarning")


def is_refused(learner):
    if isinstance(learner, lk.DecisionTree):
        return learner.package.endswith("s")
    ordered = learner.ordered or learner.prune
    return learner.routine in ("random", "neighbours") or (
        learner.routine == "fraction" and ordered
    )


def run(model, X, declared="", **options):
    """In SQLite, whose columns keep any cell as it is given unless a type is declared."""
    with closing(sqlite3.connect(":memory:")) as database:
        names = ", ".join('"' + str(name).replace('"', '""') + f'" {declared}' for name in X)
        database.execute(f'CREATE TABLE "my ""cases""" ({names})')
        rows = X.astype(object).where(X.notna(), None).to_numpy().tolist()
        database.executemany(
            f'INSERT INTO "my ""cases""" VALUES ({",".join("?" * X.shape[1])})', rows
        )
        return pd.read_sql(model.to_sql(("main", 'my "cases"'), **options), database)


def in_duckdb(model, X):
    with duckdb.connect(config={"threads": 1}) as database:
        database.register("cases", X.astype(object).where(X.notna(), None))
        return [row[-1] for row in database.execute(model.to_sql("cases")).fetchall()]


def assert_agree(model, X, expected):
    assert run(model, X)["prediction"].tolist() == expected
    assert in_duckdb(model, X) == expected


def as_text(X, rng):
    """Each cell as text, and each unknown as some program writes it."""
    markers = rng.choice(["?", "", " ?", "NA", "#N/A", "-999", "-999.0", "n.d."], X.shape)
    return X.astype(object).map(str).where(X.notna(), markers)


@pytest.mark.parametrize(
    ("seed", "learner"), list(enumerate(m for m in RULES + TREES if not is_refused(m))), ids=short
)
def test_sql_equals_predict_however_the_cells_are_stored(seed, learner):
    X, y, new, _ = awkward_table(seed)
    X.attrs["reading"] = {"unknown": ["-999", "n.d."]}
    model, cases = clone(learner).fit(X, y), pd.concat([new, lk.missingize(new, 0.6)])
    expected, text = model.predict(cases).tolist(), as_text(cases, np.random.default_rng(seed))
    numbers = cases.astype(dict.fromkeys(cases.columns[[2, 3, 5]], float))
    numbers = numbers.fillna(dict.fromkeys(cases.columns[[2, 3, 5]], -999))
    assert list(run(model, cases)) == [*X, "prediction"]
    assert run(model, cases, "TEXT")["prediction"].tolist() == expected
    assert_agree(model, numbers if seed % 2 else cases, expected)
    assert_agree(model, text, expected)
    assert model.predict(text).tolist() == model.predict(numbers).tolist() == expected


def test_a_file_imported_as_text_gives_the_classes_of_the_file():
    path = bundled("data") / "credit-approval.csv"
    X, y = lk.read(path)
    model, (names, *rows) = lk.CN4("common").fit(X, y), csv.reader(path.read_text().splitlines())
    assert_agree(model, pd.DataFrame(rows, columns=names), model.predict(X).tolist())


@pytest.mark.parametrize(
    "values", [["1", "2", "04"], [1, 2, 4], [0.1 + 0.2, 1e-5, 7.0], ["1", "2", "5more"]], ids=str
)
def test_codes_may_be_stored_as_text_or_as_numbers(values):
    X, y = pd.DataFrame({"code": pd.Categorical(values)}), [*"pqr"]
    model = lk.DecisionTree().fit(X, y)
    for declared in ("INTEGER", "REAL", "TEXT"):
        assert run(model, X, declared)["prediction"].tolist() == y
    assert in_duckdb(model, X) == y


def test_padding_is_trimmed_as_the_reader_trims_it():
    model = lk.CN4().fit(pd.DataFrame({"n": [1, 1, 9, 9], "c": [*"uvuv"]}), [*"pqrs"])
    X = pd.DataFrame({"n": ["1\r", "\t1", "9\xa0", " 9"], "c": ["u\r", "\xa0v", "u\t", "v "]})
    assert model.predict(X).tolist() == [*"pqrs"]
    assert_agree(model, X, [*"pqrs"])


@pytest.mark.parametrize("marks", [".,", ",."])
def test_numbers_are_read_with_the_decimal_mark_of_training(marks):
    def written(text):
        return text.translate(str.maketrans(".,", marks))

    lines = written("pay;k\n0.1;a\n0.5;b\n1.5;c\n1,100.5;d\n1,300;e\n?;unknown")
    model = lk.CN4().fit(*lk.read(lines.encode()))
    cells = ["0.125", "-1,234", "1.234", "1,150", "1,234,567", "1,234.5", "1150.125", "1 150"]
    junk = ["65+", "10-20", "1.2.3", "-", ".", "e5", "about 3"]
    X = pd.DataFrame({"pay": [*map(written, cells), *junk]})
    assert_agree(model, X, [*"aacdeedd"] + ["unknown"] * len(junk))
    assert model.predict(X[: len(cells)]).tolist() == [*"aacdeedd"]
    assert_agree(model, pd.DataFrame({"pay": [1.234, 1234.0]}), [*"ce"])


def test_a_threshold_keeps_all_its_digits():
    x = np.random.default_rng(0).random(20) * 10.0 ** np.arange(-10, 10)
    X, y = pd.DataFrame({"x": [*x, *np.nextafter(x, np.inf)]}), ["p"] * 20 + ["q"] * 20
    assert_agree(lk.DecisionTree("rcc").fit(X, y), X, y)


@pytest.mark.parametrize("name", ["true", "false", "class", "votes", "s", "w", "t"])
def test_a_column_may_have_a_name_that_the_statement_uses(name):
    X, y = pd.DataFrame({name: [7, 8, 5, 6]}), [False, False, True, True]
    assert_agree(lk.CN4().fit(X, y), X, y)


def test_the_text_grows_in_step_with_the_classes_and_has_a_limit(monkeypatch):
    X, y = pd.DataFrame({"x": [f"v{i}" for i in range(200)] * 2}), list(range(200)) * 2
    model = lk.DecisionTree().fit(X, y)
    assert len(model.to_sql("cases")) < 250 * 200
    assert_agree(model, X[:200], y[:200])
    monkeypatch.setattr(sql, "MOST_CONDITIONS", 199)
    with pytest.raises(ValueError, match="200 conditions, past the limit of 199.*prune=True"):
        model.to_sql("cases")


@pytest.mark.slow
@pytest.mark.parametrize("learner", [lk.CN4(), lk.CN4("fraction"), lk.DecisionTree()], ids=short)
@pytest.mark.parametrize("name", ["horse-colic", "primary-tumor"])
def test_large_models_on_real_tables(learner, name):
    X, y = lk.load(name)
    model = clone(learner).fit(X[::2], y[::2])
    assert run(model, X)["prediction"].tolist() == model.predict(X).tolist()


@pytest.mark.parametrize("learner", list(filter(is_refused, RULES + TREES)), ids=short)
def test_a_refusal_names_what_sql_can_say(learner):
    with pytest.raises(ValueError, match="SQL cannot say.*('missing'|'rff')"):
        clone(learner).fit(*lk.load("weather-nominal")).to_sql("cases")


@pytest.mark.parametrize("learner", [lk.CN4(), lk.CN4(ordered=True), lk.DecisionTree()], ids=short)
def test_a_model_with_no_test_and_a_name_that_is_taken(learner):
    X = pd.DataFrame({"prediction": [1, 1, 1]})
    model = clone(learner).fit(X, ["a", "b", "b"])
    assert run(model, X, column="guess")["guess"].tolist() == ["b"] * 3
    with pytest.raises(ValueError, match="column="):
        model.to_sql("cases")


def test_a_lost_column_is_an_error_and_never_a_text():
    X, y = lk.load("weather-nominal")
    with pytest.raises(Exception, match="no such column"):
        run(lk.DecisionTree().fit(X, y), X.drop(columns="outlook"))


@pytest.mark.parametrize(
    "cells",
    [
        ["1\xa0200,50", "900,25", "800"],
        ["1\u202f200,50", "900,25", "800"],
        ["1'200.50", "900.25", "800"],
        ["−5,5", "2,5", "8"],
        ["cafe\u0301", "tea", "water"],
    ],
)
def test_sql_reads_typeset_text_as_the_reader_does(cells):
    rows = ["pay;k", *map("{};{}".format, cells, "pqq")]
    model = lk.DecisionTree().fit(*lk.read("\n".join(rows).encode()))
    assert_agree(model, pd.DataFrame({"pay": cells}), list("pqq"))
