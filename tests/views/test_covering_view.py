from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from picture_reading import soup, words

import learnkit as lk
from learnkit import views
from learnkit.views.kit.anonymous import anonymous

X, y = lk.load("weather-nominal")
TRACE = lk.trace(lk.CN4(), X, y)
BOARD = views.storyboard(TRACE)
OVERCAST = next(at for at, s in enumerate(TRACE) if s.kind == "level" and s.target == 1)


def rows(page, selector):
    return sorted(int(row["data-example"]) for row in page.select(f"[data-example]{selector}"))


def test_the_best_candidate_is_lit_with_the_worked_numbers():
    page = soup(BOARD.frame(OVERCAST))
    assert words(page.select_one(".lk-picked td")) == "outlook = overcast → ■ yes"
    assert rows(page, ".lk-lit") == list(np.flatnonzero(X.outlook == "overcast"))
    assert "(4 + 1) / (4 + 2) = 0.833" in words(page.select_one(".lk-working"))
    assert "while the star" in words(page.select_one(".lk-line.lk-lit"))


def test_a_clicked_candidate_lights_its_examples_and_says_why_it_lost():
    page = soup(BOARD.frame(OVERCAST, "candidate:1"))
    assert words(page.select_one(".lk-picked td")) == "humidity = normal → ■ yes"
    assert rows(page, ".lk-lit") == list(np.flatnonzero(X.humidity == "normal"))
    assert "(6 + 1) / (7 + 2) = 0.778" in words(page) and "scores less" in words(page)


def heaps(page):
    """The words of the tokens beside each rule."""
    return [list(map(words, line.select("span.lk-token"))) for line in page.select(".lk-catch")]


def test_it_opens_on_whole_rules_and_their_examples_leave_the_pool_under_the_same_keys():
    assert lk.show(TRACE).big
    first, second = BOARD.stops()[:2]
    before, page = soup(BOARD.frame(0)), soup(BOARD.frame(first))
    assert rows(page, "") == list(range(14))
    assert rows(page, ".lk-gone") == [0, 1, 7]
    assert heaps(page) == [["#0", "#1", "#7"]]
    for token in page.select(".lk-catch span.lk-token"):
        (was,) = before.select(f'.lk-pool .lk-token[data-key="{token["data-key"]}"]')
        assert words(was) == words(token)
    listed = soup(BOARD.frame(second)).select(".lk-catch")
    assert [line["data-click"] for line in listed] == [f"step:{first}", f"step:{second}"]


def test_covered_examples_stay_covered_to_the_last_step():
    page = soup(BOARD.frame(len(BOARD) - 1))
    assert rows(page, ".lk-gone") == list(range(14))
    assert sum(map(len, heaps(page))) == 14


def blanked(routine):
    holed = X.assign(outlook=X.outlook.mask(X.index == 11))
    return views.storyboard(lk.trace(lk.CN4(routine, ordered=True), holed, y))


def test_fraction_cuts_an_example_says_why_and_moves_only_the_covered_piece():
    board = blanked("fraction")
    page = soup(board.frame(board.stops()[1]))
    assert "8 known values in its class (overcast: 3, rainy: 3, sunny: 2)" in words(page)
    assert heaps(page)[1] == ["#2", "#6", "3/8 of #11"]
    left = page.select('[data-example="11"]:not(.lk-gone)')
    assert [[words(td) for td in row("td")[:2]] for row in left] == [
        ["3/8 of #11", "? → rainy"],
        ["1/4 of #11", "? → sunny"],
    ]


@pytest.mark.parametrize(
    ("routine", "token", "cell"),
    [
        ("ignore", "#11", "?"),
        ("missing", "#11?", "?"),
        ("common", "#11=", "? = overcast"),
        ("fraction", "3/8 of #11", "? → overcast"),
        ("random", "#11~", "? ~ rainy"),
        ("anyvalue", "#11*", "? any"),
    ],
)
def test_each_routine_has_its_own_look(routine, token, cell):
    page = soup(blanked(routine).frame(0))
    assert [words(td) for td in page.select('[data-example="11"] td')[:2]] == [token, cell]
    assert heaps(page) == ([["#11×"]] if routine == "ignore" else [])


