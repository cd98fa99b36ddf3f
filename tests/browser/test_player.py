"""Saved HTML files, with no kernel and no network."""

from awkward_tables import SCRIPT, hostile, twenty_classes
from playwright.sync_api import expect
from screens import faults

import learnkit as lk
from learnkit import views
from learnkit.views.kit import player

TRACE = lk.trace(lk.CN4(), *lk.load("weather-nominal"))

expect.set_options(timeout=30_000)


def play(page, trace, tmp_path):
    page.goto(lk.save_html(trace, tmp_path / "player.html").as_uri())
    page.locator('[data-step="0"]').wait_for()


def test_a_saved_trace_plays_to_its_end_and_answers_clicks(offline_page, tmp_path):
    page, requests = offline_page, []
    page.on("request", lambda request: requests.append(request.url))
    page.clock.install()
    play(page, TRACE, tmp_path)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 3600)
    page.get_by_text("small steps").click()
    page.keyboard.press("Space")
    for step in TRACE[1:]:
        page.clock.run_for(1500)
        assert page.locator(".lk-narration").inner_text() == str(step)
    expect(page.get_by_role("button", name="play")).to_be_visible()
    page.locator(".lk-catch", has_text="humidity = high").click()
    page.get_by_role("button", name="Star").click()
    page.locator("[data-detail=Star] tr", has_text="level 1").click()
    expect(page.locator(".lk-scene-note")).to_contain_text("(3 + 1) / (5 + 2) = 0.571")
    assert [url for url in requests if not url.startswith("blob:")] == [page.url]


def test_a_thinned_player_skips_the_steps_and_clicks_that_it_lacks(
    offline_page, tmp_path, monkeypatch
):
    monkeypatch.setattr(player, "MAX_FRAMES", 7)  # the first, the last and five rules
    play(offline_page, TRACE, tmp_path)
    for step in [*TRACE.filter("rule"), TRACE[-1]]:
        offline_page.keyboard.press("ArrowRight")
        expect(offline_page.locator(".lk-narration")).to_have_text(str(step))
        expect(offline_page.locator("[data-click^=candidate]")).to_have_count(0)


def test_a_fold_lasts_from_step_to_step_and_can_be_undone(offline_page, tmp_path):
    trace = lk.trace(lk.DecisionTree(), *lk.load("weather-nominal"))
    offline_page.goto(lk.save_html(trace, tmp_path / "tree.html", step=-1).as_uri())
    fold = offline_page.locator("[data-click^=fold]").last
    value = fold.get_attribute("data-click")
    fold.click()
    offline_page.keyboard.press("ArrowLeft")
    earlier = offline_page.locator(f'[data-step="{len(trace) - 2}"]')
    expect(earlier).to_have_attribute("data-pick", value)
    expect(earlier.locator("[data-node]")).to_have_count(6)
    earlier.locator("[data-click^=fold]").click()  # the only one that this player can answer
    expect(earlier.locator("[data-node]")).to_have_count(8)


def test_players_share_a_page_and_each_keeps_its_own_step(offline_page, tmp_path):
    board, file = views.storyboard(TRACE), tmp_path / "lesson.html"
    first, second = (player.embed(board, step=step, max_frames=30) for step in (2, -2))
    file.write_text(
        f"<!doctype html><meta charset=utf-8>{player.player_assets()}{first}{second}", "utf-8"
    )
    offline_page.goto(file.as_uri())
    steps = offline_page.locator("[data-step]")
    expect(steps).to_have_count(2)
    offline_page.locator("[data-go=back]").last.click()
    assert [step.get_attribute("data-step") for step in steps.all()] == ["2", str(len(TRACE) - 3)]


def test_in_jupyterlabs_viewer_a_player_shows_its_still_and_how_to_play(lab, monkeypatch):
    monkeypatch.setattr(player, "MAX_FRAMES", 3)
    lk.save_html(TRACE, lab.folder / "player.html")
    lab.command("docmanager:open", path="player.html")
    viewer = lab.page.frame_locator(".jp-HTMLViewer iframe")
    expect(viewer.locator("main")).to_contain_text("press Trust HTML")
    expect(viewer.get_by_text("The pool of examples")).to_be_visible()
    lab.page.get_by_text("Trust HTML", exact=True).click()
    viewer.locator("[data-go=last]").click()
    expect(viewer.locator(".lk-narration")).to_have_text(str(TRACE[-1]))
    lab.page.evaluate("jupyterapp.shell.currentWidget.dispose()")


def test_hostile_names_stay_text_in_the_player(offline_page, tmp_path):
    trace = lk.trace(lk.MetaCombiner([(SCRIPT, lk.CN4())], folds=2), *hostile())
    play(offline_page, trace, tmp_path)
    offline_page.keyboard.press("Shift+ArrowRight")
    offline_page.locator("[data-click^=example]").first.click()
    expect(offline_page.locator(".lk-why")).to_contain_text(f"{SCRIPT} says")
    expect(offline_page.locator("img, u")).to_have_count(0)
    assert offline_page.title() == "Meta-objects"


def test_twenty_classes_play(offline_page, tmp_path, monkeypatch):
    monkeypatch.setattr(player, "MAX_FRAMES", 20)
    X, y = twenty_classes(60)
    play(offline_page, lk.trace(lk.CN4(), X, y), tmp_path)
    offline_page.keyboard.press("End")
    assert faults(offline_page.locator("main"), "laptop") == []
    labels = offline_page.locator(".lk-pool .lk-chip").all_inner_texts()
    assert [label[2:] for label in labels] == sorted(set(y))
