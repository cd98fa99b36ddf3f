"""A student who has only the printed sheet. It shares no code with the package.

It reads the table, the numbers and the choices from the page. It applies a rule only after
`says` or `find` has found that rule's words there, so a rule that is not printed fails the test.
Its answers are by blank, in reading order: text, a number, a dict of shares, or a set.
"""

import itertools
import math
import re
from collections import Counter

from bs4 import BeautifulSoup

EPS, NONE = 1e-9, "–"


def first_best(items, key):
    best = None
    for item in items:
        if best is None or key(item) > key(best) + EPS:
            best = item
    return best


def cells(table):
    """The rows of a grid below its header, with None for a blank."""
    return [
        [None if "lk-sheet-blank" in td.get("class", ()) else td.text for td in tr.select("td")]
        for tr in table.select("tbody tr")
    ]


def weights_by(key, cases):
    weights = Counter()
    for case in cases:
        weights[key(case)] += case["weight"]
    return weights


def entropy(weights):
    weights = [w for w in weights if w > EPS]
    return sum(w / sum(weights) * math.log2(sum(weights) / w) for w in weights)


class Page:
    def __init__(self, html):
        soup = BeautifulSoup(html, "html.parser")
        self.parts = {title.text.split(". ")[1]: title.parent for title in soup.select("h2")}
        self.text = " ".join(p.text for p in soup.select(".lk-sheet p")).replace("\n", " ")
        self.classes = self.find(r"The classes, in order: (.*?)\.(?: |$)").split(", ")
        self.says("A tie between values or between classes goes to the first")
        header = [th.text for th in soup.table.select("th")]
        self.values, self.words = {}, {}  # a number has no values
        for name in header[1:]:
            if order := self.find(
                rf"Treat {name} as a number, counting 0, 1, … through (.*?);", ""
            ):
                self.values[name], self.words[name] = None, order.split(", ")
            elif kind := self.find(rf"Attribute {re.escape(name)}: (.*?)\. ", ""):
                self.values[name] = None if kind == "a number" else kind.split(", ")
        self.cases = []
        for row in cells(soup.table):
            named = dict(zip(header, row, strict=True))
            case = {a: self.value(a, named[a]) for a in self.values}
            case |= {"row": row[0], "class": row[len(self.values) + 1], "fold": named.get("fold")}
            self.cases.append(case | {"weight": float(named.get("weight", 1))})

    def says(self, words):
        assert words in self.text, f"The sheet does not say: {words}"

    def find(self, pattern, default=None):
        found = re.search(pattern, self.text)
        assert found or default is not None, f"The sheet does not say: {pattern}"
        return found[1] if found else default

    def grids(self, title):
        return [cells(table) for table in self.parts[title].select("table")]

    def value(self, a, text):
        if text == "?":
            return None
        if a in self.words:
            return self.words[a].index(text)
        return text if self.values[a] else float(text)

    def shown(self, a, value):
        if a in self.words:
            self.says("write a threshold as the last of these that is not above it")
            return self.words[a][int(value)]
        return value if self.values[a] else f"{value:.12g}"

    def selector(self, a, operator, value=None):
        return f"{a} {operator}" + ("" if value is None else f" {self.shown(a, value)}")

    def complex(self, selectors):
        return frozenset(self.selector(*s) for s in selectors) or NONE

    def counts(self, cases):
        weights = weights_by(lambda case: case["class"], cases)
        return [weights[c] for c in self.classes]

    def most_common(self, counts):
        return first_best(self.classes, dict(zip(self.classes, counts, strict=True)).get)

    def new_case(self):
        pairs = (pair.split(" = ") for pair in self.find(r"this case: (.*?)\. [A-Z]").split("; "))
        return {a: self.value(a, text) for a, text in pairs} | {"weight": 1}

    def prediction(self, votes):
        return [..., *(v / sum(votes) for v in votes), self.most_common(votes)]

    def lines(self, title, rows):
        """Answers for a grid of numbered lines. The spare ones stay empty."""
        grid = [line for line in self.grids(title)[0] if line[0]]
        spare = [""] * grid[0].count(None) * (len(grid) - len(rows))
        return [answer for row in rows for answer in row] + spare


