"""What the tree stepper asks. Each right answer is read from the recorded step."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from markupsafe import Markup

from learnkit.core.arithmetic import TOLERANCE, amount, fixed, plural
from learnkit.core.table import counts_text
from learnkit.trees import DecisionTree
from learnkit.trees.pruning import SMALLER_WINS
from learnkit.trees.steps import Evaluated, LeafMade, NodeStep, Partitioned, Pruned
from learnkit.trees.working import ratio_text
from learnkit.views import (
    UNKNOWN,
    StepQuestion,
    chip,
    class_counts,
    el,
    join,
)
from learnkit.views.trees.numbers import IN_SHORT

MOST_CHOICES = 6
BY_HAND = 24  # with more cases than this at a node, its gains are given
AT_ONCE = {"pure": "pure", "light": "too light", "empty": "empty", "deep": "too deep"}
ask = partial(StepQuestion, width=100)  # The choices stand under the tree.


def which_test(step: Evaluated, tree: Markup) -> StepQuestion:
    scores, classes = step.scores, step.table.classes
    nearest = sorted(scores.gain, key=lambda a: (a not in step.best, -round(scores.ratio(a), 9)))
    tests = sorted({*step.best[:1], *nearest[:MOST_CHOICES]})
    charged = any(map(scores.charge, tests))
    small = len(step.cases.rows) <= BY_HAND and len(classes) <= 3
    evidence: dict[str, list[object]]
    if small and tests == sorted(scores.averaged) and not charged:
        evidence = {"classes, by outcome": [_outcomes(step, a) for a in tests]}
        rule = f"Letter {step.letter.letter}: {step.letter.sentence}."
        hint = rule if step.gains["unknown"].any() else ""
    else:
        evidence = {
            "gain": [fixed(scores.gain[a] + scores.charge(a)) for a in tests],
            "split": [fixed(scores.split[a]) for a in tests],
        }
        if charged:
            evidence["charge"] = [el("span.lk-chip", scores.charge_text(a)) for a in tests]
        hint = scores.mean_text()
    choices = zip(map(str, map(scores.test, tests)), *evidence.values(), strict=True)
    return ask(
        prompt=f"Which test does {step.where} get? {hint}",
        picture=tree,
        header=["test", *evidence],
        choices=[*choices, ["none: a leaf", *("" for _ in evidence)]],
        right=tests.index(step.best[0]) if step.best else len(tests),
        tied=[tests.index(a) for a in step.best[1:] if a in tests],
        tie_rule="A tie goes to the earlier column.",
        workings=[IN_SHORT.get(step.verdict_on(a)) or ratio_text(scores, a) for a in tests],
        reply=f"{step} {scores.mean_text()}",
    )


def _outcomes(step: Evaluated, a: int) -> Markup:
    *known, unknown = step.counts(a)
    groups = [join("(", class_counts(n, step.table.classes), ")") for n in known if n.any()]
    return join(groups, unknown.any() and join(UNKNOWN, amount(unknown.sum())), between=" ")


def known_weight(step: Partitioned) -> str:
    """What a letter may need to know of the other cases."""
    known = step.node.shares * step.ledger.kept
    terms = (f"{amount(w)} for {step.test.label(b)}" for b, w in enumerate(known) if w)
    return f"The known weight is {amount(known.sum())}: {', '.join(terms)}."


def which_way(step: Partitioned, tree: Markup) -> StepQuestion:
    """Where the first case goes whose value is unknown. The rivals are the usual letters' ways."""
    test, subsets, letter, route = step.test, step.subsets, step.letter, step.subsets.route
    weight, n, shares = subsets.cases.weights[subsets.unknown][0], test.n_outcomes, step.node.shares

    def words(spread: Iterable[tuple[int, float]]) -> str:
        parts = [f"{amount(weight * share)} to {test.label(b)}" for b, share in spread if share]
        if len(parts) > 4:
            parts[3:] = ["…"]
        return ", ".join(parts) or "nothing to any branch"

    taken = [] if route.branch is None else [int(route.branch[0])]
    right = words([(taken[0], 1)] if taken else enumerate(route.spread))
    largest = np.argsort(-shares.round(9), kind="stable")[:3].tolist()
    whole = {b: words([(b, 1)]) for b in sorted({*largest, *taken, n})}
    spreads = np.zeros(n), shares, np.full(n, 1 / n), np.ones(n)
    choices = list(dict.fromkeys([*whole.values(), *(words(enumerate(s)) for s in spreads), right]))

    # A value that cannot be read from the known weights is told.
    told = route.value is not None and (letter.asks_shapiro or test.attribute.numeric)
    value = f", here {test.attribute.text(route.value[0])}" if told else ""
    drawn = subsets.odds is not None
    equal = np.zeros(n) if subsets.odds is None else subsets.odds  # the branches that are as right
    if taken and taken[0] < n and not (drawn or told):
        equal = abs(shares - shares[taken[0]]) < TOLERANCE
    return ask(
        prompt=f"A case of weight {amount(weight)} has {test.attribute.name} unknown. "
        f"Letter {letter.letter}: {letter.sentence}{value}. What does it send?",
        picture=tree,
        choices=choices,
        right=choices.index(right),
        tied=[choices.index(whole[b]) for b in whole if b < n and b not in taken and equal[b]],
        tie_rule="The branch is drawn." if drawn else "A tie goes to the first value.",
        reply=str(step),
    )


