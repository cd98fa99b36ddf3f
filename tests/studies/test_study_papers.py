"""The shipped results are complete, and are what today's learners give."""

import math
from itertools import product

import numpy as np
import pandas as pd
import pytest

import learnkit as lk
from learnkit.core.datasets import bundled
from learnkit.studies import foldness, packages
from learnkit.studies.quinlan_sets import LED_SETS, LED_TEST_CASES, LIT, SETS

STALE = "The shipped results are stale. docs/results.md#studies says how to remake them."
ROUTINES = ["ignore", "missing", "common", "fraction", "random", "anyvalue"]
COMBINERS = ["S=2", "S=4", "S=8", "S=16", "S=32", "weighted", "vote", "select"]
BRUHA_SETS = ["soybean", "breast-cancer", "horse-colic", "new-thyroid"]
RATES = [0.05, 0.1, 0.2, 0.3]
PACKAGES = "rif rsf rcf rpf rff raf ruu rss rsh rcc rch iff sff cff".split()  # noqa: SIM905


def check_remade(study, file, **chosen):
    study("full", store=file, progress=False, **chosen)
    shipped = pd.read_csv(bundled("data") / "results" / f"{study.__name__}.csv")
    same = [name for name in shipped if name not in ("seconds", "learner_key")]
    remade = pd.read_csv(file)[same].fillna(-1)
    assert len(remade.merge(shipped[same].fillna(-1))) == len(remade) > 0, STALE


def test_the_shipped_studies_are_complete():
    for study, *plan in (
        (foldness(), BRUHA_SETS, RATES, range(10), COMBINERS + ROUTINES),
        (packages(), SETS, [0], range(10), PACKAGES),
    ):
        places = study.runs[["set", "rate", "split", "learner"]].itertuples(index=False, name=None)
        assert sorted(places) == sorted(product(*plan))


@pytest.mark.slow
# Every learner once, and on every set the routines and the cheapest combiner.
@pytest.mark.parametrize(
    ("seed", "name", "learners"),
    [(seed, "new-thyroid", [combiner]) for seed, combiner in enumerate(COMBINERS)]
    + [(seed, name, ["S=2", *ROUTINES]) for seed, name in enumerate(BRUHA_SETS, 10)],
)
def test_a_sample_of_the_foldness_rows_is_remade(tmp_path, seed, name, learners):
    random = np.random.default_rng(seed)
    where = {"rates": random.choice(RATES), "splits": [random.integers(10)]}
    check_remade(foldness, tmp_path / "runs.csv", sets=name, learners=learners, **where)


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "name"), list(enumerate(SETS)))
def test_a_sample_of_the_package_rows_is_remade(tmp_path, seed, name):
    split = np.random.default_rng(seed).integers(10)
    learners = PACKAGES[seed % 2 :: 2]
    check_remade(packages, tmp_path / "runs.csv", sets=name, splits=[split], learners=learners)


def bayes_error(rates):
    """By going through all 3^7 displays, with each segment off, on or unknown."""
    shown = np.array(list(product((0, 1, 2), repeat=7)))[:, None, :]
    known = np.where(shown == LIT, 0.9, 0.1) * (1 - np.array(rates))
    return 100 - 100 * np.where(shown == 2, rates, known).prod(axis=2).max(axis=1).sum() / 10


def test_no_led_result_beats_the_bayes_error():
    assert [round(bayes_error([rate] * 7), 2) for rate in (0, 0.25)] == [26.00, 40.68]
    for name, (_, rates) in LED_SETS.items():
        least, errors = bayes_error(rates), packages(sets=name).scores()
        noise = math.sqrt(least * (100 - least) / LED_TEST_CASES)
        assert errors.min().min() > least - 3 * noise
        assert errors.mean().min() > least - 3 * noise / math.sqrt(10)


def test_only_the_led_pairs_count_as_fresh():
    runs = packages().runs
    assert set(runs["set"][runs["fresh"]]) == set(LED_SETS)


def test_bruhas_costs_and_soybean():
    study = foldness(sets="soybean", splits=1, rates=0.05)
    assert study.combiners.runs["fits"].tolist() == [6 * (S + 1) + 1 for S in (2, 4, 8, 16, 32)]
    assert set(zip(study.runs["train"], study.runs["test"], strict=True)) == {(203, 87)}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: foldness("fast"), "'shipped', 'quick', 'full'"),
        (lambda: foldness(store="runs.csv"), "'quick' or 'full'"),
        (lambda: foldness("quick", jobs=2), "'n_jobs'"),
        (lambda: foldness("quick", learners="S=3"), "'S=32'"),
        (lambda: foldness(rates=0.5), "0.05, 0.1, 0.2, 0.3"),
        (lambda: packages("quick", learners="rfu"), "rfu"),
        (lambda: packages("quick", sets="labor"), "'led-step'"),
    ],
)
def test_mistakes_list_the_choices(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("setting", ["shipped", "quick"])
@pytest.mark.parametrize(
    "paper, where, theirs, mine",
    [
        ("foldness", {"sets": "soybean", "rates": 0.1}, "missing", lk.CN4()),
        ("packages", {"sets": "led-original"}, "rff", lk.DecisionTree()),
    ],
)
def test_a_learner_of_ones_own_meets_the_studys_own_rows(paper, where, theirs, mine, setting):
    run = getattr(lk.studies, paper)
    study = run(setting, **where, splits=2, learners=[theirs, ("mine", mine)])
    assert study.learners == [theirs, "mine"] and "mine" in str(study)
    columns = ["split", "train", "test", "right", "fresh"]
    alone = run(setting, **where, splits=2, learners={"mine": mine})
    for runs in study.select(learners="mine").runs, alone.runs:
        assert runs[columns].equals(study.select(learners=theirs).runs[columns])
