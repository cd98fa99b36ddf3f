"""Lessons 1 to 3 in real JupyterLab."""

import re

import nbformat
from playwright.sync_api import expect

from learnkit.core.datasets import bundled


def open_lesson(lab, name):
    """Run a lesson, and give the outputs of its builders and steppers."""
    path = bundled("lessons") / f"{name}.ipynb"
    lab.open(path)
    cells = enumerate(nbformat.read(path, as_version=4).cells)
    live = re.compile(r"rule_builder\(|lk\.trace\(")
    return [lab.output(at) for at, c in cells if c.cell_type == "code" and live.search(c.source)]


def click(output, selector, then):
    output.locator(selector).first.click()
    output.locator(then).first.wait_for()


def go_to_first_rule(stepper):
    stepper.locator("[data-go=first]").click(force=True)  # most open there already
    stepper.locator('[data-step="0"]').wait_for()
    stepper.locator("[data-stride=big]").click()
    click(stepper, "[data-go=next]", ".lk-narration:has-text('Rule 1,')")
    return stepper.locator(".lk-narration")


def test_rules_by_hand(lab):
    weather, votes = open_lesson(lab, "01_rules_by_hand")
    click(weather, '[title="humidity = high"]', '[data-selectors="2"]')
    expect(weather).to_contain_text("(3 + 1) / (3 + 2) = 0.800")
    weather.locator("[data-click=add]").press("Enter")
    weather.locator('[data-rules="1"]').wait_for()
    expect(weather).to_contain_text("11 left to cover")

    click(votes, "circle:has(title:text-is('physician_fee_freeze = y'))", '[data-selectors="1"]')
    click(votes, "[data-click=add]", '[data-rules="1"]')
    votes.locator("[data-click=contest]").click()
    expect(votes).to_contain_text("your list gets 124 right and CN4 121", timeout=60_000)


def test_covering(lab):
    ordered, asking, congress = open_lesson(lab, "02_covering")
    for stepper, first in (ordered, "outlook = overcast"), (congress, "fee_freeze = n"):
        expect(go_to_first_rule(stepper)).to_contain_text(first)
    click(asking, "[data-go=last]", ".lk-narration:has-text('scores highest')")


def test_beam_search(lab):
    beam, asking, boxes = open_lesson(lab, "03_beam_search")
    click(asking, "[data-go=last]", ".lk-narration:has-text('scores highest')")
    click(beam, '.lk-bud[data-click="candidate:1"]', '[data-pick="candidate:1"]')
    expect(beam).to_contain_text("made pure, it could reach 0.833")
    click(beam, "[data-go=next]", '[data-step="4"]')
    expect(beam).to_contain_text("outlook = sunny and humidity = high is the new best")
    click(boxes, "[data-go=last]", ".lk-narration:has-text('After')")
    expect(boxes.locator(".lk-narration")).to_contain_text("After 24 rules")  # as the prose says
    expect(go_to_first_rule(boxes)).to_contain_text("bill_length_mm")
