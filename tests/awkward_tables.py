"""Tables that are hard to draw."""

import numpy as np
import pandas as pd

SCRIPT = "</script><img src=x onerror=document.title='broken'>"
NAMES = ["<=50K", '<b>&"x"', SCRIPT, "$x_1$", "größe", "=1+1"]


def hostile(rows=24):
    """Every name, value, label and row label looks like markup or a formula."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame({name: rng.choice(NAMES[:4], rows) for name in NAMES[2:]}, dtype=object)
    y = X[SCRIPT].rename(NAMES[1])
    X[NAMES[0]], X[NAMES[1]] = rng.integers(9, size=(2, rows)).astype(float)
    X = X.mask(rng.random(X.shape) < 0.1)
    X.index = y.index = pd.Index([f"<u>{i}" for i in range(rows)], name=SCRIPT)
    return X, y


def twenty_classes(rows):
    y = pd.Series([f"kind {chr(65 + i % 20)}" for i in range(rows)], name="kind")
    i = np.arange(rows) % 20
    X = pd.DataFrame({"a": (i // 5).astype(float), "b": (i % 5).astype(float)})
    return X.mask(np.random.default_rng(0).random(X.shape) < 0.05), y