@pytest.mark.parametrize("name", ["labor", "horse-colic", "soybean"])
def test_past_forty_rows_each_example_is_one_mark_beside_the_first_rule_that_covers_it(name):
    X, y = lk.load(name)
    board = views.storyboard(lk.trace(lk.CN4(ordered=True, star_size=1), X, y))
    pool = soup(board.frame(0)).select_one(".lk-pool")
    ready = sorted(int(mark["data-key"]) for mark in pool.select(".lk-token"))
    assert ready == list(np.flatnonzero(board.model.rules_[0].covers(X)))  # to fly to rule 1
    assert len(ready) + sum(path["d"].count("M") for path in pool.select(".lk-resting")) == len(X)
    lines, left = soup(board.frame(len(board) - 1)).select(".lk-catch"), np.ones(len(X), bool)
    for line, rule in zip(lines, [*board.model.rules_, board.model.default_rule_], strict=True):
        taken = left & (np.asarray(rule.covers(X)) == 1)
        keys = sorted(int(mark["data-key"]) for mark in line.select(".lk-token"))
        assert keys == list(np.flatnonzero(taken))
        rings = "".join(ring["d"] for ring in line.select(".lk-ring"))
        assert rings.count("M") == (y[taken] != rule.label).sum()
        left &= ~taken


def test_a_box_holds_exactly_the_points_that_its_rule_covers():
    points = pd.DataFrame(np.random.default_rng(0).integers(20, size=(40, 2)), columns=["a", "b"])
    trace = lk.trace(lk.CN4(), points, (points.a > 8) & (points.b < 12))
    board = views.storyboard(trace)
    boxes = soup(board.frame(len(board) - 1)).select(".lk-box")
    for box, rule in zip(boxes, trace.model.rules_, strict=True):
        left, top, width, height = (float(box[key]) for key in ("x", "y", "width", "height"))
        inside = [
            left < x < left + width and top < y < top + height for x, y in board.scatter.points
        ]
        assert inside == list(rule.covers(points) == 1)


def test_axes_must_be_two_numeric_attributes():
    trace = lk.trace(lk.CN4(max_length=1), *lk.load("new-thyroid"))
    first, second = trace.table.X.columns[:2]
    assert "lk-axis" not in views.view(trace)
    assert "lk-axis" in views.storyboard(trace, axes=(first, second)).frame(0)
    with pytest.raises(ValueError, match=f"two numeric attributes.*{second}"):
        lk.show(trace, axes=(first, "nothing"))


@pytest.mark.filterwarnings("ignore::learnkit.DataWarning")
@pytest.mark.parametrize(
    ("options", "rows"),
    [
        ({"ordered": True, "evaluation": "entropy", "significance": 0.2}, slice(None)),
        ({"routine": "fraction", "ordered": True, "negation": True}, slice(None)),
        ({"routine": "anyvalue", "prune": True}, slice(None)),
        ({"routine": "random", "prune": True, "ordered": True}, slice(None)),
        ({"routine": "ignore"}, [0, 1]),  # no example is left
        ({}, [2]),
    ],
)
def test_every_step_has_its_narration_and_a_lit_line_and_the_last_has_the_model(options, rows):
    X, y = lk.load("weather-numeric")
    X.loc[[0, 5], "humidity"], X.loc[[1, 9], "outlook"] = None, None
    trace = lk.trace(lk.CN4(**options), X.iloc[rows], y.iloc[rows])
    board = views.storyboard(trace)
    for at, step in enumerate(trace):
        html = board.frame(at)
        assert views.join(str(step)) in html and "lk-line lk-lit" in html
    assert len(soup(html).select(".lk-catch[data-click]")) == len(trace.model.rules_) + 1


