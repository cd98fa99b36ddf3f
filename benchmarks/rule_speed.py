"""Time CN4 against Orange's CN2, Fraction against Missing, and trace against fit, on the ten sets.

    python -m venv .venv-orange && .venv-orange/bin/pip install Orange3
    python benchmarks/rule_speed.py .venv-orange/bin/python

Each time is the CPU time of one fit on one thread, and the median over the splits. Orange and
learnkit take turns on each split. Orange starts from its parsed table, learnkit from a DataFrame.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
from protocol import THE_TEN, splits
from scipy.stats import gmean
from threadpoolctl import threadpool_limits

import learnkit as lk


def seconds(function: Callable[..., Any], *arguments: Any) -> float:
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def write_for_orange(X: pd.DataFrame, y: pd.Series, path: Path) -> None:
    """Orange reads a column's kind from the letters before a #."""
    kinds = {name: "C" if dtype.kind == "f" else "D" for name, dtype in X.dtypes.items()}
    table = X.rename(columns=lambda name: f"{kinds[name]}#{name}").assign(**{"cD#target": y})
    table.to_csv(path, index=False, na_rep="?")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("python", help="the Python of an environment that has Orange3")
    parser.add_argument("--splits", type=int, default=10)
    options = parser.parse_args()
    command = [options.python, Path(__file__).with_name("orange_times.py")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    one_thread = os.environ | {"OMP_NUM_THREADS": "1"}
    lk.CN4().fit(*lk.load("labor"))  # so that no import is timed
    runs = []
    with (
        subprocess.Popen(command, env=one_thread, **pipes) as orange,
        tempfile.TemporaryDirectory() as folder,
        threadpool_limits(1),
    ):
        for name in THE_TEN:
            for X, y, _, _ in islice(splits(name), options.splits):
                write_for_orange(X, y, path := Path(folder, "train.csv"))
                print(path, file=orange.stdin, flush=True)
                times = {
                    "orange": float(orange.stdout.readline()),
                    "fit": seconds(lk.CN4().fit, X, y),
                    "fraction": seconds(lk.CN4("fraction").fit, X, y),
                    "trace": seconds(lk.trace, lk.CN4(), X, y),
                }
                runs.append(pd.Series(times, name=name) * 1000)
    table = pd.DataFrame(runs).groupby(level=0, sort=False).median()
    for slow in ("orange", "fraction", "trace"):
        table[f"{slow} / fit"] = table[slow] / table["fit"]
    table.loc["geometric mean"] = gmean(table)
    print("Times in milliseconds.", table.round(1).to_string(), sep="\n")


if __name__ == "__main__":
    main()
