import base64
import html
import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from made_up_studies import made_up
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.image import imread
from picture_reading import soup

import learnkit as lk
from learnkit import views
from learnkit.labs.foldness_lab.lab import foldness_explorer
from learnkit.studies import FoldnessStudy

NAMES = ["$x_1$", '<b>&"x"', "_größe", r"$\nosuch$"]
AWKWARD = made_up(
    {
        (name, rate): {who: [70 + j, 74 + 2 * j, 75] for j, who in enumerate(NAMES)}
        for name in ("</script>", "$y^2$")
        for rate in (0, 0.2)
    }
)
FOLDS = {"S=2": [70, 71, 73], "S=4": [80, 80, 84], "S=32": [79, 82, 83], "vote": [77, 75, 82]}
LOWER = {name: [right - 10 for right in rights] for name, rights in FOLDS.items()}
BRUHA = made_up(
    {("p", 0.1): FOLDS, ("p", 0.3): LOWER, ("q", 0.1): LOWER, ("q", 0.3): LOWER}, FoldnessStudy
)


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", str(markup))).split())


def test_the_foldness_view_has_both_tables_and_the_tests():
    for text in (words(views.view(BRUHA)), " ".join(str(BRUHA).replace("*", "").split())):
        assert "10% 66.3 76.3 76.3 30% 61.3 71.3 71.3" in text
        assert "20% 77.0 77.0 77.4 77.0 74.7" in text
        assert "S=4 against S=2 +10.00 0.003 0.008 better better" in text
        assert "S=4 against S=32 0.00 1.000 1.000 better within noise" in text


def test_the_package_view_marks_the_lowest_error_and_ranks():
    part = lk.studies.packages().partitioning
    picture = str(views.view(part))
    marked = re.findall(r'lk-best">([\d.]+)', picture)
    assert marked == [f"{error + 1e-9:.1f}" for error in part.table().min(axis=1)]
    ranked = re.findall(r"\b(r\w\w) \d+ : \d+", words(picture))
    assert ranked == list(part.ranking().index)
    assert "when classifying" not in picture


@pytest.mark.parametrize(
    "study",
    [
        AWKWARD,
        AWKWARD.select(splits=0),
        AWKWARD.select(learners=NAMES[1], rates=0, sets="$y^2$"),
        BRUHA.select(learners=["S=2", "S=32"]),
        BRUHA.select(learners="vote"),
        made_up({("p", 0): {f"m{j}": [50, 50] for j in range(20)}}),
        made_up({("p", 0): {"a": [50], "b": [60]}, ("q", 0): {"a": [50]}}),
    ],
)
def test_any_study_draws_and_prints(study):
    picture, still = str(views.view(study)), study._repr_mimebundle_()["text/html"]
    assert "nan" not in picture and "nan" not in str(study)
    assert all(name in words(picture) and name in str(study) for name in study.learners)
    assert '<b>&"x"' not in picture + still and "</script>" not in picture + still
    images = re.findall(r"base64,([^\"]+)", still)
    assert [ElementTree.fromstring(base64.b64decode(image)) for image in images] != []


@pytest.mark.parametrize("by", ["rate", "set", []])
def test_plots_keep_names_as_text(by):
    with rc_context({"svg.fonttype": "none"}):
        AWKWARD.plot(by, against=NAMES[0]).savefig(svg := io.StringIO(), format="svg")
    texts = [element.text for element in ElementTree.fromstring(svg.getvalue()).iter()]
    assert set(NAMES) <= set(texts) and "accuracy (%), minus that of $x_1$" in texts
    assert ("$y^2$" in texts) == (by == "set")


def test_a_plot_has_the_means_and_both_intervals():
    figure = Figure()
    study = made_up({("p", 0.1): {"a": [81, 82, 83, 86]}, ("p", 0.3): {"a": [70] * 4}})
    assert study.plot(ax=(ax := figure.add_subplot())) is figure
    assert ax.lines[0].get_xydata().tolist() == [[0.1, 83], [0.3, 70]]
    thin, thick = (bars.get_segments()[0][:, 1] for bars in ax.collections)
    assert [*thick, *thin] == pytest.approx([79.56, 86.44, 77.05, 88.95], abs=0.01)
    with pytest.raises(ValueError, match="not both"):
        study.plot(["set", "rate"])


def test_a_plot_shows_itself_with_no_paper_of_its_own():
    png, _ = BRUHA.plot()._repr_png_()
    pixels = imread(io.BytesIO(png))
    assert np.mean(pixels[..., 3] == 0) > 0.8
    lightness = pixels[pixels[..., 3] == 1][:, :3].mean(axis=1)
    assert lightness.min() > 0.3 and lightness.max() < 0.7


def test_the_explorer_follows_its_controls():
    lab = foldness_explorer(BRUHA)
    assert "S=32 trains 1 classifier and scores 73.8%, the same as S=4" in words(lab.frame.html)
    lab.set.value, lab.rate.value = "p", 0.1
    lab.run(lambda: lab.click("S=2"))
    text = words(lab.frame.html)
    assert "scores 71.3%, 10.00 points below S=4" in text and "Both tests call" in text
    lab.rival.value, lab.cost.value = "vote", "seconds"
    text = words(lab.frame.html)
    assert "6.67 points below vote" in text and "Only the plain test" in text
    assert "CPU seconds" in text and not lab.frame.message


def test_the_explorers_axes_stay_put_when_the_rate_changes():
    lab, ticks = foldness_explorer(BRUHA), []
    for lab.rate.index in range(3):
        ticks.append(re.findall(r'<text class="lk-tick".*?</text>', lab.frame.html))
    assert ticks[0] == ticks[1] == ticks[2] != []


def test_the_explorer_takes_any_comparison_of_foldness():
    lab = foldness_explorer(made_up({("<i>", 0): {"S=3": [70], "S=10": [75], "<u>": [60]}}))
    lab.rival.value = "<u>"
    assert "15.00 points above <u>" in words(lab.frame.html) and "<u>" not in lab.frame.html
    assert "One split cannot tell" in lab.frame.html and "dasharray" not in lab.frame.html
    with pytest.raises(ValueError, match="named like 'S=2'"):
        foldness_explorer(AWKWARD)
    with pytest.raises(TypeError, match="takes a study"):
        foldness_explorer(BRUHA.runs)


def test_the_label_of_an_s_can_be_clicked_in_each_chart():
    page = soup(foldness_explorer(BRUHA).frame.html)
    named = [e for e in page.select("svg text:not(.lk-tick)") if e.text == "32"]
    assert [e.parent["data-click"] for e in named] == ["S=32"] * 3


def test_bruhas_line_is_drawn_and_in_the_key_only_beside_all_sets():
    lab = foldness_explorer(BRUHA)
    for lab.set.index, lines in ((0, 2), (1, 0)):
        page = soup(lab.frame.html)
        assert len(page.select("[stroke-dasharray]")) == lines
        assert ("as published" in page.select_one(".lk-legend").text) == (lines > 0)


def test_a_clicker_goes_from_one_s_to_the_next():
    lab, picked = foldness_explorer(BRUHA), []
    for by in (1, -1, -1, -1):
        lab.turn(by)
        picked.append(lab.picked)
    assert picked == ["S=32", "S=4", "S=2", "S=2"]
