"""What lessons 6, 7 and 11 work by hand or say in prose, beside what the learners do."""

import re
from math import log2

import numpy as np
import pandas as pd
import pytest
from lesson_cells import cells_of, prose_of, run, saved_output

import learnkit as lk
from learnkit import views
from learnkit.trees.pruning import expected_errors

SUM = re.compile(r"((?:log₂\(|[\d.])(?:log₂|[\d./() ×+−])*) = \**(−?\d+(?:[./]\d+)?)")


@pytest.mark.parametrize(("number", "least"), [("06", 7), ("07", 3), ("11", 18)])
def test_every_printed_sum_is_right_to_its_last_digit(number, least):
    def value(text):
        return eval(text.translate(str.maketrans("×−₂", "*-2")), {"log2": log2})

    sums = SUM.findall(prose_of(number))
    assert len(sums) >= least
    for working, result in sums:
        decimals = len(result.partition(".")[2]) or 9
        assert round(value(working), decimals) == pytest.approx(value(result)), working


def test_a_right_gain_ratio_stands_beside_the_learners():
    ratios = run("06", '"yours"', solved="write-gain-ratio")["ratios"]
    assert list(ratios["yours"]) == pytest.approx(list(ratios["ratio"]))


def test_the_still_does_not_say_which_test_divides_the_flat_melons():
    (still,) = next(c for c in cells_of("06") if c.source == "lk.show(trace)").outputs
    assert "node 2, waiting" in still.data["text/html"]
    assert "test skin" not in still.data["text/html"]


def test_the_guard_stops_the_highest_ratio():
    root = lk.trace(lk.DecisionTree(), *lk.load("weather-numeric"))[1]
    loser = root.gains.sort_values("ratio").iloc[-1]
    assert (loser.test, loser.verdict) == ("temperature <= 84", "gain below mean")
    assert all(
        f"{n:.3f}" in prose_of("06") for n in (loser.ratio, loser.gain, root.scores.mean_gain)
    )


def test_the_weather_has_six_questions():
    steps = lk.trace(lk.DecisionTree(), *lk.load("weather-nominal"))
    assert len(views.storyboard(steps).asks()) == 6


def test_scikit_learn_needs_two_tests_and_the_grown_tree_overfits():
    assert saved_output("06", "export_text").count("<=") == 2
    assert saved_output("06", "grown = ").startswith("145 leaves have patients\n98%")
    assert saved_output("06", "lk.compare").split()[-3:] == ["65.3", "70.0", "69.4"]


def test_the_untapped_melon_is_worked_as_by_hand():
    names = run("07", "melons =")
    X, y = names["melons"], names["inside"]
    for package, gain in {"iff": 0.811, "rff": 0.721}.items():
        steps = lk.trace(lk.DecisionTree(package), X, y)
        assert steps[1].gains.loc["sound", "gain"] == pytest.approx(gain, abs=5e-4)
    assert steps.model.nodes_[1].counts.tolist() == [6, 0.75]
    new = pd.DataFrame({"sound": None, "skin": ["green", None]})
    for package, ripe in {"rfc": [4 / 7, 1], "rff": [3 / 7, 2 / 3]}.items():
        assert lk.DecisionTree(package).fit(X, y).predict_proba(new)[:, 0] == pytest.approx(ripe)
    assert re.findall(r"\d\.\d+", saved_output("07", "green = ")) == ["0.571", "0.429"]
    assert saved_output("07", "coin").startswith("iff first asks for coin\nrff first asks for phys")


def test_a_right_letter_runs_in_the_learner():
    trace = run("07", "melons =", "second =", solved="write-a-letter")["own_trace"]
    assert str(trace[2]).endswith("letter e (equal shares) sends 0.5 to dull and 0.5 to sharp.")


def test_only_shapiro_finds_the_gentoo():
    X, y = lk.load("penguins")
    case = X[y == "Gentoo"].iloc[0].mask(X.columns == "flipper_length_mm")
    for letter in "fcsh":
        tree = lk.DecisionTree(f"rf{letter}", max_depth=2).fit(X, y)
        assert (tree.explain(case).prediction == "Gentoo") == (letter == "s")


