"""Time and peak memory of reading and fitting a large file, each size in a process of its own.

python benchmarks/large_files.py
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import learnkit as lk

SIZES = (25_000, 50_000, 100_000, 200_000)


def table(rows: int) -> pd.DataFrame:
    """Ten numeric and ten symbolic columns, 10% unknown, and a class with 5% noise."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame({f"n{a}": rng.normal(size=rows).round(2) for a in range(10)})
    for a in range(10):
        X[f"s{a}"] = rng.choice(["red", "green", "blue", "grey"], rows)
    sick = ((X.n0 > 0.5) & (X.s0 != "red")) | ((X.n1 < -1) & (X.s1 == "blue"))
    sick ^= rng.random(rows) < 0.05
    return lk.missingize(X, 0.1).assign(state=np.where(sick, "sick", "well"))


def peak() -> float:
    """The most memory that this process has held, in MB."""
    status = Path("/proc/self/status")
    if status.exists():  # Linux's ru_maxrss starts at the parent's
        return int(status.read_text().split("VmHWM:")[1].split()[0]) / 1e3
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def measure(file: str) -> None:
    """Print CPU seconds, and the peak above that of the imports, after each stage."""
    read, learners = lk.read, [lk.CN4(prune=True), lk.DecisionTree(prune=True)]
    base, started = peak(), time.process_time()
    X, y = read(file)
    cells = [f"{len(X):,}", f"{Path(file).stat().st_size / 1e6:.0f} MB"]
    for learner in [None, *learners]:
        if learner is not None:
            learner.fit(X, y)
        cells.append(f"{time.process_time() - started:.1f} s, {peak() - base:.0f} MB")
        started = time.process_time()
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    """Write each file, and measure it."""
    print("| Rows | File | Read | Then pruned rules | Then a pruned tree |", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for rows in SIZES:
            file = f"{folder}/{rows}.csv"
            table(rows).to_csv(file, index=False)
            subprocess.run([sys.executable, __file__, file], check=True)


if __name__ == "__main__":
    measure(sys.argv[1]) if sys.argv[1:] else main()
