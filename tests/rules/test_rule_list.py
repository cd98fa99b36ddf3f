"""Written rules: they read back, decide as written, and name their mistakes."""

import random
import re
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from awkward_models import RULES, SEEDS, WORDS, awkward_table, short
from sklearn.base import clone
from sklearn.model_selection import cross_val_score

import learnkit as lk
from learnkit.rules.routines import Neighbours

WEATHER = lk.load("weather-numeric")
quiet = pytest.mark.filterwarnings("ignore::learnkit.DataWarning")


def lines(model):
    return str(model).partition("\n")[2]


@quiet
@pytest.mark.parametrize("learner", RULES, ids=short)
@pytest.mark.parametrize("seed", SEEDS)
def test_printed_rules_and_rule_objects_read_back(learner, seed):
    X, y, new, _ = awkward_table(seed, rows=40)
    model = clone(learner).fit(X, y)
    options = {"class_weight": learner.class_weight}
    objects = [*model.rules_, model.default_rule_]
    for mine in (
        lk.RuleList(str(model)),
        lk.RuleList(objects, learner.routine, model.ordered_, **options),
    ):
        assert lines(clone(mine).fit(X, y)) == lines(model)
        assert mine.fit(X, y).predict_proba(new) == pytest.approx(model.predict_proba(new))


@quiet
@pytest.mark.parametrize(
    "options",
    [
        {"class_weight": {1: 5}},
        {"class_weight": "balanced", "prune": True},
        {"routine": "fraction", "class_sensitive": False, "min_piece": 0.2, "ordered": True},
        {"routine": "random", "random_state": np.int64(7)},
        {"routine": Neighbours(k=2), "class_weight": {0: np.float64(1 / 3)}},
    ],
    ids=str,
)
def test_the_heading_has_every_option_that_changes_a_vote(options):
    X, y = lk.load("labor")
    y = (y == "bad").astype(float)
    model = lk.CN4(**options).fit(X, y)
    once = lk.RuleList(str(model)).fit(X, y)
    twice = lk.RuleList(str(once)).fit(X, y)
    for mine in once, twice:
        assert lines(mine) == lines(model)
        assert mine.predict_proba(X) == pytest.approx(model.predict_proba(X))


def test_an_argument_overrules_the_heading_and_a_broken_heading_is_named():
    X, y = WEATHER[0], WEATHER[1].replace("no", "a; k=1 # '}")
    text = str(lk.CN4(class_weight={"a; k=1 # '}": 3}).fit(X, y))
    assert lk.RuleList(text).fit(X, y).class_weight_[0] > 1
    assert lk.RuleList(text, class_weight={}).fit(X, y).class_weight_.tolist() == [1, 1]
    with pytest.raises(ValueError, match="option in the first line cannot be read"):
        lk.RuleList(text.replace("3.0", "open('x')", 1)).fit(X, y)


@pytest.mark.parametrize("categories", [[1.0, 2.0, 3.0], [1.0, 2.5, 1e22]])
def test_an_ordered_category_of_floats_reads_back(categories):
    X = pd.DataFrame({"c": pd.Categorical(categories * 3, ordered=True)})
    model = lk.CN4().fit(X, list("pqp") * 3)
    assert lines(lk.RuleList(str(model)).fit(X, list("pqp") * 3)) == lines(model)


def test_counts_that_never_close_are_an_error_and_no_endless_search():
    X = pd.DataFrame({"a": list("xy")})
    with pytest.raises(ValueError, match="expected the end of the line"):
        lk.RuleList("IF a = x THEN 1  [1: " + "111: " * 500).fit(X, [1, 11])


@pytest.mark.parametrize(
    "text",
    [
        "IF outlook = sunny and 77.5 < humidity <= 95 THEN play = no",
        "\ufeff# mine\r\n\r\n 7. if outlook==sunny AND 77.5<humidity≤95 then no [stale]  # why\r\n",
        "IF outlook = sunny\n   and humidity > +7.75e1\n   and humidity <= 95.\nTHEN play=no\n\n",
    ],
)
def test_rules_as_people_type_them(text):
    [rule] = lk.RuleList(text).fit(*WEATHER).rules_
    assert (
        str(rule) == "IF outlook = sunny and 77.5 < humidity <= 95 THEN play = no  [no: 3, yes: 0]"
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("IF outlok = sunny THEN no", "'outlok' is not a column. Did you mean 'outlook'"),
        ("IF outlook = suny THEN no", "'suny' is not a value of 'outlook'. Did you mean 'sunny'"),
        ("IF outlook = sunnyy THEN no", "Did you mean 'sunny'"),
        ('IF outlook = "Sunny" THEN no', "Did you mean 'sunny'"),
        ("IF outlook = fog THEN no", "Use 'overcast', 'rainy', 'sunny'"),
        ("IF 70 < humidty <= 80 THEN no", "Did you mean 'humidity'"),
        ("IF windy = TRUE and humdity > 3 THEN no", "Did you mean 'humidity'"),
        ("IF outlook = sunny THEN play = noo", "'noo' is not a class. Did you mean 'no'"),
        ("IF outlook = sunny THEN ply = no", "Did you mean 'play'"),
        ("IF outlook = sunny THEN yess", "Did you mean 'yes'"),
        ("IF humidity >= 70 THEN no", "expected one of <=, >, is unknown, is known"),
        ("IF outlook > sunny THEN no", "expected one of =, !="),
        ("IF humidity > 70,5 THEN no", "expected and or THEN, but found ',5 THEN no'"),
        ("IF humidity > 1e999 THEN no", "expected a number"),
        ("IF humidity > __import__('os') THEN no", "expected a number"),
        ("IF outlook = sunny or windy = TRUE THEN no", "expected and or THEN"),
        ("IF outlook = sunny", "expected and or THEN, but found nothing"),
        ("outlook = sunny THEN no", "expected IF or OTHERWISE"),
        ("OTHERWISE no\nIF windy = TRUE THEN no", "must be the last"),
    ],
)
def test_a_mistake_names_its_line(line, message):
    with pytest.raises(ValueError, match=f"^Line 3.*{re.escape(message)}"):
        lk.RuleList(f"IF windy = TRUE THEN no\n\n{line}").fit(*WEATHER)


