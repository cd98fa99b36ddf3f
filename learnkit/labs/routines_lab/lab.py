"""Six routines: blank a cell, and see what each routine makes of its row and of one rule."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby, islice
from typing import Any

import numpy as np
from ipywidgets import Checkbox, Dropdown, Layout
from markupsafe import Markup

from learnkit.core.arithmetic import proportions
from learnkit.core.coding import code_table
from learnkit.core.messages import quietly
from learnkit.core.parameters import check_choice
from learnkit.core.table import Table
from learnkit.labs.routines_lab.picture import Fate, Scene, routines_view
from learnkit.rules import BRUHAS_SIX, CN4, ROUTINES, Routine
from learnkit.rules.engine.treatment import Treatment
from learnkit.rules.evaluation import Evaluation
from learnkit.rules.routines import as_routine
from learnkit.rules.rule import Selector
from learnkit.widgets import Lab

MOST_SELECTORS = 64  # of one attribute, in a menu


class SixRoutines(Lab):
    """The state is the blanked cells, the row in focus, and the rule in the menus."""

    title = "Six routines"

    def __init__(
        self, table: Table, rule: Any, label: Any, blank: Iterable[Any], own: Any, sensitive: bool
    ) -> None:
        self.table, self.routines = table, routines_with(own)
        cells = [_position(table, cell) for cell in blank]
        self.blanked = set(cells)

        language = list(Treatment.fit(table, Routine()).selectors(table))
        selectors = _selectors_of(rule, table, language)
        if label is not None:
            check_choice("label", label, table.classes.tolist())
        self.row, self.column = cells[-1] if cells else _first_hole(table, selectors)

        offered = (islice(of, MOST_SELECTORS) for _, of in groupby(language, lambda s: s.attribute))
        menu = sorted({*selectors, *(s for of in offered for s in of)}, key=language.index)
        options = [(str(s), s) for s in menu]
        second = selectors[1] if len(selectors) > 1 else ""
        self.first = _menu("IF", options, selectors[0])
        self.second = _menu("and", [("(nothing more)", ""), *options], second)
        classes = [(str(c), r) for r, c in enumerate(table.classes)]
        self.target = _menu("THEN", classes, _class_of(label, selectors, table))
        self.sensitive = Checkbox(sensitive, description="class-sensitive", indent=False)
        self.sensitive.layout.width = "auto"
        restore = self.button("Restore all", self.blanked.clear)
        super().__init__([self.first, self.second, self.target, self.sensitive, restore])

    def click(self, value: str) -> None:
        kind, *place = value.split(":")
        self.row = int(place[0])
        if kind == "cell":
            self.column = int(place[1])
            if not np.isnan(self.table.cells[self.row, self.column]):
                self.blanked ^= {(self.row, self.column)}

    def scene(self) -> Scene:
        """The table as it now is, and what each routine does with it."""
        hidden = np.zeros(self.table.cells.shape, bool)
        for cell in self.blanked:
            hidden[cell] = True
        with quietly():
            table = code_table(self.table.X.mask(hidden), self.table.labels)
        selectors = [s for s in dict.fromkeys([self.first.value, self.second.value]) if s]
        fates: dict[str, Fate | str] = {}
        for name, routine in self.routines.items():
            try:
                fates[name] = self._fate(table, routine, selectors)
            except Exception as error:  # a student's bug belongs in its own panel
                said = isinstance(error, ValueError)
                fates[name] = str(error) if said else f"{type(error).__name__}: {error}"
        return Scene(
            table, self.blanked, self.row, self.column, selectors, self.target.value, fates
        )

    def _fate(self, table: Table, routine: Routine, selectors: Sequence[Selector]) -> Fate:
        treatment = Treatment.fit(table, routine, self.sensitive.value)
        examples, holes = treatment.for_learning(table, selectors)
        case, case_holes = treatment.for_classifying(table.cells[[self.row]], selectors)
        counts = examples.counts(examples.cover(selectors))
        laplace = Evaluation("laplace", proportions(table.class_counts))
        return Fate(
            treatment=treatment,
            learning={
                a: of.outcome(int(np.searchsorted(of.rows, self.row)))
                for a, of in holes.items()
                if self.row in of.rows
            },
            covered=float(examples.shares(selectors)[self.row]),
            counts=counts,
            working=laplace.working(counts, self.target.value),
            score=laplace.of(counts, self.target.value) if counts.any() else None,
            classifying={a: of.outcome(0) for a, of in case_holes.items()},
            fires=float(case.shares(selectors)[0]),
        )

    def draw(self) -> Markup:
        return routines_view(self.scene())


def six_routines(
    X: Any,
    y: Any,
    *,
    rule: str | Sequence[str] | None = None,
    label: Any = None,
    blank: Iterable[tuple[Hashable, Hashable]] = (),
    own: str | Routine | type[Routine] | None = None,
    class_sensitive: bool = True,
) -> SixRoutines:
    """Click any cell to blank it, and compare what the six routines do with its row.

    Each panel shows what became of the row in learning, the counts and Laplace score of one
    rule, and what becomes of the same row as a case to classify.

    Parameters
    ----------
    X : DataFrame
    y : labels
    rule : str or list of two str, optional
        The selectors to start with, as the menus write them: "outlook = sunny". By default, the
        best single selector for the first class that has one.
    label : optional
        The class that the rule concludes. By default, the most common among those that it covers.
    blank : list of (row label, column name)
        The cells to start with blanked.
    own : str or Routine, optional
        "neighbours" or a routine of your own, for a seventh panel.
    class_sensitive : bool, default True
        As in `CN4`.

    Examples
    --------
    >>> import learnkit as lk
    >>> X, y = lk.load("weather-nominal")
    >>> six_routines(X, y, rule="outlook = sunny", blank=[(11, "outlook")])
    <Six routines>
    """
    check_choice("class_sensitive", class_sensitive, (False, True))
    return SixRoutines(code_table(X, y), rule, label, blank, own, bool(class_sensitive))


def routines_with(own: Any) -> dict[str, Routine]:
    """The six routines by name, and after them a student's own."""
    routines = {name: as_routine(name) for name in BRUHAS_SIX}
    if own is not None:
        routine = as_routine(own)
        name = type(routine).__name__
        name = (
            name.lower()
            if type(routine) in ROUTINES.values() and name.lower() not in routines
            else name
        )
        routines[f"your {name}" if name.lower() in routines else name] = routine
    return routines


