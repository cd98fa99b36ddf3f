"""Bruha's and Quinlan's experiments: their settings, their claims and their shipped results."""

from functools import partial
from itertools import combinations, product
from typing import Any, Self

import pandas as pd

from learnkit.combiner import MetaCombiner
from learnkit.core.datasets import bundled, load
from learnkit.core.learner import Learner
from learnkit.core.parameters import check_choice
from learnkit.rules import BRUHAS_SIX, CN4
from learnkit.studies.arguments import as_learners, as_splits
from learnkit.studies.comparing import compare, read_study
from learnkit.studies.quinlan_sets import LED_SETS, SETS, train_test_pair
from learnkit.studies.study import Names, Rates, Splits, Study, as_list
from learnkit.trees import DecisionTree
from learnkit.trees.packages import PACKAGES

SETTINGS = ("shipped", "quick", "full")

FOLDNESS = {f"S={S}": S for S in (2, 4, 8, 16, 32)}
JUDGES = ("weighted", "vote", "select")
RATES = (0.05, 0.1, 0.2, 0.3)
FOLDNESS_SETS = ("soybean", "breast-cancer", "horse-colic", "new-thyroid")
SOYBEAN_ROWS = 290  # Bruha's soybean has 290 examples of 15 classes, as these first rows do
PUBLISHED = (  # Table 1 of Bruha (2010)
    (79.6, 80.6, 80.7, 80.7, 79.6),
    (78.5, 79.3, 79.2, 79.4, 78.0),
    (77.0, 77.0, 77.4, 77.0, 74.7),
    (75.6, 76.7, 76.3, 76.0, 75.5),
)

COMPARISONS = {
    "partitioning": ("rif", "rsf", "rcf", "rpf", "rff", "raf", "ruu"),
    "classifying": ("rss", "rsf", "rsh", "rcc", "rcf", "rch"),
    "evaluating": ("iff", "rff", "sff", "cff"),
}


class FoldnessStudy(Study):
    """A `Study` that also knows Bruha's table and his claim. `foldness` makes one.

    Examples
    --------
    >>> study = foldness()
    >>> study.combiners.table().shape == study.published.shape
    True
    """

    title = "Bruha's foldness study"

    @property
    def combiners(self) -> Self:
        """The part that is in the paper: the S-fold meta-combiners."""
        return self.select(learners=[name for name in FOLDNESS if name in self.learners])

    @property
    def published(self) -> pd.DataFrame:
        """Bruha's mean accuracies on his own four sets, by rate and S."""
        return published_table()

    def claims(self) -> pd.DataFrame:
        """Two-tailed tests of his claim: S = 4, 8 and 16 are equivalent, and beat 2 and 32."""
        middle, ends = ("S=4", "S=8", "S=16"), ("S=2", "S=32")
        claim = dict.fromkeys(product(middle, ends), "better")
        claim |= dict.fromkeys(combinations(middle, 2), "equivalent")
        claim = {pair: word for pair, word in claim.items() if set(pair) <= set(self.learners)}
        order = [name for name in (*middle, *ends) if name in self.learners] or None
        tests = self.select(learners=order).tests().loc[list(claim)]
        tests.insert(0, "claim", list(claim.values()))
        return tests


class PackageStudy(Study):
    """A `Study` that shows errors, and has Quinlan's comparisons as parts. `packages` makes one.

    Examples
    --------
    >>> packages().evaluating.learners
    ['iff', 'rff', 'sff', 'cff']
    """

    title, measure = "Quinlan's packages", "error"

    @property
    def partitioning(self) -> Self:
        """The seven packages that differ in how they partition."""
        return self.select(learners=COMPARISONS["partitioning"])

    @property
    def classifying(self) -> Self:
        """Two kinds of tree, each with three ways to classify."""
        return self.select(learners=COMPARISONS["classifying"])

    @property
    def evaluating(self) -> Self:
        """The four ways to evaluate a test. This comparison is ours."""
        return self.select(learners=COMPARISONS["evaluating"])


