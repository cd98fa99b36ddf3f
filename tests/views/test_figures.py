"""Figures for slides: plain SVG of every drawing, and rules as LaTeX."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import pandas as pd
import pytest
from awkward_tables import NAMES, SCRIPT, hostile
from pypdf import PdfReader

import learnkit as lk

WEATHER = lk.load("weather-nominal")
SHAPES = {"svg", "title", "g", "rect", "path", "text", "tspan", "circle", "line", "polyline"}


def two_numbers(X):
    return {"axes": tuple(X.select_dtypes("number").columns[:2])}


def combiner():
    base = [(name, lk.CN4(name, star_size=1)) for name in ("missing", "common")]
    return lk.MetaCombiner(base, lk.CN4(star_size=1), folds=2)


DRAWINGS = {
    "tree": lambda X, y: (lk.DecisionTree().fit(X, y), {}),
    "tree at a step": lambda X, y: (lk.trace(lk.DecisionTree(), X, y), {"step": 3}),
    "flow": lambda X, y: (lk.labs.weight_flow(lk.DecisionTree().fit(X, y), X.iloc[0]), {}),
    "rules": lambda X, y: (lk.CN4(star_size=1).fit(X, y), {}),
    "boxes": lambda X, y: (lk.trace(lk.CN4(star_size=1), X, y), two_numbers(X)),
    "meta-database": lambda X, y: (combiner().fit(X, y), {}),
    "meta-database at a step": lambda X, y: (lk.trace(combiner(), X, y), {"step": 3}),
    "pattern": lambda X, y: (lk.labs.pattern(X, y), {}),
}


def saved(thing, folder, **options):
    """The figure's elements, and each of its lines of text."""
    root = ElementTree.parse(lk.save_figure(thing, folder / "figure.svg", **options)).getroot()
    texts = [" ".join("".join(text.itertext()).split()) for text in root.iterfind(".//{*}text")]
    return list(root.iter()), texts


@pytest.mark.parametrize("rows", [24, 44])
@pytest.mark.parametrize("kind", DRAWINGS)
def test_a_figure_is_plain_svg_in_which_names_stay_text(kind, rows, tmp_path):
    thing, options = DRAWINGS[kind](*hostile(rows))
    elements, texts = saved(thing, tmp_path, **options)
    assert {element.tag.partition("}")[2] for element in elements} <= SHAPES
    for name, value in (item for element in elements for item in element.items()):
        assert not re.match("class|style|on|data-|href", name)
        assert not re.search(r"var\(|currentColor|url\(|rgb|nan|px", value)
    assert any(NAMES[1] in text for text in texts)


def test_a_tree_is_whole_however_large_and_its_names_are_not_cut(tmp_path):
    X, y = lk.load("primary-tumor")
    tree = lk.DecisionTree().fit(X, "in " + y.astype(str))  # some attributes have a class's name
    _, texts = saved(tree, tmp_path)
    assert sum(text in tree.classes_ for text in texts) == tree.n_leaves_ > 100
    assert SCRIPT in saved(lk.DecisionTree().fit(*hostile()), tmp_path)[1]


def test_a_step_shows_the_tree_so_far_and_a_stepper_its_own_step(tmp_path):
    trace = lk.trace(lk.DecisionTree(), *WEATHER)
    at = [step.kind for step in trace].index("partition")
    _, early = saved(trace, tmp_path, step=at)
    assert "outlook" in early and not {"humidity", "windy"} & set(early)
    assert {"outlook", "humidity", "windy"} <= set(saved(trace, tmp_path)[1])
    assert saved(lk.show(trace, step=at), tmp_path)[1] == early


def test_the_flow_shows_the_shares_of_the_lab_as_it_stands(tmp_path):
    X, y = WEATHER
    lab = lk.labs.weight_flow(lk.DecisionTree().fit(X, y), X.iloc[0])
    shares = {"←0.357", "←0.286"}  # 5 and 4 of the 14 days
    assert not shares & set(saved(lab, tmp_path)[1])
    lab.click("value:0")
    _, texts = saved(lab, tmp_path)
    assert shares <= set(texts) and any("The case: outlook = ?" in text for text in texts)


def test_the_meta_database_holds_each_decision_and_marks_the_wrong_ones(tmp_path):
    model = combiner().fit(*WEATHER)
    table, texts = model.meta_table_.astype(str), saved(model, tmp_path)[1]
    wrong = table.iloc[:, :-1].ne(table.iloc[:, -1], axis=0).to_numpy().sum()
    assert sum(text.endswith("✗") for text in texts) == wrong > 0


