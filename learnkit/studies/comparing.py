"""Any classifiers, on any tables, at any unknown rates. Both papers' studies are built on this."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from learnkit.core.missingizer import MECHANISMS
from learnkit.core.parallel import run_jobs
from learnkit.core.parameters import Seed, as_seed, check_choice, check_number
from learnkit.studies.arguments import (
    MAX_RUNS,
    as_learners,
    as_rates,
    as_scorer,
    as_sources,
    as_splits,
)
from learnkit.studies.keys import data_key, learner_key
from learnkit.studies.store import Run, Settings, Store, place_of, read_runs
from learnkit.studies.study import Study, as_list
from learnkit.studies.trials import Trial, make_trial, run


def compare(
    learners: Any,
    tables: Any,
    rates: float | Iterable[float] = 0.0,
    splits: int | Iterable[int] = 10,
    *,
    scoring: str | Callable[..., float] | None = None,
    test_size: float = 0.3,
    mechanism: str = "random",
    by: Hashable | pd.Series = None,
    fresh: Collection[str] = (),
    store: str | PathLike[str] | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
    random_state: Seed = 0,
) -> Study:
    """Train and test every learner on the same blanks and the same splits.

    Parameters
    ----------
    learners : dict of classifiers by name
        Or a list of (name, classifier) pairs, or of classifiers. Each gets the table as it is.
        `baselines()` gives scikit-learn's usual ones, ready for text and unknowns.
    tables : str, (X, y), list of str, or dict
        Bundled sets by name, or a table of your own. In a dict, each name has a pair (X, y), or
        a function from a seed to X_train, y_train, X_test, y_test.
    rates : float or list of float, default 0
        The shares of the known cells to blank, before splitting.
    splits : int or list of int, default 10
        How many random splits, or which ones, counted from 0.
    scoring : str or scorer, optional
        As in scikit-learn, such as "balanced_accuracy". The tables, tests and ranking then use
        this score, on its own scale, in place of accuracy.
    test_size : float, default 0.3
        The share of the rows to test on.
    mechanism, by
        Why a cell vanishes, as in `missingize`.
    fresh : list of str
        The sets whose function draws new rows for each seed. Their t-tests need no correction.
    store : path, optional
        A CSV file that gets each run as it ends. The same call then resumes from it. A file
        with runs of other settings under the same names is refused.
    n_jobs : int or None, default None
        How many runs joblib makes at once. Only the seconds depend on it.
    progress : bool, default True
        Whether to show a progress bar after three seconds.
    random_state : int, default 0
        The seed of the blanks and the splits, and of any learner that has none.

    Returns
    -------
    Study

    Examples
    --------
    >>> import learnkit as lk
    >>> trees = {package: lk.DecisionTree(package) for package in ("rff", "rif")}
    >>> study = lk.compare(trees, "labor", rates=[0, 0.2], splits=3)
    >>> len(study.runs), study.table().shape
    (12, (2, 2))
    """
    learners, sources = as_learners(learners), as_sources(tables)
    rates, splits, seed = as_rates(rates), as_splits(splits), as_seed(random_state)
    scoring_name, scorer = as_scorer(scoring)
    check_choice("mechanism", mechanism, MECHANISMS)
    check_number("test_size", test_size, 0.01, 0.99)
    for name in (fresh := as_list(fresh)):
        if not callable(sources.get(name)):
            raise ValueError(f"fresh has {name!r}, which is no function in tables. Leave it out.")
    if len(learners) * len(sources) * len(rates) * len(splits) > MAX_RUNS:
        raise ValueError(f"The study is past the limit of {MAX_RUNS:,} runs. Use fewer splits.")

    def trial_of(name: str, rate: float, split: int) -> Trial:
        return make_trial(sources[name], rate, split, test_size, seed, mechanism=mechanism, by=by)

    # Split by split, so that an unfinished study already says a little about everything.
    trials = [(name, rate, split) for split in splits for name in sources for rate in rates]
    file = None if store is None else Store(store, scoring_name)
    keys: dict[str, str] = {}
    if file:
        for at in trials:
            if at in file.settings.trials:
                file.settings.check_trial(at, data_key(trial_of(*at)))
        for name, learner in learners.items():
            keys[name] = learner_key(learner, scorer and scoring)
            file.settings.check_learner(name, keys[name])
    done = {place_of(r): r for r in file.runs} if file else {}

    def jobs() -> Iterator[tuple[Run, Any, Trial, Any]]:
        for name, rate, split in trials:
            if waiting := [who for who in learners if (name, rate, split, who) not in done]:
                trial = trial_of(name, rate, split)
                about = {"set": name, "rate": rate, "split": split, "fresh": name in fresh}
                if file:
                    about["data_key"] = data_key(trial)
                if scorer:
                    about["scoring"] = scoring_name
                for who in waiting:
                    own = {"learner": who, "learner_key": keys.get(who)}
                    yield about | own, learners[who], trial, scorer

    plan = [(*at, who) for at, who in product(trials, learners)]
    left = sum(place not in done for place in plan)
    for result in run_jobs(run, jobs(), left, n_jobs=n_jobs, progress=progress, title="Runs"):
        if file:
            file.add(result)
        done[place_of(result)] = result
    return Study(pd.DataFrame([done[at] | {"fresh": at[0] in fresh} for at in plan]))


def read_study(path: str | PathLike[str]) -> Study:
    """Open the file that a study stored its runs in, finished or not.

    Examples
    --------
    >>> from learnkit.core.datasets import bundled
    >>> len(read_study(bundled("data") / "results" / "packages.csv").learners)
    14
    """
    runs = read_runs(file := Path(path).expanduser())
    if not runs:
        raise ValueError(f"{file} holds no runs yet.")
    Settings(file, runs)  # which refuses a file that mixes them
    return Study(pd.DataFrame({place_of(r): r for r in runs}.values()))
