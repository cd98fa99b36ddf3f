"""Simple SVG axes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from learnkit.views.kit.markup import el, svg

LEFT, RIGHT, TOP, BOTTOM = 54, 12, 10, 40


def ticks(low: float, high: float, about: int = 5) -> list[float]:
    """Round numbers between two bounds.

    >>> ticks(0, 9)
    [0.0, 2.0, 4.0, 6.0, 8.0]
    """
    from matplotlib.ticker import MaxNLocator  # which `import learnkit` must not load

    found = MaxNLocator(about + 1, steps=[1, 2, 5, 10]).tick_values(low, high)
    return [tick for value in found if low <= (tick := float(f"{value:.12g}")) <= high]


def padded(low: float, high: float) -> tuple[float, float]:
    """A range with a little room at both ends."""
    room = (high - low) * 0.06 or abs(low) * 0.1 or 1.0
    return low - room, high + room


@dataclass(frozen=True)
class Axes:
    """A plot area: `x` and `y` turn data into pixels, and `draw` frames what you made with them.

    Ticks are round numbers, unless given as {value: text}.
    """

    x_range: tuple[float, float]
    y_range: tuple[float, float]
    x_label: str = ""
    y_label: str = ""
    width: int = 360
    height: int = 260
    x_ticks: dict[float, str] | None = None
    y_ticks: dict[float, str] | None = None

    def x(self, value: float) -> float:
        """The pixel of a value, kept within the plot."""
        return LEFT + _share(value, *self.x_range) * (self.width - LEFT - RIGHT)

    def y(self, value: float) -> float:
        """The pixel of a value, kept within the plot."""
        return self.height - BOTTOM - _share(value, *self.y_range) * (self.height - TOP - BOTTOM)

    def draw(self, *content: Any, label: str | None = None, reading: Sequence[Any] = ()) -> Markup:
        """The grid, ticks and labels, with the content on top. `reading` is as for `svg`."""
        right, bottom = self.width - RIGHT, self.height - BOTTOM
        parts = []
        for value, text in (self.x_ticks or named_ticks(*self.x_range)).items():
            x = self.x(value)
            parts.append(el("line.lk-gridline", x1=x, x2=x, y1=TOP, y2=bottom))
            parts.append(el("text.lk-tick", text, x=x, y=bottom + 16, text_anchor="middle"))
        for value, text in (self.y_ticks or named_ticks(*self.y_range)).items():
            y = self.y(value)
            parts.append(el("line.lk-gridline", x1=LEFT, x2=right, y1=y, y2=y))
            parts.append(el("text.lk-tick", text, x=LEFT - 6, y=y + 4, text_anchor="end"))
        beside = f"translate(13 {(TOP + bottom) // 2}) rotate(-90)"
        parts += [
            el("path.lk-axis", d=f"M{LEFT} {TOP}V{bottom}H{right}"),
            el("text", self.x_label, x=(LEFT + right) / 2, y=self.height - 5, text_anchor="middle"),
            el("text", self.y_label, transform=beside, text_anchor="middle"),
        ]
        label = label or f"{self.y_label} against {self.x_label}"
        return svg(self.width, self.height, parts, content, label=label, reading=reading)


def _share(value: float, low: float, high: float) -> float:
    return min(max(float(value - low) / (high - low), 0.0), 1.0) if high > low else 0.5


def named_ticks(low: float, high: float) -> dict[float, str]:
    """Round numbers between two bounds, each with its text."""
    return {value: f"{value:.6g}" for value in ticks(low, high)}
