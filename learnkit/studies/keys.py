"""Short keys of a trial's data and of a learner's settings, so that no stale run is reused."""

import dis
import hashlib
import inspect
import sys
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import joblib
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype
from sklearn.pipeline import Pipeline

from learnkit.combiner.modern import Baseline
from learnkit.studies.trials import Trial
from learnkit.trees import DecisionTree

WITHOUT_EFFECT = {"n_jobs", "progress", "verbose"}


def data_key(trial: Trial) -> str:
    """Differs if any cell, label, column name or column kind does, or the split."""
    tables = (trial.X_train, trial.y_train, trial.X_test, trial.y_test)
    texts = [table.to_csv(index=False, na_rep="\0", lineterminator="\n") for table in tables]
    kinds = [is_numeric_dtype(kind) and not is_bool_dtype(kind) for kind in trial.X_train.dtypes]
    orders = [list(kind.categories) for kind in trial.X_train.dtypes if getattr(kind, "ordered", 0)]
    return _key("d", [texts, kinds, trial.seed, *orders])


def learner_key(learner: Any, scoring: Any = None) -> str:
    """Differs if any parameter does, or a library's version, or the user's own code."""
    described = _describe(learner if scoring is None else [learner, scoring], ())
    revisions = _revisions(learner)
    return _key("l", [described, *revisions] if revisions else described)


def _revisions(learner: Any) -> list[str]:
    """Our own learners are known by the changes to their results, not by learnkit's version."""
    parts = [learner, *(learner.get_params().values() if hasattr(learner, "get_params") else ())]
    trees = [part for part in parts if isinstance(part, DecisionTree)]
    applies = {
        "p by path": any(str(tree.package)[1:2] == "p" for tree in trees),
        "Release 8": any(tree.prune for tree in trees),
    }
    return [revision for revision in applies if applies[revision]]


def _key(letter: str, description: Any) -> str:
    # The letter keeps a spreadsheet from reading a key as a number.
    return letter + hashlib.sha256(repr(description).encode()).hexdigest()[:10]


def _describe(thing: Any, within: tuple[int, ...]) -> Any:
    """Nested lists of plain values, which are the same in every process."""
    if thing is None or isinstance(thing, str | bytes | int | float):
        return thing
    if id(thing) in within:
        return "itself"
    inner = partial(_describe, within=(*within, id(thing)))
    match thing:
        case list() | tuple():
            return [inner(item) for item in thing]
        case set() | frozenset():
            return sorted(repr(inner(item)) for item in thing)
        case dict():
            return inner(list(thing.items()))
        case pd.DataFrame() | pd.Series():
            return thing.to_csv(lineterminator="\n")
        case ModuleType():
            return thing.__name__
        case type() | FunctionType() if version := _library_version(thing):
            return [thing.__module__.partition(".")[0], version, thing.__qualname__]
        case type() | FunctionType() | CodeType() | MethodType() | partial() | property():
            return inner(_code_of(thing))
        case staticmethod() | classmethod():
            return inner(thing.__func__)
    if hasattr(thing, "get_params"):
        kind = Pipeline if type(thing) is Baseline else type(thing)  # They give the same results.
        return inner([kind, _settings(thing)])
    if _library_version(type(thing)) or not hasattr(thing, "__dict__"):
        try:
            return joblib.hash(thing)
        except Exception:  # such as an open file, which is no setting
            return type(thing).__name__
    return inner([type(thing), vars(thing)])


def _library_version(definition: Any) -> str | None:
    """A library's code is known by its version. A user's own has none."""
    package = str(definition.__module__).partition(".")[0]
    if package in sys.stdlib_module_names:
        return "standard"
    if package == "learnkit":
        return "0.1.0"  # See `_revisions`.
    version = getattr(sys.modules.get(package), "__version__", None)
    return None if package == "__main__" else version


def _code_of(thing: Any) -> list[Any]:
    """What decides how a user's own function or class behaves, wherever it was typed."""
    match thing:
        case type():
            members = vars(thing).items()
            own = {k: v for k, v in members if callable(v) or not k.startswith(("__", "_abc"))}
            return [thing.__name__, thing.__bases__, own]
        case FunctionType():
            outside = inspect.getclosurevars(thing).nonlocals
            used = {n: thing.__globals__.get(n) for n in sorted(_names(thing.__code__))}
            return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, outside, used]
        case CodeType():
            return [thing.co_code, thing.co_consts, thing.co_names]
        case MethodType():
            return [thing.__func__, thing.__self__]
        case property():
            return [thing.fget]
    return [thing.func, thing.args, thing.keywords]


def _names(code: CodeType) -> set[str]:
    """The global names that some code reads, also in its comprehensions."""
    own = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    return own.union(*(_names(c) for c in code.co_consts if isinstance(c, CodeType)))


def _settings(estimator: Any) -> dict[str, Any]:
    """An estimator's parameters. A library's defaults go with its version, so are left out."""
    given = estimator.get_params(deep=False)
    signature = inspect.signature(type(estimator)).parameters
    defaults = {name: repr(parameter.default) for name, parameter in signature.items()}
    return {
        name: value
        for name, value in sorted(given.items())
        if name not in WITHOUT_EFFECT
        and not (_is_plain(value) and repr(value) == defaults.get(name))
    }


def _is_plain(value: Any) -> bool:
    return value is None or isinstance(value, str | int | float)
