"""The worksheet of a tree: the root's tests, its branches, the other nodes and a new case."""

from collections.abc import Iterator

import numpy as np

from learnkit.core.arithmetic import amount, fixed
from learnkit.core.table import Table
from learnkit.core.tracing import Trace
from learnkit.course.homework.sheets import parts
from learnkit.course.homework.sheets.paper import NONE, Blank, Part
from learnkit.course.homework.sheets.parts import ask, grid, numbered, score, steps_of
from learnkit.trees import DecisionTree
from learnkit.trees.letters import Letter
from learnkit.trees.model.nodes import path_text, walk
from learnkit.trees.shapiro import fill_in
from learnkit.trees.steps import Evaluated, Partitioned

COMMON_NUMBER = (
    "For a number, cut the range of its known values at the node into ten equal intervals; a "
    "value on a border belongs to the upper one. The most common value is the median, by weight, "
    "of the first of the heaviest intervals."
)
LEAVES = "Write each leaf on a line of its own, as IF a = x and b > 2 THEN class."


def tree_parts(trace: Trace) -> Iterator[Part]:
    """The tasks, from the root down. None names the test that an earlier one asks for."""
    model, table = trace.model, trace.table
    evaluated = steps_of(Evaluated, trace)
    if any(letter.asks_shapiro for letter in model.letters_[:2]) and np.isnan(table.cells).any():
        yield _guesses(table, model)
    yield _root(model, evaluated[0])
    yield _branches(trace)
    yield _other_nodes(model, evaluated[1:], table)
    drawing = str(model).partition("\n")[2]
    questions = ask(
        ("A drawing, with the class weights of each leaf", Blank(drawing, "notes")),
        ("The leaves", Blank(leaves(model), "rules", drawing)),
    )
    yield Part("The tree", f"{LEAVES} Include the empty leaves.", [questions])
    yield _new_case(model, table)


def selecting(model: DecisionTree) -> str:
    """How a node gets its test."""
    thresholds = ""
    if any(attribute.numeric for attribute in model.attributes_):
        thresholds = (
            "For a number, try a <= t at each midpoint t between neighbouring values that are "
            "known at the node. Its test is the admissible one with the highest gain; a tie goes "
            "to the lowest t. "
        )
    return (
        "The entropy of some weights is the sum of q × log2(1/q) over their shares q. A test has "
        "an outcome for each value. Its gain is the entropy of the classes, minus the mean of "
        "that entropy within the outcomes, each counted by its weight. Its split information is "
        "the entropy of the outcomes' weights. Its gain ratio is gain / split information.\n"
        f"A test is admissible if two outcomes each have a known weight of at least "
        f"{amount(model.min_weight_)}. {thresholds}Find the mean gain of the admissible "
        "tests. Of those with at least that gain minus 0.001, the highest gain ratio wins, and a "
        "tie goes to the earlier column. If no ratio is above 0, the node is a leaf."
    )


def stopping(model: DecisionTree) -> str:
    """Which nodes are leaves at once."""
    deep = f" So is a node below {model.max_depth} tests." if model.max_depth else ""
    return (
        f"A node that is pure, or weighs less than {amount(2 * model.min_weight_)}, is a leaf."
        f"{deep} A leaf gives its heaviest class. An empty leaf takes the class weights of its parent."
    )


def leaves(model: DecisionTree) -> str:
    """A tree as a rule for each leaf."""
    ends = ((path, model.nodes_[number]) for number, path in walk(model.nodes_))
    return "\n".join(
        f"{f'IF {path_text(path)} THEN' if path else 'OTHERWISE'} {model.classes_[node.majority]}"
        for path, node in ends
        if not node.test
    )


def _for_unknowns(model: DecisionTree, letter: Letter, where: str) -> str:
    text = f"Letter {letter.letter}: {where}, {letter.sentence}."
    numbers = letter.letter == "c" and any(a.numeric and not a.ordered for a in model.attributes_)
    return f"{text} {COMMON_NUMBER}" if numbers else text


def _guesses(table: Table, model: DecisionTree) -> Part:
    guessed = fill_in(table, model.attribute_trees_)
    rows = (
        [i + 1, attribute.name, attribute.text(guessed[i, a])]
        for i, a in np.argwhere(np.isnan(table.cells)).tolist()
        if (attribute := table.attributes[a]).testable
    )
    task = "A tree for each attribute has guessed its unknown values from the other attributes."
    return Part("Shapiro's guesses", task, [grid(["row", "attribute", "guess"], rows)])


