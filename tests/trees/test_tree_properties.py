"""What must hold of every tree, on seeded random tables, and at the limits."""

import pickle

import numpy as np
import pandas as pd
import pytest
from tree_tables import blanked_weather, random_table, shape, table

import learnkit as lk
from learnkit.core import limits
from learnkit.trees.packages import PACKAGES

# Every letter is among these.
SOME = ["rif", "ssh", "ccc", "rps", "iff", "rac", "ruu"]


@pytest.mark.slow
def test_there_are_100_packages_and_all_fit_labor():
    X, y = lk.load("labor")
    assert len(set(PACKAGES)) == 100
    for package in PACKAGES:
        model = lk.DecisionTree(package).fit(X, y)
        assert model.n_nodes_ > 1
        np.testing.assert_allclose(model.predict_proba(X).sum(axis=1), 1)


def test_on_complete_data_all_packages_grow_the_same_tree():
    X, y = random_table(1, unknown=0)
    shapes = [shape(lk.DecisionTree(package).fit(X, y)) for package in PACKAGES]
    assert len(shapes[0]) > 5
    assert all(each == shapes[0] for each in shapes)


@pytest.mark.parametrize("package", SOME)
def test_the_ledger_accounts_for_all_weight(package):
    dropped = extra = 0
    for seed in range(4):
        X, y = random_table(seed)
        weights = np.random.default_rng(seed).uniform(0.5, 2, len(X))
        steps = lk.trace(lk.DecisionTree(package), X, y, weights)
        nodes, ledgers = steps.model.nodes_, []
        for step in steps.filter("partition"):
            children = [nodes[child].weight for child in step.node.children]
            assert sum(step.ledger[:5]) == pytest.approx(step.node.weight)
            assert step.ledger.passed_on == pytest.approx(sum(children))
            assert step.to_frame().iloc[:, 2:].sum().tolist() == pytest.approx(children)
            ledgers.append(step.ledger)
        lost, made = sum(each.dropped for each in ledgers), sum(each.extra for each in ledgers)
        assert steps.model.to_frame()["cover"].sum() == pytest.approx(weights.sum() - lost + made)
        dropped, extra = dropped + lost, extra + made
    assert (dropped > 0, extra > 0) == (package[1] == "i", package[1] == "a")


@pytest.mark.slow
@pytest.mark.parametrize("prune", [False, True])
@pytest.mark.parametrize("package", SOME)
def test_tracing_changes_nothing_and_explanations_add_up(package, prune):
    X, y = random_table(SOME.index(package), rows=70)
    model = lk.DecisionTree(package, prune=prune).fit(X, y)
    steps = lk.trace(model, X, y)
    assert shape(steps.model) == shape(model)
    assert steps.to_frame()["text"].str.endswith(".").all()
    new = random_table(99, unknown=0.5, rows=6)[0]
    for (_, row), proba in zip(new.iterrows(), model.predict_proba(new), strict=True):
        why = model.explain(row)
        assert why.proba.to_numpy() == pytest.approx(proba)
        lighter = [
            path for reason in why.reasons if reason.kind == "note" for path in reason.because
        ]
        total = np.zeros(len(proba))
        for path in (reason for reason in (*why.reasons, *lighter) if reason.kind == "path"):
            node = model.nodes_[0]
            for _, outcome in path.detail:
                node = model.nodes_[node.children[outcome]]
            total += path.share * node.proba
        assert total == pytest.approx(proba)


@pytest.mark.parametrize("package", [p for p in SOME if p[1] != "p"])
def test_weight_two_is_the_row_twice(package):
    X, y = random_table(7)
    times = np.random.default_rng(7).integers(0, 3, len(X))
    rows = np.arange(len(X)).repeat(times)
    for prune in (False, True):
        weighted = lk.DecisionTree(package, prune=prune).fit(X, y, times)
        repeated = lk.DecisionTree(package, prune=prune).fit(X.iloc[rows], y.iloc[rows])
        assert shape(weighted) == shape(repeated)


