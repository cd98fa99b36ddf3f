"""The worksheet of the combiner: the folds, the meta-database and the second level."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from learnkit.combiner import MetaCombiner
from learnkit.combiner.classifiers import decide
from learnkit.combiner.judges import SHARPNESS
from learnkit.combiner.steps import Examined
from learnkit.core.arithmetic import amount
from learnkit.core.coding import code_cases
from learnkit.core.tracing import Trace
from learnkit.course.homework.sheets import rules, trees
from learnkit.course.homework.sheets import rules_in_words as words
from learnkit.course.homework.sheets.paper import Blank, Part
from learnkit.course.homework.sheets.parts import ask, grid, rows_of, score
from learnkit.rules import CN4
from learnkit.trees import DecisionTree

MOST_PRINTED = 64  # lines of classifiers; the decisions of the folds past that are given


def combiner_parts(trace: Trace) -> Iterator[Part]:
    """The base classifiers are printed, since nobody can train them all by hand."""
    examined: Any = trace.filter("examine")
    readable = [step for step in examined if isinstance(step.classifier, CN4 | DecisionTree)]
    lines = [len(_text(step.classifier).splitlines()) for step in readable]
    by_fold = np.bincount([step.fold for step in readable], lines, trace.model.folds_)
    folds = max(np.count_nonzero(by_fold.cumsum() <= MOST_PRINTED), 1)
    printed = [step for step in readable if step.fold < folds]
    yield _folds(trace)
    if printed:
        yield _classifiers(printed)
    yield _meta_database(trace, printed)
    yield from _second_level(trace)


def _text(classifier: Any) -> str:
    is_tree = isinstance(classifier, DecisionTree)
    return trees.leaves(classifier) if is_tree else rules.listing(classifier, counts=True)


def _how(classifier: Any) -> tuple[str, str]:
    """How a classifier decides, and what an unknown does if that follows from its rules."""
    if isinstance(classifier, CN4):
        return words.classifying(classifier)
    return "The one leaf whose path holds decides.", ""


def _workings(model: Any, cases: Any) -> list[str]:
    """For each case, the rules or leaves that decide it."""
    workings, deciders = [""] * len(cases), model.deciders(cases)
    for n, text, share in zip(*(deciders[c] for c in ("position", "text", "share")), strict=True):
        workings[n] += f"{text}{f' (with a share of {amount(share)})' * (amount(share) != '1')}\n"
    return workings


def _folds(trace: Trace) -> Part:
    first: Any = trace.filter("fold")[0]
    task = (
        f"The rows were dealt at random into S = {trace.model.folds_} folds, as the table shows. "
        "The classifiers of a fold are trained on all the other folds, and examine its rows. Each "
        "examined row gives one meta-object. The final base classifiers are trained on all rows."
    )
    everything = Blank(str(len(trace.table)), "number")
    questions = ask(
        ("Rows that train the classifiers of fold 1", rows_of(first.fold_of != 0)),
        ("Rows that those classifiers examine", rows_of(first.fold_of == 0)),
        ("The number of meta-objects", everything),
        ("The number of rows that train each final base classifier", everything),
    )
    return Part("The folds", task, [questions])


def _classifiers(printed: list[Examined]) -> Part:
    by_way: dict[str, list[str]] = {}
    for name, how in {step.name: _how(step.classifier) for step in printed}.items():
        for way in filter(None, how):
            by_way.setdefault(way, []).append(name)
    task = [f"Under {', '.join(names)}: {way}" for way, names in by_way.items()]
    texts = {(step.name, step.fold): _text(step.classifier) for step in printed}
    names, folds = dict.fromkeys(name for name, _ in texts), range(printed[-1].fold + 1)
    grids = [
        grid(
            ["learner", *(f"classifier of fold {s + 1}" for s in pair)],
            ([name, *(texts[name, s] for s in pair)] for name in names),
        )
        for pair in (folds[s : s + 2] for s in folds[::2])
    ]
    return Part("The base classifiers", "\n".join(task), grids)


def _meta_database(trace: Trace, printed: list[Examined]) -> Part:
    table, names = trace.table, list(trace.model.base_)
    cells: dict[tuple[int, str], Any] = {}
    examined: Any = trace.filter("examine")
    for step in examined:
        cases = table.X.iloc[step.examining]
        decided: list[Any] = [str(label) for label in table.classes[step.decisions]]
        if step in printed:
            known = ~np.isnan(code_cases(cases, step.classifier.attributes_)).any(axis=1)
            workings = _workings(step.classifier, cases)
            for n in np.flatnonzero(known | bool(_how(step.classifier)[1])):
                decided[n] = Blank(
                    decided[n], "word", workings[n] + " ".join(_how(step.classifier))
                )
        cells |= {(i, step.name): d for i, d in zip(step.examining.tolist(), decided, strict=True)}
    fold_of, labels, total = examined[0].fold_of, table.classes[table.y], table.weights.sum()
    rows = [
        [fold_of[i] + 1, i + 1, *(cells[i, name] for name in names), labels[i]]
        for i in np.argsort(fold_of, kind="stable").tolist()
    ]
    right = [
        score(a, f"It agrees with the true class in {amount(a * total)} of {amount(total)}.")
        for a in trace.model.accuracy_
    ]
    task = (
        "Classify each row with the classifiers of its fold; some decisions may be given. A value "
        "that a classifier never saw in training is unknown to it. Then find each learner's "
        "accuracy: the share of the rows, by weight, that it gets right."
    )
    accuracy = grid(["", *names], [["accuracy", *right]])
    return Part(
        "The meta-database", task, [grid(["fold", "row", *names, table.target], rows), accuracy]
    )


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
        if model.meta != "weighted":  # which needs the probabilities of every classifier
            yield _both_levels(trace, "The class with the most weight behind it wins.")
    elif isinstance(meta, CN4 | DecisionTree) and not meta.prune and meta.class_weight is None:
        task = "Learn from the meta-database. Each learner is an attribute; its values are classes."
        if isinstance(meta, CN4):
            how = [words.language(meta), words.scoring(meta), words.searching(meta)]
            how, answer = [*how, words.covering(meta), words.RULES], rules.listing(meta)
        else:
            how = [trees.selecting(meta), trees.stopping(meta), trees.LEAVES]
            answer = trees.leaves(meta)
        learned = ask(("The meta-classifier", Blank(answer, "rules", str(meta))))
        yield Part("The meta-classifier", "\n".join([task, *how]), [learned])
        yield _both_levels(trace, _how(meta)[0])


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