def _menu(word: str, options: list[tuple[str, Any]], value: Any) -> Dropdown:
    look = {
        "layout": Layout(width="auto", max_width="220px"),
        "style": {"description_width": "auto"},
    }
    return Dropdown(options=options, value=value, description=word, **look)


def _position(table: Table, cell: Any) -> tuple[int, int]:
    if not (isinstance(cell, tuple | list) and len(cell) == 2):
        raise ValueError("blank takes a list of (row label, column name) pairs: [(11, 'outlook')].")
    row, column = cell
    check_choice("blank", column, table.X.columns)
    if row not in table.index:
        raise ValueError(f"blank names the row {row!r}, which is not in the index of X.")
    return table.index.tolist().index(row), table.X.columns.tolist().index(column)


def _selectors_of(rule: Any, table: Table, language: list[Selector]) -> list[Selector]:
    """The selectors that `rule` names, or else those of a first short rule."""
    if not len(language):
        raise ValueError("No column of X can be tested, so there is no rule to show.")
    if rule is None:
        with quietly():
            rules = CN4(Routine(), max_length=1).fit(table.X, table.labels).rules_
        return [rules[0].selectors[0] if rules else next(iter(language))]
    texts = list(rule) if isinstance(rule, list | tuple) else [rule]
    named = {str(selector): selector for selector in language}
    if len(texts) not in (1, 2) or not all(str(text) in named for text in texts):
        raise ValueError(
            f"rule={rule!r} is not valid. Give a selector as the menu writes it, such as "
            f"{next(iter(named))!r}, or a list of two."
        )
    return [named[str(text)] for text in texts]


def _class_of(label: Any, selectors: Sequence[Selector], table: Table) -> int:
    if label is not None:
        return table.classes.tolist().index(label)
    examples, _ = Treatment.fit(table, Routine()).for_learning(table, selectors)
    return int(examples.counts(examples.cover(selectors)).argmax())


def _first_hole(table: Table, selectors: Sequence[Selector]) -> tuple[int, int]:
    """The first row on which the routines will differ, if there is one."""
    column = table.X.columns.tolist().index(selectors[0].attribute)
    return int(np.isnan(table.cells[:, column]).argmax()), column
