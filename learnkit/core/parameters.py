"""Checks of parameters, whose errors say what would be valid."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

from numpy.random import RandomState
from sklearn.utils import check_random_state

from learnkit.core.messages import Option, refusal

Seed = int | RandomState | None


def check_choice(name: str, value: object, choices: Collection[object], also: str = "") -> None:
    """Refuse a value that is not one of the choices."""
    if value not in list(choices):
        listed = ", ".join(map(repr, choices)) + (f", or {also}" if also else "")
        raise refusal(Option(name, value), f" is not valid. Choose from: {listed}.")


def check_number(
    name: str, value: Any, low: float, high: float = math.inf, *, whole: bool = False
) -> None:
    """Refuse a value that is not a number from low to high."""
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and math.isfinite(value) and low <= value <= high):
        span = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
        kind = "whole number" if whole else "number"
        raise refusal(Option(name, value), f" is not valid. Give a {kind} {span}.")


def as_seed(random_state: Seed) -> int:
    """One whole number from which all of a fit's random draws follow."""
    if isinstance(random_state, Integral):
        check_number("random_state", random_state, 0, 2**32 - 1, whole=True)
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))
