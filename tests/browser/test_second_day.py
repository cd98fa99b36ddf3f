"""What happens to the pictures when the server, the kernel or the page goes and comes back."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from jupyter_harness import CURRENT, NOTEBOOK
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
LESSON = "00_start_here.ipynb"
SETUP = "import learnkit as lk; X, y = lk.load('weather-nominal')"
STEPPER = "lk.show(lk.trace(lk.CN4(), X, y))"
SLOW_LAB = """
import time, ipywidgets
from learnkit import views, widgets

class Slow(widgets.Lab):
    def __init__(self):
        self.n = ipywidgets.Dropdown(options=[1, 2, 3])
        super().__init__([self.n])

    def draw(self):
        while self.n.value == 3:
            self.progress(1, 2, "Training…")
            time.sleep(0.05)
        return views.note(f"picture {self.n.value}")

Slow()"""

expect.set_options(timeout=60_000)


def save_from(lab, picture):
    """Click a picture and press Ctrl+S."""
    picture.locator(".lk-narration").click()
    assert lab.page.evaluate(f"{NOTEBOOK}.context.model.dirty")
    with lab.page.expect_response(lambda r: r.request.method == "PUT" and ".ipynb" in r.url):
        lab.page.keyboard.press("Control+s")


def steps_on(picture):
    picture.locator("[data-go=last]").click()
    last = picture.get_by_role("slider").get_attribute("max")
    expect(picture.locator("[data-step]")).to_have_attribute("data-step", last)


@pytest.mark.parametrize("set_up", ["learnkit lab", "binder"])
def test_a_saved_lesson_shows_its_pictures_on_the_next_day(lab, set_up):
    command, name = (), f"{set_up}.ipynb"
    if set_up == "binder":
        home = os.environ | {"HOME": str(lab.home)}
        subprocess.run(["bash", ROOT / "binder/postBuild"], env=home, check=True)
        command = ("jupyterlab", f"--ServerApp.root_dir={lab.folder}")
        lab.start(*command)
    plugins = lab.page.evaluate("jupyterapp.listPlugins()")
    assert "@jupyterlab/apputils-extension:notification" in plugins
    assert "@jupyterlab/apputils-extension:announcements" not in plugins  # the window of news
    (lab.folder / name).write_bytes((lab.folder / LESSON).read_bytes())
    lab.visit(name)
    lab.run_all()
    live = lab.page.locator(f"{CURRENT} .jp-OutputArea-output:has(.lk-frame)")
    stepper, pictures = lab.page.locator(".lk-stepper").first, live.count()
    save_from(lab, stepper)

    lab.reload()
    expect(live).to_have_count(pictures)
    steps_on(stepper)

    lab.start(*command)
    lab.visit(name)
    stills = lab.page.locator(".jp-RenderedHTML", has_text="run the cell")
    expect(stills).to_have_count(pictures)
    expect(stills.filter(has_text="Covering").first).to_contain_text("The pool of examples")
    expect(lab.page.locator(CURRENT)).not_to_contain_text("model not found")
    if set_up == "binder":
        for file in (lab.home / ".jupyter").glob("*.json"):
            file.unlink()
        lab.start()


def test_with_no_kernel_the_controls_say_so_and_stay(lab):
    lab.run(SETUP, STEPPER, SLOW_LAB)
    stepper, slow = lab.output(1), lab.output(2)
    stepper.locator("[data-go=next]").click()
    stepper.locator('[data-step="5"]').wait_for()
    lab.page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
    stepper.locator("[data-go=next]").click()
    stepper.get_by_role("slider").fill("7")
    for output in (stepper, slow):
        expect(output.get_by_text("Python is not running")).to_be_visible()
    expect(stepper.locator(".lk-counter")).to_contain_text("step 5 of")
    expect(stepper.get_by_role("slider")).to_have_value("5")
    expect(slow.locator("[inert] select")).to_have_count(1)

    save_from(lab, stepper)
    lab.reload()
    expect(lab.page.locator(".jp-RenderedHTML", has_text="run the cell")).to_have_count(2)


def test_after_stop_a_picture_says_that_it_is_out_of_date(lab):
    lab.run(SLOW_LAB)
    output = lab.output(0)
    output.locator(".widget-dropdown select").focus()
    lab.page.keyboard.press("PageDown")
    expect(output.locator(".lk-stage")).to_have_text("picture 2")
    lab.page.keyboard.press("PageDown")
    expect(output.locator(".lk-busy")).to_have_text("Training…")
    lab.command("notebook:interrupt-kernel")
    expect(output.get_by_role("alert")).to_contain_text("out of date")
    expect(output.locator(".lk-stale")).to_have_text("picture 2")
    output.locator(".widget-dropdown select").select_option("1")
    expect(output.locator(".lk-stage:not(.lk-stale)")).to_have_text("picture 1")
    expect(output.get_by_role("alert")).to_be_hidden()


def test_running_a_cell_again_lets_go_of_its_trace(lab):
    count = """
import gc, ipywidgets
from learnkit.core.tracing import Trace
gc.collect()
traces = sum(isinstance(thing, Trace) for thing in gc.get_objects())
print(traces, len(ipywidgets.Widget.get_manager_state()["state"]))"""
    lab.run(SETUP, STEPPER, "lk.labs.six_routines(X, y)", count)
    counts = []
    for _ in range(3):
        lab.run_all()
        counts.append(lab.output(3).inner_text())
    assert counts[1] == counts[2]
    steps_on(lab.output(1))


def test_the_terminal_runs_the_commands_of_lesson_10(lab):
    (lesson,) = lab.folder.glob("10_*.ipynb")
    cells = json.loads(lesson.read_text(encoding="utf-8"))["cells"]
    lines = [line.strip() for cell in cells for line in cell["source"]]
    typed = next(line for line in lines if line.startswith("learnkit fit labor"))
    lab.command("terminal:create-new")
    lab.page.locator(".jp-Terminal .xterm-screen").click()
    prefix = "python -c 'import sys; print(sys.prefix)'"
    lab.page.keyboard.type(f"{{ {prefix}; {typed}; }} > typing 2>&1; mv typing typed.txt\n")
    lab.page.wait_for_function(
        "jupyterapp.serviceManager.contents.get('').then(folder => (window.typed = "
        "folder.content.some(file => file.name === 'typed.txt'))) && window.typed",
        polling=500,
    )
    lab.page.evaluate("jupyterapp.shell.currentWidget.dispose()")
    first, *printed = (lab.folder / "typed.txt").read_text(encoding="utf-8").splitlines()
    assert first == sys.prefix and any("THEN" in line for line in printed)
