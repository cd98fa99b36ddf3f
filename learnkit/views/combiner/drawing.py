"""Both levels in one drawing.

    the held-out fold  -->  an example's attributes             the class of a new case
      the other folds  -->  level 1: a box each                 level 2
    training examples       the meta-database | true class -->

A decision drops out of its classifier's box, down that classifier's column, and lands at the
height of its example. Colour is kept for classes and unknowns: what learns is grey, and what is
being classified has a bold outline.
"""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import chain, count
from textwrap import wrap

import numpy as np
from markupsafe import Markup

from learnkit.combiner.model.wording import title
from learnkit.core.arithmetic import Ints, plural
from learnkit.views import colour, el, mark, moving, percent, svg
from learnkit.views.combiner.journey import NEW, Finding, Journey, Moment
from learnkit.views.combiner.levels import summary
from learnkit.views.kit.examples import row_label
from learnkit.views.trees.boxes import clip

# From left to right, in pixels: the training examples' values, their class, and level 1.
VALUES, CLASS, LEVEL_1 = 80, 260, 328
# From the top down: the example on its way, the classifiers, what they say, and the two tables.
CARD, BOXES, SAID, HEADS, TABLES, BOTTOM = 15, 46, 91, 110, 127, 392
ROW, CELL, LEVEL_2_WIDTH = 16, 54, 154

RIGHT, DOWN, UP = "m-5-4l5 4-5 4", "m-3-4l3 4 3-4", "m-5 6l5-6 5 6"  # arrowheads, to end a wire

NOTHING_YET = Finding(["It will learn from the meta-database."])

Parts = Iterator[object]


@lru_cache(5000)
def words(look: str, x: float, y: float, text: str, room: float = 400) -> Markup:
    """Text in the row whose top is y, cut to its room. A tooltip has the whole of it."""
    cut = clip(text, room * 1.16)
    return el(f"text.lk-{look}", cut, cut != text and el("title", text), x=x, y=y + 12)


plain, bold, centred, quiet = (partial(words, look) for look in ("start", "bold", "mid", "quiet"))


@lru_cache(5000)
def box(look: str, x: float, y: float, width: float, height: float = ROW, **more: str) -> Markup:
    return el(f"rect.lk-{look}", x=x, y=y, width=width, height=height, rx=4, **more)


def wire(path: str, look: str = "ring") -> Markup:
    return el(f"path.lk-{look}", d=path)


