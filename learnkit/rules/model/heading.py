"""The first line of printed rules, which says how to count them again in the same way."""

from __future__ import annotations

import ast
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from learnkit.core.arithmetic import TOLERANCE, amount, plural
from learnkit.rules.routines import Neighbours

if TYPE_CHECKING:
    from learnkit.rules.model.fitted import RuleModel

HEADING = re.compile(r"[\s\ufeff]*\w+ with routine (\w+): \d+ (ordered|unordered) rules?\b(.*)")
# The options that change the counts or the votes, with their defaults. `k` is that of Neighbours.
OPTIONS = {
    "class_weight": None,
    "class_sensitive": True,
    "min_piece": 0.001,
    "random_state": 0,
    "k": 10,
}


def write(model: RuleModel) -> str:
    """The routine, the kind of list, and each option that is not at its default."""
    rules = plural(len(model.rules_), "ordered rule" if model.ordered_ else "unordered rule")
    parts = [f"{type(model).__name__} with routine {model.treatment_.name}: {rules}"]
    if model.dropped_weight_ > TOLERANCE:
        parts.append(f"it dropped weight {amount(model.dropped_weight_)}")
    options = model._options()
    options["random_state"] = 0 if model.routine_.alike else model.treatment_.seed
    options["k"] = model.routine_.k if isinstance(model.routine_, Neighbours) else OPTIONS["k"]
    if isinstance(weights := options["class_weight"], Mapping):
        # A class is named by its text, so that the line can be read whatever type the classes have.
        text_of = {label: str(label) for label in model.classes_.tolist()}
        options["class_weight"] = {text_of.get(c, str(c)): float(weights[c]) for c in weights}
    for name, value in options.items():
        if value != OPTIONS[name]:
            parts.append(f"{name}={value!r}" if isinstance(value, str) else f"{name}={value}")
    return "; ".join(parts)


def options_in(text: str) -> dict[str, Any]:
    """The options that the heading of a text names. They are parsed, and never run."""
    heading = HEADING.match(text)
    # A semicolon within the quotes of a class does not end an option.
    named = rf"; ({'|'.join(OPTIONS)})=(\{{.*\}}|[^;#]*)"
    try:
        return {n: ast.literal_eval(v) for n, v in re.findall(named, heading[3] if heading else "")}
    except (SyntaxError, ValueError, TypeError, MemoryError, RecursionError):
        raise ValueError(
            "An option in the first line cannot be read. Mend it or delete it."
        ) from None
