"""The combiner as a scikit-learn classifier: its parameters, and what it keeps."""

from collections.abc import Collection, Hashable, Iterator
from functools import partial
from itertools import chain
from typing import Any, Self

import pandas as pd

from learnkit.combiner import steps
from learnkit.combiner.classifiers import Classifier, Classifiers, is_classifier
from learnkit.combiner.database import MetaCases
from learnkit.combiner.foldness import choose_folds
from learnkit.combiner.judges import MetaClassifier, Weighing, as_judge, votes_of
from learnkit.combiner.meta_combiner import learn
from learnkit.combiner.model.reasons import deciders_of, reasons_of
from learnkit.combiner.model.wording import title
from learnkit.combiner.modern import modern_learners
from learnkit.core.arithmetic import Floats, plural
from learnkit.core.coding import written_like
from learnkit.core.explanation import Reason
from learnkit.core.finding import Test
from learnkit.core.learner import Learner
from learnkit.core.parallel import run_jobs
from learnkit.core.parameters import as_seed, check_choice, check_number
from learnkit.core.table import Table
from learnkit.core.tracing import Recorder
from learnkit.rules import BRUHAS_SIX, CN4

Named = list[tuple[str, Classifier]]


class MetaCombiner(Learner):
    """Learn from the decisions of several base classifiers which of them to trust, and when.

    Parameters
    ----------
    base : list of (name, classifier) or "modern", default None
        The base learners. By default CN4 with each of Bruha's six routines: Meta-CN4. "modern"
        sets rules beside today's learners. `set_params(name__prune=True)` reaches one by name.
    meta : classifier, str or Judge, default None
        The meta-learner, by default CN4. Or "vote", "select" (the base learner that is most
        accurate out of fold) or "weighted" (shares of the vote averaged by that accuracy, over
        the final classifiers and those of the folds). Or a `Judge` of your own.
    folds : int or "auto", default 4
        The foldness S, from 2 to the number of examples. "auto" chooses it by an outer
        cross-validation.
    class_weight : "balanced" or dict, default None
        Changes the classes' proportions, once, for every learner on both levels. Accuracies are
        then weighted too.
    n_jobs : int or None, default None
        How many learners joblib trains at once. The model does not depend on it.
    progress : bool, default True
        Whether to show a progress bar once a fit has taken three seconds.
    random_state : int, default 0
        The seed of the partition, and of the default base learners.

    Attributes
    ----------
    meta_table_ : DataFrame
        The meta-database: a column of out-of-fold decisions per base learner, then the class.
    base_ : dict
        The base classifiers by name, trained on the whole training set.
    judge_ : Judge
        The second level.
    meta_ : classifier or None
        The meta-classifier, if there is one.
    weights_ : Series or None
        Otherwise, the weight of each base classifier.
    accuracy_ : Series
        Each base learner's out-of-fold accuracy.
    folds_ : int

    Examples
    --------
    >>> import learnkit as lk
    >>> meta = lk.MetaCombiner(folds=2).fit(*lk.load("labor"))
    >>> list(meta.meta_table_)
    ['ignore', 'missing', 'common', 'fraction', 'random', 'anyvalue', 'class']
    """

    _steps = steps.STEPS

    def __init__(
        self,
        base: Named | str | None = None,
        meta: Any = None,
        folds: int | str = 4,
        *,
        class_weight: Any = None,
        n_jobs: int | None = None,
        progress: bool = True,
        random_state: Any = 0,
    ) -> None:
        self.base = base
        self.meta = meta
        self.folds = folds
        self.class_weight = class_weight
        self.n_jobs = n_jobs
        self.progress = progress
        self.random_state = random_state

    @property
    def meta_(self) -> Classifier:
        return self.judge_.model if isinstance(self.judge_, MetaClassifier) else None

    @property
    def weights_(self) -> pd.Series | None:
        return self.judge_.weights if isinstance(self.judge_, Weighing) else None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters. With `deep`, also each listed base learner and its own, by name."""
        of_base: dict[str, Any] = {}
        for name, learner in _pairs(self.base) if deep else []:
            own = learner.get_params() if hasattr(learner, "get_params") else {}
            of_base |= {name: learner} | {f"{name}__{key}": value for key, value in own.items()}
        return of_base | super().get_params(deep)

    def set_params(self, **params: Any) -> Self:
        """Set parameters. A base learner's name replaces it, and `name__key` sets one of its."""
        own = self.get_params(deep=False)
        self.base = params.pop("base", self.base)
        if named := {key.partition("__")[0] for key in params} - set(own):
            seed = as_seed(params.get("random_state", self.random_state))
            learners = base_learners(self.base, seed)
            if named <= set(learners):  # otherwise scikit-learn names the mistake
                new = {name: params.pop(name) for name in named if name in params}
                self.base = list((learners | new).items())
        return super().set_params(**params)

    def deciders(self, X: Any) -> pd.DataFrame:
        """What decides each row of X: a line for each meta-rule, or each base learner heard.

        The columns are `position` (in X), `rule` (its number or name), `text`, `class` and `share`.
        """
        return deciders_of(self.judge_, self._meta_cases(self._cases(X)))

    def _learn(self, table: Table, record: Recorder) -> None:
        self._check(table)
        seed = as_seed(self.random_state)
        learners, judge = base_learners(self.base, seed), as_judge(self.meta)
        run = partial(run_jobs, n_jobs=self.n_jobs, progress=self.progress)
        auto = self.folds == "auto"
        S = choose_folds(self, table, seed, run, record) if auto else int(self.folds)

        self.base_, database = learn(learners, judge, table, S, seed, run, record)
        self.judge_, self.folds_ = judge, S
        self.meta_table_, self.accuracy_ = database.to_frame(), database.accuracy

    def _classify(self, cases: pd.DataFrame) -> Floats:
        return votes_of(self.judge_, self._meta_cases(cases))

    def _reasons(self, case: pd.DataFrame) -> Iterator[Reason]:
        return iter(reasons_of(self.judge_, self._meta_cases(case)))

    def _tested(self) -> set[Hashable]:
        every = super()._tested()  # nothing says which columns a foreign classifier uses
        of_base = (c._tested() if isinstance(c, Learner) else every for c in self.base_.values())
        return set().union(*of_base)

    def _tests(self, cases: pd.DataFrame) -> Iterator[Test]:
        symbols = {attribute.name: attribute.values for attribute in self.attributes_}
        of_folds = getattr(self.judge_, "of_folds", {})
        for classifier in chain(self.base_.values(), *of_folds.values()):
            if not isinstance(classifier, Learner):
                yield from super()._tests(cases)  # nothing says what a foreign classifier tests
                continue
            # A fold may lack a symbol, which is then unknown to its classifier.
            whole = classifier.attributes_ == self.attributes_
            for test in classifier._tests(cases):
                any_symbol = not whole and symbols[test.attribute]
                yield test._replace(values=any_symbol or test.values)

    def _meta_cases(self, cases: pd.DataFrame) -> MetaCases:
        """Foreign learners need the cases written as the training table was."""
        cases = cases.copy()
        for a, attribute in enumerate(self.attributes_):
            if attribute.testable:
                cases.isetitem(a, written_like(cases.iloc[:, a], attribute))
        return MetaCases(self.base_, cases, self.classes_)

    def _text(self) -> str:
        scores = ", ".join(f"{title(name)} {a:.1%}" for name, a in self.accuracy_.items())
        return (
            f"MetaCombiner of {plural(len(self.base_), 'base learner')} with S = {self.folds_}\n"
            f"Out-of-fold accuracy: {scores}\n{self.judge_}"
        )

    def _check(self, table: Table) -> None:
        if len(table) < 2:
            raise ValueError("A combiner cannot make folds of 1 sample. Give it more rows.")
        if isinstance(self.folds, str):
            check_choice("folds", self.folds, ["auto"], f"a whole number from 2 to {len(table)}")
        else:
            check_number("folds", self.folds, 2, len(table), whole=True)


def base_learners(base: object, seed: int = 0) -> Classifiers:
    """The learners that the parameter `base` stands for, by name."""
    if base is None:
        return {name: CN4(routine=name, random_state=seed) for name in BRUHAS_SIX}
    if isinstance(base, str) and base == "modern":
        return modern_learners(seed)
    if not (names := [name for name, _ in _pairs(base)]):
        raise ValueError(
            "base must be 'modern' or a list of (name, classifier) pairs, such as "
            f"[('rules', lk.CN4()), ('tree', lk.DecisionTree())], not {base!r}."
        )
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"base uses the name {repeated[0]!r} twice. Give each learner its own.")
    return dict(_pairs(base))


def _pairs(base: Any) -> Named:
    """The named classifiers of a list or a dict. Anything else has none."""
    pairs = base.items() if isinstance(base, dict) else base
    return list(pairs) if isinstance(pairs, Collection) and all(map(_is_pair, pairs)) else []


def _is_pair(pair: object) -> bool:
    match pair:
        case str(), learner:
            return is_classifier(learner)
    return False