class BothLevels:
    """Frame `at`, about its own moment or an earlier one. `learner` is a clicked classifier."""

    def __init__(self, journey: Journey, at: int, moment: Moment, learner: str = "") -> None:
        self.journey, self.table, self.learner = journey, journey.table, learner
        self.names, self.columns = journey.names, journey.columns
        self.kind, self.fold, self.example = moment
        self.landed, self.learned = journey.lands_at <= at, at > journey.lands_at[:NEW].max()
        self.arrived = journey.lands_at == at
        self.trained = self.kind not in ("choose", "partition", "meta")

        self.bands = journey.bands(self.fold or 0)
        self.lines = list(chain(*self.bands.values()))
        self.y = np.full(len(self.landed), CARD)  # of each example's line, and of the new case
        y = TABLES
        for lines in self.bands.values():
            for rows in lines:
                self.y[rows], y = y, y + ROW
            y += 2
        self.foot = y
        self.pitch = max(342 // len(self.names), 48)  # of the classifiers' columns
        self.across = self.pitch * len(self.names)
        self.middle = LEVEL_1 + self.across / 2
        self.truth = LEVEL_1 + self.across + 6
        self.whole_row = self.across + 6 + CELL
        self.level_2 = self.truth + CELL + 16

    def draw(self) -> Markup:
        # Decisions are drawn under the classifiers, so that they are seen to come out of them.
        layers = self.database, self.first_level, self.examples, self.card, self.second_level
        return svg(
            self.level_2 + LEVEL_2_WIDTH + 1,
            BOTTOM,
            (el("g.lk-levels", layer(), data_layer=layer.__name__) for layer in layers),
            el("g", box("place", *self.changed()), data_reveal=""),
            label=f"{', '.join(map(title, self.names))} turn examples into meta-objects",
        )

    def changed(self) -> tuple[float, ...]:
        """The part that a small screen must show."""
        if self.kind in ("meta", "classify"):
            return self.level_2, 0, LEVEL_2_WIDTH, TABLES
        if self.kind in ("decide", "look back") or self.learner:
            return LEVEL_1, 0, self.across, HEADS
        if self.kind in ("land", "meta-objects"):
            return LEVEL_1 + CELL, self.y[self.arrived].min(), self.across, 3 * ROW
        return 0, 0, LEVEL_1, TABLES

    def cell(self, x: float, y: float, r: int, width: int = CELL, wrong: bool = False) -> Parts:
        """A decision or a true class. A wrong one has a cross in place of its shape."""
        yield box("wrong" if wrong else "tint", x + 1, y + 1, width - 2, 14, fill=colour(r))
        yield bold(x + 3, y, "✗") if wrong else mark(r, x + 8, y + 8, 3.6)
        yield plain(x + 15, y, str(self.table.classes[r]), width - 17)

    def values(self, i: int | None, x: float, y: float, room: int) -> Parts:
        """The attributes of example i in a row or, with no example, their names."""
        width = room / len(self.columns)
        for n, a in enumerate(self.columns):
            attribute, centre = self.table.attributes[a], x + (n + 0.5) * width
            if i is None:
                yield quiet(centre, y, str(attribute.name), width - 4)
            else:
                cell = self.journey.cells[i, a]
                yield np.isnan(cell) and box("hole", centre - 11, y + 2, 22, 12)
                yield centred(centre, y, attribute.text(cell), width)

    def examples(self) -> Parts:
        """The training examples by fold, with a wire from each fold to where it goes."""
        shown, every = len(self.columns), len(self.table.attributes)
        yield bold(12, HEADS - ROW, f"{len(self.table)} training examples")
        yield shown < every and quiet(210, HEADS - ROW, f"{shown} of {every} attributes")
        yield self.values(None, VALUES, HEADS, CLASS - VALUES), quiet(CLASS + 25, HEADS, "class")
        tags = count(78, 45)
        for folds, lines in self.bands.items():
            y, look, role = self.y[lines[0][0]], "axis", ""
            name = f"fold {folds.stop}" if len(folds) == 1 else f"{folds.start + 1}–{folds.stop}"
            if self.trained and self.fold in folds:
                look, role = "ring", "held out"
                yield wire(f"M8 {y + 8}H2V{CARD + 8}H{LEVEL_1}{RIGHT}")
                yield plain(12, CARD - 10, f"{name} is held out: level 1 never saw it")
            elif self.trained:
                look = role = "trains"
                yield wire(f"M{CLASS + CELL} {y + 8}h6V{SAID - 4}{UP}", "pipe")
                tag = box("paper", 0, 0, 42), centred(21, 0, name)
                yield moving(f"{name} {self.fold}", next(tags), BOXES + 18, tag, start=(8, y))
            yield box(look, 8, y, CLASS + CELL - 7, ROW * len(lines))
            yield bold(12, y, name), len(lines) > 1 and plain(12, y + ROW, role)
            yield map(self.example_line, lines)

    def example_line(self, rows: Ints) -> Markup:
        i, y = rows[0], self.y[rows[0]]
        if len(rows) > 1:
            return quiet(170, y, f"{len(rows)} more examples")
        step = self.fold is not None and self.journey.examined.get((self.fold, self.learner))
        return el(
            "g",
            i == self.example and box("held", VALUES - 22, y, CLASS - VALUES + 22),
            quiet(VALUES - 10, y, row_label(self.table, i)),
            self.values(i, VALUES, y, CLASS - VALUES),
            self.cell(CLASS, y, self.table.y[i]),
            step and i in step.dropped and box("struck", VALUES, y + 8, CLASS - VALUES, 1),
        )

    def database(self) -> Parts:
        """A row for each example that has landed, and how often each column is right."""
        landed = self.landed[:NEW]
        yield box("axis", LEVEL_1, TABLES, self.whole_row, self.foot - TABLES)
        yield bold(LEVEL_1, HEADS, f"Meta-database: {plural(landed.sum(), 'meta-object')}")
        yield quiet(self.truth + 25, HEADS, "true class")
        for rows in self.lines:
            i = rows[0]
            if len(rows) > 1 and landed[rows].any():
                text = f"{landed[rows].sum()} more meta-objects"
                yield self.row("pile", i, quiet(self.across / 2, 0, text), text)
            elif landed[i]:
                # The true class passes no classifier: it comes straight from the example.
                y, truth = self.y[i], self.cell(0, 0, self.table.y[i])
                yield moving(f"class {i}", self.truth, y, truth, start=(CLASS, y))
                yield self.decisions(i)
        if self.example is not None and self.kind in ("decide", "classify"):
            yield self.decisions(self.example)
        if self.kind == "land":
            y = self.y[self.example] + 19
            yield wire(f"M{LEVEL_1} {y}v5h{self.whole_row}v-5")
            made_of = f"one meta-object = {len(self.names)} decisions + the true class"
            yield words("lesson", self.middle + CELL, y + 10, made_of)
        elif landed.sum() > 2:  # The share among one or two would say nothing.
            right = np.average(self.journey.right, 0, self.table.weights * landed)
            for j, share in enumerate(right):
                yield centred(LEVEL_1 + (j + 0.5) * self.pitch, self.foot, percent(share))
            yield quiet(self.truth + 25, self.foot, "are right")

    def decisions(self, i: int) -> Markup:
        """None is seen to be wrong until the true class stands beside it."""
        cells = (
            self.cell(j * self.pitch, 0, r, self.pitch, self.landed[i] and r != self.table.y[i])
            for j, r in enumerate(self.journey.decisions[i])
        )
        said = ", ".join(map(str, self.table.classes[self.journey.decisions[i]]))
        return self.row("example", i, cells, f"{self.journey.name(i)}: {said}")

    def row(self, kind: str, i: int, content: object, name: str) -> Markup:
        """It comes out of the classifiers once its example has reached them, and then it lands."""
        y, width = (self.y[i], self.whole_row) if self.landed[i] else (SAID, self.across)
        return moving(
            f"{kind} {i}",
            LEVEL_1,
            y,
            el("title", name),
            content,
            box("ring" if i == self.example else "place", 0, 0, width),
            start=(LEVEL_1, BOXES),
            cls=self.kind != "land" and "lk-late",
            data_click=f"{kind}:{i}",
        )

    def card(self) -> Parts:
        """What is being classified. Each classifier gets all of it, and it goes no further."""
        if self.fold is None and self.example is None:
            return
        yield box("ring", LEVEL_1, CARD, self.across)
        for x in range(LEVEL_1 + self.pitch // 2, self.truth, self.pitch):
            yield wire(f"M{self.middle} {CARD + ROW}v5H{x}V{BOXES}{DOWN}M{x} {SAID - 9}v9{DOWN}")
        if (i := self.example) is None:
            yield quiet(self.middle, CARD, "each held-out example, without its class")
            return
        yield words("end.lk-bold", LEVEL_1 - 8, CARD - 10, self.journey.name(i), 90)
        yield self.values(None, LEVEL_1, CARD - ROW, self.across)
        values = self.values(i, 0, 0, self.across)
        yield moving(f"card {i}", LEVEL_1, CARD, values, start=(0, self.y[i]))
        yield self.kind == "land" and bold(self.truth, CARD, "← the attributes stay behind")

    def first_level(self) -> Parts:
        """A box for each base classifier. It says its size, or what it makes of an unknown."""
        width = self.pitch - 2
        yield box("trains", 8, BOXES - 3, self.truth - 11, 42)
        yield bold(12, BOXES, "Level 1: classifiers")
        idle = "have decided on every example" if self.kind == "meta" else "wait to be trained"
        yield plain(12, BOXES + 18, "trained on" if self.trained else idle)
        i, outcomes = self.example, {}
        holes = [a for a in self.columns if i is not None and np.isnan(self.journey.cells[i, a])]
        if holes and self.trained and (outcomes := self.journey.treated(self.fold, i, holes[0])):
            unknown = clip(str(self.table.attributes[holes[0]].name), 95)
            yield words("end", LEVEL_1 - 4, BOXES, f"{unknown} = ? is taken as ↘")
        for j, (name, classifier) in enumerate(self.journey.classifiers(self.fold).items()):
            x = LEVEL_1 + j * self.pitch + 1
            below = outcomes.get(name) or summary(classifier)
            yield el(
                "g",
                box("paper", x, BOXES, width, 36),
                name == self.learner and box("ring", x, BOXES, width, 36),
                name in outcomes and box("hole", x + 2, BOXES + 19, width - 4, 14),
                centred(x + width / 2, BOXES + 2, title(name), width),
                self.trained and centred(x + width / 2, BOXES + 18, below, width + 2),
                data_click=self.trained and f"learner:{j}",
            )

    def second_level(self) -> Parts:
        """What was learned from the meta-database, and at last the class of the new case."""
        x, y, why = self.level_2, BOXES + 19, self.journey.why
        cards = self.journey.findings if self.learned else [NOTHING_YET]
        classifying, drawn = self.kind == "classify", []
        for card in sorted(cards, key=lambda card: not (classifying and card.fires)):
            lines = [line for part in card.lines for line in wrap(part, 23)]
            size = LEVEL_2_WIDTH - 8, 14 * len(lines) + 3
            if y + size[1] > BOTTOM - 22:
                break
            parts = (
                box("paper", 0, 0, *size),
                card.target is not None and box("tint", 0, 0, *size, fill=colour(card.target)),
                classifying and card.fires and box("ring", 0, 0, *size),
                (plain(4, 14 * k, line) for k, line in enumerate(lines)),
            )
            drawn.append(moving(f"finding {lines}", x + 4, y, parts, start=(self.truth, TABLES)))
            y += size[1] + 4
        yield box("trains", x, BOXES - 3, LEVEL_2_WIDTH, max(y, TABLES) + 20 - BOXES)
        yield bold(x + 5, BOXES, "Level 2: whom to trust"), drawn
        yield len(drawn) < len(cards) and plain(x + 5, y - 2, f"and {len(cards) - len(drawn)} more")
        yield wire(f"M{x - ROW} {TABLES + 4}h14{RIGHT}", "pipe")
        if classifying:
            answer = self.cell(0, 0, list(self.table.classes).index(why.prediction), LEVEL_2_WIDTH)
            yield wire(f"M{self.truth - 6} {SAID + 8}H{x}{RIGHT}"), bold(x, -1, "Level 2 says")
            yield moving(
                "answer", x, CARD, answer, box("ring", 0, 0, LEVEL_2_WIDTH), start=(x, SAID)
            )
