"""The worksheet of the combiner: the folds, the meta-database and the second level."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from learnkit.combiner import MetaCombiner
from learnkit.combiner.judges import SHARPNESS
from learnkit.combiner.model.wording import in_words
from learnkit.combiner.steps import Examined
from learnkit.core.arithmetic import Ints
from learnkit.core.coding import code_cases
from learnkit.core.tracing import Trace
from learnkit.course.homework.sheets import rules, trees
from learnkit.course.homework.sheets.paper import Blank, Part
from learnkit.course.homework.sheets.parts import (
    ROW_NUMBERS,
    ask,
    grid,
    number,
    shares,
    steps_of,
    tabulate,
    word,
)
from learnkit.rules import CN4
from learnkit.rules.evaluation import Evaluation
from learnkit.trees import DecisionTree

MOST_PRINTED = 64  # lines of classifiers; the decisions of those past that are given
Readable = CN4 | DecisionTree


def combiner_parts(trace: Trace) -> Iterator[Part]:
    """The base classifiers are printed, since nobody can train them all by hand."""
    examined = steps_of(Examined, trace)
    readable = [step for step in examined if isinstance(step.classifier, Readable)]
    lines = np.cumsum([len(_text(step.classifier).splitlines()) for step in readable])
    printed = readable[: sum(lines <= MOST_PRINTED)]
    yield _folds(examined[0].fold_of)
    if printed:
        yield _classifiers(printed)
    yield _meta_database(trace.model, examined[0].fold_of, printed)
    yield from _second_level(trace.model)


def _text(classifier: Readable) -> str:
    if isinstance(classifier, DecisionTree):
        return trees.leaves(classifier)
    return "\n".join(map(str, [*classifier.rules_, classifier.default_rule_]))


def _how(classifier: Readable) -> str:
    if isinstance(classifier, DecisionTree):
        return "The one leaf whose path holds decides."
    return rules.classifying(classifier)


def _workings(classifier: Readable, cases: pd.DataFrame) -> pd.Series:
    """For each case, the rules or leaves that decide it."""
    return classifier.deciders(cases).groupby("position")["text"].agg("\n".join)


def _folds(fold_of: Ints) -> Part:
    task = (
        "The table shows each row's fold. The classifiers of a fold are trained on all the other "
        "folds, and examine its rows. Each examined row gives one meta-object."
    )
    questions = {
        "Rows that train the classifiers of fold 1": shares(fold_of != 0),
        "Rows that those classifiers examine": shares(fold_of == 0),
        "The number of meta-objects": Blank(str(len(fold_of)), "number"),
    }
    return ask("The folds", task, questions)


def _classifiers(printed: list[Examined]) -> Part:
    """Equal classifiers share a line, and each sentence on how they decide is said once."""
    users, learners = defaultdict(set), defaultdict(list)
    for step in printed:
        learners[step.fold + 1, _text(step.classifier)].append(step.name)
        for way in _how(step.classifier).splitlines():
            users[way].add(step.name)
    task = "\n".join(f"Under {', '.join(sorted(names))}: {way}" for way, names in users.items())
    rows = ([fold, "\n".join(names), text] for (fold, text), names in learners.items())
    return tabulate("The base classifiers", task, ["fold", "learners", "classifier"], rows)


def _meta_database(model: MetaCombiner, fold_of: Ints, printed: list[Examined]) -> Part:
    """A decision is asked for if the sheet says enough to find it. The others are given."""
    names, objects = list(model.base_), model.meta_table_.to_numpy(object)
    for step in printed:
        classifier, cases = step.classifier, step.table.X.iloc[step.examining]
        # What a routine makes of an unknown number is too long to work out in passing.
        told = isinstance(classifier, CN4) and classifier.routine_.in_classifying
        hard = [not (told and attribute.values) for attribute in classifier.attributes_]
        given = np.isnan(code_cases(cases, classifier.attributes_)) @ hard
        for n, why in _workings(classifier, cases)[~given].items():
            at = step.examining[n], names.index(step.name)
            objects[at] = word(objects[at], why)
    task = (
        "Classify each row with the classifiers of its fold. A value that a classifier never saw "
        "in training is unknown to it. A learner's accuracy is the share of the rows, by weight, "
        "that it gets right."
    )
    rows = sorted(zip(fold_of + 1, ROW_NUMBERS, *objects.T, strict=False))
    grids = [
        grid(["fold", "row", *model.meta_table_], rows),
        grid(["", *names], [["accuracy", *map(number, model.accuracy_)]]),
    ]
    return Part("The meta-database", task, grids)


def _second_level(model: MetaCombiner) -> Iterator[Part]:
    """It ends with a new case, on which the base classifiers disagree if they do on any row."""
    meta, objects = model.meta_, model.meta_table_.iloc[:, :-1]
    i = objects.nunique(axis=1).argmax()
    if (weights := model.weights_) is not None:
        task = {
            "vote": "In a plain vote, all have the same weight.",
            "select": "The most accurate gets all the weight; a tie goes to the first.",
            "weighted": f"A weight is proportional to exp({SHARPNESS} × accuracy).",
        }[model.meta]
        line = ["weight", *map(number, weights)]
        yield tabulate("The weights", f"{task} The weights add up to 1.", ["", *objects], [line])
        if model.meta == "weighted":  # which needs the shares of every classifier
            return
        how = "The class with the most weight behind it wins."
        decision = word(max(model.classes_, key=lambda c: sum(weights[objects.iloc[i] == c])))
    elif isinstance(meta, Readable) and not meta.prune and meta.class_weight is None:
        if isinstance(meta, CN4):
            scoring = Evaluation(meta.evaluation, meta.default_rule_.tally, meta.m).formula
            method = [rules.language(meta), scoring, rules.searching(meta), rules.covering(meta)]
        else:
            method = [trees.selecting(meta), trees.stopping(meta)]
        task = (
            "Learn from the meta-database, where each learner is an attribute. Write a line for "
            "each rule or leaf, as IF a says x and b says y THEN class, or OTHERWISE class."
        )
        learned = Blank(_text(in_words(meta)), "rules")
        yield ask("The meta-classifier", "\n".join([task, *method]), {"Its rules": learned})
        how, case = _how(meta), objects.iloc[[i]]
        decision = word(meta.predict(case)[0], _workings(meta, case)[0])
    else:
        return
    task = f"On a new case, the final base classifiers decide as in the meta-object of row {i + 1}."
    yield ask("Both levels", f"{task} {how}", {"The combiner decides": decision})
