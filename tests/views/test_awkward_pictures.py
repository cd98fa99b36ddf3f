"""Hostile-looking names and twenty classes, in every view and its still."""

from functools import cache

import pytest
from awkward_tables import NAMES, SCRIPT, hostile, twenty_classes
from picture_reading import images, soup, words

import learnkit as lk
from learnkit import views
from learnkit.views.kit.palette import COLOURS, GLYPHS

KINDS = ["table", "covering", "rules", "explanation", "folds", "combiner", "chain"]


@cache
def pictures(make, rows):
    X, y = make(rows)
    rules = lk.trace(lk.CN4(routine="common", star_size=2), X, y)
    base = [(SCRIPT, lk.CN4(star_size=1)), (NAMES[3], lk.CN4(routine="common", star_size=1))]
    meta = lk.trace(lk.MetaCombiner(base, lk.CN4(star_size=1), folds=2), X, y)
    row = X[X.isna().any(axis=1)].iloc[0]

    def frames(trace, pick):
        board, kinds = views.storyboard(trace), [step.kind for step in trace]
        firsts = {*map(kinds.index, trace.kinds), len(board) - 1}
        return views.join(board.frame(at, pick) for at in firsts)

    return {
        "table": views.view(X.assign(label=y)),
        "covering": frames(rules, "candidate:1"),
        "rules": views.view(rules.model),
        "explanation": views.view(rules.model.explain(row)),
        "folds": frames(meta, "example:0"),
        "combiner": views.view(meta.model),
        "chain": views.view(meta.model.explain(row)),
    }


@pytest.mark.slow
@pytest.mark.parametrize("rows", [24, 44])
@pytest.mark.parametrize("kind", KINDS)
def test_hostile_names_stay_text(kind, rows):
    live = pictures(hostile, rows)[kind]
    still = views.still(live)
    for html in (live, still):
        page = soup(html)
        assert not page.select("script, u, [onerror], img[src=x]")
        assert NAMES[1] not in html
        assert SCRIPT in words(page) and NAMES[1] in words(page)
    assert len(images(still)) == live.count("<svg")


@pytest.mark.parametrize("rows", [40, 60])
@pytest.mark.parametrize("kind", ["covering", "rules", "folds"])
def test_twenty_classes_are_told_apart_by_label(kind, rows):
    page = soup(pictures(twenty_classes, rows)[kind])
    looks = {words(chip)[2:]: str(chip.span) for chip in page.select(".lk-chip:has(> .lk-glyph)")}
    assert set(looks) == set(twenty_classes(rows)[1])
    assert len(set(looks.values())) == 20 > max(len(COLOURS), len(GLYPHS))


@pytest.mark.parametrize("kind", ["explanation", "chain", "combiner"])
def test_the_other_views_name_their_classes_among_twenty(kind):
    assert "kind " in words(soup(views.still(pictures(twenty_classes, 60)[kind])))
