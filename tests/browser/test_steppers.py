"""The real controls, in real JupyterLab."""

from pathlib import Path

from playwright.sync_api import expect
from screens import on_screen

import learnkit as lk

SETUP = "import learnkit as lk; X, y = lk.load('weather-nominal')"
COVERING = "stepper = lk.show(lk.trace(lk.CN4(), X, y)); stepper"
TRACE = lk.trace(lk.CN4(), *lk.load("weather-nominal"))
RULES = [at for at, step in enumerate(TRACE) if step.kind == "rule"]
OVERCAST = next(at for at, s in enumerate(TRACE) if s.kind == "level" and s.target == 1)
LAST = len(TRACE) - 1

expect.set_options(timeout=30_000)


def shows(output, step):
    expect(output.locator("[data-step]")).to_have_attribute("data-step", str(step))


def test_covering_by_mouse(lab):
    lab.run(SETUP, COVERING)
    output = lab.output(1)
    output.get_by_text("small steps").click()
    for button, step in [("next", 1), ("next", 2), ("back", 1), ("last", LAST), ("first", 0)]:
        output.get_by_role("button", name=button, exact=True).click()
        shows(output, step)
        expect(output.locator(".lk-narration")).to_have_text(str(TRACE[step]))
    output.get_by_text("whole rules").click()
    for step in RULES[:2]:
        output.locator("[data-go=next]").click()
        shows(output, step)
    output.locator(".lk-catch").first.click()
    shows(output, RULES[0])
    output.get_by_role("slider").fill(str(OVERCAST))
    shows(output, OVERCAST)
    output.locator(".lk-bud", has_text="humidity = normal").click()
    expect(output.locator(".lk-scene-note")).to_contain_text("(6 + 1) / (7 + 2) = 0.778")
    expect(output.locator("[data-example].lk-lit")).to_have_count(7)


def test_covering_by_keyboard(lab):
    lab.run(SETUP, COVERING, "'below'")
    output, press = lab.output(1), lab.page.keyboard.press
    output.locator(".lk-narration").click()
    moves = [("End", LAST), ("Home", 0), ("Shift+ArrowRight", 1), ("ArrowRight", RULES[0])]
    for key, step in [*moves, ("Shift+ArrowLeft", RULES[0] - 1)]:
        press(key)
        shows(output, step)
    for _ in range(OVERCAST - RULES[0] + 1):  # faster than the kernel answers
        press("Shift+ArrowRight")
    shows(output, OVERCAST)
    for key in ("ArrowDown", "ArrowDown", "ArrowDown", "Tab", "Enter"):  # past two rules
        press(key)
    expect(output.locator(".lk-bud.lk-lit")).to_contain_text("humidity = normal")
    press("End")  # the focused candidate vanishes, and the keys must go on working
    shows(output, LAST)
    press("ArrowLeft")
    shows(output, RULES[-1])
    press("Escape")
    press("ArrowDown")
    expect(lab.page.locator(".jp-Cell.jp-mod-active")).to_contain_text("below")


def test_a_presenter_fills_the_screen_and_steps_with_a_clicker(lab):
    lab.run(SETUP, COVERING)
    with on_screen(lab.output(1), "projector"):
        for key, step in [("PageDown", RULES[0]), ("PageDown", RULES[1]), ("PageUp", RULES[0])]:
            lab.page.keyboard.press(key)
            shows(lab.output(1), step)


def test_space_plays_after_a_click_on_a_stride_or_a_candidate(lab):
    lab.run(SETUP, f"lk.show(lk.trace(lk.CN4(), X, y), step={OVERCAST})")
    output = lab.output(1)
    for clicked in (
        output.locator(".lk-bud[data-click]").last,
        output.get_by_text("whole rules"),
    ):
        clicked.click()
        for button in ("pause", "play"):
            lab.page.keyboard.press("Space")
            expect(output.get_by_role("button", name=button)).to_be_visible()


