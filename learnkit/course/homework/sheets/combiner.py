"""The worksheet of the combiner: the folds, the meta-database and the second level."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from learnkit.combiner import MetaCombiner
from learnkit.combiner.classifiers import Classifier, decide
from learnkit.combiner.judges import SHARPNESS
from learnkit.combiner.model.wording import in_words
from learnkit.combiner.steps import Examined
from learnkit.core.arithmetic import Ints, amount
from learnkit.core.coding import code_cases
from learnkit.core.learner import Learner
from learnkit.core.tracing import Trace
from learnkit.course.homework.sheets import rules_in_words as words
from learnkit.course.homework.sheets import trees
from learnkit.course.homework.sheets.paper import Blank, Part
from learnkit.course.homework.sheets.parts import ask, grid, rows_of, score, steps_of
from learnkit.rules import CN4
from learnkit.rules.evaluation import Evaluation
from learnkit.trees import DecisionTree

MOST_PRINTED = 64  # lines of classifiers; the decisions of the folds past that are given
RULES = (
    "Write each rule on its own line, as IF a says x and b says y THEN class, or OTHERWISE class."
)


def combiner_parts(trace: Trace) -> Iterator[Part]:
    """The base classifiers are printed, since nobody can train them all by hand."""
    examined = steps_of(Examined, trace)
    readable = [step for step in examined if isinstance(step.classifier, CN4 | DecisionTree)]
    lines = [len(_text(step.classifier).splitlines()) for step in readable]
    by_fold = np.bincount([step.fold for step in readable], lines, trace.model.folds_)
    printed = [s for s in readable if s.fold == 0 or by_fold[: s.fold + 1].sum() <= MOST_PRINTED]
    yield _folds(trace, examined[0].fold_of)
    if printed:
        yield _classifiers(printed)
    yield _meta_database(trace, examined, printed)
    yield from _second_level(trace)


def _text(classifier: Classifier) -> str:
    if isinstance(classifier, DecisionTree):
        return trees.leaves(classifier)
    return "\n".join(map(str, [*classifier.rules_, classifier.default_rule_]))


def _how(classifier: Classifier) -> str:
    if isinstance(classifier, DecisionTree):
        return "The one leaf whose path holds decides."
    return words.classifying(classifier)


def _workings(model: Learner, cases: pd.DataFrame) -> list[str]:
    """For each case, the rules or leaves that decide it."""
    workings = [""] * len(cases)
    for decider in model.deciders(cases).itertuples():
        workings[decider.position] += f"{decider.text} (share {amount(decider.share)})\n"
    return workings


def _folds(trace: Trace, fold_of: Ints) -> Part:
    task = (
        f"The rows were dealt at random into S = {trace.model.folds_} folds, as the table shows. "
        "The classifiers of a fold are trained on all the other folds, and examine its rows. Each "
        "examined row gives one meta-object. The final base classifiers are trained on all rows."
    )
    everything = Blank(str(len(trace.table)), "number")
    questions = ask(
        ("Rows that train the classifiers of fold 1", rows_of(fold_of != 0)),
        ("Rows that those classifiers examine", rows_of(fold_of == 0)),
        ("The number of meta-objects", everything),
        ("The number of rows that train each final base classifier", everything),
    )
    return Part("The folds", task, [questions])


def _classifiers(printed: list[Examined]) -> Part:
    """A line for each classifier. Each sentence on how they decide is said once."""
    by_way: dict[str, dict[str, None]] = {}
    for step in printed:
        for way in _how(step.classifier).splitlines():
            by_way.setdefault(way, {})[step.name] = None
    task = "\n".join(f"Under {', '.join(names)}: {way}" for way, names in by_way.items())
    rows = ([step.fold + 1, step.name, _text(step.classifier)] for step in printed)
    return Part("The base classifiers", task, [grid(["fold", "learner", "classifier"], rows)])


def _decisions(step: Examined, printed: bool) -> Iterator[Blank | str]:
    """A decision is asked for if the sheet says enough to find it, and is otherwise given."""
    classifier, cases = step.classifier, step.table.X.iloc[step.examining]
    labels = map(str, step.table.classes[step.decisions])
    if not printed:
        yield from labels
        return
    unknown = np.isnan(code_cases(cases, classifier.attributes_))
    # What a routine makes of an unknown number is too long to work out in passing.
    told = isinstance(classifier, CN4) and classifier.routine_.in_classifying != ""
    hard = [not (told and attribute.values) for attribute in classifier.attributes_]
    for label, given, working in zip(
        labels, unknown @ hard, _workings(classifier, cases), strict=True
    ):
        yield label if given else Blank(label, "word", working + _how(classifier))


def _meta_database(trace: Trace, examined: list[Examined], printed: list[Examined]) -> Part:
    table, names = trace.table, list(trace.model.base_)
    rows: dict[int, list] = {}
    for step in examined:
        for i, decision in zip(step.examining, _decisions(step, step in printed), strict=True):
            rows.setdefault(i, [step.fold + 1, i + 1]).append(decision)
    objects = ([*row, table.classes[table.y[i]]] for i, row in rows.items())
    right = [score(a, "Compare its column with the true class.") for a in trace.model.accuracy_]
    task = (
        "Classify each row with the classifiers of its fold; some decisions may be given. A value "
        "that a classifier never saw in training is unknown to it. Then find each learner's "
        "accuracy: the share of the rows, by weight, that it gets right."
    )
    database = grid(["fold", "row", *names, table.target], objects)
    return Part("The meta-database", task, [database, grid(["", *names], [["accuracy", *right]])])


def _second_level(trace: Trace) -> Iterator[Part]:
    model: MetaCombiner = trace.model
    meta = model.meta_
    if model.weights_ is not None:
        task = {
            "vote": "In a plain vote, all have the same weight.",
            "select": "The most accurate gets all the weight; a tie goes to the first.",
            "weighted": f"A weight is proportional to exp({SHARPNESS} × accuracy).",
        }[model.meta]
        weights = grid(["", *model.base_], [["weight", *map(score, model.weights_)]])
        yield Part("The weights", f"{task} The weights add up to 1.", [weights])
        if model.meta != "weighted":  # which needs the shares of every classifier
            yield _both_levels(trace, "The class with the most weight behind it wins.")
    elif isinstance(meta, CN4 | DecisionTree) and not meta.prune and meta.class_weight is None:
        task = "Learn from the meta-database. Each learner is an attribute; its values are classes."
        if isinstance(meta, CN4):
            scoring = Evaluation(meta.evaluation, meta.default_rule_.tally, meta.m).formula
            how = [
                words.language(meta),
                scoring,
                words.searching(meta),
                words.covering(meta),
                RULES,
            ]
        else:
            how = [trees.selecting(meta), trees.stopping(meta), trees.LEAVES]
        learned = ask(
            ("The meta-classifier", Blank(_text(in_words(meta)), "rules", str(model.judge_)))
        )
        yield Part("The meta-classifier", "\n".join([task, *how]), [learned])
        yield _both_levels(trace, _how(meta))


def _both_levels(trace: Trace, how: str) -> Part:
    """The final classifiers' most divided decisions, and what the combiner makes of them."""
    model, X, classes = trace.model, trace.table.X, trace.table.classes
    decisions = np.transpose([decide(c, X, classes) for c in model.base_.values()])
    # A meta-classifier would take a decision that it never saw for an unknown.
    seen = [model.meta_table_[name].cat.codes.to_numpy() for name in model.base_]
    strange = [not all(r in s for r, s in zip(row, seen, strict=True)) for row in decisions]
    i = np.lexsort(([np.bincount(row).max() for row in decisions], strange))[0]
    said = (f"{name} = {classes[r]}" for name, r in zip(model.base_, decisions[i], strict=True))
    case = X.iloc[[i]]
    decision = Blank(str(model.predict(case)[0]), "word", _workings(model, case)[0] + how)
    answer = ask(("The combiner decides", decision))
    task = f"On some case, the final base classifiers decide {'; '.join(said)}.\n{how}"
    return Part("Both levels", task, [answer])
