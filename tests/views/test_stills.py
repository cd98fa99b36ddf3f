import re

import pandas as pd
import pytest
from markupsafe import Markup
from picture_reading import images, soup, words

import learnkit as lk
from learnkit import views
from learnkit.views import el


def test_children_and_attributes_are_escaped_and_absent_ones_dropped():
    html = el(
        "p.a", "<i>", [None, False, el("br"), (n for n in (0, 1))], title='"', cls="<", x=None
    )
    assert html == '<p class="a &lt;" title="&#34;">&lt;i&gt;<br>01</p>'


def test_the_most_specific_rule_wins_and_an_own_style_comes_last():
    rows = [["a", 1], views.table_row(["b", 2], cls="lk-lit", style="opacity:0.5")]
    page = soup(views.still(views.data_table(None, rows, numeric=[1])))
    text, number = (cell["style"] for cell in page.select("td")[:2])
    assert "text-align:left" in text
    assert "text-align:right" in number and "text-align:left" not in number
    assert page.select("tr")[1]["style"].endswith("rgba(250, 200, 40, 0.24);opacity:0.5")


def test_a_still_needs_nothing_that_an_untrusted_notebook_loses():
    still = views.still(lk.trace(lk.CN4(), *lk.load("weather-numeric")))
    assert not re.search(r"<svg|<style|<script|var\(| class=| id=| data-", still)
    (plot,) = (image for image in images(still) if any(image.itertext()))
    assert {"temperature", "humidity"} <= set(plot.itertext())
    assert plot.get("viewBox") == "0 0 350 310"


def test_live_parts_are_left_out_and_formulas_are_broken_up():
    still = views.still(views.stack(views.note("click", el("b", "me"), live=True), "$x$"))
    assert words(soup(still)) == "$x$"
    assert "$x$" not in still


def test_a_still_reads_with_its_styles_removed():
    code = views.pseudocode(["while so:", "  do this"], lit=1)
    still = views.still(views.panel("Rules", code, aside="2 rules"))
    page = soup(re.sub(r' style="[^"]*"', "", still))
    assert words(page).startswith("Rules 2 rules")
    assert [words(b) for b in page.select("b")] == ["Rules", "do this"]
    assert "\xa0do this" in page.get_text()


def test_a_drawing_is_read_as_nested_lists():
    page = soup(views.svg(9, 9, label="a tree", reading=["a?", ["<b>: no", "c?", ["yes"]], "end"]))
    items = [(len(li.find_parents("ul")), li.contents[0]) for li in page.select("li")]
    assert items == [(1, "a?"), (2, "<b>: no"), (2, "c?"), (3, "yes"), (1, "end")]


def test_each_class_colour_stands_out_from_light_and_dark_paper():
    def luminance(colour):
        shares = [int(colour[at : at + 2], 16) / 255 for at in (1, 3, 5)]
        linear = [s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares]
        return 0.05 + 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    for r in range(10):
        assert 3 * luminance("#111111") <= luminance(views.colour(r)) <= luminance("#ffffff") / 3


def test_a_drawing_stays_well_formed_with_control_characters_and_empty_tags():
    drawing = views.svg(9, 9, el("text", "a\x01&b"), Markup("<path d='M0 0'/>"), label="<x>")
    (image,) = images(views.still(drawing))
    assert "".join(image.itertext()) == "a\ufffd&b"
    assert soup(views.still(drawing)).img["alt"] == "<x>"


def test_axes_map_values_to_pixels_and_keep_them_inside():
    axes = views.Axes((0, 10), (0, 1), width=166, height=150)
    assert [axes.x(v) for v in (-5, 0, 5, 10, 99)] == [54, 54, 104, 154, 154]
    assert [axes.y(v) for v in (0, 1)] == [110, 10]


def test_a_short_table_marks_each_unknown_and_keeps_false_and_zero():
    X = pd.DataFrame({"a": [0.0, None, 0.1 + 0.2], "b": [False, pd.NA, "?"]})
    page = soup(views.view(X))
    rows = [[words(cell) for cell in row.select("td")] for row in page.select("tbody tr")]
    assert rows == [["0", "0", "False"], ["1", "?", "?"], ["2", "0.3", "?"]]
    assert len(page.select(".lk-unknown")) == 2
    assert "2 unknown cells (33%), 2 complete rows" in words(page)


def test_a_long_table_inks_the_rows_that_are_unknown():
    X = pd.DataFrame({"a": [None if i in (3, 4, 49) else 1 for i in range(50)]})
    heights = re.findall(r"V-(\d+)h1", soup(views.view(X)).select_one(".lk-unknown-ink")["d"])
    assert len(heights) == 50
    assert [row for row, height in enumerate(heights) if height != "0"] == [3, 4, 49]


@pytest.mark.parametrize(
    ("thing", "options", "message"),
    [
        (3, {}, "no picture of the type int"),
        (pd.DataFrame(), {"step": 1}, "Only a trace"),
        (lk.CN4(), {}, "not fitted"),
    ],
)
def test_what_cannot_be_shown_gets_a_clear_error(thing, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        lk.show(thing, **options)
