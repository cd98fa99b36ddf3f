import numpy as np
import pytest
from random_tables import ROUTINES

import learnkit as lk

CATALOG = lk.catalog()


@pytest.mark.parametrize("name", CATALOG.index)
def test_each_set_is_as_the_catalog_says(name):
    X, y = lk.load(name)
    numeric = X.select_dtypes("number").shape[1]
    found = [len(X), numeric, X.shape[1] - numeric, y.nunique(), X.isna().sum().sum(), y.name]
    listed = CATALOG.loc[
        name, ["rows", "numeric", "symbolic", "classes", "unknown_cells", "target"]
    ]
    assert found == listed.tolist()
    assert CATALOG.loc[name, "credit"]


def test_a_misspelt_name_lists_the_sets():
    with pytest.raises(ValueError, match="'horse-colic'"):
        lk.load("horse_colic")


@pytest.mark.slow
@pytest.mark.parametrize("rate", [0, 0.3])
@pytest.mark.parametrize("name", CATALOG.index)
def test_all_six_routines_and_the_combiner_fit_each_set(name, rate):
    X, y = lk.load(name)
    if name == "chess" and rate:  # Fraction takes half a minute on the whole of it
        X, y = X[::8], y[::8]
    X = lk.missingize(X, rate)
    model = lk.MetaCombiner(folds=2, progress=False).fit(X, y)
    assert list(model.base_) == ROUTINES
    for classifier in [model, *model.base_.values()]:
        np.testing.assert_allclose(classifier.predict_proba(X).sum(axis=1), 1)
