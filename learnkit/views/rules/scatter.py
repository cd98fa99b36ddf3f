"""Examples on two numeric attributes, with rules as boxes."""

from collections.abc import Hashable, Sequence

import numpy as np
from markupsafe import Markup

from learnkit.core.table import Table, counts_text
from learnkit.rules.rule import UNKNOWN, Rule, Selector
from learnkit.rules.steps import Candidate
from learnkit.views import colour, el
from learnkit.views.kit.axes import Axes, named_ticks, padded
from learnkit.views.kit.examples import Point
from learnkit.views.rules.pool import Lot, Pool

MOST_BOXES, MOST_NUMBERS = 100, 12
GUTTER = 0.09  # the share of an axis that is set aside for unknown values


def plotted_columns(table: Table, axes: Sequence[Hashable] | None) -> list[int]:
    """The two columns asked for, else the only two numeric ones, else none."""
    testable = ((c, a) for c, a in enumerate(table.attributes) if a.testable)
    numeric = {a.name: c for c, a in testable if a.numeric and not a.ordered}
    if axes is None:
        return list(numeric.values()) if len(numeric) == 2 else []
    if isinstance(axes, str) or len(set(axes)) != 2 or not set(axes) <= set(numeric):
        raise ValueError(
            f"axes must name two numeric attributes, not {axes!r}. "
            f"This table has: {', '.join(map(str, numeric)) or 'none'}."
        )
    return [numeric[name] for name in axes]


class Scatter:
    """Fixed axes and points. An unknown value lies in a gutter marked ?."""

    def __init__(self, pool: Pool, columns: Sequence[int], width: int, height: int) -> None:
        self.pool, table = pool, pool.table
        self.names = [table.attributes[column].name for column in columns]
        self.known, whole, marks, places = [], [], [], []
        for values in table.cells[:, columns].T:
            low, high = padded(np.nanmin(values), np.nanmax(values))
            gutter = GUTTER * (high - low) * np.isnan(values).any()
            self.known.append((low, high))
            whole.append((low - gutter, high))
            marks.append(named_ticks(low, high) | ({low - gutter / 2: "?"} if gutter else {}))
            places.append(np.where(np.isnan(values), low - gutter / 2, values)[pool.rows])
        x, y = map(str, self.names)
        self.axes = Axes(whole[0], whole[1], x, y, width, height, *marks)
        self.points = [(self.axes.x(x), self.axes.y(y)) for x, y in zip(*places, strict=True)]

    def _box(self, rule: Rule | Candidate, look: str = "") -> tuple[Markup, Point]:
        """A complex as a box, dashed if it also tests other attributes, and its top left corner."""
        selectors, paint = rule.selectors, colour(rule.target)
        (left, right), (bottom, top) = (self._span(selectors, side) for side in (0, 1))
        x, y = self.axes.x(left), self.axes.y(top)
        size = {"width": self.axes.x(right) - x, "height": self.axes.y(bottom) - y}
        partial = any(s.attribute not in self.names for s in selectors) and "5 4"
        painted = {"fill": paint, "stroke": paint, "stroke_dasharray": partial}
        return el("rect.lk-box", x=x, y=y, **size, **painted, cls=look), (x, y)

    def _span(self, selectors: Sequence[Selector], side: int) -> tuple[float, float]:
        start, end = (self.axes.x_range, self.axes.y_range)[side]
        mine = [s for s in selectors if s.attribute == self.names[side]]
        low = self.known[side][0] if mine else start
        if any(s.operator == UNKNOWN for s in mine):
            return start, low
        lows = [s.value for s in mine if s.operator == ">"]
        highs = [s.value for s in mine if s.operator == "<="]
        return max([low, *lows]), min([end, *highs])

    def draw(self, rules: Sequence[Rule], chosen: Candidate | None, left: Lot, lit: Lot) -> Markup:
        """The points, over the boxes of the rules and of a candidate."""
        boxes, reading = [], []
        taken: list[Point] = []
        for n, rule in list(enumerate(rules, 1))[-MOST_BOXES:]:
            if any(s.attribute in self.names for s in rule.selectors):
                box, (x, y) = self._box(rule)
                while any(abs(x - a) < 15 and abs(y - b) < 13 for a, b in taken):
                    y += 13  # boxes may share a corner
                taken.append((x, y))
                boxes += [box, len(rules) <= MOST_NUMBERS and el("text", n, x=x + 3, y=y + 13)]
                reading.append(f"Box {n}: {rule.text}")
        if chosen and any(s.attribute in self.names for s in chosen.selectors):
            boxes.append(self._box(chosen, "lk-current")[0])
        reading.append(f"Points left: {counts_text(left.counts, self.pool.table.classes)}")
        radius = 6 if len(self.points) <= 60 else 3.4
        units, ringed = np.arange(len(self.points)), lit.shares > self.pool.least
        marks = self.pool.marks(units, self.points, radius, left.shares, ringed, keyed=True)
        return self.axes.draw(el("g", boxes), marks, reading=reading)
