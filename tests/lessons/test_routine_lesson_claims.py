"""What lessons 0, 4 and 5 work by hand or say in prose, beside what the learners do."""

import pandas as pd
import pytest
from lesson_cells import run, saved_output

import learnkit as lk
from learnkit import plain


def test_one_blank_changes_the_first_prediction():
    known, blank = saved_output("00", "tomorrow ="), saved_output("00", '"humidity": None')
    assert known.startswith("play = no") and "Rule 1 fires" in known
    assert blank.startswith("play = yes") and "No rule fires" in blank
    assert blank.splitlines()[1].startswith("humidity is unknown")


def test_the_pieces_of_a_new_day_vote_as_by_hand():
    names = run("04", "smudged =", "new_day =", "ordered=True")
    day, shares = names["new_day"], pytest.approx([25 / 41, 10 / 14])
    assert [plain.rules.classify(names[m], day)["no"] for m in ("unordered", "ordered")] == shares
    rules = [lk.CN4("fraction", ordered=o).fit(names["X"], names["y"]) for o in (False, True)]
    assert [model.explain(day).proba["no"] for model in rules] == shares


def test_the_fourth_parcel_is_treated_as_by_hand():
    names = run("04", "smudged =", "parcels =")
    lines = names["lines"]
    for phase, filling, share in ("learning", 8, 2 / 3), ("new case", 2, 2 / 9):
        assert [e.row["kg"] for e in lines[f"Common, {phase}"]] == [filling]
        passing = [e.weight for e in lines[f"Fraction, {phase}"] if e.row["kg"] > 6.75]
        assert sum(passing) == pytest.approx(share)

    parcels = pd.DataFrame({"kg": names["kilograms"]})
    late = {"ignore": 2, "missing": 2, "common": 3, "fraction": 2 + 2 / 3, "anyvalue": 3}
    for routine, weight in late.items():
        first = lk.CN4(routine).fit(parcels, names["arrival"]).rules_[0]
        assert "kg > 6.75" in first.text and first.counts["late"] == pytest.approx(weight)
    mistyped = lk.trace(lk.CN4("common"), parcels.replace(20, 200), names["arrival"])
    assert mistyped[0].holes[0].outcome(0) == "fills in 200"


def test_common_makes_a_rule_from_coins():
    assert saved_output("05", "tosses =") == "IF coin = heads THEN sick  [sick: 4, well: 1]"
