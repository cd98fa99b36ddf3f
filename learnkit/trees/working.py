"""The arithmetic of one test in words. Narration, pictures, questions and sheets all ask here."""

from learnkit.core.arithmetic import TOLERANCE, Floats, amount, fixed
from learnkit.trees.information import entropy, entropy_left, gain
from learnkit.trees.selecting import Scores

MOST_TERMS, MOST_WEIGHTS = 4, 8  # that a sum spells out


def sums(scores: Scores, a: int, counts: Floats) -> dict[str, str]:
    """Each number of the test on column a by its name. The last `counts` are the unknown cases'."""
    known, sizes = counts[:-1], counts.sum(axis=1)
    K, W = sizes[:-1].sum(), sizes.sum()
    terms = [f"{amount(n.sum())}/{amount(K)}\xa0×\xa0{bits(n)}" for n in known if n.any()]
    mean = " + ".join(terms) if len(terms) <= MOST_TERMS else "the mean entropy, by weight"
    left = fixed(float(entropy_left(known)))
    difference, gross = f"{bits(known.sum(axis=0))} − {left}", scores.gain[a] + scores.charge(a)
    reduced = f"{amount(K)}/{amount(W)} × ({difference})"
    gains = {difference: gain(known), reduced: K / W * gain(known)}
    lines = {"entropy left": f"{mean} = {left}", "gain": _written(gains, gross)}
    if scores.charge(a):
        lines["charge"] = scores.charge_text(a)
        lines["net gain"] = f"{fixed(gross)} − {fixed(scores.charge(a))} = {fixed(scores.gain[a])}"
    if scores.admissible(a):
        splits = {f"entropy of {_odds(each)}": entropy(each) for each in (sizes[:-1], sizes)}
        lines |= {"split": _written(splits, scores.split[a]), "ratio": ratio_text(scores, a)}
    return lines


def _written(sums: dict[str, Floats], number: float) -> str:
    """A letter may score in its own way, so a sum is written only if it gives the number."""
    for text, value in sums.items():
        if abs(value - number) < TOLERANCE:
            return f"{text} = {fixed(number)}"
    return fixed(number)


def ratio_text(scores: Scores, a: int) -> str:
    """A test's gain over its split information."""
    return f"{fixed(scores.gain[a])} / {fixed(scores.split[a])} = {fixed(scores.ratio(a))}"


def bits(counts: Floats) -> str:
    """The entropy of some counts."""
    return fixed(float(entropy(counts)))


def _odds(sizes: Floats) -> str:
    sizes = sizes[sizes > 0]
    if len(sizes) > MOST_WEIGHTS:
        return f"the {len(sizes)} weights"
    return " : ".join(map(amount, sizes))
