"""How a study's numbers are put into words."""

import math
from typing import Any

import pandas as pd

ALPHA = 0.05
UNITS = {
    "accuracy": "accuracy (%)",
    "error": "error (%)",
    "size": "rules or leaves",
    "fits": "classifiers trained",
    "seconds": "CPU seconds",
}
PERCENTAGES = ("accuracy", "error")


def unit_of(study: Any, measure: str | None = None) -> str:
    """What a measure of a study is called. A score goes by the name of its scoring."""
    return UNITS.get(measure or study.measure, study.scoring)


def decimals_of(study: Any) -> int:
    """Percentages get one decimal. Most scores lie between 0 and 1, and get three."""
    return 3 if study.scoring else 1


def figure(number: float, decimals: int = 1) -> str:
    """A number, or a dash where there is none."""
    return "–" if math.isnan(number) else f"{number + 1e-12:z.{decimals}f}".replace("-", "−")


def signed(number: float, decimals: int = 1) -> str:
    """A difference.

    >>> signed(0.26), signed(-1.0), signed(-0.01)
    ('+0.3', '−1.0', '0.0')
    """
    return ("+" if round(number + 1e-12, decimals) > 0 else "") + figure(number, decimals)


def p_value(p: float) -> str:
    """A p-value that is never rounded to zero."""
    return "<0.001" if p < 0.001 else figure(p, 3)


def rate_name(rate: float) -> str:
    """An unknown rate.

    >>> rate_name(0.3), rate_name(0.025)
    ('30%', '2.5%')
    """
    return f"{100 * rate:g}%"


def group_name(by: str, value: Any) -> str:
    """A set's name, or a rate."""
    return rate_name(value) if by == "rate" else str(value)


def verdict(test: pd.Series) -> tuple[str, str]:
    """What a row of `Study.tests` says of its learner, and the tone to say it in."""
    if math.isnan(test["p"]):
        return "needs two splits", "plain"
    if test["p"] >= ALPHA:
        return "within noise", "plain"
    word, tone = ("better", "good") if test["difference"] > 0 else ("worse", "bad")
    return (word, tone) if test["corrected_p"] < ALPHA else (f"{word} by the plain test", "accent")


def significance(test: pd.Series) -> str:
    """A row of `Study.tests` as a sentence on its difference."""
    if math.isnan(test["p"]):
        return "One split cannot tell that from noise."
    plain, corrected = (
        "p\xa0<\xa00.001" if p < 0.001 else f"p\xa0=\xa0{figure(p, 3)}"
        for p in (test["p"], test["corrected_p"])
    )
    says = "That is within noise"
    if test["p"] < ALPHA:
        who = "Both tests call" if test["corrected_p"] < ALPHA else "Only the plain test calls"
        says = f"{who} that significant"
    return f"{says} (plain {plain}, corrected {corrected})."


def cut(name: str, most: int = 24) -> str:
    """A name that fits beside an axis. Its end is kept, since that is where names differ."""
    return name if len(name) <= most else f"{name[: most // 2 - 1]}…{name[-most // 2 :]}"
