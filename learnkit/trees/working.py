"""The arithmetic of one test in words. Narration, pictures, questions and sheets all ask here."""

from typing import NamedTuple

import numpy as np

from learnkit.core.arithmetic import TOLERANCE, Floats, amount, fixed
from learnkit.trees.information import entropy, entropy_left, gain
from learnkit.trees.selecting import Scores

MOST_TERMS, MOST_WEIGHTS = 4, 8  # that a sum spells out


class Working(NamedTuple):
    """How the test on column `a` was scored, as one works it by hand."""

    scores: Scores
    a: int
    counts: Floats  # the classes in each outcome, and last among the unknown cases
    letter: str  # the one that evaluated

    def sums(self) -> dict[str, str]:
        """Each number by its name, as `sum = result`."""
        scores, a, known = self.scores, self.a, self.counts[:-1]
        sizes = self.counts.sum(axis=1)
        K, W = sizes[:-1].sum(), sizes.sum()
        terms = [f"{amount(n.sum())}/{amount(K)}\xa0×\xa0{bits(n)}" for n in known if n.any()]
        mean = " + ".join(terms) if len(terms) <= MOST_TERMS else "the mean entropy, by weight"
        left = fixed(float(entropy_left(known)))
        difference = f"{bits(known.sum(axis=0))} − {left}"
        gains = {
            difference: gain(known),
            f"{amount(K)}/{amount(W)} × ({difference})": K / W * gain(known),
        }
        splits = {f"entropy of {_odds(each)}": entropy(each) for each in (sizes[:-1], sizes)}
        gross = scores.gain[a] + scores.charge(a)
        sums = {"entropy left": f"{mean} = {left}", "gain": self._written(gains, gross)}
        if charge := scores.charge_text(a):
            sums["charge"] = charge
            sums["net gain"] = (
                f"{fixed(gross)} − {fixed(scores.charge(a))} = {fixed(scores.gain[a])}"
            )
        if scores.admissible(a):
            sums["split"] = self._written(splits, scores.split[a])
            sums["ratio"] = ratio_text(scores, a)
        return sums

    def _written(self, sums: dict[str, Floats], number: float) -> str:
        """A letter may score in its own way, so a sum is written only if it gives the number."""
        for text, value in sums.items():
            if abs(value - number) < TOLERANCE:
                return f"{text} = {fixed(number)}"
        return f"{fixed(number)}, by letter {self.letter}"


def ratio_text(scores: Scores, a: int) -> str:
    """A test's gain over its split information."""
    return f"{fixed(scores.gain[a])} / {fixed(scores.split[a])} = {fixed(scores.ratio(a))}"


def bits(counts: Floats) -> str:
    """The entropy of some counts."""
    return fixed(float(entropy(counts)))


def _odds(sizes: Floats) -> str:
    sizes = sizes[np.nonzero(sizes)]
    if len(sizes) > MOST_WEIGHTS:
        return f"the {len(sizes)} weights"
    return " : ".join(map(amount, sizes))
