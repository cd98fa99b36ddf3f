"""The missingness lab measures what lk.compare does, and no more than a gesture needs."""

import numpy as np
import pandas as pd
import pytest
from picture_reading import soup, words

import learnkit as lk
from learnkit.rules import BRUHAS_SIX

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture
def lab():
    return lk.labs.missingness(*lk.load("contact-lenses"), splits=1)


def buttons(lab):
    return lab.children[1].children


def splits(lab):
    return {rate: len(scores) for rate, scores in lab.results().items()}


@pytest.mark.parametrize(("mechanism", "sensitive"), [("value", False), ("column", True)])
def test_the_accuracies_are_those_of_compare(mechanism, sensitive):
    X, y = lk.load("new-thyroid")
    lab = lk.labs.missingness(X, y, mechanism=mechanism, splits=1, class_sensitive=sensitive)
    learners = {name: lk.CN4(name, class_sensitive=sensitive) for name in BRUHAS_SIX}
    lab.turn(1)
    by = y if mechanism == "column" else None
    study = lk.compare(learners, (X, y), 0.4, 1, mechanism=mechanism, by=by, progress=False)
    assert 100 * lab.results()[0.4].to_numpy() == pytest.approx(study.scores().to_numpy())


def test_results_wait_for_reveal_and_a_new_mechanism_hides_them_again(lab):
    for click in ["guess:1", "guess:0", "guess:5", "guess:0"]:
        lab.click(click)
    assert lab.guess == ["missing", "anyvalue"] and "Ranking at" not in lab.frame.html
    assert "which routine will do best?" in lab.poster() and splits(lab) == {}
    buttons(lab)[0].click()
    assert "Ranking at 40%" in lab.frame.html
    lab.why.value = "column"
    assert lab.guess == [] and "Ranking at" not in lab.frame.html
    assert "Blanked by" in lab.frame.html and splits(lab) == {0.0: 1}


@pytest.mark.parametrize(("control", "other"), [("rate", 0.5), ("sensitive", False)])
def test_each_setting_asks_for_a_guess_of_its_own_and_keeps_it(lab, control, other):
    lab.click("guess:1")
    buttons(lab)[0].click()
    revealed, first = lab.frame.html, getattr(lab, control).value
    getattr(lab, control).value = other
    assert "which routine will do best?" in lab.frame.html and lab.guess == []
    getattr(lab, control).value = first
    assert lab.frame.html == revealed and lab.guess == ["missing"]


def test_blanks_by_class_name_the_classes_and_their_shares():
    X, y = pd.DataFrame({"a": np.arange(40) % 7}), pd.Series(list("pq") * 20, name="kind")
    lost = lk.missingize(X, 0.4, mechanism="column", by=y)["a"].isna().groupby(y).mean()
    page = soup(lk.labs.missingness(X, y, mechanism="column").frame.html)
    assert [words(line) for line in page.select("li li")] == [f"{c}: {lost[c]:.0%}" for c in "pq"]
    assert {"p", "q"} <= {words(text) for text in page.select("svg text")}


def test_a_gesture_adds_one_rate_or_one_split_and_nothing_is_fitted_twice(lab, monkeypatch):
    fits, fit = [], lk.CN4.fit
    monkeypatch.setattr(lk.CN4, "fit", lambda *args: fits.append(1) or fit(*args))
    reveal, more, whole = buttons(lab)
    reveal.click()
    lab.rate.value = 0.3
    more.click()
    lab.rate.value = 0.4
    reveal.click()
    assert splits(lab) == {0.0: 1, 0.3: 1, 0.4: 1} and len(fits) == 18
    whole.click()
    assert len(splits(lab)) == 7 and len(fits) == 42 and not lab.frame.message


def test_a_strip_leaves_out_the_cells_that_were_unknown_already():
    X = pd.DataFrame({"a": [np.nan, np.nan, 1, 2], "empty": np.nan})
    html = lk.labs.missingness(X, list("pqpq"), rate=1).frame.html
    assert "a: 100% unknown" in html and "empty: 0% unknown" in html


def test_the_ranking_counts_wins_and_marks_right_guesses(lab):
    scores = pd.DataFrame({"a": [0.5, 0.5, 0.5], "b": [0.9, 0.6, 0.9], "c": [0.7, 0.7, 0.7]})
    lab.scores.extend(scores.to_dict("records"))
    lab.guess.extend("ba")
    html = lab.draw()
    assert "b leads with 80%: of 3 splits it wins 2 and loses 1 against c" in html
    assert "Last is a, with 50%" in html and "✓ 1" in html and "✓ 2" not in html


def test_an_own_routine_many_classes_and_hostile_names():
    class Idle(lk.Routine):
        pass

    X = pd.DataFrame({HOSTILE: np.resize([HOSTILE, "b", None], 40), 7: np.arange(40) % 3})
    y = [f"{HOSTILE}{i % 20}" for i in range(40)]
    lab = lk.labs.missingness(X, y, mechanism="column", by=HOSTILE, rate=1, splits=1, own=Idle)
    assert "&lt;img" in lab.poster() and "<img" not in lab.poster()
    lab.run(lambda: lab.turn(1))
    assert list(lab.results()[1.0]) == [*BRUHAS_SIX, "Idle"]


def test_a_long_table_is_sampled_and_says_so():
    X = pd.DataFrame({"a": np.resize(["x", "y"], 1500)})
    lab = lk.labs.missingness(X, X["a"], splits=1)
    assert len(lab.X) == 1000 and "1,000 of the 1,500 rows" in lab.frame.html


@pytest.mark.parametrize("options", [{"mechanism": "luck"}, {"by": "x"}, {"rate": 40}])
def test_bad_options_are_named(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))}=.* is not valid"):
        lk.labs.missingness(*lk.load("weather-nominal"), **options)
