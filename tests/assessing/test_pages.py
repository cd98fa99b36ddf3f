"""The report and the picture of an explanation, read back as their readers see them."""

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import learnkit as lk
from learnkit import views
from learnkit.views.assessing.page import in_plain_words

pytestmark = pytest.mark.filterwarnings("ignore::learnkit.DataWarning")


def read(thing, pick=""):
    return BeautifulSoup(views.view(thing, pick), "html.parser")


def lines(page):
    return [[cell.get_text(" ", strip=True) for cell in row("td")] for row in page.tbody("tr")]


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("IF true THEN k = p", "Always, k is p"),
        ("OTHERWISE pay = <=50K", "Otherwise, pay is <=50K"),
        ("IF S < size <= L THEN k = > 5", "If size is above S and at most L then k is > 5"),
        ("IF cash = 0 < X <= 200 THEN k = p", "If cash is 0 < X <= 200 then k is p"),
        (
            "IF use != radio and tv and n is unknown and age > 3 THEN k = p",
            "If use is not radio and tv and n is unknown and age is above 3 then k is p",
        ),
    ],
)
def test_only_a_rules_own_signs_become_words(rule, words):
    assert " ".join(in_plain_words(rule)) == words


def test_the_report_has_the_figures_of_its_assessment():
    X, y = lk.load("labor")
    X.index = y.index = ["same label"] * len(X)
    assessment = lk.assess(lk.CN4(ordered=True), X, y, repeats=1)
    page = read(assessment)
    assert str(assessment) in page.text and "The first rule that fits" in page.text
    for cells, (name, rule) in zip(lines(page), assessment.report.iterrows(), strict=True):
        assert cells[0] == ("" if name == "default" else str(name))
        assert ("seldom" in cells[4]) == (rule.returns < 0.5)
        counted = (
            f"{views.percent(rule.precision)} of {rule.rows:.0f}" if rule.rows else "not measured"
        )
        assert counted in cells[2]

    names = assessment.model.to_find_out(X)
    first = names.explode().value_counts().index[0]
    depends = names.map(lambda found: first in found).to_numpy()
    right = views.percent(assessment.hits[depends].mean())
    assert f"change the answer in {names.map(bool).sum()} of them" in page.text
    assert f"In {depends.sum()} the answer depends on {first}, and was right {right}" in page.text


def test_a_saved_report_is_a_page_of_rules_and_users_text_stays_text(tmp_path):
    X = pd.DataFrame({"<i>x</i>": ["<script>", "b", "b"] * 7})
    y = pd.Series(["<b>p", "q", "q"] * 7, name="<u>k")
    assessment = lk.assess(lk.CN4(), X, y, repeats=1)
    for thing in (assessment, assessment.model.report(X[:7], y[:7])):
        saved = lk.save_html(thing, tmp_path / "page.html").read_text(encoding="utf-8")
        page = BeautifulSoup(saved, "html.parser")
        assert "If <i>x</i> is <script> then <u>k is <b>p" in [cells[1] for cells in lines(page)]
        assert not page(["script", "i", "u"]) and "columns" not in page.body.text


COLUMNS = {
    "numbers": np.arange(40.0),
    "flags": np.arange(40) > 19,
    "codes": pd.Categorical(np.arange(40) // 10),
    "intervals": pd.cut(np.arange(40), 4),
    "quotes": ['"a"'] * 20 + ["<b>:\\"] * 20,
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_changing_or_blanking_a_cell_moves_the_answer(kind):
    X, y = pd.DataFrame({"x": COLUMNS[kind], "idle": 1}), ["low"] * 20 + ["high"] * 20
    why = lk.DecisionTree().fit(X, y).explain(X.iloc[0])
    blank, other, *_ = (button["data-click"] for button in read(why).select("tr [data-click]"))
    assert read(why).select_one(".lk-outcome").text.endswith("low")
    assert "x is unknown" in read(why, blank).select_one(".lk-doubts").text

    changed = read(why, other)
    assert changed.select_one(".lk-outcome").text.endswith("high") and changed.select("tr.lk-lit")
    assert not changed.select(".lk-doubts")
    assert read(why, changed.find(string="Reset").parent["data-click"]) == read(why)