@pytest.mark.slow
@pytest.mark.parametrize("package", SOME)
def test_the_pruning_steps_lead_to_the_model(package):
    verdicts = set()
    for seed in range(4):
        X, y = random_table(seed, rows=120)
        steps = lk.trace(lk.DecisionTree(package, prune=True), X, y)
        nodes = {step.number: step.node for step in steps.filter("partition", "leaf")}
        assert len(nodes) == steps.model.n_grown_ >= steps.model.n_nodes_
        for step in steps.filter("collapse", "prune"):
            nodes |= step.changes
            verdicts.add(step.verdict)
        for number, node in steps.model.nodes_.items():
            assert repr(nodes[number]._replace(common=node.common)) == repr(node)
            assert not (node.test and np.isnan(node.common))
        if package[1] not in "ia":
            assert steps.model.to_frame()["cover"].sum() == pytest.approx(len(X))
    assert {"keep", "leaf"} <= verdicts


def test_steps_come_in_the_order_of_the_recursion():
    steps = lk.trace(lk.DecisionTree(), *lk.load("weather-nominal"))
    assert steps.kinds == ["start", "evaluate", "partition", "leaf", "done"]
    assert [step.number for step in steps.filter("partition", "leaf")] == [0, 1, 2, 4, 5, 3, 6, 7]


def test_an_explanation_tells_what_became_of_each_unknown():
    X, y = blanked_weather()
    case = {"outlook": "foggy", "temperature": None, "humidity": "high", "windy": "TRUE"}
    told = {
        p: str(lk.DecisionTree(p).fit(X, y).explain(case)) for p in ("rcc", "rfh", "rss", "ruu")
    }
    assert all("outlook = foggy was never seen in training" in text for text in told.values())
    assert "most common value here, sunny" in told["rcc"]
    assert "halts here" in told["rfh"]
    assert "asks the tree for outlook" in told["rss"]
    assert "takes the branch for unknowns" in told["ruu"]
    assert "temperature is unknown" in told["rfh"]


def test_the_table_of_rules_joins_bounds():
    X = pd.DataFrame({"x": [1, 2, 3, 4, 5, 6.0]})
    rules = lk.DecisionTree().fit(X, list("aabbaa")).to_frame()
    assert rules["text"].tolist() == [
        "IF x <= 2.5 THEN class = a",
        "IF 2.5 < x <= 4.5 THEN class = b",
        "IF x > 4.5 THEN class = a",
    ]
    assert rules["cover"].tolist() == [2, 2, 2]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::learnkit.DataWarning")
def test_a_very_deep_tree_meets_no_recursion_error():
    X, y = pd.DataFrame({"x": np.arange(1100.0)}), np.arange(1100) % 2
    model = pickle.loads(pickle.dumps(lk.DecisionTree().fit(X, y)))
    assert max(line.count("|") for line in str(model).splitlines()) > 1000
    assert (model.predict(X) == y).all()
    assert model.explain(X.iloc[-1]).prediction == 1
    assert len(model.to_frame()) == 1100
    assert "decision tree" in model._repr_mimebundle_()["text/html"]


def test_a_tree_past_the_node_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TREE_NODES", 300)
    X, y = lk.load("horse-colic")
    assert lk.DecisionTree("rff").fit(X, y).n_nodes_ < 300
    with pytest.raises(ValueError, match="limit of 300 nodes.*min_weight.*does not copy cases"):
        lk.DecisionTree("raf").fit(X, y)


@pytest.mark.parametrize("package", ["rfu", "ruf", "xff", "RFF", "rf", "", None, ["r", "f", "f"]])
def test_an_invalid_package_is_told_the_letters(package):
    with pytest.raises(ValueError, match="(?s)r  reduce the gain.*h  halt.*u together or not"):
        lk.DecisionTree(package).fit(*blanked_weather())


@pytest.mark.parametrize(
    ("name", "value"), [("min_weight", 0), ("prune", "yes"), ("confidence", 0.6), ("max_depth", 0)]
)
def test_an_invalid_parameter_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        lk.DecisionTree(**{name: value}).fit(*blanked_weather())


def test_tiny_weights_get_a_warning():
    X, y = blanked_weather()
    with pytest.warns(lk.DataWarning, match="scale them up"):
        assert lk.DecisionTree().fit(X, y, np.full(14, 0.1)).n_nodes_ == 1


def test_shapiro_refuses_a_column_with_more_values_than_a_class_may_have():
    X = pd.DataFrame({"town": [f"t{i % 300}" for i in range(600)]})
    with pytest.raises(ValueError, match="'town' has 300 values"):
        lk.DecisionTree("rsf").fit(X, np.arange(600) % 2)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.filterwarnings("ignore::learnkit.DataWarning")
