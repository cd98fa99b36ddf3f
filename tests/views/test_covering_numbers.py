"""Every number of the covering stepper follows from what is shown beside it.

The checks read only the frames. The questions' right answers are checked against the next frame.
"""

import math
import re
from collections import Counter
from itertools import count

import pytest
from picture_reading import soup, words
from random_tables import random_table

import learnkit as lk
from learnkit import views

pytestmark = pytest.mark.filterwarnings("ignore::learnkit.DataWarning")
NUMBER = r"-?\d+(?:\.\d+)?(?:e-\d+)?"
QUICK = [{"ordered": True}]
OTHERS = [
    {},
    {"routine": "ignore", "negation": True},
    {"routine": "common", "evaluation": "m-estimate", "ordered": True},
    {"routine": "fraction", "ordered": True},
    {"routine": "fraction", "star_size": 2},
    {"routine": "random", "significance": 0.1},
    {"routine": "neighbours", "ordered": True, "evaluation": "entropy", "significance": 0.2},
    {"routine": "anyvalue", "class_weight": "balanced"},
    {"prune": True},
    {"prune": True, "routine": "anyvalue"},
    {"prune": True, "routine": "fraction"},
    {"prune": True, "routine": "common", "significance": 0.2},
]
each_learner = pytest.mark.parametrize(
    "options", QUICK + [pytest.param(o, marks=pytest.mark.slow) for o in OTHERS], ids=str
)


def trace_of(options):
    """One seeded table for each learner. For pruning, the first on which something is cut."""
    prune = options.get("prune", False)
    for seed in count(10 * (QUICK + OTHERS).index(options)):
        trace = lk.trace(lk.CN4(**options), *random_table(seed, 0.1, 26 if prune else 16))
        if len(trace.filter("rule")) > 1 and len(trace.filter("prune")) >= 2 * prune:
            break
    return trace


def near(value):
    return pytest.approx(value, abs=0.02, rel=0.004)


def found(pattern, text):
    return re.search(pattern.replace("#", f"({NUMBER})"), text).groups()


def numbers(pattern, text):
    return list(map(float, found(pattern, text)))


def worked(arithmetic):
    return eval(arithmetic.replace("×", "*").replace("−", "-"), {"log2": math.log2})


def counts_of(text):
    return Counter({c: float(n) for c, n in re.findall(rf"([xyz]): ({NUMBER})", text)})


def covered_by(row):
    return counts_of(row.find(class_="lk-bar")["title"])


def read_token(token):
    """The example that a token names, its share of it, and its weight."""
    share, i, times = re.match(r"(?:(\S+) of )?#(\d+)(?: × ([\d.]+))?", words(token)).groups()
    return int(i), eval(share or "1"), eval(share or "1") * float(times or 1)


def weigh(tokens, labels):
    weights = Counter()
    for i, _, weight in map(read_token, tokens):
        weights[labels[i]] += weight
    return weights


def headings(page, pattern):
    """What the pool's heading of each class gives for a pattern such as "# to cover"."""
    heads = (words(td) for td in page.select(".lk-pool td[colspan]:has(> b)"))
    matches = {head[2]: re.search(pattern.replace("#", f"({NUMBER})"), head) for head in heads}
    return Counter({label: float(match[1]) for label, match in matches.items() if match})


def same(counts, expected):
    return all(counts[c] == near(expected[c]) for c in "xyz")


def check_bits(text, complex_, hits, cover, share):
    pattern = r"# of #, against # to beat, saves # bits(?: − # for its selectors)? = #"
    *shown, expected, saved, price, score = (float(n or 0) for n in found(pattern, text))
    assert shown == near([hits, cover]) and score == near(saved - price)
    [demand] = found(r"To beat: (.*?\d\)?)\.(?: |$)", text)
    assert worked(demand) == near(expected)
    assert share is None or numbers(r"× \(?#", demand) == near([share])
    terms = re.search(r"Saved: (.*?\))\.", text)
    assert saved == near(worked(terms[1]) if terms else 0)
    selectors = len(re.findall(r" (?:<=|<|>|!?=|is) ", complex_))
    if selectors > 1:
        [prices] = found(r"Selectors: ([\d. +]*\d)\.", text)
        assert (prices.count("+") + 1, worked(prices)) == (selectors, near(price))
    assert ("Selectors" in text, price > 0) == (selectors > 1, selectors > 0)


