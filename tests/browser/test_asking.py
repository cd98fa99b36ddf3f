"""Whole runs of the steppers that ask, answered rightly and wrongly, live and offline."""

import re
from collections.abc import Collection
from itertools import cycle

import pytest
from playwright.sync_api import expect

import learnkit as lk
from learnkit import views

HOLED = "lk.missingize(lk.load('weather-nominal')[0], 0.15), lk.load('weather-nominal')[1]"
TRACES = {
    "covering": "lk.trace(lk.CN4(ordered=True), *lk.load('weather-nominal'))",
    "tree": f"lk.trace(lk.DecisionTree(), {HOLED})",
    "meta-objects": "lk.trace(lk.MetaCombiner([(r, lk.CN4(r)) for r in ('missing', 'common')], "
    f"folds=2), {HOLED})",
}

expect.set_options(timeout=30_000)


def choices(question, rightly):
    """What to click, and the verdict that it earns. Some questions have no wrong choice."""
    if isinstance(question.right, Collection):
        chosen = set(question.right) ^ (set() if rightly else {0})
        return {len(question.choices)} if question.none and not chosen else chosen, rightly
    wrong = set(range(len(question.choices))) - {question.right, *question.tied}
    if wrong and not rightly:
        return {min(wrong)}, False
    return {max(question.tied, default=question.right)}, True


def answer_all(picture, board, pattern):
    """Answer each question rightly or wrongly, as the pattern says, and give the score."""
    right, rightly, mistakes = 0, cycle(pattern), []
    for done, at in enumerate(board.asks(), 1):
        question = board.question(at)
        picture.locator("[data-go=last]").click()
        expect(picture.locator("[data-question]")).to_have_attribute("data-step", str(at))
        expect(picture.locator(".lk-badge.lk-good, [data-when=answered]")).to_have_count(0)
        picture.locator("[data-go=next]").click(force=True)  # there is no way past the question
        chosen, good = choices(question, next(rightly))
        for n in chosen:
            picture.locator(f'[data-choice="{n}"]').click()
        if isinstance(question.right, Collection) and len(question.choices) not in chosen:
            picture.get_by_role("button", name="Check", exact=True).click()
        reply = picture.locator(".lk-reply")
        expect(reply).to_contain_text("✓ Right" if good else "✗ Not right")
        for words in [question.reply] + [question.tie_rule] * bool(len(question.tied)):
            plain = views.join(words).striptags().split()
            expect(reply).to_contain_text(re.compile(r"\s*".join(map(re.escape, plain))))
        right += good
        mistakes += [] if good else [at]
        left = len(board.asks()) - done
        expect(picture.locator(".lk-marks")).to_have_text(f"{right} of {done} right, {left} left")
        picture.page.keyboard.press("Enter")  # Go on
        expect(picture.locator(f'[data-step="{at}"]:not([data-question])')).to_be_visible()
    picture.locator("[data-go=last]").click(force=True)  # the last question may be the last step
    expect(picture.locator("[data-step]")).to_have_attribute("data-step", str(len(board) - 1))
    offered = picture.locator(".lk-mistakes button")
    expect(offered).to_have_text([f"step {at}" for at in mistakes])
    if mistakes:
        offered.first.click()
        expect(picture.locator("[data-question]")).to_have_attribute("data-step", str(mistakes[0]))
        expect(picture.locator(".lk-reply")).to_contain_text("✗ Not right")
    return right


@pytest.mark.parametrize("name", TRACES)
def test_a_whole_run_live(lab, name):
    board = views.storyboard(eval(TRACES[name]))
    lab.run("import learnkit as lk", f"stepper = lk.show({TRACES[name]}); stepper")
    lab.output(1).get_by_role("button", name="ask me").click()
    right = answer_all(lab.output(1), board, [True, False])
    assert len(board.asks()) / 2 <= right < len(board.asks())
    lab.run("stepper.score")
    expect(lab.output(0)).to_contain_text(str((right, len(board.asks()))))


@pytest.mark.parametrize("name", TRACES)
def test_a_whole_run_offline(offline_page, tmp_path, name):
    trace = eval(TRACES[name])
    offline_page.goto(lk.save_html(trace, tmp_path / "asking.html", ask=True).as_uri())
    offline_page.emulate_media(reduced_motion="reduce")  # there is less to wait for
    picture, board = offline_page.locator("main"), views.storyboard(trace)
    assert answer_all(picture, board, [True]) == len(board.asks()) > 1
    picture.get_by_role("button", name="start again").click()
    assert answer_all(picture, board, [False]) < len(board.asks())


def test_play_stops_at_a_question_and_a_clicker_shows_its_answer(offline_page, tmp_path):
    page, trace = offline_page, eval(TRACES["covering"])
    first = views.storyboard(trace).asks()[0]
    page.clock.install()
    page.goto(lk.save_html(trace, tmp_path / "asking.html", ask=True).as_uri())
    page.locator("[data-step]").wait_for()
    page.keyboard.press("Space")
    page.clock.run_for(60_000)
    expect(page.locator("[data-question]")).to_have_attribute("data-step", str(first))
    page.get_by_role("button", name="ask me").click()  # off, which must not show the decision
    expect(page.locator("[data-step]")).to_have_attribute("data-step", str(first - 1))
    page.get_by_role("button", name="ask me").click()
    for _ in range(2):
        page.keyboard.press("PageDown")
    expect(page.locator(".lk-marks")).to_contain_text("0 of 1 right")
    page.keyboard.press("PageDown")
    expect(page.locator(".lk-narration")).to_have_text(str(trace[first]))
