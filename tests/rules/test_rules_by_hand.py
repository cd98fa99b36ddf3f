"""Cases small enough to work on paper."""

import numpy as np
import pandas as pd
import pytest

import learnkit as lk


@pytest.fixture
def blanked():
    """The weather, without the outlook of (overcast, mild, high, TRUE, yes)."""
    X, y = lk.load("weather-nominal")
    [row] = X.index[(X == ["overcast", "mild", "high", "TRUE"]).all(axis=1)]
    X.loc[row, "outlook"] = None
    return X, y, row


def covered(trace, text):
    examples = trace[0].examples
    [selector] = [s for s in examples.language if str(s) == text]
    return examples.counts(examples.cover([selector])).tolist()


def test_the_first_rules_on_the_weather():
    trace = lk.trace(lk.CN4(), *lk.load("weather-nominal"))
    no_1, no_2, yes_1 = trace.filter("rule")[:3]
    assert no_1.rule.text == "IF outlook = sunny and humidity = high THEN play = no"
    assert no_2.rule.text == "IF outlook = rainy and windy = TRUE THEN play = no"
    assert yes_1.rule.text == "IF outlook = overcast THEN play = yes"
    assert [no_1.score, no_2.score, yes_1.score] == pytest.approx([4 / 5, 3 / 4, 5 / 6])
    assert yes_1.rule.counts.to_dict() == {"no": 0, "yes": 4}
    best = trace[trace.index(yes_1) - 1].best
    assert round(best.G, 3) == 3.535
    assert best.arithmetic == "(4 + 1) / (4 + 2) = 0.833"


def test_significance_demands_the_chi_square_point():
    # Overcast has G = 3.535, between the 10% point 2.706 and the 5% point 3.841.
    def texts(level):
        return [r.text for r in lk.CN4(significance=level).fit(*lk.load("weather-nominal")).rules_]

    assert "IF outlook = overcast THEN play = yes" in texts(0.10)
    assert "IF outlook = overcast THEN play = yes" not in texts(0.05)


@pytest.mark.parametrize(
    ("routine", "sunny", "overcast"),
    [
        ("ignore", [3, 2], [0, 3]),
        ("missing", [3, 2], [0, 3]),
        ("common", [3, 2], [0, 4]),
        ("fraction", [3, 2.25], [0, 3.375]),
        ("anyvalue", [3, 3], [0, 4]),
    ],
)
def test_one_blank_under_each_routine(blanked, routine, sunny, overcast):
    trace = lk.trace(lk.CN4(routine), *blanked[:2])
    assert covered(trace, "outlook = sunny") == pytest.approx(sunny)
    assert covered(trace, "outlook = overcast") == pytest.approx(overcast)
    assert trace.model.dropped_weight_ == (routine == "ignore")


def test_class_blind_fraction_uses_the_overall_frequencies(blanked):
    trace = lk.trace(lk.CN4("fraction", class_sensitive=False), *blanked[:2])
    assert covered(trace, "outlook = overcast") == pytest.approx([0, 3 + 3 / 13])


@pytest.mark.parametrize(
    ("routine", "share"),
    [("ignore", 0), ("missing", 0), ("common", 0), ("fraction", 3 / 13), ("anyvalue", 1)],
)
def test_the_share_that_a_rule_matches_in_classifying(blanked, routine, share):
    X, y, row = blanked
    rules = lk.CN4(routine).fit(X, y).rules_
    [rule] = [r for r in rules if r.text == "IF outlook = overcast THEN play = yes"]
    assert rule.covers(X)[row] == pytest.approx(share)


def test_random_draws_by_class_in_learning_and_overall_in_classifying():
    a = ["u"] * 270 + ["v"] * 30 + [None] * 2000 + ["v"] * 100
    X, y = pd.DataFrame({"a": a, "n": 0.0}), ["p"] * 2300 + ["q"] * 100
    trace = lk.trace(lk.CN4("random"), X, y)
    assert (covered(trace, "a = u")[0] - 270) / 2000 == pytest.approx(0.9, abs=0.03)
    cases = pd.DataFrame({"a": None, "n": np.arange(2000.0)})
    assert trace.model.rules_[0].covers(cases).mean() == pytest.approx(270 / 400, abs=0.03)


