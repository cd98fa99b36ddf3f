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
CARD, BOXES, SAID, TABLES, BOTTOM = 17, 48, 97, 134, 394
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
    """Frame `at`, about a moment of it or of an earlier frame. `learner` is a clicked classifier."""

    def __init__(self, journey: Journey, at: int, moment: Moment, learner: str = "") -> None:
        self.journey, self.table, self.at, self.learner = journey, journey.table, at, learner
        self.kind, self.fold, self.example = moment
        self.landed = journey.lands_at <= at
        # The folds that are open: those near the held-out one, or else near the next to be.
        upcoming = journey.fold_of[~self.landed].min(initial=journey.model.folds_ - 1)
        self.bands = journey.bands(upcoming if self.fold is None else self.fold)
        self.lines = [rows for lines in self.bands.values() for rows in lines]
        self.y = np.full(len(self.table) + 1, CARD)  # of each example's line, and of the new case
        y = TABLES
        for lines in self.bands.values():
            for rows in lines:
                self.y[rows], y = y, y + ROW
            y += 4
        self.pitch = max(330 // len(journey.names), 47)
        self.across = self.pitch * len(journey.names)
        self.truth = LEVEL_1 + self.across + 6
        self.level_2 = self.truth + CELL + 16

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
            return self.level_2, 0, LEVEL_2_WIDTH, TABLES
        if self.kind == "decide" or self.learner:
            return LEVEL_1, 0, self.across, TABLES - ROW
        if len(arriving := self.arriving()):
            return LEVEL_1, self.y[arriving].min() - ROW, self.across + CELL, 4 * ROW
        return 0, BOXES, LEVEL_1, TABLES

    def arriving(self) -> Ints:
        """The frame's example, or else all those that land in it."""
        if self.example is None:
            return np.flatnonzero(self.journey.lands_at == self.at)
        return np.array([self.example])

    def role(self, folds: range) -> str:
        if self.fold in folds:
            return "held out"
        return "trains" if self.kind not in ("choose", "partition", "meta") else ""

    def cell(self, x: float, y: float, r: int, width: int = CELL, wrong: bool = False) -> Markup:
        return class_cell(x, y, width, r, str(self.table.classes[r]), wrong)

    def places(self, start: int, room: int) -> list[tuple[int, int, int]]:
        """Each attribute that is drawn, with its centre and its width."""
        width = room // len(self.journey.columns)
        return [
            (a, start + n * width + width // 2, width) for n, a in enumerate(self.journey.columns)
        ]

    def heads(self, start: int, room: int, y: int) -> Iterator[Markup]:
        for a, x, width in self.places(start, room):
            yield quiet(x, y - ROW, str(self.table.attributes[a].name), width)

    def value(self, i: int, a: int, x: int, y: int, width: int) -> Markup:
        cell = self.journey.cells[i, a]
        hole = np.isnan(cell) and box("hole", x - 11, y + 1, 22, ROW - 2)
        return join(hole, centred(x, y, self.table.attributes[a].text(cell), width))

    def examples(self) -> Iterator[Markup]:
        """The training examples by fold, with a wire from each fold to where it goes."""
        table, hidden = self.table, len(self.table.attributes) - len(self.journey.columns)
        yield bold(12, TABLES - 32, f"{len(table)} training examples")
        if hidden:
            yield quiet(230, TABLES - 32, f"{hidden} more attributes are not drawn")
        yield from self.heads(VALUES, CLASS - VALUES, TABLES)
        yield quiet(CLASS + 25, TABLES - ROW, "class")
        tag = 74
        for folds, lines in self.bands.items():
            role, y = self.role(folds), self.y[lines[0][0]]
            look = {"held out": "held", "trains": "trains", "": "track"}[role]
            name = f"fold {folds.stop}" if len(folds) == 1 else f"{folds.start + 1}–{folds.stop}"
            yield box(look, 8, y, CLASS + CELL - 7, ROW * len(lines))
            yield bold(11, y, name), len(lines) > 1 and plain(11, y + ROW, role)
            yield map(self.example_line, lines)
            if role == "held out":
                yield plain(12, CARD - 10, f"{name} is held out, to be classified")
                yield arrow(look, f"M8 {y + 8}H2V{CARD + 8}H{LEVEL_1 - 3}")
            elif role:
                yield arrow(look, f"M{CLASS + CELL} {y + 8}h6V{BOXES + 26}H{LEVEL_1 - 2}")
                copy = box(look, 0, 0, 46), centred(23, 0, name)
                yield moving(f"{name} {self.fold}", tag, BOXES + 18, copy, start=(8, y))
                tag += 49
        if tag > 74:
            yield (
                plain(12, BOXES + 18, "trained on"),
                arrow("trains", f"M{tag} {BOXES + 26}H{LEVEL_1 - 2}"),
            )

    def example_line(self, rows: Ints) -> Markup:
        i, y = rows[0], self.y[rows[0]]
        if len(rows) > 1:
            return quiet(175, y, f"… {len(rows)} more examples …")
        step = self.journey.examined.get((self.fold, self.learner))
        return el(
            "g",
            quiet(VALUES - 10, y, row_label(self.table, i)),
            (self.value(i, a, x, y, width) for a, x, width in self.places(VALUES, CLASS - VALUES)),
            self.cell(CLASS, y, self.table.y[i]),
            i == self.example and box("ring", VALUES - 20, y, CLASS + CELL - VALUES + 20),
            step
            and i in step.dropped
            and el("path.lk-wire.lk-struck", d=f"M{VALUES} {y + 8}H{CLASS}"),
            data_example=i,
        )

    def database(self) -> Iterator[Markup]:
        """A row for each example that has landed, and an empty place for each of the others."""
        count = f"{self.landed.sum()} of {len(self.table)} meta-objects, one in each row"
        yield bold(LEVEL_1, TABLES - ROW, "Meta-database"), plain(LEVEL_1 + 96, TABLES - ROW, count)
        yield quiet(self.truth + 25, TABLES - ROW, "true class")
        for rows in self.lines:
            yield box("track", LEVEL_1, self.y[rows[0]] + 1, self.across + CELL + 6, ROW - 2)
        arriving = self.arriving()
        for rows in self.lines:
            i, y = rows[0], self.y[rows[0]]
            if len(rows) > 1 and (landed := self.landed[rows].sum()):
                text = quiet(self.across / 2, 0, f"… {landed} more meta-objects …")
                yield self.mover(f"pile:{i}", y, i in arriving, "more meta-objects", text)
            elif self.landed[i] or i == self.example:
                y = y if self.landed[i] else SAID
                yield self.decisions(i, y, i in arriving)
                # The true class passes no classifier: it comes straight from the example.
                truth = self.cell(0, 0, self.table.y[i])
                yield moving(f"class {i}", self.truth, y, truth, start=(CLASS, self.y[i]))
        if self.example == NEW or self.kind == "look back":
            yield self.decisions(self.example, SAID, True, "again")

    def decisions(self, i: int, y: int, current: bool, key: str = "example") -> Markup:
        cells = (
            self.cell(j * self.pitch, 0, r, self.pitch, i != NEW and r != self.table.y[i])
            for j, r in enumerate(self.journey.decisions[i])
        )
        return self.mover(
            f"{key}:{i}", y, current, f"the decisions on {self.journey.name(i)}", cells
        )

    def mover(self, pick: str, y: int, current: bool, name: str, content: object) -> Markup:
        """A row that comes out of the classifiers, once its example has reached them."""
        width = self.across + (0 if y == SAID else CELL + 6)
        ring = box("ring" if current else "place", 0, 0, width)
        late = self.kind != "land" and "lk-late"
        return moving(
            pick,
            LEVEL_1,
            y,
            content,
            ring,
            start=(LEVEL_1, BOXES),
            cls=late,
            data_click=pick,
            aria_label=name,
        )

    def card(self) -> Iterator[Markup]:
        """What is being classified. It goes no further than the classifiers."""
        arriving, i = self.arriving(), self.example
        if not len(arriving):
            return
        yield box("held", LEVEL_1, CARD, self.across)
        for x in range(LEVEL_1 + self.pitch // 2, self.truth - 6, self.pitch):
            yield arrow("plain", f"M{x} {CARD + ROW}V{BOXES - 1}")
            yield arrow("plain", f"M{x} {BOXES + 36}V{SAID - 1}")
        if i is None:
            text = centred(self.across / 2, 0, f"the attributes of {len(arriving)} more")
            yield moving(f"fold {self.fold}", LEVEL_1, CARD, text, start=(0, self.y[arriving[0]]))
            return
        name = self.journey.name(i)
        yield words("end", LEVEL_1 - 10, CARD - 10, name), self.heads(LEVEL_1, self.across, CARD)
        homes = self.places(VALUES, CLASS - VALUES)
        for (a, x, width), (_, home, _) in zip(
            self.places(LEVEL_1, self.across), homes, strict=True
        ):
            yield moving(
                f"{i} {a}", x, CARD, self.value(i, a, 0, 0, width), start=(home, self.y[i])
            )
        if self.kind == "land":
            yield bold(self.truth, CARD, "← the attributes stay behind")

    def first_level(self) -> Iterator[Markup]:
        """A box for each base classifier, at the head of its column."""
        trained, width = self.role(range(0)), self.pitch - 2
        yield bold(12, BOXES - 2, "Level 1: the base classifiers")
        for j, name in enumerate(self.journey.names):
            x = LEVEL_1 + j * self.pitch + 1
            size = summary(self.journey.classifier(self.fold, name)) if trained else ""
            yield el(
                "g",
                (box(look, x, BOXES, width, 36) for look in ("paper", trained or "track")),
                centred(x + width / 2, BOXES + 2, title(name), self.pitch),
                quiet(x + width / 2, BOXES + 17, size, width),
                name == self.learner and box("ring", x, BOXES, width, 36),
                data_click=f"learner:{j}" if trained else None,
            )

    def second_level(self) -> Iterator[Markup]:
        """What was learned from the meta-database, and at last the class of the new case."""
        x, y, why = self.level_2, BOXES + 22, self.journey.why
        yield (
            box("paper", x, BOXES, LEVEL_2_WIDTH, BOTTOM - BOXES - 1),
            bold(x + 7, BOXES + 3, "Level 2"),
        )
        yield arrow("trains" if self.kind == "meta" else "plain", f"M{x - 14} 250H{x - 2}")
        if self.journey.moments[self.at].fold is not None or not self.landed.all():
            yield plain(x + 7, y, "waits for the rows")
            return
        fired = [
            str(getattr(reason.detail, "text", ""))
            for reason in why.reasons
            if self.kind == "classify"
        ]
        for text in sorted(self.paragraphs(), key=lambda text: text not in fired):
            lines = [line for part in re.split(" (?=and |THEN )", text) for line in wrap(part, 25)]
            if y + 14 * len(lines) > BOTTOM - 24:
                yield plain(x + 7, y, "… and more")
                break
            back = box(
                "trains" if text in fired else "track", 0, 0, LEVEL_2_WIDTH - 6, 14 * len(lines) + 3
            )
            texts = (plain(3, 14 * n, line) for n, line in enumerate(lines))
            yield moving(f"{y} {text}", x + 3, y, back, texts, start=(self.truth, 250))
            y += 14 * len(lines) + 6
        if self.kind == "classify":
            answer = self.cell(0, 0, list(self.table.classes).index(why.prediction), LEVEL_2_WIDTH)
            yield arrow("held", f"M{self.truth - 5} {SAID + 8}H{x - 2}")
            yield (
                bold(x, 0, "Level 2 says"),
                moving("answer", x, CARD, answer, start=(x, SAID), cls="lk-late"),
            )

    def paragraphs(self) -> list[str]:
        model = self.journey.model
        if hasattr(rules := in_words(model.meta_), "rules_"):
            return [rule.text for rule in (*rules.rules_, rules.default_rule_)]
        if model.weights_ is None:
            return [model.judge_.name]
        return [f"{title(name)}: weight {weight:.2f}" for name, weight in model.weights_.items()]
