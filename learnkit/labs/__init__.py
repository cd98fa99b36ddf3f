"""Interactive labs. Each is a function that returns a widget, and works on any table."""

from learnkit.labs.foldness_explorer import foldness_explorer
from learnkit.labs.leakage import leakage
from learnkit.labs.missingness import missingness
from learnkit.labs.pattern import pattern
from learnkit.labs.rule_builder import rule_builder
from learnkit.labs.six_routines import six_routines
from learnkit.labs.weight_flow import weight_flow
from learnkit.labs.workbench import workbench

__all__ = [
    "foldness_explorer",
    "leakage",
    "missingness",
    "pattern",
    "rule_builder",
    "six_routines",
    "weight_flow",
    "workbench",
]
