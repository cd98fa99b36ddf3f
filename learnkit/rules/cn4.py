"""CN4: the covering rule learner as a scikit-learn classifier."""

from collections.abc import Callable

from learnkit.core.arithmetic import TOLERANCE, Floats, amount, proportions
from learnkit.core.class_weights import ClassWeight
from learnkit.core.messages import Option, refusal, warn
from learnkit.core.parameters import Seed, check_choice, check_number
from learnkit.core.table import Table
from learnkit.core.tracing import Recorder
from learnkit.rules.covering import Learned, default_rule, learn_ordered, learn_unordered
from learnkit.rules.evaluation import EVALUATIONS, Evaluation, critical_value
from learnkit.rules.model.fitted import RuleModel
from learnkit.rules.pruning import learn_pruned
from learnkit.rules.routines import Routine
from learnkit.rules.search import BeamSearch
from learnkit.rules.steps import STEPS, Finished, Prepared


class CN4(RuleModel):
    """Learn IF ... THEN rules by covering, with a choice of routine for unknown values.

    Parameters
    ----------
    routine : str or Routine, default "missing"
        "ignore", "missing", "common", "fraction", "random", "anyvalue", "neighbours", or your own.
    ordered : bool, default False
        Whether the first rule that fires decides. Otherwise all that fire vote.
    evaluation : str or function, default "laplace"
        "laplace", "m-estimate", "entropy" (ordered only), or a function from the covered class
        counts, with the complex's own class first, to a score. Higher is better.
    star_size : int, default 5
        How many complexes the beam keeps at each level.
    significance : float or None, default None
        The level, such as 0.05, at which a rule must differ from chance.
    negation : bool, default False
        Whether to allow selectors `a != v`.
    min_cover : float, default 1
        The least weight of its own class that a complex must cover.
    max_length : int or None, default None
        The most levels that a search may take, and so the most selectors in a rule.
    m : float, default 2
        The weight of the prior in the m-estimate.
    max_thresholds : int or None, default 32
        The most thresholds to try on one numeric attribute.
    class_sensitive : bool, default True
        Whether a routine learns with the frequencies of the example's class, as published, or
        with the overall ones.
    min_piece : float, default 0.001
        Fraction drops a piece that is less than this share of its example.
    prune : bool, default False
        Whether to learn a few short rules instead. They always form an ordered list, and are
        searched for by the bits that they save; `evaluation` then only gives their listed score.
    class_weight : "balanced", dict or None, default None
        How much a row of each class matters. "balanced" gives all classes the same total weight.
        The other classes are weighted down, so the rules' counts are no longer numbers of rows.
    random_state : int, default 0
        The seed of routine Random.

    Attributes
    ----------
    rules_ : list of Rule
        The rules, without the default rule.
    default_rule_ : Rule
    ordered_ : bool
        Whether the rules are read in order.
    routine_ : Routine
        The fitted copy of the routine.
    dropped_weight_ : float
        The weight that Ignore or Fraction dropped in learning.

    Examples
    --------
    >>> import learnkit as lk
    >>> lk.CN4().fit(*lk.load("weather-nominal")).rules_[0]
    IF outlook = sunny and humidity = high THEN play = no  [no: 3, yes: 0]
    """

    _steps = STEPS

    def __init__(
        self,
        routine: str | Routine = "missing",
        ordered: bool = False,
        evaluation: str | Callable[[Floats], float] = "laplace",
        star_size: int = 5,
        *,
        significance: float | None = None,
        negation: bool = False,
        min_cover: float = 1,
        max_length: int | None = None,
        m: float = 2,
        max_thresholds: int | None = 32,
        class_sensitive: bool = True,
        min_piece: float = 0.001,
        prune: bool = False,
        class_weight: ClassWeight = None,
        random_state: Seed = 0,
    ) -> None:
        self.routine = routine
        self.ordered = ordered
        self.evaluation = evaluation
        self.star_size = star_size
        self.significance = significance
        self.negation = negation
        self.min_cover = min_cover
        self.max_length = max_length
        self.m = m
        self.max_thresholds = max_thresholds
        self.class_sensitive = class_sensitive
        self.min_piece = min_piece
        self.prune = prune
        self.class_weight = class_weight
        self.random_state = random_state

    def _learn(self, table: Table, record: Recorder) -> None:
        self._check(table)
        treatment = self._fit_routine(table, self.routine)
        selectors = treatment.selectors(table, bool(self.negation), self.max_thresholds)
        examples, holes = treatment.for_learning(table, selectors)
        record(Prepared(examples, None, holes))
        if examples.class_counts.any():
            learn = learn_ordered if self.ordered else learn_unordered
            learn = learn_pruned if self.prune else learn
            learned = learn(examples, self._search(examples.class_counts), record)
        else:
            warn(
                f"Routine {treatment.name} left no example, as every row has an "
                "unknown. The model is the default rule alone. Try another routine."
            )
            evaluation = self._search(table.class_counts).evaluation
            learned = Learned([], default_rule(examples, examples, evaluation), examples.dropped)
        record(Finished(examples, None, tuple(learned.rules), learned.default))
        self._keep(learned, ordered=bool(self.ordered or self.prune))

    def _search(self, class_counts: Floats) -> BeamSearch:
        evaluation = Evaluation(self.evaluation, proportions(class_counts), self.m)
        level = self.significance
        critical = None if level is None else critical_value(level, len(class_counts))
        return BeamSearch(evaluation, self.star_size, self.min_cover, self.max_length, critical)

    def _check(self, table: Table) -> None:
        for flag in ("ordered", "negation", "prune"):
            check_choice(flag, getattr(self, flag), (False, True))
        if not callable(self.evaluation):
            check_choice("evaluation", self.evaluation, EVALUATIONS, "a function of the counts")
        if self.evaluation == "entropy" and not (self.ordered or self.prune):
            entropy, ordered = Option("evaluation", "entropy"), Option("ordered", True)
            raise refusal(entropy, " is blind to the class. It needs ", ordered, ".")
        check_number("star_size", self.star_size, 1, whole=True)
        check_number("min_cover", self.min_cover, 0)
        check_number("m", self.m, 0)
        if self.significance is not None:
            check_number("significance", self.significance, 0, 1)
        for name in ("max_length", "max_thresholds"):
            if getattr(self, name) is not None:
                check_number(name, getattr(self, name), 1, whole=True)
        counts = table.class_counts
        if counts.min() < self.min_cover - TOLERANCE:
            warn(
                f"Class {table.classes[counts.argmin()]} weighs {amount(counts.min())} in all, "
                f"less than min_cover={self.min_cover}, so it can get no rule. "
                "Scale sample_weight up, or lower min_cover.",
                always=True,  # a combiner has no check of its own that would say so
            )
