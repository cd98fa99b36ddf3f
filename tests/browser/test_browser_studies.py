from playwright.sync_api import expect

import learnkit as lk


def test_the_foldness_explorer(lab):
    lab.run("import learnkit as lk", "lk.labs.foldness_explorer()")
    out = lab.output(1)
    sentence, menus = out.locator(".lk-narration"), out.locator(".widget-dropdown select")
    expect(sentence).to_contain_text("S=32 trains")

    menus.nth(0).select_option("soybean")
    with lab.answered():
        menus.nth(1).select_option("30%")
    out.locator('[data-click="S=8"]').first.click()
    runs = lk.studies.foldness().runs.query("set == 'soybean' and rate == 0.3")
    means = runs.groupby("learner")["accuracy"].mean()
    expect(sentence).to_contain_text(f"S=8 trains 55 classifiers and scores {means['S=8']:.1f}%")

    menus.nth(2).select_option("weighted")
    expect(sentence).to_contain_text("weighted")
    out.locator('[data-click="S=2"]').last.press("Enter")
    expect(sentence).to_contain_text(f"{abs(means['weighted'] - means['S=2']):.2f} points")

    menus.nth(3).select_option("CPU seconds")
    expect(out.locator("svg text", has_text="CPU seconds")).to_be_visible()


def test_a_study_and_its_plot_show_themselves_with_names_as_typed(lab):
    lab.run(
        "import learnkit as lk\n"
        "learners = {'$x_1$': lk.DecisionTree(), '<i>rif</i>': lk.DecisionTree('rif')}\n"
        "study = lk.compare(learners, 'labor', [0, 0.2], splits=2)",
        "study",
        "study.plot()",
    )
    expect(lab.output(1).locator("th", has_text="$x_1$")).to_be_visible()
    expect(lab.output(1).locator("th", has_text="<i>rif</i>")).to_be_visible()
    assert lab.output(1).locator("i, mjx-container").count() == 0
    for cell in (1, 2):
        image = lab.output(cell).locator("img").first
        assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") > 300
