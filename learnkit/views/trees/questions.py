"""What the tree stepper asks. Each right answer is read from the recorded step."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from markupsafe import Markup

from learnkit.core.arithmetic import TOLERANCE, amount, fixed, plural
from learnkit.core.table import counts_text
from learnkit.trees.selecting import select_tests
from learnkit.trees.steps import Evaluated, LeafMade, Partitioned, Pruned
from learnkit.views.kit.markup import el, join
from learnkit.views.kit.palette import chip
from learnkit.views.kit.pieces import UNKNOWN, muted
from learnkit.views.trees.gains import mix
from learnkit.views.trees.rivals import SMALLER_WINS, choice_names

MOST_CHOICES = 6
BY_HAND = 24  # with more cases than this at a node, its gains are given
Parts = dict[str, Any]  # of a StepQuestion, all but its picture


def which_test(step: Evaluated) -> Parts:
    scores, best = step.scores, select_tests(step.scores)
    nearest = sorted(scores.gain, key=lambda a: (a not in best, -round(scores.ratio(a), 9)))
    columns = sorted({*best[:1], *nearest[:MOST_CHOICES]})
    given = len(step.cases.rows) > BY_HAND or len(columns) < len(scores.gain)

    def evidence(a: int) -> list[Any]:
        if given:
            return [fixed(scores.gain[a]), fixed(scores.split[a])]
        *known, unknown = step.counts(a)
        groups = [join("(", mix(each, step.table.classes), ")") for each in known if each.any()]
        lost = unknown.any() and join(UNKNOWN, "\xa0", amount(unknown.sum()))
        return [join((el("span.lk-group", group) for group in groups), lost, between=" ")]

    def working(a: int) -> Markup:
        low = step.gains["verdict"].iloc[a] == "gain below mean" and muted(" low gain")
        ratio = f"{fixed(scores.gain[a])} / {fixed(scores.split[a])} = {fixed(scores.ratio(a))}"
        return join(fixed(scores.ratio(a)) if given else ratio, low)

    mean = f"The mean gain is {fixed(step.mean_gain)}."
    rule = f" Letter {step.letter.letter}: {step.letter.sentence}."
    hint = f" {mean}" if given else rule * bool(step.gains["unknown"].any())
    header = ["test", *(["gain", "split"] if given else ["classes, by outcome"])]
    return {
        "prompt": f"Which test does {step.where} get?{hint}",
        "header": header,
        "choices": [
            *([str(scores.test(a)), *evidence(a)] for a in columns),
            ["none: a leaf", *[""] * (len(header) - 1)],
        ],
        "right": columns.index(step.test.column) if step.test else len(columns),
        "tied": [columns.index(a) for a in best[1:] if a in columns],
        "tie_rule": "A tie goes to the earlier column.",
        "workings": [*map(working, columns), ""],
        "reply": f"{step} {mean}",
    }


def which_way(step: Partitioned) -> Parts:
    """Where the first case goes whose value is unknown. The rivals are the usual letters' ways."""
    test, subsets, letter, route = step.test, step.subsets, step.letter, step.subsets.route
    i, n = int(subsets.unknown.argmax()), test.n_outcomes
    row, weight = step.table.index[subsets.cases.rows[i]], subsets.cases.weights[i]
    shares, kept = step.node.shares, step.ledger.kept

    def words(spread: Iterable[tuple[int, float]]) -> str:
        parts = [
            f"{amount(weight * share)} to {'a branch for unknowns' if b == n else test.label(b)}"
            for b, share in spread
            if share
        ]
        return ", ".join(parts[:4] + ["…"] * (len(parts) > 4)) or "nothing to any branch"

    taken = [] if route.branch is None else [int(route.branch[0])]
    right = words([(taken[0], 1)] if taken else enumerate(route.spread))
    largest = sorted(np.argsort(-shares.round(9), kind="stable")[:3].tolist())
    whole = {b: words([(b, 1)]) for b in sorted({*largest, *taken, n})}
    spreads = [np.zeros(n), shares, np.full(n, 1 / n), np.ones(n)]
    choices = list(dict.fromkeys([*whole.values(), *(words(enumerate(s)) for s in spreads), right]))

    # A value that cannot be read from the cases is told.
    told = route.value is not None and (letter.asks_shapiro or test.attribute.numeric)
    value = f", here {test.attribute.text(route.value[0])}" if told else ""
    if (odds := subsets.odds) is not None:
        equal = [b for b in whole if b < n and odds[b] > 0]
    else:
        alike = [] if told else [b for b in taken if b < n]
        equal = [b for b in largest for a in alike if abs(shares[b] - shares[a]) < TOLERANCE]
    known = ", ".join(f"{amount(shares[b] * kept)} has {test.condition(b)}" for b in largest)
    return {
        "prompt": (
            f"Row {row} has a weight of {amount(weight)} here, and {test.attribute.name} unknown. "
            f"Letter {letter.letter}: {letter.sentence}{value}. What does it send?"
        ),
        "choices": choices,
        "right": choices.index(right),
        "tied": [choices.index(whole[b]) for b in equal if b not in taken],
        "tie_rule": "A tie goes to the first value." if odds is None else "The branch is drawn.",
        "reply": f"Of a known weight of {amount(kept)}, {known}. So row {row} sends {right}.",
    }


