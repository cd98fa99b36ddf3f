"""What lessons 8 and 9 say in prose, beside what the learners do."""

import re

import numpy as np
import pytest
from lesson_cells import run, saved_output

import learnkit as lk
from learnkit import views


def test_in_the_clinic_only_missing_is_never_wrong_and_the_meta_rules_follow_it():
    names = run("08", "patients =", "clinic =")
    model, patient = names["clinic"].model, names["new_patient"]
    assert list(model.accuracy_.index[model.accuracy_ == 1]) == ["missing"]
    assert [rule.text for rule in model.meta_.rules_] == [
        f"IF missing = {label} THEN illness = {label}" for label in ("cold", "flu")
    ]
    said = {name: rules.explain(patient).prediction for name, rules in model.base_.items()}
    assert list(said.values()).count("flu") == 4 and said["common"] == "flu"
    assert patient["swab"] is None and model.explain(patient).prediction == "cold"
    assert "A vote: flu\nThe meta-rules: cold" in saved_output("08", "A vote")
    assert saved_output("08", "plain.combiner.learn(rows").count("IF missing says") == 2
    common, missing = map(int, re.findall(r"(\d+) of 25", saved_output("08", "bag =")))
    assert common < 25 / 2 < missing


def test_the_asking_run_asks_about_each_fold_and_both_levels():
    names = run("08", "days, play =")
    trace = lk.trace(lk.MetaCombiner(folds=3, random_state=1), names["days"], names["play"])
    board = views.storyboard(trace)
    asked = [board.question(at).prompt.split()[0] for at in board.asks()]
    assert asked == ["Next", "From", "Next", "What", "Next", "What", "Next", "What"]


def test_out_of_fold_the_labs_meta_rules_are_within_noise_of_the_vote():
    lab = lk.labs.leakage(*lk.load("horse-colic"))
    (_, leaky), (_, honest) = lab.outcome("in-sample"), lab.outcome("out-of-fold")
    assert leaky[0].round(2).tolist() == [1, 0.64]
    assert abs(honest[0, 1] - honest[1, 1]) < 0.035  # a standard error, on 111 horses


def test_a_right_corrected_t_stands_beside_the_studys():
    tests = run("09", "study =", "horses =", solved="write-corrected-t")["tests"]
    assert list(tests["yours"]) == pytest.approx(list(tests["corrected_t"]))


def test_the_shipped_foldness_runs_bear_out_the_prose():
    accuracy = lk.studies.foldness().table([]).iloc[0]
    by_folds = accuracy.filter(like="S=")
    routines = accuracy[["ignore", "missing", "common", "fraction", "random", "anyvalue"]]
    assert accuracy.idxmax() == "weighted"
    assert accuracy["weighted"] - accuracy["S=4"] > np.ptp(by_folds)
    assert by_folds.idxmin() == "S=2" and (by_folds.drop("S=32") - by_folds["S=2"]).max() < 1
    assert by_folds["S=32"] >= by_folds[["S=4", "S=8", "S=16"]].max()
    assert by_folds.max() - accuracy["S=4"] < 1  # "a sensible default"
    assert abs(routines.max() - accuracy["S=4"]) < 2 < 10 < accuracy["S=4"] - routines.min()


def test_none_of_the_64_t_tests_is_significant_though_the_best_s_changes():
    names = run("09", "study =", "every =")
    assert len(names["every"]) == 64 and names["every"]["p"].min() >= 0.05
    assert names["study"].combiners.table(["set", "rate"]).idxmax(axis="columns").nunique() > 2
