"""The right answer to each question of the tree stepper is the learner's own decision."""

import re

import numpy as np
import pytest
from picture_reading import soup, words
from test_own_letters import Biggest, Half
from tree_tables import random_table, table

import learnkit as lk
from learnkit import views
from learnkit.views.kit.markup import join


def text(choice):
    return join(choice[0] if isinstance(choice, list) else choice).striptags()


def questions(package, X, y, **parameters):
    steps = lk.trace(lk.DecisionTree(package, **parameters), X, y)
    board = views.storyboard(steps)
    return board, [(steps[at], board.question(at)) for at in board.asks()]


@pytest.mark.parametrize(
    "package",
    ["rff", "iic", "sss", "cph", "rcf", "ruu", "raf", ("r", Biggest, "f"), ("r", Half, "f")],
)
def test_the_right_answers_are_what_the_fitted_tree_holds(package):
    X, y = random_table(len(str(package)) + ord(str(package)[1]), unknown=0.15, rows=26)
    grown = lk.DecisionTree(package, max_depth=3).fit(X, y).nodes_
    _, asked = questions(package, X, y, max_depth=3, prune=True)
    assert {step.kind for step, _ in asked} == {"evaluate", "partition", "leaf", "prune"}
    for step, question in asked:
        node, labels = grown[step.number], [text(choice) for choice in question.choices]
        assert len(set(labels)) == len(labels) > 1
        if isinstance(question.right, list):
            children = [grown[child] for child in node.children]
            at_once = [
                np.count_nonzero(c.counts) < 2
                or c.weight < 2 - 1e-9
                or len(step.subsets.cases.path) == 2
                for c in children
            ]
            assert question.right == np.flatnonzero(at_once).tolist()
            continue
        right = labels[question.right]
        assert question.right not in question.tied
        if step.kind == "evaluate":
            assert right == str(node.test or "none: a leaf")
            assert all(
                labels[n] in step.gains.query("verdict == 'tie'").test.values for n in question.tied
            )
        elif step.kind == "leaf":
            assert right.endswith(sorted(set(y))[node.majority])
        elif step.kind == "prune":
            assert right.startswith(
                {"keep": "keep", "leaf": "a leaf", "raise": "raise"}[step.verdict]
            )
        else:
            row = int(re.match(r"Row (\d+)", question.prompt)[1])
            sent = step.to_frame().loc[row].iloc[2:]
            parts = re.findall(r"(\d[\d.e-]*) to (?:a branch for )?([^,]+)", right)
            assert [float(weight) for weight, _ in parts] == pytest.approx(
                sent[sent > 0].tolist(), abs=1e-3
            )
            assert all(
                name.endswith(way.removesuffix("s"))
                for name, (_, way) in zip(sent[sent > 0].index, parts, strict=True)
            )


def test_tied_tests_values_draws_and_classes_are_accepted():
    X, y = table("A B y / p p a / p p a / q q b / q q b / ? ? b / ? ? b")
    _, [(_, test), (_, way), *rest] = questions("rcf", X, y)
    assert (test.right, test.tied) == (0, [1])
    assert [way.choices[n] for n in (way.right, *way.tied)] == ["1 to p", "1 to q"]
    assert [(leaf.right, leaf.tied) for _, leaf in rest] == [(0, [1])]
    way = questions("rpf", X, y)[1][1][1]
    assert {way.choices[n] for n in (way.right, *way.tied)} == {"1 to p", "1 to q"}


@pytest.mark.parametrize("rows", [20, 45])
def test_the_picture_of_a_question_gives_nothing_away(rows):
    board, asked = questions("rff", *random_table(3, rows=rows), prune=True, max_depth=2)
    for at, (step, _) in zip(board.asks(), asked, strict=True):
        page = soup(board.asking(at))
        assert not page.select(".lk-doomed, tr.lk-lit")
        if step.kind != "prune":
            assert (
                words(page.select_one(f'[data-node="{step.number}"] text')) == f"node {step.number}"
            )
