"""The right answer to each question of the tree stepper is the learner's own decision."""

import re

import numpy as np
import pytest
from picture_reading import panel, soup, words
from test_own_letters import Biggest, Half
from tree_tables import random_table, table

import learnkit as lk
from learnkit import views
from learnkit.views.kit.markup import join


def text(choice):
    return join(choice[0] if isinstance(choice, list | tuple) else choice).striptags()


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
    board, asked = questions(package, X, y, max_depth=3)
    grown = board.model.nodes_
    asked += [each for each in questions(package, X, y, prune=True)[1] if each[0].kind == "prune"]
    assert {step.kind for step, _ in asked} == {"evaluate", "partition", "leaf", "prune"}
    for step, question in asked:
        node, labels = grown.get(step.number), [text(choice) for choice in question.choices]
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
            first = step.to_frame().query("fate != 'kept'").iloc[0]
            assert float(re.findall(r"[\d.]+", question.prompt)[0]) == pytest.approx(
                first.weight, abs=1e-3
            )
            sent = first.iloc[2:]
            parts = re.findall(r"(\d[\d.e-]*) to ([^,]+)", right)
            assert [float(weight) for weight, _ in parts] == pytest.approx(
                sent[sent > 0].tolist(), abs=1e-3
            )
            assert all(
                name.endswith(way)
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


def test_the_way_of_an_unknown_follows_from_the_picture_also_among_many_cases():
    X, y = lk.load("house-votes")
    board, asked = questions("rff", X, y, max_depth=2)
    ways = [(at, q) for at, (_, q) in zip(board.asks(), asked, strict=True) if "send?" in q.prompt]
    assert len(ways) == 3
    for at, question in ways:
        foot = words(panel(soup(board.asking(at)), "The tree").select_one(".lk-panel-foot"))
        total, *known = map(float, re.findall(r"\d+(?:\.\d+)?", foot))
        weight = float(re.findall(r"[\d.]+", question.prompt)[0])
        sent = map(float, re.findall(r"([\d.]+) to", question.choices[question.right]))
        assert total > 40
        assert list(sent) == pytest.approx([weight * each / total for each in known], abs=2e-3)


@pytest.mark.parametrize("name", ["labor", "new-thyroid"])
def test_a_charged_test_can_be_chosen_from_the_numbers_in_its_question(name):
    _, asked = questions("rff", *lk.load(name), prune=True)
    charged = [question for _, question in asked if "charge" in (question.header or ())]
    assert charged
    for question in charged:
        mean, ratios = sum(map(float, re.findall(r"\d\.\d+", question.prompt))), []
        for _, gain, split, charge in question.choices[:-1]:
            thresholds, weight, paid = map(
                float, re.findall(r"[\d.]+", charge.striptags()) or (1, 1, 0)
            )
            assert paid == pytest.approx(np.log2(thresholds) / weight, abs=1e-3)
            net = float(gain) - paid
            ratios.append(net / float(split) if net > max(mean - 0.002, 0) else 0)
        assert [*ratios, 0][question.right] == pytest.approx(max(ratios), abs=0.005)


def test_no_branch_that_ends_is_a_choice_and_is_never_right_twice_in_a_row():
    X, y = lk.load("chess")
    _, asked = questions("rff", X[::8], y[::8])
    ending = [question for _, question in asked if isinstance(question.right, list)]
    answers = "".join("s" if question.right else "n" for question in ending)
    assert all(question.none for question in ending)
    assert set(answers) == {"s", "n"} and "nn" not in answers
