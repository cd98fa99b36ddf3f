"""One level of the beam: every specialisation of the star, counted, scored and ranked."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from learnkit.core.arithmetic import TOLERANCE, Bools, Floats
from learnkit.rules.engine.examples import Examples
from learnkit.rules.evaluation import Evaluation
from learnkit.rules.rule import UNKNOWN, Selector


@dataclass(slots=True, eq=False)
class Complex:
    """A conjunction of selectors, with its class and its score on the current examples."""

    selectors: tuple[Selector, ...]  # in the order in which the search added them
    admits: Bools
    label: int
    hits: float  # the covered weight of its class
    cover: float  # all the covered weight
    score: float
    parent: int = 0  # the rank of its parent in the star
    place: int = 0  # its column in its level's counts


class Candidates:
    """The specialisations of a star that cover enough and exclude something."""

    def __init__(
        self,
        star: list[Complex],
        counts: Floats,
        examples: Examples,
        target: int | None,
        evaluation: Evaluation,
        min_cover: float,
    ) -> None:
        """`counts` is classes × star × selectors, or just the target class and all the others."""
        self.star, self.examples, self.target = star, examples, target
        cover = counts.sum(axis=0)
        if target is None:
            hits = counts.max(axis=0)
        else:
            hits = counts[target if len(counts) == len(evaluation.prior) else 0]
        fewer = np.array([[parent.cover * (1 - TOLERANCE)] for parent in star])
        enough = max(min_cover - TOLERANCE, star[0].cover * TOLERANCE)
        self.found = ((hits >= enough) & (cover < fewer)).ravel().nonzero()[0]
        self.hits, self.cover = hits.take(self.found), cover.take(self.found)
        self._counts = counts
        by_class: Any = self.counts() if target is None or evaluation.needs_every_class else None
        self.labels: Any = target
        if target is None:
            self.labels = (by_class >= self.hits - TOLERANCE).argmax(axis=0)  # the first of a tie
        self.scores = evaluation(self.hits, self.cover, self.labels, by_class)

    def counts(self, places: int | slice = slice(None)) -> Floats:
        """The class counts of some candidates, a column each."""
        flat = self._counts.reshape(len(self._counts), -1)
        return np.maximum(flat.take(self.found[places], axis=1), 0)  # rounding can give -1e-16

    def ranked(self, allowed: Bools | None = None) -> Iterator[Complex]:
        """The candidates, best first, without the contradictory and the repeated ones."""
        language, seen, n_selectors = self.examples.language, set(), self._counts.shape[-1]
        for place in self._best_first(allowed):
            rank, number = divmod(self.found.item(place), n_selectors)
            parent, selector = self.star[rank], language.selectors[number]
            admits = parent.admits & language.admits(number)
            slots = admits.tobytes()
            possible = True in slots[language.known[language.column[selector.attribute]]]
            if slots not in seen and (possible or selector.operator == UNKNOWN):
                seen.add(slots)
                label = self.labels.item(place) if self.target is None else self.target
                numbers = self.hits.item(place), self.cover.item(place), self.scores.item(place)
                yield Complex((*parent.selectors, selector), admits, label, *numbers, rank, place)

    def _best_first(self, allowed: Bools | None) -> Iterator[int]:
        """By score, then cover, then the new selector, then the parent's rank."""
        scores, n_selectors = (self.scores / -TOLERANCE).round(), self._counts.shape[-1]
        order = scores.argsort()
        order = order if allowed is None else order[allowed[order]]
        scores, start = scores[order], 0
        while start < len(order):
            tied = order[start : scores.searchsorted(scores[start], "right")]
            if len(tied) > 1:
                cover = (self.cover[tied] / -TOLERANCE).round()
                tied = tied[np.lexsort((tied, self.found[tied] % n_selectors, cover))]
            yield from tied.tolist()
            start += len(tied)
