"""Keys against hand-worked numbers, and sheets that give nothing away."""

import json
import re
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

import learnkit as lk
from learnkit import views
from learnkit.rules import ROUTINES
from learnkit.rules.routines import Fraction
from learnkit.trees.packages import PACKAGES

BLANK = re.compile(r'(<td class="lk-sheet-blank[^>]*>)(.*?)</td>', re.DOTALL)


def text(html):
    return unescape(re.sub(r"<[^>]*>", "", html))


def lines(sheet):
    """Every table row of a sheet, as the text of its cells."""
    rows = re.findall(r"<tr>(.*?)</tr>", views.view(sheet), re.DOTALL)
    return [[text(c) for c in re.findall(r"<td[^>]*>(.*?)</td>", row, re.DOTALL)] for row in rows]


@pytest.fixture
def weather():
    """With the outlook of row 12 (overcast, mild, high, TRUE, yes) unknown."""
    X, y = lk.load("weather-nominal")
    X.loc[11, "outlook"] = np.nan
    return X, y


@pytest.mark.parametrize(
    ("routine", "sunny", "overcast"),
    [
        ("ignore", ["3", "2", "0.571"], ["0", "3", "0.200"]),
        ("missing", ["3", "2", "0.571"], ["0", "3", "0.200"]),
        ("common", ["3", "2", "0.571"], ["0", "4", "0.167"]),
        ("fraction", ["3", "2.25", "0.552"], ["0", "3.375", "0.186"]),
        ("anyvalue", ["3", "3", "0.500"], ["0", "4", "0.167"]),
    ],
)
def test_the_key_counts_selectors_as_worked_by_hand(weather, routine, sunny, overcast):
    key = lines(lk.worksheet(lk.CN4(routine), *weather).key)
    assert ["outlook = sunny", *sunny] in key
    assert ["outlook = overcast", *overcast] in key


def test_the_key_of_an_ordered_list():
    key = lines(lk.worksheet(lk.trace(lk.CN4(ordered=True), *lk.load("weather-nominal"))).key)
    assert ["1", "outlook = overcast", "0.833", "humidity = normal; windy = FALSE"] in key
    assert ["1", "outlook = overcast", "yes", "0.833", "0", "4", "3, 7, 12, 13"] in key
    assert ["3", "humidity = high", "no", "0.833", "4", "0", "1, 2, 8, 14"] in key
    assert ["", "otherwise", "no", "", "1", "0", ""] in key


def test_the_key_of_a_tree(weather):
    sheet = lk.worksheet(lk.DecisionTree("rff"), *weather)
    key = lines(sheet.key)
    assert ["outlook", "by value", "0.199", "1.809", "0.110"] in key
    assert ["humidity", "by value", "0.152", "1.000", "0.152"] in key
    assert ["The test", "humidity"] in key
    assert ["1", "humidity = high", "1, 2, 3, 4, 8, 12, 14", "4", "3", "–"] in key


def test_the_key_splits_a_case_and_classifies_one():
    X = pd.DataFrame({"a": ["u", "u", "u", "v", None]})
    sheet = lk.worksheet(lk.DecisionTree("rff"), X, ["p", "p", "p", "q", "q"])
    key = lines(sheet.key)
    assert ["1", "a = u", "1, 2, 3, 5 (0.75)", "3", "0.75", "p"] in key
    assert ["2", "a = v", "4, 5 (0.25)", "0", "1.25", "q"] in key
    assert "Classify this case: a = ?." in text(views.view(sheet))
    assert ["Share of the vote for p", "0.600"] in key  # 3/4 × 3/3.75


def test_the_printed_draws_lead_to_the_branches_of_the_key():
    X = pd.DataFrame({"a": [*"uuuv", None, None, None, None]})
    seen = set()
    for seed in range(4):
        sheet = lk.worksheet(lk.DecisionTree("rpf", random_state=seed), X, list("pppqpqpq"))
        draws = re.search(r"before the next: ([\d., ]+)\.", text(views.view(sheet)))[1].split(", ")
        to_v = [str(row) for row, draw in enumerate(draws, 5) if float(draw) > 3 / 4]
        assert ["a = v", ", ".join(["4", *to_v])] in [line[1:3] for line in lines(sheet.key)]
        seen.add(len(to_v))
    assert len(seen) > 1


