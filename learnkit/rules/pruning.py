"""Few, short rules: grow those that save more bits than they cost, then prune the list."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import log2
from typing import Any

import numpy as np
from scipy.special import rel_entr

from learnkit.core import progress
from learnkit.core.arithmetic import (
    TOLERANCE,
    Floats,
    amount,
    first_max,
    fixed,
    plural,
    proportions,
)
from learnkit.core.tracing import SILENT, Recorder
from learnkit.rules.covering import Learned, default_rule, make_rule
from learnkit.rules.engine.candidates import Candidates, Complex
from learnkit.rules.engine.examples import Examples
from learnkit.rules.engine.language import Language
from learnkit.rules.evaluation import Evaluation
from learnkit.rules.rule import Selector
from learnkit.rules.search import BeamSearch
from learnkit.rules.steps import ClassStarted, Length, ListChosen, RuleAdded, RuleCut, Stopped

Complexes = dict[int, tuple[Selector, ...]]  # a list of rules, by the number each was added with

# A rule is measured against a precision this far from chance towards 1. With no demand, a big
# impure rule can swallow several purer ones; with too much, small classes get no rule.
DEMANDS = (0, 0.15, 0.3)
# Many selectors say nearly the same, so naming one is charged at less than its full length.
DISCOUNT = 0.6


def learn_pruned(examples: Examples, search: BeamSearch, record: Recorder) -> Learned:
    """Grow and prune an ordered list under each demand, and keep the one of fewest bits."""
    language, prior = examples.language, search.evaluation.prior
    prices = selector_prices(language)
    measures = [Savings("bits", prior, language=language, prices=prices, demand=d) for d in DEMANDS]
    lists = [grow_and_prune(examples, search, measure, SILENT) for measure in measures]
    lengths = [length_of(learned, examples, measures[0]) for learned, _ in lists]
    best = _shortest(lengths)
    learned, complexes = lists[best]
    if record:  # a trace follows the winner alone
        grow_and_prune(examples, search, measures[best], record)
        options = dict(zip(DEMANDS, lengths, strict=True))
        record(ListChosen(examples, None, (*learned.rules,), (*complexes,), options, DEMANDS[best]))
    return learned


def grow_and_prune(
    examples: Examples, search: BeamSearch, savings: "Savings", record: Recorder
) -> tuple[Learned, Complexes]:
    """Grow a list, then prune until no rule and no selector can go without costing bits."""
    pruned = grow(examples, search, savings, record)
    while True:
        learned, complexes = recount(pruned, examples, search.evaluation)
        pruned = prune(learned, complexes, examples, search.evaluation, savings, record)
        if pruned == complexes:
            return learned, complexes


def grow(examples: Examples, search: BeamSearch, savings: "Savings", record: Recorder) -> Complexes:
    """Cover the classes from the rarest up. The most common one is left to the default rule."""
    left, priced, evaluation = examples, PricedSearch(**vars(search)), search.evaluation
    complexes: Complexes = {}
    for target in np.argsort(examples.class_counts.round(9), kind="stable")[:-1].tolist():
        record(ClassStarted(left, target))
        while TOLERANCE < (prior := proportions(left.class_counts))[target] < 1 - TOLERANCE:
            search = replace(priced, evaluation=replace(savings, prior=prior))
            best = search.best_complex(left, target, record)
            rule = make_rule(best.selectors, target, left, evaluation)
            if not rule.selectors or rule.outweighed:
                break
            complexes[len(complexes) + 1] = rule.selectors
            before, left = left, left.without(rule.selectors)
            record(RuleAdded(left, None, rule, len(complexes), best.score, before))
            progress.tell(f"{plural(len(complexes), 'rule')} at demand {savings.demand:.0%}")
        record(Stopped(left, target))
    return complexes


def prune(
    learned: Learned,
    complexes: Complexes,
    examples: Examples,
    evaluation: Evaluation,
    savings: "Savings",
    record: Recorder,
) -> Complexes:
    """One pass from the last rule to the first, dropping each rule or one selector if that pays.

    Under Fraction, two rules' shares of an example are taken as independent here.
    """
    y = np.zeros(len(examples.whole), np.intp)
    y[examples.origin] = examples.y
    reaching, errors_above = [examples.whole * examples.shares()], [0.0]
    for rule in learned.rules:
        decided = reaching[-1] * examples.shares(rule.selectors)
        errors_above.append(errors_above[-1] + decided @ (y != rule.target))
        reaching.append(reaching[-1] - decided)

    wrong_below: Floats = (y != learned.default.target).astype(float)
    price = sum(map(savings.price, complexes.values()))
    for i, origin in reversed(list(enumerate(complexes))):
        rule = learned.rules[i]
        # Shortest first, so that a tie prunes. The empty option stands for no rule at all.
        shorter = [tuple(s for s in rule.selectors if s != gone) for gone in rule.selectors]
        options = [(), *filter(None, shorter), rule.selectors]
        shares = np.array([examples.shares(option) * bool(option) for option in options])
        wrong = shares * (y != rule.target) + (1 - shares) * wrong_below
        others = price - savings.price(rule.selectors)
        lengths = [
            _length(errors, others + savings.price(option), examples)
            for option, errors in zip(options, errors_above[i] + wrong @ reaching[i], strict=True)
        ]
        best = _shortest(lengths)
        wrong_below, price = wrong[best], lengths[best].price
        complexes = {n: kept for n, kept in (complexes | {origin: options[best]}).items() if kept}
        if record and options[best] != rule.selectors:
            after, origins = recount(complexes, examples, evaluation)
            choice = dict(zip(options, lengths, strict=True)), options[best]
            record(RuleCut(examples, None, (*after.rules,), (*origins,), *choice, rule, i + 1))
    return complexes


def recount(
    complexes: Complexes, examples: Examples, evaluation: Evaluation
) -> tuple[Learned, Complexes]:
    """Make an ordered list: each complex concludes the majority of the examples that reach it."""
    rules, reached, left = [], {}, examples
    for origin, selectors in complexes.items():
        rule = make_rule(selectors, None, left, evaluation)
        if rule.tally.sum() > TOLERANCE:
            rules.append(rule)
            reached[origin], left = selectors, left.without(selectors)
    return Learned(rules, default_rule(left, examples, evaluation), left.dropped), reached


def length_of(learned: Learned, examples: Examples, savings: "Savings") -> Length:
    """The description length of a list: its selectors, and the examples that it gets wrong."""
    total = examples.class_counts.sum()
    right = sum(rule.tally[rule.target] for rule in learned.rules)
    if sum(rule.tally.sum() for rule in learned.rules) < total - TOLERANCE:
        right += learned.default.tally.max()
    return _length(total - right, sum(savings.price(r.selectors) for r in learned.rules), examples)


def _length(errors: float, price: float, examples: Examples) -> Length:
    total, n_classes = examples.class_counts.sum(), len(examples.classes)
    return Length(float(errors), bits_of_errors(errors, total, n_classes), price)


def _shortest(lengths: list[Length]) -> int:
    return int(first_max(-np.array([length.bits for length in lengths])))


def bits_of_errors(errors: float, total: float, n_classes: int) -> float:
    """The bits to say which examples a rule list gets wrong, and what their classes are."""
    errors = min(max(errors, 0), total * (1 - 1 / n_classes))  # worse than chance is not cheap
    which = -rel_entr([errors, total - errors], total).sum() / np.log(2)
    return float(which + errors * np.log2(max(n_classes - 1, 1)))


def selector_prices(language: Language) -> Floats:
    """The bits charged for each selector: to name its attribute, then its test on it."""
    _, attribute, tests = np.unique(language.columns, return_inverse=True, return_counts=True)
    return DISCOUNT * np.log2(len(tests) * tests[attribute])


@dataclass(frozen=True, eq=False, kw_only=True)
class Savings(Evaluation):
    """The bits saved by knowing that a complex is richer in its class than the examples left.

    With no demand, that is CN2's likelihood ratio for the class against all the others, in bits.
    """

    language: Language
    prices: Floats  # of each of its selectors
    demand: float

    @property
    def needs_every_class(self) -> bool:
        return False

    def expected(self, cover: Any, label: Any) -> Any:
        """The hits that a complex has to beat."""
        prior = self.prior.item(label)
        return cover * (prior + self.demand * (1 - prior))

    def __call__(self, hits: Any, cover: Any, label: Any, counts: Any = None) -> Any:
        expected = self.expected(cover, label)
        others = np.maximum(cover - hits, 0)
        saved = rel_entr(hits, expected) + rel_entr(others, cover - expected)
        return saved * (hits > expected) / np.log(2)

    def if_pure(self, hits: float, label: int) -> float:
        return -hits * log2(self.expected(1, label))

    def price(self, selectors: Sequence[Selector]) -> float:
        return sum(self.prices.item(self.language.number[s]) for s in selectors)

    @property
    def formula(self) -> str:
        return "A score is the bits saved minus the price."

    def working(self, counts: Floats, label: int) -> str:
        expected = amount(self.expected(counts.sum(), label))
        return (
            f"{amount(counts[label])} of {amount(counts.sum())}, against {expected} to beat, "
            f"saves {fixed(self.of(counts, label))} bits"
        )


class PricedSearch(BeamSearch):
    """The beam search, in which a complex pays for each of its selectors."""

    evaluation: Savings

    def specialise(
        self, star: list[Complex], counts: Floats, examples: Examples, target: int | None
    ) -> Candidates:
        # No complex tightens a bound that it has, for it would then pay for a needless selector.
        language = examples.language
        for rank, parent in enumerate(star):
            for selector in parent.selectors:
                counts[:, rank, language.implying(language.number[selector])] = 0
        candidates = super().specialise(star, counts, examples, target)
        paid = [self.evaluation.price(parent.selectors) for parent in star]
        candidates.scores -= np.add.outer(paid, self.evaluation.prices).take(candidates.found)
        return candidates

    def potential(self, complex_: Complex, candidates: Candidates) -> float:
        return super().potential(complex_, candidates) - self.evaluation.price(complex_.selectors)
