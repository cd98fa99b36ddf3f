"""Why a model gave one prediction: a chain of reasons that opens level by level."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from learnkit.core.arithmetic import exact
from learnkit.core.display import still
from learnkit.core.finding import changed, nearest, single_changes, to_find_out
from learnkit.core.messages import listed, quietly

MOST_UNKNOWNS = 2  # that get sentences of their own


@dataclass(frozen=True, eq=False)
class Reason:
    """One link of the chain, with the reasons beneath it."""

    kind: str  # rule, default, path, unknown, decision or note
    text: str
    because: tuple["Reason", ...] = ()
    label: Any = None  # the class that it speaks for, if any
    share: float | None = None  # how much of the case came this way
    attribute: Any = None  # the column that it is about, if any
    detail: Any = None  # the Rule, path or base Explanation behind it, for the views

    def walk(self, depth: int = 0) -> Iterator[tuple[int, "Reason"]]:
        """This reason and all those beneath it, each with its depth."""
        yield depth, self
        for reason in self.because:
            yield from reason.walk(depth + 1)

    def __str__(self) -> str:
        return "\n".join(f"{'  ' * depth}- {reason.text}" for depth, reason in self.walk())

    __repr__ = __str__


@dataclass(frozen=True, eq=False)
class Explanation:
    """A `prediction`, each class's share of the vote as `proba`, and the `reasons` for it."""

    prediction: Any
    proba: pd.Series
    reasons: tuple[Reason, ...]
    row: pd.Series
    model: Any

    @property
    def sureness(self) -> str:
        """The share of the vote and, if it was measured, the probability."""
        words = f"with {self.proba.max():.0%} of the vote"
        if self.model.calibration_:
            with quietly():
                chance = self.model.chances(self._case).iloc[0][self.prediction]
            words += f"; its probability is {min(chance, 0.99):.2f}, as measured on unseen rows"
        return words

    @cached_property
    def changes(self) -> pd.DataFrame:
        """The class that the row would get with each single change."""
        return single_changes(self.model, self._case)

    @cached_property
    def unknowns(self) -> list[str]:
        """Sentences on the unknown cells that are worth finding out, the most useful first."""
        sentences: list[str] = []
        others = []
        for name in to_find_out(self.model, self._case)[0]:
            changes = self.changes[self.changes["attribute"] == name]
            if changes["other"].any() and len(sentences) < MOST_UNKNOWNS:
                sentences.append(self._if_known(changes))
            else:
                others.append(str(name))
        if others:
            how = "also depends on" if sentences else "can change with several of"
            sentences.append(f"The class {how} these unknown cells: {', '.join(others)}.")
        return sentences

    @cached_property
    def near_miss(self) -> str:
        """The nearest change of a known cell that gives another class, and the rule that fires."""
        change = nearest(self.changes).query("distance > 0")[:1]
        if change.empty:
            return ""
        name, value, label = change.iloc[0][["attribute", "value", "prediction"]]
        was, value = (exact(v) if isinstance(v, float) else v for v in (self.row[name], value))
        words = f"If {name} were {value} and not {was}, the class would be {label}."
        # Position 0 is the row as it is, so what is left at position 1 has newly fired.
        lines = self.model.deciders(changed(self._case, change)).drop_duplicates("rule")
        for line in lines[lines["class"] == label].itertuples():
            if line.position and line.text.startswith("IF"):
                rule = f"Rule {line.rule}" if hasattr(self.model, "rules_") else "This rule"
                return f"{words} {rule} nearly fired: {line.text}"
        return words

    @cached_property
    def _case(self) -> pd.DataFrame:
        return self.model._case(self.row)

    def _if_known(self, changes: pd.DataFrame) -> str:
        """The two likeliest ways in which one unknown cell would give another class."""
        pieces, labels = changes["pieces"].iloc[0], changes["prediction"]
        # Neighbouring intervals with one class are joined, and so are all symbols with one class.
        runs = labels.ne(labels.shift()).cumsum() if pieces.cuts else labels
        ways = [way for _, way in changes[changes["other"]].groupby(runs)]
        words = [f"{self.model._why_unknown(self._case, pieces.column)}."]
        for way in sorted(ways, key=lambda way: -way["share"].sum())[:2]:
            first, last = way["piece"].iloc[[0, -1]]
            bounds = [f"above {exact(pieces.cuts[first - 1])}"] if pieces.cuts and first else []
            bounds += [f"up to {exact(cut)}" for cut in pieces.cuts[last : last + 1]]
            where = " and ".join(bounds).capitalize() or f"With {listed(way['value'])}"
            if len(way) == len(changes):
                where = "With any known value"
            sentence = f"{where} the class would be {way['prediction'].iloc[0]}"
            if any(pieces.rows):
                sentence += f"; {way['share'].sum():.0%} of the training rows are there"
            words.append(f"{sentence}.")
        return " ".join(words)

    def __str__(self) -> str:
        head = f"{self.proba.name} = {self.prediction}, {self.sureness}"
        return "\n".join([head, *self.unknowns, *map(str, self.reasons), self.near_miss]).rstrip()

    __repr__ = __str__

    def _repr_html_(self) -> str:
        return still(self)
