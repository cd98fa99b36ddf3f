"""Does a rule come back when the learner sees other rows, and how well does it then hold?"""

from copy import copy
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from learnkit.core.arithmetic import Bools, Floats, Ints
from learnkit.core.reporting import COLUMNS, Readable, tabulate
from learnkit.core.table import Table

NEARLY = 0.8  # two rules are alike if they share so much of the rows that either covers
# To be counted in another's place, a rule need share only so much. A stricter limit would
# choose the folds whose unseen rows happen to agree with the rule.
CLOSE = 0.5
SELDOM = 0.5  # a rule that returns less often is marked


class Fold(NamedTuple):
    """A model of cross-validation, and the rows that it has not seen."""

    model: Any
    unseen: Bools


class Covers(NamedTuple):
    """A model's rules or leaves, with the share that each takes of each row."""

    rules: pd.DataFrame  # the text and the class of each
    shares: csr_array  # rules × rows
    through_unknown: csr_array

    @classmethod
    def of(cls, model: Any, X: pd.DataFrame, rules: pd.DataFrame | None = None) -> "Covers":
        """For these rules, or for all that take any row."""
        lines = model.deciders(X)
        if rules is None:
            rules = lines.drop_duplicates("rule").set_index("rule")[["text", "class"]]
        lines = lines[lines["rule"].isin(rules.index)]
        places = rules.index.get_indexer(lines["rule"]), lines["position"]
        shares = lines["share"], lines["share"] * lines.get("through_unknown", 0)
        return cls(rules, *(csr_array((each, places), (len(rules), len(X))) for each in shares))


def held_out_report(model: Any, table: Table, folds: list[Fold], repeats: int) -> pd.DataFrame:
    """Each rule, with the counts of the closest rule of each fold on that fold's unseen rows."""
    X, labels = table.X, table.labels.to_numpy()
    if not hasattr(model, "deciders"):
        return pd.DataFrame(columns=[*COLUMNS, "returns"])
    trained = model.report(X, labels) if isinstance(model, Readable) else None
    own = Covers.of(_unordered(model), X, trained)
    counts, returns, trials = np.zeros((len(own.rules), 3)), 0, 0
    for fitted, unseen in folds:
        covers = Covers.of(_unordered(fitted), X)
        # A fold that saw all of a rule's rows may learn them by heart again, so it is no trial.
        trial = own.shares @ unseen >= 0.5
        trials += trial
        returns += trial & (closest(own, covers, slice(None))[1] >= NEARLY)

        # The closest rule is chosen without the unseen rows, on which it is then counted.
        place, likeness = closest(own, covers, ~unseen)
        decided = Covers.of(fitted, X[unseen], covers.rules)
        right = covers.rules["class"].to_numpy()[:, None] == table.classes
        parts = decided.shares, decided.shares * right[:, table.y[unseen]], decided.through_unknown
        theirs = np.transpose([part.sum(axis=1) for part in parts])
        counts += theirs[place] * (likeness[:, None] >= CLOSE)
    return tabulate(own.rules, *counts.T / repeats).assign(returns=returns / np.maximum(trials, 1))


def closest(ours: Covers, theirs: Covers, rows: Bools | slice) -> tuple[Ints, Floats]:
    """For each of our rules, their closest one of its class, and their likeness.

    That is the share that both cover of the rows that either covers.
    """
    a, b = ours.shares[:, rows], theirs.shares[:, rows]
    both = (a @ b.T).tocoo()
    either = (a * a).sum(axis=1)[both.row] + (b * b).sum(axis=1)[both.col] - both.data
    same = ours.rules["class"].to_numpy()[both.row] == theirs.rules["class"].to_numpy()[both.col]
    likeness = csr_array((same * both.data / either, both.coords), both.shape)
    return likeness.argmax(axis=1), likeness.max(axis=1).toarray().ravel()


def _unordered(model: Any) -> Any:
    """A copy in which no rule takes rows from another, since a rule may return in another place."""
    model = copy(model)
    model.ordered_ = False
    return model
