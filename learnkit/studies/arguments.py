"""The arguments of `compare`, checked and brought into one form."""

import inspect
from collections.abc import Mapping
from numbers import Integral
from typing import Any

import pandas as pd
from pandas.api.types import is_list_like
from sklearn.metrics import get_scorer, get_scorer_names

from learnkit.combiner.classifiers import is_classifier
from learnkit.core.coding import code_table
from learnkit.core.datasets import load
from learnkit.core.parameters import check_choice, check_number
from learnkit.studies.study import as_list
from learnkit.studies.trials import Source, as_examples

MAX_RUNS = 1_000_000


def as_rates(rates: Any) -> list[float]:
    if not (rates := as_list(rates)):
        raise ValueError("rates is empty. Give at least one; 0 blanks nothing.")
    for rate in rates:
        check_number("rates", rate, 0, 1)
    return as_list([round(float(rate), 9) for rate in rates])  # 0.1 * 3 is 0.3


def as_splits(splits: Any) -> list[int]:
    if isinstance(splits, Integral) or not is_list_like(splits):
        check_number("splits", splits, 1, MAX_RUNS, whole=True)
        return list(range(splits))
    if not (splits := as_list(splits)):
        raise ValueError("splits is empty. Give a number of splits, such as 10.")
    for split in splits:
        check_number("splits", split, 0, whole=True)
    return [int(split) for split in splits]


def as_scorer(scoring: Any) -> tuple[str | None, Any]:
    """The name and the function of a scoring. Accuracy needs none, since every run counts it."""
    if callable(scoring):
        if scoring.__module__.startswith("sklearn.metrics") and inspect.isfunction(scoring):
            raise ValueError(f"scoring takes a scorer. Give make_scorer({scoring.__name__}).")
        metric = getattr(scoring, "_score_func", scoring)  # make_scorer keeps it there
        return getattr(metric, "__name__", "score").replace("<lambda>", "score"), scoring
    if scoring is None or (isinstance(scoring, str) and scoring == "accuracy"):
        return None, None
    check_choice("scoring", scoring, get_scorer_names(), also="one scorer from make_scorer")
    return scoring, get_scorer(scoring)


def as_learners(learners: Any, known: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Classifiers by name. A paper's study has `known` ones, which a name alone stands for."""

    def named(item: Any) -> Any:
        if known and isinstance(item, str):
            check_choice("learners", item, known, also="a pair (name, classifier) of your own")
            return item, known[item]
        return (" ".join(repr(item).split()), item) if is_classifier(item) else item

    given = learners.items() if isinstance(learners, Mapping) else learners
    given = list(given) if is_list_like(given) and not is_classifier(given) else [given]
    pairs = []
    for at, item in enumerate(given):
        if not (isinstance(item, str) and item in given[:at]):  # A name counts once.
            pairs.append(named(item))
    for pair in pairs or [None]:
        if not (isinstance(pair, tuple | list) and len(pair) == 2 and is_classifier(pair[1])):
            raise ValueError(
                "learners must be classifiers by name, such as "
                f"{{'rules': lk.CN4(), 'tree': lk.DecisionTree()}}, not {pair!r}."
            )
    return _by_name(pairs, "learners")


def as_sources(tables: Any) -> dict[str, Source]:
    if isinstance(tables, Mapping):
        pairs = list(tables.items())
    elif _is_table(tables) or callable(tables):
        pairs = [("table", tables)]
    elif isinstance(tables, list | tuple | pd.Index):
        pairs = [(t if isinstance(t, str) else f"table {n}", t) for n, t in enumerate(tables, 1)]
    else:
        pairs = [(tables if isinstance(tables, str) else "table", tables)]
    return {name: _source(name, table) for name, table in _by_name(pairs, "tables").items()}


def _source(name: str, table: Any) -> Source:
    if callable(table):
        return table
    if not (isinstance(table, str) or _is_table(table)):
        raise ValueError(
            f"In tables, {name!r} is a {type(table).__name__}. Give a pair (X, y), "
            "a bundled set's name, or a dict of these."
        )
    X, y = as_examples(*(load(table) if isinstance(table, str) else table))
    code_table(X, y)  # its errors and warnings come once, here, and not from every run
    if len(X) < 2:
        raise ValueError(f"{name!r} has one row, which cannot be split. Give it more.")
    return X, y


def _is_table(thing: Any) -> bool:
    is_pair = isinstance(thing, tuple | list) and len(thing) == 2
    return is_pair and not any(isinstance(part, str | tuple) for part in thing)


def _by_name(pairs: list[Any], parameter: str) -> dict[str, Any]:
    names = [str(name) for name, _ in pairs]
    if not names:
        raise ValueError(f"{parameter} is empty. Give at least one.")
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"{parameter} uses the name {name!r} twice. Give each its own.")
        if len(name.splitlines()) != 1:
            raise ValueError(f"{parameter} has the name {name!r}. Give a name of one line.")
    return dict(zip(names, (thing for _, thing in pairs), strict=True))
