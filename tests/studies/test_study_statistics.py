import math

import numpy as np
import pytest
from made_up_studies import made_up
from pytest import approx
from scipy import stats

from learnkit.studies import FoldnessStudy, t_test


def test_hand_worked_case():
    # Mean 3 and variance 14/3. Plain: se² = 14/12. Corrected: (1/4 + 1/2) · 14/3 = 3.5.
    plain, corrected = t_test([1, 2, 3, 6]), t_test([1, 2, 3, 6], overlap=0.5)
    assert (plain.difference, plain.se**2, corrected.se**2) == approx((3, 7 / 6, 3.5))
    assert (plain.t, corrected.t) == approx((2.77746, 1.60357), abs=1e-5)
    assert plain.margin == approx(3.182 * plain.se, abs=1e-3)  # the table's t for 3 d.f.
    for test in (plain, corrected):
        x = test.t / math.sqrt(3)  # with 3 d.f., the distribution has a closed form
        assert test.p == approx(1 - 2 / math.pi * (x / (1 + x * x) + math.atan(x)))


@pytest.mark.parametrize("seed", range(10))
def test_agrees_with_scipy(seed):
    random = np.random.default_rng(seed)
    a, b = random.normal(size=(2, random.integers(2, 30)))
    for tails, alternative in ((2, "two-sided"), (1, "greater")):
        ours, theirs = t_test(a - b, tails=tails), stats.ttest_rel(a, b, alternative=alternative)
        assert (ours.t, ours.p) == approx((theirs.statistic, theirs.pvalue))
    interval = stats.ttest_rel(a, b).confidence_interval(0.95)
    assert ours.margin == approx((interval.high - interval.low) / 2)


def test_corrected_test_keeps_its_level_where_the_plain_one_does_not():
    # No true difference, and results that are correlated by the share of test rows.
    random, share = np.random.default_rng(0), 0.3
    shared, own = random.normal(size=(1500, 1)), random.normal(size=(1500, 10))
    samples = math.sqrt(share) * shared + math.sqrt(1 - share) * own
    assert np.mean([t_test(s).p < 0.05 for s in samples]) > 0.25
    assert np.mean([t_test(s, 30 / 70).p < 0.05 for s in samples]) == approx(0.05, abs=0.015)


def test_no_spread_and_too_few_splits():
    assert t_test([0.1 + 0.2 - 0.3, 0, 0]).p == 1
    assert (t_test([2, 2]).p, t_test([-2, -2], tails=1).p) == (0, 1)
    assert t_test([4]).difference == 4 and math.isnan(t_test([4]).p)
    with pytest.raises(ValueError, match="tails"):
        t_test([1, 2], tails=3)


SCORES = {
    ("z", 0.1): {"a": [81, 82, 83, 86], "b": [80, 80, 80, 80], "c": [60, 61, 59, 60]},
    ("y", 0.1): {"a": [70, 72, 70, 72], "b": [71, 71, 71, 71], "c": [90, 91, 89, 90]},
}


def test_table_and_summary():
    study = made_up(SCORES)
    assert study.table().to_dict("index") == {
        "z": {"a": 83, "b": 80, "c": 60},
        "y": {"a": 71, "b": 71, "c": 90},
    }
    assert list(study.table().index) == ["z", "y"]
    assert study.table([], "error").iloc[0].tolist() == [23, 24.5, 25]
    assert study.table(["set", "rate"]).loc[("y", 0.1), "c"] == 90
    row = study.summary(against="b").loc["z", "a"]
    assert row.tolist() == approx([3, (7 / 6) ** 0.5, 3.4374, 5.9538, 4], abs=1e-4)


def test_splits_are_the_observations_over_several_sets():
    study = made_up(SCORES)
    assert study.scores()["a"].tolist() == [75.5, 77, 76.5, 79]
    theirs = stats.ttest_rel([75.5, 77, 76.5, 79], [75.5] * 4)
    ours = study.tests().loc["a", "b"]
    assert (ours["difference"], ours["t"], ours["p"]) == approx((1.5, *theirs[:2]))
    assert ours["corrected_t"] == approx(theirs.statistic / math.sqrt(1 + 4 * 100 / 200))


def test_fresh_samples_need_no_correction():
    tests = made_up(SCORES, fresh=True).tests("set")
    assert tests["p"].tolist() == tests["corrected_p"].tolist()


def test_ranking_counts_one_tailed_wins_set_by_set():
    # On z, a beats b with one-tailed p = 0.035 plain and 0.104 corrected. On y they tie.
    study = made_up(SCORES)
    assert list(study.ranking().itertuples(name=None)) == [
        ("a", 2, 1, 1),
        ("c", 2, 2, 0),
        ("b", 1, 2, -1),
    ]
    assert study.ranking(corrected=True)["merit"].tolist() == [0, 0, 0]
    assert study.ranking(alpha=0.01)["merit"].tolist() == [0, 0, 0]
    assert study.ranking("set").loc["y", "merit"].to_dict() == {"c": 2, "a": -1, "b": -1}


def test_an_unfinished_split_is_left_out_where_it_is_incomplete():
    scores = {("z", 0): {"a": [80, 90], "b": [70, 72]}, ("y", 0): {"a": [50, 0], "b": [60]}}
    study = made_up(scores)
    assert study.table().to_numpy().tolist() == [[85, 71], [50, 60]]
    assert study.table([]).to_numpy().tolist() == [[65, 65]]
    assert "lack 1 of their 8 runs" in str(study)


def test_select_keeps_the_order_asked_for():
    part = made_up(SCORES).select(learners=["c", "a"], sets="y", splits=[1, 3], rates=0.3 - 0.2)
    assert part.scores().to_dict("list") == {"c": [91, 90], "a": [72, 72]}
    assert part.learners == ["c", "a"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda s: s.select(learners="d"), "learners='d'.*'a', 'b', 'c'"),
        (lambda s: s.select(sets=[]), "No run is left"),
        (lambda s: s.table("learner"), "by='learner'"),
        (lambda s: s.table(measure="speed"), "measure='speed'"),
        (lambda s: s.tests(against="d"), "against='d'"),
        (lambda s: s.summary(against="d"), "against='d'"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(made_up(SCORES))


def test_bruhas_claim_is_tested_pair_by_pair():
    scores = {"S=2": [70, 71, 73], "S=4": [80, 80, 84], "S=8": [81, 79, 84], "vote": [1, 2, 3]}
    claims = made_up({("z", 0.1): scores}, FoldnessStudy).claims()
    assert claims["claim"].to_dict() == {
        ("S=4", "S=2"): "better",
        ("S=8", "S=2"): "better",
        ("S=4", "S=8"): "equivalent",
    }
    assert claims["difference"].tolist() == approx([10, 10, 0])
    assert made_up({("z", 0.1): {"vote": [1, 2]}}, FoldnessStudy).claims().empty
