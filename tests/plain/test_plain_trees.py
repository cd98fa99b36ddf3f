"""The engine grows the same trees as the plain learner, under every package."""

import numpy as np
import pandas as pd
import pytest
from plain_tables import rows_of
from tree_tables import blanked_weather, random_table

import learnkit as lk
from learnkit import plain

pytestmark = pytest.mark.filterwarnings("ignore::learnkit.DataWarning")

ENDINGS = ["uu", *(second + third for second in "iscfa" for third in "scfh")]
WITHOUT_DRAWS = [first + ending for first in "irsc" for ending in ENDINGS]


def assert_same(engine, number, node):
    fast = engine.nodes_[number]
    assert fast.counts == pytest.approx(list(node.counts.values()))
    assert len(fast.children) == len(node.branches)
    if node.branches:
        threshold = fast.test.threshold if fast.test.attribute.numeric else None
        assert fast.test.attribute.name == node.test.attribute
        assert threshold == node.test.threshold
    for child, branch in zip(fast.children, node.branches.values(), strict=True):
        assert_same(engine, child, branch)


def compare(package, X, y, cases):
    engine = lk.DecisionTree(package).fit(X, y)
    tree = plain.trees.learn(rows_of(X), y.tolist(), package)
    assert tree.root.branches
    assert_same(engine, 0, tree.root)
    expected = [list(plain.trees.classify(tree, row).values()) for row in rows_of(cases)]
    np.testing.assert_allclose(engine.predict_proba(cases), expected, atol=1e-9)


@pytest.mark.parametrize("package", WITHOUT_DRAWS)
def test_the_engine_is_the_plain_learner(package):
    seed = WITHOUT_DRAWS.index(package)
    cases = random_table(seed + 1000, unknown=0.4, rows=12)[0]
    cases.loc[0, "four"] = "never seen"
    compare(package, *random_table(seed), cases)


@pytest.mark.parametrize("package", ["rff", "ccc", "iuu"])
def test_they_agree_on_a_real_table(package):
    X, y = lk.load("labor")
    compare(package, X[:40], y[:40], X)


def test_p_draws_one_branch_for_each_case_by_the_shares():
    rows = [{"a": cell} for cell in [*"pppq", *[None] * 400]]
    labels = [*"xxxy", *"x" * 400]
    branches = plain.trees.learn(rows, labels, "ipf").root.branches
    engine = lk.DecisionTree("ipf").fit(pd.DataFrame(rows), labels)
    slow = [branch.counts["x"] for branch in branches.values()]
    fast = [engine.nodes_[child].counts[0] for child in engine.nodes_[0].children]
    for p, q in slow, fast:
        assert p + q == 403 and p == int(p) == pytest.approx(3 + 400 * 3 / 4, abs=30)


def test_the_weather_case_by_hand():
    X, y = blanked_weather()
    tree = plain.trees.learn(rows_of(X), y.tolist())
    _, gain, split = plain.trees.best_on("outlook", tree.training.examples, tree)
    assert (gain, split) == pytest.approx((0.199041, 1.809200), abs=1e-6)


@pytest.mark.parametrize("package, which", [("xff", "first"), ("rxf", "second"), ("rfx", "third")])
def test_a_wrong_letter_is_named(package, which):
    rows = [{"a": cell} for cell in [*"ppqq", None]]
    with pytest.raises(ValueError, match=f"The {which} letter"):
        plain.trees.classify(plain.trees.learn(rows, list("xxyyx"), package), {"a": None})


@pytest.mark.parametrize("package", ["rf", "random"])
def test_a_package_of_another_length_is_refused(package):
    with pytest.raises(ValueError, match="three letters"):
        plain.trees.learn([{"sky": "sun"}], ["go"], package)
