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
    accuracy: float  # on all the rows, so that the folds' models can be compared


class Covers(NamedTuple):
    """A model's rules or leaves, with the share that each takes of each row."""

    rules: pd.DataFrame  # the text and the class of each
    shares: csr_array  # rules × rows
    right: csr_array  # those shares where the row has the rule's class
    through_unknown: csr_array

    @classmethod
    def of(cls, model: Any, table: Table, rules: pd.DataFrame | None = None) -> "Covers":
        """For these rules, or for all that take any row."""
        lines = model.deciders(table.X)
        if rules is None:
            rules = lines.drop_duplicates("rule").set_index("rule")[["text", "class"]]
        share, right = lines["share"], lines["class"] == table.classes[table.y[lines["position"]]]
        places = rules.index.get_indexer(lines["rule"]), lines["position"]
        parts = share, share * right, share * lines.get("through_unknown", 0)
        return cls(rules, *(csr_array((part, places), (len(rules), len(table))) for part in parts))


def held_out_report(model: Any, table: Table, folds: list[Fold], repeats: int) -> pd.DataFrame:
    """Each rule, with the counts of the closest rule of each fold on that fold's unseen rows."""
    if not hasattr(model, "deciders"):
        return pd.DataFrame(columns=[*COLUMNS, "returns"])
    trained = model.report(table.X, table.labels) if isinstance(model, Readable) else None
    own = Covers.of(model, table, trained)
    covered = Covers.of(_unordered(model), table, trained)
    counts, returns, trials = np.zeros((len(own.rules), 3)), 0, 0
    for fitted, unseen, _ in folds:
        # A fold that saw all of a rule's rows may learn them from memory again, so it is no trial.
        trial = covered.shares @ unseen >= 0.5
        _, likeness = closest(covered, Covers.of(_unordered(fitted), table), slice(None))
        trials += trial
        returns += trial & (likeness >= NEARLY)

        # The closest rule is chosen without the unseen rows, on which it is then counted.
        theirs = Covers.of(fitted, table)
        place, likeness = closest(own, theirs, ~unseen)
        parts = theirs.shares, theirs.right, theirs.through_unknown
        found = np.transpose([part @ unseen for part in parts])
        counts += found[place] * (likeness[:, None] >= CLOSE)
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
