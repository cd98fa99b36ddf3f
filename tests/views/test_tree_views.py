"""The pictures of trees, without a browser."""

import re
from html import unescape

import numpy as np
import pandas as pd
import pytest
from picture_reading import soup
from tree_tables import blanked_weather, random_table

import learnkit as lk
from learnkit import views
from learnkit.labs import weight_flow


def marked(html, name):
    return [unescape(value) for value in re.findall(f'data-{name}="([^"]*)"', str(html))]


def words(html):
    return unescape(re.sub("<[^>]*>", "", str(html)))


@pytest.mark.parametrize("package", ["rif", "ssh", "cpc", "iaf", "ruu"])
def test_every_step_draws_and_shows_its_node(package):
    X, y = random_table(3, rows=44)
    steps = lk.trace(lk.DecisionTree(package, prune=True, min_weight=2), X, y)
    board = views.storyboard(steps)
    for at, step in enumerate(steps):
        frame = board.frame(at)
        assert str(step) in words(frame)
        assert str(getattr(step, "number", 0)) in marked(frame, "node")
    assert set(marked(frame, "node")) <= set(map(str, steps.model.nodes_))
    assert "in leaves" in words(frame) and "waiting" not in words(frame)


def test_nodes_keep_their_place_as_the_tree_grows():
    board = views.storyboard(lk.trace(lk.DecisionTree(), *lk.load("weather-nominal")))
    places = [set(re.findall(r"translate\([^)]*\)", board.frame(at))) for at in range(len(board))]
    assert [len(each) for each in places] == [1, 1, 4, 4, 4, 6, 6, 6, 6, 8, 8, 8, 8]
    # Until it has branches, the root stands alone in a low panel.
    assert all(early <= late for early, late in zip(places[2:], places[3:], strict=False))


@pytest.mark.slow
def test_a_deep_node_is_scored_beside_its_parent():
    steps = lk.trace(lk.DecisionTree(), *lk.load("primary-tumor"))
    board, nodes = views.storyboard(steps), steps.model.nodes_
    parents = {child: number for number, node in nodes.items() for child in node.children}
    for at, step in enumerate(steps):
        if step.kind == "evaluate" and step.number:
            shown = set(map(int, marked(board.frame(at), "node")))
            assert {step.number, parents[step.number]} <= shown


def test_every_node_of_a_large_tree_is_reached_by_unfolding():
    model = lk.DecisionTree(prune=True, min_weight=1).fit(*lk.load("primary-tumor"))
    assert model.n_nodes_ > 150 > 40 > len(marked(views.view(model), "node"))
    seen, opened, picks = set(), set(), [""]
    while picks:
        html = str(views.view(model, picks.pop()))
        seen.update(map(int, marked(html, "node")))
        for pick, node in re.findall(r'data-click="([^"]*)" data-fold="(\d+)"><title>Unfold', html):
            if node not in opened:
                opened.add(node)
                picks.append(pick)
    assert seen == set(model.nodes_)


def click_on(html, selector):
    return soup(html).select_one(selector)["data-click"]


@pytest.mark.slow
def test_a_fold_lasts_through_steps_and_clicks_and_marks_the_current_node():
    steps = lk.trace(lk.DecisionTree(min_weight=5), *lk.load("primary-tumor"))
    stepper = lk.show(steps, step=6)
    stepper._click(click_on(stepper.html, '[data-fold="1"]'))
    for at in range(7, 13):
        stepper.step = at
        if lines := soup(stepper.html).select(".lk-gains [data-click]"):
            stepper._click(lines[2]["data-click"])
            assert soup(stepper.html).select(".lk-gains .lk-picked")
            stepper._click(click_on(stepper.html, ".lk-gains .lk-picked"))
            assert not soup(stepper.html).select(".lk-gains .lk-picked")
        page = soup(stepper.html)
        assert marked(stepper.html, "node") == ["0", "1", "2"]
        assert page.select_one(".lk-current-node").parent["data-node"] == "1"
        # All the tests after the root's are below node 1.
        grown = sum(
            len(step.node.children) for step in steps[3 : at + 1] if step.kind == "partition"
        )
        assert page.select_one('[data-fold="1"] text').text == f"+{grown}"
    stepper._click(click_on(stepper.html, '[data-fold="1"]'))
    stepper.step += 1
    assert str(steps[13].number) in marked(stepper.html, "node")


def test_a_screen_reader_gets_the_tree_branch_by_branch():
    page = soup(views.view(lk.DecisionTree().fit(*lk.load("weather-nominal"))))
    lines = [(len(li.find_parents("ul")), li.contents[0]) for li in page.select(".lk-unseen li")]
    assert lines[:5] == [
        (1, "test outlook (no: 5, yes: 9)"),
        (2, "outlook = overcast: leaf yes (no: 0, yes: 4)"),
        (2, "outlook = rainy: test windy (no: 2, yes: 3)"),
        (3, "windy = FALSE: leaf yes (no: 0, yes: 3)"),
        (3, "windy = TRUE: leaf no (no: 2, yes: 0)"),
    ]
    assert len(lines) == 8


