"""Small tables for the tests of trees."""

import numpy as np
import pandas as pd

import learnkit as lk


def random_table(seed, unknown=0.25, rows=None):
    """Symbolic and numeric columns in a random order, with ties, unknowns and a noisy class."""
    random = np.random.default_rng(seed)
    rows = rows or int(random.integers(15, 45))
    X = pd.DataFrame(
        {
            "two": random.choice(list("ab"), rows),
            "four": random.choice(list("pqrs"), rows, p=[0.4, 0.3, 0.2, 0.1]),
            "few": random.integers(0, 5, rows).astype(float),
            "many": random.integers(-200, 200, rows) / 4,  # quarters have exact midpoints
        }
    )
    signal = (X["two"] == "a") * 1 + (X["many"] > 0) + (X["few"] > 2)
    y = (signal + (random.random(rows) < 0.3)) % random.integers(2, 4)
    X = X.mask(random.random(X.shape) < unknown)
    return X[random.permutation(X.columns)], y.map(dict(enumerate("xyz"))).rename("class")


def blanked_weather():
    """weather-nominal without the outlook of (overcast, mild, high, TRUE, yes)."""
    X, y = lk.load("weather-nominal")
    assert X.iloc[11].tolist() == ["overcast", "mild", "high", "TRUE"]
    X.loc[11, "outlook"] = np.nan
    return X, y


def table(text):
    """A table written as rows of words: names first, the class last, and ? for an unknown."""
    names, *rows = (line.split() for line in text.split("/"))
    X = pd.DataFrame(rows, columns=names)
    X = X.mask(X == "?")
    return X, X.pop(names[-1])


def shape(model):
    """Everything that a fitted tree says about its nodes, comparable with ==."""
    return [
        (number, str(node.test), node.children, node.counts.round(9).tolist())
        for number, node in model.nodes_.items()
    ]
