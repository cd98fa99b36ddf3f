import numpy as np
import pandas as pd
import pytest
from picture_reading import panel, soup, words

import learnkit as lk
from learnkit import views

X, y = lk.load("weather-nominal")
TRACE = lk.trace(lk.CN4(), X, y)
BOARD = views.storyboard(TRACE)
OVERCAST = next(at for at, s in enumerate(TRACE) if s.kind == "level" and s.target == 1)


def rows(page, selector):
    return [int(row["data-example"]) for row in page.select(f"[data-example]{selector}")]


def test_the_best_candidate_is_lit_with_the_worked_numbers():
    page = soup(BOARD.frame(OVERCAST))
    assert words(page.select_one(".lk-picked td")) == "outlook = overcast"
    assert rows(page, ".lk-lit") == list(np.flatnonzero(X.outlook == "overcast"))
    assert "(4 + 1) / (4 + 2) = 0.833" in words(page.select_one(".lk-working"))
    assert "while the star" in words(page.select_one(".lk-line.lk-lit"))


def test_a_clicked_candidate_lights_its_examples_and_says_why_it_lost():
    page = soup(BOARD.frame(OVERCAST, "candidate:1"))
    assert words(page.select_one(".lk-picked td")) == "humidity = normal"
    assert rows(page, ".lk-lit") == list(np.flatnonzero(X.humidity == "normal"))
    assert "(6 + 1) / (7 + 2) = 0.778" in words(page) and "scores less" in words(page)


def test_covered_examples_fade_where_they_stand_and_the_list_grows():
    first, second = BOARD.stops()[:2]
    page = soup(BOARD.frame(first))
    assert rows(page, "") == list(range(14))
    assert rows(page, "[style]") == list(np.flatnonzero((X.outlook == "sunny") & (y == "no")))
    listed = panel(soup(BOARD.frame(second)), "Rules").select("tr")
    assert [row["data-click"] for row in listed] == [f"step:{first}", f"step:{second}"]


def test_a_partly_covered_example_fades_in_part():
    blanked = X.copy()
    blanked.loc[11, "outlook"] = None
    trace = lk.trace(lk.CN4(routine="fraction"), blanked, y)
    at = next(at for at, s in enumerate(trace) if str(s).count("IF outlook = overcast THEN"))
    page = soup(views.storyboard(trace).frame(at))
    part, whole = (page.select_one(f'[data-example="{i}"]') for i in (11, 2))
    assert float(whole["style"][8:]) < float(part["style"][8:]) < 1
    assert words(part.select("td")[-1]) == "0.375 0.625"  # 3/8 went with overcast


def test_a_filled_cell_shows_its_filling():
    blanked = X.copy()
    blanked.loc[11, "outlook"] = None
    page = soup(views.view(lk.trace(lk.CN4(routine="common"), blanked, y)))
    assert words(page.select('[data-example="11"] td')[1]) == "? overcast"


def test_past_forty_rows_each_example_is_one_mark():
    page = soup(views.view(lk.trace(lk.CN4(), *lk.load("labor"))))
    assert not page.select("[data-example]")
    assert sum(path["d"].count("M") for path in page.select(".lk-band path[fill]")) == 57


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
    assert "Rules as boxes" not in views.view(trace)
    assert "Rules as boxes" in views.storyboard(trace, axes=(first, second)).frame(0)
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
    assert len(panel(soup(html), "Rules").select("tr")) == len(trace.model.rules_) + 1


def test_the_scatter_plot_stands_in_the_upper_row():
    X, y = lk.load("new-thyroid")
    board = views.storyboard(lk.trace(lk.CN4(max_length=1), X.iloc[:, :2], y))
    html = board.frame(len(board) - 1)
    assert html.index("Rules as boxes") < html.index("Covering so far") < html.index("Examples")
    assert "dashed" not in html and "counted on all the examples" in html
