"""The numbers behind a decision: each test's gain ratio, and each choice's errors in pruning."""

import numpy as np
from markupsafe import Markup

from learnkit.core.arithmetic import amount, fixed
from learnkit.trees.model.nodes import Node
from learnkit.trees.steps import Evaluated, Rival
from learnkit.trees.working import bits
from learnkit.views import class_counts, data_table, el, muted, note, percent, table_row
from learnkit.views.trees.layout import MOST_BRANCHES, Folds

IN_SHORT = {"not admissible": "too few", "gain below mean": "low gain", "charged away": "no gain"}
MOST_TESTS = 100


def gain_table(step: Evaluated, picked: int | None, folds: Folds) -> Markup:
    """A line for each attribute. A click picks a line or lets it go, and keeps the folds."""
    gains, won = step.gains, step.test and step.test.column
    names = [name for name in ("unknown", "charge") if name in gains and gains[name].any()]
    names += ["gain", "split", "ratio"]
    numeric, tests = range(1, len(names) + 1), gains.to_dict("records")

    def cell(name: str, number: float) -> str:
        return "–" if np.isnan(number) else percent(number) if name == "unknown" else fixed(number)

    def line(a: int) -> Markup:
        test, cells = tests[a]["test"], (cell(name, tests[a][name]) for name in names)
        return table_row(
            [test, *cells, muted(IN_SHORT.get(step.verdict_on(a)))],
            numeric,
            cls="lk-picked" if a == picked else a == won and "lk-lit",
            data_click=(a == picked and str(folds)) or f"test:{a}{folds}",
            data_reveal=a == (won if picked is None else picked) and "",
            title=test,
        )

    # The tests that are not admissible come last, or they would push the others from view.
    order = sorted(range(len(tests)), key=lambda a: a not in step.scores.gain)
    lines = [line(a) for at, a in enumerate(order) if at < MOST_TESTS or a == won]
    header = ["net gain" if name == "gain" and "charge" in names else name for name in names]
    more = len(tests) > MOST_TESTS and note(f"{MOST_TESTS} of the attributes are shown.")
    return el("div.lk-dense.lk-gains", data_table(["test", *header, ""], lines, numeric), more)


def arithmetic(step: Evaluated, a: int) -> Markup:
    """From the class counts of a test's outcomes to its gain ratio, as one works it by hand."""
    if a not in step.scores.gain:
        return el("div.lk-arithmetic", step.why(a))
    lines = [
        [name, class_counts(counts, step.table.classes), amount(counts.sum()), bits(counts)]
        for name, counts in step.groups(a).items()
    ]
    del lines[MOST_BRANCHES:-1]
    listing = data_table(["outcome", "classes", "weight", "entropy"], lines, [2, 3])
    sums = [el("div", el("b", name), " = ", text) for name, text in step.sums(a).items()]
    words = el("div.lk-sums", muted(step.unknowns(a)), sums, step.why(a))
    return el("div.lk-arithmetic", words, el("div.lk-dense", listing))


def errors_of(rival: Rival) -> Markup:
    """How the expected errors of one choice add up. U is the upper limit of a leaf's error rate."""

    def line(name: str, node: Node, errors: float) -> list[str]:
        leaf = amount(node.errors), fixed(errors / (node.weight or 1))
        return [name, amount(node.weight), *(("", "") if node.test else leaf), fixed(errors, 2)]

    lines = [line(rival.node.question.condition(b), *each) for b, each in rival.branches.items()]
    weight = sum(node.weight for node, _ in rival.branches.values())
    scaled = lines and amount(weight) != amount(rival.node.weight)  # Cases were dropped or copied.
    lines[MOST_BRANCHES:] = [line("scaled to all" if scaled else "all", rival.node, rival.errors)]
    header = ["branch", "N", "wrong", "limit U", "N × U"]
    return el("div.lk-dense.lk-gains", data_table(header, lines, range(1, 5)))
