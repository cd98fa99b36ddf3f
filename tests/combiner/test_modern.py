import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import learnkit as lk
from learnkit import views

AWKWARD = pd.DataFrame(
    {
        "name": [f"Patient {n}" for n in range(24)],
        "dose": pd.array([1, 2, None, 9, 8, 7] * 4, "Int64"),
        "ward": pd.array(["a", None, "a", "b", "b", None] * 4, "string"),
        "pain": [True, None, True, False, False, False] * 4,
        "grade": pd.Categorical([*"llm", None, *"hh"] * 4, [*"lmh"], ordered=True),
        7: np.nan,
    }
)
LABELS = list("pppqqq") * 4
pytestmark = pytest.mark.filterwarnings("ignore:Column 'name'")


@pytest.mark.parametrize("name", list(lk.baselines()))
def test_a_baseline_takes_any_table_as_it_is(name):
    model = lk.baselines()[name].fit(AWKWARD, LABELS)
    proba = model.predict_proba(AWKWARD)
    np.testing.assert_allclose(model.predict_proba(AWKWARD.iloc[:, ::-1]), proba)
    alone = AWKWARD.iloc[[2]].astype(object)
    np.testing.assert_allclose(model.predict_proba(alone), proba[[2]])
    assert b"Patient" not in pickle.dumps(model)


def test_the_regression_equals_one_written_by_hand():
    X, y = lk.load("labor")
    numbers = list(X.select_dtypes("number"))
    symbols = [name for name in X if name not in numbers]
    filling = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler())
    encoding = make_column_transformer((filling, numbers), (OneHotEncoder(), symbols))
    by_hand = make_pipeline(encoding, LogisticRegression(max_iter=300)).fit(X, y)
    ours = lk.baselines()["logistic"].fit(X, y)
    np.testing.assert_allclose(ours.predict_proba(X), by_hand.predict_proba(X), atol=1e-6)


@pytest.mark.slow
def test_the_modern_combiner_is_traced_drawn_and_explained():
    trace = lk.trace(lk.MetaCombiner("modern", "weighted", 2), AWKWARD, LABELS)
    why = trace.model.explain(AWKWARD.iloc[2])
    np.testing.assert_allclose(why.proba, trace.model.predict_proba(AWKWARD)[2])
    assert "dose is unknown, so it is filled with the training median, 7." in str(why)
    assert all("forest" in views.still(thing) for thing in (trace, trace.model, why))
    assert b"Patient" not in pickle.dumps(trace.model)


@pytest.mark.slow
def test_the_modern_combiner_bears_a_fold_with_one_class():
    X, y = pd.DataFrame({"x": [1, 2, 3, 9]}), list("aaab")
    model = lk.MetaCombiner("modern", "weighted", 2, class_weight="balanced").fit(X, y)
    assert list(model.predict(X)) == y


def test_a_baseline_finds_columns_by_name_and_warns_of_a_respelt_value():
    X, y = lk.load("weather-numeric")
    frame = pl.DataFrame(X.to_dict("list"))
    model = lk.baselines()["logistic"].fit(frame, y)
    np.testing.assert_allclose(model.predict_proba(frame[:, ::-1]), model.predict_proba(X))
    with pytest.warns(lk.DataWarning, match="outlook.*Sunny"):
        model.predict(X.replace("sunny", "Sunny"))


@pytest.mark.parametrize("name", list(lk.baselines()))
def test_a_baseline_takes_the_labels_of_cut_and_names_its_features(name):
    bands = pd.cut(pd.Series([12, 12, 12, 3, 3, 3] * 4), [2, 10, 20])
    model, plain = (lk.baselines()[name].fit(AWKWARD, y) for y in (bands, bands.cat.codes))
    assert list(model.classes_) == list(bands.cat.categories)
    assert list(model.predict(AWKWARD)) == list(bands.cat.categories[plain.predict(AWKWARD)])
    assert model.score(AWKWARD, bands) == plain.score(AWKWARD, bands.cat.codes)
    features = model[:-1].get_feature_names_out()
    assert len(features) == model[:-1].transform(AWKWARD).shape[1]
    assert "dose" in features[0] and not any("name" in feature for feature in features)