def rows_of(cases):
    return dict(weights_by(lambda case: case["row"], cases)) or NONE


class Rules:
    """CN4, as the sheet describes it."""

    def __init__(self, page, cases, values, routine):
        self.page, self.training, self.values, self.routine = page, cases, values, routine
        self.ordered = "Take the classes in order" not in page.text
        self.selectors = [s for a in values for s in self.selectors_of(a)]

    def selectors_of(self, a):
        page, known = self.page, sorted({case[a] for case in self.training} - {None})
        page.says("Their order is by column, then by value or threshold, then as named here")
        if self.values[a]:
            operators = ["=", "!="] if "a = v and a != v" in page.text else ["="]
            yield from ((a, op, v) for v in known for op in operators)
        else:
            page.says("each midpoint t between its neighbouring known values in the whole table")
            for t in ((low + high) / 2 for low, high in itertools.pairwise(known)):
                if page.selector(a, "<=", t) in page.find(r"use only these: (.*?)\. ", "") or (
                    "use only these" not in page.text
                ):
                    yield from [(a, "<=", t), (a, ">", t)]
        if "also has “a is unknown”" in page.text and any(c[a] is None for c in self.training):
            yield a, "is unknown", None
            if not self.values[a]:
                page.says("a number also “a is known”")
                yield a, "is known", None

    def holds(self, selector, v):
        _, operator, value = selector
        if operator in ("is unknown", "is known"):
            return (v is None) == (operator == "is unknown")
        if v is None:
            return self.routine == "Anyvalue" or (self.routine == "Missing" and operator == "!=")
        if operator in ("=", "!="):
            return (v == value) == (operator == "=")
        return (v <= value) == (operator == "<=")

    def covered(self, complex_, cases):
        return [c for c in cases if all(self.holds(s, c[s[0]]) for s in complex_)]

    def frequencies(self, a, label=None):
        known = [case for case in self.training if case[a] is not None]
        own = [case for case in known if case["class"] == label]
        if label and (not own or "Here, count all" in self.page.text):
            self.page.says("count all classes as the example's own")
            own = []
        weights = weights_by(lambda case: case[a], own or known)
        return {v: weights[v] for v in sorted({case[a] for case in known})}

    def pieces(self, case, label=None):
        options = []
        for a in self.values:
            F = self.frequencies(a, label) if case[a] is None else {case[a]: 1}
            options.append([(v, f / sum(F.values())) for v, f in F.items() if f])
        for choice in itertools.product(*options):
            weight = case["weight"] * math.prod(share for _, share in choice)
            yield case | dict(zip(self.values, (v for v, _ in choice), strict=True), weight=weight)

    def prepare(self):
        """The answers of the first task, and the examples to learn from."""
        page, cases, answers = self.page, [dict(case) for case in self.training], []
        if "Unknown cells" not in page.parts:
            return answers, cases
        if self.routine == "Ignore":
            page.says("drops every example that has an unknown")
            cases = [case for case in cases if all(case[a] is not None for a in self.values)]
            return [rows_of([case | {"weight": 1} for case in cases])], cases
        for row, a, given in page.grids("Unknown cells")[0]:
            case, on_it = cases[int(row) - 1], [s for s in self.selectors if s[0] == a]
            F, N = self.frequencies(a, case["class"]), self.frequencies(a)
            if given:
                case[a] = page.value(a, given.removeprefix("fills in "))
            elif self.routine == "Missing":
                page.says("It satisfies “is unknown” and any selector with !=, and no other")
                answers.append(page.complex(s for s in on_it if self.holds(s, None)))
            elif self.routine == "Anyvalue":
                page.says("lets an unknown satisfy every selector, with its full weight")
                answers.append(len(on_it))
            elif self.routine == "Common":
                page.says("the value with the highest (F + 1) / (N + R)")
                case[a] = first_best(F, {v: (F[v] + 1) / (N[v] + len(page.classes)) for v in F}.get)
                answers.append(page.shown(a, case[a]))
            else:
                page.says(
                    "weighted by that value's share of the known values in the example's class"
                )
                answers.append({page.shown(a, v): f / sum(F.values()) for v, f in F.items() if f})
        if self.routine == "Fraction":
            page.says("A second unknown splits each piece again")
            cases = [piece for case in cases for piece in self.pieces(case, case["class"])]
        return answers, cases

    def score(self, counts, label):
        page = self.page
        p, n = counts[page.classes.index(label)], sum(counts)
        if m := page.find(r"score is \(positives \+ ([\d.]+) × prior\)", ""):
            prior = self.prior[page.classes.index(label)] / sum(self.prior)
            return (p + float(m) * prior) / (n + float(m))
        if "sum of p × log2(p)" in page.text:
            return -entropy(counts)
        return (p + 1) / (n + int(page.find(r"\(positives \+ 1\) / \(cover \+ (\d)\)")))

    def admitted(self, complex_, a):
        known = sorted({case[a] for case in self.training} - {None})
        own = [s for s in complex_ if s[0] == a]
        return frozenset(v for v in [*known, None] if all(self.holds(s, v) for s in own))

    def significant(self, counts, cases):
        if not (critical := self.page.find(r"G = 2 Σ f ln\(f / e\) is above ([\d.]+\d)", "")):
            return True
        like = self.page.counts(cases) if "like the examples left" in self.page.text else self.prior
        expected = [sum(counts) * n / sum(like) for n in like]
        pairs = zip(counts, expected, strict=True)
        return 2 * sum(f * math.log(f / e) for f, e in pairs if f) > float(critical)

    def candidates(self, star, cases, target):
        page, found = self.page, []
        least = float(page.find(r"covers a weight below ([\d.]+) of its class"))
        page.says("Drop a candidate if it covers as much as its parent")
        for rank, parent in enumerate(star):
            inside = self.covered(parent, cases)
            for number, s in enumerate(self.selectors):
                counts = page.counts(self.covered([s], inside))
                label = target or page.most_common(counts)
                same = sum(counts) > sum(page.counts(inside)) - EPS
                if same or counts[page.classes.index(label)] < least - EPS:
                    continue
                if not self.admitted([*parent, s], s[0]) - {None} and s[1] != "is unknown":
                    page.says("if no known value can satisfy all its selectors on one attribute")
                    continue
                page.says("Leave out a selector that a later one implies")
                new = self.admitted([s], s[0])
                kept = [o for o in parent if o[0] != s[0] or not new <= self.admitted([o], s[0])]
                score = self.score(counts, label)
                order = -round(score, 9), -round(sum(counts), 9), number, rank
                found.append((order, [*kept, s], counts, score))
        page.says(
            "by higher score, then larger cover, then the earlier new selector, then the parent"
        )
        page.says("Of candidates that say the same, keep the first")
        distinct = {}
        for _, *candidate in sorted(found, key=lambda candidate: candidate[0]):
            meaning = tuple(self.admitted(candidate[0], a) for a in self.values)
            distinct.setdefault(meaning, candidate)
        return list(distinct.values())

    def search(self, cases, target):
        """Each level's best complex, score and star."""
        page, counts = self.page, self.page.counts(cases)
        best, score = [], self.score(counts, target or page.most_common(counts))
        star, levels = [[]], []
        size = int(page.find(r"The next star is the top (\d+), without any that would not score"))
        while star and len(levels) != int(page.find(r"or after level (\d+)", "-1")):
            ranked = self.candidates(star, cases, target)
            top = next((c for c in ranked if self.significant(c[1], cases)), None)
            page.says("becomes the best complex only if its score is higher")
            if top and top[2] > score + EPS:
                best, _, score = top
            star = [c[0] for c in ranked[:size] if self.if_pure(c[1], target) > score + EPS]
            levels.append((best, score, star))
        return levels

    def if_pure(self, counts, target):
        self.page.says(f"kept only the examples of {'its' if target else 'any one'} class")
        return max(
            self.score([n * (other == c) for other in self.page.classes], c)
            for c, n in zip(self.page.classes, counts, strict=True)
            if n > EPS and target in (None, c)
        )

    def cover(self, cases):
        """Learn the rules, each with its class, score, counts and the examples that it removes."""
        page, self.prior, self.rules = self.page, self.page.counts(cases), []
        page.says("no complex beats the empty one")
        for target in [None] if self.ordered else page.classes:
            left = cases
            while any(target in (None, case["class"]) for case in left):
                best, score, _ = self.search(left, target)[-1]
                if not best:
                    break
                page.says(f"Count each rule on {'all the' if target else 'the'} examples")
                counts = page.counts(self.covered(best, cases if target else left))
                gone = [c for c in self.covered(best, left) if target in (None, c["class"])]
                self.rules.append((best, target or page.most_common(counts), score, counts, gone))
                left = [case for case in left if not any(case is other for other in gone)]
        self.default = page.counts(left if self.ordered and left else cases)

    def votes(self, case):
        page, pieces = self.page, [case]
        for a in (a for a in self.values if case[a] is None):
            if given := page.find(rf"{a} is unknown: routine \w+ fills in (\S+?)\.(?: |$)", ""):
                case[a] = page.value(a, given)
            elif self.routine == "Common":
                page.says("Fill an unknown with the most common known value of the training")
                case[a] = first_best(self.frequencies(a), self.frequencies(a).get)
            elif self.routine == "Fraction":
                page.says("the default counts only if no piece fires a rule")
                pieces = list(self.pieces(case))
            else:
                page.says("An unknown satisfies ")
        page.says("adds its counts, as shares of 1" if self.ordered else "Add up the counts")
        votes = [0] * len(page.classes)
        for piece in pieces:
            fired = [rule[3] for rule in self.rules if self.covered(rule[0], [piece])]
            for counts in [(fired or [self.default])[0]] if self.ordered else fired:
                share = piece["weight"] / (sum(counts) if self.ordered else 1)
                votes = [v + share * n for v, n in zip(votes, counts, strict=True)]
        return votes if any(votes) else self.default


