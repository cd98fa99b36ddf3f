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
    text = re.sub(r"log₂\((\d+) thresholds?\)", r"log2(\1)", text)
    return eval(text.replace("×", "*").replace("−", "-"))


def check_tests(page):
    header = [words(cell) for cell in page.select(".lk-gains th")]
    rows = [row for row in cells(page.select_one(".lk-gains")) if row[-1] != "too few"]
    scores = {
        row[0]: {name: float(n) for name, n in zip(header[1:], row[1:], strict=True) if "." in n}
        for row in rows
    }
    gains = {row[0]: float(row[-4]) for row in rows}
    assert all(gains[row[0]] < 0.001 for row in rows if row[-1] == "no gain")
    rows = [row for row in rows if row[-1] != "no gain"]
    mean = sum(gains[row[0]] for row in rows) / max(len(rows), 1)
    for name, *_, split, ratio, verdict in rows:
        assert gains[name] == near(float(ratio) * float(split))
        low = verdict == "low gain"
        assert gains[name] < mean if low else gains[name] > mean - 0.002 or not float(ratio)
    if winner := page.select_one(".lk-gains .lk-lit td"):
        title = panel(page, "Tests at").select_one(".lk-panel-title")
        assert numbers(words(title))[-1] == near(mean)
        assert scores[words(winner)]["ratio"] == max(float(r[-2]) for r in rows if not r[-1])
    return scores


def check_arithmetic(page, scores, letter):
    """Gives the weight that the arithmetic accounts for."""
    box = panel(page, "The arithmetic of")
    name = words(box.select_one(".lk-panel-title")).removeprefix("The arithmetic of ")
    if name not in scores:
        return None
    *groups, together = rows = [(numbers(row[1]), *map(float, row[2:])) for row in cells(box)]
    for counts, weight, entropy in rows:
        assert (sum(counts), H(counts)) == (near(weight), near(entropy))
    assert np.sum([counts for counts, _, _ in groups], axis=0) == near(together[0])
    sums = {}
    for line in box.select(".lk-sums > div:has(b)"):
        name_of_sum, working, result = words(line).split(" = ")
        sums[name_of_sum] = float(result)
        assert worked_out(working) == near(float(result))
    assert sums["entropy left"] == near(sum(w * e for _, w, e in groups) / together[1])
    uncharged = {"charge": 0, "net gain": sums["gain"]}
    if "split" not in sums:  # The charge took all its gain.
        del scores[name]["split"]
    assert scores[name].items() <= (uncharged | sums).items()
    unknown = sum(numbers(words(box.select_one(".lk-sums .lk-muted"))))
    return together[1] + (0 if letter.fill else unknown)


def check_ledger(page):
    """Gives the weight in the leaves."""
    if page.select(".lk-total"):
        box = panel(page, "Ledger")
        lines = np.array([[float(n or 0) for n in row[2:]] for row in cells(box)])
        total, *unknown = lines[[not row[0] for row in cells(box)]]
        assert lines[[bool(row[0]) for row in cells(box)]].sum(axis=0) == near(total)
        assert all(lines[["?" in r[1] for r in cells(box)]].sum(axis=0) == near(u) for u in unknown)
        account = words(box.select_one(".lk-panel-title")).split("→")
        assert sum(numbers(account[0])) == near(total[0])
        assert sum(numbers(account[-1])) == near(sum(total[1:]))
    came, found = words(page.select_one(".lk-balance")).split(" = ")
    assert sum(numbers(came)) == near(sum(numbers(found)))
    return numbers(found)[0] if "in leaves" in found else 0


def upper_limit(N, E):
    """The rate whose lower quartile is the errors seen, plus a half."""
    z = norm.ppf(0.75)
    return brentq(lambda U: N * U - z * (N * U * (1 - U)) ** 0.5 - E - 0.5, (E + 0.5) / N, 1)


def check_pruning(page, verdict):
    choices = {}
    for choice, box in zip(("keep", "leaf", "raise"), page.select(".lk-panel")[1:], strict=False):
        choices[choice] = numbers(words(box.select_one(".lk-panel-title")))[-1]
        assert ("lk-focus" in box["class"]) == (choice == verdict)
        for _, N, E, U, errors in cells(box):
            assert not U or float(N) * float(U) == near(float(errors))
            if U and 1 <= float(E) < float(N) - 0.5:
                assert float(U) == near(upper_limit(float(N), float(E)))
        *branches, (weight, errors) = [(float(row[1]), float(row[4])) for row in cells(box)]
        passed_on, together = np.sum(branches or [(weight, errors)], axis=0)
        assert choices[choice] == errors == near(together * weight / passed_on)
        assert cells(box)[-1][0] == "scaled to all" or passed_on == near(weight)
    keep, leaf, raised = choices["keep"], choices["leaf"], choices.get("raise", choices["leaf"])
    assert {
        "keep": min(leaf, raised) > keep + 0.085,
        "leaf": leaf < min(keep, raised) + 0.115,
        "raise": raised < keep + 0.115 and leaf > min(keep, raised) + 0.085,
    }[verdict]


@pytest.mark.parametrize("package", SOME_SLOW)
def test_every_number_of_the_stepper(package):
    seed = PACKAGES.index(package)
    steps = lk.trace(
        lk.DecisionTree(package, prune=True, min_weight=1),
        *random_table(seed, rows=14 if package == "rac" else 18),
    )
    board, in_leaves = views.storyboard(steps), 0
    assert "prune" in steps.kinds
    for at, step in enumerate(steps):
        if step.kind == "evaluate":
            for a in (at % 4, (at + 2) % 4):
                page = soup(board.frame(at, f"test:{a}"))
                weight = check_arithmetic(page, check_tests(page), step.letter)
                assert weight is None or weight == near(step.node.weight)
        elif step.kind == "prune":
            check_pruning(soup(board.frame(at)), step.verdict)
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
            lines = cells(panel(page, "The sum"))
            *stops, total = [[float(n) for n in line[2:]] for line in lines]
            assert np.sum(stops, axis=0) == near(total) and total[0] == 1
            for stop, line in zip(stops[:6], lines, strict=False):
                counts = np.array(numbers(line[1]))
                assert stop[1:] == near(stop[0] * counts / counts.sum())
            drawn = [numbers(words(share))[0] for share in page.select(".lk-share")]
            assert sum(drawn) == near(1)
            card = numbers(words(page.select_one(".lk-letter-card.lk-picked")))[0]
            assert card == pytest.approx(100 * max(total[1:]), abs=1)
