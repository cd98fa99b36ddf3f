"""Lessons 6, 7, 9 and 10 in real JupyterLab: each interactive does what its prose says."""

import re

import nbformat
from playwright.sync_api import expect

from learnkit.core.datasets import bundled

LIVE = re.compile(r"lk\.show\((lk\.)?(trace|shallow|rules)|weight_flow|foldness_explorer|workbench")


def open_lesson(lab, name):
    """Run a lesson, and give the outputs of its interactives."""
    path = bundled("lessons") / f"{name}.ipynb"
    lab.open(path)
    cells = enumerate(nbformat.read(path, as_version=4).cells)
    return [lab.output(at) for at, c in cells if c.cell_type == "code" and LIVE.search(c.source)]


def click(output, selector, then):
    output.locator(selector).first.click()
    output.locator(then).first.wait_for(state="attached")


def test_growing_trees(lab):
    melons, weather, asking, shallow = open_lesson(lab, "06_growing_trees")
    click(melons, "[data-go=next]", '[data-step="1"]')
    expect(melons.locator(".lk-narration")).to_contain_text("the test sound wins: gain 0.750")
    click(melons, "[data-go=last]", '[data-step="9"]')
    expect(melons.locator("[data-node]")).to_have_count(6)

    click(weather, "[data-go=next]", '[data-step="1"]')
    click(weather, '[data-click="test:1"]', '[data-pick="test:1"]')
    expect(weather.locator(".lk-arithmetic")).to_contain_text("it needs the mean gain")

    click(asking, "[data-go=next]", "[data-question]")
    expect(asking.locator(".lk-narration")).to_contain_text("Which test does the root get?")

    expect(shallow.locator("[data-node]")).to_have_count(13)
    click(shallow, '[data-fold="2"]', "[data-fold]:has-text('Unfold')")
    expect(shallow.locator("[data-node]")).to_have_count(10)


def test_unknowns_in_trees(lab):
    stepper, melon, _, penguin = open_lesson(lab, "07_unknowns_in_trees")
    for step in (1, 2):
        click(stepper, "[data-go=next]", f'[data-step="{step}"]')
    expect(stepper.locator("tr:has(.lk-unknown)")).to_contain_text("0.75")

    expect(melon.locator(".lk-total")).to_contain_text("0.429")
    click(melon, '.lk-value[data-click="value:1"]', '[data-hidden="1"]')
    expect(melon.locator(".lk-total")).to_contain_text("0.667")

    finds_gentoo = penguin.locator(".lk-letter-card", has_text="Gentoo")
    expect(finds_gentoo).to_have_count(4)
    click(penguin, '.lk-value[data-click="value:3"]', '[data-hidden="3"]')
    expect(finds_gentoo).to_have_attribute("data-click", "letter:s")


def test_foldness(lab):
    (explorer,) = open_lesson(lab, "09_foldness")
    with lab.answered():
        explorer.locator("select").first.select_option("horse-colic")
    explorer.locator('[data-click="S=16"]').first.click()
    expect(explorer.locator(".lk-narration")).to_contain_text("S=16 trains 103 classifiers")
    expect(explorer.locator(".lk-narration")).to_contain_text("S=4, which trains 31")


def test_your_own_data(lab):
    explanation, bench = open_lesson(lab, "10_your_own_data")
    explanation.locator('[data-click="cell:[[1, 4.0]]"]').last.dispatch_event("click")  # a height
    expect(explanation.locator(".lk-outcome")).to_contain_text(re.compile("no$"))
    click(bench, '[data-click="page:Model"]', '[data-page="Model"]')
    expect(bench.locator('[data-page="Model"]')).to_contain_text("wage_increase_first_year")

    # As the lesson offers to a student with no file.
    cells = nbformat.read(bundled("lessons") / "10_your_own_data.ipynb", as_version=4).cells
    (lab.folder / "seedlings.csv").write_text(cells[2].source.split('"""')[1])
    bench.get_by_placeholder("mine.csv").fill("seedlings.csv")
    bench.get_by_placeholder("mine.csv").press("Enter")
    bench.locator(".lk-panel-title:has-text('seedlings.csv')").wait_for()
    expect(bench).to_contain_text("read as symbols because of 'n.d.'")