def test_among_many_examples_the_scatter_plot_takes_the_place_of_the_grid():
    X, y = lk.load("new-thyroid")
    board = views.storyboard(lk.trace(lk.CN4(max_length=1), X.iloc[:, :2], y))
    html = board.frame(len(board) - 1)
    assert soup(html).select(".lk-pool .lk-axis") and not soup(html).select(".lk-pool .lk-strips")
    assert "dasharray" not in html and "its votes" in html
    assert f"Box 1: {views.join(board.model.rules_[0].text)}" in html  # for a screen reader


@pytest.fixture(scope="module")
def penguins():
    X, y = lk.load("penguins")
    sizes = X[["bill_length_mm", "flipper_length_mm"]].dropna()
    return sizes, y[sizes.index]


def test_only_the_examples_that_a_rule_removes_are_ringed(penguins):
    board, spared = views.storyboard(lk.trace(lk.CN4(), *penguins)), 0
    for at in board.stops():
        page, removed = soup(board.frame(at)), board.steps[at].removed.sum()
        rings = page.select_one(".lk-pool .lk-ring")["d"].count("M")
        assert rings == removed and f"{rings} just taken" in words(page)
        spared += "of another class too" in words(page.select_one(".lk-catch.lk-lit"))
    assert spared == 5


def test_the_numbers_of_boxes_that_share_a_corner_do_not_overprint(penguins):
    board = views.storyboard(lk.trace(lk.CN4(), *penguins))
    numbers = soup(board.frame(board.stops()[11])).select(".lk-box + text")
    places = [(float(text["x"]), float(text["y"])) for text in numbers]
    assert len(places) == 12
    assert all(abs(x - a) > 14 or abs(y - b) > 12 for (x, y), (a, b) in combinations(places, 2))


def test_a_pruned_rule_is_struck_out_where_it_stands_and_the_rest_can_be_clicked(penguins):
    trace = lk.trace(lk.CN4(prune=True), *penguins)
    board = views.storyboard(trace)
    at, cut = next((at, s) for at, s in enumerate(trace) if getattr(s, "chosen", None) == ())
    line = soup(board.frame(at)).select(".lk-catch")[cut.number - 1]
    assert (words(line.b), words(line.s)) == (str(cut.number), cut.rule.text)
    lines = soup(board.frame(len(trace) - 1)).select(".lk-catch")
    for line, rule in zip(lines[:-1], trace.model.rules_, strict=True):
        grown = trace[int(line["data-click"].removeprefix("step:"))].rule
        assert set(rule.selectors) <= set(grown.selectors)
        assert f"takes {rule.tally.sum():g}" in words(line)


def test_none_is_a_choice_about_the_star_and_is_not_always_right():
    board = views.storyboard(TRACE, about="star")
    asked = [board.question(at) for at in board.asks()]
    assert all(question.none for question in asked)
    assert {bool(question.right) for question in asked} == {True, False}
    without = views.storyboard(TRACE, about=("winner", "removal"))
    assert not any("star" in str(without.question(at).prompt) for at in without.asks())
    with pytest.raises(ValueError, match="winner"):
        views.storyboard(TRACE, about="beam")


@pytest.mark.filterwarnings("ignore::learnkit.DataWarning")
@pytest.mark.parametrize("rows", [30, 60])
@pytest.mark.parametrize(
    "learner", [lk.CN4("fraction"), lk.DecisionTree(), lk.MetaCombiner(folds=2)], ids=str
)
def test_no_frame_of_a_saved_player_holds_an_identifier(learner, rows):
    days = pd.concat([X.assign(play=y)] * 5, ignore_index=True)[:rows]
    days = days.assign(name=[f"Secret {chr(65 + i % 26)}{i}" for i in range(rows)])
    days.loc[3, "outlook"], days.index = None, 987654000 + days.index
    board = views.storyboard(lk.trace(learner, days.drop(columns="play"), days["play"]))
    frames = [*map(board.frame, range(len(board))), *map(board.asking, board.asks())]
    for at in board.all_stops():
        clicks = [e["data-click"] for e in soup(frames[at]).select("[data-click]")]
        frames += [board.frame(at, click) for click in clicks[-3:] if "step:" not in click]
    assert not [frame for frame in frames if "Secret" in frame or "987654" in frame]


