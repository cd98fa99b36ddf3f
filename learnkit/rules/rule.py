"""Selectors, and the rules that are made of them."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from learnkit.core.arithmetic import TOLERANCE, Floats, exact
from learnkit.core.coding import code_cases, select_columns
from learnkit.core.table import counts_text

if TYPE_CHECKING:
    from learnkit.rules.engine.treatment import Treatment

UNKNOWN, KNOWN = "is unknown", "is known"
BOUNDS = ("<=", ">")


@dataclass(frozen=True, slots=True)
class Selector:
    """One condition on one attribute, such as `outlook = sunny` or `pulse > 61`."""

    attribute: Hashable
    operator: str  # =, !=, <=, >, is unknown or is known
    value: Any = None  # a value of the attribute, or a threshold if it is a number

    @property
    def value_text(self) -> str:
        threshold = self.operator in BOUNDS and isinstance(self.value, float | np.floating)
        return exact(self.value) if threshold else str(self.value)

    def __str__(self) -> str:
        if self.operator in (UNKNOWN, KNOWN):
            return f"{self.attribute} {self.operator}"
        return f"{self.attribute} {self.operator} {self.value_text}"

    __repr__ = __str__


@dataclass(frozen=True, eq=False)
class Rule:
    """IF all the `selectors` hold THEN `label`. The default rule has no selectors."""

    selectors: tuple[Selector, ...]
    target: int  # the position of its class
    tally: Floats  # the covered weight of each class
    score: float
    treatment: Treatment  # the fitted routine, with the names of the attributes and classes

    @property
    def label(self) -> Hashable:
        """The class that the rule concludes."""
        return self.treatment.classes[self.target]

    @property
    def counts(self) -> pd.Series:
        """The training weight that the rule covers, by class."""
        return pd.Series(self.tally, self.treatment.classes, name="count", copy=True)

    @property
    def outweighed(self) -> bool:
        """Whether it covers more of another class than of its own."""
        return bool(self.tally.max() > self.tally[self.target] + TOLERANCE)

    @property
    def text(self) -> str:
        """The rule without its counts."""
        conclusion = f"{self.treatment.target} = {self.label}"  # This target is a column name.
        if not self.selectors:
            return f"OTHERWISE {conclusion}"
        return f"IF {complex_text(self.selectors)} THEN {conclusion}"

    def covers(self, X: ArrayLike) -> pd.Series:
        """The share of each row that the rule matches, with unknowns treated as in classifying."""
        attributes = self.treatment.attributes
        rows = select_columns(X, [attribute.name for attribute in attributes], True, "the rule")
        cases, _ = self.treatment.for_classifying(code_cases(rows, attributes), self.selectors)
        return pd.Series(cases.shares(self.selectors), rows.index, name="share")

    def __str__(self) -> str:
        return f"{self.text}  [{counts_text(self.tally, self.treatment.classes)}]"

    __repr__ = __str__


def conditions(selectors: Sequence[Selector]) -> list[str]:
    """The selectors as text, with two bounds on one attribute joined into an interval."""
    lower = {s.attribute: s for s in selectors if s.operator == ">"}
    upper = {s.attribute: s for s in selectors if s.operator == "<="}
    texts: dict[Hashable, str] = {}
    for s in selectors:
        low, high = lower.get(s.attribute), upper.get(s.attribute)
        if low and high and s in (low, high):
            texts[low] = f"{low.value_text} < {high}"
        else:
            texts[s] = str(s)
    return list(texts.values())


def complex_text(selectors: Sequence[Selector]) -> str:
    """A conjunction of selectors as text. The empty complex holds for every example."""
    return " and ".join(conditions(selectors)) or "true"
