"""Letting go of a widget once no cell shows it, so that running a cell again leaks no memory.

ipywidgets keeps every open widget for ever, and IPython keeps the value of every cell.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

from IPython.core.getipython import get_ipython
from ipywidgets import Widget


class Outputs:
    """Which cells show which widget."""

    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.cells: dict[Widget, set[str]] = {}
        self.now: list[Widget] = []  # shown by the cell that is running
        shell.events.register("post_run_cell", self._after_cell)

    def _after_cell(self, result: Any) -> None:
        if result is None:
            return
        cell = result.info.cell_id or result.info.raw_cell
        for cells in self.cells.values():
            cells.discard(cell)
        while self.now:
            self.cells.setdefault(self.now.pop(), set()).add(cell)
        variables = {id(v) for name, v in self.shell.user_ns.items() if not name.startswith("_")}
        for widget, cells in list(self.cells.items()):
            if not cells and id(widget) not in variables:
                del self.cells[widget]
                self._let_go(widget)

    def _let_go(self, widget: Widget) -> None:
        names, results = self.shell.user_ns, self.shell.history_manager.output_hist
        for number in [n for n, value in results.items() if value is widget]:
            del results[number]
            for place in (names, self.shell.user_ns_hidden):
                place.pop(f"_{number}", None)
        for part in _parts(widget):
            part.close()
            vars(part).pop("_repr_mimebundle_", None)  # close() sets it to None


def shown(widget: Widget) -> None:
    """Note that the running cell shows a widget. One that was let go, and was kept, opens again."""
    for part in _parts(widget):
        part.open()
    if shell := get_ipython():
        _outputs(shell).now.append(widget)


_outputs = cache(Outputs)  # one for each shell


def _parts(widget: Widget) -> Iterator[Widget]:
    """A widget, after all the widgets that it is made of."""
    within = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in [*within, *getattr(widget, "children", ())]:
        if isinstance(part, Widget):
            yield from _parts(part)
    yield widget