def test_the_key_of_a_combiner():
    # Each row is left out in turn. Rows 3 and 4 then meet a tie of q and r, which goes to q.
    X, y = pd.DataFrame({"a": list("uuvvv")}), list("ppqqr")
    base = [("tree", lk.DecisionTree()), ("q", DummyClassifier(strategy="constant", constant="q"))]
    sheet = lk.worksheet(lk.MetaCombiner(base, meta="select", folds=5), X, y)
    decisions = {line[1]: line[2:] for line in lines(sheet.key) if len(line) == 5}
    assert [decisions[row][0] for row in "12345"] == list("ppqqq")
    assert ["accuracy", "0.800", "0.400"] in lines(sheet.key)
    assert ["weight", "1.000", "0.000"] in lines(sheet.key)
    # The tree is printed, so its decision is asked for. The other learner's is given.
    assert ["", "q", "r"] in [line[2:] for line in lines(sheet)]


LEARNERS = [
    *(lk.CN4(routine, ordered=n % 2 == 1) for n, routine in enumerate(ROUTINES)),
    lk.CN4(evaluation="m-estimate", significance=0.2, negation=True, max_length=2),
    lk.CN4(evaluation="entropy", ordered=True),
    lk.CN4(evaluation=lambda counts: counts[0] - counts[1]),
    *(lk.DecisionTree(package) for package in PACKAGES[::17] + ("ruu", "rpf", "sss")),
    *(lk.MetaCombiner(meta=meta, folds=2) for meta in (None, "vote", "weighted")),
    lk.MetaCombiner(meta=lk.DecisionTree()),
]


@pytest.mark.slow
@pytest.mark.parametrize("learner", LEARNERS, ids=lambda learner: repr(learner).split("=<")[0])
@pytest.mark.parametrize("table", ["invented", "weather-numeric"])
def test_a_sheet_is_its_key_with_every_blank_empty(learner, table):
    sheet = lk.worksheet(learner, *([] if table == "invented" else lk.load(table)), seed=5)
    empty, filled = views.view(sheet), views.view(sheet.key)
    assert {answer for _, answer in BLANK.findall(empty)} == {""}
    assert sum(bool(text(answer)) for _, answer in BLANK.findall(filled)) > 10
    rest = [
        text(BLANK.sub("", html)).replace("KEY", "Name " + "_" * 26) for html in (empty, filled)
    ]
    assert rest[0] == rest[1]


@pytest.mark.parametrize(
    ("learner", "answers"),
    [
        (lk.CN4("fraction"), ["2.25", "3.375", "0.552", "sunny and", "overcast (0.375)"]),
        (
            lk.DecisionTree("rff"),
            ["0.199", "1.809", "0.110", "0.152", "humidity = high", "4, 8, 12"],
        ),
    ],
)
def test_no_answer_is_anywhere_in_the_saved_sheet(weather, learner, answers, tmp_path):
    sheet = lk.worksheet(learner, *weather)
    blank, key = (
        lk.save_html(page, tmp_path / "page.html").read_text("utf-8").partition("<body>")[2]
        for page in (sheet, sheet.key)
    )
    for answer in answers:
        assert answer in key
        assert answer not in blank + sheet._repr_html_() + repr(sheet)


def test_no_task_names_the_test_that_wins():
    X = pd.DataFrame({"a": list("uuvvww"), "b": list("ststst")})
    sheets = [lk.worksheet(lk.DecisionTree(), X, list(y)) for y in ("ppqqpp", "pqpqpq")]
    assert [["The test", a] in lines(s.key) for a, s in zip("ab", sheets, strict=True)] == [1, 1]
    first, second = (str(views.view(sheet)).partition("</table>")[2] for sheet in sheets)
    assert first == second


def test_each_seed_has_its_own_table_and_keeps_it():
    def table(seed, *data, **options):
        return tuple(map(tuple, lines(lk.worksheet(lk.CN4(), *data, seed=seed, **options))[1:11]))

    tables = [table(seed) for seed in [*range(18), "seat 4", "café"]]
    assert len(set(tables)) == 20 and table("seat 4") == tables[-2]
    assert all(sum(row.count("?") for row in rows) == 2 for rows in tables)
    X, y = lk.load("contact-lenses")
    drawn = {row[1:] for row in table(1, X, y, unknowns=0)}
    assert len(drawn) == 10 and drawn < set(X.join(y).itertuples(index=False, name=None))


RELEASED = json.loads((Path(__file__).parent / "fixtures/released_tables.json").read_text("utf-8"))


@pytest.mark.parametrize("released", RELEASED, ids=lambda released: str(released["options"]))
def test_a_released_seed_gives_the_released_table(released):
    data = lk.load(released["data"]) if released["data"] else ()
    rows = lines(lk.worksheet(lk.CN4(), *data, **released["options"]))[1:]
    assert [" ".join(row) for row in rows[: len(released["rows"])]] == released["rows"]


