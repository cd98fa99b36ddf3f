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


def plain(value: Any) -> Any:
    """What JSON lacks becomes an object with one key, which says what it is."""
    match value.item() if isinstance(value, np.generic) else value:
        case float() as number if not np.isfinite(number):
            return {"float": str(number)}
        case None | bool() | int() | float() | str() as scalar:
            return scalar
        case list():
            return [plain(item) for item in value]
        case tuple():
            return {"tuple": plain(list(value))}
        case dict():
            return {"dict": [[plain(key), plain(item)] for key, item in value.items()]}
        case np.ndarray():
            kind = {"b": "bool", "i": "int", "u": "int", "f": "float", "U": "str"}
            return {"array": [kind.get(value.dtype.kind, "object"), plain(value.tolist())]}
        case pd.Interval():
            return {"interval": plain([value.left, value.right, value.closed])}
        case Routine() | type() if _routine_name(value):
            state = vars(value) if isinstance(value, Routine) else vars(value())
            return {"routine": [_routine_name(value), plain(state)]}
    return {"learner": [name_of(value), plain(_parameters(value))]}


def restored(data: Any) -> Any:
    """The reverse of `plain`."""
    match data:
        case None | bool() | int() | float() | str():
            return data
        case list():
            return [restored(item) for item in data]
        case {"float": "nan" | "inf" | "-inf" as text}:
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


def name_of(learner: Any) -> str:
    """The name of one of our learners. Anything else is code, which a file does not hold."""
    if type(learner) in LEARNERS.values():
        return type(learner).__name__
    steps = getattr(learner, "steps", None)  # a pipeline is known by its last step
    name = getattr(learner, "__name__", type(steps[-1][1] if steps else learner).__name__)
    raise ValueError(
        f"{name} cannot be saved. A model file holds no code, so it takes only learnkit's own "
        "learners, routines and letters, with text, numbers and booleans as values."
    )


def _routine_name(routine: Any) -> str | None:
    kind = routine if isinstance(routine, type) else type(routine)
    ours = kind.__module__ == Routine.__module__  # a user may add to ROUTINES
    return next((name for name, listed in ROUTINES.items() if listed is kind and ours), None)


def _parameters(learner: Any) -> dict[str, Any]:
    parameters = learner.get_params(deep=False)
    if isinstance(learner, DecisionTree):
        package = as_package(learner.package)
        for problem, letter in package._asdict().items():
            if type(letter) not in LETTERS[problem].values():
                name_of(letter)
        parameters["package"] = str(package)
    if isinstance(learner, RuleList) and not isinstance(learner.rules, str):
        parameters["rules"] = "\n".join(rule.text for rule in learner.rules)
        if learner.rules and learner.routine is None:
            parameters["routine"] = type(learner.rules[0].treatment.routine)
    return parameters
