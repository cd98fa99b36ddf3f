"""Covering in a few lines of words, with the current one lit."""

from markupsafe import Markup

from learnkit.core.arithmetic import TOLERANCE
from learnkit.rules import CN4
from learnkit.rules.steps import RuleStep
from learnkit.views.kit.pieces import pseudocode

# Each line of pseudocode, after the kind of step that lights it.
SEARCH = [
    ("search", "  star ← the empty complex"),
    ("level", "  while the star is not empty:"),
    ("level", "    specialise it, score, and keep the best few"),
    ("stop", "  if no complex beat the empty one, stop"),
]
ORDERED = [
    ("done", "while examples are left:"),
    *SEARCH,
    ("rule", "  add the best as a rule; remove all that it covers"),
]
UNORDERED = [
    ("class", "for each class, starting from all the examples:"),
    ("done", "  while examples of the class are left:"),
    *((kind, f"  {line}") for kind, line in SEARCH),
    ("rule", "    add the best; remove what it covers of the class"),
]
PRUNED = [
    ("class", "for each class but the largest, rarest first:"),
    ("done", "  while examples of the class are left:"),
    *((kind, f"  {line}") for kind, line in SEARCH[:-1]),
    ("stop", "    if no rule for the class saves bits, stop"),
    ("rule", "    add the best; remove all that it covers"),
    ("prune", "drop each rule or selector that costs bits"),
]
PREPARE = ("prepare", "treat the unknown cells by the routine")
DEFAULT = ("default", "add the default rule")


def algorithm(model: CN4, step: RuleStep) -> Markup:
    """The lines that this learner follows, lit at those of a step."""
    lines = [
        PREPARE,
        *(PRUNED if model.prune else ORDERED if model.ordered_ else UNORDERED),
        DEFAULT,
    ]
    kind = "done" if step.kind == "stop" and step.left <= TOLERANCE else step.kind
    lit = [at for at, line in enumerate(lines) if line[0] == kind]
    return pseudocode([text for _, text in lines], lit)
