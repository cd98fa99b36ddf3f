from playwright.sync_api import expect
from screens import IN_JUPYTER, faults

CELL = """import learnkit as lk
X, y = lk.load("weather-numeric")
lk.show(lk.DecisionTree().fit(X, y).explain(X.iloc[0]))"""


def test_changing_and_blanking_a_cell_moves_the_answer(lab):
    expect.set_options(timeout=30_000)
    lab.run(CELL)
    picture = lab.output(0)
    answer, humidity = picture.locator(".lk-outcome"), picture.locator("tr", has_text="humidity")
    expect(answer).to_contain_text("no")
    humidity.locator("[data-click]", has_text="77").first.click()
    expect(answer).to_contain_text("yes")
    humidity.locator("[data-click]", has_text="?").click()
    expect(picture.locator(".lk-doubts")).to_contain_text("humidity is unknown. Up to 77.5")
    for screen in IN_JUPYTER:
        assert faults(picture, screen) == [], screen
