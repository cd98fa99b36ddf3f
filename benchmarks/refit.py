"""Seconds from a gesture to the finished frame in each lab, on horse-colic, without the browser.

python benchmarks/refit.py
"""

import statistics
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from ipywidgets import Button

import learnkit as lk


def report(title: str, lab: Any, gesture: Callable[[Any], Any], values: Iterable[Any]) -> None:
    times = []
    for value in values:
        start, before = time.perf_counter(), lab.frame.html
        gesture(value)
        times.append(time.perf_counter() - start)
        assert lab.frame.html != before and "lk-bad" not in lab.frame.message, title
    print(f"{title:42} median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


def clicks(title: str, lab: Any, values: Iterable[str]) -> None:
    report(title, lab, lambda value: lab.run(partial(lab.click, value)), values)


def presses(title: str, lab: Any, text: str, times: int = 5) -> None:
    controls = [control for row in lab.children[:-1] for control in row.children]
    [button] = [c for c in controls if isinstance(c, Button) and c.description == text]
    report(title, lab, lambda _: button.click(), range(times))


def main() -> None:
    X, y = lk.load("horse-colic")
    labs, tree = lk.labs, lk.DecisionTree("rfs").fit(X, y)
    clicks("Rule builder, a selector", labs.rule_builder(X, y), [f"selector:{n}" for n in range(9)])
    clicks("Six routines, a cell", labs.six_routines(X, y), [f"cell:{n}:0" for n in range(1, 9)])
    clicks(
        "Weight flow, a letter", labs.weight_flow(tree, X.iloc[0]), [f"letter:{c}" for c in "fchs"]
    )
    lab = labs.leakage(X, y)
    report("Leakage, the switch", lab, partial(setattr, lab.switch, "index"), [1, 0, 1])
    presses("Leakage, another split", lab, "Another split")
    lab = labs.missingness(X, y)
    presses("Missingness, one more split", lab, "More splits")

    def reveal(control: Any, value: Any) -> None:
        control.value = value
        lab.run(partial(lab.turn, 1))

    report("Missingness, a new rate revealed", lab, partial(reveal, lab.rate), [0.1, 0.3, 0.5])
    report("Missingness, class-blind revealed", lab, partial(reveal, lab.sensitive), [False])
    presses("Missingness, the whole curve", labs.missingness(X, y), "Whole curve", times=1)
    clicks("Foldness explorer, an S", labs.foldness_explorer(), ["S=2", "S=8", "S=16"])
    lab = labs.workbench("horse-colic")
    clicks("Workbench, the first fit", lab, ["page:Model"])
    choose = partial(setattr, lab.controls.variant, "value")
    report(
        "Workbench, a routine", lab, choose, ["ignore", "common", "fraction", "random", "anyvalue"]
    )


if __name__ == "__main__":
    main()
