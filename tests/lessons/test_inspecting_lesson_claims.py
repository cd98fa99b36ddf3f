"""What lesson 12 says, beyond the figures that its saved outputs show."""

import pytest
from lesson_cells import run
from scipy.stats import binomtest

import learnkit as lk


def on_paper(right, rows):
    p, n = (right + 2) / (rows + 4), rows + 4
    margin = 2 * (p * (1 - p) / n) ** 0.5
    return p - margin, p + margin


@pytest.mark.parametrize(
    ("right", "rows", "said"), [(1, 2, (0.09, 0.91)), (20, 40, (0.35, 0.65)), (9, 12, (0.46, 0.92))]
)
def test_the_interval_on_paper_is_nearly_wilsons(right, rows, said):
    assert on_paper(right, rows) == pytest.approx(said, abs=0.005)
    assert binomtest(right, rows).proportion_ci(method="wilson") == pytest.approx(said, abs=0.012)


def test_the_answers_are_those_worked_by_hand():
    assert lk.check("how-sure-is-it", list(on_paper(9, 12)))
    assert lk.check("read-the-matrix", [16 / 20, 16 / 80, (16 / 20 + 116 / 180) / 2])
    assert lk.check("which-to-measure", [1, 0, 2])
    assert lk.check("two-ways-to-write-it", ["negative", "hypothyroid"])
    assert round(binomtest(38, 38).proportion_ci(method="wilson").low, 2) == 0.91


@pytest.fixture(scope="module")
def names():
    marks = "import pandas", "X_train, X_new", "report =", "inspector =", "pruned ="
    return run("12", *marks, "three =", "dora =")


def test_the_edits_do_what_the_lesson_says(names):
    inspector, rows = names["inspector"], (names["X_val"], names["y_val"])

    def errors():
        return (inspector.model.predict(rows[0]) != rows[1]).sum()

    assert errors() == 19
    inspector.click("use:16")
    assert errors() == 16
    for value in ("do:undo", "rule:1", "selector:1"):
        inspector.click(value)
    assert names["rules"].rules_[0].text.startswith("IF 30.5 < tsh <= 67.5 and tt4")
    line = inspector.model.report(*rows).loc[1]
    assert line["text"].startswith("IF tsh > 30.5 and tt4")
    assert (line["right"], line["rows"]) == (18, 20)


def test_the_figures_in_the_prose(names):
    y, report = names["y"], names["report"]
    assert len(y) == 3163 and round((y == "negative").sum() / (y == "hypothyroid").sum()) == 20
    assert report["training_precision"][[1, 16, 21]].tolist() == [1, 1, 1]
    assert report["text"][21].startswith("IF tsh is unknown THEN")


def test_the_three_patients_and_doras_clicks(names):
    model, three = names["pruned"].model, names["three"]
    assert set(model.predict(three)) == {"negative"}
    assert model.what_if(three.loc["Cleo"]).empty
    dora = names["dora"]
    assert model.explain(dora).prediction == "negative"
    assert model.explain(dora | {"fti": 70.5}).prediction == "hypothyroid"
    assert "tsh is unknown. Above" in str(model.explain(dora | {"fti": 70.5, "tsh": None}))
    assert model.explain(dora).sureness == model.explain(dora | {"fti": 150}).sureness