def test_a_line_with_two_readings_is_refused():
    X = pd.DataFrame({"a": ["p", "p and b = q"], "b": ["q", "r"]})
    with pytest.raises(ValueError, match="Line 1 can be read in two ways"):
        lk.RuleList("IF a = p and b = q THEN y").fit(X, ["y", "n"])


def test_an_ordered_rule_decides_as_written_with_a_warning():
    text = "IF outlook = overcast THEN no\nIF humidity > 200 THEN no\nOTHERWISE yes"
    with pytest.warns(lk.DataWarning) as caught:
        model = lk.RuleList(text, ordered=True).fit(*WEATHER)
    said = [str(warning.message) for warning in caught]
    assert re.match(r"Line 1: .* more examples of yes \(no: 0, yes: 4\)", said[0])
    assert re.match("Line 2: .* covers no example", said[1])
    cases = WEATHER[0][:3].assign(humidity=[50, 300, 50])
    assert model.predict(cases).tolist() == ["yes", "no", "no"]
    assert model.explain(cases.iloc[2]).prediction == "no"


def test_an_edited_rule_is_counted_again():
    [rule] = lk.RuleList("IF humidity > 90 THEN yes").fit(*WEATHER).rules_
    moved = replace(rule, selectors=(replace(rule.selectors[0], value=80),))
    [rule] = lk.RuleList([moved]).fit(*WEATHER).rules_
    assert str(rule) == "IF humidity > 80 THEN play = yes  [no: 4, yes: 3]"


@quiet
@pytest.mark.parametrize("learner", RULES[::3], ids=short)
def test_rule_objects_are_counted_on_rows_that_lack_their_words(learner):
    X, y = lk.load("weather-numeric")
    rules, few = clone(learner).fit(X, y).rules_, (y == "yes") & (X["outlook"] != "sunny")
    mine = lk.RuleList(rules).fit(X[few].assign(humidity=np.nan), y[few])
    assert [rule.text for rule in mine.rules_] == [rule.text for rule in rules]
    assert all(rule.counts["no"] == 0 for rule in mine.rules_)
    assert mine.predict_proba(X).sum(axis=1) == pytest.approx(1)


@quiet
def test_it_is_a_scikit_learn_classifier_that_draws_itself():
    mine = lk.RuleList("IF humidity > 82.5 THEN no\nOTHERWISE yes", ordered=True)
    assert cross_val_score(mine, *WEATHER, cv=2).mean() == pytest.approx(10 / 14)
    assert "82.5" in mine.fit(*WEATHER)._repr_mimebundle_()["text/html"]


def test_fuzzed_text_gives_a_model_or_names_a_line():
    X, y, *_ = awkward_table(0, rows=30)
    text, rng = str(lk.CN4(ordered=True).fit(X, y)).partition("\n")[2], random.Random(0)
    parts = [
        *WORDS,
        *X,
        " and ",
        "IF ",
        " THEN ",
        "OTHERWISE ",
        "<",
        "=",
        "\n",
        "\0",
        "9" * 400,
        "",
    ]
    outcomes = set()
    for _ in range(300):
        start, at = rng.choice([0, text.find("\n2.")]), rng.randrange(len(text))
        fuzzed = text[start:at] + rng.choice(parts) + text[at + rng.choice([0, 1, 5, 10**6]) :]
        try:
            with warnings.catch_warnings(action="ignore", category=lk.DataWarning):
                lk.RuleList(fuzzed).fit(X, y).predict(X)
            outcomes.add("read")
        except ValueError as error:
            outcomes.add(str(error)[:5])
    assert outcomes == {"read", "Line "}