def test_a_saved_tree_holds_every_node_and_every_link_leads_to_a_page():
    model = lk.DecisionTree(prune=True).fit(*lk.load("primary-tumor"))
    page = soup(views.view(model, "saved"))
    assert {int(node["data-node"]) for node in page.select("[data-node]")} == set(model.nodes_)
    assert {link["href"] for link in page.select("a")} == {
        f"#{p['id']}" for p in page.select("[id]")
    }
    assert not page.select("[data-click]")


def test_a_clicker_turns_the_letters_of_the_flow():
    X, y = blanked_weather()
    lab = weight_flow(lk.DecisionTree().fit(X, y), X.iloc[11])
    assert [lab.turn(1) or lab.letter for _ in range(3)] == ["c", "h", "f"]


def test_a_test_with_hundreds_of_branches_says_what_is_left_out():
    X = pd.DataFrame({"town": [f"t{i % 100}" for i in range(300)]})
    steps = lk.trace(lk.DecisionTree(), X, np.arange(300) % 20)
    assert "leaves out 40 branches" in words(views.view(steps.model))
    assert "At most 40 cases and 12 branches" in words(views.storyboard(steps).frame(2))
    assert "leaves out 40 branches" in words(weight_flow(steps.model, {"town": None}).draw())


def test_a_single_leaf_draws_everywhere():
    X, y = blanked_weather()
    steps = lk.trace(lk.DecisionTree("rss", prune=True), X, ["same"] * len(y))
    board = views.storyboard(steps)
    pictures = [board.frame(at) for at in range(len(board))]
    pictures += [views.view(steps.model), weight_flow(steps.model, X.iloc[0]).draw()]
    assert all(marked(picture, "node") == ["0"] for picture in pictures)


def test_names_and_values_stay_text():
    X = pd.DataFrame({'<b>&"x"': ["</script>", "<i>", None, "<i>", "</script>"]})
    y = pd.Series(["<u>", "<=50K", "<u>", "<=50K", "<u>"], name="<q>")
    steps = lk.trace(lk.DecisionTree("rfs", prune=True), X, y)
    board = views.storyboard(steps)
    pictures = [board.frame(at) for at in range(len(board))]
    pictures += [views.view(steps.model), weight_flow(steps.model, X.iloc[2]).draw()]
    for picture in pictures:
        assert not re.search('<b>&"|</script>|<i>|<u>|<q>', picture)
    assert all('<b>&"x"' in words(picture) for picture in pictures[-2:])


@pytest.mark.parametrize("letter", "fcsh")
def test_the_flow_shows_what_a_tree_with_that_letter_predicts(letter):
    X, y = lk.load("primary-tumor")
    lab = weight_flow(lk.DecisionTree("rfs", min_weight=3).fit(X, y), X.iloc[0])
    hidden = ["neck", "sex", "liver", "bone"]
    for name in hidden:
        lab.click(f"value:{X.columns.get_loc(name)}")
    lab.click(f"letter:{letter}")
    model = lk.DecisionTree(f"rf{letter}", min_weight=3).fit(X, y)
    why = model.explain(X.iloc[0].mask(X.columns.isin(hidden)))
    assert f"{why.prediction}, with {views.percent(why.proba.max())} of the vote" in words(
        lab.draw()
    )


def test_the_flow_offers_only_letters_that_the_tree_can_use():
    X, y = blanked_weather()
    for package, letters in {"rff": "fch", "sff": "fcsh", "ruu": "u"}.items():
        clicks = marked(weight_flow(lk.DecisionTree(package).fit(X, y), X.iloc[0]).draw(), "click")
        assert "".join(c[-1] for c in clicks if c.startswith("letter")) == letters
    with pytest.raises(TypeError, match="takes a fitted lk.DecisionTree"):
        weight_flow(lk.CN4().fit(X, y), X.iloc[0])


def test_the_meta_object_builder_opens_a_trees_decision():
    base = [("tree", lk.DecisionTree()), ("rules", lk.CN4())]
    steps = lk.trace(lk.MetaCombiner(base, meta=lk.DecisionTree(), folds=2), *blanked_weather())
    board = views.storyboard(steps)
    frames = [board.frame(at) for at in range(len(board))]
    at = max(range(len(board)), key=lambda at: len(marked(frames[at], "click")))
    picks = [pick for pick in marked(frames[at], "click") if not pick.startswith("step:")]
    assert any("reaches a leaf" in words(board.frame(at, pick)) for pick in picks[:6])
    assert any("a decision tree" in frame for frame in frames)


def test_only_the_still_of_a_folded_tree_sends_the_reader_to_show():
    tree = lk.DecisionTree().fit(*lk.load("breast-cancer"))
    still = views.still(tree)
    assert "lk.show(tree)" in words(still) and "Click" not in words(still)
    assert not re.search(r"display: ?none", still)
    assert re.search(r'class="lk-still">[^<]*lk\.show', views.view(tree))
