"""Weighted examples, and the counting that rules and trees both need."""

from collections import defaultdict
from collections.abc import Iterable
from random import Random
from typing import Any, NamedTuple

Value = Any  # a number, a symbol (any text, even "7"), or None for an unknown
Label = Any  # a class
Row = dict[str, Value]  # the attributes, without the class
Counts = dict[Value, float]  # the weight of each value, or of each class

CLOSE = 1e-9  # Sums of fractions are not exact, so numbers as close as this are equal.


class Example(NamedTuple):
    row: Row
    label: Label = None  # A new case, which is to be classified, has none.
    weight: float = 1  # Every count is a sum of weights.

    def filled(self, attribute: str, value: Value) -> "Example":
        return Example({**self.row, attribute: value}, self.label, self.weight)


class Training:
    """The training examples, their classes, and the known values of each attribute."""

    def __init__(self, examples: list[Example]) -> None:
        if not examples or any(e.row.keys() != examples[0].row.keys() for e in examples):
            raise ValueError("Give at least one row, and the same attributes in every row.")
        cells = [value for e in examples for value in (*e.row.values(), e.label)]
        if any(value != value or value in ("?", "") for value in cells):  # Only NaN != NaN.
            raise ValueError("Write an unknown as None, not as NaN, '?' or ''. A class is known.")
        self.examples = examples
        self.classes = sorted({e.label for e in examples})
        known = {attribute: list(frequencies(examples, attribute)) for attribute in examples[0].row}
        self.values = {attribute: values for attribute, values in known.items() if values}
        self.chance = Random(0)

    def counts(self, examples: list[Example]) -> Counts:
        return {label: total(e for e in examples if e.label == label) for label in self.classes}

    def new_case(self, row: Row) -> Example:
        """A symbol that no training example has is unknown too."""
        case = Example(row)
        for attribute, values in self.values.items():
            value = row[attribute]
            if value != value or not (is_numeric(values) or value in values):  # NaN, or unseen
                case = case.filled(attribute, None)
        return case


def total(examples: Iterable[Example]) -> float:
    return sum(example.weight for example in examples)


def frequencies(examples: list[Example], attribute: str, label: Label = None) -> Counts:
    """Bruha, section 2: the weight of each known value, over all classes or within one."""
    known = [e for e in examples if e.row[attribute] is not None]
    of_class = [e for e in known if e.label == label]
    F: Counts = defaultdict(float)
    for example in of_class or known:  # A class with no known value uses those of all classes.
        F[example.row[attribute]] += example.weight
    return dict(sorted(F.items()))


def shares(counts: Counts) -> Counts:
    return {key: count / sum(counts.values()) for key, count in counts.items()}


def highest(counts: Counts) -> Value:
    """The value or class with the highest count. A tie goes to the first."""
    return next(key for key, count in counts.items() if count > max(counts.values()) - CLOSE)


def is_numeric(values: Iterable[Value]) -> bool:
    return all(isinstance(value, int | float) and not isinstance(value, bool) for value in values)


def midpoint(low: float, high: float) -> float:
    return float(f"{(low + high) / 2:.12g}")  # 0.15, and not 0.15000000000000002


def median(F: Counts) -> float:
    """Midway between the values that have at most half of the weight on each side."""
    half = sum(F.values()) / 2 + CLOSE
    not_too_high = [value for value in F if sum(F[v] for v in F if v < value) <= half]
    not_too_low = [value for value in F if sum(F[v] for v in F if v > value) <= half]
    return midpoint(min(not_too_low), max(not_too_high))


def in_intervals(examples: list[Example], attribute: str, equal: str = "width") -> list[Example]:
    """Cut a number into ten intervals of equal width or weight. Its median stands for each."""
    F = frequencies(examples, attribute)
    if not is_numeric(F) or len(F) == 1:
        return examples
    intervals: dict[int, Counts] = defaultdict(dict)
    for value in F:
        place = (value - min(F)) / (max(F) - min(F))
        if equal == "weight":
            place = (sum(F[v] for v in F if v < value) + F[value] / 2) / sum(F.values())
        intervals[min(int(10 * place + CLOSE), 9)][value] = F[value]
    medians = {value: median(interval) for interval in intervals.values() for value in interval}
    return [e.filled(attribute, medians.get(e.row[attribute])) for e in examples]
