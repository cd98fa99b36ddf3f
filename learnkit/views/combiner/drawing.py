"""Both levels in one drawing.

    the held-out fold  -->  an example's attributes             the class of a new case
      the other folds  -->  level 1: a box each                 level 2
    training examples       the meta-database | true class -->

A decision drops out of its classifier's box, down that classifier's column, and lands at the
height of its example.
"""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import count
from textwrap import wrap

import numpy as np
from markupsafe import Markup

from learnkit.combiner.model.wording import in_words, title
from learnkit.core.arithmetic import Ints
from learnkit.views import colour, el, join, mark, moving, svg
from learnkit.views.combiner.journey import NEW, Journey, Moment
from learnkit.views.combiner.levels import summary
from learnkit.views.kit.examples import row_label
from learnkit.views.trees.boxes import clip

# From left to right, in pixels: the training examples' values, their class, and level 1.
VALUES, CLASS, LEVEL_1 = 78, 270, 338
# From the top down: the example on its way, the classifiers, what they say, and the two tables.
CARD, BOXES, SAID, HEADS, TABLES, BOTTOM = 17, 48, 97, 118, 134, 394
ROW, CELL, LEVEL_2_WIDTH = 16, 50, 154


@lru_cache(maxsize=5000)
def words(look: str, x: float, y: float, text: str, room: float = 400) -> Markup:
    """Text in the row whose top is y, cut to its room. A tooltip has the whole of it."""
    cut = clip(text, room * 1.16)
    return el(f"text.lk-{look}", cut, cut != text and el("title", text), x=x, y=y + 12)


plain, bold, centred, quiet = (partial(words, look) for look in ("plain", "bold", "mid", "quiet"))


def box(look: str, x: float, y: float, width: float, height: float = ROW, **more: object) -> Markup:
    return el(f"rect.lk-{look}", x=x, y=y, width=width, height=height, rx=4, **more)


def arrow(look: str, path: str) -> Markup:
    """It points right if its path ends with a horizontal stretch, and else down."""
    head = "m-5-4l5 4-5 4" if re.search(r"H[\d.]+$", path) else "m-4-5l4 5 4-5"
    return el(f"path.lk-wire.lk-{look}", d=path + head)


@lru_cache(maxsize=5000)
def class_cell(x: float, y: float, width: float, r: int, label: str, wrong: bool) -> Markup:
    """A decision or a true class: its colour, its shape and its label."""
    return join(
        box("tint", x + 1, y + 1, width - 2, ROW - 2, fill=colour(r)),
        mark(r, x + 8, y + 8, 3.6),
        plain(x + 14, y, label, width - (25 if wrong else 16)),
        wrong and plain(x + width - 11, y, "✗"),
    )