def solve_rules(page):
    learner = Rules(page, page.cases, page.values, page.find(r"Routine (\w+) ", ""))
    answers, cases = learner.prepare()
    learner.cover(cases)
    target = page.find(r"The first rule is for class (.*?)\. ", "") or None
    by_text = {"the empty complex": []} | {page.selector(*s): [s] for s in learner.selectors}
    for text, *_ in page.grids("The first selector")[0]:
        counts = page.counts(learner.covered(by_text[text], cases))
        label = target or page.most_common(counts)
        answers += [*counts, learner.score(counts, label) if any(counts) else NONE]
    levels = [
        [page.complex(best), score, frozenset(map(page.complex, star)) or NONE]
        for best, score, star in learner.search(cases, target)
    ]
    whole = {case["row"]: case["weight"] for case in page.cases}
    rules = [
        [
            page.complex(best),
            label,
            score,
            *counts,
            {r: w / whole[r] for r, w in rows_of(gone).items()},
        ]
        for best, label, score, counts, gone in learner.rules
    ]
    answers += page.lines("The first rule", levels) + page.lines("Covering", rules)
    answers += [page.most_common(learner.default), *learner.default]
    return answers + page.prediction(learner.votes(page.new_case()))


class Tree:
    """The tree learner, as the sheet describes it. A node is a dict."""

    def __init__(self, page, cases, values):
        self.page, self.values, self.nodes = page, values, []
        self.least = float(
            page.find(r"two outcomes each have a known weight of at least ([\d.]*\d)")
        )
        self.draws = map(float, re.findall(r"[\d.]*\d", page.find(r"the next: ([\d., ]+)", "")))
        self.guesses = {}
        if "Shapiro's guesses" in page.parts:
            rows = page.grids("Shapiro's guesses")[0]
            self.guesses = {(row, a): page.value(a, guess) for row, a, guess in rows}
        self.outcomes = {
            a: [v for v in values[a] or () if any(c[a] == v for c in cases)] for a in values
        }
        self.root = self.grow(cases, [], None)

    def letter(self, where):
        return self.page.find(rf"Letter .: {where}, (.*?)\.(?: |$)", "")

    def branches(self, a, t):
        return [(a, "=", v) for v in self.outcomes[a]] or [(a, "<=", t), (a, ">", t)]

    def takes(self, branch, v):
        return v == branch[2] if branch[1] == "=" else (v <= branch[2]) == (branch[1] == "<=")

    def common(self, a, known):
        weights = dict(sorted(weights_by(lambda case: case[a], known).items()))
        if self.values[a] or a in self.page.words or len(weights) == 1:
            return first_best(weights, weights.get)
        self.page.says("into ten equal intervals; a value on a border belongs to the upper one")
        low, width = min(weights), max(weights) - min(weights)
        tenths = itertools.groupby(weights, lambda v: min(9, int(10 * (v - low) / width + EPS)))
        group = first_best([list(g) for _, g in tenths], lambda g: sum(map(weights.get, g)))
        running = list(itertools.accumulate(map(weights.get, group)))
        middle = (
            next(
                v for v, so_far in zip(group, running, strict=True) if so_far > running[-1] / 2 + e
            )
            for e in (-EPS, EPS)
        )
        return sum(middle) / 2

    def evaluate(self, a, cases):
        """The gain, split information and threshold of an attribute's test, or None."""
        page, letter, best = self.page, self.letter("in scoring a test"), None
        page.says("The entropy of some weights is the sum of q × log2(1/q)")
        known = [case for case in cases if case[a] is not None]
        counted = list(known)
        for case in (case for case in cases if case[a] is None and known and "fill in" in letter):
            value = self.guesses[case["row"], a] if "Shapiro" in letter else self.common(a, known)
            counted.append(case | {a: value})
        cuts = [None]
        if not self.values[a]:
            page.says("each midpoint t between neighbouring values that are known at the node")
            page.says("the admissible one with the highest gain; a tie goes to the lowest t")
            cuts = [sum(pair) / 2 for pair in itertools.pairwise(sorted({c[a] for c in known}))]
        for t in cuts:
            sizes, left, admissible = [], 0, 0
            for branch in self.branches(a, t):
                counts = page.counts([c for c in counted if self.takes(branch, c[a])])
                weight = sum(c["weight"] for c in known if self.takes(branch, c[a]))
                sizes.append(sum(counts))
                left += sum(counts) * entropy(counts)
                admissible += weight > self.least - EPS
            if admissible >= 2:
                gain = entropy(page.counts(counted)) - left / sum(sizes)
                if best is None or gain > best[0] + EPS:
                    best = gain, sizes, t
        if best is None:
            return None
        gain, sizes, t = best
        if "reduce the gain" in letter:
            page.says("count the unknown cases as one more outcome in the split information")
            whole = sum(page.counts(cases))
            gain, sizes = gain * sum(sizes) / whole, [*sizes, whole - sum(sizes)]
        return gain, entropy(sizes), t

    def grow(self, cases, path, parent):
        page, counts = self.page, self.page.counts(cases)
        page.says("An empty leaf takes the class weights of its parent")
        node = {"cases": cases, "path": path, "votes": counts if any(counts) else parent}
        self.nodes.append(node)
        light = sum(counts) < float(page.find(r"or weighs less than ([\d.]+), is a leaf")) - EPS
        deep = len(path) == int(page.find(r"So is a node below (\d+) test", "-1"))
        if light or deep or sum(n > EPS for n in counts) < 2:
            return node
        node["scores"] = scores = {a: self.evaluate(a, cases) for a in self.values}
        gains = [score[0] for score in scores.values() if score]
        node["mean"] = sum(gains) / len(gains) if gains else NONE
        slack = float(page.find(r"at least that gain minus ([\d.]+), the highest gain ratio wins"))
        page.says("a tie goes to the earlier column. If no ratio is above 0, the node is a leaf")
        ratios = {a: s[0] / s[1] for a, s in scores.items() if s and s[0] >= node["mean"] - slack}
        if (a := first_best([a for a in ratios if ratios[a] > EPS], ratios.get)) is None:
            return node
        known = [case for case in cases if case[a] is not None]
        branches = self.branches(a, scores[a][2])
        weights = [sum(c["weight"] for c in known if self.takes(b, c[a])) for b in branches]
        node["shares"] = {b: w / sum(weights) for b, w in zip(branches, weights, strict=True)}
        node["test"], node["known"] = a, known
        subsets = {branch: [] for branch in branches}
        for case in cases:
            for branch, share in self.route(
                node, case, "where the tested value is unknown"
            ).items():
                if share:
                    subsets.setdefault(branch, []).append(case | {"weight": case["weight"] * share})
        node["children"] = {b: self.grow(s, [*path, b], counts) for b, s in subsets.items()}
        return node

    def route(self, node, case, where):
        """The share of a case that goes down each branch."""
        a, shares, letter = node["test"], node["shares"], self.letter(where)
        value, unknown = case[a], (a, "is unknown", None)
        if value is None and "Shapiro" in letter:
            told = "row" in case or self.page.find(rf"It guesses {a} = (\S+?)\.(?: |$)")
            value = self.guesses[case["row"], a] if "row" in case else self.page.value(a, told)
        if value is None and "most common value" in letter:
            value = self.common(a, node["known"])
        if value is not None:
            return {branch: self.takes(branch, value) for branch in shares}
        if "draw one branch" in letter:
            self.page.says("finishing each branch's subtree before the next")
            draw, ends = next(self.draws), itertools.accumulate(shares.values())
            return {list(shares)[sum(end < draw for end in ends)]: 1}
        if "a branch of their own" in letter or unknown in node.get("children", ()):
            return {unknown: 1}
        if "whole case to all branches" in letter:
            return dict.fromkeys(shares, 1)
        if "ignore the case" in letter or "halt" in letter:
            return {}
        assert "share" in letter
        return shares

    def votes(self, case, node):
        route = self.route(node, case, "at a test whose value is unknown") if "test" in node else {}
        parts = [[s * v for v in self.votes(case, node["children"][b])] for b, s in route.items()]
        return list(map(sum, zip(*parts, strict=True))) or [
            v / sum(node["votes"]) for v in node["votes"]
        ]

    def path(self, node):
        tightest = {branch[:2]: branch for branch in node["path"]}
        return self.page.complex(tightest.values())

    def test(self, a, node):
        if a is None or not node["scores"][a]:
            return NONE
        t = node["scores"][a][2]
        return frozenset([a if t is None else self.page.selector(a, "<=", t)])

    def leaves(self):
        leaves = (node for node in self.nodes if "test" not in node)
        return {(self.path(node), self.page.most_common(node["votes"])) for node in leaves}


