"""Are the chances, the interval and the returns of `lk.assess` true of rows that it never saw?

python benchmarks/chances.py path/to/adult.csv     # about 5 minutes
"""

import argparse
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn import datasets

import learnkit as lk

LEARNERS = {
    "CN4()": lk.CN4(),
    "DecisionTree()": lk.DecisionTree(),
    "pruned, balanced": lk.CN4(prune=True, class_weight="balanced"),
}
BUNDLED = ["breast-cancer", "credit-approval", "horse-colic", "primary-tumor", "autos", "labor"]
MADE_UP = {  # the rows to train on, and what is special
    "noise": (200, {"flip_y": 1}),
    "8 classes": (300, {"n_classes": 8, "n_clusters_per_class": 1, "flip_y": 0.2}),
    "a rare class": (400, {"weights": [0.94]}),
    "25 rows": (25, {"flip_y": 0.2}),
}
Problem = tuple[str, pd.DataFrame, pd.Series, int]  # a name, a table, and the rows to train on


def problems(adult: tuple[pd.DataFrame, pd.Series]) -> Iterator[Problem]:
    """Bundled, public and made-up tables."""
    yield "adult", *adult, 2000
    X, y = datasets.load_diabetes(return_X_y=True, as_frame=True)
    public = {"diabetes": (X, y > 140), "wine": datasets.load_wine(return_X_y=True, as_frame=True)}
    for name, (X, y) in ({name: lk.load(name) for name in BUNDLED} | public).items():
        yield name, X, y, round(0.7 * len(X))
    for name, (rows, special) in MADE_UP.items():
        shape = {"n_features": 5, "n_informative": 4, "n_redundant": 0, "random_state": 0}
        X, y = datasets.make_classification(3000, **shape, **special)
        yield name, pd.DataFrame(X).round(1), pd.Series(y), rows


def split(X: pd.DataFrame, y: pd.Series, rows: int, seed: int) -> list[pd.DataFrame | pd.Series]:
    """Training rows and their classes, and then at most 5,000 others and theirs."""
    order = np.random.default_rng(seed).permutation(len(X))
    return [each.iloc[part] for part in (order[:rows], order[rows:][:5000]) for each in (X, y)]


def said_and_right(model: lk.CN4, X: pd.DataFrame, y: pd.Series) -> list[float]:
    """The mean vote, the mean stated chance, and the accuracy."""
    predicted = model.predict(X)
    chances = model.chances(X).to_numpy()[predicted[:, None] == model.classes_]
    return [model.predict_proba(X).max(axis=1).mean(), chances.mean(), (predicted == y).mean()]


def chances(adult: tuple[pd.DataFrame, pd.Series], splits: int) -> pd.DataFrame:
    """On the held-out rows as they are, and with a quarter of their cells blanked."""
    lines = {}
    for name, X, y, rows in problems(adult):
        for title, learner in LEARNERS.items():
            runs = []
            for seed in range(splits if rows < 1000 else 2):
                X_train, y_train, X_new, y_new = split(X, y, rows, seed)
                model = lk.assess(learner, X_train, y_train, repeats=2).model
                blanked = lk.missingize(X_new[:1000], 0.25, random_state=seed)
                whole = said_and_right(model, X_new, y_new)
                runs.append(whole + said_and_right(model, blanked, y_new[:1000])[1:])
            lines[name, title] = np.mean(runs, axis=0)
    columns = ["vote", "stated", "right", "stated, blanked", "right, blanked"]
    table = pd.DataFrame(lines, columns).T
    return table.assign(gap=table["stated"] - table["right"])


def coverage(adult: tuple[pd.DataFrame, pd.Series], splits: int) -> pd.Series:
    """How often the interval holds the final model's accuracy on thousands of other rows."""
    shares = {}
    for name, table, rows in [("adult", adult, 300), ("chess", lk.load("chess"), 100)]:
        for title, learner in LEARNERS.items():
            held = []
            for seed in range(4 * splits):
                X_train, y_train, X_new, y_new = split(*table, rows, seed)
                assessment = lk.assess(learner, X_train, y_train, repeats=2)
                low, high = assessment.interval
                held.append(low <= assessment.model.score(X_new, y_new) <= high)
            shares[name, title] = np.mean(held)
    return pd.Series(shares)


def returns() -> pd.DataFrame:
    """The mean of `returns` over a model's rules, with the true labels and with shuffled ones."""
    lines = {}
    for name in ("breast-cancer", "credit-approval", "house-votes"):
        X, y = lk.load(name)
        labels = {"true": y, "shuffled": y.sample(frac=1, random_state=0).to_numpy()}
        for title, learner in LEARNERS.items():
            rules = {kind: lk.assess(learner, X, each).rules for kind, each in labels.items()}
            lines[name, title] = {kind: each["returns"].mean() for kind, each in rules.items()}
    return pd.DataFrame(lines).T


def main() -> None:
    """Print the three tables."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("adult", help="the path of adult.csv")
    parser.add_argument("--splits", type=int, default=8)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", lk.DataWarning)
    adult = lk.read(arguments.adult)
    print(chances(adult, arguments.splits).round(3).to_string(), flush=True)
    print("\nThe share of intervals that hold")
    print(coverage(adult, arguments.splits).round(2).to_string(), flush=True)
    print("\nThe mean of returns")
    print(returns().round(2).to_string(na_rep="no rules"))


if __name__ == "__main__":
    main()
