"""The worksheet of the combiner: the folds, the meta-database and the second level."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from learnkit.combiner import MetaCombiner
from learnkit.combiner.judges import SHARPNESS
from learnkit.combiner.model.wording import in_words
from learnkit.combiner.steps import Examined
from learnkit.core.arithmetic import Ints, first_max
from learnkit.core.coding import code_cases
from learnkit.core.tracing import Trace
from learnkit.course.homework.sheets import parts, rules, trees
from learnkit.course.homework.sheets.paper import Blank, Part
from learnkit.rules import CN4
from learnkit.rules.evaluation import Evaluation
from learnkit.trees import DecisionTree

MOST_PRINTED = 64  # lines of classifiers; the decisions of those past that are given
Readable = CN4 | DecisionTree


def combiner_parts(trace: Trace) -> Iterator[Part]:
    """The base classifiers are printed, since nobody can train them all by hand."""
    examined = parts.steps_of(Examined, trace)
    readable = [step for step in examined if isinstance(step.classifier, Readable)]
    lines = np.cumsum([len(_text(step.classifier).splitlines()) for step in readable])
    printed = readable[: sum(lines <= MOST_PRINTED)]
    yield _folds(examined[0].fold_of)
    if printed:
        yield _classifiers(printed)
    yield _meta_database(trace, examined, printed)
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
        "The rows were dealt at random into folds, as the table shows. The classifiers of a fold "
        "are trained on all the other folds, and examine its rows. Each examined row gives one "
        "meta-object. The final base classifiers are trained on all rows."
    )
    everything = Blank(str(len(fold_of)), "number")
    questions = {
        "Rows that train the classifiers of fold 1": parts.shares(fold_of != 0),
        "Rows that those classifiers examine": parts.shares(fold_of == 0),
        "The number of meta-objects": everything,
        "The number of rows that train each final base classifier": everything,
    }
    return Part("The folds", task, [parts.ask(questions)])


def _classifiers(printed: list[Examined]) -> Part:
    """A line for each classifier. Each sentence on how they decide is said once."""
    users = defaultdict(set)
    for step in printed:
        for way in _how(step.classifier).splitlines():
            users[way].add(step.name)
    task = "\n".join(f"Under {', '.join(sorted(names))}: {way}" for way, names in users.items())
    rows = ([step.fold + 1, step.name, _text(step.classifier)] for step in printed)
    return Part("The base classifiers", task, [parts.grid(["fold", "learner", "classifier"], rows)])


def _asked(step: Examined) -> dict[int, str]:
    """The working of each decision that the sheet says enough to find, by its place in the fold."""
    classifier, cases = step.classifier, step.table.X.iloc[step.examining]
    # What a routine makes of an unknown number is too long to work out in passing.
    told = isinstance(classifier, CN4) and classifier.routine_.in_classifying
    hard = [not (told and attribute.values) for attribute in classifier.attributes_]
    given = np.isnan(code_cases(cases, classifier.attributes_)) @ hard
    return dict(_workings(classifier, cases)[~given])


def _meta_database(trace: Trace, examined: list[Examined], printed: list[Examined]) -> Part:
    table, names = trace.table, list(trace.model.base_)
    rows: dict[int, list] = {}
    for step in examined:
        asked = _asked(step) if step in printed else {}
        for n, i in enumerate(step.examining):
            decision = str(table.classes[step.decisions[n]])
            row = rows.setdefault(i, [step.fold + 1, i + 1])
            row.append(Blank(decision, "word", asked[n]) if n in asked else decision)
    objects = ([*row, table.labels.iloc[i]] for i, row in rows.items())
    task = (
        "Classify each row with the classifiers of its fold; some decisions may be given. A value "
        "that a classifier never saw in training is unknown to it. Then find each learner's "
        "accuracy: the share of the rows, by weight, that it gets right."
    )
    grids = [
        parts.grid(["fold", "row", *names, table.target], objects),
        parts.grid(["", *names], [["accuracy", *map(parts.number, trace.model.accuracy_)]]),
    ]
    return Part("The meta-database", task, grids)


def _second_level(model: MetaCombiner) -> Iterator[Part]:
    """It ends with a new case, on which the base classifiers are as divided as on any row."""
    meta, objects = model.meta_, model.meta_table_.iloc[:, :-1]
    i = np.argmin([row.value_counts().max() for _, row in objects.iterrows()])
    if model.weights_ is not None:
        task = {
            "vote": "In a plain vote, all have the same weight.",
            "select": "The most accurate gets all the weight; a tie goes to the first.",
            "weighted": f"A weight is proportional to exp({SHARPNESS} × accuracy).",
        }[model.meta]
        weights = parts.grid(["", *objects], [["weight", *map(parts.number, model.weights_)]])
        yield Part("The weights", f"{task} The weights add up to 1.", [weights])
        if model.meta == "weighted":  # which needs the shares of every classifier
            return
        how = "The class with the most weight behind it wins."
        votes = [model.weights_ @ (objects.iloc[i] == label) for label in model.classes_]
        decision = Blank(str(model.classes_[first_max(np.array(votes))]))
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
        learned = parts.ask({"The meta-classifier": Blank(_text(in_words(meta)), "rules")})
        yield Part("The meta-classifier", "\n".join([task, *method]), [learned])
        how, case = _how(meta), objects.iloc[[i]]
        decision = Blank(str(meta.predict(case)[0]), "word", _workings(meta, case)[0])
    else:
        return
    task = f"On a new case, the final base classifiers decide as in the meta-object of row {i + 1}."
    yield Part("Both levels", f"{task} {how}", [parts.ask({"The combiner decides": decision})])
