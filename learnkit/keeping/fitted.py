"""What each kind of fitted model keeps in its file, and how it is built again from that.

A file holds only what predicting needs: `privacy` says what that is of each column.
"""

from dataclasses import astuple, replace
from typing import Any

import numpy as np
import pandas as pd

from learnkit.combiner import MetaCombiner
from learnkit.combiner.database import meta_objects
from learnkit.combiner.judges import MetaClassifier, Weighing
from learnkit.core.coding import as_written
from learnkit.core.finding import Pieces
from learnkit.core.table import Attribute
from learnkit.keeping import privacy
from learnkit.keeping.values import plain, restored
from learnkit.rules.engine.treatment import Treatment
from learnkit.rules.holes import Frequencies
from learnkit.rules.model.fitted import RuleModel
from learnkit.rules.rule import Rule, Selector
from learnkit.trees import DecisionTree
from learnkit.trees.model.nodes import ROOT, Node, NodeTest, Tree
from learnkit.trees.packages import as_package

Data = dict[str, Any]
# What is kept as it is, if the model has it. There, each name ends in _.
SIMPLE = (
    "target",
    "classes",
    "class_weight",
    "profile",
    "calibration",
    "ordered",
    "dropped_weight",
    "folds",
)


def describe(model: Any, attributes: list[Attribute] | None = None) -> Data:
    """A fitted model, as data for `plain`. A Shapiro tree is given its owner's `attributes`."""
    pieces = []
    if attributes is None:
        attributes, pieces = privacy.attributes_to_keep(model), model._pieces_to_keep()
    data = {key: vars(model)[f"{key}_"] for key in SIMPLE if f"{key}_" in vars(model)} | {
        "unfitted": model,
        "columns": list(map(astuple, attributes)),
        "by_name": model._by_name,
        "reading": {key: value for key, value in model.reading_.items() if key != "order"},
        "pieces": [list(p) for p in pieces if attributes[p.column].testable],
    }
    data = {key: plain(value) for key, value in data.items()}
    if isinstance(model, RuleModel):
        return data | _describe_rules(model, pieces)
    if isinstance(model, DecisionTree):
        return data | _describe_tree(model, attributes)
    return data | _describe_levels(model)


def rebuild(data: Data) -> Any:
    """The reverse of `describe`, for a file of any format."""
    model = restored(data["unfitted"])
    for key in data.keys() & {*SIMPLE, "reading"}:
        setattr(model, f"{key}_", restored(data[key]))
    attributes = [
        Attribute(n, numeric, tuple(v), *more) for n, numeric, v, *more in restored(data["columns"])
    ]
    if "pieces" in data:
        model.pieces_ = [Pieces(*parts) for parts in data["pieces"]]
    else:  # format 1
        attributes = [replace(as_written(a, model.reading_), format_1=True) for a in attributes]
    model._know_columns(tuple(attributes), data["by_name"])
    if isinstance(model, RuleModel):
        _rebuild_rules(model, data)
    elif isinstance(model, DecisionTree):
        _rebuild_tree(model, data)
    else:
        _rebuild_levels(model, data)
    return model


def _describe_rules(model: RuleModel, pieces: list[Pieces]) -> Data:
    treatment = model.treatment_
    return {
        "routine": plain(treatment.routine),
        "min_piece": plain(treatment.min_piece),
        "seed": treatment.seed,
        "class_counts": treatment.class_counts.tolist(),
        "frequencies": plain(list(privacy.frequencies_to_keep(model, pieces))),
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
        a: Frequencies(values, np.tile(F, (len(model.classes_), 1)), np.array(F))
        for a, values, F in restored(data["frequencies"])
    }
    table = model.attributes_, model.target_, model.classes_, np.array(data["class_counts"])
    settings = frequencies, data["min_piece"], data["seed"]
    treatment = Treatment(restored(data["routine"]), *table, *settings)
    *model.rules_, model.default_rule_ = [
        Rule(
            tuple(Selector(*parts) for parts in restored(rule["selectors"])),
            rule["class"],
            np.array(rule["counts"]),
            restored(rule["score"]),
            treatment,
        )
        for rule in data["rules"]
    ]


def _describe_tree(model: DecisionTree, attributes: list[Attribute]) -> Data:
    nodes, fills = [], model.package_.endswith("c")
    for number, node in model.nodes_.stored.items():
        each = {"number": number, "counts": node.counts.tolist()}
        if not node.weight:
            each["parent_counts"] = node.parent_counts.tolist()
        if test := node.test:
            each |= {
                "column": int(test.column),
                "threshold": plain(test.threshold),
                "branches": [node.branches.start, node.branches.stop],
                "known": plain(node.known),
                "common": plain(node.common if fills or test.attribute.values else np.nan),
            }
        nodes.append(each)
    shapiro = [
        describe(tree, [a for a in attributes if a.name != tree.target_])
        for tree in privacy.shapiro_trees(model)
    ]
    return {"package": model.package_, "grown": model.n_grown_, "nodes": nodes, "shapiro": shapiro}


def _rebuild_tree(model: DecisionTree, data: Data) -> None:
    nodes, reached = {}, {ROOT}
    for each in data["nodes"]:
        node = Node(np.array(each["counts"]), np.array(each.get("parent_counts", each["counts"])))
        if "column" in each:
            column, branches = each["column"], range(*each["branches"])
            test = NodeTest(column, model.attributes_[column], restored(each["threshold"]))
            if len(branches) - test.n_outcomes not in (0, 1) or not reached.isdisjoint(branches):
                raise ValueError("The nodes do not make a tree.")
            reached.update(branches)
            node = Node(*node[:2], test, branches, *restored([each["known"], each["common"]]))
        nodes[each["number"]] = node
    model.nodes_, model.n_grown_ = Tree(nodes), data["grown"]
    model.letters_ = as_package(data["package"])
    model.attribute_trees_ = {tree.target_: tree for tree in map(rebuild, data["shapiro"])}


def _describe_levels(model: MetaCombiner) -> Data:
    # Sorted and with no index, a meta-object cannot be traced to its training row.
    objects = model.meta_table_.sort_values(list(model.meta_table_))
    data = {
        "base": [[name, describe(classifier)] for name, classifier in model.base_.items()],
        "accuracy": model.accuracy_.tolist(),
        "meta_table": [[plain(name), c.cat.codes.tolist()] for name, c in objects.items()],
    }
    if isinstance(judge := model.judge_, Weighing):
        of_folds = {name: list(map(describe, of)) for name, of in judge.of_folds.items()}
        return data | {"weighing": judge.method, "of_folds": of_folds}
    return data | {"meta": describe(model.meta_)}


def _rebuild_levels(model: MetaCombiner, data: Data) -> None:
    model.base_ = {name: rebuild(base) for name, base in data["base"]}
    model.accuracy_ = pd.Series(data["accuracy"], list(model.base_), name="accuracy")
    model.meta_table_ = meta_objects(dict(restored(data["meta_table"])), model.classes_, None)
    if "meta" in data:
        model.judge_ = MetaClassifier(rebuild(data["meta"]))
    else:
        of_folds = {name: list(map(rebuild, of)) for name, of in data["of_folds"].items()}
        model.judge_ = Weighing(data["weighing"], model.accuracy_, of_folds=of_folds)
