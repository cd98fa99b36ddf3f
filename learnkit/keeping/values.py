"""Names, values and parameters as plain JSON, and back. Only the classes listed here are made."""

from typing import Any

import numpy as np
import pandas as pd

from learnkit.combiner import MetaCombiner
from learnkit.combiner.estimator import base_learners
from learnkit.rules import CN4, ROUTINES, Routine, RuleList
from learnkit.trees import DecisionTree
from learnkit.trees.packages import LETTERS, as_package

LEARNERS = {kind.__name__: kind for kind in (CN4, RuleList, DecisionTree, MetaCombiner)}
# A user may add to ROUTINES.
OUR_ROUTINES = {kind: n for n, kind in ROUTINES.items() if kind.__module__ == Routine.__module__}


def plain(value: Any) -> Any:
    """What JSON lacks becomes an object with one key, which says what it is."""
    match value.item() if isinstance(value, np.generic) else value:
        case float() as number if not np.isfinite(number):
            return {"float": str(number)}
        case None | int() | float() | str() as scalar:
            return scalar
        case list():
            return list(map(plain, value))
        case tuple():
            return {"tuple": plain(list(value))}
        case dict():
            return {"dict": [plain(list(pair)) for pair in value.items()]}
        case np.ndarray():
            kind = {"b": "bool", "i": "int", "u": "int", "f": "float", "U": "str"}
            return {"array": [kind.get(value.dtype.kind, "object"), plain(value.tolist())]}
        case pd.Interval():
            return {"interval": plain([value.left, value.right, value.closed])}
        case Routine() if type(value) in OUR_ROUTINES:
            return {"routine": [OUR_ROUTINES[type(value)], plain(vars(value))]}
        case type() if value in OUR_ROUTINES:
            return plain(value())
    if type(value) not in LEARNERS.values():
        raise _is_code(value)
    return {"learner": [type(value).__name__, plain(_parameters(value))]}


def restored(data: Any) -> Any:
    """The reverse of `plain`."""
    match data:
        case None | int() | float() | str():
            return data
        case list():
            return list(map(restored, data))
        case {"float": text}:
            return float(text)
        case {"tuple": items}:
            return tuple(restored(items))
        case {"dict": pairs}:
            return dict(restored(pairs))
        case {"array": ["object", items]}:
            return np.fromiter(restored(items), object)
        case {"array": ["bool" | "int" | "float" | "str" as kind, items]}:
            return np.array(restored(items), kind)
        case {"interval": parts}:
            return pd.Interval(*restored(parts))
        case {"routine": [name, state]}:
            routine = ROUTINES[name]()
            vars(routine).update(
                {k: v for k, v in restored(state).items() if not hasattr(Routine, k)}
            )
            return routine
        case {"learner": [name, parameters]}:
            return LEARNERS[name](**restored(parameters))
    raise ValueError("This is nothing that a model file holds.")


def check_savable(learner: Any) -> None:
    """Refuse, also before its fit, a learner that no file could hold."""
    plain(learner)
    if isinstance(learner, MetaCombiner):
        plain(base_learners(learner.base))


def _is_code(thing: Any) -> ValueError:
    name = getattr(thing, "__name__", type(thing).__name__)
    if hasattr(thing, "steps"):
        name = f"A pipeline with {type(thing[-1]).__name__}"
    return ValueError(
        f"{name} cannot be saved. A model file holds no code, and takes only learnkit's own "
        "learners, routines and letters."
    )


def _parameters(learner: Any) -> dict[str, Any]:
    parameters = learner.get_params(deep=False)
    if isinstance(learner, DecisionTree):
        package = as_package(learner.package)
        for problem, letter in package._asdict().items():
            if type(letter) not in LETTERS[problem].values():
                raise _is_code(letter)
        parameters["package"] = str(package)
    if isinstance(learner, RuleList) and not isinstance(learner.rules, str):
        parameters["rules"] = "\n".join(rule.text for rule in learner.rules)
        if learner.rules and learner.routine is None:
            parameters["routine"] = type(learner.rules[0].treatment.routine)
    return parameters
