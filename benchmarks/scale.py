"""How pruned rules scale on the UCI adult census table, and how hard tables grow.

    python benchmarks/scale.py path/to/adult.csv

The file has a header, ? for unknowns and the class last. Rows are shuffled once; each model is
scored on all the rows that it did not see. Times are CPU seconds, the best of three.
"""

import argparse
import time
import timeit
import tracemalloc
import warnings
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import learnkit as lk


def measure(model: Any, X: pd.DataFrame, y: Any) -> str:
    fit = partial(model.fit, X, y)
    seconds = min(timeit.repeat(fit, timer=time.process_time, repeat=3, number=1))
    tracemalloc.start()
    fit()
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return f"{model!r} on {len(X):,} rows: {seconds:.3f} s, {peak:.1f} MB allocated at most"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("adult", help="the path of adult.csv")
    X, y = lk.read(parser.parse_args().adult)
    X = X.sample(frac=1, random_state=0)
    y, model = y[X.index], lk.CN4(prune=True)
    for rows in (3_000, 30_000):
        print(measure(model, X.iloc[:rows], y.iloc[:rows]), end="; ")
        conditions = sum(len(rule.selectors) for rule in model.rules_)
        print(f"{model.score(X.iloc[rows:], y.iloc[rows:]):.1%} right, {conditions} conditions")

    warnings.simplefilter("ignore", lk.DataWarning)
    rng = np.random.default_rng(0)
    for model in (lk.CN4(), lk.DecisionTree()):
        for rows in (10_000, 100_000):
            X = pd.DataFrame(
                {"id": np.arange(rows).astype(str), "a": rng.choice(list("uvw"), rows)}
            )
            print("Identifiers:", measure(model, X, (X.a == "u") ^ (rng.random(rows) < 0.1)))
        print(
            "Noise:",
            measure(model, pd.DataFrame(rng.random((3000, 5))), rng.integers(2, size=3000)),
        )


if __name__ == "__main__":
    main()
