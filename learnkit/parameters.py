"""Checks of parameters, whose errors say what would be valid."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any


def check_choice(name: str, value: Any, choices: Collection[Any], also: str = "") -> None:
    """Refuse a value that is not one of the choices."""
    if value not in list(choices):
        listed = ", ".join(map(repr, choices)) + (f", or {also}" if also else "")
        raise ValueError(f"{name}={value!r} is not valid. Choose from: {listed}.")


def check_number(
    name: str, value: Any, low: float, high: float = math.inf, *, whole: bool = False
) -> None:
    """Refuse a value that is not a number from low to high."""
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and math.isfinite(value) and low <= value <= high):
        span = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
        raise ValueError(
            f"{name}={value!r} is not valid. Give a {'whole ' if whole else ''}number {span}."
        )
