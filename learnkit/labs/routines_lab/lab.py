"""Six routines: blank a cell, and see what each routine makes of its row and of one rule."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby, islice
from typing import Any

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from learnkit import views
from learnkit.core.arithmetic import TOLERANCE, amount, fixed, proportions
from learnkit.core.coding import code_table
from learnkit.core.messages import listed, quietly
from learnkit.core.parameters import check_choice
from learnkit.core.table import Table
from learnkit.labs.parts import box, menu, paged, routines_with, selectors_named
from learnkit.rules import CN4, Routine
from learnkit.rules.engine.language import Language
from learnkit.rules.engine.treatment import Treated, Treatment
from learnkit.rules.evaluation import Evaluation
from learnkit.rules.holes import Frequencies
from learnkit.rules.rule import Selector, complex_text
from learnkit.views import chip, data_table, el, join, muted, panel
from learnkit.widgets import Lab

MOST_SELECTORS = 64  # of one attribute, in a menu
MOST_VALUES = 10  # in the table of frequencies
MOST_COLUMNS = 100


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


def routines_view(lab: SixRoutines) -> Markup:
    """The examples beside a line for each routine."""
    table, obstacle = lab.table, lab.obstacle()
    tested = [lab.language.column[s.attribute] for s in lab.selectors]
    # The row's unknown columns that are worth a word: those tested, or else one other.
    unknown = np.flatnonzero(table.X.iloc[lab.row].isna()).tolist()
    clicked = [a for a in unknown if a == lab.column]
    holes = [a for a in unknown if a in tested] or clicked or unknown[:1]

    lines, scores = [], {}
    for name in lab.routines:
        try:
            cells, scores[name] = _fate(lab, name, holes, scored=not obstacle)
        except Exception as error:  # a student's bug belongs in its own line
            cells = el("td.lk-bad", f"{type(error).__name__}: {error}", colspan=3)
        lines.append(el("tr", el("td", el("b", name)), cells, data_routine=name))
    header = ["routine", "the row in learning", "the rule's score", "as a new case"]
    fates = panel(
        "What each routine does",
        el("div.lk-fates.lk-ruled", data_table(header, lines)),
        aside="covered and matched: by the rule",
        main=True,
    )

    names = " and ".join(str(table.attributes[a].name) for a in holes)
    sentence = views.narration(
        f"Row {table.index[lab.row]} ",
        f"lacks {names}. " if holes else "is complete. ",
        el("b", f"IF {complex_text(lab.selectors)} THEN {lab.target.value}"),
        f" is never tried, because {obstacle}." if obstacle else _span(scores),
    )
    examples = [_examples(lab, tested), _frequencies(lab, [*holes, *tested][0])]
    return views.stack(sentence, views.columns(examples, fates, widths=(38, 62), least=(300, 380)))


def _span(scores: dict[str, str]) -> str:
    """How far the routines differ. A rule that covers nothing has no score."""
    found = sorted(set(scores.values()) - {""})
    if not found:
        return " covers no example."
    if len(found) > 1:
        return f" scores from {found[0]} to {found[-1]}, depending on the routine."
    if empty := [name for name, score in scores.items() if not score]:
        return f" scores {found[0]}, but covers no example under {listed(empty)}."
    return f" scores {found[0]} under every routine."


def _fate(lab: SixRoutines, name: str, holes: list[int], scored: bool) -> tuple[Markup, str]:
    """One routine's three cells, and its score of the rule."""
    table, target, selectors = lab.table, lab.target.index, lab.selectors if scored else []
    treatment = Treatment.fit(table, lab.routines[name], lab.sensitive.value)

    def phase(treated: Treated, row: int, verb: str) -> Markup:
        examples, by_column = treated
        words = [
            by_column[a].outcome(sum(by_column[a].rows < row)) or treatment.left_unknown
            for a in holes
            if a in by_column  # a column with no known value is not treated
        ]
        share = examples.shares(selectors)[row]
        part = {"0": "none", "1": "all"}.get(amount(share), amount(share))
        reach = scored and el("div", views.meter(share, width=20), f" {part} ", muted(verb))
        return el("td", "; ".join(dict.fromkeys(words)) or "has nothing to do", reach)

    learning = examples, _ = treatment.for_learning(table, selectors)
    counts, score = examples.counts(examples.cover(selectors)), ""
    working = muted("covers nothing" if scored else "none")
    if scored and counts.sum() > TOLERANCE:
        laplace = Evaluation("laplace", proportions(table.class_counts))
        score = fixed(laplace.of(counts, target))
        working = join(
            el("div", views.class_counts(counts, table.classes)),
            muted(laplace.working(counts, target)),
            " ",
            el("b.lk-whole", f"= {score}"),
        )
    case = treatment.for_classifying(table.cells[[lab.row]], selectors)
    cells = phase(learning, lab.row, "covered"), el("td", working), phase(case, 0, "matched")
    return join(cells), score


def _examples(lab: SixRoutines, tested: list[int]) -> Markup:
    """A page of the table. A wide one begins with the columns of the rule."""
    table, columns = lab.table, range(len(lab.table.attributes))
    first = tested if len(columns) > 4 else []
    shown = list(dict.fromkeys([*first, *columns]))[:MOST_COLUMNS]
    page, pager = paged(len(table), lab.row, "row")
    values = table.X.iloc[page].to_numpy(object)

    def cell(i: int, a: int) -> Markup:
        text = views.value_text(values[i - page.start, a])
        name = f"row {table.index[i]}, {table.attributes[a].name}: {table.text(i, a)}"
        return el("td", text, data_click=f"cell:{i}:{a}", aria_label=name)

    def row(i: int) -> Markup:
        label = el("td", muted(str(table.index[i])), data_click=f"row:{i}")
        cells = label, el("td", chip(table.y[i], table.classes)), (cell(i, a) for a in shown)
        return el("tr", cells, cls=i == lab.row and "lk-lit", data_reveal=i == lab.row and "")

    header = ["row", *map(str, [table.target, *table.X.columns[shown]])]
    body = el("div.lk-dense.lk-tight", data_table(header, map(row, range(len(table))[page])))
    hint = el("span.lk-live", "click a cell to blank or restore it")
    return panel("Examples", body, aside=hint, height=300, foot=pager)


def _frequencies(lab: SixRoutines, a: int) -> Markup | None:
    """The counts from which Common, Fraction and Random work."""
    table, attribute, r = lab.table, lab.table.attributes[a], lab.table.y[lab.row]
    if not attribute.testable:
        return None
    F = Frequencies.count(table, a).in_intervals()
    shown = np.sort(np.argsort(-F.overall, kind="stable")[:MOST_VALUES])
    rows = [["all", *map(amount, F.overall[shown])]]
    if not np.isnan(table.cells[table.y == r, a]).all():
        rows.insert(0, [chip(r, table.classes), *map(amount, F.by_class[r, shown])])
    body = data_table(["class", *map(views.value_text, F.values[shown])], rows)
    about = f"{len(shown)} of {len(F.values)} values" if attribute.values else "by interval"
    return panel(f"Known values of {attribute.name}", el("div.lk-dense", body), aside=about)
