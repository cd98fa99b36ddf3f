"""Pruned trees beside Weka's J48 and another checkout: accuracy, size, time and scaling.

    git worktree add ../earlier COMMIT
    python benchmarks/pruned_trees.py weka.jar adult.csv --beside ../earlier
    python benchmarks/pruned_trees.py weka.jar --oracle tests/oracles/j48_defaults

adult.csv is the UCI training file with a header, and with the class last. Our times are the median
CPU time of `fit` on one thread, from a DataFrame. J48's is the median of the times that it reports
for building the model, from parsed data, each in a fresh Java.
"""

import argparse
import re
import subprocess
import tempfile
import time
import warnings
from functools import partial
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
from beside import compare, learners_of
from protocol import THE_TEN, splits
from threadpoolctl import threadpool_limits

import learnkit as lk

TRAINING_ROWS, LENGTHS, REPEATS = 25_000, (2_000, 20_000, 200_000), 5
ORACLE_SETS = ["autos", "credit-approval", "horse-colic", "hypothyroid", "labor", "penguins"]
NOISY_TABLES = 12
DEPTHS = {"rah": 4}  # Copying cases grows a tree past the limit on its size.
PACKAGES = ["rff", "iif", "sss", "ccc", "rpf", "rah", "ruu"]  # Every letter is among these.
Rows = tuple[pd.DataFrame, pd.Series]


def arff(rows: Rows, training: Rows) -> str:
    """Rows for Weka. A symbol has the values seen in training, sorted; any other is unknown."""
    table, seen = pd.concat(rows, axis=1), pd.concat(training, axis=1)
    lines = ["@relation rows"]
    for name in table:
        kind = "numeric"
        if name == table.columns[-1] or seen[name].dtype.kind not in "iuf":
            quoted = {value: repr(str(value)) for value in sorted(seen[name].dropna().unique())}
            table[name] = table[name].astype(object).map(quoted)
            kind = "{" + ",".join(quoted.values()) + "}"
        lines.append(f"@attribute {name!r} {kind}")
    cells = table.astype(object).fillna("?").itertuples(index=False)
    return "\n".join([*lines, "@data", *(",".join(map(str, row)) for row in cells)])