def test_a_rule_whose_counts_favour_another_class_is_marked_where_it_stands():
    X = pd.DataFrame({"a": list("uuuuuuvvv")})
    model = lk.CN4().fit(X, list("ppppppppq"))
    marked = [words(row) for row in soup(views.view(model))("tr") if "favour" in words(row)]
    assert len(marked) == 1 and "THEN ■ q" in marked[0] and "its counts favour ● p" in marked[0]
    line = soup(views.view(model.explain({"a": "v"}))).find(class_="lk-caveat").parent
    assert "THEN ■ q" in words(line) and "so it votes more for that class" in words(line)


@pytest.mark.parametrize("ordered", [False, True])
def test_an_explanation_adds_up_the_votes_to_its_probabilities(ordered):
    why = lk.CN4("fraction", ordered).fit(X, y).explain({**X.loc[0], "outlook": None})
    lines = [row("td") for row in soup(views.view(why)).find(class_="lk-votes")("tr")]
    sums = np.array([eval(words(terms).replace("×", "*")) for _, terms, _ in lines])
    assert sums == pytest.approx([float(words(line[2]).split()[1]) for line in lines], abs=0.01)
    assert sums / sums.sum() == pytest.approx(why.proba.to_numpy(), abs=0.01)


def test_ordered_categories_and_a_routine_that_looks_around_are_drawn():
    order = pd.CategoricalDtype(["cool", "mild", "hot"], ordered=True)
    graded = lk.missingize(X.astype({"temperature": order}), 0.1, random_state=1)
    board = views.storyboard(lk.trace(lk.CN4("neighbours"), graded, y))
    assert "routine Neighbours" in board.frame(0) and "fills in" in board.frame(0)
    assert any("temperature &gt; mild" in board.frame(at) for at in range(len(board)))


def test_scores_that_look_equal_when_rounded_have_their_gap_named():
    X, y = lk.load("horse-colic")
    levels = lk.trace(lk.CN4("fraction"), X[:80], y[:80]).filter("level")
    losers = [(step, c) for step in levels for c in step.candidates if "less" in step.verdict(c)]
    close = [
        (step, c) for step, c in losers if views.fixed(c.score) == views.fixed(step.best.score)
    ]
    assert close
    for step, c in close:
        gap = float(step.verdict(c).partition("the gap is ")[2].partition(")")[0])
        assert gap == pytest.approx(step.best.score - c.score, rel=0.5)


def test_a_half_is_rounded_alike_in_the_table_the_working_and_the_narration():
    days = pd.DataFrame({"a": ["x"] * 14 + ["y"] * 6})
    classes = ["yes"] * 8 + ["no"] * 6 + ["yes"] * 3 + ["no"] * 3
    trace = lk.trace(lk.CN4(ordered=True), days, classes)
    at = [step.kind for step in trace].index("level")
    said = words(soup(views.storyboard(trace).frame(at)))
    assert said.count("0.563") >= 3 and "0.562" not in said  # (8 + 1) / (14 + 2) = 0.5625


@pytest.mark.parametrize("learner", [lk.CN4(prune=True), lk.DecisionTree(prune=True, max_depth=1)])
def test_a_saved_player_holds_no_untested_name_or_personal_number(learner, tmp_path):
    rng = np.random.default_rng(0)
    people = pd.DataFrame({"age": 20 + rng.integers(4, size=30)})
    people["name"] = [f"Secret {i % 24}" for i in range(30)]  # too few for an identifier
    people["number"] = 987654000 + rng.permutation(900)[:30]
    steps = lk.trace(learner, people, people["age"] > 21, sample_weight=1 + np.arange(30) % 2)
    assert steps.model._tested() == {"age"} and "Secret" in views.storyboard(steps).frame(0)
    hidden = anonymous(steps)
    assert (str(hidden.model), len(hidden)) == (str(steps.model), len(steps))
    page = lk.save_html(steps, tmp_path / "player.html", ask=True).read_text("utf-8")
    assert "age" in page and "Secret" not in page and "987654" not in page
