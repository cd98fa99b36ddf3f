"""CN4: learn IF ... THEN rules from examples that have unknown values.

A routine treats the unknowns (Bruha 2010, section 2). Covering then adds one rule at a time, and a
beam search finds each. These two come from CN2 (Clark and Niblett 1989; Clark and Boswell 1991).

>>> rows = [{"sky": "sun"}, {"sky": "sun"}, {"sky": "rain"}, {"sky": "rain"}, {"sky": None}]
>>> model = learn(rows, ["go", "go", "stay", "stay", "go"], routine="fraction")
>>> model.rules
[IF sky = sun THEN go  [go: 3, stay: 0], IF sky = rain THEN stay  [go: 0, stay: 2]]
>>> classify(model, {"sky": None})
{'go': 0.6, 'stay': 0.4}
"""

from collections.abc import Callable
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from learnkit.plain.examples import CLOSE, Counts, Example, Label, Row, Training, Value
from learnkit.plain.examples import frequencies, highest, in_intervals, is_numeric, midpoint, shares

STAR_SIZE = 5
MIN_COVER = 1  # the least weight of its own class that a rule must cover
MAX_PIECES = 20_000  # Fraction's pieces multiply. The engine splits lazily, and needs no limit.

Mark = Enum("Mark", ["UNKNOWN", "ANY"])  # what Missing and Anyvalue write in an unknown cell
Selector = tuple[str, str, Value]  # attribute, operator and value, such as ("age", ">", 40)
Complex = tuple[Selector, ...]  # All its selectors must hold.
Routine = Callable[[Example, str, Training], list[Example]]


class Rule(NamedTuple):
    selectors: Complex  # The default rule has none.
    label: Label
    counts: Counts  # the weight of each class that it covers

    def __repr__(self) -> str:
        condition = " and ".join(" ".join(map(str, s)).strip() for s in self.selectors)
        start = f"IF {condition} THEN" if condition else "OTHERWISE"
        counts = ", ".join(f"{label}: {count:g}" for label, count in self.counts.items())
        return f"{start} {self.label}  [{counts}]"


class Model(NamedTuple):
    rules: list[Rule]
    default: Rule
    ordered: bool
    routine: Routine
    training: Training

    def __repr__(self) -> str:
        return "\n".join(map(repr, [*self.rules, self.default]))


def learn(
    rows: list[Row], labels: list[Label], routine: str | Routine = "missing", ordered: bool = False
) -> Model:
    """Bruha, section 2: treat the unknowns before learning, and then cover the examples."""
    routine = ROUTINES[routine.lower()] if isinstance(routine, str) else routine
    training = Training([Example(row, label) for row, label in zip(rows, labels, strict=True)])
    examples = treat(training.examples, routine, training)
    if ordered:
        rules, left = cover_ordered(examples, training)
    else:
        rules, left = cover_unordered(examples, training), examples
    # The default rule counts the examples that are left. If there are none, it counts them all.
    default = make_rule((), left or examples or training.examples, None, training)
    return Model(rules, default, ordered, routine, training)


def classify(model: Model, row: Row) -> Counts:
    """Each class's share of the vote. The routine treats the unknowns of a new case too."""
    training = model.training
    training.chance.seed(str([row[a] for a in training.values]))  # one row, one draw of Random
    votes = dict.fromkeys(training.classes, 0.0)
    for piece in treat([training.new_case(row)], model.routine, training):
        # A rule votes with its counts, so a larger rule has more say.
        ballots = [rule.counts for rule in model.rules if covers(rule.selectors, piece)]
        if model.ordered:  # Only the first rule that fires votes. Otherwise all that fire do.
            ballots = [shares(ballots[0] if ballots else model.default.counts)]
        for label in votes:
            votes[label] += piece.weight * sum(ballot[label] for ballot in ballots)
    return shares(votes if any(votes.values()) else model.default.counts)


# The six routines. Each gets an example whose `attribute` is unknown, and gives the examples that
# take its place. In learning, `example.label` selects the frequencies of its class. A new case
# has no label, so the same line then gives the over-all frequencies.