def j48_output(jar: Path, training: Rows, test: Rows) -> str:
    """What J48 prints with its defaults, in a fresh Java."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "training.arff").write_text(arff(training, training))
        Path(folder, "test.arff").write_text(arff(test, training))
        java = ["java", "-cp", str(jar.resolve()), "weka.classifiers.trees.J48"]
        files = ["-t", "training.arff", "-T", "test.arff"]
        return subprocess.check_output([*java, *files], cwd=folder, text=True)


def figures_of(outputs: list[str]) -> dict[str, float]:
    def figure(pattern: str) -> float:
        return median(float(re.findall(pattern, output)[-1]) for output in outputs)

    return {
        "accuracy": figure(r"Correctly Classified Instances +\d+ +([\d.]+)"),
        "nodes": figure(r"Size of the tree :\s+(\d+)"),
        "seconds": figure(r"build model: ([\d.]+)"),
    }


def ours(kind: Any, training: Rows, test: Rows, repeats: int = 1) -> dict[str, float]:
    tree, seconds = kind(prune=True), []
    for _ in range(repeats):
        start = time.process_time()
        tree.fit(*training)
        seconds.append(time.process_time() - start)
    return {"accuracy": 100 * tree.score(*test), "nodes": tree.n_nodes_, "seconds": median(seconds)}


def like_adult(X: pd.DataFrame, y: pd.Series, n: int) -> Rows:
    """New people: a row of adult, with half its cells from others of its class and family role."""
    random = np.random.default_rng(0)
    own = random.integers(len(X), size=n)
    group = X.groupby([y, X["relationship"]]).ngroup().to_numpy()
    members, sizes = group.argsort(kind="stable"), np.bincount(group)
    starts, columns = sizes.cumsum() - sizes, {}
    for name in X:
        other = members[starts[group[own]] + random.integers(sizes[group[own]])]
        columns[name] = X[name].to_numpy()[np.where(random.random(n) < 0.5, own, other)]
    columns["fnlwgt"] = columns["fnlwgt"] + random.integers(-5000, 5000, n)
    return pd.DataFrame(columns), y.iloc[own].reset_index(drop=True)


def noisy_numbers(n: int) -> Rows:
    """Ten numbers and four symbols, with 5% of the cells unknown and a noisy class."""
    random = np.random.default_rng(0)
    numbers, symbols = random.normal(size=(n, 10)), random.integers(5, size=(n, 4))
    signal = numbers[:, :5].sum(axis=1) + numbers[:, 0] * numbers[:, 5] + (symbols[:, 0] < 2)
    X = pd.DataFrame(numbers).add_prefix("x").join(pd.DataFrame(symbols, dtype=str).add_prefix("s"))
    y = pd.Series(np.where(signal + 1.5 * random.normal(size=n) > 0, "yes", "no"), name="class")
    return X.mask(random.random(X.shape) < 0.05), y


def noisy_table(seed: int) -> tuple[Rows, Rows]:
    """Training and test rows of a random kind: 2 to 5 classes, and up to 30% of cells unknown."""
    random = np.random.default_rng(seed)
    n, n_classes = int(random.integers(300, 2_000)), int(random.integers(2, 6))
    hidden = random.normal(size=(2 * n, random.integers(6, 16)))
    effects = random.normal(size=(4, n_classes))
    scores = hidden[:, :4] @ effects + random.uniform(0.5, 2) * random.normal(
        size=(2 * n, n_classes)
    )
    columns = {}
    for a, numbers in enumerate(hidden.T):
        symbols = pd.qcut(numbers, random.integers(2, 7), labels=False).astype(str)
        columns[f"x{a}"] = (numbers.round(3), (3 * numbers).round(), symbols)[random.integers(3)]
    X = pd.DataFrame(columns).mask(random.random(hidden.shape) < random.uniform(0, 0.3))
    y = pd.Series(scores.argmax(axis=1).astype(str), name="class")
    return (X[:n], y[:n]), (X[n:], y[n:])


def tests_of(printed: str) -> list[str]:
    """The branches of a printed tree, ours or J48's, without their leaves' classes."""
    return re.findall(r"^((?:\|   )*\S+ (?:<=|>|=) [^:\n]+)", printed, re.MULTILINE)


def show(title: str, rows: dict[Any, Any]) -> None:
    print(title, pd.DataFrame(rows).T.round(2).to_string(), "", sep="\n", flush=True)


def on_noisy_tables(jar: Path, kinds: dict[str, Any]) -> None:
    tables, runs, same = [noisy_table(seed) for seed in range(NOISY_TABLES)], [], 0
    for training, test in tables:
        printed = j48_output(jar, training, test)
        same += tests_of(printed) == tests_of(str(lk.DecisionTree(prune=True).fit(*training)))
        figures = {("rff", "J48"): figures_of([printed])}
        for package, (name, kind) in product(PACKAGES, kinds.items()):
            figures[package, name] = ours(
                partial(kind, package, max_depth=DEPTHS.get(package)), training, test
            )
        runs.append(pd.DataFrame(figures))
    print(f"rff has exactly J48's tests on {same} of {len(tables)} generated noisy tables.")
    show("Their means", (sum(runs) / len(runs)).drop("seconds").to_dict())


def on_small_tables(theirs: Any) -> None:
    tables = [next(splits(name))[:2] for name in THE_TEN]
    rows = {
        (package, "pruned" if prune else "grown"): compare(
            theirs(package, prune=prune), lk.DecisionTree(package, prune=prune), tables, repeats=3
        )
        for package, prune in product(["rff", "iif", "ccc", "rpf", "ruu"], (False, True))
    }
    show("The ten sets, with our time as a multiple of the other checkout's", rows)


def measure(jar: Path, adult: Path, beside: str | None) -> None:
    kinds = {"learnkit": lk.DecisionTree}
    if beside:
        kinds["the other checkout"] = learners_of(beside)[1]

    def side_by_side(training: Rows, test: Rows, repeats: int = 1) -> dict[str, Any]:
        figures = {name: ours(kind, training, test, repeats) for name, kind in kinds.items()}
        outputs = [j48_output(jar, training, test) for _ in range(repeats)]
        return figures | {"J48": figures_of(outputs)}

    X = pd.read_csv(adult, na_values="?")
    y = X.pop(X.columns[-1])
    first, rest = slice(TRAINING_ROWS), slice(TRAINING_ROWS, None)
    show("Adult", side_by_side((X[first], y[first]), (X[rest], y[rest]), REPEATS))

    longer = {}
    for name, make in {"like adult": lambda n: like_adult(X, y, n), "noisy": noisy_numbers}.items():
        before = np.nan
        for n in LENGTHS:
            rows = make(n)
            figures = ours(lk.DecisionTree, rows, rows, repeats=3)
            seconds = figures["seconds"]
            longer[name, n] = {"nodes": figures["nodes"], "seconds": seconds, "×": seconds / before}
            before = seconds
    show("Ten times the rows", longer)

    runs = pd.concat(
        pd.DataFrame(side_by_side(split[:2], split[2:])).T
        for name in THE_TEN
        for split in splits(name)
    )
    show("The ten sets", runs.groupby(level=0, sort=False).mean().T.drop("seconds").to_dict())
    on_noisy_tables(jar, kinds)
    if beside:
        on_small_tables(kinds["the other checkout"])


def write_oracle(jar: Path, folder: Path) -> None:
    """J48's trees on whole bundled sets, as it prints them."""
    for name in ORACLE_SETS:
        output = j48_output(jar, lk.load(name), lk.load(name))
        (folder / f"{name}.txt").write_text(output.partition("Time taken")[0].strip() + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("jar", type=Path, help="the path of weka.jar")
    task = parser.add_mutually_exclusive_group(required=True)
    task.add_argument("adult", type=Path, nargs="?", help="the path of adult.csv")
    task.add_argument("--oracle", type=Path, help="write the tests' trees into this folder")
    parser.add_argument("--beside", help="another checkout of learnkit")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    if options.oracle:
        write_oracle(options.jar, options.oracle)
    else:
        measure(options.jar, options.adult, options.beside)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