def check_search(page, trace, step, left, lit):
    rows, text = page.select("[data-detail=Star] tbody tr"), words(page.find(class_="lk-working"))
    picked, model = page.find(class_="lk-picked"), trace.model
    counts, label = covered_by(picked), words(picked.td.find(class_="lk-chip"))[-1]
    hits, cover, R = counts[label], counts.total(), len(model.classes_)
    score = float(words(picked("td")[2]))
    arithmetic = words(page.find(class_="lk-working").b)
    assert arithmetic.endswith(f"= {score:.3f}") or score == 0
    if model.prune:
        share = None if step.kind == "rule" else left[label] / left.total()
        check_bits(text, words(picked.td), hits, cover, share)
    else:
        assert worked(arithmetic.split(" = ")[0]) == near(score)
        if model.evaluation == "entropy":
            assert score == near(sum(n / cover * math.log2(n / cover) for n in (+counts).values()))
        else:
            assert numbers(r"\(# \+.*/ \(# \+", arithmetic) == near([hits, cover])
        if model.evaluation == "laplace" and (pure := re.search(rf"pure.*? ({NUMBER})", text)):
            assert float(pure[1]) == near((hits + 1) / (hits + R))
    if model.significance:
        chance = counts_of(text.split("chance gives")[1])
        G = 2 * sum(n * math.log(n / chance[c]) for c, n in (+counts).items())
        assert numbers("G = # against", text) == near([G]) and chance.total() == near(cover)
    if step.kind != "rule":
        assert same(lit, counts)
    if step.kind == "level":
        scores = [float(words(row("td")[2])) for row in rows]
        tags = [words(row("td")[3]) for row in rows]
        [best] = numbers(r"best so far: .*?score #\)", words(page.find(class_="lk-forming")))
        level = [s for s, tag in zip(scores, tags, strict=True) if tag != "best"]
        assert level == sorted(level, reverse=True)
        assert [s for s, tag in zip(scores, tags, strict=True) if "best" in tag] == [best]
        staying = re.search(r"the star keeps (\d+)", str(step))
        assert sum("stays" in tag for tag in tags) == (int(staying[1]) if staying else 0)
        buds = {bud["data-click"]: words(bud) for bud in page.select(".lk-bud[data-click]")}
        for row, score, tag in zip(rows, scores, tags, strict=True):
            if tag != "outranked":  # the tree shows the same candidates as the table
                fate = "best" if "best" in tag else tag
                said, _, hope = buds.pop(row["data-click"]).partition(", could reach ")
                assert said.endswith(f"{score:.3f} {fate}")
                assert float(hope) >= best if fate == "stays" else not hope
        assert not buds


def check_lengths(page, step, n, R):
    rows = page.find(attrs={"data-detail": "Arithmetic"}).tbody("tr")
    shown = [[float(words(td)) for td in row("td")[1:]] for row in rows]
    for e, bits, price, total in shown:
        named = sum(k * math.log2(n / k) for k in (e, n - e) if k) + e * math.log2(max(R - 1, 1))
        assert (bits, total) == pytest.approx((named, bits + price), abs=0.11)
    [chosen] = [line for line, row in zip(shown, rows, strict=True) if row.get("class")]
    assert chosen[3] == min(line[3] for line in shown)
    if "Pruning" in str(step):
        said = numbers("errors from # to # and saves # bits", str(step))
        assert said == pytest.approx([shown[-1][0], chosen[0], shown[-1][3] - chosen[3]], abs=0.11)


