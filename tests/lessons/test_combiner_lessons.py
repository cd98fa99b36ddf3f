"""What lessons 8 and 9 say in prose, beside what the learners do."""

import numpy as np
import pytest
from lesson_cells import run

import learnkit as lk
from learnkit import views


def test_ignore_learns_from_four_of_its_ten_days():
    names = run("08", "days, play =")
    step = lk.trace(lk.MetaCombiner(), names["days"], names["play"])[2]
    assert (step.name, len(step.genuine), len(step.dropped)) == ("ignore", 10, 6)


def test_the_asking_run_has_every_kind_of_question_that_it_promises():
    names = run("08", "days, play =", "other_days =")
    board = views.storyboard(lk.trace(names["three_folds"], names["other_days"], names["play"]))
    asked = [board.kinds[at] for at in board.asks()]
    assert asked == ["fold", "examine"] * 3 + ["refit", "classify"]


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
