"""The numbers behind pruning: the errors expected of each choice, and how they add up."""

from typing import Any

from markupsafe import Markup

from learnkit.core.arithmetic import amount, fixed
from learnkit.trees.model.nodes import Node
from learnkit.trees.pruning import SLACK
from learnkit.trees.steps import Pruned
from learnkit.views.kit.markup import el, join
from learnkit.views.kit.palette import chip
from learnkit.views.kit.pieces import data_table, meter, muted, note, table_row
from learnkit.views.trees.gains import ACCENT, GREY, MOST_OUTCOMES

SMALLER_WINS = f"The smaller tree wins unless it is worse by more than {SLACK}."


def choice_names(step: Pruned) -> dict[str, Markup]:
    assert step.node.test
    return {
        "keep": join("keep the test ", el("b", str(step.node.test))),
        "leaf": join("a leaf for ", chip(step.node.majority, step.table.classes)),
        "raise": join("raise the branch ", el("b", step.node.test.condition(step.largest))),
    }


def rival_table(step: Pruned, picked: int | None, click: Any) -> Markup:
    """The three choices at a node. `click` gives what the row at a position reports."""
    names, worst, rows = choice_names(step), max(step.expected.values()) or 1.0, []
    for at, (choice, errors) in enumerate(step.expected.items()):
        chosen = choice == step.verdict
        cells = [names[choice], fixed(errors, 2), meter(errors / worst, ACCENT if chosen else GREY)]
        looks = " ".join(["lk-lit"] * chosen + ["lk-picked"] * (at == picked)) or None
        rows.append(table_row(cells, [1], cls=looks, data_choice=choice, data_click=click(at)))
    return join(
        el("div.lk-sums", data_table(["choice", "errors", ""], rows, [1])), note(SMALLER_WINS)
    )


def errors_of(step: Pruned, choice: str, confidence: float) -> Markup:
    """How the expected errors of one choice add up, branch by branch, and those of one leaf."""
    rival, leaf = step.rivals[choice], step.rivals["leaf"]

    def row(name: str, node: Node, errors: float) -> list[Any]:
        wrong = amount(node.weight - node.counts.max())
        sums = [muted("subtree"), ""] if node.test else [wrong, fixed(errors / (node.weight or 1))]
        return [name, amount(node.weight), *sums, fixed(errors, 2)]

    numeric, test, branches = range(1, 5), rival.node.test, rival.branches
    rows: list[Any] = []
    if test:
        rows = [row(test.condition(b), *branches[b]) for b in list(branches)[:MOST_OUTCOMES]]
        weight = sum(node.weight for node, _ in branches.values())
        errors = sum(errors for _, errors in branches.values())
        totals = [["together", amount(weight), "", "", fixed(errors, 2)]]
        if amount(weight) != amount(rival.node.weight):  # cases were dropped or copied
            totals += [
                ["scaled to the node", amount(rival.node.weight), "", "", fixed(rival.errors, 2)]
            ]
        rows += [table_row(cells, numeric, cls="lk-total") for cells in totals]
    rows.append(row("all in one leaf", leaf.node, leaf.errors))
    header = ["branch", "weight N", "wrong E", "limit U", "N × U"]
    key = note(f"U is the upper limit of the error rate E/N, at confidence {confidence}.")
    return el("div.lk-dense.lk-errors", data_table(header, rows, numeric), key)
