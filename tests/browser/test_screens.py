"""Every interactive on every screen, and the players under axe-core."""

import pytest
from accessibility import serious_faults
from playwright.sync_api import expect
from screens import measure, on_screen

import learnkit as lk
from learnkit import views
from learnkit.views.kit import player

LEARNERS = {
    "covering": "lk.CN4()",
    "pruned-covering": "lk.CN4('fraction', prune=True)",
    "tree": "lk.DecisionTree(prune=True)",
    "meta-objects": "lk.MetaCombiner(folds=2, progress=False)",
}
TREE, RULES = "lk.DecisionTree(prune=True).fit(X, y)", "lk.CN4(prune=True).fit(X, y)"
LABS = {
    "rule_builder": "X, y",
    "six_routines": "X, y",
    "missingness": "X, y, splits=1",
    "weight_flow": f"{TREE}, X.iloc[0]",
    "leakage": "X, y, folds=2",
    "foldness_explorer": "",
    "workbench": "name",
    "inspector": f"{RULES}, X, y",
}
INTERACTIVES = {
    **{name: f"lk.show(lk.trace({learner}, X, y))" for name, learner in LEARNERS.items()},
    **{name: f"lk.labs.{name}({arguments})" for name, arguments in LABS.items()},
    "explanation": f"lk.show({RULES}.explain(X.iloc[0]))",
    "fitted-tree": f"lk.show({TREE})",
}
# The table that the lessons use for each, if it is not the weather.
IN_LESSONS = {
    "pruned-covering": "penguins",
    "rule_builder": "house-votes",
    "missingness": "house-votes",
    "weight_flow": "penguins",
    "leakage": "breast-cancer",
    "workbench": "labor",
    "inspector": "labor",
    "explanation": "labor",
}
# One target of each kind, such as "cell" or "tab". The last is the one most likely to be far off.
TARGETS = """(host) => Object.values(Object.fromEntries(
    [...host.querySelectorAll(".lk-stage [data-click]")]
        .filter((target) => target.checkVisibility())
        .map(({ dataset: { click } }) => [click.match(/^[a-z]*/)[0], click])
        .filter(([kind]) => kind !== "step")))"""

expect.set_options(timeout=30_000)


@pytest.fixture(autouse=True)
def at_rest(lab, offline_page):
    """Nothing moves, so there is less to wait for, and no fading row is judged half way."""
    for page in (lab.page, offline_page):
        page.emulate_media(reduced_motion="reduce")
    yield
    lab.page.emulate_media(reduced_motion="no-preference")


def table_of(name, table):
    return IN_LESSONS.get(name, "weather-nominal") if table == "lessons" else table


def traced(name, table):
    return lk.trace(eval(LEARNERS[name]), *lk.load(table_of(name, table)))


def steps_of_each_kind(trace):
    """The last frame, and of each kind of step the one with the longest narration."""
    frames = len(views.storyboard(trace))
    longest = sorted(range(min(len(trace), frames)), key=lambda at: len(str(trace[at])))
    return sorted({*{trace[at].kind: at for at in longest}.values(), frames - 1})


def press(target):
    """Click as a person does, but with no scrolling by Playwright."""
    target.evaluate("""(element) => {
        element.closest(".lk-frame").focus({preventScroll: true});
        element.focus({preventScroll: true});
    }""")
    target.dispatch_event("click")


def marked(host, value):
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return host.locator(f'[data-click="{escaped}"]')


def walk_stepper(host, steps, asks):
    """Put a stepper in each state that is to be measured, and name it."""
    opened = set()
    for at in steps:
        host.get_by_role("slider").fill(str(at))
        frame = host.locator(f'[data-step="{at}"]')
        expect(host.locator("[data-step]")).to_have_attribute("data-step", str(at))
        yield f"step {at}"
        for value in host.evaluate(TARGETS)[:1]:
            before = frame.get_attribute("data-pick")
            press(marked(host, value).last)
            expect(frame).not_to_have_attribute("data-pick", before)
            yield f"step {at} after {value}"
        for name in sorted(set(host.locator("[data-opens]").all_inner_texts()) - opened):
            opened.add(name)
            press(host.locator(f'[data-opens="{name}"]'))
            yield f"step {at} with {name}"
            press(host.locator(f'[data-opens="{name}"]'))
    if asks:
        host.get_by_role("slider").fill("0")
        host.get_by_role("button", name="ask me").click()
        host.locator("[data-go=last]").click()
        host.locator("[data-question]").wait_for()
        yield "a question"
        press(host.get_by_role("button", name="Show the answer"))
        yield "its answer"
        host.get_by_role("button", name="start again").click()
        host.get_by_role("button", name="ask me").click()


