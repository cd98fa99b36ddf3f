"""The pattern of unknowns, against counts made by hand and with pandas."""

import re

import numpy as np
import pandas as pd
import pytest
from picture_reading import soup
from scipy.stats import chi2_contingency

import learnkit as lk
from learnkit.labs.pattern_lab.lab import dependence


def test_the_pattern_counts_rows_and_finds_the_column_that_tells_the_class():
    X = pd.DataFrame({"tells": [None] * 15 + [1] * 25, "noise": [None, 1] * 20, "<b>full": 1})
    y = ["a"] * 20 + ["<i>"] * 20
    picture = lk.labs.pattern(X, y).html
    text = " ".join(soup(picture).get_text(" ").split())
    assert "29% of the cells are unknown, in 2 of 3 columns. Complete rows: 13 of 40" in text
    assert "13 none 12 'noise' 8 'tells', 'noise' 7 'tells'" in text
    assert "1 of 2 columns column in class unknown others tells ■ a 75% 0%" in text
    assert "<i>" not in picture
    assert "Every cell is known" in lk.labs.pattern(X[["<b>full"]]).html


@pytest.mark.parametrize(("name", "labelled"), [("labor", False), ("primary-tumor", True)])
def test_the_ink_of_the_pattern_is_the_share_of_unknowns(name, labelled):
    X, y = lk.load(name)
    page = soup(lk.labs.pattern(X, y if labelled else None).html)
    tracks = sum(float(r["width"]) * float(r["height"]) for r in page.select("rect.lk-track"))
    ink = sum(
        int(height) * int(rows) * float(re.search(r"scale\((\S+)", path["transform"])[1])
        for path in page.select(".lk-unknown-ink")
        for height, rows in re.findall(r"V-(\d+)h(\d+)", path["d"])
    )
    share = X.loc[:, X.isna().any()].isna().to_numpy().mean()
    assert ink / tracks == pytest.approx(share, abs=0.005)


def test_dependence_is_pearsons_statistic():
    counts = np.array([[3, 17], [9, 6], [20, 21]])
    sizes = counts.sum(axis=1)
    ours = dependence((counts[:, 0] / sizes)[:, None], sizes)
    assert ours[0] == pytest.approx(chi2_contingency(counts).statistic)
