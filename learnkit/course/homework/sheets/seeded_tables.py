"""A small table for each seed. A released seed keeps its table, so never reorder the draws."""

from hashlib import sha256
from itertools import product

import numpy as np
import pandas as pd

from learnkit.core.coding import as_frame, as_labels
from learnkit.core.parameters import check_number

Examples = tuple[pd.DataFrame, pd.Series]
SEEDLINGS = {
    "soil": ["clay", "loam", "sand"],
    "light": ["dim", "shade", "sun"],
    "water": ["little", "plenty"],
}


def seeded_table(
    X: pd.DataFrame, y: pd.Series, seed: int | str, rows: int, unknowns: int
) -> Examples:
    """Some rows of X and y, or of an invented table, with some more cells made unknown."""
    random = np.random.default_rng(list(sha256(str(seed).encode()).digest()))
    if X is None:
        X, y = _seedlings(rows, random)
    X = as_frame(X)
    labels = as_labels(y, len(X))
    check_number("rows", rows, 2, len(X), whole=True)
    check_number("unknowns", unknowns, 0, rows, whole=True)
    chosen = _draw(labels, rows, random)
    X = X.iloc[chosen].reset_index(drop=True)
    known = X.notna().to_numpy()
    hidden = np.zeros(X.shape, bool)
    for row in random.permutation(np.flatnonzero(known.any(axis=1)))[:unknowns]:
        hidden[row, random.choice(np.flatnonzero(known[row]))] = True  # one to a row
    return X.mask(hidden), pd.Series(labels[chosen], name=getattr(y, "name", None))


def _seedlings(rows: int, random: np.random.Generator) -> Examples:
    """Pots that all differ. Two hidden rules, of one selector and of two, say which sprout."""
    pots = np.array(list(product(*SEEDLINGS.values())))
    column = dict(zip(SEEDLINGS, pots.T, strict=True))
    check_number("rows", rows, 4, len(pots), whole=True)
    while True:
        names = random.permutation(list(SEEDLINGS))
        a, b, c = (column[name] == random.choice(SEEDLINGS[name]) for name in names)
        y = np.where((a | (b & c)) ^ bool(random.integers(2)), "yes", "no")
        chosen = _draw(y, rows, random)
        # No one attribute may give the class away: some value of each must meet both classes.
        if all(len(set(zip(x, y[chosen], strict=True))) > len(set(x)) for x in pots[chosen].T):
            X = pd.DataFrame(pots[chosen].tolist(), columns=list(SEEDLINGS))
            return X, pd.Series(y[chosen].tolist(), name="sprouts")


def _draw(labels: np.ndarray, rows: int, random: np.random.Generator) -> np.ndarray:
    """Positions of rows, as evenly from each class as the table allows."""
    shuffled = random.permutation(len(labels))
    turn = pd.Series(shuffled).groupby(labels[shuffled], sort=False).cumcount()
    return random.permutation(shuffled[np.argsort(turn, kind="stable")[:rows]])
