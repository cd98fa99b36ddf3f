"""How little of its training table a saved model can hold, and still predict as before."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from learnkit.combiner import MetaCombiner
from learnkit.core.arithmetic import first_max
from learnkit.core.finding import Pieces
from learnkit.core.learner import Learner
from learnkit.core.table import Attribute
from learnkit.rules.model.fitted import RuleModel
from learnkit.rules.routines import Common, Fraction, Neighbours, Random
from learnkit.trees import DecisionTree


def members(model: Learner) -> list[Learner]:
    """The model itself or, of a combiner, all the rules and trees that see the user's columns."""
    if not isinstance(model, MetaCombiner):
        return [model]
    of_folds = getattr(model.judge_, "of_folds", {}).values()
    return [inner for each in chain(model.base_.values(), *of_folds) for inner in members(each)]


def routine_of(model: Learner) -> object:
    return getattr(model, "routine_", None)


def tested(model: Learner) -> set[Hashable]:
    """The columns in a model's own tests. Neighbours compares them all."""
    if isinstance(model, DecisionTree):
        return {node.test.attribute.name for node in model.nodes_.tests if node.test}
    if isinstance(routine_of(model), Neighbours):
        return {attribute.name for attribute in model.attributes_ if attribute.testable}
    return model._tested()


def shapiro_trees(model: Learner) -> list[DecisionTree]:
    """Those that classifying may ask."""
    if not (isinstance(model, DecisionTree) and model.package_.endswith("s")):
        return []
    names = tested(model)
    return [tree for tree in model.attribute_trees_.values() if tree.target_ in names]


def attributes_to_keep(model: Learner) -> list[Attribute]:
    """A symbolic column keeps its values only if it is tested.

    Shapiro's trees and Random's draws must tell the values of some other columns apart. Those
    keep fingerprints.
    """
    named = set().union(*map(tested, members(model)))
    consulted = set().union(*(tested(t) for m in members(model) for t in shapiro_trees(m)))
    draws, kept = isinstance(routine_of(model), Random), []
    for a in model.attributes_:
        if a.name in named and not a.testable and isinstance(model, MetaCombiner):  # format 1
            raise ValueError(f"The combiner tests the identifiers in {a.name!r}. Fit it again.")
        if not a.values or a.fingerprints or a.name in named:
            kept.append(a)
        elif a.name in consulted or (draws and a.stirs_luck):
            nameless = tuple(f"hidden {a.fingerprint(str(value))}" for value in a.values)
            prints = {a.fingerprint(spelling): j for spelling, j in a.positions.items()}
            kept.append(replace(a, values=nameless, fingerprints=prints))
        else:
            kept.append(Attribute(a.name, numeric=False, testable=False))
    return kept


def frequencies_to_keep(model: RuleModel, pieces: list[Pieces]) -> Iterator[list[object]]:
    """Each column with its values and their weights, as far as the routine classifies by them."""
    routine, cut = type(model.routine_), {p.column: p for p in pieces}
    for a, F in model.treatment_.frequencies.items():
        attribute = model.attributes_[a]
        if routine not in (Common, Fraction, Random, Neighbours):
            yield [a, F.values[:0], []]
        elif a not in cut:
            continue
        elif attribute.values or routine is Neighbours:
            yield [a, F.values, F.overall.tolist()]
        elif routine is Common:
            intervals = F.in_intervals()
            yield [a, intervals.values[[first_max(intervals.overall)]], [1.0]]
        else:  # The rules treat all the numbers between two thresholds alike.
            weights = np.bincount(np.searchsorted(cut[a].cuts, F.values), F.overall)
            filled = weights.nonzero()[0]
            yield [a, cut[a].values(attribute)[filled], weights[filled].tolist()]