@pytest.mark.parametrize("package", SOME)
def test_columns_that_cannot_be_tested_or_guessed(package):
    X, y = table("A y" + " / p a" * 6 + " / q b" * 5 + " / ? b" * 2)
    alone = lk.DecisionTree(package, prune=True).fit(X, y)
    X["none"], X["same"] = np.nan, 1.0
    X["name"] = [None, *"abcdefghijkl"]
    X["huge"] = [1e308, -1e308, np.nan] * 4 + [0]
    model = lk.DecisionTree(package, prune=True).fit(X, y)
    assert str(model.nodes_[0].test) == str(alone.nodes_[0].test) == "A"
    assert model.explain(dict.fromkeys(X)).proba.sum() == pytest.approx(1)
    assert alone.explain({"A": None}).proba.sum() == pytest.approx(1)


@pytest.mark.parametrize("mixed", [False, True])
def test_trees_are_base_learners_in_the_combiner(mixed):
    X, y = lk.load("labor")
    base = [(package, lk.DecisionTree(package)) for package in ("rff", "rss", "ruu")]
    base += [("rules", lk.CN4())] * mixed
    steps = lk.trace(lk.MetaCombiner(base, meta=lk.DecisionTree(), folds=3), X, y)
    model = steps.model
    assert list(model.meta_table_)[:-1] == [name for name, _ in base]
    assert (model.meta_table_["rff"] == y).mean() > 0.6
    why = model.explain(X.iloc[1])
    assert why.proba.to_numpy() == pytest.approx(model.predict_proba(X.iloc[[1]])[0])
    kinds = {reason.kind for top in why.reasons for _, reason in top.walk()}
    assert {"decision", "path", "unknown"} <= kinds
    assert "reaches a leaf" in why._repr_html_()


def test_the_draws_of_p_depend_on_the_seed_and_the_path_alone():
    X, y = random_table(4, rows=150)
    whole = lk.trace(lk.DecisionTree("rpf"), X, y).filter("partition")
    # Without the deep nodes, fewer draws come before each of the others.
    top = lk.trace(lk.DecisionTree("rpf", max_depth=3), X, y).filter("partition")
    sent = {step.subsets.cases.path: step.sent(0).tolist() for step in whole}
    assert len(whole) > len(top) > 3
    assert all(step.sent(0).tolist() == sent[step.subsets.cases.path] for step in top)


def test_max_depth_makes_leaves_and_says_why():
    steps = lk.trace(lk.DecisionTree(max_depth=1), *lk.load("weather-nominal"))
    assert [step.why for step in steps.filter("leaf")] == ["pure", "deep", "deep"]
    assert "as deep as max_depth allows (no: 2, yes: 3)" in str(steps[4])


@pytest.mark.parametrize("prune", [False, True])
def test_empty_branches_are_counted_but_not_stored(prune, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TREE_NODES", 4000)
    random = np.random.default_rng(0)
    X = "v" + pd.DataFrame(random.integers(0, 300, (2000, 10))).astype(str).add_prefix("c")
    y = random.integers(0, 2, 2000)
    model = lk.DecisionTree(min_weight=1, prune=prune).fit(X, y)
    assert model.n_grown_ > 80_000 and len(pickle.dumps(model)) < 1_000_000
    if not prune:
        assert model.score(X, y) > 0.99
        assert model.n_nodes_ == len(list(model.nodes_)) == max(model.nodes_) + 1
        assert model.n_nodes_ not in model.nodes_


@pytest.mark.filterwarnings("ignore::learnkit.DataWarning")
@pytest.mark.parametrize("package", ["rff", "sss"])
def test_a_fitted_tree_holds_no_names_and_no_table(package):
    X, y = random_table(2)
    X = X.assign(name=[f"Patient {i}" for i in X.index]).rename(index="Row {}".format)
    stored = pickle.dumps(lk.DecisionTree(package, prune=True).fit(X, y.to_numpy()))
    assert not any(word in stored for word in (b"Patient", b"Row ", b"Table", b"DataFrame"))


def test_descend_sends_all_rows_at_once():
    X, y = random_table(3)
    model = lk.DecisionTree().fit(X, y)
    proba = np.zeros((len(X), len(model.classes_)))
    for visit in model.descend(X[X.columns[::-1]]):
        assert visit.arrived.weights.sum() == pytest.approx(model.nodes_[visit.number].weight)
        if visit.stopped:
            votes = np.outer(visit.stopped.weights, model.nodes_[visit.number].proba)
            proba[visit.stopped.rows] += votes
    np.testing.assert_allclose(proba, model.predict_proba(X))