def ignore(example: Example, attribute: str, training: Training) -> list[Example]:
    """Bruha, routine 1: drop the example. A new case keeps its unknown, which matches nothing."""
    return [example] if example.label is None else []


def missing(example: Example, attribute: str, training: Training) -> list[Example]:
    """Bruha, routine 2: unknown is one more value of the attribute."""
    return [example.filled(attribute, Mark.UNKNOWN)]


def common(example: Example, attribute: str, training: Training) -> list[Example]:
    """Bruha, routine 3: the most common value. In learning, the best predictor of the class."""
    examples = in_intervals(training.examples, attribute)
    F = frequencies(examples, attribute)
    if example.label is None:
        return [example.filled(attribute, highest(F))]
    F_class, R = frequencies(examples, attribute, example.label), len(training.classes)
    laplacian = {value: (F_class.get(value, 0) + 1) / (F[value] + R) for value in F}
    return [example.filled(attribute, highest(laplacian))]


def fraction(example: Example, attribute: str, training: Training) -> list[Example]:
    """Bruha, routine 4: a piece for each known value, weighted by its relative frequency."""
    f = shares(frequencies(training.examples, attribute, example.label))
    return [
        Example({**example.row, attribute: value}, example.label, example.weight * f[value])
        for value in f
    ]


def random(example: Example, attribute: str, training: Training) -> list[Example]:
    """Bruha, routine 5: a known value, drawn at random by its frequency."""
    F = frequencies(training.examples, attribute, example.label)
    [value] = training.chance.choices(list(F), weights=list(F.values()))
    return [example.filled(attribute, value)]


def anyvalue(example: Example, attribute: str, training: Training) -> list[Example]:
    """Bruha, routine 6: the unknown matches any value, and the example keeps its full weight."""
    return [example.filled(attribute, Mark.ANY)]


# To add a routine, write such a function and pass it to `learn`. The combiner uses those here.
ROUTINES: dict[str, Routine] = {
    routine.__name__: routine for routine in (ignore, missing, common, fraction, random, anyvalue)
}


def treat(examples: list[Example], routine: Routine, training: Training) -> list[Example]:
    """Apply a routine to every unknown cell. A second unknown splits each piece again."""
    for attribute in training.values:
        treated: list[Example] = []
        for example in examples:
            known = example.row[attribute] is not None
            treated += [example] if known else routine(example, attribute, training)
            if len(treated) > len(training.examples) + MAX_PIECES:
                raise ValueError(f"The routine made over {MAX_PIECES:,} pieces. Use learnkit.CN4.")
        examples = treated
    return examples


def cover_ordered(examples: list[Example], training: Training) -> tuple[list[Rule], list[Example]]:
    """CN2 (1989): find the best rule of any class, remove all that it covers, and repeat."""
    rules, left = [], examples
    while left:
        rule = beam_search(left, None, training)
        if not rule.selectors:
            break
        rules.append(rule)
        left = [e for e in left if not covers(rule.selectors, e)]
    return rules, left


def cover_unordered(examples: list[Example], training: Training) -> list[Rule]:
    """CN2 (1991): cover each class in turn. The examples of the other classes are never removed."""
    rules = []
    for label in training.classes:
        left = examples
        while any(e.label == label for e in left):
            rule = beam_search(left, label, training)
            if not rule.selectors:
                break
            rules.append(make_rule(rule.selectors, examples, label, training))  # counted on all
            left = [e for e in left if not (e.label == label and covers(rule.selectors, e))]
    return rules


def beam_search(examples: list[Example], label: Label, training: Training) -> Rule:
    """CN2: the best rule for a class, or for any class if the label is None."""
    best = make_rule((), examples, label, training)
    star = [best]  # the few rules that are worth one more selector
    while star:
        candidates = specialise(star, examples, label, training)
        for rule in candidates:
            if beats(rule, best):
                best = rule
        star = [rule for rule in candidates[:STAR_SIZE] if could_beat(rule, best)]
    return best