def check_heaps(page, labels):
    """Every example is somewhere, once, and each rule's numbers are those of its tokens."""
    shares = Counter()
    for i, share, _ in map(read_token, page.select("span.lk-token[data-key]")):
        shares[i] += share
    assert [shares[i] for i in range(len(labels))] == near([1] * len(labels))
    for line in page.select(".lk-catch:has(.lk-facts)"):
        facts, label = words(line.find(class_="lk-facts")), line.div.div.find(class_="lk-chip")
        taken = weigh(line.select(".lk-token[data-key]"), labels)
        assert numbers("takes #", facts) == near([taken.total()])
        wrong = weigh(line.select("span.lk-token.lk-bad"), labels)
        assert sum(map(float, re.findall(rf"({NUMBER}) of another", facts))) == near(wrong.total())
        if label:  # a rule that is struck out has none
            assert wrong[words(label)[-1]] == 0
            assert set(taken) <= {words(label)[-1], *wrong}


@each_learner
def test_each_number_follows_from_those_beside_it(options):
    seen = Counter()
    trace = trace_of(options)
    board, model = views.storyboard(trace), trace.model
    labels = trace.table.classes[trace.table.y]
    for at, step in enumerate(trace):
        candidates = len(getattr(step, "candidates", ()))
        page = soup(board.frame(at, f"candidate:{at % candidates}" if candidates else ""))
        check_heaps(page, labels)
        in_pool = weigh(page.select(".lk-pool span.lk-token"), labels)
        left, playing = headings(page, "# to cover"), headings(page, "# to (?:cover|avoid)")
        assert all(count == near(in_pool[label]) for label, count in left.items())
        if page.find(class_="lk-working"):
            check_search(page, trace, step, playing, headings(page, "# covered"))
        if step.kind == "rule":
            gone, rest = numbers("removes # example.* leaves #", str(step))
            taken = weigh(page.select(".lk-catch.lk-lit .lk-token[data-key]"), labels)
            assert same(headings(page, "# just taken"), taken)
            assert [gone, rest] == near([taken.total(), left.total()])
        elif step.kind == "prune":
            check_lengths(page, step, step.examples.class_counts.sum(), len(model.classes_))
        seen[type(step).__name__] += 1
    assert seen["RuleAdded"] > 1 and (seen["RuleCut"] or not model.prune)
    assert not in_pool


@each_learner
def test_the_right_answers_are_the_learners_decisions(options):
    asked = Counter()
    trace = trace_of(options)
    board = views.storyboard(trace)
    for at in board.asks():
        step, question = trace[at], board.question(at)
        names = [words(soup(views.join(choice[0]))) for choice in question.choices]
        names = [name.split(" → ")[0] for name in names]
        assert not re.search('lk-current|<tr class="[^"]*lk-lit', question.draw())
        if step.kind == "rule":
            lost = step.before.shares() - step.examples.shares() > 1e-9
            rows = [int(name.removeprefix("#")) for name in names]
            assert {rows[n] for n in question.right} == {i for i in rows if lost[i]}
        elif step.kind == "prune":
            totals = [float(cells[2]) + float(cells[3]) for cells in question.choices]
            assert totals[question.right] <= min(totals) + 0.11
            what = names[question.right].removeprefix("drop ")
            assert str(step).startswith("Pruning " + what.replace("the whole rule", "rule"))
        elif "scores highest" in question.prompt:
            assert names[question.right] == str(step.best) and names == sorted(names)
            best = [c for c in step.candidates if abs(c.score - step.best.score) < 1e-9]
            accepted = {names[n] for n in [question.right, *question.tied]}
            assert accepted == {str(c) for c in best if c.significant}
            assert "larger cover" in question.tie_rule
        else:
            assert {names[n] for n in question.right} == set(map(str, step.star))
        asked[step.kind] += 1
    assert asked["level"] and asked["rule"] and (asked["prune"] or not options.get("prune"))


def test_a_tie_is_accepted_and_the_learners_choice_is_named():
    X, y = lk.load("weather-nominal")
    trace = lk.trace(lk.CN4(), X.assign(sky=X["outlook"]), y)
    board = views.storyboard(trace)
    question = board.question(board.asks()[0])
    chosen = [question.choices[n][0].striptags() for n in (question.right, *question.tied)]
    assert [name.split(" → ")[0] for name in chosen] == ["outlook = sunny", "sky = sunny"]