def foldness(
    setting: str = "shipped",
    *,
    sets: Names = None,
    rates: Rates = None,
    splits: Splits = None,
    learners: Any = None,
    **running: Any,
) -> FoldnessStudy:
    """Bruha's experiment: is there a best number of folds S for the meta-combiner?

    Beside "S=2" to "S=32" it has the combiners "weighted", "vote" and "select", with four folds,
    and CN4 with each routine alone.

    Parameters
    ----------
    setting : {"shipped", "quick", "full"}
        "full" runs four sets at four rates, ten splits each. "shipped" opens its saved results.
        "quick" runs its first three splits of new-thyroid at rate 0.2.
    sets, rates, splits, learners : optional
        In place of the setting's own. `splits` is how many, or a list of which ones.
        A learner is one of the study's by its name, or a (name, classifier) pair of your own.
        Yours are run on the study's own rows, blanks and splits, also beside shipped results.
    store, n_jobs, progress : optional
        As for `compare`.

    Examples
    --------
    >>> foldness().combiners.learners
    ['S=2', 'S=4', 'S=8', 'S=16', 'S=32']
    >>> foldness("quick", splits=1, learners=["S=2", "missing"]).runs["fits"].tolist()
    [19, 1]
    """
    known: dict[str, Learner] = {name: MetaCombiner(folds=S) for name, S in FOLDNESS.items()}
    known |= {name: MetaCombiner(meta=name) for name in JUDGES}
    known |= {name: CN4(routine=name) for name in BRUHAS_SIX}
    quick = setting == "quick"
    names = _or(sets, "new-thyroid" if quick else FOLDNESS_SETS)
    tables = {name: _foldness_set(name) for name in as_list(names)}
    design = {"tables": tables, "rates": _or(rates, 0.2 if quick else RATES), "splits": splits}
    return FoldnessStudy(
        _runs("foldness", setting, _or(learners, [*known]), known, design, running)
    )


def packages(
    setting: str = "shipped",
    *,
    sets: Names = None,
    splits: Splits = None,
    learners: Any = None,
    **running: Any,
) -> PackageStudy:
    """Quinlan's experiment: which package of three letters copes best with unknown values?

    Parameters
    ----------
    setting : {"shipped", "quick", "full"}
        "full" runs fourteen packages on seven sets, ten splits each. "shipped" opens its saved
        results. "quick" runs its first three splits.
    sets, splits, learners : optional
        In place of the setting's own. `splits` is how many, or a list of which ones. To run,
        the learners may be any of the 100 packages, or your own as for `foldness`.
    store, n_jobs, progress : optional
        As for `compare`.

    Examples
    --------
    >>> packages().partitioning.table().shape
    (7, 7)
    >>> len(packages("quick", sets="autos", learners=["rff", "ccc"]).runs)
    6
    """
    for name in (names := as_list(_or(sets, list(SETS)))):
        check_choice("sets", name, SETS)
    tables = {name: partial(train_test_pair, name) for name in names}
    design = {"tables": tables, "splits": splits, "fresh": [n for n in names if n in LED_SETS]}
    known: dict[str, Learner] = {package: DecisionTree(package) for package in PACKAGES}
    learners = _or(learners, [name for part in COMPARISONS.values() for name in part])
    return PackageStudy(_runs("packages", setting, learners, known, design, running))


def published_table() -> pd.DataFrame:
    columns = pd.Index(list(FOLDNESS), name="learner")
    return pd.DataFrame(PUBLISHED, pd.Index(RATES, name="rate"), columns)


def _foldness_set(name: str) -> tuple[pd.DataFrame, pd.Series]:
    X, y = load(name)
    return (X.head(SOYBEAN_ROWS), y.head(SOYBEAN_ROWS)) if name == "soybean" else (X, y)


def _runs(
    paper: str,
    setting: str,
    learners: Any,
    known: dict[str, Learner],
    design: dict[str, Any],
    running: dict[str, Any],
) -> pd.DataFrame:
    """The shipped or new runs of the paper's learners, and new runs of the user's own."""
    check_choice("setting", setting, SETTINGS)
    for option in running:
        check_choice("option", option, ("store", "n_jobs", "progress"))
    design["splits"] = as_splits(_or(design["splits"], 3 if setting == "quick" else 10))
    to_run = as_learners(learners, known)
    parts = []
    if setting == "shipped":
        shipped = [name for name, learner in to_run.items() if learner is known.get(name)]
        to_run = {name: learner for name, learner in to_run.items() if name not in shipped}
        if not to_run and running.get("store") is not None:
            raise ValueError(
                "Shipped results are read, not run. With store=, choose 'quick' or 'full'."
            )
        if shipped:
            study = read_study(bundled("data") / "results" / f"{paper}.csv")
            part = {"rates": design.get("rates"), "splits": design["splits"], "learners": shipped}
            parts.append(study.select(sets=list(design["tables"]), **part).runs)
    if to_run:
        parts.append(compare(to_run, **design, **running).runs)
    return pd.concat(parts)


def _or(given: Any, default: Any) -> Any:
    return default if given is None else given