def test_the_shipped_contest_bears_out_the_prose():
    names = run("07", "contest =", "real =")
    everywhere, real = (names["scoreboard"](names[name]) for name in ("contest", "real"))
    assert list(everywhere.index[[0, -2, -1]]) == ["fractions", "ignore", "own branch"]
    assert everywhere.loc["fractions", "losses"] == 0
    assert list(real.index[:2]) == ["fractions", "own branch"]
    assert [names["real"].ranking(corrected=c).loc["rff", "worse"] for c in (False, True)] == [8, 0]


@pytest.fixture(scope="module")
def plants():
    marks = "groups =", "profits =", "lottery =", "def estimate", "tree = "
    return run("11", *marks, solved="write-the-saving")


def test_a_right_saving_stands_beside_the_learners(plants):
    assert list(plants["profits"]["yours"]) == pytest.approx(list(plants["profits"]["CN4"]))


def test_the_plants_rule_has_the_profit_and_length_worked_by_hand(plants):
    (rule,), (choice,) = plants["rules"].filter("rule"), plants["rules"].filter("prune")
    assert rule.rule.text == "IF soil = wet and light = shade THEN fate = dies"
    assert f"1.55 = {rule.score:.2f}" in prose_of("11")
    assert "6 could still do better" in str(plants["rules"][3])
    assert {f"{length.bits:.2f}" for length in choice.lengths.values()} == {"8.50"}
    for errors in (4, 6, 1):
        bits = errors * log2(16 / errors) + (16 - errors) * log2(16 / (16 - errors))
        assert f"| {errors} | {bits:.2f} + " in prose_of("11")


def test_the_ticket_wins_by_luck_until_it_is_charged(plants):
    grown, pruned = (
        lk.trace(lk.DecisionTree(prune=prune), plants["lottery"], plants["y"])[1]
        for prune in (False, True)
    )
    assert grown.gains.loc["ticket", "verdict"] == "wins"
    assert pruned.gains.loc["ticket", "verdict"] == "charged away"
    assert pruned.sums(3)["charge"] == "log₂(13 thresholds) / 16 = 0.231"
    assert pruned.sums(3)["net gain"].replace("-", "−") in prose_of("11")


def test_the_printed_formula_gives_the_learners_estimate(plants):
    for errors, cases in plants["table"]:
        expected = expected_errors(np.array([cases - errors, errors]), 0.25)
        assert plants["estimate"](cases, errors) == pytest.approx(expected, abs=1e-4)


def test_the_plants_tree_is_pruned_as_the_lessons_table_says(plants):
    rows = re.findall(r"= ([\d.]+) \| ([\d.]+) \| \**(keep|leaf)", prose_of("11"))
    steps = plants["tree"].filter("prune")
    assert rows == [(*(f"{s.expected[c]:.2f}" for c in ("keep", "leaf")), s.verdict) for s in steps]
    assert steps[-1].words("raise") == "raise the branch soil = wet"
    assert steps[-1].expected["raise"] == pytest.approx(6.82, abs=0.005)
    X = plants["X"]
    assert list(plants["tree"].model.predict(X)) == list(plants["rules"].model.predict(X))


def test_pruning_the_penguins_leaves_four_of_five_rules():
    names = run("11", "penguins, species")
    trace = lk.trace(lk.CN4(prune=True), names["sizes"], names["species"])
    assert (len(trace.filter("rule")), len(trace.model.rules_)) == (5, 4)
    assert saved_output("11", "shuffled").startswith("0 rules")


def test_pruning_gives_and_loses_what_the_prose_says():
    rows = re.findall(r"(?: +\d+){4}$", saved_output("11", "lk.compare"), re.MULTILINE)
    table = np.array([row.split() for row in rows], int)
    cancer, soybean = table[:2, 1::2] / table[:2, ::2]
    assert max(cancer) < 0.1 < min(soybean) and max(soybean) < 1
    assert abs(table[2:, 1::2] - table[2:, ::2]).max() <= 4
    assert re.findall(r"(\d+) of 24", saved_output("11", "contact-lenses")) == ["24", "22"]