def test_the_parts_that_move_stand_where_the_step_leaves_them(tmp_path):
    elements, texts = saved(lk.trace(combiner(), *WEATHER), tmp_path, step=3)
    places = [re.fullmatch(r"translate\((\d+),(\d+)\)", e.get("transform", "")) for e in elements]
    assert len({place.groups() for place in places if place}) >= 4
    assert texts[0] == "Meta-objects" and "one meta-object = 2 decisions + the true class" in texts


def test_a_labs_figure_keeps_the_key_of_its_lines(tmp_path):
    _, texts = saved(lk.labs.foldness_explorer(), tmp_path)
    assert any(text.endswith("as published") for text in texts)
    assert not any("Click" in text for text in texts)


def awkward_rules():
    X = pd.DataFrame({"R&D_share": ["5%"] * 3 + ["{a}#$^~\\"] * 3, "x": [1, 2, 3, 1, 2, 3]})
    y = pd.Series(["a_1", "a_1", "b & c", "<=50K", "<=50K", "<=50K"], name="net_%")
    written = "IF R&D_share = 5% and x <= 2.5 THEN net_% = a_1\n"
    written += "IF R&D_share = {a}#$^~\\ THEN net_% = <=50K\nOTHERWISE net_% = b & c"
    return lk.RuleList(written, ordered=True).fit(X, y)


def test_latex_has_each_rule_and_the_default_with_names_escaped(tmp_path):
    text = lk.save_figure(awkward_rules(), tmp_path / "rules.tex").read_text(encoding="utf-8")
    assert r"\textbf{if} R\&D\_share = 5\% and x $\leq$ 2.5 \textbf{then} net\_\% = a\_1" in text
    assert r"\{a\}\#\$\textasciicircum{}\textasciitilde{}\textbackslash{}" in text
    assert r"\textbf{otherwise} net\_\% = b \& c" in text
    assert text.count(r"\item") == 3


def test_latex_of_a_tree_has_a_rule_for_each_leaf(tmp_path):
    file = lk.save_figure(lk.DecisionTree().fit(*WEATHER), tmp_path / "tree.tex")
    rules = re.findall(r"\{if\} (.*) \\textbf\{then\} play = (\w+)", file.read_text("utf-8"))
    assert len(rules) == 5 and ("outlook = sunny and humidity = high", "no") in rules


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_the_latex_compiles_with_the_preamble_that_it_names(tmp_path):
    lk.save_figure(awkward_rules(), tmp_path / "rules.tex")
    words = ["Dąbrowa", "≥65", "Gro\u0308ße", "5 µg ± 1 °C", "Москва", "北京", "😀"]
    model = lk.CN4().fit(pd.DataFrame({"Łódź": words * 2}), words * 2)
    text = lk.save_figure(model, tmp_path / "more.tex").read_text("utf-8")
    preamble = re.search(r"\\usepackage\S+}", text)[0]
    body = r"\begin{document}\input{rules}\input{more}\input{more}\end{document}"
    page = r"\documentclass{article}" + preamble + body
    subprocess.run(["pdflatex", "-halt-on-error", "-jobname=page", page], cwd=tmp_path, check=True)
    printed = PdfReader(tmp_path / "page.pdf").pages[0].extract_text()
    assert "≥65" in printed.replace(" ", "") and "[U+5317][U+4EAC]" in printed
    assert "U+0105" not in printed  # The letter ą is set as it is.


@pytest.mark.parametrize(
    ("make", "name", "options", "message"),
    [
        (lambda: lk.CN4().fit(*WEATHER), "rules.png", {}, r"must end in \.svg.* or in \.tex"),
        (lambda: lk.CN4().fit(*WEATHER), "rules.svg", {"step": 3}, "Only a trace takes"),
        (lambda: lk.DecisionTree(), "tree.svg", {}, "not fitted"),
        (lambda: combiner().fit(*WEATHER), "meta.tex", {}, r"end the name in \.svg"),
        (lambda: lk.trace(lk.CN4(), *WEATHER), "boxes.svg", {}, "two numeric attributes"),
        (lambda: lk.CN4().fit(*WEATHER).explain(WEATHER[0].iloc[0]), "why.svg", {}, "no drawing"),
    ],
)
def test_a_refusal_says_what_to_do_and_writes_nothing(make, name, options, message, tmp_path):
    with pytest.raises((ValueError, TypeError), match=message):
        lk.save_figure(make(), tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
