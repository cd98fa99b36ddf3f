"""Routines for unknown attribute values: Bruha's six, and one that looks at similar rows."""

from collections.abc import Iterator, Sequence
from copy import deepcopy

import numpy as np

from learnkit.core import progress
from learnkit.core.arithmetic import TOLERANCE, Bools, Floats, first_max, median
from learnkit.core.parameters import check_choice, check_number
from learnkit.core.table import Attribute, Table
from learnkit.rules.holes import Holes


class Routine:
    """What to do with unknown cells. Subclass it, and pass an instance as `CN4(routine=...)`.

    The learner works on a copy. It calls `fit` once, and then `learn` or `classify` for each
    attribute that has unknown cells. They may drop, fill or split those cells; `satisfies`
    decides for the cells that they leave unknown. `holes` holds those cells, and its `frequencies`
    are Bruha's F for the attribute: `by_class[r, j]` and `overall[j]` for class r and `values[j]`.

    Examples
    --------
    >>> import learnkit as lk
    >>> class Rarest(lk.Routine):
    ...     def learn(self, holes):
    ...         F = holes.frequencies
    ...         holes.fill(F.values[F.overall.argmin()])
    ...
    ...     classify = learn
    >>> lk.CN4(routine=Rarest()).fit(*lk.load("labor")).routine_
    Rarest()
    """

    tests_unknown = False  # may a rule ask whether a value is unknown?

    # What a routine says of itself. The two texts are exact enough to work by hand, or empty.
    in_learning = ""  # it completes "Routine X ..."
    in_classifying = ""
    by_class = False  # does it learn from the frequencies of the example's class?
    alike = False  # does it classify an unknown in the same way in every row?

    def __init_subclass__(cls) -> None:
        """A subclass that acts in its own way does not inherit what its parent says."""
        own = vars(cls)
        if any(callable(member) for member in own.values()) or "tests_unknown" in own:
            for name in ("in_learning", "in_classifying", "by_class", "alike"):
                setattr(cls, name, own.get(name, vars(Routine)[name]))

    def fit(self, table: Table) -> None:
        """Look at the training table, and keep what `learn` and `classify` will need of it."""

    def learn(self, holes: Holes) -> None:
        """Treat one attribute's unknown cells in the training examples."""

    def classify(self, holes: Holes) -> None:
        """Treat one attribute's unknown cells in the cases to classify."""

    def satisfies(self, operator: str) -> bool:
        """Does an unknown satisfy a selector with this operator: =, !=, <= or >?"""
        return False

    def describe(self, class_sensitive: bool = True) -> str:
        """What it does in learning, as a sentence. With no `in_learning`, its docstring says."""
        name = type(self).__name__
        if not self.in_learning:
            summary = (type(self).__doc__ or "It treats unknown cells as shown.").strip()
            return f"Routine {name}: {summary.splitlines()[0]}"
        if not self.by_class:
            return f"Routine {name} {self.in_learning}"
        when = "If its class has no known value" if class_sensitive else "Here"
        return f"Routine {name} {self.in_learning} {when}, count all classes as the example's own."

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class Ignore(Routine):
    """Learn from the complete examples only. Afterwards, an unknown satisfies no selector."""

    in_learning = "drops every example that has an unknown."
    in_classifying = "An unknown satisfies no selector."
    alike = True

    def learn(self, holes: Holes) -> None:
        holes.drop()


class Missing(Routine):
    """Unknown is one more value of the attribute, different from all the others."""

    in_learning = (
        "takes unknown as one more value. It satisfies “is unknown” and any selector with !=, "
        "and no other."
    )
    in_classifying = "An unknown satisfies only “is unknown” and selectors with !=."
    tests_unknown = alike = True

    def satisfies(self, operator: str) -> bool:
        return operator == "!="


class Common(Routine):
    """Fill in the most common value; in learning, the one that best predicts the class."""

    in_learning = (
        "fills in the value with the highest (F + 1) / (N + R), where N examples have the value, "
        "F of them in this example's class, and R is the number of classes."
    )
    in_classifying = "Fill an unknown with the most common known value of the training examples."
    by_class = alike = True

    def learn(self, holes: Holes) -> None:
        F = holes.frequencies.in_intervals()  # Numbers are grouped into ten intervals.
        R = len(F.by_class)  # the number of classes
        best_of_class = first_max((F.by_class + 1) / (F.overall + R))  # the Laplacian formula
        holes.fill(F.values[best_of_class[holes.classes]])

    def classify(self, holes: Holes) -> None:
        F = holes.frequencies.in_intervals()
        holes.fill(F.values[first_max(F.overall)])


