"""Six routines: blank a cell, and see what each routine makes of its row and of one rule."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby, islice
from typing import Any

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from learnkit.core.coding import code_table
from learnkit.core.messages import quietly
from learnkit.core.parameters import check_choice
from learnkit.core.table import Table
from learnkit.labs.parts import box, menu, routines_with, selectors_named
from learnkit.labs.routines_lab.picture import routines_view
from learnkit.rules import CN4, Routine
from learnkit.rules.engine.language import Language
from learnkit.rules.engine.treatment import Treatment
from learnkit.rules.rule import Selector
from learnkit.widgets import Lab

MOST_SELECTORS = 64  # of one attribute, in a menu


class SixRoutines(Lab):
    """The state is the blanked cells, the cell in focus, and the rule in the menus."""

    title = "Six routines"

    def __init__(
        self, table: Table, rule: Any, label: Any, blank: Iterable[Any], own: Any, sensitive: bool
    ) -> None:
        self.given, self.routines = table, routines_with(own)
        untreated = Treatment.fit(table, Routine())
        self.language = Language(table.attributes, untreated.selectors(table), set())
        selectors = self._first_rule() if rule is None else selectors_named(rule, self.language)
        if len(selectors) not in (1, 2):
            raise ValueError("rule takes one selector, or a list of two.")
        classes = table.classes.tolist()
        if label is None:
            examples, _ = untreated.for_learning(table, selectors)
            label = classes[examples.counts(examples.cover(selectors)).argmax()]
        check_choice("label", label, classes)

        # It opens on the last blank, or else on the first row on which the routines differ.
        self.column = self.language.column[selectors[0].attribute]
        self.row = int(np.isnan(table.cells[:, self.column]).argmax())
        self.blanked = np.zeros(table.cells.shape, bool)
        for cell in blank:
            self.row, self.column = _position(table, cell)
            self.blanked[self.row, self.column] = True

        by_attribute = groupby(self.language, lambda s: s.attribute)
        offered = {s for _, of in by_attribute for s in islice(of, MOST_SELECTORS)}
        options = [(str(s), s) for s in self.language if s in offered or s in selectors]
        self.first = menu("IF", options, value=selectors[0])
        self.second = menu("and", [("(nothing more)", ""), *options], value=[*selectors, ""][1])
        self.target = menu("THEN", map(str, classes), index=classes.index(label))
        self.sensitive = box("class-sensitive", sensitive)
        restore = self.button("Restore all", lambda: self.blanked.fill(False))
        super().__init__([self.first, self.second, self.target, self.sensitive, restore])

    @property
    def selectors(self) -> list[Selector]:
        """Those of the rule."""
        return [s for s in dict.fromkeys([self.first.value, self.second.value]) if s]

    def click(self, value: str) -> None:
        _, row, *column = value.split(":")
        self.row = int(row)
        if column:
            self.column = int(column[0])
            self.blanked[self.row, self.column] ^= True

    def draw(self) -> Markup:
        with quietly():  # coded again, since a real learner would not know the blanked values
            self.table = code_table(self.given.X.mask(self.blanked), self.given.labels)
        return routines_view(self)

    def obstacle(self) -> str:
        """Why no learner would try the rule on the table as it now is, if that is so."""
        language = self.language
        admitted = np.all([language.admits(language.number[s]) for s in self.selectors], axis=0)
        for s in self.selectors:
            a = language.column[s.attribute]
            attribute = self.table.attributes[a]
            if not admitted[language.known[a]].any():
                return f"no value of {s.attribute} satisfies both selectors"
            if not attribute.testable:
                return f"{s.attribute} has too few known values to be tested"
            if s.operator == "=" and s.value not in attribute.values:
                return f"no example has {s}"
        return ""

    def _first_rule(self) -> list[Selector]:
        """The selector of a first short rule."""
        if not self.language.selectors:
            raise ValueError("No column of X can be tested, so there is no rule to show.")
        with quietly():
            rules = CN4(Routine(), max_length=1).fit(self.given.X, self.given.labels).rules_
        return list(rules[0].selectors) if rules else self.language.selectors[:1]


def six_routines(
    X: ArrayLike,
    y: ArrayLike,
    *,
    rule: str | Sequence[str] | None = None,
    label: Any = None,
    blank: Iterable[tuple[Hashable, Hashable]] = (),
    own: str | Routine | type[Routine] | None = None,
    class_sensitive: bool = True,
) -> SixRoutines:
    """Click any cell to blank it, and compare what the six routines do with its row.

    Each line shows what became of the row in learning, the counts and Laplace score of one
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
        "neighbours" or a routine of your own, for a seventh line.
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


def _position(table: Table, cell: object) -> tuple[int, int]:
    match cell:
        case [row, column] if row in table.index and column in table.X:
            return table.index.tolist().index(row), table.X.columns.tolist().index(column)
    raise ValueError(f"blank takes (row label, column name) pairs of X, and not {cell!r}.")
