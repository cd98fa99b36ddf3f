"""What students' copies of the released lessons import, and the shape of the package."""

import pkgutil
from fractions import Fraction
from importlib import import_module

import numpy as np
import pytest

import learnkit as lk

# Their source is listed with `lk.source`.
LISTED_BY_RELEASED_LESSONS = [
    "combiner.folds:partition",
    "combiner.meta_combiner:examine",
    "combiner.meta_combiner:learn",
    "readers.columns:Column.kind",
    "rules.covering:learn_ordered",
    "rules.covering:learn_unordered",
    "rules.evaluation:laplace",
    "rules.routines:Anyvalue",
    "rules.routines:Common",
    "rules.routines:Common.learn",
    "rules.routines:Fraction",
    "rules.routines:Ignore",
    "rules.routines:Missing",
    "rules.routines:Random",
    "rules.search:BeamSearch.best_complex",
    "studies:t_test",
    "trees.growing:grow",
    "trees.partitioning:DrawBranch",
    "trees.partitioning:Partitioning.route",
    "trees.partitioning:SendFractions",
    "trees.partitioning:SendWithCommon",
    "trees.selecting:select_tests",
]
PUBLIC_IN_THE_RELEASE = """
    CN4 DataWarning DecisionTree MetaCombiner Routine RuleList baselines catalog check compare hint
    load load_model missingize read save_figure save_html save_model show solution source trace
    worksheet
    labs:foldness_explorer labs:inspector labs:leakage labs:missingness labs:pattern
    labs:rule_builder labs:six_routines labs:weight_flow labs:workbench
    studies:foldness studies:packages studies:read_study studies:t_test
    trees:Classifying trees:Evaluating trees:Partitioning trees:Route
    course:Mistake course:Question course:Task course:add_exercise
"""


def find(name):
    return pkgutil.resolve_name(f"learnkit.{name}" if ":" in name else f"learnkit:{name}")


@pytest.mark.parametrize("name", LISTED_BY_RELEASED_LESSONS)
def test_a_released_lesson_can_still_list_its_source(name):
    listing = repr(lk.source(find(name)))
    own_name = name.replace(":", ".").rpartition(".")[2]
    assert f"def {own_name}(" in listing or f"class {own_name}(" in listing


@pytest.mark.parametrize("name", PUBLIC_IN_THE_RELEASE.split())
def test_a_released_name_is_still_there(name):
    assert callable(find(name))


def test_a_released_lesson_can_still_call_what_it_imports():
    assert find("rules.evaluation:laplace")(Fraction(3), 4, 2) == Fraction(4, 6)
    assert find("rules.routines:Neighbours")(k=3).k == 3
    displays, digits = find("studies.quinlan_sets:led")(8, unknown_rates=7 * [0.25], random_state=1)
    assert (displays.shape, len(digits)) == ((8, 7), 8)
    pure_halves = np.array([[2.0, 0.0], [0.0, 2.0]])
    assert find("trees.information:gain")(pure_halves) == pytest.approx(1)
    assert find("trees.information:split_information")(pure_halves).round(3) == 1
    # With no error among 6 cases, the limit p solves (1 - p) ** 6 = 0.25.
    expected = find("trees.pruning:expected_errors")(np.array([6, 0]), confidence=0.25)
    assert expected == pytest.approx(6 * (1 - 0.25 ** (1 / 6)))


def test_no_function_hides_a_module():
    names = [found.name for found in pkgutil.walk_packages(lk.__path__, "learnkit.")]
    modules = {name: import_module(name) for name in names if not name.endswith("__main__")}
    for name, module in modules.items():
        package, _, last = name.rpartition(".")
        assert getattr(import_module(package), last) is module
    assert callable(lk.labs.leakage)
