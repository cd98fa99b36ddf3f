"""The tree stepper: the tree grows above the numbers that decide, and the ledger."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import cast

from markupsafe import Markup

from learnkit.core.arithmetic import fixed
from learnkit.core.tracing import Trace
from learnkit.trees import DecisionTree
from learnkit.trees.model.nodes import ROOT, Node, numbers_below
from learnkit.trees.pruning import SMALLER_WINS
from learnkit.trees.steps import Collapsed, Evaluated, LeafMade, NodeStep, Partitioned, Pruned
from learnkit.views import (
    StepQuestion,
    Storyboard,
    columns,
    data_table,
    el,
    examples,
    note,
    panel,
    stack,
    storyboard_of,
)
from learnkit.views.trees import ledger, numbers, questions
from learnkit.views.trees.drawing import Drawing
from learnkit.views.trees.layout import PITCH, Atlas, Folds, TreePage

ROWS, ROWS_AT_THE_END = 6, 10
ROOM = 330  # the height that the tree and the panels below it share, in pixels


@storyboard_of(DecisionTree)
class Growth(Storyboard):
    """A tree at work. Nodes stand where they will stand in the grown tree.

    A pick holds the reader's folds, which last, and the line that they have clicked at this step.
    """

    title, unit = "Growing a tree", "node"

    def __init__(self, trace: Trace) -> None:
        super().__init__(trace)
        self.steps = cast(Sequence[NodeStep], trace.steps)
        self.table, self.model = trace.table, trace.model
        self.settled = self._when("leaf", "partition")
        self.begun = self.settled | self._when("evaluate")
        self.verdicts = {at: s for at, s in enumerate(trace) if isinstance(s, Collapsed | Pruned)}
        # Pruning to a leaf moves nothing, but raising a branch does.
        self._atlas = lru_cache(4)(lambda at: Atlas(self._before(at), self.table.classes, ROWS))

    def _when(self, *kinds: str) -> dict[int, int]:
        return {step.number: at for at, step in enumerate(self.steps) if step.kind in kinds}

    def _before(self, at: int) -> dict[int, Node]:
        """The grown tree, as pruning has left it before a step."""
        nodes = {number: self.steps[when].node for number, when in self.settled.items()}
        for when, step in self.verdicts.items():
            if when < at:
                nodes |= step.changes
        return nodes

    def stops(self) -> list[int]:
        return [at for at, step in enumerate(self.steps) if step.kind in ("partition", "prune")]

    def poster(self) -> int:
        """The step that makes the root a test or a leaf. It gives nothing below it away."""
        return self.settled[ROOT]

    def keep(self, pick: str) -> str:
        return str(Folds.read(pick)._replace(top=None))

    def priority(self, at: int, pick: str) -> int:
        return int(self.steps[at].kind != "partition" and pick.startswith("test:"))

    def draw(self, at: int, pick: str) -> Markup:
        step, sides = self.steps[at], {}
        tree, height = self._tree(at, Folds.read(pick))
        if isinstance(step, Pruned):
            for choice in step.choices:
                title = f"{step.words(choice)}: {fixed(step.expected[choice], 2)} errors"
                sides[title] = numbers.errors_of(step.rivals[choice])
        elif isinstance(step, Evaluated | Partitioned | LeafMade):
            sides = self._growing(step, pick)
        elif step.kind in ("start", "shapiro"):
            sides = {"If a value is unknown": self._letters(), "The cases": examples(self.table)}
        # The focus is on what the step or the click is about.
        focus = step.choices.index(step.verdict) if isinstance(step, Pruned) else len(sides) - 1
        panels = [
            panel(title, body, height=ROOM - height, focus=n == focus)
            for n, (title, body) in enumerate(sides.items())
        ]
        key = step.kind == "prune" and note(
            f"U is the upper limit of an error rate. {SMALLER_WINS}"
        )
        return stack(tree, columns(*panels) if panels else None, key)

    def _growing(self, step: NodeStep, pick: str) -> dict[str, Markup]:
        """The tests that were tried at a node, if any, and what follows from them, by title."""
        sides, scored = {}, self.steps[self.begun[step.number]]
        if isinstance(scored, Evaluated):
            picked = int(found[1]) if (found := re.match(r"test:(\d+)", pick)) else None
            title = f"Tests at {step.where}. {scored.scores.mean_text()}"
            sides[title] = numbers.gain_table(scored, picked, Folds.read(pick))
            if found or step is scored:
                a = [*scored.best, 0][0] if picked is None else picked
                title = f"The arithmetic of {scored.gains['test'].iloc[a]}"
                return sides | {title: numbers.arithmetic(scored, a)}
        if isinstance(step, Partitioned):
            sides[f"Ledger: {step.ledger}"] = ledger.cases_divided(step)
        elif isinstance(step, LeafMade) and step.node.weight:
            here = replace(self.table.take(step.cases.rows), weights=step.cases.weights)
            sides[f"The cases at {step.where}"] = examples(here)
        return sides

    def _letters(self) -> Markup:
        rows = (
            [el("span.lk-letter", each.letter), f"In {problem}, {each.sentence}."]
            for problem, each in self.model.letters_._asdict().items()
        )
        return data_table(None, rows)

    def asks(self) -> list[int]:
        asked, none_before = [], False
        for at, step in enumerate(self.steps):
            match step:
                case Partitioned() if not step.subsets.unknown.any():
                    none = not any(map(questions.at_once, self._below(step)))
                    if not (none and none_before):  # "None" is never right twice in a row.
                        asked.append(at)
                    none_before = none
                case Partitioned() | Pruned():
                    asked.append(at)
                case Evaluated() if step.scores.gain:
                    asked.append(at)
                case LeafMade() if step.why != "pure":
                    asked.append(at)
        return asked

    def _below(self, step: Partitioned) -> list[NodeStep]:
        children = step.node.branches[: 2 * questions.MOST_CHOICES]
        return [self.steps[self.settled[child]] for child in children]

    def question(self, at: int) -> StepQuestion:
        step = self.steps[at]
        tree, _ = self._tree(at, Folds(step.number if step.kind == "prune" else None), asking=True)
        match step:
            case Evaluated():
                return questions.which_test(step, tree)
            case Partitioned() if step.subsets.unknown.any():
                return questions.which_way(step, tree)
            case Partitioned():
                return questions.which_leaves(step, tree, self._below(step), self.model)
            case LeafMade():
                return questions.which_class(step, tree)
        return questions.which_rival(cast(Pruned, step), tree)

    def whole_tree(self, at: int) -> Markup:
        """The tree after a step, with no folds. A small one keeps its final places."""
        waiting = frozenset(number for number, when in self.settled.items() if when > at)
        folds = Folds(ROOT, waiting if len(self.settled) > 20 else frozenset())
        return self._drawing(at, Atlas(self._before(at), self.table.classes), folds).draw()

    def _tree(self, at: int, folds: Folds, asking: bool = False) -> tuple[Markup, int]:
        """The panel of the tree after a step, or just before it if `asking`, and its height."""
        if at == len(self) - 1:
            atlas = Atlas(self.model.nodes_, self.table.classes, ROWS_AT_THE_END)
        else:
            raised = (n + 1 for n, step in self.verdicts.items() if step.verdict == "raise")
            atlas = self._atlas(max((n for n in raised if n <= at), default=0))
        drawing = self._drawing(at, atlas, folds, asking)
        height = int(min(drawing.page.height, PITCH * atlas.rows + 6))
        balance = ledger.balance(self.table.weights.sum(), self.steps[: at + 1])
        aside, foot = [drawing.crumbs(), " ", not asking and balance], None
        if asking and isinstance(step := self.steps[at], Partitioned):
            foot = questions.known_weight(step)
        drawn = drawing.draw()
        return panel("The tree", drawn, aside=aside, height=height, foot=foot, main=True), height

    def _drawing(self, at: int, atlas: Atlas, folds: Folds, asking: bool = False) -> Drawing:
        nodes, current = self._before(at), getattr(self.steps[at], "number", None)
        waiting = {number for number, when in self.settled.items() if when > at - asking}
        doomed: set[int] = set()
        if (step := self.verdicts.get(at)) and step.verdict != "keep" and not asking:
            doomed = set(numbers_below(nodes, step.number)) - {step.number}
            if isinstance(step, Pruned) and step.verdict == "raise":
                doomed -= set(numbers_below(nodes, step.node.branches[step.largest]))

        shown = current or ROOT
        if current and current in waiting and current in atlas.children(atlas.parent[current]):
            shown = atlas.parent[current]  # With no branches yet, it would fill its page alone.
        if ROOT in waiting:
            folds = Folds(ROOT, frozenset([ROOT]))
        page = TreePage(
            atlas, atlas.page_of(shown, folds) if folds.top is None else folds.top, folds
        )
        seen = [] if current is None else [n for n in atlas.way_to(current) if n in page.x]
        return Drawing(page, nodes, waiting, seen[-1] if seen else None, doomed, self.begun)
