"""What lessons 2 to 4 and 11 work by hand or say in prose, beside what the learners do."""

import re

import numpy as np
import pandas as pd
import pytest
from lesson_cells import prose_of, run, saved_output
from scipy.stats import chi2, entropy

import learnkit as lk
from learnkit import views
from learnkit.trees.pruning import expected_errors


@pytest.mark.parametrize(
    ("name", "by_hand"),
    [
        ("whole-search", [1, 2]),
        ("fraction-predicts", [2 / 3, 4 / 7]),
        ("hole-in-a-number", [20.5, 11, 1 / 3]),
        ("count-the-unknowns", 4),
        ("na-among-words", [2, 0, 1]),
        ("profit-in-bits", 4.2),
        ("review-the-list", [15.73, 15.38]),
        ("keep-or-leaf", [2.99, 2.39, "leaf"]),
        ("ask-the-neighbours", 5),
        ("route-the-unknowns", ["left", 0.61]),
    ],
)
def test_the_learner_gives_the_answer_that_was_worked_by_hand(name, by_hand):
    assert lk.check(name, by_hand)


def test_lessons_2_and_3_each_ask_a_whole_run():
    covering = views.storyboard(run("02", "days =", "ask=True")["unordered"])
    assert f"of the {len(covering.asks())} questions" in prose_of("02")
    search = views.storyboard(run("03", "ask=True")["quiz"])
    asked = {
        (search.trace[at].kind, getattr(search.trace[at], "improved", None)) for at in search.asks()
    }
    assert asked == {("level", True), ("level", False), ("rule", None)}  # wins, has hope, goes


def test_the_three_equal_rules_rank_as_lesson_3_says():
    X, y = lk.load("weather-nominal")
    level = lk.trace(lk.CN4(ordered=True), X, y).filter("level")
    tied = next(s.candidates[:3] for s in level if s.best.score == pytest.approx(4 / 5))
    assert [str(c.path[-1]) for c in tied[:2]] == ["outlook = rainy", "outlook = sunny"]
    assert {(round(c.score, 9), c.cover) for c in tied} == {(0.8, 3)}


def test_the_points_of_significance_are_the_chi_square_ones():
    assert all(f"{point:.2f}" in prose_of("03") for point in chi2.ppf(0.95, [1, 2]))
    assert " 5% " in saved_output("03", "multinomial")


def test_the_pieces_of_a_new_day_vote_as_by_hand():
    names = run("04", "smudged =", "new_day =")
    rules = [lk.CN4("fraction", ordered=o).fit(names["X"], names["y"]) for o in (False, True)]
    no = [model.explain(names["new_day"]).proba["no"] for model in rules]
    assert no == pytest.approx([25 / 41, 10 / 14])


def test_the_fourth_parcel_is_treated_as_by_hand(capsys):
    names = run("04", "parcels =")
    assert re.findall(r"fills in ([\d.]+)\.", capsys.readouterr().out) == ["8", "2", "200", "3.5"]
    late = {"ignore": 2, "missing": 2, "common": 3, "fraction": 2 + 2 / 3, "anyvalue": 3}
    for routine, weight in late.items():
        first = lk.CN4(routine).fit(names["parcels"], names["arrival"]).rules_[0]
        assert "kg > 6.75" in first.text and first.counts["late"] == pytest.approx(weight)


@pytest.fixture(scope="module")
def plants():
    return run("11", "groups =", "profits =", "tree = ", solved="write-the-saving")


def test_a_right_saving_stands_beside_the_learners(plants):
    assert list(plants["profits"]["yours"]) == pytest.approx(list(plants["profits"]["CN4"]))


def test_the_plants_rule_has_the_profit_and_length_worked_by_hand(plants):
    (rule,), (choice,) = plants["rules"].filter("rule"), plants["rules"].filter("prune")
    assert rule.rule.text == "IF soil = wet and light = shade THEN fate = dies"
    assert f"**{rule.score:.2f}**" in prose_of("11")
    assert {f"{length.bits:.2f}" for length in choice.lengths.values()} == {"8.50"}
    for errors, selectors in (4, 0), (6, 1), (1, 2):
        length = 16 * entropy([errors, 16 - errors], base=2) + selectors * 0.6 * np.log2(6)
        assert re.search(rf"\| {errors} \|.*\| \**{length:.2f}\** \|$", prose_of("11"), re.M)


def test_the_plants_tree_is_pruned_as_the_lessons_table_says(plants):
    rows = re.findall(r"= ([\d.]+) \| \*N\*.*: ([\d.]+) \| \**(keep|leaf)", prose_of("11"))
    steps = plants["tree"].filter("prune")
    assert rows == [(*(f"{s.expected[c]:.2f}" for c in ("keep", "leaf")), s.verdict) for s in steps]
    assert all(s.expected["raise"] == pytest.approx(s.expected["leaf"]) for s in steps)
    X = plants["X"]
    assert list(plants["tree"].model.predict(X)) == list(plants["rules"].model.predict(X))
    wet_first = lk.trace(lk.DecisionTree(prune=True), X.replace("wet", "damp"), plants["y"])
    assert wet_first.filter("prune")[-1].expected["raise"] == pytest.approx(6.82, abs=0.01)


@pytest.mark.parametrize(("N", "E"), [(5, 0), (0.4, 0), (3, 1), (7.5, 2.25), (4, 0.5), (1.2, 0.3)])
def test_the_printed_formulas_give_the_learners_estimate(N, E):
    def limit(E, z=0.6745):
        f = (E + 0.5) / N
        root = np.sqrt(abs(f * (1 - f) / N + z**2 / (4 * N**2)))
        return N if f >= 1 else N * (f + z**2 / (2 * N) + z * root) / (1 + z**2 / N)

    none = N * (1 - 0.25 ** (1 / N))
    by_hand = limit(E) if E >= 1 else none + E * (max(limit(1), 1) - none)
    assert expected_errors(np.array([N - E, E]), 0.25) == pytest.approx(by_hand, abs=1e-4)


def test_pruning_the_penguins_leaves_four_of_five_rules():
    names = run("11", "penguins, species")
    trace = lk.trace(lk.CN4(prune=True), names["sizes"], names["species"])
    assert (len(trace.filter("rule")), len(trace.model.rules_)) == (5, 4)
    assert trace.model.default_rule_.label == "Adelie"
    assert saved_output("11", "shuffled").startswith("0 rules")


def test_pruning_gives_and_loses_what_the_prose_says():
    rows = re.findall(r"(?: +\d+){4}$", saved_output("11", "lk.compare"), re.MULTILINE)
    table = pd.DataFrame([row.split() for row in rows]).astype(int).to_numpy()
    (cancer, soybean), accuracy = table[:2], table[2:]
    assert cancer[1] == 1 and round(cancer[3] / cancer[2], 1) == 0.1
    assert soybean[1] > 0.8 * soybean[0]
    gains = accuracy[:, 1::2] - accuracy[:, ::2]
    assert (gains.min(), gains.max()) == (1, 4)
    assert re.findall(r"(\d+) of 24", saved_output("11", "contact-lenses")) == ["24", "22"]