def test_the_list_picks_what_a_click_would(lab):
    lab.run(SETUP, f"lk.show(lk.trace(lk.CN4(), X, y), step={OVERCAST})")
    output = lab.output(1)
    targets = output.get_by_label("pick from a list")
    targets.focus()
    targets.select_option(label="humidity = normal 0.778 stays, could reach 0.875")
    expect(output.locator(".lk-bud.lk-lit")).to_contain_text("humidity = normal")


def test_play_moves_one_step_a_tick_in_two_views_and_one_pause_stops_it(lab):
    lab.run(SETUP, COVERING, "stepper")
    first, second = lab.output(1), lab.output(2)
    # Take over the stepper's clock, so that ticks are counted and never timed.
    lab.page.evaluate("""() => {
        const [set, clear] = (window.realClock = [window.setTimeout, window.clearTimeout]);
        const due = (window.due = new Set());
        window.setTimeout = (f, ...rest) => (rest[0] === 1500 ? due.add(f) && f : set(f, ...rest));
        window.clearTimeout = (id) => due.delete(id) || clear(id);
        window.tick = () => [...due].forEach((f) => due.delete(f) && f());
    }""")
    try:
        for button in (first, second, first):  # play, pause, and play again
            button.locator("[data-go=play]").click()
        for step in RULES[:3]:
            lab.page.evaluate("tick()")
            shows(first, step)
            shows(second, step)
        second.get_by_role("button", name="pause").click()
        expect(first.get_by_role("button", name="play")).to_be_visible()
        assert lab.page.evaluate("due.size") == 0
        first.locator("[data-go=next]").click()
        shows(second, RULES[3])
    finally:
        lab.page.evaluate("() => { [window.setTimeout, window.clearTimeout] = realClock }")


def test_meta_objects_by_mouse_and_keyboard(lab):
    base = "[(routine, lk.CN4(routine)) for routine in ('missing', 'common')]"
    lab.run(SETUP, f"lk.show(lk.trace(lk.MetaCombiner({base}, folds=2), *lk.load('labor')))")
    output, press = lab.output(1), lab.page.keyboard.press
    drawing = output.locator("[data-main]")
    for step in (1, 2):
        output.locator("[data-go=next]").click()
        shows(output, step)
    row = output.locator('[data-click^="example:"]')
    row.evaluate("element => element.known = true")
    press("ArrowRight")
    expect(drawing).to_contain_text("Meta-database: 1 meta-object")
    assert row.evaluate("element => element.known")  # the same element, so it is seen to land

    output.get_by_text("whole folds").click()
    for landed in (29, 57):
        output.locator("[data-go=next]").click()
        expect(drawing).to_contain_text(f"Meta-database: {landed} meta-objects")
    row.first.click()
    expect(output.locator(".lk-why")).to_contain_text("routine Common fills in")
    clicked = output.locator("[data-step]").get_attribute("data-pick")
    press("ArrowDown")
    focused = lab.page.evaluate("document.activeElement.dataset.click")
    press("Enter")
    expect(output.locator("[data-step]")).to_have_attribute("data-pick", focused)
    assert focused != clicked

    output.locator('[data-click^="pile:"]').first.click()
    output.locator("tr[data-click]").last.click()
    expect(output.locator(".lk-narration")).to_contain_text("while its fold was held out")
    output.locator("[data-go=last]").click()
    expect(output.locator('[data-key="answer"]')).to_be_visible()