def test_an_ordered_list_passes_the_rest_of_a_split_case_on():
    X, y = pd.DataFrame({"a": list("uuuv")}), list("pppq")
    model = lk.CN4("fraction", ordered=True).fit(X, y)
    explanation = model.explain({"a": None})
    assert explanation.proba.tolist() == pytest.approx([3 / 4, 1 / 4])
    assert [(r.kind, r.share) for r in explanation.reasons] == [("rule", 0.75), ("default", 0.25)]
    assert "splits it into 0.75 u, 0.25 v" in explanation.reasons[0].because[0].text


def test_two_bounds_print_as_an_interval():
    model = lk.CN4().fit(pd.DataFrame({"x": range(9)}), list("bbbaaabbb"))
    assert model.rules_[0].text == "IF 2.5 < x <= 5.5 THEN class = a"
    assert len(model.rules_[0].selectors) == 2


def test_thinning_keeps_the_thresholds_of_a_skewed_column():
    x = np.concatenate([np.zeros(5000), np.arange(1, 101)])
    trace = lk.trace(lk.CN4(), pd.DataFrame({"x": x}), x > 50)
    thresholds = trace[0].examples.language.thresholds[0]
    assert 28 <= len(thresholds) <= 32
    assert np.diff([0, *thresholds, 100]).max() < 5


def test_ignore_with_no_complete_row_is_the_default_rule():
    X = pd.DataFrame({"a": [None, "u", "u"], "b": ["v", None, None]})
    with pytest.warns(lk.DataWarning, match="left no example"):
        model = lk.CN4("ignore").fit(X, list("pqq"))
    assert (model.rules_, model.dropped_weight_) == ([], 3)
    assert model.predict_proba(X)[0] == pytest.approx([1 / 3, 2 / 3])


def test_weights_too_small_for_any_rule_get_a_warning():
    with pytest.warns(lk.DataWarning, match="Class no weighs 0.5 in all"):
        lk.CN4().fit(*lk.load("weather-nominal"), np.full(14, 0.1))


@pytest.mark.parametrize("ordered", [False, True])
def test_an_own_evaluation_gets_the_counts_with_its_class_first(ordered):
    def laplace(counts):
        return (counts[0] + 1) / (counts.sum() + len(counts))

    X, y = lk.load("contact-lenses")
    own = lk.CN4(ordered=ordered, evaluation=laplace).fit(X, y)
    assert str(own) == str(lk.CN4(ordered=ordered).fit(X, y))
    with pytest.raises(ValueError, match="must return one number"):
        lk.CN4(evaluation=lambda counts: counts).fit(X, y)


def test_an_own_routine_runs_in_learning_and_classifying(blanked):
    class Sunny(lk.Routine):
        def learn(self, holes):
            holes.fill("sunny")

        classify = learn

    X, y, row = blanked
    own, filled = lk.CN4(Sunny()).fit(X, y), lk.CN4().fit(X.fillna("sunny"), y)
    assert own.to_frame().equals(filled.to_frame())
    assert "routine Sunny fills in sunny" in str(own.explain(X.loc[row]))


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda holes: holes.fill("foggy"), "'foggy' is not a value of 'outlook'"),
        (lambda holes: holes.split([1, 1]), "Give 3 weights"),
        (lambda holes: holes.drop(), "cannot drop a case"),
        (lambda holes: holes.classes, "has no class yet"),
    ],
)
def test_a_mistaken_routine_is_told_what_is_wrong(blanked, misuse, message):
    class Mistaken(lk.Routine):
        classify = staticmethod(misuse)

    X, y, _ = blanked
    with pytest.raises(ValueError, match=message):
        lk.CN4(Mistaken).fit(X, y).predict(X)


def test_a_trace_is_a_sequence_down_to_each_level():
    trace = lk.trace(lk.CN4(), *lk.load("weather-nominal"))
    assert [step.kind for step in trace[:6]] == [
        "prepare",
        "class",
        "search",
        "level",
        "level",
        "rule",
    ]
    assert trace.to_frame()["text"].tolist() == [str(step) for step in trace]
    first = trace.filter("level")[0]
    assert (str(first.best), first.best.counts.tolist(), first.tried) == (
        "outlook = sunny",
        [3, 2],
        10,
    )
    with pytest.raises(ValueError, match="Choose from: prepare"):
        trace.filter("rules")
