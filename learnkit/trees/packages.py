"""A package is three letters: one answer to each of the three problems of unknown values."""

from itertools import product
from typing import Any

LETTERS = {
    "evaluating": {
        "i": "ignore the cases whose value is unknown",
        "r": "reduce the gain by their share",
        "s": "fill in their values by Shapiro's tree",
        "c": "fill in the most common value",
    },
    "partitioning": {
        "i": "ignore the case",
        "s": "follow Shapiro's tree",
        "c": "follow the most common value",
        "p": "draw one branch, with probability by its weight",
        "f": "send a fraction to each branch",
        "a": "send the whole case to all branches",
        "u": "give unknowns a branch of their own",
    },
    "classifying": {
        "u": "take the branch for unknowns",
        "s": "follow Shapiro's tree",
        "c": "follow the most common value",
        "f": "explore all branches and combine the results",
        "h": "halt and take this node's classes",
    },
}

PACKAGES = tuple(
    evaluating + partitioning + classifying
    for evaluating, partitioning, classifying in product(*LETTERS.values())
    if (partitioning == "u") == (classifying == "u")
)


def check_package(package: Any) -> None:
    """Refuse anything but a valid package, and explain the letters."""
    if isinstance(package, str) and package in PACKAGES:
        return
    lines = [f"package={package!r} is not valid. Give three letters, such as 'rff'."]
    for place, problem in zip(("First", "Second", "Third"), LETTERS, strict=True):
        lines.append(f"{place} letter, for {problem}:")
        lines += [f"  {letter}  {meaning}" for letter, meaning in LETTERS[problem].items()]
    lines.append("The second and third letters are u together or not at all.")
    raise ValueError("\n".join(lines))