def solve_tree(page):
    tree, answers = Tree(page, page.cases, page.values), []
    root, *others = (node for node in tree.nodes if "scores" in node)
    for a, s in root["scores"].items():
        answers += [tree.test(a, root)] * (not page.values[a])
        answers += [s[0], s[1], s[0] / s[1]] if s else [NONE] * 3
    answers += [root["mean"], tree.test(root.get("test"), root)]
    branches = [
        [tree.path(node), rows_of(node["cases"]), *page.counts(node["cases"])]
        + [NONE if "test" in node else page.most_common(node["votes"])]
        for node in root.get("children", {}).values()
    ]
    nodes = [
        [tree.path(node), *(s[0] / s[1] if s else NONE for s in node["scores"].values())]
        + [tree.test(node.get("test"), node)]
        for node in others
    ]
    answers += page.lines("The branches", branches) + page.lines("The other nodes", nodes)
    return answers + [..., tree.leaves()] + page.prediction(tree.votes(page.new_case(), root))


def printed_rules(page, text, training, routine):
    """A base classifier, read from its printed rules."""
    classifier = Rules.__new__(Rules)
    vars(classifier).update(page=page, training=training, values=page.values, routine=routine)
    classifier.ordered, classifier.rules = "The first rule that fires" in page.text, []
    for line in text.splitlines():
        counts = dict(pair.split(": ") for pair in re.search(r"\[(.*)\]", line)[1].split(", "))
        classifier.default = [float(counts.get(c, 0)) for c in page.classes]
        if found := re.match("IF (.*) THEN", line):
            parts = (
                re.fullmatch(r"(\S+) (=|is unknown) ?(.*)", s) for s in found[1].split(" and ")
            )
            classifier.rules.append(([s.groups() for s in parts], None, None, classifier.default))
    return classifier


