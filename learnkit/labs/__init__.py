"""Interactive labs. Each is a function that returns a widget, and works on any table."""

from learnkit.labs.builder_lab.lab import rule_builder
from learnkit.labs.flow_lab.lab import weight_flow
from learnkit.labs.foldness_lab.lab import foldness_explorer
from learnkit.labs.inspector_lab.lab import inspector
from learnkit.labs.leakage_lab import leakage
from learnkit.labs.missingness_lab.lab import missingness
from learnkit.labs.pattern_lab.lab import pattern
from learnkit.labs.routines_lab.lab import six_routines
from learnkit.labs.workbench_lab.bench import workbench

__all__ = [
    "foldness_explorer",
    "inspector",
    "leakage",
    "missingness",
    "pattern",
    "rule_builder",
    "six_routines",
    "weight_flow",
    "workbench",
]
