"""How good is a complex? Each function scores many at once: a column of counts for each.

`cover` is the weight that a complex covers, and `hits` is the part that has its class, `label`.
Precision is hits / cover. `prior` is each class's share of the training set.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from scipy.special import chdtri, xlogy

from learnkit.core.arithmetic import TOLERANCE, Floats, Ints, amount, first_max, fixed
from learnkit.rules.rule import Selector

EVALUATIONS = ("laplace", "m-estimate", "entropy")
Counts = TypeVar("Counts", float, Floats)  # of one complex, or of many


def laplace(hits: Counts, cover: Counts, n_classes: int) -> Counts:
    """Precision, after adding one imaginary example of each class."""
    return (hits + 1) / (cover + n_classes)


def m_estimate(hits: Counts, cover: Counts, prior: Counts, m: float) -> Counts:
    """Precision, after adding m imaginary examples spread like the training set."""
    return (hits + m * prior) / (cover + m)


def negated_entropy(counts: Floats) -> Floats:
    """0 for a pure complex, and lower the more its classes are mixed."""
    p = counts / counts.sum(axis=0)
    return xlogy(p, p).sum(axis=0) / np.log(2)  # xlogy(x, y) is x × ln y, and 0 if x is 0.


def likelihood_ratio(counts: Floats, population: Floats) -> Floats:
    """G: how far the covered counts are from the same total spread like the population."""
    present = population > 0
    observed = counts[present]
    expected = np.multiply.outer(population[present] / population.sum(), counts.sum(axis=0))
    return 2 * xlogy(observed, observed / expected).sum(axis=0)


def critical_value(significance: float, n_classes: int) -> float:
    """The value that G passes by chance with probability `significance`, by the chi-square law."""
    return float(chdtri(max(n_classes - 1, 1), significance))


@dataclass(frozen=True, eq=False)
class Evaluation:
    """One of the evaluation functions, or the user's own, set up for one training set."""

    method: str | Callable[[Floats], float]
    prior: Floats
    m: float = 2

    @property
    def name(self) -> str:
        if isinstance(self.method, str):
            return self.method
        return getattr(self.method, "__name__", "own function")

    @property
    def needs_every_class(self) -> bool:
        """Whether the score needs the count of each class, and not only `hits` and `cover`."""
        return self.method not in ("laplace", "m-estimate")

    def __call__(self, hits: Any, cover: Any, label: Any, counts: Any = None) -> Any:
        """Score complexes that cover `hits` of their class `label` among `cover` in all."""
        if self.method == "laplace":
            return laplace(hits, cover, len(self.prior))
        if self.method == "m-estimate":
            return m_estimate(hits, cover, self.prior[label], self.m)
        if self.method == "entropy":
            return negated_entropy(counts)
        return self._own(counts, label)

    def of(self, counts: Floats, label: int | None = None) -> float:
        """The score of one complex, for the given class or for its majority."""
        label = int(first_max(counts)) if label is None else label
        if not counts.any():
            return -np.inf
        scores = self(counts[label], counts.sum(), label, counts[:, None])
        return float(np.ravel(scores)[0])

    def if_pure(self, hits: float, label: int) -> float:
        """The score of a complex that covers this much of one class and nothing else."""
        if self.needs_every_class:
            return self.of(hits * (np.arange(len(self.prior)) == label), label)
        return self(hits, hits, label)

    def price(self, selectors: Sequence[Selector]) -> float:
        """What a complex pays for its selectors. Only pruning charges for them."""
        return 0

    @property
    def formula(self) -> str:
        """How any complex is scored, in words that are enough to do it."""
        if self.method == "entropy":
            return "A score is the sum of p × log2(p) over the class shares p of the complex."
        if callable(self.method):
            return f"A score is {self.name} of the class counts, with the complex's class first."
        legend = "where a complex covers the weight cover, and positives is the part in its class"
        if self.method == "m-estimate":
            legend += ". The prior is that class's share of all the examples"
        return f"A score is {self._ratio('positives', 'cover', 'prior')}, {legend}."

    def working(self, counts: Floats, label: int) -> str:
        """The formula of one complex's score, with its numbers filled in."""
        cover = amount(counts.sum())
        if self.method == "entropy":
            shares = [f"{amount(n)}/{cover}" for n in counts if n > TOLERANCE]
            return " + ".join(f"{p} × log2({p})" for p in shares)
        if callable(self.method):
            ordered = [counts[label], *np.delete(counts, label)]
            return f"{self.name}([{', '.join(map(amount, ordered))}])"
        return self._ratio(amount(counts[label]), cover, amount(self.prior[label]))

    def _ratio(self, hits: str, cover: str, prior: str) -> str:
        if self.method == "laplace":
            return f"({hits} + 1) / ({cover} + {len(self.prior)})"
        return f"({hits} + {amount(self.m)} × {prior}) / ({cover} + {amount(self.m)})"

    def arithmetic(self, counts: Floats, label: int) -> str:
        """The working with its result."""
        return f"{self.working(counts, label)} = {fixed(self.of(counts, label))}"

    def _own(self, counts: Floats, label: int | Ints) -> Floats:
        """Call the user's function once for each distinct set of counts, its own class first."""
        assert callable(self.method)
        is_other_class = np.arange(len(counts))[:, None] != label
        order = np.argsort(is_other_class, axis=0, kind="stable")
        ordered = np.take_along_axis(counts, order, axis=0).round(12) + 0.0  # -0.0 becomes 0.0.
        distinct, which = np.unique(ordered.T, axis=0, return_inverse=True)
        scores = np.empty(len(distinct))
        for i, row in enumerate(distinct):
            score = self.method(row.copy())
            if not isinstance(score, int | float | np.number) or np.isnan(score):
                raise ValueError(
                    f"The evaluation function gave {score!r} for the counts {row.tolist()}. "
                    "It must return one number, higher for a better complex."
                )
            scores[i] = score
        return scores[which.ravel()]
