"""Interactive labs. Each is a function that returns a widget, and works on any table."""

from importlib import import_module
from importlib.util import find_spec

_LABS = "foldness_explorer leakage missingness pattern rule_builder six_routines weight_flow workbench"
for _name in _LABS.split():
    if find_spec(f"{__name__}.{_name}"):
        globals()[_name] = getattr(import_module(f"{__name__}.{_name}"), _name, None)
