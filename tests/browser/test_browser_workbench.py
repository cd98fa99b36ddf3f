import nbformat
import pandas as pd
import pytest
from file_writers import separated, workbook
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect
from screens import faults

import learnkit as lk

SIZE, CLASS = "größe <img src=x onerror=window.hacked=1>", "it's $x_1$ </script>"
ROWS = [
    [CLASS, SIZE, "zone"],
    *(["<b>small", f"{n},5", "?" if n == 1 else "NA"] for n in range(4)),
    *(["=large", "" if n == 9 else f"{n},5", "EU" if n > 7 else "NA"] for n in range(6, 10)),
]


def upload(lab, name, data, button="Upload a file"):
    (lab.folder.parent / name).write_bytes(data)  # out of the kernel's sight
    with lab.page.expect_file_chooser() as chooser:
        lab.output(0).get_by_role("button", name=button).click()
    chooser.value.set_files(lab.folder.parent / name)


def test_from_an_upload_to_an_explained_row_and_its_python(lab):
    expect.set_options(timeout=30_000)
    lab.run("import learnkit as lk\nbench = lk.labs.workbench('weather-nominal')\nbench")
    bench = lab.output(0)
    title, alert = bench.locator(".lk-panel-head").first, bench.locator(".lk-said").first

    def page(name):
        bench.locator(f'[data-click="page:{name}"]').click()
        bench.locator(f'[data-page="{name}"]').wait_for(state="attached")
        assert bench.locator("img, script, mjx-container, b b").count() == 0
        return bench.locator(f'[data-page="{name}"]')

    upload(lab, "big.csv", b"x,y\n" + b"1234567,a\n" * 1_100_000)
    expect(alert).to_contain_text("big.csv is past the upload limit of 10 MB")
    upload(lab, "first.csv", b"x,y\n1,a\n2,b\n")
    expect(title).to_contain_text("first.csv2 × 1 cells")
    upload(lab, "second.csv", separated(ROWS, ";").encode("cp1252"))
    expect(title).to_contain_text("second.csv7 × 2")  # zone is the class, and one row lacks it

    bench.get_by_label("Class", exact=True).select_option(CLASS)
    expect(title).to_contain_text("8 × 2 cells, 13% unknown")
    expect(bench.locator('[data-column="1"]')).to_contain_text(SIZE)
    expect(bench.locator('[data-column="1"]')).to_contain_text("0.5 to 8.5")
    expect(page("Unknowns")).to_contain_text("Complete rows: 6 of 8")

    bench.get_by_label("Routine").select_option("fraction")
    bench.get_by_label("Prune").uncheck()
    expect(page("Model")).to_contain_text(f"{SIZE} <= 5")

    upload(lab, "ragged.csv", b"x,y\n1,a\n2\n")
    expect(bench.locator(".lk-doubts")).to_contain_text("Line 3 has 1 cell")
    bench.get_by_label("Data", exact=True).select_option("second.csv (upload 2)")
    expect(title).to_contain_text("second.csv8 × 2")
    expect(bench.get_by_label("Routine")).to_have_value("fraction")

    page("Steps")
    bench.locator("[data-go=next]").click()
    bench.locator('[data-step]:not([data-step="0"])').wait_for()

    explained = page("Explain")
    bench.get_by_label("Row", exact=True).fill("9")
    bench.get_by_label("Row", exact=True).press("Enter")
    expect(explained).to_contain_text("Row 9 of second.csv has the class =large")
    expect(explained).to_contain_text(f"{SIZE} is unknown: routine Fraction")

    page("Python").locator(".lk-copy").click()
    code = lab.page.evaluate("getSelection().toString()")
    assert lab.page.evaluate("window.hacked") is None
    lab.run(code, "str(model) == str(bench.model), X.shape, type(model.routine_).__name__")
    expect(lab.output(1)).to_have_text("(True, (8, 2), 'Fraction')")


def test_from_a_workbook_to_the_downloads_and_on_the_next_day_to_predictions(lab, offline_page):
    expect.set_options(timeout=60_000)
    X, y = lk.load("horse-colic")
    table = X.assign(**{y.name: y})
    rows = table.astype(object).where(table.notna(), None).to_numpy().tolist()
    names = ["horse", *table]
    rows = [[f"H{n}", *row] for n, row in enumerate(rows)]
    book = workbook(Old=[names, *rows[:300]], June=[names, *rows[300:]])
    bench = lab.output(0)

    def page(name):
        bench.locator(f'[data-click="page:{name}"]').click()
        bench.locator(f'[data-page="{name}"]').wait_for(state="attached")

    def download(thing):
        with lab.page.expect_download() as started:
            bench.get_by_role("button", name=f"Download the {thing}").click()
        path = lab.folder.parent / started.value.suggested_filename
        started.value.save_as(path)
        return path

    def predict_june():
        expect(bench).to_contain_text("is ready")
        upload(lab, "horses.xlsx", book, "Upload new cases")
        expect(bench).to_contain_text("Choose one of 'Old', 'June'")
        bench.get_by_label("Sheet").select_option("June")
        expect(bench).to_contain_text("horses.xlsx: 68 rows")
        return pd.read_csv(download("predictions"))

    lab.run("import learnkit as lk\nlk.labs.workbench('weather-nominal')")
    upload(lab, "horses.xlsx", book)
    bench.get_by_text("horses.xlsx300").wait_for()
    bench.locator('[data-click="kind:0:ignore"]').click()
    page("Report")
    assessment = lk.assess(lk.CN4(prune=True), *lk.read(book, ignore="horse"))
    offline_page.goto(download("report").as_uri())
    expect(offline_page.locator("main")).to_contain_text(f"rows: {assessment.accuracy:.1%}")
    model = download("model")

    page("Predict")
    today = predict_june()
    cases, _ = lk.read(book, like=assessment.model, sheet="June")
    assert today["horse"][0] == "H300"
    assert today["prediction"].tolist() == assessment.model.predict(cases).tolist()
    chances = assessment.chances(cases).to_numpy()
    assert today["probability"].to_numpy() == pytest.approx(chances.max(axis=1), abs=1e-4)
    found = []
    for name in ("Predict", "Explain", "Inspect", "Report", "Model", "Columns"):
        page(name)
        found += [(name, s, fault) for s in ("laptop", "zoomed") for fault in faults(bench, s)]
    assert not found, "\n".join(map(str, found))

    notebook = lab.folder.parent / "next-day.ipynb"
    cell = new_code_cell("import learnkit as lk\nlk.labs.workbench()")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(new_notebook(cells=[cell], metadata=kernel), notebook)
    lab.open(notebook)  # in a new kernel
    upload(lab, model.name, model.read_bytes())
    pd.testing.assert_frame_equal(predict_june(), today)
