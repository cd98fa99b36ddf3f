"""What the rule learner writes down as it goes, each step with its sentence of narration."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from learnkit.core.arithmetic import TOLERANCE, Floats, amount, fixed, plural
from learnkit.core.table import counts_text
from learnkit.core.tracing import Step
from learnkit.rules.engine.candidates import Candidates, Complex
from learnkit.rules.engine.examples import Examples
from learnkit.rules.evaluation import likelihood_ratio
from learnkit.rules.holes import Holes
from learnkit.rules.routines import Routine
from learnkit.rules.rule import Rule, Selector, complex_text

if TYPE_CHECKING:
    from learnkit.rules.search import BeamSearch

RUNNERS_UP = 3  # a level also shows this many candidates that missed the star


@dataclass(frozen=True, eq=False, repr=False)
class Candidate:
    """A complex as the search met it."""

    path: tuple[Selector, ...]  # its selectors in the order in which they were added
    target: int  # the position of its class
    hits: float
    cover: float
    score: float
    search: BeamSearch
    examples: Examples
    population: Floats  # what it must differ from to be significant
    potential: float = 0  # its score if it were specialised to a pure complex
    fate: str = ""  # star, hopeless (it cannot beat the best complex) or outranked

    @classmethod
    def of(
        cls, c: Complex, search: BeamSearch, examples: Examples, target: int | None, *outlook: Any
    ) -> Candidate:
        met = search, examples, search.population(examples, target)
        return cls(c.selectors, c.label, c.hits, c.cover, c.score, *met, *outlook)

    @cached_property
    def selectors(self) -> tuple[Selector, ...]:
        return self.examples.language.simplify(self.path)

    @property
    def label(self) -> Any:
        return self.examples.classes[self.target]

    @cached_property
    def counts(self) -> Floats:
        """The weight of each class that it covers."""
        return self.examples.counts(self.examples.cover(self.path))

    @property
    def shares(self) -> Floats:
        """The share of each row of the table that it covers."""
        return self.examples.shares(self.path)

    @property
    def arithmetic(self) -> str:
        """How its score comes about."""
        working = self.search.evaluation.working(self.counts, self.target)
        if price := self.search.evaluation.price(self.selectors):
            working += f" − {fixed(price)} for its selectors"
        return f"{working} = {fixed(self.score)}"

    @property
    def G(self) -> float:
        """Its likelihood ratio."""
        return float(likelihood_ratio(self.counts, self.population))

    @property
    def significant(self) -> bool:
        return self.search.critical is None or self.search.critical < self.G

    def __str__(self) -> str:
        return complex_text(self.selectors)

    def __repr__(self) -> str:
        return f"<{self}: {amount(self.hits)} of {amount(self.cover)}, score {fixed(self.score)}>"


class RuleStep(Step):
    """Any step of covering."""

    examples: Examples  # those in play once the step is done; see Examples.shares
    target: int | None  # the class being covered, or None for any class

    @property
    def left(self) -> float:
        """The weight that is still to be covered."""
        counts = self.examples.class_counts
        return float(counts.sum() if self.target is None else counts[self.target])

    @property
    def whose(self) -> str:
        return "" if self.target is None else f" of class {self.examples.classes[self.target]}"


class Prepared(RuleStep):
    kind = "prepare"
    holes: dict[int, Holes]  # by column

    @property
    def routine(self) -> Routine:
        return self.examples.treatment.routine

    def __str__(self) -> str:
        treatment, holes = self.examples.treatment, self.holes.values()
        rows, name = plural(len(self.examples.whole), "example"), treatment.name
        if not holes:
            return f"No value is unknown in the {rows}, so routine {name} has nothing to do."
        cells = plural(sum(map(len, holes)), "unknown cell")
        if all(h.dropped for h in holes):
            kept = len(self.examples.everything.pieces)
            return f"Routine {name} drops every example with an unknown: {kept} of {rows} remain."
        if all(h.filling is not None and not np.isnan(h.filling).any() for h in holes):
            return f"Routine {name} fills in the {cells} of the {rows}."
        if all(h.spread is not None for h in holes):
            return (
                f"Routine {name} cuts an example with an unknown into a piece for each value, "
                f"weighted by how common that value is: {cells} in {rows}."
            )
        if any(h.dropped or h.filling is not None or h.spread is not None for h in holes):
            return f"Routine {name} treats the {cells} of the {rows} in several ways."
        if self.routine.tests_unknown:
            return f"Routine {name} takes unknown as one more value, for {cells} in {rows}."
        return f"Routine {name} lets the {cells} in the {rows} satisfy {treatment.satisfied}."


class ClassStarted(RuleStep):
    kind = "class"
    target: int

    def __str__(self) -> str:
        others = self.examples.class_counts.sum() - self.left
        return (
            f"Start on class {self.examples.classes[self.target]}, with "
            f"{plural(self.left, 'example')} to cover and {amount(others)} to avoid."
        )

    def facts(self) -> dict[str, Any]:
        return {"class": self.examples.classes[self.target]}


class SearchStarted(RuleStep):
    kind = "search"
    best: Candidate  # the empty complex

    @classmethod
    def of(cls, search: BeamSearch, examples: Examples, target: int | None, empty: Complex) -> Step:
        return cls(examples, target, Candidate.of(empty, search, examples, target))

    def __str__(self) -> str:
        best = self.best
        return (
            f"The star holds the empty complex, which covers {plural(best.cover, 'example')}, "
            f"{amount(best.hits)} of them {best.label}: the score to beat is {fixed(best.score)}."
        )

    def facts(self) -> dict[str, Any]:
        return {"class": self.best.label, "level": 0, "score": self.best.score}


class BeamLevel(RuleStep):
    kind = "level"
    level: int
    tried: int  # the complexes of the star times the selectors
    candidates: tuple[Candidate, ...]  # the leaders and a few runners-up, best first
    best: Candidate  # the best complex so far
    improved: bool  # whether it was found at this level

    @classmethod
    def of(
        cls, search: BeamSearch, level: int, field: Candidates, star: list[Complex], best: Complex
    ) -> Step:
        """Write one level down: the leaders, the runners-up, and what became of each."""
        shown = list(islice(field.ranked(), search.star_size + RUNNERS_UP))
        improved = len(best.selectors) == level
        if improved and best.place not in [c.place for c in shown]:
            shown.append(best)  # the best significant candidate may rank far down
        where, kept, noted = (field.examples, field.target), [c.place for c in star], {}
        for rank, c in enumerate(shown):
            fate = "hopeless" if rank < search.star_size else "outranked"
            fate = "star" if c.place in kept else fate
            noted[c.place] = Candidate.of(c, search, *where, search.potential(c, field), fate)
        leader = noted[best.place] if improved else Candidate.of(best, search, *where)
        tried = len(field.star) * len(field.examples.language)
        return cls(*where, level, tried, tuple(noted.values()), leader, improved)

    @property
    def star(self) -> tuple[Candidate, ...]:
        """The candidates that go on to the next level."""
        return tuple(c for c in self.candidates if c.fate == "star")

    def verdict(self, c: Candidate) -> str:
        """Why a candidate won or lost."""
        best, critical = fixed(self.best.score), c.search.critical
        if c is self.best:
            result = f"It is the new best complex, with {best}."
        elif c.score > self.best.score + TOLERANCE:
            result = f"It is not significant: G = {c.G:.2f} does not pass {critical:.2f}."
        elif c.score > self.best.score - TOLERANCE:
            result = f"It only ties with the best complex at {best}, which was ranked first."
        else:
            result = f"It scores less than the best complex's {best}{self._gap(c.score)}."
        hope = f"{fixed(c.potential)}{self._gap(c.potential)}"
        future = {
            "star": f"It stays in the star: made pure, it could reach {hope}.",
            "hopeless": f"It goes no further: even pure it would score {fixed(c.potential)}.",
            "outranked": f"It ranks below the star's {plural(c.search.star_size, 'place')}.",
        }
        return f"{result} {future[c.fate]}"

    def _gap(self, score: float) -> str:
        """How far a score is from the best one, if the two look equal when rounded."""
        if fixed(score) != fixed(self.best.score):
            return ""
        gap = np.format_float_positional(abs(score - self.best.score), 1, fractional=False)
        return f" (the gap is {gap})"

    def __str__(self) -> str:
        best = self.best
        if self.improved:
            result = (
                f"{best} is the new best, with {amount(best.hits)} {best.label} "
                f"of {amount(best.cover)} and score {fixed(best.score)}"
            )
        else:
            kind = "none" if best.search.critical is None else "no significant one"
            result = f"{kind} beats the best so far, {fixed(best.score)}"
        future = (
            f"the star keeps {len(self.star)} to grow" if self.star else "the star is now empty"
        )
        # A level that was written down whole can count all that have hope, outranked or not.
        if self.star and len(self.candidates) < best.search.star_size + RUNNERS_UP:
            hopeful = sum(c.potential > best.score + TOLERANCE for c in self.candidates)
            future = f"{hopeful} could still do better, and {future}"
        tried = f"{plural(self.tried, 'way')} to add a selector"
        return f"Level {self.level} tries {tried}: {result}; {future}."

    def facts(self) -> dict[str, Any]:
        best = self.best
        return {"class": best.label, "level": self.level, "complex": str(best), "score": best.score}


class RuleAdded(RuleStep):
    kind = "rule"
    rule: Rule
    number: int  # from 1
    score: float  # as the search found it, on the examples that were left
    before: Examples

    @cached_property
    def removed(self) -> Floats:
        """The weight of each class that the rule took away."""
        counts = self.before.counts(self.before.cover(self.rule.selectors))
        return counts if self.target is None else counts * (np.arange(len(counts)) == self.target)

    @property
    def shares(self) -> Floats:
        """The share of each row of the table that it took away."""
        shares = self.before.shares(self.rule.selectors)
        if self.target is not None:
            shares[self.before.origin[self.before.y != self.target]] = 0
        return shares

    def __str__(self) -> str:
        return (
            f"Rule {self.number}, {self.rule.text}, removes "
            f"{plural(self.removed.sum(), 'example')}{self.whose} and leaves {amount(self.left)}."
        )

    def facts(self) -> dict[str, Any]:
        text = complex_text(self.rule.selectors)
        return {"class": self.rule.label, "complex": text, "score": self.score}


class Stopped(RuleStep):
    kind = "stop"

    def __str__(self) -> str:
        if self.left <= TOLERANCE:
            return f"No example{self.whose} is left to cover."
        left = plural(self.left, "example")
        return f"No further rule is good enough, which leaves {left}{self.whose}."


class Length(NamedTuple):
    """The description length of a list of rules."""

    errors: float  # the training weight that it gets wrong
    error_bits: float  # to name those examples
    price: float  # the bits of its selectors

    @property
    def bits(self) -> float:
        return self.error_bits + self.price


class Pruned(RuleStep):
    """A choice among lists, by their lengths."""

    kind = "prune"
    rules: tuple[Rule, ...]  # the whole list after it
    origins: tuple[int, ...]  # the number with which each of them was added
    lengths: dict[Any, Length]  # of each option
    chosen: Any


class RuleCut(Pruned):
    """An option is what stays of one rule's selectors. With none, the rule goes."""

    rule: Rule  # as it was
    number: int

    def __str__(self) -> str:
        before, after = self.lengths[self.rule.selectors], self.lengths[self.chosen]
        gone = next(s for s in self.rule.selectors if s not in self.chosen)
        rule = f"rule {self.number}"
        what = f"{gone} from {rule}" if self.chosen else f"{rule}, {self.rule.text},"
        return (
            f"Pruning {what} takes the training errors from {amount(before.errors)} to "
            f"{amount(after.errors)} and saves {max(before.bits - after.bits, 0):.1f} bits in all."
        )


class ListChosen(Pruned):
    """An option is the demand on precision under which a list was grown."""

    def __str__(self) -> str:
        lengths = ", ".join(f"{length.bits:.1f}" for length in self.lengths.values())
        return (
            f"The lists grown under three demands on precision take {lengths} bits with their "
            "errors. This one is the shortest, and nothing more can be pruned from it."
        )


class Finished(RuleStep):
    kind = "default"
    rules: tuple[Rule, ...]
    default: Rule

    def __str__(self) -> str:
        counts = counts_text(self.default.tally, self.default.treatment.classes)
        return (
            f"After {plural(len(self.rules), 'rule')}, the default rule gives "
            f"{self.default.label} ({counts}) to any case that no rule covers."
        )

    def facts(self) -> dict[str, Any]:
        return {"class": self.default.label}


STEPS = (Prepared, ClassStarted, SearchStarted, BeamLevel, RuleAdded, Stopped, Pruned, Finished)
