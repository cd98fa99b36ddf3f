"""Choosing the foldness S: the further meta-level that Bruha's paper ends by asking for."""

import numpy as np
from sklearn.base import BaseEstimator, clone

from learnkit.combiner.database import MetaDatabase
from learnkit.combiner.folds import partition
from learnkit.combiner.meta_combiner import Run, examine_folds
from learnkit.combiner.steps import FoldsChosen
from learnkit.core.arithmetic import first_max
from learnkit.core.table import Table
from learnkit.core.tracing import SILENT, Recorder

OUTER_FOLDS = 3


def choices_for(examples: int) -> list[int]:
    """The values of S that every outer genuine-training subset is large enough for."""
    return [S for S in (2, 4, 8, 16) if examples - np.ceil(examples / OUTER_FOLDS) >= S]


def choose_folds(
    combiner: BaseEstimator, table: Table, seed: int, run: Run, record: Recorder
) -> int:
    """Examine the whole combiner with each S, on folds of its own, and keep the most accurate."""
    if not (choices := choices_for(len(table))):
        return 2
    # The table's weights already hold the class weights, which must not count twice.
    inner = clone(combiner).set_params(
        n_jobs=1, progress=False, random_state=seed, class_weight=None
    )
    rivals = {f"S={S}": clone(inner).set_params(folds=S) for S in choices}
    database = MetaDatabase(table, list(rivals))
    examine_folds(rivals, partition(table.y, OUTER_FOLDS, seed), database, run, SILENT)
    accuracy = database.accuracy.set_axis(choices)
    S = choices[first_max(accuracy.to_numpy())]
    record(FoldsChosen(accuracy, S))
    return S
