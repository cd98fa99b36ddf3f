"""Parts of a drawing keep their identity and glide, and a scene's details open on request."""

import pytest
from playwright.sync_api import expect

import learnkit as lk
from learnkit import views
from learnkit.views.kit import player

PLACES = [{"a": 0, "b": 40}, {"new": 80, "b": 200, "a": 160}, {"a": 160}]
MOVING = """() => document.getAnimations().map((a) => a.effect.target.dataset.key).sort()"""


class Dots(views.Storyboard):
    def __len__(self):
        return len(PLACES)

    def draw(self, at, pick):
        dots = (
            views.moving(key, x, 20, views.mark(0, 0, 0), start=(0, 0) if key == "new" else None)
            for key, x in PLACES[at].items()
        )
        details = {"why": f"Because of step {at}.", "how": "Thus.", "empty": None}
        return views.scene(views.svg(300, 60, dots, label="dots"), details=details)


@pytest.fixture
def page(offline_page):
    board = Dots(lk.trace(lk.CN4(), *lk.load("weather-nominal")))
    offline_page.set_content(player.player(board))
    offline_page.locator('[data-step="0"]').wait_for()
    offline_page.add_style_tag(content="svg [data-key] { --lk-delay: 60s }")  # caught on its way
    return offline_page


@pytest.mark.parametrize(
    ("motion", "moved"), [("no-preference", ["a", "b", "new"]), ("reduce", [])]
)
def test_keyed_parts_glide_even_if_their_order_changes(page, motion, moved):
    page.emulate_media(reduced_motion=motion)
    page.locator('[data-key="a"]').evaluate("element => element.known = true")
    page.keyboard.press("ArrowRight")
    assert page.evaluate(MOVING) == moved
    keys = page.locator("svg [data-key]")
    assert keys.evaluate_all("all => all.map(e => e.dataset.key)") == ["new", "b", "a"]
    page.keyboard.press("ArrowRight")
    assert keys.evaluate_all("all => all.map(e => e.known)") == [True]


def test_details_open_one_at_a_time_and_stay_open(page):
    shown = page.locator("[data-detail]:visible")
    expect(page.locator("[data-opens]")).to_have_text(["why", "how"])
    expect(shown).to_have_count(0)
    page.get_by_role("button", name="how").click()
    page.get_by_role("button", name="why").click()
    page.keyboard.press("ArrowRight")
    expect(shown).to_have_text(["Because of step 1."])
    expect(page.locator("[data-main]")).to_be_in_viewport()
    page.get_by_role("button", name="why").click()
    expect(shown).to_have_count(0)


@pytest.mark.parametrize(("motion", "flown"), [("no-preference", 3), ("reduce", 0)])
def test_covered_examples_fly_from_the_pool_to_their_rule(offline_page, monkeypatch, motion, flown):
    monkeypatch.setattr(player, "MAX_FRAMES", 7)
    board = views.storyboard(lk.trace(lk.CN4(), *lk.load("weather-nominal")))
    offline_page.emulate_media(reduced_motion=motion)
    offline_page.set_content(player.player(board))
    offline_page.locator('[data-step="0"]').wait_for()
    gaps = offline_page.evaluate("""() => {
        const token = (key) => document.querySelector(`.lk-token[data-key="${key}"]`);
        const place = (key) => token(key).getBoundingClientRect();
        const before = Object.fromEntries([0, 1, 7].map((key) => [key, place(key)]));
        document.querySelector("[data-go=next]").click();
        return document.getAnimations().map(({ effect: { target: { dataset: { key } } } }) =>
            Math.hypot(place(key).x - before[key].x, place(key).y - before[key].y));
    }""")
    assert gaps == pytest.approx([0] * flown, abs=1)  # each starts where it lay
    expect(offline_page.locator(".lk-catch .lk-token[data-key]")).to_have_text(["#0", "#1", "#7"])
