"""Lessons 4, 5 and 8 in real JupyterLab: each runs, and each interactive answers its controls."""

from pathlib import Path

import nbformat
from playwright.sync_api import expect

LESSONS = Path(__file__).parents[2] / "lessons"
PATIENCE = {"timeout": 60_000}


def run(lab, name):
    """Run a lesson. The result finds the output of the first code cell that holds some text."""
    path = LESSONS / f"{name}.ipynb"
    lab.open(path)
    cells = nbformat.read(path, as_version=4).cells
    code = [(at, cell.source) for at, cell in enumerate(cells) if cell.cell_type == "code"]
    return lambda text: lab.output(next(at for at, source in code if text in source))


def shows(locator, text):
    expect(locator).to_contain_text(text, **PATIENCE)


def test_lesson_4(lab):
    output = run(lab, "04_six_routines")
    six = output("lk.labs.six_routines(X")
    fraction = six.locator("[data-routine=fraction]")
    shows(fraction, "(3 + 1) / (5.25 + 2) = 0.552")
    six.locator("select").first.select_option("outlook = overcast")
    six.locator("select").nth(2).select_option("yes")
    shows(fraction, "(3.375 + 1) / (3.375 + 2)")
    six.locator('[data-click="cell:11:0"]').click()
    shows(six, "scores 0.833 under every routine")
    six.locator('[data-click="cell:2:1"]').click()
    shows(six.locator("[data-routine=ignore]"), "(3 + 1) / (3 + 2)")

    seven = output("own=Even")
    seven.locator('[data-click="cell:0:0"]').click()
    shows(seven.locator("[data-routine=Even]"), "(2 + 1) / (4 + 2)")

    horses = output("lk.labs.six_routines(horses")
    shows(horses.locator("[data-routine=missing]"), "0.804")
    shows(horses.locator("[data-routine=anyvalue]"), "0.579")
    horses.locator('[data-click="row:5"]').click()
    shows(horses.locator(".lk-narration"), "Row 5 ")


def test_lesson_5(lab):
    missingness = run(lab, "05_why_values_go_missing")("lk.labs.missingness")
    missingness.locator('[data-click="guess:1"]').click()
    shows(missingness.locator(".lk-picked"), "missing")
    missingness.get_by_role("button", name="Reveal").click()
    shows(missingness, "At 40%, missing leads with 90%")
    shows(missingness, "✓ 1")
    missingness.locator("select").first.select_option("by another column")
    shows(missingness, "which routine will do best?")
    missingness.get_by_role("button", name="Reveal").click()
    shows(missingness, "Last is ignore, with 31%")
    missingness.locator(".noUi-handle").press("ArrowLeft")
    shows(missingness, "With 30% of the known cells")
    missingness.get_by_role("button", name="Reveal").click()
    shows(missingness, "Ranking at 30%")


def test_lesson_8(lab):
    output = run(lab, "08_meta_objects")
    builder = output("lk.show(clinic")
    builder.locator("[data-go=last]").click()
    shows(builder, "and says cold")
    builder.locator('[data-click="example:11"]').click()
    shows(builder, "routine Common fills in positive")

    switch = output("lk.labs.leakage")
    shows(switch, "100% on the meta-database and 64% on the test set")
    switch.get_by_role("button", name="out-of-fold").click()
    shows(switch, "Learned from out-of-fold decisions, the meta-rules listen to Missing")
