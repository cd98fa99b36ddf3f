"""The tree stepper, the folding tree and the weight flow, in real JupyterLab."""

from playwright.sync_api import expect

import learnkit as lk

WEATHER = """
import learnkit as lk
X, y = lk.load("weather-numeric")
X.loc[11, "outlook"] = None
X.loc[[1, 8], "humidity"] = None
"""


def reach(output, **marks):
    """Wait for the frame with these data- attributes."""
    output.locator("".join(f'[data-{name}="{value}"]' for name, value in marks.items())).wait_for()


def test_the_stepper_grows_a_tree_by_mouse_and_keyboard(lab):
    lab.run(WEATHER + "lk.show(lk.trace(lk.DecisionTree(), X, y))")
    out = lab.output()
    nodes, narration = out.locator("[data-node]"), out.locator(".lk-narration")
    expect(nodes).to_have_count(1)

    out.locator("[data-go=next]").click()
    reach(out, step=1)
    expect(out.locator(".lk-gains tr.lk-lit td")).to_have_text(
        ["outlook", "7%", "0.199", "1.809", "0.110", ""]
    )
    out.locator('[data-click="test:1"]').click()
    expect(out.locator(".lk-arithmetic")).to_contain_text("it needs the mean gain")

    lab.page.keyboard.press("ArrowRight")
    reach(out, step=2)
    expect(nodes).to_have_count(4)
    ledger = out.locator(".lk-panel", has_text="Ledger: 13 kept + 1 split")
    expect(ledger.locator(".lk-lit td").last).to_have_text("0.385")

    out.locator('[data-node="3"]').click()
    expect(narration).to_contain_text("At node 3 (5.385 cases)")
    lab.page.keyboard.press("End")
    expect(narration).to_contain_text("The tree is complete")
    expect(out.locator(".lk-balance")).to_have_text("14 at the start = 14 in leaves")
    out.locator('[data-fold="0"]').click()
    expect(nodes).to_have_count(1)


def test_a_large_tree_unfolds_and_leads_back(lab):
    lab.run('import learnkit as lk\nlk.show(lk.DecisionTree().fit(*lk.load("primary-tumor")))')
    out = lab.output()
    nodes = out.locator("[data-node]")
    nodes.first.wait_for()
    first_page = nodes.count()
    assert 10 < first_page < 50

    out.locator("[data-fold]", has_text="Unfold 136 nodes").click()
    out.locator(".lk-crumbs").wait_for()
    expect(out.locator(".lk-crumbs")).to_contain_text("neck = no")
    expect(out.locator('[data-node="0"]')).to_have_count(0)
    out.locator(".lk-crumb", has_text="root").click()
    reach(out, node=0)
    expect(nodes).to_have_count(first_page)

    for count in (1, first_page):
        out.locator('[data-fold="0"]').click()
        expect(nodes).to_have_count(count)


def test_the_band_divides_turns_and_stops(lab):
    lab.run(WEATHER + 'lk.labs.weight_flow(lk.DecisionTree("rfs").fit(X, y), X.iloc[0])')
    out = lab.output()
    narration, turned = out.locator(".lk-narration"), out.locator(".lk-flow-unknown")
    expect(narration).to_contain_text("reaches one leaf")

    out.locator('.lk-value[data-click="value:0"]').click()
    reach(out, hidden=0, letter="s")
    expect(narration).to_contain_text("asks the tree for outlook, gets")

    out.locator('[data-click="letter:f"]').click()
    reach(out, letter="f")
    widths = sorted(float(band.get_attribute("stroke-width")) for band in turned.all())
    assert [round(13 * width / sum(widths)) for width in widths] == [3, 5, 5]
    expect(out.locator(".lk-share")).to_have_text(["←0.231", "←0.385", "←0.385"])

    out.locator('[data-click="letter:c"]').press("Enter")
    expect(narration).to_contain_text("takes the most common value here, rainy")
    expect(turned).to_have_count(1)

    out.locator('[data-click="letter:h"]').click()
    expect(out.locator(".lk-total td").last).to_have_text("0.643")  # 9 of the 14 cases
    expect(turned).to_have_count(0)

    out.locator('[data-node="0"]').click()
    expect(narration).to_contain_text("reaches one leaf")


def test_a_saved_tree_unfolds_and_leads_back(offline_page, tmp_path):
    model = lk.DecisionTree().fit(*lk.load("primary-tumor"))
    offline_page.goto(lk.save_html(model, tmp_path / "tree.html").as_uri())
    shown = offline_page.locator(".lk-tree-page:visible")
    shown.locator("[data-fold]", has_text="Unfold 136 nodes").click()
    expect(shown.locator(".lk-crumbs")).to_contain_text("neck = no")
    expect(shown.locator('[data-node="0"]')).to_have_count(0)
    shown.locator(".lk-crumb", has_text="root").press("Enter")
    expect(shown.locator('[data-node="0"]')).to_have_count(1)


def test_a_saved_trace_plays_offline(offline_page, tmp_path):
    steps = lk.trace(lk.DecisionTree(prune=True), *lk.load("weather-nominal"))
    offline_page.goto(lk.save_html(steps, tmp_path / "tree.html").as_uri())
    offline_page.locator("[data-go=last]").click()
    reach(offline_page, step=len(steps) - 1)
    expect(offline_page.locator("[data-node]")).to_have_count(8)
    offline_page.locator("[data-go=back]").click()
    expect(offline_page.locator(".lk-focus")).to_contain_text("keep the test outlook")
