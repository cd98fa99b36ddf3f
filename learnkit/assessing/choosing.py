"""From the options of the command line or the workbench to a learner."""

from typing import Any

from learnkit.combiner import MetaCombiner
from learnkit.core.learner import Learner
from learnkit.core.messages import Option, refusal
from learnkit.rules import BRUHAS_SIX, CN4
from learnkit.trees import DecisionTree

SEARCH = {"ordered", "evaluation", "star_size", "significance"}  # options of the unpruned search
TAKES = {
    "rules": {"routine", "class_weight", "prune", *SEARCH},
    "tree": {"package", "max_depth", "class_weight", "prune"},
    "combiner": {"base", "meta", "folds", "class_weight", "prune", *SEARCH},
}
OPTIONS = sorted(set().union(*TAKES.values()))


def learner_of(kind: str = "rules", seed: int = 0, **options: Any) -> Learner:
    """The learner of a kind. An option that is None is not given.

    It is pruned, unless `prune` is False or an option of the unpruned search is given. A combiner
    hands the options of rules to Bruha's six base learners.

    >>> learner_of("tree", package="rsf"), learner_of("rules", ordered=True)
    (DecisionTree(package='rsf', prune=True), CN4(ordered=True))
    """
    given = {name: value for name, value in options.items() if value is not None}
    for name, value in given.items():
        if name not in TAKES[kind]:
            taker = next(other for other in TAKES if name in TAKES[other])
            raise refusal(Option(name), " needs ", Option("learner", taker), ".")
        if "base" in given and name in {"prune", *SEARCH} and value:
            base = Option("base")
            raise refusal(
                Option(name), " is for Bruha's base learners. Leave out it or ", base, "."
            )
    given.setdefault("prune", SEARCH.isdisjoint(given))
    if kind != "combiner":
        return (CN4 if kind == "rules" else DecisionTree)(**given, random_state=seed)
    of_rules = {name: given.pop(name) for name in {"prune", *SEARCH} & set(given)}
    if of_rules != {"prune": False}:
        six = [(routine, CN4(routine, **of_rules, random_state=seed)) for routine in BRUHAS_SIX]
        given.setdefault("base", six)
    return MetaCombiner(**given, random_state=seed)