def walk_lab(lab, host, clicks):
    """Turn a lab's main control, and click one target of each kind."""
    yield "at first"
    if clicks and host.locator(".jupyter-widgets").count():
        host.locator(".lk-frame").last.evaluate("frame => frame.focus({preventScroll: true})")
        with lab.answered():
            lab.page.keyboard.press("PageDown")
        yield "after Page Down"
    for value in host.evaluate(TARGETS)[:clicks]:
        if marked(host, value).count():  # an earlier click may have taken it away
            with lab.answered():
                press(marked(host, value).last)
            yield f"after {value[:40]}"


def test_no_lab_is_left_out():
    assert set(LABS) == set(lk.labs.__all__) - {"pattern"}  # which is a plain picture


@pytest.mark.parametrize(
    ("name", "table"),
    [
        (name, table)
        for name, source in INTERACTIVES.items()
        for table in ("lessons", "horse-colic")
        if table == "lessons" or not source.endswith("()")
    ],
)
def test_an_interactive_keeps_its_drawing_in_view(lab, name, table):
    setup = f"import learnkit as lk; name = {table_of(name, table)!r}; X, y = lk.load(name)"
    lab.run(f"{setup}; {INTERACTIVES[name]}", "# below\n" * 30)
    output, found = lab.output(0), []
    output.locator(".lk-stage > *").first.wait_for()
    steps = name in LEARNERS and steps_of_each_kind(traced(name, table))
    # The small screen sees every state. So does the laptop, with the lessons' table.
    thorough = {"zoomed": True, "laptop": table == "lessons", "projector": False}
    if table == "lessons":
        thorough["large projector"] = False
    for screen, whole in thorough.items():
        with on_screen(output, screen) as host:
            if steps:
                states = walk_stepper(host, steps if whole else [steps[len(steps) // 2]], whole)
            else:
                states = walk_lab(lab, host, clicks=5 if whole else 0)
            for state in states:
                found += [f"{screen}, {state}: {fault}" for fault in measure(host, screen)]
    assert not found, "\n".join(found)


def play(page, trace, folder, monkeypatch, frames):
    monkeypatch.setattr(player, "MAX_FRAMES", frames)
    page.goto(lk.save_html(trace, folder / "player.html").as_uri())
    page.locator("[data-step]").wait_for()
    return page.locator("main")


@pytest.mark.parametrize("table", ["lessons", "primary-tumor"])
@pytest.mark.parametrize("name", ["covering", "tree", "meta-objects"])
def test_a_player_suits_a_phone_and_a_laptop(offline_page, tmp_path, monkeypatch, name, table):
    main, found = play(offline_page, traced(name, table), tmp_path, monkeypatch, 6), []
    for screen in ("phone", "laptop"):
        with on_screen(main, screen) as host:
            host.locator("[data-go=first]").click(force=True)
            for _ in range(6):
                state = host.locator(".lk-counter").inner_text()
                found += [f"{screen}, {state}: {fault}" for fault in measure(host, screen)]
                offline_page.keyboard.press("ArrowRight")
    assert not found, "\n".join(found)


@pytest.mark.parametrize("name", ["covering", "tree", "meta-objects"])
def test_axe_finds_nothing_serious_in_a_player(offline_page, tmp_path, monkeypatch, name):
    X, y = lk.load("weather-numeric")
    trace, found = lk.trace(eval(LEARNERS[name]), lk.missingize(X, 0.1), y), []
    main = play(offline_page, trace, tmp_path, monkeypatch, 400)
    for state in walk_stepper(main, steps_of_each_kind(trace), len(views.storyboard(trace).asks())):
        for scheme in ("light", "dark"):
            offline_page.emulate_media(color_scheme=scheme)
            found += [f"{scheme}, {state}: {fault}" for fault in serious_faults(offline_page)]
    assert not found, "\n".join(found)
