"""What each kind of fitted model keeps in its file, and how it is built again from that."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from learnkit.combiner import MetaCombiner
from learnkit.combiner.judges import Weighing
from learnkit.combiner.meta_combiner import MetaClassifier, meta_objects
from learnkit.core.table import Attribute
from learnkit.keeping.plain import plain, restored
from learnkit.rules import Routine
from learnkit.rules.engine.treatment import Treatment
from learnkit.rules.holes import Frequencies
from learnkit.rules.model.fitted import RuleModel
from learnkit.rules.rule import Rule, Selector
from learnkit.trees import DecisionTree
from learnkit.trees.model.nodes import ROOT, Node, Question, Tree
from learnkit.trees.packages import as_package

Data = dict[str, Any]


def describe(model: Any) -> Data:
    """A fitted model as plain JSON."""
    table = {
        "columns": [[a.name, a.numeric, list(a.values), a.testable] for a in model.attributes_],
        "by_name": model._by_name,
        "target": model.target_,
        "classes": model.classes_,
        "class_weight": model.class_weight_,
        "reading": model.reading_,
        "profile": model.profile_,
    }
    if isinstance(model, RuleModel):
        own = _describe_rules(model)
    else:
        own = _describe_tree(model) if isinstance(model, DecisionTree) else _describe_levels(model)
    return {"unfitted": plain(model), **{key: plain(value) for key, value in table.items()}, **own}


def rebuild(data: Data) -> Any:
    """The reverse of `describe`. Parts that do not fit together fail here, and not in use."""
    model = restored(data["unfitted"])
    attributes = [
        Attribute(n, numeric, tuple(v), t) for n, numeric, v, t in restored(data["columns"])
    ]
    model._know_columns(tuple(attributes), data["by_name"])
    for key in ("target", "classes", "class_weight", "reading", "profile"):
        setattr(model, f"{key}_", restored(data[key]))
    if isinstance(model, RuleModel):
        _rebuild_rules(model, data)
    else:
        (_rebuild_tree if isinstance(model, DecisionTree) else _rebuild_levels)(model, data)
    blank = pd.DataFrame(np.nan, [0], pd.Index([a.name for a in attributes], tupleize_cols=False))
    model.predict(blank), str(model)
    return model


def rows_held(model: Any) -> Iterator[tuple[int, str]]:
    """The rows of each table that a routine within the model keeps, with the routine's name."""
    if isinstance(model, RuleModel):
        tables = [kept for kept in vars(model.routine_).values() if np.ndim(kept) == 2]
        yield from ((len(table), model.treatment_.name) for table in tables)
    elif isinstance(model, MetaCombiner):
        for inner in [*model.base_.values(), model.meta_]:
            yield from rows_held(inner)


def _describe_rules(model: RuleModel) -> Data:
    treatment = model.treatment_
    # Frequencies list every number of the training table, so they are kept only if they are used.
    used = type(treatment.routine).classify is not Routine.classify
    return {
        "routine": plain(treatment.routine),
        "ordered": model.ordered_,
        "min_piece": plain(treatment.min_piece),
        "seed": treatment.seed,
        "dropped_weight": model.dropped_weight_,
        "class_counts": treatment.class_counts.tolist(),
        "frequencies": [
            [a, plain(F.values if used else F.values[:0]), F.overall.tolist() if used else []]
            for a, F in treatment.frequencies.items()
        ],
        "rules": [
            {
                "selectors": [plain([s.attribute, s.operator, s.value]) for s in rule.selectors],
                "class": int(rule.target),
                "counts": rule.tally.tolist(),
                "score": plain(rule.score),
            }
            for rule in [*model.rules_, model.default_rule_]
        ],
    }