@pytest.mark.parametrize("learner", [lk.CN4("common"), lk.DecisionTree()], ids=repr)
def test_the_number_of_lines_gives_nothing_away(learner):
    sheets = [lk.worksheet(learner, seed=seed, unknowns=0) for seed in range(12)]
    assert len({sum(all(line) for line in lines(sheet.key)) for sheet in sheets}) > 1
    assert len({tuple(map(len, lines(sheet))) for sheet in sheets}) == 1


@pytest.mark.parametrize(
    ("routine", "line"),
    [
        ("ignore", ["The rows that are left", "1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 14"]),
        ("missing", ["12", "outlook", "outlook is unknown"]),
        ("common", ["12", "outlook", "overcast"]),
        ("fraction", ["12", "outlook", "overcast (0.375), rainy (0.375), sunny (0.25)"]),
        ("anyvalue", ["12", "outlook", "3"]),
    ],
)
def test_the_first_task_is_a_question(weather, routine, line):
    sheet = lk.worksheet(lk.CN4(routine), *weather)
    assert line in lines(sheet.key)
    assert [*line[:-1], ""] in lines(sheet)


def test_a_subclass_of_a_routine_gets_its_own_words(weather):
    class Even(Fraction):
        """Split the example evenly among the values."""

        def learn(self, holes):
            holes.split(np.ones(len(holes.frequencies.values)))

    class Renamed(Fraction):
        pass

    own, plain = (lk.worksheet(lk.CN4(routine()), *weather) for routine in (Even, Renamed))
    words = text(views.view(own))
    assert "Routine Even: Split the example evenly" in words
    assert Fraction.in_learning not in words and Fraction.in_classifying not in words
    assert ["12", "outlook", "splits it into 0.333 overcast, 0.333 rainy, 0.333 sunny"] in lines(
        own
    )
    assert "?" not in re.search("Classify this case: .*?windy", words)[0]
    assert ["12", "outlook", "overcast (0.375), rainy (0.375), sunny (0.25)"] in lines(plain.key)


def test_no_sheet_calls_a_vote_a_probability():
    for learner in lk.CN4(), lk.DecisionTree(), lk.MetaCombiner(folds=2):
        assert "probabilit" not in text(views.view(lk.worksheet(learner, seed=1).key)).lower()


def test_names_stay_text():
    X = pd.DataFrame({"<script>": ["<b>", "&", "<b>", "&", None, "&"], 3: [True, False] * 3})
    y = pd.Series(["<i>", "$x$"] * 3, name="<img>")
    for learner in lk.CN4("fraction"), lk.DecisionTree("sss"), lk.MetaCombiner(folds=2):
        html = views.view(lk.worksheet(learner, X, y, seed="<u>", rows=6, unknowns=1).key)
        assert "&lt;script&gt;" in html and not re.search("<script|<img|<u>", html)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda X, y: lk.worksheet(lk.CN4(), *lk.load("penguins")), "paper: 344 rows.*24.*seed"),
        (lambda X, y: lk.worksheet(lk.trace(lk.CN4(), *lk.load("labor"))), "paper: 57 rows"),
        (lambda X, y: lk.worksheet(lk.CN4(), *lk.load("labor"), seed=1), "paper: 16 columns"),
        (lambda X, y: lk.worksheet(lk.CN4(), X, np.arange(14) % 5), "paper: 5 classes"),
        (
            lambda X, y: lk.worksheet(lk.CN4(), np.c_[:24], np.arange(24) % 2),
            r"paper: \d+ rules",
        ),
        (lambda X, y: lk.worksheet(lk.CN4(prune=True), X, y), "prune=False"),
        (lambda X, y: lk.worksheet(lk.DecisionTree(), X, ["p"] * 14), "nothing to work out"),
        (lambda X, y: lk.worksheet(lk.CN4(), X, ["p"] * 14), "nothing to work out"),
        (lambda X, y: lk.worksheet(lk.CN4()), "with a seed"),
        (lambda X, y: lk.worksheet(lk.CN4(), X, y, rows=5), "need a seed"),
        (lambda X, y: lk.worksheet(lk.CN4(), seed=1, rows=19), "from 4 to 18"),
        (lambda X, y: lk.worksheet(lk.trace(lk.CN4(), X, y), seed=1), "table already"),
    ],
)
def test_refusals(weather, make, message):
    with pytest.raises(ValueError, match=message):
        make(*weather)
