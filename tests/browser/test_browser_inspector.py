from playwright.sync_api import expect
from screens import IN_JUPYTER, faults

import learnkit as lk

CELL = """import learnkit as lk
X, y = lk.load("horse-colic")
training = X[::2], y[::2]
lab = lk.labs.inspector(lk.CN4().fit(*training), X[1::2], y[1::2], training=training)
lab"""


def test_stepping_through_a_rule_and_switching_off_a_selector(lab):
    expect.set_options(timeout=30_000)
    X, y = lk.load("horse-colic")
    rules = lk.CN4().fit(X[::2], y[::2])
    first, *others = rules.rules_[1].selectors
    lab.run(CELL)
    inspector = lab.output(0)

    inspector.locator('[data-click="rule:2"]').click()
    expect(inspector.locator(".lk-narration")).to_contain_text(f"the selector {first} keeps")
    inspector.get_by_role("button", name="Next", exact=True).click()
    inspector.locator('[data-rule="2"][data-stage="2"]').wait_for()
    lab.page.keyboard.press("PageDown")
    inspector.locator('[data-rule="2"][data-stage="3"]').wait_for()

    inspector.get_by_role("checkbox", name=f"use {first}").focus()
    lab.page.keyboard.press("Space")
    text = str(rules).replace(f" 2. IF {first} and ", " 2. IF ")
    refit = lk.RuleList(text).fit(X[::2], y[::2])
    assert list(refit.rules_[1].selectors) == others
    line = refit.report(X[1::2], y[1::2]).loc[2]
    expect(inspector.locator('[data-line="2"]')).to_contain_text(
        f"{line['right']:g} of {line['rows']:g}"
    )
    wrong = (refit.predict(X[1::2]) == "no") & (y[1::2] == "yes")
    expect(inspector.locator('[data-cell="1,0"]')).to_contain_text(f") {wrong.sum()}")
    for screen in IN_JUPYTER:
        assert faults(inspector, screen) == [], screen

    inspector.locator(".noUi-handle").press("ArrowRight")
    expect(inspector.locator('[data-at="3"]')).not_to_contain_text(str(others[-1]))
    inspector.locator('[data-click="learned"]').click()
    expect(inspector.locator(".lk-narration")).to_contain_text(f"Rule 2, IF {first} and")
    assert faults(inspector, "laptop") == []
    inspector.get_by_role("button", name="Back to the inspector").click()
    inspector.get_by_role("button", name="Undo all edits").click()
    expect(inspector.get_by_role("checkbox", name=f"use {first}")).to_be_checked()