class Fraction(Routine):
    """Split the example into a piece for each value, weighted by how frequent that value is."""

    in_learning = (
        "splits the example into a piece for each value, weighted by that value's share of the "
        "known values in the example's class. From then on, each piece is an example of that "
        "weight. A second unknown splits each piece again."
    )
    in_classifying = (
        "Split the case into a piece for each value of an unknown, weighted by that value's share "
        "of the known values in the training examples. Each piece adds its weight times what it "
        "would add alone; under unordered rules, the default counts only if no piece fires a rule."
    )
    by_class = alike = True

    def learn(self, holes: Holes) -> None:
        holes.split(holes.frequencies.by_class)

    def classify(self, holes: Holes) -> None:
        holes.split(holes.frequencies.overall)


class Random(Routine):
    """Fill in a known value, drawn at random by how frequent it is."""

    def learn(self, holes: Holes) -> None:
        holes.fill(holes.draw(holes.frequencies.by_class))

    def classify(self, holes: Holes) -> None:
        holes.fill(holes.draw(holes.frequencies.overall))


class Anyvalue(Routine):
    """An unknown could be any value, so it satisfies every selector with its full weight."""

    in_learning = "lets an unknown satisfy every selector, with its full weight."
    in_classifying = "An unknown satisfies every selector."
    alike = True

    def satisfies(self, operator: str) -> bool:
        return True


class Neighbours(Routine):
    """Fill in the median or the most common value of the k nearest rows. It is not Bruha's."""

    def __init__(self, k: float = 10) -> None:
        check_number("k", k, 1)
        self.k = k

    def fit(self, table: Table) -> None:
        self.cells = np.where([a.testable for a in table.attributes], table.cells, np.nan)
        self.weights = table.weights
        ranges = np.fmax.reduce(self.cells) - np.fmin.reduce(self.cells)
        self.ranges = np.where([a.numeric for a in table.attributes] & (ranges > 0), ranges, 1)

    def learn(self, holes: Holes) -> None:
        cases = holes.cells
        for case in cases:
            if case.tobytes() not in holes.notes:  # A row's holes are all filled at its first.
                holes.notes[case.tobytes()] = self.filled(case, holes.attributes)
                progress.tell(f"the neighbours of {len(holes.notes)} rows")
        filling = [holes.notes[case.tobytes()][holes.column] for case in cases]
        words = holes.attribute.values
        holes.fill([words[int(code)] for code in filling] if words else filling)

    classify = learn

    def filled(self, case: Floats, attributes: Sequence[Attribute]) -> Floats:
        """A case in which each hole has the median, or the most common value, of its neighbours."""
        filled = case.copy()
        for a, near in self.nearest(case):
            values, which = np.unique(self.cells[near, a], return_inverse=True)
            votes = np.bincount(which, self.weights[near]).astype(float)
            is_word = bool(attributes[a].values)
            filled[a] = values[first_max(votes)] if is_word else median(values, votes)
        return filled

    def nearest(self, case: Floats) -> Iterator[tuple[int, Bools]]:
        """For each hole, the nearest rows that know it, until they weigh k, with any ties."""
        known = ~np.isnan(self.cells)
        columns = np.flatnonzero(np.isnan(case) & known.any(axis=0))
        donors = known[:, columns].T.astype(float)  # holes × rows
        # Two symbols are 0 or 1 apart, and two numbers a share of their range, at most 1.
        gaps = np.minimum(abs(self.cells - case) / self.ranges, 1)
        lacking, gaps = np.isnan(gaps).astype(float), np.fmax(gaps, 0)
        # A row that does not know an attribute gets the mean gap of the donors that do.
        mean_gaps = donors @ gaps / np.maximum(donors @ (1 - lacking), 1)
        distances = np.where(donors, gaps.sum(axis=1) + mean_gaps @ lacking.T, np.inf)
        for a, distance in zip(columns.tolist(), distances, strict=True):
            order = distance.argsort()[: known[:, a].sum()]
            weight_so_far = self.weights[order].cumsum()
            last = order[weight_so_far[:-1].searchsorted(self.k - TOLERANCE)]
            yield a, distance <= distance[last] + TOLERANCE

    def __repr__(self) -> str:
        return f"{type(self).__name__}({'' if self.k == 10 else f'k={self.k}'})"


# Every routine that has a name. The command line and the workbench offer all of these.
ROUTINES: dict[str, type[Routine]] = {
    routine.__name__.lower(): routine
    for routine in (Ignore, Missing, Common, Fraction, Random, Anyvalue, Neighbours)
}
BRUHAS_SIX = ("ignore", "missing", "common", "fraction", "random", "anyvalue")


def as_routine(routine: str | Routine | type[Routine]) -> Routine:
    """A new routine object, made from a name, a subclass or an instance."""
    if isinstance(routine, type) and issubclass(routine, Routine):
        return routine()
    if isinstance(routine, Routine):
        return deepcopy(routine)
    check_choice("routine", routine, ROUTINES, also="your own subclass of lk.Routine")
    return ROUTINES[routine]()
