"""learnkit: watch rule and tree learners cope with unknown attribute values."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

# ruff: noqa: F401
if TYPE_CHECKING:  # for editors and type checkers
    from learnkit import labs, plain, studies, trees
    from learnkit.assessing import assess, predictions
    from learnkit.combiner import Judge, MetaCombiner, baselines
    from learnkit.core.datasets import catalog, load
    from learnkit.core.messages import DataWarning
    from learnkit.core.missingizer import missingize
    from learnkit.core.tracing import trace
    from learnkit.course import check, hint, solution, source, worksheet
    from learnkit.keeping import load_model, save_model
    from learnkit.readers import read
    from learnkit.rules import CN4, Routine, RuleList
    from learnkit.studies import compare
    from learnkit.trees import DecisionTree
    from learnkit.views.figures.saving import save_figure
    from learnkit.views.kit.export import save_html
    from learnkit.widgets.showing import show

__version__ = "0.2.0"

# Each name loads its module on first use, so a script never pays for widgets or plots.
_PACKAGES = ["labs", "plain", "studies", "trees"]
_MODULES = {
    "assessing": "assess predictions",
    "core.messages": "DataWarning",
    "combiner": "Judge MetaCombiner baselines",
    "course": "check hint solution source worksheet",
    "core.datasets": "catalog load",
    "views.figures.saving": "save_figure",
    "views.kit.export": "save_html",
    "widgets.showing": "show",
    "core.missingizer": "missingize",
    "keeping": "load_model save_model",
    "readers": "read",
    "rules": "CN4 Routine RuleList",
    "studies": "compare",
    "core.tracing": "trace",
    "trees": "DecisionTree",
}

_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}

__all__ = sorted([*_PACKAGES, *_HOMES])


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"learnkit.{name}")
    if name in _HOMES:
        return getattr(import_module(f"learnkit.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'learnkit' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