class BothLevels:
    """Frame `at`, about its own moment or an earlier one. `learner` is a clicked classifier."""

    def __init__(self, journey: Journey, at: int, moment: Moment, learner: str = "") -> None:
        self.journey, self.table, self.learner = journey, journey.table, learner
        self.kind, self.fold, self.example = moment
        self.landed, self.learned = journey.lands_at <= at, at > journey.lands_at[:NEW].max()
        # The frame's example, or else all those that land in it.
        self.current = [self.example]
        if self.example is None:
            self.current = np.flatnonzero(journey.lands_at == at).tolist()

        # Of many folds, the held-out one is open, or else the next one to be.
        opened = journey.fold_of[~self.landed[:NEW]].min(initial=journey.model.folds_ - 1)
        self.bands = journey.bands(opened if self.fold is None else self.fold)
        self.lines = [rows for lines in self.bands.values() for rows in lines]
        self.y = np.full(len(self.landed), CARD)  # of each example's line, and of the new case
        y = TABLES
        for lines in self.bands.values():
            for rows in lines:
                self.y[rows], y = y, y + ROW
            y += 4
        self.pitch = max(330 // len(journey.names), 47)  # of the classifiers' columns
        self.across = self.pitch * len(journey.names)
        self.truth = LEVEL_1 + self.across + 6
        self.level_2 = self.truth + 66

    def draw(self) -> Markup:
        # Decisions are drawn under the classifiers, so that they are seen to come out of them.
        layers = self.examples, self.database, self.card, self.first_level, self.second_level
        return svg(
            self.level_2 + LEVEL_2_WIDTH + 1,
            BOTTOM,
            (el("g.lk-levels", layer()) for layer in layers),
            box("place", *self.changed(), data_reveal=""),
            label="Examples pass through the base classifiers, and become meta-objects",
        )

    def changed(self) -> tuple[float, ...]:
        """The part that a small screen must show."""
        if self.kind in ("meta", "classify"):
            return self.level_2, 0, LEVEL_2_WIDTH, SAID
        if self.kind == "decide" or self.learner:
            return LEVEL_1, 0, self.across, SAID + ROW
        if self.current:
            return LEVEL_1, self.y[self.current].min(), self.across + CELL, 2 * ROW
        return 0, BOXES, LEVEL_1, TABLES

    @property
    def trained(self) -> bool:
        return self.kind not in ("choose", "partition", "meta")

    def cell(self, x: float, y: float, r: int, width: int = CELL, wrong: bool = False) -> Markup:
        return class_cell(x, y, width, r, str(self.table.classes[r]), wrong)

    def values(self, i: int | None, x: float, y: float, room: int) -> Iterator[object]:
        """The attributes of example i in a row or, with no example, their names."""
        width = room / len(self.journey.columns)
        for n, a in enumerate(self.journey.columns):
            attribute, centre = self.table.attributes[a], x + (n + 0.5) * width
            if i is None:
                yield quiet(centre, y, str(attribute.name), width)
            else:
                cell = self.journey.cells[i, a]
                yield np.isnan(cell) and box("hole", centre - 11, y + 1, 22, 14)
                yield centred(centre, y, attribute.text(cell), width)

    def examples(self) -> Iterator[object]:
        """The training examples by fold, with a wire from each fold to where it goes."""
        shown, every = len(self.journey.columns), len(self.table.attributes)
        yield bold(12, HEADS - ROW, f"{len(self.table)} training examples")
        yield shown < every and plain(180, HEADS - ROW, f"{shown} of {every} attributes")
        yield self.values(None, VALUES, HEADS, CLASS - VALUES), quiet(CLASS + 25, HEADS, "class")
        tags = count(74, 49)
        for folds, lines in self.bands.items():
            y, look, role = self.y[lines[0][0]], "track", ""
            name = f"fold {folds.stop}" if len(folds) == 1 else f"{folds.start + 1}–{folds.stop}"
            if self.fold in folds:
                look, role = "held", "held out"
                yield arrow(look, f"M8 {y + 8}H2V{CARD + 8}H{LEVEL_1}")
                yield plain(12, CARD - 10, f"{name} is held out, to be classified")
            elif self.trained:
                look = role = "trains"
                yield arrow(look, f"M{CLASS + CELL} {y + 8}h6V{BOXES + 26}H{LEVEL_1}")
                tag = box(look, 0, 0, 46), centred(23, 0, name)
                yield moving(f"{name} {self.fold}", next(tags), BOXES + 18, tag, start=(8, y))
            yield box(look, 8, y, CLASS + CELL - 7, ROW * len(lines))
            yield bold(11, y, name), len(lines) > 1 and plain(11, y + ROW, role)
            yield map(self.example_line, lines)

    def example_line(self, rows: Ints) -> Markup:
        i, y = rows[0], self.y[rows[0]]
        if len(rows) > 1:
            return quiet(175, y, f"{len(rows)} more examples")
        step = self.journey.examined.get((self.fold, self.learner))
        return el(
            "g",
            quiet(VALUES - 10, y, row_label(self.table, i)),
            self.values(i, VALUES, y, CLASS - VALUES),
            self.cell(CLASS, y, self.table.y[i]),
            i == self.example and box("ring", VALUES - 20, y, 262),
            step and i in step.dropped and box("struck", VALUES, y + 8, CLASS - VALUES, 1),
        )

    def database(self) -> Iterator[object]:
        """A row for each example that has landed, and an empty place for each of the others."""
        yield bold(LEVEL_1, HEADS, "Meta-database"), quiet(self.truth + 25, HEADS, "true class")
        yield plain(LEVEL_1 + 96, HEADS, f"each row is a meta-object ({self.landed.sum()} so far)")
        for rows in self.lines:
            yield box("track", LEVEL_1, self.y[rows[0]] + 1, self.across + CELL + 6, 14)
        for rows in self.lines:
            i, landed = rows[0], self.landed[rows].sum()
            if len(rows) > 1 and landed:
                text = quiet(self.across / 2, 0, f"{landed} more meta-objects")
                yield self.row("pile", i, text, "more meta-objects")
            elif landed or i == self.example:
                # The true class passes no classifier: it comes straight from the example.
                y, truth = self.y[i] if landed else SAID, self.cell(0, 0, self.table.y[i])
                yield moving(f"class {i}", self.truth, y, truth, start=(CLASS, self.y[i]))
                yield self.decisions(i)
        if self.example == NEW:
            yield self.decisions(NEW)

    def decisions(self, i: int) -> Markup:
        cells = (
            self.cell(j * self.pitch, 0, r, self.pitch, i != NEW and r != self.table.y[i])
            for j, r in enumerate(self.journey.decisions[i])
        )
        return self.row("example", i, cells, f"the decisions on {self.journey.name(i)}")

    def row(self, kind: str, i: int, content: object, name: str) -> Markup:
        """It comes out of the classifiers once its example has reached them, and then it lands."""
        y, width = (self.y[i], self.across + CELL + 6) if self.landed[i] else (SAID, self.across)
        return moving(
            f"{kind} {i}",
            LEVEL_1,
            y,
            content,
            box("ring" if i in self.current else "place", 0, 0, width),
            start=(LEVEL_1, BOXES),
            cls=self.kind != "land" and "lk-late",
            data_click=f"{kind}:{i}",
            aria_label=name,
        )

    def card(self) -> Iterator[object]:
        """What is being classified. It goes no further than the classifiers."""
        if not self.current:
            return
        yield box("held", LEVEL_1, CARD, self.across)
        for x in range(LEVEL_1 + self.pitch // 2, self.truth, self.pitch):
            yield (
                arrow("plain", f"M{x} {CARD + ROW}V{BOXES}"),
                arrow("plain", f"M{x} {SAID - 13}v12"),
            )
        i = self.current[0]
        content = centred(self.across / 2, 0, f"the attributes of {len(self.current)} more")
        if self.example is not None:
            content = self.values(i, 0, 0, self.across)
            yield bold(LEVEL_1 - 86, CARD - 10, self.journey.name(i))
            yield self.values(None, LEVEL_1, CARD - ROW, self.across)
        yield moving(f"card {i}", LEVEL_1, CARD, content, start=(0, self.y[i]))
        yield self.kind == "land" and bold(self.truth, CARD, "← the attributes stay behind")

    def first_level(self) -> Iterator[object]:
        """A box for each base classifier, at the head of its column."""
        trained, width = self.trained, self.pitch - 2
        yield (
            bold(12, BOXES, "Level 1: the base classifiers"),
            trained and plain(12, BOXES + 18, "trained on"),
        )
        for j, name in enumerate(self.journey.names):
            x = LEVEL_1 + j * self.pitch + 1
            looks = (
                "paper",
                "trains" if trained else "track",
                "ring" if name == self.learner else "place",
            )
            size = summary(self.journey.classifier(self.fold, name))
            yield el(
                "g",
                (box(look, x, BOXES, width, 36) for look in looks),
                centred(x + width / 2, BOXES + 2, title(name), self.pitch),
                trained and quiet(x + width / 2, BOXES + 17, size, width),
                data_click=trained and f"learner:{j}",
            )

    def second_level(self) -> Iterator[object]:
        """What was learned from the meta-database, and at last the class of the new case."""
        x, y, why, fired = self.level_2, BOXES + 22, self.journey.why, []
        yield (
            box("paper", x, BOXES, LEVEL_2_WIDTH, BOTTOM - BOXES - 1),
            bold(x + 7, BOXES + 3, "Level 2"),
        )
        yield arrow("trains", f"M{x - 14} 200H{x}")
        if self.kind == "classify":
            fired = [getattr(reason.detail, "text", "") for reason in why.reasons]
            answer = self.cell(0, 0, list(self.table.classes).index(why.prediction), LEVEL_2_WIDTH)
            yield arrow("held", f"M{self.truth - 5} {SAID + 8}H{x}"), bold(x, 0, "Level 2 says")
            yield moving("answer", x, CARD, answer, start=(x, SAID))
        paragraphs = (
            self.paragraphs() if self.learned else ["It will learn from the meta-database."]
        )
        for text in sorted(paragraphs, key=lambda text: text not in fired):
            lines = [line for part in re.split(" (?=and |THEN )", text) for line in wrap(part, 25)]
            height = 14 * len(lines) + 3
            if y + height > BOTTOM - 20:
                yield plain(x + 7, y, "and more")
                break
            back = box("trains" if text in fired else "track", 0, 0, LEVEL_2_WIDTH - 6, height)
            texts = (plain(3, 14 * n, line) for n, line in enumerate(lines))
            yield moving(text, x + 3, y, back, texts, start=(self.truth, 200))
            y += height + 3

    def paragraphs(self) -> list[str]:
        model = self.journey.model
        if hasattr(rules := in_words(model.meta_), "rules_"):
            return [rule.text for rule in (*rules.rules_, rules.default_rule_)]
        if model.weights_ is None:
            return [model.judge_.name]
        return [f"{title(name)}: weight {weight:.2f}" for name, weight in model.weights_.items()]