def _winner(step: Evaluated) -> Blank:
    verdicts = (f"{test}: {step.why(a)}" for a, test in enumerate(step.gains["test"]))
    working = "\n".join([str(step), *verdicts])
    return Blank(str(step.test or NONE), "complex", working)


def _root(model: DecisionTree, step: Evaluated) -> Part:
    header, rows = ["attribute", "test", "gain", "split information", "gain ratio"], []
    for a, line in enumerate(step.gains.itertuples()):
        working = step.working(a)
        cut = Blank(line.test if a in step.scores.gain else NONE, "complex", working)
        numbers = [score(x, working) for x in (line.gain, line.split, line.ratio)]
        rows.append([line.Index, cut if model.attributes_[a].numeric else line.test, *numbers])
    mean = score(step.gains["gain"].mean(), "Only the admissible tests count.")
    unknowns = _for_unknowns(model, model.letters_.evaluating, "in scoring a test")
    grids = [grid(header, rows), ask(("Mean gain", mean), ("The test", _winner(step)))]
    return Part("The test at the root", f"{selecting(model)}\n{unknowns}", grids)


def _branches(trace: Trace) -> Part:
    table, model, letter = trace.table, trace.model, trace.model.letters_.partitioning
    partitions = steps_of(Partitioned, trace)
    task = (
        "Send the rows down the root's branches, in the order of the values, with <= first and "
        "unknown last. Write the rows as 1, 4, 7 (0.25), with any weight other than 1 in brackets. "
        f"{stopping(model)}\n{_for_unknowns(model, letter, 'where the tested value is unknown')}"
    )
    if draws := [draw for step in partitions for draw in _draws(step)]:
        task += (
            " Lay the branches' probabilities end to end from 0 to 1. Use these draws in turn, row "
            f"by row, finishing each branch's subtree before the next: {', '.join(draws)}."
        )
    rows = []
    for step in partitions[:1]:
        for b, child in enumerate(step.node.branches):
            node, sent = model.nodes_[child], parts.rows_of(step.sent[:, b], str(step))
            counts = parts.weights(node.counts, f"Add up rows {sent.answer} by class.")
            leaf = NONE if node.test else str(table.classes[node.majority])
            branch = Blank(step.test.condition(b), "complex", str(step))
            rows.append([branch, sent, *counts, Blank(leaf, "word", stopping(model))])
    widest = (
        max(2 if a.numeric else len(a.values) for a in table.attributes) + letter.unknown_branch
    )
    kinds = ["complex", "shares", *["number"] * len(table.classes), "word"]
    header = ["branch", "condition", "rows", *table.classes, "class, if a leaf"]
    return Part("The branches", task, [grid(header, numbered(rows, widest, kinds))])


def _draws(step: Partitioned) -> list[str]:
    """For each case that drew a branch, a number that leads to the same one."""
    if (odds := step.subsets.odds) is None:
        return []
    return [fixed((odds.cumsum() - odds / 2)[b]) for b in step.subsets.branch[step.subsets.unknown]]


def _other_nodes(model: DecisionTree, steps: list[Evaluated], table: Table) -> Part:
    paths = {number: path_text(path) for number, path in walk(model.nodes_)}
    order = "Finish each branch's subtree before the next."

    def row(step: Evaluated) -> list[Blank]:
        ratios = [score(ratio, step.working(a)) for a, ratio in enumerate(step.gains["ratio"])]
        return [Blank(paths[step.number], "complex", order), *ratios, _winner(step)]

    task = (
        f"Do the same at each node that is not pure, too light or too deep. {order} Write its path "
        "as a = x and b > 2, with only the tightest bounds, and each attribute's gain ratio."
    )
    names = [attribute.name for attribute in model.attributes_]
    kinds = ["complex", *["number"] * len(names), "complex"]
    rows = numbered(list(map(row, steps)), len(table) - 2, kinds)
    return Part("The other nodes", task, [grid(["node", "path", *names, "test"], rows)])


def _new_case(model: DecisionTree, table: Table) -> Part:
    letter, case = model.letters_.classifying, parts.new_case(table)
    how = (
        "The votes at a leaf, or wherever the case halts, are the shares of the class "
        f"weights there.\n{_for_unknowns(model, letter, 'at a test whose value is unknown')}"
    )
    for name in case.index[case.isna()] if letter.asks_shapiro else ():
        if tree := model.attribute_trees_.get(name):
            how += f" It guesses {name} = {tree.explain(case.drop(name)).prediction}."
    return parts.classify(model.explain(case), how)
