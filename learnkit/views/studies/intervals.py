"""Where a summary's means and their 95% intervals stand, in SVG and in matplotlib alike."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from learnkit.studies.words import cut, group_name
from learnkit.views.kit.axes import padded

Point = tuple[float, float]
# The width in pixels and the opacity of each bar: thin by the corrected test, thick by the plain.
BARS = {"corrected_margin": (1.3, 1.0), "margin": (6.0, 0.45)}


class Chart:
    """A summary along the rates, set by set, or learner by learner."""

    def __init__(self, summary: pd.DataFrame) -> None:
        if summary.index.nlevels > 2:
            raise ValueError(
                "A plot goes by 'rate' or by 'set', not both. Use select for the other."
            )
        if summary.index.names[0] == "set" and len(summary.index.unique("set")) == 1:
            summary = summary.droplevel("set")
        self.summary, self.by = summary, summary.index.names[0]
        groups = summary.index.unique(self.by)
        self.places = np.array(groups if self.by == "rate" else range(len(groups)), float)
        self.names = [cut(group_name(self.by, group)) for group in groups]
        self.room = min(np.diff(self.places), default=1.0)
        self.extent = self.places[0] - self.room / 2, self.places[-1] + self.room / 2

    def series(self) -> Iterator[pd.DataFrame]:
        """Each learner's rows, indexed by place. In a rate or a set, they stand side by side."""
        if self.by == "learner":
            yield self.summary.set_axis(self.places)
            return
        learners = self.summary.index.unique("learner")
        for r, learner in enumerate(learners):
            aside = 0.6 * self.room * ((r + 0.5) / len(learners) - 0.5)
            yield self.summary.xs(learner, level="learner").set_axis(self.places + aside)


def span(summary: pd.DataFrame, *also: float, percent: bool = False) -> Point:
    """A range that holds every mean of a summary, its intervals and some more values.

    With few splits an interval can pass 100%, and a range of percentages does not follow it.
    """
    margin = summary["corrected_margin"].fillna(0)
    values = np.r_[summary["mean"] - margin, summary["mean"] + margin, also]
    known = values[np.isfinite(values)].round(6)
    known = known.clip(0, 100) if percent else known
    return padded(known.min(), known.max()) if len(known) else (0.0, 1.0)
