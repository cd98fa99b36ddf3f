"""The tree stepper: the tree grows above the numbers that decide, and the ledger."""

import re
from bisect import bisect_left
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from markupsafe import Markup

from learnkit.core.arithmetic import amount, fixed, plural
from learnkit.core.tracing import Trace
from learnkit.trees import DecisionTree
from learnkit.trees.model.nodes import ROOT, Node, numbers_below
from learnkit.views.kit.asking import StepQuestion
from learnkit.views.kit.examples import examples
from learnkit.views.kit.markup import el, join
from learnkit.views.kit.pieces import columns, data_table, muted, note, panel, pseudocode, stack
from learnkit.views.kit.registry import Storyboard, storyboard_of
from learnkit.views.trees import gains, ledger, questions, rivals
from learnkit.views.trees.drawing import Drawing, Look
from learnkit.views.trees.layout import PITCH, Atlas, Folds, Page, WholeAtlas

ROWS, ROWS_AT_THE_END = 6, 10
ROOM = 356  # the height that the tree and the panels below it share, in pixels


@storyboard_of(DecisionTree)
class Growth(Storyboard):
    """A tree at work. Nodes stand where they will stand in the grown tree.

    A pick holds the reader's folds, which last, and the row that they have clicked at this step.
    """

    title, unit = "Growing a tree", "node"

    def __init__(self, trace: Trace) -> None:
        super().__init__(trace)
        self.steps: list[Any] = list(trace)
        self.table, self.model = trace.table, trace.model
        self.evaluated = self._when("evaluate")
        self.settled = self._when("leaf") | self._when("partition")
        self.grown = {number: self.steps[at].node for number, at in self.settled.items()}
        self.verdicts = [at for at, step in enumerate(self.steps) if hasattr(step, "verdict")]
        self.raises = [at for at in self.verdicts if self.steps[at].verdict == "raise"]
        self.sums = np.cumsum([_entries(step) for step in self.steps], axis=0)
        self._atlas = lru_cache(maxsize=4)(self._atlas_after)

    def _when(self, kind: str) -> dict[int, int]:
        return {step.number: at for at, step in enumerate(self.steps) if step.kind == kind}

    def stops(self) -> list[int]:
        return [at for at, step in enumerate(self.steps) if step.kind in ("partition", "prune")]

    def poster(self) -> int:
        """The first test that met an unknown, or else the last test on the first page."""
        first_page = self._atlas(0).opened(ROOT)
        tests = sorted(self.settled[number] for number in first_page)
        with_unknowns = [at for at in tests if self.steps[at].subsets.unknown.any()]
        return (with_unknowns[:1] or tests[-1:] or [len(self) - 1])[0]

    def keep(self, pick: str) -> str:
        return str(Folds.read(pick)._replace(top=None))

    def priority(self, at: int, pick: str) -> int:
        return int(self.steps[at].kind != "partition" and pick.startswith("test:"))

    def draw(self, at: int, pick: str) -> Markup:
        step, folds = self.steps[at], Folds.read(pick)
        picked = int(found[1]) if (found := re.match(r"test:(\d+)", pick)) else None
        tree, height = self._tree(at, folds, focus=step.kind in ("leaf", "done") and picked is None)
        if step.kind == "collapse":
            return tree
        if step.kind == "done":
            divided = [each.ledger for each in self.steps if each.kind == "partition"]
            aside = f"growing made {plural(len(divided), 'test')}, and a case counts at each"
            foot = self._balance(at)
            return stack(tree, panel("Ledger", ledger.totals(divided), aside=aside, foot=foot))

        def click(row: int) -> str:
            return str(folds) if row == picked and str(folds) else f"test:{row}{folds}"

        panels = self._panels(at, picked, click, ROOM - height)
        return stack(tree, columns(*panels, widths=(43, 57), least=(340, 420)))

    def asks(self) -> list[int]:
        return [
            at
            for at, step in enumerate(self.steps)
            if step.kind in ("partition", "prune")
            or (step.kind == "evaluate" and step.scores.gain)
            or (step.kind == "leaf" and step.why != "pure")
        ]

    def question(self, at: int) -> StepQuestion:
        step = self.steps[at]
        folds = Folds(top=step.number if step.kind == "prune" else None)
        tree, height = self._tree(at, folds, focus=False, asking=True)
        if step.kind == "prune":
            return StepQuestion(picture=tree, width=48, **questions.which_rival(step))
        if step.kind == "evaluate":
            asked = questions.which_test(step)
        elif step.kind == "leaf":
            asked = questions.which_class(step)
        elif step.subsets.unknown.any():
            asked = questions.which_way(step)
        else:
            below = [self.steps[self.settled[child]] for child in step.node.branches]
            asked = questions.which_leaves(step, below, self.model)
        rows, weights, _ = step.subsets.cases if step.kind == "partition" else step.cases
        here = replace(self.table.take(rows), weights=weights)
        shown = examples(here, width=380) if len(rows) else note("No training case came here.")
        cases = panel(f"The cases at {step.where}", shown, height=ROOM - height)
        return StepQuestion(picture=[tree, cases], **asked)

    def _atlas_after(self, raises: int | None) -> Atlas:
        """Pruning to a leaf moves nothing; raising a branch does. None gives the final tree."""
        if raises is None:
            return Atlas(self.model.nodes_, self.table.classes, ROWS_AT_THE_END)
        return Atlas(self._after(self.raises[:raises]), self.table.classes, ROWS)

    def _after(self, verdicts: list[int]) -> dict[int, Node]:
        nodes = dict(self.grown)
        for at in verdicts:
            nodes |= self.steps[at].changes
        return nodes

    def whole_tree(self, at: int) -> Markup:
        """The panel of the tree after a step, with no folds. A small one keeps its final places."""
        waiting = frozenset(number for number, when in self.settled.items() if when > at)
        folds = Folds(ROOT, waiting if len(self.grown) > 20 else frozenset())
        return self._tree(at, folds, focus=False, whole=True)[0]

    def _tree(
        self, at: int, folds: Folds, focus: bool, asking: bool = False, whole: bool = False
    ) -> tuple[Markup, int]:
        """The tree after step `at`, or just before it if we are `asking`, and its height."""
        step = self.steps[at]
        atlas = self._atlas(None if step.kind == "done" else bisect_left(self.raises, at))
        atlas = WholeAtlas(atlas.tree, atlas.classes) if whole else atlas
        nodes = self._after(self.verdicts[: bisect_left(self.verdicts, at)])
        doomed: set[int] = set()
        if getattr(step, "verdict", "keep") != "keep" and not asking:
            doomed = set(numbers_below(nodes, step.number)) - {step.number}
            if step.verdict == "raise":
                doomed -= set(numbers_below(nodes, step.node.branches[step.largest]))
        current, now = getattr(step, "number", None), at - asking
        way = [] if current is None else [*atlas.ancestors(current), current]

        shown = current or ROOT
        if current and self.settled[current] > now and current in atlas.children(way[-2]):
            shown = way[-2]  # with no branches yet, it would fill its own page alone
        top = atlas.page_of(shown, folds) if folds.top is None else folds.top
        if alone := self.settled[ROOT] > now or len(self.grown) == 1:
            top, folds = ROOT, Folds(shut=frozenset([ROOT]))
        pitch = PITCH if len(self.grown) > 9 else PITCH + 4
        page = Page(atlas, top, folds, pitch)
        lit = [number for number in way if number in page.spots and number not in page.opened]

        def look(number: int) -> Look:
            decided = self.settled[number]
            click = f"step:{self.evaluated.get(number, decided)}"
            return Look(decided > now, number in (current, *lit), number in doomed, click)

        drawing = Drawing(page, nodes, look)
        aside = (
            drawing.crumbs() or not asking and el("span.lk-live", "click a node to go to its step")
        )
        rows = min(atlas.rows, len(self.grown) - len(self._when("partition")))
        height = int(page.height if alone else pitch * rows + 6)
        return panel("The tree", drawing.draw(), aside=aside, height=height, focus=focus), height

    def _panels(self, at: int, picked: int | None, click: Any, height: int) -> list[Markup]:
        """On the left what there is to choose from, and on the right what follows from it."""
        step = self.steps[at]
        if step.kind == "prune":
            choice = list(step.rivals)[2 * (step.verdict == "raise") if picked is None else picked]
            left = rivals.rival_table(step, picked, click)
            right = rivals.errors_of(step, choice, self.model.confidence)
            title: Any = join("Expected errors: ", rivals.choice_names(step)[choice])
            return [
                panel(f"Pruning {step.where}", left, height=height, focus=picked is None),
                panel(title, right, height=height, focus=picked is not None),
            ]
        if step.kind in ("start", "shapiro"):
            start = step.kind == "start"
            title = f"Package {self.model.package_}" if start else "Shapiro's trees"
            left = self._package() if start else self._attribute_trees(step)
            cases = examples(self.table, width=490)
            return [
                panel(title, left, height=height, focus=True),
                panel("The cases", cases, height=height),
            ]
        if step.number not in self.evaluated:
            why = panel(f"Is {step.where} a leaf?", self._why_leaf(step), height=height)
            return [why, self._ledger(at, height)]
        scored = self.steps[self.evaluated[step.number]]
        aside = join(
            scored.test and f"mean gain {fixed(scored.mean_gain)}",
            el("span.lk-live", " · click a line"),
        )
        tests = panel(
            f"Tests at {step.where}",
            gains.gain_table(scored, picked, click),
            aside=aside,
            height=height,
        )
        if picked is None and step.kind != "evaluate":
            return [tests, self._ledger(at, height)]
        a = picked if picked is not None else step.test.column if step.test else 0
        title = f"The arithmetic of {scored.gains['test'].iloc[a]}"
        return [tests, panel(title, gains.arithmetic(scored, a), height=height, focus=True)]

    def _why_leaf(self, step: Any) -> Markup:
        """The checks that come before any test, with the one that holds lit."""
        least, depth = amount(2 * self.model.min_weight_), self.model.max_depth
        checks = {
            "empty": "No case came here.",
            "pure": "All its cases have one class.",
            "light": f"Its weight is less than {least}.",
        } | ({"deep": f"It lies {plural(depth, 'test')} deep."} if depth else {})
        lines = pseudocode(list(checks.values()), list(checks).index(step.why))
        return join(note("No test is tried if one of these holds:"), lines)

    def _package(self) -> Markup:
        rows = [
            [el("span.lk-letter", each.letter), join(el("b", problem), el("div", each.sentence))]
            for problem, each in self.model.letters_._asdict().items()
        ]
        return join(note("What it does with an unknown value when"), data_table(None, rows))

    def _attribute_trees(self, step: Any) -> Markup:
        unknown = dict(zip(self.table.X.columns, np.isnan(self.table.cells).sum(0), strict=True))
        rows = [
            [
                str(name),
                unknown[name] or muted("–"),
                each.n_nodes_,
                str(each.nodes_[ROOT].test or ""),
            ]
            for name, each in step.trees.items()
        ]
        header = ["predicts", "unknown", "nodes", "first test"]
        return el("div.lk-dense", data_table(header, rows, [1, 2]))

    def _ledger(self, at: int, height: int) -> Markup:
        step = self.steps[at]
        if divided := step.kind == "partition":
            body, aside = ledger.cases_divided(step), ledger.account(step.ledger)
        else:
            body = ledger.cases_at(self.table, step.cases, None)
            aside = join(f"weight {amount(step.node.weight)} at {step.where}")
        foot = self._balance(at)
        return panel("Ledger", body, aside=aside, height=height - 26, foot=foot, focus=divided)

    def _balance(self, at: int) -> Markup:
        return ledger.balance(self.table.weights.sum(), *self.sums[at])


def _entries(step: Any) -> tuple[float, float, float]:
    """The weight that a step puts into a leaf, drops, and makes by copying."""
    if step.kind == "partition":
        return 0.0, step.ledger.dropped, step.ledger.extra
    return (step.node.weight if step.kind == "leaf" else 0.0), 0.0, 0.0
