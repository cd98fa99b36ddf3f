"""The three learners are real scikit-learn classifiers."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks

import learnkit as lk

LEARNERS = [
    lk.CN4(),
    lk.CN4("fraction", prune=True),
    lk.DecisionTree(),
    lk.MetaCombiner([("rules", lk.CN4(max_length=2)), ("tree", lk.DecisionTree())], folds=2),
]


def exceptions(learner):
    if isinstance(learner, lk.MetaCombiner):
        reason = "a repeated row can fall in two folds, but a row of weight 2 falls in one"
        return {"check_sample_weight_equivalence_on_dense_data": reason}
    return {}


@pytest.mark.filterwarnings("ignore::learnkit.DataWarning")
@parametrize_with_checks(LEARNERS, expected_failed_checks=exceptions)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_a_grid_search_over_a_pipeline_survives_pickling():
    X, y = lk.load("labor")
    pipeline = make_pipeline(FunctionTransformer(), lk.CN4())
    search = GridSearchCV(pipeline, {"cn4__routine": ["ignore", "missing"]}, cv=3)
    with pytest.warns(lk.DataWarning, match="left no example"):
        search.fit(X, y)
    assert search.best_params_ == {"cn4__routine": "missing"}
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(search)).predict(X), search.predict(X))


@pytest.mark.slow
def test_a_script_loads_no_widgets_and_no_plots():
    script = (
        "import sys, learnkit as lk; X, y = lk.load('labor');"
        "lk.MetaCombiner(folds=2).fit(X, y); lk.DecisionTree().fit(X, y);"
        "assert not {'ipywidgets', 'matplotlib'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
