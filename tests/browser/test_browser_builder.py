"""The rule builder under a real mouse."""

from playwright.sync_api import expect

FIVE_RULES = """
import learnkit as lk
builder = lk.labs.rule_builder(*lk.load("weather-nominal"), test_size=0)
for number in range(3, 8):
    builder.run(lambda: (builder.click(f"selector:{number}"), builder.click("add")))
builder
"""


def test_a_slow_double_click_leaves_a_list_that_scrolls_as_it_was(lab):
    lab.run(FIVE_RULES)
    output = lab.output(0)
    tick = output.locator('[data-click="use:0"]')
    tick.scroll_into_view_if_needed()
    box = tick.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    lab.page.mouse.click(*spot)
    output.locator('[data-rules="4"]').wait_for()
    lab.page.mouse.click(*spot)
    expect(output.locator('[data-rules="5"]')).to_be_visible()
