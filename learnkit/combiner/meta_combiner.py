"""The five steps of Bruha's S-fold meta-combiner.

1. Partition the training set into S folds.
2. For each fold, train every base learner on the other folds, and let it classify this one.
3. Train the meta-learner on these decisions, the meta-database.
4. Train the base learners again, on the whole training set.
5. To classify a case, give their decisions to the meta-classifier.

The paper numbers them differently: our step 2 is its 2 to 4, our 3 is its 5, and our 4 is its 6.
The judge is the meta-classifier, or one of the simpler ways to combine decisions in judges.py.
"""

from collections.abc import Callable, Iterator
from typing import Any

from learnkit.combiner import steps
from learnkit.combiner.classifiers import Classifier, Classifiers, decide, for_fold, train
from learnkit.combiner.database import MetaDatabase
from learnkit.combiner.folds import partition
from learnkit.combiner.judges import Judge
from learnkit.core.arithmetic import Ints
from learnkit.core.coding import part_of
from learnkit.core.table import Table
from learnkit.core.tracing import Recorder

Run = Callable[..., Iterator[Any]]  # run(function, jobs, total) yields each function(*job)


def learn(
    learners: Classifiers, judge: Judge, table: Table, S: int, seed: int, run: Run, record: Recorder
) -> tuple[Classifiers, MetaDatabase]:
    """The meta-learning phase, steps 1 to 4. It trains the base learners and the judge."""
    fold_of = partition(table.y, S, seed)
    record(steps.Partitioned(fold_of))

    database = MetaDatabase(table, list(learners), judge.reads_shares)
    examine_folds(learners, fold_of, database, run, record)

    judge.learn(database)
    record(steps.MetaLearned(judge, database.to_frame(), database.accuracy))

    jobs = [(name, learner, table) for name, learner in learners.items()]
    base = dict(zip(learners, run(train, jobs, len(jobs), title="Refit"), strict=True))
    record(steps.Refitted(table, base))
    return base, database


def examine_folds(
    learners: Classifiers, fold_of: Ints, database: MetaDatabase, run: Run, record: Recorder
) -> None:
    """Step 2: have each example classified by base classifiers that never saw it."""
    table, S = database.table, int(fold_of.max()) + 1
    # The jobs may run in parallel. The loop below takes their results in the same order.
    subsets = ((table.take(fold_of != s), table.take(fold_of == s)) for s in range(S))
    jobs = (
        (name, learner, genuine, examining)
        for genuine, examining in subsets
        for name, learner in learners.items()
    )
    results = run(examine, jobs, S * len(learners), title="Folds")

    for s in range(S):
        fold = s, fold_of, table, learners  # Only `record` needs this.
        record(steps.FoldStarted(*fold))
        for name in learners:
            classifier, decisions = next(results)
            database.add(name, fold_of == s, decisions, classifier)
            record(steps.Examined(*fold, name, classifier, decisions))
        record(steps.ObjectsAdded(*fold))


def examine(
    name: str, learner: Classifier, genuine: Table, examining: Table
) -> tuple[Classifier, Ints]:
    """Train on the genuine-training subset, and classify the examining subset."""
    with part_of(genuine):
        classifier = train(name, for_fold(learner, genuine.labels), genuine)
    return classifier, decide(classifier, examining.X, genuine.classes)
