"""The options of `CN4` that are beyond Bruha's paper, each as a change to the plain learner."""

import itertools
import math
from unittest.mock import patch

import numpy as np
from scipy.stats import chi2

from learnkit.plain import examples, rules
from learnkit.plain.examples import CLOSE, highest, is_numeric, median, shares
from learnkit.plain.rules import Mark

PLAIN = dict(vars(rules))


class Variant:
    """While it is entered, `plain.rules` has these options. Its methods replace the functions."""

    evaluation, significance, negation, max_length = "laplace", None, False, None
    star_size, min_cover, class_sensitive, class_weight = 5, 1, True, None
    categories = ()  # ordered, and given as positions: tested like numbers, filled like symbols

    def __init__(self, **options):
        vars(self).update(options)

    def __enter__(self):
        own = {name: getattr(self, name) for name in vars(Variant) if name in PLAIN}
        own = {name: method for name, method in own.items() if not name.startswith("_")}
        self.patch = patch.multiple(
            rules, **own, STAR_SIZE=self.star_size, MIN_COVER=self.min_cover
        )
        self.patch.start()
        return self

    def __exit__(self, *_):
        self.patch.stop()

    def learn(self, rows, labels, routine, ordered):
        own = {"neighbours": self.neighbours, "near pieces": self.near_pieces, "random": self.draw}
        self.prior = None
        return PLAIN["learn"](rows, labels, own.get(routine, routine), ordered)

    # Weights

    def Training(self, unweighted):
        weights = self.reweigh([e.label for e in unweighted], self.weights)
        weighted = zip(unweighted, weights, strict=True)
        training = examples.Training([e._replace(weight=w) for e, w in weighted])
        # Each row carries the engine's own luck for its cells, under a key that is no attribute.
        luck = np.random.default_rng(0).random((len(weights), len(unweighted[0].row)))
        training.examples = [
            e.filled("luck", dict(zip(e.row, draws, strict=True)))
            for e, draws in zip(training.examples, luck, strict=True)
        ]
        return training

    def reweigh(self, labels, weights):
        """Weigh the other classes down, but not below a mean of 30 for each class."""
        if self.class_weight is None:
            return weights
        pairs = list(zip(labels, weights, strict=True))
        factor = {c: 1 / sum(w for label, w in pairs if label == c) for c in labels}
        if self.class_weight != "balanced":
            factor = {c: self.class_weight.get(c, 1) for c in labels}
        down = [w * factor[c] / max(factor.values()) for c, w in pairs]
        total = max(sum(down), min(30 * len(factor), sum(weights)))
        return [w * total / sum(down) for w in down]

    # Routines

    def frequencies(self, among, attribute, label=None):
        return examples.frequencies(among, attribute, label if self.class_sensitive else None)

    def in_intervals(self, among, attribute):
        return among if attribute in self.categories else examples.in_intervals(among, attribute)

    def treat(self, untreated, routine, training):
        treated = []
        for example in untreated:
            self.untreated = example.row  # Neighbours looks at the row before any hole is filled.
            treated += PLAIN["treat"]([example], routine, training)
        self.prior = self.prior or training.counts(treated)
        return treated

    def draw(self, example, attribute, training):
        """Random, with the engine's draws in learning."""
        if example.label is None:
            return rules.random(example, attribute, training)
        f = shares(self.frequencies(training.examples, attribute, example.label))
        steps = list(itertools.accumulate(f.values()))[:-1]
        passed = sum(step <= example.row["luck"][attribute] for step in steps)
        return [example.filled(attribute, list(f)[passed])]

    def near(self, attribute, training):
        """The frequencies among the rows that have less than weight 10 nearer than they are."""
        donors = [e for e in training.examples if e.row[attribute] is not None]
        distances = np.zeros(len(donors))
        for a, values in training.values.items():
            gaps = [gap(self.untreated[a], e.row[a], values) for e in donors]
            if known := [g for g in gaps if g is not None]:
                distances += [sum(known) / len(known) if g is None else g for g in gaps]
        weights = np.array([e.weight for e in donors])
        nearer = [weights[distances < d - CLOSE].sum() for d in distances]
        near = [e for e, weight in zip(donors, nearer, strict=True) if weight < 10 - CLOSE]
        return examples.frequencies(near, attribute)

    def neighbours(self, example, attribute, training):
        F = self.near(attribute, training)
        amount = is_numeric(F) and attribute not in self.categories
        return [example.filled(attribute, median(F) if amount else highest(F))]

    def near_pieces(self, example, attribute, training):
        return [
            example.filled(attribute, value)._replace(weight=example.weight * share)
            for value, share in shares(self.near(attribute, training)).items()
        ]

    # Negation

    def all_selectors(self, among, training):
        self.values = training.values
        for attribute, operator, value in PLAIN["all_selectors"](among, training):
            yield attribute, operator, value
            if operator == "=" and self.negation:
                yield attribute, "!=", value

    def satisfies(self, cell, operator, value):
        if operator == "!=":
            return cell is not None and cell != value
        return PLAIN["satisfies"](cell, operator, value)

    def admitted(self, selectors, a):
        on_it = [s[1:] for s in selectors if s[0] == a]
        cells = [*self.values[a], self.left_unknown]
        return {cell for cell in cells if all(self.satisfies(cell, *s) for s in on_it)}

    def agrees(self, new, selectors, training):
        known = self.admitted((*selectors, new), new[0]) - {self.left_unknown}
        return bool(known) or new[1] == "is unknown"

    def narrow(self, selectors, new):
        def is_implied(old):
            return old[0] == new[0] and self.admitted([new], new[0]) <= self.admitted([old], new[0])

        return (*itertools.filterfalse(is_implied, selectors), new)

    # The search

    def beam_search(self, among, label, training):
        self.level, self.label = 0, label
        self.population = training.counts(among) if label is None else self.prior
        cells = [cell for e in among for cell in e.row.values() if isinstance(cell, Mark)]
        self.left_unknown = cells[0] if cells else None
        return PLAIN["beam_search"](among, label, training)

    def specialise(self, *arguments):
        self.level += 1
        if self.max_length and self.level > self.max_length:
            return []
        distinct = {}  # With negation, different selectors can say the same.
        for rule in PLAIN["specialise"](*arguments):
            meaning = tuple(frozenset(self.admitted(rule.selectors, a)) for a in self.values)
            distinct.setdefault(meaning, rule)
        return list(distinct.values())

    def laplace(self, rule):
        n = sum(rule.counts.values())
        if self.evaluation == "m-estimate":
            return (rule.counts[rule.label] + 2 * shares(self.prior)[rule.label]) / (n + 2)
        if self.evaluation == "entropy":
            return sum(f / n * math.log2(f / n) for f in rule.counts.values() if f)
        return PLAIN["laplace"](rule)

    def beats(self, rule, best):
        return PLAIN["beats"](rule, best) and self.is_significant(rule.counts)

    def is_significant(self, counts):
        if self.significance is None:
            return True
        expected = {c: share * sum(counts.values()) for c, share in shares(self.population).items()}
        G = 2 * sum(f * math.log(f / expected[c]) for c, f in counts.items() if f)
        return chi2.isf(self.significance, max(len(counts) - 1, 1)) < G

    def could_beat(self, rule, best):
        """Under the m-estimate, a minority class may score higher than the majority."""
        present = [c for c in rule.counts if rule.counts[c]]
        for label in present if self.label is None else [self.label]:
            pure = dict.fromkeys(rule.counts, 0) | {label: rule.counts[label]}
            if PLAIN["beats"](rules.Rule((), label, pure), best):
                return True
        return False


def gap(u, v, values):
    if u is None or v is None:
        return None
    if not is_numeric(values):
        return u != v
    return min(abs(u - v) / (values[-1] - values[0] or 1), 1)