def _rebuild_rules(model: RuleModel, data: Data) -> None:
    # Classifying never looks at the class, so every class gets the overall frequencies.
    frequencies = {
        a: Frequencies(restored(values), np.tile(F, (len(model.classes_), 1)), _floats(F))
        for a, values, F in data["frequencies"]
    }
    table = model.attributes_, model.target_, model.classes_, _floats(data["class_counts"])
    settings = frequencies, data["min_piece"], data["seed"]
    treatment = Treatment(restored(data["routine"]), *table, *settings)
    *model.rules_, model.default_rule_ = [
        Rule(
            tuple(Selector(*parts) for parts in restored(rule["selectors"])),
            rule["class"],
            _floats(rule["counts"]),
            restored(rule["score"]),
            treatment,
        )
        for rule in data["rules"]
    ]
    model.ordered_, model.dropped_weight_ = data["ordered"], data["dropped_weight"]


def _describe_tree(model: DecisionTree) -> Data:
    nodes = []
    for number, node in model.nodes_.stored.items():
        nodes.append({"number": number, "counts": node.counts.tolist()})
        if not node.counts.any():
            nodes[-1]["parent_counts"] = node.parent_counts.tolist()
        if node.test:
            nodes[-1] |= {
                "column": int(node.test.column),
                "threshold": plain(node.test.threshold),
                "branches": [node.branches.start, node.branches.stop],
                "known": plain(dict(node.known)),
                "common": plain(node.common),
            }
    shapiro = [describe(tree) for tree in model.attribute_trees_.values()]
    return {"package": model.package_, "grown": model.n_grown_, "nodes": nodes, "shapiro": shapiro}


def _rebuild_tree(model: DecisionTree, data: Data) -> None:
    nodes = {}
    for each in data["nodes"]:
        node = Node(_floats(each["counts"]), _floats(each.get("parent_counts", each["counts"])))
        if "column" in each:
            column, branches = each["column"], range(*each["branches"])
            test = Question(column, model.attributes_[column], restored(each["threshold"]))
            if branches.start <= each["number"] or len(branches) - test.n_outcomes not in (0, 1):
                raise ValueError("A node's branches do not fit it.")
            known, common = restored(each["known"]), restored(each["common"])
            node = node._replace(test=test, branches=branches, known=known, common=common)
        nodes[each["number"]] = node
    children = [child for node in nodes.values() for child in node.branches]
    if len(set(children)) < len(children):
        raise ValueError("A node has two parents.")
    model.nodes_, model.n_grown_ = Tree(nodes, ROOT), data["grown"]
    model.letters_ = as_package(data["package"])
    model.attribute_trees_ = {tree.target_: tree for tree in map(rebuild, data["shapiro"])}


def _describe_levels(model: MetaCombiner) -> Data:
    data = {
        "base": [[name, describe(classifier)] for name, classifier in model.base_.items()],
        "folds": model.folds_,
        "accuracy": model.accuracy_.tolist(),
        # Without its index, which may hold names.
        "meta_table": [
            [plain(name), c.cat.codes.tolist()] for name, c in model.meta_table_.items()
        ],
    }
    if isinstance(judge := model.judge_, MetaClassifier):
        return data | {"meta": describe(judge.model)}
    of_folds = {name: list(map(describe, of)) for name, of in judge.of_folds.items()}
    return data | {"weighing": judge.method, "of_folds": of_folds}


def _rebuild_levels(model: MetaCombiner, data: Data) -> None:
    model.base_, model.folds_ = {name: rebuild(base) for name, base in data["base"]}, data["folds"]
    model.accuracy_ = pd.Series(data["accuracy"], list(model.base_), name="accuracy")
    model.meta_table_ = meta_objects(dict(restored(data["meta_table"])), model.classes_, None)
    if "meta" in data:
        model.judge_ = MetaClassifier(rebuild(data["meta"]), model.classes_)
    else:
        of_folds = {name: list(map(rebuild, of)) for name, of in data["of_folds"].items()}
        model.judge_ = Weighing(data["weighing"], model.accuracy_, model.classes_, of_folds)


def _floats(numbers: Any) -> Any:
    return np.array(numbers, float)
