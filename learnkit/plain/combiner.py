"""Bruha's S-fold meta-combiner (2010, section 3): a second learner combines the six routines.

>>> rows = [{"sky": "sun"}, {"sky": "rain"}, {"sky": None}] * 4
>>> model = learn(rows, ["go", "stay", "go"] * 4, folds=4)
>>> classify(model, {"sky": "rain"})
{'go': 0.0, 'stay': 1.0}
"""

from random import Random
from typing import NamedTuple

from learnkit.plain import rules
from learnkit.plain.examples import Counts, Example, Label, Row, highest

Classifiers = dict[str, rules.Model]  # by the name of their routine


class Combiner(NamedTuple):
    base: Classifiers
    meta: rules.Model
    meta_database: list[Example]


def learn(rows: list[Row], labels: list[Label], folds: int = 4, seed: int = 0) -> Combiner:
    """Bruha's Meta-Learning-Phase, with his numbers for the steps."""
    examples = [Example(row, label) for row, label in zip(rows, labels, strict=True)]
    subsets = partition(examples, folds, seed)  # 1
    meta_database = []  # 3
    for examining in subsets:  # 4
        genuine = [e for subset in subsets if subset is not examining for e in subset]  # 2
        classifiers = train(genuine)  # 4.1: They never see the examining subset.
        for example in examining:
            said = decisions(classifiers, example.row)  # 4.2
            meta_database.append(Example(said, example.label))  # 4.3: a meta-object
    meta = rules.learn([e.row for e in meta_database], [e.label for e in meta_database])  # 5
    return Combiner(train(examples), meta, meta_database)  # 6


def classify(model: Combiner, row: Row) -> Counts:
    """Bruha's Meta-Classifying-Phase: the meta-classifier sees the decisions, and not the row."""
    return rules.classify(model.meta, decisions(model.base, row))


def train(examples: list[Example]) -> Classifiers:
    """The base learners are CN4 with each routine."""
    rows, labels = [e.row for e in examples], [e.label for e in examples]
    return {name: rules.learn(rows, labels, routine=name) for name in rules.ROUTINES}


def decisions(classifiers: Classifiers, row: Row) -> Row:
    """The class that each base classifier gives a row. It is a symbol, even if it is a number."""
    return {
        f"{name} says": str(highest(rules.classify(classifier, row)))
        for name, classifier in classifiers.items()
    }


def partition(examples: list[Example], S: int, seed: int) -> list[list[Example]]:
    """Step 1: shuffle, sort by class, and deal the examples out. Each subset gets the same mix."""
    if not 2 <= S <= len(examples):
        raise ValueError(f"folds must be from 2 to the number of examples, {len(examples)}.")
    shuffled = Random(seed).sample(examples, len(examples))
    by_class = sorted(shuffled, key=lambda example: example.label)
    return [by_class[s::S] for s in range(S)]