def solve_combiner(page):
    page.says("The classifiers of a fold are trained on all the other folds, and examine its rows")
    first, n = [case for case in page.cases if case["fold"] == "1"], len(page.cases)
    answers = [rows_of([case for case in page.cases if case not in first]), rows_of(first), n]
    texts = {th.text: [] for th in page.parts["The meta-database"].table.select("th")[2:-1]}
    for _, names, text in page.grids("The base classifiers")[0]:
        for name in names.splitlines():
            texts[name].append(text)
    objects = []
    for fold, row, *decisions, label in page.grids("The meta-database")[0]:
        training = [case for case in page.cases if case["fold"] != fold]
        objects.append(
            dict(zip(texts, decisions, strict=True), row=row, weight=1) | {"class": label}
        )
        for name in (name for name in texts if objects[-1][name] is None):
            page.says("A value that a classifier never saw in training is unknown to it")
            case = dict(page.cases[int(row) - 1])
            case |= {a: None for a in page.values if all(c[a] != case[a] for c in training)}
            classifier = printed_rules(page, texts[name][int(fold) - 1], training, name.title())
            objects[-1][name] = page.most_common(classifier.votes(case))
            answers.append(objects[-1][name])
    accuracy = {name: sum(o[name] == o["class"] for o in objects) / n for name in texts}
    answers += accuracy.values()
    said = page.find(r"final base classifiers decide as in the meta-object of row (\d+)", "")
    case = next((o for o in objects if o["row"] == said), {})
    page.values = dict.fromkeys(texts, page.classes)
    if "The weights" in page.parts:
        weights = dict.fromkeys(texts, 1)
        if sharpness := page.find(r"proportional to exp\((\d+) × accuracy\)", ""):
            weights = {name: math.exp(int(sharpness) * a) for name, a in accuracy.items()}
        elif "The most accurate gets all the weight; a tie goes to the first" in page.text:
            weights = {name: name == first_best(accuracy, accuracy.get) for name in texts}
        answers += [weight / sum(weights.values()) for weight in weights.values()]
        votes = [sum(weights[name] for name in texts if case.get(name) == c) for c in page.classes]
        return answers + [page.most_common(votes)] * bool(said)
    if "gain ratio" in page.text:
        tree = Tree(page, objects, page.values)
        return answers + [tree.leaves(), page.most_common(tree.votes(case, tree.root))]
    meta = Rules(page, objects, page.values, "Missing")
    meta.cover(objects)
    rules = {(page.complex(rule[0]), rule[1]) for rule in meta.rules}
    rules.add((NONE, page.most_common(meta.default)))
    return answers + [rules, page.most_common(meta.votes(case))]


def solve(html):
    """The answer to each blank of a sheet. Room for notes gets `...`."""
    page = Page(html)
    if "The folds" in page.parts:
        return solve_combiner(page)
    return solve_rules(page) if "Covering" in page.parts else solve_tree(page)


def handwriting(answer):
    """An answer as a student might write it: in an order and a style that are not the key's."""
    if isinstance(answer, dict):
        return ", ".join(f"{name} ({share:.4f})" for name, share in reversed(answer.items()))
    if isinstance(answer, set):
        lines = (f"{'' if c == NONE else handwriting(c)} THEN {label}" for c, label in answer)
        return "\n".join(sorted(lines))
    if isinstance(answer, frozenset):
        between = "; " if isinstance(next(iter(answer)), frozenset) else " & "
        return between.join(sorted(map(handwriting, answer), reverse=True))
    if isinstance(answer, int | float):
        return f"{answer:.4f}"
    return "" if answer is ... else answer