def at_once(step: NodeStep) -> str | None:
    """Why a node was a leaf before any test was tried, if it was."""
    return AT_ONCE.get(step.why) if isinstance(step, LeafMade) else None


def which_leaves(
    step: Partitioned, tree: Markup, below: Sequence[NodeStep], model: DecisionTree
) -> StepQuestion:
    """Which new nodes are leaves at once. The steps `below` settle them."""
    rule = f"is pure or weighs less than {amount(2 * model.min_weight_)}"
    if model.max_depth:
        depth = plural(len(step.subsets.cases.path) + 1, "test")
        rule += f", or at max_depth={model.max_depth}; these lie {depth} deep"
    return ask(
        prompt=f"The test {step.test} divides {step.where}. Which branches end in a leaf at once? "
        f"A node does if it {rule}.",
        picture=tree,
        header=["branch", "classes"],
        choices=[
            [step.test.condition(b), class_counts(child.node.counts, step.table.classes)]
            for b, child in enumerate(below)
        ],
        none="none of them",
        right=[b for b, child in enumerate(below) if at_once(child)],
        workings=[at_once(child) or "tests are tried" for child in below],
        reply=str(step),
    )


def which_class(step: LeafMade, tree: Markup) -> StepQuestion:
    classes, votes = step.table.classes, step.node.proba
    offered = sorted(np.argsort(-votes.round(9), kind="stable")[:MOST_CHOICES].tolist())
    who = "It" if step.node.weight else "It is empty, and its parent"
    top = [k for k, r in enumerate(offered) if votes[r] >= votes.max() - TOLERANCE]
    return ask(
        prompt=f"{step.where.capitalize()} is a leaf. {who} has "
        f"{counts_text(step.node.votes, classes)}. What does it predict?",
        picture=tree,
        choices=[chip(r, classes) for r in offered],
        right=top[0],
        tied=top[1:],
        tie_rule="A tie goes to the first class in sorted order.",
        reply=str(step),
    )


def which_rival(step: Pruned, tree: Markup) -> StepQuestion:
    choices, errors = step.choices, step.expected

    def terms(choice: str) -> str:
        parts = [each for _, each in step.rivals[choice].branches.values()]
        plain = 0 < len(parts) <= MOST_CHOICES and abs(sum(parts) - errors[choice]) < TOLERANCE
        return " + ".join(fixed(part, 2) for part in (parts if plain else [errors[choice]]))

    same = [c for c in choices if abs(errors[c] - errors[step.verdict]) < TOLERANCE]
    return ask(
        prompt=f"What does pruning do at {step.where}? {SMALLER_WINS}",
        picture=tree,
        header=["choice", "expected errors"],
        choices=[[step.words(choice), terms(choice)] for choice in choices],
        right=choices.index(step.verdict),
        tied=[choices.index(choice) for choice in same if choice != step.verdict],
        tie_rule="A tie goes to the smaller tree.",
        workings=[fixed(errors[choice], 2) for choice in choices],
        reply=str(step),
    )
