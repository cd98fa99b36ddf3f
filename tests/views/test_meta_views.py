import re

import pandas as pd
import pytest
from picture_reading import soup, words
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

import learnkit as lk
from learnkit import views

X, y = lk.load("weather-nominal")
X.loc[[0, 11], "outlook"] = None
BASE = [("common", lk.CN4(routine="common")), ("dummy", DummyClassifier())]
TRACE = lk.trace(lk.MetaCombiner(BASE, folds=3), X, y)
BOARD = views.storyboard(TRACE)
KINDS = [moment.kind for moment in BOARD.moments]


class FirstSpeaks(lk.Judge):
    def combine(self, cases):
        return cases.shares.iloc[:, :2]


def frame(at, pick="", board=BOARD):
    return soup(board.frame(at % len(board), pick))


def test_an_example_with_an_unknown_goes_singly_and_its_attributes_stay_behind():
    at, i = next((at, m.example) for at, m in enumerate(BOARD.moments) if m.example in (0, 11))
    said, landed = frame(at), frame(at + 1)
    card, row = f'[data-key="card {i}"]', f'[data-key="example {i}"]'
    assert [text.text for text in said.select(f"{card} text")] == list(X.loc[i].fillna("?"))
    assert said.select_one(card)["style"] == landed.select_one(card)["style"]
    assert said.select_one(row)["style"] != landed.select_one(row)["style"]
    assert KINDS[-6:] == ["fold", "meta-objects", "meta", "refit", "decide", "classify"]


def test_a_click_on_a_row_looks_back_at_its_fold_and_at_what_became_of_its_unknown():
    page, fold = frame(KINDS.index("meta"), "example:11"), TRACE[0].fold_of[11] + 1
    assert "Looking back at example 11" in words(page.select_one(".lk-narration"))
    assert f"fold {fold} is held out" in words(page.select_one("[data-main]"))
    common, dummy = map(words, page.select(".lk-why > details > summary"))
    assert "outlook is unknown: routine Common fills in" in common and "no reasons" in dummy
    step = next(step for step in TRACE.filter("examine") if 11 in step.examining)
    assert step.classifier.explain(X.iloc[11]).reasons[0].headline in words(page)


def test_each_routine_shows_what_it_makes_of_the_unknown():
    table = pd.DataFrame({"swab": 7 * ["plus"] + 2 * ["minus"] + 6 * [None]})
    trace = lk.trace(lk.MetaCombiner(folds=3), table, 7 * ["flu"] + 8 * ["cold"])
    page = frame(-1, board=views.storyboard(trace, case={"swab": None}))
    shown = [box.select("text")[1].text for box in page.select('[data-click^="learner:"]')]
    drawn = re.search(r"fills in (\w+)", str(trace.model.base_["random"].explain(table.iloc[-1])))
    assert shown == ["no value", "own value", "plus", "pieces", drawn[1], "any value"]
    assert "swab = ? is taken as" in words(page)
    assert "follows “IF Missing says cold” and says cold" in words(page)


def test_a_click_on_a_classifier_shows_its_rules_and_the_examples_that_it_dropped():
    blanked = lk.missingize(X, 0.1, random_state=2)
    trace = lk.trace(lk.MetaCombiner([("ignore", lk.CN4("ignore"))], folds=2), blanked, y)
    given, page = blanked.iloc[trace[2].genuine], frame(1, "learner:0", views.storyboard(trace))
    struck = [int(line.parent.select_one("text").text) for line in page.select(".lk-struck")]
    assert sorted(struck) == list(given.index.difference(given.dropna().index)) != []
    assert f"trained on {len(given.dropna())} of {len(given)} examples" in words(page)
    assert words(page.select_one(".lk-rules")).count("IF") == len(trace[2].classifier.rules_)


def test_piles_open_into_all_the_rows_that_are_not_drawn():
    board = views.storyboard(lk.trace(lk.MetaCombiner(BASE[1:], folds=8), *lk.load("labor")))
    at, reached = len(board) - 3, []
    for pile in frame(at, board=board).select('[data-click^="pile:"]'):
        reached += frame(at, pile["data-click"], board).select("tr[data-click]")
    reached += frame(at, board=board).select('[data-click^="example:"]')
    assert sorted(int(row["data-click"][8:]) for row in reached) == list(range(57))
    assert "Looking back" in words(frame(at, reached[0]["data-click"], board))


