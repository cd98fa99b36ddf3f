"""learnkit: watch rule and tree learners cope with unknown attribute values."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from learnkit import labs, studies
    from learnkit.coding import DataWarning
    from learnkit.combiner import MetaCombiner
    from learnkit.course import check, hint, solution, source, worksheet
    from learnkit.datasets import catalog, load
    from learnkit.display import save_html, show
    from learnkit.missingness import missingize
    from learnkit.readers import read
    from learnkit.rules import CN4, Routine
    from learnkit.studies import compare
    from learnkit.tracing import trace
    from learnkit.trees import DecisionTree

__version__ = "0.1.0"

# Each name loads its module on first use, so a script never pays for widgets or plots.
_MODULES = {
    "coding": ["DataWarning"],
    "combiner": ["MetaCombiner"],
    "course": ["check", "hint", "solution", "source", "worksheet"],
    "datasets": ["catalog", "load"],
    "display": ["save_html", "show"],
    "missingness": ["missingize"],
    "readers": ["read"],
    "rules": ["CN4", "Routine"],
    "studies": ["compare"],
    "tracing": ["trace"],
    "trees": ["DecisionTree"],
}

__all__ = [
    "CN4",
    "DataWarning",
    "DecisionTree",
    "MetaCombiner",
    "Routine",
    "catalog",
    "check",
    "compare",
    "hint",
    "labs",
    "load",
    "missingize",
    "read",
    "save_html",
    "show",
    "solution",
    "source",
    "studies",
    "trace",
    "worksheet",
]


def __getattr__(name: str) -> Any:
    if name in ("labs", "studies"):
        return import_module(f"learnkit.{name}")
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"learnkit.{module}"), name)
    raise AttributeError(f"module 'learnkit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