def which_leaves(step: Partitioned, below: list[Any], model: Any) -> Parts:
    """Which new nodes are leaves before any test is tried. The steps `below` settle them."""
    children, whys = [each.node for each in below], [getattr(each, "why", "") for each in below]
    reasons = {"pure": "pure", "light": "too light", "empty": "empty", "deep": "at max_depth"}
    shown = range(min(len(children), 2 * MOST_CHOICES))
    rule = (
        f"A node is a leaf at once if it is pure or weighs less than {amount(2 * model.min_weight_)}"
        + f", or if it lies {plural(model.max_depth or 0, 'test')} deep" * bool(model.max_depth)
    )
    return {
        "prompt": f"The test {step.test} divides {step.where}. Which branches end in a leaf at "
        "once, before any test is tried there?",
        "header": ["branch", "classes"],
        "choices": [
            [step.test.condition(b), mix(children[b].counts, step.table.classes)] for b in shown
        ],
        "right": [b for b in shown if whys[b] in reasons],
        "workings": [reasons.get(whys[b], "tests are tried") for b in shown],
        "reply": f"{rule}.",
    }


def which_class(step: LeafMade) -> Parts:
    classes, proba = step.table.classes, step.node.proba
    offered = sorted(
        {step.node.majority, *np.argsort(-proba.round(9), kind="stable")[:MOST_CHOICES].tolist()}
    )
    has = f"has {counts_text(step.node.votes, classes)}"
    has = has if step.node.weight else f"is empty, and its parent {has}"
    top = [k for k, r in enumerate(offered) if proba[r] >= proba.max() - TOLERANCE]
    return {
        "prompt": f"{step.where.capitalize()} is a leaf. It {has}. What does it predict?",
        "choices": [chip(r, classes) for r in offered],
        "right": offered.index(step.node.majority),
        "tied": top[1:],
        "tie_rule": "A tie goes to the first class in sorted order.",
        "workings": [f"probability {fixed(proba[r])}" for r in offered],
        "reply": str(step),
    }


def which_rival(step: Pruned) -> Parts:
    # To raise a branch that is a leaf would only make that leaf.
    choices = [c for c, rival in step.rivals.items() if c != "raise" or rival.node.test]
    names, errors = choice_names(step), step.expected

    def terms(choice: str) -> str:
        parts = [each for _, each in step.rivals[choice].branches.values()]
        plain = 0 < len(parts) <= MOST_CHOICES and abs(sum(parts) - errors[choice]) < TOLERANCE
        return " + ".join(fixed(part, 2) for part in (parts if plain else [errors[choice]]))

    same = [c for c in choices if abs(errors[c] - errors[step.verdict]) < TOLERANCE]
    return {
        "prompt": f"What does pruning do at {step.where}? {SMALLER_WINS}",
        "header": ["choice", "expected errors"],
        "choices": [[names[choice], terms(choice)] for choice in choices],
        "right": choices.index(step.verdict),
        "tied": [choices.index(choice) for choice in same if choice != step.verdict],
        "tie_rule": "A tie goes to the smaller tree.",
        "workings": [fixed(errors[choice], 2) for choice in choices],
        "reply": str(step),
    }