def test_a_picture_says_that_it_waits_while_a_later_cell_of_run_all_runs(lab):
    blocking = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.05)\nos.remove('go')"
    lab.fill(SETUP, COVERING, "lk.labs.foldness_explorer()", blocking)
    lab.page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
    stepper, explorer = lab.output(1), lab.output(2)
    try:
        explorer.locator(".lk-stage > *").first.wait_for()
        stepper.locator("[data-go=next]").click()
        explorer.locator(".widget-dropdown select").first.select_option(index=1)
        for output in (stepper, explorer):
            expect(output.locator(".lk-busy")).to_have_text("Waiting for Python…")
            expect(output.locator(".lk-stale")).to_have_count(1)
    finally:
        (lab.folder / "go").touch()
    shows(stepper, RULES[0])
    for output in (stepper, explorer):
        expect(output.locator(".lk-busy")).to_be_hidden()
        expect(output.locator(".lk-stale")).to_have_count(0)


def test_the_next_step_is_shown_without_waiting_for_python(lab):
    blocking = "import os, time\nwhile not os.path.exists('go'): time.sleep(0.05)\nos.remove('go')"
    lab.fill(SETUP, COVERING, f"stepper.step = {RULES[0]}", blocking)
    lab.page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells') }")
    stepper = lab.output(1)
    try:
        shows(stepper, RULES[0])
        expect(lab.page.locator(".jp-InputPrompt", has_text="*")).to_have_count(1)
        stepper.locator("[data-go=next]").click()
        shows(stepper, RULES[1])
        stepper.locator("[data-go=back]").click()
        shows(stepper, RULES[0])
    finally:
        (lab.folder / "go").touch()


def test_a_lab_redraws_and_shows_an_error(lab):
    source = """
import ipywidgets
from learnkit import views, widgets

class Inverse(widgets.Lab):
    def __init__(self):
        self.n = ipywidgets.Dropdown(options=[2, 4, 0])
        super().__init__([self.n])

    def draw(self):
        return views.note(1 / self.n.value)

Inverse()"""
    lab.run(source)
    output = lab.output(0)
    output.locator(".widget-dropdown select").select_option("4")
    expect(output.locator(".lk-stage")).to_have_text("0.25")
    output.locator(".widget-dropdown select").select_option("0")
    expect(output.get_by_role("alert")).to_contain_text("ZeroDivisionError")
    expect(output.locator(".lk-stage")).to_have_text("0.25")


def test_hostile_names_are_neither_markup_nor_formulas(lab):
    tests = str(Path(__file__).parent.parent)
    setup = f"import sys; sys.path.append({tests!r}); from awkward_tables import hostile"
    cells = ["lk.show(X)", "lk.show(trace, step=3)", "trace.model.explain(X.iloc[0])"]
    formula = "from IPython.display import HTML; HTML('$y_2$')"
    lab.run(SETUP, setup, "X, y = hostile(); trace = lk.trace(lk.CN4(), X, y)", *cells, formula)
    expect(lab.output(6).locator("mjx-container")).to_have_count(1)  # so MathJax has run
    for cell in (3, 4, 5):
        expect(lab.output(cell)).to_contain_text("$x_1$")
        expect(lab.output(cell)).to_contain_text("</script><img")
        expect(lab.output(cell).locator("mjx-container, img[src=x], u")).to_have_count(0)


def test_stills_survive_in_an_untrusted_lesson_with_no_kernel(lab):
    lab.open(Path(__file__).parents[2] / "lessons" / "00_start_here.ipynb", run=False)
    assert not lab.page.evaluate(
        "jupyterapp.shell.currentWidget.content.model.cells.get(2).trusted"
    )
    stills = lab.page.locator(".jp-RenderedHTML")
    covering = stills.filter(has_text="The pool of examples").first
    assert covering.locator("img").first.evaluate("i => i.decode().then(() => i.naturalWidth)") > 0
    pool, rules = (
        covering.get_by_text(t).bounding_box() for t in ("The pool of", "The rules, and")
    )
    assert abs(pool["y"] - rules["y"]) < 2 and pool["x"] + pool["width"] < rules["x"]
    chain = stills.locator("details:not([open])").first
    hidden = chain.locator("> div")
    expect(hidden).to_be_hidden()
    chain.locator("> summary").click()
    expect(stills.locator("details[open] > div").last).to_be_visible()
