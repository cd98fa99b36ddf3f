"""Each number that the tree's pictures show follows from the numbers shown beside it."""

import re
from math import log2

import numpy as np
import pytest
from picture_reading import panel, soup, words
from scipy.optimize import brentq
from scipy.stats import norm
from test_own_letters import Half, Lowest
from tree_tables import random_table

import learnkit as lk
from learnkit import views

# Every letter is among these.
PACKAGES = ["rff", "iic", "sss", "cph", "rac", "ccf", "ruu", (Lowest, Half, "f")]
SOME_SLOW = [PACKAGES[0], *(pytest.param(p, marks=pytest.mark.slow) for p in PACKAGES[1:])]


def near(number):
    return pytest.approx(number, abs=0.021, rel=0.002)  # what rounding to two places can lose


def H(weights):
    return sum(w / sum(weights) * log2(sum(weights) / w) for w in weights if w)


def numbers(text):
    return [float(n) for n in re.findall(r"\d+\.?\d*(?:e-\d+)?", text)]


def cells(box):
    return [[words(cell) for cell in row.select("td")] for row in box.select("tbody tr")]


def worked_out(text):
    if text.startswith("entropy of"):
        return H(numbers(text))
    return eval(text.replace("×", "*").replace("−", "-"))


def check_tests(page):
    rows = [row for row in cells(page.select_one(".lk-gains")) if row[-1] != "too few"]
    scores = {row[0]: [float(n) for n in row[-4:-1]] for row in rows}
    mean = sum(gain for gain, _, _ in scores.values()) / max(len(scores), 1)
    for row in rows:
        gain, split, ratio = scores[row[0]]
        assert gain == near(ratio * split)
        assert gain < mean if row[-1] == "low gain" else gain > mean - 0.002 or not ratio
    if winner := page.select_one(".lk-gains .lk-lit td"):
        assert numbers(words(panel(page, "Tests at").select_one(".lk-muted")))[0] == near(mean)
        assert scores[words(winner)][2] == max(scores[r[0]][2] for r in rows if r[-1] != "low gain")
    return scores


def check_arithmetic(page, scores):
    box = panel(page, "The arithmetic of")
    name = words(box.select_one(".lk-panel-title")).removeprefix("The arithmetic of ")
    if name not in scores:
        return None
    rows = {row[0]: (numbers(row[1]), float(row[2]), row[3]) for row in cells(box)}
    unknown, together = rows.pop("?", ([], 0, ""))[1], rows["together"]
    for counts, weight, entropy in rows.values():
        assert (sum(counts), H(counts)) == (near(weight), near(float(entropy)))
    groups = [row for name, row in rows.items() if name != "together"]
    assert np.sum([counts for counts, _, _ in groups], axis=0) == near(together[0])
    sums = {}
    for line in box.select(".lk-sums > div:has(b)"):
        name_of_sum, working, result = words(line).split(" = ")
        sums[name_of_sum] = float(result)
        assert worked_out(working) == near(float(result))
    assert sums["entropy left"] == near(sum(w * float(e) for _, w, e in groups) / together[1])
    assert [sums["gain"], sums["split"], sums["ratio"]] == scores[name]
    return together[1] + unknown


def check_ledger(page):
    box = panel(page, "Ledger")
    came, found = words(box.select_one(".lk-balance")).split(" = ")
    assert sum(numbers(came)) == near(sum(numbers(found)))
    if box.select(".lk-total"):
        total, *rows = cells(box)
        sent = np.array([[float(cell or 0) for cell in row[5:]] for row in rows])
        assert sent.sum(axis=0) == near([float(cell) for cell in total[5:]])
        assert sum(float(row[3]) for row in rows) == near(float(total[3]))
        account = words(box.select_one(".lk-panel-head .lk-muted")).split("→")
        assert sum(numbers(account[0])) == near(float(total[3]))
        assert sum(numbers(account[-1])) == near(sent.sum())
    return numbers(found)[0]


def upper_limit(N, E):
    """The rate whose lower quartile is the errors seen, plus a half."""
    z = norm.ppf(0.75)
    return brentq(lambda U: N * U - z * (N * U * (1 - U)) ** 0.5 - E - 0.5, (E + 0.5) / N, 1)


def check_pruning(page, at):
    choices = [float(row[1]) for row in cells(panel(page, "Pruning"))]
    keep, leaf, raised = choices
    verdict = page.select_one("[data-choice].lk-lit")["data-choice"]
    assert {
        "keep": min(leaf, raised) > keep + 0.085,
        "leaf": leaf < min(keep, raised) + 0.115,
        "raise": raised < keep + 0.115 and leaf > min(keep, raised) + 0.085,
    }[verdict]
    rows = cells(panel(page, "Expected errors"))
    for _, N, E, U, errors in rows:
        if U:
            assert float(N) * float(U) == near(float(errors))
            if 1 <= float(E) < float(N) - 0.5:
                assert float(U) == near(upper_limit(float(N), float(E)))
    *branches, one_leaf = [(row[0], float(row[1]), float(row[4])) for row in rows]
    assert one_leaf[2] == leaf and (branches or [one_leaf])[-1][2] == choices[at]
    if branches and branches[-1][0] == "scaled to the node":
        _, weight, errors = branches.pop()
        assert (weight, errors) == (one_leaf[1], near(branches[-1][2] * weight / branches[-1][1]))
    if branches:
        assert np.sum([row[1:] for row in branches[:-1]], axis=0) == near(branches[-1][1:])


@pytest.mark.parametrize("package", SOME_SLOW)
def test_every_number_of_the_stepper(package):
    seed = PACKAGES.index(package)
    steps = lk.trace(
        lk.DecisionTree(package, prune=True),
        *random_table(seed, rows=10 if package == "rac" else 18),
    )
    board, in_leaves = views.storyboard(steps), 0
    assert "prune" in steps.kinds
    for at, step in enumerate(steps):
        if step.kind == "evaluate":
            for a in (at % 4, (at + 2) % 4):
                page = soup(board.frame(at, f"test:{a}"))
                weight = check_arithmetic(page, check_tests(page))
                assert weight is None or weight == near(step.node.weight)
        elif step.kind == "prune":
            for row in (0, 2):
                check_pruning(soup(board.frame(at, f"test:{row}")), row)
        elif step.kind in ("partition", "leaf", "done"):
            in_leaves += step.node.weight if step.kind == "leaf" else 0
            assert check_ledger(soup(board.frame(at))) == near(in_leaves)


@pytest.mark.parametrize("package", ["rfs", "ruu"])
def test_every_number_of_the_weight_flow(package):
    X, y = random_table(6, rows=60)
    model = lk.DecisionTree(package, min_weight=2).fit(X, y.where(y == "x", "y"))
    for _, row in random_table(7, unknown=0.5, rows=2)[0].iterrows():
        lab = lk.labs.weight_flow(model, row)
        for _ in range(4):
            lab.turn(1)
            page = soup(lab.draw())
            lines = [row[1:] for row in cells(panel(page, "The sum")) if len(row) > 1]
            *stops, total = [[float(n) for n in line] for line in lines]
            assert np.sum(stops, axis=0) == near(total) and total[0] == 1
            for stop, counts in zip(stops, page.select(".lk-sum td > div"), strict=False):
                counts = np.array(numbers(words(counts)))
                assert stop[1:] == near(stop[0] * counts / counts.sum())
            card = numbers(words(page.select_one(".lk-letter-card.lk-picked")))[0]
            assert card == pytest.approx(100 * max(total[1:]), abs=1)
