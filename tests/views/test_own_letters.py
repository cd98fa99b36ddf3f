"""One class is the whole letter: nothing else needs to know of it."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from test_tree_views import words
from tree_tables import random_table, shape, table

import learnkit as lk
from learnkit import views
from learnkit.trees import Classifying, Evaluating, Partitioning, Route
from learnkit.trees.packages import PACKAGES

X, y = table("A y / p no / q yes / q yes / q yes / ? no / ? yes")


class Biggest(Partitioning):
    letter, name, sentence = "b", "biggest branch", "send the case to the biggest branch"

    def send(self, fork):
        return Route(branch=fork.shares.argmax())


class Half(Partitioning):
    letter, name, sentence = "w", "half weight", "send on half of the case, in fractions"

    def send(self, fork):
        self.used = True
        return Route(spread=fork.shares / 2)


class Wary(Classifying):
    letter, name, sentence = "w", "half halts", "halt with half, and send half to the first branch"

    def send(self, fork):
        return Route(spread=np.eye(fork.test.n_outcomes)[0] / 2)


class Lowest(Evaluating):
    letter, name, sentence = "l", "lowest value", "fill in the lowest value"

    def fill(self, gaps):
        return gaps.values.min()


def test_a_new_partitioning_letter_is_traced_and_drawn(tmp_path):
    steps = lk.trace(lk.DecisionTree(("r", Biggest, "f")), X, y)
    (step,) = steps.filter("partition")
    assert steps.model.package_ == "rbf"
    assert step.ledger == (4, 2, 0, 0, 0, 0)
    assert step.to_frame().tail(2).values.tolist() == [[1, "placed", 0, 1]] * 2
    assert str(step).endswith("letter b (biggest branch) sends 2 to q.")
    assert steps.to_frame()["placed"].sum() == 2
    assert "A = q: yes  [no: 1, yes: 4]" in str(steps.model)

    why = steps.model.explain({"A": None})
    assert why.proba["yes"] == pytest.approx(3 / 4 * 4 / 5)
    assert "sends 0.75 of what came here to A = q" in str(why)
    assert "yes, with 60% of the vote" in words(lk.labs.weight_flow(steps.model, X.iloc[4]).draw())
    board = views.storyboard(steps)
    frames = [words(board.frame(at)) for at in range(len(board))]
    assert Biggest.sentence in frames[0] and "4 kept + 2 placed" in frames[2]
    lk.save_html(steps, tmp_path / "player.html")
    assert Biggest.sentence in words(views.view(lk.worksheet(steps.model, X, y)))


@pytest.mark.parametrize("prune", [False, True])
def test_on_symbols_the_biggest_branch_is_that_of_the_most_common_value(prune):
    X, y = random_table(1, rows=80)
    X = X.map(str, na_action="ignore").drop(columns="many")
    own, common = (lk.DecisionTree(("r", each, "f"), prune=prune) for each in (Biggest(), "c"))
    assert shape(own.fit(X, y)) == shape(common.fit(X, y))


def test_the_ledger_follows_a_letter_that_sends_on_a_part():
    (step,) = lk.trace(lk.DecisionTree(("r", Half, "f")), X, y).filter("partition")
    assert (step.ledger.split, step.ledger.dropped, step.ledger.passed_on) == (1, 1, 5)
    assert str(step).endswith("sends 0.25 to p and 0.75 to q, and drops 1.")


def test_a_classifying_letter_may_halt_a_part():
    model = lk.DecisionTree(("r", "i", Wary)).fit(X, y)
    why = model.explain({"A": None})
    assert why.proba["no"] == pytest.approx(1 / 2 * 1 + 1 / 2 * 2 / 6)
    assert [reason.share for reason in why.reasons] == [0.5, 0.5]
    flow = words(lk.labs.weight_flow(model, {"A": None}).draw())
    assert "half halts" in flow and "no, with 67% of the vote" in flow


def test_an_evaluating_letter_may_fill():
    step = lk.trace(lk.DecisionTree((Lowest, "f", "f")), X, y)[1]
    assert step.counts(0).tolist() == [[2, 1], [0, 3], [0, 0]]
    assert step.gains.loc["A", "gain"] == pytest.approx(0.9183 / 2, abs=1e-4)


def test_a_letter_is_cloned_and_a_copy_is_fitted():
    letter = Half()
    model = lk.DecisionTree(("r", letter, "f")).fit(X, y)
    assert model.letters_.partitioning.used and not hasattr(letter, "used")
    assert str(clone(model).fit(X, y)) == str(model)
    grid = {"package": ["rff", ("r", Biggest(), "f")]}
    assert GridSearchCV(model, grid, cv=2, error_score="raise").fit(X, y).best_score_ > 0
    assert len(PACKAGES) == 100


def letter_with(kind=Partitioning, **members):
    return type("Mine", (kind,), {"letter": "m", "name": "mine", "sentence": "do"} | members)


@pytest.mark.parametrize(
    ("package", "message"),
    [
        ("rbf", "is not valid"),
        ((Biggest, "f", "f"), "at its place in a tuple"),
        (("r", Biggest, "u"), "u together or not at all"),
        (("r", letter_with(letter="f"), "f"), "'f' is taken"),
        (("r", letter_with(sentence=None), "f"), "a name and a sentence"),
        (("r", letter_with(send=lambda *_: 0), "f"), "returned 0 at the test A"),
        (("r", letter_with(send=lambda *_: Route(branch=2)), "f"), "from 0 to 1"),
        (("r", letter_with(send=lambda *_: Route(branch=0.5)), "f"), "from 0 to 1"),
        (("r", letter_with(send=lambda *_: Route(spread=[1])), "f"), "2 shares"),
        (("r", letter_with(send=lambda *_: Route(value=np.nan)), "f"), "a known value"),
        (("r", letter_with(send=lambda _, f: Route(value=f.guess())), "f"), "asks_shapiro"),
        (("r", "f", letter_with(Classifying, send=lambda *_: Route(spread=[1, 1]))), "more than"),
        (("r", "f", letter_with(Classifying, send=lambda _, f: f.draw([1, 1]))), "cannot draw"),
    ],
)
def test_a_wrong_letter_is_told_what_is_wrong(package, message):
    with pytest.raises(ValueError, match=message):
        lk.DecisionTree(package).fit(X, y).predict(X)
