"""The worksheet of a tree: the root's tests, its branches, the other nodes and a new case."""

from collections.abc import Iterator

import numpy as np

from learnkit.core.tracing import Trace
from learnkit.course.homework.sheets.paper import Blank, Part
from learnkit.course.homework.sheets.parts import (
    NONE,
    ask,
    classify,
    grid,
    hidden_column,
    new_case,
    number,
    numbered,
    shares,
    steps_of,
    tabulate,
    weights,
    word,
)
from learnkit.trees import DecisionTree
from learnkit.trees.letters import Letter
from learnkit.trees.model.nodes import path_text, walk
from learnkit.trees.shapiro import fill_in
from learnkit.trees.steps import Evaluated, Partitioned


def tree_parts(trace: Trace) -> Iterator[Part]:
    """The tasks, from the root down. None names the test that an earlier one asks for."""
    model, table = trace.model, trace.table
    root, *others = steps_of(Evaluated, trace)
    if any(letter.asks_shapiro for letter in model.letters_[:2]):
        guessed = fill_in(table, model.attribute_trees_)
        rows = [
            [i + 1, attribute.name, attribute.text(guessed[i, a])]
            for i, a in np.argwhere(np.isnan(table.cells))
            if (attribute := table.attributes[a]).testable
        ]
        task = "A tree for each attribute has guessed any unknown values from the others."
        yield tabulate("Shapiro's guesses", task, ["row", "attribute", "guess"], rows)
    yield _root(model, root)
    yield _branches(model, steps_of(Partitioned, trace))
    yield _other_nodes(trace, others)
    questions = {
        "A drawing": Blank(str(model), "notes"),
        "The leaves": Blank(leaves(model), "rules", str(model)),
    }
    task = "Write each leaf, even an empty one, on its own line: IF a = x THEN class."
    yield ask("The tree", task, questions)
    yield _new_case(trace)


def _winner(step: Evaluated) -> Blank:
    why = "\n".join(f"{test}: {step.why(a)}" for a, test in enumerate(step.gains["test"]))
    return word(step.test or NONE, why)


def _root(model: DecisionTree, step: Evaluated) -> Part:
    rows = []
    for a, line in enumerate(step.gains.itertuples()):
        why = step.working(a)
        cut = Blank(line.test if a in step.scores.gain else NONE, "complex", why)
        numbers = (number(x, why) for x in (line.gain, line.split, line.ratio))
        rows.append([line.Index, cut if model.attributes_[a].numeric else "by value", *numbers])
    grids = [
        grid(["attribute", "test", "gain", "split information", "gain ratio"], rows),
        grid([], [["Mean gain", number(step.gains["gain"].mean())], ["The test", _winner(step)]]),
    ]
    task = selecting(model) + _for_unknowns(model, model.letters_.evaluating, "in scoring a test")
    return Part("The test at the root", task, grids)


def _branches(model: DecisionTree, partitions: list[Partitioned]) -> Part:
    letter, classes = model.letters_.partitioning, model.classes_
    task = f"Send the rows down the root's branches. {stopping(model)}"
    task += _for_unknowns(model, letter, "where the tested value is unknown")
    # For each case that drew a branch, a number that leads to the same one.
    draws = ", ".join(
        f"{(odds.cumsum() - odds / 2)[b]:.3f}"
        for step in partitions
        if (odds := step.subsets.odds) is not None
        for b in step.subsets.branch[step.subsets.unknown]
    )
    if draws:
        task += (
            " Lay the branches' shares end to end from 0 to 1, in the order of the values. Use "
            f"these draws row by row, finishing each branch's subtree before the next: {draws}."
        )
    rows = []
    for step in partitions[:1]:
        for b, child in enumerate(step.node.branches):
            node, why = model.nodes_[child], str(step)
            branch = Blank(step.test.condition(b), "complex", why)
            leaf = word(NONE if node.test else classes[node.majority])
            rows.append([branch, shares(step.sent(b), why), *weights(node.counts, why), leaf])
    widest = max(2 if a.numeric else len(a.values) for a in model.attributes_)
    kinds = ["complex", "shares", *["number"] * len(classes), "word"]
    header = ["branch", "condition", "rows", *classes, "class, if a leaf"]
    lines = numbered(rows, widest + letter.unknown_branch, kinds)
    return tabulate("The branches", task, header, lines)


def _other_nodes(trace: Trace, steps: list[Evaluated]) -> Part:
    paths, names, rows = dict(walk(trace.model.nodes_)), trace.table.X.columns, []
    for step in steps:
        ratios = (number(r, step.working(a)) for a, r in enumerate(step.gains["ratio"]))
        rows.append([Blank(path_text(paths[step.number]), "complex"), *ratios, _winner(step)])
    task = (
        "Do the same at each node that is not a leaf at once, in any order. Write its path, with "
        "only the tightest bounds, and each attribute's gain ratio."
    )
    lines = numbered(rows, len(trace.table) - 2, ["complex", *["number"] * len(names), "word"])
    return tabulate("The other nodes", task, ["node", "path", *names, "test"], lines)


def _new_case(trace: Trace) -> Part:
    model, case = trace.model, new_case(trace.table)
    letter, name = model.letters_.classifying, case.index[hidden_column(trace.table)]
    how = "A leaf, or a node where the case halts, votes with the shares of its class weights."
    how += _for_unknowns(model, letter, "at a test whose value is unknown")
    if letter.asks_shapiro and (tree := model.attribute_trees_.get(name)):
        how += f" It guesses {name} = {tree.explain(case.drop(name)).prediction}."
    return classify(model.explain(case), how)


def _for_unknowns(model: DecisionTree, letter: Letter, where: str) -> str:
    text = f"\nLetter {letter.letter}: {where}, {letter.sentence}."
    if "most common" in text and any(not a.values for a in model.attributes_):
        text += (
            " For a number, cut the range of its known values at the node into ten equal "
            "intervals; a value on a border belongs to the upper one. Take the median, by weight, "
            "of the first of the heaviest intervals."
        )
    return text


def selecting(model: DecisionTree) -> str:
    """How a node gets its test."""
    text = (
        "The entropy of some weights is the sum of q × log2(1/q) over their shares q. A test has "
        "an outcome for each value. Its gain is the entropy of the classes, minus the weighted "
        "mean of that entropy within the outcomes. Its split information is the entropy of the "
        "outcomes' weights. Its gain ratio is gain / split information.\n"
        "A test is admissible if two outcomes each have a known weight of at least "
        f"{model.min_weight_:g}. Find the mean gain of the admissible tests. Of those with "
        "at least that gain minus 0.001, the highest gain ratio wins, and a tie goes to the "
        "earlier column. If no ratio is above 0, the node is a leaf."
    )
    if any(attribute.numeric for attribute in model.attributes_):
        text += (
            " For a number, try a <= t at each midpoint t between neighbouring values that are "
            "known at the node. Its test is the admissible one with the highest gain; a tie goes "
            "to the lowest t."
        )
    return text


def stopping(model: DecisionTree) -> str:
    """Which nodes are leaves at once."""
    deep = f" So is a node below {model.max_depth} tests." if model.max_depth else ""
    return (
        f"A node that is pure, or weighs less than {2 * model.min_weight_:g}, is a leaf."
        f"{deep} A leaf gives its heaviest class. An empty leaf takes the class weights of its "
        "parent."
    )


def leaves(model: DecisionTree) -> str:
    """A tree as a rule for each leaf."""
    return "\n".join(model.to_frame()["text"])