def test_the_last_frame_sends_the_given_case_through_both_levels():
    case = {"outlook": "overcast", "temperature": None, "humidity": "high", "windy": "TRUE"}
    page, why = frame(-1, board=views.storyboard(TRACE, case=case)), TRACE.model.explain(case)
    shown = [text.text for text in page.select('[data-key="card -1"] text')]
    assert shown == ["overcast", "?", "high", "TRUE"]
    lit = [ring.parent.text for ring in page.select('[data-key^="finding"] .lk-ring')]
    fired = [reason.detail.text for reason in why.reasons if reason.detail]
    assert [t.split("THEN")[0] for t in lit] == [t.split(" THEN")[0] for t in fired] != []
    assert "IF Common says" in words(page)


def test_the_made_up_case_has_an_unknown_unless_a_foreign_learner_would_refuse_it():
    for learner, unknowns in (lk.DecisionTree(), 1), (KNeighborsClassifier(), 0):
        trace = lk.trace(lk.MetaCombiner([("one", learner)], folds=2), *lk.load("new-thyroid"))
        assert len(frame(-1, board=views.storyboard(trace)).select(".lk-hole")) == unknowns


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ({"meta": "vote", "folds": 14}, ">Common 0.50<"),
        ({"meta": "select"}, " 1.00</text>"),
        ({"meta": "weighted", "folds": "auto"}, "outer cross-validation"),
        ({"meta": LogisticRegression()}, "LogisticRegression has no rules"),
        ({"meta": FirstSpeaks}, "FirstSpeaks has no rules"),
        ({"meta": lk.DecisionTree(), "base": [("tree", lk.DecisionTree())]}, "nodes"),
    ],
)
def test_every_kind_of_combiner_draws_every_step(options, shown):
    trace = lk.trace(lk.MetaCombiner(**{"base": BASE, "folds": 2} | options), X, y)
    board = views.storyboard(trace)
    frames = [board.frame(at) for at in range(len(board))]
    assert all("lk-line lk-lit" in each for each in frames) and shown in "".join(frames)
    frames += map(board.asking, board.asks())
    assert all(each.count("data-main") == 1 for each in frames)
    assert f"{trace.model.accuracy_.iloc[0]:.1%}" in views.still(trace.model)


@pytest.mark.filterwarnings("ignore:Column 'name'")
def test_no_frame_and_no_figure_holds_an_identifier(tmp_path):
    names = [f"Patient{n}" for n in range(18)]
    table = pd.DataFrame({"name": names, "x": ["u", "v", None] * 6}, names)
    base = [("ignore", lk.CN4("ignore")), ("missing", lk.CN4()), ("tree", lk.DecisionTree())]
    trace = lk.trace(lk.MetaCombiner(base, folds=3), table, list("pq") * 9)
    board = views.storyboard(trace)
    pages = [*map(board.asking, board.asks()), *map(board.frame, range(len(board)))]
    for target in soup(pages[-1]).select("[data-click]"):
        pages.append(board.frame(len(board) - 1, target["data-click"]))
    pages.append(lk.save_figure(trace.model, tmp_path / "figure.svg").read_text())
    assert "Patient" not in "".join(pages)


def test_examples_that_weigh_nothing_are_drawn():
    trace = lk.trace(lk.MetaCombiner(BASE[:1], folds=3), X, y, 1.0 * (TRACE[0].fold_of > 0))
    board = views.storyboard(trace)
    assert all("nan" not in board.frame(at) for at in range(len(board)))


def test_a_saved_player_explains_each_decision_once(tmp_path, monkeypatch):
    asked, explain = [], lk.CN4.explain
    monkeypatch.setattr(lk.CN4, "explain", lambda *both: asked.append(1) or explain(*both))
    page = lk.save_html(TRACE, tmp_path / "player.html").read_text()
    assert "only some of the clicks" not in page
    assert len(X) < len(asked) < 2 * len(X)  # and not once in each frame that has its row


def test_an_explanation_opens_from_the_meta_rule_down_to_an_unknown_cell():
    X, y = lk.load("labor")
    why = lk.MetaCombiner(folds=2).fit(X, y).explain(X.iloc[0])
    page = soup(views.view(why))
    meta_rule, decision, rule = map(words, page.select("details[open] > summary"))
    assert meta_rule.startswith("Meta-rule") and " says " in meta_rule and " says " in decision
    assert rule.startswith("Rule")
    assert "is unknown: routine" in words(page.select("details[open]")[-1].div)
