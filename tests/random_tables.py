"""Small seeded tables with symbolic and numeric attributes, unknowns and noisy classes."""

import numpy as np
import pandas as pd

ROUTINES = ["ignore", "missing", "common", "fraction", "random", "anyvalue"]


def random_table(seed, unknown=0.15, rows=None):
    rng = np.random.default_rng(seed)
    n = rows or int(rng.integers(8, 26))
    X, signal = pd.DataFrame(), rng.normal(size=n)
    for a in range(rng.integers(2, 5)):
        numeric = rng.random() < 0.4
        values = np.array([0, 0.5, 1, 3, 4, 12]) if numeric else np.array(list("pqrs"), object)
        codes = rng.integers(rng.integers(2, len(values) + 1), size=n)
        signal += rng.normal(size=len(values))[codes]
        X[f"a{a}"] = pd.Series(values[codes]).mask(rng.random(n) < unknown)
    classes = list("xyz")[: rng.integers(2, 4)]
    return X, pd.Series(pd.qcut(signal, len(classes), labels=classes), name="y").astype(str)