def specialise(
    star: list[Rule], examples: list[Example], label: Label, training: Training
) -> list[Rule]:
    """CN2: add each selector to each rule of the star. Give the useful results, the best first."""
    covered = [[e for e in examples if covers(parent.selectors, e)] for parent in star]
    candidates: dict[frozenset[Selector], Rule] = {}  # `a and b` is the same as `b and a`.
    for selector in all_selectors(examples, training):
        for parent, inside in zip(star, covered, strict=True):
            excludes_some = not all(covers((selector,), e) for e in inside)
            if excludes_some and agrees(selector, parent.selectors, training):
                rule = make_rule(narrow(parent.selectors, selector), inside, label, training)
                if rule.counts[rule.label] > MIN_COVER - CLOSE:
                    candidates.setdefault(frozenset(rule.selectors), rule)

    def rank(rule: Rule) -> tuple[float, float]:  # Of equal scores, the larger cover comes first.
        return round(laplace(rule), 9), round(sum(rule.counts.values()), 9)

    return sorted(candidates.values(), key=rank, reverse=True)


def laplace(rule: Rule) -> float:
    """CN2 (1991): the precision, after adding one imaginary example of each class."""
    return (rule.counts[rule.label] + 1) / (sum(rule.counts.values()) + len(rule.counts))


def beats(rule: Rule, best: Rule) -> bool:
    return laplace(rule) > laplace(best) + CLOSE


def could_beat(rule: Rule, best: Rule) -> bool:
    """Would it beat the best rule, if more selectors excluded all but its own class?"""
    pure = dict.fromkeys(rule.counts, 0.0) | {rule.label: rule.counts[rule.label]}
    return beats(rule._replace(counts=pure), best)


def all_selectors(examples: list[Example], training: Training) -> list[Selector]:
    """`= v` for each symbol, and both bounds at each midpoint between two known numbers."""
    selectors: list[Selector] = []
    for attribute, values in training.values.items():
        if is_numeric(values):
            thresholds = [midpoint(low, high) for low, high in pairwise(values)]
            selectors += [(attribute, bound, t) for t in thresholds for bound in ("<=", ">")]
        else:
            selectors += [(attribute, "=", value) for value in values]
        if any(e.row[attribute] is Mark.UNKNOWN for e in examples):
            selectors.append((attribute, "is unknown", ""))
            if is_numeric(values):
                selectors.append((attribute, "is known", ""))
    return selectors


def satisfies(cell: Value, operator: str, value: Value) -> bool:
    if cell is Mark.ANY:
        return True
    if cell is Mark.UNKNOWN:
        return operator == "is unknown"
    if cell is None or operator == "is unknown":
        return False
    if operator == "<=":
        return cell <= value
    if operator == ">":
        return cell > value
    return operator == "is known" or cell == value


def covers(selectors: Complex, example: Example) -> bool:
    return all(satisfies(example.row[a], operator, value) for a, operator, value in selectors)


def agrees(new: Selector, selectors: Complex, training: Training) -> bool:
    """Can one value satisfy the new selector and the others? Not so in `a = x and a = y`."""
    attribute = new[0]
    on_it = (new, *[selector for selector in selectors if selector[0] == attribute])
    values = [*training.values[attribute], Mark.UNKNOWN]
    return any(covers(on_it, Example({attribute: value})) for value in values)


def narrow(selectors: Complex, new: Selector) -> Complex:
    """Add a selector. A bound replaces a bound of the same direction, and `is known`."""
    attribute, operator, _ = new
    needless = [(attribute, operator), (attribute, "is known")]
    return (*[selector for selector in selectors if selector[:2] not in needless], new)


def make_rule(selectors: Complex, among: list[Example], label: Label, training: Training) -> Rule:
    """Count the examples that a complex covers. With no label, its class is their majority."""
    counts = training.counts([e for e in among if covers(selectors, e)])
    return Rule(selectors, highest(counts) if label is None else label, counts)
